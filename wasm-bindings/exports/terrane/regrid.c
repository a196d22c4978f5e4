#include "asset_values.h"

#include "terrane/fill.h"
#include "terrane/regrid.h"

CALL(asset_regrid) {
  trn_asset asset;
  TRN_TRY(take_asset(context, &asset));
  trn_regrid regrid = {.crop = take_rect()};
  for (int side = 0; side < 4; side++) regrid.pad[side] = take_int();
  for (int axis = 0; axis < 2; axis++) regrid.flip[axis] = take_bool();
  regrid.resample = take_bool();
  if (regrid.resample) take_resolution(regrid.resolution);
  TRN_TRY(trn_asset_regrid(context, &asset, &regrid));
  give_asset(&asset);
  return TRN_OK;
}

CALL(field_fill) {
  trn_field field;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(trn_field_fill(context, &field, take_number()));
  give_array(field.heights);
  return TRN_OK;
}

CALL(field_span_voids) {
  trn_field field;
  trn_hole_counts counts;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(trn_field_span_voids(context, &field, take_rect(), &counts));
  give_numbers((double[]){(double)counts.voids, (double)counts.outside}, 2);
  if (counts.voids == 0) return TRN_OK;
  give_array(field.heights);
  give_array(field.holes);
  return TRN_OK;
}
