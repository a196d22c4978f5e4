/* A patch's delta is refused; or else it leaves an asset valid, is taken back to the bit, and can be written
 * again.
 *
 * The first byte has the flags below. With INFLATED, the rest is the content of one piece. */
#include "base/deflate.h"
#include "support/inputs.h"
#include "support/target.h"
#include "terrane/delta.h"
#include "terrane/pack.h"
#include "terrane/placing.h"

enum { GUARDED = 1, INFLATED = 2, OF_WORLD = 4, RESCALED = 8, SOIL = 16 };

static bool as_piece(trn_context *context, trn_array *bytes) {
  uint8_t *content, *packed, *piece;
  size_t length;
  if (!FITS(context, trn_array_load(context, *bytes, &content))) return false;
  if (!FITS(context, trn_deflate_at(context, 1, content, bytes->length, &packed, &length))) return false;
  if (!FITS(context, TRN_SCRATCH(context, piece, length + 4))) return false;
  memcpy(piece, &(uint32_t){(uint32_t)length}, 4);
  memcpy(piece + 4, packed, length);
  *bytes = trn_native_array(TRN_U8, piece, length + 4);
  return true;
}

static void try_on_asset(trn_context *context, trn_delta *delta, bool rescaled) {
  static uint8_t biomes[TRN_MAX_BIOMES] = {0, 1};
  trn_site site = {{make_asset(context, 40, 35)}};
  trn_asset *asset = &site.target.asset;
  trn_surface surface = *asset->surface;
  surface.weight_layers = new_array(context, TRN_U8, surface.weights.length);
  asset->surface = &surface;
  trn_array runs[TRN_MAX_LAYERS] = {0}, splices[TRN_MAX_LAYERS] = {0}, before = {0}, after = {0};
  uint32_t labels[TRN_MAX_LAYERS];
  for (uint32_t i = 0; i < asset->layer_count; i++) {
    labels[i] = i;
    if (!FITS(context, trn_layer_runs(context, &asset->field, &asset->layers[i], &runs[i]))) return;
  }
  /* The label of a layer named "trees", which the seeds have. */
  labels[0] = 0xE9A2B31A;
  site.target.runs = runs, site.target.splices = splices, site.target.labels = labels;
  site.own = trn_rect_whole(asset->field.grid.resolution);
  delta->base = asset->field.grid.base - rescaled;
  delta->height = asset->field.grid.height;
  delta->biomes = trn_native_array(TRN_U8, biomes, sizeof biomes);
  trn_delta effect, unused;
  if (!FITS(context, trn_pack_exact(context, asset, &before))) return;
  if (!FITS(context, trn_delta_apply(context, &site, delta, &effect))) return;
  if (!FITS(context, trn_asset_check(context, asset))) return;
  if (!FITS(context, trn_field_measure(context, &asset->field, &(trn_field_stats){0}))) return;
  effect.backward = true;
  memset(splices, 0, sizeof splices);
  if (!FITS(context, trn_delta_apply(context, &site, &effect, &unused))) return;
  if (FITS(context, trn_pack_exact(context, asset, &after))) CHECK(same_arrays(before, after));
}

/* As the delta of an operation on one instance, twice, so that the second finds the first one's move. */
static void try_as_placing(trn_context *context, const trn_delta *delta) {
  trn_asset asset = {{{{2, 2}, {1, 1}, 0, 1}, trn_native_array(TRN_F32, (float[4]){0}, 4)}};
  for (uint32_t generation = 0; generation < 2; generation++) {
    trn_placing placing = {{7, generation, {100, 200}}, delta->items, generation, delta->guarded};
    trn_resolution resolution;
    trn_array moves = asset.instance_moves;
    if (!FITS(context, trn_placing_resolve(context, &(trn_frame){0}, moves, &placing, &resolution))) return;
    const trn_move *move = resolution.after.handle ? trn_native_elements(resolution.after) : NULL;
    if (!FITS(context, trn_moves_put(context, moves, &placing.id, move, &asset.instance_moves))) return;
    if (!FITS(context, trn_asset_check(context, &asset))) return;
  }
}

void try_file(trn_context *context, trn_array file) {
  static const uint8_t soil[3000] = {1};
  if (file.length == 0) return;
  const uint8_t *bytes = trn_native_elements(file), flags = bytes[0];
  trn_array body = trn_native_array(TRN_U8, bytes + 1, file.length - 1), first, second;
  if (flags & SOIL) {
    succeeds(context, trn_bytes_apply(context, trn_native_array(TRN_U8, soil, sizeof soil), body, &first));
    return;
  }
  const trn_frame frame = flags & OF_WORLD ? (trn_frame){65535, -(1 << 23), (1 << 23) - 1} : (trn_frame){0};
  trn_delta delta = {.guarded = flags & GUARDED}, copy = delta;
  if (flags & INFLATED && !as_piece(context, &body)) return;
  if (!succeeds(context, trn_delta_decode(context, &frame, body, &delta))) return;
  if (!FITS(context, trn_delta_encode(context, &frame, &delta, &first))) return;
  if (!FITS(context, trn_delta_decode(context, &frame, first, &copy))) return;
  if (FITS(context, trn_delta_encode(context, &frame, &copy, &second))) CHECK(same_arrays(first, second));
  try_as_placing(context, &delta);
  if (!(flags & OF_WORLD)) try_on_asset(context, &delta, flags & RESCALED);
}
