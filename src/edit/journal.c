/* Copies of tiles from before their first change, and the records that are made of them.
 *
 * A record holds, for each tile that differs, its `place` and then each of its rows: one byte for where the
 * difference starts, one for its length, and those bytes. Where a row is too long for that, they count
 * pairs of bytes. */
#include "edit/block.h"
#include "edit/difference.h"
#include "edit/editor.h"

enum { TILE = TRN_BLOCK_SIDE, WIDEST_SAMPLE = sizeof(trn_weights), TILE_BYTES = TILE * TILE * WIDEST_SAMPLE };

typedef struct place {
  int32_t map;
  trn_rect rect;
} place;

enum { ENTRY_BYTES = sizeof(place) + (size_t)2 * TILE + TILE_BYTES };

typedef struct trn_kept_tile {
  struct trn_kept_tile *next;
  place place;
  _Alignas(trn_weights) uint8_t bytes[];
} kept_tile;

static size_t unit_of(size_t pitch) {
  return pitch > UINT8_MAX ? 2 : 1;
}

static trn_status keep(trn_context *context, trn_editor *editor, const trn_map *map, trn_rect rect) {
  int32_t across = trn_divide_up(map->resolution[TRN_X], TILE);
  uint8_t **kept = &editor->kept[map->id];
  if (!*kept) {
    size_t count = (size_t)across * (size_t)trn_divide_up(map->resolution[TRN_Z], TILE);
    TRN_TRY(trn_allocate(context, count, 1, kept));
    memset(*kept, 0, count);
  }
  for (int32_t z = rect.z0 / TILE; z <= rect.z1 / TILE; z++) {
    for (int32_t x = rect.x0 / TILE; x <= rect.x1 / TILE; x++) {
      if ((*kept)[z * across + x]) continue;
      trn_rect own = {x * TILE, z * TILE, x * TILE + TILE - 1, z * TILE + TILE - 1};
      own = trn_rect_shared(own, trn_rect_whole(map->resolution));
      kept_tile *tile;
      TRN_TRY(trn_allocate(context, 1, sizeof *tile + trn_rect_samples(own) * map->sample_bytes, &tile));
      *tile = (kept_tile){editor->tiles, {map->id, own}};
      trn_map_read(context, map, own, tile->bytes);
      editor->tiles = tile;
      (*kept)[z * across + x] = 1;
    }
  }
  return TRN_OK;
}

trn_status trn_map_store(trn_context *context, trn_editor *editor, const trn_map *map, trn_rect rect,
                         const void *values) {
  trn_mark mark = context->scratch;
  const uint8_t *old, *fresh = values;
  TRN_TRY(trn_map_load(context, map, rect, &old));
  size_t size = map->sample_bytes, pitch = trn_rect_width(rect) * size;
  trn_rect changed = {INT32_MAX, INT32_MAX, -1, -1};
  for (int32_t z = rect.z0; z <= rect.z1; z++, old += pitch, fresh += pitch) {
    size_t first, count = trn_bytes_differing(old, fresh, pitch, &first);
    if (count == 0) continue;
    changed = (trn_rect){trn_min(changed.x0, rect.x0 + (int32_t)(first / size)), trn_min(changed.z0, z),
                         trn_max(changed.x1, rect.x0 + (int32_t)((first + count - 1) / size)), z};
  }
  trn_scratch_rewind(context, mark);
  if (changed.z1 < 0) return TRN_OK;
  if (!editor->windowed) TRN_TRY(keep(context, editor, map, changed));
  size_t start = (size_t)(changed.z0 - rect.z0) * pitch + (size_t)(changed.x0 - rect.x0) * size;
  trn_map_write(context, map, changed, (const uint8_t *)values + start, trn_rect_width(rect));
  if (map->id < TRN_MAPS) trn_editor_report(editor, map->id, changed);
  return TRN_OK;
}

trn_status trn_weights_store(trn_context *context, trn_editor *editor, const trn_asset *asset, trn_rect rect,
                             trn_weights *paint) {
  int32_t id = trn_paint_map_id(asset);
  for (size_t i = 0; id == TRN_WEIGHTS && i < trn_rect_samples(rect); i++) {
    if (trn_has_later_layers(paint[i])) id = TRN_WEIGHT_LAYERS;
    memcpy((uint8_t *)paint + i * sizeof(uint32_t), &(uint32_t){(uint32_t)paint[i]}, sizeof(uint32_t));
  }
  trn_map map;
  TRN_TRY(trn_map_of(context, asset, id, &map));
  return trn_map_store(context, editor, &map, rect, paint);
}

static void forget(trn_context *context, trn_editor *editor) {
  while (editor->tiles) {
    kept_tile *tile = editor->tiles;
    editor->tiles = tile->next;
    trn_release(context, tile);
  }
  for (size_t id = 0; id < TRN_MAPS + TRN_MAX_LAYERS; id++) trn_release(context, editor->kept[id]);
  memset((void *)editor->kept, 0, sizeof editor->kept);
}

/* A sweep goes on after a seal, but not after this. */
static void abandon(trn_context *context, trn_editor *editor) {
  forget(context, editor);
  trn_release(context, editor->halo);
  editor->halo = NULL;
}

void trn_editor_destroy(trn_context *context, trn_editor *editor) {
  abandon(context, editor);
  trn_release(context, editor);
}

static trn_status find(trn_context *context, const trn_asset *asset, const place *at, trn_map *map) {
  TRN_TRY(trn_map_of(context, asset, at->map, map));
  return trn_rect_check(context, at->rect, map->resolution);
}

/* Adds to `*length` what the kept tiles come to, and writes them if the record is there to take them. */
static trn_status boil_down(trn_context *context, const trn_editor *editor, const trn_asset *asset,
                            trn_array record, size_t *length) {
  _Alignas(trn_weights) uint8_t now[TILE_BYTES], entry[ENTRY_BYTES];
  for (const kept_tile *tile = editor->tiles; tile; tile = tile->next) {
    trn_map map;
    TRN_TRY(find(context, asset, &tile->place, &map));
    trn_map_read(context, &map, tile->place.rect, now);
    size_t pitch = trn_rect_width(tile->place.rect) * map.sample_bytes, used = sizeof(place);
    size_t rows = trn_rect_rows(tile->place.rect), unit = unit_of(pitch);
    memcpy(entry, &tile->place, used);
    for (size_t at = 0; at < rows * pitch; at += pitch) {
      size_t first, count = trn_bytes_differing(tile->bytes + at, now + at, pitch, &first);
      if (count > 0) count = trn_round_up(count + first % unit, unit);
      entry[used++] = (uint8_t)(first / unit);
      entry[used++] = (uint8_t)(count / unit);
      if (record.handle) memcpy(entry + used, tile->bytes + at + first / unit * unit, count);
      used += count;
    }
    if (used == sizeof(place) + 2 * rows) continue;
    if (record.handle) trn_array_write(context, record, *length, used, entry);
    *length += used;
  }
  return TRN_OK;
}

trn_status trn_editor_seal(trn_context *context, trn_editor *editor, const trn_asset *asset,
                           trn_array *record) {
  size_t length = 0, written = 0;
  *record = (trn_array){0};
  TRN_TRY(boil_down(context, editor, asset, *record, &length));
  if (length > 0) {
    TRN_TRY(trn_array_create(context, TRN_U8, length, record));
    TRN_TRY(boil_down(context, editor, asset, *record, &written));
  }
  forget(context, editor);
  return TRN_OK;
}

trn_status trn_editor_revert(trn_context *context, trn_editor *editor, const trn_asset *asset) {
  for (const kept_tile *tile = editor->tiles; tile; tile = tile->next) {
    trn_map map;
    TRN_TRY(find(context, asset, &tile->place, &map));
    trn_map_write(context, &map, tile->place.rect, tile->bytes, trn_rect_width(tile->place.rect));
  }
  abandon(context, editor);
  return TRN_OK;
}

/* Without `blocks` it makes the exchange. With them it only lists what the exchange would take back. */
static trn_status exchange(trn_context *context, const trn_asset *asset, trn_array record,
                           trn_blocks *blocks) {
  _Alignas(trn_weights) uint8_t now[TILE_BYTES], entry[ENTRY_BYTES], spare[TILE * WIDEST_SAMPLE];
  trn_block_values block;
  for (size_t done = 0, used; done < record.length; done += used) {
    trn_array_read(context, record, done, trn_min_size(record.length - done, sizeof entry), entry);
    place where;
    trn_map map;
    memcpy(&where, entry, used = sizeof where);
    /* A layer's tile is one short row. It has no block, and holes may since have made the layer shorter. */
    if (blocks && where.map >= TRN_MAPS) {
      used += 2 + (size_t)entry[used + 1];
      continue;
    }
    TRN_TRY(find(context, asset, &where, &map));
    trn_map_read(context, &map, where.rect, now);
    size_t pitch = trn_rect_width(where.rect) * map.sample_bytes, unit = unit_of(pitch);
    if (blocks) {
      trn_block_clear(&block, where.map, where.rect.x0, where.rect.z0);
      trn_block_spread(&block, TRN_TO, where.rect, now);
    }
    for (uint8_t *row = now; row < now + trn_rect_rows(where.rect) * pitch; row += pitch) {
      size_t first = entry[used++] * unit, count = entry[used++] * unit;
      memcpy(spare, row + first, count);
      memcpy(row + first, entry + used, count);
      memcpy(entry + used, spare, count);
      used += count;
    }
    if (blocks) {
      trn_block_spread(&block, TRN_FROM, where.rect, now);
      trn_block_mark(&block, where.rect, false);
      TRN_TRY(trn_blocks_add(context, blocks, &block));
      continue;
    }
    trn_map_write(context, &map, where.rect, now, trn_rect_width(where.rect));
    trn_array_write(context, record, done, used, entry);
  }
  return TRN_OK;
}

trn_status trn_record_swap(trn_context *context, const trn_asset *asset, trn_array record) {
  return exchange(context, asset, record, NULL);
}

trn_status trn_record_blocks(trn_context *context, const trn_asset *asset, trn_array record,
                             trn_blocks *blocks) {
  *blocks = (trn_blocks){0};
  return exchange(context, asset, record, blocks);
}
