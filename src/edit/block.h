/* A delta's block, spread out in memory. */
#ifndef TERRANE_EDIT_BLOCK_H
#define TERRANE_EDIT_BLOCK_H

#include "edit/editor.h"
#include "terrane/delta.h"

typedef struct trn_block_values {
  int32_t map, first[2];
  uint32_t mask[TRN_BLOCK_SIDE]; /* for each row, a bit for each sample that the block has */
  /* Each side's samples, row by row. A sample's bytes are the low ones of a word. */
  uint64_t values[2][TRN_BLOCK_SIDE * TRN_BLOCK_SIDE];
} trn_block_values;

static inline size_t trn_sample_bytes(int32_t map) {
  if (map == TRN_WEIGHT_LAYERS) return sizeof(trn_weights);
  return map == TRN_COLORS ? 3 : map == TRN_HOLES || map == TRN_BIOME ? 1 : 4;
}

static inline bool trn_map_has_levels(int32_t map) {
  return map == TRN_HEIGHTS || map == TRN_WATER;
}

static inline float trn_float_of(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint32_t trn_bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline trn_rect trn_block_square(const trn_block_values *block) {
  const int32_t *first = block->first;
  return (trn_rect){first[TRN_X], first[TRN_Z], first[TRN_X] + TRN_BLOCK_SIDE - 1,
                    first[TRN_Z] + TRN_BLOCK_SIDE - 1};
}

/* The next sample that a block has after `at`, which begins at -1; or -1. */
static inline int32_t trn_block_next(const trn_block_values *block, int32_t at) {
  for (at++; at < TRN_BLOCK_SIDE * TRN_BLOCK_SIDE; at = (at | (TRN_BLOCK_SIDE - 1)) + 1) {
    uint32_t left = block->mask[at / TRN_BLOCK_SIDE] >> (at % TRN_BLOCK_SIDE);
    if (left) return at + __builtin_ctz(left);
  }
  return -1;
}

/* Makes it an empty block of the square that holds (x, z). */
void trn_block_clear(trn_block_values *block, int32_t map, int32_t x, int32_t z);
/* Sets a side within a rect of the square, from samples that lie row after row; or blank, for NULL. */
void trn_block_spread(trn_block_values *block, int side, trn_rect rect, const uint8_t *samples);
/* The same from a map whose (0, 0) is at `first`, and back. */
void trn_block_read(trn_context *context, trn_block_values *block, int side, const trn_map *map,
                    const int32_t first[2], trn_rect rect);
void trn_block_write(trn_context *context, const trn_block_values *block, int side, const trn_map *map,
                     const int32_t first[2], trn_rect rect);
/* Makes it have the samples of a rect whose sides differ, or all of them. A block of paint becomes one of
 * TRN_WEIGHTS if it can. */
void trn_block_mark(trn_block_values *block, trn_rect rect, bool all);

/* Returns the rect round its samples. */
trn_rect trn_block_load(trn_context *context, trn_array array, trn_block_values *block);
/* Adds it, unless it is empty. Working memory must not be rewound while a list grows. */
trn_status trn_blocks_add(trn_context *context, trn_blocks *blocks, const trn_block_values *block);

#endif
