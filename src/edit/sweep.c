/* A tool over a whole area, in parts of a few milliseconds. The result does not show where they meet. */
#include "edit/droplets.h"
#include "edit/work.h"

enum { BAND_SAMPLES = 1 << 16, RAIN_TILE = 513, SHOWER = 1 << 14 };

/* The droplets that fall on each sample of a sweep at full strength. */
static const double DROPLETS = 0.75;

/* Every tile has one shower before any has its next, and a droplet may run on into the tiles round its own.
 */
static void choose_shower(trn_work *work, trn_sweep *sweep) {
  trn_rect area = work->area;
  int32_t width = (int32_t)trn_rect_width(area), rows = (int32_t)trn_rect_rows(area);
  int32_t across = trn_divide_up(width, RAIN_TILE), down = trn_divide_up(rows, RAIN_TILE);
  trn_default(&work->brush.droplets, ceil(DROPLETS * work->amount * width * rows));
  int32_t tiles = across * down, part = 0;
  double count = 0;
  for (int32_t size = TRN_LARGEST_DROPLET; size > 0; size /= 2) {
    double droplets = trn_droplets_of_size(work, size);
    int32_t parts = tiles * trn_max((int32_t)ceil(droplets * size * size / (tiles * SHOWER)), size == 1);
    if (sweep->done >= sweep->parts && parts > 0) {
      part = sweep->done - sweep->parts;
      work->droplet_size = size;
      count = floor(droplets * (part + 1) / parts) - floor(droplets * part / parts);
    }
    sweep->parts += parts;
  }
  work->brush.droplets = count;
  int32_t x = part % across, z = part / across % down;
  work->rain = (trn_rect){area.x0 + width * x / across, area.z0 + rows * z / down,
                          area.x0 + width * (x + 1) / across - 1, area.z0 + rows * (z + 1) / down - 1};
  work->rect = trn_rect_shared(trn_rect_grow(work->rain, work->grid->resolution,
                                             work->droplet_size * TRN_DROPLET_LIFE + TRN_DROPLET_MARGIN),
                               area);
}

static void choose_band(trn_work *work, trn_sweep *sweep) {
  trn_tool tool = work->brush.tool;
  trn_rect area = work->area;
  int32_t rows = trn_max(BAND_SAMPLES / (int32_t)trn_rect_width(area), 4 * work->margin);
  /* A hole is spanned in one piece. */
  if (tool == TRN_FILL_HOLE) rows = (int32_t)trn_rect_rows(area);
  int32_t bands = trn_divide_up((int32_t)trn_rect_rows(area), rows);
  sweep->parts = bands * (sweep->passes ? sweep->passes : tool == TRN_THERMAL ? 16 : 1);
  area.z0 += sweep->done % bands * rows;
  area.z1 = trn_min(area.z1, area.z0 + rows - 1);
  work->rect = area;
}

/* Shows a band the rows above it as they were before this pass, and keeps its own last rows for the next. */
static trn_status pass_halo(const trn_work *work) {
  trn_editor *editor = work->editor;
  const trn_view *view = &work->view;
  size_t count = view->stride * (size_t)work->margin;
  if (work->rect.z0 > work->area.z0 && editor->halo)
    memcpy(view->heights, editor->halo, count * sizeof(float));
  trn_release(work->context, editor->halo);
  editor->halo = NULL;
  if (work->rect.z1 == work->area.z1) return TRN_OK;
  TRN_TRY(trn_allocate(work->context, count, sizeof(float), &editor->halo));
  memcpy(editor->halo, view->heights + trn_work_samples(work) - 2 * count, count * sizeof(float));
  return TRN_OK;
}

static trn_status advance(trn_context *context, trn_editor *editor, trn_edit_target *target,
                          const trn_brush *brush, trn_sweep *sweep, trn_rect *plan) {
  trn_work work;
  TRN_TRY(trn_work_begin(context, editor, target, brush, &work));
  work.plan = plan;
  const trn_frame *frame = &work.frame;
  trn_rect area = work.area = trn_rect_moved(sweep->area, frame->first, -1);
  if (!trn_is_world(target)) TRN_TRY(trn_rect_check(context, area, work.grid->resolution));
  if (brush->tool == TRN_RAMP)
    return TRN_ADVISE(context, TRN_INVALID_ARGUMENT, "Use apply.", "A ramp needs a brush.");
  if (sweep->passes < 0 || sweep->passes > TRN_MAX_PASSES) {
    return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, "passes", "must be from 1 to %d, but is %d.",
                      TRN_MAX_PASSES, sweep->passes);
  }
  sweep->parts = 0;
  if (trn_rect_is_empty(area)) return TRN_OK;
  work.sweeping = true;
  work.salt = trn_random_at(brush->seed, (uint32_t)sweep->done, 1);
  int32_t width = trn_max(area.x1 - area.x0, 1), depth = trn_max(area.z1 - area.z0, 1);
  work.outline = (trn_outline){
      {(area.x0 + area.x1) / 2.0, (area.z0 + area.z1) / 2.0}, {2.0 / width, 0}, {0, 2.0 / depth}};
  if (sweep->done == (trn_is_world(target) ? -1 : 0)) {
    double at[2];
    for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
      at[axis] = (work.outline.center[axis] + frame->first[axis] - frame->cells[axis] / 2) *
                 trn_frame_step(frame, axis);
    TRN_TRY(trn_work_level(&work, at[TRN_X], at[TRN_Z], &editor->sweep_level));
  }
  if (sweep->done < 0) {
    sweep->done++;
    return TRN_OK;
  }
  trn_default(&work.brush.level, editor->sweep_level);
  trn_work_scale(&work, width * trn_frame_step(frame, TRN_X) / 16, 0);
  if (brush->tool == TRN_ERODE)
    choose_shower(&work, sweep);
  else
    choose_band(&work, sweep);
  sweep->done++;
  if (plan) {
    trn_work_plan(&work);
    return TRN_OK;
  }
  TRN_TRY(trn_work_load(&work));
  if (brush->tool < TRN_ERODE) TRN_TRY(pass_halo(&work));
  return trn_work_run(&work);
}

trn_status trn_editor_sweep(trn_context *context, trn_editor *editor, trn_edit_target *target,
                            const trn_brush *brush, trn_sweep *sweep) {
  return advance(context, editor, target, brush, sweep, NULL);
}

trn_status trn_editor_plan_sweep(trn_context *context, trn_edit_target *target, const trn_brush *brush,
                                 trn_sweep *sweep, trn_rect *rect) {
  trn_editor unused = {0};
  trn_target_widen(target);
  *rect = (trn_rect){0, 0, -1, -1};
  return advance(context, &unused, target, brush, sweep, rect);
}
