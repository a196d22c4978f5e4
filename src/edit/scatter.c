/* Adding instances by throwing darts, and taking them away.
 *
 * The ground is cut into squares as wide as the gap. Each has a fixed sequence of darts, of which it throws
 * more the fuller it is to be; one sticks if no instance is within the gap. So going over the same ground
 * again adds next to nothing. */
#include <stdlib.h>

#include "base/portable_math.h"
#include "edit/instances.h"
#include "edit/work.h"

enum { FEWEST_DARTS = 3, MOST_DARTS = 16, MOST_SQUARES = 1 << 22 };

/* The squares under a rect, and one more on each side. Each has a list of the instances in it. */
typedef struct board {
  double side[2]; /* in codes of position */
  int32_t first[2], counts[2];
  uint32_t *heads; /* 1 + an index into `items`, whose `index` is the next in the same way; 0 ends a list */
  trn_spliced *items;
  size_t count;
} board;

/* NULL off the board. */
static uint32_t *head_of(const board *on, const uint16_t pos[3], int32_t dx, int32_t dz) {
  int32_t x = (int32_t)(pos[TRN_AT_X] / on->side[TRN_X]) - on->first[TRN_X] + dx;
  int32_t z = (int32_t)(pos[TRN_AT_Z] / on->side[TRN_Z]) - on->first[TRN_Z] + dz;
  if (x < 0 || z < 0 || x >= on->counts[TRN_X] || z >= on->counts[TRN_Z]) return NULL;
  return &on->heads[z * on->counts[TRN_X] + x];
}

static void pin(board *on, trn_spliced item) {
  uint32_t *head = head_of(on, item.pos, 0, 0);
  if (!head) return;
  item.index = *head;
  on->items[on->count++] = item;
  *head = (uint32_t)on->count;
}

static bool is_crowded(const board *on, const uint16_t pos[3]) {
  /* Its own square comes first, as the likeliest. */
  for (int32_t i = 4; i < 13; i++) {
    const uint32_t *head = head_of(on, pos, i % 3 - 1, i / 3 % 3 - 1);
    for (uint32_t next = head ? *head : 0; next; next = on->items[next - 1].index) {
      const uint16_t *other = on->items[next - 1].pos;
      double x = (other[TRN_AT_X] - pos[TRN_AT_X]) / on->side[TRN_X];
      double z = (other[TRN_AT_Z] - pos[TRN_AT_Z]) / on->side[TRN_Z];
      if (x * x + z * z < 1) return true;
    }
  }
  return false;
}

static trn_status lay_board(const trn_work *work, board *on) {
  const trn_grid *grid = work->grid;
  trn_rect rect = work->rect;
  double gap = work->brush.gap, squares = 1, reach = 0;
  *on = (board){0};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double codes = (double)TRN_TOP_CODE / (grid->resolution[axis] - 1);
    /* Instances are a code apart or on the same spot, so no finer gap differs. */
    double side = on->side[axis] = trn_greater(gap / grid->size[axis] * TRN_TOP_CODE, 1);
    on->first[axis] = (int32_t)((axis == TRN_X ? rect.x0 : rect.z0) * codes / side) - 1;
    on->counts[axis] = (int32_t)((axis == TRN_X ? rect.x1 : rect.z1) * codes / side) + 2 - on->first[axis];
    squares *= on->counts[axis];
    reach = trn_greater(reach, trn_lesser(side / codes + 1, TRN_MAX_SIDE));
  }
  if (!(gap > 0) || squares > MOST_SQUARES) {
    return TRN_ADVISE(work->context, TRN_LIMIT_EXCEEDED, "Widen the {gap}, or cover less ground.",
                      "A gap of %g m leaves room for millions of instances at once.", gap);
  }
  trn_spliced *old;
  size_t count;
  TRN_TRY(trn_instances_near(work->context, work->target, (size_t)work->brush.index,
                             trn_rect_grow(rect, grid->resolution, (int32_t)reach), &old, &count));
  TRN_TRY(TRN_SCRATCH_ZERO(work->context, on->heads, (size_t)squares));
  /* The densest packing has 1.16 to a square. */
  TRN_TRY(TRN_SCRATCH(work->context, on->items, count + (size_t)(1.2 * squares)));
  for (size_t i = 0; i < count; i++) pin(on, old[i]);
  return TRN_OK;
}

static uint8_t to_byte(double value) {
  return (uint8_t)trn_lesser(trn_greater(value + 0.5, 0), UINT8_MAX);
}

static void dress(const trn_work *work, double height, const double slope[2], uint32_t random,
                  trn_spliced *item) {
  const trn_brush *brush = &work->brush;
  double y = trn_code_of(height + brush->offset / work->grid->height), up[3];
  item->pos[TRN_AT_Y] = (uint16_t)trn_lesser(trn_greater(y, 0), TRN_TOP_CODE);
  double scale = brush->scale_min + (brush->scale_max - brush->scale_min) * trn_random(&random);
  double yaw = brush->yaw_min + (brush->yaw_max - brush->yaw_min) * trn_random(&random);
  double shade = 127.5 * (1 + brush->variation * (2 * trn_random(&random) - 1));
  trn_slope_normal(work->grid, (double[]){slope[TRN_X] * brush->align, slope[TRN_Z] * brush->align}, up);
  yaw /= TRN_TURN;
  const double codes[] = {
      32 * scale,       0, brush->red * shade, brush->green * shade, brush->blue * shade, 128 + 127 * up[0],
      128 + 127 * up[2]};
  for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) item->attr[i] = to_byte(codes[i]);
  item->attr[TRN_YAW - TRN_SCALE] = (uint8_t)(int32_t)((yaw - floor(yaw)) * 256 + 0.5);
}

/* The brush's effect on a position, which is 0 outside `rect`. Gives the ground there. */
static double share_at(const trn_work *work, const uint16_t pos[3], double *height, double slope[2]) {
  double at[2];
  /* The cells below a band are its own. */
  trn_rect rect = work->rect;
  rect.z1 += rect.z1 < work->area.z1;
  if (!trn_instance_within(work->grid, pos, rect, at) || (at[TRN_Z] > work->rect.z1 && at[TRN_Z] == rect.z1))
    return 0;
  *height = trn_ground_under(&work->view, at, slope);
  return work->amount * trn_cover_at(work, at[TRN_X], at[TRN_Z], *height, slope);
}

/* Returns whether the square is as full as it is to be. */
static bool throw_dart(const trn_work *work, board *on, int32_t x, int32_t z, int32_t dart) {
  uint32_t random =
      trn_random_at(work->brush.seed + (uint32_t)work->brush.index * 0x85EBCA77, (uint32_t)x, (uint32_t)z);
  double turn = dart + trn_random(&random), height = NAN, slope[2] = {0};
  random = trn_scramble(random + (uint32_t)dart);
  double east = (x + trn_random(&random)) * on->side[TRN_X],
         south = (z + trn_random(&random)) * on->side[TRN_Z];
  if (east > TRN_TOP_CODE || south > TRN_TOP_CODE) return false;
  trn_spliced item = {0, {(uint16_t)(east + 0.5), 0, (uint16_t)(south + 0.5)}};
  if (is_crowded(on, item.pos)) return false;
  double share = share_at(work, item.pos, &height, slope);
  /* Ever more darts miss as the ground fills. With this many, the count goes about as the share. */
  if (turn >= 0.62 * share / (1 - 0.96 * share) || isnan(height)) return dart >= FEWEST_DARTS - 1;
  dress(work, height, slope, random, &item);
  pin(on, item);
  return false;
}

/* Puts each at the end of its chunk's run. */
static trn_status add(const trn_work *work, trn_spliced *items, size_t count) {
  trn_context *context = work->context;
  trn_layer *layer = &work->target->asset.layers[work->brush.index];
  size_t vertices = layer->proto.positions.length / 3;
  if ((double)(layer->count + count) * (double)vertices > TRN_MAX_LAYER_VERTICES) {
    return TRN_ADVISE(context, TRN_LIMIT_EXCEEDED, "Widen the {gap}, or use a simpler model or more layers.",
                      "The layer has room for %zu instances.", TRN_MAX_LAYER_VERTICES / vertices);
  }
  trn_chunk_grid chunks;
  trn_run *runs;
  TRN_TRY(trn_chunk_grid_of(context, &work->target->asset.field, layer, &chunks));
  TRN_TRY(trn_array_load(context, work->target->runs[work->brush.index], &runs));
  for (size_t i = 0; i < count; i++) items[i].index = trn_chunk_of(&chunks, items[i].pos);
  qsort(items, count, sizeof *items, trn_spliced_order);
  for (uint32_t i = 0, chunk = 0, end = 0; i < count; i++) {
    for (; chunk <= items[i].index; chunk++) end = runs[chunk].to > end ? runs[chunk].to : end;
    items[i].index = end + i;
  }
  TRN_TRY(trn_target_splice(context, work->target, (size_t)work->brush.index, items, count, true));
  trn_editor_report(work->editor, TRN_MAPS, work->ruled);
  return TRN_OK;
}

trn_status trn_scatter(const trn_work *work) {
  board on;
  TRN_TRY(lay_board(work, &on));
  size_t old = on.count, across = (size_t)on.counts[TRN_X];
  bool *full;
  TRN_TRY(TRN_SCRATCH_ZERO(work->context, full, across * (size_t)on.counts[TRN_Z]));
  for (int32_t dart = 0; dart < MOST_DARTS; dart++) {
    for (int32_t z = 1; z < on.counts[TRN_Z] - 1; z++) {
      bool *row = full + (size_t)z * across;
      for (int32_t x = 1; x < on.counts[TRN_X] - 1; x++)
        row[x] = row[x] || throw_dart(work, &on, on.first[TRN_X] + x, on.first[TRN_Z] + z, dart);
    }
  }
  return on.count > old ? add(work, on.items + old, on.count - old) : TRN_OK;
}

trn_status trn_erase(const trn_work *work) {
  trn_asset *asset = &work->target->asset;
  for (size_t layer = 0; layer < asset->layer_count; layer++) {
    if (work->brush.index >= 0 && (size_t)work->brush.index != layer) continue;
    trn_spliced *items;
    size_t count, doomed = 0;
    TRN_TRY(trn_instances_near(work->context, work->target, layer, work->ruled, &items, &count));
    for (size_t i = 0; i < count; i++) {
      double height, slope[2];
      uint32_t chance = trn_random_at(work->salt, items[i].pos[TRN_AT_X], items[i].pos[TRN_AT_Z]);
      if (chance * 0x1p-32 < share_at(work, items[i].pos, &height, slope)) items[doomed++] = items[i];
    }
    if (doomed == 0) continue;
    TRN_TRY(trn_target_splice(work->context, work->target, layer, items, doomed, false));
    trn_editor_report(work->editor, TRN_MAPS, work->ruled);
  }
  return TRN_OK;
}
