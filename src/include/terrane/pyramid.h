/* The surface that a pyramid's tiles make, and the grids that are taken from it.
 *
 * A tile of 2^n + 1 samples a side has them on its edges. One of 2^n + 2 or 2^n + 4 has a border of its
 * neighbours' pixels. Any other has its samples at the centres of its pixels. The surface is the triangles
 * between the samples, which run on into the neighbours. Where there is none, the last slope goes on.
 *
 * A place is given in shares of a tile, 0 to 1 from its north-west corner. */
#ifndef TERRANE_PYRAMID_H
#define TERRANE_PYRAMID_H

#include "terrane/field.h"

typedef struct trn_map_tile trn_map_tile;

/* Copies a field's heights, at 4 bytes a sample. `cells` is the number of steps across the tile's square.
 * TRN_PYRAMID_INVALID unless it is square. The caller destroys it. */
trn_status trn_map_tile_create(trn_context *context, const trn_field *field, trn_map_tile **tile,
                               int32_t *cells);
void trn_map_tile_destroy(trn_context *context, trn_map_tile *tile);

typedef struct trn_map_block {
  const trn_map_tile *tiles[9]; /* row by row; all but the middle one may be NULL */
  uint32_t lacked;              /* gains the bit of each NULL one that would have been read */
  uint32_t read;                /* gains the bit of each other one round the middle that was read */
} trn_map_block;

/* The samples along the side of the middle tile. */
int32_t trn_map_block_side(const trn_map_block *block);

/* Metres at a place in the middle tile, or less than half a tile from it. NaN in a hole. */
double trn_map_height(trn_map_block *block, double x, double y);

/* How many of the F64 longitudes and latitudes from the pair `first` on lie in the same tile, of `side` x
 * `side`, and which that is. */
size_t trn_map_run(trn_context *context, trn_array points, size_t first, double side, double tile[2]);
/* Sets the F64 heights of such a run, given a block round `tile`, which may be an ancestor of the run's. */
void trn_map_heights(trn_context *context, trn_map_block *block, double side, const double tile[2],
                     trn_array points, size_t first, size_t count, trn_array heights);

/* A regular grid of samples of the surface. */
typedef struct trn_swatch {
  int32_t resolution[2];
  double low, high;  /* metres; `low` is the greater if all is a hole */
  trn_array heights; /* F32, 0 to 1 from `low` to `high`; NaN in a hole */
} trn_swatch;

/* Samples from `start` on, `step` apart, at the swatch's resolution. */
trn_status trn_swatch_take(trn_context *context, trn_map_block *block, const double start[2], double step,
                           trn_swatch *swatch);

/* Writes the samples that are no holes into a field that has a mask and a range that holds theirs. The first
 * goes to the sample `at`, and those off the grid are left out. */
trn_status trn_swatch_paste(trn_context *context, const trn_swatch *swatch, const int32_t at[2],
                            const trn_field *field);

#endif
