/* Undoes PNG's row filters, thirty-two rows at a time.
 *
 * A byte depends on those to its left and above it, so one row cannot be vectorised. But with each row one
 * pixel behind the row above, a column of the band depends only on the column a pixel before it. So the band
 * is sheared and transposed, which gives each row a lane, and then put back. */
#include "image/png.h"
#include "image/png_filter.h"

static size_t pixel_bytes(const trn_png *png) {
  return (size_t)trn_divide_up(png->channels * png->depth, 8);
}

/* The bytes in a row of a band, once the band has been sheared. */
static size_t band_width(const trn_png *png) {
  return png->row_bytes + (TRN_PNG_BAND - 1) * pixel_bytes(png);
}

size_t trn_png_band_pitch(const trn_png *png) {
  /* The lowest row is read as the next band's row above, from its own start and for a whole sheared width. */
  return trn_round_up(band_width(png) + TRN_PNG_BAND * pixel_bytes(png) + 16, 16);
}

/* Transposes 16 x 16 bytes. Each round of zips moves one bit of the row number into the column number; two
 * rounds at a time need only four registers. */
TRN_INLINE void two_rounds(const uint8_t *from, size_t from_step, uint8_t *to, size_t to_step) {
  for (size_t i = 0; i < 4; i++) {
    v128 a = v_load(from + i * from_step), b = v_load(from + (i + 4) * from_step);
    v128 c = v_load(from + (i + 8) * from_step), d = v_load(from + (i + 12) * from_step);
    v128 ac_low = v_zip_low8(a, c), ac_high = v_zip_high8(a, c), bd_low = v_zip_low8(b, d),
         bd_high = v_zip_high8(b, d);
    v_store(to + 4 * i * to_step, v_zip_low8(ac_low, bd_low));
    v_store(to + (4 * i + 1) * to_step, v_zip_high8(ac_low, bd_low));
    v_store(to + (4 * i + 2) * to_step, v_zip_low8(ac_high, bd_high));
    v_store(to + (4 * i + 3) * to_step, v_zip_high8(ac_high, bd_high));
  }
}

TRN_KERNEL void rows_to_columns(const uint8_t *rows, size_t step, size_t width, uint8_t *columns) {
  uint8_t halfway[256];
  for (size_t x = 0; x < width; x += 16) {
    two_rounds(rows + x, step, halfway, 16);
    two_rounds(halfway, 16, columns + 16 * x, 16);
  }
}

TRN_KERNEL void columns_to_rows(const uint8_t *columns, size_t width, uint8_t *rows, size_t step) {
  uint8_t halfway[256];
  for (size_t x = 0; x < width; x += 16) {
    two_rounds(columns + 16 * x, 16, halfway, 16);
    two_rounds(halfway, 16, rows + x, step);
  }
}

/* Which lanes use what. With its unused inputs zero, Paeth is also None, Sub and Up. */
typedef struct filters {
  v128 left, up, corner, average;
} filters;

/* Sixteen rows, transposed. A band has two, and the lower one's first lane lies under the upper one's last.
 */
typedef struct half_band {
  uint8_t *columns;
  filters use;
} half_band;

typedef struct chain {
  v128 left, corner;
} chain;

TRN_INLINE void unfilter_column(uint8_t *column, v128 above, const filters *use, bool averages,
                                chain *state) {
  v128 left = state->left, up = v_slide8(above, left), value = v_load(column);
  if (averages) value = v_add8(value, v_and(trn_average(left, up), use->average));
  state->left = trn_add_paeth(value, v_and(left, use->left), v_and(up, use->up), state->corner);
  state->corner = v_and(up, use->corner);
  v_store(column, state->left);
}

/* Unfilters one or two neighbouring bytes of every pixel. Each step waits for the last, so it takes several
 * chains at once to keep the processor busy. */
TRN_INLINE void unfilter_channels(const half_band halves[2], const uint8_t *above, size_t first, size_t width,
                                  size_t pixel, size_t channels, bool averages) {
  chain upper[2], lower[2];
  filters upper_use = halves[0].use, lower_use = halves[1].use;
  uint8_t *upper_columns = halves[0].columns, *lower_columns = halves[1].columns;
  for (size_t c = 0; c < channels; c++) upper[c] = lower[c] = (chain){v_zero(), v_zero()};
  for (size_t x = first; x < width; x += pixel) {
    for (size_t c = 0; c < channels; c++) {
      unfilter_column(lower_columns + 16 * (x + c), upper[c].left, &lower_use, averages, &lower[c]);
      unfilter_column(upper_columns + 16 * (x + c), v_load(above + x + c - 15), &upper_use, averages,
                      &upper[c]);
    }
  }
}

TRN_KERNEL void unfilter_pair(const half_band halves[2], const uint8_t *above, size_t first, size_t width,
                              size_t pixel) {
  if (v_any(v_or(halves[0].use.average, halves[1].use.average))) {
    unfilter_channels(halves, above, first, width, pixel, 2, true);
  } else {
    unfilter_channels(halves, above, first, width, pixel, 2, false);
  }
}

TRN_KERNEL void unfilter_single(const half_band halves[2], const uint8_t *above, size_t first, size_t width,
                                size_t pixel) {
  unfilter_channels(halves, above, first, width, pixel, 1, true);
}

static uint8_t *band_row(const trn_png *png, size_t row) {
  return png->band + row * trn_png_band_pitch(png) + row * pixel_bytes(png);
}

static half_band load_half(const trn_png *png, size_t first_row) {
  size_t pixel = pixel_bytes(png), stride = png->row_bytes + 1;
  const uint8_t *first = png->image + ((size_t)png->next_row + first_row) * stride;
  uint8_t types[16], started[32] = {0}, *columns = png->columns + first_row * trn_png_band_pitch(png);
  rows_to_columns(first + 1 - first_row * pixel, stride - pixel, band_width(png), columns);
  /* Left of its first pixel, a row counts as zero. */
  memset(columns, 0, 16 * first_row * pixel);
  memset(started, UINT8_MAX, 16);
  for (size_t row = 0; row < 16; row++) {
    types[row] = first[row * stride];
    for (uint8_t *column = columns + 16 * (first_row + row) * pixel, *end = column + 16 * pixel; column < end;
         column += 16) {
      v_store(column, v_and(v_load(column), v_load(started + 15 - row)));
    }
  }
  v128 type = v_load(types), is_paeth = v_equal8(type, v_u8(TRN_FILTER_PAETH));
  return (half_band){columns,
                     {v_or(is_paeth, v_equal8(type, v_u8(TRN_FILTER_SUB))),
                      v_or(is_paeth, v_equal8(type, v_u8(TRN_FILTER_UP))), is_paeth,
                      v_equal8(type, v_u8(TRN_FILTER_AVERAGE))}};
}

static void unfilter_band(const trn_png *png) {
  size_t pixel = pixel_bytes(png), width = band_width(png), pitch = trn_png_band_pitch(png);
  const half_band halves[2] = {load_half(png, 0), load_half(png, 16)};
  const uint8_t *above = band_row(png, TRN_PNG_BAND - 1);
  for (size_t channel = 0; channel + 1 < pixel; channel += 2)
    unfilter_pair(halves, above, channel, width, pixel);
  if (pixel % 2) unfilter_single(halves, above, pixel - 1, width, pixel);
  for (size_t i = 0; i < 2; i++) columns_to_rows(halves[i].columns, width, png->band + 16 * i * pitch, pitch);
}

/* None and Up do not look left, so a band of only those needs no transposing. Returns false for any other
 * band. */
TRN_KERNEL bool unfilter_upright_band(const trn_png *png) {
  size_t stride = png->row_bytes + 1, rows = (size_t)trn_min(TRN_PNG_BAND, png->height - png->next_row);
  const uint8_t *first = png->image + (size_t)png->next_row * stride,
                *above = band_row(png, TRN_PNG_BAND - 1);
  for (size_t row = 0; row < rows; row++) {
    if (first[row * stride] != TRN_FILTER_NONE && first[row * stride] != TRN_FILTER_UP) return false;
  }
  for (size_t row = 0; row < rows; row++, first += stride) {
    uint8_t *out = band_row(png, row);
    if (first[0] == TRN_FILTER_NONE) memcpy(out, first + 1, stride - 1);
    for (size_t x = 0; first[0] == TRN_FILTER_UP && x < stride - 1; x += 16)
      v_store(out + x, v_add8(v_load(first + 1 + x), v_load(above + x)));
    above = out;
  }
  return true;
}

const uint8_t *trn_png_next_row(trn_png *png) {
  if (!png->band) return png->image + (size_t)png->next_row++ * png->row_bytes;
  if (png->next_row % TRN_PNG_BAND == 0 && !unfilter_upright_band(png)) unfilter_band(png);
  return band_row(png, (size_t)png->next_row++ % TRN_PNG_BAND);
}
