#include "asset_values.h"
#include "surface_values.h"
#include "terrane/noise.h"
#include "world_values.h"

CALL(world_grid_check) {
  trn_world_grid grid;
  TRN_TRY(take_world_grid(context, &grid));
  return trn_world_grid_check(context, &grid);
}

static trn_status take_planting(trn_context *context, trn_planting *planting) {
  trn_planting settings = trn_planting_defaults();
  trn_text seed;
  TRN_TRY(take_text(context, &seed));
  settings.seed = trn_seed_from_text(seed);
  TRN_PLANTING_SETTINGS(TAKE_SETTING)
  TAKE_SETTING(double, scale[0], "scale")
  TAKE_SETTING(double, scale[1], "scale")
  settings.roles = take_array();
  *planting = settings;
  return take_surface(context, &planting->surface);
}

/* The leaf's last layers are empty, and are the plantings'. */
CALL(world_leaf_make) {
  trn_world_grid grid;
  trn_world_tile leaf;
  TRN_TRY(take_world_grid(context, &grid));
  TRN_TRY(take_world_tile(context, &leaf));
  bool is_metres = take_bool();
  double sea_level = take_number();
  TRN_TRY(trn_leaf_settle(context, &grid.lattice, is_metres ? 1 / grid.height : 1, is_metres, &leaf));
  for (size_t i = leaf.layer_count - (size_t)take_int(); i < leaf.layer_count; i++) {
    trn_planting planting;
    TRN_TRY(take_planting(context, &planting));
    TRN_TRY(trn_leaf_plant(context, &grid, &leaf, sea_level, &planting, &leaf.layers[i]));
  }
  trn_tile_entry entry, children[4] = {{0}};
  trn_array file;
  TRN_TRY(trn_world_tile_summarize(context, &grid.lattice, &leaf, children, &entry));
  TRN_TRY(trn_world_tile_encode(context, &grid.lattice, &leaf, children, (trn_array){0}, (trn_tile_change){0},
                                &file));
  TRN_TRY(trn_world_hash(context, file, &entry.hash));
  give_world_tile(&leaf);
  give_entry(&entry);
  give_array(file);
  return TRN_OK;
}

CALL(world_leaf_place) {
  trn_world_grid grid;
  int32_t leaf[2];
  TRN_TRY(take_world_grid(context, &grid));
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) leaf[axis] = take_int();
  trn_rect window = take_rect();
  double sea_level = take_number();
  trn_tile_layer instances = {(uint32_t)take_number()};
  TRN_TRY(trn_leaf_place(context, &grid, leaf, window, sea_level, take_array(), &instances));
  give_tile_layer(&instances);
  return TRN_OK;
}

CALL(world_layer_cut) {
  trn_world_grid grid;
  TRN_TRY(take_world_grid(context, &grid));
  trn_tile_layer instances = {(uint32_t)take_number()};
  trn_layer layer = take_instances();
  trn_array counts = {0};
  TRN_TRY(trn_layer_to_leaves(context, &grid, &layer, &instances, &counts));
  give_tile_layer(&instances);
  give_array(counts);
  return TRN_OK;
}

CALL(world_window_finish) {
  trn_world_grid grid;
  trn_tile_layer *instances;
  TRN_TRY(take_world_grid(context, &grid));
  trn_world_window window = {take_rect()};
  take_resolution(window.resolution);
  window.heights = take_array();
  window.holes = take_array();
  window.water = take_array();
  window.biome = take_array();
  window.sea_level = take_number();
  TRN_TRY(take_tile_layers(context, &instances, &window.layer_count));
  window.instances = instances;
  TRN_TRY(trn_scratch(context, window.layer_count, sizeof *window.layers, &window.layers));
  TRN_TRY(trn_world_window_finish(context, &grid, &window));
  give_numbers(window.range, 2);
  give_number((double)window.biome_count);
  give_number((double)window.layer_count);
  for (size_t i = 0; i < window.layer_count; i++) give_instances(&window.layers[i]);
  return TRN_OK;
}

CALL(world_asset_check) {
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  return trn_asset_check(context, &asset);
}
