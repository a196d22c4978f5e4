/* How plants and stones get their shapes. Lengths are metres, and angles are turns. */
#ifndef TERRANE_NATURE_GROWTH_H
#define TERRANE_NATURE_GROWTH_H

#include "nature/model.h"

/* One order of limbs, after Weber and Penn (1995). They stand in a spiral on each limb of the order before;
 * the first order's stand on the ground. A pair runs from the lowest of them to the highest. */
typedef struct trn_order {
  float count;      /* on a parent of full length */
  float from;       /* the share of the parent that is bare */
  float length;     /* where the profile is 1 */
  float profile[5]; /* of their lengths along the parent, as `trn_curve_at` reads it */
  float angle[2];   /* from the parent */
  float rise[2];    /* how far each turns upwards, near its foot and near its tip */
  float wander;
  float girth; /* the first order's radius; a share of the parent's; or a card's width over its length */
  int32_t segments, sides; /* a card with 2 sides is folded along its middle */
} trn_order;

enum { TRN_ORDERS = 3 };

typedef struct trn_habit {
  trn_order wood[TRN_ORDERS];
  float taper;      /* the share of its radius that the first order loses */
  float flare;      /* and that it gains at the ground */
  float stool;      /* the radius within which the first order stands */
  float bark_width; /* of its picture */
  vec thin_tint;    /* of the thinnest wood */
  /* Cards stand on the last order of wood, and one ends each limb. */
  trn_order cards;
  float roll;    /* from 0, where they face the sky, to 1, where they face any way */
  float fold;    /* how far their edges hang, in widths */
  float gloom;   /* the share of the light that the innermost foliage loses */
  float skyward; /* how much the foliage's normals lean upwards */
  float weeping; /* how far the cards hang down */
  float twist;   /* of the bark's picture, in widths for each height, so that its marks do not line up */
} trn_habit;

trn_status trn_tree_grow(trn_context *context, const trn_habit *habit, uint32_t seed,
                         trn_plant_level levels[TRN_PLANT_LEVELS]);

/* Stones that lie together, each smaller than the last. */
typedef struct trn_heap {
  int32_t count;
  float radius, spread;
  float picture_width;
  int32_t cells[TRN_PLANT_LEVELS]; /* along each edge of the cube that the first is made of */
} trn_heap;

trn_status trn_heap_grow(trn_context *context, const trn_heap *heap, uint32_t seed,
                         trn_plant_level levels[TRN_PLANT_LEVELS]);

#endif
