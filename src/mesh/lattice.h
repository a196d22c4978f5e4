/* The samples of a chunk that one level keeps, and the triangles between them. */
#ifndef TERRANE_MESH_LATTICE_H
#define TERRANE_MESH_LATTICE_H

#include "field/view.h"
#include "terrane/mesh.h"

enum { TRN_NEAR_TRIANGLE = 1, TRN_FAR_TRIANGLE = 2 };

typedef struct trn_lattice {
  trn_rect rect;
  int32_t step;
  int32_t columns, rows; /* of cells */
  uint8_t *cut; /* for each cell, which of its triangles touch a hole; NULL if the view has no holes */
} trn_lattice;

trn_status trn_level_check(trn_context *context, int32_t level);
trn_status trn_levels_check(trn_context *context, int32_t levels);

/* The view must hold the rect. */
trn_status trn_lattice_make(trn_context *context, const trn_view *view, trn_rect rect, int32_t level,
                            trn_lattice *lattice);

static inline int32_t trn_lattice_x(const trn_lattice *lattice, int32_t column) {
  return trn_min(lattice->rect.x0 + column * lattice->step, lattice->rect.x1);
}
static inline int32_t trn_lattice_z(const trn_lattice *lattice, int32_t row) {
  return trn_min(lattice->rect.z0 + row * lattice->step, lattice->rect.z1);
}
static inline uint8_t trn_lattice_cut(const trn_lattice *lattice, int32_t column, int32_t row) {
  return lattice->cut ? lattice->cut[row * lattice->columns + column] : 0;
}

/* The normalised height of the lattice's triangles at each sample of row `z`. Where none is drawn, the
 * sample's own. */
void trn_lattice_surface(const trn_lattice *lattice, const trn_view *view, int32_t z, double *heights);

/* `trn_chunk_lod_error` for the chunk that a view holds, and nothing round it. */
trn_status trn_view_lod_error(trn_context *context, const trn_view *view, int32_t level, double *error);

/* `trn_chunks_touching` for a rect that is empty or on the grid, which has `counts` chunks. */
trn_rect trn_chunks_holding(trn_rect rect, int32_t chunk_res, const int32_t counts[2]);

/* The samples along one edge of a rect. */
trn_rect trn_edge_rect(trn_rect rect, trn_edge edge);
/* Whether the grid goes on beyond that edge. */
bool trn_edge_is_shared(const trn_grid *grid, trn_rect rect, trn_edge edge);

/* The deepest crack in metres along an edge that the view holds, between `level` and any level below
 * `levels`. */
float trn_edge_crack(const trn_view *view, trn_rect rect, trn_edge edge, int32_t level, int32_t levels);

#endif
