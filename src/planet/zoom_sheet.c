/* Plans from the wanted level up to one that is at hand, and then refines back down. Each level up needs a
 * quarter of the samples, so a sheet costs little more from nothing than from its parent. */
#include "planet/zoom_stack.h"

static void include(trn_lattice_rect *rect, const double at[2], double margin) {
  for (int axis = 0; axis < 2; axis++) {
    double low = floor(at[axis]) - margin, high = ceil(at[axis]) + margin;
    rect->low[axis] = rect->used ? trn_lesser(rect->low[axis], low) : low;
    rect->high[axis] = rect->used ? trn_greater(rect->high[axis], high) : high;
  }
  rect->used = true;
}

void trn_sheet_want(trn_sheet *sheet, trn_lattice_point point, double margin) {
  trn_panel *panel = &sheet->panels[point.face];
  include(&panel->wanted, point.at, margin);
  panel->stored = panel->wanted;
}

static bool holds(const trn_sheet *sheet, const trn_sheet *needed) {
  if (!sheet || sheet->level != needed->level) return false;
  for (int32_t face = 0; face < TRN_FACES; face++) {
    const trn_panel *has = &sheet->panels[face], *needs = &needed->panels[face];
    for (int axis = 0; axis < 2 && needs->wanted.used; axis++) {
      if (!has->wanted.used || has->wanted.low[axis] > needs->wanted.low[axis] ||
          has->wanted.high[axis] < needs->wanted.high[axis])
        return false;
    }
  }
  return true;
}

/* Bilinear, and reads no sample that has no weight. */
static void borrow(const trn_panel *from, const double at[2], trn_panel *to, ptrdiff_t index) {
  double x = floor(at[0]), z = floor(at[1]), u = at[0] - x, v = at[1] - z, height = 0, ruggedness = 0;
  ptrdiff_t first = trn_panel_index(from, x, z), east = u > 0, south = v > 0 ? from->stride : 0;
  for (int corner = 0; corner < 4; corner++) {
    double weight = (corner & 1 ? u : 1 - u) * (corner >> 1 ? v : 1 - v);
    ptrdiff_t own = first + (corner & 1 ? east : 0) + (corner >> 1 ? south : 0);
    height += weight * from->heights[own];
    ruggedness += weight * from->ruggedness[own];
  }
  to->heights[index] = height;
  to->ruggedness[index] = (float)ruggedness;
}

typedef enum border_job { PLAN, FILL_BEYOND, FILL_EDGES } border_job;

/* Along a border, the samples' sources lie in order, so only those at its ends need planning. */
static int64_t next_to_visit(int64_t at, double last, double half, border_job job) {
  int64_t end = (int64_t)trn_lesser(last, half - 1);
  return job == PLAN && fabs((double)at) < half && at < end ? end : at + 1;
}

/* Samples of one face that are another's. They are located together, since each waits long for its divisions
 * and roots. */
enum { BATCH = 64 };
typedef struct border_batch {
  int32_t face, count;
  double at[BATCH][2];
} border_batch;

static void finish_batch(trn_sheet *sheet, border_job job, border_batch *batch) {
  trn_lattice_point sources[BATCH];
  trn_panel *panel = &sheet->panels[batch->face];
  trn_lattice_cross(trn_zoom_half_face(sheet->level), batch->face, batch->at[0], batch->count, sources);
  for (int32_t i = 0; i < batch->count; i++) {
    trn_panel *owner = &sheet->panels[sources[i].face];
    if (job == PLAN)
      include(&owner->stored, sources[i].at, 0);
    else
      borrow(owner, sources[i].at, panel, trn_panel_index(panel, batch->at[i][0], batch->at[i][1]));
  }
  batch->count = 0;
}

/* Visits the wanted samples that are another face's. Those on an edge belong to the first face that has them,
 * and are filled last, so that those beyond the edges read the same whichever else are wanted. */
static void visit_borders(trn_sheet *sheet, border_job job) {
  double half = trn_zoom_half_face(sheet->level);
  for (int32_t face = 0; face < TRN_FACES; face++) {
    const trn_lattice_rect *rect = &sheet->panels[face].wanted;
    const double *low = rect->low, *high = rect->high;
    border_batch batch;
    batch.face = face;
    batch.count = 0;
    for (int64_t row = (int64_t)low[1]; rect->used && row <= (int64_t)high[1];
         row = next_to_visit(row, high[1], half, job)) {
      for (int64_t column = (int64_t)low[0]; column <= (int64_t)high[0];
           column = next_to_visit(column, high[0], half, job)) {
        double x = (double)column, z = (double)row, farthest = trn_greater(fabs(x), fabs(z));
        if (farthest < half) column = (int64_t)half - 1;
        if (farthest < half || job == (farthest == half ? FILL_BEYOND : FILL_EDGES)) continue;
        batch.at[batch.count][0] = x;
        batch.at[batch.count][1] = z;
        if (++batch.count == BATCH) finish_batch(sheet, job, &batch);
      }
    }
    finish_batch(sheet, job, &batch);
  }
}

static trn_lattice_rect within_face(const trn_sheet *sheet, int32_t face) {
  trn_lattice_rect rect = sheet->panels[face].stored;
  double half = trn_zoom_half_face(sheet->level);
  for (int axis = 0; axis < 2; axis++) {
    rect.low[axis] = trn_greater(rect.low[axis], -half);
    rect.high[axis] = trn_lesser(rect.high[axis], half);
  }
  return rect;
}

/* An octave looks one sample each way, and the interpolation of those takes six parents along each axis. */
static void plan_parent(const trn_sheet *sheet, trn_sheet *parent) {
  *parent = (trn_sheet){sheet->level - 1};
  for (int32_t face = 0; face < TRN_FACES; face++) {
    if (!sheet->panels[face].stored.used) continue;
    trn_lattice_rect rect = within_face(sheet, face);
    trn_sheet_want(parent, (trn_lattice_point){face, {(rect.low[0] - 1) / 2, (rect.low[1] - 1) / 2}}, 2);
    trn_sheet_want(parent, (trn_lattice_point){face, {(rect.high[0] + 1) / 2, (rect.high[1] + 1) / 2}}, 2);
  }
}

/* Gives the panels their places in `memory`, if there is any yet. Returns the bytes that they take. */
static size_t lay_out(trn_sheet *sheet, char *memory) {
  size_t bytes = sizeof *sheet;
  for (trn_panel *panel = sheet->panels; panel < sheet->panels + TRN_FACES; panel++) {
    if (!panel->stored.used) continue;
    const trn_lattice_rect *rect = &panel->stored;
    panel->stride = (int32_t)(rect->high[0] - rect->low[0]) + 1;
    size_t count = trn_round_up((size_t)trn_panel_index(panel, rect->high[0], rect->high[1]) + 4, 2);
    if (memory) {
      panel->heights = (void *)(memory + bytes);
      panel->ruggedness = (void *)(panel->heights + count);
    }
    bytes += count * (sizeof(double) + sizeof(float));
  }
  return bytes;
}

static trn_status refine(trn_context *context, const trn_zoom_world *world, const trn_sheet *parent,
                         trn_sheet *sheet) {
  for (int32_t face = 0; face < TRN_FACES; face++) {
    trn_panel *panel = &sheet->panels[face];
    if (!panel->stored.used) continue;
    trn_lattice_rect rect = within_face(sheet, face);
    if (!parent)
      trn_zoom_root(world, face, &rect, panel);
    else
      TRN_TRY(trn_zoom_refine(context, world, sheet->level, face, &rect, &parent->panels[face], panel));
  }
  visit_borders(sheet, FILL_BEYOND);
  visit_borders(sheet, FILL_EDGES);
  return TRN_OK;
}

static const trn_sheet *find_resident(const trn_zoom *zoom, const trn_sheet *needed) {
  for (int32_t i = 0; i < zoom->count; i++)
    if (holds(zoom->slots[i].sheet, needed)) return zoom->slots[i].sheet;
  return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level. */
trn_status trn_sheet_fill(trn_context *context, const trn_zoom *zoom, trn_sheet *sheet, trn_sheet **kept) {
  const trn_sheet *source = kept ? NULL : find_resident(zoom, sheet);
  if (source) {
    *sheet = *source;
    return TRN_OK;
  }
  visit_borders(sheet, PLAN);
  trn_sheet parent;
  if (sheet->level > 0) {
    plan_parent(sheet, &parent);
    TRN_TRY(trn_sheet_fill(context, zoom, &parent, NULL));
  }
  void *memory;
  TRN_TRY((kept ? trn_allocate : trn_scratch)(context, lay_out(sheet, NULL), 1, &memory));
  lay_out(sheet, memory);
  trn_status status = refine(context, &zoom->world, sheet->level > 0 ? &parent : NULL, sheet);
  if (kept && status == TRN_OK)
    *kept = memcpy(memory, sheet, sizeof *sheet);
  else if (kept)
    trn_release(context, memory);
  return status;
}
