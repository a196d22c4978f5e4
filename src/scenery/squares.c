/* Which squares of cover a camera needs. */
#include "scenery/grove.h"

enum { SMALLEST_SIDE = 8, LARGEST_SIDE = 64, MOST_ACROSS = 2 * TRN_FARTHEST_COVER / LARGEST_SIDE + 1 };

double trn_cover_side(const trn_plant *plant) {
  double side = SMALLEST_SIDE;
  while (side < LARGEST_SIDE && 4 * side < plant->cull) side *= 2;
  return side;
}

/* An orthographic camera may stand far from what it shows. This is where its axis passes the ground. */
static void find_middle(const trn_camera *camera, const trn_box *ground, double middle[3]) {
  memcpy(middle, camera->viewer.position, 3 * sizeof *middle);
  if (!(camera->viewer.span > 0) || camera->matrix_count == 0) return;
  const double *depth = camera->matrices + 2;
  double along = ((ground->min[1] + ground->max[1]) / 2 - middle[1]) / depth[4];
  for (size_t axis = 0; axis < 3 && fabs(along) < 1e30; axis++) middle[axis] += along * depth[4 * axis];
}

static double share_at(double distance, double thin_from) {
  double beyond = distance / thin_from, share = 1;
  while (share > 2 / TRN_THINNEST && beyond * beyond * share / 4 >= TRN_SHRINKING) share /= 4;
  return trn_greater(share, TRN_SHRINKING / TRN_THINNEST);
}

trn_status trn_cover_squares(trn_context *context, const trn_grove *grove, const trn_camera *camera,
                             double detail, const trn_cover_grid *grid, trn_array *squares) {
  const trn_plant *plant = &grove->plant;
  const trn_box *ground = &grid->ground;
  trn_choice choice;
  TRN_TRY(trn_choice_distances(context, plant, camera, detail, &choice));
  double side = grid->side, fixed = choice.fixed_distance, middle[3], first[2];
  double range = trn_lesser(fixed > 0 ? INFINITY : plant->cull, side * (MOST_ACROSS - 1) / 2);
  find_middle(camera, ground, middle);
  for (size_t i = 0; i < 2; i++) first[i] = floor((middle[2 * i] - range - grid->corner[i]) / side);

  double reach = 4 * (plant->shape.sphere + fabs(plant->shape.middle)), found[3 * MOST_ACROSS * MOST_ACROSS];
  int across = trn_min((int32_t)ceil(2 * range / side) + 1, MOST_ACROSS);
  trn_camera unscaled = {camera->viewer, {1, 1, 1}};
  size_t count = 0;
  for (int i = 0; i < across * across; i++) {
    int column = i % across, row = i / across;
    double x = first[TRN_X] + column, z = first[TRN_Z] + row;
    double west = grid->corner[TRN_X] + x * side, north = grid->corner[TRN_Z] + z * side;
    if (west >= ground->max[0] || west + side <= ground->min[0]) continue;
    if (north >= ground->max[2] || north + side <= ground->min[2]) continue;
    trn_box box = {{west - reach, ground->min[1] - reach, north - reach},
                   {west + side + reach, ground->max[1] + reach, north + side + reach}};
    double distance = fixed > 0 ? fixed : trn_camera_distance(&unscaled, &box);
    if (distance >= plant->cull || !trn_camera_sees(camera, &box)) continue;
    memcpy(found + count, (double[]){x, z, share_at(distance, choice.thin_from)}, 3 * sizeof *found);
    count += 3;
  }
  *squares = (trn_array){0};
  return trn_array_store(context, TRN_F64, found, count, squares);
}
