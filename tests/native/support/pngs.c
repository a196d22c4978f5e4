#include "support/pngs.h"

#include <spng.h>
#include <zlib.h>

#include "base/sink.h"
#include "image/png.h"
#include "support/check.h"
#include "support/inputs.h"

static void put_number(trn_sink *sink, size_t value) {
  trn_sink_append(sink, &(uint32_t){__builtin_bswap32((uint32_t)value)}, 4);
}

static void put_chunk(trn_sink *sink, const char type[4], const void *data, size_t length) {
  put_number(sink, length);
  trn_sink_append(sink, type, 4);
  trn_sink_append(sink, data, length);
  put_number(sink, crc32(crc32(0, (const Bytef *)type, 4), data, (uInt)length));
}

static trn_array wrap_rows(trn_context *context, png_kind kind, size_t width, size_t height, bool interlaced,
                           trn_array rows) {
  const uint8_t header[13] = {0,
                              0,
                              (uint8_t)(width >> 8),
                              (uint8_t)width,
                              0,
                              0,
                              (uint8_t)(height >> 8),
                              (uint8_t)height,
                              kind.depth,
                              kind.color_type,
                              0,
                              0,
                              interlaced};
  uLongf length = compressBound(rows.length);
  Bytef *stream = trn_native_elements(new_array(context, TRN_U8, length));
  CHECK(compress2(stream, &length, trn_native_elements(rows), rows.length, Z_NO_COMPRESSION) == Z_OK);
  trn_sink sink = {.context = context};
  trn_sink_append(&sink, "\x89PNG\r\n\x1a\n", 8);
  put_chunk(&sink, "IHDR", header, sizeof header);
  put_chunk(&sink, "IDAT", stream, length);
  put_chunk(&sink, "IEND", "", 0);
  trn_array file;
  CHECK_OK(context, trn_sink_finish(&sink, &file));
  return file;
}

trn_array random_png(trn_context *context, png_kind kind, size_t width, size_t height, uint32_t filters) {
  size_t stride = 1 + (width * kind.channels * kind.depth + 7) / 8;
  trn_array rows = new_array(context, TRN_U8, stride * height);
  uint8_t *bytes = trn_native_elements(rows);
  /* Small steps make the ties that the Paeth filter must break in order. */
  size_t spread = random_below(2) ? 256 : 3;
  for (size_t i = 0; i < rows.length; i++) bytes[i] = (uint8_t)(random_below(spread) - 1);
  for (uint8_t *filter = bytes; filter < bytes + rows.length; filter += stride) {
    do *filter = (uint8_t)random_below(5);
    while (!(filters >> *filter & 1));
  }
  return wrap_rows(context, kind, width, height, false, rows);
}

trn_array random_interlaced_png(trn_context *context, png_kind kind, size_t width, size_t height) {
  /* The pass of each pixel in a block of 8 x 8, as the PNG specification draws it. */
  static const char *const block[8] = {"16462646", "77777777", "56565656", "77777777",
                                       "36463646", "77777777", "56565656", "77777777"};
  trn_sink sink = {.context = context};
  for (int pass = '1'; pass <= '7'; pass++) {
    for (size_t y = 0; y < height; y++) {
      size_t bits = 0;
      for (size_t x = 0; x < width; x++) bits += block[y % 8][x % 8] == pass ? kind.channels * kind.depth : 0;
      for (size_t i = 0; bits > 0 && i <= (bits + 7) / 8; i++)
        trn_sink_append(&sink, &(uint8_t){(uint8_t)random_below(i == 0 ? 5 : 256)}, 1);
    }
  }
  trn_array rows;
  CHECK_OK(context, trn_sink_finish(&sink, &rows));
  return wrap_rows(context, kind, width, height, true, rows);
}

void check_against_libspng(trn_context *context, trn_array file) {
  trn_png png;
  CHECK_OK(context, trn_png_open(context, file, &png));
  CHECK_OK(context, trn_png_start(context, &png));
  size_t bytes = png.row_bytes * (size_t)png.height;
  uint8_t *image;
  CHECK_OK(context, TRN_SCRATCH_ZERO(context, image, bytes));
  spng_ctx *codec = spng_ctx_new(0);
  CHECK(codec && spng_set_png_buffer(codec, trn_native_elements(file), file.length) == SPNG_OK);
  CHECK(spng_decode_image(codec, image, bytes, SPNG_FMT_RAW, 0) == SPNG_OK);
  spng_ctx_free(codec);
  /* The bits that pad a row's last byte mean nothing. */
  size_t last = png.row_bytes - 1, padding = 8 * png.row_bytes - (size_t)png.width * png.channels * png.depth;
  for (const uint8_t *row = image; row < image + bytes; row += png.row_bytes) {
    const uint8_t *ours = trn_png_next_row(&png);
    CHECK(memcmp(ours, row, last) == 0 && ours[last] >> padding == row[last] >> padding);
  }
}
