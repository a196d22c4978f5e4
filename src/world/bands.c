/* A map in a tile's file: bands of rows that are coded apart, so that a save recodes only those that changed.
 *
 * Each band costs a few bytes and a little time to decode. So the low levels, which hold nearly all of a
 * world's bytes, have one, and the high levels, which nearly every save rewrites, have many. */
#include "base/simd.h"
#include "mesh/weights.h"
#include "pack/block.h"
#include "pack/paint.h"
#include "pack/plane.h"
#include "pack/records.h"
#include "terrane/water.h"
#include "world/files.h"

enum { MOST_BANDS = 16, GREEN = 1, DIFFERENCE_BIAS = 256 };
static const int32_t DRY = INT32_MIN;

static uint32_t bands_of(int32_t level) {
  return level < 2 ? 1 : level == 2 ? 4 : MOST_BANDS;
}

/* The last band also has the last row. */
static trn_rect band_rect(const trn_world_lattice *lattice, uint32_t bands, uint32_t band) {
  int32_t cells = lattice->tile_cells, rows = cells / (int32_t)bands, first = (int32_t)band * rows;
  return (trn_rect){0, first, cells, band + 1 == bands ? cells : first + rows - 1};
}

/* ---- Planes of 16-bit codes ---- */

typedef struct plane {
  uint16_t *codes;
  int32_t resolution[2];
} plane;

static trn_status reserve_plane(trn_context *context, trn_rect band, plane *made) {
  *made = (plane){NULL, {(int32_t)trn_rect_width(band), (int32_t)trn_rect_rows(band)}};
  return TRN_SCRATCH(context, made->codes, trn_rect_samples(band));
}

static uint16_t *row_of(const plane *of, trn_rect rect, int32_t z) {
  return of->codes + (size_t)z * (size_t)of->resolution[TRN_X] + rect.x0;
}

static trn_status load_block(trn_context *context, void *owner, trn_rect rect, uint16_t *codes) {
  (void)context;
  for (int32_t z = rect.z0; z <= rect.z1; z++, codes += trn_rect_width(rect))
    memcpy(codes, row_of(owner, rect, z), trn_rect_width(rect) * sizeof *codes);
  return TRN_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): its type is `trn_plane_access`
static trn_status store_block(trn_context *context, void *owner, trn_rect rect, uint16_t *codes) {
  (void)context;
  for (int32_t z = rect.z0; z <= rect.z1; z++, codes += trn_rect_width(rect))
    memcpy(row_of(owner, rect, z), codes, trn_rect_width(rect) * sizeof *codes);
  return TRN_OK;
}

/* Looking for a palette takes longer than coding a narrow band does, and one would seldom pay there. */
static trn_status put_plane(trn_writer *writer, plane *from) {
  const int32_t *resolution = from->resolution;
  if (resolution[TRN_X] == resolution[TRN_Z]) return trn_put_plane(writer, resolution, load_block, from);
  trn_cursor bytes;
  trn_code_block block = {from->codes, (size_t)resolution[TRN_X], (size_t)resolution[TRN_Z]};
  /* Fitting to all of so few would be most of the work. */
  block.fitted = block.width * block.rows / 8;
  TRN_TRY(trn_block_encode(writer->sink.context, &block, &bytes));
  const uint16_t one_block_and_no_palette[4] = {(uint16_t)block.width, (uint16_t)block.rows};
  trn_put(writer, one_block_and_no_palette, sizeof one_block_and_no_palette);
  trn_put_sized(writer, bytes.at, bytes.left);
  return TRN_OK;
}

static trn_status take_plane(trn_section *section, trn_rect band, plane *to) {
  TRN_TRY(reserve_plane(section->context, band, to));
  return trn_take_plane(section, to->resolution, store_block, to);
}

/* ---- Heights ----
 *
 * A code is `least + stride * n`. The low 16 bits of n are one plane, and any more are another. Ground that
 * is steep and smooth then still has small residuals, except along the few lines where the low bits wrap. */

typedef struct wide_header {
  int32_t least;
  uint32_t stride, planes;
} wide_header;

TRN_KERNEL void find_extremes(const int32_t *codes, size_t count, int32_t *least, int32_t *most) {
  v128 sign = v_u32(1U << 31), low = v_xor(v_u32((uint32_t)codes[0]), sign), high = low;
  for (size_t i = 0; i < count; i += 4) {
    v128 four = v_xor(v_load(codes + (i + 4 > count ? count - 4 : i)), sign);
    low = v_min_u32(low, four);
    high = v_max_u32(high, four);
  }
  int32_t lows[4], highs[4];
  v_store(lows, v_xor(low, sign));
  v_store(highs, v_xor(high, sign));
  *least = trn_min(trn_min(lows[0], lows[1]), trn_min(lows[2], lows[3]));
  *most = trn_max(trn_max(highs[0], highs[1]), trn_max(highs[2], highs[3]));
}

static uint32_t common_stride(const int32_t *codes, size_t count, int32_t least) {
  uint32_t stride = 0;
  for (size_t i = 0; i < count && stride != 1; i++) {
    for (uint32_t other = (uint32_t)(codes[i] - least), rest; other != 0; other = rest) {
      rest = stride % other;
      stride = other;
    }
  }
  return stride ? stride : 1;
}

/* Samples that are not in the world take the first code that is, which costs nothing and widens no range. */
static trn_status level_the_rest(trn_context *context, const trn_world_lattice *lattice,
                                 const trn_world_tile *tile, trn_rect band, int32_t *codes) {
  if (!tile->maps[TRN_TILE_HOLES].handle) return TRN_OK;
  uint8_t *holes;
  TRN_TRY(trn_tile_map_load(context, lattice, tile, TRN_TILE_HOLES, band, &holes));
  size_t count = trn_rect_samples(band), first = 0;
  if (!trn_any_nonzero(holes, count)) return TRN_OK;
  for (int32_t z = band.z0, i = 0; tile->level == 0 && z <= band.z1; z++) {
    for (int32_t x = 0; x <= band.x1; x++) holes[i++] = trn_rect_has(tile->rect, x, z) ? 0 : TRN_NO_LEAF;
  }
  while (first < count && holes[first] == TRN_NO_LEAF) first++;
  int32_t code = first < count ? codes[first] : 0;
  for (size_t i = 0; i < count; i++) codes[i] = holes[i] == TRN_NO_LEAF ? code : codes[i];
  return TRN_OK;
}

TRN_KERNEL void split_codes(const int32_t *codes, size_t count, int32_t least, int shift, uint16_t *half) {
  v128 from = v_u32((uint32_t)least), mask = v_u32(UINT16_MAX);
  for (size_t i = 0; i < count; i += 8) {
    v_store(half + i, v_i32_to_u16(v_and(v_right_u32(v_sub32(v_load(codes + i), from), shift), mask),
                                   v_and(v_right_u32(v_sub32(v_load(codes + i + 4), from), shift), mask)));
  }
}

static trn_status put_heights(trn_writer *writer, trn_rect band, int32_t *codes) {
  size_t count = trn_rect_samples(band);
  int32_t least, most;
  find_extremes(codes, count, &least, &most);
  uint32_t stride = common_stride(codes, count, least);
  wide_header header = {least, stride, (uint32_t)(most - least) / stride > UINT16_MAX ? 2 : 1};
  trn_put(writer, &header, sizeof header);
  for (size_t i = 0; stride > 1 && i < count; i++) codes[i] = least + (codes[i] - least) / (int32_t)stride;
  plane half;
  TRN_TRY(reserve_plane(writer->sink.context, band, &half));
  for (uint32_t i = 0; i < header.planes; i++) {
    split_codes(codes, count, least, 16 * (int)i, half.codes);
    TRN_TRY(put_plane(writer, &half));
  }
  return TRN_OK;
}

/* Makes heights of the blocks of a band's last plane as they are decoded, while they are in the cache. */
typedef struct joining {
  const trn_section *section;
  const trn_world_lattice *lattice;
  wide_header header;
  plane low;      /* only if there are two */
  float *heights; /* the band's */
} joining;

TRN_INLINE v128 four_heights(v128 n, v128 least, v128 stride, v128 steps) {
  return v_div_f32(v_i32_to_f32(v_add32(least, v_mul32(n, stride))), steps);
}

/* Returns the greatest n. The last vector overlaps the one before, so there must be eight or more. */
TRN_KERNEL uint32_t join_codes(const joining *work, const uint16_t *low, const uint16_t *high, size_t count,
                               float *heights) {
  v128 least = v_u32((uint32_t)work->header.least - (uint32_t)work->lattice->bias),
       stride = v_u32(work->header.stride), steps = v_f32((float)work->lattice->steps), most = v_zero();
  for (size_t next = 0; next < count; next += 8) {
    size_t i = trn_min_size(next, count - 8);
    v128 lows = v_load(low + i), highs = high ? v_load(high + i) : v_zero();
    v128 first = v_zip_low16(lows, highs), second = v_zip_high16(lows, highs);
    most = v_max_u32(most, v_max_u32(first, second));
    v_store(heights + i, four_heights(first, least, stride, steps));
    v_store(heights + i + 4, four_heights(second, least, stride, steps));
  }
  uint32_t lanes[4], greatest = 0;
  v_store(lanes, most);
  for (int i = 0; i < 4; i++) greatest = lanes[i] > greatest ? lanes[i] : greatest;
  return greatest;
}

// NOLINTNEXTLINE(readability-non-const-parameter): its type is `trn_plane_access`
static trn_status join_block(trn_context *context, void *owner, trn_rect rect, uint16_t *codes) {
  (void)context;
  const joining *work = owner;
  size_t side = trn_tile_side(work->lattice), start = (size_t)rect.z0 * side;
  if (trn_rect_width(rect) != side)
    return trn_section_refuse(work->section, "has a block that is narrower than the tile");
  const uint16_t *low = work->low.codes ? work->low.codes + start : codes;
  uint32_t most =
      join_codes(work, low, work->low.codes ? codes : NULL, trn_rect_samples(rect), work->heights + start);
  double least = (double)work->header.least - work->lattice->bias;
  if (least >= work->lattice->lowest && least + (double)most * work->header.stride <= work->lattice->highest)
    return TRN_OK;
  return trn_section_refuse(work->section, "has a height that is off the lattice");
}

static trn_status take_heights(trn_section *section, const trn_world_lattice *lattice, trn_rect band,
                               void *samples) {
  joining work = {section, lattice, .heights = samples};
  TRN_TRY(trn_take(section, &work.header, sizeof work.header));
  if (work.header.planes < 1 || work.header.planes > 2)
    return trn_section_refuse(section, "must have one plane or two");
  if (work.header.planes == 2) TRN_TRY(take_plane(section, band, &work.low));
  return trn_take_plane(section, (int32_t[]){band.x1 + 1, band.z1 - band.z0 + 1}, join_block, &work);
}

/* ---- Water ---- */

static trn_status put_water(trn_writer *writer, const trn_world_lattice *lattice, size_t count,
                            const float *levels) {
  int32_t *codes;
  TRN_TRY(TRN_SCRATCH(writer->sink.context, codes, count));
  trn_heights_to_lattice(lattice, levels, count, codes);
  for (size_t i = 0; i < count; i++) codes[i] = levels[i] == -1 ? DRY : codes[i];
  return trn_put_records(writer, codes, count, sizeof *codes);
}

static trn_status take_water(trn_section *section, const trn_world_lattice *lattice, size_t count,
                             float *levels) {
  int32_t *codes;
  TRN_TRY(TRN_SCRATCH(section->context, codes, count));
  TRN_TRY(trn_take_records(section, codes, count, sizeof *codes));
  for (size_t i = 0; i < count; i++) {
    int64_t code = (int64_t)codes[i] - lattice->bias;
    if (codes[i] != DRY && (code < lattice->lowest || code > lattice->highest))
      return trn_section_refuse(section, "has a level that is off the lattice");
    levels[i] = codes[i] == DRY ? -1 : trn_wet_level((float)code / (float)lattice->steps);
  }
  return TRN_OK;
}

/* ---- Colours and weights, as in a .terrane file: green goes first, and red and blue as differences ---- */

static size_t nth_channel(size_t channels, size_t n) {
  return channels == 3 && n < 2 ? 1 - n : n;
}

static int32_t reference_of(const uint8_t *pixel, size_t channels, size_t channel) {
  return channels != 3 || channel == GREEN ? 0 : pixel[GREEN] - DIFFERENCE_BIAS;
}

static trn_status put_pixels(trn_writer *writer, trn_rect band, size_t channels, const uint8_t *pixels) {
  plane one;
  TRN_TRY(reserve_plane(writer->sink.context, band, &one));
  for (size_t n = 0; n < channels; n++) {
    size_t channel = nth_channel(channels, n), count = trn_rect_samples(band);
    const uint8_t *pixel = pixels;
    for (size_t i = 0; i < count; i++, pixel += channels)
      one.codes[i] = (uint16_t)(pixel[channel] - reference_of(pixel, channels, channel));
    TRN_TRY(put_plane(writer, &one));
  }
  return TRN_OK;
}

static trn_status take_pixels(trn_section *section, trn_rect band, size_t channels, uint8_t *pixels) {
  for (size_t n = 0; n < channels; n++) {
    size_t channel = nth_channel(channels, n), count = trn_rect_samples(band);
    plane one;
    TRN_TRY(take_plane(section, band, &one));
    uint8_t *pixel = pixels;
    for (size_t i = 0; i < count; i++, pixel += channels)
      pixel[channel] = (uint8_t)(one.codes[i] + reference_of(pixel, channels, channel));
  }
  return TRN_OK;
}

/* ---- Any map ---- */

trn_status trn_tile_map_is_blank(trn_context *context, const trn_world_lattice *lattice,
                                 const trn_world_tile *tile, int map, bool *is_blank) {
  *is_blank = !tile->maps[map].handle;
  if (*is_blank || map == TRN_TILE_HEIGHTS) return TRN_OK;
  /* Paint is in the one section or in the other. */
  if (map >= TRN_TILE_WEIGHTS) {
    *is_blank = trn_names_first_layers(context, tile->maps[TRN_TILE_WEIGHT_LAYERS]) ==
                (map == TRN_TILE_WEIGHT_LAYERS);
    if (*is_blank || map == TRN_TILE_WEIGHT_LAYERS) return TRN_OK;
  }
  void *samples;
  size_t count = trn_tile_samples(lattice), same = 0;
  TRN_TRY(trn_tile_map_load(context, lattice, tile, map, trn_tile_whole(lattice), (void *)&samples));
  if (map == TRN_TILE_WATER) {
    while (same < count && ((const float *)samples)[same] == -1) same++;
  } else {
    count *= TRN_MAP_SHAPES[map].channels;
    while (same < count && ((const uint8_t *)samples)[same] == TRN_MAP_SHAPES[map].blank[0]) same++;
  }
  *is_blank = same == count;
  return TRN_OK;
}

static trn_surface paint_of(const trn_world_tile *tile) {
  return (trn_surface){.weights = tile->maps[TRN_TILE_WEIGHTS],
                       .weight_layers = tile->maps[TRN_TILE_WEIGHT_LAYERS]};
}

static trn_status put_samples(trn_writer *writer, const trn_world_lattice *lattice,
                              const trn_world_tile *tile, int map, trn_rect band) {
  trn_context *context = writer->sink.context;
  size_t count = trn_rect_samples(band), channels = TRN_MAP_SHAPES[map].channels;
  const trn_surface paint = paint_of(tile);
  if (map == TRN_TILE_WEIGHT_LAYERS)
    return trn_put_paint(writer, &paint, (int32_t[]){band.x1 + 1, band.x1 + 1}, band);
  void *samples;
  TRN_TRY(trn_tile_map_load(context, lattice, tile, map, band, (void *)&samples));
  if (map == TRN_TILE_WATER) return put_water(writer, lattice, count, samples);
  if (channels > 1) return put_pixels(writer, band, channels, samples);
  if (map != TRN_TILE_HEIGHTS) return trn_put_records(writer, samples, count, 1);
  trn_heights_to_lattice(lattice, samples, count, samples);
  TRN_TRY(level_the_rest(context, lattice, tile, band, samples));
  return put_heights(writer, band, samples);
}

static trn_status put_band(trn_writer *writer, const trn_world_lattice *lattice, const trn_world_tile *tile,
                           int map, trn_rect band) {
  trn_sink *sink = &writer->sink;
  trn_put_u32(writer, 0);
  size_t start = sink->length;
  TRN_TRY(put_samples(writer, lattice, tile, map, band));
  TRN_TRY(sink->status);
  uint32_t length = (uint32_t)(sink->length - start);
  trn_array_write(sink->context, sink->bytes, start - sizeof length, sizeof length, &length);
  return TRN_OK;
}

trn_status trn_put_map(trn_writer *writer, const trn_world_lattice *lattice, const trn_world_tile *tile,
                       int map, trn_section *earlier, trn_rect changed) {
  trn_context *context = writer->sink.context;
  uint32_t bands = bands_of(tile->level), earlier_bands = 0;
  if (earlier) TRN_TRY(trn_take(earlier, &earlier_bands, sizeof earlier_bands));
  trn_put_u32(writer, bands);
  trn_mark mark = context->scratch;
  for (uint32_t i = 0; i < bands; i++) {
    trn_rect band = band_rect(lattice, bands, i);
    trn_cursor kept = {0};
    if (earlier && earlier_bands == bands) TRN_TRY(trn_take_sized(earlier, 0, &kept));
    if (kept.at && (trn_rect_is_empty(changed) || changed.z1 < band.z0 || changed.z0 > band.z1)) {
      trn_put_sized(writer, kept.at, kept.left);
    } else {
      TRN_TRY(put_band(writer, lattice, tile, map, band));
    }
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}

static trn_status take_samples(trn_section *section, const trn_world_lattice *lattice,
                               const trn_world_tile *tile, int map, trn_rect band, void *samples) {
  size_t count = trn_rect_samples(band), channels = TRN_MAP_SHAPES[map].channels;
  const trn_surface paint = paint_of(tile);
  if (map == TRN_TILE_WEIGHT_LAYERS)
    return trn_take_paint(section, &paint, (int32_t[]){band.x1 + 1, band.x1 + 1}, band);
  if (map == TRN_TILE_HEIGHTS) return take_heights(section, lattice, band, samples);
  if (map == TRN_TILE_WATER) return take_water(section, lattice, count, samples);
  return channels > 1 ? take_pixels(section, band, channels, samples)
                      : trn_take_records(section, samples, count, 1);
}

/* Its bands go straight into both of its maps. */
static trn_status make_paint(trn_section *section, const trn_world_lattice *lattice, trn_world_tile *tile) {
  trn_surface paint;
  if (tile->maps[TRN_TILE_WEIGHTS].handle) return trn_section_refuse(section, "has paint that WGHT has too");
  TRN_TRY(trn_weights_create(section->context, trn_tile_samples(lattice), &paint));
  tile->maps[TRN_TILE_WEIGHTS] = paint.weights;
  tile->maps[TRN_TILE_WEIGHT_LAYERS] = paint.weight_layers;
  return TRN_OK;
}

trn_status trn_take_map(trn_section *section, const trn_world_lattice *lattice, trn_world_tile *tile,
                        int map) {
  trn_context *context = section->context;
  trn_mark start = context->scratch;
  size_t bytes = TRN_MAP_SHAPES[map].bytes;
  uint32_t bands;
  uint8_t *samples;
  TRN_TRY(trn_take(section, &bands, sizeof bands));
  if (bands == 0 || bands > MOST_BANDS || (bands & (bands - 1)) != 0)
    return trn_section_refuse(section, "must have 1, 2, 4, 8 or 16 bands");
  TRN_TRY(trn_scratch(context, trn_tile_samples(lattice), bytes, &samples));
  if (map == TRN_TILE_WEIGHT_LAYERS) TRN_TRY(make_paint(section, lattice, tile));
  trn_mark mark = context->scratch;
  for (uint32_t i = 0; i < bands; i++) {
    trn_rect band = band_rect(lattice, bands, i);
    uint32_t length;
    TRN_TRY(trn_take(section, &length, sizeof length));
    size_t from = section->at;
    TRN_TRY(take_samples(section, lattice, tile, map, band,
                         samples + (size_t)band.z0 * trn_tile_side(lattice) * bytes));
    if (section->at - from != length) return trn_section_refuse(section, "has a band of the wrong length");
    trn_scratch_rewind(context, mark);
  }
  if (map != TRN_TILE_WEIGHT_LAYERS)
    TRN_TRY(trn_tile_map_store(context, lattice, tile, map, trn_tile_whole(lattice), samples));
  trn_scratch_rewind(context, start);
  return TRN_OK;
}
