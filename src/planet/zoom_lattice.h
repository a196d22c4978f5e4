/* Where the lattices lie on the sphere. Coordinates count cells from the centre of a face. They are float64,
 * in which whole numbers are exact at every level. */
#ifndef TERRANE_PLANET_ZOOM_LATTICE_H
#define TERRANE_PLANET_ZOOM_LATTICE_H

#include "base/core.h"
#include "terrane/zoom.h"

enum { TRN_FACES = 6, TRN_ROOT_HALF_FACE = 31 };

typedef struct trn_lattice_point {
  int32_t face;
  double at[2];
} trn_lattice_point;

/* From a coordinate in half faces to the tangent of its angle from the face's centre. It keeps cells within a
 * few percent of equal angles, and needs no trigonometry either way. It holds a little beyond the face too.
 */
static inline double trn_lattice_tangent(double along) {
  return along * sqrt(5 / (8 - 3 * along * along));
}

/* Half faces to a unit of the tangent. */
static inline double trn_lattice_rate(double tangent) {
  double ratio = 8 / (5 + 3 * tangent * tangent);
  return 0.625 * ratio * sqrt(ratio);
}

/* From the axes of a face to those of the planet. */
void trn_lattice_to_planet(int32_t face, const double local[3], double vector[3]);

/* `half` is the level's `trn_zoom_half_face`. */
void trn_lattice_direction(double half, trn_lattice_point point, double direction[3]);
/* On the face that a direction of any length passes through; on an edge, the first of those that meet there.
 */
trn_lattice_point trn_lattice_locate(double half, const double direction[3]);

/* Where points of a face that lie on or beyond its edges are on the faces that own them, to 1/256 of a cell.
 * That rounding makes a point that both lattices have exactly that. */
void trn_lattice_cross(double half, int32_t face, const double *pairs, ptrdiff_t count,
                       trn_lattice_point *points);

/* The lattice point that a sample of a map shows. */
trn_lattice_point trn_lattice_fold(const trn_zoom_frame *frame, int32_t column, int32_t row);

/* Samples of a map's row that show a straight line of one face, or all the same point. */
typedef struct trn_lattice_run {
  trn_lattice_point first, last;
  int32_t count;
} trn_lattice_run;

/* A run that starts at `column`. */
trn_lattice_run trn_lattice_run_from(const trn_zoom_frame *frame, int32_t column, int32_t row);

#endif
