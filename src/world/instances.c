#include "world/instances.h"

#include <stdlib.h>

trn_status trn_placed_load(trn_context *context, const trn_world_lattice *lattice,
                           const trn_tile_layer *layer, size_t spare, trn_placed_list *list) {
  size_t count = list->count = layer ? layer->order.length : 0;
  TRN_TRY(TRN_SCRATCH(context, list->items, count + spare));
  if (count == 0) return TRN_OK;
  trn_mark mark = context->scratch;
  uint32_t *order;
  double *pos;
  uint8_t *attr, *quarters = NULL;
  TRN_TRY(trn_array_expect(context, "pos", layer->pos, count, 3, "instance"));
  TRN_TRY(trn_array_expect(context, "attr", layer->attr, count, TRN_ATTR_STRIDE, "instance"));
  TRN_TRY(trn_array_load(context, layer->order, &order));
  TRN_TRY(trn_array_load(context, layer->pos, &pos));
  TRN_TRY(trn_array_load(context, layer->attr, &attr));
  if (layer->quarters.handle) {
    TRN_TRY(trn_array_expect(context, "quarters", layer->quarters, count, 1, "instance"));
    TRN_TRY(trn_array_load(context, layer->quarters, &quarters));
  }
  for (size_t i = 0; i < count; i++, pos += 3) {
    if (!(fabs(pos[TRN_POS_X]) <= 0x1p52 && fabs(pos[TRN_POS_Z]) <= 0x1p52))
      return TRN_FAIL(context, TRN_VALUE_OUT_OF_RANGE, "Instance %zu of a tile lies beyond any world.", i);
    double y = trn_lesser(trn_greater(pos[TRN_POS_Y], lattice->lowest), lattice->highest);
    list->items[i] = (trn_placed){{(int64_t)pos[TRN_POS_X], (int64_t)y, (int64_t)pos[TRN_POS_Z]},
                                  .order = order[i],
                                  .group = quarters ? quarters[i] : 0};
    memcpy(list->items[i].attr, attr + i * TRN_ATTR_STRIDE, TRN_ATTR_STRIDE);
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_placed_store(trn_context *context, trn_placed_list list, bool has_quarters,
                            trn_tile_layer *layer) {
  trn_mark mark = context->scratch;
  uint32_t *order;
  double *pos;
  uint8_t *attr, *quarters;
  TRN_TRY(TRN_SCRATCH(context, order, list.count));
  TRN_TRY(TRN_SCRATCH(context, pos, 3 * list.count));
  TRN_TRY(TRN_SCRATCH(context, attr, TRN_ATTR_STRIDE * list.count));
  TRN_TRY(TRN_SCRATCH(context, quarters, list.count));
  for (size_t i = 0; i < list.count; i++) {
    const trn_placed *item = &list.items[i];
    order[i] = item->order;
    quarters[i] = (uint8_t)item->group;
    for (size_t part = 0; part < 3; part++) pos[3 * i + part] = (double)item->pos[part];
    memcpy(attr + i * TRN_ATTR_STRIDE, item->attr, TRN_ATTR_STRIDE);
  }
  *layer = (trn_tile_layer){layer->id};
  TRN_TRY(trn_array_store(context, TRN_U32, order, list.count, &layer->order));
  TRN_TRY(trn_array_store(context, TRN_F64, pos, 3 * list.count, &layer->pos));
  TRN_TRY(trn_array_store(context, TRN_U8, attr, TRN_ATTR_STRIDE * list.count, &layer->attr));
  if (has_quarters) TRN_TRY(trn_array_store(context, TRN_U8, quarters, list.count, &layer->quarters));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

static int sign_of(int64_t difference) {
  return (difference > 0) - (difference < 0);
}

int trn_placed_compare(const void *first, const void *second) {
  const trn_placed *a = first, *b = second;
  if (a->group != b->group) return a->group < b->group ? -1 : 1;
  if (a->order != b->order) return a->order < b->order ? -1 : 1;
  if (a->pos[TRN_POS_Z] != b->pos[TRN_POS_Z]) return sign_of(a->pos[TRN_POS_Z] - b->pos[TRN_POS_Z]);
  if (a->pos[TRN_POS_X] != b->pos[TRN_POS_X]) return sign_of(a->pos[TRN_POS_X] - b->pos[TRN_POS_X]);
  int by_attributes = memcmp(a->attr, b->attr, TRN_ATTR_STRIDE);
  return by_attributes ? by_attributes : sign_of(a->pos[TRN_POS_Y] - b->pos[TRN_POS_Y]);
}

void trn_placed_sort(trn_placed_list list) {
  size_t sorted = 1;
  while (sorted < list.count && trn_placed_compare(&list.items[sorted - 1], &list.items[sorted]) <= 0)
    sorted++;
  if (sorted < list.count) qsort(list.items, list.count, sizeof *list.items, trn_placed_compare);
}
