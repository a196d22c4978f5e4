#include "nature/model.h"

void trn_model_add(trn_model_maker *model, trn_model_vertex vertex) {
  size_t at = model->vertex_count++;
  model->positions[at] = vertex.position;
  model->normals[at] = vec_unit(vertex.normal);
  model->colors[at] = vertex.color;
  memcpy(model->uvs[at], vertex.uv, sizeof vertex.uv);
}

void trn_model_join(trn_model_maker *model, int32_t columns, int32_t rows) {
  int32_t first = (int32_t)model->vertex_count - columns * rows;
  const int32_t corners[] = {0, 1, columns + 1, 0, columns + 1, columns};
  for (int32_t cell = 0; cell < columns * (rows - 1); cell++) {
    for (int i = 0; i < 6 && cell % columns < columns - 1; i++)
      model->indices[model->index_count++] = (uint16_t)(first + cell + corners[i]);
  }
}

trn_status trn_model_store(trn_context *context, const trn_model_maker *model, trn_mesh *mesh) {
  size_t count = model->vertex_count;
  *mesh = (trn_mesh){.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
  for (size_t i = 0; i < count; i++) {
    const double at[] = {model->positions[i].x, model->positions[i].y, model->positions[i].z};
    for (int axis = 0; axis < 3; axis++) {
      mesh->min[axis] = trn_lesser(mesh->min[axis], at[axis]);
      mesh->max[axis] = trn_greater(mesh->max[axis], at[axis]);
    }
  }
  TRN_TRY(trn_array_store(context, TRN_F32, model->positions, 3 * count, &mesh->positions));
  TRN_TRY(trn_array_store(context, TRN_F32, model->normals, 3 * count, &mesh->normals));
  TRN_TRY(trn_array_store(context, TRN_F32, model->colors, 3 * count, &mesh->colors));
  TRN_TRY(trn_array_store(context, TRN_F32, model->uvs, 2 * count, &mesh->uvs));
  return trn_array_store(context, TRN_U16, model->indices, model->index_count, &mesh->indices);
}
