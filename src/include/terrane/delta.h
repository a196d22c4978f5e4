/* Deltas: what an edit did to samples and instances, in a form that any copy of the terrain can apply.
 * docs/reference/patch-format.md defines their bytes.
 *
 * A delta holds both sides of each change, so it can be applied backward. It names samples by their places in
 * the asset or the world, and instances by their identities, so it can be applied where other work has been
 * done. Applying one gives another, of what really changed. Applied backward, that restores every bit. */
#ifndef TERRANE_DELTA_H
#define TERRANE_DELTA_H

#include "terrane/edit.h"

enum { TRN_FROM, TRN_TO };
enum { TRN_BLOCK_SIDE = 32 };

/* Blocks, in working memory. A block is a U8 array with the changes to one map in one aligned square of
 * samples. It begins with five int32: the map, and the rect round the changes. The rest is opaque. A block of
 * TRN_WEIGHT_LAYERS has the weights too, and one of TRN_WEIGHTS is paint of the first four layers. */
typedef struct trn_blocks {
  trn_array *arrays;
  size_t count, room;
} trn_blocks;

enum {
  TRN_PRESENT = 1,
  TRN_GROUNDED = 2, /* the triangle under it touches no hole, and it goes if that changes */
  TRN_ABSOLUTE = 4, /* `above` is its height's code, wherever the ground is */
};

typedef struct trn_item_state {
  double order;  /* in an asset, its place in its chunk; in a world, a number that its tile is sorted by */
  int32_t above; /* its height's code, less that of the ground under it */
  uint32_t flags;
} trn_item_state;

/* A change to an instance; or, in a survey, an instance as it is, in its TRN_TO state. All but the states is
 * its identity, which no edit in place changes. Lists of them are U8 arrays. */
typedef struct trn_item {
  double x, z; /* whole codes */
  uint8_t attr[TRN_ATTR_STRIDE];
  uint32_t layer; /* its label */
  uint32_t twin;  /* how many earlier instances of the layer are the same in all the above */
  trn_item_state states[2];
} trn_item;

typedef struct trn_delta {
  trn_blocks blocks;
  trn_array items;
  bool backward;
  /* A guarded delta changes a sample, or an instance's height, only if that still has its first value. */
  bool guarded;
  double base, height; /* the range that its heights are normalised to */
  trn_array biomes;    /* U8: the target's index for each of its TRN_MAX_BIOMES; optional */
} trn_delta;

/* ---- Making deltas ---- */

/* The samples that differ between two sets of maps that cover `rect`; or all of them, if `forced`. A map that
 * one side lacks is blank there. One that both lack is passed over, unless `forced`. */
trn_status trn_blocks_between(trn_context *context, const trn_array from[TRN_MAPS],
                              const trn_array to[TRN_MAPS], trn_rect rect, bool forced, trn_blocks *blocks);
/* The samples that a record of `trn_editor_seal` would take back. */
trn_status trn_record_blocks(trn_context *context, const trn_asset *asset, trn_array record,
                             trn_blocks *blocks);
/* Two blocks of one square and map, as one. */
trn_status trn_blocks_join(trn_context *context, trn_array earlier, trn_array later, trn_blocks *blocks);
/* The rect round the cells that a list of items stands on. */
trn_rect trn_items_rect(trn_context *context, const trn_frame *frame, trn_array items);
/* Deals items out to a world's tiles. Each of the lists begins with its tile's x and z as F64, and then has
 * items. One on a border is in the lists of both sides. */
trn_status trn_items_deal(trn_context *context, const trn_frame *frame, int32_t tile_cells, trn_array items,
                          trn_array **lists, size_t *count);

/* What a delta is applied to: an asset, or a tile of a world. A tile's layers have F64 `pos`, and their
 * `runs` are U32 orders. */
typedef struct trn_site {
  trn_edit_target target;
  trn_rect own; /* a tile's samples that are in the world */
  bool moved;   /* set once any instance has changed */
} trn_site;

/* The instances within a rect of the asset's or the world's samples. Raises the target's `next_order` past
 * all of a tile's. */
trn_status trn_items_survey(trn_context *context, trn_site *site, trn_rect rect, trn_array *items);
/* The changes from one survey to another. */
trn_status trn_items_between(trn_context *context, trn_array from, trn_array to, trn_array *items);
/* The changes that a list comes to, in which an instance may have several in turn. There is no array if they
 * cancel out. */
trn_status trn_items_join(trn_context *context, trn_array changes, trn_array *items);
/* Items that add instances to a world, from F64 records in its metres, and their packed attributes. `center`
 * is that of its first terrain. */
trn_status trn_items_place(trn_context *context, const trn_edit_target *target, const double center[2],
                           uint32_t layer, trn_array records, trn_array attr, trn_array *items);
/* Moves F32 heights or water levels onto a world's lattice, in place. */
void trn_lattice_round(trn_context *context, const trn_frame *frame, trn_array levels, bool water);

/* ---- Applying them ---- */

/* The site must have each map that the delta has blocks for. Instances keep their heights above the ground,
 * and go if it becomes a hole. Those of layers that the site lacks are passed over. A layer that gains or
 * loses any gets new arrays, as does a tile's on any change. A failure changes nothing. */
trn_status trn_delta_apply(trn_context *context, trn_site *site, const trn_delta *delta, trn_delta *effect);

/* ---- As bytes ---- */

/* Writes the delta as it would be applied. An unguarded one keeps only its results. A world's frame makes its
 * heights smaller; an asset's is all zero. */
trn_status trn_delta_encode(trn_context *context, const trn_frame *frame, const trn_delta *delta,
                            trn_array *bytes);
/* Sets the blocks and items of a delta whose `guarded` is set. TRN_PATCH_CORRUPT for any fault. */
trn_status trn_delta_decode(trn_context *context, const trn_frame *frame, trn_array bytes, trn_delta *delta);
/* The CRC-32 of a U8 array; or else its FNV-1a hash, which also tells apart bytes that end in their own CRC.
 */
uint32_t trn_bytes_checksum(trn_context *context, trn_array bytes, bool is_crc);

#endif
