/* Which instance a ray strikes, or a point touches. */
#include "asset/placement.h"
#include "asset/stands.h"
#include "terrane/mesh.h"

/* A scale is a byte, in 32nds. */
static const double SCALE_STEP = 1.0 / 32, GREATEST_SCALE = 8;

static double dot(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3]) {
  for (int i = 0; i < 3; i++) product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static void subtract(const double a[3], const double b[3], double difference[3]) {
  for (int i = 0; i < 3; i++) difference[i] = a[i] - b[i];
}

/* A vector as the prototype of an instance sees it. */
static void unpose(const trn_pose *pose, const double vector[3], double own[3]) {
  for (int i = 0; i < 3; i++) own[i] = dot(pose->axes[i], vector) / pose->scale;
}

static trn_status name(const trn_search *search, trn_strike *strike) {
  trn_moves moves;
  if (!strike->struck) return TRN_OK;
  TRN_TRY(trn_search_moves(search, &moves));
  trn_moves_name(&moves, search->stands->each[strike->instance.stand].label, &strike->instance, 1);
  return TRN_OK;
}

/* ---- Rays ---- */

typedef struct cast {
  trn_search search;
  const double *origin, *direction;
  trn_strike *strike; /* its distance is the farthest that still counts */
  trn_mesh proto;
  double reach;    /* of the prototype from its foot */
  trn_shape shape; /* loaded when its bounds are first met */
} cast;

/* Narrows a span of distances to where a ray is in a box. Returns whether any is left. */
static bool clip(const double origin[3], const double direction[3], const double low[3], const double high[3],
                 double span[2]) {
  for (int i = 0; i < 3; i++) {
    if (direction[i] == 0) {
      if (origin[i] < low[i] || origin[i] > high[i]) return false;
      continue;
    }
    double a = (low[i] - origin[i]) / direction[i], b = (high[i] - origin[i]) / direction[i];
    span[0] = trn_greater(trn_lesser(a, b), span[0]);
    span[1] = trn_lesser(trn_greater(a, b), span[1]);
  }
  return span[0] <= span[1];
}

/* Möller and Trumbore's test. Returns whether any triangle is nearer than the strike, which then has the
 * normal in the prototype's space. */
TRN_KERNEL bool strike_shape(const trn_shape *shape, const double origin[3], const double direction[3],
                             trn_strike *strike) {
  /* So that no ray slips between two triangles. */
  const double margin = 1e-9;
  bool struck = false;
  for (size_t i = 0; i < shape->index_count; i += 3) {
    const float *a = shape->positions + 3 * (size_t)shape->indices[i],
                *b = shape->positions + 3 * (size_t)shape->indices[i + 1],
                *c = shape->positions + 3 * (size_t)shape->indices[i + 2];
    const double corner[3] = {a[0], a[1], a[2]};
    double first[3], second[3], from[3], p[3], q[3];
    subtract((double[]){b[0], b[1], b[2]}, corner, first);
    subtract((double[]){c[0], c[1], c[2]}, corner, second);
    subtract(origin, corner, from);
    cross(direction, second, p);
    double inverse = 1 / dot(first, p), u = dot(from, p) * inverse;
    if (!(u >= -margin && u <= 1 + margin)) continue;
    cross(from, first, q);
    double v = dot(direction, q) * inverse, distance = dot(second, q) * inverse;
    if (!(v >= -margin && u + v <= 1 + margin && distance >= 0 && distance <= strike->distance)) continue;
    double normal[3];
    cross(first, second, normal);
    if (dot(normal, normal) == 0) continue;
    struck = true;
    strike->distance = distance;
    strike->triangle = i / 3;
    memcpy(strike->normal, normal, sizeof normal);
  }
  return struck;
}

static trn_status try_ray(trn_search *search, const double foot[3], const double codes[3],
                          const uint8_t attr[TRN_ATTR_STRIDE]) {
  cast *own = (cast *)search;
  trn_strike *strike = own->strike;
  double from[3], aside[3], reach = own->reach * attr[0] * SCALE_STEP;
  subtract(own->origin, foot, from);
  cross(from, own->direction, aside);
  if (!(dot(aside, aside) < reach * reach * dot(own->direction, own->direction))) return TRN_OK;
  trn_found found = trn_search_found(search, foot, codes, attr);
  trn_pose pose = trn_pose_of(found.record);
  double origin[3], direction[3], span[2] = {0, strike->distance};
  unpose(&pose, from, origin);
  unpose(&pose, own->direction, direction);
  if (!clip(origin, direction, own->proto.min, own->proto.max, span)) return TRN_OK;
  if (own->shape.index_count == 0)
    TRN_TRY(trn_shape_load(search->context, &own->proto, "proto", &own->shape));
  if (!strike_shape(&own->shape, origin, direction, strike)) return TRN_OK;
  double normal[3], side = dot(strike->normal, direction) > 0 ? -1 : 1;
  for (int i = 0; i < 3; i++)
    normal[i] = side * dot((double[]){pose.axes[0][i], pose.axes[1][i], pose.axes[2][i]}, strike->normal);
  trn_normalize(normal);
  memcpy(strike->normal, normal, sizeof normal);
  strike->struck = true;
  strike->instance = found;
  return TRN_OK;
}

/* The box round the feet of the instances that a part of the ray could meet. */
static void box_round(const cast *own, double from, double to, double box[4]) {
  for (size_t axis = 0; axis < 2; axis++) {
    double start = own->origin[2 * axis], way = own->direction[2 * axis];
    double a = start + way * from, b = way == 0 ? start : start + way * to;
    box[axis] = trn_lesser(a, b) - own->reach * GREATEST_SCALE;
    box[axis + 2] = trn_greater(a, b) + own->reach * GREATEST_SCALE;
  }
}

/* Follows the ray over an asset a chunk's width at a time, until it has passed a hit. */
static trn_status march(cast *own, size_t stand) {
  const trn_stands *stands = own->search.stands;
  double low[3], high[3], box[4], span[2] = {0, own->strike->distance}, margin = own->reach * GREATEST_SCALE;
  box_round(own, span[0], span[1], box);
  trn_search_turn_to(&own->search, stand, box);
  if (!stands->field) return trn_search_box(&own->search, box);
  for (int i = 0; i < 3; i++) {
    low[i] = stands->low[i] - margin;
    high[i] = stands->low[i] + stands->extent[i] + margin;
  }
  if (!clip(own->origin, own->direction, low, high, span) || !isfinite(span[1])) return TRN_OK;
  double chunks = 1, length = span[1] - span[0];
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double side = trn_grid_step(&stands->field->grid, axis) * (trn_field_chunk_res(stands->field) - 1);
    chunks = trn_greater(fabs(own->direction[2 * (size_t)axis]) * length / trn_greater(side, margin), chunks);
  }
  int32_t steps = (int32_t)ceil(trn_lesser(chunks, TRN_MAX_SIDE));
  for (int32_t step = 0; step < steps && span[0] + length * step / steps <= own->strike->distance; step++) {
    box_round(own, span[0] + length * step / steps, span[0] + length * (step + 1) / steps, box);
    TRN_TRY(trn_search_box(&own->search, box));
  }
  return TRN_OK;
}

trn_status trn_stands_raycast(trn_context *context, const trn_stands *stands, const double origin[3],
                              const double direction[3], double max_distance, trn_strike *strike) {
  *strike = (trn_strike){.distance = max_distance};
  cast own = {{context, stands, .visit = try_ray}, origin, direction, strike};
  if (stands->field) TRN_TRY(trn_field_check(context, stands->field));
  for (size_t i = 0; i < stands->count; i++) {
    trn_mark mark = context->scratch;
    trn_mesh *proto = &own.proto;
    *proto = stands->each[i].layer.proto;
    proto->uvs = proto->colors = (trn_array){0};
    if (!stands->each[i].is_measured) TRN_TRY(trn_proto_measure(context, proto, "proto"));
    double farthest[3];
    for (int k = 0; k < 3; k++) farthest[k] = trn_greater(fabs(proto->min[k]), fabs(proto->max[k]));
    own.reach = sqrt(dot(farthest, farthest)) * (1 + 1e-6);
    /* A flat prototype's box must not be missed by rounding. */
    for (int k = 0; k < 3; k++) {
      proto->min[k] -= 1e-7 * own.reach;
      proto->max[k] += 1e-7 * own.reach;
    }
    own.shape = (trn_shape){0};
    TRN_TRY(march(&own, i));
    trn_scratch_rewind(context, mark);
  }
  return name(&own.search, strike);
}

trn_status trn_query_strike(trn_context *context, const trn_query *query, size_t index,
                            const trn_stands *stands, const double origin[3], const double direction[3],
                            double max_distance, trn_strike *strike) {
  const trn_placement *terrain = &query->terrains[index];
  const trn_grid *grid = &stands->field->grid;
  const double metres[3] = {trn_grid_step(grid, TRN_X), grid->height, trn_grid_step(grid, TRN_Z)};
  double from[3], local[2][3], normal[3];
  subtract(origin, terrain->corner, from);
  for (int i = 0; i < 3; i++) {
    local[0][i] = stands->low[i] + dot(terrain->to_grid[i], from) * metres[i];
    local[1][i] = dot(terrain->to_grid[i], direction) * metres[i];
  }
  TRN_TRY(trn_stands_raycast(context, stands, local[0], local[1], max_distance, strike));
  if (!strike->struck) return TRN_OK;
  /* Normals transform by the transposed inverse. */
  for (int i = 0; i < 3; i++) normal[i] = strike->normal[i] * metres[i];
  for (int i = 0; i < 3; i++) {
    strike->normal[i] =
        dot((double[]){terrain->to_grid[0][i], terrain->to_grid[1][i], terrain->to_grid[2][i]}, normal);
  }
  trn_normalize(strike->normal);
  return TRN_OK;
}

/* ---- Points ---- */

typedef struct touch {
  trn_search search;
  const double *point;
  double within, reach;
  trn_strike *strike; /* its distance is that of the nearest surface so far */
} touch;

/* How far a point lies beyond the plane of a proxy's faces that it is farthest beyond. */
static double beyond(const trn_collider *collider, const double point[3]) {
  const double root = 0.8660254037844386;
  double x = fabs(point[0]), z = fabs(point[2]);
  double side = collider->kind == TRN_BOX ? trn_greater(x, z) - collider->radius
                                          : trn_greater(root * x + z / 2, z) - root * collider->radius;
  return trn_greater(side, trn_greater(-point[1], point[1] - collider->height));
}

static trn_status try_point(trn_search *search, const double foot[3], const double codes[3],
                            const uint8_t attr[TRN_ATTR_STRIDE]) {
  touch *own = (touch *)search;
  double from[3], point[3], reach = own->reach * attr[0] * SCALE_STEP + own->within;
  subtract(own->point, foot, from);
  if (attr[0] == 0 || dot(from, from) > reach * reach) return TRN_OK;
  trn_found found = trn_search_found(search, foot, codes, attr);
  trn_pose pose = trn_pose_of(found.record);
  unpose(&pose, from, point);
  double metres = beyond(&search->stands->each[search->stand].layer.collider, point) * pose.scale;
  if (metres <= own->within && fabs(metres) < own->strike->distance)
    *own->strike = (trn_strike){true, found, fabs(metres)};
  return TRN_OK;
}

trn_status trn_stands_touch(trn_context *context, const trn_stands *stands, const double point[3],
                            double within, trn_strike *strike) {
  *strike = (trn_strike){.distance = INFINITY};
  touch own = {{context, stands, .visit = try_point}, point, within, 0, strike};
  for (size_t i = 0; i < stands->count; i++) {
    const trn_collider *collider = &stands->each[i].layer.collider;
    if (collider->kind == TRN_NO_COLLIDER) continue;
    TRN_TRY(trn_collider_check(context, collider, "layer"));
    own.reach = sqrt(2 * collider->radius * collider->radius + collider->height * collider->height);
    double margin = own.reach * GREATEST_SCALE + within, x = point[TRN_AT_X], z = point[TRN_AT_Z];
    const double box[4] = {x - margin, z - margin, x + margin, z + margin};
    trn_search_turn_to(&own.search, i, box);
    TRN_TRY(trn_search_box(&own.search, box));
  }
  return name(&own.search, strike);
}
