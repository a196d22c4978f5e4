#include "image/place.h"

#include "base/decimal.h"
#include "base/portable_math.h"
#include "base/text.h"
#include "image/import.h"

enum { WEST, SOUTH, EAST, NORTH };

double trn_unit_metres(trn_unit unit) {
  return unit == TRN_FOOT ? 0.3048 : unit == TRN_US_FOOT ? 1200.0 / 3937 : 1;
}

/* 0 if `crs` is something else. */
static double epsg_code(const char *crs) {
  double code = 0;
  if (trn_starts_with(crs, "epsg:")) trn_parse_decimal(crs + 5, false, &code);
  return code;
}

static bool is_web_mercator(const char *crs) {
  return epsg_code(crs) == 3857 || epsg_code(crs) == 900913 || trn_find_word(crs, "pseudo-mercator") ||
         trn_find_word(crs, "web_mercator");
}

/* The zones on NAD83 (2011), GDA2020, ETRS89, NAD27, NAD83, GDA94 and WGS 84. */
static bool is_utm(double code) {
  static const uint16_t ZONES[][2] = {{6328, 6348},   {7846, 7859},   {25828, 25838}, {26701, 26722},
                                      {26901, 26923}, {28348, 28358}, {32601, 32799}};
  for (size_t i = 0; i < sizeof ZONES / sizeof *ZONES; i++) {
    if (code >= ZONES[i][0] && code <= ZONES[i][1]) return true;
  }
  return false;
}

/* Where its text tells. An EPSG code does so only for the commonest systems. */
static trn_unit unit_of_crs(const char *crs) {
  double code = epsg_code(crs);
  if ((code >= 4120 && code <= 4326) || trn_starts_with(crs, "geog") || trn_find_word(crs, "=longlat"))
    return TRN_DEGREE;
  if (code != 0) return is_utm(code) || is_web_mercator(crs) ? TRN_METRE : TRN_UNIT_UNKNOWN;
  /* WKT gives the unit of the coordinates after the projection, and any unit of the heights later still. */
  const char *projection = trn_find_word(crs, "proj=") ? crs : trn_find_word(crs, "projection[");
  if (!projection) return TRN_UNIT_UNKNOWN;
  const char *unit = trn_find_word(projection, "unit");
  if (!unit || !unit[4] || !unit[5]) return TRN_METRE;
  if (trn_starts_with(unit + 6, "us") || trn_starts_with(unit + 6, "foot_us")) return TRN_US_FOOT;
  return trn_starts_with(unit + 6, "f") ? TRN_FOOT : TRN_METRE;
}

static bool fits_globe(const double bounds[4], double margin) {
  return bounds[WEST] >= -180 - margin && bounds[EAST] <= 360 + margin && bounds[SOUTH] >= -90 - margin &&
         bounds[NORTH] <= 90 + margin;
}

/* Unknown if metres and degrees are both likely. */
static trn_unit guess_unit(const double bounds[4], double step) {
  if (!fits_globe(bounds, step)) return TRN_METRE;
  if (step < 10 && fabs(bounds[EAST] - bounds[WEST] - 360) <= 1.5 * step) return TRN_DEGREE;
  /* A local grid has a corner or its centre at zero. */
  bool is_local = true;
  for (int i = 0; i < 2; i++) {
    double low = bounds[i], high = bounds[i + 2];
    is_local = is_local && (fabs(low) <= step || fabs(high) <= step || fabs(low + high) <= 2 * step);
  }
  return is_local || step >= 1 ? TRN_METRE : step < 0.01 ? TRN_DEGREE : TRN_UNIT_UNKNOWN;
}

/* Metres in one unit eastward and northward, at a northing. */
static void ground_scale(trn_unit unit, bool is_mercator, double northing, double metres[2]) {
  metres[0] = metres[1] = trn_unit_metres(unit);
  if (unit == TRN_DEGREE) {
    double sine, cosine;
    trn_sine_cosine(northing / 360, &sine, &cosine);
    double bulge = 1 - TRN_ECCENTRICITY_SQUARED * sine * sine,
           normal = TRN_EARTH_RADIUS * (TRN_TURN / 360) / sqrt(bulge);
    metres[0] = normal * cosine;
    metres[1] = normal * (1 - TRN_ECCENTRICITY_SQUARED) / bulge;
  } else if (is_mercator) {
    /* The cosine of the latitude is 1 / cosh(angle). */
    double angle = northing / TRN_EARTH_RADIUS, cosh_series = 1;
    for (int n = 32; n > 0; n -= 2) cosh_series = 1 + cosh_series * angle * angle / (n * (n - 1));
    metres[0] = metres[1] = 1 / cosh_series;
  }
}

/* Of the samples, if the grid is upright. Its middle is right in any case. */
static void find_bounds(const trn_georeference *where, const int32_t resolution[2], double bounds[4]) {
  for (int i = 0; i < 2; i++) {
    double first = where->corner[i] + (where->is_point ? 0 : (where->across[i] + where->down[i]) / 2);
    double last =
        first + where->across[i] * (resolution[TRN_X] - 1) + where->down[i] * (resolution[TRN_Z] - 1);
    bounds[i] = trn_lesser(first, last);
    bounds[i + 2] = trn_greater(first, last);
  }
}

static trn_status settle_unit(trn_context *context, trn_georeference *where, const trn_import *known,
                              const char *crs, const double bounds[4], trn_unit height_unit) {
  double step = fabs(where->across[0]) + fabs(where->across[1]);
  if (known->ground_unit) {
    where->unit = known->ground_unit;
  } else if (unit_of_crs(crs) && (known->crs.length > 0 || !where->unit)) {
    where->unit = unit_of_crs(crs);
  }
  if (!where->unit) {
    bool in_feet = *crs && (height_unit == TRN_FOOT || height_unit == TRN_US_FOOT);
    where->unit = guess_unit(bounds, step);
    if (in_feet && where->unit == TRN_METRE) where->unit = height_unit;
    if (!isnan(known->size[TRN_X]) && where->unit != TRN_DEGREE) return TRN_OK;
    if (!where->unit) {
      return TRN_FAIL(context, TRN_AMBIGUOUS_INPUT,
                      "The cells are %g across, from (%g, %g), which could be metres or degrees. Set "
                      "groundUnit to say which.",
                      step, bounds[WEST], bounds[SOUTH]);
    }
    trn_note(context, "unit_guessed",
             "The file states no unit for its coordinates, so they are taken as %s. Set groundUnit or crs to "
             "change that.",
             where->unit == TRN_DEGREE  ? "degrees"
             : where->unit == TRN_METRE ? "metres"
                                        : "feet");
  }
  if (where->unit != TRN_DEGREE || fits_globe(bounds, step)) return TRN_OK;
  return TRN_FAIL(context, TRN_GRID_CORRUPT,
                  "Expected degrees, but the grid runs from (%g, %g) to (%g, %g). Set groundUnit or crs.",
                  bounds[WEST], bounds[SOUTH], bounds[EAST], bounds[NORTH]);
}

trn_status trn_place_field(trn_context *context, trn_georeference *where, const trn_import *known,
                           trn_unit height_unit, trn_field *field, bool flip[2]) {
  trn_grid *grid = &field->grid;
  trn_place *place = &field->place;
  if (!where->has_steps) {
    trn_settle_size(context, known, false, grid);
    return TRN_OK;
  }
  const double *across = where->across, *down = where->down;
  double bounds[4], metres[2], area = across[0] * down[1] - across[1] * down[0];
  find_bounds(where, grid->resolution, bounds);
  if (area == 0 ||
      !(fabs(bounds[WEST]) + fabs(bounds[SOUTH]) + fabs(bounds[EAST]) + fabs(bounds[NORTH]) < 1e11)) {
    return TRN_FAIL(context, TRN_GRID_CORRUPT,
                    "The file states cells of %g x %g from (%g, %g), which no grid can have.", across[0],
                    fabs(down[1]), where->corner[0], where->corner[1]);
  }
  trn_text system = known->crs.length > 0 ? known->crs : where->crs;
  const char *crs;
  TRN_TRY(trn_text_terminate(context, system, &crs));
  TRN_TRY(settle_unit(context, where, known, crs, bounds, height_unit));
  ground_scale(where->unit, is_web_mercator(crs), (bounds[SOUTH] + bounds[NORTH]) / 2, metres);
  for (int axis = TRN_X; axis <= TRN_Z; axis++) {
    const double *step = axis == TRN_X ? across : down;
    double east = step[0] * metres[0], north = step[1] * metres[1];
    grid->size[axis] = sqrt(east * east + north * north) * (grid->resolution[axis] - 1);
  }
  trn_settle_size(context, known, true, grid);

  /* Writers leave rounding errors where an upright grid has zeros. */
  bool is_upright = fabs(across[1]) + fabs(down[0]) <= 1e-9 * fabs(across[0]);
  flip[TRN_X] ^= is_upright && across[0] < 0;
  flip[TRN_Z] ^= is_upright ? down[1] > 0 : area > 0;
  if (!is_upright) {
    trn_note(context, "rotation_ignored",
             "The grid is turned from north, so it was read along its own rows, and has no place on Earth. "
             "Warp it to north-up to keep that.");
  } else if (where->has_corner && (system.length > 0 || where->unit == TRN_DEGREE)) {
    place->has_geo = true;
    place->crs = system.length > 0 ? system : TRN_WGS84;
    memcpy(place->bounds, bounds, sizeof bounds);
  } else if (where->has_corner) {
    *place = (trn_place){true, .origin = {bounds[WEST] * metres[0], 0 - bounds[NORTH] * metres[1]}};
  }
  return TRN_OK;
}
