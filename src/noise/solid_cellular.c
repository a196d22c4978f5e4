/* Cellular noise: a site in each cube of a lattice, and a mean of their levels that favours the nearest. */
#include "noise/solid_cell.h"

/* A site lies within JITTER of its cube's centre along each axis, so none beyond the 27 nearest is in REACH.
 */
static const float JITTER = 0.3F, REACH = 1.2F;
/* The share of cells that are high. Much more, and they would all join up. */
static const float HIGH_SHARE = 0.4F;

TRN_KERNEL void add_layer(const trn_batch *batch, trn_solid_lattice lattice, float amplitude, float *sums) {
  for (size_t i = 0; i < batch->count; i += 4) {
    v128 within[3], key = trn_solid_cell(batch, i, &lattice, within);
    v128 levels = v_zero(), weights = v_f32(1e-12F);
#pragma GCC unroll 1
    for (int32_t cube = 0; cube < 27; cube++) {
      int32_t steps[3] = {cube % 3 - 1, cube / 3 % 3 - 1, cube / 9 - 1};
      uint32_t key_step = 0;
      for (int axis = 0; axis < 3; axis++) key_step += (uint32_t)steps[axis] * TRN_KEY_STEPS[axis];
      v128 cube_key = v_add32(key, v_u32(key_step)), bits = trn_solid_bits(cube_key);
      v128 weight = v_f32(REACH * REACH);
      for (int axis = 0; axis < 3; axis++) {
        v128 site = v_mul_f32(trn_solid_random(bits, 8 * axis), v_f32(JITTER * 0x1p-31F));
        v128 offset = v_sub_f32(v_add_f32(site, v_f32((float)steps[axis] + 0.5F)), within[axis]);
        weight = v_sub_f32(weight, v_mul_f32(offset, offset));
      }
      weight = v_max_f32(weight, v_zero());
      weight = v_mul_f32(weight, weight);
      weight = v_mul_f32(weight, weight);
      /* The keys themselves are a sequence of low discrepancy, so even a few cells have their share of high
       * ones. */
      v128 high = v_less_f32(trn_solid_random(cube_key, 0), v_f32((2 * HIGH_SHARE - 1) * 0x1p31F));
      levels = v_add_f32(levels, v_select(high, weight, v_sub_f32(v_zero(), weight)));
      weights = v_add_f32(weights, weight);
    }
    v_store(sums + i, v_add_f32(v_load(sums + i), v_mul_f32(v_div_f32(levels, weights), v_f32(amplitude))));
  }
}

void trn_cellular_add(const trn_batch *batch, const trn_solid_layer *layer, float amplitude, float *sums) {
  add_layer(batch, trn_solid_lattice_of(layer, 1, 0), amplitude, sums);
}
