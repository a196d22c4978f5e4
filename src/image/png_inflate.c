/* From a PNG's zlib stream to its filtered rows. */
#include "base/checksum.h"
#include "base/deflate.h"
#include "image/png.h"

enum { ZLIB_HEADER_BYTES = 2, ADLER_BYTES = 4, LAST_FILTER = 4 };

static size_t filtered_bytes(const trn_png *png) {
  /* Adam7: each pass's first column and row, and its steps. */
  static const int32_t passes[7][4] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                       {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  if (!png->interlaced) return (png->row_bytes + 1) * (size_t)png->height;
  size_t total = 0;
  for (int i = 0; i < 7; i++) {
    int32_t columns = trn_divide_up(png->width - passes[i][0], passes[i][2]),
            rows = trn_divide_up(png->height - passes[i][1], passes[i][3]);
    if (columns > 0)
      total += (size_t)rows * (size_t)(trn_divide_up(columns * png->channels * png->depth, 8) + 1);
  }
  return total;
}

static trn_status inflate_stream(trn_context *context, trn_png *png, size_t needed) {
  const uint8_t *stream = png->stream;
  if (png->stream_length < ZLIB_HEADER_BYTES + ADLER_BYTES || (stream[0] & 0x8f) != 8 || stream[1] & 0x20 ||
      (stream[0] << 8 | stream[1]) % 31 != 0) {
    return TRN_FAIL(context, TRN_PNG_CORRUPT,
                    "The PNG's image data must be a zlib stream, but does not begin as one.");
  }
  if (needed / TRN_DEFLATE_EXPANSION > png->stream_length) {
    return TRN_FAIL(context, TRN_LIMIT_EXCEEDED,
                    "The PNG states %d x %d pixels, which its %zu bytes of image data cannot hold.",
                    png->width, png->height, png->stream_length);
  }
  /* Unfiltering reads whole bands, and a little past them. That room also takes the surplus that some writers
   * leave. */
  size_t spare = TRN_PNG_BAND * (png->row_bytes + 1) + trn_png_band_pitch(png);
  trn_inflated result;
  TRN_TRY(TRN_SCRATCH(context, png->image, needed + spare));
  memset(png->image + needed, 0, spare);
  TRN_TRY(trn_inflate(context, stream + ZLIB_HEADER_BYTES,
                      png->stream_length - ZLIB_HEADER_BYTES - ADLER_BYTES, png->image, needed + spare,
                      &result));
  if (result.outcome == TRN_INFLATE_BAD_DATA)
    return TRN_FAIL(context, TRN_PNG_CORRUPT,
                    "The PNG's image data cannot be decompressed. The file is damaged.");
  if (result.outcome == TRN_INFLATE_NO_ROOM || result.written < needed) {
    return TRN_FAIL(context, TRN_PNG_CORRUPT, "The PNG states %d x %d pixels, but holds data for %s.",
                    png->width, png->height, result.outcome == TRN_INFLATE_NO_ROOM ? "far more" : "fewer");
  }
  uint32_t stated = trn_big_endian32(stream + ZLIB_HEADER_BYTES + result.read),
           found = trn_adler32(1, png->image, result.written);
  if (stated == found) return TRN_OK;
  return TRN_FAIL(
      context, TRN_PNG_CHECKSUM,
      "The PNG's image data should have the Adler-32 sum %08x, but has %08x. The file is damaged.", stated,
      found);
}

trn_status trn_png_start(trn_context *context, trn_png *png) {
  trn_mark mark = context->scratch;
  TRN_TRY(inflate_stream(context, png, filtered_bytes(png)));
  if (png->interlaced) {
    /* Inflating was not wasted: libspng stops at the last row, and may never reach the Adler-32 sum. */
    trn_scratch_rewind(context, mark);
    return trn_png_start_libspng(context, png);
  }
  for (int32_t row = 0; row < png->height; row++) {
    uint8_t filter = png->image[(size_t)row * (png->row_bytes + 1)];
    if (filter <= LAST_FILTER) continue;
    return TRN_FAIL(context, TRN_PNG_CORRUPT, "A PNG row's filter must be 0 to 4, but row %d has %d.", row,
                    filter);
  }
  TRN_TRY(trn_scratch_zero(context, TRN_PNG_BAND, trn_png_band_pitch(png), &png->band));
  return trn_scratch(context, TRN_PNG_BAND, trn_png_band_pitch(png), &png->columns);
}
