/* Putting a changed survey back into the layers of an asset or a tile. */
#include <stdlib.h>

#include "edit/items.h"

/* What is to become of one layer. */
typedef struct fate {
  trn_item **coming, **staying, **going;
  size_t comes, stays, goes;
} fate;

static size_t index_of(const trn_item *item) {
  return (size_t)item->states[TRN_FROM].order;
}

/* ---- A tile: new arrays, sorted by order and then by identity ---- */

static int tile_order(const void *a, const void *b) {
  double one = ((const trn_item *)a)->states[TRN_TO].order,
         other = ((const trn_item *)b)->states[TRN_TO].order;
  return one != other ? (one > other) - (one < other) : trn_item_order(a, b);
}

static trn_status store_in_tile(trn_context *context, trn_edit_target *target, size_t index,
                                const fate *own) {
  trn_layer *layer = &target->asset.layers[index];
  size_t count = layer->count, total = count + own->comes, kept = 0;
  double *pos;
  uint32_t *orders;
  uint8_t *attr;
  TRN_TRY(TRN_SCRATCH(context, pos, 3 * total));
  TRN_TRY(TRN_SCRATCH(context, orders, total));
  TRN_TRY(TRN_SCRATCH(context, attr, TRN_ATTR_STRIDE * total));
  trn_array_read(context, layer->pos, 0, 3 * count, pos);
  for (size_t i = 0; i < own->stays; i++)
    pos[3 * index_of(own->staying[i]) + TRN_AT_Y] = own->staying[i]->states[TRN_FROM].above;
  if (own->comes + own->goes > 0) {
    trn_item *all;
    enum { GONE = 1 };
    TRN_TRY(TRN_SCRATCH_ZERO(context, all, total));
    trn_array_read(context, target->runs[index], 0, count, orders);
    trn_array_read(context, layer->attr, 0, TRN_ATTR_STRIDE * count, attr);
    for (size_t i = 0; i < own->goes; i++) all[index_of(own->going[i])].layer = GONE;
    for (size_t i = 0; i < count; i++) {
      if (all[i].layer == GONE) continue;
      all[kept] =
          (trn_item){pos[3 * i + TRN_AT_X], pos[3 * i + TRN_AT_Z], .layer = target->labels[index],
                     .twin = (uint32_t)i, .states = {{.above = (int32_t)pos[3 * i + TRN_AT_Y]}, {orders[i]}}};
      memcpy(all[kept++].attr, attr + TRN_ATTR_STRIDE * i, TRN_ATTR_STRIDE);
    }
    for (size_t i = 0; i < own->comes; i++) {
      all[kept] = *own->coming[i];
      all[kept++].twin += (uint32_t)count;
    }
    if (own->comes > 0) qsort(all, kept, sizeof *all, tile_order);
    for (size_t i = 0; i < kept; i++) {
      memcpy(pos + 3 * i, (double[]){all[i].x, all[i].states[TRN_FROM].above, all[i].z}, 3 * sizeof *pos);
      memcpy(attr + TRN_ATTR_STRIDE * i, all[i].attr, TRN_ATTR_STRIDE);
      orders[i] = (uint32_t)all[i].states[TRN_TO].order;
    }
    layer->count = kept;
    layer->attr = target->runs[index] = (trn_array){0};
    TRN_TRY(trn_array_store(context, TRN_U8, attr, TRN_ATTR_STRIDE * kept, &layer->attr));
    TRN_TRY(trn_array_store(context, TRN_U32, orders, kept, &target->runs[index]));
  }
  layer->pos = (trn_array){0};
  return trn_array_store(context, TRN_F64, pos, 3 * layer->count, &layer->pos);
}

/* ---- An asset: heights in place, and two splices ---- */

typedef struct arrival {
  trn_item *item;
  uint32_t chunk, index; /* before whichever instance it goes */
  uint16_t pos[3];
} arrival;

static int arrival_order(const void *a, const void *b) {
  const arrival *one = a, *other = b;
  if (one->index != other->index) return one->index < other->index ? -1 : 1;
  if (one->chunk != other->chunk) return one->chunk < other->chunk ? -1 : 1;
  return tile_order(one->item, other->item);
}

/* Finds each arrival the place that makes its order its place in its chunk, or else the nearest. */
static trn_status seat(trn_context *context, const trn_edit_target *target, size_t index,
                       const trn_chunk_grid *chunks, arrival *all, size_t count) {
  trn_run *runs;
  TRN_TRY(trn_array_load(context, target->runs[index], &runs));
  for (uint32_t i = 0, chunk = 0, end = 0; i < count;) {
    for (; chunk <= all[i].chunk; chunk++) end = runs[chunk].to > end ? runs[chunk].to : end;
    trn_run run = runs[chunk - 1];
    trn_mark mark = context->scratch;
    trn_instances others;
    TRN_TRY(trn_instances_load(context, &target->asset.layers[index], run.from, run.to, &others));
    for (uint32_t rank = 0, passed = 0; i < count && all[i].chunk == chunk - 1; i++, rank++) {
      double *order = &all[i].item->states[TRN_TO].order;
      for (; passed < others.count && rank < *order; passed++)
        rank += trn_chunk_of(chunks, others.pos + 3 * (size_t)passed) == chunk - 1;
      all[i].index = run.count > 0 ? run.from + passed : end;
      *order = rank;
    }
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}

static trn_status admit(trn_context *context, trn_edit_target *target, size_t index, const fate *own) {
  const trn_layer *layer = &target->asset.layers[index];
  size_t most = trn_layer_capacity(layer);
  size_t count = trn_min_size(own->comes, most - trn_min_size(layer->count, most));
  for (size_t i = count; i < own->comes; i++) own->coming[i]->states[TRN_TO].flags = 0;
  if (count == 0) return TRN_OK;
  trn_chunk_grid chunks;
  arrival *all;
  trn_spliced *spliced;
  TRN_TRY(trn_chunk_grid_of(context, &target->asset.field, layer, &chunks));
  TRN_TRY(TRN_SCRATCH(context, all, count));
  TRN_TRY(TRN_SCRATCH(context, spliced, count));
  for (size_t i = 0; i < count; i++) {
    trn_item *item = own->coming[i];
    all[i] = (arrival){item,
                       .pos = {(uint16_t)item->x, (uint16_t)item->states[TRN_FROM].above, (uint16_t)item->z}};
    all[i].chunk = trn_chunk_of(&chunks, all[i].pos);
  }
  qsort(all, count, sizeof *all, arrival_order);
  TRN_TRY(seat(context, target, index, &chunks, all, count));
  qsort(all, count, sizeof *all, arrival_order);
  for (uint32_t i = 0; i < count; i++) {
    spliced[i] = (trn_spliced){all[i].index + i, {all[i].pos[0], all[i].pos[1], all[i].pos[2]}};
    memcpy(spliced[i].attr, all[i].item->attr, TRN_ATTR_STRIDE);
  }
  target->splices[index] = (trn_array){0};
  return trn_target_splice(context, target, index, spliced, count, true);
}

static void write_height(trn_context *context, trn_array pos, const trn_item *item) {
  trn_array_write(context, pos, 3 * index_of(item) + TRN_AT_Y, 1,
                  &(uint16_t){(uint16_t)item->states[TRN_FROM].above});
}

static trn_status store_in_asset(trn_context *context, trn_edit_target *target, size_t index,
                                 const fate *own) {
  trn_spliced *doomed;
  TRN_TRY(TRN_SCRATCH(context, doomed, own->goes));
  for (size_t i = 0; i < own->stays; i++)
    write_height(context, target->asset.layers[index].pos, own->staying[i]);
  for (size_t i = 0; i < own->goes; i++)
    doomed[i] = (trn_spliced){(uint32_t)index_of(own->going[i]),
                              {(uint16_t)own->going[i]->x, 0, (uint16_t)own->going[i]->z}};
  TRN_TRY(trn_target_splice(context, target, index, doomed, own->goes, false));
  return admit(context, target, index, own);
}

trn_status trn_settle_items(trn_context *context, trn_site *site, trn_items items, const trn_items *before) {
  trn_edit_target *target = &site->target;
  fate own;
  TRN_TRY(trn_scratch(context, 3 * items.count, sizeof(trn_item *), (void *)&own.coming));
  own.staying = own.coming + items.count;
  own.going = own.staying + items.count;
  /* Sorted by identity, each layer's items lie together, and those that were there are in the order of
   * `before`. */
  const trn_item *old = before->at;
  for (trn_item *item = items.at, *end = item + items.count; item < end;) {
    uint32_t layer = item->states[TRN_FROM].flags;
    own.comes = own.stays = own.goes = 0;
    for (; item < end && item->states[TRN_FROM].flags == layer; item++) {
      if (item->states[TRN_FROM].order < 0) {
        if (item->states[TRN_TO].flags) own.coming[own.comes++] = item;
        continue;
      }
      if (!item->states[TRN_TO].flags)
        own.going[own.goes++] = item;
      else if (item->states[TRN_FROM].above != old->states[TRN_FROM].above)
        own.staying[own.stays++] = item;
      old++;
    }
    if (own.comes + own.stays + own.goes == 0) continue;
    site->moved = true;
    TRN_TRY((trn_is_world(target) ? store_in_tile : store_in_asset)(context, target, layer, &own));
  }
  return TRN_OK;
}
