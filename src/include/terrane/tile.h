/* One tile of a tiled terrain, from its file to its mesh. These functions keep no state, so any thread with a
 * context of its own may run them. */
#ifndef TERRANE_TILE_H
#define TERRANE_TILE_H

#include "terrane/mesh.h"

typedef enum trn_tile_kind {
  TRN_HEIGHT_TILE, /* F32, one normalised height a sample */
  TRN_SPLAT_TILE,  /* U8, four weights a sample */
} trn_tile_kind;

typedef struct trn_tile_image {
  trn_tile_kind kind;
  int32_t size[2];
  trn_array samples;
} trn_tile_image;

/* Reads a PNG as `image->kind`, and stretches it to `resolution` samples a side, unless that is 0. For
 * heights that takes a note, as does a depth below 16 bits. TRN_PNG_NOT_GREY and TRN_TILE_TOO_SMALL for
 * heights, besides the failures of any PNG. */
trn_status trn_tile_decode(trn_context *context, trn_array file, int32_t resolution, trn_tile_image *image);

/* The tile at `index` of an image that is stretched over a grid of `tiles`. Neighbours get the same border.
 */
trn_status trn_tile_cut(trn_context *context, const trn_tile_image *image, int32_t resolution,
                        const double index[2], const double tiles[2], trn_array *samples);

/* All that the mesh of a grid's tile, or of a pyramid's patch, is made from. */
typedef struct trn_tile_window {
  trn_grid grid; /* the tile's own */
  int32_t level;
  double skirts[4];    /* metres by trn_edge */
  trn_array heights;   /* F32: the tile's normalised heights, and one ring round them for its normals */
  bool may_have_holes; /* if so, a height that is NaN is a hole */
  /* For a caller that has them already. Windows of one grid and level that have skirts on the same edges have
   * the same uvs, and without holes the same indices. */
  bool omits_uvs, omits_indices;
  trn_array colors; /* U8, three for each sample without the ring; optional. `trn_tile_reshade` takes none. */
} trn_tile_window;

/* `surface` is optional, and its weights are those of the tile without the ring. */
trn_status trn_tile_mesh(trn_context *context, const trn_tile_window *window, const trn_surface *surface,
                         trn_mesh *mesh);

/* Brings a mesh up to date, in place, with a window that differs from its own only in the ring. That changes
 * nothing but the normals and the paint of its border and skirts. A failure changes nothing at all. */
trn_status trn_tile_reshade(trn_context *context, const trn_tile_window *window, const trn_surface *surface,
                            const trn_mesh *mesh);

/* Makes a field of `tiles` tiles like `grid`, in which every sample is a hole, and with `weights` room for
 * its splat tiles. TRN_LIMIT_EXCEEDED comes before any allocation. */
trn_status trn_mosaic_create(trn_context *context, const trn_grid *grid, const double tiles[2],
                             trn_field *field, trn_array *weights);

/* Copies the tile at `index` into such a field, whose `chunk_res` is the tiles' resolution. Tiles must come
 * row by row. `step` is the most metres by which it differs from those before it along their borders. */
trn_status trn_mosaic_add(trn_context *context, const trn_field *field, trn_array weights,
                          const int32_t index[2], trn_array heights, trn_array splat, double *step);

#endif
