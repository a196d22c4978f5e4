/* Bringing the ground to rest, and saying what that moved. */
#include "soil/slump.h"

/* While a face is collapsing, what it lays bare is judged this often, without waiting for the debris. */
enum { PASSES_BETWEEN_BREAKS = 4 };

/* The columns that a slump may look at, which take about 50 ms; and how many more for each column that set it
 * off. */
enum { USUAL_EFFORT = 130000, EFFORT_A_COLUMN = 64 };
/* A caller who asks for more passes than this gets the usual effort for each so many. */
enum { USUAL_PASSES = 32 };
/* A slump takes on only as many columns as it could pass over this often: those that changed last. */
enum { FEWEST_PASSES = 8 };

static void harden_debris(trn_land *land) {
  for (size_t i = land->first_in_care; i < land->unsettled.count; i++) {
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

/* Queues the columns that a slump starts from, and returns the effort that it may make. */
static double wake(trn_land *land, double usual_efforts) {
  const trn_soil_list *journal = &land->work[TRN_JOURNAL], *unsettled = &land->unsettled;
  /* What an earlier slump left sliding earns no more effort, or each call would take longer than the last. */
  size_t causes = land->passes > 0 ? journal->count : unsettled->count;
  double most_effort = usual_efforts * USUAL_EFFORT + EFFORT_A_COLUMN * (double)causes;
  land->first_in_care = (size_t)trn_greater((double)unsettled->count - most_effort / FEWEST_PASSES, 0);
  for (size_t i = land->first_in_care; i < unsettled->count; i++)
    trn_flow_wake(land, ((const uint32_t *)unsettled->items)[i]);
  for (size_t i = 0; land->first_in_care > 0 && i < journal->count; i++)
    trn_flow_wake(land, ((const trn_entry *)journal->items)[i].cell);
  return most_effort;
}

/* Flows and breaks in turn. */
static void relax(trn_land *land, int32_t passes, double usual_efforts, trn_slump *slump) {
  double most_effort = wake(land, usual_efforts);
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
  if (slump->converged) harden_debris(land);
  land->came_to_rest = slump->converged;
  slump->converged &= land->first_in_care == 0;
  report(land, slump);
}

void trn_relax_edit(trn_land *land, trn_slump *slump) {
  relax(land, TRN_SLUMP_PASSES - slump->passes, 1, slump);
}

trn_status trn_soil_slump(trn_context *context, trn_land *land, int32_t passes, trn_slump *slump) {
  TRN_TRY(trn_expect_within(context, "maxPasses", passes, 0, INFINITY));
  *slump = (trn_slump){0};
  trn_change_begin(context, land);
  relax(land, passes, trn_greater((double)passes / USUAL_PASSES, 1), slump);
  return trn_change_end(land);
}

bool trn_soil_is_settled(const trn_land *land) {
  return land->unsettled.count == 0;
}
