/* How much a brush bears on each point: its outline, times its image, where its rules allow. */
#include "base/blame.h"
#include "edit/work.h"
#include "mesh/shares.h"
#include "terrane/water.h"

/* A position on the grid as one on the image. */
static void to_image(const trn_work *work, double x, double z, double at[2]) {
  const trn_outline *outline = &work->outline;
  for (int axis = 0; axis < 2; axis++) {
    const double *along = axis == TRN_X ? outline->u : outline->v;
    double radii = (x - outline->center[TRN_X]) * along[TRN_X] + (z - outline->center[TRN_Z]) * along[TRN_Z];
    at[axis] = radii * work->image_scale[axis] + (work->brush.image.grid.resolution[axis] - 1) / 2.0;
  }
}

/* Only the part that lies over `ruled`: a sweep comes back for each band. */
static trn_status load_image(trn_work *work) {
  const trn_field *image = &work->brush.image;
  const int32_t *resolution = image->grid.resolution;
  for (int axis = 0; axis < 2; axis++) {
    int32_t side = work->sweeping ? resolution[axis] : trn_max(resolution[TRN_X], resolution[TRN_Z]);
    work->image_scale[axis] = (side - 1) / 2.0;
  }
  trn_rect ruled = work->ruled, part = {INT32_MAX, INT32_MAX, 0, 0};
  for (int corner = 0; corner < 4; corner++) {
    double at[2];
    to_image(work, corner % 2 ? ruled.x1 : ruled.x0, corner / 2 ? ruled.z1 : ruled.z0, at);
    trn_cell_point cell = trn_cell_point_at(&image->grid, at[TRN_X], at[TRN_Z]);
    part = (trn_rect){trn_min(part.x0, cell.x), trn_min(part.z0, cell.z), trn_max(part.x1, cell.x),
                      trn_max(part.z1, cell.z)};
  }
  return trn_view_load(work->context, image, trn_rect_grow(part, resolution, 2), &work->image);
}

double trn_image_at(const trn_work *work, double x, double z) {
  const double rounding = 1e-3;
  double at[2];
  to_image(work, x, z, at);
  for (int axis = 0; axis < 2; axis++) {
    if (at[axis] < -rounding || at[axis] > work->image.grid.resolution[axis] - 1 + rounding) return NAN;
  }
  return trn_view_bilinear(&work->image, trn_cell_point_at(&work->image.grid, at[TRN_X], at[TRN_Z]));
}

static trn_status load_ruled(const trn_work *work, int32_t id, void *values_out) {
  trn_map map;
  TRN_TRY(trn_map_of(work->context, &work->target->asset, id, &map));
  return trn_map_load(work->context, &map, work->ruled, values_out);
}

/* How each sample suits the rules that name surface layers. */
static trn_status load_fitness(trn_work *work) {
  trn_context *context = work->context;
  const trn_brush *brush = &work->brush;
  const trn_surface *surface = work->target->asset.surface;
  size_t count = trn_rect_samples(work->ruled);
  uint8_t *roles;
  trn_mix *mixes;
  TRN_TRY(trn_array_expect(context, "roles", brush->roles, TRN_MAX_SURFACE_LAYERS, 1, "layer"));
  TRN_TRY(trn_array_load(context, brush->roles, &roles));
  /* Otherwise a stroke would stop itself, once its paint outweighed the layer that it is to go on. */
  if (brush->tool == TRN_PAINT_WEIGHTS && brush->index >= 0 && roles[brush->index] == TRN_UNNAMED)
    roles[brush->index] = TRN_UNHEEDED;
  TRN_TRY(TRN_SCRATCH(context, work->fitness, count));
  TRN_TRY(TRN_SCRATCH(context, mixes, count));
  TRN_TRY(trn_view_mixes(context, surface ? surface : &(trn_surface){0}, &work->ground, work->ruled, mixes));
  for (size_t i = 0; i < count; i++) work->fitness[i] = trn_mix_fitness(mixes[i], roles);
  return TRN_OK;
}

trn_status trn_cover_prepare(trn_work *work) {
  const trn_brush *brush = &work->brush;
  const trn_asset *asset = &work->target->asset;
  work->ruled = trn_rect_grow(work->rect, work->grid->resolution, 1);
  if (brush->image.heights.handle) TRN_TRY(trn_blame_member(work->context, load_image(work), "image"));
  if (brush->ground != TRN_ANY_GROUND && asset->water.handle)
    TRN_TRY(load_ruled(work, TRN_WATER, &work->water));
  if (brush->roles.handle) TRN_TRY(load_fitness(work));
  if (!brush->biomes.handle) return TRN_OK;
  TRN_TRY(trn_array_expect(work->context, "biomes", brush->biomes, TRN_MAX_BIOMES, 1, "biome"));
  TRN_TRY(trn_array_load(work->context, brush->biomes, &work->biomes));
  return asset->biome.handle ? load_ruled(work, TRN_BIOME, &work->biome) : TRN_OK;
}

static bool minds_slope(const trn_brush *brush) {
  return !isnan(brush->slope_min) || !isnan(brush->slope_max);
}

/* A stamp's image is its shape, and not its mask. */
static bool is_masked(const trn_work *work) {
  return work->image.heights && work->brush.tool != TRN_STAMP;
}

static double fitness_at(const trn_work *work, double x, double z) {
  trn_rect rect = work->ruled;
  x = trn_lesser(trn_greater(x, rect.x0), rect.x1) - rect.x0;
  z = trn_lesser(trn_greater(z, rect.z0), rect.z1) - rect.z0;
  size_t width = trn_rect_width(rect);
  const float *cell = work->fitness + (size_t)z * width + (size_t)x;
  double parts[4], fitness = 0;
  trn_triangle_parts(x - floor(x), z - floor(z), parts);
  for (size_t corner = 0; corner < 4; corner++) {
    if (parts[corner] > 0) fitness += parts[corner] * cell[corner / 2 * width + corner % 2];
  }
  return trn_greater(fitness, 0);
}

/* The share of the outline's effect that the rules and the image leave. */
static double allowed(const trn_work *work, double x, double z, double height, const double slope[2]) {
  const trn_brush *brush = &work->brush;
  double metres = work->grid->base + height * work->grid->height;
  if (metres < brush->height_min || metres > brush->height_max) return 0;
  if (minds_slope(brush)) {
    double normal[3];
    trn_slope_normal(work->grid, slope, normal);
    if (1 - normal[1] < brush->slope_min || 1 - normal[1] > brush->slope_max) return 0;
  }
  size_t nearest = (size_t)((int32_t)(z + 0.5) - work->ruled.z0) * trn_rect_width(work->ruled) +
                   (size_t)((int32_t)(x + 0.5) - work->ruled.x0);
  if (work->biomes && !work->biomes[work->biome ? work->biome[nearest] : 0]) return 0;
  double level = trn_water_level(work->water ? work->water[nearest] : -1, work->target->asset.sea_level);
  bool is_wet = level > height && (level >= 0 || trn_is_world(work->target));
  if (brush->ground == (is_wet ? TRN_DRY_GROUND : TRN_WET_GROUND)) return 0;
  double share = work->fitness ? fitness_at(work, x, z) : 1;
  return is_masked(work) ? share * trn_lesser(trn_greater(trn_image_at(work, x, z), 0), 1) : share;
}

double trn_cover_at(const trn_work *work, double x, double z, double height, const double slope[2]) {
  float cover[4];
  trn_outline_row(work, x, z, 1, cover);
  return cover[0] > 0 ? cover[0] * allowed(work, x, z, height, slope) : 0;
}

void trn_cover_fill(trn_work *work) {
  const trn_brush *brush = &work->brush;
  /* Ground slides across the border between two bands, so each must know the other's first row. */
  trn_rect rect = brush->tool == TRN_THERMAL ? trn_rect_shared(work->ruled, work->area) : work->rect;
  bool sloped = minds_slope(brush);
  bool ruled = sloped || !isnan(brush->height_min) || !isnan(brush->height_max) || work->biomes ||
               work->fitness || brush->ground != TRN_ANY_GROUND || is_masked(work);
  work->even = work->sweeping && !ruled;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    trn_outline_row(work, rect.x0, z, trn_rect_width(rect), work->cover + at);
    for (int32_t x = rect.x0; ruled && x <= rect.x1; x++, at++) {
      double slope[2] = {0, 0};
      if (work->cover[at] == 0) continue;
      if (sloped) trn_view_slope(&work->ground, x, z, slope);
      work->cover[at] *= (float)allowed(work, x, z, work->view.heights[at], slope);
    }
  }
}
