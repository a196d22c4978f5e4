/* The edits that keep no account of energy. */
#include "soil/footprint.h"
#include "soil/slump.h"

trn_status trn_soil_dump(trn_context *context, trn_land *land, const double at[2], const trn_load *loads,
                         size_t count, trn_earthwork *done) {
  TRN_TRY(trn_expect_place(context, "at", at, 2));
  for (size_t i = 0; i < count; i++) {
    TRN_TRY(trn_soil_index_check(context, land->soil_count, loads[i].soil));
    TRN_TRY(trn_expect_within(context, "The spoil's loose", loads[i].volume, 0, TRN_FARTHEST * land->area));
  }
  memset(done, 0, sizeof *done);
  trn_change_begin(context, land);
  for (size_t i = 0; i < count; i++) {
    done->added += loads[i].volume;
    done->slump.moved += trn_pour(land, trn_cell_nearest(land, at[0], at[1]), loads[i].soil, loads[i].volume);
  }
  done->slump.passes = done->slump.moved > 0;
  trn_relax_edit(land, &done->slump);
  return trn_change_end(land);
}

trn_status trn_soil_grade(trn_context *context, trn_land *land, const trn_grading *grading,
                          trn_earthwork *done) {
  TRN_TRY(trn_expect_place(context, "height", &grading->height, 1));
  if (grading->soil != -1) TRN_TRY(trn_soil_index_check(context, land->soil_count, (size_t)grading->soil));
  memset(done, 0, sizeof *done);
  trn_cells cells = trn_change_within(context, land, &grading->footprint);
  for (size_t i = 0; i < cells.count; i++) {
    uint32_t cell = cells.at[i];
    double lack = grading->height - land->heights[cell];
    if (lack > TRN_SLIVER) {
      uint32_t kind = grading->soil < 0 ? trn_column_top(trn_column_read(land, cell))
                                        : (uint32_t)grading->soil * TRN_STATES;
      trn_column_add(land, cell, trn_with_state(kind, grading->loose ? TRN_HEAP : TRN_IN_PLACE), lack);
      done->added += lack * land->area;
    } else if (grading->cuts) {
      done->removed += trn_column_cut(land, cell, -lack, done->spoil);
    }
  }
  trn_relax_edit(land, &done->slump);
  return trn_change_end(land);
}

trn_status trn_soil_set_column(trn_context *context, trn_land *land, int32_t i, int32_t j,
                               trn_profile profile, bool on_top) {
  uint32_t cell;
  TRN_TRY(trn_cell_checked(context, land, i, j, &cell));
  TRN_TRY(trn_profile_check(context, land->soil_count, profile));
  trn_change_begin(context, land);
  trn_column *column = on_top ? NULL : trn_column_open(land, cell, 0);
  if (column) {
    column->count = 0;
    trn_column_close(land, cell, column);
  }
  for (size_t k = 0; k < profile.count; k++)
    trn_column_add(land, cell, trn_stratum_of(profile.layers[k]).kind, profile.layers[k].thickness);
  return trn_change_end(land);
}

trn_status trn_soil_compact(trn_context *context, trn_land *land, const trn_footprint *footprint,
                            double *vanished) {
  *vanished = 0;
  trn_cells cells = trn_change_within(context, land, footprint);
  for (size_t i = 0; i < cells.count; i++) {
    const trn_column *seen = trn_column_read(land, cells.at[i]);
    bool has_heap = false;
    for (uint32_t k = 0; k < seen->count; k++) has_heap |= trn_is_heap(seen->strata[k].kind);
    trn_column *column = has_heap ? trn_column_open(land, cells.at[i], 0) : NULL;
    if (!column) continue;
    for (trn_stratum *stratum = column->strata; stratum < column->strata + column->count; stratum++) {
      if (!trn_is_heap(stratum->kind)) continue;
      double packed = stratum->thickness / trn_soil_of(land, stratum->kind)->bulking;
      *vanished += (stratum->thickness - packed) * land->area;
      *stratum = (trn_stratum){packed, trn_with_state(stratum->kind, TRN_IN_PLACE)};
    }
    trn_column_close(land, cells.at[i], column);
  }
  return trn_change_end(land);
}

trn_status trn_soil_wet(trn_context *context, trn_land *land, const trn_footprint *footprint,
                        double moisture) {
  TRN_TRY(trn_expect_within(context, "moisture", moisture, 0, 1));
  trn_cells cells = trn_change_within(context, land, footprint);
  for (size_t i = 0; i < cells.count; i++) {
    if (trn_column_read(land, cells.at[i])->moisture == moisture) continue;
    trn_column *column = trn_column_open(land, cells.at[i], 0);
    if (!column) break;
    column->moisture = moisture;
    trn_column_close(land, cells.at[i], column);
  }
  return trn_change_end(land);
}
