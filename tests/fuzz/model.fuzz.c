/* A glTF file is refused, or gives a layer that is valid in an asset. */
#include "terrane/model.h"
#include "support/target.h"

void try_file(trn_context *context, trn_array file) {
  static const float heights[4];
  trn_asset asset = {{{{2, 2}, {1, 1}, 0, 1}, trn_native_array(TRN_F32, heights, 4)}, .sea_level = -1};
  trn_model_options options = {file.length % 8 == 0 ? 3 : NAN, file.length % 3 == 0 ? 60 : 2000, true};
  if (succeeds(context, trn_model_read(context, file, &options, &asset)))
    FITS(context, trn_asset_check(context, &asset));
}
