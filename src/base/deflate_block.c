#include "base/deflate_block.h"

#include "base/huffman.h"

enum { ALL_SYMBOLS = TRN_LITERAL_SYMBOLS + TRN_DISTANCE_SYMBOLS, DYNAMIC_CODES = 2 };

/* For each kind of token: its code with any extra bits that the kind implies, how many bits that is, and how
 * many the token takes. */
typedef struct token_codes {
  uint32_t bits[TRN_TOKEN_KINDS], known[TRN_TOKEN_KINDS], total[TRN_TOKEN_KINDS];
} token_codes;

TRN_INLINE void add_bits(trn_bit_writer *writer, uint32_t bits, uint32_t count) {
  writer->pending |= (uint64_t)bits << writer->count;
  writer->count += count;
}

TRN_INLINE void flush_bytes(trn_bit_writer *writer) {
  memcpy(writer->at, &writer->pending, sizeof writer->pending);
  writer->at += writer->count / 8;
  writer->pending >>= writer->count & ~7U;
  writer->count %= 8;
}

static void put_bits(trn_bit_writer *writer, uint32_t bits, uint32_t count) {
  add_bits(writer, bits, count);
  flush_bytes(writer);
}

/* Into several tables, so that a token that recurs need not wait for its last count. */
TRN_KERNEL void count_kinds(const uint32_t *tokens, size_t count, uint32_t counts[4][TRN_TOKEN_KINDS]) {
  const uint32_t *end = tokens + count;
  for (; end - tokens >= 4; tokens += 4) {
    for (size_t i = 0; i < 4; i++) counts[i][(uint16_t)tokens[i]]++;
  }
  for (; tokens < end; tokens++) counts[0][(uint16_t)*tokens]++;
  for (size_t kind = 0; kind < TRN_TOKEN_KINDS; kind++)
    counts[0][kind] += counts[1][kind] + counts[2][kind] + counts[3][kind];
}

/* The lengths that a symbol stands for end where the next symbol's begin. */
static uint32_t lengths_of(uint32_t symbol) {
  return symbol == TRN_LITERAL_SYMBOLS - 1
             ? 1
             : trn_length_range(symbol + 1).least - trn_length_range(symbol).least;
}

/* The widths of the literals' and lengths' codes, and then of the distances'. Returns the bits that the
 * tokens take. */
static size_t choose_widths(const uint32_t *tokens, size_t count, uint8_t widths[ALL_SYMBOLS]) {
  uint32_t kinds[4][TRN_TOKEN_KINDS] = {0}, counts[ALL_SYMBOLS] = {[TRN_END_OF_BLOCK] = 1};
  size_t bits = 0;
  count_kinds(tokens, count, kinds);
  memcpy(counts, kinds[0], TRN_LENGTH_TOKENS * sizeof *counts);
  for (uint32_t symbol = TRN_END_OF_BLOCK + 1; symbol < TRN_LITERAL_SYMBOLS; symbol++) {
    trn_symbol_range range = trn_length_range(symbol);
    for (uint32_t i = lengths_of(symbol); i-- > 0;)
      counts[symbol] += kinds[0][trn_length_token(range.least + i)];
    bits += (size_t)counts[symbol] * range.extra_bits;
  }
  for (uint32_t symbol = 0; symbol < TRN_DISTANCE_SYMBOLS; symbol++) {
    counts[TRN_LITERAL_SYMBOLS + symbol] = kinds[0][TRN_DISTANCE_TOKENS + symbol];
    bits += (size_t)counts[TRN_LITERAL_SYMBOLS + symbol] * trn_distance_range(symbol).extra_bits;
  }
  trn_huffman_widths(counts, TRN_LITERAL_SYMBOLS, TRN_LONGEST_CODE, widths);
  trn_huffman_widths(counts + TRN_LITERAL_SYMBOLS, TRN_DISTANCE_SYMBOLS, TRN_LONGEST_CODE,
                     widths + TRN_LITERAL_SYMBOLS);
  for (size_t symbol = 0; symbol < ALL_SYMBOLS; symbol++) bits += (size_t)counts[symbol] * widths[symbol];
  return bits;
}

size_t trn_deflate_block_bits(const uint32_t *tokens, size_t count) {
  uint8_t widths[ALL_SYMBOLS];
  return choose_widths(tokens, count, widths);
}

/* A symbol of the header, and the number after it if it is a run. */
typedef struct width_symbol {
  uint8_t symbol, extra;
} width_symbol;

static size_t find_runs(const uint8_t *widths, size_t count, width_symbol *symbols) {
  size_t made = 0;
  for (size_t at = 0, run; at < count; at += run) {
    for (run = 1; at + run < count && widths[at + run] == widths[at];) run++;
    uint32_t symbol = widths[at]                                  ? TRN_REPEAT_WIDTH
                      : run < trn_run_range(TRN_MANY_ZEROS).least ? TRN_FEW_ZEROS
                                                                  : TRN_MANY_ZEROS;
    trn_symbol_range range = trn_run_range(symbol);
    bool is_run = run >= range.least && (widths[at] == 0 || (at > 0 && widths[at - 1] == widths[at]));
    run = is_run ? trn_min_size(run, range.least + (1U << range.extra_bits) - 1) : 1;
    symbols[made++] =
        is_run ? (width_symbol){(uint8_t)symbol, (uint8_t)(run - range.least)} : (width_symbol){widths[at]};
  }
  return made;
}

static uint32_t without_last_zeros(const uint8_t *widths, uint32_t count, uint32_t least) {
  while (count > least && widths[count - 1] == 0) count--;
  return count;
}

static void write_header(trn_bit_writer *writer, const uint8_t all[ALL_SYMBOLS]) {
  uint32_t literals = without_last_zeros(all, TRN_LITERAL_SYMBOLS, TRN_END_OF_BLOCK + 1);
  uint32_t distances = without_last_zeros(all + TRN_LITERAL_SYMBOLS, TRN_DISTANCE_SYMBOLS, 1),
           counts[TRN_WIDTH_SYMBOLS] = {0};
  uint8_t listed[ALL_SYMBOLS], widths[TRN_WIDTH_SYMBOLS], ordered[TRN_WIDTH_SYMBOLS];
  uint16_t codes[TRN_WIDTH_SYMBOLS];
  width_symbol symbols[ALL_SYMBOLS];
  memcpy(listed, all, literals);
  memcpy(listed + literals, all + TRN_LITERAL_SYMBOLS, distances);
  size_t count = find_runs(listed, literals + distances, symbols);
  for (size_t i = 0; i < count; i++) counts[symbols[i].symbol]++;
  trn_huffman_widths(counts, TRN_WIDTH_SYMBOLS, TRN_LONGEST_WIDTH_CODE, widths);
  trn_huffman_codes(widths, TRN_WIDTH_SYMBOLS, codes);
  for (size_t i = 0; i < TRN_WIDTH_SYMBOLS; i++) ordered[i] = widths[TRN_WIDTH_SYMBOL_ORDER[i]];
  uint32_t stated = without_last_zeros(ordered, TRN_WIDTH_SYMBOLS, 4);

  put_bits(writer, (literals - TRN_END_OF_BLOCK - 1) | (distances - 1) << 5 | (stated - 4) << 10, 14);
  for (size_t i = 0; i < stated; i++) put_bits(writer, ordered[i], 3);
  for (const width_symbol *each = symbols; each < symbols + count; each++) {
    put_bits(writer, codes[each->symbol], widths[each->symbol]);
    if (each->symbol >= TRN_REPEAT_WIDTH)
      put_bits(writer, each->extra, trn_run_range(each->symbol).extra_bits);
  }
}

static void set_code(token_codes *table, uint32_t kind, uint32_t bits, uint32_t known, uint32_t more) {
  table->bits[kind] = bits;
  table->known[kind] = known;
  table->total[kind] = known + more;
}

static void fill_codes(const uint8_t widths[ALL_SYMBOLS], const uint16_t codes[ALL_SYMBOLS],
                       token_codes *table) {
  for (uint32_t byte = 0; byte < TRN_LENGTH_TOKENS; byte++)
    set_code(table, byte, codes[byte], widths[byte], 0);
  for (uint32_t symbol = TRN_END_OF_BLOCK + 1; symbol < TRN_LITERAL_SYMBOLS; symbol++) {
    trn_symbol_range range = trn_length_range(symbol);
    for (uint32_t i = lengths_of(symbol); i-- > 0;)
      set_code(table, trn_length_token(range.least + i), codes[symbol] | i << widths[symbol],
               widths[symbol] + range.extra_bits, 0);
  }
  for (uint32_t i = 0; i < TRN_DISTANCE_SYMBOLS; i++) {
    set_code(table, TRN_DISTANCE_TOKENS + i, codes[TRN_LITERAL_SYMBOLS + i], widths[TRN_LITERAL_SYMBOLS + i],
             trn_distance_range(i).extra_bits);
  }
}

TRN_INLINE void add_token(trn_bit_writer *writer, const token_codes *table, uint32_t token) {
  uint16_t kind = (uint16_t)token;
  add_bits(writer, table->bits[kind] | token >> 16 << table->known[kind], table->total[kind]);
}

/* Two tokens take 48 bits at most. */
TRN_KERNEL void write_tokens(trn_bit_writer *writer, const token_codes *table, const uint32_t *tokens,
                             size_t count) {
  trn_bit_writer own = *writer;
  const uint32_t *end = tokens + count;
  for (; end - tokens >= 4; tokens += 4) {
    for (size_t i = 0; i < 4; i += 2) {
      add_token(&own, table, tokens[i]);
      add_token(&own, table, tokens[i + 1]);
      flush_bytes(&own);
    }
  }
  for (; tokens < end; tokens++) {
    add_token(&own, table, *tokens);
    flush_bytes(&own);
  }
  *writer = own;
}

void trn_deflate_block_write(trn_bit_writer *writer, const uint32_t *tokens, size_t count, bool is_last) {
  uint8_t widths[ALL_SYMBOLS];
  uint16_t codes[ALL_SYMBOLS];
  token_codes table;
  choose_widths(tokens, count, widths);
  trn_huffman_codes(widths, TRN_LITERAL_SYMBOLS, codes);
  trn_huffman_codes(widths + TRN_LITERAL_SYMBOLS, TRN_DISTANCE_SYMBOLS, codes + TRN_LITERAL_SYMBOLS);
  fill_codes(widths, codes, &table);
  put_bits(writer, is_last | DYNAMIC_CODES << 1, 3);
  write_header(writer, widths);
  write_tokens(writer, &table, tokens, count);
  put_bits(writer, codes[TRN_END_OF_BLOCK], widths[TRN_END_OF_BLOCK]);
  if (is_last) put_bits(writer, 0, (8 - writer->count) % 8);
}
