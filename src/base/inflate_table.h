/* Tables that decode DEFLATE's codes from the next bits of a stream. */
#ifndef TERRANE_BASE_INFLATE_TABLE_H
#define TERRANE_BASE_INFLATE_TABLE_H

#include "base/deflate_format.h"

/* An entry's lowest six bits are the number of bits that it takes from the stream, and the next two are its
 * number of literals, which fill the bytes above. An entry without literals is a length, a distance or a
 * symbol of a header: its second byte is the width of its code, and its upper half is the value to which the
 * bits after the code are added. Unless it is rare: then it is the end of the block, a code that is wider
 * than the table, or no code. */
enum {
  TRN_ENTRY_BITS = 63,
  TRN_ENTRY_LITERALS_AT = 6,
  TRN_ENTRY_LITERALS = 3 << TRN_ENTRY_LITERALS_AT,
  TRN_ENTRY_RARE = 1 << 15,
  TRN_ENTRY_END = TRN_ENTRY_RARE | 1 << 16,
};

typedef enum trn_alphabet { TRN_LITERAL_ALPHABET, TRN_DISTANCE_ALPHABET, TRN_WIDTH_ALPHABET } trn_alphabet;

/* The bits that each alphabet's table is indexed by. The fixed code has two symbols more than each alphabet.
 */
enum { TRN_LITERAL_TABLE_BITS = 12, TRN_DISTANCE_TABLE_BITS = 9, TRN_MOST_SYMBOLS = TRN_LITERAL_SYMBOLS + 2 };

/* The entries of single symbols, in the order of their codes. Those of each width end at `ends[width]`. */
typedef struct trn_code {
  uint32_t entries[TRN_MOST_SYMBOLS];
  uint16_t ends[TRN_LONGEST_CODE + 1];
} trn_code;

/* False if the widths are not those of a complete code, of one code of a bit, or of none. */
bool trn_inflate_table(trn_alphabet alphabet, const uint8_t *widths, size_t symbols, trn_code *code,
                       uint32_t *table);

/* The entry for the next bits, however wide its code is; TRN_ENTRY_RARE if there is none. */
uint32_t trn_inflate_entry(const trn_code *code, uint32_t bits);

#endif
