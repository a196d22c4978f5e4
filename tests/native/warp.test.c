/* Warping, halving, joining, blending and spanning keep a plane that plane, whichever allocation fails. */
#include "terrane/warp.h"

#include <stdlib.h>

#include "pyramid/samples.h"
#include "support/check.h"
#include "support/inputs.h"

enum { SIDE = 96, LAST = SIDE - 1, PIXELS = 21 };
static const trn_rect WHOLE = {0, 0, LAST, LAST}, HOLE = {40, 44, 52, 49};
static const double CLOSE = 2e-3;

/* The allocation that takes this to 0 fails. */
static size_t countdown;

static void *allocate(trn_context *context, size_t bytes) {
  (void)context;
  return countdown > 0 && --countdown == 0 ? NULL : malloc(bytes);
}

static double plane_at(double x, double z) {
  return 500 + 1.5 * x - 0.75 * z;
}

static float *sample_of(const trn_samples *samples, int32_t x, int32_t z) {
  float *metres = trn_native_elements(samples->metres);
  return metres + trn_rect_index(samples->rect, x, z);
}

/* Its allocation never fails. */
static trn_samples plane_over(trn_context *context, trn_rect rect, double lift) {
  size_t left = countdown;
  countdown = 0;
  trn_samples samples = {rect, new_array(context, TRN_F32, trn_rect_samples(rect))};
  countdown = left;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    for (int32_t x = rect.x0; x <= rect.x1; x++) *sample_of(&samples, x, z) = (float)(plane_at(x, z) + lift);
  }
  return samples;
}

static trn_samples holed(trn_samples samples, trn_rect hole) {
  for (int32_t z = hole.z0; z <= hole.z1; z++) {
    for (int32_t x = hole.x0; x <= hole.x1; x++) *sample_of(&samples, x, z) = NAN;
  }
  return samples;
}

/* Sample i lies at i * step, or at the last. */
static void check_plane(const trn_samples *samples, int32_t step, double tolerance) {
  for (int32_t z = samples->rect.z0; z <= samples->rect.z1; z++) {
    for (int32_t x = samples->rect.x0; x <= samples->rect.x1; x++)
      CHECK(fabs(*sample_of(samples, x, z) - plane_at(trn_min(x * step, LAST), trn_min(z * step, LAST))) <=
            tolerance);
  }
}

/* A turned canvas, which may pass the grid's edge. */
static trn_status try_warp(trn_context *context) {
  double span = random_between(0.1, TRN_WIDEST_SPAN), turn = random_between(0, 7), places[8];
  const double across = span * cos(turn), down = span * sin(turn);
  const double start[2] = {random_between(0, LAST), random_between(0, LAST)};
  for (size_t i = 0; i < 4; i++) {
    double x = i & 1 ? PIXELS : 0, y = i & 2 ? PIXELS : 0;
    places[2 * i] = start[0] + x * across - y * down;
    places[2 * i + 1] = start[1] + x * down + y * across;
  }
  const trn_warp warp = {{0, 0, PIXELS, PIXELS}, 2, trn_native_array(TRN_F64, places, 8)};
  const trn_warp_source source = {plane_over(context, WHOLE, 0), {1, 1}, {LAST, LAST}, {1.5, 0}};
  trn_canvas canvas = {{PIXELS, PIXELS}};
  TRN_TRY(trn_warp_draw(context, &warp, &source, &canvas, &(bool){false}));
  const float *metres = trn_native_elements(canvas.metres);
  const uint8_t *coverage = trn_native_elements(canvas.coverage);
  for (int32_t i = 0; i < PIXELS * PIXELS; i++) {
    int32_t row = i / PIXELS;
    double u = i % PIXELS + 0.5, v = row + 0.5;
    double x = start[0] + u * across - v * down, z = start[1] + u * down + v * across;
    double outside = fmax(fmax(-x, x - LAST), fmax(-z, z - LAST));
    double edge = plane_at(fmin(fmax(x, 0), LAST), fmin(fmax(z, 0), LAST));
    if (fabs(outside) > CLOSE) CHECK(coverage[i] == (outside < 0 ? UINT8_MAX : 0));
    if (outside < 1.5 * span - CLOSE) CHECK(fabs(metres[i] - edge) < CLOSE);
    if (outside > 1.5 * span + CLOSE) CHECK(isnan(metres[i]));
  }
  return TRN_OK;
}

static trn_status try_halving(trn_context *context) {
  const trn_samples from = plane_over(context, WHOLE, 0);
  trn_samples to = {
      {(int32_t)random_below(9), (int32_t)random_below(9), SIDE / 2 - (int32_t)random_below(3), SIDE / 2}};
  TRN_TRY(trn_samples_halve(context, &from, (bool[]){true, true}, (int32_t[]){LAST, LAST}, &to));
  check_plane(&to, 2, 0);
  return TRN_OK;
}

/* The second sheet shows through the first one's hole. */
static trn_status try_joining(trn_context *context) {
  const trn_rect west = {0, 0, 60, LAST}, east = {30, 0, LAST, LAST};
  const trn_sheet_part parts[] = {
      {holed(plane_over(context, west, 0), HOLE), west, {0, 0}, {1, 1}, {LAST, LAST}},
      {plane_over(context, east, 0), east, {0, 0}, {1, 1}, {LAST, LAST}}};
  trn_samples to = {WHOLE};
  TRN_TRY(trn_samples_join(context, parts, 2, (int32_t)random_below(3), &to));
  check_plane(&to, 1, 0);
  return TRN_OK;
}

/* The upper grid lies 10 m higher, and ends at a column. */
static trn_status try_blending(trn_context *context) {
  const int32_t end = 30 + (int32_t)random_below(8), levels[2] = {3, 3};
  const trn_samples over = holed(plane_over(context, WHOLE, 10), (trn_rect){end + 1, 0, LAST, LAST});
  trn_samples to = {{16, 16, 79, 79}};
  TRN_TRY(trn_samples_blend(context, &over, plane_over(context, WHOLE, 0).metres, levels, &WHOLE, 1, &to));
  for (int32_t z = to.rect.z0; z <= to.rect.z1; z++) {
    double before = 10;
    for (int32_t x = to.rect.x0; x <= to.rect.x1; x++) {
      double lift = *sample_of(&to, x, z) - plane_at(x, z);
      CHECK(x > end || lift == 10);
      CHECK(x <= end + 16 || lift == 0);
      CHECK(lift < before + CLOSE && lift > before - 2.5);
      before = lift;
    }
  }
  return TRN_OK;
}

static trn_status try_spanning(trn_context *context) {
  const trn_hole_rule rule = {WHOLE, {20, 20}, -1, &WHOLE, 1};
  const trn_samples from = holed(plane_over(context, WHOLE, 0), HOLE),
                    cut = holed(plane_over(context, (trn_rect){0, 0, HOLE.x1, LAST}, 0), HOLE);
  trn_samples to = {{30, 30, HOLE.x1, 60}};
  trn_settled settled;
  TRN_TRY(trn_samples_settle(context, &cut, &rule, &to, &settled));
  CHECK(!settled.is_decided);
  TRN_TRY(trn_samples_settle(context, &from, &rule, &to, &settled));
  CHECK(settled.is_decided && settled.has_voids && settled.has_ground);
  check_plane(&to, 1, 0.05);
  return TRN_OK;
}

int main(void) {
  trn_status (*const trials[])(trn_context *) = {try_warp, try_halving, try_joining, try_blending,
                                                 try_spanning};
  trn_context context = trn_native_context();
  context.host.allocate = allocate;
  for (size_t i = 0; i < COUNT_OF(trials); i++) {
    for (int round = 0; round < (i == 0 ? 300 : 20); round++) {
      trying("trial %zu, round %d", i, round);
      CHECK_OK(&context, trials[i](&context));
      trn_context_clear(&context);
    }
    for (size_t doomed = 1, reached = 1; reached; doomed++) {
      trying("trial %zu, allocation %zu", i, doomed);
      countdown = doomed;
      trn_status status = trials[i](&context);
      reached = countdown == 0;
      countdown = 0;
      CHECK(status == (reached ? TRN_OUT_OF_MEMORY : TRN_OK));
      trn_context_clear(&context);
    }
  }
}
