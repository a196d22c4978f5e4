/* Copying in maps that were worked out elsewhere. */
#include "edit/instances.h"

/* `holes` is NULL if the band has none. */
static trn_status check_band(trn_context *context, const trn_edit_target *target, int32_t id, trn_rect band,
                             const void *values, const uint8_t *holes) {
  const trn_asset *asset = &target->asset;
  const trn_frame frame = trn_frame_of(target);
  size_t width = trn_rect_width(band);
  for (size_t i = 0; i < trn_rect_samples(band); i++) {
    double value = id == TRN_BIOME ? (float)((const uint8_t *)values)[i] : ((const float *)values)[i];
    bool fits = id == TRN_BIOME   ? value < (double)asset->biome_count
                : id == TRN_WATER ? isfinite(value) && trn_frame_code(&frame, value) <= frame.highest
                                  : isfinite(value) || (holes && holes[i]);
    if (fits) continue;
    return TRN_REFUSE(context, id == TRN_HEIGHTS ? TRN_INVALID_HEIGHT : TRN_VALUE_OUT_OF_RANGE,
                      trn_map_name(id), "must be %s, but sample (%d, %d) would be %g.",
                      id == TRN_BIOME   ? "indices into biomeNames"
                      : id == TRN_WATER ? "finite and at most 1"
                                        : "finite",
                      frame.first[TRN_X] + band.x0 + (int32_t)(i % width),
                      frame.first[TRN_Z] + band.z0 + (int32_t)(i / width), value);
  }
  return TRN_OK;
}

typedef struct patch {
  trn_editor *editor;
  trn_edit_target *target;
  trn_rect rect;
  const trn_array *maps;
} patch;

/* Loads a band from the patch if that has the map, and else from the asset. */
static trn_status load(trn_context *context, const patch *from, int32_t id, trn_rect band, trn_map *map,
                       void *values_out) {
  TRN_TRY(trn_map_of(context, &from->target->asset, id, map));
  if (!from->maps[id].handle) return trn_map_load(context, map, band, values_out);
  trn_rect rect = from->rect;
  trn_map own = *map;
  own.array = from->maps[id];
  own.resolution[TRN_X] = (int32_t)trn_rect_width(rect);
  TRN_TRY(trn_array_expect(context, trn_map_name(id), own.array, trn_rect_samples(rect), map->channels,
                           "sample"));
  return trn_map_load(context, &own, (trn_rect){0, band.z0 - rect.z0, rect.x1 - rect.x0, band.z1 - rect.z0},
                      values_out);
}

static trn_status copy_paint(trn_context *context, const patch *from, trn_rect band, bool checking) {
  const trn_surface given = {.weights = from->maps[TRN_WEIGHTS],
                             .weight_layers = from->maps[TRN_WEIGHT_LAYERS]};
  const trn_asset *asset = &from->target->asset;
  trn_rect rect = from->rect;
  for (int32_t id = TRN_WEIGHTS; id <= (given.weight_layers.handle ? TRN_WEIGHT_LAYERS : TRN_WEIGHTS); id++) {
    TRN_TRY(trn_map_of(context, asset, id, &(trn_map){0}));
    TRN_TRY(trn_array_expect(context, trn_map_name(id), from->maps[id], trn_rect_samples(rect),
                             TRN_WEIGHED_LAYERS, "sample"));
  }
  if (checking) return TRN_OK;
  trn_weights *paint;
  TRN_TRY(TRN_SCRATCH(context, paint, trn_rect_samples(band)));
  trn_weights_read(context, &given, (int32_t[]){(int32_t)trn_rect_width(rect), (int32_t)trn_rect_rows(rect)},
                   trn_rect_moved(band, (int32_t[]){rect.x0, rect.z0}, -1), paint);
  for (size_t i = 0; i < trn_rect_samples(band); i++) paint[i] = trn_weights_canonical(paint[i]);
  return trn_weights_store(context, from->editor, asset, band, paint);
}

static trn_status copy_band(trn_context *context, const patch *from, int32_t id, trn_rect band,
                            bool checking) {
  if (id == TRN_WEIGHTS) return copy_paint(context, from, band, checking);
  const trn_asset *asset = &from->target->asset;
  trn_map map;
  uint8_t *holes = NULL;
  void *values;
  if (id == TRN_HEIGHTS && asset->field.holes.handle)
    TRN_TRY(load(context, from, TRN_HOLES, band, &map, &holes));
  TRN_TRY(load(context, from, id, band, &map, &values));
  if (checking)
    return map.channels > 1 || id == TRN_HOLES ? TRN_OK
                                               : check_band(context, from->target, id, band, values, holes);
  if (id == TRN_HOLES) return trn_holes_store(context, from->editor, from->target, band, values);
  if (id != TRN_HEIGHTS) return trn_map_store(context, from->editor, &map, band, values);
  float *heights = values;
  for (size_t i = 0; i < trn_rect_samples(band); i++) {
    if (!(heights[i] >= from->editor->range[0] && heights[i] <= from->editor->range[1]))
      heights[i] = holes && holes[i] ? 0 : trn_editor_clip(from->editor, &asset->field.grid, heights[i]);
  }
  return trn_heights_store(context, from->editor, from->target, band, heights);
}

trn_status trn_editor_write(trn_context *context, trn_editor *editor, trn_edit_target *target, trn_rect rect,
                            const trn_array maps[TRN_MAPS]) {
  TRN_TRY(trn_target_check(context, target));
  TRN_TRY(trn_rect_check(context, rect, target->asset.field.grid.resolution));
  if (maps[TRN_WEIGHT_LAYERS].handle && !maps[TRN_WEIGHTS].handle)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "weightLayers", "must come with weights.");
  if (trn_rect_is_empty(rect)) return TRN_OK;
  trn_editor_enter(editor, target);
  const patch from = {editor, target, rect, maps};
  /* Holes come last and in one piece: once a layer has lost instances, its runs are of no more use. */
  static const uint8_t order[] = {TRN_HEIGHTS, TRN_COLORS, TRN_BIOME, TRN_WATER, TRN_WEIGHTS, TRN_HOLES};
  trn_mark mark = context->scratch;
  for (size_t turn = 0; turn < 2 * sizeof order; turn++) {
    int32_t id = order[turn % sizeof order];
    bool whole = id == TRN_HOLES && target->asset.layer_count > 0;
    int32_t rows = whole ? TRN_MAX_SIDE : trn_divide_up(4 * TRN_PIECE, (int32_t)trn_rect_width(rect));
    /* A hole that is closed uncovers a height, which must be fit to be seen. */
    bool checking = turn < sizeof order, uncovers = checking && id == TRN_HEIGHTS && maps[TRN_HOLES].handle;
    for (int32_t z = rect.z0; (maps[id].handle || uncovers) && z <= rect.z1; z += rows) {
      trn_rect band = {rect.x0, z, rect.x1, trn_min(z + rows - 1, rect.z1)};
      TRN_TRY(copy_band(context, &from, id, band, checking));
      trn_scratch_rewind(context, mark);
    }
  }
  return TRN_OK;
}
