/* From a landscape's settings to a field. */
#include "noise/relief.h"

trn_landscape trn_landscape_defaults(void) {
  return (trn_landscape){.resolution = {513, 513},
                         .size = {4096, 4096},
                         .height = NAN,
                         .base = NAN,
                         .feature_size = NAN,
                         .octaves = 5,
                         .roughness = 0.5,
                         .ridges = 0.8,
                         .erosion = 0.6,
                         .warp = 0.5,
                         .sea_level = 0.125,
                         .island = 1,
                         .island_center = {NAN, NAN},
                         .island_radius = {NAN, NAN}};
}

/* FNV-1a. */
uint32_t trn_seed_from_text(trn_text text) {
  uint32_t hash = 0x811C9DC5;
  for (size_t i = 0; i < text.length; i++) hash = (hash ^ (uint8_t)text.bytes[i]) * 0x01000193;
  return hash;
}

static void fill_in(double *setting, double otherwise) {
  if (isnan(*setting)) *setting = otherwise;
}

static void fill_in_defaults(trn_landscape *landscape) {
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double half = landscape->size[axis] / 2;
    if (!landscape->has_origin) landscape->origin[axis] = -half;
    fill_in(&landscape->island_center[axis], landscape->origin[axis] + half);
    fill_in(&landscape->island_radius[axis], half);
  }
  const double *radius = landscape->island_radius;
  fill_in(&landscape->feature_size, trn_lesser(radius[TRN_X], radius[TRN_Z]) / 2);
  fill_in(&landscape->height, landscape->feature_size * 0.625);
  fill_in(&landscape->base, -landscape->sea_level * landscape->height);
}

/* A setting comes before those whose defaults follow from it, so that an error names the one at fault. */
static trn_status check_settings(trn_context *context, const trn_landscape *landscape) {
  const double farthest = 1e12;
  const struct {
    const char *name;
    const double *values;
    int count;
    double low, high;
  } ranges[] = {
      {"size", landscape->size, 2, 4e-3, farthest},
      {"origin", landscape->origin, 2, -farthest, farthest},
      {"islandCenter", landscape->island_center, 2, -2 * farthest, 2 * farthest},
      {"islandRadius", landscape->island_radius, 2, 2e-3, farthest},
      {"featureSize", &landscape->feature_size, 1, 1e-3, farthest},
      {"octaves", &(double){landscape->octaves}, 1, 1, TRN_MAX_OCTAVES},
      {"roughness", &landscape->roughness, 1, 0, 1},
      {"ridges", &landscape->ridges, 1, 0, 1},
      {"erosion", &landscape->erosion, 1, 0, 1},
      {"warp", &landscape->warp, 1, 0, 1},
      {"island", &landscape->island, 1, 0, 1},
      {"seaLevel", &landscape->sea_level, 1, 0.01, 0.99},
  };
#pragma GCC unroll 1
  for (size_t i = 0; i < sizeof ranges / sizeof ranges[0]; i++) {
    for (int part = 0; part < ranges[i].count; part++) {
      double value = ranges[i].values[part];
      if (value >= ranges[i].low && value <= ranges[i].high) continue;
      return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, ranges[i].name,
                        "must be between %g and %g, but is %g.", ranges[i].low, ranges[i].high, value);
    }
  }
  return TRN_OK;
}

/* The last sample lies at exactly origin + size, which is where a neighbour's first does. */
static double world_position(const trn_landscape *landscape, trn_axis axis, int32_t sample) {
  return landscape->origin[axis] + landscape->size[axis] * (sample / (landscape->resolution[axis] - 1.0));
}

static trn_status fill_heights(trn_context *context, const trn_landscape *landscape, trn_rect rect,
                               trn_array heights) {
  size_t width = (size_t)(rect.x1 - rect.x0) + 1, padded = trn_round_up(width, 4);
  double *columns;
  float *row;
  TRN_TRY(TRN_SCRATCH(context, columns, padded));
  TRN_TRY(TRN_SCRATCH(context, row, padded));
  for (size_t x = 0; x < padded; x++) columns[x] = world_position(landscape, TRN_X, rect.x0 + (int32_t)x);
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    v128 south = v_f64(world_position(landscape, TRN_Z, z));
    for (size_t x = 0; x < padded; x += 4) {
      trn_points points = {{v_load(columns + x), v_load(columns + x + 2)}, {south, south}};
      v_store(row + x, trn_relief(landscape, &points));
    }
    trn_array_write(context, heights, (size_t)(z - rect.z0) * width, width, row);
  }
  return TRN_OK;
}

trn_status trn_generate(trn_context *context, const trn_landscape *landscape, trn_field *field) {
  return trn_generate_window(context, landscape, NULL, field);
}

trn_status trn_generate_window(trn_context *context, const trn_landscape *landscape, const trn_rect *window,
                               trn_field *field) {
  trn_landscape filled = *landscape;
  fill_in_defaults(&filled);
  TRN_TRY(check_settings(context, &filled));
  *field = (trn_field){.grid = {.base = filled.base, .height = filled.height},
                       .chunk_res = TRN_DEFAULT_CHUNK_RES,
                       .place.has_origin = filled.has_origin};
  memcpy(field->grid.resolution, filled.resolution, sizeof filled.resolution);
  memcpy(field->grid.size, filled.size, sizeof filled.size);
  if (filled.has_origin) memcpy(field->place.origin, filled.origin, sizeof filled.origin);
  if (window) {
    if (!trn_rect_is_valid(*window, filled.resolution))
      return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "resolution",
                        "must be at least 2 x 2, and hold the window.");
    field->grid.resolution[TRN_X] = window->x1 - window->x0 + 1;
    field->grid.resolution[TRN_Z] = window->z1 - window->z0 + 1;
  }
  TRN_TRY(trn_grid_check(context, &field->grid));
  TRN_TRY(trn_array_create(context, TRN_F32, trn_grid_samples(&field->grid), &field->heights));
  return fill_heights(context, &filled, window ? *window : trn_rect_whole(filled.resolution), field->heights);
}
