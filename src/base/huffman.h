/* Canonical Huffman codes, over alphabets no larger than DEFLATE's. A width of 0 means that there is no code.
 */
#ifndef TERRANE_BASE_HUFFMAN_H
#define TERRANE_BASE_HUFFMAN_H

#include "base/deflate_format.h"

/* The widths in bits of a complete code for symbols that occur so often, none wider than `limit`. Each count
 * is below 2^23. */
void trn_huffman_widths(const uint32_t *counts, size_t symbols, uint32_t limit, uint8_t *widths);

/* The codes that have these widths, with the bit that is written first in the lowest place. */
void trn_huffman_codes(const uint8_t *widths, size_t symbols, uint16_t *codes);

#endif
