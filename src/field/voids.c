/* Connected components by union-find over runs: each run of holes joins those that it touches in the row
 * above. */
#include "field/voids.h"

#include "field/view.h"

typedef trn_hole_run run;

/* Returns how many runs a row has, and stores them from `runs[start]` on unless that is NULL. */
static int32_t scan_row(const uint8_t *row, int32_t width, int32_t z, run *runs, int32_t start) {
  int32_t next = start;
  if (!trn_any_nonzero(row, (size_t)width)) return 0;
  for (int32_t x = 0; x < width; x++) {
    if (!row[x]) continue;
    int32_t first = x;
    while (x + 1 < width && row[x + 1]) x++;
    if (runs) runs[next] = (run){z, first, x, next, {first, z, x, z}};
    next++;
  }
  return next - start;
}

static int32_t scan(trn_context *context, const trn_field *field, uint8_t *row, run *runs) {
  int32_t width = field->grid.resolution[TRN_X], count = 0;
  for (int32_t z = 0; z < field->grid.resolution[TRN_Z]; z++) {
    trn_array_read(context, field->holes, (size_t)z * (size_t)width, (size_t)width, row);
    count += scan_row(row, width, z, runs, count);
  }
  return count;
}

static int32_t root_of(run *runs, int32_t i) {
  while (runs[i].parent != i) i = runs[i].parent = runs[runs[i].parent].parent;
  return i;
}

static void join(run *runs, int32_t one, int32_t other) {
  one = root_of(runs, one);
  other = root_of(runs, other);
  int32_t root = trn_min(one, other);
  trn_rect a = runs[one].box, b = runs[other].box;
  runs[root].box =
      (trn_rect){trn_min(a.x0, b.x0), trn_min(a.z0, b.z0), trn_max(a.x1, b.x1), trn_max(a.z1, b.z1)};
  runs[one].parent = runs[other].parent = root;
}

static void connect(run *runs, int32_t count) {
  for (int32_t i = 0, above = 0; i < count; i++) {
    int32_t z = runs[i].z - 1;
    while (runs[above].z < z || (runs[above].z == z && runs[above].last < runs[i].first)) above++;
    for (int32_t k = above; runs[k].z == z && runs[k].first <= runs[i].last; k++) join(runs, k, i);
  }
}

trn_status trn_hole_runs(trn_context *context, const uint8_t *mask, const int32_t resolution[2],
                         trn_hole_run **runs, int32_t *count) {
  int32_t width = resolution[TRN_X];
  *runs = NULL;
  for (int pass = 0; pass < 2; pass++) {
    if (pass > 0) TRN_TRY(TRN_SCRATCH(context, *runs, (size_t)*count));
    *count = 0;
    for (int32_t z = 0; z < resolution[TRN_Z]; z++)
      *count += scan_row(mask + (size_t)z * (size_t)width, width, z, *runs, *count);
  }
  connect(*runs, *count);
  for (int32_t i = 0; i < *count; i++) (*runs)[i].parent = root_of(*runs, i);
  return TRN_OK;
}

static bool is_void(run *runs, int32_t i) {
  return !runs[root_of(runs, i)].is_outside;
}

static trn_status find_shore(trn_context *context, const trn_field *field, const run *holes,
                             bool *has_shore) {
  trn_mark mark = context->scratch;
  trn_view view;
  trn_rect own = {holes->first, holes->z, holes->last, holes->z},
           round = trn_rect_grow(own, field->grid.resolution, 1);
  TRN_TRY(trn_view_load(context, field, round, &view));
  for (int32_t z = round.z0; z <= round.z1; z++) {
    trn_rect beside = z == own.z0 ? round : own;
    for (int32_t x = beside.x0; x <= beside.x1; x++)
      *has_shore |= !trn_view_is_hole(&view, x, z) &&
                    trn_is_shore(field->grid.base + field->grid.height * trn_view_height(&view, x, z));
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

static trn_status mark_outside(trn_context *context, const trn_field *field, trn_rect whole, run *runs,
                               int32_t count) {
  trn_rect own = trn_rect_whole(field->grid.resolution);
  for (int32_t i = 0; i < count; i++) {
    run *root = runs + root_of(runs, i);
    trn_rect box = root->box;
    bool west = box.x0 == 0, north = box.z0 == 0, east = box.x1 == own.x1, south = box.z1 == own.z1;
    bool is_cut = (west && whole.x0 < 0) || (north && whole.z0 < 0) || (east && whole.x1 > own.x1) ||
                  (south && whole.z1 > own.z1);
    bool has_corner =
        (runs[i].z == 0 || runs[i].z == own.z1) && (runs[i].first == 0 || runs[i].last == own.x1);
    root->is_outside |=
        is_cut || has_corner || trn_rect_width(box) > TRN_WIDEST_VOID || trn_rect_rows(box) > TRN_WIDEST_VOID;
    if (!root->is_outside && (west || north || east || south))
      TRN_TRY(find_shore(context, field, runs + i, &root->is_outside));
  }
  return TRN_OK;
}

static size_t length_of(const run *holes) {
  return (size_t)(holes->last - holes->first) + 1;
}

static trn_status make_mask(trn_context *context, const trn_field *field, run *runs, int32_t count,
                            bool of_voids, uint8_t *row, trn_array *mask) {
  const int32_t *resolution = field->grid.resolution;
  size_t width = (size_t)resolution[TRN_X];
  TRN_TRY(trn_array_create(context, TRN_U8, field->heights.length, mask));
  for (int32_t z = 0, i = 0; z < resolution[TRN_Z]; z++) {
    memset(row, 0, width);
    for (; i < count && runs[i].z == z; i++)
      memset(row + runs[i].first, is_void(runs, i) == of_voids, length_of(runs + i));
    trn_array_write(context, *mask, (size_t)z * width, width, row);
  }
  return TRN_OK;
}

trn_status trn_voids_find(trn_context *context, const trn_field *field, trn_rect whole,
                          trn_hole_counts *counts, trn_array *voids, trn_array *outside) {
  trn_mark mark = context->scratch;
  uint8_t *row;
  run *runs;
  TRN_TRY(TRN_SCRATCH(context, row, (size_t)field->grid.resolution[TRN_X]));
  int32_t count = scan(context, field, row, NULL);
  TRN_TRY(TRN_SCRATCH(context, runs, (size_t)count));
  scan(context, field, row, runs);
  connect(runs, count);
  TRN_TRY(mark_outside(context, field, whole, runs, count));
  *counts = (trn_hole_counts){0};
  for (int32_t i = 0; i < count; i++)
    *(is_void(runs, i) ? &counts->voids : &counts->outside) += length_of(runs + i);
  if (counts->voids > 0) {
    TRN_TRY(make_mask(context, field, runs, count, true, row, voids));
    TRN_TRY(make_mask(context, field, runs, count, false, row, outside));
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
