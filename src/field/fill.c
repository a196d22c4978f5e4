#include "terrane/fill.h"

#include "field/codes.h"
#include "field/membrane.h"
#include "field/voids.h"

/* The box round the holes in the next run of rows that have any, from row `z` on. Empty if there are none. */
static trn_rect next_holes(trn_context *context, const trn_field *field, int32_t z, uint8_t *row) {
  int32_t width = field->grid.resolution[TRN_X];
  trn_rect box = {width, 0, -1, -1};
  for (; z < field->grid.resolution[TRN_Z]; z++) {
    trn_array_read(context, field->holes, (size_t)z * (size_t)width, (size_t)width, row);
    if (!trn_any_nonzero(row, (size_t)width)) {
      if (box.z1 >= 0) break;
      continue;
    }
    if (box.z1 < 0) box.z0 = z;
    box.z1 = z;
    for (int32_t x = 0; x < width; x++) {
      if (!row[x]) continue;
      box.x0 = trn_min(box.x0, x);
      box.x1 = trn_max(box.x1, x);
    }
  }
  return box;
}

/* `level` is normalised, or NaN for a membrane. */
static trn_status fill_rect(trn_context *context, const trn_field *field, trn_rect rect, double level) {
  trn_mark mark = context->scratch;
  trn_view view;
  TRN_TRY(trn_view_load(context, field, rect, &view));
  if (view.holes && isnan(level)) TRN_TRY(trn_membrane_span(context, &view));
  for (size_t i = 0; view.holes && !isnan(level) && i < trn_rect_samples(rect); i++) {
    if (view.holes[i]) view.heights[i] = (float)level;
  }
  context->host.write(context, field->heights, trn_rect_span(rect, field->grid.resolution, 1), view.heights);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

static trn_status span_holes(trn_context *context, const trn_field *field) {
  uint8_t *row;
  TRN_TRY(TRN_SCRATCH(context, row, (size_t)field->grid.resolution[TRN_X]));
  for (trn_rect box = next_holes(context, field, 0, row); !trn_rect_is_empty(box);
       box = next_holes(context, field, box.z1 + 1, row))
    TRN_TRY(fill_rect(context, field, trn_rect_grow(box, field->grid.resolution, 1), NAN));
  return TRN_OK;
}

/* `level` is normalised. */
static trn_status set_holes(trn_context *context, const trn_field *field, double level) {
  const int32_t *resolution = field->grid.resolution;
  for (int32_t z = 0; z < resolution[TRN_Z]; z = trn_rect_band(resolution, z).z1 + 1)
    TRN_TRY(fill_rect(context, field, trn_rect_band(resolution, z), level));
  return TRN_OK;
}

static trn_status smooth_holes(trn_context *context, const trn_field *field, size_t count) {
  TRN_TRY(span_holes(context, field));
  trn_note(context, "holes_filled", "Set {fill} to give them one height.",
           "The terrain has holes, and %zu of them were filled from their neighbours.", count);
  return TRN_OK;
}

static trn_status level_holes(trn_context *context, const trn_field *field, size_t count, double fill) {
  const trn_grid *grid = &field->grid;
  double level = (fill - grid->base) / grid->height, code = trn_code_of(level);
  if (code < 0 || code > TRN_TOP_CODE) {
    return TRN_REFUSE(context, TRN_VALUE_OUT_OF_RANGE, "fill",
                      "must lie in the terrain's range, %g to %g m, but is %g. If it came from a file of "
                      "metres, min and max (--min, --max) widen its range.",
                      grid->base, grid->base + grid->height, fill);
  }
  TRN_TRY(set_holes(context, field, level));
  trn_note(context, "holes_filled", NULL, "The terrain has holes, and %zu of them were set to %g m.", count,
           fill);
  return TRN_OK;
}

trn_status trn_field_fill(trn_context *context, trn_field *field, double fill) {
  TRN_TRY(trn_field_check(context, field));
  trn_field_stats stats = {0};
  if (field->holes.handle) TRN_TRY(trn_field_measure(context, field, &stats));
  if (stats.holes > 0) {
    if (isnan(fill) && isnan(stats.min)) fill = field->grid.base;
    TRN_TRY(trn_array_clone(context, field->heights, &field->heights));
    TRN_TRY(isnan(fill) ? smooth_holes(context, field, stats.holes)
                        : level_holes(context, field, stats.holes, fill));
  }
  field->holes = (trn_array){0};
  return TRN_OK;
}

trn_status trn_field_span_voids(trn_context *context, trn_field *field, trn_rect whole,
                                trn_hole_counts *counts) {
  TRN_TRY(trn_field_check(context, field));
  *counts = (trn_hole_counts){0};
  trn_array voids = {0}, outside = {0};
  if (field->holes.handle) TRN_TRY(trn_voids_find(context, field, whole, counts, &voids, &outside));
  if (counts->voids == 0) return TRN_OK;
  TRN_TRY(trn_array_clone(context, field->heights, &field->heights));
  /* The membrane loads the outside as if it were ground, though no void touches it. So it must be numbers. */
  TRN_TRY(set_holes(context, field, 0));
  field->holes = voids;
  TRN_TRY(span_holes(context, field));
  field->holes = outside;
  return TRN_OK;
}
