/* A layer's band, as the painter's kernels lay it over the ground. */
#ifndef TERRANE_MESH_COAT_H
#define TERRANE_MESH_COAT_H

#include "base/simd.h"

/* One bound of a band. Its cover is the smoothstep of 1 + (value - at) * rate, so exactly 1 on the bound. */
typedef struct trn_bound {
  float at, rate;
  bool of_slope;
} trn_bound;

typedef struct trn_coat {
  trn_bound bounds[4];
  size_t bound_count;
  size_t layer;
  float color[3];
} trn_coat;

/* Whether a coat may cover any ground whose metres and slopes lie within these. It rounds as
 * `trn_bound_cover` does, so skipping changes no bit. */
TRN_INLINE bool trn_coat_reaches(const trn_coat *own, const float least[2], const float greatest[2]) {
  for (const trn_bound *edge = own->bounds; edge < own->bounds + own->bound_count; edge++) {
    float nearest = (edge->rate > 0 ? greatest : least)[edge->of_slope];
    if ((nearest - edge->at) * edge->rate + 1 <= 0) return false;
  }
  return true;
}

TRN_INLINE v128 trn_bound_cover(const float *values, v128 at, v128 rate) {
  v128 one = v_f32(1), t = v_add_f32(v_mul_f32(v_sub_f32(v_load(values), at), rate), one);
  t = v_min_f32(v_max_f32(t, v_zero()), one);
  return v_mul_f32(v_mul_f32(t, t), v_sub_f32(v_f32(3), v_add_f32(t, t)));
}

#endif
