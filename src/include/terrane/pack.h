/* The .terrane file, which docs/reference/format.md defines. A file is a U8 array.
 *
 * Heights and water levels are stored as 16-bit codes, and everything else exactly. Packing what was unpacked
 * gives the same bytes. */
#ifndef TERRANE_PACK_H
#define TERRANE_PACK_H

#include "terrane/asset.h"

/* TRN_VALUE_OUT_OF_RANGE for a height outside 0..1, and whatever `trn_asset_check` finds. */
trn_status trn_pack(trn_context *context, const trn_asset *asset, trn_array *file);
/* Keeps heights and water levels to the bit, whatever their values. */
trn_status trn_pack_exact(trn_context *context, const trn_asset *asset, trn_array *file);

/* The asset's lists and texts are working memory. Fails with TRN_UNKNOWN_FORMAT, a TRN_TERRANE_ status or
 * TRN_LIMIT_EXCEEDED. */
trn_status trn_unpack(trn_context *context, trn_array file, trn_asset *asset);

/* The JSON form holds a file as base64. Text is a U8 array; what is not base64 is TRN_TERRANE_CORRUPT. */
trn_status trn_base64_encode(trn_context *context, trn_array bytes, trn_array *text);
trn_status trn_base64_decode(trn_context *context, trn_array text, trn_array *bytes);

#endif
