#include "bridge.h"

#include "terrane/impostor.h"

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
  double cutoff = take_number();
  bool is_srgb = take_bool();
  TRN_TRY(trn_mipmaps_make(context, image, cutoff, is_srgb, &mipmaps));
  return give_mipmaps(context, &mipmaps);
}

CALL(impostor_bake) {
  trn_mesh mesh = take_mesh();
  int32_t resolution = take_int();
  size_t count = (size_t)take_int();
  trn_impostor_part *parts;
  TRN_TRY(trn_scratch(context, count, sizeof *parts, &parts));
  for (trn_impostor_part *part = parts; part < parts + count; part++) {
    *part = (trn_impostor_part){(size_t)take_int()};
    take_numbers(part->color, 3);
    part->cutoff = take_number();
    part->is_double_sided = take_bool();
    part->is_foliage = take_bool();
    if (take_bool()) TRN_TRY(take_texels(context, "textures.color", &part->texture));
  }
  trn_impostor impostor;
  TRN_TRY(trn_impostor_bake(context, &mesh, parts, count, resolution, &impostor));
  const trn_plant_shape *shape = &impostor.shape;
  give_numbers((double[]){shape->radius, shape->middle, shape->half_height, shape->sphere, impostor.foliage},
               5);
  TRN_TRY(give_mipmaps(context, &impostor.color));
  return give_mipmaps(context, &impostor.normal);
}
