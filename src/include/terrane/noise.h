/* Generated landscapes: simplex fBm with ridges, gullies, a domain warp and an island mask.
 *
 * A height depends only on the settings and on the sample's world position, so grids that share a position
 * share its height, bit for bit, on every machine. */
#ifndef TERRANE_NOISE_H
#define TERRANE_NOISE_H

#include "terrane/field.h"

enum { TRN_MAX_OCTAVES = 12 };

/* Lengths are metres. Where a default is named in a comment, NaN asks for it. */
typedef struct trn_landscape {
  uint32_t seed;
  int32_t resolution[2];
  double size[2];
  double height; /* default: 0.625 of `feature_size` */
  double base;   /* default: what puts the shore at y = 0 */
  bool has_origin;
  double origin[2];        /* world x and z of sample (0, 0); without it the grid is centred on (0, 0) */
  double feature_size;     /* about the width of a mountain; default: half the lesser `island_radius` */
  int32_t octaves;         /* layers of detail, each half the size of the last: 1 to TRN_MAX_OCTAVES */
  double roughness;        /* 0..1: how much of its strength a layer hands to the next */
  double ridges;           /* 0..1: from round hills to chains with crests */
  double erosion;          /* 0..1: the depth of the gullies that run down the slopes */
  double warp;             /* 0..1: how far coasts and ranges are bent */
  double sea_level;        /* 0.01..0.99: the normalised height of the shore */
  double island;           /* 0..1: from endless land and lakes to one island in open sea */
  double island_center[2]; /* world x and z; default: the centre of the grid */
  double island_radius[2]; /* with `island` 1, there is only sea outside this ellipse; default: size / 2 */
} trn_landscape;

trn_landscape trn_landscape_defaults(void);

/* The seed that a name stands for. */
uint32_t trn_seed_from_text(trn_text text);

/* Every height lies strictly between 0 and 1. TRN_INVALID_ARGUMENT for a setting outside its range, and
 * TRN_LIMIT_EXCEEDED for too large a grid. */
trn_status trn_generate(trn_context *context, const trn_landscape *landscape, trn_field *field);
/* The same heights for a rect of at least 2 x 2 samples, of a grid of any size. The field has the window's
 * resolution, but the whole grid's size and origin. NULL is the whole grid. */
trn_status trn_generate_window(trn_context *context, const trn_landscape *landscape, const trn_rect *window,
                               trn_field *field);

#endif
