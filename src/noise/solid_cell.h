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

/* Random in the upper 24 bits. */
TRN_INLINE v128 trn_solid_bits(v128 key) {
  return v_mul32(v_xor(key, v_right_u32(key, 15)), v_u32(0x21F0AAAD));
}

/* A number within ±2^31 from the bits under the first `skipped`. */
TRN_INLINE v128 trn_solid_random(v128 bits, int skipped) {
  return v_i32_to_f32(v_left32(bits, skipped));
}

#endif
