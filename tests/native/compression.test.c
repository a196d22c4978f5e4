/* The core inflates what zlib deflates in any manner, and libspng reads the heights that the core writes as
 * PNG. */
#define ZLIB_CONST
#include <zlib.h>

#include "base/deflate.h"
#include "field/view.h"
#include "image/png.h"
#include "support/check.h"
#include "support/inputs.h"
#include "support/pngs.h"

/* Literals whose odds halve from one to the next need the widest codes. Copies are of every distance and
 * length. */
static void make_bytes(uint8_t *bytes, size_t length, size_t copies_apart) {
  for (size_t at = 0; at < length;) {
    if (at == 0 || random_below(copies_apart) > 0) {
      bytes[at++] = (uint8_t)(random_below(9) ? 7U * (uint32_t)__builtin_ctz(random_below(1 << 20) | 1 << 20)
                                              : random_below(256));
      continue;
    }
    size_t distance = 1 + random_below(trn_min_size(at, (size_t)1 << random_below(16)));
    for (size_t end = trn_min_size(at + 3 + random_below((size_t)1 << random_below(10)), length); at < end;
         at++)
      bytes[at] = bytes[at - distance];
  }
}

static trn_inflated inflate_part(trn_context *context, const uint8_t *packed, size_t length, uint8_t **out,
                                 size_t room) {
  uint8_t *copy = memcpy(trn_native_elements(new_array(context, TRN_U8, length)), packed, length);
  trn_inflated result;
  *out = trn_native_elements(new_array(context, TRN_U8, room));
  CHECK_OK(context, trn_inflate(context, copy, length, *out, room, &result));
  return result;
}

static void check_inflating(size_t length, int level, int strategy) {
  trying("%zu bytes, level %d, strategy %d", length, level, strategy);
  trn_context context = trn_native_context();
  uint8_t *bytes = trn_native_elements(new_array(&context, TRN_U8, length)), *out;
  uint8_t *packed = trn_native_elements(new_array(&context, TRN_U8, 2 * length + 64));
  make_bytes(bytes, length, (size_t)1 << random_below(9));
  z_stream stream = {
      .next_in = bytes, .avail_in = (uInt)length / 3, .next_out = packed, .avail_out = 2 * (uInt)length + 64};
  CHECK(deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 1 + (int)random_below(9), strategy) == Z_OK);
  CHECK(deflate(&stream, random_below(2) ? Z_SYNC_FLUSH : Z_PARTIAL_FLUSH) == Z_OK);
  stream.avail_in = (uInt)(length - length / 3);
  CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);

  trn_inflated whole = inflate_part(&context, packed, stream.total_out + random_below(9), &out, length);
  CHECK(whole.outcome == TRN_INFLATED && whole.read == stream.total_out && whole.written == length &&
        memcmp(out, bytes, length) == 0);
  if (length > 0)
    CHECK(inflate_part(&context, packed, stream.total_out, &out, length - 1).outcome == TRN_INFLATE_NO_ROOM);
  for (size_t cut = 1; cut <= stream.total_out; cut += length < 99 ? 1 : stream.total_out / 2)
    CHECK(inflate_part(&context, packed, stream.total_out - cut, &out, length).outcome ==
          TRN_INFLATE_BAD_DATA);
  trn_context_clear(&context);
}

typedef struct picture {
  const uint8_t *bytes;
  size_t pixel_bytes;
} picture;

static trn_status give_rows(trn_context *context, const void *source, trn_rect rows, void *pixels) {
  (void)context;
  const picture *own = source;
  memcpy(pixels, own->bytes + (size_t)rows.z0 * trn_rect_width(rows) * own->pixel_bytes,
         trn_rect_samples(rows) * own->pixel_bytes);
  return TRN_OK;
}

static void check_writing(relief kind, int32_t width, int32_t height, size_t pixel_bytes) {
  trying("relief %d, %d x %d, %zu bytes a pixel", kind, width, height, pixel_bytes);
  trn_context context = trn_native_context();
  size_t length = (size_t)width * pixel_bytes;
  uint8_t *bytes = trn_native_elements(new_array(&context, TRN_U8, length * (size_t)height));
  for (size_t i = 0; i < (size_t)width * (size_t)height; i++)
    memcpy(bytes + i * pixel_bytes, &(uint16_t){code_of_relief(kind, i % (size_t)width, i / (size_t)width)},
           sizeof(uint16_t));
  const int32_t size[2] = {width, height};
  picture source = {bytes, pixel_bytes};
  trn_array file;
  trn_png png;
  CHECK_OK(&context, pixel_bytes == 2
                         ? trn_png_write(&context, size, give_rows, &source, (trn_cursor){0}, &file)
                         : trn_png_write_rgb(&context, size, give_rows, &source, &file));
  CHECK_OK(&context, trn_png_open(&context, file, &png));
  CHECK_OK(&context, trn_png_start_libspng(&context, &png));
  /* Grey samples are stored with their upper byte first. */
  for (size_t i = 0; i < length * (size_t)height; i++)
    CHECK(png.image[i] == bytes[pixel_bytes == 2 ? i ^ 1 : i]);
  check_against_libspng(&context, file);
  trn_context_clear(&context);
}

int main(void) {
  for (int strategy = Z_DEFAULT_STRATEGY; strategy <= Z_FIXED; strategy++) {
    for (size_t length = 0; length < 99999; length = 3 * length + 1)
      check_inflating(length, 1 + (int)random_below(9), strategy);
  }
  check_inflating(70000, Z_NO_COMPRESSION, Z_DEFAULT_STRATEGY);
  for (relief kind = 0; kind < RELIEFS; kind++) {
    for (size_t pixel_bytes = 2; pixel_bytes <= 3; pixel_bytes++) {
      for (int32_t width = 1; width <= 12; width++)
        check_writing(kind, width, 1 + (int32_t)random_below(30), pixel_bytes);
      check_writing(kind, 131, 140, pixel_bytes);
    }
  }
  /* More than one segment, with rows that are longer than a match can reach back. */
  check_writing(TERRACES, TRN_MAX_SIDE, 23, 3);
}
