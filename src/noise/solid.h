/* Noise that fills space, for batches of points. Generated worlds rest on these bits: they never change. */
#ifndef TERRANE_NOISE_SOLID_H
#define TERRANE_NOISE_SOLID_H

#include "base/core.h"

enum { TRN_BATCH = 256 };

/* The kernels work on whole vectors, so coordinates and results run to the next multiple of 4. */
typedef struct trn_batch {
  float coordinates[3][TRN_BATCH];
  size_t count;
} trn_batch;

/* Takes up to TRN_BATCH of `count` (x, y, z) triples. */
void trn_batch_load(trn_batch *batch, const float *points, size_t count);

/* One layer of noise. Its seed also shifts the lattice, so no position is special. */
typedef struct trn_solid_layer {
  uint32_t seed;
  double frequency;  /* cubes of the lattice to a unit of length */
  double axes[3][3]; /* the lattice's, at right angles */
} trn_solid_layer;

/* Layers with different `stream`s are unrelated. */
trn_solid_layer trn_solid_first(uint32_t seed, uint32_t stream, double frequency);
/* `lacunarity` times the frequency, on a lattice that lines up with none before it. */
void trn_solid_advance(trn_solid_layer *layer, double lacunarity);

/* What one cell along each axis adds to a cell's key. */
static const uint32_t TRN_KEY_STEPS[3] = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D};

/* A layer as the kernels want it: lattice coordinate i is rows[i] · (x, y, z, 1). */
typedef struct trn_solid_lattice {
  float rows[3][4];
  uint32_t seed;
} trn_solid_lattice;

/* Each lattice coordinate is the sum of `own` times the layer's same axis and `others` times the other two.
 */
trn_solid_lattice trn_solid_lattice_of(const trn_solid_layer *layer, double own, double others);

/* Adds `amplitude` times simplex noise, which is within ±1, to each of `sums`. The arithmetic is float32, so
 * a layer gets coarse as frequency x distance from the origin nears 2^20, and is 0 beyond 2^24. */
void trn_simplex_add(const trn_batch *batch, const trn_solid_layer *layer, float amplitude, float *sums);

/* The sum of `count` layers, each `gain` times as strong as the last, over the sum of their strengths. */
void trn_solid_fbm(const trn_batch *batch, trn_solid_layer layer, int32_t count, double gain,
                   double lacunarity, float *values);

/* Adds `amplitude` times cellular noise to each of `sums`. Each Voronoi cell is high (1) or low (-1).
 * The noise is a weighted mean of the nearest cells, so it never dips between two high ones. */
void trn_cellular_add(const trn_batch *batch, const trn_solid_layer *layer, float amplitude, float *sums);

#endif
