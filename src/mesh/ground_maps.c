/* The ground is judged at spots, a row at a time, by the rules that paint a vertex. At level 0 each spot is a
 * texel. Above it, a texel is the mean of the spots within half a texel of it. */
#include "terrane/ground_maps.h"

#include "base/simd.h"
#include "mesh/build.h"
#include "mesh/shares.h"
#include "mesh/weights.h"

enum {
  /* Spots from one texel to the next. With more samples than that between them, not all are looked at. */
  MOST_SPOTS = 4,
  BAND_ROWS = 34,
  TINT_MASK = (1 << TRN_TINT_BITS) - 1,
  NO_TINT = TRN_TINT_OF_ONE | TRN_TINT_OF_ONE << TRN_TINT_BITS | TRN_TINT_OF_ONE << 2 * TRN_TINT_BITS,
  BLANK_COLOR = 128,
};

_Static_assert(sizeof(trn_ground_texel) == sizeof(v128), "a texel is handled as one vector");

/* ---- A band of samples, gathered from the pieces ---- */

typedef struct band {
  trn_rect rect;
  float *heights; /* NaN where there is no ground */
  /* Each is NULL if no piece has any. */
  uint8_t *holes, *colors;
  uint32_t *splats, *splat_layers;
  trn_type color_type;
} band;

static trn_status expect(trn_context *context, const char *name, trn_array array, size_t count, size_t each) {
  return array.handle ? trn_array_expect(context, name, array, count, each, "sample") : TRN_OK;
}

static trn_status make_band(trn_context *context, const trn_ground_source *source, size_t samples, band *b) {
  TRN_TRY(TRN_SCRATCH(context, b->heights, samples));
  for (const trn_ground_piece *own = source->pieces; own < source->pieces + source->piece_count; own++) {
    TRN_TRY(trn_resolution_check(context, own->resolution));
    size_t count = trn_rect_samples(trn_rect_whole(own->resolution));
    TRN_TRY(trn_array_expect(context, "heights", own->heights, count, 1, "sample"));
    TRN_TRY(expect(context, "holes", own->holes, count, 1));
    TRN_TRY(expect(context, "colors", own->colors, count, 3));
    TRN_TRY(expect(context, "surface.weights", own->weights, count, TRN_WEIGHED_LAYERS));
    TRN_TRY(expect(context, "surface.weightLayers", own->weight_layers, count, TRN_WEIGHED_LAYERS));
    if (own->holes.handle && !b->holes) TRN_TRY(TRN_SCRATCH(context, b->holes, samples));
    if (own->weights.handle && !b->splats) TRN_TRY(TRN_SCRATCH(context, b->splats, samples));
    if (own->weights.handle && own->weight_layers.handle && !b->splat_layers)
      TRN_TRY(TRN_SCRATCH(context, b->splat_layers, samples));
    if (!own->colors.handle) continue;
    if (b->colors && b->color_type != own->colors.type)
      return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "colors", "must be of one type in every piece.");
    b->color_type = own->colors.type;
    if (!b->colors) TRN_TRY(trn_scratch(context, samples, 3 * trn_type_size(b->color_type), &b->colors));
  }
  return TRN_OK;
}

/* Copies what a piece has of one of the band's maps. Without that array, it has `blank` in each four bytes.
 */
static void read_part(trn_context *context, const trn_ground_piece *piece, trn_array array, const band *b,
                      void *map, size_t sample_bytes, uint32_t blank) {
  const int32_t *first = piece->first;
  trn_rect part = {trn_max(b->rect.x0 - first[TRN_X], 0), trn_max(b->rect.z0 - first[TRN_Z], 0),
                   trn_min(b->rect.x1 - first[TRN_X], piece->resolution[TRN_X] - 1),
                   trn_min(b->rect.z1 - first[TRN_Z], piece->resolution[TRN_Z] - 1)};
  if (!map || trn_rect_is_empty(part)) return;
  size_t pitch = trn_rect_width(b->rect) * sample_bytes, bytes = trn_rect_width(part) * sample_bytes;
  uint8_t *to = (uint8_t *)map + (size_t)(part.z0 + first[TRN_Z] - b->rect.z0) * pitch +
                (size_t)(part.x0 + first[TRN_X] - b->rect.x0) * sample_bytes;
  if (array.handle) {
    size_t size = trn_type_size(array.type);
    trn_span span = trn_rect_span(part, piece->resolution, sample_bytes / size);
    span.core_stride = pitch / size;
    context->host.read(context, array, span, to);
    return;
  }
  for (size_t i = 0; i < bytes; i++) to[i] = (uint8_t)(blank >> 8 * (i % 4));
  for (size_t row = 1; row < trn_rect_rows(part); row++) memcpy(to + row * pitch, to, bytes);
}

static void load_band(trn_context *context, const trn_ground_source *source, band *b) {
  const uint32_t float_of_one = 0x3f800000;
  size_t samples = trn_rect_samples(b->rect), color_bytes = 3 * trn_type_size(b->color_type);
  memset(b->heights, 0xff, samples * sizeof *b->heights);
  if (b->holes) memset(b->holes, 0, samples);
  if (b->colors) memset(b->colors, 0, samples * color_bytes);
  if (b->splats) memset(b->splats, 0, samples * sizeof *b->splats);
  if (b->splat_layers) memset(b->splat_layers, 0, samples * sizeof *b->splat_layers);
  for (const trn_ground_piece *own = source->pieces; own < source->pieces + source->piece_count; own++) {
    read_part(context, own, own->heights, b, b->heights, sizeof(float), 0);
    read_part(context, own, own->holes, b, b->holes, 1, 0);
    read_part(context, own, own->colors, b, b->colors, color_bytes,
              b->color_type == TRN_U8 ? BLANK_COLOR * 0x01010101U : float_of_one);
    read_part(context, own, own->weights, b, b->splats, sizeof(uint32_t), 0);
    read_part(context, own, own->weight_layers, b, b->splat_layers, sizeof(uint32_t), TRN_FIRST_LAYERS);
  }
  if (!b->holes || !trn_any_nonzero(b->holes, samples)) return;
  for (size_t i = 0; i < samples; i++)
    if (b->holes[i]) b->heights[i] = NAN;
}

/* ---- A row of spots ---- */

typedef struct row {
  size_t count, stride; /* the latter in samples */
  float normal_scale[3];
  trn_painter painter;
  bool has_surface;
  /* One or three for each spot. */
  float *heights, *slopes, *normals, *tints, *paint, *unused_weights;
  uint32_t *splats, *splat_layers, *normal_words, *tint_words;
  trn_mix *mixes;
} row;

static trn_status make_row(trn_context *context, const trn_ground_source *source, row *r) {
  size_t room = trn_round_up(r->count, 4) + 4;
  float *floats;
  uint32_t *words;
  TRN_TRY(TRN_SCRATCH_ZERO(context, floats, 15 * room));
  TRN_TRY(TRN_SCRATCH_ZERO(context, words, 4 * room));
  TRN_TRY(TRN_SCRATCH_ZERO(context, r->mixes, room));
  r->heights = floats;
  r->slopes = floats + room;
  r->normals = floats + 2 * room;
  r->tints = floats + 5 * room;
  r->paint = floats + 8 * room;
  r->unused_weights = floats + 11 * room;
  r->splats = words;
  r->splat_layers = words + room;
  r->normal_words = words + 2 * room;
  r->tint_words = words + 3 * room;
  trn_normal_scale(&source->grid, r->normal_scale);
  r->has_surface = source->surface != NULL;
  if (!r->has_surface) return TRN_OK;
  trn_surface layers = {source->surface->layers, source->surface->layer_count};
  return trn_painter_make(context, &layers, &source->grid, (trn_rect){0}, &r->painter);
}

TRN_INLINE v128 pick(const void *from, size_t stride) {
  const uint32_t *words = from;
  return stride == 1 ? v_load(words)
                     : v_gather32(words, words + stride, words + 2 * stride, words + 3 * stride);
}

/* The nearest whole numbers, in the low bits. */
TRN_INLINE v128 rounded(v128 values) {
  return v_add_f32(values, v_f32(0x1.8p23F));
}

TRN_INLINE v128 is_ground(v128 heights) {
  return v_at_most_f32(v_abs_f32(heights), v_f32(1e6F));
}

/* As `trn_view_slope`: one-sided beside a hole. */
TRN_INLINE v128 rise_between(v128 before, v128 own, v128 after) {
  v128 has_before = is_ground(before), has_after = is_ground(after);
  v128 rise = v_sub_f32(v_select(has_after, after, own), v_select(has_before, before, own));
  return v_mul_f32(rise, v_select(v_and(has_before, has_after), v_f32(0.5F), v_f32(1)));
}

TRN_KERNEL void shape_row(const float *heights, size_t pitch, const row *r) {
  v128 across = v_f32(-r->normal_scale[0]), up = v_f32(r->normal_scale[1]), down = v_f32(-r->normal_scale[2]);
  for (size_t i = 0, count = r->count, stride = r->stride; i < count; i += 4, heights += 4 * stride) {
    v128 own = pick(heights, stride), exists = is_ground(own);
    v128 x = rise_between(pick(heights - 1, stride), own, pick(heights + 1, stride));
    v128 z = rise_between(pick(heights - pitch, stride), own, pick(heights + pitch, stride));
    x = v_mul_f32(v_and(x, exists), across);
    z = v_mul_f32(v_and(z, exists), down);
    v128 length = v_sqrt_f32(v_add_f32(v_add_f32(v_mul_f32(x, x), v_mul_f32(up, up)), v_mul_f32(z, z)));
    v128 y = v_div_f32(up, length), scale = v_div_f32(v_f32(INT16_MAX), length);
    v_store(r->heights + i, v_and(own, exists));
    v_store(r->slopes + i, v_sub_f32(v_f32(1), y));
    /* The painter reads only y. */
    v_store_triples(r->normals + 3 * i, y, y, y);
    v_store(r->normal_words + i,
            v_blend16(rounded(v_mul_f32(x, scale)), v_left32(rounded(v_mul_f32(z, scale)), 16)));
    v_store(r->tint_words + i, v_or(v_u32(NO_TINT), v_and_not(v_u32(TRN_TEXEL_IS_HOLE), exists)));
  }
}

/* The spots' part of a map that begins at the first of them; NULL without a map. */
static const uint32_t *pick_words(const uint32_t *map, size_t start, const row *r, uint32_t *room) {
  if (!map || r->stride == 1) return map ? map + start : NULL;
  for (size_t i = 0; i < r->count; i++) room[i] = map[start + i * r->stride];
  return room;
}

TRN_KERNEL void pick_colors(const band *b, size_t start, const row *r) {
  for (size_t i = 0; i < r->count; i++) {
    size_t at = 3 * (start + i * r->stride);
    for (size_t k = 0; k < 3; k++) {
      r->tints[3 * i + k] = !b->colors                ? 1
                            : b->color_type == TRN_U8 ? (float)b->colors[at + k] * (1 / 127.5F)
                                                      : ((const float *)(const void *)b->colors)[at + k];
    }
  }
}

/* Whether the mixes may show other colours than a vertex would. */
static bool loses_paint(const row *r) {
  if (r->painter.layer_count == 0) return r->has_surface;
  for (size_t i = 0; r->painter.layer_count > TRN_WEIGHED_LAYERS && i < r->count; i++)
    if (r->mixes[i].shares[TRN_WEIGHED_LAYERS - 1]) return true;
  return false;
}

/* Multiplies the tints by the colours of all the layers, over those of the mixes. */
static void restore_paint(row *r, const trn_spots *spots) {
  trn_painter *painter = &r->painter;
  painter->splats = painter->layer_count > 0 ? spots->splats : NULL;
  painter->splat_layers = painter->splats ? spots->splat_layers : NULL;
  trn_paint(painter, &(trn_canvas){r->count, r->heights, r->normals, spots->splats, .colors = r->paint,
                                   .weights = r->unused_weights, .splat_layers = spots->splat_layers});
  for (size_t i = 0; i < r->count; i++) {
    const trn_mix *mix = &r->mixes[i];
    if (painter->layer_count > 0 && !mix->shares[TRN_WEIGHED_LAYERS - 1]) continue;
    for (size_t k = 0; k < 3; k++) {
      float shown = painter->layer_count > 0 ? 0 : UINT8_MAX;
      for (size_t slot = 0; painter->layer_count > 0 && slot < TRN_WEIGHED_LAYERS; slot++)
        shown += (float)mix->shares[slot] * painter->colors[mix->layers[slot]][k];
      if (shown > 0) r->tints[3 * i + k] *= r->paint[3 * i + k] * UINT8_MAX / shown;
    }
  }
}

TRN_KERNEL void code_tints(const row *r) {
  for (size_t i = 0; i < r->count; i += 4) {
    v128 words = v_and(v_load(r->tint_words + i), v_u32(TRN_TEXEL_IS_HOLE));
    for (int k = 0; k < 3; k++) {
      v128 root = v_sqrt_f32(v_max_f32(v_zero(), pick(r->tints + 3 * i + k, 3)));
      v128 code = rounded(v_min_f32(v_mul_f32(root, v_f32(TRN_TINT_OF_ONE)), v_f32(TINT_MASK)));
      words = v_or(words, v_left32(v_and(code, v_u32(TINT_MASK)), TRN_TINT_BITS * k));
    }
    v_store(r->tint_words + i, words);
  }
}

/* It writes whole fours. */
TRN_KERNEL void join_texels(const row *r, trn_ground_texel *texels) {
  for (size_t i = 0, count = r->count; i < count; i += 4) {
    v128 normals = v_load(r->normal_words + i), tints = v_load(r->tint_words + i);
    const v128 rest[] = {v_zip_low32(normals, tints), v_zip_high32(normals, tints)};
    for (size_t half = 0; half < 2; half++) {
      v128 mixes = v_load(r->mixes + i + 2 * half);
      v_store(texels + i + 2 * half, v_zip_low64(mixes, rest[half]));
      v_store(texels + i + 2 * half + 1, v_zip_high64(mixes, rest[half]));
    }
  }
}

/* The spots of the samples' row `z`. The first is one sample in from the band's edge. */
static void judge_row(const band *b, int32_t z, row *r, trn_ground_texel *texels) {
  size_t pitch = trn_rect_width(b->rect), start = (size_t)(z - b->rect.z0) * pitch + 1;
  shape_row(b->heights + start, pitch, r);
  trn_spots spots = {r->count, r->heights, r->slopes, pick_words(b->splats, start, r, r->splats),
                     pick_words(b->splat_layers, start, r, r->splat_layers)};
  trn_spots_mix(&r->painter, &spots, r->mixes);
  bool is_lossy = loses_paint(r);
  if (b->colors || is_lossy) pick_colors(b, start, r);
  if (is_lossy) restore_paint(r, &spots);
  if (b->colors || is_lossy) code_tints(r);
  join_texels(r, texels);
}

/* ---- The mean of a square of spots ---- */

/* `side` + 1 spots each way. Those on its edges are shared with the next texel, and count half. */
typedef struct square {
  const trn_ground_texel *rows[MOST_SPOTS + 1];
  size_t first, side;
} square;

static float part_of(const square *s, size_t x, size_t z) {
  if (s->rows[z][s->first + x].tint & TRN_TEXEL_IS_HOLE) return 0;
  return (x == 0 || x == s->side ? 0.5F : 1) * (z == 0 || z == s->side ? 0.5F : 1);
}

TRN_KERNEL void mix_layers(const square *s, float total, trn_ground_texel *mean) {
  float scale = 1 / total;
  trn_tally tally;
  memset(tally.used, 0, sizeof tally.used);
  for (size_t z = 0; z <= s->side; z++) {
    for (size_t x = 0; x <= s->side; x++) {
      const trn_ground_texel *spot = &s->rows[z][s->first + x];
      float part = part_of(s, x, z) * scale;
      for (size_t k = 0; k < TRN_WEIGHED_LAYERS && spot->weights[k]; k++)
        trn_tally_add(&tally, spot->layers[k], part * (float)spot->weights[k]);
    }
  }
  trn_weights heaviest = trn_tally_take(&tally);
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) {
    mean->layers[k] = trn_slot_layer(heaviest, k);
    mean->weights[k] = trn_slot_weight(heaviest, k);
  }
}

/* Of the spots that are no holes. It returns their sum of parts. */
TRN_KERNEL float mix_tints_and_normals(const square *s, trn_ground_texel *mean) {
  float total = 0, normal[2] = {0}, tint[3] = {0};
  for (size_t z = 0; z <= s->side; z++) {
    for (size_t x = 0; x <= s->side; x++) {
      const trn_ground_texel *spot = &s->rows[z][s->first + x];
      float part = part_of(s, x, z);
      total += part;
      for (int k = 0; k < 2; k++) normal[k] += part * (float)spot->normal[k];
      for (int k = 0; k < 3; k++) {
        uint32_t code = spot->tint >> TRN_TINT_BITS * k & TINT_MASK;
        tint[k] += part * (float)(code * code);
      }
    }
  }
  if (total == 0) return 0;
  mean->tint = 0;
  for (int k = 0; k < 2; k++) mean->normal[k] = (int16_t)floorf(normal[k] / total + 0.5F);
  for (int k = 0; k < 3; k++) mean->tint |= (uint32_t)(sqrtf(tint[k] / total) + 0.5F) << TRN_TINT_BITS * k;
  return total;
}

/* Most squares have one mix and one tint throughout. One pass finds that out, and sums their normals. */
TRN_KERNEL void filter_row(square s, size_t count, trn_ground_texel *means) {
  int shift = 2 + 2 * trn_floor_log2((uint32_t)s.side);
  for (trn_ground_texel *mean = means; mean < means + count; mean++, s.first += s.side) {
    *mean = s.rows[s.side / 2][s.first + s.side / 2];
    v128 middle = v_load(mean), differing = v_zero(), sum = v_u32(1U << (shift - 1));
    for (size_t z = 0; z <= s.side; z++) {
      v128 along = v_zero(), before = v_zero();
      for (size_t x = 0; x <= s.side; x++) {
        v128 spot = v_load(&s.rows[z][s.first + x]);
        v128 normal = v_right_i32(v_zip_high16(spot, spot), 16);
        differing = v_or(differing, v_xor(spot, middle));
        if (x > 0) along = v_add32(along, v_add32(before, normal));
        before = normal;
      }
      sum = v_add32(sum, z == 0 || z == s.side ? along : v_add32(along, along));
    }
    float total = (float)(s.side * s.side);
    if (V_LANE_U32(differing, 3)) {
      total = mix_tints_and_normals(&s, mean);
    } else {
      sum = v_right_i32(sum, shift);
      mean->normal[0] = (int16_t)V_LANE_U32(sum, 0);
      mean->normal[1] = (int16_t)V_LANE_U32(sum, 1);
    }
    bool is_mixed = (V_LANE_U32(differing, 0) | V_LANE_U32(differing, 1)) != 0;
    if (is_mixed && total > 0 && !(mean->tint & TRN_TEXEL_IS_HOLE)) mix_layers(&s, total, mean);
  }
}

/* ---- The maps ---- */

static trn_status place_texels(trn_context *context, trn_rect rect, int32_t level, trn_ground_maps *maps) {
  if (level < 0 || level > TRN_MOST_MAP_LEVEL) {
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "level", "must be from 0 to %d, but is %d.",
                      TRN_MOST_MAP_LEVEL, level);
  }
  if (!trn_rect_is_valid(rect, (int32_t[]){TRN_MAX_SIDE, TRN_MAX_SIDE}))
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "rect", "must have samples from 0 to %d.", TRN_MAX_SIDE - 1);
  const int32_t from[] = {rect.x0, rect.z0}, to[] = {rect.x1, rect.z1};
  *maps = (trn_ground_maps){0};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    maps->first[axis] = from[axis] >> level << level;
    maps->count[axis] = trn_divide_up(to[axis] - maps->first[axis], 1 << level) + 1;
  }
  return TRN_OK;
}

trn_status trn_ground_maps_make(trn_context *context, const trn_ground_source *source, trn_rect rect,
                                int32_t level, trn_ground_maps *maps) {
  TRN_TRY(trn_grid_check(context, &source->grid));
  TRN_TRY(place_texels(context, rect, level, maps));
  size_t columns = (size_t)maps->count[TRN_X], rows = (size_t)maps->count[TRN_Z];
  size_t side = level > 0 ? trn_min_size((size_t)1 << level, MOST_SPOTS) : 0;
  int32_t margin = (1 << level) / 2, stride = level > 0 ? (1 << level) / (int32_t)side : 1;
  size_t spot_rows = level > 0 ? rows * side + 1 : rows;
  row r = {level > 0 ? columns * side + 1 : columns, (size_t)stride};
  size_t room = trn_round_up(r.count, 4);
  int32_t west = maps->first[TRN_X] - margin, north = maps->first[TRN_Z] - margin;
  int32_t south = north + (int32_t)(spot_rows - 1) * stride, band_rows = stride > 2 ? 3 : BAND_ROWS;
  band b = {{west - 1, north - 2, west + (int32_t)(room - 1) * stride + 1, north - 2}};
  trn_ground_texel *spots, *texels;
  TRN_TRY(make_band(context, source, trn_rect_width(b.rect) * (size_t)band_rows, &b));
  TRN_TRY(make_row(context, source, &r));
  TRN_TRY(TRN_SCRATCH(context, spots, (side + 1) * room));
  /* They go to the host some rows at a time. */
  size_t piece_rows = trn_min_size(TRN_PIECE / columns + 1, rows), done = 0, held = 0;
  TRN_TRY(TRN_SCRATCH(context, texels, piece_rows * columns + 4));
  if (piece_rows < rows) TRN_TRY(trn_array_create(context, TRN_U32, 4 * columns * rows, &maps->texels));

  for (size_t i = 0; i < spot_rows; i++) {
    int32_t z = north + (int32_t)i * stride;
    if (z >= b.rect.z1) {
      b.rect.z0 = z - 1;
      b.rect.z1 = trn_min(z + band_rows - 2, south + 1);
      load_band(context, source, &b);
    }
    judge_row(&b, z, &r, level > 0 ? spots + i % (side + 1) * room : texels + held * columns);
    if (level > 0) {
      if (i == 0 || i % side != 0) continue;
      square s = {.side = side};
      for (size_t k = 0; k <= side; k++) s.rows[k] = spots + (i - side + k) % (side + 1) * room;
      filter_row(s, columns, texels + held * columns);
    }
    if (++held < piece_rows && done + held < rows) continue;
    if (piece_rows == rows)
      return trn_array_store(context, TRN_U32, texels, 4 * columns * rows, &maps->texels);
    trn_array_write(context, maps->texels, 4 * columns * done, 4 * columns * held, texels);
    done += held;
    held = 0;
  }
  return TRN_OK;
}

int32_t trn_ground_maps_level(const trn_camera *camera, const trn_box *box, double cell, int32_t levels) {
  const trn_viewer *viewer = &camera->viewer;
  double allowed = viewer->span > 0 ? viewer->error_share * viewer->span
                                    : trn_viewer_spread(viewer) * trn_camera_distance(camera, box);
  int32_t level = 0;
  while (level + 1 < levels && cell * (2 << level) <= TRN_TEXEL_ERRORS * allowed) level++;
  return level;
}
