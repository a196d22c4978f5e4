/* A sample's paint: four weights and their layers, which are one value wherever they are compared, kept,
 * sent or blended. */
#ifndef TERRANE_MESH_WEIGHTS_H
#define TERRANE_MESH_WEIGHTS_H

#include "field/stretch.h"
#include "field/view.h"
#include "terrane/surface.h"

/* The four bytes of `weight_layers` that a surface without it stands for, as a word. */
enum { TRN_FIRST_LAYERS = 0x03020100 };

/* The low half is the weights, and the high half is their layers XOR TRN_FIRST_LAYERS. So 0 is no paint, and
 * paint of the first four layers is just its weights. */
typedef uint64_t trn_weights;

static inline trn_weights trn_weights_of(uint32_t weights, uint32_t layers) {
  return weights | (trn_weights)(layers ^ TRN_FIRST_LAYERS) << 32;
}
static inline uint8_t trn_slot_weight(trn_weights paint, int slot) {
  return (uint8_t)(paint >> 8 * slot);
}
static inline uint8_t trn_slot_layer(trn_weights paint, int slot) {
  return (uint8_t)(paint >> (32 + 8 * slot) ^ (uint32_t)slot);
}
static inline bool trn_has_later_layers(trn_weights paint) {
  return paint >> 32 != 0;
}

/* Copy a rect out of a surface's two arrays, or into them, and allocate nothing. An array that is not there
 * reads as blank, and is not written. The rows of `from` lie `stride` samples apart. */
void trn_weights_read(trn_context *context, const trn_surface *surface, const int32_t resolution[2],
                      trn_rect rect, trn_weights *to);
void trn_weights_write(trn_context *context, const trn_surface *surface, const int32_t resolution[2],
                       trn_rect rect, const trn_weights *from, size_t stride);

/* The paint of different layers, in the form of terrane/surface.h. A weight of 0 leaves its layer out. */
trn_weights trn_weights_arrange(const uint8_t layers[TRN_WEIGHED_LAYERS],
                                const uint8_t weights[TRN_WEIGHED_LAYERS]);
/* Any paint in that form. */
trn_weights trn_weights_canonical(trn_weights paint);

/* Sums weights by layer. It is empty once `used` is 0. */
typedef struct trn_tally {
  uint64_t used[TRN_MAX_SURFACE_LAYERS / 64];
  float sums[TRN_MAX_SURFACE_LAYERS];
} trn_tally;

static inline void trn_tally_add(trn_tally *tally, size_t layer, float weight) {
  uint64_t *used = &tally->used[layer / 64], bit = (uint64_t)1 << layer % 64;
  tally->sums[layer] = *used & bit ? tally->sums[layer] + weight : weight;
  *used |= bit;
}

/* Gives its heaviest four, rounded, and empties it. They are scaled down if one would pass 255. */
trn_weights trn_tally_take(trn_tally *tally);

/* Gives a surface two new arrays for paint, to be written whole. `trn_weights_finish` then drops
 * `weight_layers` if only the first four layers were. */
trn_status trn_weights_create(trn_context *context, size_t samples, trn_surface *surface);
void trn_weights_finish(trn_context *context, trn_surface *surface);
/* Whether a `weight_layers` says no more than none would. */
bool trn_names_first_layers(trn_context *context, trn_array weight_layers);

/* Replaces a checked surface's arrays with new ones, at the positions of `trn_resample`. Each layer's weight
 * is resampled by itself, and a sample keeps its heaviest four. */
trn_status trn_weights_resample(trn_context *context, trn_surface *surface, const int32_t resolution[2],
                                const trn_axis_map map[2]);
/* Replaces them with copies, in the form of terrane/surface.h. */
trn_status trn_weights_clone(trn_context *context, trn_surface *surface, const int32_t resolution[2]);

#endif
