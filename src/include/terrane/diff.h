/* Where, and by how much, two terrains differ. Their grids need not be alike: one is the base, and the other
 * is read at its samples. */
#ifndef TERRANE_DIFF_H
#define TERRANE_DIFF_H

#include "terrane/asset.h"

/* Where one grid's samples lie on another: a control grid that is spread evenly from the first sample to the
 * last. Between its points, positions are bilinear. A point that is not finite lies nowhere. */
typedef struct trn_overlay {
  int32_t points;   /* along each side; at least 2 */
  trn_array places; /* F64, row by row: each point's x and z, in the other grid's samples */
} trn_overlay;

/* A field's bilinear heights at the samples of another grid, as F32 metres. They are NaN off the field, and
 * where a hole has a share. */
trn_status trn_field_drape(trn_context *context, const trn_field *field, const int32_t resolution[2],
                           const trn_overlay *overlay, trn_array *metres);

#define TRN_ASPECTS(X)                                                                                       \
  X(TRN_OF_HEIGHTS, "heights")                                                                               \
  X(TRN_OF_HOLES, "holes")                                                                                   \
  X(TRN_OF_WATER, "water")                                                                                   \
  X(TRN_OF_COLORS, "colors")                                                                                 \
  X(TRN_OF_WEIGHTS, "weights")                                                                               \
  X(TRN_OF_BIOME, "biome")                                                                                   \
  X(TRN_OF_INSTANCES, "instances")
/* What may differ at a place. */
typedef enum trn_aspect { TRN_ASPECTS(TRN_ENUMERATOR) } trn_aspect;
enum { TRN_ASPECT_COUNT = TRN_OF_INSTANCES + 1, TRN_LISTED_REGIONS = 16 };

/* Changes that lie near each other. */
typedef struct trn_region {
  trn_rect rect;         /* of the base's samples */
  double count;          /* samples, or instances */
  double added, removed; /* those of them that only the second terrain has, and only the first: holes, water
                            or instances */
  double least, most;    /* the second's metres less the first's, of heights and of water that both have; 0 at
                            the most, and at the least */
  int32_t sample[2];     /* where that is furthest from 0; or else the first */
} trn_region;

typedef struct trn_changes {
  trn_region all;
  int32_t region_count;
  trn_region regions[TRN_LISTED_REGIONS]; /* those with the most changes, in that order */
} trn_changes;

/* Two layers of instances that are compared. One that has no counterpart is paired with an empty one. */
typedef struct trn_layer_pair {
  trn_layer base, other;          /* only `count`, `pos` and `attr` are read */
  double added, removed, changed; /* results */
} trn_layer_pair;

typedef struct trn_comparison {
  const trn_asset *base, *other; /* their own layers are not read */
  bool is_base_second;           /* differences are the second terrain less the first */
  trn_overlay to_other, to_base;
  double tolerance; /* metres */
  trn_array biomes; /* U16: for each biome of the other, the base's index of the same name, or 256; without
                       it, biomes are not compared */
  trn_layer_pair *layers;
  size_t layer_count;
  /* For a picture: its pixels along x and z, or 0; and the base's shaded relief, as `trn_preview_draw` gives
   * it. */
  int32_t picture_size[2], relief_size[2];
  trn_array relief;
} trn_comparison;

typedef struct trn_difference {
  double compared;              /* the base's samples at which both have ground */
  double only_base, only_other; /* each one's own samples of ground that lie off the other's grid */
  /* Of the heights at those that were compared, whatever the tolerance: metres, and m³. */
  double least, most, mean, rms, cut, fill;
  trn_changes changes[TRN_ASPECT_COUNT];
  trn_array picture; /* a PNG */
} trn_difference;

/* Heights and water differ beyond the tolerance and the rounding of float32. Maps are read at the other's
 * nearest sample. Colours are compared only if both have them; no weights are weights of 0, and no water is
 * dry. Two instances that stand at one place, to the rounding of their positions, are the same if their
 * heights are within the tolerance and their attributes are equal. Time is linear in the samples and the
 * instances. */
trn_status trn_diff(trn_context *context, const trn_comparison *comparison, trn_difference *difference);

/* ---- Terrains of any size, a window at a time ---- */

typedef struct trn_diff_window {
  int32_t whole[2];  /* the resolution of all of the base */
  int32_t corner[2]; /* the window's first sample in that */
  double rounding;   /* metres by which heights may be off, besides their having been float32 metres */
} trn_diff_window;

/* Compares a window of the base with one of the other that reaches a sample past it, wherever the other does.
 * `to_base` is not read, so there may be layers only if the two windows have the same samples. `tally` (U8)
 * is none at first, and becomes a new array with all that has been found so far. Each window has the same
 * `whole` and `picture_size`, and no two share a sample. */
trn_status trn_diff_add_window(trn_context *context, const trn_comparison *comparison,
                               const trn_diff_window *window, trn_array *tally);

/* The difference, but for `only_other`. Of the comparison, only what is for the picture is read. */
trn_status trn_diff_finish(trn_context *context, const trn_comparison *comparison, const int32_t whole[2],
                           trn_array tally, trn_difference *difference);

/* Counts a field's samples of ground that lie off a grid of some resolution, as `only_other` does. */
trn_status trn_diff_count_beyond(trn_context *context, const trn_field *field, const trn_overlay *overlay,
                                 const int32_t resolution[2], double *count);

#endif
