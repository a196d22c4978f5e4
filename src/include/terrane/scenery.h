/* Instances in the form in which they are drawn, which a GPU takes as it is. */
#ifndef TERRANE_SCENERY_H
#define TERRANE_SCENERY_H

#include "terrane/asset.h"

/* An instance's place: x and z from an origin, y, and its rank. Ranks lie above 0 and up to 1, and the
 * instances whose rank is at most s are an evenly spread share s of all. */
enum { TRN_PLACE_STRIDE = 4 };

typedef struct trn_placed_set {
  size_t count;
  double origin[2]; /* x and z, in metres */
  trn_array places; /* F32, TRN_PLACE_STRIDE an instance */
  trn_array attr;   /* U8, TRN_ATTR_STRIDE an instance, as in `trn_layer` */
} trn_placed_set;

#endif
