/* A ray's way through the prisms. Each wall lies in the plane halfway between two centres. */
#include "base/core.h"
#include "planet/bands.h"
#include "planet/hex_sphere.h"
#include "planet/vectors.h"

int32_t trn_body_pick(const trn_body *body, const double origin[3], const double direction[3], bool sea) {
  /* Distances along the ray count from `nearest`, where it passes closest to the body's centre. */
  double along[3], nearest[3], point[3], radius = body->settings.radius;
  trn_direction(direction, along);
  double start = trn_dot(origin, along);
  for (int i = 0; i < 3; i++) nearest[i] = origin[i] - start * along[i];
  double miss = trn_dot(nearest, nearest), end = sqrt(radius * radius - miss), at = trn_greater(start, -end);
  if (!(at <= end)) return -1;
  for (int i = 0; i < 3; i++) point[i] = nearest[i] + at * along[i];
  uint32_t tile = trn_body_tile_at(body, trn_dot(point, point) > 0 ? point : along), neighbors[TRN_MAX_SIDES];
  /* Each step is to a centre that is farther along the ray, so none is visited twice. */
  while (at <= end) {
    double center[3], leave = INFINITY, top = trn_tile_radius(body, tile, sea),
                      reach = sqrt(top * top - miss);
    uint32_t next = tile;
    trn_body_center(body, tile, center);
    for (int32_t i = trn_body_neighbors(body, tile, neighbors); i-- > 0;) {
      double other[3];
      trn_body_center(body, neighbors[i], other);
      double speed = trn_dot(other, along) - trn_dot(center, along);
      double crossing = (trn_dot(center, nearest) - trn_dot(other, nearest)) / speed;
      if (speed > 0 && crossing < leave) leave = crossing, next = neighbors[i];
    }
    if (at <= reach && leave >= -reach) return (int32_t)tile;
    at = leave;
    tile = next;
  }
  return -1;
}
