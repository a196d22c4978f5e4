/* Which maps a view has, and their weights. */
#include "planet/zoom_stack.h"

#include "base/portable_math.h"
#include "planet/ranges.h"

/* The zoom, over the parent's scale, at which a level appears and at which it is fully blended in. */
static const double APPEARS = 1.5, BLENDED = 2;
/* How far the view is from a map's centre, in edges, when the next map appears and when that has taken over.
 */
static const double LEAVING = 0.25, LEFT = 0.33;

trn_status trn_zoom_create(trn_context *context, trn_zoom_settings *settings, trn_zoom **zoom) {
  double circumference = settings->circumference;
  if (isnan(settings->relief)) settings->relief = trn_lesser(circumference / 200, 8000);
  TRN_TRY(trn_noise_profile_check(context, &settings->profile));
  TRN_TRY(trn_check_between(context, "circumference", circumference, 1, 1e10));
  TRN_TRY(trn_check_between(context, "relief", settings->relief, circumference / 1e8, circumference / 50));
  TRN_TRY(trn_check_between(context, "liquidCoverage", settings->liquid_coverage, 0, 1));
  TRN_TRY(trn_check_between(context, "maxMaps", settings->max_maps, 2, INT32_MAX));
  trn_zoom_world world = {settings->profile, circumference, settings->relief};
  TRN_TRY(trn_zoom_survey(context, settings->liquid_coverage, &world));
  TRN_TRY(trn_allocate(context, 1, sizeof **zoom, zoom));
  **zoom = (trn_zoom){world, settings->max_maps, .edge = circumference};
  return TRN_OK;
}

void trn_zoom_destroy(trn_context *context, trn_zoom *zoom) {
  if (!zoom) return;
  for (int32_t i = 0; i < zoom->count; i++) trn_release(context, zoom->slots[i].sheet);
  trn_release(context, zoom->slots);
  trn_release(context, zoom);
}

static double level_edge(const trn_zoom *zoom, int32_t level) {
  return zoom->world.circumference / (double)((int64_t)1 << level);
}

static double progress(double value, double from, double to) {
  return trn_greater(trn_lesser((value - from) / (to - from), 1), 0);
}

double trn_zoom_level_weight(const trn_zoom *zoom, int32_t level, double edge) {
  return level == 0 ? 1 : progress(level_edge(zoom, level - 1) / edge, APPEARS, BLENDED);
}

trn_status trn_zoom_axes(trn_context *context, double lon, double lat, double axes[3][3]) {
  TRN_TRY(trn_check_between(context, "lon", lon, -1e9, 1e9));
  TRN_TRY(trn_check_between(context, "lat", lat, -90, 90));
  double sine, cosine, north, level;
  trn_sine_cosine(lon / 360, &sine, &cosine);
  trn_sine_cosine(lat / 360, &north, &level);
  const double made[3][3] = {
      {cosine, 0, -sine}, {north * sine, -level, north * cosine}, {level * sine, north, level * cosine}};
  memcpy(axes, made, sizeof made);
  return TRN_OK;
}

trn_status trn_zoom_check_edge(trn_context *context, const trn_zoom *zoom, double edge) {
  TRN_TRY(trn_check_positive(context, "edge", edge, 1e30));
  double least = level_edge(zoom, TRN_ZOOM_DEEPEST);
  if (edge >= least) return TRN_OK;
  return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "The deepest level has an edge of %g m, but %g m is needed.",
                  least, edge);
}

double trn_zoom_chord(const double a[3], const double b[3]) {
  double square = 0;
  for (int i = 0; i < 3; i++) square += (a[i] - b[i]) * (a[i] - b[i]);
  return sqrt(square);
}

/* Level 0 is the whole planet, and stays where it is. */
static trn_zoom_map place_map(const trn_zoom *zoom, int32_t level, const double center[3]) {
  enum { MIDDLE = TRN_ZOOM_SIDE / 2, FIRST = 2, LAST = TRN_ZOOM_SIDE - 1 - FIRST };
  static const double front[3] = {0, 0, 1};
  if (level == 0) center = front;
  double half = trn_zoom_half_face(level), direction[3];
  trn_lattice_point point = trn_lattice_locate(half, center);
  trn_zoom_map map = {{level, point.face, ceil(point.at[0]) - MIDDLE, ceil(point.at[1]) - MIDDLE},
                      .edge = level_edge(zoom, level),
                      .reach = INFINITY};
  memcpy(map.center, center, sizeof map.center);
  /* The reach stops short of the border, to leave room for a renderer's filter. */
  for (int32_t i = 0; i < 4 * TRN_ZOOM_SIDE && level > 0; i++) {
    int32_t along = i / 4, side = i & 1 ? FIRST : LAST;
    point = trn_lattice_fold(&map.frame, i & 2 ? along : side, i & 2 ? side : along);
    trn_lattice_direction(half, point, direction);
    map.reach = trn_lesser(trn_zoom_chord(direction, center), map.reach);
  }
  return map;
}

/* How much of its weight a map passes on to the next of its level. */
static double passed_on(const trn_zoom_map *map, const double center[3]) {
  int32_t level = map->frame.level;
  double sine = trn_lesser(trn_zoom_chord(map->center, center) / 2, 1);
  double turns = 2 * trn_arc_tangent(sine, sqrt(1 - sine * sine));
  return level == 0 ? 0 : progress(turns * (double)((int64_t)1 << level), LEAVING, LEFT);
}

/* Makes `next` the slots for a view. A level's weight runs down its maps from the oldest, so that it moves
 * smoothly even if the view turns while a map is being blended in. */
static void plan(const trn_zoom *zoom, const double center[3], trn_zoom *next) {
  for (int32_t level = 0; level <= TRN_ZOOM_DEEPEST; level++) {
    double weight = trn_zoom_level_weight(zoom, level, next->edge);
    for (int32_t i = 0; i < zoom->count && weight > 0; i++) {
      trn_zoom_slot slot = zoom->slots[i];
      if (slot.map.frame.level != level) continue;
      double share = passed_on(&slot.map, center);
      slot.map.weight = weight * (1 - share);
      weight *= share;
      if (share < 1) next->slots[next->count++] = slot;
    }
    if (weight == 0) continue;
    trn_zoom_slot slot = {place_map(zoom, level, center)};
    slot.map.id = ++next->last_id;
    slot.map.weight = weight;
    next->slots[next->count++] = slot;
  }
  for (int32_t i = 0; i < next->count - next->max_maps; i++)
    next->slots[i] = (trn_zoom_slot){next->slots[i].map};
}

/* Releases the sheets that `other` does not have too. */
static void release_sheets(trn_context *context, trn_zoom *zoom, const trn_zoom *other) {
  for (trn_zoom_slot *slot = zoom->slots; zoom->count > 0 && slot < zoom->slots + zoom->count; slot++) {
    bool shared = false;
    for (int32_t i = 0; i < other->count; i++) shared |= other->slots[i].sheet == slot->sheet;
    if (shared) continue;
    trn_release(context, slot->sheet);
    slot->sheet = NULL;
  }
}

static trn_status list_maps(trn_context *context, trn_zoom *zoom, trn_zoom_map **maps, int32_t *count) {
  *count = trn_min(zoom->count, zoom->max_maps);
  TRN_TRY(TRN_SCRATCH(context, *maps, (size_t)*count));
  for (int32_t i = 0; i < *count; i++) {
    trn_zoom_slot *slot = &zoom->slots[zoom->count - *count + i];
    if (!slot->listed) TRN_TRY(trn_zoom_slot_fill(context, zoom, slot));
    (*maps)[i] = slot->map;
    slot->map.heights = (trn_array){0};
    slot->listed = true;
  }
  return TRN_OK;
}

trn_status trn_zoom_update(trn_context *context, trn_zoom *zoom, trn_zoom_view view, trn_zoom_map **maps,
                           int32_t *count) {
  double axes[3][3];
  TRN_TRY(trn_zoom_axes(context, view.lon, view.lat, axes));
  TRN_TRY(trn_zoom_check_edge(context, zoom, view.edge));
  trn_zoom next = *zoom;
  next.edge = view.edge;
  next.count = 0;
  /* Each level gains one map at most. */
  TRN_TRY(trn_allocate(context, (size_t)zoom->count + TRN_ZOOM_DEEPEST + 1, sizeof *next.slots, &next.slots));
  plan(zoom, axes[2], &next);
  /* Before any are made, so that there are never more than `max_maps`. */
  release_sheets(context, zoom, &next);
  trn_status status = list_maps(context, &next, maps, count);
  if (status != TRN_OK) release_sheets(context, &next, zoom);
  trn_release(context, status == TRN_OK ? zoom->slots : next.slots);
  if (status == TRN_OK) *zoom = next;
  return status;
}
