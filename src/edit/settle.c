#include "edit/settle.h"

#include "base/simd.h"

void trn_settle(trn_editor *editor, const trn_grid *grid, const float *before, const float *after,
                size_t count, float *heights) {
  v128 least = v_zero(), greatest = v_zero(), lanes = v_make_f32(0, 1, 2, 3), end = v_f32((float)count);
  v128 low = v_f32(editor->range[0]), high = v_f32(editor->range[1]);
  for (size_t i = 0; i < count; i += 4, lanes = v_add_f32(lanes, v_f32(4))) {
    v128 old = v_load(before + i), fresh = v_load(after + i);
    v128 changed = v_and(v_or(v_less_f32(old, fresh), v_less_f32(fresh, old)), v_less_f32(lanes, end));
    fresh = v_and(fresh, changed);
    least = v_min_f32(least, fresh);
    greatest = v_max_f32(greatest, fresh);
    fresh = v_min_f32(v_max_f32(fresh, low), high);
    v_store(heights + i, v_select(changed, fresh, v_load(heights + i)));
  }
  trn_editor_clip(editor, grid, v_least_f32(least));
  trn_editor_clip(editor, grid, v_greatest_f32(greatest));
}
