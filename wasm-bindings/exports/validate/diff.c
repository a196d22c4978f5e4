/* glue/check/diff.ts is the other half. */
#include "asset_values.h"

#include "terrane/diff.h"

static trn_overlay take_overlay(void) {
  trn_overlay overlay = {take_int()};
  overlay.places = take_array();
  return overlay;
}

CALL(drape) {
  trn_field field;
  int32_t resolution[2];
  trn_array metres;
  TRN_TRY(take_field(context, &field));
  take_resolution(resolution);
  trn_overlay overlay = take_overlay();
  TRN_TRY(trn_field_drape(context, &field, resolution, &overlay, &metres));
  give_array(metres);
  return TRN_OK;
}

static void give_region(const trn_region *region) {
  give_rect(region->rect);
  give_numbers((double[]){region->count, region->added, region->removed, region->least, region->most,
                          region->sample[TRN_X], region->sample[TRN_Z]},
               7);
}

static void give_changes(const trn_changes *changes) {
  int32_t listed = changes->region_count < TRN_LISTED_REGIONS ? changes->region_count : TRN_LISTED_REGIONS;
  give_number(changes->region_count);
  give_region(&changes->all);
  give_number(listed);
  for (int32_t i = 0; i < listed; i++) give_region(&changes->regions[i]);
}

static void take_picture(trn_comparison *comparison) {
  take_resolution(comparison->picture_size);
  take_resolution(comparison->relief_size);
  comparison->relief = take_array();
}

static void give_difference(const trn_difference *found) {
  give_numbers((double[]){found->compared, found->only_base, found->only_other, found->least, found->most,
                          found->mean, found->rms, found->cut, found->fill},
               9);
  for (int aspect = 0; aspect < TRN_ASPECT_COUNT; aspect++) give_changes(&found->changes[aspect]);
  give_array(found->picture);
}

static trn_status take_contents(trn_context *context, trn_comparison *comparison) {
  comparison->biomes = take_array();
  comparison->layer_count = (size_t)take_int();
  TRN_TRY(
      trn_scratch(context, comparison->layer_count, sizeof *comparison->layers, (void *)&comparison->layers));
  for (size_t i = 0; i < comparison->layer_count; i++) {
    comparison->layers[i].base = take_instances();
    comparison->layers[i].other = take_instances();
  }
  return TRN_OK;
}

static void give_layers(const trn_comparison *comparison) {
  for (const trn_layer_pair *pair = comparison->layers; pair < comparison->layers + comparison->layer_count;
       pair++)
    give_numbers((double[]){pair->added, pair->removed, pair->changed}, 3);
}

CALL(diff_add_window) {
  trn_asset base, other;
  trn_comparison comparison = {&base, &other};
  trn_diff_window window;
  TRN_TRY(take_asset(context, &base));
  TRN_TRY(take_asset(context, &other));
  comparison.is_base_second = take_bool();
  comparison.to_other = take_overlay();
  comparison.tolerance = take_number();
  take_resolution(comparison.picture_size);
  take_resolution(window.whole);
  take_resolution(window.corner);
  window.rounding = take_number();
  trn_array tally = take_array();
  TRN_TRY(take_contents(context, &comparison));
  TRN_TRY(trn_diff_add_window(context, &comparison, &window, &tally));
  give_array(tally);
  give_layers(&comparison);
  return TRN_OK;
}

CALL(diff_finish) {
  trn_comparison comparison = {0};
  trn_difference found;
  int32_t whole[2];
  take_picture(&comparison);
  take_resolution(whole);
  TRN_TRY(trn_diff_finish(context, &comparison, whole, take_array(), &found));
  give_difference(&found);
  return TRN_OK;
}

CALL(diff_count_beyond) {
  trn_field field;
  int32_t resolution[2];
  double count;
  TRN_TRY(take_field(context, &field));
  trn_overlay overlay = take_overlay();
  take_resolution(resolution);
  TRN_TRY(trn_diff_count_beyond(context, &field, &overlay, resolution, &count));
  give_number(count);
  return TRN_OK;
}

CALL(diff) {
  trn_asset base, other;
  trn_comparison comparison = {&base, &other};
  TRN_TRY(take_asset(context, &base));
  TRN_TRY(take_asset(context, &other));
  comparison.is_base_second = take_bool();
  comparison.to_other = take_overlay();
  comparison.to_base = take_overlay();
  comparison.tolerance = take_number();
  TRN_TRY(take_contents(context, &comparison));
  take_picture(&comparison);

  trn_difference found;
  TRN_TRY(trn_diff(context, &comparison, &found));
  give_difference(&found);
  give_layers(&comparison);
  return TRN_OK;
}
