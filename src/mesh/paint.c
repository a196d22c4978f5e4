#include "mesh/paint.h"

#include "base/simd.h"

/* One bound of a band. Its cover is the smoothstep of 1 + (value - at) * rate, so exactly 1 on the bound. */
typedef struct bound {
  float at, rate;
  bool of_slope;
} bound;

typedef struct trn_coat {
  bound bounds[4];
  size_t bound_count;
  size_t slot; /* its layer, or TRN_WEIGHED_LAYERS for any later one */
  float color[3];
} coat;

static void add_bound(coat *own, bool of_slope, double at, double fade) {
  own->bounds[own->bound_count++] = (bound){(float)at, (float)(1 / fade), of_slope};
}

static void add_band(coat *own, const trn_auto_band *band) {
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
  static const coat upper[] = {{{{1, 2}}, 1, TRN_WEIGHED_LAYERS, {0.8F, 0.79F, 0.75F}},
                               {{{0.5F, 2}}, 1, TRN_WEIGHED_LAYERS, {0.33F, 0.27F, 0.13F}}};
  *painter = (trn_painter){.height = 1,
                           .base_color = {0.05F, 0.14F, 0.04F},
                           .coats = memcpy(painter->coats, upper, sizeof upper),
                           .coat_count = 2};
}

static void add_layers(trn_painter *painter, const trn_surface *surface) {
  size_t plain = 0;
  for (size_t i = 0; i < surface->layer_count; i++) plain += !surface->layers[i].band.stated;
  double base_color[3] = {0};
  for (size_t i = surface->layer_count; i-- > 0;) {
    const trn_surface_layer *layer = &surface->layers[i];
    double color[3], share = plain == 0 ? i == 0 : layer->band.stated ? 0 : 1 / (double)plain;
    coat own = {.slot = trn_min_size(i, TRN_WEIGHED_LAYERS)};
    trn_surface_layer_color(layer, color);
    for (int k = 0; k < 3; k++) {
      own.color[k] = (float)color[k];
      painter->base_color[k] = (float)(base_color[k] += share * color[k]);
    }
    if (i < TRN_WEIGHED_LAYERS) {
      memcpy(painter->colors[i], own.color, sizeof own.color);
      painter->base_weights[i] = (float)share;
      painter->channels |= 0xffU << 8 * i;
    }
    if (!layer->band.stated) continue;
    add_band(&own, &layer->band);
    painter->coats[painter->coat_count++] = own;
  }
}

trn_status trn_painter_make(trn_context *context, const trn_surface *surface, const trn_grid *grid,
                            trn_rect rect, trn_painter *painter) {
  TRN_TRY(trn_surface_check(context, surface, grid));
  *painter = (trn_painter){.weighs = true, .base = (float)grid->base, .height = (float)grid->height};
  TRN_TRY(TRN_SCRATCH(context, painter->coats, surface->layer_count + 2));
  if (surface->layer_count == 0) {
    shade_by_height(painter);
    return TRN_OK;
  }
  add_layers(painter, surface);
  if (!surface->weights.handle) return TRN_OK;
  uint32_t *splats;
  TRN_TRY(TRN_SCRATCH(context, splats, trn_rect_samples(rect)));
  context->host.read(context, surface->weights, trn_rect_span(rect, grid->resolution, TRN_WEIGHED_LAYERS),
                     splats);
  painter->splats = splats;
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

/* Whether the coat may cover any of the stroke. It rounds as `cover_of` does, so skipping changes no bit. */
TRN_INLINE bool reaches(const coat *own, const stroke *s) {
  for (const bound *edge = own->bounds; edge < own->bounds + own->bound_count; edge++) {
    float nearest = (edge->rate > 0 ? s->greatest : s->least)[edge->of_slope];
    if ((nearest - edge->at) * edge->rate + 1 <= 0) return false;
  }
  return true;
}

TRN_INLINE v128 add_product(const float *sum, v128 a, v128 b) {
  return v_add_f32(v_load(sum), v_mul_f32(a, b));
}

TRN_INLINE v128 cover_of(const float *values, v128 at, v128 rate) {
  v128 one = v_f32(1), t = v_add_f32(v_mul_f32(v_sub_f32(v_load(values), at), rate), one);
  t = v_min_f32(v_max_f32(t, v_zero()), one);
  return v_mul_f32(v_mul_f32(t, t), v_sub_f32(v_f32(3), v_add_f32(t, t)));
}

TRN_KERNEL void narrow_cover(bound edge, const float *before, stroke *s) {
  v128 at = v_f32(edge.at), rate = v_f32(edge.rate);
  const float *values = s->values[edge.of_slope];
  for (size_t i = 0, count = s->count; i < count; i += 4)
    v_store(s->cover + i, v_mul_f32(v_load(before + i), cover_of(values + i, at, rate)));
}

/* The first bound is applied here. A coat without any has zeros for it, which cover everything. */
TRN_KERNEL void put_coat(const coat *own, const float *before, stroke *s) {
  v128 at = v_f32(own->bounds[0].at), rate = v_f32(own->bounds[0].rate);
  v128 color[] = {v_f32(own->color[0]), v_f32(own->color[1]), v_f32(own->color[2])};
  const float *values = s->values[own->bounds[0].of_slope];
  float *shares = s->shares[own->slot];
  for (size_t i = 0, count = s->count; i < count; i += 4) {
    v128 share = v_mul_f32(v_load(before + i), cover_of(values + i, at, rate));
    v_store(shares + i, v_add_f32(v_load(shares + i), share));
    v_store(s->bare + i, v_max_f32(v_sub_f32(v_load(s->bare + i), share), v_zero()));
    for (int k = 0; k < 3; k++) v_store(s->color[k] + i, add_product(s->color[k] + i, share, color[k]));
  }
}

/* Gives the bare share to the splats' layers, except where they are all 0. */
TRN_KERNEL void put_splats(const trn_painter *painter, const uint32_t *splats, stroke *s) {
  for (size_t i = 0, count = s->count; i < count; i += 4) {
    v128 pixels = v_and(v_load(splats + i), v_u32(painter->channels)), bare = v_load(s->bare + i);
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

static void apply_coat(const coat *own, stroke *s) {
  if (!reaches(own, s)) return;
  for (size_t i = 1; i < own->bound_count; i++) narrow_cover(own->bounds[i], i > 1 ? s->cover : s->bare, s);
  put_coat(own, own->bound_count > 1 ? s->cover : s->bare, s);
}

/* From the top down: each coat takes its part of what those above it leave bare. */
void trn_paint(const trn_painter *painter, const trn_canvas *canvas) {
  stroke s;
  for (size_t done = 0; done < canvas->count; done += STROKE) {
    s.count = trn_min_size(canvas->count - done, STROKE);
    start_stroke(painter, canvas->heights + done, canvas->normals + 3 * done, &s);
    const coat *own = painter->coats, *end = own + painter->coat_count;
    for (; own < end && own->slot == TRN_WEIGHED_LAYERS; own++) apply_coat(own, &s);
    if (painter->splats) put_splats(painter, canvas->splats + done, &s);
    for (; own < end; own++) apply_coat(own, &s);
    put_colors(painter, &s, canvas->colors + 3 * done);
    if (painter->weighs) put_weights(painter, &s, canvas->weights + TRN_WEIGHED_LAYERS * done);
  }
  if (canvas->tints) tint(canvas->tints, 3 * canvas->count, canvas->colors);
}

static float cover_at(const coat *own, const float values[2]) {
  float cover = 1, lanes[4];
  for (const bound *edge = own->bounds; edge < own->bounds + own->bound_count; edge++) {
    v_store(lanes, v_f32(values[edge->of_slope]));
    cover *= v_least_f32(cover_of(lanes, v_f32(edge->at), v_f32(edge->rate)));
  }
  return cover;
}

/* Adds `bare` to the shares as `trn_paint` deals it out, but keeps the later layers apart. */
static void share_out(const trn_painter *painter, const trn_surface *surface, const float values[2],
                      uint32_t splat, double bare, double *shares) {
  const coat *own = painter->coats;
  size_t plain = surface->layer_count - painter->coat_count;
  double sum = 0;
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) sum += splat >> 8 * k & 0xff;
  for (size_t i = surface->layer_count; i-- > (splat ? TRN_WEIGHED_LAYERS : 0);) {
    double share = surface->layers[i].band.stated ? bare * cover_at(own++, values) : 0;
    shares[i] += share;
    bare -= share;
  }
  for (size_t i = 0; i < surface->layer_count; i++) {
    if (splat) {
      shares[i] += i < TRN_WEIGHED_LAYERS ? bare * (splat >> 8 * i & 0xff) / sum : 0;
    } else if (plain ? !surface->layers[i].band.stated : i == 0) {
      shares[i] += plain ? bare / (double)plain : bare;
    }
  }
}

trn_status trn_surface_shares(trn_context *context, const trn_surface *surface, const trn_field *field,
                              const double at[2], double *shares) {
  const trn_grid *grid = &field->grid;
  trn_painter painter;
  trn_view view;
  TRN_TRY(trn_field_check(context, field));
  trn_cell_point point = trn_cell_point_at(grid, at[TRN_X], at[TRN_Z]);
  trn_rect cell = {point.x, point.z, point.x + 1, point.z + 1};
  TRN_TRY(trn_painter_make(context, surface, grid, cell, &painter));
  TRN_TRY(trn_view_load(context, field, trn_rect_grow(cell, grid->resolution, 1), &view));
  double beyond = point.u + point.v - 1, total = 0;
  const double parts[4] = {-beyond, beyond > 0 ? 1 - point.v : point.u, beyond > 0 ? 1 - point.u : point.v,
                           beyond};
  memset(shares, 0, surface->layer_count * sizeof *shares);
  for (int32_t corner = 0; corner < 4 && surface->layer_count > 0; corner++) {
    int32_t x = point.x + corner % 2, z = point.z + corner / 2;
    /* So small a part is the rounding of a position that was meant to be on an edge. */
    if (parts[corner] < 1e-9 || trn_view_is_hole(&view, x, z)) continue;
    double slope[2], normal[3];
    trn_view_slope(&view, x, z, slope);
    trn_slope_normal(grid, slope, normal);
    const float values[2] = {trn_view_height(&view, x, z) * painter.height + painter.base,
                             1 - (float)normal[1]};
    uint32_t splat = painter.splats ? painter.splats[corner] & painter.channels : 0;
    share_out(&painter, surface, values, splat, parts[corner], shares);
    total += parts[corner];
  }
  for (size_t i = 0; total > 0 && i < surface->layer_count; i++) shares[i] /= total;
  return TRN_OK;
}
