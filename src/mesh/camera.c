#include "terrane/camera.h"

#include "base/core.h"
#include "base/portable_math.h"

/* How far a camera with a 60 degree field of view stands from what is one metre high in its view. */
static const double DISTANCE_PER_VIEW_HEIGHT = 0.866;

double trn_viewer_spread(const trn_viewer *viewer) {
  double sine, cosine;
  trn_sine_cosine(viewer->span > 0 ? 0 : viewer->fov / 720, &sine, &cosine);
  return viewer->error_share * 2 * sine / cosine;
}

/* Each plane of the frustum is the matrix's last row plus or minus another (Gribb and Hartmann, 2001). */
static bool is_in_frustum(const double *matrix, const trn_box *box) {
  for (size_t plane = 0; plane < 6; plane++) {
    const double *row = matrix + plane / 2;
    double sign = plane % 2 ? -1 : 1, inside = matrix[15] + sign * row[12];
    for (size_t axis = 0; axis < 3; axis++) {
      double normal = matrix[4 * axis + 3] + sign * row[4 * axis];
      inside += normal * (normal > 0 ? box->max : box->min)[axis];
    }
    if (inside < 0) return false;
  }
  return true;
}

bool trn_camera_sees(const trn_camera *camera, const trn_box *box) {
  for (size_t axis = 0; axis < 3; axis++)
    if (box->min[axis] > box->max[axis]) return false;
  for (size_t i = 0; i < camera->matrix_count; i++)
    if (is_in_frustum(camera->matrices + 16 * i, box)) return true;
  return camera->matrix_count == 0;
}

static double distance_between(const double point[3], const trn_box *box, const double scale[3]) {
  double squared = 0;
  for (size_t axis = 0; axis < 3; axis++) {
    double beyond = trn_greater(trn_greater(box->min[axis] - point[axis], point[axis] - box->max[axis]), 0);
    squared += (beyond * scale[axis]) * (beyond * scale[axis]);
  }
  return sqrt(squared);
}

double trn_camera_distance(const trn_camera *camera, const trn_box *box) {
  return distance_between(camera->viewer.position, box, camera->scale);
}

double trn_camera_fixed_distance(const trn_camera *camera) {
  return DISTANCE_PER_VIEW_HEIGHT * camera->viewer.span / trn_greater(camera->scale[0], camera->scale[2]);
}

/* A quarter as many at twice the distance cover as much of the screen. */
static double share_of(const trn_camera *camera, const trn_box *box, double fade) {
  if (!trn_camera_sees(camera, box)) return 0;
  if (!(fade > 0)) return 1;
  const trn_viewer *viewer = &camera->viewer;
  double distance = viewer->span > 0 ? trn_camera_fixed_distance(camera)
                                     : distance_between(viewer->position, box, (double[]){1, 1, 1});
  return 1 / trn_lesser(trn_greater(4 * (distance / fade) * (distance / fade), 1), 16);
}

trn_status trn_camera_shares(trn_context *context, const trn_camera *camera, trn_array boxes, double fade,
                             trn_array *shares) {
  size_t count = (boxes.length + 5) / 6;
  trn_box *each;
  double *found;
  TRN_TRY(trn_array_expect(context, "boxes", boxes, count, 6, "item"));
  TRN_TRY(trn_array_load(context, boxes, &each));
  TRN_TRY(TRN_SCRATCH(context, found, count));
  for (size_t i = 0; i < count; i++) found[i] = share_of(camera, &each[i], fade);
  *shares = (trn_array){0};
  return trn_array_store(context, TRN_F64, found, count, shares);
}
