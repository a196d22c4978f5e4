/* A delta as bytes: pieces of deflated numbers. docs/reference/patch-format.md defines them. */
#include "base/bytes.h"
#include "base/checksum.h"
#include "base/deflate.h"
#include "base/sink.h"
#include "edit/block.h"
#include "field/codes.h"
#include "terrane/water.h"

enum { SIDE = TRN_BLOCK_SIDE, ITEM = TRN_MAPS };
/* A piece is closed once it has FULL_PIECE bytes. No block or item takes up the rest. */
enum { FULL_PIECE = 1 << 17, LONGEST_PIECE = FULL_PIECE + (1 << 15) };
enum { FARTHEST_SQUARE = 1 << 24, FARTHEST_ABOVE = 1 << 30 };
static const int64_t LARGEST_WHOLE = (int64_t)1 << 52;

/* Writes numbers if it has no cursor, and otherwise reads them, so that one description serves both. */
typedef struct coder {
  const trn_frame *frame;
  bool guarded, faulty;
  int sides[2]; /* which of a delta's come first and second */
  trn_cursor *cursor;
  uint8_t *bytes;
  size_t length;
  int64_t square[2];
  trn_item item; /* the last */
} coder;

static uint8_t code_byte(coder *own, uint8_t byte) {
  if (own->cursor)
    trn_get(own->cursor, &byte, 1);
  else
    own->bytes[own->length++] = byte;
  return byte;
}

/* Folded as 0, -1, 1, -2, and then seven bits a byte. Its size must be at most `most`. */
static int64_t code_number(coder *own, int64_t value, int64_t most) {
  uint64_t folded = (uint64_t)value << 1 ^ (0 - (uint64_t)(value < 0)), read = 0;
  uint8_t byte = 0x80;
  for (int shift = 0; byte & 0x80 && shift < 56; shift += 7) {
    byte = code_byte(own, (uint8_t)((folded >> shift & 0x7F) | (folded >> shift > 0x7F ? 0x80 : 0)));
    read |= (uint64_t)(byte & 0x7F) << shift;
  }
  value = (int64_t)(read >> 1) ^ -(int64_t)(read & 1);
  if (value >= -most && value <= most && !(byte & 0x80)) return value;
  own->faulty = true;
  return 0;
}

static int64_t code_after(coder *own, int64_t value, int64_t previous, int64_t most) {
  value = previous + code_number(own, value - previous, 2 * most);
  if (value >= -most && value <= most) return value;
  own->faulty = true;
  return 0;
}

/* ---- Samples ---- */

static bool has(const trn_block_values *block, int32_t at) {
  return block->mask[at / SIDE] >> at % SIDE & 1;
}

/* Each of the four bytes from `lowest` on, or as many as the samples have, less that of the last sample. */
static void code_bytes(coder *own, const trn_block_values *block, size_t lowest, uint64_t *words) {
  size_t end = 8 * trn_min_size(trn_sample_bytes(block->map), lowest + 4);
  uint64_t previous = 0;
  for (int32_t at = -1; (at = trn_block_next(block, at)) >= 0; previous = words[at]) {
    uint64_t word = own->cursor && lowest == 0 ? 0 : words[at];
    for (size_t shift = 8 * lowest; shift < end; shift += 8) {
      uint8_t last = (uint8_t)(previous >> shift);
      word |= (uint64_t)(uint8_t)(last + code_byte(own, (uint8_t)((words[at] >> shift) - last))) << shift;
    }
    words[at] = word;
  }
}

/* Each word less its prediction. Levels lie on a plane through three neighbours; paint repeats the last. */
static void code_plane(coder *own, const trn_block_values *block, uint64_t *words) {
  if (!trn_map_has_levels(block->map)) {
    for (size_t lowest = 0; lowest < trn_sample_bytes(block->map); lowest += 4)
      code_bytes(own, block, lowest, words);
    return;
  }
  uint64_t previous = 0;
  for (int32_t at = -1; (at = trn_block_next(block, at)) >= 0; previous = words[at]) {
    bool west = at % SIDE > 0 && has(block, at - 1), north = at >= SIDE && has(block, at - SIDE);
    uint64_t guess = north && !west ? words[at - SIDE] : previous;
    if (west && north && has(block, at - SIDE - 1)) guess += words[at - SIDE] - words[at - SIDE - 1];
    words[at] =
        (uint32_t)(guess + (uint64_t)code_number(own, (int32_t)(words[at] - guess), (int64_t)1 << 31));
  }
}

/* Between a world's level and its code. Dry ground has -1, so the negative codes of water are one less. */
static uint32_t converted(coder *own, int32_t map, uint32_t word, bool reading) {
  const trn_frame *frame = own->frame;
  float level = trn_float_of(word);
  if (frame->steps == 0) {
    own->faulty |= reading && map == TRN_WATER && !(isfinite(level) && trn_code_of(level) <= TRN_TOP_CODE);
    return word;
  }
  bool water = map == TRN_WATER;
  int32_t code = reading ? (int32_t)word : (int32_t)trn_frame_code(frame, level);
  if (!reading) return (uint32_t)(water && level == -1 ? -1 : code - (water && code < 0));
  if (water && code == -1) return trn_bits_of(-1);
  code += water && code < 0;
  own->faulty |= code < frame->lowest || code > frame->highest;
  level = (float)(code / frame->steps);
  return trn_bits_of(water ? trn_wet_level(level) : level);
}

static void code_block(coder *own, trn_block_values *block) {
  bool reading = own->cursor, levels = trn_map_has_levels(block->map);
  for (int axis = 0; axis < 2; axis++) {
    own->square[axis] = code_after(own, block->first[axis] / SIDE, own->square[axis], FARTHEST_SQUARE);
    block->first[axis] = (int32_t)own->square[axis] * SIDE;
  }
  uint32_t above = 0;
  for (int32_t z = 0; z < SIDE; above = block->mask[z++]) {
    uint32_t differing = 0;
    for (int shift = 0; shift < 32; shift += 8)
      differing |= (uint32_t)code_byte(own, (uint8_t)((block->mask[z] ^ above) >> shift)) << shift;
    block->mask[z] = above ^ differing;
  }
  uint64_t *from = block->values[own->sides[TRN_FROM]], *to = block->values[own->sides[TRN_TO]];
  for (int32_t at = -1; !reading && levels && (at = trn_block_next(block, at)) >= 0;) {
    to[at] = converted(own, block->map, (uint32_t)to[at], false);
    from[at] = converted(own, block->map, (uint32_t)from[at], false) - (uint32_t)to[at];
  }
  code_plane(own, block, to);
  if (own->guarded) code_plane(own, block, from);
  for (int32_t at = -1; reading && (at = trn_block_next(block, at)) >= 0;) {
    from[at] = !own->guarded ? to[at] : from[at] + (levels ? to[at] : 0);
    if (!levels) continue;
    from[at] = converted(own, block->map, (uint32_t)from[at], true);
    to[at] = converted(own, block->map, (uint32_t)to[at], true);
  }
}

/* ---- Instances ---- */

static void code_item(coder *own, trn_item *item) {
  trn_item *last = &own->item;
  trn_item_state *from = &item->states[own->sides[TRN_FROM]], *to = &item->states[own->sides[TRN_TO]];
  uint8_t flags = code_byte(own, (uint8_t)(from->flags | to->flags << 3));
  from->flags = flags & 7;
  to->flags = flags >> 3;
  own->faulty |= !flags || flags >> 6 || from->flags & TRN_ABSOLUTE ||
                 (from->flags && !(from->flags & TRN_PRESENT)) || (to->flags && !(to->flags & TRN_PRESENT));
  item->layer = (uint32_t)code_after(own, item->layer, last->layer, UINT32_MAX);
  item->z = (double)code_after(own, (int64_t)item->z, (int64_t)last->z, LARGEST_WHOLE);
  item->x = (double)code_after(own, (int64_t)item->x, (int64_t)last->x, LARGEST_WHOLE);
  for (int i = 0; i < TRN_ATTR_STRIDE; i++) item->attr[i] = code_byte(own, item->attr[i]);
  item->twin = (uint32_t)code_number(own, item->twin, INT32_MAX);
  if (own->guarded && from->flags) from->above = (int32_t)code_number(own, from->above, FARTHEST_ABOVE);
  if (own->guarded && !to->flags) from->order = (double)code_number(own, (int64_t)from->order, UINT32_MAX);
  if (to->flags) to->above = (int32_t)code_number(own, to->above, FARTHEST_ABOVE);
  if (!from->flags) to->order = (double)code_number(own, (int64_t)to->order, UINT32_MAX);
  own->faulty |= item->twin > INT32_MAX || from->order < 0 || to->order < 0;
  *last = *item;
}

/* ---- Pieces ---- */

static trn_status close_piece(trn_sink *sink, coder *own, size_t least) {
  if (own->length < least) return TRN_OK;
  trn_mark mark = sink->context->scratch;
  uint8_t *packed;
  size_t length;
  TRN_TRY(trn_deflate(sink->context, own->bytes, own->length, &packed, &length));
  trn_sink_append(sink, &(uint32_t){(uint32_t)length}, sizeof(uint32_t));
  trn_sink_append(sink, packed, length);
  trn_scratch_rewind(sink->context, mark);
  own->length = 0;
  return sink->status;
}

trn_status trn_delta_encode(trn_context *context, const trn_frame *frame, const trn_delta *delta,
                            trn_array *bytes) {
  coder own = {frame, delta->guarded, false, {delta->backward, !delta->backward}};
  trn_sink sink = {.context = context};
  trn_block_values block;
  trn_item *items;
  TRN_TRY(TRN_SCRATCH(context, own.bytes, LONGEST_PIECE));
  TRN_TRY(trn_array_load(context, delta->items, &items));
  for (size_t i = 0; i < delta->blocks.count; i++) {
    trn_block_load(context, delta->blocks.arrays[i], &block);
    code_byte(&own, (uint8_t)block.map);
    code_block(&own, &block);
    TRN_TRY(close_piece(&sink, &own, FULL_PIECE));
  }
  for (size_t i = 0; i < delta->items.length / sizeof *items; i++) {
    items[i].states[own.sides[TRN_FROM]].flags &= ~(uint32_t)TRN_ABSOLUTE;
    code_byte(&own, ITEM);
    code_item(&own, &items[i]);
    TRN_TRY(close_piece(&sink, &own, FULL_PIECE));
  }
  TRN_TRY(close_piece(&sink, &own, 1));
  *bytes = (trn_array){0};
  return sink.length > 0 ? trn_sink_finish(&sink, bytes) : trn_array_create(context, TRN_U8, 0, bytes);
}

static trn_status read_piece(coder *own, trn_delta *delta, trn_sink *items) {
  trn_block_values block = {0};
  while (own->cursor->left > 0 && !own->faulty) {
    uint8_t kind = code_byte(own, 0);
    if (kind < TRN_MAPS) {
      trn_block_clear(&block, kind, 0, 0);
      code_block(own, &block);
      TRN_TRY(trn_blocks_add(items->context, &delta->blocks, &block));
    } else {
      trn_item item = {0};
      own->faulty = kind != ITEM;
      code_item(own, &item);
      trn_sink_append(items, &item, sizeof item);
    }
  }
  return items->status;
}

trn_status trn_delta_decode(trn_context *context, const trn_frame *frame, trn_array bytes, trn_delta *delta) {
  trn_cursor all = {.left = bytes.length}, piece = {0};
  coder own = {frame, delta->guarded, false, {TRN_FROM, TRN_TO}, &piece};
  trn_sink items = {.context = context};
  delta->blocks = (trn_blocks){0};
  delta->items = (trn_array){0};
  TRN_TRY(trn_array_load(context, bytes, (void *)&all.at));
  TRN_TRY(TRN_SCRATCH(context, own.bytes, LONGEST_PIECE));
  while (all.left > 0 && !own.faulty) {
    size_t length = trn_get_u32(&all);
    const uint8_t *packed = trn_get_bytes(&all, length);
    trn_inflated result = {TRN_INFLATE_BAD_DATA};
    if (!all.overrun) TRN_TRY(trn_inflate(context, packed, length, own.bytes, LONGEST_PIECE, &result));
    own.faulty = result.outcome != TRN_INFLATED || result.read != length;
    piece = (trn_cursor){own.bytes, result.written};
    TRN_TRY(read_piece(&own, delta, &items));
    own.faulty |= piece.overrun;
  }
  if (own.faulty)
    return TRN_FAIL(context, TRN_PATCH_CORRUPT,
                    "The patch's samples or instances break the rules of the format.");
  return items.length > 0 ? trn_sink_finish(&items, &delta->items) : TRN_OK;
}

uint32_t trn_bytes_checksum(trn_context *context, trn_array bytes, bool is_crc) {
  uint8_t piece[TRN_PIECE];
  uint32_t sum = is_crc ? 0 : 0x811C9DC5;
  for (size_t done = 0; done < bytes.length; done += TRN_PIECE) {
    size_t now = trn_min_size(bytes.length - done, TRN_PIECE);
    trn_array_read(context, bytes, done, now, piece);
    if (is_crc) sum = trn_crc32(sum, piece, now);
    for (size_t i = 0; i < now && !is_crc; i++) sum = (sum ^ piece[i]) * 0x01000193;
  }
  return sum;
}
