/* Raw DEFLATE streams (RFC 1951), each held whole in memory. */
#ifndef TERRANE_BASE_DEFLATE_H
#define TERRANE_BASE_DEFLATE_H

#include "base/core.h"

/* No stream inflates to more than this many times its length. */
enum { TRN_DEFLATE_EXPANSION = 1032 };

/* The result is working memory. */
trn_status trn_deflate(trn_context *context, const uint8_t *bytes, size_t length, uint8_t **packed,
                       size_t *packed_length);

/* The same at one of zlib's levels, from 1 to 9. */
trn_status trn_deflate_at(trn_context *context, int level, const uint8_t *bytes, size_t length,
                          uint8_t **packed, size_t *packed_length);

/* The same with no matches but runs of one byte, which is quicker and smaller for noisy residuals. */
trn_status trn_deflate_runs(trn_context *context, const uint8_t *bytes, size_t length, uint8_t **packed,
                            size_t *packed_length);

typedef enum trn_inflate_outcome {
  TRN_INFLATED,
  TRN_INFLATE_BAD_DATA,
  TRN_INFLATE_NO_ROOM
} trn_inflate_outcome;

typedef struct trn_inflated {
  trn_inflate_outcome outcome;
  size_t read, written;
} trn_inflated;

/* Both buffers need their slack. Fails only for want of memory. What a bad stream means is for the caller to
 * say. */
trn_status trn_inflate(trn_context *context, const uint8_t *packed, size_t length, uint8_t *out, size_t room,
                       trn_inflated *result);

#endif
