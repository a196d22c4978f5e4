/* A world: a quadtree of tiles on one grid of samples. docs/reference/world-format.md defines its files.
 *
 * Level 0 is the leaves, and a parent has every second sample of its children. A parent also lists each child
 * with the hash of its file, so the manifest, which lists the roots, stands for the whole world.
 *
 * Nothing here has state. Files are U8 arrays, and lists and texts in results are working memory. A decoder
 * fails with TRN_WORLD_CORRUPT or TRN_WORLD_UNSUPPORTED. */
#ifndef TERRANE_WORLD_H
#define TERRANE_WORLD_H

#include "terrane/asset.h"

enum {
  TRN_FEWEST_TILE_CELLS = 16,
  TRN_MOST_TILE_CELLS = 256,
  TRN_WORLD_REACH = 1 << 28, /* no sample is farther from (0, 0) along an axis */
  TRN_WORLD_CODES = 1 << 23, /* no code of a height is farther from 0 */
  TRN_TILE_ERRORS = 9,
  TRN_SAMPLED_INSTANCES = 512, /* that a parent keeps of each layer of a whole child */
};

#define TRN_WORLD_MAPS(X)                                                                                    \
  X(TRN_TILE_HEIGHTS, "heights")                                                                             \
  X(TRN_TILE_HOLES, "holes")                                                                                 \
  X(TRN_TILE_COLORS, "colors")                                                                               \
  X(TRN_TILE_BIOME, "biome")                                                                                 \
  X(TRN_TILE_WATER, "water")                                                                                 \
  X(TRN_TILE_WEIGHTS, "weights")                                                                             \
  X(TRN_TILE_WEIGHT_LAYERS, "weightLayers")
enum { TRN_WORLD_MAPS(TRN_ENUMERATOR) TRN_TILE_MAPS };

/* A height or a water level is the float nearest to code / steps, for a code from `lowest` to `highest`.
 * Files hold code + bias. */
typedef struct trn_world_lattice {
  int32_t tile_cells, steps, lowest, highest, bias;
} trn_world_lattice;

/* `cells` and `size` are those of the terrain that the world was made from, which starts at sample (0, 0).
 * 65535 * fineness codes of an instance's x or z span them. */
typedef struct trn_world_grid {
  trn_world_lattice lattice;
  int32_t cells[2], fineness[2], chunk_res;
  double size[2], base, height;
  trn_place place;
} trn_world_grid;

/* What is known of a tile without its file. Heights are codes. */
typedef struct trn_tile_entry {
  uint64_t hash;
  trn_rect rect;   /* round the ground in its leaves, in the world's samples */
  double min, max; /* infinite if there are only holes */
  double instances;
  /* The most by which the triangles of its kth ancestor miss a sample of its leaves. It is exact up to the
   * level at which a leaf is one cell, and above that a bound, which is stated for k = 0 and 1 only. */
  uint32_t errors[TRN_TILE_ERRORS];
  uint32_t quarter_errors[4]; /* errors[1] of each quarter alone, which is what one patch draws */
  bool exists, has_holes;
} trn_tile_entry;

typedef struct trn_tile_layer {
  uint32_t id;
  trn_array order;    /* U32: an instance's place in the layer that it came from, or UINT32_MAX */
  trn_array pos;      /* F64: whole codes of x, y and z */
  trn_array attr;     /* U8, as in `trn_layer` */
  trn_array quarters; /* U8: in a parent, the child that it is from */
} trn_tile_layer;

/* Maps are as in an asset, with tile_cells + 1 samples a side, and all but the heights are optional. Only a
 * water level of -1 is dry. In a
 * parent, a hole is 1, and a sample that no leaf has is 2. */
typedef struct trn_world_tile {
  int32_t level, x, z;
  trn_rect rect; /* its own samples that are in the world */
  trn_array maps[TRN_TILE_MAPS];
  trn_array seams; /* U8, of a parent: a bit for each child that has a sample of the middle column and row */
  trn_tile_layer *layers; /* by rising id */
  size_t layer_count;
} trn_world_tile;

/* What has changed in a tile. Bit TRN_TILE_MAPS of `parts` is the instances. */
typedef struct trn_tile_change {
  uint32_t parts;
  trn_rect rect;
} trn_tile_change;

typedef struct trn_manifest {
  trn_world_grid grid;
  uint64_t id, shared; /* the world's identity, and the hash of the file of what its tiles share */
  uint32_t maps;       /* a bit for each that it has even where that is blank */
  int32_t top;
  trn_tile_entry roots[4];
  trn_array
      layer_ids; /* U32: how many layers have ever been removed, and then the id of each that is there */
  trn_array instance_moves; /* optional; as an asset's */
} trn_manifest;

/* ---- Files ---- */

/* XXH64, with a seed of 0. */
trn_status trn_world_hash(trn_context *context, trn_array file, uint64_t *hash);

trn_status trn_world_grid_check(trn_context *context, const trn_world_grid *grid);
trn_status trn_manifest_encode(trn_context *context, const trn_manifest *manifest, trn_array *file);
trn_status trn_manifest_decode(trn_context *context, trn_array file, trn_manifest *manifest);

/* Heights are rounded and clamped to the lattice. Equal tiles give equal bytes. `earlier` is optional: the
 * tile's file before `change`, from which all else is copied. */
trn_status trn_world_tile_encode(trn_context *context, const trn_world_lattice *lattice,
                                 const trn_world_tile *tile, const trn_tile_entry children[4],
                                 trn_array earlier, trn_tile_change change, trn_array *file);
/* `tile` comes with the address that the file must state. Without `whole`, only `children` is read. */
trn_status trn_world_tile_decode(trn_context *context, const trn_world_lattice *lattice, trn_array file,
                                 bool whole, trn_world_tile *tile, trn_tile_entry children[4]);

/* ---- The tree ---- */

/* A tile's entry, but for its hash. */
trn_status trn_world_tile_summarize(trn_context *context, const trn_world_lattice *lattice,
                                    const trn_world_tile *tile, const trn_tile_entry children[4],
                                    trn_tile_entry *entry);

/* Carries a child's change into its parent's maps, in place, and makes any map that the parent lacks. A child
 * without heights is one that was removed. The parent gets new layers, unless its sample of the instances
 * stays the same, which clears that part of `change`. `ground` is the `rect` of the child's entry. */
trn_status trn_world_tile_mend(trn_context *context, const trn_world_lattice *lattice,
                               const trn_world_tile *child, trn_rect ground, trn_tile_change *change,
                               trn_world_tile *parent);

/* ---- From and to assets ---- */

/* Puts a new leaf's heights and water on the lattice, in place, once heights are multiplied by `scale`, and
 * its paint into the form of terrane/surface.h. With `has_voids`, a height of NaN becomes a hole. Any other
 * height that has no code is TRN_INVALID_HEIGHT or TRN_VALUE_OUT_OF_RANGE, except under a hole. */
trn_status trn_leaf_settle(trn_context *context, const trn_world_lattice *lattice, double scale,
                           bool has_voids, trn_world_tile *leaf);

/* An asset's instances, leaf by leaf and row by row. `counts` is U32, one for each leaf. */
trn_status trn_layer_to_leaves(trn_context *context, const trn_world_grid *grid, const trn_layer *layer,
                               trn_tile_layer *instances, trn_array *counts);

/* Makes an asset's values of a rect of a world's samples. If anything lies outside the home range, `range`
 * becomes the codes that hold all of it, and `heights` and `water` are rescaled in place. `layers` get the
 * `count`, `pos` and `attr` of those `instances` that stand in the rect, for a grid of `resolution`. */
typedef struct trn_world_window {
  trn_rect rect;
  int32_t resolution[2];
  trn_array heights, holes, water, biome;
  const trn_tile_layer *instances;
  trn_layer *layers;
  size_t layer_count;
  double range[2];
  size_t biome_count; /* the names that `biome` needs */
  double sea_level;
} trn_world_window;

trn_status trn_world_window_finish(trn_context *context, const trn_world_grid *grid,
                                   trn_world_window *window);

/* One instance at a random place in each square of side `spacing`, if the ground there suits it. Lengths are
 * metres, and a slope is 1 - normal.y. */
#define TRN_PLANTING_SETTINGS(X)                                                                             \
  X(double, spacing, "spacing")                                                                              \
  X(double, height_min, "heightMin")                                                                         \
  X(double, height_max, "heightMax")                                                                         \
  X(double, slope_min, "slopeMin")                                                                           \
  X(double, slope_max, "slopeMax")                                                                           \
  X(double, variation, "variation")
#define TRN_PLANTING_MEMBER(type, member, option) type member;

typedef struct trn_planting {
  TRN_PLANTING_SETTINGS(TRN_PLANTING_MEMBER)
  double scale[2];
  uint32_t seed;
  trn_array roles;            /* U8, a trn_layer_role for each of the TRN_MAX_SURFACE_LAYERS; optional */
  const trn_surface *surface; /* the layers that those are of. The paint is the leaf's. */
} trn_planting;

trn_planting trn_planting_defaults(void);
/* Nothing is put in holes or under water. An instance depends only on its square, and not on the tiling;
 * but for `roles`, the slope of a sample on the leaf's border is taken from this side alone. */
trn_status trn_leaf_plant(trn_context *context, const trn_world_grid *grid, const trn_world_tile *leaf,
                          double sea_level, const trn_planting *planting, trn_tile_layer *layer);
/* Takes F32 or F64 records in the local metres of a window of the first terrain's samples, and gives those
 * that stand on the leaf with these numbers, and not under the sea. It fails as `trn_instances_pack` does. */
trn_status trn_leaf_place(trn_context *context, const trn_world_grid *grid, const int32_t leaf[2],
                          trn_rect window, double sea_level, trn_array records, trn_tile_layer *layer);

#endif
