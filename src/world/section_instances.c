/* INST: a tile's instances. Each number takes only the bytes that its column's range needs. */
#include "base/deflate.h"
#include "pack/records.h"
#include "world/files.h"
#include "world/instances.h"

/* The first three are the position. The order is stored as its difference from the one before, modulo 2^32.
 */
enum { ORDER = 3, QUARTER, COLUMNS };

/* A value is `least + stride * n`, and n has `width` bytes. */
typedef struct __attribute__((packed)) column {
  int64_t least;
  uint64_t stride;
  uint8_t width;
} column;

typedef struct __attribute__((packed)) layer_header {
  uint32_t id, count, first_order;
  column columns[COLUMNS];
} layer_header;

static int64_t value_of(const trn_world_lattice *lattice, const trn_placed *items, size_t i, int part) {
  if (part == QUARTER) return items[i].group;
  if (part == ORDER) return i == 0 ? 0 : (uint32_t)(items[i].order - items[i - 1].order);
  return items[i].pos[part] + (part == TRN_POS_Y ? lattice->bias : 0);
}

static column measure(const trn_world_lattice *lattice, trn_placed_list list, int part) {
  int64_t least = INT64_MAX, most = INT64_MIN;
  uint64_t stride = 0;
  for (size_t i = 0; i < list.count; i++) {
    int64_t value = value_of(lattice, list.items, i, part);
    least = value < least ? value : least;
    most = value > most ? value : most;
  }
  for (size_t i = 0; i < list.count && stride != 1; i++) {
    for (uint64_t other = (uint64_t)(value_of(lattice, list.items, i, part) - least), rest; other != 0;
         other = rest) {
      rest = stride % other;
      stride = other;
    }
  }
  column found = {least, stride ? stride : 1};
  for (uint64_t span = (uint64_t)(most - least) / found.stride; span > 0; span >>= 8) found.width++;
  return found;
}

static size_t record_size(const layer_header *header) {
  size_t size = TRN_ATTR_STRIDE;
  for (int part = 0; part < COLUMNS; part++) size += header->columns[part].width;
  return size;
}

static trn_status put_layer(trn_writer *writer, const trn_world_lattice *lattice, uint32_t id,
                            trn_placed_list list) {
  layer_header header = {id, (uint32_t)list.count, list.items[0].order};
  for (int part = 0; part < COLUMNS; part++) header.columns[part] = measure(lattice, list, part);
  trn_put(writer, &header, sizeof header);
  size_t size = record_size(&header);
  uint8_t *records;
  TRN_TRY(trn_scratch(writer->sink.context, trn_min_size(list.count, TRN_PIECE_RECORDS), size, &records));
  for (size_t done = 0; done < list.count; done += TRN_PIECE_RECORDS) {
    size_t now = trn_min_size(list.count - done, TRN_PIECE_RECORDS);
    uint8_t *at = records;
    for (size_t i = done; i < done + now; i++, at += TRN_ATTR_STRIDE) {
      for (int part = 0; part < COLUMNS; part++) {
        column own = header.columns[part];
        uint64_t n = (uint64_t)(value_of(lattice, list.items, i, part) - own.least) / own.stride;
        /* What follows overwrites the bytes past its width. */
        memcpy(at, &n, sizeof n);
        at += own.width;
      }
      memcpy(at, list.items[i].attr, TRN_ATTR_STRIDE);
    }
    TRN_TRY(trn_put_records(writer, records, now, size));
  }
  return TRN_OK;
}

trn_status trn_put_tile_layers(trn_writer *writer, const trn_world_lattice *lattice,
                               const trn_world_tile *tile) {
  trn_context *context = writer->sink.context;
  trn_mark mark = context->scratch;
  for (size_t i = 0; i < tile->layer_count; i++) {
    trn_placed_list list;
    if (i > 0 && tile->layers[i].id <= tile->layers[i - 1].id)
      return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "A tile's layers must have rising ids.");
    if (tile->layers[i].order.length > TRN_MAX_LAYER_VERTICES)
      return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "A tile may have %d instances of a layer.",
                      TRN_MAX_LAYER_VERTICES);
    TRN_TRY(trn_placed_load(context, lattice, &tile->layers[i], 0, &list));
    trn_placed_sort(list);
    if (list.count > 0) TRN_TRY(put_layer(writer, lattice, tile->layers[i].id, list));
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}

/* Returns whether its values are possible. `item` comes with the order of the one before. */
static bool read_record(const trn_world_lattice *lattice, const layer_header *header, const uint8_t *at,
                        trn_placed *item) {
  const int64_t farthest = 1LL << 52;
  uint64_t values[COLUMNS];
  for (int part = 0; part < COLUMNS; part++) {
    column own = header->columns[part];
    values[part] = (uint64_t)own.least + own.stride * (trn_load64(at) & ((1ULL << 8 * own.width) - 1));
    at += own.width;
  }
  values[TRN_POS_Y] -= (uint64_t)lattice->bias;
  memcpy(item->pos, values, sizeof item->pos);
  memcpy(item->attr, at, TRN_ATTR_STRIDE);
  item->order += (uint32_t)values[ORDER];
  item->group = (uint32_t)values[QUARTER];
  const int64_t *pos = item->pos;
  return values[QUARTER] < 4 && pos[TRN_POS_Y] >= lattice->lowest && pos[TRN_POS_Y] <= lattice->highest &&
         pos[TRN_POS_X] >= -farthest && pos[TRN_POS_X] <= farthest && pos[TRN_POS_Z] >= -farthest &&
         pos[TRN_POS_Z] <= farthest;
}

static trn_status take_layer(trn_section *section, const trn_world_lattice *lattice, bool has_quarters,
                             trn_tile_layer *layer) {
  layer_header header;
  TRN_TRY(trn_take(section, &header, sizeof header));
  bool is_sound = header.count > 0 && header.count <= TRN_MAX_LAYER_VERTICES;
  for (int part = 0; part < COLUMNS; part++) is_sound &= header.columns[part].width < 8;
  if (!is_sound) return trn_section_refuse(section, "has a layer with an impossible count or width");
  size_t size = record_size(&header);
  TRN_TRY(trn_section_can_hold(section, (double)header.count * (double)size, TRN_DEFLATE_EXPANSION));
  trn_placed_list list = {.count = header.count};
  trn_placed item = {.order = header.first_order};
  uint8_t *records;
  TRN_TRY(TRN_SCRATCH(section->context, list.items, list.count));
  TRN_TRY(trn_scratch(section->context, trn_min_size(list.count, TRN_PIECE_RECORDS), size, &records));
  for (size_t done = 0; done < list.count; done += TRN_PIECE_RECORDS) {
    size_t now = trn_min_size(list.count - done, TRN_PIECE_RECORDS);
    TRN_TRY(trn_take_records(section, records, now, size));
    for (size_t i = 0; i < now; i++) {
      if (!read_record(lattice, &header, records + i * size, &item))
        return trn_section_refuse(section, "has an instance that is off the lattice");
      list.items[done + i] = item;
    }
  }
  layer->id = header.id;
  return trn_placed_store(section->context, list, has_quarters, layer);
}

trn_status trn_take_tile_layers(trn_section *section, const trn_world_lattice *lattice,
                                trn_world_tile *tile) {
  trn_context *context = section->context;
  TRN_TRY(TRN_SCRATCH(context, tile->layers, section->header.length / sizeof(layer_header) + 1));
  trn_mark mark = context->scratch;
  for (trn_tile_layer *layer = tile->layers; section->at < section->end; layer++, tile->layer_count++) {
    TRN_TRY(take_layer(section, lattice, tile->level > 0, layer));
    if (layer > tile->layers && layer->id <= layer[-1].id)
      return trn_section_refuse(section, "has layers whose ids do not rise");
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}
