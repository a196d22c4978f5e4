/* Deflating, by zlib. */
#include "base/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

static void *scratch_for_zlib(void *context, unsigned count, unsigned size) {
  void *memory;
  return trn_scratch(context, count, size, &memory) == TRN_OK ? memory : NULL;
}

static void leave_to_context(void *context, void *memory) {
  (void)context;
  (void)memory;
}

static trn_status deflate_by(trn_context *context, int level, int strategy, const uint8_t *bytes,
                             size_t length, uint8_t **packed, size_t *packed_length) {
  enum { RAW_WINDOW = -15, MEMORY_LEVEL = 8 };
  z_stream stream = {.next_in = bytes,
                     .avail_in = (uInt)length,
                     .zalloc = scratch_for_zlib,
                     .zfree = leave_to_context,
                     .opaque = context};
  if (deflateInit2(&stream, level, Z_DEFLATED, RAW_WINDOW, MEMORY_LEVEL, strategy) != Z_OK)
    return TRN_OUT_OF_MEMORY;
  stream.avail_out = (uInt)deflateBound(&stream, length);
  TRN_TRY(TRN_SCRATCH(context, *packed, stream.avail_out));
  stream.next_out = *packed;
  /* With room for the bound, one call always finishes. */
  (void)deflate(&stream, Z_FINISH);
  *packed_length = stream.total_out;
  return TRN_OK;
}

trn_status trn_deflate(trn_context *context, const uint8_t *bytes, size_t length, uint8_t **packed,
                       size_t *packed_length) {
  return trn_deflate_at(context, 6, bytes, length, packed, packed_length);
}

trn_status trn_deflate_at(trn_context *context, int level, const uint8_t *bytes, size_t length,
                          uint8_t **packed, size_t *packed_length) {
  return deflate_by(context, level, Z_DEFAULT_STRATEGY, bytes, length, packed, packed_length);
}

trn_status trn_deflate_runs(trn_context *context, const uint8_t *bytes, size_t length, uint8_t **packed,
                            size_t *packed_length) {
  return deflate_by(context, 1, Z_RLE, bytes, length, packed, packed_length);
}
