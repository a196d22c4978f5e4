/* A square of a quadtree as it is drawn: 64 x 64 cells of a pyramid's surface, and skirts.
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
  int32_t zoom, tile_side; /* of the tile that it was sampled from */
  uint32_t lacked, read;   /* as in `trn_map_block` */
  double low, high;        /* metres; `low` is the greater if all is a hole */
  /* Plans go by these, which are of the part that reads only its own tile. So no plan depends on which of
   * that tile's neighbours have come. `error` is the most metres by which the tile's surface leaves its
   * triangles. */
  double own_low, own_high, error;
  double skirts[4];      /* metres by trn_edge */
  uint32_t neighbors[4]; /* by trn_edge, the id of the patch that `gaps` were measured against */
  double gaps[4][2];     /* as `trn_patch_gaps` gives them */
  bool has_holes;
  /* TRN_PATCH_SIDE rows, 0 to 1 from `low` to `high`; NaN in a hole. NULL until it is sampled. */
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

/* The depth of a skirt that covers a gap. `size` is the patch's side in metres. */
double trn_patch_skirt(double gap, double size);

trn_status trn_patch_window(trn_context *context, const trn_patch *patch, double size,
                            trn_tile_window *window);
/* Without the ring, and with no origin. */
trn_status trn_patch_field(trn_context *context, const trn_patch *patch, double size, trn_field *field);

#endif
