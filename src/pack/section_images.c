/* IMAG: the files of an asset's textures, as they came. STEX: which of them the surface's layers have. */
#include "pack/sections.h"

trn_status trn_put_images(trn_writer *writer, const trn_asset *asset, size_t index) {
  (void)index;
  trn_put_u32(writer, asset->image_count);
  for (size_t i = 0; i < asset->image_count; i++) {
    trn_put_u32(writer, asset->images[i].length);
    trn_put_bytes(writer, asset->images[i]);
  }
  return TRN_OK;
}

trn_status trn_take_images(trn_section *section, trn_asset *asset) {
  uint32_t count, length;
  TRN_TRY(trn_take(section, &count, sizeof count));
  if (count > TRN_MAX_IMAGES) return trn_section_refuse(section, "has too many images");
  TRN_TRY(TRN_SCRATCH(section->context, asset->images, count));
  for (; asset->image_count < count; asset->image_count++) {
    TRN_TRY(trn_take(section, &length, sizeof length));
    TRN_TRY(trn_take_bytes(section, length, &asset->images[asset->image_count]));
  }
  return TRN_OK;
}

trn_status trn_put_surface_textures(trn_writer *writer, const trn_asset *asset, size_t index) {
  (void)index;
  trn_put(writer, asset->surface_textures, asset->surface->layer_count * sizeof(trn_texture_set));
  return TRN_OK;
}

trn_status trn_take_surface_textures(trn_section *section, trn_asset *asset) {
  if (!asset->surface) return trn_section_refuse(section, "comes before any SURF section");
  size_t count = asset->surface->layer_count;
  TRN_TRY(TRN_SCRATCH(section->context, asset->surface_textures, count));
  return trn_take(section, asset->surface_textures, count * sizeof(trn_texture_set));
}
