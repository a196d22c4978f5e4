/* Pairs the instances of two layers by where they stand, through a hash of squares as wide as the distance
 * that counts as no move. */
#include "asset/layer.h"
#include "check/diff/ledger.h"
#include "field/codes.h"

/* The most instances of one square that are tried, so that a heap of them costs no more. */
enum { MOST_TRIED = 32, NONE = -1 };
/* Of the step between two packed positions. */
static const double ROUNDING = 0.51;
/* Of a square. It keeps packed positions off the squares' borders, where rounding would part two equal ones.
 */
static const double OFFSET = 0.01;

typedef struct standing {
  double at[2], metres; /* the first two in the base's samples */
  const uint8_t *attr;
} standing;

typedef struct pool {
  standing *items;
  int32_t *heads, *nexts; /* lists of the items that are still free */
  uint32_t mask;
  double reach[2], rise; /* samples and metres within which two instances are at one place */
} pool;

static trn_status load(trn_context *context, const trn_layer *layer, const trn_grid *grid,
                       const trn_mapping *to_base, standing **items) {
  uint16_t *pos;
  uint8_t *attr;
  TRN_TRY(trn_instances_check(context, layer, "layer"));
  TRN_TRY(TRN_SCRATCH(context, *items, layer->count));
  if (layer->count == 0) return TRN_OK;
  TRN_TRY(trn_array_load(context, layer->pos, &pos));
  TRN_TRY(trn_array_load(context, layer->attr, &attr));
  for (standing *item = *items; item < *items + layer->count; item++, pos += 3, attr += TRN_ATTR_STRIDE) {
    *item = (standing){{pos[0] * (grid->resolution[TRN_X] - 1.0) / TRN_TOP_CODE,
                        pos[2] * (grid->resolution[TRN_Z] - 1.0) / TRN_TOP_CODE},
                       grid->base + pos[1] * grid->height / TRN_TOP_CODE,
                       attr};
    if (to_base) trn_mapping_apply(to_base, item->at[TRN_X], item->at[TRN_Z], item->at);
  }
  return TRN_OK;
}

/* Of the square that is (dx, dz) from an instance's. */
static int32_t *head_of(const pool *own, const standing *item, int32_t dx, int32_t dz) {
  uint32_t square[2];
  for (int axis = 0; axis < 2; axis++)
    square[axis] = (uint32_t)(int32_t)trn_lesser(
        trn_greater(floor(item->at[axis] / own->reach[axis] + OFFSET), -1e9), 1e9);
  uint32_t hash = (square[TRN_X] + (uint32_t)dx) * 0x9e3779b1U + (square[TRN_Z] + (uint32_t)dz) * 0x85ebca6bU;
  return &own->heads[(hash ^ hash >> 15) & own->mask];
}

/* Takes an instance that stands at the same place out of the pool, if there is one. */
static bool take(const pool *own, const standing *item, bool must_be_alike) {
  for (int32_t i = 4; i < 4 + 9; i++) {
    int32_t *link = head_of(own, item, i % 3 - 1, i % 9 / 3 - 1);
    for (int32_t tried = 0; *link != NONE && tried < MOST_TRIED; tried++, link = &own->nexts[*link]) {
      const standing *other = &own->items[*link];
      if (!(fabs(other->at[TRN_X] - item->at[TRN_X]) <= own->reach[TRN_X] &&
            fabs(other->at[TRN_Z] - item->at[TRN_Z]) <= own->reach[TRN_Z]))
        continue;
      if (must_be_alike && (fabs(other->metres - item->metres) > own->rise ||
                            memcmp(other->attr, item->attr, TRN_ATTR_STRIDE) != 0))
        continue;
      *link = own->nexts[*link];
      return true;
    }
  }
  return false;
}

static void enter(const trn_ledger *ledger, const standing *item, int32_t presence, trn_layer_pair *pair) {
  trn_cell_point point = trn_cell_point_at(
      &(trn_grid){{ledger->resolution[TRN_X], ledger->resolution[TRN_Z]}}, item->at[TRN_X], item->at[TRN_Z]);
  trn_ledger_add(ledger, TRN_OF_INSTANCES, point.x + (point.u > 0.5), point.z + (point.v > 0.5), presence, 0);
  ++*(presence > 0 ? &pair->added : presence < 0 ? &pair->removed : &pair->changed);
}

/* The metres by which packing into two spans can part one position. Unless they are the same, both round it.
 */
static double slack(double span, double other_span, bool start_together) {
  return ROUNDING * (span == other_span && start_together ? span : span + other_span) / TRN_TOP_CODE;
}

trn_status trn_diff_instances(trn_context *context, const trn_comparison *comparison,
                              const trn_mapping *to_base, const trn_ledger *ledger, trn_layer_pair *pair) {
  const trn_grid *base = &comparison->base->field.grid, *other = &comparison->other->field.grid;
  standing *others;
  pool own = {.rise = comparison->tolerance + slack(base->height, other->height, base->base == other->base)};
  TRN_TRY(load(context, &pair->base, base, NULL, &own.items));
  TRN_TRY(load(context, &pair->other, other, to_base, &others));
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
    own.reach[axis] = slack(base->size[axis], other->size[axis], true) / trn_grid_step(base, axis);
  own.mask = (4U << trn_floor_log2((uint32_t)pair->base.count | 1)) - 1;
  TRN_TRY(TRN_SCRATCH(context, own.heads, (size_t)own.mask + 1));
  TRN_TRY(TRN_SCRATCH(context, own.nexts, pair->base.count));
  for (size_t i = 0; i <= own.mask; i++) own.heads[i] = NONE;
  for (int32_t i = (int32_t)pair->base.count; i-- > 0;) {
    int32_t *head = head_of(&own, &own.items[i], 0, 0);
    own.nexts[i] = *head;
    *head = i;
  }
  size_t left = 0;
  for (size_t i = 0; i < pair->other.count; i++) {
    if (!take(&own, &others[i], true)) others[left++] = others[i];
  }
  int32_t sign = comparison->is_base_second ? -1 : 1;
  pair->added = pair->removed = pair->changed = 0;
  for (size_t i = 0; i < left; i++) enter(ledger, &others[i], take(&own, &others[i], false) ? 0 : sign, pair);
  for (size_t i = 0; i <= own.mask; i++) {
    for (int32_t at = own.heads[i]; at != NONE; at = own.nexts[at])
      enter(ledger, &own.items[at], -sign, pair);
  }
  return TRN_OK;
}
