/* The inside of a grove. A group is a grid of cells, and a cell's instances are in order of their ranks'
 * classes, so that thinning takes the first few. */
#ifndef TERRANE_SCENERY_GROVE_H
#define TERRANE_SCENERY_GROVE_H

#include "base/core.h"
#include "terrane/vegetation.h"

enum { TRN_RANK_CLASSES = 24, TRN_RANK = 3, TRN_WEIGHT_BYTE = TRN_ATTR_STRIDE - 1 };

/* A share of less than one in this many is never drawn, and nothing is widened by more than its root. */
#define TRN_THINNEST 64.0F
/* An instance shrinks away as the share that is drawn falls from its rank to its rank over this. */
#define TRN_SHRINKING 1.25F
/* The steps of a scale's byte. */
#define TRN_SCALE_STEPS 32.0F

/* Four to each doubling of `one_in`, which is at least 1: its exponent and two more bits. */
static inline uint32_t trn_rank_class(float one_in) {
  uint32_t bits;
  memcpy(&bits, &one_in, sizeof bits);
  return (uint32_t)trn_clamp((int32_t)(bits >> 21) - (127 << 2), 0, TRN_RANK_CLASSES - 1);
}

/* The box round some instances' feet, relative to their group's origin. Each half is loaded as a vector. */
typedef struct trn_feet {
  float centre[3], least_scale, half[3], greatest_scale;
} trn_feet;

typedef struct trn_grove_cell {
  trn_feet feet;
  uint32_t store_at, stored; /* where its first few are in the impostors' store, and how many */
  uint32_t first, counts[TRN_RANK_CLASSES]; /* of those in each class or above */
} trn_grove_cell;

typedef struct trn_group {
  trn_feet feet;
  double origin[2];
  float tilt;     /* the farthest that any instance's lean moves a point of height 1 */
  float widening; /* the most that any instance's weight asks for */
  size_t count, cell_count;
  trn_grove_cell *cells; /* begins the group's one allocation */
  float *places;
  uint8_t *attr;
} trn_group;

struct trn_grove {
  trn_plant plant;
  trn_group *groups;
  size_t slots, cell_count, count;
  size_t store_room, stored; /* instances, in the impostors' store */
};

/* A `trn_placed_set` in working memory. */
typedef struct trn_places {
  size_t count;
  double origin[2];
  float *places;
  uint8_t *attr;
} trn_places;

trn_status trn_grove_put_places(trn_context *context, trn_grove *grove, size_t slot, const trn_places *from);

/* Sets all of a choice but its instances. */
trn_status trn_choice_distances(trn_context *context, const trn_plant *plant, const trn_camera *camera,
                                double detail, trn_choice *choice);

#endif
