/* A block's array is its `header`, and then both sides of each sample that it has. */
#include "edit/block.h"

#include "terrane/water.h"

enum { SIDE = TRN_BLOCK_SIDE, SAMPLES = SIDE * SIDE, WIDEST = sizeof(uint64_t) };

typedef struct header {
  int32_t map;
  trn_rect rect;
  uint32_t mask[SIDE];
} header;

typedef struct stored {
  header head;
  uint8_t values[(2 * SAMPLES + 1) * WIDEST];
} stored;

static uint64_t word_at(const uint8_t *bytes, size_t size) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word & UINT64_MAX >> (64 - 8 * size);
}

static size_t index_of(const trn_block_values *block, int32_t x, int32_t z) {
  return (size_t)(z - block->first[TRN_Z]) * SIDE + (size_t)(x - block->first[TRN_X]);
}

void trn_block_clear(trn_block_values *block, int32_t map, int32_t x, int32_t z) {
  block->map = map;
  block->first[TRN_X] = x & -SIDE;
  block->first[TRN_Z] = z & -SIDE;
  memset(block->mask, 0, sizeof block->mask);
}

void trn_block_spread(trn_block_values *block, int side, trn_rect rect, const uint8_t *samples) {
  uint32_t blank = block->map == TRN_COLORS ? 0x808080 : block->map == TRN_WATER ? trn_bits_of(-1) : 0;
  size_t size = trn_sample_bytes(block->map), width = trn_rect_width(rect), done = 0;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    uint64_t *row = block->values[side] + index_of(block, rect.x0, z);
    for (size_t x = 0; x < width; x++, done += size) row[x] = samples ? word_at(samples + done, size) : blank;
  }
}

void trn_block_read(trn_context *context, trn_block_values *block, int side, const trn_map *map,
                    const int32_t first[2], trn_rect rect) {
  _Alignas(uint64_t) uint8_t samples[(SAMPLES + 1) * WIDEST];
  if (map->array.handle) trn_map_read(context, map, trn_rect_moved(rect, first, -1), samples);
  trn_block_spread(block, side, rect, map->array.handle ? samples : NULL);
}

void trn_block_write(trn_context *context, const trn_block_values *block, int side, const trn_map *map,
                     const int32_t first[2], trn_rect rect) {
  _Alignas(uint64_t) uint8_t samples[(SAMPLES + 1) * WIDEST];
  size_t size = map->sample_bytes, width = trn_rect_width(rect), done = 0;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    const uint64_t *row = block->values[side] + index_of(block, rect.x0, z);
    for (size_t x = 0; x < width; x++, done += size) memcpy(samples + done, row + x, WIDEST);
  }
  trn_map_write(context, map, trn_rect_moved(rect, first, -1), samples, width);
}

void trn_block_mark(trn_block_values *block, trn_rect rect, bool all) {
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    uint32_t mask = 0;
    for (size_t at = index_of(block, rect.x0, z); at <= index_of(block, rect.x1, z); at++)
      mask |= (uint32_t)(all || block->values[TRN_FROM][at] != block->values[TRN_TO][at]) << at % SIDE;
    block->mask[z - block->first[TRN_Z]] = mask;
  }
  if (block->map != TRN_WEIGHT_LAYERS) return;
  for (int32_t at = -1; (at = trn_block_next(block, at)) >= 0;) {
    if (trn_has_later_layers(block->values[TRN_FROM][at] | block->values[TRN_TO][at])) return;
  }
  block->map = TRN_WEIGHTS;
}

trn_rect trn_block_load(trn_context *context, trn_array array, trn_block_values *block) {
  stored own;
  trn_array_read(context, array, 0, array.length, &own);
  trn_block_clear(block, own.head.map, own.head.rect.x0, own.head.rect.z0);
  memcpy(block->mask, own.head.mask, sizeof block->mask);
  size_t size = trn_sample_bytes(block->map), done = 0;
  for (int32_t at = -1; (at = trn_block_next(block, at)) >= 0; done += 2 * size) {
    block->values[TRN_FROM][at] = word_at(own.values + done, size);
    block->values[TRN_TO][at] = word_at(own.values + done + size, size);
  }
  return own.head.rect;
}

trn_status trn_blocks_add(trn_context *context, trn_blocks *blocks, const trn_block_values *block) {
  stored own;
  uint32_t columns = 0;
  trn_rect rect = {0, SIDE, 0, 0};
  for (int32_t z = 0; z < SIDE; z++) {
    columns |= own.head.mask[z] = block->mask[z];
    if (block->mask[z]) rect = (trn_rect){0, trn_min(rect.z0, z), 0, z};
  }
  if (!columns) return TRN_OK;
  rect.x0 = __builtin_ctz(columns);
  rect.x1 = trn_floor_log2(columns);
  own.head.map = block->map;
  own.head.rect = trn_rect_moved(rect, block->first, 1);
  size_t size = trn_sample_bytes(block->map), done = 0;
  for (int32_t at = -1; (at = trn_block_next(block, at)) >= 0; done += 2 * size) {
    memcpy(own.values + done, &block->values[TRN_FROM][at], WIDEST);
    memcpy(own.values + done + size, &block->values[TRN_TO][at], WIDEST);
  }
  if (blocks->count == blocks->room) {
    trn_array *arrays;
    TRN_TRY(TRN_SCRATCH(context, arrays, 2 * blocks->room + 16));
    if (blocks->count > 0) memcpy(arrays, blocks->arrays, blocks->count * sizeof *arrays);
    *blocks = (trn_blocks){arrays, blocks->count, 2 * blocks->room + 16};
  }
  trn_array array = {0};
  TRN_TRY(trn_array_store(context, TRN_U8, &own, sizeof(header) + done, &array));
  blocks->arrays[blocks->count++] = array;
  return TRN_OK;
}

trn_status trn_blocks_join(trn_context *context, trn_array earlier, trn_array later, trn_blocks *blocks) {
  trn_block_values joined, next;
  trn_block_load(context, earlier, &joined);
  trn_block_load(context, later, &next);
  for (int32_t at = -1; (at = trn_block_next(&next, at)) >= 0;) {
    if (!(joined.mask[at / SIDE] >> at % SIDE & 1)) joined.values[TRN_FROM][at] = next.values[TRN_FROM][at];
    joined.values[TRN_TO][at] = next.values[TRN_TO][at];
  }
  for (int32_t z = 0; z < SIDE; z++) joined.mask[z] |= next.mask[z];
  if (next.map == TRN_WEIGHT_LAYERS) joined.map = next.map;
  return trn_blocks_add(context, blocks, &joined);
}

/* One of a set of maps that cover a rect. It may have no array. */
static trn_status map_among(trn_context *context, const trn_array arrays[TRN_MAPS], int32_t id, trn_rect rect,
                            trn_map *map) {
  bool is_paint = id == TRN_WEIGHT_LAYERS;
  *map = (trn_map){id,
                   {(int32_t)trn_rect_width(rect), (int32_t)trn_rect_rows(rect)},
                   arrays[is_paint ? TRN_WEIGHTS : id],
                   is_paint                 ? TRN_WEIGHED_LAYERS
                   : trn_map_has_levels(id) ? 1
                                            : trn_sample_bytes(id),
                   trn_sample_bytes(id),
                   arrays[TRN_WEIGHT_LAYERS]};
  for (int32_t part = is_paint ? TRN_WEIGHTS : id; part <= id; part++) {
    if (!arrays[part].handle) continue;
    TRN_TRY(trn_array_expect(context, trn_map_name(part), arrays[part], trn_rect_samples(rect), map->channels,
                             "sample"));
  }
  return TRN_OK;
}

trn_status trn_blocks_between(trn_context *context, const trn_array from[TRN_MAPS],
                              const trn_array to[TRN_MAPS], trn_rect rect, bool forced, trn_blocks *blocks) {
  const int32_t first[2] = {rect.x0, rect.z0};
  trn_block_values block;
  *blocks = (trn_blocks){0};
  for (int32_t id = 0; id < TRN_MAPS; id++) {
    /* They are compared with their layers. */
    if (id == TRN_WEIGHTS) continue;
    trn_map maps[2];
    TRN_TRY(map_among(context, from, id, rect, &maps[TRN_FROM]));
    TRN_TRY(map_among(context, to, id, rect, &maps[TRN_TO]));
    if (!forced && !maps[TRN_FROM].array.handle && !maps[TRN_TO].array.handle) continue;
    for (int32_t z = rect.z0 & -SIDE; z <= rect.z1; z += SIDE) {
      for (int32_t x = rect.x0 & -SIDE; x <= rect.x1; x += SIDE) {
        trn_block_clear(&block, id, x, z);
        trn_rect part = trn_rect_shared(trn_block_square(&block), rect);
        for (int side = TRN_FROM; side <= TRN_TO; side++)
          trn_block_read(context, &block, side, &maps[side], first, part);
        trn_block_mark(&block, part, forced);
        TRN_TRY(trn_blocks_add(context, blocks, &block));
      }
    }
  }
  return TRN_OK;
}

void trn_lattice_round(trn_context *context, const trn_frame *frame, trn_array levels, bool water) {
  float piece[SAMPLES * 4];
  for (size_t done = 0; done < levels.length; done += sizeof piece / sizeof *piece) {
    size_t now = trn_min_size(levels.length - done, sizeof piece / sizeof *piece);
    trn_array_read(context, levels, done, now, piece);
    for (size_t i = 0; i < now; i++) {
      double code = trn_lesser(trn_greater(trn_frame_code(frame, piece[i]), frame->lowest), frame->highest);
      float level = (float)(code / frame->steps);
      piece[i] = !water ? level : piece[i] == -1 ? -1 : trn_wet_level(level);
    }
    trn_array_write(context, levels, done, now, piece);
  }
}
