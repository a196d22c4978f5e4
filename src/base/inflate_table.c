/* A table is built by doubling: one of n bits is that of n - 1 twice over, with the codes of n bits put in.
 * Pairs of literals whose codes come to n bits are put in too, over their first ones. Heights alternate cheap
 * upper bytes with dear lower ones, so most look-ups then give two bytes. */
#include "base/inflate_table.h"

#include "base/simd.h"

static uint32_t entry_of(trn_alphabet alphabet, uint32_t symbol, uint32_t width) {
  trn_symbol_range range = {symbol, 0};
  if (alphabet == TRN_LITERAL_ALPHABET) {
    if (symbol < TRN_END_OF_BLOCK) return symbol << 8 | 1 << TRN_ENTRY_LITERALS_AT | width;
    if (symbol == TRN_END_OF_BLOCK) return TRN_ENTRY_END | width;
    if (symbol >= TRN_LITERAL_SYMBOLS) return TRN_ENTRY_RARE;
    range = trn_length_range(symbol);
  } else if (alphabet == TRN_DISTANCE_ALPHABET) {
    if (symbol >= TRN_DISTANCE_SYMBOLS) return TRN_ENTRY_RARE;
    range = trn_distance_range(symbol);
  }
  return range.least << 16 | width << 8 | (width + range.extra_bits);
}

/* The literals among a code's symbols. Those of each width end at `ends[width]`. */
typedef struct literal_list {
  uint32_t bytes[TRN_END_OF_BLOCK], codes[TRN_END_OF_BLOCK], ends[TRN_LITERAL_TABLE_BITS + 1];
} literal_list;

TRN_KERNEL void put_pairs(const literal_list *literals, uint32_t width, uint32_t *table) {
  const uint32_t *ends = literals->ends;
  for (uint32_t first_width = 1; first_width < width; first_width++) {
    uint32_t start = ends[width - first_width - 1], end = ends[width - first_width];
    for (uint32_t first = ends[first_width - 1]; start < end && first < ends[first_width]; first++) {
      uint32_t entry = literals->bytes[first] << 8 | 2 << TRN_ENTRY_LITERALS_AT | width,
               *after = table + literals->codes[first];
      for (uint32_t second = start; second < end; second++)
        after[literals->codes[second] << first_width] = literals->bytes[second] << 16 | entry;
    }
  }
}

/* The canonical code after one of `width` bits, both with their first bit in the lowest place. */
TRN_INLINE uint32_t next_code(uint32_t code, uint32_t width) {
  uint32_t last_zero = 1U << trn_floor_log2((code ^ ((1U << width) - 1)) | 1);
  return (code & (last_zero - 1)) | last_zero;
}

TRN_KERNEL void fill(const trn_code *code, uint32_t bits, uint32_t *table) {
  literal_list literals;
  uint32_t count = literals.ends[0] = 0, own = 0;
  v_store(table, v_u32(TRN_ENTRY_RARE));
  for (uint32_t width = 1; width <= bits; width++) {
    for (size_t i = 0, half = (size_t)1 << (width - 1); i < half; i += 4)
      v_store(table + half + i, v_load(table + i));
    for (size_t i = code->ends[width - 1]; i < code->ends[width]; i++, own = next_code(own, width)) {
      table[own] = code->entries[i];
      if (!(code->entries[i] & TRN_ENTRY_LITERALS)) continue;
      literals.bytes[count] = code->entries[i] >> 8;
      literals.codes[count++] = own;
    }
    literals.ends[width] = count;
    if (count > 0) put_pairs(&literals, width, table);
  }
}

bool trn_inflate_table(trn_alphabet alphabet, const uint8_t *widths, size_t symbols, trn_code *code,
                       uint32_t *table) {
  static const uint8_t table_bits[] = {TRN_LITERAL_TABLE_BITS, TRN_DISTANCE_TABLE_BITS,
                                       TRN_LONGEST_WIDTH_CODE};
  uint16_t counts[TRN_LONGEST_CODE + 1] = {0};
  for (size_t symbol = 0; symbol < symbols; symbol++) counts[widths[symbol]]++;
  uint32_t space = 0, used = 0;
  code->ends[0] = 0;
  for (size_t width = 1; width <= TRN_LONGEST_CODE; width++) {
    code->ends[width] = (uint16_t)used;
    used += counts[width];
    space += (uint32_t)counts[width] << (TRN_LONGEST_CODE - width);
  }
  if (space != 1 << TRN_LONGEST_CODE && used > (counts[1] == 1)) return false;
  for (uint32_t symbol = 0; symbol < symbols; symbol++) {
    if (widths[symbol] > 0)
      code->entries[code->ends[widths[symbol]]++] = entry_of(alphabet, symbol, widths[symbol]);
  }
  fill(code, table_bits[alphabet], table);
  return true;
}

uint32_t trn_inflate_entry(const trn_code *code, uint32_t bits) {
  /* How many codes of this width and of wider ones come before the bits so far. */
  uint32_t rank = 0;
  for (size_t width = 1; width <= TRN_LONGEST_CODE; width++, bits >>= 1) {
    uint32_t start = code->ends[width - 1], count = code->ends[width] - start;
    rank = 2 * rank + (bits & 1);
    if (rank < count) return code->entries[start + rank];
    rank -= count;
  }
  return TRN_ENTRY_RARE;
}
