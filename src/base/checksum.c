#include "base/checksum.h"

#include <zlib.h>

#include "base/simd.h"

/* x^300 + x^155 + x^117 + x^89 + 1 is a multiple of the CRC-32 polynomial (Sam Russell, "Chorba: A novel
 * CRC32 implementation", 2024), and so is its 16th power, whose terms are whole 2-byte words apart. Dividing
 * the message by that takes only XORs and leaves the CRC as it was; tables then finish the 600 bytes of
 * remainder. */
enum {
  REMAINDER = 600,
  TAP_A = REMAINDER - 2 * 155,
  TAP_B = REMAINDER - 2 * 117,
  TAP_C = REMAINDER - 2 * 89
};
enum { DIVISION_PIECE = 8192 };

/* The REMAINDER bytes before `quotient` are the quotient so far. */
TRN_INLINE v128 divide_vector(const uint8_t *message, const uint8_t *quotient) {
  v128 near = v_xor(v_load(quotient - TAP_A), v_load(quotient - TAP_B));
  v128 far = v_xor(v_load(quotient - TAP_C), v_load(quotient - REMAINDER));
  return v_xor(v_xor(v_load(message), far), near);
}

TRN_KERNEL void divide(const uint8_t *message, size_t length, uint8_t *quotient) {
  for (size_t i = 0; i < length; i += 16) v_store(quotient + i, divide_vector(message + i, quotient + i));
}

uint32_t trn_crc32(uint32_t crc, const void *bytes, size_t length) {
  if (length < (size_t)2 * REMAINDER) return (uint32_t)crc32_z(crc, bytes, length);
  const uint8_t *message = bytes;
  uint8_t window[REMAINDER + DIVISION_PIECE], rest[REMAINDER + 16];
  uint8_t *quotient = window + REMAINDER;

  /* The first vector has nothing before it but the running CRC. */
  memset(window, 0, REMAINDER);
  uint32_t start = ~crc;
  v_store(quotient - 16, v_xor(v_load(message), v_load32(&start)));
  size_t done = 16;
  for (size_t end = (length - REMAINDER) / 16 * 16; done < end;) {
    size_t now = trn_min_size(end - done, DIVISION_PIECE);
    divide(message + done, now, quotient);
    memmove(window, window + now, REMAINDER);
    done += now;
  }

  memcpy(rest, message + done, length - done);
  memset(quotient, 0, sizeof rest);
  for (size_t i = 0; i < REMAINDER; i += 16) v_store(rest + i, divide_vector(rest + i, quotient + i));
  return (uint32_t)crc32_z(UINT32_MAX, rest, length - done);
}

enum { ADLER_MODULUS = 65521, ADLER_STEP = 32, ADLER_STEPS = 15, ADLER_ROUNDS = 11 };

/* Sums by column, for the even and the odd bytes of a vector. `running` adds up the totals after each step.
 */
typedef struct columns {
  v128 total_words, total_odd, running_words, running_odd;
} columns;

/* Whole words are added, and what the odd bytes put into those sums is taken out afterwards. */
TRN_INLINE void add_columns(columns *sums, v128 bytes) {
  sums->total_words = v_add16(sums->total_words, bytes);
  sums->total_odd = v_add16(sums->total_odd, v_right_u16(bytes, 8));
  sums->running_words = v_add16(sums->running_words, sums->total_words);
  sums->running_odd = v_add16(sums->running_odd, sums->total_odd);
}

TRN_INLINE v128 weigh(v128 words, v128 odd, v128 even_weights, v128 odd_weights) {
  return v_add32(v_dot16(v_sub16(words, v_left16(odd, 8)), even_weights), v_dot16(odd, odd_weights));
}

/* A round is as many steps as a signed 16-bit lane has room for, and a call as many rounds as 32 bits have.
 */
TRN_KERNEL void adler_rounds(const uint8_t *bytes, size_t rounds, uint32_t sums[2]) {
  static const int16_t places[4][8] = {{0, 2, 4, 6, 8, 10, 12, 14},
                                       {1, 3, 5, 7, 9, 11, 13, 15},
                                       {16, 18, 20, 22, 24, 26, 28, 30},
                                       {17, 19, 21, 23, 25, 27, 29, 31}};
  const uint32_t round_bytes = ADLER_STEP * ADLER_STEPS;
  v128 total = v_zero(), weighted = v_zero(), earlier = v_zero(), one = v_u16(1), step = v_u16(ADLER_STEP);
  for (size_t round = 0; round < rounds; round++) {
    columns halves[2] = {{v_zero(), v_zero(), v_zero(), v_zero()}, {v_zero(), v_zero(), v_zero(), v_zero()}};
    for (const uint8_t *end = bytes + round_bytes; bytes < end; bytes += ADLER_STEP) {
      add_columns(&halves[0], v_load(bytes));
      add_columns(&halves[1], v_load(bytes + 16));
    }
    earlier = v_add32(earlier, total);
    for (size_t i = 0; i < 2; i++) {
      columns own = halves[i];
      total = v_add32(total, weigh(own.total_words, own.total_odd, one, one));
      weighted = v_add32(weighted, weigh(own.running_words, own.running_odd, step, step));
      weighted = v_sub32(
          weighted, weigh(own.total_words, own.total_odd, v_load(places[2 * i]), v_load(places[2 * i + 1])));
    }
  }
  sums[1] = (sums[1] + round_bytes * ((uint32_t)rounds * sums[0] + v_sum32(earlier)) + v_sum32(weighted)) %
            ADLER_MODULUS;
  sums[0] = (sums[0] + v_sum32(total)) % ADLER_MODULUS;
}

uint32_t trn_adler32(uint32_t adler, const uint8_t *bytes, size_t length) {
  const size_t round_bytes = (size_t)ADLER_STEP * ADLER_STEPS;
  uint32_t sums[2] = {adler & UINT16_MAX, adler >> 16};
  size_t done = 0;
  while (length - done >= round_bytes) {
    size_t rounds = trn_min_size((length - done) / round_bytes, ADLER_ROUNDS);
    adler_rounds(bytes + done, rounds, sums);
    done += round_bytes * rounds;
  }
  for (; done < length; done++) {
    sums[0] += bytes[done];
    sums[1] += sums[0];
  }
  return sums[1] % ADLER_MODULUS << 16 | sums[0] % ADLER_MODULUS;
}
