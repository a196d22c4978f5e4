#include "planet/zoom_lattice.h"

#include "base/simd.h"

/* Seen from outside, with rows that run east and columns that run south wherever those are defined. */
const double TRN_ZOOM_FACES[TRN_FACES][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
};

double trn_zoom_half_face(int32_t level) {
  return (double)((int64_t)TRN_ROOT_HALF_FACE << level);
}

void trn_lattice_to_planet(int32_t face, const double local[3], double vector[3]) {
  const double(*axes)[3] = TRN_ZOOM_FACES[face];
  for (int i = 0; i < 3; i++)
    vector[i] = local[0] * axes[0][i] + local[1] * axes[1][i] + local[2] * axes[2][i];
}

void trn_lattice_direction(double half, trn_lattice_point point, double direction[3]) {
  double local[3] = {trn_lattice_tangent(point.at[0] / half), trn_lattice_tangent(point.at[1] / half), 1};
  trn_lattice_to_planet(point.face, local, direction);
  trn_normalize(direction);
}

/* The face that a vector points at, and the vector's parts along that face. Returns its part outwards. */
static double split(const double vector[3], trn_lattice_point *point) {
  ptrdiff_t major = fabs(vector[1]) > fabs(vector[0]);
  if (fabs(vector[2]) > fabs(vector[major])) major = 2;
  point->face = 2 * (int32_t)major + (vector[major] < 0);
  for (int axis = 0; axis < 2; axis++) {
    const double *along = TRN_ZOOM_FACES[point->face][axis];
    point->at[axis] = vector[0] * along[0] + vector[1] * along[1] + vector[2] * along[2];
  }
  return fabs(vector[major]);
}

/* The inverse of `trn_lattice_tangent` for both coordinates, in cells, and kept on the face. */
TRN_INLINE v128 cells_of(double half, v128 tangents) {
  v128 stretch = v_sqrt_f64(
      v_div_f64(v_f64(8), v_add_f64(v_f64(5), v_mul_f64(v_mul_f64(v_f64(3), tangents), tangents))));
  return v_mul_f64(v_f64(half), v_max_f64(v_f64(-1), v_min_f64(v_f64(1), v_mul_f64(tangents, stretch))));
}

trn_lattice_point trn_lattice_locate(double half, const double direction[3]) {
  trn_lattice_point point;
  v128 outwards = v_f64(split(direction, &point));
  v_store(point.at, cells_of(half, v_div_f64(v_load(point.at), outwards)));
  return point;
}

/* In three passes, so that the processor overlaps the points of each. */
void trn_lattice_cross(double half, int32_t face, const double *pairs, ptrdiff_t count,
                       trn_lattice_point *points) {
  for (ptrdiff_t i = 0; i < count; i++) {
    /* `trn_lattice_tangent` of both. */
    v128 along = v_div_f64(v_load(pairs + 2 * i), v_f64(half));
    v128 room = v_sub_f64(v_f64(8), v_mul_f64(v_mul_f64(v_f64(3), along), along));
    v_store(points[i].at, v_mul_f64(along, v_sqrt_f64(v_div_f64(v_f64(5), room))));
  }
  for (trn_lattice_point *point = points; point < points + count; point++) {
    double vector[3];
    trn_lattice_to_planet(face, (double[]){point->at[0], point->at[1], 1}, vector);
    double outwards = split(vector, point);
    for (int axis = 0; axis < 2; axis++) point->at[axis] /= outwards;
  }
  for (trn_lattice_point *point = points; point < points + count; point++) {
    v128 fine = v_floor_f64(v_add_f64(v_mul_f64(cells_of(half, v_load(point->at)), v_f64(256)), v_f64(0.5)));
    v_store(point->at, v_mul_f64(fine, v_f64(1.0 / 256)));
  }
}

/* The map is wrapped round the cube like paper round a parcel. What overhangs at a corner is gathered into
 * the edge that starts there, and the four flaps meet on the diagonals of the far face. */
trn_lattice_point trn_lattice_fold(const trn_zoom_frame *frame, int32_t column, int32_t row) {
  trn_lattice_point point = {frame->face, {frame->x + column, frame->z + row}};
  double half = trn_zoom_half_face(frame->level);
  double farthest = trn_greater(fabs(point.at[0]), fabs(point.at[1]));
  if (farthest <= half) return point;
  double limit = trn_greater(trn_lesser(half, 4 * half - farthest), 0), local[3], vector[3];
  for (int axis = 0; axis < 2; axis++) local[axis] = trn_greater(trn_lesser(point.at[axis], limit), -limit);
  local[2] = trn_greater(2 * half - farthest, -half);
  trn_lattice_to_planet(frame->face, local, vector);
  split(vector, &point);
  return point;
}

/* A sample on a crease is a run by itself, as it may be another face's than those on either side. */
trn_lattice_run trn_lattice_run_from(const trn_zoom_frame *frame, int32_t column, int32_t row) {
  double half = trn_zoom_half_face(frame->level), x = frame->x + column, z = fabs(frame->z + row);
  double creases[] = {half, trn_greater(z, half), 3 * half, 4 * half, 4 * half - z},
         count = TRN_ZOOM_SIDE - column;
  for (int i = 0; i < 10; i++) {
    double ahead = (i & 1 ? creases[i / 2] : -creases[i / 2]) - x;
    if (ahead >= 0) count = trn_lesser(trn_greater(ahead, 1), count);
  }
  trn_lattice_point first = trn_lattice_fold(frame, column, row);
  return (trn_lattice_run){
      first, count > 1 ? trn_lattice_fold(frame, column + (int32_t)count - 1, row) : first, (int32_t)count};
}
