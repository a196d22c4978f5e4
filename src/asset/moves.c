#include "asset/moves.h"

#include <stdlib.h>

_Static_assert(sizeof(trn_move) == 56, "a move has no padding, and is saved as it lies in memory");

/* A move begins with its id, so this orders both. */
static int id_order(const void *a, const void *b) {
  return memcmp(a, b, sizeof(trn_instance_id));
}

static trn_status check_count(trn_context *context, size_t count) {
  if (count <= TRN_MAX_MOVES) return TRN_OK;
  return TRN_FAIL(context, TRN_LIMIT_EXCEEDED,
                  "A terrain may have %d instances that were moved, but this one would have %zu.",
                  TRN_MAX_MOVES, count);
}

trn_status trn_moves_load(trn_context *context, trn_array array, const double fineness[2], trn_moves *moves) {
  *moves = (trn_moves){NULL, array.length / sizeof(trn_move), {fineness[TRN_X], fineness[TRN_Z]}};
  TRN_TRY(trn_array_expect(context, "instanceMoves", array, moves->count, sizeof(trn_move), "move"));
  return trn_array_load(context, array, (void *)&moves->at);
}

trn_status trn_moves_check(trn_context *context, trn_array moves) {
  trn_mark mark = context->scratch;
  trn_moves all;
  if (!moves.handle) return TRN_OK;
  TRN_TRY(check_count(context, moves.length / sizeof(trn_move)));
  TRN_TRY(trn_moves_load(context, moves, (double[]){1, 1}, &all));
  for (const trn_move *move = all.at; move < all.at + all.count; move++) {
    bool is_finite = isfinite(move->id.first.x) && isfinite(move->id.first.z) && isfinite(move->now.z);
    if (is_finite && !isnan(move->now.x) && (move == all.at || id_order(move - 1, move) < 0)) continue;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "instanceMoves",
                      "must be as an editor left them, but move %zu is out of order or has no position.",
                      (size_t)(move - all.at));
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

/* Where an id is, or where it belongs. */
static size_t place_of(const trn_moves *moves, const trn_instance_id *id) {
  size_t before = 0;
  for (size_t end = moves->count; before < end;) {
    size_t middle = (before + end) / 2;
    if (id_order(&moves->at[middle], id) < 0)
      before = middle + 1;
    else
      end = middle;
  }
  return before;
}

const trn_move *trn_moves_find(const trn_moves *moves, const trn_instance_id *id) {
  size_t at = place_of(moves, id);
  return at < moves->count && id_order(&moves->at[at], id) == 0 ? &moves->at[at] : NULL;
}

trn_status trn_moves_put(trn_context *context, trn_array moves, const trn_instance_id *id,
                         const trn_move *move, trn_array *fresh) {
  trn_moves old;
  TRN_TRY(trn_moves_load(context, moves, (double[]){1, 1}, &old));
  size_t before = place_of(&old, id), rest = before + (trn_moves_find(&old, id) != NULL);
  size_t given = move != NULL, after = old.count - rest, size = sizeof *move;
  *fresh = (trn_array){0};
  if (before + given + after == 0) return TRN_OK;
  TRN_TRY(check_count(context, before + given + after));
  TRN_TRY(trn_array_create(context, TRN_U8, (before + given + after) * size, fresh));
  trn_array_write(context, *fresh, 0, before * size, old.at);
  trn_array_write(context, *fresh, before * size, given * size, move);
  trn_array_write(context, *fresh, (before + given) * size, after * size, old.at + rest);
  return TRN_OK;
}

trn_status trn_moves_locate(trn_context *context, trn_array moves, const trn_instance_id *id,
                            trn_identity *now) {
  trn_moves all;
  TRN_TRY(trn_moves_load(context, moves, (double[]){1, 1}, &all));
  const trn_move *move = trn_moves_find(&all, id);
  *now = move ? move->now : id->first;
  return TRN_OK;
}

trn_instance_id trn_moves_first_id(const trn_moves *moves, uint32_t layer, trn_identity identity) {
  trn_instance_id id = {layer, 0, identity};
  while (trn_moves_find(moves, &id)) id.generation++;
  return id;
}

/* An asset that was read from a world has the world's moves, whose positions are finer than its own. */
static trn_identity on_lattice(const trn_moves *moves, trn_identity identity) {
  identity.x = trn_identity_code(identity.x, moves->fineness[TRN_X]) / moves->fineness[TRN_X];
  identity.z = trn_identity_code(identity.z, moves->fineness[TRN_Z]) / moves->fineness[TRN_Z];
  return identity;
}

static int identity_order(const trn_identity *one, const trn_identity *other) {
  if (one->z != other->z) return one->z < other->z ? -1 : 1;
  if (one->x != other->x) return one->x < other->x ? -1 : 1;
  return memcmp(one->attr, other->attr, TRN_ATTR_STRIDE);
}

bool trn_moves_claim(const trn_moves *moves, const trn_instance_id *id, trn_identity identity) {
  identity = on_lattice(moves, identity);
  for (const trn_move *move = moves->at; move < moves->at + moves->count; move++) {
    if (move->id.layer != id->layer || memcmp(move->now.attr, identity.attr, TRN_ATTR_STRIDE) != 0) continue;
    trn_identity now = on_lattice(moves, move->now);
    if (identity_order(&now, &identity) == 0 && id_order(move, id) != 0) return true;
  }
  return false;
}

static int found_order(const void *a, const void *b) {
  return identity_order(&((const trn_found *)a)->identity, &((const trn_found *)b)->identity);
}

/* Of twins the lowest stands for all, in whatever order they were stored. */
static int twin_order(const void *a, const void *b) {
  double one = ((const trn_found *)a)->record[1], other = ((const trn_found *)b)->record[1];
  int order = found_order(a, b);
  return order ? order : (one > other) - (one < other);
}

size_t trn_moves_name(const trn_moves *moves, uint32_t layer, trn_found *found, size_t count) {
  size_t kept = 0;
  if (count == 0) return 0;
  qsort(found, count, sizeof *found, twin_order);
  for (size_t i = 0; i < count; i++) {
    if (kept > 0 && found_order(&found[kept - 1], &found[i]) == 0) continue;
    found[kept] = found[i];
    found[kept++].id = trn_moves_first_id(moves, layer, found[i].identity);
  }
  for (const trn_move *move = moves->at; move < moves->at + moves->count; move++) {
    if (move->id.layer != layer) continue;
    trn_found *own = bsearch(&(trn_found){.identity = on_lattice(moves, move->now)}, found, kept,
                             sizeof *found, found_order);
    if (own) own->id = move->id;
  }
  return kept;
}
