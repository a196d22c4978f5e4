/* What libspng does for us: interlaced files, and all writing. */
#include <errno.h>
#include <spng.h>

#include "base/sink.h"
#include "image/png.h"

static trn_status status_of(trn_context *context, int error) {
  if (error == SPNG_OK || error == SPNG_EOI) return TRN_OK;
  /* Starting zlib fails only for want of memory. */
  if (error == SPNG_EMEM || error == SPNG_EZLIB_INIT)
    return TRN_FAIL(context, TRN_OUT_OF_MEMORY, "Out of memory in the PNG codec.");
  return TRN_FAIL(context, TRN_PNG_CORRUPT, "The PNG's image data is malformed: %s.", spng_strerror(error));
}

/* libspng is shown only the chunks that make the image, so that it never inflates a text or a profile. */
typedef struct critical_chunks {
  trn_context *context;
  trn_array file;
  trn_extent parts[3];
} critical_chunks;

static int read_critical(spng_ctx *codec, void *user, void *to, size_t length) {
  (void)codec;
  critical_chunks *source = user;
  for (trn_extent *part = source->parts; part < source->parts + 3; part++) {
    size_t now = trn_min_size(length, part->end - part->start);
    trn_array_read(source->context, source->file, part->start, now, to);
    part->start += now;
    to = (uint8_t *)to + now;
    length -= now;
  }
  return length == 0 ? SPNG_OK : SPNG_IO_EOF;
}

trn_status trn_png_start_libspng(trn_context *context, trn_png *png) {
  size_t bytes = png->row_bytes * (size_t)png->height;
  TRN_TRY(TRN_SCRATCH_ZERO(context, png->image, bytes));
  critical_chunks source = {context, png->file, {png->critical[0], png->critical[1], png->critical[2]}};
  spng_ctx *codec = spng_ctx_new(0);
  int error = codec ? spng_set_png_stream(codec, read_critical, &source) : SPNG_EMEM;
  errno = 0;
  if (!error) error = spng_decode_image(codec, png->image, bytes, SPNG_FMT_RAW, 0);
  /* zlib allocates its window as it inflates, and libspng takes any failure there for bad data. */
  if (error == SPNG_EIDAT_STREAM && errno == ENOMEM) error = SPNG_EMEM;
  spng_ctx_free(codec);
  return status_of(context, error);
}

static int append(spng_ctx *codec, void *user, void *from, size_t length) {
  (void)codec;
  trn_sink *sink = user;
  trn_sink_append(sink, from, length);
  return sink->status == TRN_OK ? SPNG_OK : SPNG_IO_ERROR;
}

typedef enum content { GREY, RGBA, TEXTURE } content;

static int begin(spng_ctx *codec, trn_sink *sink, const int32_t size[2], content kind) {
  struct spng_ihdr header = {(uint32_t)size[TRN_X], (uint32_t)size[TRN_Z], 8,
                             kind == GREY ? SPNG_COLOR_TYPE_GRAYSCALE : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  int error = spng_set_png_stream(codec, append, sink);
  if (!error) error = spng_set_ihdr(codec, &header);
  /* A texture's grain has no long matches. Looking for them takes five times as long, to save a tenth. */
  if (!error && kind == TEXTURE) error = spng_set_option(codec, SPNG_IMG_COMPRESSION_LEVEL, 2);
  if (!error && kind == TEXTURE) error = spng_set_option(codec, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB);
  return error ? error
               : spng_encode_image(codec, NULL, 0, SPNG_FMT_RAW,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
}

static trn_status write_bytes(trn_context *context, const int32_t size[2], content kind, trn_array pixels,
                              trn_array *file) {
  size_t row_bytes = (kind == GREY ? 1 : 4) * (size_t)size[TRN_X];
  uint8_t *row;
  TRN_TRY(TRN_SCRATCH(context, row, row_bytes));
  trn_sink sink = {.context = context};
  spng_ctx *codec = spng_ctx_new(SPNG_CTX_ENCODER);
  int error = codec ? begin(codec, &sink, size, kind) : SPNG_EMEM;
  for (size_t z = 0; !error && z < (size_t)size[TRN_Z]; z++) {
    trn_array_read(context, pixels, z * row_bytes, row_bytes, row);
    error = spng_encode_row(codec, row, row_bytes);
  }
  spng_ctx_free(codec);
  TRN_TRY(sink.status);
  TRN_TRY(status_of(context, error));
  return trn_sink_finish(&sink, file);
}

trn_status trn_png_write_rgba(trn_context *context, const int32_t size[2], trn_array pixels,
                              trn_array *file) {
  return write_bytes(context, size, RGBA, pixels, file);
}

trn_status trn_png_write_texture(trn_context *context, const int32_t size[2], trn_array pixels,
                                 trn_array *file) {
  return write_bytes(context, size, TEXTURE, pixels, file);
}

trn_status trn_png_write_grey(trn_context *context, const int32_t size[2], trn_array pixels,
                              trn_array *file) {
  return write_bytes(context, size, GREY, pixels, file);
}
