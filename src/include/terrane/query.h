/* World-space questions about one or more placed grounds. Coordinates are float64 metres.
 *
 * The first terrain that has ground on the vertical line through (x, z) answers; a hole leaves the question
 * to the next. Where that line meets a tilted terrain more than once, the highest point counts. */
#ifndef TERRANE_QUERY_H
#define TERRANE_QUERY_H

#include "terrane/ground.h"

typedef struct trn_query trn_query;

/* Has room for `count` terrains, each of which is ignored until it is placed. The caller destroys it. */
trn_status trn_query_create(trn_context *context, size_t count, trn_interpolation interpolation,
                            trn_query **query);
void trn_query_destroy(trn_context *context, trn_query *query);

/* Sets one terrain. The ground is borrowed, and the field gives its metres. `matrix` is a column-major 4 x 4
 * from local to world space; with NULL, the field's origin places it. TRN_INVALID_MATRIX unless it is affine
 * and invertible. */
trn_status trn_query_place(trn_context *context, trn_query *query, size_t index, const trn_ground *ground,
                           const trn_field *field, const double *matrix);

/* NaN where there is no ground. */
double trn_query_height(const trn_query *query, double x, double z);

/* The same for each pair of `points` (F32 or F64). `heights` is F64, unless it comes in as an F32 array to
 * reuse. */
trn_status trn_query_heights(trn_context *context, const trn_query *query, trn_array points,
                             trn_array *heights);

typedef struct trn_hit {
  double point[3];
  double normal[3]; /* of unit length, on the terrain's upper side */
  double distance;  /* along a ray */
  size_t terrain;   /* which one answered */
  size_t sample;    /* the index of its nearest sample */
  double height;    /* normalised */
  double at[2];     /* in its samples, along x and z */
} trn_hit;

bool trn_query_surface(const trn_query *query, double x, double z, trn_hit *hit);

/* The nearest hit on any terrain, from either side. `direction` must be finite and not zero; its length is
 * ignored. */
bool trn_query_raycast(const trn_query *query, const double origin[3], const double direction[3],
                       double max_distance, trn_hit *hit);

/* The world height of the water over a point of the surface: the higher of `water` and `sea_level`, which are
 * normalised and -1 for none. NaN unless that lies above the ground. */
double trn_query_water(const trn_query *query, const trn_hit *hit, double water, double sea_level);

#endif
