/* The core inflates a raw DEFLATE stream as libdeflate does. A file's first byte tells how much room there
 * is. */
#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/deflate.h"
#include "support/inputs.h"
#include "support/target.h"

/* libdeflate takes a few streams that the format forbids, such as those with the two lengths that do not
 * exist. */
static bool zlib_takes(const uint8_t *packed, size_t length, uint8_t *out, size_t room) {
  z_stream stream = {.next_in = packed, .avail_in = (uInt)length, .avail_out = (uInt)room};
  stream.next_out = out;
  CHECK(inflateInit2(&stream, -MAX_WBITS) == Z_OK);
  int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

void try_file(trn_context *context, trn_array file) {
  if (file.length < 1) return;
  const uint8_t *bytes = trn_native_elements(file);
  size_t length = file.length - 1, room = (size_t)bytes[0] * bytes[0], read, written;
  uint8_t *packed = memcpy(trn_native_elements(new_array(context, TRN_U8, length)), bytes + 1, length);
  uint8_t *ours = trn_native_elements(new_array(context, TRN_U8, room)),
          *theirs = trn_native_elements(new_array(context, TRN_U8, room));
  trn_inflated result;
  CHECK_OK(context, trn_inflate(context, packed, length, ours, room, &result));
  struct libdeflate_decompressor *peer = libdeflate_alloc_decompressor();
  enum libdeflate_result outcome =
      libdeflate_deflate_decompress_ex(peer, packed, length, theirs, room, &read, &written);
  libdeflate_free_decompressor(peer);
  if (result.outcome == TRN_INFLATED)
    CHECK(outcome == LIBDEFLATE_SUCCESS && result.read == read && result.written == written &&
          memcmp(ours, theirs, written) == 0);
  else
    CHECK(!zlib_takes(packed, length, theirs, room));
}
