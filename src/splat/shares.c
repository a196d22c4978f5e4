#include "splat/shares.h"

#include "mesh/shares.h"

trn_status trn_layers_check(trn_context *context, const trn_field *field, const trn_surface *surface) {
  TRN_TRY(trn_field_check(context, field));
  if (!surface || surface->layer_count == 0)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "surface", "must have layers.");
  return trn_surface_check(context, surface, &field->grid);
}

trn_status trn_band_shares(trn_context *context, const trn_field *field, const trn_surface *surface,
                           trn_rect band, float **shares) {
  trn_view view;
  trn_painter painter;
  trn_spots spots;
  TRN_TRY(TRN_SCRATCH(context, *shares, trn_rect_samples(band) * surface->layer_count));
  trn_mark mark = context->scratch;
  TRN_TRY(trn_view_load(context, field, trn_rect_grow(band, field->grid.resolution, 1), &view));
  TRN_TRY(trn_spots_of_view(context, surface, &view, band, &painter, &spots));
  trn_spots_share(&painter, &spots, *shares);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
