#include "asset_values.h"

#include "terrane/overview.h"

CALL(occupied_range) {
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  double range[2];
  TRN_TRY(trn_occupied_range(context, &asset, range));
  give_numbers(range, 2);
  return TRN_OK;
}

CALL(surface_map) {
  bool as_png = take_bool();
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  trn_preview map;
  TRN_TRY(trn_surface_map(context, &asset, take_int(), &map));
  trn_array result = map.pixels;
  if (as_png) TRN_TRY(trn_preview_encode(context, &map, &result));
  give_numbers((double[]){map.size[TRN_X], map.size[TRN_Z]}, 2);
  give_array(result);
  return TRN_OK;
}

CALL(thin_samples) {
  int32_t resolution[2];
  trn_array values = take_array(), thinned;
  take_resolution(resolution);
  trn_rect rect = take_rect();
  TRN_TRY(trn_thin_samples(context, values, resolution, rect, take_int(), &thinned));
  give_array(thinned);
  return TRN_OK;
}
