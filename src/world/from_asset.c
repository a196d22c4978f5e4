/* An asset's values on a world's lattices. */
#include "asset/order.h"
#include "mesh/weights.h"
#include "world/instances.h"
#include "world/maps.h"

static trn_status refuse_height(trn_context *context, const trn_world_lattice *lattice,
                                const trn_world_tile *leaf, size_t i, const char *name, double value) {
  int32_t x = leaf->x * lattice->tile_cells + (int32_t)(i % trn_tile_side(lattice)),
          z = leaf->z * lattice->tile_cells + (int32_t)(i / trn_tile_side(lattice));
  if (!isfinite(value))
    return TRN_REFUSE(context, TRN_INVALID_HEIGHT, name, "must be finite, but sample (%d, %d) is %g.", x, z,
                      value);
  trn_set_message(context, name, "Mark it as a hole if it is no height, or set a coarser {precision}.",
                  "must fit the world's 24 bits, but sample (%d, %d) is %g.", x, z, value);
  return TRN_VALUE_OUT_OF_RANGE;
}

static trn_status settle_water(trn_context *context, const trn_world_lattice *lattice, trn_world_tile *leaf) {
  float *levels;
  TRN_TRY(trn_array_load(context, leaf->maps[TRN_TILE_WATER], &levels));
  for (size_t i = 0, count = trn_tile_samples(lattice); i < count; i++) {
    double code = floor((double)levels[i] * lattice->steps + 0.5);
    if (!isfinite(code) || code > lattice->highest)
      return refuse_height(context, lattice, leaf, i, "water", levels[i]);
    levels[i] = levels[i] < 0 ? -1 : (float)code / (float)lattice->steps;
  }
  return trn_tile_map_store(context, lattice, leaf, TRN_TILE_WATER, trn_tile_whole(lattice), levels);
}

static trn_status settle_paint(trn_context *context, const trn_world_lattice *lattice, trn_world_tile *leaf) {
  trn_surface paint = {.weights = leaf->maps[TRN_TILE_WEIGHTS],
                       .weight_layers = leaf->maps[TRN_TILE_WEIGHT_LAYERS]};
  if (!paint.weight_layers.handle) return TRN_OK;
  TRN_TRY(trn_weights_clone(context, &paint, (int32_t[]){lattice->tile_cells + 1, lattice->tile_cells + 1}));
  leaf->maps[TRN_TILE_WEIGHTS] = paint.weights;
  leaf->maps[TRN_TILE_WEIGHT_LAYERS] = paint.weight_layers;
  return TRN_OK;
}

trn_status trn_leaf_settle(trn_context *context, const trn_world_lattice *lattice, double scale,
                           bool has_voids, trn_world_tile *leaf) {
  TRN_TRY(trn_world_tile_check(context, lattice, leaf));
  trn_rect whole = trn_tile_whole(lattice);
  float *heights;
  uint8_t *holes;
  bool has_new_holes = false;
  TRN_TRY(trn_tile_map_load(context, lattice, leaf, TRN_TILE_HEIGHTS, whole, &heights));
  TRN_TRY(trn_tile_map_load(context, lattice, leaf, TRN_TILE_HOLES, whole, &holes));
  double steps = scale * lattice->steps, lowest = lattice->lowest, highest = lattice->highest;
  float divisor = (float)lattice->steps;
  for (size_t i = 0, count = trn_tile_samples(lattice); i < count; i++) {
    double code = floor(heights[i] * steps + 0.5);
    if (has_voids && isnan(code)) holes[i] = has_new_holes = true;
    /* A .terrane file keeps the same heights under holes. */
    if (holes[i] && !(code >= 0 && code <= lattice->steps)) code = 0;
    if (!(code >= lowest && code <= highest))
      return refuse_height(context, lattice, leaf, i, "heights", heights[i]);
    heights[i] = (float)code / divisor;
  }
  TRN_TRY(trn_tile_map_store(context, lattice, leaf, TRN_TILE_HEIGHTS, whole, heights));
  if (has_new_holes) TRN_TRY(trn_tile_map_store(context, lattice, leaf, TRN_TILE_HOLES, whole, holes));
  TRN_TRY(settle_paint(context, lattice, leaf));
  return leaf->maps[TRN_TILE_WATER].handle ? settle_water(context, lattice, leaf) : TRN_OK;
}

trn_status trn_layer_to_leaves(trn_context *context, const trn_world_grid *grid, const trn_layer *layer,
                               trn_tile_layer *instances, trn_array *counts) {
  TRN_TRY(trn_world_grid_check(context, grid));
  const int32_t *cells = grid->cells, side = grid->lattice.tile_cells;
  TRN_TRY(trn_resolution_check(context, (int32_t[]){cells[TRN_X] + 1, cells[TRN_Z] + 1}));
  TRN_TRY(trn_instances_check(context, layer, "layer"));
  trn_chunk_grid leaves = {{(uint32_t)cells[TRN_X], (uint32_t)cells[TRN_Z]},
                           (uint32_t)side,
                           {trn_divide_up(cells[TRN_X], side), trn_divide_up(cells[TRN_Z], side)}};
  size_t total = trn_chunk_total(&leaves);
  trn_instances given;
  trn_placed_list list = {.count = layer->count};
  uint32_t *next;
  TRN_TRY(TRN_SCRATCH(context, list.items, list.count));
  TRN_TRY(TRN_SCRATCH_ZERO(context, next, total + 1));
  TRN_TRY(trn_instances_load(context, layer, 0, layer->count, &given));
  /* Counted one place on, so that summing leaves each leaf's first index. */
  for (size_t i = 0; i < list.count; i++) next[trn_chunk_of(&leaves, given.pos + 3 * i) + 1]++;
  TRN_TRY(trn_array_store(context, TRN_U32, next + 1, total, counts));
  for (size_t i = 0; i < total; i++) next[i + 1] += next[i];
  const int64_t factors[3] = {grid->fineness[TRN_X], grid->lattice.steps / TRN_TOP_CODE,
                              grid->fineness[TRN_Z]};
  for (size_t i = 0; i < list.count; i++) {
    trn_placed *item = &list.items[next[trn_chunk_of(&leaves, given.pos + 3 * i)]++];
    *item = (trn_placed){.order = (uint32_t)i};
    for (size_t part = 0; part < 3; part++) item->pos[part] = given.pos[3 * i + part] * factors[part];
    memcpy(item->attr, given.attr + i * TRN_ATTR_STRIDE, TRN_ATTR_STRIDE);
  }
  return trn_placed_store(context, list, false, instances);
}
