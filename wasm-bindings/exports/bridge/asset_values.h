/* Assets and layers as they cross. glue/asset/values.ts is the other half. */
#ifndef TERRANE_EXPORTS_ASSET_VALUES_H
#define TERRANE_EXPORTS_ASSET_VALUES_H

#include "bridge.h"
#include "terrane/asset.h"

/* A layer with only `count`, `pos` and `attr`. */
trn_layer take_instances(void);
trn_collider take_collider(void);
trn_status take_asset(trn_context *context, trn_asset *asset);

void give_instances(const trn_layer *layer);
void give_layer(const trn_layer *layer);
void give_asset(const trn_asset *asset);

#endif
