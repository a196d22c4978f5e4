#include "asset_values.h"

#include "detail_values.h"
#include "surface_values.h"

trn_layer take_instances(void) {
  trn_layer layer = {.count = (size_t)take_int()};
  layer.pos = take_array();
  layer.attr = take_array();
  return layer;
}

void give_instances(const trn_layer *layer) {
  give_number((double)layer->count);
  give_array(layer->pos);
  give_array(layer->attr);
}

trn_collider take_collider(void) {
  double values[3];
  take_numbers(values, 3);
  return (trn_collider){(trn_collider_kind)values[0], values[1], values[2]};
}

static trn_status take_layer(trn_context *context, trn_layer *layer) {
  *layer = take_instances();
  layer->proto = take_mesh();
  layer->cast_shadow = take_bool();
  layer->double_sided = take_bool();
  layer->collider = take_collider();
  layer->fade = take_number();
  TRN_TRY(take_text(context, &layer->name));
  return take_detail(context, layer);
}

void give_layer(const trn_layer *layer) {
  give_text(layer->name);
  give_mesh(&layer->proto);
  give_instances(layer);
  const trn_collider *collider = &layer->collider;
  give_numbers((double[]){layer->cast_shadow, layer->double_sided, collider->kind, collider->radius,
                          collider->height, layer->fade},
               6);
  give_detail(layer);
}

static trn_status take_extra(trn_context *context, trn_extra_section *extra) {
  TRN_TRY(take_text(context, &extra->tag));
  TRN_TRY(take_text(context, &extra->codec));
  extra->grid_bound = take_bool();
  extra->bytes = take_array();
  return TRN_OK;
}

trn_status take_asset(trn_context *context, trn_asset *asset) {
  TRN_TRY(take_field(context, &asset->field));
  asset->colors = take_array();
  asset->biome = take_array();
  asset->water = take_array();
  asset->sea_level = take_number();
  TRN_TRY(take_surface(context, &asset->surface));
  asset->soil = take_array();
  asset->instance_moves = take_array();
  TRN_TRY(take_count(context, sizeof(trn_text), &asset->biome_count, &asset->biome_names));
  for (size_t i = 0; i < asset->biome_count; i++) TRN_TRY(take_text(context, &asset->biome_names[i]));
  TRN_TRY(take_count(context, sizeof(trn_layer), &asset->layer_count, &asset->layers));
  for (size_t i = 0; i < asset->layer_count; i++) TRN_TRY(take_layer(context, &asset->layers[i]));
  TRN_TRY(take_count(context, sizeof(trn_extra_section), &asset->extra_count, &asset->extras));
  for (size_t i = 0; i < asset->extra_count; i++) TRN_TRY(take_extra(context, &asset->extras[i]));
  return take_textures(context, asset);
}

void give_asset(const trn_asset *asset) {
  give_images(asset->images, asset->image_count);
  give_field(&asset->field);
  give_array(asset->colors);
  give_array(asset->biome);
  give_array(asset->water);
  give_number(asset->sea_level);
  give_number((double)asset->biome_count);
  for (size_t i = 0; i < asset->biome_count; i++) give_text(asset->biome_names[i]);
  give_number((double)asset->layer_count);
  for (size_t i = 0; i < asset->layer_count; i++) give_layer(&asset->layers[i]);
  give_surface(asset->surface);
  give_surface_textures(asset);
  give_array(asset->soil);
  give_array(asset->instance_moves);
  give_number((double)asset->extra_count);
  for (const trn_extra_section *extra = asset->extras; extra < asset->extras + asset->extra_count; extra++) {
    give_text(extra->tag);
    give_text(extra->codec);
    give_number(extra->grid_bound);
    give_array(extra->bytes);
  }
}
