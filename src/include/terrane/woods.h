/* Woods and clearings on a terrain: the ground beneath the trees, and the trees, bushes and boulders.
 *
 * Each square of a grid has one site, where the kinds of plant compete. What grows depends only on the world
 * position and the ground within a sample of it, so tiles agree if each is grown with a margin of one sample.
 */
#ifndef TERRANE_WOODS_H
#define TERRANE_WOODS_H

#include "terrane/surface.h"

/* Heights are metres, and a slope is 1 - normal.y. `within`, `edge` and `open` are its chances of a site in a
 * wood, at a wood's edge, and in the open; the first kinds have the first pick.
 * Kinds whose `niche`, from -1 to 1, is alike grow in the same stands. `ground` has a bit for each of the
 * first 31 surface layers that it grows on, and `floor` is the layer that is painted beneath its woods, or -1
 * for a kind that makes none. */
#define TRN_DWELLER_SETTINGS(X)                                                                              \
  X(double, height_min, "heightMin")                                                                         \
  X(double, height_max, "heightMax")                                                                         \
  X(double, slope_max, "slopeMax")                                                                           \
  X(double, within, "within")                                                                                \
  X(double, edge, "edge")                                                                                    \
  X(double, open, "open")                                                                                    \
  X(double, niche, "niche")                                                                                  \
  X(double, scale_min, "scaleMin")                                                                           \
  X(double, scale_max, "scaleMax")                                                                           \
  X(double, align, "align")                                                                                  \
  X(int32_t, ground, "ground")                                                                               \
  X(int32_t, floor, "floor")
#define TRN_DWELLER_MEMBER(type, member, option) type member;

typedef struct trn_dweller {
  TRN_DWELLER_SETTINGS(TRN_DWELLER_MEMBER)
} trn_dweller;

enum { TRN_MOST_DWELLERS = 16 };

/* Lengths are metres. */
typedef struct trn_woods {
  uint32_t seed;
  double spacing;    /* between sites */
  double stand_size; /* about the width of a wood */
  double share;      /* from 0 to 1: about how much of the ground that suits trees is wooded */
  double fade;       /* over which a kind dwindles beyond its heights */
  double sea;        /* the y below which nothing grows */
  size_t dweller_count;
  trn_dweller dwellers[TRN_MOST_DWELLERS];
} trn_woods;

/* Replaces the surface's paint with new arrays, and gives each dweller's instances as F64 records, in the
 * field's local metres. TRN_LIMIT_EXCEEDED if the field has over 2^27 sites. */
trn_status trn_woods_grow(trn_context *context, const trn_woods *woods, const trn_field *field,
                          trn_surface *surface, trn_array records[TRN_MOST_DWELLERS]);

#endif
