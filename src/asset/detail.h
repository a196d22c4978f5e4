/* Checks of an asset's textures, and of its layers' parts, levels and settings. */
#ifndef TERRANE_ASSET_DETAIL_H
#define TERRANE_ASSET_DETAIL_H

#include "asset/layer.h"

trn_status trn_surface_textures_check(trn_context *context, const trn_asset *asset);
/* For a layer of the asset whose own prototype has been checked. */
trn_status trn_detail_check(trn_context *context, const trn_asset *asset, const trn_layer *layer,
                            const char *name);

#endif
