/* A crater, and where its heap comes down. */
#include "soil/footprint.h"
#include "soil/slump.h"

/* (r / R)² */
static double radii_squared(const trn_land *land, const trn_crater *crater, uint32_t cell) {
  double x = (trn_cell_position(land, cell, TRN_X) - crater->centre[TRN_X]) / crater->radius;
  double z = (trn_cell_position(land, cell, TRN_Z) - crater->centre[TRN_Z]) / crater->radius;
  double square = x * x + z * z;
  /* A column on the rim is outside, however its position rounds. */
  return fabs(square - 1) < 1e-9 ? 1 : square;
}

static trn_status check_crater(trn_context *context, const trn_crater *crater) {
  TRN_TRY(trn_expect_within(context, "radius", crater->radius, 0, TRN_FARTHEST));
  TRN_TRY(trn_expect_within(context, "depth", crater->depth, 0, TRN_FARTHEST));
  TRN_TRY(trn_expect_within(context, "throw", crater->thrown, 0, 1));
  return trn_expect_within(context, "reachOuter", crater->outer, 1, 1e6);
}

trn_status trn_soil_excavate(trn_context *context, trn_land *land, const trn_crater *crater,
                             trn_earthwork *done) {
  TRN_TRY(check_crater(context, crater));
  memset(done, 0, sizeof *done);
  trn_footprint disc = {true, {crater->centre[TRN_X], crater->centre[TRN_Z], crater->radius * crater->outer}};
  trn_cells cells = trn_change_within(context, land, &disc);
  /* Each column's claim on the heap: inside, the volume that it lost; outside, the negative of (r / R)^-3. */
  trn_soil_list *claims = &land->work[TRN_PARCELS];
  if (crater->radius == 0 || !trn_soil_list_reserve(land, claims, cells.count, sizeof(double)))
    cells.count = 0;
  double *claim = claims->items, ring = 0;
  for (size_t i = 0; i < cells.count; i++) {
    double square = radii_squared(land, crater, cells.at[i]);
    if (square < 1) {
      claim[i] = trn_column_cut(land, cells.at[i], crater->depth * (1 - square), done->spoil);
      done->removed += claim[i];
    } else {
      claim[i] = -1 / (square * sqrt(square));
      ring += claim[i];
    }
  }
  for (uint32_t soil = 0; soil < land->soil_count; soil++) {
    double heap = done->spoil[soil].loose, thrown = ring < 0 ? heap * crater->thrown : 0;
    done->thrown += thrown;
    done->fallback += heap - thrown;
    for (size_t i = 0; i < cells.count && heap > 0; i++) {
      double volume = claim[i] < 0 ? thrown * claim[i] / ring : (heap - thrown) * claim[i] / done->removed;
      trn_column_add(land, cells.at[i], soil * TRN_STATES + TRN_HEAP, volume / land->area);
    }
  }
  trn_soil_list_release(land, claims);
  trn_relax_edit(land, &done->slump);
  return trn_change_end(land);
}
