/* Regular grids of a pyramid's surface: the pieces of a stitched field, and the patches of a stream. */
#include "pyramid/swatch.h"

#include "field/view.h"

/* The columns that are located at a time. */
enum { STRIP = 128 };

void trn_swatch_sample(trn_map_block *block, const double start[2], double step, trn_rect kept,
                       trn_swatch *swatch, double *metres, float *heights) {
  const int32_t *size = swatch->resolution;
  size_t count = (size_t)size[TRN_X] * (size_t)size[TRN_Z];
  for (size_t i = 0; i < count; i++) metres[i] = NAN;
  for (int32_t x = kept.x0; x <= kept.x1; x += STRIP) {
    trn_map_place columns[STRIP];
    int32_t width = trn_min(STRIP, kept.x1 + 1 - x);
    for (int32_t i = 0; i < width; i++) columns[i] = trn_map_locate(block, start[0] + (x + i) * step);
    for (int32_t z = kept.z0; z <= kept.z1; z++) {
      trn_map_row(block, columns, (size_t)width, trn_map_locate(block, start[1] + z * step),
                  metres + (ptrdiff_t)z * size[TRN_X] + x);
    }
  }
  double low = INFINITY, high = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    low = trn_lesser(metres[i], low);
    high = trn_greater(metres[i], high);
  }
  swatch->low = low;
  swatch->high = high;
  double span = trn_span_between(swatch->low, swatch->high);
  for (size_t i = 0; i < count; i++) heights[i] = (float)((metres[i] - swatch->low) / span);
}

trn_status trn_swatch_take(trn_context *context, trn_map_block *block, const double start[2], double step,
                           trn_swatch *swatch) {
  size_t count = (size_t)swatch->resolution[TRN_X] * (size_t)swatch->resolution[TRN_Z];
  double *metres;
  float *heights;
  TRN_TRY(TRN_SCRATCH(context, metres, count));
  TRN_TRY(TRN_SCRATCH(context, heights, count));
  trn_swatch_sample(block, start, step, trn_rect_whole(swatch->resolution), swatch, metres, heights);
  return trn_array_store(context, TRN_F32, heights, count, &swatch->heights);
}

trn_status trn_swatch_paste(trn_context *context, const trn_swatch *swatch, const int32_t at[2],
                            const trn_field *field) {
  TRN_TRY(trn_field_check(context, field));
  const trn_grid *grid = &field->grid;
  const int32_t *size = swatch->resolution;
  trn_rect rect = trn_rect_grow(
      (trn_rect){at[TRN_X], at[TRN_Z], at[TRN_X] + size[TRN_X] - 1, at[TRN_Z] + size[TRN_Z] - 1},
      grid->resolution, 0);
  float *own, *heights;
  uint8_t *holes;
  TRN_TRY(trn_array_load(context, swatch->heights, &own));
  TRN_TRY(TRN_SCRATCH(context, heights, trn_rect_samples(rect)));
  TRN_TRY(TRN_SCRATCH(context, holes, trn_rect_samples(rect)));
  trn_span span = trn_rect_span(rect, grid->resolution, 1);
  context->host.read(context, field->heights, span, heights);
  context->host.read(context, field->holes, span, holes);
  double offset = swatch->low - grid->base, scale = trn_span_between(swatch->low, swatch->high);
  size_t i = 0;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    for (int32_t x = rect.x0; x <= rect.x1; x++, i++) {
      float height = own[(z - at[TRN_Z]) * size[TRN_X] + x - at[TRN_X]];
      if (isnan(height)) continue;
      heights[i] = (float)trn_lesser((offset + height * scale) / grid->height, 1);
      holes[i] = 0;
    }
  }
  context->host.write(context, field->heights, span, heights);
  context->host.write(context, field->holes, span, holes);
  return TRN_OK;
}
