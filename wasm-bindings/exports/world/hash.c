#include "bridge.h"
#include "terrane/world.h"

CALL(world_hash) {
  uint64_t hash;
  TRN_TRY(trn_world_hash(context, take_array(), &hash));
  give_numbers((double[]){(uint32_t)(hash >> 32), (uint32_t)hash}, 2);
  return TRN_OK;
}
