#include "scenery/cover_clumps.h"

#include "noise/simplex.h"

/* Metres: about a quarter of a clump. As a power of two, it divides positions exactly. */
static double lattice_step(const trn_cover_rules *rules) {
  double step = 0.125;
  while (6 * step <= rules->clump_size) step *= 2;
  return step;
}

trn_status trn_clumps_make(trn_context *context, const trn_cover_rules *rules, trn_cover_box box,
                           trn_clumps *clumps) {
  double step = lattice_step(rules), codes = step * TRN_COVER_CODES, first[2], counts[2];
  *clumps = (trn_clumps){.cells_a_code = (float)(1 / codes), .clumping = (float)rules->clumping};
  for (int axis = 0; axis < 2; axis++) {
    first[axis] = floor(box.low[axis] / codes);
    counts[axis] = floor(box.high[axis] / codes) - first[axis] + 2;
    clumps->start[axis] = (float)(box.low[axis] / codes - first[axis]);
    clumps->last[axis] = (float)(counts[axis] - 2);
  }
  size_t rows = (size_t)counts[TRN_Z], columns = clumps->columns = trn_round_up((size_t)counts[TRN_X], 4);
  if (rows * columns > TRN_MAX_COVER_COUNT)
    return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, "box", "is too large for clumps as small as %g m.",
                      rules->clump_size);
  TRN_TRY(TRN_SCRATCH(context, clumps->noise, rows * columns));
  /* A clump is about one and a quarter of the noise's lattice edges wide. */
  const trn_octave octave = trn_octave_first(rules->seed, 0, (float)(0.8 * step / rules->clump_size));
  v128 steps = v_make_f32(0, 1, 2, 3), near = v_low_f32_to_f64(steps);
  v128 far = v_low_f32_to_f64(v_zip_high64(steps, steps));
  for (size_t row = 0; row < rows; row++) {
    for (size_t column = 0; column < columns; column += 4) {
      v128 x = v_f64(first[TRN_X] + (double)column), z = v_f64(first[TRN_Z] + (double)row);
      const trn_points points = {{v_add_f64(x, near), v_add_f64(x, far)}, {z, z}};
      trn_octave own = octave;
      v_store(clumps->noise + row * columns + column, trn_fbm(&points, &own, 1, 0).value);
    }
  }
  return TRN_OK;
}

/* Between the two values that lie side by side at each of four indices. */
TRN_INLINE v128 along_row(const float *row, v128 index, v128 share) {
  v128 first = v_zip_low32(v_load64(row + V_LANE_U32(index, 0)), v_load64(row + V_LANE_U32(index, 1)));
  v128 second = v_zip_low32(v_load64(row + V_LANE_U32(index, 2)), v_load64(row + V_LANE_U32(index, 3)));
  return v_mix_f32(v_zip_low64(first, second), v_zip_high64(first, second), share);
}

void trn_clumps_thin(const trn_clumps *clumps, const trn_cover_batches *batches) {
  const float *north = clumps->noise, *south = north + clumps->columns;
  v128 whole = v_f32(0x1p23F), columns = v_f32((float)clumps->columns), one = v_f32(1);
  for (trn_cover_points *to = batches->points, *end = to + batches->length; to < end; to++) {
    v128 cell[2], across[2];
    for (int axis = 0; axis < 2; axis++) {
      v128 along = v_scale_f32(to->at[axis], clumps->cells_a_code), cells = v_floor_f32(along);
      along = v_add_f32(v_sub_f32(along, cells), v_f32(clumps->start[axis]));
      v128 carry = v_floor_f32(along);
      across[axis] = v_sub_f32(along, carry);
      cell[axis] = v_min_f32(v_f32(clumps->last[axis]), v_max_f32(v_zero(), v_add_f32(cells, carry)));
    }
    v128 index = v_xor(v_add_f32(v_add_f32(v_mul_f32(cell[TRN_Z], columns), cell[TRN_X]), whole), whole);
    v128 noise = v_mix_f32(along_row(north, index, across[TRN_X]), along_row(south, index, across[TRN_X]),
                           across[TRN_Z]);
    v128 clump = v_min_f32(one, v_max_f32(v_zero(), v_affine_f32(noise, 3, 0.5F)));
    to->fitness = v_mul_f32(to->fitness, v_mix_f32(one, clump, v_f32(clumps->clumping)));
  }
}
