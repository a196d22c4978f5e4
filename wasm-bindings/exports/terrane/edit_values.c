#include "edit_values.h"

trn_frame take_frame(void) {
  trn_frame frame = {take_number()};
  if (frame.steps == 0) return frame;
  frame.lowest = take_number();
  frame.highest = take_number();
  take_numbers(frame.cells, 2);
  take_numbers(frame.size, 2);
  take_numbers(frame.fineness, 2);
  frame.bounds = take_rect();
  take_resolution(frame.first);
  return frame;
}

trn_status take_target(trn_context *context, trn_edit_target *target) {
  *target = (trn_edit_target){0};
  TRN_TRY(take_asset(context, &target->asset));
  size_t count = target->asset.layer_count;
  TRN_TRY(trn_scratch(context, 2 * count, sizeof(trn_array), &target->runs));
  target->splices = target->runs + count;
  for (size_t i = 0; i < count; i++) {
    target->runs[i] = take_array();
    target->splices[i] = take_array();
  }
  trn_array labels = take_array();
  if (labels.handle) TRN_TRY(trn_array_load(context, labels, (void *)&target->labels));
  target->frame = take_frame();
  if (target->frame.steps == 0) return TRN_OK;
  target->items = take_array();
  target->next_order = take_number();
  return TRN_OK;
}

void give_target(const trn_edit_target *target) {
  give_array(target->items);
  give_number(target->next_order);
  for (size_t i = 0; i < target->asset.layer_count; i++) {
    give_instances(&target->asset.layers[i]);
    give_array(target->runs[i]);
    give_array(target->splices[i]);
  }
}
