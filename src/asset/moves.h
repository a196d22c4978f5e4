/* The list of the instances that have been moved, in working memory. */
#ifndef TERRANE_ASSET_MOVES_H
#define TERRANE_ASSET_MOVES_H

#include "base/core.h"
#include "terrane/instances.h"

typedef struct trn_moves {
  const trn_move *at;
  size_t count;
  double fineness[2]; /* whole codes to one of an identity's x and z */
} trn_moves;

/* Checks their length, their order and their numbers. */
trn_status trn_moves_check(trn_context *context, trn_array moves);
trn_status trn_moves_load(trn_context *context, trn_array array, const double fineness[2], trn_moves *moves);

/* NULL if it is not listed. */
const trn_move *trn_moves_find(const trn_moves *moves, const trn_instance_id *id);
/* The id of an instance that no move leads to. */
trn_instance_id trn_moves_first_id(const trn_moves *moves, uint32_t layer, trn_identity identity);
/* Whether the move of another instance of an id's layer leads to an identity. */
bool trn_moves_claim(const trn_moves *moves, const trn_instance_id *id, trn_identity identity);
/* Sorts instances of one layer by their identities, drops all but one of those that are the same, and gives
 * each its id. Returns how many are left. */
size_t trn_moves_name(const trn_moves *moves, uint32_t layer, trn_found *found, size_t count);

static inline bool trn_move_is_gone(const trn_move *move) {
  return isinf(move->now.x);
}

/* The whole code that is nearest to an identity's x or z. */
static inline double trn_identity_code(double along, double fineness) {
  return floor(trn_lesser(trn_greater(along * fineness, -0x1p51), 0x1p51) + 0.5);
}

#endif
