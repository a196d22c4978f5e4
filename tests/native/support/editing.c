#include "support/editing.h"

trn_status sweep(trn_context *context, trn_editor *editor, trn_edit_target *target, const trn_brush *brush) {
  trn_sweep all = {trn_rect_whole(target->asset.field.grid.resolution), .parts = 1};
  while (all.done < all.parts) TRN_TRY(trn_editor_sweep(context, editor, target, brush, &all));
  return TRN_OK;
}

trn_status dab(trn_context *context, trn_editor *editor, trn_edit_target *target, const trn_brush *brush) {
  bool more;
  trn_editor_lift(editor);
  return trn_editor_stroke(context, editor, target, brush, &more);
}
