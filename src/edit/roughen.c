#include "edit/work.h"
#include "noise/simplex.h"

void trn_roughen(const trn_work *work) {
  trn_rect rect = work->rect;
  int32_t octaves = (int32_t)work->brush.octaves;
  const trn_octave first = trn_octave_first(work->brush.seed, 0, 1);
  /* The layers halve in strength, and together stay within ±1. */
  float scale = (float)(work->amount / work->grid->height / (2 - 2.0 / (1 << octaves)));
  double step = trn_grid_step(work->grid, TRN_X) / work->brush.size;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    v128 south = v_f64(z * trn_grid_step(work->grid, TRN_Z) / work->brush.size);
    for (int32_t x = rect.x0; x <= rect.x1; x += 4, at += 4) {
      v128 cover = v_load(work->cover + at);
      if (!v_any(cover)) continue;
      const double east[4] = {x * step, (x + 1) * step, (x + 2) * step, (x + 3) * step};
      trn_octave octave = first;
      trn_points points = {{v_load(east), v_load(east + 2)}, {south, south}};
      v128 rise = v_mul_f32(v_scale_f32(trn_fbm(&points, &octave, octaves, 0.5F).value, scale), cover);
      v_store(work->result + at, v_add_f32(v_load(work->result + at), rise));
    }
  }
}
