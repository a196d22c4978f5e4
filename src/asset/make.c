/* From a generator's output to an asset. */
#include "asset/layer.h"
#include "field/codes.h"
#include "mesh/weights.h"

static trn_status own_arrays(trn_context *context, trn_array *const *arrays, size_t count) {
  for (size_t i = 0; i < count; i++) TRN_TRY(trn_array_clone(context, *arrays[i], arrays[i]));
  return TRN_OK;
}

static trn_status own_proto(trn_context *context, trn_mesh *proto) {
  proto->morph = proto->weights = (trn_array){0};
  return own_arrays(
      context,
      (trn_array *[]){&proto->positions, &proto->normals, &proto->indices, &proto->uvs, &proto->colors}, 5);
}

trn_status trn_layer_finish(trn_context *context, const trn_field *field, trn_layer *layer) {
  TRN_TRY(trn_layer_measure(context, layer));
  TRN_TRY(own_proto(context, &layer->proto));
  for (size_t i = 0; layer->detail && i < layer->detail->level_count; i++)
    TRN_TRY(own_proto(context, &layer->detail->levels[i].proto));
  return trn_layer_sort(context, field, layer);
}

trn_status trn_images_own(trn_context *context, trn_asset *asset) {
  for (size_t i = 0; i < asset->image_count; i++)
    TRN_TRY(trn_array_clone(context, asset->images[i], &asset->images[i]));
  return TRN_OK;
}

static trn_status own_surface(trn_context *context, trn_asset *asset) {
  trn_surface *own;
  TRN_TRY(TRN_SCRATCH(context, own, 1));
  *own = *asset->surface;
  asset->surface = own;
  return trn_weights_clone(context, own, asset->field.grid.resolution);
}

trn_status trn_asset_make(trn_context *context, trn_asset *asset) {
  trn_field *field = &asset->field;
  TRN_TRY(trn_field_check(context, field));
  field->chunk_res = trn_field_chunk_res(field);
  for (size_t i = 0; i < asset->layer_count; i++) {
    trn_layer *layer = &asset->layers[i];
    TRN_TRY(trn_instances_pack(context, &field->grid, layer->pos,
                               trn_path_join(trn_element_path("layers", i).text, "instances").text, layer));
  }
  TRN_TRY(trn_asset_check(context, asset));
  TRN_TRY(trn_codes_check(context, field));

  trn_array colors = asset->colors;
  asset->colors = (trn_array){0};
  TRN_TRY(colors.handle && colors.type != TRN_U8 ? trn_colors_pack(context, colors, &asset->colors)
                                                 : trn_array_clone(context, colors, &asset->colors));
  TRN_TRY(own_arrays(context,
                     (trn_array *[]){&field->heights, &field->holes, &asset->biome, &asset->water,
                                     &asset->soil, &asset->instance_moves},
                     6));
  if (asset->surface) TRN_TRY(own_surface(context, asset));
  for (size_t i = 0; i < asset->layer_count; i++)
    TRN_TRY(trn_layer_finish(context, field, &asset->layers[i]));
  for (size_t i = 0; i < asset->extra_count; i++)
    TRN_TRY(own_arrays(context, (trn_array *[]){&asset->extras[i].bytes}, 1));
  return trn_images_own(context, asset);
}
