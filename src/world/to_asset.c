/* A window of a world in an asset's terms. */
#include "asset/order.h"
#include "world/instances.h"
#include "world/maps.h"

static void widen(double range[2], double code) {
  range[0] = trn_lesser(code, range[0]);
  range[1] = trn_greater(code, range[1]);
}

/* Widens the window's range to hold a map's values; or with `rescale`, normalises them to that range. */
static trn_status visit_map(trn_context *context, trn_world_window *window, double steps, bool is_water,
                            bool rescale) {
  trn_array map = is_water ? window->water : window->heights;
  double *range = window->range;
  trn_mark mark = context->scratch;
  float *values;
  uint8_t *holes;
  TRN_TRY(TRN_SCRATCH(context, values, TRN_PIECE));
  TRN_TRY(TRN_SCRATCH_ZERO(context, holes, TRN_PIECE));
  for (size_t done = 0; done < map.length; done += TRN_PIECE) {
    size_t now = trn_min_size(map.length - done, TRN_PIECE);
    trn_array_read(context, map, done, now, values);
    if (!is_water && window->holes.handle) trn_array_read(context, window->holes, done, now, holes);
    for (size_t i = 0; i < now; i++) {
      if (is_water ? values[i] == -1 : !rescale && (holes[i] || (values[i] >= 0 && values[i] <= 1))) continue;
      double code = floor(values[i] * steps + 0.5);
      if (rescale) values[i] = (float)((code - range[0]) / (range[1] - range[0]));
      if (!rescale) widen(range, code);
    }
    if (rescale) trn_array_write(context, map, done, now, values);
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

static size_t count_biomes(trn_context *context, trn_array biome) {
  uint8_t piece[TRN_PIECE];
  int32_t highest = -1;
  for (size_t done = 0; done < biome.length; done += TRN_PIECE) {
    size_t now = trn_min_size(biome.length - done, TRN_PIECE);
    trn_array_read(context, biome, done, now, piece);
    for (size_t i = 0; i < now; i++) highest = trn_max(highest, piece[i]);
  }
  return (size_t)highest + 1;
}

/* Where a position lies across the window, from 0 to 65535. It is exact for the world's first terrain. */
static double across(const trn_world_grid *grid, trn_rect rect, trn_axis axis, int64_t code) {
  double from = axis == TRN_X ? rect.x0 : rect.z0, to = axis == TRN_X ? rect.x1 : rect.z1;
  return (trn_position_in_samples(grid, axis, code) - from) / (to - from) * TRN_TOP_CODE;
}

static void keep_inside(const trn_world_grid *grid, trn_world_window *window, trn_placed_list *list) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    trn_placed item = list->items[i];
    double x = across(grid, window->rect, TRN_X, item.pos[TRN_POS_X]),
           z = across(grid, window->rect, TRN_Z, item.pos[TRN_POS_Z]);
    if (x < 0 || x > TRN_TOP_CODE || z < 0 || z > TRN_TOP_CODE) continue;
    widen(window->range, (double)item.pos[TRN_POS_Y]);
    item.pos[TRN_POS_X] = (int64_t)(x + 0.5);
    item.pos[TRN_POS_Z] = (int64_t)(z + 0.5);
    list->items[kept++] = item;
  }
  list->count = kept;
}

static trn_status make_layer(trn_context *context, const trn_world_grid *grid, const trn_world_window *window,
                             trn_placed_list list, trn_layer *layer) {
  const int32_t *resolution = window->resolution;
  const double *range = window->range;
  trn_chunk_grid chunks = {{(uint32_t)resolution[TRN_X] - 1, (uint32_t)resolution[TRN_Z] - 1},
                           (uint32_t)grid->chunk_res - 1};
  TRN_TRY(trn_chunk_counts(context, resolution, grid->chunk_res, chunks.counts));
  for (trn_placed *item = list.items; item < list.items + list.count; item++) {
    int64_t *pos = item->pos;
    pos[TRN_POS_Y] = (int64_t)trn_code_of(((double)pos[TRN_POS_Y] - range[0]) / (range[1] - range[0]));
    item->group = trn_chunk_of(&chunks, (uint16_t[]){(uint16_t)pos[TRN_POS_X], 0, (uint16_t)pos[TRN_POS_Z]});
  }
  trn_placed_sort(list);
  uint16_t *pos;
  uint8_t *attr;
  TRN_TRY(TRN_SCRATCH(context, pos, 3 * list.count));
  TRN_TRY(TRN_SCRATCH(context, attr, TRN_ATTR_STRIDE * list.count));
  for (size_t i = 0; i < list.count; i++) {
    for (size_t part = 0; part < 3; part++) pos[3 * i + part] = (uint16_t)list.items[i].pos[part];
    memcpy(attr + i * TRN_ATTR_STRIDE, list.items[i].attr, TRN_ATTR_STRIDE);
  }
  *layer = (trn_layer){.count = list.count};
  TRN_TRY(trn_array_store(context, TRN_U16, pos, 3 * list.count, &layer->pos));
  return trn_array_store(context, TRN_U8, attr, TRN_ATTR_STRIDE * list.count, &layer->attr);
}

trn_status trn_world_window_finish(trn_context *context, const trn_world_grid *grid,
                                   trn_world_window *window) {
  TRN_TRY(trn_world_grid_check(context, grid));
  TRN_TRY(trn_resolution_check(context, window->resolution));
  if (window->rect.x0 >= window->rect.x1 || window->rect.z0 >= window->rect.z1)
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "rect", "must have at least 2 x 2 samples.");
  if (window->holes.handle)
    TRN_TRY(trn_array_expect(context, "holes", window->holes, window->heights.length, 1, "sample"));
  double steps = grid->lattice.steps;
  window->biome_count = count_biomes(context, window->biome);
  window->range[0] = 0;
  window->range[1] = steps;
  if (window->sea_level != -1) widen(window->range, floor(window->sea_level * steps));
  trn_placed_list *lists;
  TRN_TRY(TRN_SCRATCH(context, lists, window->layer_count));
  for (size_t i = 0; i < window->layer_count; i++) {
    TRN_TRY(trn_placed_load(context, &grid->lattice, &window->instances[i], 0, &lists[i]));
    keep_inside(grid, window, &lists[i]);
  }
  TRN_TRY(visit_map(context, window, steps, false, false));
  TRN_TRY(visit_map(context, window, steps, true, false));
  if (window->range[0] != 0 || window->range[1] != steps) {
    TRN_TRY(visit_map(context, window, steps, false, true));
    TRN_TRY(visit_map(context, window, steps, true, true));
  }
  for (size_t i = 0; i < window->layer_count; i++)
    TRN_TRY(make_layer(context, grid, window, lists[i], &window->layers[i]));
  return TRN_OK;
}
