#include "bridge.h"

#include "terrane/mipmaps.h"

static trn_status take_texels(trn_context *context, const char *name, trn_texels *texels) {
  int32_t size[2];
  take_resolution(size);
  return trn_texels_load(context, size[0], size[1], take_array(), name, texels);
}

static trn_status give_mipmaps(trn_context *context, const trn_mipmaps *mipmaps) {
  give_number(mipmaps->count);
  for (const trn_texels *level = mipmaps->levels; level < mipmaps->levels + mipmaps->count; level++) {
    trn_array rgba = {0};
    TRN_TRY(trn_array_store(context, TRN_U8, level->rgba, 4 * (size_t)level->width * level->height, &rgba));
    give_numbers((double[]){level->width, level->height}, 2);
    give_array(rgba);
  }
  return TRN_OK;
}

CALL(cutout_mipmaps) {
  trn_texels image;
  trn_mipmaps mipmaps;
  TRN_TRY(take_texels(context, "image", &image));
  TRN_TRY(trn_mipmaps_make(context, image, take_number(), true, &mipmaps));
  return give_mipmaps(context, &mipmaps);
}
