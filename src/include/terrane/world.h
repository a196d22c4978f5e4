/* The files of a world. */
#ifndef TERRANE_WORLD_H
#define TERRANE_WORLD_H

#include "terrane/asset.h"

/* XXH64 of a U8 array, with a seed of 0. */
trn_status trn_world_hash(trn_context *context, trn_array file, uint64_t *hash);

#endif
