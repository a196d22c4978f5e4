/* Placed instances as they cross. glue/asset/placed.ts is the other half. */
#ifndef TERRANE_EXPORTS_SCENERY_VALUES_H
#define TERRANE_EXPORTS_SCENERY_VALUES_H

#include "bridge.h"

#include "terrane/scenery.h"

static inline trn_placed_set take_placed_set(void) {
  trn_placed_set set = {(size_t)take_int()};
  take_numbers(set.origin, 2);
  set.places = take_array();
  set.attr = take_array();
  return set;
}

static inline void give_placed_set(const trn_placed_set *set) {
  give_number((double)set->count);
  give_numbers(set->origin, 2);
  give_array(set->places);
  give_array(set->attr);
}

#endif
