/* Smooth heights and normals at a point. */
#include "field/view.h"

/* A tile's view has a ring that lies beyond its grid. */
static bool has_data(const trn_view *view, int32_t x, int32_t z) {
  const trn_rect *rect = &view->rect;
  return x >= rect->x0 && z >= rect->z0 && x <= rect->x1 && z <= rect->z1 && !trn_view_is_hole(view, x, z);
}

static double slope_along(const trn_view *view, int32_t x, int32_t z, int32_t dx, int32_t dz) {
  int32_t before = has_data(view, x - dx, z - dz), after = has_data(view, x + dx, z + dz);
  double rise = (double)trn_view_height(view, x + after * dx, z + after * dz) -
                trn_view_height(view, x - before * dx, z - before * dz);
  return before && after ? rise / 2 : rise;
}

void trn_view_slope(const trn_view *view, int32_t x, int32_t z, double slope[2]) {
  bool hole = trn_view_is_hole(view, x, z);
  slope[TRN_X] = hole ? 0 : slope_along(view, x, z, 1, 0);
  slope[TRN_Z] = hole ? 0 : slope_along(view, x, z, 0, 1);
}

void trn_slope_normal(const trn_grid *grid, const double slope[2], double normal[3]) {
  normal[0] = -slope[TRN_X] * grid->height / trn_grid_step(grid, TRN_X);
  normal[1] = 1;
  normal[2] = -slope[TRN_Z] * grid->height / trn_grid_step(grid, TRN_Z);
  trn_normalize(normal);
}

/* A share this small is the rounding of a position that was meant to be on the cell's edge. */
static const double NO_SHARE = 1e-9;

/* The bilinear share of corner 0..3 (a, b, d, e); NaN for a hole that has one. */
static double corner_share(const trn_view *view, trn_cell_point point, int32_t corner) {
  double share = (corner % 2 ? point.u : 1 - point.u) * (corner / 2 ? point.v : 1 - point.v);
  return share > NO_SHARE && trn_view_is_hole(view, point.x + corner % 2, point.z + corner / 2) ? NAN : share;
}

double trn_view_bilinear(const trn_view *view, trn_cell_point point) {
  double height = 0;
  for (int32_t corner = 0; corner < 4; corner++) {
    height +=
        corner_share(view, point, corner) * trn_view_height(view, point.x + corner % 2, point.z + corner / 2);
  }
  return height;
}

void trn_view_smooth_slope(const trn_view *view, trn_cell_point point, double slope[2]) {
  slope[TRN_X] = slope[TRN_Z] = 0;
  for (int32_t corner = 0; corner < 4; corner++) {
    double own[2], share = corner_share(view, point, corner);
    trn_view_slope(view, point.x + corner % 2, point.z + corner / 2, own);
    slope[TRN_X] += share * own[TRN_X];
    slope[TRN_Z] += share * own[TRN_Z];
  }
}

/* Loads the cell that holds local (x, z), and `ring` samples round it. */
static trn_status load_cell(trn_context *context, const trn_field *field, double x, double z, int32_t ring,
                            trn_view *view, trn_cell_point *point) {
  TRN_TRY(trn_field_check(context, field));
  const trn_grid *grid = &field->grid;
  *point = trn_cell_point_at(grid, trn_local_to_grid(grid, TRN_X, x), trn_local_to_grid(grid, TRN_Z, z));
  trn_rect cell = {point->x, point->z, point->x + 1, point->z + 1};
  return trn_view_load(context, field, trn_rect_grow(cell, grid->resolution, ring), view);
}

trn_status trn_sample_height(trn_context *context, const trn_field *field, double x, double z,
                             double *height) {
  trn_view view;
  trn_cell_point point;
  TRN_TRY(load_cell(context, field, x, z, 0, &view, &point));
  *height = trn_view_bilinear(&view, point);
  return TRN_OK;
}

trn_status trn_sample_normal(trn_context *context, const trn_field *field, double x, double z,
                             double normal[3]) {
  trn_view view;
  trn_cell_point point;
  double slope[2];
  TRN_TRY(load_cell(context, field, x, z, 1, &view, &point));
  trn_view_smooth_slope(&view, point, slope);
  trn_slope_normal(&field->grid, slope, normal);
  return TRN_OK;
}

trn_status trn_height_normal(trn_context *context, const trn_field *field, int32_t x, int32_t z,
                             double normal[3]) {
  TRN_TRY(trn_field_check(context, field));
  const int32_t *resolution = field->grid.resolution;
  trn_rect sample = {x, z, x, z};
  if (!trn_rect_is_valid(sample, resolution)) {
    return TRN_FAIL(context, TRN_OUT_OF_RANGE, "The sample must be within (0..%d, 0..%d), but is (%d, %d).",
                    resolution[TRN_X] - 1, resolution[TRN_Z] - 1, x, z);
  }
  trn_view view;
  double slope[2];
  TRN_TRY(trn_view_load(context, field, trn_rect_grow(sample, resolution, 1), &view));
  trn_view_slope(&view, x, z, slope);
  trn_slope_normal(&field->grid, slope, normal);
  return TRN_OK;
}
