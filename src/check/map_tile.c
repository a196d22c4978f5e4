/* A web map tile's file: what its pixels are, and the order of the rules on them. */
#include "check/map_tile.h"

#include "image/webp.h"

/* Reds that lie further apart are 16 km of Terrarium, or 400 km of Terrain-RGB. */
enum { WIDEST_REDS = 64, SMALLEST_MARKED = 16 };

/* The codes of PNG16 come as the pixels' values. */
static trn_status decode(trn_context *context, trn_array file, trn_pixels *pixels, bool *is_png16,
                         bool *lossy) {
  char head[4] = {0};
  if (file.length >= sizeof head) trn_array_read(context, file, 0, sizeof head, head);
  if (memcmp(head, "RIFF", sizeof head) == 0) return trn_pixels_of_webp(context, file, pixels, lossy);
  trn_png png;
  TRN_TRY(trn_png_open(context, file, &png));
  TRN_TRY(trn_png_start(context, &png));
  *is_png16 = png.depth == 16 && !(png.color_type & TRN_PNG_COLOR);
  if (!*is_png16) return trn_pixels_of_png(context, &png, pixels);
  uint16_t *codes;
  *pixels = (trn_pixels){{png.width, png.height}};
  TRN_TRY(TRN_SCRATCH(context, codes, (size_t)png.width));
  TRN_TRY(TRN_SCRATCH(context, pixels->values, (size_t)png.width * (size_t)png.height));
  for (uint32_t *to = pixels->values; png.next_row < png.height;) {
    trn_png_first_channel(&png, trn_png_next_row(&png), codes);
    for (int32_t x = 0; x < png.width; x++) *to++ = codes[x];
  }
  return TRN_OK;
}

/* Heights that are not Earth's are in the encoding that is stated. False for a picture. */
static bool read_colors(const trn_checker *checker, trn_format stated, trn_pixels *pixels,
                        trn_map_sheet *tile, trn_format *found) {
  int32_t red[2], voids = 0, first = 0;
  trn_pixels_red_range(pixels, red);
  /* The name says that they are meant as heights. */
  trn_format encoding = trn_pixels_format(pixels, "terrarium");
  if (encoding == TRN_FORMAT_TERRAIN_RGB || encoding == TRN_FORMAT_TERRARIUM) {
    *found = encoding;
  } else if (red[0] <= red[1] && (!stated || stated == TRN_FORMAT_PNG || red[1] - red[0] > WIDEST_REDS)) {
    TRN_REPORT(checker, NOT_HEIGHTS, red[0], red[1]);
    return false;
  }
  trn_raster raster;
  trn_rgb_raster(pixels, *found ? *found : stated, &raster);
  tile->offset = raster.offset;
  tile->scale = raster.scale;
  for (int32_t *numbers = (int32_t *)pixels->values, i = tile->size * tile->size; i-- > 0;) {
    if (numbers[i] > 0) continue;
    numbers[i] = -1;
    voids++;
    first = i;
  }
  if (voids) TRN_REPORT_AT(checker, VOID_PIXELS, first % tile->size, first / tile->size, voids, tile->offset);
  return true;
}

/* By the rule for heightmaps, on codes that span the tile's own range. */
static trn_status check_spikes(const trn_checker *checker, const trn_map_sheet *tile, double width) {
  trn_sheet sheet = {{tile->size, tile->size}};
  size_t count = trn_sheet_samples(&sheet);
  int32_t low = INT32_MAX, high = 0, shift = 0;
  for (size_t i = 0; i < count; i++) {
    if (tile->numbers[i] >= 0) low = trn_min(low, tile->numbers[i]);
    high = trn_max(high, tile->numbers[i]);
  }
  if (((double)high - low) * tile->scale <= width / tile->size) return TRN_OK;
  while ((high - low) >> shift > TRN_TOP_CODE) shift++;
  uint8_t *holes;
  TRN_TRY(TRN_SCRATCH(checker->context, sheet.codes, count));
  TRN_TRY(TRN_SCRATCH(checker->context, holes, count));
  uint16_t code = 0;
  for (size_t i = 0; i < count; i++) {
    holes[i] = tile->numbers[i] < 0;
    if (!holes[i]) code = (uint16_t)((tile->numbers[i] - low) >> shift);
    sheet.codes[i] = code;
  }
  sheet.holes = holes;
  sheet.gauge = (trn_gauge){tile->offset + low * tile->scale, tile->scale * (1 << shift) * TRN_TOP_CODE,
                            width / tile->size, true};
  trn_probe probe = trn_sheet_probe(&sheet);
  trn_sheet_set_leap(&sheet, &probe);
  trn_check_spikes(checker, &sheet);
  return TRN_OK;
}

trn_status trn_check_map_tile(const trn_checker *checker, const trn_map_rules *rules, trn_array file,
                              trn_map_digest *digest) {
  trn_context *context = checker->context;
  trn_pixels pixels;
  bool is_png16 = false, lossy = false;
  *digest = (trn_map_digest){0};
  trn_status status = decode(context, file, &pixels, &is_png16, &lossy);
  if (status != TRN_OK) return trn_report_unread(checker, TRN_CHECK_TILE_CORRUPT, file, status);
  int32_t size = pixels.resolution[TRN_X];
  if (size != pixels.resolution[TRN_Z] || size < 2) {
    TRN_REPORT(checker, TILE_NOT_SQUARE, size, pixels.resolution[TRN_Z]);
    return TRN_OK;
  }
  digest->size = size;
  trn_check_color_chunks(checker, file);
  if (lossy) {
    /* Its noise would set off every other rule. */
    TRN_REPORT(checker, LOSSY_TILE, 0);
    return TRN_OK;
  }
  trn_map_sheet tile = {size, (const int32_t *)pixels.values, rules->base, rules->height / TRN_TOP_CODE};
  if (is_png16) {
    digest->encoding = TRN_FORMAT_PNG;
  } else if (!read_colors(checker, rules->encoding, &pixels, &tile, &digest->encoding) ||
             trn_check_carries(checker, &tile)) {
    return TRN_OK;
  }
  if (size < SMALLEST_MARKED) return TRN_OK;
  TRN_TRY(check_spikes(checker, &tile, rules->width));
  trn_map_mark marks[TRN_STRIPS * TRN_STRIP_MARKS];
  trn_map_mark_all(&tile, marks);
  return trn_array_store(context, TRN_F32, marks, 2 * (size_t)TRN_STRIPS * TRN_STRIP_MARKS, &digest->strips);
}
