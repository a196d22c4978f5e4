#include "asset_values.h"

#include "surface_values.h"
#include "terrane/tiler.h"

CALL(tiling_plan) {
  trn_asset asset;
  trn_tiling tiling;
  TRN_TRY(take_asset(context, &asset));
  TRN_TRY(trn_asset_check(context, &asset));
  int32_t tile_resolution = take_int();
  TRN_TRY(trn_tiling_plan(context, &asset.field, tile_resolution, (trn_tile_fit)take_int(), &tiling));
  give_numbers((double[]){tiling.counts[TRN_X], tiling.counts[TRN_Z], tiling.chunk_size}, 3);
  give_numbers(tiling.origin, 2);
  give_numbers(tiling.cells, 2);
  return TRN_OK;
}

CALL(tiling_channels) {
  trn_grid grid = take_grid();
  const trn_surface *surface;
  uint8_t channels[TRN_WEIGHED_LAYERS];
  trn_array weights;
  TRN_TRY(take_surface(context, &surface));
  TRN_TRY(trn_tiling_channels(context, surface, &grid, channels, &weights));
  for (int i = 0; i < TRN_WEIGHED_LAYERS; i++) give_number(channels[i]);
  give_array(weights);
  return TRN_OK;
}

CALL(tile_write) {
  trn_array values = take_array(), file;
  int32_t resolution[2], tile[2];
  take_resolution(resolution);
  trn_tiling tiling = {.tile_resolution = take_int()};
  take_numbers(tiling.cells, 2);
  for (int axis = 0; axis < 2; axis++) tile[axis] = take_int();
  TRN_TRY(trn_tile_write(context, values, resolution, &tiling, tile, &file));
  give_array(file);
  return TRN_OK;
}
