#include "soil/change.h"

void trn_change_begin(trn_context *context, trn_land *land) {
  land->context = context;
  land->status = TRN_OK;
  land->unsettled_before = land->unsettled.count;
  land->passes_before = land->passes;
  land->came_to_rest = false;
  land->effort = 0;
}

trn_column *trn_column_open_anew(trn_land *land, uint32_t cell, uint32_t more) {
  trn_soil_list *journal = &land->work[TRN_JOURNAL];
  bool is_own = trn_column_own(land, cell);
  if (!trn_soil_list_reserve(land, journal, 1, sizeof(trn_entry))) return NULL;
  uint32_t slot = trn_column_copy(land, trn_column_read(land, cell), more);
  if (!slot) return NULL;
  trn_column *column = trn_column_in(land, slot);
  if (is_own) {
    trn_column_free(land, land->slots[cell]);
  } else {
    column->entry = (uint32_t)journal->count++;
    *trn_entry_of(land, column) = (trn_entry){cell, land->slots[cell], land->heights[cell]};
  }
  land->slots[cell] = slot;
  return column;
}

void trn_column_close(trn_land *land, uint32_t cell, trn_column *column) {
  trn_column_tidy(column);
  land->heights[cell] = trn_column_height(land, column);
  trn_entry_of(land, column)->changed = true;
  trn_enlist(land, &land->unsettled, cell, TRN_UNSETTLED);
}

void trn_column_add(trn_land *land, uint32_t cell, uint32_t kind, double thickness) {
  trn_column *column = thickness > 0 ? trn_column_open(land, cell, 1) : NULL;
  if (!column) return;
  column->strata[column->count++] = (trn_stratum){thickness, kind};
  trn_column_close(land, cell, column);
}

double trn_column_cut(trn_land *land, uint32_t cell, double depth, trn_spoil *spoil) {
  trn_column *column = depth > TRN_SLIVER ? trn_column_open(land, cell, 1) : NULL;
  if (!column || column->count == 0) return 0;
  uint32_t first = trn_column_split(column, depth);
  double volume = trn_column_remove(land, column, first, column->count, spoil);
  trn_column_close(land, cell, column);
  return volume;
}

/* A column on the edge between tiles belongs to each of them. */
static void mark_tiles(trn_land *land, int32_t i, int32_t j) {
  int32_t tile = land->grid.tile;
  for (int32_t tj = trn_max(j - 1, 0) / tile; tj <= trn_min(j / tile, land->tiles[TRN_Z] - 1); tj++) {
    for (int32_t ti = trn_max(i - 1, 0) / tile; ti <= trn_min(i / tile, land->tiles[TRN_X] - 1); ti++) {
      uint32_t index = (uint32_t)(tj * land->tiles[TRN_X] + ti);
      if (!land->tile_is_dirty[index]) land->dirty_tiles[land->dirty_count++] = index;
      land->tile_is_dirty[index] = true;
    }
  }
}

bool trn_soil_take_tile(trn_land *land, int32_t tile[2]) {
  if (land->dirty_count == 0) return false;
  int32_t index = (int32_t)land->dirty_tiles[--land->dirty_count];
  land->tile_is_dirty[index] = false;
  tile[TRN_X] = index % land->tiles[TRN_X];
  tile[TRN_Z] = index / land->tiles[TRN_X];
  return true;
}

void trn_cell_changed(trn_land *land, uint32_t cell) {
  int32_t j = trn_cell_index(land, cell, TRN_Z);
  mark_tiles(land, trn_cell_index(land, cell, TRN_X), j);
  land->row_sums[j].total = NAN;
}

static void keep(trn_land *land, const trn_entry *entry) {
  trn_column_free(land, entry->slot);
  trn_cell_changed(land, entry->cell);
}

static void undo(trn_land *land, const trn_entry *entry) {
  trn_column_free(land, land->slots[entry->cell]);
  land->slots[entry->cell] = entry->slot;
  land->heights[entry->cell] = entry->height;
}

trn_status trn_change_end(trn_land *land) {
  bool failed = land->status != TRN_OK;
  const trn_entry *entries = land->work[TRN_JOURNAL].items;
  for (size_t i = 0; i < land->work[TRN_JOURNAL].count; i++)
    (failed || !entries[i].changed ? undo : keep)(land, &entries[i]);
  if (failed || land->came_to_rest) {
    trn_delist(land, &land->unsettled, failed ? land->unsettled_before : land->first_in_care, TRN_UNSETTLED);
    if (failed || land->unsettled.count == 0) land->passes = failed ? land->passes_before : 0;
  }
  if (land->unsettled.count == 0) trn_soil_list_release(land, &land->unsettled);
  for (int i = 0; i < TRN_WORK_LISTS; i++) trn_soil_list_release(land, &land->work[i]);
  return land->status;
}
