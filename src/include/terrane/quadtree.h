/* The quadtree planner: which tiles of a pyramid or a world its viewers need, and which squares to draw.
 *
 * A square is drawn as a patch of 64 x 64 cells that is sampled from one tile. Squares are split where their
 * error on screen is greatest, until none is too great or the budget is spent. A square's level and index are
 * those that a tile would have at that zoom, except that columns run on past the date line.
 *
 * The planner does no I/O and keeps no tiles. Its owner moves the camera, asks for a plan, loads the tiles
 * that are wanted, has the patches that are due sampled, and plans again. It meshes the patches that are
 * drawn with `trn_tile_mesh`, and answers queries on them with a `trn_store`.
 *
 * Once nothing is due and every wanted tile has settled, the patches and their windows do not depend on the
 * order in which tiles came, or on any tile that is not wanted. */
#ifndef TERRANE_QUADTREE_H
#define TERRANE_QUADTREE_H

#include "terrane/camera.h"
#include "terrane/pyramid.h"
#include "terrane/store.h"
#include "terrane/tile.h"

typedef struct trn_quadtree trn_quadtree;

typedef struct trn_quadtree_settings {
  double rect[4];             /* where there may be tiles, in map points: west, north, east and south */
  double origin[2];           /* the map point at world (0, 0) */
  double metres;              /* the side of the whole map, in world metres */
  int32_t min_zoom, max_zoom; /* up to 26 */
  int32_t tile_side;          /* the samples that a tile is expected to have along its side */
  double low, high;           /* the metres that are assumed for a square until it is sampled */
  int32_t max_tiles;          /* at least 4 */
  double max_bytes;           /* for the tiles and the patches together */
} trn_quadtree_settings;

/* TRN_LIMIT_EXCEEDED if `max_bytes` cannot hold four tiles and their patches. The caller destroys it. */
trn_status trn_quadtree_create(trn_context *context, const trn_quadtree_settings *settings,
                               trn_quadtree **tree);

/* A world's tree. Its squares of level 0 are the roots, at the indices -1 and 0, and nothing wraps. A square
 * is split only where terrane/world_view.h, which samples it, has found ground below. */
typedef struct trn_plane_settings {
  double origin[2];   /* the world x and z of the corner of the squares (0, 0) */
  double size[2];     /* metres along x and z of a root */
  int32_t max_zoom;   /* that of the leaves; up to 26 */
  int32_t tile_cells; /* a power of two */
} trn_plane_settings;

/* It has no roots and no budget until `trn_quadtree_allow`. The caller destroys it. */
trn_status trn_quadtree_create_plane(trn_context *context, const trn_plane_settings *settings,
                                     trn_quadtree **tree);

/* For a world whose roots are now of another level. It forgets them and every patch; the viewers stay, and
 * revisions go on. */
void trn_quadtree_deepen(trn_context *context, trn_quadtree *tree, int32_t max_zoom);

typedef struct trn_quadtree_allowance {
  double max_bytes;   /* for the patches, and the tiles that are not held */
  double tile_bytes;  /* of each */
  double patch_bytes; /* of each, without its water and instances */
  /* Whether patches have ground maps, and whether the world has paint or colours for those to show. */
  bool has_maps, is_painted;
} trn_quadtree_allowance;

/* For a world's next plans. `roots` has a bit for each that exists, row by row. */
void trn_quadtree_allow(trn_context *context, trn_quadtree *tree, uint32_t roots,
                        trn_quadtree_allowance allowance);

/* Makes the patches due again that read any of a rect (west, north, east and south, in tiles) from the tiles
 * of a zoom, or of any zoom if that is negative. Unless `is_repainted`, one that comes out the same keeps its
 * mesh. */
void trn_quadtree_touch(trn_quadtree *tree, int32_t zoom, const double rect[4], bool is_repainted);

void trn_quadtree_destroy(trn_context *context, trn_quadtree *tree);
/* Forgets every patch, as when the pyramid has been replaced. The camera stays. */
void trn_quadtree_reset(trn_context *context, trn_quadtree *tree);

/* Moves the camera. Returns whether it has changed enough to need a new plan. */
bool trn_quadtree_look(trn_quadtree *tree, const trn_viewer *viewer);

/* The same for any number of viewers. Each square is split for the one that needs it most. One whose y is NaN
 * is taken to be level with the ground everywhere. */
trn_status trn_quadtree_look_all(trn_context *context, trn_quadtree *tree, const trn_viewer *viewers,
                                 size_t count, bool *needs_plan);

/* A tile whose request has ended, or which is held. */
typedef struct trn_settled_tile {
  trn_square tile;
  bool is_loaded;  /* if not, its nearest ancestor stands in for it */
  bool is_held;    /* kept for another reason, and so not counted in the budget */
  bool is_awaited; /* of one that is held: it has neither come nor failed */
} trn_settled_tile;

typedef struct trn_planned_patch {
  trn_square square;
  trn_square tile;   /* the one that it is sampled from */
  uint32_t revision; /* of one that is drawn: no other patch, and no other mesh of this one, has the same */
} trn_planned_patch;

/* Its arrays are working memory. */
typedef struct trn_quadtree_plan {
  trn_square *wanted;     /* the tiles to load or to keep, most urgent first */
  trn_planned_patch *due; /* those to sample, most urgent first */
  size_t wanted_count, due_count;
  double patch_bytes; /* the part of `max_bytes` that the patches take */
} trn_quadtree_plan;

/* Without a viewer the plan is empty. After a failure the tree is still sound. */
trn_status trn_quadtree_refine(trn_context *context, trn_quadtree *tree, const trn_settled_tile *tiles,
                               size_t count, trn_quadtree_plan *plan);

/* Samples a patch that the latest plan has as due, from a block round its tile. */
trn_status trn_quadtree_sample(trn_context *context, trn_quadtree *tree, trn_square square,
                               const trn_map_block *block);

/* The patches to draw now, in working memory. They never overlap, and their skirts close every gap between
 * them. */
trn_status trn_quadtree_drawn(trn_context *context, trn_quadtree *tree, trn_planned_patch **patches,
                              size_t *count);

/* For a patch that is drawn, with no plan or sample since: what its mesh is made from, and its samples as a
 * field, unless that is NULL. The window's `heights` may come in naming storage to reuse. */
trn_status trn_quadtree_window(trn_context *context, trn_quadtree *tree, trn_square square,
                               trn_tile_window *window, trn_field *field);

/* By the latest plan of a world with maps: how many levels finer than a square's patch its ground maps should
 * be. The tiles for them are among those that are wanted. It is -1 if the square is split, or gone. */
int32_t trn_quadtree_map_detail(const trn_quadtree *tree, trn_square square);

/* The lowest and highest metres of such a patch. */
void trn_quadtree_range(const trn_quadtree *tree, trn_square square, double range[2]);

/* Gives up a square whose patch could not be made, so that its parent is drawn, until `trn_quadtree_retry`.
 */
void trn_quadtree_fail(trn_context *context, trn_quadtree *tree, trn_square square);
void trn_quadtree_retry(trn_quadtree *tree);

#endif
