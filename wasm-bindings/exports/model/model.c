#include "asset_values.h"
#include "detail_values.h"

#include "terrane/model.h"

#ifdef __wasm__
#include <meshoptimizer.h>
static const trn_meshoptimizer *const LIBRARY =
    &(trn_meshoptimizer){{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence},
                         {meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp},
                         meshopt_simplifyWithAttributes};
#else
static const trn_meshoptimizer *const LIBRARY = NULL;
#endif

CALL(model_read) {
  trn_array file = take_array();
  trn_model_options options = {.height = take_number(), .library = LIBRARY};
  options.max_triangles = (int32_t)take_or(TRN_MAX_MODEL_TRIANGLES);
  options.levels = take_bool();
  options.keep_origin = take_bool();
  trn_asset asset;
  TRN_TRY(trn_model_read(context, file, &options, &asset));
  give_images(asset.images, asset.image_count);
  give_layer(asset.layers);
  return TRN_OK;
}
