/* Tells the voids in a terrain from the no-data that lies outside it. */
#ifndef TERRANE_FIELD_VOIDS_H
#define TERRANE_FIELD_VOIDS_H

#include <math.h>

#include "terrane/fill.h"

/* Holes that follow each other along a row. */
typedef struct trn_hole_run {
  int32_t z, first, last;
  int32_t parent;  /* an earlier run of the same component, or itself for the component's root */
  trn_rect box;    /* of a root: round the whole component */
  bool is_outside; /* of a root: whether the component is known to be no void */
} trn_hole_run;

static inline bool trn_is_shore(double metres) {
  return fabs(metres) <= TRN_SHORE_HEIGHT;
}

/* The runs of a mask, row by row, in working memory. Each one's `parent` is its root. */
trn_status trn_hole_runs(trn_context *context, const uint8_t *mask, const int32_t resolution[2],
                         trn_hole_run **runs, int32_t *count);

/* Parts the holes of a field that has a mask. If it has any voids, `voids` and `outside` become new masks of
 * the two kinds. Time is linear in the samples, and working memory in the runs of holes along rows. */
trn_status trn_voids_find(trn_context *context, const trn_field *field, trn_rect whole,
                          trn_hole_counts *counts, trn_array *voids, trn_array *outside);

#endif
