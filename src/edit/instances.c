#include "edit/instances.h"

trn_status trn_target_check(trn_context *context, const trn_edit_target *target) {
  const trn_asset *asset = &target->asset;
  /* A window may be wider than any asset. Its maps are checked where they are read. */
  if (trn_is_world(target)) return TRN_OK;
  if (asset->layer_count > TRN_MAX_LAYERS || asset->biome_count > TRN_MAX_BIOMES)
    return trn_asset_check(context, asset);
  return trn_field_check(context, &asset->field);
}

/* By the chunks that the world would have as an asset, since darts at the rim of a brush see as far. */
static trn_status near_in_window(trn_context *context, const trn_edit_target *target, size_t layer,
                                 trn_rect rect, trn_nearby *found) {
  size_t total = target->items.length / sizeof(trn_item);
  double cells = target->asset.field.chunk_res - 1, codes[2], at[2];
  trn_rect world = trn_rect_moved(rect, found->frame.first, 1);
  trn_rect chunks = {
      (int32_t)(floor((world.x0 - 1) / cells) * cells), (int32_t)(floor((world.z0 - 1) / cells) * cells),
      (int32_t)(floor(world.x1 / cells + 1) * cells), (int32_t)(floor(world.z1 / cells + 1) * cells)};
  chunks = trn_rect_moved(chunks, found->frame.first, -1);
  TRN_TRY(trn_array_load(context, target->items, &found->window));
  TRN_TRY(TRN_SCRATCH(context, found->items, total));
  for (uint32_t i = 0; i < total; i++) {
    found->items[found->count] = (trn_spliced){i};
    trn_nearby_codes(found, found->count, codes);
    found->count += found->window[i].layer == target->labels[layer] &&
                    trn_instance_within(&found->frame, codes, chunks, at);
  }
  return TRN_OK;
}

trn_status trn_instances_near(trn_context *context, const trn_edit_target *target, size_t layer,
                              trn_rect rect, trn_nearby *found) {
  *found = (trn_nearby){.frame = trn_frame_of(target)};
  if (trn_is_world(target)) return near_in_window(context, target, layer, rect, found);
  const trn_field *field = &target->asset.field;
  const trn_layer *own = &target->asset.layers[layer];
  trn_chunk_grid chunks;
  trn_rect near;
  trn_run *runs;
  TRN_TRY(trn_chunk_grid_of(context, field, own, &chunks));
  TRN_TRY(trn_chunks_touching(context, field->grid.resolution, trn_field_chunk_res(field), rect, &near));
  trn_map run_map = {
      0, {chunks.counts[TRN_X], chunks.counts[TRN_Z]}, target->runs[layer], TRN_RUN_WORDS, sizeof *runs};
  TRN_TRY(trn_array_expect(context, "runs", run_map.array, trn_chunk_total(&chunks), TRN_RUN_WORDS, "chunk"));
  TRN_TRY(trn_map_load(context, &run_map, near, &runs));
  size_t room = 0, width = trn_rect_width(near);
  for (size_t i = 0; i < trn_rect_samples(near); i++) room += runs[i].count;
  TRN_TRY(TRN_SCRATCH(context, found->items, room));
  for (size_t i = 0; i < trn_rect_samples(near); i++) {
    size_t chunk = ((size_t)near.z0 + i / width) * (size_t)chunks.counts[TRN_X] + (size_t)near.x0 + i % width;
    uint16_t pos[3 * TRN_POSITIONS_A_PIECE];
    size_t to = trn_min_size(runs[i].to, own->count);
    for (size_t from = runs[i].from; from < to; from += TRN_POSITIONS_A_PIECE) {
      size_t now = trn_min_size(to - from, TRN_POSITIONS_A_PIECE);
      trn_array_read(context, own->pos, 3 * from, 3 * now, pos);
      for (size_t k = 0; k < now && found->count < room; k++) {
        const uint16_t *at = pos + 3 * k;
        if (trn_chunk_of(&chunks, at) == chunk)
          found->items[found->count++] = (trn_spliced){(uint32_t)(from + k), {at[0], at[1], at[2]}};
      }
    }
  }
  return TRN_OK;
}

bool trn_instance_within(const trn_frame *frame, const double codes[2], trn_rect rect, double at[2]) {
  at[TRN_X] = codes[TRN_X] * frame->cells[TRN_X] / TRN_TOP_CODE - frame->first[TRN_X];
  at[TRN_Z] = codes[TRN_Z] * frame->cells[TRN_Z] / TRN_TOP_CODE - frame->first[TRN_Z];
  return at[TRN_X] >= rect.x0 && at[TRN_X] <= rect.x1 && at[TRN_Z] >= rect.z0 && at[TRN_Z] <= rect.z1;
}

double trn_ground_under(const trn_view *view, const double at[2], double slope[2]) {
  trn_cell_point p = trn_cell_point_at(&view->grid, at[TRN_X], at[TRN_Z]);
  const float *north = view->heights + trn_view_index(view, p.x, p.z), *south = north + view->stride;
  bool far = p.u + p.v > 1;
  const float *row = far ? south : north;
  slope[TRN_X] = (double)row[1] - row[0];
  slope[TRN_Z] = (double)south[far] - north[far];
  return row[far] + (p.u - far) * slope[TRN_X] + (p.v - far) * slope[TRN_Z];
}

/* Each height is rounded by itself, so no error adds up over any number of dabs. */
static trn_status follow(trn_context *context, trn_editor *editor, const trn_edit_target *target,
                         size_t layer, trn_rect rect, const trn_view ground[2]) {
  trn_nearby near;
  trn_map map;
  TRN_TRY(trn_instances_near(context, target, layer, rect, &near));
  const trn_spliced *found = near.items;
  size_t count = near.count;
  TRN_TRY(trn_map_of(context, &target->asset, TRN_MAPS + (int32_t)layer, &map));
  /* The instances that were found are stored as runs of neighbours in the layer. */
  for (size_t first = 0, end; first < count; first = end) {
    for (end = first + 1; end < count && found[end].index == found[end - 1].index + 1;) end++;
    trn_rect run = {(int32_t)found[first].index, 0, (int32_t)found[end - 1].index, 0};
    uint16_t *all, *pos;
    bool moved = false;
    TRN_TRY(trn_map_load(context, &map, run, &all));
    for (pos = all; pos < all + 3 * (end - first); pos += 3) {
      double at[2], slope[2];
      if (!trn_instance_within(&near.frame, (double[]){pos[TRN_AT_X], pos[TRN_AT_Z]}, rect, at)) continue;
      double y = pos[TRN_AT_Y] - trn_code_of(trn_ground_under(&ground[0], at, slope));
      y += trn_code_of(trn_ground_under(&ground[1], at, slope));
      uint16_t code = (uint16_t)trn_lesser(trn_greater(y, 0), TRN_TOP_CODE);
      moved |= code != pos[TRN_AT_Y];
      pos[TRN_AT_Y] = code;
    }
    if (!moved) continue;
    TRN_TRY(trn_map_store(context, editor, &map, run, all));
    trn_editor_report(editor, TRN_MAPS, rect);
  }
  return TRN_OK;
}

trn_status trn_heights_store(trn_context *context, trn_editor *editor, const trn_edit_target *target,
                             trn_rect rect, const float *heights) {
  const trn_asset *asset = &target->asset;
  trn_rect cells = trn_rect_grow(rect, asset->field.grid.resolution, 1);
  trn_rect window = trn_rect_grow(rect, asset->field.grid.resolution, 2);
  trn_view ground[2];
  trn_map map;
  TRN_TRY(trn_map_of(context, asset, TRN_HEIGHTS, &map));
  /* A window's items hold their heights above the ground. */
  if (asset->layer_count == 0 || trn_is_world(target))
    return trn_map_store(context, editor, &map, rect, heights);
  TRN_TRY(trn_view_load(context, &asset->field, window, &ground[0]));
  TRN_TRY(trn_map_store(context, editor, &map, rect, heights));
  TRN_TRY(trn_view_load(context, &asset->field, window, &ground[1]));
  for (size_t layer = 0; layer < asset->layer_count; layer++) {
    trn_mark mark = context->scratch;
    TRN_TRY(follow(context, editor, target, layer, cells, ground));
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}
