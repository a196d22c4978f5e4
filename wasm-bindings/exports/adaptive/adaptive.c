#include "surface_values.h"

#include "terrane/adaptive.h"

CALL(adaptive_mesh) {
  trn_field field;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(trn_field_check(context, &field));
  trn_rect rect = take_bool() ? take_rect() : trn_rect_whole(field.grid.resolution);
  trn_adaptive_style style = {.max_error = take_number()};
  style.method = (trn_adaptive_method)take_int();
  style.full_borders = take_bool();
  style.colors = take_array();
  style.uvs = take_bool();
  trn_mesh mesh = take_mesh();
  TRN_TRY(take_surface(context, &style.surface));
  TRN_TRY(trn_adaptive_mesh(context, &field, rect, &style, &mesh));
  give_mesh(&mesh);
  return TRN_OK;
}
