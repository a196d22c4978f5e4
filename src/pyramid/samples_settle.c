/* Gives the holes of a window a height: voids are spanned, and the others hold the fill. */
#include "base/simd.h"
#include "field/membrane.h"
#include "field/voids.h"
#include "pyramid/samples.h"

/* The holes of a window, counted from its corner. */
typedef struct survey {
  const trn_samples *from;
  trn_hole_run *runs;
  int32_t count;
  int32_t *next;   /* for each run, the following one of its component, or 0 */
  bool *is_wanted; /* for each root: whether it reaches the rect that is made, and may be a void */
} survey;

TRN_KERNEL void mark_holes(const float *values, size_t count, uint8_t *holes) {
  for (size_t i = 0; i < count; i += 16) {
    v128 masks[4];
    for (size_t k = 0; k < 4; k++)
      masks[k] = v_differ_f32(v_load(values + i + 4 * k), v_load(values + i + 4 * k));
    v_store(holes + i, v_i16_to_i8(v_i32_to_i16(masks[0], masks[1]), v_i32_to_i16(masks[2], masks[3])));
  }
}

static trn_rect placed(const survey *holes, trn_rect rect) {
  int32_t x = holes->from->rect.x0, z = holes->from->rect.z0;
  return (trn_rect){rect.x0 + x, rect.z0 + z, rect.x1 + x, rect.z1 + z};
}

static trn_rect rect_of_run(const survey *holes, int32_t i) {
  const trn_hole_run *run = holes->runs + i;
  return placed(holes, (trn_rect){run->first, run->z, run->last, run->z});
}

/* A byte for each sample of a window: whether it is a hole. */
static trn_status mask_holes(trn_context *context, const trn_samples *from, uint8_t **mask) {
  size_t length = trn_rect_samples(from->rect);
  float *values;
  TRN_TRY(TRN_SCRATCH(context, values, TRN_PIECE));
  TRN_TRY(TRN_SCRATCH(context, *mask, length));
  for (size_t start = 0; start < length; start += TRN_PIECE) {
    size_t count = trn_min_size(length - start, TRN_PIECE);
    trn_array_read(context, from->metres, start, count, values);
    mark_holes(values, count, *mask + start);
  }
  return TRN_OK;
}

trn_status trn_samples_have_holes(trn_context *context, const trn_samples *samples, bool *has_holes) {
  uint8_t *mask;
  TRN_TRY(trn_samples_check(context, samples));
  TRN_TRY(mask_holes(context, samples, &mask));
  *has_holes = trn_any_nonzero(mask, trn_rect_samples(samples->rect));
  return TRN_OK;
}

static trn_status survey_holes(trn_context *context, const uint8_t *mask, trn_rect wanted, survey *holes) {
  trn_rect rect = holes->from->rect;
  const int32_t resolution[2] = {(int32_t)trn_rect_width(rect), (int32_t)trn_rect_rows(rect)};
  TRN_TRY(trn_hole_runs(context, mask, resolution, &holes->runs, &holes->count));
  TRN_TRY(TRN_SCRATCH_ZERO(context, holes->next, (size_t)holes->count));
  TRN_TRY(TRN_SCRATCH_ZERO(context, holes->is_wanted, (size_t)holes->count));
  for (int32_t i = 0; i < holes->count; i++) {
    int32_t root = holes->runs[i].parent;
    holes->is_wanted[root] |= !trn_rect_is_empty(trn_rect_shared(rect_of_run(holes, i), wanted));
    if (root == i) continue;
    holes->next[i] = holes->next[root];
    holes->next[root] = i;
  }
  return TRN_OK;
}

static void leave_outside(const survey *holes, const trn_hole_rule *rule) {
  for (int32_t i = 0; i < holes->count; i++) {
    for (size_t k = 0; k < rule->outside_count; k++) {
      if (!trn_rect_is_empty(trn_rect_shared(rect_of_run(holes, i), rule->outside[k])))
        holes->is_wanted[holes->runs[i].parent] = false;
    }
  }
}

static bool is_inside(trn_rect box, trn_rect rect) {
  return box.x0 > rect.x0 && box.z0 > rect.z0 && box.x1 < rect.x1 && box.z1 < rect.z1;
}

static bool is_narrow(trn_rect box, const trn_hole_rule *rule) {
  return box.x1 - box.x0 < rule->widest[TRN_X] && box.z1 - box.z0 < rule->widest[TRN_Z];
}

/* As far as the window shows. */
static bool is_wanted_void(const survey *holes, int32_t root, const trn_hole_rule *rule) {
  trn_rect box = placed(holes, holes->runs[root].box);
  return holes->is_wanted[root] && is_inside(box, rule->whole) && is_narrow(box, rule);
}

/* The membrane works on heights from 0 to 1. Other holes in the box touch this one nowhere, so any number
 * does for them. */
static void normalize(const trn_view *view, double *base, double *height) {
  size_t count = trn_rect_samples(view->rect);
  double low = INFINITY, high = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    low = trn_lesser(view->heights[i], low);
    high = trn_greater(view->heights[i], high);
  }
  *base = low;
  *height = high > low ? high - low : 1;
  for (size_t i = 0; i < count; i++)
    view->heights[i] = (float)trn_greater((view->heights[i] - low) / *height, 0);
}

/* Gives the holes of a component their heights, from a view that holds it. */
static trn_status span_view(trn_context *context, const survey *holes, int32_t root, const trn_view *view,
                            trn_rect rect, float *values) {
  double base, height;
  normalize(view, &base, &height);
  TRN_TRY(trn_membrane_span(context, view));
  for (int32_t i = root, more = 1; more; more = i = holes->next[i]) {
    trn_rect run = trn_rect_shared(rect_of_run(holes, i), rect);
    for (int32_t x = run.x0; run.z0 <= run.z1 && x <= run.x1; x++)
      values[trn_rect_index(rect, x, run.z0)] = (float)(base + height * trn_view_height(view, x, run.z0));
  }
  return TRN_OK;
}

static trn_status span_void(trn_context *context, const survey *holes, int32_t root, trn_rect rect,
                            float *values) {
  trn_rect box = placed(holes, holes->runs[root].box);
  trn_view view = {.rect = {box.x0 - 1, box.z0 - 1, box.x1 + 1, box.z1 + 1},
                   .stride = trn_rect_width(box) + 2};
  TRN_TRY(trn_samples_load(context, holes->from, view.rect, &view.heights));
  if (trn_rect_samples(box) == 1) {
    const float *round = view.heights;
    values[trn_rect_index(rect, box.x0, box.z0)] = ((round[1] + round[7]) + (round[3] + round[5])) / 4;
    return TRN_OK;
  }
  TRN_TRY(TRN_SCRATCH_ZERO(context, view.holes, trn_rect_samples(view.rect)));
  for (int32_t i = root, more = 1; more; more = i = holes->next[i]) {
    trn_rect run = rect_of_run(holes, i);
    memset(view.holes + trn_view_index(&view, run.x0, run.z0), 1, trn_rect_width(run));
  }
  return span_view(context, holes, root, &view, rect, values);
}

/* ---- Voids that reach the edge of the data ---- */

/* The holes that lie on sheets. */
typedef struct bays {
  survey holes;
  const trn_hole_rule *rule;
  const uint8_t *mask, *sheets; /* of the window: all its holes, and the samples that lie on a sheet */
} bays;

/* Whether a place is known to lie beyond the data's edge. */
static bool is_beyond(const bays *own, int32_t x, int32_t z) {
  trn_rect window = own->holes.from->rect;
  if (!trn_rect_has(window, x, z)) return !trn_rect_has(own->rule->whole, x, z);
  size_t at = trn_rect_index(window, x, z);
  return own->mask[at] && !own->sheets[at];
}

static trn_rect round_within(trn_rect box, trn_rect rect) {
  return trn_rect_shared((trn_rect){box.x0 - 1, box.z0 - 1, box.x1 + 1, box.z1 + 1}, rect);
}

static bool has_corner(const bays *own, trn_rect run) {
  int32_t z = run.z0;
  return (is_beyond(own, run.x0 - 1, z) &&
          (is_beyond(own, run.x0, z - 1) || is_beyond(own, run.x0, z + 1))) ||
         (is_beyond(own, run.x1 + 1, z) && (is_beyond(own, run.x1, z - 1) || is_beyond(own, run.x1, z + 1)));
}

static trn_status find_shore(trn_context *context, const trn_samples *from, trn_rect run, bool *has_shore) {
  trn_mark mark = context->scratch;
  trn_rect round = round_within(run, from->rect);
  float *metres;
  TRN_TRY(trn_samples_load(context, from, round, &metres));
  for (int32_t z = round.z0; z <= round.z1; z++) {
    trn_rect beside = z == run.z0 ? round : run;
    for (int32_t x = beside.x0; x <= beside.x1; x++)
      *has_shore |= trn_is_shore(metres[trn_rect_index(round, x, z)]);
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

static bool is_line_beyond(const bays *own, trn_rect line) {
  for (int32_t z = line.z0; z <= line.z1; z++) {
    for (int32_t x = line.x0; x <= line.x1; x++) {
      if (!is_beyond(own, x, z)) return false;
    }
  }
  return true;
}

/* The membrane is free along the data's edge, as it is along a field's. */
static trn_status span_bay(trn_context *context, const bays *own, int32_t root, trn_rect rect,
                           float *values) {
  trn_rect round = round_within(placed(&own->holes, own->holes.runs[root].box), own->rule->whole),
           box = round;
  box.x0 += is_line_beyond(own, (trn_rect){round.x0, round.z0, round.x0, round.z1});
  box.x1 -= is_line_beyond(own, (trn_rect){round.x1, round.z0, round.x1, round.z1});
  box.z0 += is_line_beyond(own, (trn_rect){round.x0, round.z0, round.x1, round.z0});
  box.z1 -= is_line_beyond(own, (trn_rect){round.x0, round.z1, round.x1, round.z1});
  trn_view view = {.rect = box, .stride = trn_rect_width(box)};
  TRN_TRY(trn_samples_load(context, own->holes.from, box, &view.heights));
  TRN_TRY(TRN_SCRATCH(context, view.holes, trn_rect_samples(box)));
  for (size_t i = 0; i < trn_rect_samples(box); i++) view.holes[i] = isnan(view.heights[i]) != 0;
  return span_view(context, &own->holes, root, &view, rect, values);
}

/* Leaves wanted only the components that are voids, as far as the window shows. */
static trn_status survey_bays(trn_context *context, trn_rect wanted, const survey *enclosed, bays *own) {
  survey *holes = &own->holes;
  size_t length = trn_rect_samples(holes->from->rect);
  uint8_t *sheets, *mask;
  TRN_TRY(trn_sheets_mask(context, holes->from->rect, own->rule->sheets, own->rule->count, &sheets));
  TRN_TRY(TRN_SCRATCH(context, mask, length));
  own->sheets = sheets;
  for (size_t i = 0; i < length; i++) mask[i] = sheets[i] ? own->mask[i] : 0;
  for (int32_t i = 0; i < enclosed->count; i++) {
    trn_rect run = rect_of_run(enclosed, i);
    if (is_wanted_void(enclosed, enclosed->runs[i].parent, own->rule))
      memset(mask + trn_rect_index(holes->from->rect, run.x0, run.z0), 0, trn_rect_width(run));
  }
  TRN_TRY(survey_holes(context, mask, wanted, holes));
  for (int32_t i = 0; i < holes->count; i++) {
    int32_t root = holes->runs[i].parent;
    if (!holes->is_wanted[root]) continue;
    trn_rect run = rect_of_run(holes, i);
    bool is_outside = !is_narrow(holes->runs[root].box, own->rule) || has_corner(own, run);
    if (!is_outside) TRN_TRY(find_shore(context, holes->from, run, &is_outside));
    holes->is_wanted[root] = !is_outside;
  }
  return TRN_OK;
}

/* Whether the window holds each wanted one with all that is round it. */
static bool shows_bays(const bays *own) {
  for (int32_t i = 0; i < own->holes.count; i++) {
    if (!own->holes.is_wanted[i]) continue;
    trn_rect round = round_within(placed(&own->holes, own->holes.runs[i].box), own->rule->whole),
             window = own->holes.from->rect;
    if (!trn_rect_has(window, round.x0, round.z0) || !trn_rect_has(window, round.x1, round.z1)) return false;
  }
  return true;
}

/* ---- The whole window ---- */

/* Returns whether there was any ground. */
TRN_KERNEL bool fill_holes(float *values, const uint8_t *sheets, size_t count, float fill) {
  bool has_ground = false;
  for (size_t i = 0; i < count; i++) {
    if (!isnan(values[i]))
      has_ground = true;
    else if (sheets[i])
      values[i] = fill;
  }
  return has_ground;
}

trn_status trn_samples_settle(trn_context *context, const trn_samples *from, const trn_hole_rule *rule,
                              trn_samples *to, trn_settled *settled) {
  survey holes = {from};
  float *values;
  uint8_t *mask = NULL, *sheets;
  *settled = (trn_settled){0};
  TRN_TRY(trn_samples_check(context, from));
  TRN_TRY(trn_samples_load(context, from, to->rect, &values));
  if (rule->widest[TRN_X] > 0) {
    TRN_TRY(mask_holes(context, from, &mask));
    TRN_TRY(survey_holes(context, mask, to->rect, &holes));
  }
  bool has_others = false;
  leave_outside(&holes, rule);
  for (int32_t i = 0; i < holes.count; i++) {
    if (is_wanted_void(&holes, i, rule) && !is_inside(placed(&holes, holes.runs[i].box), from->rect))
      return TRN_OK;
    has_others |= !is_wanted_void(&holes, holes.runs[i].parent, rule);
  }
  bays open = {{from}, rule, mask};
  if (has_others) TRN_TRY(survey_bays(context, to->rect, &holes, &open));
  if (!shows_bays(&open)) return TRN_OK;
  settled->is_decided = true;
  trn_mark mark = context->scratch;
  for (int32_t i = 0; i < holes.count; i++) {
    if (!is_wanted_void(&holes, i, rule)) continue;
    settled->has_voids = true;
    TRN_TRY(span_void(context, &holes, i, to->rect, values));
    trn_scratch_rewind(context, mark);
  }
  for (int32_t i = 0; i < open.holes.count; i++) {
    if (!open.holes.is_wanted[i]) continue;
    settled->has_voids = true;
    TRN_TRY(span_bay(context, &open, i, to->rect, values));
    trn_scratch_rewind(context, mark);
  }
  TRN_TRY(trn_sheets_mask(context, to->rect, rule->sheets, rule->count, &sheets));
  settled->has_ground = fill_holes(values, sheets, trn_rect_samples(to->rect), (float)rule->fill);
  return trn_samples_store(context, values, to);
}
