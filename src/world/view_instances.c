/* Finds the instances in a part of a tile, and poses them from their exact positions. */
#include "terrane/world_view.h"

#include "asset/pose.h"
#include "base/portable_math.h"
#include "world/instances.h"

/* Gives the metres of a position's codes, unless it is outside the area. `metres` may be `codes`. */
static bool place_in(const trn_instance_area *area, const double codes[3], double metres[3]) {
  double x = codes[TRN_POS_X], y = codes[TRN_POS_Y], z = codes[TRN_POS_Z];
  if (x < area->from[TRN_X] || x >= area->to[TRN_X] || z < area->from[TRN_Z] || z >= area->to[TRN_Z])
    return false;
  metres[0] = (x - area->centre[TRN_X]) * area->metres[TRN_X];
  metres[1] = area->base + y / area->steps * area->height;
  metres[2] = (z - area->centre[TRN_Z]) * area->metres[TRN_Z];
  return true;
}

static trn_status select_area(trn_context *context, const trn_instance_area *area,
                              const trn_placed_instances *layer, trn_selected *selected) {
  size_t total = layer->attr.length / TRN_ATTR_STRIDE, count = 0;
  double *positions;
  uint8_t *attr;
  TRN_TRY(trn_array_expect(context, "A tile's instances", layer->pos, total, 3, "instance"));
  TRN_TRY(trn_array_load(context, layer->pos, &positions));
  TRN_TRY(trn_array_load(context, layer->attr, &attr));
  for (size_t i = 0; i < total; i++) {
    if (!place_in(area, positions + 3 * i, positions + 3 * count)) continue;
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

static float rank_at(const double codes[3]) {
  return trn_rank_as_share(trn_position_rank((int64_t)codes[TRN_POS_X], (int64_t)codes[TRN_POS_Z]));
}

/* Ranks are even, so the highest in a child's sample is the share that the sample is. Where so many ranks
 * could all be that low by chance, once in a million times or more, the child has no others. */
static void weigh_quarters(const double *positions, const uint8_t *quarters, size_t total,
                           uint8_t weights[4]) {
  double highest[4] = {0}, counts[4] = {0};
  for (size_t i = 0; i < total; i++) {
    highest[quarters[i] & 3] = trn_greater(rank_at(positions + 3 * i), highest[quarters[i] & 3]);
    counts[quarters[i] & 3]++;
  }
  for (size_t i = 0; i < 4; i++) {
    double doublings = counts[i] > 0 ? -trn_logarithm(highest[i]) / trn_logarithm(2) : 0;
    if (doublings * counts[i] > 20)
      weights[i] = (uint8_t)trn_lesser(TRN_WEIGHT_STEPS * doublings + 0.5, UINT8_MAX);
  }
}

trn_status trn_world_plants(trn_context *context, const trn_instance_area *area,
                            const trn_placed_instances *layer, trn_array quarters, trn_placed_set *set,
                            double *share) {
  size_t total = layer->attr.length / TRN_ATTR_STRIDE, count = 0;
  double *positions;
  float *places;
  uint8_t *attr, *quarter_of = NULL, weights[4] = {0}, heaviest = 0;
  TRN_TRY(trn_array_expect(context, "A tile's instances", layer->pos, total, 3, "instance"));
  TRN_TRY(trn_array_load(context, layer->pos, &positions));
  TRN_TRY(trn_array_load(context, layer->attr, &attr));
  TRN_TRY(TRN_SCRATCH(context, places, TRN_PLACE_STRIDE * total));
  if (quarters.handle) {
    TRN_TRY(trn_array_expect(context, "quarters", quarters, total, 1, "instance"));
    TRN_TRY(trn_array_load(context, quarters, &quarter_of));
    weigh_quarters(positions, quarter_of, total, weights);
  }
  for (size_t i = 0; i < total; i++) {
    double at[3];
    if (!place_in(area, positions + 3 * i, at)) continue;
    float place[] = {(float)at[0], (float)at[1], (float)at[2], rank_at(positions + 3 * i)};
    uint8_t weight = quarter_of ? weights[quarter_of[i] & 3] : 0;
    heaviest = (uint8_t)trn_max(heaviest, weight);
    memcpy(places + TRN_PLACE_STRIDE * count, place, sizeof place);
    memmove(attr + TRN_ATTR_STRIDE * count++, attr + TRN_ATTR_STRIDE * i, TRN_ATTR_STRIDE);
    attr[TRN_ATTR_STRIDE * count - 1] = weight;
  }
  *set = (trn_placed_set){count};
  *share = heaviest > 0 ? trn_exponential(-heaviest * trn_logarithm(2) / TRN_WEIGHT_STEPS) : 1;
  TRN_TRY(trn_array_store(context, TRN_F32, places, TRN_PLACE_STRIDE * count, &set->places));
  return trn_array_store(context, TRN_U8, attr, TRN_ATTR_STRIDE * count, &set->attr);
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
