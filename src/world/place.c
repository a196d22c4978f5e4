/* Instances that a generator made for a window of a world, as a leaf has them. */
#include "asset/layer.h"
#include "world/instances.h"

trn_status trn_leaf_place(trn_context *context, const trn_world_grid *grid, const int32_t leaf[2],
                          trn_rect window, double sea_level, trn_array records, trn_tile_layer *layer) {
  TRN_TRY(trn_world_grid_check(context, grid));
  const int32_t first[2] = {window.x0, window.z0}, cells[2] = {window.x1 - window.x0, window.z1 - window.z0};
  trn_grid own = {.base = grid->base, .height = grid->height};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    own.resolution[axis] = cells[axis] + 1;
    own.size[axis] = cells[axis] * (grid->size[axis] / grid->cells[axis]);
  }
  /* That checks them and codes their attributes, but its positions are too coarse. */
  trn_layer packed = {0};
  uint8_t *attr;
  trn_placed_list list = {0};
  TRN_TRY(trn_instances_pack(context, &own, records, "instances", &packed));
  TRN_TRY(trn_array_load(context, packed.attr, &attr));
  TRN_TRY(TRN_SCRATCH(context, list.items, packed.count));
  for (size_t i = 0; i < packed.count; i++) {
    double at[3];
    trn_read_doubles(context, records, i * TRN_INSTANCE_STRIDE, 3, at);
    double height = (at[TRN_AT_Y] - grid->base) / grid->height;
    trn_placed item = {{0, (int64_t)floor(height * grid->lattice.steps + 0.5)}, .order = UINT32_MAX};
    bool is_kept = sea_level == -1 || height >= sea_level;
    for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
      int part = axis == TRN_X ? TRN_POS_X : TRN_POS_Z;
      double last = 65535.0 * grid->fineness[axis],
             sample = first[axis] + trn_local_to_grid(&own, axis, at[part]);
      item.pos[part] = (int64_t)trn_lesser(trn_greater(sample / grid->cells[axis] * last + 0.5, 0), last - 1);
      is_kept &=
          floor(trn_position_in_samples(grid, axis, item.pos[part]) / grid->lattice.tile_cells) == leaf[axis];
    }
    memcpy(item.attr, attr + i * TRN_ATTR_STRIDE, TRN_ATTR_STRIDE);
    if (is_kept) list.items[list.count++] = item;
  }
  trn_placed_sort(list);
  return trn_placed_store(context, list, false, layer);
}
