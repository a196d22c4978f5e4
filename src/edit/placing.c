#include "terrane/placing.h"

#include "asset/moves.h"
#include "base/portable_math.h"
#include "edit/items.h"

enum { SCALE, YAW, TINT, TILT = TINT + 3 };

static trn_identity identity_of(const trn_moves *moves, const trn_item *item) {
  trn_identity identity = {item->x / moves->fineness[TRN_X] + 0.0, item->z / moves->fineness[TRN_Z] + 0.0};
  memcpy(identity.attr, item->attr, TRN_ATTR_STRIDE);
  return identity;
}

static trn_item item_at(const trn_moves *moves, uint32_t label, trn_identity identity) {
  trn_item item = {trn_identity_code(identity.x, moves->fineness[TRN_X]),
                   trn_identity_code(identity.z, moves->fineness[TRN_Z]), .layer = label};
  memcpy(item.attr, identity.attr, TRN_ATTR_STRIDE);
  return item;
}

static const trn_item *find_item(trn_items items, const trn_item *wanted) {
  for (const trn_item *item = items.at; item < items.at + items.count; item++)
    if (item->twin == 0 && trn_item_place_order(item, wanted) == 0) return item;
  return NULL;
}

/* Two instances that are the same in all would be one. So this changes the lowest bits of an item's tint
 * until it is like none of `others` but `itself`, and no other's move leads to it. */
static void set_apart(const trn_moves *moves, const trn_instance_id *id, trn_items others,
                      const trn_item *itself, trn_item *item) {
  const trn_item wished = *item;
  for (uint32_t turn = 1; turn < 1U << 24; turn++) {
    bool is_free = !find_item(others, item) || (itself && trn_item_place_order(itself, item) == 0);
    if (is_free && !trn_moves_claim(moves, id, identity_of(moves, item))) return;
    *item = wished;
    for (int bit = 0; bit < 24; bit++)
      item->attr[TINT + 2 - bit % 3] ^= (uint8_t)((turn >> bit & 1) << bit / 3);
  }
}

static trn_status store(trn_context *context, const void *from, size_t bytes, trn_array *array) {
  *array = (trn_array){0};
  return bytes > 0 ? trn_array_store(context, TRN_U8, from, bytes, array) : TRN_OK;
}

/* ---- Making one ---- */

/* An asset or a window, and what is round a point of it. */
typedef struct spot {
  trn_site site;
  trn_frame frame;
  trn_moves moves;
  trn_items items;
  trn_rect cell;
  double at[2]; /* in its samples */
} spot;

static trn_status begin(trn_context *context, const trn_edit_target *target, size_t layer, spot *own) {
  TRN_TRY(trn_target_check(context, target));
  if (layer >= target->asset.layer_count)
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "layer", "must be one of the terrain's %zu, but is %zu.",
                      target->asset.layer_count, layer);
  *own = (spot){{*target, trn_rect_whole(target->asset.field.grid.resolution)}, trn_frame_of(target)};
  return trn_moves_load(context, target->asset.instance_moves, own->frame.fineness, &own->moves);
}

static trn_status look_round(trn_context *context, const trn_item *item, spot *own) {
  const trn_edit_target *target = &own->site.target;
  trn_item_within(&own->frame, item, own->site.own, own->at);
  trn_cell_point point = trn_cell_point_at(&target->asset.field.grid, own->at[TRN_X], own->at[TRN_Z]);
  own->cell = (trn_rect){point.x, point.z, point.x + 1, point.z + 1};
  if (!trn_is_world(target)) return trn_survey(context, &own->site, own->cell, &own->items);
  own->items.count = target->items.length / sizeof *item;
  return trn_array_load(context, target->items, &own->items.at);
}

trn_status trn_placing_take(trn_context *context, const trn_edit_target *target, size_t layer,
                            trn_placing *placing) {
  spot own;
  TRN_TRY(begin(context, target, layer, &own));
  const trn_move *move = trn_moves_find(&own.moves, &placing->id);
  trn_item item = item_at(&own.moves, target->labels[layer], move ? move->now : placing->id.first);
  TRN_TRY(look_round(context, &item, &own));
  const trn_item *found = find_item(own.items, &item);
  if (!found) return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "id", "names no instance of the terrain.");
  item.states[TRN_FROM] = found->states[TRN_TO];
  return store(context, &item, sizeof item, &placing->items);
}

static trn_status check_fields(trn_context *context, const trn_instance_fields *fields) {
  const struct {
    const char *name;
    double value, low, high;
  } ranges[] = {
      {"scale", fields->scale, 0, 7.97},    {"yaw", fields->yaw, -1e6, 1e6},
      {"align", fields->align, 0, 1},       {"color", fields->color[0], 0, 2},
      {"color", fields->color[1], 0, 2},    {"color", fields->color[2], 0, 2},
      {"tilt", fields->tilt[0], -1.008, 1}, {"tilt", fields->tilt[1], -1.008, 1},
  };
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
    if (!(ranges[i].value < ranges[i].low || ranges[i].value > ranges[i].high)) continue;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, ranges[i].name, "must be from %.2g to %.3g, but is %g.",
                      ranges[i].low, ranges[i].high, ranges[i].value);
  }
  if (!isnan(fields->y) && !isnan(fields->offset))
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "offset", "must be left out where y is given.");
  if (!isnan(fields->tilt[0]) && !isnan(fields->align))
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "align", "must be left out where tilt is given.");
  return TRN_OK;
}

static void set_code(uint8_t *code, double value) {
  if (!isnan(value)) *code = (uint8_t)(int32_t)floor(value + 0.5);
}

static trn_status set_position(trn_context *context, const spot *own, const trn_instance_fields *fields,
                               trn_item *item) {
  const trn_frame *frame = &own->frame;
  const int32_t bounds[2][2] = {{frame->bounds.x0, frame->bounds.x1}, {frame->bounds.z0, frame->bounds.z1}};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double metres = axis == TRN_X ? fields->x : fields->z, codes = TRN_TOP_CODE * frame->fineness[axis];
    double code = floor((metres / frame->size[axis] + 0.5) * codes + 0.5),
           at = code * frame->cells[axis] / codes;
    if (isnan(metres)) continue;
    if (!(at >= bounds[axis][0] && at <= bounds[axis][1]))
      return TRN_REFUSE(context, TRN_OUT_OF_RANGE, axis == TRN_X ? "x" : "z", "lies %g m off the terrain.",
                        trn_greater(bounds[axis][0] - at, at - bounds[axis][1]) *
                            trn_frame_step(frame, axis));
    *(axis == TRN_X ? &item->x : &item->z) = code;
  }
  return TRN_OK;
}

/* `may_float` lets it keep its height over a hole. */
static trn_status set_height(trn_context *context, const spot *own, const trn_instance_fields *fields,
                             bool may_float, trn_item *item) {
  const trn_grid *grid = &own->site.target.asset.field.grid;
  const trn_frame *frame = &own->frame;
  trn_item_state *state = &item->states[TRN_TO];
  trn_floor under;
  TRN_TRY(trn_floor_load(context, &own->site, own->cell, 1, &under));
  double ground = trn_floor_under(context, &under, item, &state->flags);
  if (!state->flags && isnan(fields->y) && !may_float) {
    return TRN_ADVISE(context, TRN_OUT_OF_RANGE, "Give {y} to put an instance over a hole.",
                      "There is no ground at that x and z.");
  }
  state->flags |= TRN_PRESENT;
  if (isnan(fields->y) && isnan(fields->offset)) return TRN_OK;
  double y = isnan(fields->y) ? ground + trn_frame_code(frame, fields->offset / grid->height)
                              : trn_frame_code(frame, (fields->y - grid->base) / grid->height);
  if (!(y >= frame->lowest && y <= frame->highest)) {
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, isnan(fields->y) ? "offset" : "y",
                      "puts the instance outside the terrain's range, from %g to %g m.",
                      grid->base + frame->lowest / frame->steps * grid->height,
                      grid->base + frame->highest / frame->steps * grid->height);
  }
  state->above = (int32_t)(y - ground);
  return TRN_OK;
}

static trn_status set_looks(trn_context *context, const spot *own, const trn_instance_fields *fields,
                            trn_item *item) {
  double up[3] = {fields->tilt[TRN_X], 0, fields->tilt[TRN_Z]}, slope[2];
  if (!isnan(fields->align)) {
    const trn_field *field = &own->site.target.asset.field;
    double align = item->states[TRN_TO].flags & TRN_GROUNDED ? fields->align : 0;
    trn_view view;
    TRN_TRY(trn_view_load(context, field, own->cell, &view));
    trn_ground_under(&view, own->at, slope);
    trn_slope_normal(&field->grid, (double[]){slope[TRN_X] * align, slope[TRN_Z] * align}, up);
  }
  set_code(&item->attr[SCALE], 32 * fields->scale);
  set_code(&item->attr[YAW], 256 / TRN_TURN * fields->yaw);
  for (int i = 0; i < 3; i++) set_code(&item->attr[TINT + i], 127.5 * fields->color[i]);
  set_code(&item->attr[TILT], 128 + 127 * up[0]);
  set_code(&item->attr[TILT + 1], 128 + 127 * up[2]);
  return TRN_OK;
}

static trn_status check_room(trn_context *context, const trn_layer *layer) {
  if (layer->is_cover)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "layer", "is ground cover, which stores no instances.");
  if (layer->count < trn_layer_capacity(layer)) return TRN_OK;
  return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "The layer has room for %zu instances.",
                  trn_layer_capacity(layer));
}

trn_status trn_placing_put(trn_context *context, const trn_edit_target *target, size_t layer,
                           const trn_instance_fields *fields, trn_placing *placing, int32_t cell[2]) {
  spot own;
  TRN_TRY(begin(context, target, layer, &own));
  TRN_TRY(check_fields(context, fields));
  bool is_new = placing->items.length < sizeof(trn_item);
  /* A new one comes last among its neighbours. */
  trn_item items[2] = {
      {.attr = {32, 0, 128, 128, 128, 128, 128}, .layer = target->labels[layer], .states = {{UINT32_MAX}}}};
  trn_item *old = &items[0], *fresh = &items[1];
  if (is_new) TRN_TRY(check_room(context, &target->asset.layers[layer]));
  if (!is_new) trn_array_read(context, placing->items, 0, sizeof *old, old);
  trn_item_state was = old->states[TRN_FROM];
  *fresh = *old;
  fresh->states[TRN_FROM] = (trn_item_state){0};
  fresh->states[TRN_TO] = was;
  TRN_TRY(set_position(context, &own, fields, fresh));
  TRN_TRY(look_round(context, fresh, &own));
  TRN_TRY(set_height(context, &own, fields, !is_new && !(was.flags & TRN_GROUNDED), fresh));
  TRN_TRY(set_looks(context, &own, fields, fresh));
  /* No listed id has this generation. */
  if (is_new) placing->id = (trn_instance_id){placing->id.layer, UINT32_MAX};
  set_apart(&own.moves, &placing->id, own.items, is_new ? NULL : old, fresh);
  if (is_new) placing->id = trn_moves_first_id(&own.moves, placing->id.layer, identity_of(&own.moves, fresh));
  placing->forgets = is_new && placing->id.generation == 0;
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    /* The far edges of the first terrain belong to the cells before them. */
    bool is_edge = (axis == TRN_X ? fresh->x : fresh->z) == TRN_TOP_CODE * own.frame.fineness[axis];
    cell[axis] = (int32_t)floor(own.at[axis] - 0.5 * is_edge) + own.frame.first[axis];
  }
  bool is_same = !is_new && trn_item_place_order(old, fresh) == 0 && fresh->states[TRN_TO].above == was.above;
  return store(context, items + is_new, is_same ? 0 : (2 - (size_t)is_new) * sizeof *items, &placing->items);
}

/* ---- Applying one ---- */

trn_status trn_placing_resolve(trn_context *context, const trn_frame *frame, trn_array moves,
                               const trn_placing *placing, trn_resolution *resolution) {
  const trn_instance_id *id = &placing->id;
  trn_moves all;
  trn_item *items;
  TRN_TRY(trn_moves_load(context, moves, frame->steps > 0 ? frame->fineness : (double[]){1, 1}, &all));
  TRN_TRY(trn_array_load(context, placing->items, &items));
  size_t count = placing->items.length / sizeof *items, comers = 0;
  uint32_t label = count > 0 ? items->layer : 0;
  trn_item_state was = {0};
  /* More than one comes only where an undo gives back twins. */
  for (const trn_item *item = items; item < items + count; item++) {
    trn_item_state from = item->states[placing->backward], to = item->states[!placing->backward];
    if (from.flags && item->twin == 0) was = from;
    if (!to.flags) continue;
    items[comers] = *item;
    items[comers].states[TRN_FROM] = (trn_item_state){0};
    items[comers++].states[TRN_TO] = to;
  }
  const trn_move *listed = trn_moves_find(&all, id);
  bool goes =
      listed ? count > 0 && !trn_move_is_gone(listed) : was.flags && !trn_moves_claim(&all, id, id->first);
  trn_item going = item_at(&all, label, listed ? listed->now : id->first);
  going.states[TRN_FROM] = was.flags ? was : (trn_item_state){.flags = TRN_PRESENT};
  trn_move move = {*id, {INFINITY}};
  bool is_listed = listed && !placing->forgets;
  if (comers > 0) {
    set_apart(&all, id, (trn_items){items, 0}, NULL, items);
    move.now = identity_of(&all, items);
    trn_item first = item_at(&all, items->layer, id->first);
    is_listed = !placing->forgets || trn_item_place_order(&first, items) != 0;
  }
  for (size_t i = 1; i < comers; i++) memcpy(&items[i], items, offsetof(trn_item, twin));
  TRN_TRY(store(context, &going, goes * sizeof going, &resolution->goes));
  TRN_TRY(store(context, items, comers * sizeof *items, &resolution->comes));
  TRN_TRY(store(context, listed, listed ? sizeof move : 0, &resolution->before));
  return store(context, &move, is_listed * sizeof move, &resolution->after);
}
