#include "asset_values.h"

#include "terrane/pack.h"

CALL(pack) {
  trn_asset asset;
  trn_array file;
  TRN_TRY(take_asset(context, &asset));
  TRN_TRY((take_bool() ? trn_pack_exact : trn_pack)(context, &asset, &file));
  give_array(file);
  return TRN_OK;
}

CALL(unpack) {
  trn_asset asset;
  TRN_TRY(trn_unpack(context, take_array(), &asset));
  give_asset(&asset);
  return TRN_OK;
}

CALL(base64_encode) {
  trn_array text = {0};
  TRN_TRY(trn_base64_encode(context, take_array(), &text));
  give_array(text);
  return TRN_OK;
}

CALL(base64_decode) {
  trn_array bytes = {0};
  TRN_TRY(trn_base64_decode(context, take_array(), &bytes));
  give_array(bytes);
  return TRN_OK;
}
