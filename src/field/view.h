/* A window onto a field, in the core's memory: what the kernels work on. */
#ifndef TERRANE_FIELD_VIEW_H
#define TERRANE_FIELD_VIEW_H

#include "base/core.h"
#include "terrane/field.h"

typedef struct trn_view {
  trn_grid grid; /* of the whole field */
  trn_rect rect; /* the samples that are here */
  size_t stride;
  float *heights; /* finite; 0 under holes */
  uint8_t *holes; /* NULL if the window has none */
} trn_view;

trn_status trn_limits_check(trn_context *context, uint32_t width, uint32_t height);
trn_status trn_chunk_res_check(trn_context *context, int32_t chunk_res);
trn_status trn_place_check(trn_context *context, const trn_place *place);
/* TRN_OUT_OF_RANGE unless a rect is empty or on the grid. */
trn_status trn_rect_check(trn_context *context, trn_rect rect, const int32_t resolution[2]);

static inline size_t trn_rect_width(trn_rect rect) {
  return (size_t)(rect.x1 - rect.x0) + 1;
}
static inline size_t trn_rect_rows(trn_rect rect) {
  return (size_t)(rect.z1 - rect.z0) + 1;
}
static inline size_t trn_rect_samples(trn_rect rect) {
  return trn_rect_width(rect) * trn_rect_rows(rect);
}
static inline bool trn_rect_has(trn_rect rect, int32_t x, int32_t z) {
  return x >= rect.x0 && x <= rect.x1 && z >= rect.z0 && z <= rect.z1;
}
/* Empty if they do not meet. */
static inline trn_rect trn_rect_shared(trn_rect a, trn_rect b) {
  return (trn_rect){trn_max(a.x0, b.x0), trn_max(a.z0, b.z0), trn_min(a.x1, b.x1), trn_min(a.z1, b.z1)};
}

/* Where a rect lies in a host array that has `channels` values a sample. The core's copy has no gaps between
 * rows. */
trn_span trn_rect_span(trn_rect rect, const int32_t resolution[2], size_t channels);
/* The whole rows from `z` on that make about TRN_PIECE samples. */
trn_rect trn_rect_band(const int32_t resolution[2], int32_t z);

/* Copies a rect of a checked field into working memory. TRN_INVALID_HEIGHT names the first bad sample. */
trn_status trn_view_load(trn_context *context, const trn_field *field, trn_rect rect, trn_view *view);
/* Copies a rect of the field into a view that holds it. */
trn_status trn_view_fill(trn_context *context, const trn_field *field, trn_rect rect, const trn_view *view);

static inline size_t trn_view_index(const trn_view *view, int32_t x, int32_t z) {
  return (size_t)(z - view->rect.z0) * view->stride + (size_t)(x - view->rect.x0);
}
static inline float trn_view_height(const trn_view *view, int32_t x, int32_t z) {
  return view->heights[trn_view_index(view, x, z)];
}
static inline bool trn_view_is_hole(const trn_view *view, int32_t x, int32_t z) {
  return view->holes && view->holes[trn_view_index(view, x, z)];
}

bool trn_any_nonzero(const uint8_t *bytes, size_t count);

/* A point of the grid as a cell, and fractions 0..1 across it. */
typedef struct trn_cell_point {
  int32_t x, z;
  double u, v;
} trn_cell_point;

/* From a position in samples, which is moved onto the grid if it is outside. */
static inline trn_cell_point trn_cell_point_at(const trn_grid *grid, double x, double z) {
  x = trn_lesser(trn_greater(x, 0), grid->resolution[TRN_X] - 1);
  z = trn_lesser(trn_greater(z, 0), grid->resolution[TRN_Z] - 1);
  int32_t cell_x = trn_min((int32_t)x, grid->resolution[TRN_X] - 2);
  int32_t cell_z = trn_min((int32_t)z, grid->resolution[TRN_Z] - 2);
  return (trn_cell_point){cell_x, cell_z, x - cell_x, z - cell_z};
}

/* Change of normalised height per sample along x and z. The view must hold the sample's neighbours. */
void trn_view_slope(const trn_view *view, int32_t x, int32_t z, double slope[2]);
/* The local unit normal of such a slope. */
void trn_slope_normal(const trn_grid *grid, const double slope[2], double normal[3]);
/* Bilinear blends over a cell: NaN if a hole has a share. */
double trn_view_bilinear(const trn_view *view, trn_cell_point point);
void trn_view_smooth_slope(const trn_view *view, trn_cell_point point, double slope[2]);

#endif
