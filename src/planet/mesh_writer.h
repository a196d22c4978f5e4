/* Hands a mesh to the host in batches, vertex by vertex. */
#ifndef TERRANE_PLANET_MESH_WRITER_H
#define TERRANE_PLANET_MESH_WRITER_H

#include "terrane/mesh.h"

enum { TRN_BODY_ATTRIBUTES = 4, TRN_WRITER_VERTICES = 512, TRN_WRITER_INDICES = 3 * 1024 };

/* What a vertex has besides its position. */
typedef struct trn_finish {
  double normal[3], color[3], uv[2];
} trn_finish;

typedef struct trn_mesh_writer {
  trn_context *context;
  trn_mesh *mesh;
  size_t vertices, indices; /* so far */
  float attributes[TRN_BODY_ATTRIBUTES][3 * TRN_WRITER_VERTICES];
  union {
    uint16_t narrow[TRN_WRITER_INDICES];
    uint32_t wide[TRN_WRITER_INDICES];
  } batch;
} trn_mesh_writer;

/* Makes the arrays. The mesh is complete once exactly so many vertices and triangles have been put. */
trn_status trn_start_mesh(trn_context *context, size_t vertices, size_t triangles, trn_mesh *mesh,
                          trn_mesh_writer *writer);
void trn_put_vertex(trn_mesh_writer *writer, const double direction[3], double radius,
                    const trn_finish *finish);
void trn_put_triangle(trn_mesh_writer *writer, size_t a, size_t b, size_t c);

#endif
