/* The icosahedron is two poles and a zigzag of ten vertices, the even ones in the north. Its faces pair up
 * into ten rhombi. Rhombus r has a lattice of places (a, b), from (0, 0) at vertex r: (f, 0) is the nearer
 * pole, (0, f) vertex r + 1 and (f, f) vertex r + 2. It owns the places under f, which are numbered row by
 * row. */
#include "planet/hex_sphere.h"

#include "base/core.h"
#include "base/portable_math.h"
#include "planet/vectors.h"

enum { RHOMBI = 10, NORTH = RHOMBI, SOUTH, VERTICES };

/* The angle between the ends of an edge, in turns: atan 2. */
static const double EDGE_TURNS = 0.17620819117478337;

static void find_vertices(double vertices[VERTICES][3]) {
  /* The sines and cosines of 0, 36, 72, 108 and 144 degrees, times the zigzag's radius of 2 / sqrt 5. */
  static const double ring[5][2] = {{0, 0.8944271909999159},
                                    {0.5257311121191336, 0.7236067977499789},
                                    {0.8506508083520399, 0.276393202250021},
                                    {0.8506508083520399, -0.276393202250021},
                                    {0.5257311121191336, -0.7236067977499789}};
  for (int i = 0; i < VERTICES; i++) {
    double across = i >= RHOMBI ? 0 : i < 5 ? 1 : -1;
    vertices[i][0] = across * ring[i % 5][0];
    vertices[i][1] = (i % 2 ? -1 : 1) * (i >= RHOMBI ? 1 : 0.4472135954999579);
    vertices[i][2] = across * ring[i % 5][1];
  }
}

/* The face of a rhombus where a > b, or the other: its vertices at (0, 0), at its side, and at (f, f). */
static void find_face(double vertices[VERTICES][3], int32_t rhombus, bool polar, const double *face[3]) {
  face[0] = vertices[rhombus];
  face[1] = vertices[polar ? NORTH + rhombus % 2 : (rhombus + 1) % RHOMBI];
  face[2] = vertices[(rhombus + 2) % RHOMBI];
}

/* a and b may be -1 or f, though not both -1. */
static uint32_t tile_of(const trn_body *body, int32_t rhombus, int32_t a, int32_t b) {
  int32_t f = body->settings.subdivisions, turn = 0, row = a, column = b;
  if (a == f && b == 0) return rhombus % 2 ? body->tile_count - 1 : 0;
  if (a == f)
    turn = 2, row = f - b, column = 0;
  else if (b == f)
    turn = 1, row = 0, column = a;
  else if (b < 0)
    turn = RHOMBI - 2, row = f - 1, column = f - 1 - a;
  else if (a < 0)
    turn = RHOMBI - 1, row = b, column = f - 1;
  return (uint32_t)(1 + ((rhombus + turn) % RHOMBI * f + row) * f + column);
}

void trn_place_centers(trn_body *body) {
  int32_t f = body->settings.subdivisions;
  /* Weighting a face's vertices by sines spaces the centres evenly along each edge, and nearly so between. */
  double vertices[VERTICES][3], sines[TRN_MAX_SUBDIVISIONS + 1], cosine;
  for (int32_t i = 0; i <= f; i++) trn_sine_cosine(EDGE_TURNS * i / f, &sines[i], &cosine);
  find_vertices(vertices);
  for (int32_t rhombus = 0; rhombus < RHOMBI; rhombus++) {
    for (int32_t a = 0; a <= f; a++) {
      /* The last row holds only the pole. */
      for (int32_t b = 0; b < (a < f ? f : 1); b++) {
        const double *face[3];
        int32_t more = trn_max(a, b), less = trn_min(a, b);
        double point[3];
        find_face(vertices, rhombus, a > b, face);
        for (int i = 0; i < 3; i++)
          point[i] =
              sines[f - more] * face[0][i] + sines[more - less] * face[1][i] + sines[less] * face[2][i];
        trn_direction(point, point);
        float *center = body->centers + 3 * (size_t)tile_of(body, rhombus, a, b);
        for (int i = 0; i < 3; i++) center[i] = (float)point[i];
      }
    }
  }
}

void trn_body_center(const trn_body *body, uint32_t tile, double center[3]) {
  const float *stored = body->centers + 3 * (size_t)tile;
  trn_direction((double[]){stored[0], stored[1], stored[2]}, center);
}

int32_t trn_body_neighbors(const trn_body *body, uint32_t tile, uint32_t neighbors[TRN_MAX_SIDES]) {
  /* Counter-clockwise in the south, whose rhombi mirror those of the north. The last is the one that a
   * pentagon lacks. */
  static const int32_t steps[TRN_MAX_SIDES][2] = {{0, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}};
  int32_t f = body->settings.subdivisions, place = (int32_t)tile - 1;
  if (tile == 0 || tile == body->tile_count - 1) {
    for (int32_t i = 0; i < 5; i++) neighbors[i] = tile_of(body, tile == 0 ? 2 * i : 9 - 2 * i, f - 1, 0);
    return 5;
  }
  int32_t rhombus = place / (f * f), a = place / f % f, b = place % f, sides = a + b > 0 ? 6 : 5;
  for (int32_t i = 0; i < sides; i++)
    neighbors[rhombus % 2 ? i : sides - 1 - i] = tile_of(body, rhombus, a + steps[i][0], b + steps[i][1]);
  return sides;
}

int32_t trn_body_corners(const trn_body *body, uint32_t tile, double corners[TRN_MAX_SIDES][3]) {
  uint32_t tiles[TRN_MAX_SIDES + 1];
  double centers[TRN_MAX_SIDES + 1][3];
  int32_t sides = trn_body_neighbors(body, tile, tiles);
  tiles[sides] = tile;
  for (int32_t i = 0; i <= sides; i++) trn_body_center(body, tiles[i], centers[i]);
  for (int32_t i = 0; i < sides; i++) {
    /* Each of the three tiles starts from the one with the least number, and so rounds alike. */
    int32_t three[3] = {sides, i, (i + 1) % sides}, first = 0;
    for (int32_t k = 1; k < 3; k++) first = tiles[three[k]] < tiles[three[first]] ? k : first;
    trn_triangle_normal(centers[three[first]], centers[three[(first + 1) % 3]],
                        centers[three[(first + 2) % 3]], corners[i]);
  }
  return sides;
}

/* Within a few tiles. */
static uint32_t guess_tile(const trn_body *body, const double direction[3]) {
  double vertices[VERTICES][3], weights[3], total = 0, best = -INFINITY;
  const double *face[3];
  int32_t nearest = 0;
  find_vertices(vertices);
  for (int32_t i = 0; i < 2 * RHOMBI; i++) {
    find_face(vertices, i / 2, i % 2, face);
    double nearness = 0;
    for (int k = 0; k < 3; k++) nearness += trn_dot(face[k], direction);
    if (nearness > best) best = nearness, nearest = i;
  }
  find_face(vertices, nearest / 2, nearest % 2, face);
  for (int k = 0; k < 3; k++) {
    double normal[3];
    trn_cross(face[(k + 1) % 3], face[(k + 2) % 3], normal);
    double weight = fabs(trn_dot(normal, direction));
    /* Roughly undoes the sines. */
    total += weights[k] = weight * (1 + 0.33 * weight * weight);
  }
  int32_t f = body->settings.subdivisions;
  int32_t more = trn_min((int32_t)(f * (1 - weights[0] / total)), f - 1);
  int32_t less = trn_min((int32_t)(f * weights[2] / total), more);
  return tile_of(body, nearest / 2, nearest % 2 ? more : less, nearest % 2 ? less : more);
}

static double squared_distance(const trn_body *body, uint32_t tile, const double point[3]) {
  const float *center = body->centers + 3 * (size_t)tile;
  double offset[3] = {center[0] - point[0], center[1] - point[1], center[2] - point[2]};
  return trn_dot(offset, offset);
}

uint32_t trn_body_tile_at(const trn_body *body, const double direction[3]) {
  double point[3];
  trn_direction(direction, point);
  uint32_t best = guess_tile(body, point), tile, neighbors[TRN_MAX_SIDES];
  double least = squared_distance(body, best, point);
  /* Among Voronoi cells, any but the nearest has a nearer neighbour. */
  do {
    tile = best;
    for (int32_t i = trn_body_neighbors(body, tile, neighbors); i-- > 0;) {
      double distance = squared_distance(body, neighbors[i], point);
      if (distance < least) least = distance, best = neighbors[i];
    }
  } while (best != tile);
  return tile;
}
