/* Finding, moving, adding and removing a layer's instances. */
#ifndef TERRANE_EDIT_INSTANCES_H
#define TERRANE_EDIT_INSTANCES_H

#include "asset/order.h"
#include "edit/editor.h"
#include "terrane/delta.h"

/* One instance, and its index in the layer that has it. A splice is a list of these, by rising index. */
typedef struct trn_spliced {
  uint32_t index;
  uint16_t pos[3];
  uint8_t attr[TRN_ATTR_STRIDE], padding[2];
} trn_spliced;

/* Gives the layer a new `pos` and `attr`, with or without these instances. Those that go get their `attr`. */
trn_status trn_splice(trn_context *context, trn_layer *layer, trn_spliced *items, size_t count, bool insert);

/* The same for a layer of a target, whose runs and splice follow. Instances that go may be in any order. With
 * none, the layer keeps its arrays. */
trn_status trn_target_splice(trn_context *context, trn_edit_target *target, size_t layer, trn_spliced *items,
                             size_t count, bool insert);
/* For `qsort`: by index, and then by position. */
int trn_spliced_order(const void *a, const void *b);

/* The cheap part of `trn_asset_check`. */
trn_status trn_target_check(trn_context *context, const trn_edit_target *target);

/* Gives a window a new list of items: without `doomed`, whose indices are in that list, and with `fresh`. */
trn_status trn_window_splice(trn_context *context, trn_edit_target *target, const trn_spliced *doomed,
                             size_t doomed_count, const trn_item *fresh, size_t fresh_count);

/* Instances in working memory. They have no `attr`; and in a window, only an `index` into `window`. */
typedef struct trn_nearby {
  trn_spliced *items;
  size_t count;
  const trn_item *window;
  trn_frame frame;
} trn_nearby;

/* A layer's instances in the chunks that hold any of a rect. */
trn_status trn_instances_near(trn_context *context, const trn_edit_target *target, size_t layer,
                              trn_rect rect, trn_nearby *found);

/* The x and z of one, from 0 to 65535 across the asset, or across the world's first terrain. */
static inline void trn_nearby_codes(const trn_nearby *found, size_t i, double codes[2]) {
  const trn_spliced *item = &found->items[i];
  const trn_item *own = found->window ? &found->window[item->index] : NULL;
  codes[TRN_X] = own ? own->x / found->frame.fineness[TRN_X] : item->pos[TRN_AT_X];
  codes[TRN_Z] = own ? own->z / found->frame.fineness[TRN_Z] : item->pos[TRN_AT_Z];
}

/* Such codes as a position in the target's samples. Returns whether that is within the rect. */
bool trn_instance_within(const trn_frame *frame, const double codes[2], trn_rect rect, double at[2]);

/* The height of the view's triangles at a position in samples, and their slope. */
double trn_ground_under(const trn_view *view, const double at[2], double slope[2]);

/* `trn_map_store` for heights, after which the instances there are as far above the ground as before. */
trn_status trn_heights_store(trn_context *context, trn_editor *editor, const trn_edit_target *target,
                             trn_rect rect, const float *heights);
/* `trn_map_store` for holes. The instances that lose their ground are removed. */
trn_status trn_holes_store(trn_context *context, trn_editor *editor, trn_edit_target *target, trn_rect rect,
                           const uint8_t *holes);

#endif
