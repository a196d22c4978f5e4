#include "mesh/paint.h"

#include "mesh/coat.h"
#include "mesh/weights.h"

static void add_bound(trn_coat *own, bool of_slope, double at, double fade) {
  own->bounds[own->bound_count++] = (trn_bound){(float)at, (float)(1 / fade), of_slope};
}

static void add_band(trn_coat *own, const trn_auto_band *band) {
  const double stated[] = {band->height_min, band->height_max, band->slope_min, band->slope_max};
  for (int i = 0; i < 4; i++) {
    if (isnan(stated[i])) continue;
    /* Beyond any terrain, and within float32. */
    double at = trn_lesser(trn_greater(stated[i], -1e30), 1e30), fade = trn_band_fade(i >= 2, at);
    add_bound(own, i >= 2, at, i % 2 ? -fade : fade);
  }
}

/* Green, tan and white at the bottom, the middle and the top of the range, in linear light. */
static void shade_by_height(trn_painter *painter) {
  static const trn_coat upper[] = {{{{1, 2}}, 1, TRN_WEIGHED_LAYERS, {0.8F, 0.79F, 0.75F}},
                                   {{{0.5F, 2}}, 1, TRN_WEIGHED_LAYERS, {0.33F, 0.27F, 0.13F}}};
  *painter = (trn_painter){.height = 1,
                           .base_color = {0.05F, 0.14F, 0.04F},
                           .coats = memcpy(painter->coats, upper, sizeof upper),
                           .coat_count = 2};
}

/* The layers that have no band; or else the first that is not only for paint; or else the first. */
static void find_base(trn_painter *painter, const trn_surface *surface) {
  painter->base_layers[0] = 0;
  for (size_t i = surface->layer_count; i-- > 0;) {
    if (!surface->layers[i].paint_only) painter->base_layers[0] = (uint8_t)i;
  }
  for (size_t i = 0; i < surface->layer_count; i++) {
    if (!surface->layers[i].paint_only && !surface->layers[i].band.stated)
      painter->base_layers[painter->base_count++] = (uint8_t)i;
  }
  if (painter->base_count == 0) painter->base_count = 1;
}

static void add_layers(trn_painter *painter, const trn_surface *surface) {
  double base_color[3] = {0};
  for (size_t i = surface->layer_count, left = painter->base_count; i-- > 0;) {
    const trn_surface_layer *layer = &surface->layers[i];
    bool is_base = left > 0 && painter->base_layers[left - 1] == i;
    double color[3], share = is_base / (double)painter->base_count;
    trn_coat own = {.layer = i};
    left -= is_base;
    trn_surface_layer_color(layer, color);
    for (int k = 0; k < 3; k++) {
      painter->colors[i][k] = own.color[k] = (float)color[k];
      painter->base_color[k] = (float)(base_color[k] += share * color[k]);
    }
    if (i < TRN_WEIGHED_LAYERS) {
      painter->base_weights[i] = (float)share;
      painter->channels |= 0xffU << 8 * i;
    }
    if (!layer->band.stated) continue;
    add_band(&own, &layer->band);
    painter->coats[painter->coat_count++] = own;
  }
}

static trn_status load_words(trn_context *context, trn_array array, const trn_grid *grid, trn_rect rect,
                             const uint32_t **words) {
  if (!array.handle) return TRN_OK;
  uint32_t *own;
  TRN_TRY(TRN_SCRATCH(context, own, trn_rect_samples(rect)));
  context->host.read(context, array, trn_rect_span(rect, grid->resolution, TRN_WEIGHED_LAYERS), own);
  *words = own;
  return TRN_OK;
}

TRN_KERNEL bool are_first_layers(const uint32_t *layers, size_t count) {
  v128 first = v_u32(TRN_FIRST_LAYERS);
  size_t i = 0;
  while (i + 4 <= count && !v_any(v_xor(v_load(layers + i), first))) i += 4;
  while (i < count && layers[i] == TRN_FIRST_LAYERS) i++;
  return i == count;
}

trn_status trn_painter_make(trn_context *context, const trn_surface *surface, const trn_grid *grid,
                            trn_rect rect, trn_painter *painter) {
  TRN_TRY(trn_surface_check(context, surface, grid));
  size_t count = surface->layer_count;
  *painter = (trn_painter){
      .weighs = true, .base = (float)grid->base, .height = (float)grid->height, .layer_count = count};
  TRN_TRY(TRN_SCRATCH(context, painter->coats, count + 2));
  if (count == 0) {
    shade_by_height(painter);
    return TRN_OK;
  }
  TRN_TRY(TRN_SCRATCH_ZERO(context, painter->colors, count + TRN_WEIGHED_LAYERS));
  TRN_TRY(TRN_SCRATCH(context, painter->base_layers, count));
  find_base(painter, surface);
  add_layers(painter, surface);
  TRN_TRY(load_words(context, surface->weights, grid, rect, &painter->splats));
  TRN_TRY(load_words(context, surface->weight_layers, grid, rect, &painter->splat_layers));
  if (painter->splat_layers && are_first_layers(painter->splat_layers, trn_rect_samples(rect)))
    painter->splat_layers = NULL;
  return TRN_OK;
}

/* Vertices are painted a stroke at a time, in passes that each keep their constants in registers. */
enum { STROKE = 160 };

typedef struct stroke {
  size_t count;
  float least[2], greatest[2]; /* of the values, and perhaps of some spare lanes */
  float values[2][STROKE];     /* metres, and slope */
  float bare[STROKE];          /* the share that the coats so far leave */
  float cover[STROKE];
  float color[3][STROKE], shares[TRN_WEIGHED_LAYERS + 1][STROKE];
} stroke;

TRN_KERNEL void start_stroke(const trn_painter *painter, const float *heights, const float *normals,
                             stroke *s) {
  v128 one = v_f32(1), height = v_f32(painter->height), base = v_f32(painter->base);
  v128 low[] = {v_f32(INFINITY), v_f32(INFINITY)}, high[] = {v_f32(-INFINITY), v_f32(-INFINITY)};
  for (size_t i = 0, count = s->count; i < count; i += 4, normals += 12) {
    v128 values[] = {v_add_f32(v_mul_f32(v_load(heights + i), height), base),
                     v_sub_f32(one, v_gather32(normals + 1, normals + 4, normals + 7, normals + 10))};
    for (int k = 0; k < 2; k++) {
      v_store(s->values[k] + i, values[k]);
      low[k] = v_min_f32(low[k], values[k]);
      high[k] = v_max_f32(high[k], values[k]);
    }
    v_store(s->bare + i, one);
    for (int k = 0; k < 3; k++) v_store(s->color[k] + i, v_zero());
    for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) v_store(s->shares[k] + i, v_zero());
  }
  for (int k = 0; k < 2; k++) {
    s->least[k] = v_least_f32(low[k]);
    s->greatest[k] = v_greatest_f32(high[k]);
  }
}

TRN_INLINE v128 add_product(const float *sum, v128 a, v128 b) {
  return v_add_f32(v_load(sum), v_mul_f32(a, b));
}

TRN_KERNEL void narrow_cover(trn_bound edge, const float *before, stroke *s) {
  v128 at = v_f32(edge.at), rate = v_f32(edge.rate);
  const float *values = s->values[edge.of_slope];
  for (size_t i = 0, count = s->count; i < count; i += 4)
    v_store(s->cover + i, v_mul_f32(v_load(before + i), trn_bound_cover(values + i, at, rate)));
}

/* The first bound is applied here. A coat without any has zeros for it, which cover everything. */
TRN_KERNEL void put_coat(const trn_coat *own, const float *before, stroke *s) {
  v128 at = v_f32(own->bounds[0].at), rate = v_f32(own->bounds[0].rate);
  v128 color[] = {v_f32(own->color[0]), v_f32(own->color[1]), v_f32(own->color[2])};
  const float *values = s->values[own->bounds[0].of_slope];
  float *shares = s->shares[trn_min_size(own->layer, TRN_WEIGHED_LAYERS)];
  for (size_t i = 0, count = s->count; i < count; i += 4) {
    v128 share = v_mul_f32(v_load(before + i), trn_bound_cover(values + i, at, rate));
    v_store(shares + i, v_add_f32(v_load(shares + i), share));
    v_store(s->bare + i, v_max_f32(v_sub_f32(v_load(s->bare + i), share), v_zero()));
    for (int k = 0; k < 3; k++) v_store(s->color[k] + i, add_product(s->color[k] + i, share, color[k]));
  }
}

/* Gives the bare share to the splats' layers, except where they are all 0. It passes over those that name
 * other layers than the first four. */
TRN_KERNEL void put_splats(const trn_painter *painter, const uint32_t *splats, const uint32_t *layers,
                           stroke *s) {
  for (size_t i = 0, count = s->count; i < count; i += 4) {
    v128 pixels = v_and(v_load(splats + i), v_u32(painter->channels)), bare = v_load(s->bare + i);
    if (layers) pixels = v_and(pixels, v_equal32(v_load(layers + i), v_u32(TRN_FIRST_LAYERS)));
    v128 parts[TRN_WEIGHED_LAYERS], sum = v_zero();
    for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) {
      parts[k] = v_i32_to_f32(v_and(v_right_u32(pixels, 8 * k), v_u32(0xff)));
      sum = v_add_f32(sum, parts[k]);
    }
    sum = v_max_f32(sum, v_f32(1));
    v_store(s->bare + i, v_and(bare, v_equal32(pixels, v_zero())));
    for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) {
      v128 share = v_mul_f32(v_div_f32(parts[k], sum), bare);
      v_store(s->shares[k] + i, v_add_f32(v_load(s->shares[k] + i), share));
      for (int c = 0; c < 3; c++)
        v_store(s->color[c] + i, add_product(s->color[c] + i, share, v_f32(painter->colors[k][c])));
    }
  }
}

/* Those others, one at a time, as each has colours of its own to look up. */
TRN_KERNEL void put_named_splats(const trn_painter *painter, const uint32_t *splats, const uint32_t *layers,
                                 stroke *s) {
  for (size_t i = 0, count = s->count; i < count; i++) {
    if (layers[i] == TRN_FIRST_LAYERS) continue;
    uint32_t sum = 0, weights = splats[i];
    for (int shift = 0; shift < 32; shift += 8) {
      if ((layers[i] >> shift & 0xff) >= painter->layer_count) weights &= ~(0xffU << shift);
      sum += weights >> shift & 0xff;
    }
    if (sum > 0) s->bare[i] = 0;
    for (uint32_t named = layers[i]; weights; weights >>= 8, named >>= 8) {
      if (!(weights & 0xff)) continue;
      float share = (float)(weights & 0xff) / (float)sum;
      s->shares[trn_min_size(named & 0xff, TRN_WEIGHED_LAYERS)][i] += share;
      for (int c = 0; c < 3; c++) s->color[c][i] += share * painter->colors[named & 0xff][c];
    }
  }
}

TRN_KERNEL void put_colors(const trn_painter *painter, const stroke *s, float *out) {
  v128 red = v_f32(painter->base_color[0]), green = v_f32(painter->base_color[1]),
       blue = v_f32(painter->base_color[2]);
  for (size_t i = 0, count = s->count; i < count; i += 4, out += 12) {
    v128 bare = v_load(s->bare + i);
    v_store_triples(out, add_product(s->color[0] + i, bare, red), add_product(s->color[1] + i, bare, green),
                    add_product(s->color[2] + i, bare, blue));
  }
}

TRN_KERNEL void put_weights(const trn_painter *painter, const stroke *s, float *out) {
  v128 base[TRN_WEIGHED_LAYERS], w[TRN_WEIGHED_LAYERS];
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) base[k] = v_f32(painter->base_weights[k]);
  for (size_t i = 0, count = s->count; i < count; i += 4, out += 16) {
    for (size_t k = 0; k < TRN_WEIGHED_LAYERS; k++)
      w[k] = add_product(s->shares[k] + i, v_load(s->bare + i), base[k]);
    v128 low[] = {v_zip_low32(w[0], w[1]), v_zip_low32(w[2], w[3])};
    v128 high[] = {v_zip_high32(w[0], w[1]), v_zip_high32(w[2], w[3])};
    v_store(out, v_zip_low64(low[0], low[1]));
    v_store(out + 4, v_zip_high64(low[0], low[1]));
    v_store(out + 8, v_zip_low64(high[0], high[1]));
    v_store(out + 12, v_zip_high64(high[0], high[1]));
  }
}

TRN_KERNEL void tint(const float *tints, size_t count, float *colors) {
  for (size_t i = 0; i < count; i += 4) v_store(colors + i, v_mul_f32(v_load(colors + i), v_load(tints + i)));
}

static void apply_coat(const trn_coat *own, stroke *s) {
  if (!trn_coat_reaches(own, s->least, s->greatest)) return;
  for (size_t i = 1; i < own->bound_count; i++) narrow_cover(own->bounds[i], i > 1 ? s->cover : s->bare, s);
  put_coat(own, own->bound_count > 1 ? s->cover : s->bare, s);
}

/* From the top down: the paint first, and then each coat takes its part of what is still bare. */
void trn_paint(const trn_painter *painter, const trn_canvas *canvas) {
  stroke s;
  for (size_t done = 0; done < canvas->count; done += STROKE) {
    s.count = trn_min_size(canvas->count - done, STROKE);
    start_stroke(painter, canvas->heights + done, canvas->normals + 3 * done, &s);
    const uint32_t *layers = painter->splat_layers ? canvas->splat_layers + done : NULL;
    if (painter->splats) put_splats(painter, canvas->splats + done, layers, &s);
    if (layers) put_named_splats(painter, canvas->splats + done, layers, &s);
    for (size_t i = 0; i < painter->coat_count; i++) apply_coat(&painter->coats[i], &s);
    put_colors(painter, &s, canvas->colors + 3 * done);
    if (painter->weighs) put_weights(painter, &s, canvas->weights + TRN_WEIGHED_LAYERS * done);
  }
  if (canvas->tints) tint(canvas->tints, 3 * canvas->count, canvas->colors);
}
