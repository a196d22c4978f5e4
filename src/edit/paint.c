/* The tools that change a map other than the heights. */
#include <stdlib.h>

#include "edit/instances.h"
#include "edit/work.h"
#include "mesh/shares.h"
#include "terrane/water.h"

/* Rounding up or down by chance lets a light touch add up, where rounding to the nearest would stall. */
static uint8_t blend(double from, double to, double share, double chance) {
  return (uint8_t)(from + (to - from) * share + chance * 0.999);
}

static double chance_at(const trn_work *work, int32_t x, int32_t z) {
  const int32_t *first = work->frame.first;
  return trn_random_at(work->salt, (uint32_t)(x + first[TRN_X]), (uint32_t)(z + first[TRN_Z])) * 0x1p-32;
}

/* ---- Weights ---- */

/* The layers that a sample has or is to have, with the weights that it goes from and towards. */
typedef struct passage {
  int count;
  uint8_t layers[2 * TRN_WEIGHED_LAYERS];
  int32_t weights[2][2 * TRN_WEIGHED_LAYERS];
} passage;

enum { FROM, TOWARDS };

static void enter(passage *way, int side, uint8_t layer, uint8_t weight) {
  if (weight == 0) return;
  int at = 0;
  while (at < way->count && way->layers[at] != layer) at++;
  way->layers[at] = layer;
  way->count += at == way->count;
  way->weights[side][at] += weight;
}

/* A fifth layer that is too light to be kept wears down the lightest of the four, so that light touches add
 * up until it has that one's place. It is the last. */
static void make_room(double weights[TRN_WEIGHED_LAYERS + 1]) {
  double *lightest = weights, *fifth = weights + TRN_WEIGHED_LAYERS;
  for (double *other = weights; other < fifth; other++) {
    if (*other <= *lightest) lightest = other;
  }
  if (*fifth > *lightest) return;
  *lightest -= *fifth;
  *fifth = 0;
}

static void keep_heaviest(passage *way, double *weights) {
  while (way->count > TRN_WEIGHED_LAYERS) {
    int lightest = 0, last = --way->count;
    for (int i = 1; i <= last; i++) {
      if (weights[i] <= weights[lightest]) lightest = i;
    }
    way->layers[lightest] = way->layers[last];
    way->weights[TOWARDS][lightest] = way->weights[TOWARDS][last];
    weights[lightest] = weights[last];
  }
}

/* Rounding the running sum makes the total 255. It goes up or down by chance, as in `blend`. */
static void round_weights(const double *exact, int count, double chance, uint8_t *weights) {
  double total = 0, sum = 0;
  for (int i = 0; i < count; i++) total += exact[i];
  for (int32_t i = 0, given = 0; i < count; i++) {
    sum += exact[i];
    int32_t due = (int32_t)(sum / total * UINT8_MAX + 0.001 + chance * 0.998);
    weights[i] = (uint8_t)(due - given);
    given = due;
  }
}

/* `bands` is what the sample would show without paint. */
static trn_weights paint_weights(const trn_work *work, trn_weights paint, trn_mix bands, double share,
                                 double chance) {
  int32_t layer = work->brush.index;
  passage way = {0};
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) {
    if (trn_slot_layer(paint, k) < work->target->asset.surface->layer_count)
      enter(&way, FROM, trn_slot_layer(paint, k), trn_slot_weight(paint, k));
  }
  bool bare = way.count == 0, settled = layer < 0;
  if (bare && settled) return 0;
  for (int k = 0; (bare || settled) && k < TRN_WEIGHED_LAYERS; k++)
    enter(&way, bare ? FROM : TOWARDS, bands.layers[k], bands.shares[k]);
  if (layer >= 0) enter(&way, TOWARDS, (uint8_t)layer, UINT8_MAX);
  double exact[2 * TRN_WEIGHED_LAYERS] = {0}, total = 0;
  uint8_t weights[2 * TRN_WEIGHED_LAYERS] = {0};
  for (int i = 0; i < way.count; i++) total += way.weights[FROM][i];
  double kept = (1 - share) * UINT8_MAX / total;
  for (int i = 0; i < way.count; i++)
    exact[i] = way.weights[FROM][i] * kept + way.weights[TOWARDS][i] * share;
  if (way.count > TRN_WEIGHED_LAYERS && layer >= 0) make_room(exact);
  keep_heaviest(&way, exact);
  round_weights(exact, way.count, chance, weights);
  for (int i = 0; i < way.count; i++) settled &= abs(weights[i] - way.weights[TOWARDS][i]) <= 2;
  return settled ? 0 : trn_weights_arrange(way.layers, weights);
}

static trn_status paint_layer(const trn_work *work) {
  trn_context *context = work->context;
  const trn_asset *asset = &work->target->asset;
  const trn_surface *surface = asset->surface;
  trn_rect rect = work->rect;
  trn_weights *paint;
  trn_mix *bands;
  TRN_TRY(trn_map_of(context, asset, trn_paint_map_id(asset), &(trn_map){0}));
  TRN_TRY(TRN_SCRATCH(context, paint, trn_rect_samples(rect)));
  TRN_TRY(TRN_SCRATCH(context, bands, trn_rect_samples(rect)));
  TRN_TRY(trn_view_mixes(context, &(trn_surface){surface->layers, surface->layer_count}, &work->ground, rect,
                         bands));
  trn_weights_read(context, surface, work->grid->resolution, rect, paint);
  size_t i = 0;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    for (int32_t x = rect.x0; x <= rect.x1; x++, at++, i++) {
      double share = work->cover[at] * work->amount;
      if (isnan(work->view.heights[at]) || !(share > 0)) continue;
      paint[i] = paint_weights(work, paint[i], bands[i], share, chance_at(work, x, z));
    }
  }
  return trn_weights_store(context, work->editor, asset, rect, paint);
}

/* ---- The other maps ---- */

trn_status trn_paint_map(const trn_work *work) {
  static const uint8_t maps[] = {TRN_COLORS, TRN_WEIGHTS, TRN_BIOME, TRN_WATER, TRN_WATER, TRN_HOLES};
  trn_context *context = work->context;
  const trn_brush *brush = &work->brush;
  const trn_asset *asset = &work->target->asset;
  trn_tool tool = brush->tool;
  trn_rect rect = work->rect;
  if (tool == TRN_PAINT_WEIGHTS) return paint_layer(work);
  if (tool == TRN_DRY && !asset->water.handle) return TRN_OK;
  float level = tool == TRN_DRY ? -1 : trn_wet_level((float)trn_work_height(work, brush->level));
  if (tool == TRN_PAINT_WATER && level > work->editor->range[1]) {
    return TRN_REFUSE(context, TRN_VALUE_OUT_OF_RANGE, "level", "must be at most %g m, but is %g.%s",
                      work->grid->base + work->editor->range[1] * work->grid->height, brush->level,
                      trn_is_world(work->target) ? "" : " setRange makes room.");
  }
  trn_map map;
  uint8_t *values;
  TRN_TRY(trn_map_of(context, asset, maps[tool - TRN_PAINT_COLOR], &map));
  TRN_TRY(trn_map_load(context, &map, rect, &values));
  const double color[3] = {brush->red, brush->green, brush->blue};
  uint8_t *value = values;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    for (int32_t x = rect.x0; x <= rect.x1; x++, at++, value += map.sample_bytes) {
      float height = work->view.heights[at];
      double share = work->cover[at] * work->amount;
      if (isnan(height) || !(tool >= TRN_PAINT_BIOME ? work->cover[at] >= 0.5F : share > 0)) continue;
      if (tool == TRN_PAINT_COLOR) {
        double chance = chance_at(work, x, z);
        for (int k = 0; k < 3; k++) value[k] = blend(value[k], floor(color[k] * 127.5 + 0.5), share, chance);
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
