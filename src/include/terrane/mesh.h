/* Chunks and their meshes.
 *
 * A field is cut into chunks of `chunk_res` samples a side, and neighbours share their border samples. The
 * last chunks are smaller where that does not tile the grid. Level n keeps every 2^n-th sample and always the
 * chunk's last. A triangle that covers or touches a hole is left out. */
#ifndef TERRANE_MESH_H
#define TERRANE_MESH_H

#include "terrane/surface.h"

enum { TRN_LOD_LEVELS = 3, TRN_MAX_LOD_LEVELS = 16 };

/* The angle on screen under which a level's height error goes unnoticed. */
#define TRN_LOD_ERROR_RADIANS 0.0015

/* The cells of its level by which a skirt should be deeper than any crack. Even where two meshes meet
 * exactly, a GPU's rounding opens single pixels that only a skirt closes. */
#define TRN_SKIRT_MARGIN 0.5

/* North is the smallest z, and west the smallest x. */
typedef enum trn_edge { TRN_NORTH, TRN_SOUTH, TRN_WEST, TRN_EAST } trn_edge;

/* Triangles, counter-clockwise from outside. As a result, its arrays may come in naming storage to reuse. */
typedef struct trn_mesh {
  trn_array positions, normals; /* F32, 3 a vertex */
  trn_array indices;            /* U16 up to 65,535 vertices, else U32 */
  trn_array uvs;                /* F32, 2 a vertex; optional */
  trn_array colors;             /* F32, 3 a vertex; optional */
  trn_array morph;              /* F32, 1 a vertex: its y on the next level's surface; optional */
  trn_array weights;            /* F32, 4 a vertex: the shares of a surface's first layers; optional */
  double min[3], max[3];
} trn_mesh;

typedef struct trn_chunk {
  int32_t x, z;
  int32_t res; /* samples along a whole chunk's side */
} trn_chunk;

/* 129 where that tiles the grid; otherwise one chunk for all of it. */
int32_t trn_default_chunk_res(const int32_t resolution[2]);
/* The field's own, or else the default. */
int32_t trn_field_chunk_res(const trn_field *field);

/* Chunks along x and z. */
trn_status trn_chunk_counts(trn_context *context, const int32_t resolution[2], int32_t chunk_res,
                            int32_t counts[2]);
/* The samples of a chunk. TRN_OUT_OF_RANGE if there is no such chunk. */
trn_status trn_chunk_rect(trn_context *context, const int32_t resolution[2], trn_chunk chunk, trn_rect *rect);
/* The centre of a chunk in local metres. Its vertices are relative to (origin[0], 0, origin[1]). */
trn_status trn_chunk_origin(trn_context *context, const trn_grid *grid, trn_chunk chunk, double origin[2]);
/* Metres along x and z of a whole chunk, or of the grid where that is smaller. */
trn_status trn_chunk_size(trn_context *context, const trn_grid *grid, int32_t chunk_res, double size[2]);
/* The chunk that holds local (x, z), or the nearest one. */
trn_status trn_chunk_at(trn_context *context, const trn_grid *grid, int32_t chunk_res, double x, double z,
                        trn_chunk *chunk);
/* The chunks that hold any sample of a rect, as a rect of chunk numbers. */
trn_status trn_chunks_touching(trn_context *context, const int32_t resolution[2], int32_t chunk_res,
                               trn_rect rect, trn_rect *chunks);

typedef struct trn_chunk_style {
  int32_t level;
  double skirts[4]; /* metres by trn_edge; 0 for none */
  int32_t
      skirt_levels; /* if not 0, the skirts are measured instead, for neighbours at any level below this */
  /* Metres added to a measured skirt, on each edge that has a neighbour. NaN asks for TRN_SKIRT_MARGIN. */
  double skirt_margin;
  trn_array colors; /* 3 a sample, U8 at 2/255 or F32; optional */
  bool uvs;         /* 0..1 across the whole field */
  bool morph;
  bool omits_indices;         /* for a caller that has the triangles already */
  const trn_surface *surface; /* gives weights, and colours that `colors` multiply; optional */
} trn_chunk_style;

/* Vertices come row by row, and then a row for each skirt. Normals are the field's own at full resolution. */
trn_status trn_chunk_mesh(trn_context *context, const trn_field *field, trn_chunk chunk,
                          const trn_chunk_style *style, trn_mesh *mesh);

/* The same for `count` levels from the style's on, reading the chunk once. */
trn_status trn_chunk_meshes(trn_context *context, const trn_field *field, trn_chunk chunk,
                            const trn_chunk_style *style, size_t count, trn_mesh *meshes);

/* The greatest vertical distance in metres between a sample and the level's triangles. */
trn_status trn_chunk_lod_error(trn_context *context, const trn_field *field, trn_chunk chunk, int32_t level,
                               double *error);
/* Metres from which levels 1 to `levels` - 1 keep their error under `radians`. They never decrease. */
trn_status trn_chunk_lod_distances(trn_context *context, const trn_field *field, trn_chunk chunk,
                                   int32_t levels, double radians, double distances[TRN_MAX_LOD_LEVELS]);

/* The level to draw so that no error exceeds `tolerance`. Its fraction is how far it has morphed into the
 * next. `errors` are those of the `count` levels from 1 on, and `cell` is the side of a cell of level 0, or 0
 * if only heights count. All are in one unit. */
double trn_lod_level(const double *errors, size_t count, double cell, bool has_holes, double tolerance);

/* F32, four by trn_edge for each chunk, row by row: the deepest crack in metres between that edge at `level`
 * and a neighbour at any level below `levels`. The outer edges of the field have no neighbour, and so are 0.
 */
trn_status trn_chunk_skirt_edges(trn_context *context, const trn_field *field, int32_t chunk_res,
                                 int32_t level, int32_t levels, trn_array *depths);

#endif
