/* Writes DEFLATE blocks from literals and matches that the caller has chosen. */
#ifndef TERRANE_BASE_DEFLATE_BLOCK_H
#define TERRANE_BASE_DEFLATE_BLOCK_H

#include "base/deflate_format.h"

/* A literal is one token: its byte. A match is two: its length, and then its distance, whose upper half holds
 * its extra bits. */
enum {
  TRN_LENGTH_TOKENS = 256,
  TRN_DISTANCE_TOKENS = 512,
  TRN_TOKEN_KINDS = TRN_DISTANCE_TOKENS + TRN_DISTANCE_SYMBOLS
};

static inline uint32_t trn_length_token(uint32_t length) {
  return TRN_LENGTH_TOKENS + length - TRN_SHORTEST_MATCH;
}

static inline uint32_t trn_distance_extra_bits(uint32_t distance) {
  return (uint32_t)trn_floor_log2((distance - 1) | 2) - 1;
}

static inline uint32_t trn_distance_token(uint32_t distance) {
  uint32_t extra = trn_distance_extra_bits(distance), leading = (distance - 1) >> extra;
  return (TRN_DISTANCE_TOKENS + 2 * extra + leading) | (distance - 1 - (leading << extra)) << 16;
}

/* Bits are written from the lowest of each byte. Those that do not fill a byte yet are `pending`. */
typedef struct trn_bit_writer {
  uint8_t *at;
  uint64_t pending;
  uint32_t count;
} trn_bit_writer;

/* The most bytes that a block of so many tokens writes to. */
static inline size_t trn_deflate_block_room(size_t tokens) {
  return 3 * tokens + 1024;
}

/* The bits that the tokens take in a block of their own, without its header. */
size_t trn_deflate_block_bits(const uint32_t *tokens, size_t count);

/* There are fewer than 2^22 tokens. The last block is padded to a whole byte. */
void trn_deflate_block_write(trn_bit_writer *writer, const uint32_t *tokens, size_t count, bool is_last);

#endif
