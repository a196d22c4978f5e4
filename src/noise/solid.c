/* Layers of solid noise: their seeds and lattices, and their sum. */
#include "noise/solid.h"

#include "base/simd.h"
#include "noise/scramble.h"

void trn_batch_load(trn_batch *batch, const float *points, size_t count) {
  size_t i = 0, taken = batch->count = trn_min_size(count, TRN_BATCH);
  /* Each load reaches into the next point. */
  for (; i < taken && i + 4 < count; i += 4) {
    const float *from = points + 3 * i;
    v128 a = v_load(from), b = v_load(from + 3), c = v_load(from + 6), d = v_load(from + 9);
    v128 ab = v_zip_low32(a, b), cd = v_zip_low32(c, d);
    v_store(batch->coordinates[0] + i, v_zip_low64(ab, cd));
    v_store(batch->coordinates[1] + i, v_zip_high64(ab, cd));
    v_store(batch->coordinates[2] + i, v_zip_low64(v_zip_high32(a, b), v_zip_high32(c, d)));
  }
  for (; i < trn_round_up(taken, 4); i++) {
    const float *point = points + 3 * (i < count ? i : 0);
    for (int axis = 0; axis < 3; axis++) batch->coordinates[axis][i] = point[axis];
  }
}

trn_solid_layer trn_solid_first(uint32_t seed, uint32_t stream, double frequency) {
  trn_solid_layer layer = {seed + stream * TRN_KEY_STEPS[1], frequency, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  trn_solid_advance(&layer, 1);
  return layer;
}

void trn_solid_advance(trn_solid_layer *layer, double lacunarity) {
  /* A rotation by an irrational part of a turn. */
  static const double turn[3][3] = {{0.36, 0.48, -0.8}, {-0.928, 0.096, -0.36}, {-0.096, 0.872, 0.48}};
  layer->seed = trn_scramble(layer->seed + TRN_KEY_STEPS[0]);
  layer->frequency *= lacunarity;
  for (double(*axis)[3] = layer->axes; axis < layer->axes + 3; axis++) {
    double x = (*axis)[0], y = (*axis)[1], z = (*axis)[2];
    for (int i = 0; i < 3; i++) (*axis)[i] = turn[i][0] * x + turn[i][1] * y + turn[i][2] * z;
  }
}

trn_solid_lattice trn_solid_lattice_of(const trn_solid_layer *layer, double own, double others) {
  trn_solid_lattice lattice = {.seed = layer->seed};
  for (int axis = 0; axis < 3; axis++) {
    for (int i = 0; i < 3; i++) {
      double rest = layer->axes[(axis + 1) % 3][i] + layer->axes[(axis + 2) % 3][i];
      lattice.rows[axis][i] = (float)((own * layer->axes[axis][i] + others * rest) * layer->frequency);
    }
    lattice.rows[axis][3] = (float)(layer->seed >> 10 * axis & 1023) / 1024;
  }
  return lattice;
}

void trn_solid_fbm(const trn_batch *batch, trn_solid_layer layer, int32_t count, double gain,
                   double lacunarity, float *values) {
  double total = 0;
  for (int32_t i = 0; i < count; i++) total = total * gain + 1;
  memset(values, 0, trn_round_up(batch->count, 4) * sizeof *values);
  double amplitude = 1 / total;
  for (int32_t i = 0; i < count; i++) {
    trn_simplex_add(batch, &layer, (float)amplitude, values);
    amplitude *= gain;
    trn_solid_advance(&layer, lacunarity);
  }
}
