#include "bridge.h"

#include "terrane/warp.h"

static trn_samples take_samples(void) {
  trn_samples samples;
  samples.rect = take_rect();
  samples.metres = take_array();
  return samples;
}

static trn_warp take_warp(void) {
  trn_warp warp;
  take_numbers(warp.extent, 4);
  warp.points = take_int();
  warp.places = take_array();
  return warp;
}

static trn_status take_rects(trn_context *context, trn_rect **rects, size_t *count) {
  *count = (size_t)take_int();
  TRN_TRY(trn_scratch(context, *count, sizeof **rects, rects));
  for (size_t i = 0; i < *count; i++) (*rects)[i] = take_rect();
  return TRN_OK;
}

CALL(samples_of_field) {
  trn_field field;
  bool has_ground;
  TRN_TRY(take_field(context, &field));
  trn_samples to = {take_rect()};
  TRN_TRY(trn_samples_of_field(context, &field, take_number(), &to, &has_ground));
  give_array(to.metres);
  give_number(has_ground);
  return TRN_OK;
}

CALL(samples_to_field) {
  trn_samples from = take_samples();
  trn_field field = {0};
  take_resolution(field.grid.resolution);
  take_numbers(field.grid.size, 2);
  TRN_TRY(take_place(context, &field.place));
  TRN_TRY(trn_samples_to_field(context, &from, &field));
  give_field(&field);
  return TRN_OK;
}

CALL(samples_halve) {
  trn_samples from = take_samples();
  bool halved[2];
  int32_t last[2];
  for (int axis = 0; axis < 2; axis++) halved[axis] = take_bool();
  take_resolution(last);
  trn_samples to = {take_rect()};
  TRN_TRY(trn_samples_halve(context, &from, halved, last, &to));
  give_array(to.metres);
  return TRN_OK;
}

CALL(samples_join) {
  trn_sheet_part *parts;
  size_t count = (size_t)take_int();
  TRN_TRY(trn_scratch(context, count, sizeof *parts, &parts));
  for (trn_sheet_part *part = parts; part < parts + count; part++) {
    part->from = take_samples();
    part->share = take_rect();
    take_numbers(part->start, 2);
    take_numbers(part->step, 2);
    take_numbers(part->end, 2);
  }
  trn_samples to = {take_rect()};
  TRN_TRY(trn_samples_join(context, parts, count, take_int(), &to));
  give_array(to.metres);
  return TRN_OK;
}

CALL(samples_blend) {
  trn_samples over = take_samples();
  trn_array under = take_array();
  int32_t levels[2];
  trn_rect *sheets;
  size_t count;
  take_resolution(levels);
  TRN_TRY(take_rects(context, &sheets, &count));
  trn_samples to = {take_rect()};
  TRN_TRY(trn_samples_blend(context, &over, under, levels, sheets, count, &to));
  give_array(to.metres);
  return TRN_OK;
}

CALL(samples_have_holes) {
  trn_samples samples = take_samples();
  bool has_holes;
  TRN_TRY(trn_samples_have_holes(context, &samples, &has_holes));
  give_number(has_holes);
  return TRN_OK;
}

CALL(samples_settle) {
  trn_samples from = take_samples();
  trn_hole_rule rule = {take_rect()};
  trn_rect *sheets, *outside;
  trn_settled settled;
  take_resolution(rule.widest);
  rule.fill = take_number();
  TRN_TRY(take_rects(context, &sheets, &rule.count));
  TRN_TRY(take_rects(context, &outside, &rule.outside_count));
  rule.sheets = sheets;
  rule.outside = outside;
  trn_samples to = {take_rect()};
  TRN_TRY(trn_samples_settle(context, &from, &rule, &to, &settled));
  give_array(to.metres);
  give_number(settled.has_ground);
  give_number(settled.has_voids);
  return TRN_OK;
}

CALL(warp_measure) {
  trn_warp warp = take_warp();
  trn_warp_reach reach;
  TRN_TRY(trn_warp_measure(context, &warp, &reach));
  give_numbers(reach.window, 4);
  for (int axis = 0; axis < 2; axis++) give_number(reach.widest[axis] / TRN_WIDEST_SPAN);
  return TRN_OK;
}

CALL(warp_draw) {
  trn_warp warp = take_warp();
  trn_warp_source source = {take_samples()};
  trn_canvas canvas;
  bool has_drawn;
  take_numbers(source.step, 2);
  take_numbers(source.cells, 2);
  take_numbers(source.apron, 2);
  take_resolution(canvas.resolution);
  canvas.metres = take_array();
  canvas.coverage = take_array();
  TRN_TRY(trn_warp_draw(context, &warp, &source, &canvas, &has_drawn));
  give_array(canvas.metres);
  give_array(canvas.coverage);
  give_number(has_drawn);
  return TRN_OK;
}
