/* A map's samples, from the sheet under it. */
#include "base/simd.h"
#include "planet/zoom_stack.h"

enum { SAMPLES = TRN_ZOOM_SIDE * TRN_ZOOM_SIDE };

static trn_status check_frame(trn_context *context, const trn_zoom_frame *frame) {
  bool valid =
      frame->level >= 0 && frame->level <= TRN_ZOOM_DEEPEST && frame->face >= 0 && frame->face < TRN_FACES;
  for (int axis = 0; axis < 2 && valid; axis++) {
    double middle = (axis == 0 ? frame->x : frame->z) + TRN_ZOOM_SIDE / 2.0;
    valid = middle == floor(middle) && fabs(middle) <= trn_zoom_half_face(frame->level);
  }
  return valid ? TRN_OK
               : TRN_FAIL(context, TRN_OUT_OF_RANGE, "The map's level and frame are not those of any map.");
}

/* With one sample more on each side, for slopes; and past the edge of a face, the three that the next level
 * needs. */
static trn_status fill_sheet(trn_context *context, const trn_zoom *zoom, const trn_zoom_frame *frame,
                             trn_sheet *sheet, trn_sheet **kept) {
  *sheet = (trn_sheet){frame->level};
  for (int32_t i = 0; i < SAMPLES;) {
    trn_lattice_run run = trn_lattice_run_from(frame, i % TRN_ZOOM_SIDE, i / TRN_ZOOM_SIDE);
    trn_sheet_want(sheet, run.first, 1);
    trn_sheet_want(sheet, run.last, 1);
    i += run.count;
  }
  double half = trn_zoom_half_face(frame->level);
  for (trn_panel *panel = sheet->panels; panel < sheet->panels + TRN_FACES; panel++) {
    for (int axis = 0; axis < 2; axis++) {
      if (panel->wanted.low[axis] <= -half) panel->wanted.low[axis] = -half - 3;
      if (panel->wanted.high[axis] >= half) panel->wanted.high[axis] = half + 3;
    }
    panel->stored = panel->wanted;
  }
  return trn_sheet_fill(context, zoom, sheet, kept);
}

static const double *height_of(const trn_sheet *sheet, trn_lattice_point point) {
  const trn_panel *panel = &sheet->panels[point.face];
  return panel->heights + trn_panel_index(panel, point.at[0], point.at[1]);
}

TRN_KERNEL void copy_run(const double *from, ptrdiff_t step, ptrdiff_t count, double base, float *to) {
  ptrdiff_t i = 0;
  for (; step == 1 && i + 4 <= count; i += 4) {
    v128 low = v_sub_f64(v_load(from + i), v_f64(base)), high = v_sub_f64(v_load(from + i + 2), v_f64(base));
    v_store(to + i, v_zip_low64(v_f64_to_low_f32(low), v_f64_to_low_f32(high)));
  }
  for (; i < count; i++) to[i] = (float)(from[i * step] - base);
}

trn_status trn_zoom_slot_fill(trn_context *context, const trn_zoom *zoom, trn_zoom_slot *slot) {
  const trn_zoom_frame *frame = &slot->map.frame;
  trn_mark mark = context->scratch;
  trn_sheet sheet;
  float *heights;
  TRN_TRY(fill_sheet(context, zoom, frame, &sheet, &slot->sheet));
  TRN_TRY(TRN_SCRATCH(context, heights, SAMPLES));
  double base = *height_of(&sheet, trn_lattice_fold(frame, TRN_ZOOM_SIDE / 2, TRN_ZOOM_SIDE / 2));
  for (int32_t i = 0; i < SAMPLES;) {
    trn_lattice_run run = trn_lattice_run_from(frame, i % TRN_ZOOM_SIDE, i / TRN_ZOOM_SIDE);
    const double *from = height_of(&sheet, run.first);
    ptrdiff_t step = (height_of(&sheet, run.last) - from) / trn_max(run.count - 1, 1);
    copy_run(from, step, run.count, base, heights + i);
    i += run.count;
  }
  slot->map.base = base;
  TRN_TRY(trn_array_store(context, TRN_F32, heights, SAMPLES, &slot->map.heights));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_zoom_directions(trn_context *context, trn_zoom_frame frame, trn_array *directions) {
  double(*made)[3];
  TRN_TRY(check_frame(context, &frame));
  TRN_TRY(TRN_SCRATCH(context, made, SAMPLES));
  for (int32_t i = 0; i < SAMPLES; i++) {
    trn_lattice_point point = trn_lattice_fold(&frame, i % TRN_ZOOM_SIDE, i / TRN_ZOOM_SIDE);
    trn_lattice_direction(trn_zoom_half_face(frame.level), point, made[i]);
  }
  return trn_array_store(context, TRN_F64, made, 3 * (size_t)SAMPLES, directions);
}

trn_status trn_zoom_slopes(trn_context *context, const trn_zoom *zoom, trn_zoom_frame frame,
                           trn_array *slopes) {
  trn_sheet sheet;
  float(*made)[4];
  TRN_TRY(check_frame(context, &frame));
  TRN_TRY(fill_sheet(context, zoom, &frame, &sheet, NULL));
  TRN_TRY(TRN_SCRATCH(context, made, SAMPLES));
  double half = trn_zoom_half_face(frame.level), scale = trn_zoom_slope_scale(&zoom->world, frame.level);
  for (int32_t i = 0; i < SAMPLES; i++) {
    trn_lattice_point point = trn_lattice_fold(&frame, i % TRN_ZOOM_SIDE, i / TRN_ZOOM_SIDE);
    const trn_panel *panel = &sheet.panels[point.face];
    const double *at = height_of(&sheet, point);
    double x = trn_lattice_tangent(point.at[0] / half), z = trn_lattice_tangent(point.at[1] / half);
    double length = scale * sqrt(x * x + z * z + 1), gradient[3];
    double along = (at[1] - at[-1]) * trn_lattice_rate(x) * length;
    double down = (at[panel->stride] - at[-panel->stride]) * trn_lattice_rate(z) * length;
    trn_lattice_to_planet(point.face, (double[]){along, down, -along * x - down * z}, gradient);
    for (int axis = 0; axis < 3; axis++) made[i][axis] = (float)gradient[axis];
    made[i][3] = panel->ruggedness[at - panel->heights];
  }
  return trn_array_store(context, TRN_F32, made, 4 * (size_t)SAMPLES, slopes);
}
