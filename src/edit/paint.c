/* The tools that change a map other than the heights. */
#include "mesh/paint.h"
#include "edit/instances.h"
#include "edit/work.h"
#include "terrane/water.h"

/* Rounding up or down by chance lets a light touch add up, where rounding to the nearest would stall. */
static uint8_t blend(double from, double to, double share, double chance) {
  return (uint8_t)(from + (to - from) * share + chance * 0.999);
}

/* What the automatic bands give a sample, as shares of 255. */
static void automatic(const trn_work *work, const trn_painter *painter, int32_t x, int32_t z,
                      double shares[TRN_WEIGHED_LAYERS]) {
  double slope[2], normal[3], sum = 0;
  trn_view_slope(&work->ground, x, z, slope);
  trn_slope_normal(work->grid, slope, normal);
  float heights[5] = {trn_view_height(&work->view, x, z)}, normals[15] = {0, (float)normal[1]};
  float colors[15], weights[5 * TRN_WEIGHED_LAYERS];
  trn_paint(painter, &(trn_canvas){1, heights, normals, .colors = colors, .weights = weights});
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) sum += weights[k];
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++)
    shares[k] = sum > 0 ? floor(weights[k] / sum * UINT8_MAX + 0.5) : 0;
}

static void paint_weights(const trn_work *work, const trn_painter *painter, int32_t x, int32_t z,
                          double share, double chance, uint8_t *weights) {
  int32_t layer = work->brush.index;
  bool bare = !trn_any_nonzero(weights, TRN_WEIGHED_LAYERS), settled = layer < 0;
  if (bare && settled) return;
  double shares[TRN_WEIGHED_LAYERS] = {0};
  if (bare || settled) automatic(work, painter, x, z, shares);
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) {
    double to = layer < 0 ? shares[k] : k == layer ? UINT8_MAX : 0;
    weights[k] = blend(bare ? shares[k] : weights[k], to, share, chance);
    settled &= fabs(weights[k] - to) <= 2;
  }
  if (settled) memset(weights, 0, TRN_WEIGHED_LAYERS);
}

trn_status trn_paint_map(const trn_work *work) {
  static const uint8_t maps[] = {TRN_COLORS, TRN_WEIGHTS, TRN_BIOME, TRN_WATER, TRN_WATER, TRN_HOLES};
  trn_context *context = work->context;
  const trn_brush *brush = &work->brush;
  const trn_asset *asset = &work->target->asset;
  trn_tool tool = brush->tool;
  trn_rect rect = work->rect;
  if (tool == TRN_DRY && !asset->water.handle) return TRN_OK;
  float level = tool == TRN_DRY ? -1 : trn_wet_level((float)trn_work_height(work, brush->level));
  if (tool == TRN_PAINT_WATER && level > work->editor->range[1]) {
    return TRN_REFUSE(context, TRN_VALUE_OUT_OF_RANGE, "level", "must be at most %g m, but is %g.%s",
                      work->grid->base + work->editor->range[1] * work->grid->height, brush->level,
                      trn_is_world(work->target) ? "" : " setRange makes room.");
  }
  trn_map map;
  uint8_t *values;
  trn_painter painter;
  TRN_TRY(trn_map_of(context, asset, maps[tool - TRN_PAINT_COLOR], &map));
  TRN_TRY(trn_map_load(context, &map, rect, &values));
  if (tool == TRN_PAINT_WEIGHTS) {
    trn_surface bands = {asset->surface->layers, asset->surface->layer_count};
    TRN_TRY(trn_painter_make(context, &bands, work->grid, rect, &painter));
  }
  const double color[3] = {brush->red, brush->green, brush->blue};
  const int32_t *first = work->frame.first;
  uint8_t *value = values;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    for (int32_t x = rect.x0; x <= rect.x1; x++, at++, value += map.sample_bytes) {
      float height = work->view.heights[at];
      double share = work->cover[at] * work->amount;
      if (isnan(height) || !(tool >= TRN_PAINT_BIOME ? work->cover[at] >= 0.5F : share > 0)) continue;
      double chance =
          trn_random_at(work->salt, (uint32_t)(x + first[TRN_X]), (uint32_t)(z + first[TRN_Z])) * 0x1p-32;
      if (tool == TRN_PAINT_COLOR) {
        for (int k = 0; k < 3; k++) value[k] = blend(value[k], floor(color[k] * 127.5 + 0.5), share, chance);
      } else if (tool == TRN_PAINT_WEIGHTS) {
        paint_weights(work, &painter, x, z, share, chance, value);
      } else if (map.id != TRN_WATER) {
        *value = tool == TRN_CUT_HOLE ? 1 : (uint8_t)brush->index;
      } else if (tool == TRN_DRY || height < level) {
        memcpy(value, &level, sizeof level);
      }
    }
  }
  if (tool == TRN_CUT_HOLE) return trn_holes_store(context, work->editor, work->target, rect, values);
  return trn_map_store(context, work->editor, &map, rect, values);
}
