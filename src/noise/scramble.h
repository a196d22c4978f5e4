/* Turns related numbers into unrelated ones, one to one. */
#ifndef TERRANE_NOISE_SCRAMBLE_H
#define TERRANE_NOISE_SCRAMBLE_H

#include <stdint.h>

static inline uint32_t trn_scramble(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x21F0AAAD;
  bits = (bits ^ bits >> 15) * 0x735A2D97;
  return bits ^ bits >> 15;
}

#endif
