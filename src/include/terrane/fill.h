/* Gives holes a height. */
#ifndef TERRANE_FILL_H
#define TERRANE_FILL_H

#include "terrane/field.h"

/* Leaves the field without holes. If it had any, `heights` becomes a new array in which they are at `fill`
 * metres, and a note says how many. With NaN they are spanned as by a membrane, which continues a plane and
 * never leaves the range of the heights round it; where there is no data at all, they are at `base`.
 * TRN_VALUE_OUT_OF_RANGE if `fill` is needed and lies outside the field's range. */
trn_status trn_field_fill(trn_context *context, trn_field *field, double fill);

/* Samples across the widest void. So what becomes of a hole never depends on ground that is farther away. */
enum { TRN_WIDEST_VOID = 1024 };

typedef struct trn_hole_counts {
  size_t voids, outside; /* samples */
} trn_hole_counts;

/* Metres. Ground that is this near to 0 m may be a shore. */
enum { TRN_SHORE_HEIGHT = 5 };

/* Spans the voids as `trn_field_fill` does, and leaves the other holes, which are outside the terrain. Holes
 * that are neighbours along x or z belong together, and are no void if they are more than TRN_WIDEST_VOID
 * samples across. Those that reach the terrain's edge are none either if they hold a corner of it, as the
 * margin round a survey does, or if they have a shore, as a sea does.
 *
 * `whole` is the terrain's samples, counted from the field's first. Holes that reach a side of the field
 * that the terrain goes on beyond are left. If there is a void, `heights` and `holes` become new arrays. */
trn_status trn_field_span_voids(trn_context *context, trn_field *field, trn_rect whole,
                                trn_hole_counts *counts);

#endif
