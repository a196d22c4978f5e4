/* A heightfield as a PNG. */
#include "field/codes.h"
#include "field/record.h"
#include "image/png.h"
#include "terrane/fill.h"

static trn_status field_rows(trn_context *context, const void *field, trn_rect rows, void *codes) {
  return trn_codes_load(context, field, rows, codes);
}

trn_status trn_png_write_field(trn_context *context, const trn_field *field, trn_cursor grid,
                               trn_array *file) {
  return trn_png_write(context, field->grid.resolution, field_rows, field, grid, file);
}

trn_status trn_heightmap_write(trn_context *context, const trn_field *field, double fill, trn_array *file) {
  trn_field filled = *field;
  uint8_t *record;
  size_t length;
  TRN_TRY(trn_field_fill(context, &filled, fill));
  TRN_TRY(trn_record_write(context, field, &record, &length));
  return trn_png_write_field(context, &filled, (trn_cursor){record, length}, file);
}
