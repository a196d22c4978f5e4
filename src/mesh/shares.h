/* The layers' shares of spots of ground, by the rules that paint a mesh. */
#ifndef TERRANE_MESH_SHARES_H
#define TERRANE_MESH_SHARES_H

#include "mesh/paint.h"

/* Each array must be readable up to `count` rounded up to 4, as working memory is. */
typedef struct trn_spots {
  size_t count;
  const float *heights;                  /* normalised */
  const float *slopes;                   /* 1 - normal.y */
  const uint32_t *splats, *splat_layers; /* as in a painter; each is optional */
} trn_spots;

/* The samples of a rect, in working memory, and the painter for them. The surface's arrays are of the view's
 * grid. The view holds the rect, and as many of its neighbours as there are. */
trn_status trn_spots_of_view(trn_context *context, const trn_surface *surface, const trn_view *view,
                             trn_rect rect, trn_painter *painter, trn_spots *spots);

/* One mix for each spot. */
void trn_spots_mix(const trn_painter *painter, const trn_spots *spots, trn_mix *mixes);
/* For each spot, every layer's share. They sum to 1. */
void trn_spots_share(const trn_painter *painter, const trn_spots *spots, float *shares);

/* `trn_surface_mixes`, for a view that is in memory already, such as a tile's with its ring. */
trn_status trn_view_mixes(trn_context *context, const trn_surface *surface, const trn_view *view,
                          trn_rect rect, trn_mix *mixes);

/* The parts that corners a, b, d and e of a cell have in the point at fractions (u, v) of it. */
static inline void trn_triangle_parts(double u, double v, double parts[4]) {
  double beyond = u + v - 1;
  parts[0] = trn_greater(-beyond, 0);
  parts[1] = beyond > 0 ? 1 - v : u;
  parts[2] = beyond > 0 ? 1 - u : v;
  parts[3] = trn_greater(beyond, 0);
}

#endif
