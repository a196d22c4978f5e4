/* Which chunk an instance is in. Chunks are numbered row by row. */
#ifndef TERRANE_ASSET_ORDER_H
#define TERRANE_ASSET_ORDER_H

#include "asset/layer.h"
#include "field/codes.h"

enum { TRN_POSITIONS_A_PIECE = 4096 };

typedef struct trn_chunk_grid {
  uint32_t cells[2], chunk_cells;
  int32_t counts[2];
} trn_chunk_grid;

/* Also checks the field, and the lengths of the layer's arrays. */
trn_status trn_chunk_grid_of(trn_context *context, const trn_field *field, const trn_layer *layer,
                             trn_chunk_grid *chunks);

static inline size_t trn_chunk_total(const trn_chunk_grid *chunks) {
  return (size_t)chunks->counts[TRN_X] * (size_t)chunks->counts[TRN_Z];
}

/* In whole numbers, so that an instance on a border is always given to the same chunk. */
static inline uint32_t trn_chunk_along(const trn_chunk_grid *chunks, trn_axis axis, uint32_t code) {
  return (code * chunks->cells[axis] / TRN_TOP_CODE - (code == TRN_TOP_CODE)) / chunks->chunk_cells;
}

static inline uint32_t trn_chunk_of(const trn_chunk_grid *chunks, const uint16_t pos[3]) {
  return trn_chunk_along(chunks, TRN_Z, pos[2]) * (uint32_t)chunks->counts[TRN_X] +
         trn_chunk_along(chunks, TRN_X, pos[0]);
}

/* `count` of the instances from `from` to just before `to` are a chunk's: all, in a sorted layer. */
typedef struct trn_run {
  uint32_t from, to, count;
} trn_run;

enum { TRN_RUN_WORDS = sizeof(trn_run) / sizeof(uint32_t) };

/* Instances `from` to just before `to`. */
trn_status trn_instances_load(trn_context *context, const trn_layer *layer, size_t from, size_t to,
                              trn_instances *instances);

static inline void trn_instance_move(const trn_instances *from, size_t source, const trn_instances *to,
                                     size_t target) {
  memmove(to->pos + 3 * target, from->pos + 3 * source, 3 * sizeof *to->pos);
  memmove(to->attr + TRN_ATTR_STRIDE * target, from->attr + TRN_ATTR_STRIDE * source, TRN_ATTR_STRIDE);
}

#endif
