/* Turns the filtered rows of a height image into DEFLATE's literals and matches. */
#ifndef TERRANE_IMAGE_PNG_MATCHES_H
#define TERRANE_IMAGE_PNG_MATCHES_H

#include "base/deflate_block.h"

typedef struct trn_matcher {
  size_t width, pixel_bytes, stride; /* a row of `stride` bytes begins with its filter's type */
  uint32_t *tokens;                  /* the caller takes them between rows, and sets `count` to 0 */
  size_t count;

  const uint8_t *bytes;
  size_t length, done; /* of all the rows, and of those that the tokens cover */
  uint8_t prices[256]; /* bits for each literal */
  struct trn_match_index *index;
  struct trn_candidates *candidates;
} trn_matcher;

/* A pixel has 2 or 3 bytes. There will be room for `tokens`, and a row's more. */
trn_status trn_matcher_create(trn_context *context, size_t width, size_t pixel_bytes, size_t tokens,
                              trn_matcher *matcher);

/* Starts on rows that need their slack, and that no match will reach out of. */
void trn_matcher_start(trn_matcher *matcher, const uint8_t *bytes, size_t rows);

/* Sets `prices` to suit the rows. Returns the bits that they would take as literals alone. */
size_t trn_matcher_price(trn_matcher *matcher);

/* With the least effort, only rows that have some smooth ground are searched. */
typedef enum trn_effort { TRN_LEAST_SEARCH, TRN_QUICK_SEARCH, TRN_THOROUGH_SEARCH } trn_effort;

/* Adds the tokens that cover the next row. */
void trn_matcher_cover(trn_matcher *matcher, size_t row, trn_effort effort);

#endif
