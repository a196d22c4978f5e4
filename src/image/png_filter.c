#include "image/png_filter.h"

TRN_INLINE void subtract(trn_png_filter filter, const uint8_t *row, size_t length, size_t pixel_bytes,
                         uint8_t *out) {
  const uint8_t *above = row - length;
  /* The first pixel has zeros to its left. */
  for (size_t x = 0; x < pixel_bytes; x++)
    out[x] = (uint8_t)(row[x] - (filter == TRN_FILTER_AVERAGE ? above[x] / 2 : above[x]));
  for (size_t x = pixel_bytes; x < length; x += 16) {
    v128 left = v_load(row + x - pixel_bytes), predicted = v_load(above + x);
    if (filter == TRN_FILTER_AVERAGE) predicted = trn_average(left, predicted);
    if (filter == TRN_FILTER_PAETH)
      predicted = trn_add_paeth(v_zero(), left, predicted, v_load(above + x - pixel_bytes));
    v_store(out + x, v_sub8(v_load(row + x), predicted));
  }
}

void trn_png_filter_row(trn_png_filter filter, const uint8_t *row, size_t length, size_t pixel_bytes,
                        uint8_t *out) {
  *out++ = (uint8_t)filter;
  if (filter == TRN_FILTER_UP) subtract(TRN_FILTER_UP, row, length, pixel_bytes, out);
  if (filter == TRN_FILTER_AVERAGE) subtract(TRN_FILTER_AVERAGE, row, length, pixel_bytes, out);
  if (filter == TRN_FILTER_PAETH) subtract(TRN_FILTER_PAETH, row, length, pixel_bytes, out);
}
