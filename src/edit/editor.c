#include "edit/editor.h"

#include "field/codes.h"

trn_status trn_editor_create(trn_context *context, trn_editor **editor) {
  TRN_TRY(trn_allocate(context, 1, sizeof **editor, editor));
  memset(*editor, 0, sizeof **editor);
  return TRN_OK;
}

void trn_editor_lift(trn_editor *editor) {
  editor->stroke.begun = false;
}

trn_frame trn_frame_of(const trn_edit_target *target) {
  if (trn_is_world(target)) return target->frame;
  const trn_grid *grid = &target->asset.field.grid;
  return (trn_frame){.steps = TRN_TOP_CODE,
                     .highest = TRN_TOP_CODE,
                     .cells = {grid->resolution[TRN_X] - 1, grid->resolution[TRN_Z] - 1},
                     .size = {grid->size[TRN_X], grid->size[TRN_Z]},
                     .fineness = {1, 1},
                     .bounds = trn_rect_whole(grid->resolution)};
}

void trn_editor_enter(trn_editor *editor, const trn_edit_target *target) {
  trn_frame frame = trn_frame_of(target);
  editor->range[0] = (float)(frame.lowest / frame.steps);
  editor->range[1] = (float)(frame.highest / frame.steps);
  editor->windowed = trn_is_world(target);
}

trn_rect trn_rect_united(trn_rect a, trn_rect b) {
  if (trn_rect_is_empty(a) || trn_rect_is_empty(b)) return trn_rect_is_empty(a) ? b : a;
  return (trn_rect){trn_min(a.x0, b.x0), trn_min(a.z0, b.z0), trn_max(a.x1, b.x1), trn_max(a.z1, b.z1)};
}

void trn_editor_report(trn_editor *editor, int32_t map, trn_rect rect) {
  trn_changes *changes = &editor->changes;
  changes->rect = changes->maps ? trn_rect_united(changes->rect, rect) : rect;
  changes->maps |= 1U << map | (uint32_t)(map == TRN_WEIGHT_LAYERS) << TRN_WEIGHTS;
}

float trn_editor_clip(trn_editor *editor, const trn_grid *grid, float height) {
  trn_changes *changes = &editor->changes;
  float low = editor->range[0], high = editor->range[1];
  changes->below = trn_greater(((double)low - height) * grid->height, changes->below);
  changes->above = trn_greater(((double)height - high) * grid->height, changes->above);
  return height < low ? low : height > high ? high : height;
}

trn_changes trn_editor_changes(trn_editor *editor) {
  trn_changes changes = editor->changes;
  editor->changes = (trn_changes){0};
  return changes;
}

const char *trn_map_name(int32_t id) {
  static const char names[][16] = {"heights", "holes",   "colors",       "biome",
                                   "water",   "weights", "weightLayers", "pos"};
  return names[trn_min(id, TRN_MAPS)];
}

trn_status trn_map_of(trn_context *context, const trn_asset *asset, int32_t id, trn_map *map) {
  static const uint8_t channels[] = {1, 1, 3, 1, 1, TRN_WEIGHED_LAYERS, TRN_WEIGHED_LAYERS, 3};
  const trn_surface *surface = asset->surface ? asset->surface : &(trn_surface){0};
  const trn_array *arrays[] = {&asset->field.heights,  &asset->field.holes, &asset->colors,
                               &asset->biome,          &asset->water,       &surface->weights,
                               &surface->weight_layers};
  const int32_t *resolution = asset->field.grid.resolution;
  *map = (trn_map){id, {resolution[TRN_X], resolution[TRN_Z]}, .channels = channels[trn_min(id, TRN_MAPS)]};
  if (id < TRN_MAPS) {
    map->array = *arrays[id];
  } else if ((size_t)(id - TRN_MAPS) < asset->layer_count) {
    map->array = asset->layers[id - TRN_MAPS].pos;
    map->resolution[TRN_X] = (int32_t)asset->layers[id - TRN_MAPS].count;
    map->resolution[TRN_Z] = 1;
  }
  map->sample_bytes = map->channels * trn_type_size(map->array.type);
  TRN_TRY(trn_array_expect(context, trn_map_name(id), map->array,
                           (size_t)map->resolution[TRN_X] * (size_t)map->resolution[TRN_Z], map->channels,
                           "sample"));
  if (id != TRN_WEIGHT_LAYERS) return TRN_OK;
  map->weight_layers = map->array;
  map->array = surface->weights;
  map->sample_bytes = sizeof(trn_weights);
  return trn_array_expect(context, "weights", map->array, trn_grid_samples(&asset->field.grid), map->channels,
                          "sample");
}

void trn_map_read(trn_context *context, const trn_map *map, trn_rect rect, void *to) {
  const trn_surface paint = {.weights = map->array, .weight_layers = map->weight_layers};
  if (map->id == TRN_WEIGHT_LAYERS)
    trn_weights_read(context, &paint, map->resolution, rect, to);
  else
    context->host.read(context, map->array, trn_rect_span(rect, map->resolution, map->channels), to);
}

void trn_map_write(trn_context *context, const trn_map *map, trn_rect rect, const void *from, size_t stride) {
  const trn_surface paint = {.weights = map->array, .weight_layers = map->weight_layers};
  trn_span span = trn_rect_span(rect, map->resolution, map->channels);
  span.core_stride = stride * map->channels;
  if (map->id == TRN_WEIGHT_LAYERS)
    trn_weights_write(context, &paint, map->resolution, rect, from, stride);
  else
    context->host.write(context, map->array, span, from);
}

trn_status trn_map_load(trn_context *context, const trn_map *map, trn_rect rect, void *values_out) {
  void *values;
  TRN_TRY(trn_scratch(context, trn_rect_samples(rect), map->sample_bytes, &values));
  trn_map_read(context, map, rect, values);
  memcpy(values_out, &values, sizeof values);
  return TRN_OK;
}
