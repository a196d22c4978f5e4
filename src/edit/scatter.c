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

/* An instance on the board. */
typedef struct pinned {
  double codes[2]; /* as `trn_nearby_codes` gives them */
  uint32_t next;   /* as a head */
  int32_t y, ground;
  uint8_t attr[TRN_ATTR_STRIDE];
} pinned;

/* The squares under a rect, and one more on each side. Each has a list of the instances in it. */
typedef struct board {
  double side[2];    /* in codes of position */
  double grain[2];   /* the places in a code where a dart may stick */
  double ends[2][2]; /* the codes of the terrain's edges along each axis */
  int32_t first[2], counts[2];
  uint32_t *heads; /* 1 + an index into `items`; 0 ends a list */
  pinned *items;
  size_t count;
} board;

/* NULL off the board. */
static uint32_t *head_of(const board *on, const double codes[2], int32_t dx, int32_t dz) {
  int32_t x = (int32_t)floor(codes[TRN_X] / on->side[TRN_X]) - on->first[TRN_X] + dx;
  int32_t z = (int32_t)floor(codes[TRN_Z] / on->side[TRN_Z]) - on->first[TRN_Z] + dz;
  if (x < 0 || z < 0 || x >= on->counts[TRN_X] || z >= on->counts[TRN_Z]) return NULL;
  return &on->heads[z * on->counts[TRN_X] + x];
}

static void pin(board *on, pinned item) {
  uint32_t *head = head_of(on, item.codes, 0, 0);
  if (!head) return;
  item.next = *head;
  on->items[on->count++] = item;
  *head = (uint32_t)on->count;
}

static bool is_crowded(const board *on, const double codes[2]) {
  /* Its own square comes first, as the likeliest. */
  for (int32_t i = 4; i < 13; i++) {
    const uint32_t *head = head_of(on, codes, i % 3 - 1, i / 3 % 3 - 1);
    for (uint32_t next = head ? *head : 0; next; next = on->items[next - 1].next) {
      const double *other = on->items[next - 1].codes;
      double x = (other[TRN_X] - codes[TRN_X]) / on->side[TRN_X];
      double z = (other[TRN_Z] - codes[TRN_Z]) / on->side[TRN_Z];
      if (x * x + z * z < 1) return true;
    }
  }
  return false;
}

static trn_status lay_board(const trn_work *work, board *on) {
  const trn_frame *frame = &work->frame;
  trn_rect rect = trn_rect_moved(work->rect, frame->first, 1);
  const int32_t spans[2][2] = {{rect.x0, rect.x1}, {rect.z0, rect.z1}};
  const int32_t bounds[2][2] = {{frame->bounds.x0, frame->bounds.x1}, {frame->bounds.z0, frame->bounds.z1}};
  double gap = work->brush.gap, squares = 1, reach = 0;
  *on = (board){0};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double codes = TRN_TOP_CODE / frame->cells[axis], square[2];
    /* Where the world could be an asset, darts stick where they would on that. */
    on->grain[axis] = frame->cells[axis] < TRN_MAX_SIDE ? 1 : frame->fineness[axis];
    /* Instances are a code apart or on the same spot, so no finer gap differs. */
    double side = on->side[axis] = trn_greater(gap / frame->size[axis] * TRN_TOP_CODE, 1 / on->grain[axis]);
    for (int end = 0; end < 2; end++) {
      on->ends[axis][end] = (double)bounds[axis][end] * TRN_TOP_CODE / frame->cells[axis];
      square[end] = floor(spans[axis][end] * codes / side);
      if (!(fabs(square[end]) < 1e9)) squares = INFINITY;
    }
    squares *= square[1] - square[0] + 3;
    if (squares > MOST_SQUARES) break;
    on->first[axis] = (int32_t)square[0] - 1;
    on->counts[axis] = (int32_t)square[1] + 2 - on->first[axis];
    reach = trn_greater(reach, trn_lesser(side / codes + 1, TRN_MAX_SIDE));
  }
  if (!(gap > 0) || squares > MOST_SQUARES) {
    return TRN_ADVISE(work->context, TRN_LIMIT_EXCEEDED, "Widen the {gap}, or cover less ground.",
                      "A gap of %g m leaves room for millions of instances at once.", gap);
  }
  trn_nearby old;
  TRN_TRY(trn_instances_near(work->context, work->target, (size_t)work->brush.index,
                             trn_rect_grow(work->rect, work->grid->resolution, (int32_t)reach), &old));
  TRN_TRY(TRN_SCRATCH_ZERO(work->context, on->heads, (size_t)squares));
  /* The densest packing has 1.16 to a square. */
  TRN_TRY(TRN_SCRATCH(work->context, on->items, old.count + (size_t)(1.2 * squares)));
  for (size_t i = 0; i < old.count; i++) {
    pinned item = {0};
    trn_nearby_codes(&old, i, item.codes);
    pin(on, item);
  }
  return TRN_OK;
}

static uint8_t to_byte(double value) {
  return (uint8_t)trn_lesser(trn_greater(value + 0.5, 0), UINT8_MAX);
}

static void dress(const trn_work *work, double height, const double slope[2], uint32_t random, pinned *item) {
  const trn_brush *brush = &work->brush;
  const trn_frame *frame = &work->frame;
  double y = trn_frame_code(frame, height + brush->offset / work->grid->height), up[3];
  item->y = (int32_t)trn_lesser(trn_greater(y, frame->lowest), frame->highest);
  item->ground = trn_is_world(work->target) ? (int32_t)trn_frame_code(frame, height) : 0;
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
static double share_at(const trn_work *work, const double codes[2], double *height, double slope[2]) {
  double at[2];
  /* The cells below a band are its own. */
  trn_rect rect = work->rect;
  rect.z1 += rect.z1 < work->area.z1;
  if (!trn_instance_within(&work->frame, codes, rect, at) ||
      (at[TRN_Z] > work->rect.z1 && at[TRN_Z] == rect.z1))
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
  pinned item = {0};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double code = ((axis == TRN_X ? x : z) + trn_random(&random)) * on->side[axis], grain = on->grain[axis];
    if (code < on->ends[axis][0] || code > on->ends[axis][1]) return false;
    item.codes[axis] = grain == 1 ? floor(code + 0.5) : floor(code * grain + 0.5) / grain;
  }
  if (is_crowded(on, item.codes)) return false;
  double share = share_at(work, item.codes, &height, slope);
  /* Ever more darts miss as the ground fills. With this many, the count goes about as the share. */
  if (turn >= 0.62 * share / (1 - 0.96 * share) || isnan(height)) return dart >= FEWEST_DARTS - 1;
  dress(work, height, slope, random, &item);
  pin(on, item);
  return false;
}

/* In the order that an asset gives them. While they are sorted, each one's `attr` holds its dart's index. */
static trn_status add_to_window(const trn_work *work, const pinned *darts, trn_spliced *items, size_t count) {
  trn_edit_target *target = work->target;
  trn_item *fresh;
  TRN_TRY(TRN_SCRATCH(work->context, fresh, count));
  for (size_t i = 0; i < count; i++) memcpy(items[i].attr, &(uint32_t){(uint32_t)i}, sizeof(uint32_t));
  qsort(items, count, sizeof *items, trn_spliced_order);
  for (size_t i = 0; i < count; i++) {
    uint32_t index;
    memcpy(&index, items[i].attr, sizeof index);
    const pinned *dart = &darts[index];
    fresh[i] = (trn_item){floor(dart->codes[TRN_X] * work->frame.fineness[TRN_X] + 0.5),
                          floor(dart->codes[TRN_Z] * work->frame.fineness[TRN_Z] + 0.5),
                          .layer = target->labels[work->brush.index]};
    fresh[i].states[TRN_TO] = (trn_item_state){trn_lesser(target->next_order++, UINT32_MAX),
                                               dart->y - dart->ground, TRN_PRESENT | TRN_GROUNDED};
    memcpy(fresh[i].attr, dart->attr, TRN_ATTR_STRIDE);
  }
  return trn_window_splice(work->context, target, NULL, 0, fresh, count);
}

/* Puts each at the end of its chunk's run. */
static trn_status add_to_asset(const trn_work *work, trn_spliced *items, size_t count) {
  trn_context *context = work->context;
  trn_layer *layer = &work->target->asset.layers[work->brush.index];
  if (layer->count + count > trn_layer_capacity(layer)) {
    return TRN_ADVISE(context, TRN_LIMIT_EXCEEDED,
                      layer->instanced ? "Widen the {gap}, or use more layers."
                                       : "Widen the {gap}, make the layer instanced, or use a simpler model.",
                      "The layer has room for %zu instances.", trn_layer_capacity(layer));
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
  return trn_target_splice(context, work->target, (size_t)work->brush.index, items, count, true);
}

static trn_status add(const trn_work *work, const pinned *darts, size_t count) {
  trn_spliced *items;
  TRN_TRY(TRN_SCRATCH(work->context, items, count));
  for (size_t i = 0; i < count; i++) {
    const double *codes = darts[i].codes;
    items[i] = (trn_spliced){
        0, {(uint16_t)(int64_t)codes[TRN_X], (uint16_t)darts[i].y, (uint16_t)(int64_t)codes[TRN_Z]}};
    memcpy(items[i].attr, darts[i].attr, TRN_ATTR_STRIDE);
  }
  TRN_TRY(trn_is_world(work->target) ? add_to_window(work, darts, items, count)
                                     : add_to_asset(work, items, count));
  trn_editor_report(work->editor, TRN_MAPS, work->ruled);
  return TRN_OK;
}

trn_status trn_scatter(const trn_work *work) {
  board on;
  if (work->target->asset.layers[work->brush.index].is_cover) {
    return TRN_REFUSE(work->context, TRN_INVALID_ARGUMENT, "layer",
                      "is ground cover, which grows by its rules and stores no instances.");
  }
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
    trn_nearby found;
    size_t doomed = 0;
    TRN_TRY(trn_instances_near(work->context, work->target, layer, work->ruled, &found));
    trn_spliced *items = found.items;
    for (size_t i = 0; i < found.count; i++) {
      double codes[2], height, slope[2];
      trn_nearby_codes(&found, i, codes);
      uint32_t chance =
          trn_random_at(work->salt, (uint32_t)(int64_t)codes[TRN_X], (uint32_t)(int64_t)codes[TRN_Z]);
      if (chance * 0x1p-32 < share_at(work, codes, &height, slope)) items[doomed++] = items[i];
    }
    if (doomed == 0) continue;
    TRN_TRY(trn_target_splice(work->context, work->target, layer, items, doomed, false));
    trn_editor_report(work->editor, TRN_MAPS, work->ruled);
  }
  return TRN_OK;
}
