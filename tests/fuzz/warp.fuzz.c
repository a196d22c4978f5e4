/* Any window can be warped by any control grid, blended, settled and halved, and no height leaves the range
 * of those that it is made from. The first bytes are the settings, and each of the rest is a sample, where 0
 * is no data. */
#include "terrane/warp.h"

#include "support/target.h"

enum { WIDTH, KIND, SPAN_X, SPAN_Z, TURN, SHIFT, APRON, BEND, OPTION_BYTES };
enum { MOST_SAMPLES = 2048, PIXELS = 19, POINTS = 3 };

static void check_range(trn_array metres, double low, double high) {
  const float *values = trn_native_elements(metres);
  for (size_t i = 0; i < metres.length; i++) CHECK(!(values[i] < low - 0.01 || values[i] > high + 0.01));
}

static void check_kept(const trn_samples *from, const trn_samples *to) {
  const float *before = trn_native_elements(from->metres), *after = trn_native_elements(to->metres);
  for (size_t i = 0; i < from->metres.length; i++) CHECK(isnan(before[i]) || after[i] == before[i]);
}

static void try_warp(trn_context *context, const uint8_t *bytes, const trn_samples *samples) {
  static const double FAR[] = {NAN, INFINITY, 1e300, -1e18, 3e9};
  double places[POINTS * POINTS][2], turn = (bytes[TURN] - 128) / 64.0, shift = (bytes[SHIFT] - 64) / 4.0;
  for (int32_t i = 0; i < POINTS * POINTS; i++) {
    int32_t row = i / POINTS;
    double x = i % POINTS * bytes[SPAN_X] / 4.0, z = row * bytes[SPAN_Z] / 4.0;
    places[i][0] = shift + x + turn * z;
    places[i][1] = shift / 2 + z - turn * x;
  }
  places[bytes[BEND] % 9][bytes[KIND] & 1] +=
      bytes[BEND] < 200 ? bytes[BEND] / 16.0 : FAR[bytes[BEND] % COUNT_OF(FAR)];
  const trn_warp warp = {
      {-0.3, 0.4, PIXELS + 2, PIXELS}, POINTS, trn_native_array(TRN_F64, places, 2 * COUNT_OF(places))};
  const trn_warp_source source = {
      *samples, {1, 1}, {samples->rect.x1, samples->rect.z1}, {1.5, bytes[APRON] / 32.0}};
  trn_canvas canvas = {{PIXELS, PIXELS}};
  bool has_drawn;
  if (!FITS(context, trn_warp_draw(context, &warp, &source, &canvas, &has_drawn))) return;
  check_range(canvas.metres, 1, UINT8_MAX);
  const float *metres = trn_native_elements(canvas.metres);
  const uint8_t *coverage = trn_native_elements(canvas.coverage);
  for (size_t i = 0; i < canvas.metres.length; i++) CHECK(isnan(metres[i]) ? !coverage[i] : has_drawn);
  /* What is there already stays, so the same ground adds nothing. */
  if (FITS(context, trn_warp_draw(context, &warp, &source, &canvas, &has_drawn))) CHECK(!has_drawn);
}

void try_file(trn_context *context, trn_array file) {
  static float over[MOST_SAMPLES], under[MOST_SAMPLES];
  if (file.length < OPTION_BYTES) return;
  const uint8_t *bytes = trn_native_elements(file), *codes = bytes + OPTION_BYTES, kind = bytes[KIND];
  size_t width = 2 + (size_t)bytes[WIDTH], rows = (file.length - OPTION_BYTES) / width, count = width * rows;
  if (rows < 2 || count > MOST_SAMPLES) return;
  for (size_t i = 0; i < count; i++) {
    over[i] = codes[i] ? (float)codes[i] : NAN;
    under[i] = codes[count - 1 - i] ? 100 : NAN;
  }
  const trn_rect rect = {0, 0, (int32_t)width - 1, (int32_t)rows - 1};
  const trn_samples samples = {rect, trn_native_array(TRN_F32, over, count)};
  try_warp(context, bytes, &samples);

  trn_samples blended = {rect}, settled = {rect};
  const int32_t levels[2] = {kind % (TRN_MOST_BLEND_LEVELS + 1), kind / 4 % 5};
  trn_array lower = trn_native_array(TRN_F32, under, count);
  if (FITS(context, trn_samples_blend(context, &samples, lower, levels, &rect, kind & 1, &blended))) {
    check_kept(&samples, &blended);
    check_range(blended.metres, 1, UINT8_MAX);
  }

  const trn_hole_rule rule = {rect, {kind, kind}, 7, &rect, 1};
  trn_settled outcome;
  if (FITS(context, trn_samples_settle(context, &samples, &rule, &settled, &outcome))) {
    CHECK(outcome.is_decided);
    check_kept(&samples, &settled);
    check_range(settled.metres, 1, UINT8_MAX);
  }

  const bool halved[2] = {kind & 2, kind & 4};
  trn_samples half = {{0, 0, (rect.x1 + halved[0]) >> halved[0], (rect.z1 + halved[1]) >> halved[1]}};
  if (FITS(context, trn_samples_halve(context, &samples, halved, (int32_t[]){rect.x1, rect.z1}, &half)))
    check_range(half.metres, 1, UINT8_MAX);
}
