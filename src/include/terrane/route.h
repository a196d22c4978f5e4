/* Lines over the Earth, and what can be seen along them.
 *
 * A route follows great circles from corner to corner. Its distances are metres on the WGS 84 ellipsoid. */
#ifndef TERRANE_ROUTE_H
#define TERRANE_ROUTE_H

#include "terrane/context.h"

enum { TRN_MAX_ROUTE_POINTS = 1 << 20 };

/* F64 each. `degrees` has two values a point. */
typedef struct trn_route {
  trn_array degrees, distances;
} trn_route;

/* `corners` is F64 longitudes and latitudes. Each is a point, and the others lie evenly between them, at most
 * `step` metres apart. TRN_LIMIT_EXCEEDED past the limit; TRN_INVALID_ARGUMENT if a leg joins antipodes. */
trn_status trn_route_make(trn_context *context, trn_array corners, double step, trn_route *route);

typedef struct trn_sight {
  double clearance; /* the least metres by which the line passes over the ground; NaN if an end has none */
  double blocked;   /* the index of the first point that lies above it, or -1 */
} trn_sight;

/* Between points `above` the two ends of a route of one leg, which has F64 `heights`. A NaN hides nothing.
 * `refraction` is the line's curvature as a share of the Earth's. */
trn_status trn_line_of_sight(trn_context *context, trn_array distances, trn_array heights,
                             const double above[2], double refraction, trn_sight *sight);

#endif
