#include "detail_values.h"

trn_status take_count(trn_context *context, size_t size, size_t *count, void *items_out) {
  *count = (size_t)take_int();
  return trn_scratch(context, *count, size, items_out);
}

static void take_texture_set(trn_texture_set *set) {
  for (int slot = 0; slot < TRN_TEXTURE_SLOT_COUNT; slot++) set->images[slot] = (uint32_t)take_int();
}

static void give_texture_set(const trn_texture_set *set) {
  for (int slot = 0; slot < TRN_TEXTURE_SLOT_COUNT; slot++) give_number(set->images[slot]);
}

static trn_status take_parts(trn_context *context, trn_prototype_parts *parts) {
  TRN_TRY(take_count(context, sizeof *parts->items, &parts->count, &parts->items));
  for (trn_prototype_part *part = parts->items; part < parts->items + parts->count; part++) {
    part->triangles = (size_t)take_int();
    TRN_TRY(take_text(context, &part->name));
    take_numbers(part->factors, TRN_MATERIAL_FACTOR_COUNT);
    take_texture_set(&part->textures);
  }
  return TRN_OK;
}

static void give_parts(trn_prototype_parts parts) {
  give_number((double)parts.count);
  for (size_t i = 0; i < parts.count; i++) {
    give_number((double)parts.items[i].triangles);
    give_text(parts.items[i].name);
    give_numbers(parts.items[i].factors, TRN_MATERIAL_FACTOR_COUNT);
    give_texture_set(&parts.items[i].textures);
  }
}

trn_status take_detail(trn_context *context, trn_layer *layer) {
  layer->instanced = take_bool();
  layer->is_cover = take_bool();
  if (!take_bool()) return TRN_OK;
  TRN_TRY(trn_scratch(context, 1, sizeof *layer->detail, &layer->detail));
  trn_layer_detail *detail = layer->detail;
  TRN_TRY(take_parts(context, &detail->parts));
  TRN_TRY(take_count(context, sizeof *detail->levels, &detail->level_count, &detail->levels));
  for (size_t i = 0; i < detail->level_count; i++) {
    detail->levels[i].proto = take_mesh();
    TRN_TRY(take_parts(context, &detail->levels[i].parts));
    detail->levels[i].distance = take_number();
  }
  take_numbers(detail->settings, TRN_DRAWING_SETTING_COUNT);
  return take_text(context, &detail->cover);
}

void give_detail(const trn_layer *layer) {
  const trn_layer_detail *detail = layer->detail;
  give_numbers((double[]){layer->instanced, detail != NULL}, 2);
  if (!detail) return;
  give_parts(detail->parts);
  give_number((double)detail->level_count);
  for (size_t i = 0; i < detail->level_count; i++) {
    give_mesh(&detail->levels[i].proto);
    give_parts(detail->levels[i].parts);
    give_number(detail->levels[i].distance);
  }
  give_numbers(detail->settings, TRN_DRAWING_SETTING_COUNT);
  give_text(detail->cover);
}

trn_status take_textures(trn_context *context, trn_asset *asset) {
  size_t count = (size_t)take_int();
  asset->surface_textures = NULL;
  if (count > 0) TRN_TRY(trn_scratch(context, count, sizeof(trn_texture_set), &asset->surface_textures));
  for (size_t i = 0; i < count; i++) take_texture_set(&asset->surface_textures[i]);
  asset->image_count = (size_t)take_int();
  asset->images = NULL;
  if (asset->image_count > 0)
    TRN_TRY(trn_scratch(context, asset->image_count, sizeof(trn_array), &asset->images));
  for (size_t i = 0; i < asset->image_count; i++) asset->images[i] = take_array();
  return TRN_OK;
}

void give_images(const trn_array *images, size_t count) {
  give_number((double)count);
  for (size_t i = 0; i < count; i++) give_array(images[i]);
}

void give_surface_textures(const trn_asset *asset) {
  size_t count = asset->surface && asset->surface_textures ? asset->surface->layer_count : 0;
  give_number((double)count);
  for (size_t i = 0; i < count; i++) give_texture_set(&asset->surface_textures[i]);
}
