/* A radix sort from the least digit, which keeps equal keys in order. */
#include "planet/ranking.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

typedef struct entry {
  uint32_t key, index;
} entry;

/* Keys are in the order of their values, and -0 is 0. */
static uint32_t key_of(float value) {
  uint32_t bits;
  value += 0.0F;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 31 ? ~bits : bits | 1U << 31;
}

static void sort_by_digit(const entry *from, entry *to, uint32_t count, int shift) {
  /* Counted one place on, so that summing leaves each digit's first index. */
  uint32_t next[DIGITS + 1] = {0};
  for (uint32_t i = 0; i < count; i++) next[(from[i].key >> shift) % DIGITS + 1]++;
  for (uint32_t digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
  for (uint32_t i = 0; i < count; i++) to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
}

trn_status trn_rank(trn_context *context, const float *values, uint32_t count, uint32_t *ranks,
                    uint32_t **order) {
  entry *lists[2];
  for (int i = 0; i < 2; i++) TRN_TRY(TRN_SCRATCH(context, lists[i], count));
  for (uint32_t i = 0; i < count; i++) lists[0][i] = (entry){key_of(values[i]), i};
  for (int pass = 0; pass < 3; pass++)
    sort_by_digit(lists[pass % 2], lists[1 - pass % 2], count, pass * DIGIT_BITS);
  *order = (uint32_t *)lists[0];
  for (uint32_t rank = 0; rank < count; rank++) {
    (*order)[rank] = lists[1][rank].index;
    ranks[lists[1][rank].index] = rank;
  }
  return TRN_OK;
}
