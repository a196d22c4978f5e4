/* Whatever the PNG reader accepts, libspng decodes to the same rows. */
#include <zlib.h>

#include "base/sink.h"
#include "image/png.h"
#include "support/mutators.h"
#include "support/pngs.h"
#include "terrane/rgba.h"
#include "terrane/tile.h"

enum { SIGNATURE_BYTES = 8, CHUNK_FRAME_BYTES = 12 };

/* The readers differ in which faults they overlook in the other chunks. */
static trn_array only_image_chunks(trn_context *context, const trn_png *png) {
  const uint8_t *bytes = trn_native_elements(png->file);
  trn_sink sink = {.context = context};
  trn_sink_append(&sink, bytes, SIGNATURE_BYTES);
  for (const uint8_t *chunk = bytes + SIGNATURE_BYTES; memcmp(chunk + 4, "IEND", 4) != 0;) {
    size_t length = CHUNK_FRAME_BYTES + trn_big_endian32(chunk);
    if (chunk[4] == 'I' || (memcmp(chunk + 4, "PLTE", 4) == 0 && png->color_type & TRN_PNG_INDEXED))
      trn_sink_append(&sink, chunk, length);
    chunk += length;
  }
  trn_sink_append(&sink, "\0\0\0\0IEND\xae\x42\x60\x82", CHUNK_FRAME_BYTES);
  trn_array file;
  CHECK_OK(context, trn_sink_finish(&sink, &file));
  return file;
}

/* The core takes a few streams that zlib refuses, such as those that reach past their stated window. */
static bool zlib_takes(const trn_png *png) {
  uint8_t piece[256];
  z_stream stream = {.next_in = png->stream, .avail_in = (uInt)png->stream_length};
  int status = inflateInit(&stream);
  while (status == Z_OK) {
    stream.next_out = piece;
    stream.avail_out = sizeof piece;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END && png->stream[0] == 0x78;
}

void try_file(trn_context *context, trn_array file) {
  trn_png png;
  try_heightmap(context, file, &(trn_import){NAN, NAN, {NAN, NAN}});
  if (!succeeds(context, trn_png_open(context, file, &png))) return;
  if (!succeeds(context, trn_png_start(context, &png))) return;
  succeeds(context, trn_png16_decode(context, file, &(trn_image16){0}));
  succeeds(context, trn_rgba_decode(context, file, &(trn_rgba){0}));
  if (png.width == png.height && png.width > 1) {
    succeeds(context, trn_tile_decode(context, file, png.width, &(trn_tile_image){TRN_HEIGHT_TILE}));
    succeeds(context, trn_tile_decode(context, file, png.width, &(trn_tile_image){TRN_SPLAT_TILE}));
  }
  trn_context unlimited = trn_native_context();
  if (zlib_takes(&png)) check_against_libspng(&unlimited, only_image_chunks(&unlimited, &png));
  trn_context_clear(&unlimited);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  return mutate_png(bytes, length, room, dice);
}
