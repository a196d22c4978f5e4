/* What a shader needs to know of the ground at each pixel, whatever triangles it is drawn on: the layers, the
 * normal and the tint, as an image.
 *
 * The texels of level k lie on every 2^k-th sample, and each is the mean of the ground round it. A texel
 * depends on nothing else, so maps of one level are parts of one image, and meet without a seam. */
#ifndef TERRANE_GROUND_MAPS_H
#define TERRANE_GROUND_MAPS_H

#include "terrane/camera.h"
#include "terrane/surface.h"

enum {
  TRN_MOST_MAP_LEVEL = 14,
  TRN_TINT_BITS = 10,
  TRN_TINT_OF_ONE = 512,
  TRN_TEXEL_IS_HOLE = 1 << 3 * TRN_TINT_BITS,
};

/* A texel may span this many times the error that is allowed on screen. */
#define TRN_TEXEL_ERRORS 1.5

/* Four 32-bit words. */
typedef struct trn_ground_texel {
  /* The heaviest four, in any order. Divide the weights by their sum, which is 0 only if there are no layers.
   */
  uint8_t layers[TRN_WEIGHED_LAYERS], weights[TRN_WEIGHED_LAYERS];
  int16_t normal[2]; /* x and z of the unit normal, times 32767 */
  /* Red, green and blue from the lowest bit up, and then TRN_TEXEL_IS_HOLE. (code / TRN_TINT_OF_ONE)^2
   * multiplies the layers' colours. Besides the terrain's own colours, it has the shading of a surface
   * without layers, and makes up for any layers beyond the four. */
  uint32_t tint;
} trn_ground_texel;

/* A grid of samples, such as a whole terrain or one tile. All arrays but `heights` are optional. */
typedef struct trn_ground_piece {
  int32_t first[2]; /* where its sample (0, 0) lies among the source's */
  int32_t resolution[2];
  trn_array heights, holes;
  trn_array colors; /* three a sample: bytes or floats, of the same type in every piece */
  trn_array weights, weight_layers;
} trn_ground_piece;

typedef struct trn_ground_source {
  trn_grid grid;              /* gives the metres between samples, and the range of heights */
  const trn_surface *surface; /* optional; only its layers count */
  /* A later piece lies over an earlier one. Where there is none, the ground is a hole. */
  const trn_ground_piece *pieces;
  size_t piece_count;
} trn_ground_source;

typedef struct trn_ground_maps {
  int32_t first[2]; /* the sample under the first texel */
  int32_t count[2]; /* texels along x and z */
  trn_array texels; /* U32, row by row */
} trn_ground_maps;

/* The fewest texels that reach round a rect of samples, as a new array. Those on its border read as far as
 * half a texel and one sample beyond it. */
trn_status trn_ground_maps_make(trn_context *context, const trn_ground_source *source, trn_rect rect,
                                int32_t level, trn_ground_maps *maps);

/* The level for ground within a box, whose cells span `cell` world metres. It is below `levels`. */
int32_t trn_ground_maps_level(const trn_camera *camera, const trn_box *box, double cell, int32_t levels);

#endif
