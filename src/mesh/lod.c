/* How far a coarser level strays from the samples, and so from how far away it may be shown. */
#include "mesh/lattice.h"

#include "base/simd.h"

/* A level morphs into the next while the tolerance grows by this factor. */
static const double MORPH_SPAN = 1.4;
/* Colours and normals live at vertices, so even on flat ground a cell may span only this many tolerances. */
static const double CELL_TOLERANCES = 6;

TRN_KERNEL double row_error(const double *surface, const float *heights, size_t count, double error) {
  v128 worst = v_f64(error);
  size_t i = 0;
  for (; i + 2 <= count; i += 2) {
    v128 own = v_low_f32_to_f64(v_load64(heights + i)), drawn = v_load(surface + i);
    worst = v_max_f64(worst, v_max_f64(v_sub_f64(own, drawn), v_sub_f64(drawn, own)));
  }
  double lanes[2];
  v_store(lanes, worst);
  return trn_greater(trn_greater(lanes[0], lanes[1]), i < count ? fabs(surface[i] - heights[i]) : 0);
}

trn_status trn_view_lod_error(trn_context *context, const trn_view *view, int32_t level, double *error) {
  *error = 0;
  if (level == 0) return TRN_OK;
  trn_mark mark = context->scratch;
  size_t width = trn_rect_width(view->rect);
  trn_lattice lattice;
  double *surface;
  TRN_TRY(trn_lattice_make(context, view, view->rect, level, &lattice));
  TRN_TRY(TRN_SCRATCH(context, surface, width));
  for (int32_t z = view->rect.z0; z <= view->rect.z1; z++) {
    trn_lattice_surface(&lattice, view, z, surface);
    *error = row_error(surface, view->heights + trn_view_index(view, view->rect.x0, z), width, *error);
  }
  *error *= view->grid.height;
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

static trn_status load_chunk(trn_context *context, const trn_field *field, trn_chunk chunk, trn_view *view) {
  trn_rect rect;
  TRN_TRY(trn_field_check(context, field));
  TRN_TRY(trn_chunk_rect(context, field->grid.resolution, chunk, &rect));
  return trn_view_load(context, field, rect, view);
}

trn_status trn_chunk_lod_error(trn_context *context, const trn_field *field, trn_chunk chunk, int32_t level,
                               double *error) {
  trn_view view;
  TRN_TRY(trn_level_check(context, level));
  TRN_TRY(load_chunk(context, field, chunk, &view));
  return trn_view_lod_error(context, &view, level, error);
}

trn_status trn_chunk_lod_distances(trn_context *context, const trn_field *field, trn_chunk chunk,
                                   int32_t levels, double radians, double distances[TRN_MAX_LOD_LEVELS]) {
  TRN_TRY(trn_levels_check(context, levels));
  if (!(radians > 0))
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "radians", "must be above 0, but is %g.", radians);
  trn_mark mark = context->scratch;
  trn_view view;
  TRN_TRY(load_chunk(context, field, chunk, &view));
  double error, farthest = 0;
  for (int32_t level = 1; level < levels; level++) {
    TRN_TRY(trn_view_lod_error(context, &view, level, &error));
    distances[level - 1] = farthest = trn_greater(error / radians, farthest);
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

/* Morphing starts only where the next level is good enough, so the tolerance holds all the way. */
double trn_lod_level(const double *errors, size_t count, double cell, bool has_holes, double tolerance) {
  /* A coarser level widens a hole by up to a cell, which is then all error. */
  double cell_error = has_holes ? cell : cell / CELL_TOLERANCES, end = 0;
  for (size_t level = 0; level < count; level++) {
    cell_error *= 2;
    double start = trn_greater(trn_greater(errors[level], cell_error), end);
    end = start * MORPH_SPAN;
    if (tolerance < end) return (double)level + trn_greater((tolerance - start) / (end - start), 0);
  }
  return (double)count;
}
