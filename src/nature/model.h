/* Vectors, and a small mesh that is built a sheet of vertices at a time. */
#ifndef TERRANE_NATURE_MODEL_H
#define TERRANE_NATURE_MODEL_H

#include "nature/dice.h"
#include "terrane/nature.h"

typedef struct vec {
  float x, y, z;
} vec;

static const vec VEC_UP = {0, 1, 0};

static inline vec vec_scaled(vec a, float by) {
  return (vec){a.x * by, a.y * by, a.z * by};
}
/* a + b × by */
static inline vec vec_add(vec a, vec b, float by) {
  return (vec){a.x + b.x * by, a.y + b.y * by, a.z + b.z * by};
}
static inline vec vec_mix(vec a, vec b, float share) {
  return vec_add(a, vec_add(b, a, -1), share);
}
static inline float vec_dot(vec a, vec b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline vec vec_cross(vec a, vec b) {
  return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/* Up, for a vector of no length. */
static inline vec vec_unit(vec a) {
  float square = vec_dot(a, a);
  return square > 1e-20F ? vec_scaled(a, 1 / sqrtf(square)) : VEC_UP;
}
/* A point in the cube from -1 to 1, from three dice. */
static inline vec vec_rolled(const float *dice) {
  return (vec){trn_signed(dice[0]), trn_signed(dice[1]), trn_signed(dice[2])};
}

typedef struct trn_model_vertex {
  vec position, normal, color;
  float uv[2];
} trn_model_vertex;

/* No table of plants.c comes near it, whatever the seed. */
enum { TRN_MODEL_VERTICES = 1 << 13 };

typedef struct trn_model_maker {
  size_t vertex_count, index_count;
  vec positions[TRN_MODEL_VERTICES], normals[TRN_MODEL_VERTICES], colors[TRN_MODEL_VERTICES];
  float uvs[TRN_MODEL_VERTICES][2];
  uint16_t indices[6 * TRN_MODEL_VERTICES];
} trn_model_maker;

void trn_model_add(trn_model_maker *model, trn_model_vertex vertex);
/* Joins the last `rows` of `columns` vertices. From its front, the columns run to the right and the rows up.
 */
void trn_model_join(trn_model_maker *model, int32_t columns, int32_t rows);
trn_status trn_model_store(trn_context *context, const trn_model_maker *model, trn_mesh *mesh);

#endif
