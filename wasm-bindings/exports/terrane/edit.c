#include "terrane/edit.h"

#include "edit_values.h"
#include "terrane/noise.h"

CALL(asset_check) {
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  return trn_asset_check(context, &asset);
}

CALL(asset_set_range) {
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  double base = take_number();
  TRN_TRY(trn_asset_set_range(context, &asset, base, take_number()));
  give_array(asset.field.heights);
  give_array(asset.water);
  give_number(asset.sea_level);
  for (size_t i = 0; i < asset.layer_count; i++) give_array(asset.layers[i].pos);
  return TRN_OK;
}

CALL(asset_follow_holes) {
  trn_field before;
  trn_asset asset;
  TRN_TRY(take_field(context, &before));
  TRN_TRY(take_asset(context, &asset));
  TRN_TRY(trn_asset_follow_holes(context, &before, &asset));
  for (size_t i = 0; i < asset.layer_count; i++) give_instances(&asset.layers[i]);
  return TRN_OK;
}

CALL(layer_sort) {
  trn_layer layer = take_instances();
  trn_field field;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(trn_layer_sort(context, &field, &layer));
  give_instances(&layer);
  return TRN_OK;
}

CALL(editor_create) {
  trn_editor *editor;
  TRN_TRY(trn_editor_create(context, &editor));
  give_pointer(editor);
  return TRN_OK;
}

CALL(editor_destroy) {
  trn_editor_destroy(context, take_pointer());
  return TRN_OK;
}

CALL(editor_lift) {
  trn_editor_lift(take_pointer());
  return TRN_OK;
}

CALL(editor_changes) {
  trn_changes changes = trn_editor_changes(take_pointer());
  give_rect(changes.rect);
  give_numbers((double[]){changes.maps, changes.below, changes.above}, 3);
  return TRN_OK;
}

static trn_status take_brush(trn_context *context, trn_brush *brush) {
  *brush = trn_brush_defaults((trn_tool)take_int());
  take_numbers(brush->numbers, TRN_BRUSH_NUMBER_COUNT);
  brush->blend = (trn_blend)take_or(brush->blend);
  brush->ground = (trn_wetness)take_or(brush->ground);
  brush->square = take_or(brush->square) != 0;
  brush->index = take_int();
  brush->biomes = take_array();
  brush->roles = take_array();
  trn_text seed;
  TRN_TRY(take_text(context, &seed));
  brush->seed = trn_seed_from_text(seed);
  return take_bool() ? take_field(context, &brush->image) : TRN_OK;
}

static trn_sweep take_sweep(void) {
  trn_sweep sweep = {take_rect()};
  sweep.passes = take_int();
  sweep.done = take_int();
  return sweep;
}

/* The next dab of a stroke, or the next part of a sweep. */
CALL(editor_work) {
  trn_editor *editor = take_pointer();
  trn_edit_target target;
  trn_brush brush;
  TRN_TRY(take_target(context, &target));
  TRN_TRY(take_brush(context, &brush));
  if (take_bool()) {
    trn_sweep sweep = take_sweep();
    TRN_TRY(trn_editor_sweep(context, editor, &target, &brush, &sweep));
    give_number(sweep.parts);
  } else {
    bool more;
    brush.jump = take_bool();
    TRN_TRY(trn_editor_stroke(context, editor, &target, &brush, &more));
    give_number(more);
  }
  give_target(&target);
  return TRN_OK;
}

CALL(editor_plan_stroke) {
  const trn_editor *editor = take_pointer();
  trn_edit_target target;
  trn_brush brush;
  trn_array rects;
  TRN_TRY(take_target(context, &target));
  TRN_TRY(take_brush(context, &brush));
  brush.jump = take_bool();
  TRN_TRY(trn_editor_plan_stroke(context, editor, &target, &brush, &rects));
  give_array(rects);
  return TRN_OK;
}

CALL(editor_plan_sweep) {
  trn_edit_target target;
  trn_brush brush;
  trn_rect rect;
  TRN_TRY(take_target(context, &target));
  TRN_TRY(take_brush(context, &brush));
  trn_sweep sweep = take_sweep();
  TRN_TRY(trn_editor_plan_sweep(context, &target, &brush, &sweep, &rect));
  give_number(sweep.parts);
  give_rect(rect);
  return TRN_OK;
}

CALL(editor_write) {
  trn_editor *editor = take_pointer();
  trn_edit_target target;
  trn_array maps[TRN_MAPS];
  TRN_TRY(take_target(context, &target));
  for (int i = 0; i < TRN_MAPS; i++) maps[i] = take_array();
  TRN_TRY(trn_editor_write(context, editor, &target, take_rect(), maps));
  give_target(&target);
  return TRN_OK;
}

CALL(editor_seal) {
  trn_editor *editor = take_pointer();
  trn_asset asset;
  trn_array record;
  TRN_TRY(take_asset(context, &asset));
  TRN_TRY(trn_editor_seal(context, editor, &asset, &record));
  give_array(record);
  return TRN_OK;
}

CALL(editor_revert) {
  trn_editor *editor = take_pointer();
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  return trn_editor_revert(context, editor, &asset);
}

CALL(record_swap) {
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  return trn_record_swap(context, &asset, take_array());
}

CALL(instances_splice) {
  trn_layer layer = take_instances();
  trn_array splice = take_array();
  TRN_TRY(trn_instances_splice(context, &layer, splice, take_bool()));
  give_instances(&layer);
  return TRN_OK;
}

CALL(bytes_between) {
  trn_array old = take_array();
  trn_array delta;
  TRN_TRY(trn_bytes_between(context, old, take_array(), &delta));
  give_array(delta);
  return TRN_OK;
}

CALL(bytes_apply) {
  trn_array old = take_array();
  trn_array fresh;
  TRN_TRY(trn_bytes_apply(context, old, take_array(), &fresh));
  give_array(fresh);
  return TRN_OK;
}
