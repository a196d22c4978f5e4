/* Reading and writing PNG a row at a time. Rows are in the file's own layout: packed, and big-endian. */
#ifndef TERRANE_IMAGE_PNG_H
#define TERRANE_IMAGE_PNG_H

#include "base/bytes.h"
#include "terrane/image.h"

/* The bits of a colour type. */
enum { TRN_PNG_INDEXED = 1, TRN_PNG_COLOR = 2, TRN_PNG_ALPHA = 4 };

/* Ancillary, private, and unsafe to copy: an editor that changes the pixels must drop it. */
#define TRN_PNG_GRID_CHUNK "teRN"

/* Rows that are unfiltered together. */
enum { TRN_PNG_BAND = 32 };

typedef struct trn_extent {
  size_t start, end;
} trn_extent;

typedef struct trn_png {
  trn_array file;
  int32_t width, height, depth, color_type, channels;
  bool interlaced;
  size_t row_bytes;
  uint8_t palette[256][4]; /* RGBA */
  size_t palette_size;
  bool has_key; /* pixels equal to `key` are transparent */
  uint16_t key[3];
  trn_cursor grid;        /* the grid chunk, if there is one */
  trn_extent critical[3]; /* the signature with IHDR, PLTE, and the IDAT chunks */
  uint8_t *stream;        /* the zlib stream of the IDAT chunks */
  size_t stream_length;

  uint8_t *image; /* all rows; each after its filter byte if `band` is set */
  uint8_t *band, *columns;
  int32_t next_row;
} trn_png;

/* Reads the chunks, and checks their order, their CRCs and the limits. */
trn_status trn_png_open(trn_context *context, trn_array file, trn_png *png);
/* Inflates the image, after which nothing can fail. Interlaced files go on to libspng. */
trn_status trn_png_start(trn_context *context, trn_png *png);
/* Decodes the whole of an opened file into `image`, with libspng and zlib alone. */
trn_status trn_png_start_libspng(trn_context *context, trn_png *png);
/* The next row, with a vector's slack after it, until the one after is asked for. */
const uint8_t *trn_png_next_row(trn_png *png);

/* Bytes of a row in `band`, and vectors in `columns`. */
size_t trn_png_band_pitch(const trn_png *png);

/* A pixel as 16-bit red, green, blue and alpha. False for an index past the palette. */
bool trn_png_pixel(const trn_png *png, const uint8_t *row, size_t x, uint16_t rgba[4]);
/* `trn_png_pixel` in the row that was last taken. TRN_PNG_CORRUPT for an index past the palette. */
trn_status trn_png_checked_pixel(trn_context *context, const trn_png *png, const uint8_t *row, size_t x,
                                 uint16_t rgba[4]);
/* The first channel of a file that is not indexed, scaled to 16 bits. `samples` needs its slack. */
void trn_png_first_channel(const trn_png *png, const uint8_t *row, uint16_t *samples);

/* Gives the pixels of whole rows; `pixels` has its slack. */
typedef trn_status (*trn_png_rows)(trn_context *context, const void *source, trn_rect rows, void *pixels);
/* Writes 16-bit grey from codes, with a grid chunk if `grid` has any bytes. */
trn_status trn_png_write(trn_context *context, const int32_t size[2], trn_png_rows rows, const void *source,
                         trn_cursor grid, trn_array *file);
/* The same from the heights of a field that has no holes. */
trn_status trn_png_write_field(trn_context *context, const trn_field *field, trn_cursor grid,
                               trn_array *file);
/* Writes 8-bit RGBA from a U8 array of four values a pixel. */
trn_status trn_png_write_rgba(trn_context *context, const int32_t size[2], trn_array pixels, trn_array *file);
/* The same, with settings that suit a texture. */
trn_status trn_png_write_texture(trn_context *context, const int32_t size[2], trn_array pixels,
                                 trn_array *file);
/* Writes 8-bit grey from a U8 array. */
trn_status trn_png_write_grey(trn_context *context, const int32_t size[2], trn_array pixels, trn_array *file);
/* Writes 8-bit RGB. `rows` gives three bytes a pixel. */
trn_status trn_png_write_rgb(trn_context *context, const int32_t size[2], trn_png_rows rows,
                             const void *source, trn_array *file);

#endif
