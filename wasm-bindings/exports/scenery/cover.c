#include "terrane/cover.h"

#include "scenery_values.h"
#include "surface_values.h"
#include "terrane/noise.h"

static trn_status take_rules(trn_context *context, trn_cover_rules *rules) {
  trn_cover_rules settings = trn_cover_defaults();
  TRN_COVER_SETTINGS(TAKE_SETTING)
  for (int i = 0; i < 2; i++) settings.scale[i] = take_or(settings.scale[i]);
  for (int i = 0; i < 3; i++) settings.color[i] = take_or(settings.color[i]);
  settings.on_dry = take_bool();
  settings.on_wet = take_bool();
  settings.biomes = take_array();
  settings.roles = take_array();
  trn_text seed;
  TRN_TRY(take_text(context, &seed));
  settings.seed = trn_seed_from_text(seed);
  *rules = settings;
  return TRN_OK;
}

CALL(cover_make) {
  trn_asset asset = {0};
  TRN_TRY(take_field(context, &asset.field));
  asset.biome = take_array();
  asset.water = take_array();
  asset.sea_level = take_number();
  TRN_TRY(take_surface(context, &asset.surface));
  trn_cover_ground ground = {&asset};
  take_numbers(ground.corner, 2);
  take_numbers(ground.step, 2);
  take_resolution(ground.first);
  ground.is_world = take_bool();
  trn_cover_rules rules;
  TRN_TRY(take_rules(context, &rules));
  double box[4];
  take_numbers(box, 4);
  double share = take_number();
  trn_placed_set cover = {.places = take_array()};
  cover.attr = take_array();
  TRN_TRY(trn_cover_make(context, &ground, &rules, box, share, &cover));
  give_placed_set(&cover);
  return TRN_OK;
}
