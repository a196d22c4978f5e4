/* PNG's row filters, which store each byte less a prediction from those to its left and above it. */
#ifndef TERRANE_IMAGE_PNG_FILTER_H
#define TERRANE_IMAGE_PNG_FILTER_H

#include "base/simd.h"

typedef enum trn_png_filter {
  TRN_FILTER_NONE,
  TRN_FILTER_SUB,
  TRN_FILTER_UP,
  TRN_FILTER_AVERAGE,
  TRN_FILTER_PAETH
} trn_png_filter;

TRN_INLINE v128 trn_average(v128 left, v128 up) {
  return v_sub8(v_mean_up_u8(left, up), v_and(v_xor(left, up), v_u8(1)));
}

/* Adds the Paeth predictor. With the corner between the other two, that is one of them if it is at least
 * twice as far from the corner as the other is. Saturation makes the same test right when the corner lies
 * outside. */
TRN_INLINE v128 trn_add_paeth(v128 value, v128 left, v128 up, v128 corner) {
  v128 below = v_sub_saturate_u8(corner, v_min_u8(left, up)),
       above = v_sub_saturate_u8(v_max_u8(left, up), corner);
  v128 take_lower = v_equal8(v_sub_saturate_u8(above, v_sub_saturate_u8(below, above)), v_zero());
  v128 take_higher = v_equal8(v_sub_saturate_u8(below, v_sub_saturate_u8(above, below)), v_zero());
  /* The minimum with a mask is its AND, which the compiler would turn into a select of three instructions. */
  return v_add8(v_sub8(v_add8(value, corner), v_min_u8(take_lower, below)), v_min_u8(take_higher, above));
}

/* Writes the filter's type, and then the row's `length` bytes filtered, and up to a vector of rubbish. The
 * row above lies just before `row`. `filter` is Up, Average or Paeth. */
void trn_png_filter_row(trn_png_filter filter, const uint8_t *row, size_t length, size_t pixel_bytes,
                        uint8_t *out);

#endif
