/* Making a parent of its children, one at a time and in any order. */
#include <stdlib.h>

#include "world/instances.h"
#include "world/maps.h"

typedef struct mending {
  trn_context *context;
  const trn_world_lattice *lattice;
  const trn_world_tile *child;
  trn_world_tile *parent;
  uint32_t quarter;
  size_t sampled; /* the most instances to keep of a layer */
} mending;

/* ---- Maps ---- */

/* What becomes of a parent's sample. One on a seam is left alone if only a sibling has it. */
enum { COPIED, CLEARED, KEPT };

typedef struct windows {
  trn_rect from, to; /* of the child and of the parent */
  uint8_t *fates, *holes;
  bool is_all_copied;
} windows;

static trn_status decide(const mending *work, windows *both) {
  const trn_world_tile *child = work->child;
  int32_t half = work->lattice->tile_cells / 2;
  uint8_t *holes, *seams, own = (uint8_t)(1 << work->quarter);
  TRN_TRY(trn_tile_map_load(work->context, work->lattice, child, TRN_TILE_HOLES, both->from, &holes));
  TRN_TRY(trn_array_load(work->context, work->parent->seams, &seams));
  TRN_TRY(TRN_SCRATCH(work->context, both->fates, trn_rect_samples(both->to)));
  TRN_TRY(TRN_SCRATCH(work->context, both->holes, trn_rect_samples(both->to)));
  both->is_all_copied = true;
  for (int32_t z = both->to.z0, i = 0; z <= both->to.z1; z++) {
    int32_t down = 2 * (z - both->to.z0);
    for (int32_t x = both->to.x0; x <= both->to.x1; x++, i++) {
      int32_t across = 2 * (x - both->to.x0);
      uint8_t hole = holes[(size_t)down * trn_rect_width(both->from) + (size_t)across];
      bool has = child->maps[TRN_TILE_HEIGHTS].handle &&
                 (child->level > 0 ? hole != TRN_NO_LEAF
                                   : trn_rect_has(child->rect, both->from.x0 + across, both->from.z0 + down));
      uint8_t *seam = x == half ? &seams[z] : z == half ? &seams[2 * half + 1 + x] : NULL;
      if (seam) *seam = (uint8_t)(has ? *seam | own : *seam & ~own);
      both->fates[i] = has ? COPIED : seam && *seam ? KEPT : CLEARED;
      both->holes[i] = has ? hole != 0 : TRN_NO_LEAF;
      both->is_all_copied &= has;
    }
  }
  trn_array_write(work->context, work->parent->seams, 0, work->parent->seams.length, seams);
  return TRN_OK;
}

TRN_INLINE void copy_samples(const windows *both, const uint8_t *from, const uint8_t *blank, size_t bytes,
                             uint8_t *to) {
  size_t width = trn_rect_width(both->to), rows = trn_rect_rows(both->to);
  const uint8_t *fate = both->fates;
  for (size_t z = 0; z < rows; z++, from += 2 * trn_rect_width(both->from) * bytes) {
    for (size_t x = 0; x < width; x++, fate++, to += bytes) {
      if (*fate != KEPT) memcpy(to, *fate == COPIED ? from + 2 * x * bytes : blank, bytes);
    }
  }
}

static trn_status mend_map(const mending *work, const windows *both, int map) {
  bool is_blank = !work->child->maps[map].handle && (map != TRN_TILE_HOLES || both->is_all_copied);
  if (is_blank && !work->parent->maps[map].handle) return TRN_OK;
  const trn_map_shape *shape = &TRN_MAP_SHAPES[map];
  uint8_t *from, *to;
  TRN_TRY(trn_tile_map_load(work->context, work->lattice, work->parent, map, both->to, &to));
  if (map == TRN_TILE_HOLES) {
    for (size_t i = 0, count = trn_rect_samples(both->to); i < count; i++)
      to[i] = both->fates[i] == KEPT ? to[i] : both->holes[i];
  } else {
    TRN_TRY(trn_tile_map_load(work->context, work->lattice, work->child, map, both->from, &from));
    /* Constant sizes make each copy a load and a store. */
    if (shape->bytes == 4) copy_samples(both, from, shape->blank, 4, to);
    if (shape->bytes == 3) copy_samples(both, from, shape->blank, 3, to);
    if (shape->bytes == 1) copy_samples(both, from, shape->blank, 1, to);
  }
  return trn_tile_map_store(work->context, work->lattice, work->parent, map, both->to, to);
}

/* Leaves `change` with the parent's samples. */
static trn_status mend_maps(const mending *work, trn_tile_change *change) {
  int32_t half = work->lattice->tile_cells / 2, side = work->lattice->tile_cells + 1;
  trn_rect rect = change->rect;
  TRN_TRY(trn_rect_check(work->context, rect, (int32_t[]){side, side}));
  change->rect = (trn_rect){0, 0, -1, -1};
  if (trn_rect_is_empty(rect) || !(change->parts & (TRN_INSTANCES_PART - 1))) return TRN_OK;
  trn_rect even = {(rect.x0 + 1) / 2, (rect.z0 + 1) / 2, rect.x1 / 2, rect.z1 / 2};
  if (trn_rect_is_empty(even)) return TRN_OK;
  int32_t x = (int32_t)(work->quarter % 2) * half, z = (int32_t)(work->quarter / 2) * half;
  windows both = {{2 * even.x0, 2 * even.z0, 2 * even.x1, 2 * even.z1},
                  {x + even.x0, z + even.z0, x + even.x1, z + even.z1}};
  change->rect = both.to;
  TRN_TRY(decide(work, &both));
  trn_mark mark = work->context->scratch;
  for (int map = 0; map < TRN_TILE_MAPS; map++) {
    if (change->parts >> map & 1) TRN_TRY(mend_map(work, &both, map));
    trn_scratch_rewind(work->context, mark);
  }
  return TRN_OK;
}

/* ---- Instances ----
 *
 * A parent keeps those of lowest rank, so one that is seen from afar is still there from near by. */

static uint64_t rank_of(const trn_placed *item) {
  return trn_position_rank(item->pos[TRN_POS_X], item->pos[TRN_POS_Z]);
}

static int compare_ranks(const void *first, const void *second) {
  uint64_t a = rank_of(first), b = rank_of(second);
  return a == b ? trn_placed_compare(first, second) : a < b ? -1 : 1;
}

/* Ranks are even, so their first bits find the few near the cut, and only those are sorted. */
static trn_status keep_lowest(trn_context *context, size_t most, trn_placed_list *list) {
  enum { BITS = 8 };
  if (list->count <= most) return TRN_OK;
  size_t counts[1 << BITS] = {0}, below = 0, cut = 0, kept = 0, near_count = 0;
  for (size_t i = 0; i < list->count; i++) counts[rank_of(&list->items[i]) >> (64 - BITS)]++;
  while (below + counts[cut] < most) below += counts[cut++];
  trn_placed *near;
  TRN_TRY(TRN_SCRATCH(context, near, counts[cut]));
  for (size_t i = 0; i < list->count; i++) {
    if (rank_of(&list->items[i]) >> (64 - BITS) == cut) near[near_count++] = list->items[i];
  }
  qsort(near, near_count, sizeof *near, compare_ranks);
  const trn_placed *last = &near[most - below - 1];
  for (size_t i = 0; i < list->count && kept < most; i++) {
    if (compare_ranks(&list->items[i], last) < 0) list->items[kept++] = list->items[i];
  }
  /* Those that equal the last are copies of it. */
  while (kept < most) list->items[kept++] = *last;
  list->count = kept;
  return TRN_OK;
}

/* Either layer may be NULL. */
static trn_status mend_layer(const mending *work, const trn_tile_layer *from, const trn_tile_layer *old,
                             trn_tile_layer *mended, bool *has_changed) {
  trn_placed_list sample, all;
  TRN_TRY(trn_placed_load(work->context, work->lattice, from, 0, &sample));
  for (size_t i = 0; i < sample.count; i++) sample.items[i].group = work->quarter;
  TRN_TRY(keep_lowest(work->context, work->sampled, &sample));
  trn_placed_sort(sample);
  TRN_TRY(trn_placed_load(work->context, work->lattice, old, sample.count, &all));
  trn_placed_sort(all);
  size_t start = 0, end;
  while (start < all.count && all.items[start].group < work->quarter) start++;
  for (end = start; end < all.count && all.items[end].group == work->quarter;) end++;
  size_t bytes = sample.count * sizeof *sample.items;
  if (end - start == sample.count && memcmp(all.items + start, sample.items, bytes) == 0) {
    if (old) *mended = *old;
    return TRN_OK;
  }
  *has_changed = true;
  memmove(all.items + start + sample.count, all.items + end, (all.count - end) * sizeof *all.items);
  memcpy(all.items + start, sample.items, bytes);
  all.count += sample.count - (end - start);
  return trn_placed_store(work->context, all, true, mended);
}

static trn_status mend_layers(const mending *work, bool *has_changed) {
  const trn_world_tile *child = work->child;
  trn_world_tile *parent = work->parent;
  trn_tile_layer *layers;
  size_t count = 0;
  TRN_TRY(TRN_SCRATCH(work->context, layers, child->layer_count + parent->layer_count));
  trn_mark mark = work->context->scratch;
  for (size_t i = 0, j = 0; i < child->layer_count || j < parent->layer_count;) {
    uint64_t below = i < child->layer_count ? child->layers[i].id : UINT64_MAX,
             own = j < parent->layer_count ? parent->layers[j].id : UINT64_MAX;
    layers[count] = (trn_tile_layer){(uint32_t)(below < own ? below : own)};
    const trn_tile_layer *from = below <= own ? &child->layers[i++] : NULL;
    TRN_TRY(mend_layer(work, from, own <= below ? &parent->layers[j++] : NULL, &layers[count], has_changed));
    count += layers[count].order.length > 0;
    trn_scratch_rewind(work->context, mark);
  }
  parent->layers = layers;
  parent->layer_count = count;
  return TRN_OK;
}

trn_status trn_world_tile_mend(trn_context *context, const trn_world_lattice *lattice,
                               const trn_world_tile *child, trn_rect ground, trn_tile_change *change,
                               trn_world_tile *parent) {
  TRN_TRY(trn_world_tile_check(context, lattice, parent));
  if (child->maps[TRN_TILE_HEIGHTS].handle) TRN_TRY(trn_world_tile_check(context, lattice, child));
  if (child->level != parent->level - 1 || child->level < 0 || child->x >> 1 != parent->x ||
      child->z >> 1 != parent->z)
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "A tile can be mended only from one of its children.");
  mending work = {context, lattice, child, parent, (uint32_t)(child->x & 1) + 2 * (uint32_t)(child->z & 1)};
  /* A child that has little ground gives few, or its forest would look denser than its siblings'. */
  double side = (double)lattice->tile_cells * (1 << child->level);
  double share = ((double)ground.x1 - ground.x0) / side * (((double)ground.z1 - ground.z0) / side);
  work.sampled =
      (size_t)trn_lesser(trn_greater(ceil(share * TRN_SAMPLED_INSTANCES), 1), TRN_SAMPLED_INSTANCES);
  TRN_TRY(mend_maps(&work, change));
  if (trn_rect_is_empty(change->rect)) change->parts &= TRN_INSTANCES_PART;
  bool has_changed = false;
  if (change->parts & TRN_INSTANCES_PART) TRN_TRY(mend_layers(&work, &has_changed));
  if (!has_changed) change->parts &= ~(uint32_t)TRN_INSTANCES_PART;
  return TRN_OK;
}
