/* Faces of cohesive ground, judged by Culmann's wedge. */
#include "soil/slump.h"

/* A slope from a crest down to a foot, in metres. */
typedef struct face {
  double height, run;
} face;

/* The depth at the crest of the deepest plane along which a face fails; 0 if it stands. A wedge may have its
 * toe at the foot, or at the bottom of any stratum above that, and has the mean strength of what it holds. */
static double failing_depth(const trn_land *land, const trn_column *column, double moisture, face whole) {
  double length = sqrt(whole.height * whole.height + whole.run * whole.run);
  double sine = whole.height / length, cosine = whole.run / length;
  double toe = 0, cohesion = 0, weight = 0, slopes = 0, deepest = 0;
  for (uint32_t i = column->count; i-- > 0 && toe < whole.height;) {
    uint32_t kind = column->strata[i].kind;
    const trn_soil *soil = trn_soil_of(land, kind);
    double thickness = trn_lesser(column->strata[i].thickness, whole.height - toe);
    double own = trn_is_heap(kind) ? 0 : trn_soil_cohesion(soil, moisture);
    toe += thickness;
    cohesion += thickness * own;
    weight +=
        thickness * TRN_GRAVITY * trn_soil_density(soil, moisture) / (trn_is_heap(kind) ? soil->bulking : 1);
    slopes += thickness * land->slopes[kind / TRN_STATES];
    if (own == 0) continue;
    double slope = slopes / toe, friction_cosine = 1 / sqrt(1 + slope * slope);
    double friction_sine = slope * friction_cosine;
    double lean = 1 - (cosine * friction_cosine + sine * friction_sine);
    if (sine <= friction_sine || toe * lean * weight <= 4 * cohesion * sine * friction_cosine) continue;
    /* The plane halves the angle between the face and the slope of repose. */
    deepest = toe * (1 - cosine / sine * (sine + friction_sine) / (cosine + friction_cosine));
  }
  return deepest;
}

/* A knight's move covers two columns. */
static int32_t steps_within_reach(const trn_land *land, int direction) {
  return direction < TRN_KNIGHTS ? land->grid.reach : land->grid.reach / 2;
}

static bool break_to(trn_land *land, uint32_t cell, double depth) {
  trn_column *column = trn_column_open(land, cell, 1);
  if (!column) return false;
  double broken = 0;
  for (uint32_t i = trn_column_split(column, depth); i < column->count; i++) {
    trn_stratum *stratum = &column->strata[i];
    if (stratum->kind % TRN_STATES != TRN_IN_PLACE) continue;
    stratum->kind = trn_with_state(stratum->kind, TRN_DEBRIS);
    broken += stratum->thickness;
  }
  trn_column_close(land, cell, column);
  return broken > trn_step_tolerance(land);
}

static bool judge(trn_land *land, uint32_t cell) {
  const double *heights = land->heights;
  double crest = heights[cell], lowest = crest, tolerance = trn_step_tolerance(land);
  for (int k = 0; k < TRN_KNIGHTS; k++)
    lowest = trn_lesser(heights[cell + land->directions[k].offset], lowest);
  if (crest - lowest <= tolerance) return false;

  /* Only a step that cohesion is holding up can be the crest of a face. */
  const trn_column *column = trn_column_read(land, cell);
  double slope = INFINITY, depth = 0;
  for (uint32_t i = column->count; i-- > 0 && depth < crest - lowest;) {
    depth += column->strata[i].thickness;
    uint32_t kind = column->strata[i].kind;
    const trn_soil *soil = trn_soil_of(land, kind);
    if (kind % TRN_STATES == TRN_IN_PLACE && soil->cohesion + soil->wet_cohesion > 0)
      slope = trn_lesser(land->slopes[kind / TRN_STATES], slope);
  }
  double moisture = -1, deepest = 0;
  for (int k = 0; k < TRN_DIRECTIONS && slope < INFINITY; k++) {
    const trn_direction *way = &land->directions[k];
    if (crest - heights[cell + way->offset] <= slope * way->distance + tolerance) continue;
    if (moisture < 0) moisture = trn_cell_moisture(land, cell);
    uint32_t foot = cell;
    for (int32_t step = 1; step <= steps_within_reach(land, k); step++) {
      if (heights[foot + way->offset] > heights[foot] + tolerance ||
          trn_sill(land, foot, k) > crest - tolerance)
        break;
      foot += way->offset;
      face down = {crest - heights[foot], step * way->distance};
      deepest = trn_greater(failing_depth(land, column, moisture, down), deepest);
    }
  }
  return deepest > 0 && break_to(land, cell, deepest);
}

/* Lists a column, and those uphill of it that may have it as a foot. */
static void list_crests(trn_land *land, trn_soil_list *crests, uint32_t foot) {
  double tolerance = trn_step_tolerance(land);
  trn_enlist(land, crests, foot, TRN_SUSPECT);
  for (int k = 0; k < TRN_DIRECTIONS; k++) {
    int32_t offset = land->directions[k].offset;
    uint32_t cell = foot;
    for (int32_t step = steps_within_reach(land, k); step > 0; step--, cell += offset) {
      /* An unsettled column carries the search on from there itself. */
      double rise = land->heights[cell + offset] - land->heights[cell];
      if (land->marks[cell + offset] & TRN_UNSETTLED || rise < -tolerance) break;
      if (rise > tolerance) trn_enlist(land, crests, cell + offset, TRN_SUSPECT);
    }
  }
}

bool trn_break_faces(trn_land *land) {
  trn_soil_list crests = {0};
  for (size_t i = land->first_in_care; i < land->unsettled.count; i++)
    list_crests(land, &crests, ((const uint32_t *)land->unsettled.items)[i]);
  land->effort += (double)crests.count;
  bool broke = false;
  for (size_t i = 0; i < crests.count; i++) {
    uint32_t cell = ((const uint32_t *)crests.items)[i];
    if (!judge(land, cell)) continue;
    trn_flow_wake(land, cell);
    broke = true;
  }
  trn_delist(land, &crests, 0, TRN_SUSPECT);
  trn_soil_list_release(land, &crests);
  return broke;
}
