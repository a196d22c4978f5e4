#include "asset_values.h"

#include "terrane/glb.h"

CALL(to_glb) {
  trn_asset asset;
  trn_array file;
  TRN_TRY(take_asset(context, &asset));
  trn_glb_style style = {.adaptive = take_bool()};
  style.surface.max_error = take_number();
  style.surface.method = (trn_adaptive_method)take_int();
  style.surface.full_borders = take_bool();
  style.surface.uvs = take_bool();
  style.layers = (trn_glb_layers)take_int();
  TRN_TRY(trn_glb_write(context, &asset, &style, &file));
  give_array(file);
  return TRN_OK;
}
