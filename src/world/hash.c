/* The hash by which a world's files are named. */
#define XXH_STATIC_LINKING_ONLY
#include <common/xxhash.h>

#include "base/core.h"
#include "terrane/world.h"

trn_status trn_world_hash(trn_context *context, trn_array file, uint64_t *hash) {
  uint8_t piece[TRN_PIECE];
  XXH64_state_t state;
  (void)XXH64_reset(&state, 0);
  for (size_t done = 0; done < file.length; done += TRN_PIECE) {
    size_t now = trn_min_size(file.length - done, TRN_PIECE);
    trn_array_read(context, file, done, now, piece);
    (void)XXH64_update(&state, piece, now);
  }
  *hash = XXH64_digest(&state);
  return TRN_OK;
}
