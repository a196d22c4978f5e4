/* Ground cover, such as grass and pebbles: instances that are never stored, but made for a box from rules.
 *
 * An instance depends only on the rules and on the ground under it, so boxes agree where they overlap, and a
 * world's cover is its asset's. A greater density keeps all that a lesser one has. */
#ifndef TERRANE_COVER_H
#define TERRANE_COVER_H

#include "terrane/scenery.h"

enum {
  TRN_COVER_SQUARE = 8,          /* metres. A box costs what the squares that it cuts do. */
  TRN_MAX_COVER_SIDE = 2048,     /* metres of ground along a box's side */
  TRN_MAX_COVER_COUNT = 1 << 23, /* of those squares' instances before the rules, and of a box's samples */
};

/* Lengths are metres, `density` is instances a square metre, and a slope is 1 - normal.y of a triangle. */
#define TRN_COVER_SETTINGS(X)                                                                                \
  X(double, density, "density")                                                                              \
  X(double, height_min, "heightMin")                                                                         \
  X(double, height_max, "heightMax")                                                                         \
  X(double, slope_min, "slopeMin")                                                                           \
  X(double, slope_max, "slopeMax")                                                                           \
  X(double, variation, "variation")                                                                          \
  X(double, align, "align")                                                                                  \
  X(double, offset, "offset")                                                                                \
  X(double, clumping, "clumping")                                                                            \
  X(double, clump_size, "clumpSize")
#define TRN_COVER_MEMBER(type, member, option) type member;

typedef struct trn_cover_rules {
  TRN_COVER_SETTINGS(TRN_COVER_MEMBER)
  double scale[2], color[3];
  bool on_dry, on_wet;
  uint32_t seed;
  trn_array biomes; /* U8, nonzero for each of the TRN_MAX_BIOMES to grow in; optional */
  trn_array roles;  /* U8, a `trn_layer_role` for each of the TRN_MAX_SURFACE_LAYERS; optional */
} trn_cover_rules;

/* All but `density`. */
trn_cover_rules trn_cover_defaults(void);

/* An asset, or a window of a world that holds the box's samples and one more on each side. */
typedef struct trn_cover_ground {
  const trn_asset *asset; /* its field, biome, water, sea and surface are read */
  double corner[2];       /* x and z of the asset's or the world's sample (0, 0) */
  double step[2];         /* metres between samples */
  int32_t first[2];       /* the world's sample at the window's (0, 0) */
  bool is_world;          /* so water may lie below level 0 */
} trn_cover_ground;

/* The instances with x0 <= x < x1 and z0 <= z < z1 whose rank is at most `share`, by rising rank. They stand
 * on the drawn triangles. The storage of `cover`'s arrays may be reused. TRN_LIMIT_EXCEEDED for too large a
 * box, and TRN_INVALID_ARGUMENT for a rule outside its range. */
trn_status trn_cover_make(trn_context *context, const trn_cover_ground *ground, const trn_cover_rules *rules,
                          const double box[4], double share, trn_placed_set *cover);

#endif
