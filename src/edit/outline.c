#include "edit/work.h"

#include "base/simd.h"
#include "noise/sloped.h"

void trn_outline_row(const trn_work *work, double x, double z, size_t count, float *cover) {
  const trn_outline *outline = &work->outline;
  if (work->sweeping) {
    size_t i = 0;
#pragma GCC unroll 1
    for (; i + 4 <= count; i += 4) v_store(cover + i, v_f32(1));
    v_store(cover + i, v_and(v_f32(1), v_less_f32(v_make_f32(0, 1, 2, 3), v_f32((float)(count - i)))));
    return;
  }
  x -= outline->center[TRN_X];
  z -= outline->center[TRN_Z];
  float u = (float)(x * outline->u[TRN_X] + z * outline->u[TRN_Z]), du = (float)outline->u[TRN_X];
  float v = (float)(x * outline->v[TRN_X] + z * outline->v[TRN_Z]), dv = (float)outline->v[TRN_X];
  /* A hard brush takes in the samples on its rim, whichever way they round.  */
  float falloff = (float)work->brush.falloff, rim = falloff > 0 ? 1 : 1.00001F;
  float rate = falloff > 1e-7F ? 1 / falloff : 1e7F;
  v128 lanes = v_make_f32(0, 1, 2, 3), end = v_f32((float)count), stretch = v_f32((float)outline->stretch);
  v128 square = v_u32(work->brush.square ? UINT32_MAX : 0);
  for (size_t i = 0; i < count; i += 4, lanes = v_add_f32(lanes, v_f32(4))) {
    v128 a = v_max_f32(v_sub_f32(v_abs_f32(v_affine_f32(lanes, du, u)), stretch), v_zero());
    v128 b = v_abs_f32(v_affine_f32(lanes, dv, v));
    v128 distance = v_select(square, v_max_f32(a, b), v_sqrt_f32(v_products_f32(a, a, b, b)));
    v128 t = v_min_f32(v_max_f32(v_zero(), v_scale_f32(v_sub_f32(v_f32(rim), distance), rate)), v_f32(1));
    v_store(cover + i, v_and(v_mul_f32(v_mul_f32(t, t), v_affine_f32(t, -2, 3)), v_less_f32(lanes, end)));
  }
}
