/* Cuts a field into the square tiles of a descriptor. Neighbours share their border, code for code. */
#ifndef TERRANE_TILER_H
#define TERRANE_TILER_H

#include "terrane/field.h"
#include "terrane/lists.h"
#include "terrane/surface.h"

enum { TRN_MAX_TILE_RESOLUTION = 1025, TRN_MAX_CUT_TILES = 1 << 20 };

/* What to do where tiles do not divide the grid. Neither changes the terrain's shape or drops detail. Padding
 * keeps the samples, and repeats the east and south edges. Resampling takes a finer step, so that the longer
 * side is a whole number of tiles. */
#define TRN_TILE_FITS(X)                                                                                     \
  X(TRN_TILES_PAD, "pad")                                                                                    \
  X(TRN_TILES_RESAMPLE, "resample")
typedef enum trn_tile_fit { TRN_TILE_FITS(TRN_ENUMERATOR) } trn_tile_fit;

typedef struct trn_tiling {
  int32_t tile_resolution, counts[2];
  double chunk_size, origin[2];
  double cells[2]; /* of the tiles, that the field covers; not always whole */
} trn_tiling;

/* Notes say what is padded and what is resampled; unequal steps always are, to the finer one. Checks every
 * height, so that cutting fails only for want of memory. TRN_LIMIT_EXCEEDED past TRN_MAX_CUT_TILES, or past
 * eight times TRN_MAX_SAMPLES in all. */
trn_status trn_tiling_plan(trn_context *context, const trn_field *field, int32_t tile_resolution,
                           trn_tile_fit fit, trn_tiling *tiling);

/* Tile (x, z) as a PNG with no ancillary chunk: 16-bit grey from the F32 heights of a field without holes, or
 * 8-bit RGBA from U8 weights, four a sample. It reads only the tile's window. */
trn_status trn_tile_write(trn_context *context, trn_array values, const int32_t resolution[2],
                          const trn_tiling *tiling, const int32_t tile[2], trn_array *file);

/* A splat tile has four channels, which are the same for a whole terrain. This gives them to the layers that
 * are painted the most, in the order of the layers, and makes the `weights` of those. Other paint is left
 * out, with a note. Channels past the surface's layers name none. */
trn_status trn_tiling_channels(trn_context *context, const trn_surface *surface, const trn_grid *grid,
                               uint8_t channels[TRN_WEIGHED_LAYERS], trn_array *weights);

#endif
