#include "surface_values.h"

#include "terrane/tile.h"

CALL(tile_decode) {
  trn_array file = take_array();
  trn_tile_image image = {take_bool() ? TRN_SPLAT_TILE : TRN_HEIGHT_TILE};
  TRN_TRY(trn_tile_decode(context, file, take_int(), &image));
  give_numbers((double[]){image.size[TRN_X], image.size[TRN_Z]}, 2);
  give_array(image.samples);
  return TRN_OK;
}

CALL(tile_cut) {
  trn_tile_image image;
  take_resolution(image.size);
  image.samples = take_array();
  image.kind = image.samples.type == TRN_U8 ? TRN_SPLAT_TILE : TRN_HEIGHT_TILE;
  double index[2], tiles[2];
  take_numbers(index, 2);
  take_numbers(tiles, 2);
  trn_array samples = {0};
  TRN_TRY(trn_tile_cut(context, &image, take_int(), index, tiles, &samples));
  give_array(samples);
  return TRN_OK;
}

static trn_tile_window take_window(void) {
  trn_tile_window window = {take_grid()};
  window.level = take_int();
  window.may_have_holes = take_bool();
  take_numbers(window.skirts, 4);
  window.heights = take_array();
  return window;
}

CALL(tile_reshade) {
  trn_tile_window window = take_window();
  const trn_surface *surface;
  TRN_TRY(take_surface(context, &surface));
  trn_mesh mesh = take_mesh();
  return trn_tile_reshade(context, &window, surface, &mesh);
}

CALL(tile_mesh) {
  trn_tile_window window = take_window();
  window.omits_uvs = take_bool();
  window.omits_indices = take_bool();
  window.colors = take_array();
  const trn_surface *surface;
  TRN_TRY(take_surface(context, &surface));
  trn_mesh mesh = take_mesh();
  TRN_TRY(trn_tile_mesh(context, &window, surface, &mesh));
  give_mesh(&mesh);
  return TRN_OK;
}

CALL(mosaic_create) {
  trn_grid grid = take_grid();
  double tiles[2];
  take_numbers(tiles, 2);
  trn_field field;
  trn_array weights = {0};
  TRN_TRY(trn_mosaic_create(context, &grid, tiles, &field, take_bool() ? &weights : NULL));
  give_field(&field);
  give_array(weights);
  return TRN_OK;
}

CALL(mosaic_add) {
  trn_field field;
  TRN_TRY(take_field(context, &field));
  trn_array weights = take_array();
  int32_t index[2];
  take_resolution(index);
  trn_array heights = take_array(), splat = take_array();
  double step;
  TRN_TRY(trn_mosaic_add(context, &field, weights, index, heights, splat, &step));
  give_number(step);
  return TRN_OK;
}
