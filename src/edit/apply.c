/* Applying a delta to an asset or a tile. The result depends on nothing but the two. */
#include <stdlib.h>

#include "edit/block.h"
#include "edit/items.h"

typedef struct job {
  trn_context *context;
  trn_site *site;
  const trn_delta *delta;
  trn_delta *effect;
  trn_frame frame;
  int from, to; /* the delta's sides */
  bool rescaled;
  trn_items before;
  trn_array *positions; /* each layer's, as they were */
  uint8_t biomes[TRN_MAX_BIOMES];
} job;

/* ---- Samples ---- */

/* Beyond this a height is no ground, but a mark for missing data. */
static bool is_ground(uint64_t height) {
  return fabsf(trn_float_of((uint32_t)height)) <= 1e6F;
}

/* A value of the delta's as the site would hold it. */
static uint64_t translated(const job *work, int32_t map, uint64_t value) {
  if (map == TRN_BIOME) return work->delta->biomes.handle ? work->biomes[value] : value;
  float level = trn_float_of((uint32_t)value);
  if (!work->rescaled || !trn_map_has_levels(map) || (map == TRN_WATER && level < 0)) return value;
  const trn_grid *grid = &work->site->target.asset.field.grid;
  double metres = work->delta->base + level * work->delta->height;
  return trn_bits_of((float)trn_lesser(trn_greater((metres - grid->base) / grid->height, 0), 1));
}

/* The part of a block's rect that the site has. */
static trn_rect part_of(const job *work, trn_rect rect) {
  return trn_rect_shared(rect, trn_rect_moved(work->site->own, work->frame.first, 1));
}

static trn_status read_now(const job *work, int32_t id, trn_rect part, trn_map *map, trn_block_values *now) {
  const trn_asset *asset = &work->site->target.asset;
  TRN_TRY(trn_map_of(work->context, asset, id == TRN_WEIGHTS ? trn_paint_map_id(asset) : id, map));
  trn_block_clear(now, map->id, part.x0, part.z0);
  memset(now->values[TRN_FROM], 0, sizeof now->values[TRN_FROM]);
  trn_block_read(work->context, now, TRN_FROM, map, work->frame.first, part);
  memcpy(now->values[TRN_TO], now->values[TRN_FROM], sizeof now->values[TRN_TO]);
  return TRN_OK;
}

static trn_status write_now(const job *work, trn_rect part, const trn_map *map, trn_block_values *now) {
  size_t count = work->effect->blocks.count;
  trn_block_mark(now, part, false);
  TRN_TRY(trn_blocks_add(work->context, &work->effect->blocks, now));
  if (work->effect->blocks.count > count)
    trn_block_write(work->context, now, TRN_TO, map, work->frame.first, part);
  return TRN_OK;
}

static trn_status apply_block(const job *work, trn_array array) {
  trn_block_values block, now;
  trn_map map;
  trn_rect part = part_of(work, trn_block_load(work->context, array, &block));
  if (trn_rect_is_empty(part)) return TRN_OK;
  TRN_TRY(read_now(work, block.map, part, &map, &now));
  for (int32_t at = -1; (at = trn_block_next(&block, at)) >= 0;) {
    if (work->delta->guarded &&
        now.values[TRN_FROM][at] != translated(work, block.map, block.values[work->from][at]))
      continue;
    now.values[TRN_TO][at] = translated(work, block.map, block.values[work->to][at]);
  }
  return write_now(work, part, &map, &now);
}

/* One editor may fill a hole while another puts a mark for missing data back under it. The hole then stays.
 */
static trn_status keep_holes(const job *work, size_t index) {
  trn_context *context = work->context;
  trn_block_values changed, heights, holes;
  trn_map map;
  trn_rect part = trn_block_load(context, work->effect->blocks.arrays[index], &changed);
  if (changed.map > TRN_HOLES) return TRN_OK;
  bool sound = true, holed = work->site->target.asset.field.holes.handle;
  TRN_TRY(read_now(work, TRN_HEIGHTS, part, &map, &heights));
  for (int32_t at = -1; (at = trn_block_next(&changed, at)) >= 0;)
    sound &= is_ground(heights.values[TRN_FROM][at]);
  if (sound) return TRN_OK;
  if (holed) TRN_TRY(read_now(work, TRN_HOLES, part, &map, &holes));
  for (int32_t at = -1; (at = trn_block_next(&changed, at)) >= 0;) {
    if (is_ground(heights.values[TRN_FROM][at]) || (holed && holes.values[TRN_FROM][at])) continue;
    changed.values[TRN_TO][at] = changed.values[TRN_FROM][at];
  }
  TRN_TRY(read_now(work, changed.map, part, &map, &heights));
  for (int32_t at = -1; (at = trn_block_next(&changed, at)) >= 0;)
    heights.values[TRN_TO][at] = changed.values[TRN_TO][at];
  trn_blocks mended = {0};
  TRN_TRY(trn_blocks_add(context, &mended, &changed));
  work->effect->blocks.arrays[index] = mended.arrays[0];
  trn_block_write(context, &heights, TRN_TO, &map, work->frame.first, part);
  return TRN_OK;
}

/* Allocates nothing. */
static void take_back(const job *work) {
  trn_context *context = work->context;
  for (size_t i = work->effect->blocks.count; i-- > 0;) {
    trn_block_values block, now;
    trn_map map;
    trn_rect part = trn_block_load(context, work->effect->blocks.arrays[i], &block);
    if (read_now(work, block.map, part, &map, &now) != TRN_OK) continue;
    for (int32_t at = -1; (at = trn_block_next(&block, at)) >= 0;)
      now.values[TRN_TO][at] = block.values[TRN_FROM][at];
    trn_block_write(context, &now, TRN_TO, &map, work->frame.first, part);
  }
  for (size_t i = 0; i < work->before.count && !trn_is_world(&work->site->target); i++) {
    const trn_item_state *was = &work->before.at[i].states[TRN_FROM];
    trn_array_write(context, work->positions[was->flags], 3 * (size_t)was->order + TRN_AT_Y, 1,
                    &(uint16_t){(uint16_t)was->above});
  }
}

/* ---- Instances ---- */

static int32_t rescaled(const job *work, int32_t above) {
  if (!work->rescaled) return above;
  double scaled = above * work->delta->height / work->site->target.asset.field.grid.height;
  return (int32_t)floor(trn_lesser(trn_greater(scaled, -1e9), 1e9) + 0.5);
}

/* Whether an instance that comes is the site's to hold. A border belongs to the tile beyond it, but for the
 * far edges of the world's first terrain. */
static bool is_own(const job *work, const trn_item *item) {
  const trn_frame *frame = &work->frame;
  trn_rect own = work->site->own;
  double at[2];
  trn_item_within(frame, item, own, at);
  at[TRN_X] -= item->x == TRN_TOP_CODE * frame->fineness[TRN_X] ? 0.5 : 0;
  at[TRN_Z] -= item->z == TRN_TOP_CODE * frame->fineness[TRN_Z] ? 0.5 : 0;
  return at[TRN_X] >= own.x0 && at[TRN_X] < own.x1 && at[TRN_Z] >= own.z0 && at[TRN_Z] < own.z1;
}

/* Makes an instance that comes look as a survey's do. Returns false if the site has no place for it. */
static bool welcome(const job *work, const trn_item *change, trn_item *item) {
  const trn_edit_target *target = &work->site->target;
  uint32_t layer = 0;
  while (layer < target->asset.layer_count && target->labels[layer] != change->layer) layer++;
  *item = *change;
  item->states[TRN_FROM] = (trn_item_state){-1, 0, layer};
  item->states[TRN_TO] = change->states[work->to];
  item->states[TRN_TO].above = rescaled(work, item->states[TRN_TO].above);
  return !change->states[work->from].flags && item->states[TRN_TO].flags &&
         layer < target->asset.layer_count && is_own(work, item);
}

/* One that is there stays as it is if it is to come, as when two editors scatter with one seed. */
static void alter(const job *work, const trn_item *change, trn_item_state *state) {
  const trn_item_state *from = &change->states[work->from], *to = &change->states[work->to];
  if (!from->flags || (to->flags && work->delta->guarded && state->above != rescaled(work, from->above)))
    return;
  state->flags = to->flags;
  if (to->flags) state->above = rescaled(work, to->above);
}

/* Twins are told apart only by their order, so they come together and in that order, and share the first
 * one's fate. */
static void keep_twins(trn_items items) {
  for (trn_item *item = items.at, *first = item; item < items.at + items.count; item++) {
    if (trn_item_place_order(first, item) != 0) first = item;
    trn_item_state *state = &item->states[TRN_TO];
    uint32_t fate = first->states[TRN_TO].flags & ~(uint32_t)TRN_ABSOLUTE;
    if (item->states[TRN_FROM].order < 0) {
      bool follows = item == first || (item[-1].states[TRN_FROM].order < 0 && item[-1].states[TRN_TO].flags);
      if (!follows || item->twin != (uint32_t)(item - first)) fate = 0;
      if (item > first) state->order = trn_greater(state->order, item[-1].states[TRN_TO].order);
    }
    state->flags = fate ? fate | (state->flags & TRN_ABSOLUTE) : 0;
  }
}

static trn_status move_instances(const job *work, trn_rect rect) {
  trn_context *context = work->context;
  trn_items before = work->before, changes = {.count = work->delta->items.length / sizeof(trn_item)},
            after = {0};
  if (before.count + changes.count == 0) return TRN_OK;
  TRN_TRY(trn_array_load(context, work->delta->items, &changes.at));
  qsort(changes.at, changes.count, sizeof *changes.at, trn_item_order);
  TRN_TRY(TRN_SCRATCH(context, after.at, before.count + changes.count));
  for (size_t i = 0, k = 0; i < before.count || k < changes.count;) {
    int order = i == before.count    ? 1
                : k == changes.count ? -1
                                     : trn_item_order(&before.at[i], &changes.at[k]);
    if (order > 0) {
      after.count += welcome(work, &changes.at[k++], &after.at[after.count]);
      continue;
    }
    after.at[after.count] = before.at[i++];
    if (order == 0) alter(work, &changes.at[k++], &after.at[after.count].states[TRN_TO]);
    after.count++;
  }
  keep_twins(after);
  trn_floor floor;
  TRN_TRY(trn_floor_load(context, work->site, rect, after.count, &floor));
  for (trn_item *item = after.at; item < after.at + after.count; item++) {
    trn_item_state *state = &item->states[TRN_TO];
    if (!state->flags) continue;
    uint32_t grounded;
    double ground = trn_floor_under(context, &floor, item, &grounded);
    double y = state->above + (state->flags & TRN_ABSOLUTE ? 0 : ground);
    y = trn_lesser(trn_greater(y, work->frame.lowest), work->frame.highest);
    item->states[TRN_FROM].above = (int32_t)y;
    state->above = (int32_t)(y - ground);
    state->flags = state->flags & TRN_GROUNDED && !grounded ? 0 : TRN_PRESENT | grounded;
  }
  TRN_TRY(trn_settle_items(context, work->site, after, &before));
  return trn_compare(context, before, after, &work->effect->items);
}

static trn_status run(job *work) {
  trn_context *context = work->context;
  const trn_delta *delta = work->delta;
  trn_rect rect = trn_items_rect(context, &work->frame, delta->items);
  for (size_t i = 0; i < delta->blocks.count; i++) {
    int32_t head[5];
    trn_array_read(context, delta->blocks.arrays[i], 0, sizeof head, head);
    if (head[0] <= TRN_HOLES)
      rect = trn_rect_united(rect, trn_rect_widened((trn_rect){head[1], head[2], head[3], head[4]}, 1));
  }
  rect = trn_rect_moved(part_of(work, rect), work->frame.first, -1);
  TRN_TRY(trn_survey(context, work->site, rect, &work->before));
  for (size_t i = 0, count = delta->blocks.count; i < count; i++)
    TRN_TRY(apply_block(work, delta->blocks.arrays[delta->backward ? count - 1 - i : i]));
  /* A world's heights are all codes. */
  for (size_t i = 0; i < work->effect->blocks.count && !trn_is_world(&work->site->target); i++)
    TRN_TRY(keep_holes(work, i));
  return trn_rect_is_empty(rect) ? TRN_OK : move_instances(work, rect);
}

trn_status trn_delta_apply(trn_context *context, trn_site *site, const trn_delta *delta, trn_delta *effect) {
  const trn_asset *asset = &site->target.asset;
  const trn_grid *grid = &asset->field.grid;
  TRN_TRY(trn_target_check(context, &site->target));
  *effect = (trn_delta){.base = grid->base, .height = grid->height};
  job work = {context,
              site,
              delta,
              effect,
              trn_frame_of(&site->target),
              delta->backward,
              !delta->backward,
              delta->base != grid->base || delta->height != grid->height};
  TRN_TRY(TRN_SCRATCH(context, work.positions, asset->layer_count));
  for (size_t i = 0; i < asset->layer_count; i++) work.positions[i] = asset->layers[i].pos;
  if (delta->biomes.handle) trn_array_read(context, delta->biomes, 0, TRN_MAX_BIOMES, work.biomes);
  trn_status status = run(&work);
  if (status != TRN_OK) take_back(&work);
  return status;
}
