/* A tile's instances as records in the core's memory. */
#ifndef TERRANE_WORLD_INSTANCES_H
#define TERRANE_WORLD_INSTANCES_H

#include "base/core.h"
#include "terrane/world.h"

enum { TRN_POS_X, TRN_POS_Y, TRN_POS_Z };

typedef struct trn_placed {
  int64_t pos[3];
  uint8_t attr[TRN_ATTR_STRIDE];
  uint32_t order;
  uint32_t group; /* a parent's quarter, a leaf or a chunk */
} trn_placed;

typedef struct trn_placed_list {
  trn_placed *items;
  size_t count;
} trn_placed_list;

/* In working memory, with room for `spare` more. A NULL layer is empty. TRN_VALUE_OUT_OF_RANGE for a position
 * that no file could hold; a y is clamped to the lattice, as heights are. */
trn_status trn_placed_load(trn_context *context, const trn_world_lattice *lattice,
                           const trn_tile_layer *layer, size_t spare, trn_placed_list *list);
trn_status trn_placed_store(trn_context *context, trn_placed_list list, bool has_quarters,
                            trn_tile_layer *layer);

/* By group, order, z, x, attributes and y. */
int trn_placed_compare(const void *first, const void *second);
void trn_placed_sort(trn_placed_list list);

/* A code of x or z in samples. Every copy of a world must round this alike. */
static inline double trn_position_in_samples(const trn_world_grid *grid, trn_axis axis, int64_t code) {
  return (double)code * grid->cells[axis] / (65535.0 * grid->fineness[axis]);
}

/* Turns related numbers into unrelated ones, one to one: the last step of SplitMix64. */
static inline uint64_t trn_mix64(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/* Of the codes of an x and a z. A parent keeps the instances of lowest rank. */
static inline uint64_t trn_position_rank(int64_t x, int64_t z) {
  return trn_mix64(trn_mix64((uint64_t)x) + (uint64_t)z);
}

/* Above 0, and at most 1. */
static inline float trn_rank_as_share(uint64_t rank) {
  return (float)((int32_t)(rank >> 40) + 1) / (1 << 24);
}

#endif
