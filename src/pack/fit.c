/* Fits a block's weights by weighted least squares on a sample of its codes. Only the encoder does this. */
#include <stdlib.h>

#include "pack/strips.h"

/* Differences from the code above are fitted, and that tap takes the rest of 1, so level ground is predicted
 * exactly. */
enum { ANCHOR = 4, TARGET = TRN_TAPS, SAMPLES = 6000 };

typedef double equations[TRN_TAPS + 1][TRN_TAPS + 1];

static int32_t roughness(const uint16_t *at, ptrdiff_t width) {
  return abs(at[0] - at[-1] - at[-width] + at[-width - 1]);
}

TRN_KERNEL void add_sample(equations sums, const uint16_t *at, ptrdiff_t width) {
  double differences[TRN_TAPS + 1];
  for (int i = 0; i < TRN_TAPS; i++)
    differences[i] = at[TRN_TAP_OFFSETS[i][0] - TRN_TAP_OFFSETS[i][1] * width] - at[-width];
  differences[TARGET] = at[0] - at[-width];
  /* Bits grow with the logarithm of an error, so each counts relative to the roughness round it. */
  double scale = 2 + roughness(at, width) + roughness(at - 1, width) + roughness(at - width, width) +
                 roughness(at - width + 1, width) + roughness(at + 1, width);
  for (int i = 0; i < TRN_TAPS; i++) {
    double weighted = differences[i] / (scale * scale);
    for (int j = i; j <= TARGET; j++) sums[i][j] += weighted * differences[j];
  }
}

/* The matrix is symmetric and positive definite, so elimination needs only its upper half and no pivoting. */
static void solve(equations sums, double solution[TRN_TAPS]) {
  for (int i = 0; i < TRN_TAPS; i++) {
    for (int below = i + 1; below < TRN_TAPS; below++) {
      double factor = sums[i][below] / sums[i][i];
      for (int j = below; j <= TARGET; j++) sums[below][j] -= factor * sums[i][j];
    }
  }
  for (int i = TRN_TAPS - 1; i >= 0; i--) {
    solution[i] = sums[i][TARGET];
    for (int j = i + 1; j < TRN_TAPS; j++) solution[i] -= sums[i][j] * solution[j];
    solution[i] /= sums[i][i];
  }
}

void trn_fit_weights(const trn_code_block *block, int16_t weights[TRN_TAPS]) {
  /* Left + above - corner: the answer where there is too little to go on, and what the fit is drawn towards.
   */
  static const int8_t plane[TRN_TAPS] = {1, 0, -1, 0, 1};
  equations sums = {{0}};
  size_t columns = block->width > 4 ? block->width - 4 : 0,
         inside = block->rows > 2 ? columns * (block->rows - 2) : 0;
  /* Uneven steps keep the sample from falling in with a pattern in the data. */
  uint32_t spread = (uint32_t)(2 * inside / (block->fitted ? block->fitted : SAMPLES)) + 1, random = 1;
  for (size_t i = 0; i < inside; i += 1 + (random >> 16) % spread) {
    add_sample(sums, block->codes + (i / columns + 2) * block->width + i % columns + 2,
               (ptrdiff_t)block->width);
    random = random * 1664525 + 1013904223;
  }
  for (int i = 0; i < TRN_TAPS; i++) {
    double pull = 0.5 + 1e-12 * sums[i][i];
    sums[i][i] += pull;
    sums[i][TARGET] += pull * plane[i];
  }
  double solution[TRN_TAPS], rest = 1 << TRN_WEIGHT_BITS;
  solve(sums, solution);
  bool usable = true;
  for (int i = 0; i < TRN_TAPS; i++) {
    solution[i] = i == ANCHOR ? 0 : floor(solution[i] * (1 << TRN_WEIGHT_BITS) + 0.5);
    rest -= solution[i];
  }
  solution[ANCHOR] = rest;
  for (int i = 0; i < TRN_TAPS; i++) usable = usable && fabs(solution[i]) <= INT16_MAX;
  for (int i = 0; i < TRN_TAPS; i++)
    weights[i] = (int16_t)(usable ? solution[i] : plane[i] * (1 << TRN_WEIGHT_BITS));
}
