/* The changes that a comparison has met, by their places. */
#ifndef TERRANE_CHECK_DIFF_LEDGER_H
#define TERRANE_CHECK_DIFF_LEDGER_H

#include "check/diff/overlay.h"

/* The bits of a spot's `marks` are those of the aspects, and then this. */
enum { TRN_UNSHARED_GROUND = 1 << TRN_ASPECT_COUNT };

/* The samples under a pixel of the picture, or one sample under many pixels. */
typedef struct trn_spot {
  float metres; /* the change of height that is furthest from 0 */
  uint32_t marks;
} trn_spot;

/* Over the base's samples so far. */
typedef struct trn_sums {
  double compared, only_base, least, most, gaps, squares, cut, fill;
} trn_sums;

typedef struct trn_ledger {
  trn_sums *sums; /* the start of a block of `length` bytes, which holds the regions and the spots too */
  size_t length;
  int32_t resolution[2];
  int32_t corner[2];        /* the sample from which the places that are added count */
  int32_t side, squares[2]; /* changes are gathered in squares of so many samples, and squares that touch make
                               a region */
  trn_region *regions[TRN_ASPECT_COUNT];
  int32_t spot_counts[2];
  trn_spot *spots; /* NULL without a picture */
} trn_ledger;

trn_status trn_ledger_start(trn_context *context, const int32_t resolution[2], const int32_t picture_size[2],
                            trn_ledger *ledger);

/* `presence` is 1 for what only the second terrain has, -1 for what only the first has, and otherwise 0. */
void trn_ledger_add(const trn_ledger *ledger, trn_aspect aspect, int32_t x, int32_t z, int32_t presence,
                    double metres);
/* Only for the picture. */
void trn_ledger_mark(const trn_ledger *ledger, int32_t x, int32_t z, uint32_t marks);

/* Joins the squares into regions. */
trn_status trn_ledger_close(trn_context *context, const trn_ledger *ledger, trn_difference *difference);

/* Sets the pair's results, and adds them to the ledger. Without `to_base`, the two have the same samples. */
trn_status trn_diff_instances(trn_context *context, const trn_comparison *comparison,
                              const trn_mapping *to_base, const trn_ledger *ledger, trn_layer_pair *pair);

/* Sets `picture`, from a ledger that has been closed. */
trn_status trn_diff_draw(trn_context *context, const trn_comparison *comparison, const trn_ledger *ledger,
                         trn_difference *difference);

#endif
