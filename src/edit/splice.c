/* Adding instances to a layer and taking them out, while the others keep their order. Beyond one move of the
 * layer's arrays, the work goes with the instances that come or go, and with the number of chunks. */
#include <stdlib.h>

#include "edit/instances.h"

/* One of a layer's arrays, as it is with the items and without them. */
typedef struct attribute {
  trn_array with, without;
  size_t values, offset; /* of each instance; and where they are in an item */
} attribute;

static void copy_between(uint8_t *with, uint8_t *without, size_t bytes, bool insert) {
  memcpy(insert ? with : without, insert ? without : with, bytes);
}

/* Fills one side from the other, in pieces that stay in the processor's cache. Items that are taken out get
 * their values. */
static trn_status move(trn_context *context, attribute own, trn_spliced *items, size_t count, bool insert) {
  enum { PIECE = 4096 };
  size_t size = own.values * trn_type_size(own.with.type), total = own.with.length / own.values, done = 0;
  uint8_t *with, *without;
  TRN_TRY(trn_scratch(context, PIECE, size, &with));
  TRN_TRY(trn_scratch(context, PIECE, size, &without));
  for (size_t start = 0; start < total; start += PIECE) {
    size_t length = trn_min_size(total - start, PIECE), here = 0, at = 0;
    while (done + here < count && items[done + here].index < start + length) here++;
    uint8_t *others = here > 0 ? without : with;
    if (insert)
      trn_array_read(context, own.without, (start - done) * own.values, (length - here) * own.values, others);
    else
      trn_array_read(context, own.with, start * own.values, length * own.values, with);
    for (size_t i = 0; here > 0 && i <= here; i++) {
      size_t end = i < here ? items[done + i].index - start : length;
      copy_between(with + at * size, without + (at - i) * size, (end - at) * size, insert);
      if (i < here) copy_between(with + end * size, (uint8_t *)&items[done + i] + own.offset, size, insert);
      at = end + 1;
    }
    if (insert)
      trn_array_write(context, own.with, start * own.values, length * own.values, with);
    else
      trn_array_write(context, own.without, (start - done) * own.values, (length - here) * own.values,
                      others);
    done += here;
  }
  return TRN_OK;
}

trn_status trn_splice(trn_context *context, trn_layer *layer, trn_spliced *items, size_t count, bool insert) {
  if (count > 0 && items[count - 1].index >= layer->count + (insert ? count : 0))
    return TRN_FAIL(context, TRN_OUT_OF_RANGE, "The layer has lost instances outside the editor.");
  size_t total = insert ? layer->count + count : layer->count - count;
  trn_array old[2] = {layer->pos, layer->attr}, fresh[2] = {0};
  for (size_t i = 0; i < 2; i++) {
    size_t values = i ? TRN_ATTR_STRIDE : 3,
           offset = i ? offsetof(trn_spliced, attr) : offsetof(trn_spliced, pos);
    TRN_TRY(trn_array_expect(context, i ? "attr" : "pos", old[i], layer->count, values, "instance"));
    TRN_TRY(trn_array_create(context, i ? TRN_U8 : TRN_U16, values * total, &fresh[i]));
    TRN_TRY(move(context, (attribute){insert ? fresh[i] : old[i], insert ? old[i] : fresh[i], values, offset},
                 items, count, insert));
  }
  layer->count = total;
  layer->pos = fresh[0];
  layer->attr = fresh[1];
  return TRN_OK;
}

int trn_spliced_order(const void *a, const void *b) {
  const trn_spliced *one = a, *other = b;
  if (one->index != other->index) return one->index < other->index ? -1 : 1;
  return memcmp(one->pos, other->pos, sizeof one->pos);
}

/* What becomes of an index when the items are added or taken out. That of an item which goes becomes the next
 * one's. */
static uint32_t shifted(uint32_t index, const trn_spliced *items, size_t count, bool insert) {
  uint32_t before = 0;
  for (uint32_t end = (uint32_t)count; before < end;) {
    uint32_t middle = (before + end) / 2;
    if (insert ? items[middle].index - middle <= index : items[middle].index < index)
      before = middle + 1;
    else
      end = middle;
  }
  return insert ? index + before : index - before;
}

static trn_status shift_runs(trn_context *context, const trn_chunk_grid *chunks, const trn_spliced *items,
                             size_t count, bool insert, trn_array *array) {
  trn_run *runs;
  TRN_TRY(trn_array_load(context, *array, &runs));
  for (trn_run *run = runs; run < runs + trn_chunk_total(chunks); run++) {
    if (run->count == 0) continue;
    run->from = shifted(run->from, items, count, insert);
    run->to = shifted(run->to - insert, items, count, insert) + insert;
  }
  for (const trn_spliced *item = items; item < items + count; item++) {
    trn_run *run = &runs[trn_chunk_of(chunks, item->pos)];
    if (!insert) {
      *run = run->count > 1 ? (trn_run){run->from, run->to, run->count - 1} : (trn_run){0};
      continue;
    }
    if (run->count++ == 0 || item->index < run->from) run->from = item->index;
    if (item->index >= run->to) run->to = item->index + 1;
  }
  size_t length = array->length;
  *array = (trn_array){0};
  return trn_array_store(context, TRN_U32, runs, length, array);
}

/* Makes `splice` stand for its own items and then these, which are added if its own were, and otherwise taken
 * out. */
static trn_status join(trn_context *context, const trn_spliced *items, size_t count, bool insert,
                       trn_array *splice) {
  size_t earlier_count = splice->length / sizeof *items, total = earlier_count + count;
  trn_spliced *earlier, *joined;
  TRN_TRY(trn_array_load(context, *splice, &earlier));
  TRN_TRY(TRN_SCRATCH(context, joined, total));
  /* The outer ones' indices are those of the layer that has all. The inner ones' are those of the layer
   * without the outer. */
  const trn_spliced *outer = insert ? items : earlier, *inner = insert ? earlier : items;
  size_t outer_count = insert ? count : earlier_count;
  for (size_t made = 0, taken = 0; made < total; made++) {
    size_t next = made - taken;
    if (taken < outer_count &&
        (next == total - outer_count || outer[taken].index <= inner[next].index + taken)) {
      joined[made] = outer[taken++];
    } else {
      joined[made] = inner[next];
      joined[made].index += (uint32_t)taken;
    }
  }
  *splice = (trn_array){0};
  return trn_array_store(context, TRN_U8, joined, total * sizeof *joined, splice);
}

trn_status trn_window_splice(trn_context *context, trn_edit_target *target, const trn_spliced *doomed,
                             size_t doomed_count, const trn_item *fresh, size_t fresh_count) {
  size_t count = target->items.length / sizeof *fresh, kept = 0;
  trn_item *items;
  TRN_TRY(TRN_SCRATCH(context, items, count + fresh_count));
  trn_array_read(context, target->items, 0, target->items.length, items);
  for (size_t i = 0; i < doomed_count; i++) items[doomed[i].index].states[TRN_TO].flags = 0;
  for (size_t i = 0; i < count; i++) {
    if (items[i].states[TRN_TO].flags) items[kept++] = items[i];
  }
  for (size_t i = 0; i < fresh_count; i++) items[kept++] = fresh[i];
  target->items = (trn_array){0};
  return trn_array_store(context, TRN_U8, items, kept * sizeof *items, &target->items);
}

trn_status trn_target_splice(trn_context *context, trn_edit_target *target, size_t layer, trn_spliced *items,
                             size_t count, bool insert) {
  if (count == 0) return TRN_OK;
  if (trn_is_world(target)) return trn_window_splice(context, target, items, count, NULL, 0);
  if (!insert) qsort(items, count, sizeof *items, trn_spliced_order);
  trn_layer *own = &target->asset.layers[layer];
  trn_chunk_grid chunks;
  TRN_TRY(trn_chunk_grid_of(context, &target->asset.field, own, &chunks));
  TRN_TRY(trn_splice(context, own, items, count, insert));
  TRN_TRY(shift_runs(context, &chunks, items, count, insert, &target->runs[layer]));
  return join(context, items, count, insert, &target->splices[layer]);
}

trn_status trn_instances_splice(trn_context *context, trn_layer *layer, trn_array splice, bool insert) {
  trn_spliced *items;
  TRN_TRY(trn_array_load(context, splice, &items));
  return trn_splice(context, layer, items, splice.length / sizeof *items, insert);
}
