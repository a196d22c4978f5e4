/* Paint of any layers, in the four channels of a descriptor's splat tiles. */
#include "mesh/weights.h"
#include "terrane/tiler.h"

enum { SLOTS = TRN_WEIGHED_LAYERS };

/* Adds each layer's share of the painted samples to `areas`. */
static void measure(const trn_weights *paint, size_t count, size_t layer_count, double *areas) {
  for (const trn_weights *own = paint; own < paint + count; own++) {
    int32_t sum = 0;
    for (int k = 0; k < SLOTS; k++)
      sum += trn_slot_layer(*own, k) < layer_count ? trn_slot_weight(*own, k) : 0;
    for (int k = 0; sum > 0 && k < SLOTS; k++)
      areas[trn_slot_layer(*own, k)] += trn_slot_weight(*own, k) / (double)sum;
  }
}

/* `slots` has each layer's channel, or SLOTS. */
static void narrow(trn_weights *paint, size_t count, const uint8_t *slots) {
  for (trn_weights *own = paint; own < paint + count; own++) {
    trn_weights old = trn_weights_canonical(*own);
    *own = 0;
    for (int k = 0; k < SLOTS; k++) {
      uint8_t slot = slots[trn_slot_layer(old, k)];
      if (slot < SLOTS) *own |= (trn_weights)trn_slot_weight(old, k) << 8 * slot;
    }
  }
}

/* Returns the area of the layers that get no channel. */
static double choose(const double *areas, size_t layer_count, uint8_t *slots, uint8_t channels[SLOTS]) {
  double lost = 0;
  uint8_t taken = 0;
  memset(slots, SLOTS, TRN_MAX_SURFACE_LAYERS);
  memcpy(channels, (uint8_t[]){0, 1, 2, 3}, SLOTS);
  for (size_t i = 0; i < layer_count; i++) {
    size_t ahead = 0;
    for (size_t k = 0; k < layer_count; k++) ahead += areas[k] > areas[i] || (areas[k] == areas[i] && k < i);
    if (ahead < SLOTS)
      channels[slots[i] = taken++] = (uint8_t)i;
    else
      lost += areas[i];
  }
  return lost;
}

trn_status trn_tiling_channels(trn_context *context, const trn_surface *surface, const trn_grid *grid,
                               uint8_t channels[SLOTS], trn_array *weights) {
  TRN_TRY(trn_grid_check(context, grid));
  TRN_TRY(trn_surface_check(context, surface, grid));
  double areas[TRN_MAX_SURFACE_LAYERS] = {0};
  uint8_t slots[TRN_MAX_SURFACE_LAYERS];
  size_t width = (size_t)grid->resolution[TRN_X];
  trn_weights *row;
  trn_surface narrowed = {0};
  TRN_TRY(TRN_SCRATCH(context, row, width));
  TRN_TRY(trn_array_create(context, TRN_U8, SLOTS * trn_grid_samples(grid), &narrowed.weights));
  trn_rect line = {0, 0, grid->resolution[TRN_X] - 1, 0};
  for (line.z0 = line.z1 = 0; line.z0 < grid->resolution[TRN_Z]; line.z1 = ++line.z0) {
    trn_weights_read(context, surface, grid->resolution, line, row);
    measure(row, width, surface->layer_count, areas);
  }
  double lost = choose(areas, surface->layer_count, slots, channels);
  for (line.z0 = line.z1 = 0; line.z0 < grid->resolution[TRN_Z]; line.z1 = ++line.z0) {
    trn_weights_read(context, surface, grid->resolution, line, row);
    narrow(row, width, slots);
    trn_weights_write(context, &narrowed, grid->resolution, line, row, width);
  }
  if (lost > 0) {
    trn_note(
        context, "weights_left_out", "Write a .terrane file or a world to keep it.",
        "A tile set holds the paint of %d layers, so that of the others was left out: %.2g%% of the ground.",
        SLOTS, 100 * lost / (double)trn_grid_samples(grid));
  }
  *weights = narrowed.weights;
  return TRN_OK;
}
