/* An edit as a whole: it works on copies of the columns that it touches, and keeps all of them or none. */
#ifndef TERRANE_SOIL_CHANGE_H
#define TERRANE_SOIL_CHANGE_H

#include "soil/column.h"

/* A column as it was before the edit. */
typedef struct trn_entry {
  uint32_t cell, slot;
  double height;
  double slumped; /* metres that slumping has added since */
  bool changed;
} trn_entry;

/* Whatever may set the terrain's status stands between these two. The end returns that status. */
void trn_change_begin(trn_context *context, trn_land *land);
trn_status trn_change_end(trn_land *land);

/* `trn_column_open`, for when the column has to be copied. */
trn_column *trn_column_open_anew(trn_land *land, uint32_t cell, uint32_t more);

static inline trn_entry *trn_entry_of(const trn_land *land, const trn_column *column) {
  return (trn_entry *)land->work[TRN_JOURNAL].items + column->entry;
}

/* The edit's own copy of a column, or NULL if it has none yet. */
static inline trn_column *trn_column_own(const trn_land *land, uint32_t cell) {
  if (land->slots[cell] < TRN_MAX_SOILS) return NULL;
  trn_column *column = trn_column_in(land, land->slots[cell]);
  return column->entry < land->work[TRN_JOURNAL].count && trn_entry_of(land, column)->cell == cell ? column
                                                                                                   : NULL;
}

/* A column to change, with room for `more` strata; NULL if memory ran out. Opening it again may move it. */
static inline trn_column *trn_column_open(trn_land *land, uint32_t cell, uint32_t more) {
  trn_column *column = trn_column_own(land, cell);
  if (column && column->count + more <= trn_column_room(column->size_class)) return column;
  return trn_column_open_anew(land, cell, more);
}

/* After a change: tidies the strata, works out the height, and leaves the column for the slump. */
void trn_column_close(trn_land *land, uint32_t cell, trn_column *column);

void trn_column_add(trn_land *land, uint32_t cell, uint32_t kind, double thickness);
/* Takes a depth off the top, into a tally by soil. Returns its volume. */
double trn_column_cut(trn_land *land, uint32_t cell, double depth, trn_spoil *spoil);

/* Outdates a column's tiles and the volumes of its row. trn_change_end does it for what was opened. */
void trn_cell_changed(trn_land *land, uint32_t cell);

#endif
