/* Turns a map tile's heights into colours. */
#include "field/view.h"
#include "image/png.h"
#include "terrane/warp.h"

enum { TOP_COLOR = 0xffffff };

typedef struct painter {
  const double *metres;
  size_t channels;
  bool is_terrarium;
} painter;

trn_status trn_map_tile_check(trn_context *context, trn_array metres, int32_t size) {
  if (size < 1 || size > TRN_MAX_MAP_TILE)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "tileSize", "must be from 1 to 1024, but is %d.", size);
  return trn_array_expect(context, "heights", metres, (size_t)size * (size_t)size, 1, "pixel");
}

static trn_status paint_rows(trn_context *context, const void *source, trn_rect rows, void *pixels) {
  const painter *with = source;
  const double *metres = with->metres + (size_t)rows.z0 * trn_rect_width(rows);
  double lowest = with->is_terrarium ? -32768 : -10000, per_metre = with->is_terrarium ? 256 : 10;
  uint8_t *bytes = pixels;
  for (size_t i = 0, count = trn_rect_samples(rows); i < count; i++, bytes += with->channels) {
    double color = floor((metres[i] - lowest) * per_metre + 0.5);
    if (!(color >= 0 && color <= TOP_COLOR)) {
      return TRN_ADVISE(context, TRN_VALUE_OUT_OF_RANGE,
                        fabs(metres[i]) < 32767 ? "Set {encoding} to \"terrarium\"." : NULL,
                        "%s holds heights from %.0f to %.0f m, but one is %g m.",
                        with->is_terrarium ? "Terrarium" : "Terrain-RGB", lowest,
                        lowest + TOP_COLOR / per_metre, metres[i]);
    }
    /* Without an alpha, the next pixel overwrites the fourth byte. */
    uint32_t rgba = __builtin_bswap32((uint32_t)color << 8 | UINT8_MAX);
    memcpy(bytes, &rgba, sizeof rgba);
  }
  return TRN_OK;
}

trn_status trn_map_tile_encode(trn_context *context, trn_array metres, int32_t size, trn_format encoding,
                               bool as_png, trn_array *bytes) {
  const int32_t sides[2] = {size, size};
  painter with = {.channels = as_png ? 3 : 4, .is_terrarium = encoding == TRN_FORMAT_TERRARIUM};
  TRN_TRY(trn_map_tile_check(context, metres, size));
  TRN_TRY(trn_array_load(context, metres, (void *)&with.metres));
  if (as_png) return trn_png_write_rgb(context, sides, paint_rows, &with, bytes);
  uint32_t *pixels;
  TRN_TRY(TRN_SCRATCH(context, pixels, metres.length));
  TRN_TRY(paint_rows(context, &with, trn_rect_whole(sides), pixels));
  *bytes = (trn_array){0};
  return trn_array_store(context, TRN_U8, pixels, 4 * metres.length, bytes);
}
