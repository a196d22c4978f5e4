/* Sampling a regular grid into the core's own memory, which swatches and patches share. */
#ifndef TERRANE_PYRAMID_SWATCH_H
#define TERRANE_PYRAMID_SWATCH_H

#include "base/core.h"
#include "terrane/pyramid.h"

/* A place along one axis of a block's middle tile. */
typedef struct trn_map_place {
  double rest;    /* from 0 to below 1: how far it lies towards the next sample */
  int32_t sample; /* the one at or before it */
  bool is_own;    /* whether it lies among that tile's samples, and so reads no neighbour */
} trn_map_place;

trn_map_place trn_map_locate(const trn_map_block *block, double share);

/* `trn_map_height` at each of `count` columns of one row. */
void trn_map_row(trn_map_block *block, const trn_map_place *columns, size_t count, trn_map_place row,
                 double *metres);

/* The metres that normalised heights span. Flat ground is given a little, so that it can be divided by. */
static inline double trn_span_between(double low, double high) {
  return trn_greater(high - low, 1e-6);
}

/* As `trn_swatch_take`, but it fills `metres` and `heights` in place of the swatch's array. Samples outside
 * `kept` are holes. */
void trn_swatch_sample(trn_map_block *block, const double start[2], double step, trn_rect kept,
                       trn_swatch *swatch, double *metres, float *heights);

#endif
