#include "planet/mesh_writer.h"

#include "mesh/build.h"

static const size_t WIDTHS[TRN_BODY_ATTRIBUTES] = {3, 3, 3, 2};

static trn_array *attribute(trn_mesh *mesh, int index) {
  return (trn_array *[]){&mesh->positions, &mesh->normals, &mesh->colors, &mesh->uvs}[index];
}

trn_status trn_start_mesh(trn_context *context, size_t vertices, size_t triangles, trn_mesh *mesh,
                          trn_mesh_writer *writer) {
  *writer = (trn_mesh_writer){context, mesh};
  mesh->morph = mesh->weights = (trn_array){0};
  for (int i = 0; i < 3; i++) mesh->min[i] = INFINITY, mesh->max[i] = -INFINITY;
  for (int i = 0; i < TRN_BODY_ATTRIBUTES; i++)
    TRN_TRY(trn_array_create(context, TRN_F32, WIDTHS[i] * vertices, attribute(mesh, i)));
  return trn_array_create(context, trn_index_type(vertices), 3 * triangles, &mesh->indices);
}

void trn_put_vertex(trn_mesh_writer *writer, const double direction[3], double radius,
                    const trn_finish *finish) {
  trn_mesh *mesh = writer->mesh;
  size_t held = writer->vertices++ % TRN_WRITER_VERTICES;
  for (size_t i = 0; i < 3; i++) {
    float position = writer->attributes[0][3 * held + i] = (float)(direction[i] * radius);
    mesh->min[i] = trn_lesser(position, mesh->min[i]);
    mesh->max[i] = trn_greater(position, mesh->max[i]);
    writer->attributes[1][3 * held + i] = (float)finish->normal[i];
    writer->attributes[2][3 * held + i] = (float)finish->color[i];
    if (i < 2) writer->attributes[3][2 * held + i] = (float)finish->uv[i];
  }
  if (++held < TRN_WRITER_VERTICES && 3 * writer->vertices < mesh->positions.length) return;
  for (int i = 0; i < TRN_BODY_ATTRIBUTES; i++) {
    trn_array_write(writer->context, *attribute(mesh, i), WIDTHS[i] * (writer->vertices - held),
                    WIDTHS[i] * held, writer->attributes[i]);
  }
}

void trn_put_triangle(trn_mesh_writer *writer, size_t a, size_t b, size_t c) {
  trn_array indices = writer->mesh->indices;
  size_t held = writer->indices % TRN_WRITER_INDICES, corners[3] = {a, b, c};
  for (int i = 0; i < 3; i++, held++) {
    if (indices.type == TRN_U16)
      writer->batch.narrow[held] = (uint16_t)corners[i];
    else
      writer->batch.wide[held] = (uint32_t)corners[i];
  }
  writer->indices += 3;
  if (held == TRN_WRITER_INDICES || writer->indices == indices.length)
    trn_array_write(writer->context, indices, writer->indices - held, held, &writer->batch);
}
