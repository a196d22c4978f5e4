/* What is drawn of a world's decoded tiles, and what collides: the quadtree planner's patches, their maps,
 * and the instances on them. A tile's maps have `tile_cells` + 1 samples a side. */
#ifndef TERRANE_WORLD_VIEW_H
#define TERRANE_WORLD_VIEW_H

#include "terrane/bake.h"
#include "terrane/quadtree.h"

typedef struct trn_tile_ground {
  trn_array heights; /* F32; none if the tile is not in memory */
  trn_array holes;   /* U8; optional */
} trn_tile_ground;

/* What a square's patch is made from. */
typedef struct trn_patch_source {
  int32_t tile_cells;
  double base, height;          /* the range that heights are normalised to */
  trn_tile_ground own;          /* the tile that the plan names */
  trn_tile_ground neighbors[4]; /* by trn_edge */
  /* What the tiles' summaries say of the leaves under the square: a bit for each quarter that has ground to
   * show in more detail, the most metres by which the patch can miss it, and the metres that it lies between.
   */
  uint32_t quarters;
  double error, low, high;
  double instance_bytes;
  uint64_t digest; /* of its instances */
} trn_patch_source;

/* Samples a patch of a tree from `trn_quadtree_create_plane`. It does nothing if the square is no longer due.
 * `shows` is the result of `trn_quadtree_put`. */
trn_status trn_world_sample(trn_context *context, trn_quadtree *tree, trn_square square,
                            const trn_patch_source *source, bool *shows);

/* `side` samples along each side of a patch, which are `stride` apart in its tile from `first` on. */
typedef struct trn_patch_place {
  int32_t tile_cells, first[2], stride, side;
} trn_patch_place;

/* A patch's part of any of its tile's maps, as a new array. With `omits_blank` there is none if its bytes are
 * all 0, or its floats all -1, as those of dry ground's water are. */
trn_status trn_world_cut(trn_context *context, trn_array map, const trn_patch_place *place, bool omits_blank,
                         trn_array *part);

/* A part of the lattice of instances. Results are relative to its centre. */
typedef struct trn_instance_area {
  double from[2], to[2];      /* codes along x and z; `to` is not included */
  double centre[2];           /* codes */
  double metres[2];           /* from one code to the next */
  double base, height, steps; /* y is `base + code / steps * height` */
} trn_instance_area;

/* One layer's instances on a tile. */
typedef struct trn_placed_instances {
  trn_array pos;  /* F64, three codes an instance */
  trn_array attr; /* U8, TRN_ATTR_STRIDE an instance */
} trn_placed_instances;

/* Adds those in the area to a count, and to a digest that changes when any of them does. */
trn_status trn_world_tally(trn_context *context, const trn_instance_area *area,
                           const trn_placed_instances *layer, size_t *count, uint64_t *digest);
/* As `trn_chunk_instancing`. */
trn_status trn_world_instancing(trn_context *context, const trn_instance_area *area,
                                const trn_placed_instances *layer, const trn_mesh *proto,
                                trn_instancing *instancing);
/* As `trn_bake_colliders`, with a collider for each layer. */
trn_status trn_world_colliders(trn_context *context, const trn_instance_area *area,
                               const trn_placed_instances *layers, const trn_collider *colliders,
                               size_t count, trn_mesh *mesh);

#endif
