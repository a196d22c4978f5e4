#include "scenery/sight.h"

/* Each plane is the matrix's last row plus or minus another (Gribb and Hartmann, 2001). One without a normal,
 * such as a far plane at infinity, is left as padding. */
static void set_planes(const double *matrix, const double eye[3], trn_frustum *frustum) {
  for (size_t i = 0; i < TRN_PLANES; i++) {
    double plane[4], squared = 0;
    for (size_t k = 0; k < 4; k++) plane[k] = matrix[4 * k + 3] + (i % 2 ? -1 : 1) * matrix[4 * k + i / 2];
    for (size_t axis = 0; axis < 3; axis++) {
      squared += plane[axis] * plane[axis];
      plane[3] += plane[axis] * eye[axis];
    }
    double length = sqrt(squared);
    if (!(fabs(plane[3]) < 1e30 * length)) continue;
    frustum->x[i] = (float)(plane[0] / length);
    frustum->y[i] = (float)(plane[1] / length);
    frustum->z[i] = (float)(plane[2] / length);
    frustum->offset[i] = (float)(plane[3] / length);
  }
}

trn_status trn_sight_of(trn_context *context, const trn_camera *camera, trn_sight *sight) {
  *sight = (trn_sight){.fixed_distance = (float)trn_camera_fixed_distance(camera),
                       .frustum_count = camera->matrix_count + (camera->matrix_count == 0)};
  memcpy(sight->eye, camera->viewer.position, sizeof sight->eye);
  TRN_TRY(TRN_SCRATCH_ZERO(context, sight->frusta, sight->frustum_count));
  for (size_t i = 0; i < camera->matrix_count; i++)
    set_planes(camera->matrices + 16 * i, sight->eye, &sight->frusta[i]);
  return TRN_OK;
}
