/* Going through the instances of a stand, a chunk at a time. */
#ifndef TERRANE_ASSET_STANDS_H
#define TERRANE_ASSET_STANDS_H

#include "asset/moves.h"
#include "asset/pose.h"

/* A search begins with this, so that `visit` can reach the rest of it. */
typedef struct trn_search {
  trn_context *context;
  const trn_stands *stands;
  size_t stand;
  double bounds[4]; /* in codes of x and z */
  trn_rect visited; /* the chunks of the last box; a tile counts as one */
  /* `foot` is in metres. */
  trn_status (*visit)(struct trn_search *search, const double foot[3], const double codes[3],
                      const uint8_t attr[TRN_ATTR_STRIDE]);
} trn_search;

/* Begins on a stand. No instance need be visited whose foot lies outside `bounds`: x0, z0, x1 and z1. */
void trn_search_turn_to(trn_search *search, size_t stand, const double bounds[4]);
/* Visits the chunks under a box of x0, z0, x1 and z1, but for those of the box before. */
trn_status trn_search_box(trn_search *search, const double box[4]);
/* The instance that is being visited, without its id. */
trn_found trn_search_found(const trn_search *search, const double foot[3], const double codes[3],
                           const uint8_t attr[TRN_ATTR_STRIDE]);
/* The moves of the stands. */
trn_status trn_search_moves(const trn_search *search, trn_moves *moves);

#endif
