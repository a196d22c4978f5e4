/* Closing holes. Cutting one leaves its heights in place, whereas importers put 0 where there is no data. */
#include "edit/work.h"
#include "field/membrane.h"

trn_status trn_fill_holes(const trn_work *work) {
  if (!work->view.holes) return TRN_OK;
  trn_context *context = work->context;
  trn_rect rect = work->ruled;
  trn_map height_map, hole_map;
  float *heights;
  uint8_t *holes;
  trn_view spanned = {*work->grid, rect, trn_rect_width(rect)};
  TRN_TRY(trn_map_of(context, &work->target->asset, TRN_HEIGHTS, &height_map));
  TRN_TRY(trn_map_of(context, &work->target->asset, TRN_HOLES, &hole_map));
  TRN_TRY(trn_map_load(context, &height_map, rect, &heights));
  TRN_TRY(trn_map_load(context, &height_map, rect, &spanned.heights));
  TRN_TRY(trn_map_load(context, &hole_map, rect, &holes));
  const float *range = work->editor->range;
  size_t samples = trn_rect_samples(rect), voids = 0, i = 0;
  TRN_TRY(TRN_SCRATCH(context, spanned.holes, samples));
  for (size_t k = 0; k < samples; k++) {
    voids += spanned.holes[k] =
        holes[k] && !(heights[k] != 0 && heights[k] >= range[0] && heights[k] <= range[1]);
    if (spanned.holes[k]) spanned.heights[k] = 0;
  }
  if (voids > 0 && voids < samples) TRN_TRY(trn_membrane_span(context, &spanned));
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    for (int32_t x = rect.x0; x <= rect.x1; x++, i++) {
      if (work->cover[trn_view_index(&work->view, x, z)] < 0.5F) continue;
      holes[i] = 0;
      heights[i] = spanned.heights[i];
    }
  }
  TRN_TRY(trn_map_store(context, work->editor, &height_map, rect, heights));
  return trn_map_store(context, work->editor, &hole_map, rect, holes);
}
