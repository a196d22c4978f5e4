/* Finds the instances in a part of a tile, and poses them from their exact positions. */
#include "terrane/world_view.h"

#include "asset/pose.h"

static trn_status select_area(trn_context *context, const trn_instance_area *area,
                              const trn_placed_instances *layer, trn_selected *selected) {
  size_t total = layer->attr.length / TRN_ATTR_STRIDE, count = 0;
  double *positions;
  uint8_t *attr;
  TRN_TRY(trn_array_expect(context, "A tile's instances", layer->pos, total, 3, "instance"));
  TRN_TRY(trn_array_load(context, layer->pos, &positions));
  TRN_TRY(trn_array_load(context, layer->attr, &attr));
  for (size_t i = 0; i < total; i++) {
    double x = positions[3 * i], y = positions[3 * i + 1], z = positions[3 * i + 2];
    if (x < area->from[TRN_X] || x >= area->to[TRN_X] || z < area->from[TRN_Z] || z >= area->to[TRN_Z])
      continue;
    positions[3 * count] = (x - area->centre[TRN_X]) * area->metres[TRN_X];
    positions[3 * count + 1] = area->base + y / area->steps * area->height;
    positions[3 * count + 2] = (z - area->centre[TRN_Z]) * area->metres[TRN_Z];
    memmove(attr + TRN_ATTR_STRIDE * count++, attr + TRN_ATTR_STRIDE * i, TRN_ATTR_STRIDE);
  }
  *selected = (trn_selected){.all = {count, NULL, attr}, .stride = 1, .count = count, .positions = positions};
  return TRN_OK;
}

static uint64_t mixed(uint64_t digest, const void *eight_bytes) {
  uint64_t word;
  memcpy(&word, eight_bytes, sizeof word);
  digest = (digest ^ word) * 0x9e3779b97f4a7c15U;
  return digest ^ digest >> 32;
}

trn_status trn_world_tally(trn_context *context, const trn_instance_area *area,
                           const trn_placed_instances *layer, size_t *count, uint64_t *digest) {
  trn_selected selected;
  TRN_TRY(select_area(context, area, layer, &selected));
  *count += selected.count;
  for (size_t i = 0; i < selected.count; i++) {
    for (size_t axis = 0; axis < 3; axis++) *digest = mixed(*digest, selected.positions + 3 * i + axis);
    *digest = mixed(*digest, selected.all.attr + TRN_ATTR_STRIDE * i);
  }
  return TRN_OK;
}

trn_status trn_world_instancing(trn_context *context, const trn_instance_area *area,
                                const trn_placed_instances *layer, const trn_mesh *proto,
                                trn_instancing *instancing) {
  trn_selected selected;
  TRN_TRY(select_area(context, area, layer, &selected));
  instancing->count = 0;
  return selected.count > 0 ? trn_selected_instancing(context, *proto, &selected, instancing) : TRN_OK;
}

trn_status trn_world_colliders(trn_context *context, const trn_instance_area *area,
                               const trn_placed_instances *layers, const trn_collider *colliders,
                               size_t count, trn_mesh *mesh) {
  trn_selected *selected;
  TRN_TRY(TRN_SCRATCH_ZERO(context, selected, count));
  for (size_t i = 0; i < count; i++) {
    if (colliders[i].kind == TRN_NO_COLLIDER) continue;
    TRN_TRY(trn_collider_check(context, &colliders[i], trn_element_path("layers", i).text));
    TRN_TRY(select_area(context, area, &layers[i], &selected[i]));
  }
  return trn_selected_colliders(context, colliders, selected, count, mesh);
}
