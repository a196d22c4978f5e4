/* Where cover may grow: points that fill the plane in rounds, each of which is spread evenly. */
#ifndef TERRANE_SCENERY_COVER_POINTS_H
#define TERRANE_SCENERY_COVER_POINTS_H

#include "base/simd.h"
#include "terrane/cover.h"

/* Points lie on a lattice of this many codes to a metre, and 16 bits to a square. */
enum { TRN_COVER_CODES = 65536 / TRN_COVER_SQUARE };

/* A box on that lattice, counted from sample (0, 0). It is half open. */
typedef struct trn_cover_box {
  double low[2], high[2];
} trn_cover_box;

/* Four points. Pairs are by axis, and all but `random` are float32. */
typedef struct trn_cover_points {
  /* These are the same in every batch. A point is at `whole` + `fraction` + `within` codes, among the samples
   * of the window. None of them depends on the box, so neither does any rounding. */
  v128 whole[2], fraction[2];
  v128 within[2]; /* codes into its square */
  v128 at[2];     /* codes into the box */
  v128 rank, random;
  v128 fitness; /* the share of such points that grow; for the caller to set */
  v128 wanted;  /* a mask of those that are in the box and within the share */
} trn_cover_points;

typedef struct trn_cover_batches {
  trn_cover_points *points; /* one batch */
  size_t length;
  size_t most; /* points in all batches */
  struct trn_cover_lanes *lanes;
  uint32_t round, rounds, rounds_a_batch;
  float extent[2], share, rank_a_round;
} trn_cover_batches;

/* In working memory. `first` is the sample at which the window begins. */
trn_status trn_cover_batches_begin(trn_context *context, const trn_cover_rules *rules, trn_cover_box box,
                                   double share, const double step[2], const double first[2],
                                   trn_cover_batches *batches);
/* Fills `points` with those of the next ranks, in order. Returns false when there are no more. */
bool trn_cover_batches_next(trn_cover_batches *batches);

#endif
