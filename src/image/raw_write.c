#include "field/codes.h"
#include "field/view.h"
#include "image/raw.h"
#include "terrane/export.h"
#include "terrane/fill.h"

static trn_status load_metres(trn_context *context, const trn_field *field, trn_rect band, float *metres) {
  TRN_TRY(trn_view_fill(context, field, band, &(trn_view){field->grid, band, trn_rect_width(band), metres}));
  for (size_t i = 0; i < trn_rect_samples(band); i++)
    metres[i] = (float)(field->grid.base + metres[i] * field->grid.height);
  return TRN_OK;
}

trn_status trn_raw_write(trn_context *context, const trn_field *field, const trn_raw_style *style,
                         trn_array *file) {
  trn_field filled = *field;
  TRN_TRY(trn_field_fill(context, &filled, style->fill));
  const int32_t *resolution = field->grid.resolution;
  size_t each = style->floats ? sizeof(float) : sizeof(uint16_t), written = 0;
  void *samples;
  TRN_TRY(trn_scratch(context, trn_rect_samples(trn_rect_band(resolution, 0)), each, &samples));
  *file = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_U8, each * trn_grid_samples(&field->grid), file));
  for (int32_t z = 0; z < resolution[TRN_Z];) {
    trn_rect band = trn_rect_band(resolution, z);
    TRN_TRY(style->floats ? load_metres(context, &filled, band, samples)
                          : trn_codes_load(context, &filled, band, samples));
    size_t length = each * trn_rect_samples(band);
    if (style->big_endian) trn_reverse_each(samples, length / each, each);
    trn_array_write(context, *file, written, length, samples);
    written += length;
    z = band.z1 + 1;
  }
  return TRN_OK;
}
