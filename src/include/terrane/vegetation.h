/* Choosing which of a layer's instances to draw for a camera, and at which level of detail.
 * docs/guides/vegetation.md gives the rules, which a shader must follow too. */
#ifndef TERRANE_VEGETATION_H
#define TERRANE_VEGETATION_H

#include "terrane/bake.h"
#include "terrane/camera.h"
#include "terrane/scenery.h"
#include "terrane/world.h"

enum {
  TRN_MOST_PLANT_MESHES = 9,
  TRN_FARTHEST_COVER = 512, /* metres */
  TRN_WEIGHT_STEPS = 16,    /* a drawn instance stands for 2 ^ (its last attribute / this) */
  TRN_BATCH_ROW = 1024,     /* the arrays of a batch have room for a multiple of this many instances */
};

/* ---- Prototypes ---- */

/* An upright cylinder round the Y axis, and a sphere about its middle. Both hold the prototype. */
typedef struct trn_plant_shape {
  double radius, middle, half_height, sphere;
  double width; /* of its bulk, which one long branch does not change */
} trn_plant_shape;

trn_status trn_plant_measure(trn_context *context, const trn_mesh *meshes, size_t count,
                             trn_plant_shape *shape);

/* A run of a mesh's triangles with only their own vertices, `copies` times over. A GPU draws a few large
 * instances much faster than many small ones. */
trn_status trn_mesh_repeat(trn_context *context, const trn_mesh *mesh, size_t first, size_t triangles,
                           trn_mesh *repeated, size_t *copies);

/* How a layer is drawn. Lengths are metres. */
typedef struct trn_plant {
  trn_plant_shape shape;
  size_t mesh_count;
  double starts[TRN_MOST_PLANT_MESHES]; /* of each mesh, at scale 1; the first is 0 */
  double impostor_start;                /* at scale 1; infinite for none */
  double cull, fade, sway;              /* `fade` is as in `trn_layer` */
  bool is_cover;
} trn_plant;

/* Measures the shape of `mesh_count` meshes, and gives `impostor_start` and `cull` their defaults where they
 * are NaN. */
trn_status trn_plant_complete(trn_context *context, const trn_mesh *meshes, trn_plant *plant);

/* ---- A grove: the instances of one layer, in groups that are replaced one at a time ---- */

typedef struct trn_grove trn_grove;

/* For a plant that has been completed. */
trn_status trn_grove_create(trn_context *context, const trn_plant *plant, trn_grove **grove);
void trn_grove_destroy(trn_context *context, trn_grove *grove);

/* Each of these replaces the group in a slot, and keeps a copy. Memory follows the greatest slot. */
trn_status trn_grove_put(trn_context *context, trn_grove *grove, size_t slot, const trn_placed_set *set);
/* The instances of an asset's chunk, with the terrain at its origin or else centred. */
trn_status trn_grove_put_chunk(trn_context *context, trn_grove *grove, size_t slot,
                               const trn_selection *chunk);

/* One layer's instances on a world's tile. */
typedef struct trn_planted_tile {
  trn_field field;  /* the tile's ground, placed by its origin */
  trn_array water;  /* as in `trn_asset` */
  double sea_level; /* normalised; -1 for no sea */
  trn_tile_layer layer;
  double zero[2], metres[2]; /* where the codes 0 of x and z lie, and from one code to the next */
  double steps;              /* as in `trn_world_lattice` */
} trn_planted_tile;

/* All of a leaf's instances; or a parent's sample of the child in `quarter`, with stand-ins for the others.
 */
trn_status trn_grove_put_tile(trn_context *context, trn_grove *grove, size_t slot,
                              const trn_planted_tile *tile, int32_t quarter);
void trn_grove_remove(trn_context *context, trn_grove *grove, size_t slot);

/* ---- Choosing ---- */

/* The instances that are drawn with one mesh, or as impostors. The arrays of `set` may be longer than its
 * count needs. On the way in they are those of an earlier choice, and are overwritten if they have room. */
typedef struct trn_plant_batch {
  trn_placed_set set;
  double from, to; /* the distances at scale 1 by which it has faded in, and out */
} trn_plant_batch;

/* Impostors are too many to copy for each choice. The arrays of their batch are a store that all of a grove's
 * choices share, and that is only added to: on the way in they must be those of its latest choice, and when
 * they are full there are new ones. The batch's count is `size` for each page. */
typedef struct trn_plant_pages {
  /* F32, four a page: its first instance in the store, how many it has, and the x and z that their places are
   * relative to, from the batch's origin. It is reused as a batch's arrays are. */
  trn_array table;
  size_t size;   /* the most instances that a page has */
  size_t stored; /* how many the store holds */
} trn_plant_pages;

typedef struct trn_choice {
  trn_plant_batch batches[TRN_MOST_PLANT_MESHES + 1]; /* one for each mesh, and then any impostors */
  size_t batch_count;
  double fixed_distance; /* of every instance, in an orthographic view; otherwise 0 */
  double thin_from, widen_from, widen_power;
  trn_plant_pages pages; /* of any impostors */
} trn_choice;

/* Beyond where an instance's width spans the viewer's `error_share`, fewer and wider ones are drawn.
 * `detail` multiplies every distance but the cull distance. */
trn_status trn_grove_choose(trn_context *context, trn_grove *grove, const trn_camera *camera, double detail,
                            trn_choice *choice);

/* The squares that cover is made in. Square (x, z) begins x and z sides from `corner`. */
typedef struct trn_cover_grid {
  double corner[2], side;
  trn_box ground; /* holds all of the terrain */
} trn_cover_grid;

/* The side that suits a layer, in metres. */
double trn_cover_side(const trn_plant *plant);

/* The squares whose cover may be in view, as F64 triples: x, z, and the share of the cover that is needed,
 * in a few steps. */
trn_status trn_cover_squares(trn_context *context, const trn_grove *grove, const trn_camera *camera,
                             double detail, const trn_cover_grid *grid, trn_array *squares);

#endif
