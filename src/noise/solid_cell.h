/* What the kernels of solid noise share: finding a point's cell, and the cell's random bits. */
#ifndef TERRANE_NOISE_SOLID_CELL_H
#define TERRANE_NOISE_SOLID_CELL_H

#include "base/simd.h"
#include "noise/solid.h"

/* The key of the cell round each of four points, and their places in it, from 0 to 1. */
TRN_INLINE v128 trn_solid_cell(const trn_batch *batch, size_t first, const trn_solid_lattice *lattice,
                               v128 within[3]) {
  v128 key = v_u32(lattice->seed);
  for (int axis = 0; axis < 3; axis++) {
    const float *row = lattice->rows[axis];
    v128 along = v_f32(row[3]);
    for (int i = 0; i < 3; i++) {
      along = v_add_f32(along, v_mul_f32(v_load(batch->coordinates[i] + first), v_f32(row[i])));
    }
    v128 whole = v_floor_f32(along);
    within[axis] = v_sub_f32(along, whole);
    /* The sum holds the integer in its low bits. */
    key = v_add32(key, v_mul32(v_add_f32(whole, v_f32(0x1.8p23F)), v_u32(TRN_KEY_STEPS[axis])));
  }
  return key;
}

/* The corners of the tetrahedron round each point: its offsets from them, in space, and their keys. */
TRN_INLINE void trn_simplex_corners(const v128 within[3], v128 key, v128 offsets[4][3], v128 keys[4]) {
  v128 half_sum = v_mul_f32(v_add_f32(v_add_f32(within[0], within[1]), within[2]), v_f32(0.5F));
  v128 zero = v_hidden_zero(), u_over_v = v_or(v_less_f32(within[1], within[0]), zero);
  v128 u_over_w = v_or(v_less_f32(within[2], within[0]), zero), w_over_u = v_xor(u_over_w, v_u32(UINT32_MAX));
  v128 v_over_w = v_or(v_less_f32(within[2], within[1]), zero);
  /* The path from the cell's first corner to its last takes the axes from the greatest to the least. */
  v128 greatest[3] = {v_and(u_over_v, u_over_w), v_and_not(v_over_w, u_over_v),
                      v_and_not(w_over_u, v_over_w)};
  v128 least[3] = {v_and_not(w_over_u, u_over_v), v_and_not(u_over_v, v_over_w), v_and(u_over_w, v_over_w)};
  v128 last_key = v_add32(key, v_u32(TRN_KEY_STEPS[0] + TRN_KEY_STEPS[1] + TRN_KEY_STEPS[2]));
  v128 *first = offsets[0], *second = offsets[1], *third = offsets[2], *last = offsets[3];
  keys[0] = keys[1] = key;
  keys[2] = keys[3] = last_key;
  for (int axis = 0; axis < 3; axis++) {
    first[axis] = v_sub_f32(half_sum, within[axis]);
    last[axis] = v_sub_f32(first[axis], v_f32(0.5F));
    second[axis] = v_add_f32(last[axis], v_and(greatest[axis], v_f32(1)));
    third[axis] = v_sub_f32(first[axis], v_and(least[axis], v_f32(1)));
    keys[1] = v_add32(keys[1], v_and(greatest[axis], v_u32(TRN_KEY_STEPS[axis])));
    keys[2] = v_sub32(keys[2], v_and(least[axis], v_u32(TRN_KEY_STEPS[axis])));
  }
}

/* Random in the upper 24 bits. */
TRN_INLINE v128 trn_solid_bits(v128 key) {
  return v_mul32(v_xor(key, v_right_u32(key, 15)), v_u32(0x21F0AAAD));
}

/* A number within ±2^31 from the bits under the first `skipped`. */
TRN_INLINE v128 trn_solid_random(v128 bits, int skipped) {
  return v_i32_to_f32(v_left32(bits, skipped));
}

#endif
