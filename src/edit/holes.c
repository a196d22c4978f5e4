/* Cutting holes, and taking away the instances that stood there. */
#include "asset/footing.h"
#include "edit/instances.h"

/* The view needs no heights. It is also true where the view does not hold the instance's cell. */
static bool stands(const trn_view *view, const trn_nearby *found, size_t i) {
  double codes[2], at[2];
  trn_nearby_codes(found, i, codes);
  if (!trn_instance_within(&found->frame, codes, view->rect, at)) return true;
  trn_cell_point point = trn_cell_point_at(&view->grid, at[TRN_X], at[TRN_Z]);
  return point.x == view->rect.x1 || point.z == view->rect.z1 || trn_has_footing(view, point);
}

/* Keeps the instances that stand on the first ground and not on the second, and counts them. `found` has the
 * same ones, in the frame of each ground. */
static size_t keep_undermined(const trn_nearby found[2], const trn_view ground[2]) {
  size_t doomed = 0;
  for (size_t i = 0; i < found->count; i++) {
    if (!stands(&ground[1], &found[1], i) && stands(&ground[0], &found[0], i))
      found->items[doomed++] = found->items[i];
  }
  return doomed;
}

trn_status trn_holes_store(trn_context *context, trn_editor *editor, trn_edit_target *target, trn_rect rect,
                           const uint8_t *holes) {
  trn_asset *asset = &target->asset;
  trn_map map;
  TRN_TRY(trn_map_of(context, asset, TRN_HOLES, &map));
  /* A world's tiles lose their instances when the window's delta reaches them. */
  if (asset->layer_count == 0 || trn_is_world(target))
    return trn_map_store(context, editor, &map, rect, holes);
  trn_rect cells = trn_rect_grow(rect, map.resolution, 1);
  trn_view ground[2];
  for (int i = 0; i < 2; i++) {
    ground[i] = (trn_view){asset->field.grid, cells, trn_rect_width(cells)};
    TRN_TRY(trn_map_load(context, &map, cells, &ground[i].holes));
  }
  size_t width = trn_rect_width(rect);
  for (int32_t z = rect.z0; z <= rect.z1; z++)
    memcpy(ground[1].holes + trn_view_index(&ground[1], rect.x0, z), holes + (size_t)(z - rect.z0) * width,
           width);
  bool removed = false;
  for (size_t i = 0; i < asset->layer_count; i++) {
    trn_mark mark = context->scratch;
    trn_nearby found[2];
    TRN_TRY(trn_instances_near(context, target, i, cells, found));
    found[1] = found[0];
    size_t count = keep_undermined(found, ground);
    TRN_TRY(trn_target_splice(context, target, i, found->items, count, false));
    removed |= count > 0;
    trn_scratch_rewind(context, mark);
  }
  /* Last, as only this changes anything in place. So a failure leaves no instance over a new hole. */
  TRN_TRY(trn_map_store(context, editor, &map, rect, holes));
  if (removed) trn_editor_report(editor, TRN_MAPS, cells);
  return TRN_OK;
}

trn_status trn_asset_follow_holes(trn_context *context, const trn_field *before, trn_asset *asset) {
  const trn_field *fields[2] = {before, &asset->field};
  trn_view ground[2];
  for (int i = 0; i < 2; i++) {
    TRN_TRY(trn_field_check(context, fields[i]));
    trn_rect whole = trn_rect_whole(fields[i]->grid.resolution);
    ground[i] = (trn_view){fields[i]->grid, whole, trn_rect_width(whole)};
    if (fields[i]->holes.handle) TRN_TRY(trn_array_load(context, fields[i]->holes, &ground[i].holes));
  }
  for (trn_layer *layer = asset->layers; layer < asset->layers + asset->layer_count; layer++) {
    trn_mark mark = context->scratch;
    trn_instances all;
    trn_spliced *items;
    TRN_TRY(trn_instances_load(context, layer, 0, layer->count, &all));
    TRN_TRY(TRN_SCRATCH(context, items, all.count));
    for (size_t i = 0; i < all.count; i++) {
      const uint16_t *pos = all.pos + 3 * i;
      items[i] = (trn_spliced){(uint32_t)i, {pos[0], pos[1], pos[2]}};
    }
    trn_nearby found[2];
    for (int i = 0; i < 2; i++)
      found[i] = (trn_nearby){items, all.count, .frame = trn_frame_of(&(trn_edit_target){{*fields[i]}})};
    size_t doomed = keep_undermined(found, ground);
    if (doomed > 0) TRN_TRY(trn_splice(context, layer, items, doomed, false));
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}
