/* Answers for one point or one ray. */
#include "asset/placement.h"
#include "terrane/water.h"

static trn_ray ray_in_grid(const trn_placement *terrain, const double origin[3], const double direction[3],
                           double from, double to) {
  trn_ray ray = {.from = from, .to = to};
  for (int row = 0; row < 3; row++) {
    for (int column = 0; column < 3; column++) {
      ray.origin[row] += terrain->to_grid[row][column] * (origin[column] - terrain->corner[column]);
      ray.direction[row] += terrain->to_grid[row][column] * direction[column];
    }
  }
  return ray;
}

/* The world height of one terrain at (x, z), or NaN. batch.c repeats the upright case, operation for
 * operation. */
static double drop_on(const trn_placement *terrain, trn_interpolation interpolation, double x, double z,
                      trn_spot *spot) {
  if (!terrain->ground) return NAN;
  if (!terrain->upright) {
    trn_ray ray =
        ray_in_grid(terrain, (double[]){x, terrain->corner[1], z}, (double[]){0, -1, 0}, -INFINITY, INFINITY);
    return trn_ground_cast(terrain->ground, &ray, interpolation, spot) ? terrain->corner[1] - ray.to : NAN;
  }
  x -= terrain->corner[0];
  z -= terrain->corner[2];
  double grid_x = terrain->to_grid[0][0] * x + terrain->to_grid[0][2] * z;
  double grid_z = terrain->to_grid[2][0] * x + terrain->to_grid[2][2] * z;
  if (!trn_ground_spot(terrain->ground, grid_x, grid_z, interpolation, spot)) return NAN;
  const double *up = terrain->to_world[1];
  return terrain->corner[1] + (up[0] * grid_x + up[2] * grid_z) + up[1] * spot->height;
}

static double drop(const trn_query *query, double x, double z, size_t *terrain, trn_spot *spot) {
  for (*terrain = 0; *terrain < query->count; ++*terrain) {
    double y = drop_on(&query->terrains[*terrain], query->interpolation, x, z, spot);
    if (!isnan(y)) return y;
  }
  return NAN;
}

double trn_query_height(const trn_query *query, double x, double z) {
  size_t terrain;
  trn_spot spot;
  return drop(query, x, z, &terrain, &spot);
}

static void describe(const trn_query *query, const trn_spot *spot, trn_hit *hit) {
  const trn_placement *terrain = &query->terrains[hit->terrain];
  double slope[2];
  trn_ground_slope(terrain->ground, spot, query->interpolation, slope);
  /* Normals transform by the transposed inverse. */
  for (int i = 0; i < 3; i++) {
    hit->normal[i] = terrain->to_grid[1][i] - slope[TRN_X] * terrain->to_grid[0][i] -
                     slope[TRN_Z] * terrain->to_grid[2][i];
  }
  trn_normalize(hit->normal);
  int32_t x = spot->point.x + (spot->point.u >= 0.5), z = spot->point.z + (spot->point.v >= 0.5);
  hit->sample = (size_t)z * trn_rect_width(terrain->ground->view.rect) + (size_t)x;
  hit->height = spot->height;
  hit->at[TRN_X] = spot->point.x + spot->point.u;
  hit->at[TRN_Z] = spot->point.z + spot->point.v;
}

bool trn_query_surface(const trn_query *query, double x, double z, trn_hit *hit) {
  trn_spot spot = {0};
  size_t terrain;
  double y = drop(query, x, z, &terrain, &spot);
  if (isnan(y)) return false;
  *hit = (trn_hit){.point = {x, y, z}, .terrain = terrain};
  describe(query, &spot, hit);
  return true;
}

bool trn_query_raycast(const trn_query *query, const double origin[3], const double direction[3],
                       double max_distance, trn_hit *hit) {
  /* Scaled first, so that the squares neither overflow nor vanish. */
  double longest = trn_greater(trn_greater(fabs(direction[0]), fabs(direction[1])), fabs(direction[2]));
  double unit[3] = {direction[0] / longest, direction[1] / longest, direction[2] / longest};
  trn_normalize(unit);

  trn_spot nearest;
  bool found = false;
  hit->distance = max_distance;
  for (size_t i = 0; i < query->count; i++) {
    const trn_placement *terrain = &query->terrains[i];
    if (!terrain->ground) continue;
    trn_spot spot;
    trn_ray ray = ray_in_grid(terrain, origin, unit, 0, hit->distance);
    if (!trn_ground_cast(terrain->ground, &ray, query->interpolation, &spot)) continue;
    if (found && ray.to >= hit->distance) continue;
    found = true;
    nearest = spot;
    hit->terrain = i;
    hit->distance = ray.to;
  }
  if (!found) return false;
  for (int i = 0; i < 3; i++) hit->point[i] = origin[i] + hit->distance * unit[i];
  describe(query, &nearest, hit);
  return true;
}

double trn_query_water(const trn_query *query, const trn_hit *hit, double water, double sea_level) {
  double level = trn_water_level(water, sea_level);
  if (!(level > hit->height)) return NAN;
  /* The level is a plane of the terrain; this is how fast the vertical line climbs through such planes. */
  double climb = query->terrains[hit->terrain].to_grid[1][1];
  return climb == 0 ? NAN : hit->point[1] + (level - hit->height) / climb;
}
