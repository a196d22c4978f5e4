#include "bridge.h"
#include "tile_values.h"

#include "terrane/pyramid.h"
#include "terrane/route.h"

static trn_swatch take_swatch(void) {
  trn_swatch swatch;
  take_resolution(swatch.resolution);
  swatch.low = take_number();
  swatch.high = take_number();
  swatch.heights = take_array();
  return swatch;
}

CALL(map_tile_create) {
  trn_field field;
  trn_map_tile *tile;
  int32_t cells;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(trn_map_tile_create(context, &field, &tile, &cells));
  give_pointer(tile);
  give_number(cells);
  return TRN_OK;
}

CALL(map_tile_destroy) {
  trn_map_tile_destroy(context, take_pointer());
  return TRN_OK;
}

CALL(map_run) {
  trn_array points = take_array();
  size_t first = (size_t)take_int();
  double tile[2] = {0};
  give_number((double)trn_map_run(context, points, first, take_number(), tile));
  give_numbers(tile, 2);
  return TRN_OK;
}

CALL(map_heights) {
  trn_map_block block = take_block();
  double side = take_number(), tile[2];
  take_numbers(tile, 2);
  trn_array points = take_array();
  size_t first = (size_t)take_int(), count = (size_t)take_int();
  trn_map_heights(context, &block, side, tile, points, first, count, take_array());
  give_number(block.lacked);
  return TRN_OK;
}

CALL(swatch_take) {
  trn_map_block block = take_block();
  trn_swatch swatch = {0};
  double start[2];
  take_resolution(swatch.resolution);
  take_numbers(start, 2);
  TRN_TRY(trn_swatch_take(context, &block, start, take_number(), &swatch));
  give_numbers((double[]){block.lacked, swatch.low, swatch.high}, 3);
  give_array(swatch.heights);
  return TRN_OK;
}

CALL(swatch_paste) {
  trn_swatch swatch = take_swatch();
  int32_t at[2];
  trn_field field;
  take_resolution(at);
  TRN_TRY(take_field(context, &field));
  return trn_swatch_paste(context, &swatch, at, &field);
}

CALL(route_make) {
  trn_array corners = take_array();
  trn_route route = {0};
  TRN_TRY(trn_route_make(context, corners, take_number(), &route));
  give_array(route.degrees);
  give_array(route.distances);
  return TRN_OK;
}

CALL(line_of_sight) {
  trn_array distances = take_array(), heights = take_array();
  double above[2];
  take_numbers(above, 2);
  trn_sight sight;
  TRN_TRY(trn_line_of_sight(context, distances, heights, above, take_number(), &sight));
  give_numbers((double[]){sight.clearance, sight.blocked}, 2);
  return TRN_OK;
}
