#include "asset_values.h"
#include "camera_values.h"
#include "scenery_values.h"

#include "terrane/vegetation.h"

CALL(mesh_repeat) {
  trn_mesh mesh = take_mesh(), repeated;
  size_t first = (size_t)take_int(), copies;
  TRN_TRY(trn_mesh_repeat(context, &mesh, first, (size_t)take_int(), &repeated, &copies));
  give_mesh(&repeated);
  give_number((double)copies);
  return TRN_OK;
}

CALL(grove_create) {
  trn_plant plant = {.mesh_count = (size_t)take_int()};
  trn_mesh *meshes;
  TRN_TRY(trn_scratch(context, plant.mesh_count, sizeof *meshes, &meshes));
  for (size_t i = 0; i < plant.mesh_count; i++) {
    meshes[i] = take_mesh();
    plant.starts[i % TRN_MOST_PLANT_MESHES] = take_number();
  }
  plant.impostor_start = take_number();
  plant.cull = take_number();
  plant.fade = take_number();
  plant.sway = take_number();
  plant.is_cover = take_bool();
  TRN_TRY(trn_plant_complete(context, meshes, &plant));
  trn_grove *grove;
  TRN_TRY(trn_grove_create(context, &plant, &grove));
  give_pointer(grove);
  double top = plant.shape.middle + plant.shape.half_height;
  give_numbers((double[]){top, plant.impostor_start, plant.cull, trn_cover_side(&plant)}, 4);
  return TRN_OK;
}

CALL(grove_destroy) {
  trn_grove_destroy(context, take_pointer());
  return TRN_OK;
}

CALL(grove_remove) {
  trn_grove *grove = take_pointer();
  trn_grove_remove(context, grove, (size_t)take_int());
  return TRN_OK;
}

CALL(grove_put) {
  trn_grove *grove = take_pointer();
  size_t slot = (size_t)take_int();
  trn_placed_set set = take_placed_set();
  return trn_grove_put(context, grove, slot, &set);
}

CALL(grove_put_tile) {
  trn_grove *grove = take_pointer();
  size_t slot = (size_t)take_int();
  trn_planted_tile tile = {0};
  TRN_TRY(take_field(context, &tile.field));
  tile.water = take_array();
  tile.sea_level = take_number();
  tile.layer.pos = take_array();
  tile.layer.attr = take_array();
  tile.layer.quarters = take_array();
  take_numbers(tile.zero, 2);
  take_numbers(tile.metres, 2);
  tile.steps = take_number();
  return trn_grove_put_tile(context, grove, slot, &tile, take_int());
}

CALL(grove_put_chunk) {
  trn_grove *grove = take_pointer();
  size_t slot = (size_t)take_int();
  trn_field field;
  TRN_TRY(take_field(context, &field));
  trn_layer layer = take_instances();
  trn_selection chunk = {&field, &layer, take_array(), .stride = 1};
  chunk.chunk_x = take_int();
  chunk.chunk_z = take_int();
  return trn_grove_put_chunk(context, grove, slot, &chunk);
}

CALL(grove_choose) {
  trn_grove *grove = take_pointer();
  trn_camera camera;
  TRN_TRY(take_camera(context, &camera));
  double detail = take_number();
  trn_choice choice = {.pages.table = take_array()};
  for (int32_t i = 0, earlier = take_int(); i < earlier && i <= TRN_MOST_PLANT_MESHES; i++) {
    choice.batches[i].set.places = take_array();
    choice.batches[i].set.attr = take_array();
  }
  TRN_TRY(trn_grove_choose(context, grove, &camera, detail, &choice));
  give_numbers((double[]){choice.fixed_distance, choice.thin_from, choice.widen_from, choice.widen_power}, 4);
  give_number((double)choice.batch_count);
  for (const trn_plant_batch *batch = choice.batches; batch < choice.batches + choice.batch_count; batch++) {
    give_placed_set(&batch->set);
    give_numbers((double[]){batch->from, batch->to}, 2);
  }
  give_array(choice.pages.table);
  give_numbers((double[]){(double)choice.pages.size, (double)choice.pages.stored}, 2);
  return TRN_OK;
}

CALL(cover_squares) {
  const trn_grove *grove = take_pointer();
  trn_camera camera;
  TRN_TRY(take_camera(context, &camera));
  double detail = take_number();
  trn_cover_grid grid;
  take_numbers(grid.corner, 2);
  grid.side = take_number();
  take_numbers(grid.ground.min, 3);
  take_numbers(grid.ground.max, 3);
  trn_array squares;
  TRN_TRY(trn_cover_squares(context, grove, &camera, detail, &grid, &squares));
  give_array(squares);
  return TRN_OK;
}
