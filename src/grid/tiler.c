#include "terrane/tiler.h"

#include "field/codes.h"
#include "field/footprint.h"
#include "field/stretch.h"
#include "image/png.h"

/* A count of cells that is whole but for rounding becomes whole, so that its samples are copied. */
static double snapped(double cells) {
  double whole = floor(cells + 0.5);
  return whole > 0 && fabs(cells - whole) <= 1e-3 ? whole : cells;
}

/* The step at which tiles fit the longer side; and the shorter too, if up to a quarter more of them do. */
static double fitting_step(const double size[2], double step, double tile_cells) {
  double longer = trn_greater(size[TRN_X], size[TRN_Z]), shorter = trn_lesser(size[TRN_X], size[TRN_Z]);
  double fewest = ceil(snapped(longer / step) / tile_cells);
  for (int32_t more = 0; fewest <= TRN_MAX_CUT_TILES && more <= fewest / 4 + 1; more++) {
    double fitting = longer / ((fewest + more) * tile_cells),
           across = snapped(shorter / fitting) / tile_cells;
    if (across == floor(across)) return fitting;
  }
  return longer / (fewest * tile_cells);
}

static void note_changes(trn_context *context, const trn_grid *grid, const trn_tiling *tiling,
                         trn_tile_fit fit) {
  double tile_cells = tiling->tile_resolution - 1, step = tiling->chunk_size / tile_cells, added[2];
  bool resampled = false;
  for (int axis = 0; axis < 2; axis++) {
    resampled |= tiling->cells[axis] != grid->resolution[axis] - 1;
    added[axis] = (tiling->counts[axis] * tile_cells - tiling->cells[axis]) * step;
  }
  double dx = trn_grid_step(grid, TRN_X), dz = trn_grid_step(grid, TRN_Z);
  if (resampled) {
    trn_note(context, "grid_resampled", NULL,
             "%s, so the terrain was resampled from steps of %g x %g m to %g m.",
             trn_steps_agree(dx, dz, grid->resolution[TRN_Z]) ? "The tiles do not divide the grid"
                                                              : "A descriptor has one step for both x and z",
             dx, dz, step);
  }
  if (added[TRN_X] > 0 || added[TRN_Z] > 0) {
    // Tiles are square, so an oblong terrain may be padded even when it is resampled.
    trn_note(context, "grid_padded",
             fit == TRN_TILES_RESAMPLE ? NULL : "Set {fit} to \"resample\" to stretch it instead.",
             "The tiles reach past the terrain, so it was padded with its edge: %g m to the east and %g m to "
             "the south.",
             added[TRN_X], added[TRN_Z]);
  }
}

trn_status trn_tiling_plan(trn_context *context, const trn_field *field, int32_t tile_resolution,
                           trn_tile_fit fit, trn_tiling *tiling) {
  TRN_TRY(trn_field_check(context, field));
  if (tile_resolution < 2 || tile_resolution > TRN_MAX_TILE_RESOLUTION) {
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "tileResolution", "must be from 2 to %d, but is %d.",
                      TRN_MAX_TILE_RESOLUTION, tile_resolution);
  }
  const trn_grid *grid = &field->grid;
  double step = trn_grid_step(grid, TRN_X), other = trn_grid_step(grid, TRN_Z);
  if (!trn_steps_agree(step, other, grid->resolution[TRN_Z])) step = trn_lesser(step, other);
  double tile_cells = tile_resolution - 1, counts[2];
  if (fit == TRN_TILES_RESAMPLE) step = fitting_step(grid->size, step, tile_cells);
  *tiling = (trn_tiling){tile_resolution, .chunk_size = step * tile_cells};
  for (int axis = 0; axis < 2; axis++) {
    tiling->origin[axis] = trn_field_origin(field, (trn_axis)axis);
    tiling->cells[axis] = snapped(grid->size[axis] / step);
    counts[axis] = ceil(tiling->cells[axis] / tile_cells);
  }
  double tiles = counts[TRN_X] * counts[TRN_Z];
  if (tiles > TRN_MAX_CUT_TILES || tiles * tile_cells * tile_cells > 8.0 * TRN_MAX_SAMPLES) {
    return TRN_ADVISE(
        context, TRN_LIMIT_EXCEEDED, "Raise {tileResolution}, or resample the terrain.",
        "A terrain may be cut into %d tiles and %d samples, but this one makes %.0f x %.0f tiles "
        "of %d samples a side.",
        TRN_MAX_CUT_TILES, 8 * TRN_MAX_SAMPLES, counts[TRN_X], counts[TRN_Z], tile_resolution);
  }
  for (int axis = 0; axis < 2; axis++) tiling->counts[axis] = (int32_t)counts[axis];
  note_changes(context, grid, tiling, fit);
  return trn_codes_check(context, field);
}

trn_status trn_tile_write(trn_context *context, trn_array values, const int32_t resolution[2],
                          const trn_tiling *tiling, const int32_t tile[2], trn_array *file) {
  bool weights = values.type == TRN_U8;
  size_t channels = weights ? 4 : 1;
  TRN_TRY(trn_array_expect(context, weights ? "surface.weights" : "heights", values,
                           (size_t)resolution[TRN_X] * (size_t)resolution[TRN_Z], channels, "sample"));
  int32_t side = tiling->tile_resolution;
  trn_axis_map map[2];
  for (int axis = 0; axis < 2; axis++)
    map[axis] = (trn_axis_map){tile[axis] * (side - 1.0), resolution[axis] - 1, tiling->cells[axis], side};
  trn_field cut = {.grid = {{side, side}, {1, 1}, 0, 1}};
  TRN_TRY(trn_stretch(context, values, resolution, channels, TRN_STRETCH_BILINEAR, map, &cut.heights));
  return weights ? trn_png_write_rgba(context, cut.grid.resolution, cut.heights, file)
                 : trn_png_write_field(context, &cut, (trn_cursor){0}, file);
}
