/* The alphabets of DEFLATE (RFC 1951), for the code that writes them and the code that reads them. */
#ifndef TERRANE_BASE_DEFLATE_FORMAT_H
#define TERRANE_BASE_DEFLATE_FORMAT_H

#include "base/core.h"

enum {
  TRN_SHORTEST_MATCH = 3,
  TRN_LONGEST_MATCH = 258,
  TRN_FARTHEST_MATCH = 32768,
  TRN_END_OF_BLOCK = 256, /* the symbols before it are literals, and those after it are lengths */
  TRN_LITERAL_SYMBOLS = 286,
  TRN_DISTANCE_SYMBOLS = 30,
  TRN_LONGEST_CODE = 15,
};

/* A block's header gives the widths of its codes, in an alphabet whose last three symbols are runs. */
enum { TRN_REPEAT_WIDTH = 16, TRN_FEW_ZEROS, TRN_MANY_ZEROS, TRN_WIDTH_SYMBOLS, TRN_LONGEST_WIDTH_CODE = 7 };
static const uint8_t TRN_WIDTH_SYMBOL_ORDER[TRN_WIDTH_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};

/* The values that a symbol stands for: `least` plus the number in the `extra_bits` after its code. */
typedef struct trn_symbol_range {
  uint32_t least, extra_bits;
} trn_symbol_range;

static inline trn_symbol_range trn_length_range(uint32_t symbol) {
  uint32_t index = symbol - TRN_END_OF_BLOCK - 1, extra = index < 4 ? 0 : index / 4 - 1;
  if (symbol == TRN_LITERAL_SYMBOLS - 1) return (trn_symbol_range){TRN_LONGEST_MATCH, 0};
  return (trn_symbol_range){TRN_SHORTEST_MATCH + ((index - 4 * extra) << extra), extra};
}

static inline trn_symbol_range trn_distance_range(uint32_t symbol) {
  uint32_t extra = symbol < 2 ? 0 : symbol / 2 - 1;
  return (trn_symbol_range){1 + ((symbol - 2 * extra) << extra), extra};
}

static inline trn_symbol_range trn_run_range(uint32_t symbol) {
  if (symbol == TRN_MANY_ZEROS) return (trn_symbol_range){11, 7};
  return (trn_symbol_range){3, symbol == TRN_FEW_ZEROS ? 3 : 2};
}

#endif
