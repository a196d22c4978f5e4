/* Dabs at even distances along a brush's way. */
#include "base/portable_math.h"
#include "edit/work.h"

enum { X, Z, RADIUS, PRESSURE, POINT };
enum { MOST_DROPLETS = 10000000 };

/* The droplets that fall on each sample of a dab at full strength. */
static const double DROPLETS = 0.125;

/* However a line was cut into moves, its dabs differ only by rounding, which this takes away. */
static double snap(double samples) {
  return floor(samples * 0x1p16 + 0.5) * 0x1p-16;
}

static double distance_between(double x, double z, const double to[2]) {
  return sqrt((to[X] - x) * (to[X] - x) + (to[Z] - z) * (to[Z] - z));
}

static void lay_outline(trn_work *work) {
  const trn_brush *brush = &work->brush;
  trn_outline *outline = &work->outline;
  double center[2] = {brush->x, brush->z}, way[2], half = 0;
  trn_sine_cosine(-brush->rotation / TRN_TURN, &way[Z], &way[X]);
  if (brush->tool == TRN_RAMP) half = distance_between(brush->from_x, brush->from_z, center) / 2;
  outline->stretch = half / brush->radius;
  for (int axis = X; axis <= Z && half > 0; axis++) {
    way[axis] = (center[axis] - (axis == X ? brush->from_x : brush->from_z)) / (2 * half);
    center[axis] -= way[axis] * half;
  }
  double radius = brush->radius * (brush->square ? fabs(way[X]) + fabs(way[Z]) : 1);
  int32_t low[2], high[2];
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double step = trn_frame_step(&work->frame, axis), last = work->grid->resolution[axis] - 1;
    double middle = snap(trn_work_sample(work, axis, center[axis])), first = work->frame.first[axis];
    double reach = (radius + half * fabs(way[axis])) / step;
    outline->center[axis] = middle - first;
    outline->u[axis] = way[axis] * step / brush->radius;
    outline->v[axis] = (axis == TRN_X ? -way[Z] : way[X]) * step / brush->radius;
    low[axis] = (int32_t)trn_lesser(trn_greater(floor(snap(middle - reach)) - first, 0), last + 1);
    high[axis] = (int32_t)trn_greater(trn_lesser(ceil(snap(middle + reach)) - first, last), -1);
  }
  work->area = work->rect = work->rain = (trn_rect){low[X], low[Z], high[X], high[Z]};
}

static trn_status dab(trn_work *work, trn_stroke *stroke) {
  trn_brush *brush = &work->brush;
  if (brush->droplets > MOST_DROPLETS) {
    return TRN_ADVISE(work->context, TRN_LIMIT_EXCEEDED, "Use applyAll.",
                      "A dab may have %d droplets, but has %.0f.", MOST_DROPLETS, brush->droplets);
  }
  if (brush->tool == TRN_RAMP) {
    trn_default(&brush->from_x, stroke->start[X]);
    trn_default(&brush->from_z, stroke->start[Z]);
    if (isnan(brush->from_level))
      TRN_TRY(trn_work_level(work, brush->from_x, brush->from_z, &brush->from_level));
    if (isnan(brush->level)) TRN_TRY(trn_work_level(work, brush->x, brush->z, &brush->level));
  } else {
    trn_default(&brush->level, stroke->level);
  }
  work->salt = trn_random_at(brush->seed, stroke->dabs++, 0);
  trn_work_scale(work, brush->radius / 2, brush->radius / 8);
  lay_outline(work);
  if (trn_rect_is_empty(work->rect)) return TRN_OK;
  if (work->plan) {
    trn_work_plan(work);
    return TRN_OK;
  }
  trn_rect place = trn_rect_moved(work->rect, work->frame.first, 1);
  /* Rain on the same spot of another stroke may repeat itself, but rain elsewhere must not. */
  work->salt = trn_random_at(work->salt, (uint32_t)place.x0, (uint32_t)place.z0);
  trn_default(&brush->droplets, ceil(DROPLETS * work->amount * (double)trn_rect_samples(work->rect)));
  TRN_TRY(trn_work_load(work));
  return trn_work_run(work);
}

static trn_status advance(trn_context *context, trn_editor *editor, trn_edit_target *target,
                          const trn_brush *brush, trn_rect *plan, bool *more) {
  trn_work work;
  TRN_TRY(trn_work_begin(context, editor, target, brush, &work));
  work.plan = plan;
  if (isnan(brush->x + brush->z + brush->radius))
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "A brush must have x, z and radius.");
  trn_stroke *stroke = &editor->stroke;
  double *to = work.brush.numbers, *at = stroke->at, spacing = work.brush.spacing;
  double least = trn_lesser(trn_frame_step(&work.frame, TRN_X), trn_frame_step(&work.frame, TRN_Z)) / 4;
  *more = stroke->begun && !brush->jump && brush->tool != TRN_RAMP;
  if (!stroke->begun) *stroke = (trn_stroke){true, {to[X], to[Z]}, NAN};
  double distance = distance_between(at[X], at[Z], to);
  double dabs = distance / trn_greater(spacing * trn_lesser(at[RADIUS], to[RADIUS]), least);
  if (*more && dabs > TRN_MAX_DABS) {
    return TRN_ADVISE(context, TRN_LIMIT_EXCEEDED, "Set {jump} to lift the brush.",
                      "One move may make %d dabs, but this one would make %.0f.", TRN_MAX_DABS, dabs);
  }
  if (*more && distance < stroke->ahead - 1e-9 * least) {
    stroke->ahead -= distance;
    memcpy(at, to, sizeof stroke->at);
    *more = false;
    return TRN_OK;
  }
  for (int i = 0; i < POINT; i++) {
    at[i] = *more && distance > stroke->ahead ? at[i] + (to[i] - at[i]) * stroke->ahead / distance : to[i];
    to[i] = i < RADIUS ? at[i] : (float)at[i];
  }
  stroke->ahead = trn_greater(spacing * to[RADIUS], least);
  double level = stroke->level;
  if (isnan(level)) TRN_TRY(trn_work_level(&work, at[X], at[Z], &level));
  /* A plan cannot know whether this dab is in a hole, which leaves the level to the next. */
  if (!plan) stroke->level = level;
  return dab(&work, stroke);
}

trn_status trn_editor_stroke(trn_context *context, trn_editor *editor, trn_edit_target *target,
                             const trn_brush *brush, bool *more) {
  return advance(context, editor, target, brush, NULL, more);
}

trn_status trn_editor_plan_stroke(trn_context *context, const trn_editor *editor, trn_edit_target *target,
                                  const trn_brush *brush, trn_array *rects) {
  trn_editor copy = {editor->stroke};
  size_t length = 0;
  trn_target_widen(target);
  *rects = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_F64, 4, rects));
  for (bool more = true; more; length += 4) {
    trn_rect plan = {0, 0, -1, -1};
    TRN_TRY(advance(context, &copy, target, brush, &plan, &more));
    if (length == rects->length) TRN_TRY(trn_array_resize(context, 4 * length, rects));
    trn_array_write(context, *rects, length, 4, (double[]){plan.x0, plan.z0, plan.x1, plan.z1});
  }
  return trn_array_resize(context, length, rects);
}
