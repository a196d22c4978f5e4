/* Digging with a tool, which has only so much energy and breaks only what is soft enough. */
#include "soil/footprint.h"
#include "soil/slump.h"

typedef struct bite {
  double depth, energy;
  bool blocked;
} bite;

static bite try_column(trn_land *land, uint32_t cell, double depth, double hardest) {
  const trn_column *column = trn_column_read(land, cell);
  bite taken = {0};
  for (uint32_t i = column->count; i-- > 0 && depth - taken.depth > TRN_SLIVER;) {
    double hardness = trn_soil_of(land, column->strata[i].kind)->hardness;
    taken.blocked = hardness > hardest;
    if (taken.blocked) break;
    double thickness = trn_lesser(column->strata[i].thickness, depth - taken.depth);
    taken.depth += thickness;
    taken.energy += thickness * land->area * hardness;
  }
  return taken;
}

/* The energy for all of the columns, and the depth of the deepest. */
static bite try_all(trn_land *land, trn_cells cells, double depth, double hardest) {
  bite all = {0};
  for (size_t i = 0; i < cells.count; i++) {
    bite taken = try_column(land, cells.at[i], depth, hardest);
    all.depth = trn_greater(taken.depth, all.depth);
    all.energy += taken.energy;
  }
  return all;
}

/* Energy rises with depth, in straight pieces. Interpolating finds the depth within a piece at once, and
 * halving in between makes sure of finding the piece. */
static double affordable_depth(trn_land *land, trn_cells cells, const trn_dig *dig, double budget) {
  bite low = {0}, high = try_all(land, cells, dig->depth, dig->hardest);
  if (high.energy <= budget) return dig->depth;
  double aim = budget * (1 - 1e-13);
  for (int turn = 0; turn < 128 && low.energy < budget * (1 - 1e-12); turn++) {
    double share = turn % 2 ? 0.5 : (aim - low.energy) / (high.energy - low.energy);
    double depth = low.depth + share * (high.depth - low.depth);
    bite tried = {depth, try_all(land, cells, depth, dig->hardest).energy};
    *(tried.energy <= budget ? &low : &high) = tried;
  }
  return low.depth;
}

static double water_over(trn_land *land, uint32_t cell) {
  return trn_greater(trn_cell_table(land, cell) - land->heights[cell], 0) * land->area;
}

/* The pit is the footprint, and the columns that have slumped into it. */
static double flood_volume(trn_land *land, trn_cells cells) {
  trn_soil_list *pit = &land->work[TRN_QUEUE];
  for (size_t i = 0; i < cells.count; i++) trn_enlist(land, pit, cells.at[i], TRN_QUEUED);
  double volume = 0;
  for (size_t i = 0; i < pit->count; i++) {
    uint32_t cell = ((const uint32_t *)pit->items)[i];
    double water = water_over(land, cell);
    volume += water;
    for (int k = 0; k < TRN_DIAGONALS && water > 0; k++) {
      uint32_t next = cell + land->directions[k].offset;
      const trn_column *column = trn_column_own(land, next);
      if (column && trn_entry_of(land, column)->slumped < 0) trn_enlist(land, pit, next, TRN_QUEUED);
    }
  }
  trn_delist(land, pit, 0, TRN_QUEUED);
  return volume;
}

trn_status trn_soil_dig(trn_context *context, trn_land *land, const trn_dig *dig, trn_earthwork *done) {
  TRN_TRY(trn_expect_within(context, "depth", dig->depth, 0, INFINITY));
  TRN_TRY(trn_expect_within(context, "tool.power", dig->power, 0, INFINITY));
  TRN_TRY(trn_expect_within(context, "tool.reach", dig->hardest, 0, INFINITY));
  TRN_TRY(trn_expect_within(context, "dt", dig->seconds, 0, INFINITY));
  memset(done, 0, sizeof *done);
  trn_cells cells = trn_change_within(context, land, &dig->footprint);
  double depth = affordable_depth(land, cells, dig, dig->seconds > 0 ? dig->power * dig->seconds : 0);
  for (size_t i = 0; i < cells.count; i++) {
    bite taken = try_column(land, cells.at[i], depth, dig->hardest);
    done->energy += taken.energy;
    done->blocked |= taken.blocked;
    done->removed += trn_column_cut(land, cells.at[i], taken.depth, done->spoil);
  }
  trn_relax_edit(land, &done->slump);
  done->flooded = flood_volume(land, cells);
  return trn_change_end(land);
}
