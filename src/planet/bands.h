/* From a tile's rank to its height. */
#ifndef TERRANE_PLANET_BANDS_H
#define TERRANE_PLANET_BANDS_H

#include "terrane/body.h"

/* A band, drawn towards the top one by the profile's flatness, and not yet rounded. */
double trn_flattened(const trn_body *body, double band);
/* The band of the tile with this rank, before any digging. */
uint16_t trn_first_band(const trn_body *body, uint32_t rank);

static inline bool trn_is_submerged(const trn_body *body, uint32_t tile) {
  return body->ranks[tile] < body->submerged_count;
}

/* The radius of a tile's top: with `sea`, that of the water over it. */
double trn_tile_radius(const trn_body *body, uint32_t tile, bool sea);

#endif
