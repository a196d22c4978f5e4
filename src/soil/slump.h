/* The three ways in which soil comes to rest. Each treats all columns at once, from the same heights, so none
 * has a direction of its own. They are parts of an edit, and stand within its begin and end. */
#ifndef TERRANE_SOIL_SLUMP_H
#define TERRANE_SOIL_SLUMP_H

#include "soil/change.h"

/* Metres by which a step may be too high and still stand: under a fifth of a degree. */
static inline double trn_step_tolerance(const trn_land *land) {
  return 0.003 * land->grid.cell;
}

/* The height that soil has to clear on its way in a direction. It can go round a diagonal on either side. */
static inline double trn_sill(const trn_land *land, uint32_t cell, int direction) {
  const int32_t *between = land->directions[direction].between;
  double a = land->heights[cell + between[0]], b = land->heights[cell + between[1]];
  return direction < TRN_KNIGHTS ? trn_lesser(a, b) : trn_greater(a, b);
}

/* Lays a volume of heap straight onto its cone of repose about a column. Returns how much of it ran off that
 * column. Where the cone would overhang a drop that it cannot fill, the flow is left to finish the work. */
double trn_pour(trn_land *land, uint32_t cell, uint32_t soil, double volume);

/* Queues a column and its neighbours for the next flow. */
void trn_flow_wake(trn_land *land, uint32_t cell);
/* One pass: soil without cohesion runs off the queued columns, and what that disturbs is queued in their
 * place. False if all of them stand. */
bool trn_flow(trn_land *land);

/* Turns to debris what lies above the plane of failure of each face that is past its Culmann height, near the
 * unsettled columns in its care, and wakes the flow there. False if all of them stand. */
bool trn_break_faces(trn_land *land);

/* The slump that ends an edit. What `slump` holds as moved, and as passes, is added to. */
void trn_relax_edit(trn_land *land, trn_slump *slump);

#endif
