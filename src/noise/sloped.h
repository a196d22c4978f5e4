/* Values at four points that carry their own gradients through arithmetic (dual numbers). */
#ifndef TERRANE_NOISE_SLOPED_H
#define TERRANE_NOISE_SLOPED_H

#include "base/simd.h"

typedef struct trn_sloped {
  v128 value, dx, dz;
} trn_sloped;

TRN_INLINE v128 v_scale_f32(v128 a, float by) {
  return v_mul_f32(a, v_f32(by));
}

/* a * scale + offset, rounded twice. */
TRN_INLINE v128 v_affine_f32(v128 a, float scale, float offset) {
  return v_add_f32(v_scale_f32(a, scale), v_f32(offset));
}

/* a * b + c * d */
TRN_INLINE v128 v_products_f32(v128 a, v128 b, v128 c, v128 d) {
  return v_add_f32(v_mul_f32(a, b), v_mul_f32(c, d));
}

TRN_INLINE v128 v_mix_f32(v128 from, v128 to, v128 share) {
  return v_add_f32(from, v_mul_f32(v_sub_f32(to, from), share));
}

/* sqrt(x² + z² + least²): a length that is smooth at the origin, and safe to divide by. */
TRN_INLINE v128 v_soft_length_f32(v128 x, v128 z, float least) {
  return v_sqrt_f32(v_add_f32(v_products_f32(x, x, z, z), v_f32(least * least)));
}

/* The sine of an angle in turns, as two parabolas: within 0.06, and with a continuous slope. */
TRN_INLINE v128 v_rough_sine_f32(v128 turns) {
  v128 angle = v_sub_f32(turns, v_floor_f32(v_add_f32(turns, v_f32(0.5F))));
  return v_mul_f32(angle, v_affine_f32(v_abs_f32(angle), -16, 8));
}

/* f(a), given the value and the derivative of f there. */
TRN_INLINE trn_sloped sloped_chain(trn_sloped a, v128 value, v128 derivative) {
  return (trn_sloped){value, v_mul_f32(a.dx, derivative), v_mul_f32(a.dz, derivative)};
}

TRN_INLINE trn_sloped sloped_affine(trn_sloped a, float scale, float offset) {
  return sloped_chain(a, v_affine_f32(a.value, scale, offset), v_f32(scale));
}

/* a + b * weight */
TRN_INLINE trn_sloped sloped_add(trn_sloped a, trn_sloped b, float weight) {
  b = sloped_chain(b, v_scale_f32(b.value, weight), v_f32(weight));
  return (trn_sloped){v_add_f32(a.value, b.value), v_add_f32(a.dx, b.dx), v_add_f32(a.dz, b.dz)};
}

TRN_INLINE trn_sloped sloped_multiply(trn_sloped a, trn_sloped b) {
  return (trn_sloped){v_mul_f32(a.value, b.value), v_products_f32(a.dx, b.value, b.dx, a.value),
                      v_products_f32(a.dz, b.value, b.dz, a.value)};
}

/* |a|, with its crease rounded over about `width`. */
TRN_INLINE trn_sloped sloped_soft_abs(trn_sloped a, float width) {
  v128 length = v_soft_length_f32(a.value, v_zero(), width);
  return sloped_chain(a, length, v_div_f32(a.value, length));
}

/* 0 up to `low`, 1 from `high`, and an S between. */
TRN_INLINE trn_sloped sloped_smoothstep(trn_sloped a, float low, float high) {
  a = sloped_affine(a, 1 / (high - low), -low / (high - low));
  v128 t = v_min_f32(v_max_f32(a.value, v_zero()), v_f32(1));
  return sloped_chain(a, v_mul_f32(v_mul_f32(t, t), v_affine_f32(t, -2, 3)),
                      v_mul_f32(t, v_affine_f32(t, -6, 6)));
}

#endif
