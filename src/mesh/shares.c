#include "mesh/shares.h"

#include "mesh/build.h"
#include "mesh/coat.h"
#include "mesh/weights.h"

enum { SLOTS = TRN_WEIGHED_LAYERS, BATCH = 128 };

/* ---- Dealing the ground out, a batch of spots at a time ---- */

typedef struct batch {
  size_t count;
  float least[2], greatest[2]; /* of the values, and perhaps of some spare lanes */
  float values[2][BATCH];      /* metres, and slope */
  float bare[BATCH];           /* the share that is still to be dealt */
  /* What is being dealt: a share of each spot, and the layer that gets it. */
  float shares[SLOTS][BATCH];
  uint32_t layers[SLOTS][BATCH];
} batch;

/* Is given each layer's shares of a batch once. */
typedef void receiver(void *owner, size_t count, const float *shares, const uint32_t *layers);

TRN_KERNEL void start_batch(const trn_painter *painter, const float *heights, const float *slopes, batch *b) {
  v128 height = v_f32(painter->height), base = v_f32(painter->base);
  v128 low[] = {v_f32(INFINITY), v_f32(INFINITY)}, high[] = {v_f32(-INFINITY), v_f32(-INFINITY)};
  for (size_t i = 0, count = b->count; i < count; i += 4) {
    v128 values[] = {v_add_f32(v_mul_f32(v_load(heights + i), height), base), v_load(slopes + i)};
    for (int k = 0; k < 2; k++) {
      v_store(b->values[k] + i, values[k]);
      low[k] = v_min_f32(low[k], values[k]);
      high[k] = v_max_f32(high[k], values[k]);
    }
    v_store(b->bare + i, v_f32(1));
  }
  for (int k = 0; k < 2; k++) {
    b->least[k] = v_least_f32(low[k]);
    b->greatest[k] = v_greatest_f32(high[k]);
  }
}

TRN_INLINE v128 byte_of(v128 words, int index) {
  return v_and(v_right_u32(words, 8 * index), v_u32(0xff));
}

/* A layer that a spot names twice gets both weights in its first slot. */
TRN_KERNEL void deal_paint(size_t layer_count, const uint32_t *splats, const uint32_t *named, batch *b) {
  v128 last = v_u32((uint32_t)layer_count - 1);
  for (size_t i = 0, count = b->count; i < count; i += 4) {
    v128 pixels = v_load(splats + i), names = named ? v_load(named + i) : v_u32(TRN_FIRST_LAYERS);
    v128 weights[SLOTS], layers[SLOTS], sum = v_zero();
    for (int k = 0; k < SLOTS; k++) {
      layers[k] = v_min_u32(byte_of(names, k), last);
      weights[k] = v_and(byte_of(pixels, k), v_equal32(layers[k], byte_of(names, k)));
      sum = v_add32(sum, weights[k]);
    }
    for (int k = 1; named && k < SLOTS; k++) {
      for (int j = 0; j < k; j++) {
        v128 twice = v_and(weights[k], v_equal32(layers[j], layers[k]));
        weights[j] = v_add32(weights[j], twice);
        weights[k] = v_xor(weights[k], twice);
      }
    }
    v_store(b->bare + i, v_and(v_f32(1), v_equal32(sum, v_zero())));
    sum = v_i32_to_f32(v_max_u32(sum, v_u32(1)));
    for (int k = 0; k < SLOTS; k++) {
      v_store(b->shares[k] + i, v_div_f32(v_i32_to_f32(weights[k]), sum));
      v_store(b->layers[k] + i, layers[k]);
    }
  }
}

TRN_KERNEL void deal_coat(const trn_coat *own, batch *b) {
  v128 layer = v_u32((uint32_t)own->layer);
  for (size_t i = 0, count = b->count; i < count; i += 4) {
    v128 bare = v_load(b->bare + i), share = bare;
    for (const trn_bound *edge = own->bounds; edge < own->bounds + own->bound_count; edge++) {
      v128 cover = trn_bound_cover(b->values[edge->of_slope] + i, v_f32(edge->at), v_f32(edge->rate));
      share = v_mul_f32(share, cover);
    }
    v_store(b->bare + i, v_max_f32(v_sub_f32(bare, share), v_zero()));
    v_store(b->shares[0] + i, share);
    v_store(b->layers[0] + i, layer);
  }
}

TRN_KERNEL void deal_base(uint32_t layer, float part, batch *b) {
  for (size_t i = 0, count = b->count; i < count; i += 4) {
    v_store(b->shares[0] + i, v_mul_f32(v_load(b->bare + i), v_f32(part)));
    v_store(b->layers[0] + i, v_u32(layer));
  }
}

/* Deals out `count` spots from `first` on, and of the base only its first `most` layers. */
static void deal(const trn_painter *painter, const trn_spots *spots, size_t first, size_t count, size_t most,
                 receiver *receive, void *owner) {
  batch b;
  b.count = count;
  start_batch(painter, spots->heights + first, spots->slopes + first, &b);
  if (spots->splats && trn_any_nonzero((const uint8_t *)(spots->splats + first), SLOTS * count)) {
    const uint32_t *named = spots->splat_layers ? spots->splat_layers + first : NULL;
    deal_paint(painter->layer_count, spots->splats + first, named, &b);
    for (int k = 0; k < SLOTS; k++) receive(owner, count, b.shares[k], b.layers[k]);
  }
  for (const trn_coat *own = painter->coats; own < painter->coats + painter->coat_count; own++) {
    /* A base that has a band is the lowest coat, and gets all that is left in any case. */
    if (own->layer == painter->base_layers[0] || !trn_coat_reaches(own, b.least, b.greatest)) continue;
    deal_coat(own, &b);
    receive(owner, count, b.shares[0], b.layers[0]);
  }
  for (size_t i = 0; i < trn_min_size(painter->base_count, most); i++) {
    deal_base(painter->base_layers[i], 1 / (float)painter->base_count, &b);
    receive(owner, count, b.shares[0], b.layers[0]);
  }
}

/* ---- Every share ---- */

typedef struct share_table {
  float *shares;
  size_t layer_count;
} share_table;

static void enter_shares(void *owner, size_t count, const float *shares, const uint32_t *layers) {
  const share_table *table = owner;
  for (size_t i = 0; i < count; i++) table->shares[i * table->layer_count + layers[i]] += shares[i];
}

void trn_spots_share(const trn_painter *painter, const trn_spots *spots, float *shares) {
  size_t layers = painter->layer_count;
  memset(shares, 0, spots->count * layers * sizeof *shares);
  for (size_t done = 0; layers > 0 && done < spots->count; done += BATCH) {
    deal(painter, spots, done, trn_min_size(spots->count - done, BATCH), layers, enter_shares,
         &(share_table){shares + done * layers, layers});
  }
}

/* ---- The heaviest four ----
 *
 * A key is a share's float, whose bits sort as it does, with the complement of its layer for the lowest byte.
 * Each spot keeps its four greatest keys, in order. */

typedef struct ranking {
  uint32_t keys[SLOTS][BATCH];
} ranking;

TRN_KERNEL void rank_shares(void *owner, size_t count, const float *shares, const uint32_t *layers) {
  ranking *ranks = owner;
  for (size_t i = 0; i < count; i += 4) {
    v128 key = v_xor(v_or(v_load(shares + i), v_u32(0xff)), v_load(layers + i));
    for (int k = 0; k < SLOTS; k++) {
      v128 held = v_load(ranks->keys[k] + i);
      v_store(ranks->keys[k] + i, v_max_u32(held, key));
      key = v_min_u32(held, key);
    }
  }
}

/* The heaviest takes what the others leave of 255. They are rounded up only from 0.8, so none can pass it. */
TRN_KERNEL void round_ranks(const ranking *ranks, size_t count, trn_mix *mixes) {
  for (size_t i = 0; i < count; i += 4) {
    v128 parts[SLOTS], total = v_zero();
    for (int k = 0; k < SLOTS; k++) {
      parts[k] = v_and_not(v_load(ranks->keys[k] + i), v_u32(0xff));
      total = v_add_f32(total, parts[k]);
    }
    v128 scale = v_div_f32(v_f32(UINT8_MAX), total), shares = v_u32(UINT8_MAX);
    v128 first = v_and_not(v_u32(0xff), v_load(ranks->keys[0] + i)), layers = first;
    for (int k = 1; k < SLOTS; k++) {
      /* Adding 2^23 leaves a whole number in the low bits. */
      v128 whole = v_floor_f32(v_add_f32(v_mul_f32(parts[k], scale), v_f32(0.2F)));
      v128 share = v_and(v_add_f32(whole, v_f32(0x1p23F)), v_u32(0xff));
      v128 layer = v_and_not(v_u32(0xff), v_load(ranks->keys[k] + i));
      shares = v_add32(v_sub32(shares, share), v_left32(share, 8 * k));
      layers = v_or(layers, v_left32(v_select(v_equal32(share, v_zero()), first, layer), 8 * k));
    }
    v_store(mixes + i, v_zip_low32(layers, shares));
    v_store(mixes + i + 2, v_zip_high32(layers, shares));
  }
}

void trn_spots_mix(const trn_painter *painter, const trn_spots *spots, trn_mix *mixes) {
  if (painter->layer_count == 0) {
    memset(mixes, 0, spots->count * sizeof *mixes);
    return;
  }
  ranking ranks;
  trn_mix rounded[BATCH];
  for (size_t done = 0; done < spots->count; done += BATCH) {
    size_t count = trn_min_size(spots->count - done, BATCH);
    for (int k = 0; k < SLOTS; k++) memset(ranks.keys[k], 0, trn_round_up(count, 4) * sizeof(uint32_t));
    deal(painter, spots, done, count, SLOTS, rank_shares, &ranks);
    round_ranks(&ranks, count, rounded);
    memcpy(mixes + done, rounded, count * sizeof *mixes);
  }
}

float trn_mix_fitness(trn_mix mix, const uint8_t *roles) {
  int32_t sums[TRN_UNHEEDED + 1] = {0}, rival = 0;
  for (int k = 0; k < SLOTS; k++) {
    int32_t role = trn_min(roles[mix.layers[k]], TRN_UNHEEDED);
    sums[role] += mix.shares[k];
    if (role == TRN_UNNAMED || role == TRN_NOT_ON) rival = trn_max(rival, mix.shares[k]);
  }
  int32_t on = sums[TRN_ON], total = on + sums[TRN_UNNAMED] + sums[TRN_NOT_ON];
  /* Three shares may each have been rounded down by 0.8, and must not then count as less than half. */
  int32_t clear = sums[TRN_NOT_ON] > 0 ? trn_max(total - 2 * sums[TRN_NOT_ON] - 5, -total) : total;
  return total > 0 ? (float)trn_min(trn_min(on, 2 * on - rival), clear) / (float)total : 0;
}

/* ---- The samples of a grid ---- */

/* Turns the rises along x, which are changes of normalised height per sample, into slopes. */
TRN_KERNEL void put_slopes(const float scale[3], const float *along_z, size_t count, float *along_x) {
  v128 across = v_f32(scale[0]), up = v_f32(scale[1]), down = v_f32(scale[2]);
  for (size_t i = 0; i < count; i += 4) {
    v128 x = v_mul_f32(v_load(along_x + i), across), z = v_mul_f32(v_load(along_z + i), down);
    v128 length = v_sqrt_f32(v_add_f32(v_add_f32(v_mul_f32(x, x), v_mul_f32(up, up)), v_mul_f32(z, z)));
    v_store(along_x + i, v_sub_f32(v_f32(1), v_div_f32(up, length)));
  }
}

TRN_KERNEL void put_rises(const float *before, const float *after, size_t count, float *rises) {
  for (size_t i = 0; i < count; i += 4)
    v_store(rises + i, v_mul_f32(v_sub_f32(v_load(after + i), v_load(before + i)), v_f32(0.5F)));
}

/* The rises of a row of a rect. Those that have all their neighbours take the fast way to the same bits. */
static void row_rises(const trn_view *view, trn_rect rect, int32_t z, float *along_x, float *along_z) {
  int32_t first = trn_max(rect.x0, view->rect.x0 + 1), last = trn_min(rect.x1, view->rect.x1 - 1);
  bool is_whole = z > view->rect.z0 && z < view->rect.z1 && first <= last;
  for (int32_t row = z - 1; is_whole && view->holes && row <= z + 1; row++)
    is_whole =
        !trn_any_nonzero(view->holes + trn_view_index(view, first - 1, row), (size_t)(last - first) + 3);
  if (is_whole) {
    const float *heights = view->heights + trn_view_index(view, first, z);
    size_t count = (size_t)(last - first) + 1;
    put_rises(heights - 1, heights + 1, count, along_x + (first - rect.x0));
    put_rises(heights - view->stride, heights + view->stride, count, along_z + (first - rect.x0));
  }
  for (int32_t x = rect.x0; x <= rect.x1; x++) {
    if (is_whole && x == first) {
      x = last;
      continue;
    }
    double slope[2];
    trn_view_slope(view, x, z, slope);
    along_x[x - rect.x0] = (float)slope[TRN_X];
    along_z[x - rect.x0] = (float)slope[TRN_Z];
  }
}

trn_status trn_spots_of_view(trn_context *context, const trn_surface *surface, const trn_view *view,
                             trn_rect rect, trn_painter *painter, trn_spots *spots) {
  TRN_TRY(trn_painter_make(context, surface, &view->grid, rect, painter));
  size_t count = trn_rect_samples(rect), width = trn_rect_width(rect);
  float *heights, *slopes, *along_z, scale[3];
  TRN_TRY(TRN_SCRATCH_ZERO(context, heights, 2 * count + width + 8));
  slopes = heights + count;
  along_z = slopes + count + 4;
  *spots = (trn_spots){count, heights, slopes, painter->splats, painter->splat_layers};
  trn_normal_scale(&view->grid, scale);
  for (int32_t z = rect.z0; z <= rect.z1; z++, heights += width, slopes += width) {
    memcpy(heights, view->heights + trn_view_index(view, rect.x0, z), width * sizeof *heights);
    row_rises(view, rect, z, slopes, along_z);
    put_slopes(scale, along_z, width, slopes);
  }
  return TRN_OK;
}

trn_status trn_view_mixes(trn_context *context, const trn_surface *surface, const trn_view *view,
                          trn_rect rect, trn_mix *mixes) {
  trn_mark mark = context->scratch;
  trn_painter painter;
  trn_spots spots;
  TRN_TRY(trn_spots_of_view(context, surface, view, rect, &painter, &spots));
  trn_spots_mix(&painter, &spots, mixes);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_surface_mixes(trn_context *context, const trn_surface *surface, const trn_field *field,
                             trn_rect rect, trn_mix *mixes) {
  TRN_TRY(trn_field_check(context, field));
  TRN_TRY(trn_rect_check(context, rect, field->grid.resolution));
  if (trn_rect_is_empty(rect)) return TRN_OK;
  trn_mark mark = context->scratch;
  int32_t rows = trn_divide_up(TRN_PIECE, (int32_t)trn_rect_width(rect));
  for (int32_t z = rect.z0; z <= rect.z1; z += rows) {
    trn_rect band = {rect.x0, z, rect.x1, trn_min(z + rows - 1, rect.z1)};
    trn_view view;
    TRN_TRY(trn_view_load(context, field, trn_rect_grow(band, field->grid.resolution, 1), &view));
    TRN_TRY(trn_view_mixes(context, surface, &view, band, mixes));
    mixes += trn_rect_samples(band);
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}

trn_status trn_surface_shares(trn_context *context, const trn_surface *surface, const trn_field *field,
                              const double at[2], double *shares) {
  const trn_grid *grid = &field->grid;
  size_t count = surface->layer_count;
  trn_painter painter;
  trn_spots spots;
  trn_view view;
  float *corners;
  TRN_TRY(trn_field_check(context, field));
  trn_cell_point point = trn_cell_point_at(grid, at[TRN_X], at[TRN_Z]);
  trn_rect cell = {point.x, point.z, point.x + 1, point.z + 1};
  TRN_TRY(trn_view_load(context, field, trn_rect_grow(cell, grid->resolution, 1), &view));
  TRN_TRY(trn_spots_of_view(context, surface, &view, cell, &painter, &spots));
  TRN_TRY(TRN_SCRATCH(context, corners, 4 * count));
  trn_spots_share(&painter, &spots, corners);
  double parts[4], total = 0;
  trn_triangle_parts(point.u, point.v, parts);
  memset(shares, 0, count * sizeof *shares);
  for (int32_t corner = 0; corner < 4; corner++, corners += count) {
    /* So small a part is the rounding of a position that was meant to be on an edge. */
    if (parts[corner] < 1e-9 || trn_view_is_hole(&view, point.x + corner % 2, point.z + corner / 2)) continue;
    for (size_t i = 0; i < count; i++) shares[i] += parts[corner] * corners[i];
  }
  for (size_t i = 0; i < count; i++) total += shares[i];
  for (size_t i = 0; total > 0 && i < count; i++) shares[i] /= total;
  return TRN_OK;
}
