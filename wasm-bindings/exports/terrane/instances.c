#include "terrane/instances.h"

#include <string.h>

#include "edit_values.h"
#include "terrane/placing.h"

/* An identity's attributes cross as two words. */
static trn_instance_id take_id(void) {
  double values[6];
  take_numbers(values, 6);
  trn_instance_id id = {(uint32_t)values[0], (uint32_t)values[1], {values[2] + 0.0, values[3] + 0.0}};
  memcpy(id.first.attr, (uint32_t[]){(uint32_t)values[4], (uint32_t)values[5]}, TRN_ATTR_STRIDE);
  return id;
}

static void give_id(const trn_instance_id *id) {
  uint32_t words[2];
  memcpy(words, id->first.attr, sizeof words);
  give_numbers((double[]){id->layer, id->generation, id->first.x, id->first.z, words[0], words[1]}, 6);
}

static void give_found(const trn_found *found) {
  give_number((double)found->stand);
  give_id(&found->id);
  give_numbers(found->record, TRN_INSTANCE_STRIDE);
}

static trn_status take_stands(trn_context *context, trn_field *field, trn_stands *stands) {
  *stands = (trn_stands){take_bool() ? field : NULL};
  if (stands->field) TRN_TRY(take_field(context, field));
  take_numbers(stands->low, 3);
  take_numbers(stands->extent, 3);
  take_numbers(stands->top, 3);
  stands->moves = take_array();
  stands->count = (size_t)take_int();
  trn_stand *each;
  TRN_TRY(trn_scratch(context, stands->count, sizeof *each, &each));
  stands->each = each;
  for (; each < stands->each + stands->count; each++) {
    *each = (trn_stand){take_instances()};
    each->runs = take_array();
    each->label = (uint32_t)take_number();
    each->layer.collider = take_collider();
    if (!take_bool()) continue;
    each->layer.proto = take_mesh();
    each->is_measured = take_bool();
    if (!each->is_measured) continue;
    take_numbers(each->layer.proto.min, 3);
    take_numbers(each->layer.proto.max, 3);
  }
  return TRN_OK;
}

CALL(stands_find) {
  trn_field field;
  trn_stands stands;
  TRN_TRY(take_stands(context, &field, &stands));
  double area[5];
  take_numbers(area, 5);
  trn_found *found;
  size_t count;
  TRN_TRY(trn_stands_find(context, &stands, area, area[4], &found, &count));
  give_number((double)count);
  for (size_t i = 0; i < count; i++) give_found(&found[i]);
  return TRN_OK;
}

static void give_strike(const trn_strike *strike) {
  give_number(strike->struck);
  if (!strike->struck) return;
  give_found(&strike->instance);
  give_numbers(strike->normal, 3);
  give_numbers((double[]){strike->distance, (double)strike->triangle}, 2);
}

/* With a query, the ray is in its space. */
CALL(stands_raycast) {
  trn_field field;
  trn_stands stands;
  TRN_TRY(take_stands(context, &field, &stands));
  double ray[7];
  take_numbers(ray, 7);
  const trn_query *query = take_pointer();
  size_t index = (size_t)take_int();
  trn_strike strike;
  TRN_TRY(query ? trn_query_strike(context, query, index, &stands, ray, ray + 3, ray[6], &strike)
                : trn_stands_raycast(context, &stands, ray, ray + 3, ray[6], &strike));
  give_strike(&strike);
  return TRN_OK;
}

CALL(stands_touch) {
  trn_field field;
  trn_stands stands;
  TRN_TRY(take_stands(context, &field, &stands));
  double point[4];
  take_numbers(point, 4);
  trn_strike strike;
  TRN_TRY(trn_stands_touch(context, &stands, point, point[3], &strike));
  give_strike(&strike);
  return TRN_OK;
}

CALL(moves_locate) {
  trn_array moves = take_array();
  trn_instance_id id = take_id();
  trn_identity now;
  TRN_TRY(trn_moves_locate(context, moves, &id, &now));
  give_numbers((double[]){now.x, now.z}, 2);
  return TRN_OK;
}

CALL(moves_put) {
  trn_array moves = take_array();
  trn_instance_id id = take_id();
  trn_array bytes = take_array(), fresh;
  const trn_move *move = NULL;
  if (bytes.handle) TRN_TRY(trn_array_load(context, bytes, (void *)&move));
  TRN_TRY(trn_moves_put(context, moves, &id, move, &fresh));
  give_array(fresh);
  return TRN_OK;
}

CALL(placing_take) {
  trn_edit_target target;
  TRN_TRY(take_target(context, &target));
  size_t layer = (size_t)take_int();
  trn_placing placing = {take_id()};
  TRN_TRY(trn_placing_take(context, &target, layer, &placing));
  give_array(placing.items);
  return TRN_OK;
}

#define TAKE_FIELD(type, member, option) fields.member = take_number();

CALL(placing_put) {
  trn_edit_target target;
  TRN_TRY(take_target(context, &target));
  size_t layer = (size_t)take_int();
  trn_placing placing = {take_id()};
  placing.items = take_array();
  trn_instance_fields fields;
  TRN_INSTANCE_SETTINGS(TAKE_FIELD)
  take_numbers(fields.color, 3);
  take_numbers(fields.tilt, 2);
  int32_t cell[2];
  TRN_TRY(trn_placing_put(context, &target, layer, &fields, &placing, cell));
  give_id(&placing.id);
  give_array(placing.items);
  give_numbers((double[]){placing.forgets, cell[TRN_X], cell[TRN_Z]}, 3);
  return TRN_OK;
}

CALL(placing_resolve) {
  trn_frame frame = take_frame();
  trn_array moves = take_array();
  trn_placing placing = {take_id()};
  placing.items = take_array();
  placing.backward = take_bool();
  placing.forgets = take_bool();
  trn_resolution resolution;
  TRN_TRY(trn_placing_resolve(context, &frame, moves, &placing, &resolution));
  give_array(resolution.goes);
  give_array(resolution.comes);
  give_array(resolution.before);
  give_array(resolution.after);
  return TRN_OK;
}
