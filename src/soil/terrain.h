/* How a soil terrain is stored.
 *
 * Every column has a height, a slot and a byte of marks: 13 bytes. One that was never edited has no more than
 * that, for its strata follow from the terrain's profile. The grids have a border of infinite height, so that
 * a neighbour is always at a fixed offset and soil never leaves by the edge. A `cell` is an index into them.
 */
#ifndef TERRANE_SOIL_TERRAIN_H
#define TERRANE_SOIL_TERRAIN_H

#include "soil/mechanics.h"

/* The directions are the four along the axes, the four diagonals and the eight knight's moves. With those, no
 * slope is misjudged by more than 2.8%, or 0.8 degrees; without the last eight it would be 8.2%. */
enum { TRN_BORDER = 2, TRN_DIAGONALS = 4, TRN_KNIGHTS = 8, TRN_DIRECTIONS = 16 };

typedef struct trn_direction {
  int32_t offset;
  int32_t between[2]; /* the columns that the step passes between; along an axis, the step itself */
  double distance;
} trn_direction;

/* A stratum's kind is its soil times TRN_STATES, plus its state. Debris is ground in place that has failed:
 * it has no cohesion until the terrain comes to rest. */
enum { TRN_IN_PLACE, TRN_HEAP, TRN_DEBRIS, TRN_STATES = 4 };

typedef struct trn_stratum {
  double thickness;
  uint32_t kind;
} trn_stratum;

typedef struct trn_column {
  double moisture;
  /* Places in the journal and among the flow's nodes. Each holds only if what is there names this cell. */
  uint32_t entry, node;
  uint32_t count, size_class;
  trn_stratum strata[]; /* from the bottom up; in an empty column, the first still has the last kind */
} trn_column;

enum { TRN_UNSETTLED = 1, TRN_QUEUED = 2, TRN_SUSPECT = 4 };
enum { TRN_SIZE_CLASSES = 10, TRN_BLOCK_UNITS = 4096, TRN_UNIT_BYTES = 16 };

typedef struct trn_soil_list {
  void *items;
  size_t count, room;
} trn_soil_list;

/* The lists that an edit works with. They are not the context's, which the water table may clear. */
enum { TRN_JOURNAL, TRN_CELLS, TRN_QUEUE, TRN_NODES, TRN_CHUTES, TRN_SOLVER, TRN_PARCELS, TRN_WORK_LISTS };

struct trn_soil_terrain {
  trn_soil_grid grid;
  int32_t stride;
  double area; /* of a column */
  trn_direction directions[TRN_DIRECTIONS];

  double *heights;
  /* Below TRN_MAX_SOILS: an unedited column with that soil on top. Otherwise its place in `blocks`. */
  uint32_t *slots;
  uint8_t *marks;

  /* An unedited column has these strata, with the first one stretched by its height less `profile_height`. */
  trn_column *profile, *unfolded;
  double profile_height;

  /* Edited columns are cut from blocks, and go back to a free list for their size. */
  trn_soil_list blocks;
  uint32_t units_left, free_slots[TRN_SIZE_CLASSES];

  size_t soil_count;
  trn_soil soils[TRN_MAX_SOILS];
  double slopes[TRN_MAX_SOILS];

  double table_level, *table_samples; /* the samples have no border */
  trn_water_table *table;
  void *table_user;

  trn_soil_list bores;
  uint32_t last_bore_id;

  /* The cells that have changed since the ground was last at rest, and the passes made since then. */
  trn_soil_list unsettled;
  uint32_t passes;

  int32_t tiles[2];
  uint8_t *tile_is_dirty;
  uint32_t *dirty_tiles, dirty_count;
  trn_soil_volumes *row_sums; /* thicknesses; a NaN total marks a row that has changed */

  /* The call under way. Its first failure sticks, so that it checks once, at the end. */
  trn_context *context;
  trn_status status;
  trn_soil_list work[TRN_WORK_LISTS];
  size_t unsettled_before;
  uint32_t passes_before;
  bool came_to_rest;
  size_t first_in_care; /* its slump leaves the unsettled columns before this one to later calls */
  double effort;        /* the columns that its slump has looked at, each weighted by what was done with it */
};

/* For brevity within the module. */
typedef trn_soil_terrain trn_land;

/* False if memory ran out, or the call had failed already. */
bool trn_soil_list_reserve(trn_land *land, trn_soil_list *list, size_t more, size_t size);
void trn_soil_list_release(trn_land *land, trn_soil_list *list);

/* The new last item, uninitialised; or NULL. */
static inline void *trn_soil_list_add(trn_land *land, trn_soil_list *list, size_t size) {
  if (list->count == list->room && !trn_soil_list_reserve(land, list, 1, size)) return NULL;
  return (char *)list->items + size * list->count++;
}

/* Adds a cell to a list unless it has the mark, which it then gets. */
static inline void trn_enlist(trn_land *land, trn_soil_list *list, uint32_t cell, uint8_t mark) {
  if (land->marks[cell] & mark) return;
  uint32_t *item = trn_soil_list_add(land, list, sizeof cell);
  if (!item) return;
  *item = cell;
  land->marks[cell] |= mark;
}

/* Takes the mark off the cells of a list from `first` on, and drops them. */
void trn_delist(trn_land *land, trn_soil_list *list, size_t first, uint8_t mark);

static inline uint32_t trn_cell_at(const trn_land *land, int32_t i, int32_t j) {
  return (uint32_t)((j + TRN_BORDER) * land->stride + i + TRN_BORDER);
}
static inline int32_t trn_cell_index(const trn_land *land, uint32_t cell, trn_axis axis) {
  return (int32_t)(axis == TRN_X ? cell % (uint32_t)land->stride : cell / (uint32_t)land->stride) -
         TRN_BORDER;
}
static inline double trn_soil_position(const trn_land *land, trn_axis axis, int32_t index) {
  return land->grid.origin[axis] + index * land->grid.cell;
}
static inline double trn_cell_position(const trn_land *land, uint32_t cell, trn_axis axis) {
  return trn_soil_position(land, axis, trn_cell_index(land, cell, axis));
}

/* TRN_OUT_OF_RANGE off the grid. */
trn_status trn_cell_checked(trn_context *context, const trn_land *land, int32_t i, int32_t j, uint32_t *cell);
uint32_t trn_cell_nearest(const trn_land *land, double x, double z);
/* The columns within a box of world coordinates, cut to the grid. */
trn_rect trn_soil_rect(const trn_land *land, double x0, double z0, double x1, double z1);
/* Blends a grid of one value a column, whose rows lie `stride` apart. */
double trn_soil_blend(const trn_land *land, const double *first, int32_t stride, double x, double z);

trn_status trn_soil_grid_check(trn_context *context, const trn_soil_grid *grid);
trn_status trn_soil_index_check(trn_context *context, size_t soil_count, size_t soil);
trn_status trn_profile_check(trn_context *context, size_t soil_count, trn_profile profile);

/* These two may fail the call under way. */
double trn_cell_table(trn_land *land, uint32_t cell);
/* 1 under the water table, or else what the column was wetted to. */
double trn_cell_moisture(trn_land *land, uint32_t cell);

#endif
