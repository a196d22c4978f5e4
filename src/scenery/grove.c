/* Puts instances into a grove's groups. */
#include "scenery/grove.h"

#include "asset/pose.h"
#include "base/portable_math.h"
#include "base/simd.h"
#include "world/instances.h"

/* Smaller cells cost more to go through, and larger ones more to test one by one. Impostors need no such
 * test. */
enum { INSTANCES_A_CELL = 192, IMPOSTORS_A_CELL = 512, TILT_BYTE = 5, UPRIGHT = 128 };

trn_status trn_grove_create(trn_context *context, const trn_plant *plant, trn_grove **grove) {
  TRN_TRY(trn_allocate(context, 1, sizeof **grove, grove));
  **grove = (trn_grove){*plant};
  return TRN_OK;
}

void trn_grove_remove(trn_context *context, trn_grove *grove, size_t slot) {
  if (slot >= grove->slots || !grove->groups[slot].cells) return;
  trn_release(context, grove->groups[slot].cells);
  grove->cell_count -= grove->groups[slot].cell_count;
  grove->count -= grove->groups[slot].count;
  grove->groups[slot] = (trn_group){0};
}

void trn_grove_destroy(trn_context *context, trn_grove *grove) {
  for (size_t slot = 0; slot < grove->slots; slot++) trn_grove_remove(context, grove, slot);
  trn_release(context, grove->groups);
  trn_release(context, grove);
}

static trn_status make_room(trn_context *context, trn_grove *grove, size_t slot) {
  if (slot < grove->slots) return TRN_OK;
  size_t slots = slot + 1 + grove->slots / 2;
  trn_group *groups;
  TRN_TRY(trn_allocate(context, slots, sizeof *groups, &groups));
  for (size_t i = 0; i < slots; i++) groups[i] = i < grove->slots ? grove->groups[i] : (trn_group){0};
  trn_release(context, grove->groups);
  grove->groups = groups;
  grove->slots = slots;
  return TRN_OK;
}

/* Also gives the least and the greatest of each attribute. */
TRN_KERNEL trn_feet feet_of(const float *places, const uint8_t *attr, size_t count, uint8_t extremes[2][16]) {
  v128 low = v_f32(INFINITY), high = v_f32(-INFINITY), least = v_u8(UINT8_MAX), greatest = v_zero();
  for (size_t i = 0; i < count; i++) {
    v128 place = v_load(places + TRN_PLACE_STRIDE * i), bytes = v_load64(attr + TRN_ATTR_STRIDE * i);
    low = v_min_f32(low, place);
    high = v_max_f32(high, place);
    least = v_min_u8(least, bytes);
    greatest = v_max_u8(greatest, bytes);
  }
  v_store(extremes[0], least);
  v_store(extremes[1], greatest);
  float feet[8];
  v_store(feet, v_mul_f32(v_add_f32(high, low), v_f32(0.5F)));
  v_store(feet + 4, v_mul_f32(v_sub_f32(high, low), v_f32(0.5F)));
  return (trn_feet){{feet[0], feet[1], feet[2]},
                    (float)extremes[0][0] / TRN_SCALE_STEPS,
                    {feet[4], feet[5], feet[6]},
                    (float)extremes[1][0] / TRN_SCALE_STEPS};
}

static void measure(const trn_places *from, trn_group *group) {
  uint8_t extremes[2][16];
  group->feet = feet_of(from->places, from->attr, from->count, extremes);
  double lean = 0;
  for (int i = TILT_BYTE; i < TILT_BYTE + 2; i++) {
    double sine = trn_max(UPRIGHT - extremes[0][i], extremes[1][i] - UPRIGHT) / 127.0;
    lean += sine * sine;
  }
  group->tilt = (float)sqrt(2 - 2 * sqrt(trn_greater(1 - lean, 0)));
  double weight = trn_exponential(extremes[1][TRN_WEIGHT_BYTE] * trn_logarithm(2) / TRN_WEIGHT_STEPS);
  group->widening = (float)sqrt(trn_lesser(weight, TRN_THINNEST));
}

/* Each instance's key is its cell and then its class, the highest first. `ends` counts them, one key on. */
TRN_KERNEL void find_keys(const trn_places *from, trn_feet feet, int32_t side, uint32_t *keys,
                          uint32_t *ends) {
  float west = feet.centre[0] - feet.half[0], north = feet.centre[2] - feet.half[2], last = (float)side - 1;
  float across = (float)side / (2 * feet.half[0] + 1e-3F), down = (float)side / (2 * feet.half[2] + 1e-3F);
  for (size_t i = 0; i < from->count; i++) {
    const float *place = from->places + TRN_PLACE_STRIDE * i;
    float x = (place[0] - west) * across, z = (place[2] - north) * down;
    x = x > 0 ? x : 0;
    z = z > 0 ? z : 0;
    uint32_t cell = (uint32_t)((int32_t)(z < last ? z : last) * side + (int32_t)(x < last ? x : last));
    keys[i] = (cell + 1) * TRN_RANK_CLASSES - 1 - trn_rank_class(1 / place[TRN_RANK]);
    ends[keys[i] + 1]++;
  }
}

TRN_KERNEL void sort_into(const trn_places *from, const uint32_t *keys, uint32_t *ends,
                          const trn_group *group) {
  for (size_t i = 0; i < from->count; i++) {
    size_t to = ends[keys[i]]++;
    v_store(group->places + TRN_PLACE_STRIDE * to, v_load(from->places + TRN_PLACE_STRIDE * i));
    memcpy(group->attr + TRN_ATTR_STRIDE * to, from->attr + TRN_ATTR_STRIDE * i, TRN_ATTR_STRIDE);
  }
}

/* Empty cells are left out. */
static void list_cells(const uint32_t *ends, size_t cells, trn_group *group) {
  uint32_t first = 0;
  for (size_t i = 0; i < cells; i++, ends += TRN_RANK_CLASSES) {
    uint32_t count = ends[TRN_RANK_CLASSES - 1] - first;
    if (count == 0) continue;
    trn_grove_cell *cell = &group->cells[group->cell_count++];
    uint8_t unused[2][16];
    cell->feet = feet_of(group->places + (size_t)TRN_PLACE_STRIDE * first,
                         group->attr + (size_t)TRN_ATTR_STRIDE * first, count, unused);
    cell->first = first;
    cell->store_at = cell->stored = 0;
    for (int k = 0; k < TRN_RANK_CLASSES; k++) cell->counts[k] = ends[TRN_RANK_CLASSES - 1 - k] - first;
    first += count;
  }
}

static bool has_same_instances(const trn_group *a, const trn_group *b) {
  return a->cells && a->count == b->count && a->origin[TRN_X] == b->origin[TRN_X] &&
         a->origin[TRN_Z] == b->origin[TRN_Z] && memcmp(a->attr, b->attr, TRN_ATTR_STRIDE * a->count) == 0 &&
         memcmp((const void *)a->places, (const void *)b->places,
                TRN_PLACE_STRIDE * sizeof(float) * a->count) == 0;
}

trn_status trn_grove_put_places(trn_context *context, trn_grove *grove, size_t slot, const trn_places *from) {
  if (from->count == 0) {
    trn_grove_remove(context, grove, slot);
    return TRN_OK;
  }
  trn_group group = {.origin = {from->origin[TRN_X], from->origin[TRN_Z]}, .count = from->count};
  measure(from, &group);
  double each = grove->plant.impostor_start < grove->plant.cull ? IMPOSTORS_A_CELL : INSTANCES_A_CELL;
  int32_t side = trn_max((int32_t)(sqrt((double)from->count / each) + 0.5), 1);
  size_t cells = (size_t)side * (size_t)side, key_count = cells * TRN_RANK_CLASSES;
  uint32_t *keys, *ends;
  TRN_TRY(TRN_SCRATCH(context, keys, from->count));
  TRN_TRY(TRN_SCRATCH_ZERO(context, ends, key_count + 1));
  TRN_TRY(make_room(context, grove, slot));
  size_t words = cells * sizeof(trn_grove_cell) / 4 + from->count * (TRN_PLACE_STRIDE + TRN_ATTR_STRIDE / 4);
  TRN_TRY(trn_allocate(context, words, 4, &group.cells));
  group.places = (float *)(group.cells + cells);
  group.attr = (uint8_t *)(group.places + TRN_PLACE_STRIDE * from->count);

  find_keys(from, group.feet, side, keys, ends);
  for (size_t key = 1; key < key_count; key++) ends[key] += ends[key - 1];
  sort_into(from, keys, ends, &group);
  /* Paint, for one, changes none, and need not have the impostors stored again. */
  if (has_same_instances(&grove->groups[slot], &group)) {
    trn_release(context, group.cells);
    return TRN_OK;
  }
  list_cells(ends, cells, &group);
  trn_grove_remove(context, grove, slot);
  grove->groups[slot] = group;
  grove->cell_count += group.cell_count;
  grove->count += group.count;
  return TRN_OK;
}

static trn_status load_places(trn_context *context, const trn_placed_set *set, trn_places *loaded) {
  *loaded = (trn_places){set->count, {set->origin[TRN_X], set->origin[TRN_Z]}};
  if (set->count == 0) return TRN_OK;
  TRN_TRY(trn_array_expect(context, "places", set->places, set->count, TRN_PLACE_STRIDE, "instance"));
  TRN_TRY(trn_array_expect(context, "attr", set->attr, set->count, TRN_ATTR_STRIDE, "instance"));
  TRN_TRY(trn_array_load(context, set->places, &loaded->places));
  return trn_array_load(context, set->attr, &loaded->attr);
}

/* The last attribute means something else where these come from. */
static trn_status put_unweighted(trn_context *context, trn_grove *grove, size_t slot,
                                 const trn_places *from) {
  for (size_t i = 0; i < from->count; i++) from->attr[TRN_ATTR_STRIDE * i + TRN_WEIGHT_BYTE] = 0;
  return trn_grove_put_places(context, grove, slot, from);
}

trn_status trn_grove_put(trn_context *context, trn_grove *grove, size_t slot, const trn_placed_set *set) {
  trn_places loaded;
  TRN_TRY(load_places(context, set, &loaded));
  return put_unweighted(context, grove, slot, &loaded);
}

/* A rank follows from x and z alone, so no edit changes which other instances are drawn from afar. */
TRN_KERNEL void place_chunk(const trn_selected *chunk, float *places) {
  const trn_grid *grid = &chunk->grid;
  double start[3] = {-grid->size[TRN_X] / 2 - chunk->origin[TRN_X], grid->base,
                     -grid->size[TRN_Z] / 2 - chunk->origin[TRN_Z]};
  double step[3] = {grid->size[TRN_X] / UINT16_MAX, grid->height / UINT16_MAX,
                    grid->size[TRN_Z] / UINT16_MAX};
  const uint16_t *pos = chunk->all.pos;
  for (size_t i = 0; i < chunk->all.count; i++, pos += 3, places += TRN_PLACE_STRIDE) {
    for (int axis = 0; axis < 3; axis++) places[axis] = (float)(start[axis] + pos[axis] * step[axis]);
    places[TRN_RANK] = trn_rank_as_share(trn_position_rank(pos[TRN_POS_X], pos[TRN_POS_Z]));
  }
}

trn_status trn_grove_put_chunk(trn_context *context, trn_grove *grove, size_t slot,
                               const trn_selection *chunk) {
  trn_selected selected;
  TRN_TRY(trn_select(context, chunk, &selected));
  const trn_field *field = chunk->field;
  trn_places placed = {selected.all.count, .attr = selected.all.attr};
  for (int axis = 0; axis < 2; axis++) {
    double middle = field->place.has_origin ? field->place.origin[axis] + field->grid.size[axis] / 2 : 0;
    placed.origin[axis] = middle + selected.origin[axis];
  }
  TRN_TRY(TRN_SCRATCH(context, placed.places, TRN_PLACE_STRIDE * placed.count));
  place_chunk(&selected, placed.places);
  return put_unweighted(context, grove, slot, &placed);
}
