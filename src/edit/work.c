/* Checks a brush, fills in its defaults, and loads the ground that a tool will work on. */
#include "edit/work.h"

#include "base/blame.h"
#include "base/portable_math.h"
#include "edit/droplets.h"
#include "edit/instances.h"

double trn_random(uint32_t *state) {
  return trn_scramble(*state += 0x9E3779B9) * 0x1p-32;
}

uint32_t trn_random_at(uint32_t seed, uint32_t x, uint32_t z) {
  return trn_scramble(trn_scramble(trn_scramble(seed) + x) + z);
}

trn_brush trn_brush_defaults(trn_tool tool) {
  trn_brush brush = {.tool = tool,
                     .blend = tool == TRN_STAMP ? TRN_ADD : TRN_REPLACE,
                     .ground = tool == TRN_SCATTER ? TRN_DRY_GROUND : TRN_ANY_GROUND,
                     .square = tool == TRN_STAMP};
  for (size_t i = 0; i < TRN_BRUSH_NUMBER_COUNT; i++) brush.numbers[i] = NAN;
  return brush;
}

static trn_status check_numbers(trn_context *context, const trn_brush *brush) {
#define RANGE(member, name, low, high) {name, low, high},
  static const struct {
    char name[16];
    double low, high;
  } ranges[] = {TRN_BRUSH_NUMBERS(RANGE)};
#undef RANGE
  for (size_t i = 0; i < TRN_BRUSH_NUMBER_COUNT; i++) {
    double value = brush->numbers[i];
    if (!(value < ranges[i].low || value > ranges[i].high)) continue;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, ranges[i].name, "must be from %g to %g, but is %g.",
                      ranges[i].low, ranges[i].high, value);
  }
  if (brush->height_min > brush->height_max || brush->slope_min > brush->slope_max) {
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT,
                    "No ground fits where: its heightMin or slopeMin is above the maximum.");
  }
  return TRN_OK;
}

static trn_status check_index(trn_context *context, const trn_asset *asset, const trn_brush *brush) {
  trn_tool tool = brush->tool;
  size_t count = tool == TRN_PAINT_BIOME ? asset->biome_count : tool >= TRN_SCATTER ? asset->layer_count : 1;
  if (tool == TRN_PAINT_WEIGHTS) count = asset->surface ? asset->surface->layer_count : 0;
  int32_t least = tool == TRN_PAINT_WEIGHTS || tool == TRN_ERASE ? -1 : 0;
  if (brush->index >= least && brush->index < (int32_t)count) return TRN_OK;
  return TRN_REFUSE(context, TRN_OUT_OF_RANGE, tool == TRN_PAINT_BIOME ? "biome" : "layer",
                    "must be one of the first %zu, but is number %d.", count, brush->index);
}

trn_status trn_work_begin(trn_context *context, trn_editor *editor, trn_edit_target *target,
                          const trn_brush *brush, trn_work *work) {
  TRN_TRY(trn_target_check(context, target));
  TRN_TRY(check_numbers(context, brush));
  TRN_TRY(check_index(context, &target->asset, brush));
  if (brush->tool == TRN_PAINT_WEIGHTS && (!target->asset.surface || target->asset.surface->layer_count == 0))
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "surface", "must have layers to paint.");
  *work = (trn_work){context, editor, target, &target->asset.field.grid, *brush, trn_frame_of(target)};
  trn_editor_enter(editor, target);
  trn_brush *own = &work->brush;
  trn_tool tool = own->tool;
  if (own->image.heights.handle || tool == TRN_STAMP)
    TRN_TRY(trn_blame_member(context, trn_field_check(context, &own->image), "image"));
  if (tool >= TRN_PAINT_BIOME && tool <= TRN_FILL_HOLE) own->falloff = 0;
#define AT(member) offsetof(trn_brush, member) / sizeof(double)
  static const struct {
    uint8_t number;
    double value;
  } defaults[] = {{AT(pressure), 1},    {AT(strength), 1},    {AT(rotation), 0}, {AT(sharpness), 0.6},
                  {AT(octaves), 4},     {AT(variation), 0.1}, {AT(align), 0},    {AT(talus_degrees), 35},
                  {AT(offset), 0},      {AT(red), 1},         {AT(green), 1},    {AT(blue), 1},
                  {AT(scale_min), 0.8}, {AT(scale_max), 1.2}, {AT(yaw_min), 0},  {AT(yaw_max), TRN_TURN}};
#undef AT
  for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
    trn_default(&own->numbers[defaults[i].number], defaults[i].value);
  trn_default(&own->falloff, tool <= TRN_NOISE ? 1 : 0.5);
  trn_default(&own->spacing, tool == TRN_STAMP ? 1 : 0.25);
  trn_default(&own->step, work->grid->height / 16);
  return TRN_OK;
}

int32_t trn_smooth_reach(const trn_work *work, trn_axis axis) {
  return (int32_t)trn_lesser(trn_greater(work->brush.reach / trn_frame_step(&work->frame, axis) + 0.5, 1),
                             32);
}

void trn_work_scale(trn_work *work, double noise_size, double reach) {
  trn_brush *brush = &work->brush;
  trn_default(&brush->size, noise_size);
  trn_default(&brush->reach, reach);
  work->amount = brush->strength * brush->pressure;
  if (brush->tool > TRN_STAMP) work->amount = trn_lesser(work->amount, 1);
  /* The slope of a sample beside `rect` needs two. */
  work->margin = brush->tool == TRN_ERODE ? TRN_DROPLET_MARGIN : 2;
  for (trn_axis axis = TRN_X; axis <= TRN_Z && brush->tool == TRN_SMOOTH; axis++)
    work->margin = trn_max(work->margin, trn_smooth_reach(work, axis));
}

trn_status trn_work_level(const trn_work *work, double x, double z, double *level) {
  const int32_t *first = work->frame.first;
  trn_cell_point point = trn_cell_point_at(work->grid, trn_work_sample(work, TRN_X, x) - first[TRN_X],
                                           trn_work_sample(work, TRN_Z, z) - first[TRN_Z]);
  trn_rect cell = {point.x, point.z, point.x + 1, point.z + 1};
  trn_view view;
  *level = 0;
  if (work->plan) {
    *work->plan = trn_rect_united(*work->plan, trn_rect_moved(cell, first, 1));
    return TRN_OK;
  }
  TRN_TRY(trn_view_load(work->context, &work->target->asset.field, cell, &view));
  *level = work->grid->base + trn_view_bilinear(&view, point) * work->grid->height;
  return TRN_OK;
}

void trn_target_widen(trn_edit_target *target) {
  trn_frame *frame = &target->frame;
  frame->first[TRN_X] = frame->bounds.x0;
  frame->first[TRN_Z] = frame->bounds.z0;
  target->asset.field.grid.resolution[TRN_X] = (int32_t)trn_rect_width(frame->bounds);
  target->asset.field.grid.resolution[TRN_Z] = (int32_t)trn_rect_rows(frame->bounds);
}

void trn_work_plan(const trn_work *work) {
  const trn_brush *brush = &work->brush;
  trn_tool tool = brush->tool;
  bool alone =
      tool <= TRN_TERRACE || (tool >= TRN_PAINT_COLOR && tool <= TRN_CUT_HOLE && tool != TRN_PAINT_WEIGHTS);
  bool minds_slope = !isnan(brush->slope_min) || !isnan(brush->slope_max) || brush->roles.handle;
  double reach = alone && !minds_slope ? 0 : work->margin;
  /* A dart may fall a gap outside the rect, and minds the instances within a gap of it. */
  for (trn_axis axis = TRN_X; axis <= TRN_Z && tool == TRN_SCATTER; axis++)
    reach =
        trn_greater(trn_lesser(2 * brush->gap / trn_frame_step(&work->frame, axis) + 2, TRN_MAX_SIDE), reach);
  trn_rect read = trn_rect_grow(work->rect, work->grid->resolution, (int32_t)reach);
  *work->plan = trn_rect_united(*work->plan, trn_rect_moved(read, work->frame.first, 1));
}

trn_status trn_work_load(trn_work *work) {
  const trn_field *field = &work->target->asset.field;
  trn_context *context = work->context;
  trn_rect rect = work->rect;
  int32_t margin = work->margin;
  trn_view *view = &work->view;
  *view = (trn_view){field->grid, {rect.x0 - margin, rect.z0 - margin, rect.x1 + margin, rect.z1 + margin}};
  view->stride = trn_rect_width(view->rect);
  size_t samples = trn_work_samples(work);
  TRN_TRY(TRN_SCRATCH(context, view->heights, samples));
  if (field->holes.handle) TRN_TRY(TRN_SCRATCH_ZERO(context, view->holes, samples));
  /* All ones is a NaN. */
  memset(view->heights, 0xFF, samples * sizeof(float));
  TRN_TRY(trn_view_fill(context, field, trn_rect_grow(rect, field->grid.resolution, margin), view));
  if (view->holes && !trn_any_nonzero(view->holes, samples)) view->holes = NULL;
  for (size_t i = 0; view->holes && i < samples; i++) {
    if (view->holes[i]) view->heights[i] = NAN;
  }
  trn_rect on_grid = trn_rect_shared(view->rect, trn_rect_whole(field->grid.resolution));
  size_t start = trn_view_index(view, on_grid.x0, on_grid.z0);
  work->ground = (trn_view){field->grid, on_grid, view->stride, view->heights + start,
                            view->holes ? view->holes + start : NULL};
  return TRN_OK;
}
