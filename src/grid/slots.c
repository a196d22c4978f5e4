/* A stream's memory, and the life of a slot. */
#include "grid/slots.h"

#include "query/ground.h"

static trn_slot **bucket_of(const trn_stream *stream, double x, double z) {
  return &stream->buckets[trn_cell_hash(x, z, stream->bucket_bits)];
}

trn_slot *trn_slot_find(const trn_stream *stream, double x, double z) {
  const double *size = stream->settings.grid_size;
  if (!(x >= 0 && z >= 0 && x < size[TRN_X] && z < size[TRN_Z])) return NULL;
  trn_slot *slot = *bucket_of(stream, x, z);
  while (slot && (slot->cell.index[TRN_X] != x || slot->cell.index[TRN_Z] != z)) slot = slot->next;
  return slot;
}

const trn_slot *trn_slot_placed(const trn_stream *stream, double x, double z) {
  const trn_slot *slot = trn_slot_find(stream, x, z);
  return slot && slot->state == TRN_PLACED ? slot : NULL;
}

trn_slot *trn_slot_add(trn_stream *stream, trn_cell cell) {
  trn_slot *slot = stream->free;
  if (slot) {
    stream->free = slot->next;
  } else if (stream->used < stream->slot_count) {
    slot = &stream->slots[stream->used++];
  } else {
    return NULL;
  }
  trn_slot **bucket = bucket_of(stream, cell.index[TRN_X], cell.index[TRN_Z]);
  *slot = (trn_slot){cell, TRN_LOADING, .built = TRN_NO_LEVEL, .building = TRN_NO_LEVEL, .next = *bucket};
  return *bucket = slot;
}

/* A diagonal neighbour reads from the tile only where one of the two between them is missing. */
static void tell_neighbors(const trn_stream *stream, const trn_slot *slot) {
  double x = slot->cell.index[TRN_X], z = slot->cell.index[TRN_Z];
  for (int32_t down = -1; down <= 1; down++) {
    for (int32_t across = -1; across <= 1; across++) {
      trn_slot *neighbor = trn_slot_find(stream, x + across, z + down);
      bool shielded = across != 0 && down != 0 && trn_slot_placed(stream, x + across, z) &&
                      trn_slot_placed(stream, x, z + down);
      if (neighbor && !shielded) neighbor->border_stale = true;
    }
  }
}

void trn_stream_placed(trn_stream *stream, int32_t slot) {
  trn_slot *own = &stream->slots[slot];
  own->state = TRN_PLACED;
  tell_neighbors(stream, own);
}

void trn_stream_fail(trn_stream *stream, int32_t slot) {
  trn_slot *own = &stream->slots[slot];
  if (own->state == TRN_PLACED) tell_neighbors(stream, own);
  own->state = TRN_FAILED;
}

void trn_stream_forget(trn_stream *stream, int32_t slot) {
  trn_slot *own = &stream->slots[slot];
  trn_stream_fail(stream, slot);
  trn_slot **link = bucket_of(stream, own->cell.index[TRN_X], own->cell.index[TRN_Z]);
  while (*link != own) link = &(*link)->next;
  *link = own->next;
  *own = (trn_slot){.next = stream->free};
  stream->free = own;
}

/* A ground pads its rows to whole leaves, and has a quad for each leaf and a third as many again above them.
 */
static double ground_bytes(int32_t resolution) {
  double leaves = trn_divide_up(resolution - 1, 1 << TRN_FIRST_STORED_LEVEL);
  double side = leaves * (1 << TRN_FIRST_STORED_LEVEL) + 1;
  return side * side * sizeof(float) + ceil((leaves + 2) * (leaves + 2) * 4 / 3) * sizeof(trn_quad) +
         TRN_PYRAMID_LEVELS * 2 * TRN_SLACK + sizeof(trn_ground);
}

static void weigh_levels(trn_stream *stream) {
  const trn_stream_settings *settings = &stream->settings;
  int32_t resolution = settings->tile.resolution[TRN_X];
  double tile = ground_bytes(resolution) + (double)trn_grid_samples(&settings->tile) * settings->sample_bytes;
  stream->level_bytes[TRN_NO_LEVEL] = tile;
  for (int32_t level = 0; level < TRN_NO_LEVEL; level++) {
    double cells = trn_divide_up(resolution - 1, 1 << level), skirts = settings->skirts ? 4 : 0;
    double vertices = (cells + 1) * (cells + 1 + skirts), indices = 6 * cells * (cells + skirts);
    /* The owner keeps either a mesh's own indices, or shares them and keeps its window. */
    double window = (resolution + 2.0) * (resolution + 2.0) * sizeof(float);
    stream->level_bytes[level] = tile + vertices * settings->vertex_bytes +
                                 trn_greater(indices * (vertices > UINT16_MAX ? 4 : 2), window);
  }
}

static trn_status furnish(trn_context *context, trn_stream *stream) {
  size_t tiles = (size_t)stream->settings.max_tiles;
  weigh_levels(stream);
  if (!(stream->settings.max_bytes >= stream->level_bytes[0])) {
    return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, "maxResidentBytes",
                      "must hold one tile, which takes %.0f bytes here, but is %.0f.", stream->level_bytes[0],
                      stream->settings.max_bytes);
  }
  stream->slot_count = 2 * tiles;
  stream->bucket_bits = trn_floor_log2((uint32_t)stream->slot_count) + 1;
  size_t buckets = (size_t)1 << stream->bucket_bits;
  TRN_TRY(trn_allocate(context, buckets, sizeof(trn_slot *), &stream->buckets));
  memset(stream->buckets, 0, buckets * sizeof(trn_slot *));
  TRN_TRY(trn_allocate(context, stream->slot_count, sizeof(trn_slot), &stream->slots));
  TRN_TRY(trn_allocate(context, stream->slot_count + tiles, sizeof(trn_step), &stream->steps));
  TRN_TRY(trn_allocate(context, tiles, sizeof(trn_cell), &stream->wanted));
  return trn_allocate(context, trn_nearest_room(tiles + 1), sizeof(trn_cell), &stream->heap);
}

trn_status trn_stream_create(trn_context *context, const trn_stream_settings *settings, trn_stream **stream) {
  TRN_TRY(trn_grid_check(context, &settings->tile));
  if (settings->levels < 1 || settings->levels > TRN_MAX_TILE_LEVELS || settings->max_tiles < 1 ||
      settings->max_tiles > TRN_MAX_RESIDENT_TILES) {
    return TRN_FAIL(context, TRN_OUT_OF_RANGE,
                    "A stream has 1 to %d levels and 1 to %d tiles, not %d and %d.", TRN_MAX_TILE_LEVELS,
                    TRN_MAX_RESIDENT_TILES, settings->levels, settings->max_tiles);
  }
  trn_stream *made;
  TRN_TRY(trn_allocate(context, 1, sizeof *made, &made));
  *made = (trn_stream){*settings, .camera = {NAN, NAN}};
  trn_status status = furnish(context, made);
  if (status != TRN_OK) trn_stream_destroy(context, made);
  *stream = status == TRN_OK ? made : NULL;
  return status;
}

void trn_stream_destroy(trn_context *context, trn_stream *stream) {
  if (!stream) return;
  void *parts[] = {stream->buckets, stream->slots, stream->steps, stream->wanted, stream->heap, stream};
  for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) trn_release(context, parts[i]);
}
