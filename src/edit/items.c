/* Surveying instances, and comparing surveys. */
#include "edit/items.h"

#include <stdlib.h>

#include "asset/footing.h"

/* Reading a rect at once pays when it has no more than this many samples for each item. */
enum { SAMPLES_AN_ITEM = 256 };
static const double FARTHEST_CODE = 1e9;

static int order_of(double a, double b) {
  return (a > b) - (a < b);
}

int trn_item_place_order(const trn_item *one, const trn_item *other) {
  if (one->layer != other->layer) return order_of(one->layer, other->layer);
  if (one->z != other->z) return order_of(one->z, other->z);
  return one->x != other->x ? order_of(one->x, other->x) : memcmp(one->attr, other->attr, TRN_ATTR_STRIDE);
}

int trn_item_order(const void *a, const void *b) {
  const trn_item *one = a, *other = b;
  int order = trn_item_place_order(one, other);
  return order ? order : order_of(one->twin, other->twin);
}

/* Each one's `twin` comes as its index, which puts twins in their order. */
static void sort_and_count_twins(trn_item *items, size_t count) {
  qsort(items, count, sizeof *items, trn_item_order);
  for (trn_item *item = items; item < items + count; item++)
    item->twin = item > items && trn_item_place_order(item - 1, item) == 0 ? item[-1].twin + 1 : 0;
}

bool trn_item_within(const trn_frame *frame, const trn_item *item, trn_rect rect, double at[2]) {
  const double codes[2] = {item->x / frame->fineness[TRN_X], item->z / frame->fineness[TRN_Z]};
  return trn_instance_within(frame, codes, rect, at);
}

static void read_view(trn_context *context, const trn_field *field, const trn_view *view) {
  trn_span span = trn_rect_span(view->rect, field->grid.resolution, 1);
  context->host.read(context, field->heights, span, view->heights);
  if (view->holes) context->host.read(context, field->holes, span, view->holes);
}

trn_status trn_floor_load(trn_context *context, const trn_site *site, trn_rect rect, size_t items,
                          trn_floor *floor) {
  const trn_field *field = &site->target.asset.field;
  *floor = (trn_floor){site, trn_frame_of(&site->target), {field->grid}};
  trn_view *view = &floor->view;
  view->grid.resolution[TRN_X] = site->own.x1 + 1;
  view->grid.resolution[TRN_Z] = site->own.z1 + 1;
  view->rect = trn_rect_grow(rect, view->grid.resolution, 1);
  view->stride = trn_rect_width(view->rect);
  size_t samples = trn_rect_samples(view->rect);
  if (samples / SAMPLES_AN_ITEM >= items) return TRN_OK;
  TRN_TRY(TRN_SCRATCH(context, view->heights, samples));
  if (field->holes.handle) TRN_TRY(TRN_SCRATCH(context, view->holes, samples));
  read_view(context, field, view);
  return TRN_OK;
}

int32_t trn_floor_under(trn_context *context, const trn_floor *floor, const trn_item *item,
                        uint32_t *grounded) {
  const trn_field *field = &floor->site->target.asset.field;
  double at[2], slope[2];
  float heights[4];
  uint8_t holes[4];
  trn_view view = floor->view;
  trn_item_within(&floor->frame, item, view.rect, at);
  trn_cell_point p = trn_cell_point_at(&view.grid, at[TRN_X], at[TRN_Z]);
  if (!view.heights) {
    view =
        (trn_view){view.grid, {p.x, p.z, p.x + 1, p.z + 1}, 2, heights, field->holes.handle ? holes : NULL};
    read_view(context, field, &view);
  }
  *grounded = trn_has_footing(&view, p) ? TRN_GROUNDED : 0;
  double code = trn_frame_code(&floor->frame, trn_ground_under(&view, at, slope));
  return fabs(code) < FARTHEST_CODE ? (int32_t)code : 0;
}

static trn_item surveyed(const trn_edit_target *target, size_t layer, size_t index, const double pos[3],
                         double order) {
  return (trn_item){pos[TRN_AT_X], pos[TRN_AT_Z], .layer = target->labels[layer], .twin = (uint32_t)index,
                    .states = {{(double)index, (int32_t)pos[TRN_AT_Y], (uint32_t)layer}, {order}}};
}

static trn_status list_in_asset(trn_context *context, const trn_edit_target *target, size_t layer,
                                trn_rect rect, trn_items *found) {
  trn_nearby near;
  trn_chunk_grid chunks;
  TRN_TRY(trn_instances_near(context, target, layer, rect, &near));
  TRN_TRY(trn_chunk_grid_of(context, &target->asset.field, &target->asset.layers[layer], &chunks));
  TRN_TRY(TRN_SCRATCH(context, found->at, near.count));
  for (uint32_t i = 0, rank = 0, previous = UINT32_MAX; i < near.count; i++) {
    const uint16_t *pos = near.items[i].pos;
    uint32_t chunk = trn_chunk_of(&chunks, pos);
    rank = chunk == previous ? rank + 1 : 0;
    previous = chunk;
    double at[2];
    found->at[found->count] =
        surveyed(target, layer, near.items[i].index, (double[]){pos[0], pos[1], pos[2]}, rank);
    found->count += trn_item_within(&near.frame, &found->at[found->count], rect, at);
  }
  return TRN_OK;
}

static trn_status list_in_tile(trn_context *context, trn_edit_target *target, size_t layer, trn_rect rect,
                               trn_items *found) {
  const trn_layer *own = &target->asset.layers[layer];
  double *pos, at[2];
  uint32_t *orders;
  TRN_TRY(trn_array_load(context, own->pos, &pos));
  TRN_TRY(trn_array_load(context, target->runs[layer], &orders));
  TRN_TRY(TRN_SCRATCH(context, found->at, own->count));
  for (size_t i = 0; i < own->count; i++) {
    target->next_order = trn_greater(orders[i] + 1.0, target->next_order);
    found->at[found->count] = surveyed(target, layer, i, pos + 3 * i, orders[i]);
    found->count += trn_item_within(&target->frame, &found->at[found->count], rect, at);
  }
  return TRN_OK;
}

trn_status trn_survey(trn_context *context, trn_site *site, trn_rect rect, trn_items *found) {
  trn_edit_target *target = &site->target;
  size_t layers = trn_rect_is_empty(rect) ? 0 : target->asset.layer_count, total = 0;
  trn_items *lists;
  TRN_TRY(TRN_SCRATCH_ZERO(context, lists, layers));
  for (size_t i = 0; i < layers; total += lists[i++].count) {
    TRN_TRY(trn_is_world(target) ? list_in_tile(context, target, i, rect, &lists[i])
                                 : list_in_asset(context, target, i, rect, &lists[i]));
  }
  *found = (trn_items){0};
  TRN_TRY(TRN_SCRATCH(context, found->at, total));
  if (total == 0) return TRN_OK;
  trn_floor floor;
  TRN_TRY(trn_floor_load(context, site, rect, total, &floor));
  for (size_t i = 0; i < layers; i++) {
    for (trn_item *item = lists[i].at; item < lists[i].at + lists[i].count; item++) {
      trn_item_state *state = &item->states[TRN_TO];
      trn_array_read(context, target->asset.layers[i].attr, (size_t)item->twin * TRN_ATTR_STRIDE,
                     TRN_ATTR_STRIDE, item->attr);
      state->above = item->states[TRN_FROM].above - trn_floor_under(context, &floor, item, &state->flags);
      state->flags |= TRN_PRESENT;
      found->at[found->count++] = *item;
    }
  }
  sort_and_count_twins(found->at, total);
  return TRN_OK;
}

static bool is_change(const trn_item *item) {
  const trn_item_state *from = &item->states[TRN_FROM], *to = &item->states[TRN_TO];
  return from->flags != to->flags || (to->flags && from->above != to->above);
}

trn_status trn_compare(trn_context *context, trn_items from, trn_items to, trn_array *items) {
  trn_item *changes;
  size_t count = 0;
  TRN_TRY(TRN_SCRATCH(context, changes, from.count + to.count));
  for (size_t i = 0, k = 0; i < from.count || k < to.count;) {
    int order = i == from.count ? 1 : k == to.count ? -1 : trn_item_order(&from.at[i], &to.at[k]);
    trn_item *change = &changes[count];
    trn_item_state *states = change->states;
    *change = order <= 0 ? from.at[i] : to.at[k];
    states[TRN_FROM] = order <= 0 ? from.at[i++].states[TRN_TO] : (trn_item_state){0};
    states[TRN_TO] = order >= 0 ? to.at[k++].states[TRN_TO] : (trn_item_state){0};
    count += is_change(change);
  }
  *items = (trn_array){0};
  return count > 0 ? trn_array_store(context, TRN_U8, changes, count * sizeof *changes, items) : TRN_OK;
}

trn_status trn_items_survey(trn_context *context, trn_site *site, trn_rect rect, trn_array *items) {
  trn_items found;
  rect = trn_rect_shared(trn_rect_moved(rect, site->target.frame.first, -1), site->own);
  TRN_TRY(trn_survey(context, site, rect, &found));
  *items = (trn_array){0};
  return trn_array_store(context, TRN_U8, found.at, found.count * sizeof *found.at, items);
}

trn_status trn_items_between(trn_context *context, trn_array from, trn_array to, trn_array *items) {
  trn_items sides[2] = {{.count = from.length / sizeof(trn_item)}, {.count = to.length / sizeof(trn_item)}};
  for (int side = TRN_FROM; side <= TRN_TO; side++) {
    TRN_TRY(trn_array_load(context, side == TRN_FROM ? from : to, &sides[side].at));
    qsort(sides[side].at, sides[side].count, sizeof(trn_item), trn_item_order);
  }
  return trn_compare(context, sides[TRN_FROM], sides[TRN_TO], items);
}

/* Of pointers to items: by identity, and then as they lie. */
static int turn_order(const void *a, const void *b) {
  const trn_item *one = *(const trn_item *const *)a, *other = *(const trn_item *const *)b;
  int order = trn_item_order(one, other);
  return order ? order : (one > other) - (one < other);
}

trn_status trn_items_join(trn_context *context, trn_array changes, trn_array *items) {
  size_t total = changes.length / sizeof(trn_item), count = 0;
  trn_item *all, *joined, **turns;
  TRN_TRY(trn_array_load(context, changes, &all));
  TRN_TRY(TRN_SCRATCH(context, joined, total));
  TRN_TRY(trn_scratch(context, total, sizeof(trn_item *), (void *)&turns));
  for (size_t i = 0; i < total; i++) turns[i] = &all[i];
  qsort((void *)turns, total, sizeof(trn_item *), turn_order);
  for (size_t first = 0, end = 0; first < total; first = end) {
    while (end < total && trn_item_order(turns[first], turns[end]) == 0) end++;
    joined[count] = *turns[first];
    joined[count].states[TRN_TO] = turns[end - 1]->states[TRN_TO];
    count += is_change(&joined[count]);
  }
  *items = (trn_array){0};
  return count > 0 ? trn_array_store(context, TRN_U8, joined, count * sizeof *joined, items) : TRN_OK;
}

trn_rect trn_items_rect(trn_context *context, const trn_frame *frame, trn_array items) {
  enum { PIECE = 256 };
  trn_item piece[PIECE];
  trn_rect rect = {0, 0, -1, -1};
  for (size_t done = 0; done < items.length; done += sizeof piece) {
    size_t now = trn_min_size(items.length - done, sizeof piece);
    trn_array_read(context, items, done, now, piece);
    for (const trn_item *item = piece; item < piece + now / sizeof *item; item++) {
      double at[2];
      int32_t cell[2];
      trn_item_within(frame, item, rect, at);
      for (int axis = 0; axis < 2; axis++)
        cell[axis] = (int32_t)floor(
            trn_lesser(trn_greater(at[axis] + frame->first[axis], -FARTHEST_CODE), FARTHEST_CODE));
      rect = trn_rect_united(rect, (trn_rect){cell[TRN_X], cell[TRN_Z], cell[TRN_X] + 1, cell[TRN_Z] + 1});
    }
  }
  return rect;
}

typedef struct dealt {
  double tile[2];
  size_t index;
} dealt;

static int dealt_order(const void *a, const void *b) {
  const dealt *one = a, *other = b;
  int order = order_of(one->tile[TRN_Z], other->tile[TRN_Z]);
  if (order == 0) order = order_of(one->tile[TRN_X], other->tile[TRN_X]);
  return order ? order : order_of((double)one->index, (double)other->index);
}

trn_status trn_items_deal(trn_context *context, const trn_frame *frame, int32_t tile_cells, trn_array items,
                          trn_array **lists, size_t *count) {
  size_t total = 0, length = items.length / sizeof(trn_item);
  trn_item *all;
  dealt *cards;
  TRN_TRY(trn_array_load(context, items, &all));
  TRN_TRY(TRN_SCRATCH(context, cards, 4 * length));
  for (size_t i = 0; i < length; i++) {
    double at[2];
    trn_item_within(frame, &all[i], frame->bounds, at);
    double x = (at[TRN_X] + frame->first[TRN_X]) / tile_cells,
           z = (at[TRN_Z] + frame->first[TRN_Z]) / tile_cells;
    if (fabs(x) * tile_cells > FARTHEST_CODE || fabs(z) * tile_cells > FARTHEST_CODE) continue;
    for (int north = 0; north <= (z == floor(z)); north++) {
      for (int west = 0; west <= (x == floor(x)); west++)
        cards[total++] = (dealt){{floor(x) - west, floor(z) - north}, i};
    }
  }
  qsort(cards, total, sizeof *cards, dealt_order);
  TRN_TRY(TRN_SCRATCH_ZERO(context, *lists, total));
  *count = 0;
  for (size_t first = 0, end = 0; first < total; first = end) {
    const double *tile = cards[first].tile;
    while (end < total && cards[end].tile[TRN_X] == tile[TRN_X] && cards[end].tile[TRN_Z] == tile[TRN_Z])
      end++;
    trn_array *list = &(*lists)[(*count)++];
    TRN_TRY(trn_array_create(context, TRN_U8, sizeof cards->tile + (end - first) * sizeof *all, list));
    trn_array_write(context, *list, 0, sizeof cards->tile, tile);
    for (size_t i = first; i < end; i++)
      trn_array_write(context, *list, sizeof cards->tile + (i - first) * sizeof *all, sizeof *all,
                      &all[cards[i].index]);
  }
  return TRN_OK;
}

trn_status trn_items_place(trn_context *context, const trn_edit_target *target, const double center[2],
                           uint32_t layer, trn_array records, trn_array attr, trn_array *items) {
  const trn_frame *frame = &target->frame;
  const trn_grid *grid = &target->asset.field.grid;
  size_t count = records.length / TRN_INSTANCE_STRIDE;
  double *record, at[2];
  trn_item *all;
  TRN_TRY(trn_array_load(context, records, &record));
  TRN_TRY(TRN_SCRATCH(context, all, count));
  for (size_t i = 0; i < count; i++, record += TRN_INSTANCE_STRIDE) {
    double y = trn_frame_code(frame, (record[TRN_AT_Y] - grid->base) / grid->height), codes[2];
    for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
      double across = (record[axis == TRN_X ? TRN_AT_X : TRN_AT_Z] - center[axis]) / frame->size[axis] + 0.5;
      /* As in scatter, a world that could be an asset gives the asset's places. */
      codes[axis] = frame->cells[axis] < TRN_MAX_SIDE ? trn_code_of(across) * frame->fineness[axis]
                                                      : trn_code_of(across * frame->fineness[axis]);
    }
    all[i] = (trn_item){codes[TRN_X], codes[TRN_Z], .layer = layer, .twin = (uint32_t)i};
    if (!trn_item_within(frame, &all[i], trn_rect_moved(frame->bounds, frame->first, -1), at) ||
        !(y >= frame->lowest && y <= frame->highest))
      return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "instances",
                        "must lie in the world, but number %zu does not.", i);
    all[i].states[TRN_TO] = (trn_item_state){(double)i, (int32_t)y, TRN_PRESENT | TRN_ABSOLUTE};
    trn_array_read(context, attr, i * TRN_ATTR_STRIDE, TRN_ATTR_STRIDE, all[i].attr);
  }
  sort_and_count_twins(all, count);
  *items = (trn_array){0};
  return trn_array_store(context, TRN_U8, all, count * sizeof *all, items);
}
