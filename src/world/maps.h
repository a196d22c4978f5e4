/* A tile's maps: their shapes, and heights as codes. */
#ifndef TERRANE_WORLD_MAPS_H
#define TERRANE_WORLD_MAPS_H

#include "field/view.h"
#include "terrane/world.h"

/* In a parent's holes. */
enum { TRN_PARENT_HOLE = 1, TRN_NO_LEAF = 2 };
enum { TRN_INSTANCES_PART = 1 << TRN_TILE_MAPS };

typedef struct trn_map_shape {
  size_t channels, bytes; /* of a sample */
  trn_type type;
  uint8_t blank[4];
} trn_map_shape;

extern const trn_map_shape TRN_MAP_SHAPES[TRN_TILE_MAPS];

static inline size_t trn_tile_side(const trn_world_lattice *lattice) {
  return (size_t)lattice->tile_cells + 1;
}
static inline size_t trn_tile_samples(const trn_world_lattice *lattice) {
  return trn_tile_side(lattice) * trn_tile_side(lattice);
}
static inline trn_rect trn_tile_whole(const trn_world_lattice *lattice) {
  return (trn_rect){0, 0, lattice->tile_cells, lattice->tile_cells};
}

/* Checks the lattice, the address and the rect; and `trn_world_tile_check` the arrays too. */
trn_status trn_world_lattice_check(trn_context *context, const trn_world_lattice *lattice);
trn_status trn_tile_place_check(trn_context *context, const trn_world_lattice *lattice,
                                const trn_world_tile *tile);
trn_status trn_world_tile_check(trn_context *context, const trn_world_lattice *lattice,
                                const trn_world_tile *tile);

void trn_tile_map_fill_blank(int map, void *samples, size_t count);
/* A rect of a map in working memory. It is blank if the tile has no such map. */
trn_status trn_tile_map_load(trn_context *context, const trn_world_lattice *lattice,
                             const trn_world_tile *tile, int map, trn_rect rect, void *pointer_out);
/* Makes the map, blank, if the tile has none. */
trn_status trn_tile_map_store(trn_context *context, const trn_world_lattice *lattice, trn_world_tile *tile,
                              int map, trn_rect rect, const void *samples);

/* Codes with their bias. It clamps, and takes NaN to the lowest code. It works on whole vectors, so the
 * buffers need their slack; they may be the same one. */
void trn_heights_to_lattice(const trn_world_lattice *lattice, const void *heights, size_t count, void *codes);

#endif
