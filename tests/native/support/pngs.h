#ifndef TERRANE_TESTS_PNGS_H
#define TERRANE_TESTS_PNGS_H

#include "terrane/context.h"

enum { FIVE_FILTERS = 31 };

typedef struct png_kind {
  uint8_t color_type, depth, channels;
} png_kind;

/* Any filtered bytes make a valid image, so these are random. Each row has one of the filters whose bit is
 * set. */
trn_array random_png(trn_context *context, png_kind kind, size_t width, size_t height, uint32_t filters);
/* The same in Adam7's passes, with every filter. */
trn_array random_interlaced_png(trn_context *context, png_kind kind, size_t width, size_t height);

/* Checks that the tuned path gives the rows that libspng does. */
void check_against_libspng(trn_context *context, trn_array file);

#endif
