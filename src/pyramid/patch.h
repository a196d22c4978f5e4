/* A square of a quadtree as it is drawn: 64 x 64 cells of a pyramid's or a world's surface, and skirts.
 *
 * Cells of half a pixel have both the pixels' centres and the tiles' edges on their corners, so there a patch
 * is the tile's surface exactly. */
#ifndef TERRANE_PYRAMID_PATCH_H
#define TERRANE_PYRAMID_PATCH_H

#include "base/core.h"
#include "terrane/quadtree.h"

/* A patch has a ring of samples round its cells, which serves only for normals. */
enum { TRN_PATCH_CELLS = 64, TRN_PATCH_SIDE = TRN_PATCH_CELLS + 3 };

typedef struct trn_patch {
  uint32_t id, revision;   /* both from one counter: when it was sampled, and when it last changed */
  int32_t zoom, tile_side; /* of the tile that it was sampled from; a world's has no side here */
  uint32_t lacked, read;   /* as in `trn_map_block` */
  int32_t cells;     /* along its side; fewer than TRN_PATCH_CELLS only where a world's tiles are smaller */
  double low, high;  /* metres; `low` is the greater if all is a hole */
  double base, span; /* a height h is at `base + h * span` metres */
  /* Of a world's: a bit for each quarter in which smaller squares could show ground, what its water and its
   * instances take, and a digest of those instances. */
  uint32_t quarters;
  double extra_bytes;
  uint64_t digest;
  /* Plans go by these, which are of the part that reads only its own tile. So no plan depends on which of
   * that tile's neighbours have come. `error` is the most metres by which the tile's surface leaves its
   * triangles. */
  double own_low, own_high, error;
  double skirts[4];      /* metres by trn_edge */
  uint32_t neighbors[4]; /* by trn_edge, the id of the patch that `gaps` were measured against */
  double gaps[4][2];     /* as `trn_patch_gaps` gives them */
  bool has_holes;
  /* `cells` + 3 rows of as many; NaN in a hole. NULL until it is sampled. */
  float *heights;
} trn_patch;

/* Squares along the map's side. */
static inline double trn_squares_across(int32_t level) {
  return (double)((uint64_t)1 << level);
}

static inline trn_square trn_square_ancestor(trn_square square, int32_t level) {
  double across = trn_squares_across(square.level - level);
  return (trn_square){level, {floor(square.index[TRN_X] / across), floor(square.index[TRN_Z] / across)}};
}

static inline bool trn_patch_has_ground(const trn_patch *patch) {
  return patch->heights && patch->low <= patch->high;
}

/* Samples a square from a block round its ancestor at `zoom`. Samples more than a cell outside `rect`, in map
 * points, are holes. The caller releases its `heights`. */
trn_status trn_patch_create(trn_context *context, trn_map_block *block, int32_t zoom, trn_square square,
                            const double rect[4], trn_patch *own);

/* The most metres by which a patch's edge lies above its neighbour's, and below it. The edge covers the part
 * of the neighbour's that begins at the share `from` and is `share` long. */
void trn_patch_gaps(const trn_patch *patch, trn_edge edge, const trn_patch *neighbor, double from,
                    double share, double gaps[2]);

/* The depth of a skirt that covers a gap. `cell` is the side of the patch's cells in metres. */
double trn_patch_skirt(double gap, double cell);

trn_status trn_patch_window(trn_context *context, const trn_patch *patch, const double size[2],
                            trn_tile_window *window);
/* Without the ring, and with no origin. */
trn_status trn_patch_field(trn_context *context, const trn_patch *patch, const double size[2],
                           trn_field *field);

/* ---- What a sampler needs of the planner. These are in quadtree.c. ---- */

/* How a square that is due is to be sampled. */
typedef struct trn_due_square {
  trn_square tile;
  uint32_t usable;         /* a bit for each tile of the block round `tile` that it may read */
  const trn_patch *before; /* what it has now, which may have no heights */
  bool is_repainted;       /* whether it needs a new mesh even if its heights and instances are the same */
} trn_due_square;

/* TRN_INVALID_ARGUMENT unless the latest plan has it as due. */
trn_status trn_quadtree_due(trn_context *context, trn_quadtree *tree, trn_square square, trn_due_square *due);
/* Takes over a due square's new patch. With `is_same`, its mesh stays. Returns whether what is drawn may
 * change before the next plan. */
bool trn_quadtree_put(trn_context *context, trn_quadtree *tree, trn_square square, trn_patch patch,
                      bool is_same);

#endif
