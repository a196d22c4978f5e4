/* Meshes a ground's chunks without copies, and chooses their levels for a camera.
 *
 * Vertices are built in the mesher's own memory, from the ground's. Triangles are asked for apart, because
 * all chunks of one shape have the same. The terrain's space is that of a query: the field lies at its
 * origin, or else is centred. */
#ifndef TERRANE_MESHER_H
#define TERRANE_MESHER_H

#include "terrane/camera.h"
#include "terrane/ground.h"
#include "terrane/mesh.h"

typedef struct trn_mesher trn_mesher;

/* The ground is borrowed. The field, of which it is a copy, gives its metres and `chunk_res`; that is
 * TRN_DEFAULT_CHUNK_RES if it is not stated. The caller destroys it. */
trn_status trn_mesher_create(trn_context *context, const trn_ground *ground, const trn_field *field,
                             trn_mesher **mesher);
void trn_mesher_destroy(trn_context *context, trn_mesher *mesher);

/* How many levels `trn_mesher_select` chooses from. The coarsest has about 4 x 4 cells. */
int32_t trn_mesher_levels(const trn_mesher *mesher);

/* Tells it that a rect of the ground has been updated. The chunks whose meshes that can change get
 * `revision`. */
void trn_mesher_invalidate(trn_mesher *mesher, trn_rect rect, double revision);

enum { TRN_MOST_GROUP_SIDE = 4 };

/* A square of chunks that is meshed as one. It ends at the terrain's edges. */
typedef struct trn_chunk_group {
  int32_t chunk[2]; /* its north-western */
  int32_t side;     /* from 1, for that chunk alone, to TRN_MOST_GROUP_SIDE */
} trn_chunk_group;

/* Chunks whose meshes have the same `vertices` and no holes have the same triangles, if both have skirts or
 * neither has. */
typedef struct trn_chunk_shape {
  int32_t vertices[2]; /* along x and z, without skirts */
  double holes;        /* 0 if the chunk has none; otherwise a hash of where they are */
  double revision;     /* 0 at first; of a group, its chunks' greatest */
} trn_chunk_shape;

/* It allocates nothing. TRN_OUT_OF_RANGE if there is no such group or level, here and below. */
trn_status trn_mesher_shape(trn_context *context, trn_mesher *mesher, trn_chunk_group group, int32_t level,
                            trn_chunk_shape *shape);

typedef struct trn_mesher_style {
  int32_t level;
  /* A skirt on each of the four edges, as deep as any crack that morphing or a neighbour's level can open,
   * and TRN_SKIRT_MARGIN. On the terrain's outer edges it has no depth. */
  bool skirts;
  bool compact; /* `heights` and `packed_normals` in place of `positions` and `normals` */
  bool uvs, targets;
  trn_array colors;           /* as in `trn_chunk_style` */
  const trn_surface *surface; /* likewise */
  bool alpha;                 /* whether each colour has a fourth value, 1 */
} trn_mesher_style;

/* As in a `trn_mesh`. Each is NULL unless the style asks for it. */
typedef struct trn_vertices {
  float *positions, *normals, *uvs, *colors, *weights;
  float *heights; /* 1 a vertex: its y */
  /* 2 a vertex: 127 (x + z) and 127 (x - z), rounded, of the normal scaled so that |x| + y + |z| is 1. */
  int8_t *packed_normals;
} trn_vertices;

/* Its arrays last until the mesher next builds, or is destroyed. */
typedef struct trn_lent_mesh {
  size_t count; /* of vertices: row by row, and then a row for each skirt, by trn_edge */
  trn_vertices own;
  trn_vertices targets; /* what the next level shows at each vertex; without uvs */
  double origin[2];     /* the x and z, in the terrain's space, that the vertices are relative to */
  double step[2];       /* metres between vertices; the last step may be shorter */
  trn_box bounds;       /* relative to the origin */
} trn_lent_mesh;

/* After a failure of its first allocation, the mesh before it is untouched. */
trn_status trn_mesher_build(trn_context *context, trn_mesher *mesher, trn_chunk_group group,
                            const trn_mesher_style *style, trn_lent_mesh *mesh);

/* The triangles of that mesh, as a new array. */
trn_status trn_mesher_indices(trn_context *context, trn_mesher *mesher, trn_chunk_group group, int32_t level,
                              bool skirts, trn_array *indices);

typedef struct trn_selected_chunk {
  trn_chunk_group group;
  double level;      /* as `trn_lod_level` gives it */
  int32_t map_level; /* for `trn_ground_maps_make` */
} trn_selected_chunk;

/* The chunks that have ground in view, row by row, in working memory. Turning the camera changes no level.
 *
 * With `in_groups`, far chunks of a large terrain come as groups of 2 x 2 and 4 x 4, at the finest level that
 * any of them needs. Before they join, their levels move smoothly to that one. */
trn_status trn_mesher_select(trn_context *context, trn_mesher *mesher, const trn_camera *camera,
                             bool in_groups, trn_selected_chunk **selected, size_t *count);

#endif
