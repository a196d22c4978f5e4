/* Windows onto a grid of any size: reducing them, joining sheets, blending one grid into another, and
 * giving holes a height. Each result depends only on the samples round it, and never on where a window ends.
 *
 * A grid has levels, along each axis apart. Sample i of level k lies at the grid's sample i * 2^k, except
 * that the last sample of every level is the grid's last. */
#ifndef TERRANE_SAMPLES_H
#define TERRANE_SAMPLES_H

#include "terrane/field.h"

typedef struct trn_samples {
  trn_rect rect;
  trn_array metres; /* F32, row by row; NaN where there is no data */
} trn_samples;

/* That the rect has samples, no more than a field may, and that there is a value for each. */
trn_status trn_samples_check(trn_context *context, const trn_samples *samples);

/* Makes `samples->metres` from that rect of a field, with its holes at `fill`, which may be NaN. */
trn_status trn_samples_of_field(trn_context *context, const trn_field *field, double fill,
                                trn_samples *samples, bool *has_ground);

/* Gives a field, whose resolution is the window's, its range, its heights and its holes. */
trn_status trn_samples_to_field(trn_context *context, const trn_samples *samples, trn_field *field);

/* Makes `to->metres` from the level before, along the axes that are `halved`, with the weights 1, 2, 1. A
 * sample at the edge or beside no data is taken as it is, so a plane stays that plane. `from` reaches one
 * sample past those of `to`, as far as its level's `last`. */
trn_status trn_samples_halve(trn_context *context, const trn_samples *from, const bool halved[2],
                             const int32_t last[2], trn_samples *to);

/* A sheet's share of a window. Sample i of the window lies at start + i * step among the samples of `from`,
 * or at `end` if that is less. */
typedef struct trn_sheet_part {
  trn_samples from;
  trn_rect share;
  double start[2], step[2], end[2];
} trn_sheet_part;

/* Makes `to->metres` from sheets, of which the earlier wins where it has data. With `blend` above 0, one that
 * differs from those beneath it is blended into them, as by trn_samples_blend. */
trn_status trn_samples_join(trn_context *context, const trn_sheet_part *parts, size_t count, int32_t blend,
                            trn_samples *to);

enum { TRN_MOST_BLEND_LEVELS = 9 };

/* Makes `to->metres` from `over`, and where that has no data from `under`, which has the same rect. The
 * difference between the two is carried on from the data's edge, and fades over about 2^levels samples. So no
 * sample of `over` changes, and there is no step. That takes 2^(levels + 1) samples round `to`, in a rect
 * that starts at multiples of 2^levels. A sample that the difference does not reach, and that lies on none of
 * the `sheets`, is left with no data. */
trn_status trn_samples_blend(trn_context *context, const trn_samples *over, trn_array under,
                             const int32_t levels[2], const trn_rect *sheets, size_t count, trn_samples *to);

trn_status trn_samples_have_holes(trn_context *context, const trn_samples *samples, bool *has_holes);

typedef struct trn_hole_rule {
  trn_rect whole;         /* all the level's samples */
  int32_t widest[2];      /* samples across the widest void that is spanned; 0 for none */
  double fill;            /* the metres of any other hole that lies on a sheet; may be NaN */
  const trn_rect *sheets; /* all that the window has */
  size_t count;
  const trn_rect *outside; /* holes that are known to be part of no void, which saves looking further */
  size_t outside_count;
} trn_hole_rule;

typedef struct trn_settled {
  bool is_decided; /* if not, there is no result: only a wider window shows whether some hole is a void */
  bool has_ground, has_voids;
} trn_settled;

/* Makes `to->metres` from a window that holds it. Voids are those of trn_field_span_voids, and each is
 * spanned on its own. A hole that lies on no sheet is as the field's edge is, unless it is part of an
 * enclosed void. */
trn_status trn_samples_settle(trn_context *context, const trn_samples *from, const trn_hole_rule *rule,
                              trn_samples *to, trn_settled *settled);

#endif
