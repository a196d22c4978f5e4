/* Instances by their identities, on an asset or on a tile. */
#ifndef TERRANE_EDIT_ITEMS_H
#define TERRANE_EDIT_ITEMS_H

#include "edit/instances.h"

/* Items in working memory. */
typedef struct trn_items {
  trn_item *at;
  size_t count;
} trn_items;

/* By all of their identities but `twin`. */
int trn_item_place_order(const trn_item *one, const trn_item *other);
/* For `qsort`: by identity. */
int trn_item_order(const void *a, const void *b);

/* The ground under a rect of a site's own samples, whatever values lie under its holes. */
typedef struct trn_floor {
  const trn_site *site;
  trn_frame frame;
  trn_view view; /* without heights if the cell under each item is read by itself */
} trn_floor;

trn_status trn_floor_load(trn_context *context, const trn_site *site, trn_rect rect, size_t items,
                          trn_floor *floor);
/* An item's position in the site's samples. Returns whether it is within the rect. */
bool trn_item_within(const trn_frame *frame, const trn_item *item, trn_rect rect, double at[2]);
/* The code of the ground under an item. Gives TRN_GROUNDED, or 0. */
int32_t trn_floor_under(trn_context *context, const trn_floor *floor, const trn_item *item,
                        uint32_t *grounded);

/* A survey of a rect of the site's own samples, sorted. Each item's TRN_FROM state holds its index in its
 * layer as `order`, its height's code as `above`, and its layer's index as `flags`. */
trn_status trn_survey(trn_context *context, trn_site *site, trn_rect rect, trn_items *found);
/* The changes from one sorted survey to another. */
trn_status trn_compare(trn_context *context, trn_items from, trn_items to, trn_array *items);

/* Makes the site hold the instances of a survey as `trn_survey` lays them out, which may since have got other
 * heights. One with no flags in its TRN_TO state goes. One with a negative index comes, and gets its true
 * order; or loses its flags, if its layer is full. */
trn_status trn_settle_items(trn_context *context, trn_site *site, trn_items items, const trn_items *before);

#endif
