/* The surface of an asset's water.
 *
 * A sample's level, the higher of its own and the sea's, holds for half a step round it, as in
 * `trn_query_water`. That square is drawn if any of its ground lies below the level, and the ground hides the
 * rest of it. A hole has no square. */
#ifndef TERRANE_WATER_H
#define TERRANE_WATER_H

#include <math.h>

#include "terrane/asset.h"

/* The higher of a sample's own level and the sea's, or -INFINITY if there is neither. Only -1 means none: a
 * world's ground can be dug below 0, and water can lie there. */
static inline double trn_water_level(double own, double sea) {
  if (own == -1) own = -INFINITY;
  return sea == -1 || own > sea ? own : sea;
}

/* The one level that would mean dry ground becomes the float just above, which has the same code. */
static inline float trn_wet_level(float level) {
  return level == -1 ? -0x1.fffffeP-1F : level;
}

/* One chunk's water, relative to the chunk's origin, from the asset's field, `water` and `sea_level`. Squares
 * of one level are merged, and a wall closes each step between two levels. Triangles meet edge to edge, also
 * across the border to the next chunk. All normals point up, so that a stream is lit as one surface. The mesh
 * has `uvs`, 0..1 across the field; where the chunk is dry it has no arrays. TRN_VALUE_OUT_OF_RANGE for a
 * level that is not finite. */
trn_status trn_chunk_water_mesh(trn_context *context, const trn_asset *asset, int32_t chunk_x,
                                int32_t chunk_z, trn_mesh *mesh);

#endif
