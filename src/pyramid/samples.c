/* Windows of metres, to and from fields. */
#include "pyramid/samples.h"

#include "base/simd.h"

static trn_status check_rect(trn_context *context, trn_rect rect) {
  double width = (double)rect.x1 - rect.x0 + 1, rows = (double)rect.z1 - rect.z0 + 1;
  if (width >= 1 && rows >= 1 && width * rows <= TRN_MAX_SAMPLES) return TRN_OK;
  return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "A window may have 1 to %d samples, but has %.0f x %.0f.",
                  TRN_MAX_SAMPLES, width, rows);
}

trn_status trn_samples_check(trn_context *context, const trn_samples *samples) {
  TRN_TRY(check_rect(context, samples->rect));
  return trn_array_expect(context, "metres", samples->metres, trn_rect_samples(samples->rect), 1, "sample");
}

trn_status trn_samples_blank(trn_context *context, trn_rect rect, float **values) {
  TRN_TRY(check_rect(context, rect));
  TRN_TRY(TRN_SCRATCH(context, *values, trn_rect_samples(rect)));
  /* All bits set is a NaN. */
  memset(*values, UINT8_MAX, trn_rect_samples(rect) * sizeof **values);
  return TRN_OK;
}

trn_status trn_samples_load(trn_context *context, const trn_samples *samples, trn_rect part, float **values) {
  trn_rect rect = samples->rect, shared = trn_rect_shared(rect, part);
  if (trn_rect_is_empty(part) || memcmp(&shared, &part, sizeof part) != 0)
    return TRN_FAIL(context, TRN_OUT_OF_RANGE, "A window lacks samples that are needed.");
  TRN_TRY(TRN_SCRATCH(context, *values, trn_rect_samples(part)));
  size_t width = trn_rect_width(part);
  trn_span span = {trn_rect_index(rect, part.x0, part.z0), width, trn_rect_rows(part), trn_rect_width(rect),
                   width};
  context->host.read(context, samples->metres, span, *values);
  return TRN_OK;
}

trn_status trn_samples_store(trn_context *context, const float *values, trn_samples *samples) {
  samples->metres = (trn_array){0};
  return trn_array_store(context, TRN_F32, values, trn_rect_samples(samples->rect), &samples->metres);
}

trn_status trn_sheets_mask(trn_context *context, trn_rect rect, const trn_rect *sheets, size_t count,
                           uint8_t **mask) {
  TRN_TRY(TRN_SCRATCH_ZERO(context, *mask, trn_rect_samples(rect)));
  for (size_t i = 0; i < count; i++) {
    trn_rect part = trn_rect_shared(rect, sheets[i]);
    for (int32_t z = part.z0; z <= part.z1 && part.x0 <= part.x1; z++)
      memset(*mask + trn_rect_index(rect, part.x0, z), 1, trn_rect_width(part));
  }
  return TRN_OK;
}

TRN_KERNEL void to_metres(const trn_grid *grid, float *values, size_t count) {
  v128 base = v_f64(grid->base), height = v_f64(grid->height);
  for (size_t i = 0; i < count; i += 2) {
    v128 shares = v_low_f32_to_f64(v_load64(values + i));
    v_store64(values + i, v_f64_to_low_f32(v_add_f64(base, v_mul_f64(height, shares))));
  }
}

trn_status trn_samples_of_field(trn_context *context, const trn_field *field, double fill,
                                trn_samples *samples, bool *has_ground) {
  trn_view view;
  TRN_TRY(trn_field_check(context, field));
  TRN_TRY(check_rect(context, samples->rect));
  TRN_TRY(trn_rect_check(context, samples->rect, field->grid.resolution));
  TRN_TRY(trn_view_load(context, field, samples->rect, &view));
  size_t count = trn_rect_samples(samples->rect);
  to_metres(&field->grid, view.heights, count);
  *has_ground = !view.holes;
  for (size_t i = 0; view.holes && i < count; i++) {
    if (view.holes[i])
      view.heights[i] = (float)fill;
    else
      *has_ground = true;
  }
  return trn_samples_store(context, view.heights, samples);
}

/* Widens `range` to hold the values, and returns whether any is a hole. */
TRN_KERNEL bool measure(const float *values, size_t count, float range[2]) {
  float low = range[0], high = range[1];
  bool has_holes = false;
  for (size_t i = 0; i < count; i++) {
    has_holes |= isnan(values[i]);
    low = values[i] < low ? values[i] : low;
    high = values[i] > high ? values[i] : high;
  }
  range[0] = low;
  range[1] = high;
  return has_holes;
}

TRN_KERNEL void normalize(const trn_grid *grid, float *values, uint8_t *holes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    holes[i] = isnan(values[i]) != 0;
    values[i] = holes[i] ? 0 : (float)((values[i] - grid->base) / grid->height);
  }
}

trn_status trn_samples_to_field(trn_context *context, const trn_samples *samples, trn_field *field) {
  float *values, range[2] = {INFINITY, -INFINITY};
  uint8_t *holes;
  bool has_holes = false;
  TRN_TRY(trn_samples_check(context, samples));
  TRN_TRY(TRN_SCRATCH(context, values, TRN_PIECE));
  TRN_TRY(TRN_SCRATCH(context, holes, TRN_PIECE));
  size_t length = samples->metres.length;
  for (size_t start = 0; start < length; start += TRN_PIECE) {
    size_t count = trn_min_size(length - start, TRN_PIECE);
    trn_array_read(context, samples->metres, start, count, values);
    has_holes |= measure(values, count, range);
  }
  field->grid.base = range[0] <= range[1] ? range[0] : 0;
  field->grid.height = range[1] - range[0] >= 1e-6 ? (double)range[1] - range[0] : 1;
  field->heights = field->holes = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_F32, length, &field->heights));
  if (has_holes) TRN_TRY(trn_array_create(context, TRN_U8, length, &field->holes));
  for (size_t start = 0; start < length; start += TRN_PIECE) {
    size_t count = trn_min_size(length - start, TRN_PIECE);
    trn_array_read(context, samples->metres, start, count, values);
    normalize(&field->grid, values, holes, count);
    trn_array_write(context, field->heights, start, count, values);
    if (has_holes) trn_array_write(context, field->holes, start, count, holes);
  }
  return TRN_OK;
}
