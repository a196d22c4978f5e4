/* The clumps of a cover: noise on a lattice that only the rules choose, and blended between. */
#ifndef TERRANE_SCENERY_COVER_CLUMPS_H
#define TERRANE_SCENERY_COVER_CLUMPS_H

#include "scenery/cover_points.h"

typedef struct trn_clumps {
  float *noise;
  size_t columns;
  float cells_a_code, start[2], last[2]; /* the box's corner in the first cell, and the last cell */
  float clumping;
} trn_clumps;

/* In working memory. */
trn_status trn_clumps_make(trn_context *context, const trn_cover_rules *rules, trn_cover_box box,
                           trn_clumps *clumps);
/* Multiplies the `fitness` of a batch's points by what the clumps leave of it. */
void trn_clumps_thin(const trn_clumps *clumps, const trn_cover_batches *batches);

#endif
