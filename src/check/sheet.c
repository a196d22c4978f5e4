/* The order of the rules on heights, and those on a whole terrain's range. */
#include "check/sheet.h"

#include "field/view.h"

const int8_t TRN_STEPS[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

enum { LEAST_LEAP = 512, MEAN_STEPS_A_LEAP = 8, FEWEST_EIGHT_BIT_LEVELS = 32 };
/* Heights that span fewer codes waste 5 bits; where the range is not known, 6. */
enum { FEWEST_CODES = 2048, FEWEST_BARE_CODES = 1024 };
/* Metres. A finer code is precise enough, however few are used. */
static const double FINE_CODE = 0.01;

int32_t trn_sheet_code(const trn_sheet *sheet, int32_t x, int32_t z) {
  if (x < 0 || z < 0 || x >= sheet->size[TRN_X] || z >= sheet->size[TRN_Z]) return -1;
  size_t at = (size_t)z * (size_t)sheet->size[TRN_X] + (size_t)x;
  return sheet->holes && sheet->holes[at] ? -1 : sheet->codes[at];
}

/* The samples along an axis, without those that only repeat the edge. */
static int32_t unpadded(const trn_sheet *sheet, trn_axis axis) {
  size_t width = (size_t)sheet->size[TRN_X], along = axis == TRN_X ? 1 : width,
         across = axis == TRN_X ? width : 1;
  int32_t size = sheet->size[axis];
  for (; sheet->may_be_padded[axis] && size > 2; size--) {
    const uint16_t *at = sheet->codes + (size_t)(size - 2) * along;
    for (size_t i = 0; i < (size_t)sheet->size[!axis]; i++) {
      if (at[i * across] != at[i * across + along]) return size;
    }
  }
  return size;
}

void trn_sheet_set_leap(trn_sheet *sheet, const trn_probe *probe) {
  const trn_gauge *gauge = &sheet->gauge;
  double cell = gauge->in_metres ? gauge->step / trn_gauge_span(gauge, 1) : 0;
  double leap = trn_greater(trn_greater(LEAST_LEAP, cell), MEAN_STEPS_A_LEAP * probe->step);
  sheet->least_leap = (int32_t)trn_lesser(leap, TRN_TOP_CODE / 2.0);
}

trn_status trn_check_sheet(const trn_checker *checker, trn_sheet *sheet, trn_spread *spread) {
  const trn_gauge *gauge = &sheet->gauge;
  trn_sheet_measure(sheet);
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) sheet->unpadded[axis] = unpadded(sheet, axis);
  bool is_plane = sheet->low == sheet->high || trn_sheet_is_plane(sheet);
  *spread = (trn_spread){trn_min(spread->low, sheet->low), trn_max(spread->high, sheet->high),
                         spread->all_planes && is_plane};
  if (is_plane) return TRN_OK;

  trn_probe probe = trn_sheet_probe(sheet);
  /* Noise would set off every other rule. */
  if (gauge->is_coded && trn_check_byte_order(checker, sheet, &probe)) return TRN_OK;
  if (gauge->is_coded) trn_check_levels(checker, sheet);
  trn_sheet_set_leap(sheet, &probe);
  TRN_TRY(trn_check_voids(checker, sheet));
  trn_check_spikes(checker, sheet);
  trn_check_clipping(checker, sheet);
  return TRN_OK;
}

trn_status trn_check_field(const trn_checker *checker, const trn_field *field, const trn_gauge *gauge,
                           trn_spread *spread) {
  trn_context *context = checker->context;
  TRN_TRY(trn_field_check(context, field));
  trn_sheet sheet = {{field->grid.resolution[TRN_X], field->grid.resolution[TRN_Z]}, .gauge = *gauge};
  size_t count = trn_sheet_samples(&sheet), width = (size_t)sheet.size[TRN_X];
  TRN_TRY(TRN_SCRATCH(context, sheet.codes, count));
  for (int32_t z = 0; z < sheet.size[TRN_Z];) {
    trn_mark mark = context->scratch;
    trn_rect band = trn_rect_band(sheet.size, z);
    TRN_TRY(trn_codes_load(context, field, band, sheet.codes + (size_t)z * width));
    trn_scratch_rewind(context, mark);
    z = band.z1 + 1;
  }
  if (field->holes.handle) {
    TRN_TRY(trn_array_load(context, field->holes, &sheet.holes));
    size_t last = 0;
    while (last < count && sheet.holes[last]) last++;
    if (last == count) return TRN_OK;
    for (size_t i = 0; i < count; i++) {
      if (!sheet.holes[i]) last = i;
      sheet.codes[i] = sheet.codes[last];
    }
  }
  return trn_check_sheet(checker, &sheet, spread);
}

void trn_check_spread(const trn_checker *checker, const trn_gauge *gauge, const trn_spread *spread) {
  if (!gauge->is_coded || spread->all_planes) return;
  int32_t codes = spread->high - spread->low + 1;
  double one = trn_gauge_span(gauge, 1);
  if (spread->high <= UINT8_MAX && codes >= FEWEST_EIGHT_BIT_LEVELS) {
    TRN_REPORT(checker, EIGHT_BIT_DATA, 1, codes, one);
  } else if (codes < (gauge->in_metres ? FEWEST_CODES : FEWEST_BARE_CODES) && one > FINE_CODE) {
    TRN_REPORT(checker, RANGE_WASTED, trn_gauge_height(gauge, spread->low),
               trn_gauge_height(gauge, spread->high), codes, one);
  }
}
