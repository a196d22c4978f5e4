/* Textures, and a layer's parts, levels and settings, as they cross. glue/asset/detail-values.ts is the other
 * half. */
#ifndef TERRANE_EXPORTS_DETAIL_VALUES_H
#define TERRANE_EXPORTS_DETAIL_VALUES_H

#include "bridge.h"
#include "terrane/asset.h"

/* A count, and working memory for that many items. */
trn_status take_count(trn_context *context, size_t size, size_t *count, void *items_out);

/* Sets `instanced`, `is_cover` and `detail`. */
trn_status take_detail(trn_context *context, trn_layer *layer);
/* Sets `surface_textures` and `images`. */
trn_status take_textures(trn_context *context, trn_asset *asset);

void give_detail(const trn_layer *layer);
void give_images(const trn_array *images, size_t count);
void give_surface_textures(const trn_asset *asset);

#endif
