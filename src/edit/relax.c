/* The tools that move each sample towards its neighbours. Their loops run straight through the margins
 * between the rows of `rect`, where the brush has no cover. */
#include "base/portable_math.h"
#include "base/simd.h"
#include "edit/work.h"
#include "noise/sloped.h"

/* A mean under a tent. Samples count only in opposite pairs, so a plane stays that plane beside a hole or the
 * edge. */
TRN_KERNEL void blur(const float *heights, size_t from, size_t to, size_t pitch, int32_t reach, float *out) {
  for (size_t i = from; i < to; i += 4) {
    v128 own = v_load(heights + i), sum = v_zero(), total = v_f32((float)(reach + 1) / 2);
    v128 weight = v_f32((float)reach);
    for (size_t away = pitch; away <= (size_t)reach * pitch; away += pitch) {
      v128 pair =
          v_add_f32(v_sub_f32(v_load(heights + i - away), own), v_sub_f32(v_load(heights + i + away), own));
      v128 missing = v_differ_f32(pair, pair);
      sum = v_add_f32(sum, v_and_not(v_mul_f32(pair, weight), missing));
      total = v_add_f32(total, v_and_not(weight, missing));
      weight = v_sub_f32(weight, v_f32(1));
    }
    v_store(out + i, v_add_f32(own, v_div_f32(sum, v_add_f32(total, total))));
  }
}

static size_t first_of(const trn_work *work) {
  return trn_view_index(&work->view, work->rect.x0, work->rect.z0);
}

trn_status trn_smooth(const trn_work *work) {
  size_t samples = trn_work_samples(work), from = first_of(work), to = samples - from;
  size_t margin = (size_t)work->margin;
  const float *heights = work->view.heights;
  float *along;
  TRN_TRY(TRN_SCRATCH_ZERO(work->context, along, samples));
  blur(heights, margin, samples - margin, 1, trn_smooth_reach(work, TRN_X), along);
  blur(along, from, to, work->view.stride, trn_smooth_reach(work, TRN_Z), work->result);
  for (size_t i = from; i < to; i += 4) {
    v128 share = v_scale_f32(v_load(work->cover + i), (float)work->amount);
    v_store(work->result + i, v_mix_f32(v_load(heights + i), v_load(work->result + i), share));
  }
  return TRN_OK;
}

enum { NEIGHBOURS = 8, SLIDES_A_DAB = 8 };

typedef struct neighbour {
  ptrdiff_t away;
  float talus; /* the greatest difference in height that stands */
} neighbour;

/* What one of two samples gains, the other loses: both work out the same flow. */
TRN_KERNEL void slide(const float *heights, const float *cover, size_t from, size_t to,
                      const neighbour *neighbours, float rate, float *out) {
  for (size_t i = from; i < to; i += 4) {
    v128 own = v_load(heights + i), own_cover = v_load(cover + i), gain = v_zero();
    for (const neighbour *other = neighbours; other->away; other++) {
      v128 rise = v_sub_f32(v_load(heights + i + other->away), own);
      v128 standing = v_min_f32(v_max_f32(rise, v_f32(-other->talus)), v_f32(other->talus));
      v128 flow = v_mul_f32(v_sub_f32(rise, standing), v_min_f32(own_cover, v_load(cover + i + other->away)));
      gain = v_add_f32(gain, v_and_not(flow, v_differ_f32(rise, rise)));
    }
    v_store(out + i, v_add_f32(own, v_scale_f32(gain, rate)));
  }
}

trn_status trn_slide(const trn_work *work) {
  double sine, cosine;
  trn_sine_cosine(work->brush.talus_degrees / 360, &sine, &cosine);
  neighbour neighbours[NEIGHBOURS + 1] = {0};
#pragma GCC unroll 1
  for (int i = 0; i < NEIGHBOURS; i++) {
    int cell = i + (i >= NEIGHBOURS / 2), dx = cell % 3 - 1, dz = cell / 3 - 1;
    double x = dx * trn_grid_step(work->grid, TRN_X), z = dz * trn_grid_step(work->grid, TRN_Z);
    neighbours[i] = (neighbour){dz * (ptrdiff_t)work->view.stride + dx,
                                (float)(sqrt(x * x + z * z) * sine / cosine / work->grid->height)};
  }
  size_t samples = trn_work_samples(work), from = first_of(work);
  float *spare, rate = (float)(work->amount / (NEIGHBOURS + 1));
  TRN_TRY(TRN_SCRATCH(work->context, spare, samples));
  for (int32_t left = work->sweeping ? 1 : SLIDES_A_DAB; left > 0; left--) {
    memcpy(spare, work->result, samples * sizeof *spare);
    slide(spare, work->cover, from, samples - from, neighbours, rate, work->result);
  }
  return TRN_OK;
}
