/* The tools that move each sample by itself. */
#include "edit/work.h"

static double terraced(const trn_work *work, double height) {
  double steps = (work->grid->base + height * work->grid->height) / work->brush.step, tread = floor(steps);
  double level = work->brush.sharpness;
  double t = trn_lesser(trn_greater((steps - tread - level / 2) / (1 - level), 0), 1);
  return trn_work_height(work, (tread + t * t * (3 - 2 * t)) * work->brush.step);
}

static double ramp_level(const trn_work *work, int32_t x, int32_t z) {
  const trn_outline *outline = &work->outline;
  double along =
      (x - outline->center[TRN_X]) * outline->u[TRN_X] + (z - outline->center[TRN_Z]) * outline->u[TRN_Z];
  double share = outline->stretch > 0 ? trn_lesser(trn_greater(0.5 + along / outline->stretch / 2, 0), 1) : 1;
  return work->brush.from_level + (work->brush.level - work->brush.from_level) * share;
}

/* Where the tool at its full effect would put a sample. NaN leaves it alone. */
static double aim(const trn_work *work, int32_t x, int32_t z, double height) {
  const trn_brush *brush = &work->brush;
  if (brush->tool == TRN_TERRACE) return terraced(work, height);
  if (brush->tool == TRN_RAMP) return trn_work_height(work, ramp_level(work, x, z));
  if (brush->tool == TRN_FLATTEN) return trn_work_height(work, brush->level);
  double rise = work->amount / work->grid->height;
  if (brush->tool != TRN_STAMP) return height + (brush->tool == TRN_RAISE ? rise : -rise);
  rise *= trn_image_at(work, x, z);
  if (brush->blend < TRN_ADD) return trn_work_height(work, brush->level) + rise;
  return height + (brush->blend == TRN_ADD ? rise : -rise);
}

void trn_sculpt(const trn_work *work) {
  trn_rect rect = work->rect;
  trn_blend blend = work->brush.blend;
  double share = work->brush.tool > TRN_STAMP ? work->amount : 1;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    for (int32_t x = rect.x0; x <= rect.x1; x++, at++) {
      if (work->cover[at] == 0) continue;
      double height = work->result[at], move = aim(work, x, z, height) - height;
      if (blend == (move > 0 ? TRN_ONLY_LOWER : TRN_ONLY_RAISE)) continue;
      work->result[at] = (float)(height + move * share * work->cover[at]);
    }
  }
}
