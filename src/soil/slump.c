/* Bringing the ground to rest, and saying what that moved. */
#include "soil/slump.h"

/* While a face is collapsing, what it lays bare is judged this often, without waiting for the debris. */
enum { PASSES_BETWEEN_BREAKS = 4 };

/* The columns that the slump after an edit may look at, which take about 50 ms; and how many more for each
 * that the edit changed. */
enum { EDIT_EFFORT = 130000, EFFORT_A_COLUMN = 64 };
/* An edit carries on an earlier slide only if it can make this many passes over it. */
enum { FEWEST_PASSES = 4 };

static void harden_debris(trn_land *land) {
  for (size_t i = 0; i < land->unsettled.count; i++) {
    uint32_t cell = ((const uint32_t *)land->unsettled.items)[i];
    const trn_column *seen = trn_column_read(land, cell);
    bool has_debris = false;
    for (uint32_t k = 0; k < seen->count; k++) has_debris |= seen->strata[k].kind % TRN_STATES == TRN_DEBRIS;
    trn_column *column = has_debris ? trn_column_open(land, cell, 0) : NULL;
    if (!column) continue;
    for (trn_stratum *stratum = column->strata; stratum < column->strata + column->count; stratum++)
      if (!trn_is_heap(stratum->kind)) stratum->kind = trn_with_state(stratum->kind, TRN_IN_PLACE);
    trn_column_close(land, cell, column);
  }
}

static void report(const trn_land *land, trn_slump *slump) {
  const trn_entry *entries = land->work[TRN_JOURNAL].items;
  double weight = 0, moments[2] = {0, 0};
  for (size_t i = 0; i < land->work[TRN_JOURNAL].count; i++) {
    double change = fabs(entries[i].slumped);
    if (change == 0) continue;
    slump->columns++;
    if (entries[i].slumped < 0) slump->moved += change * land->area;
    weight += change;
    for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
      moments[axis] += change * trn_cell_index(land, entries[i].cell, axis);
  }
  for (int axis = 0; axis < 2 && weight > 0; axis++)
    slump->at[axis] = land->grid.origin[axis] + moments[axis] / weight * land->grid.cell;
}

static void relax(trn_land *land, int32_t passes, double most_effort, trn_slump *slump) {
  for (size_t i = 0; i < trn_disturbed_count(land); i++) trn_flow_wake(land, trn_disturbed(land, i));
  slump->converged = land->unsettled.count == 0;
  bool collapsing = false;
  for (int32_t pass = 0;
       pass < passes && land->effort < most_effort && !slump->converged && land->status == TRN_OK; pass++) {
    bool busy = trn_flow(land);
    if (!busy || (collapsing && pass % PASSES_BETWEEN_BREAKS == 0)) {
      busy |= trn_break_faces(land);
      collapsing = busy;
    }
    slump->converged = !busy;
    slump->passes += busy;
    land->passes++;
  }
  trn_delist(land, &land->work[TRN_QUEUE], 0, TRN_QUEUED);
  slump->converged &= !land->is_local;
  if (slump->converged) harden_debris(land);
  land->came_to_rest = slump->converged;
  report(land, slump);
}

void trn_relax_edit(trn_land *land, trn_slump *slump) {
  double most_effort = EDIT_EFFORT + EFFORT_A_COLUMN * (double)land->work[TRN_JOURNAL].count;
  land->is_local = (double)land->unsettled_before > most_effort / FEWEST_PASSES;
  relax(land, TRN_SLUMP_PASSES - slump->passes, most_effort, slump);
}

trn_status trn_soil_slump(trn_context *context, trn_land *land, int32_t passes, trn_slump *slump) {
  TRN_TRY(trn_expect_within(context, "maxPasses", passes, 0, INFINITY));
  *slump = (trn_slump){0};
  trn_change_begin(context, land);
  relax(land, passes, INFINITY, slump);
  return trn_change_end(land);
}

bool trn_soil_is_settled(const trn_land *land) {
  return land->unsettled.count == 0;
}
