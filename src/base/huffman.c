#include "base/huffman.h"

/* A leaf is its count, and below that its symbol. */
enum { SYMBOL_BITS = 9, SYMBOL_MASK = (1 << SYMBOL_BITS) - 1 };

/* Shell's sort. The C library's takes longer than all else that a small tile needs. */
static void sort_leaves(uint32_t *leaves, size_t count) {
  for (size_t gap = 40; gap > 0; gap /= 3) {
    for (size_t i = gap; i < count; i++) {
      uint32_t leaf = leaves[i];
      size_t at = i;
      for (; at >= gap && leaves[at - gap] > leaf; at -= gap) leaves[at] = leaves[at - gap];
      leaves[at] = leaf;
    }
  }
}

/* Joins the two lightest of the sorted leaves and of the nodes so far, which are made in order of weight too.
 * A leaf weighs at least `lightest`. Returns the greatest width. */
static uint32_t build_tree(const uint32_t *leaves, size_t count, uint32_t lightest, uint8_t *widths) {
  uint32_t weights[2 * TRN_LITERAL_SYMBOLS];
  uint16_t parents[2 * TRN_LITERAL_SYMBOLS], depths[2 * TRN_LITERAL_SYMBOLS];
  for (size_t i = 0; i < count; i++)
    weights[i] = (uint32_t)trn_max((int32_t)(leaves[i] >> SYMBOL_BITS), (int32_t)lightest);
  size_t leaf = 0, node = count, root = 2 * count - 2;
  for (size_t made = count; made <= root; made++) {
    weights[made] = 0;
    for (int child = 0; child < 2; child++) {
      size_t taken = leaf < count && (node == made || weights[leaf] <= weights[node]) ? leaf++ : node++;
      weights[made] += weights[taken];
      parents[taken] = (uint16_t)made;
    }
  }
  depths[root] = 0;
  for (size_t i = root; i-- > 0;) depths[i] = depths[parents[i]] + 1;
  for (size_t i = 0; i < count; i++) widths[leaves[i] & SYMBOL_MASK] = (uint8_t)depths[i];
  return depths[0];
}

void trn_huffman_widths(const uint32_t *counts, size_t symbols, uint32_t limit, uint8_t *widths) {
  uint32_t leaves[TRN_LITERAL_SYMBOLS];
  size_t count = 0;
  for (uint32_t symbol = 0; symbol < symbols; symbol++) {
    leaves[count] = counts[symbol] << SYMBOL_BITS | symbol;
    count += counts[symbol] > 0;
  }
  /* A complete code has two symbols at least. */
  for (uint32_t symbol = 0; count < 2; symbol++) {
    if (counts[symbol] == 0) leaves[count++] = symbol;
  }
  sort_leaves(leaves, count);
  memset(widths, 0, symbols);
  /* Overrating the rarest symbols makes the tree shallower, at next to no cost. */
  for (uint32_t lightest = 1; build_tree(leaves, count, lightest, widths) > limit;) lightest *= 2;
}

static uint32_t reverse16(uint32_t bits) {
  bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
  bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
  bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
  return (bits & 0xff) << 8 | bits >> 8;
}

void trn_huffman_codes(const uint8_t *widths, size_t symbols, uint16_t *codes) {
  /* The next code of each width, with its first bit in place 15. */
  uint32_t next[TRN_LONGEST_CODE + 2] = {0};
  for (size_t symbol = 0; symbol < symbols; symbol++) next[widths[symbol] + 1] += 0x10000U >> widths[symbol];
  next[1] = 0;
  for (size_t width = 2; width <= TRN_LONGEST_CODE; width++) next[width] += next[width - 1];
  for (size_t symbol = 0; symbol < symbols; symbol++) {
    codes[symbol] = (uint16_t)reverse16(next[widths[symbol]] & 0xffff);
    next[widths[symbol]] += 0x10000U >> widths[symbol];
  }
}
