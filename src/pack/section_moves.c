/* MOVE: where the instances are that have been moved by their ids. */
#include "pack/records.h"
#include "pack/sections.h"
#include "terrane/instances.h"

trn_status trn_put_moves(trn_writer *writer, const trn_asset *asset, size_t index) {
  (void)index;
  trn_put_u32(writer, asset->instance_moves.length / sizeof(trn_move));
  return trn_put_array(writer, asset->instance_moves, sizeof(trn_move));
}

trn_status trn_take_moves(trn_section *section, trn_asset *asset) {
  uint32_t count;
  TRN_TRY(trn_take(section, &count, sizeof count));
  if (count == 0 || count > TRN_MAX_MOVES) return trn_section_refuse(section, "has an impossible count");
  return trn_take_array(section, TRN_U8, count, sizeof(trn_move), &asset->instance_moves);
}
