/* Simplex noise on the body-centred cubic lattice, whose coordinates are (y + z, z + x, x + y) (Gustavson and
 * McEwan, 2022). A cell is six tetrahedra round its short diagonal. */
#include "noise/solid_cell.h"

/* A corner's ramp, faded to nothing at the altitude of a tetrahedron, whose square is 1/2. */
TRN_INLINE v128 influence(const v128 offset[3], v128 key) {
  v128 bits = trn_solid_bits(key), nearness = v_f32(0.5F), slopes[3];
  for (int axis = 0; axis < 3; axis++) {
    nearness = v_sub_f32(nearness, v_mul_f32(offset[axis], offset[axis]));
    slopes[axis] = v_mul_f32(trn_solid_random(bits, 8 * axis), offset[axis]);
  }
  nearness = v_max_f32(nearness, v_zero());
  v128 ramp = v_add_f32(v_add_f32(slopes[0], slopes[1]), slopes[2]);
  return v_mul_f32(v_mul_f32(nearness, nearness), v_mul_f32(nearness, ramp));
}

TRN_INLINE v128 simplex(const v128 within[3], v128 key) {
  v128 offsets[4][3], keys[4];
  trn_simplex_corners(within, key, offsets, keys);
  v128 sum = v_add_f32(v_add_f32(influence(offsets[0], keys[0]), influence(offsets[3], keys[3])),
                       v_add_f32(influence(offsets[1], keys[1]), influence(offsets[2], keys[2])));
  /* The sum is greatest, just under 1 / 21.8, midway along a short edge whose two ramps rise to there. */
  v128 noise = v_mul_f32(sum, v_f32(21.8F * 0x1p-31F));
  /* Random ramps seldom come near that, so this spreads the values over more of ±1. */
  return v_mul_f32(noise, v_sub_f32(v_f32(2), v_abs_f32(noise)));
}

TRN_KERNEL void add_layer(const trn_batch *batch, trn_solid_lattice lattice, float amplitude, float *sums) {
  /* Two short loops overlap better in the processor than one long one. */
  v128 within[TRN_BATCH / 4][3], keys[TRN_BATCH / 4];
  size_t quads = (batch->count + 3) / 4;
  for (size_t i = 0; i < quads; i++) keys[i] = trn_solid_cell(batch, 4 * i, &lattice, within[i]);
  for (size_t i = 0; i < quads; i++, sums += 4)
    v_store(sums, v_add_f32(v_load(sums), v_mul_f32(simplex(within[i], keys[i]), v_f32(amplitude))));
}

void trn_simplex_add(const trn_batch *batch, const trn_solid_layer *layer, float amplitude, float *sums) {
  add_layer(batch, trn_solid_lattice_of(layer, 0, 1), amplitude, sums);
}
