/* What is worked out once from a layer's meshes. */
#include "terrane/vegetation.h"

#include "asset/layer.h"

enum { VERTICES_A_DRAW = 2048 };

trn_status trn_plant_measure(trn_context *context, const trn_mesh *meshes, size_t count,
                             trn_plant_shape *shape) {
  trn_mark mark = context->scratch;
  trn_shape *loaded;
  TRN_TRY(TRN_SCRATCH(context, loaded, count));
  double low = INFINITY, high = -INFINITY, radius = 0, sphere = 0, spread = 0, vertices = 0;
  for (size_t i = 0; i < count; i++) {
    TRN_TRY(trn_shape_load(context, &meshes[i], "proto", &loaded[i]));
    for (size_t k = 0; k < loaded[i].vertices; k++) {
      low = trn_lesser(loaded[i].positions[3 * k + 1], low);
      high = trn_greater(loaded[i].positions[3 * k + 1], high);
    }
  }
  if (low > high) low = high = 0;
  for (size_t i = 0; i < count; i++) {
    for (size_t k = 0; k < loaded[i].vertices; k++) {
      const float *at = loaded[i].positions + 3 * k;
      double out = (double)at[0] * at[0] + (double)at[2] * at[2], up = at[1] - (low + high) / 2;
      radius = trn_greater(out, radius);
      spread += out;
      vertices++;
      sphere = trn_greater(out + up * up, sphere);
    }
  }
  /* The mean square of the distances within a disc is half that of its rim. */
  double width = 2 * sqrt(trn_lesser(2 * spread / trn_greater(vertices, 1), radius));
  *shape = (trn_plant_shape){sqrt(radius), (low + high) / 2, (high - low) / 2, sqrt(sphere), width};
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

static trn_status repeat_values(trn_context *context, const float *values, size_t width, const uint32_t *used,
                                size_t vertices, size_t copies, trn_array *array) {
  if (!values) return TRN_OK;
  float *all;
  size_t each = width * vertices;
  TRN_TRY(TRN_SCRATCH(context, all, each * copies));
  for (size_t i = 0; i < vertices; i++)
    memcpy(all + width * i, values + width * used[i], width * sizeof *all);
  for (size_t copy = 1; copy < copies; copy++) memcpy(all + each * copy, all, each * sizeof *all);
  return trn_array_store(context, TRN_F32, all, each * copies, array);
}

trn_status trn_mesh_repeat(trn_context *context, const trn_mesh *mesh, size_t first, size_t triangles,
                           trn_mesh *repeated, size_t *copies) {
  trn_shape shape;
  TRN_TRY(trn_shape_load(context, mesh, "proto", &shape));
  if (first > shape.index_count / 3 || triangles > shape.index_count / 3 - first) {
    return TRN_REFUSE(context, TRN_LENGTH_MISMATCH, "parts", "must have the %zu triangles of their mesh.",
                      shape.index_count / 3);
  }
  /* `numbers` has each vertex's new number, plus one. */
  uint32_t *numbers, *used, *indices, *own = shape.indices + 3 * first, vertices = 0;
  size_t corners = 3 * triangles;
  TRN_TRY(TRN_SCRATCH_ZERO(context, numbers, shape.vertices));
  TRN_TRY(TRN_SCRATCH(context, used, shape.vertices));
  for (size_t i = 0; i < corners; i++) {
    if (numbers[own[i]] > 0) continue;
    used[vertices] = own[i];
    numbers[own[i]] = ++vertices;
  }
  /* A mesh with many triangles on few vertices is large already. */
  size_t size = vertices > triangles / 2 ? vertices : triangles / 2;
  *copies = size > 0 && size < VERTICES_A_DRAW ? VERTICES_A_DRAW / size : 1;
  TRN_TRY(TRN_SCRATCH(context, indices, corners * *copies));
  bool is_narrow = vertices * *copies <= UINT16_MAX;
  for (size_t i = 0; i < corners * *copies; i++) {
    uint32_t index = numbers[own[i % corners]] - 1 + (uint32_t)(i / corners) * vertices;
    size_t bytes = is_narrow ? sizeof(uint16_t) : sizeof index;
    memcpy((uint8_t *)indices + bytes * i, &index, bytes);
  }
  *repeated = (trn_mesh){0};
  TRN_TRY(trn_array_store(context, is_narrow ? TRN_U16 : TRN_U32, indices, corners * *copies,
                          &repeated->indices));
  TRN_TRY(repeat_values(context, shape.positions, 3, used, vertices, *copies, &repeated->positions));
  TRN_TRY(repeat_values(context, shape.normals, 3, used, vertices, *copies, &repeated->normals));
  TRN_TRY(repeat_values(context, shape.uvs, 2, used, vertices, *copies, &repeated->uvs));
  TRN_TRY(repeat_values(context, shape.colors, 3, used, vertices, *copies, &repeated->colors));
  return trn_proto_measure(context, repeated, "proto");
}
