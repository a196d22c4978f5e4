/* What covers the ground: layers such as grass and rock, painted onto a mesh's vertices.
 *
 * The base is the mean of the layers that have no band, or else the first layer. Each layer with a band is
 * mixed over it, in order. A sample's splat weights, renormalised over the layers that exist, take the place
 * of the base and of the first four layers' bands, unless they are all 0. A vertex's colour is the sum of the
 * layers' colours in linear light, each times its share. */
#ifndef TERRANE_SURFACE_H
#define TERRANE_SURFACE_H

#include "terrane/field.h"

enum {
  TRN_WEIGHED_LAYERS = 4, /* the first so many have a splat channel, and a weight in a mesh */
  TRN_MAX_SURFACE_LAYERS = 256,
};

/* Where a layer paints by itself: fully within the bounds, and fading by smoothstep beyond each, over
 * 0.1 |bound| + 1 metres or 0.1 of slope. A slope is 1 - normal.y. A bound that is not stated is NaN. */
typedef struct trn_auto_band {
  bool stated;
  double height_min, height_max, slope_min, slope_max;
} trn_auto_band;

static inline double trn_band_fade(bool of_slope, double bound) {
  return of_slope ? 0.1 : 0.1 * (bound < 0 ? -bound : bound) + 1;
}

/* A text that is not stated is empty. */
typedef struct trn_surface_layer {
  trn_text name, material_ref;
  trn_text color; /* sRGB, as #rrggbb */
  double tiling;  /* repeats of its texture along a chunk's side */
  trn_auto_band band;
} trn_surface_layer;

/* With no layers it is shaded by height, over the grid's range, and its meshes have no weights. */
typedef struct trn_surface {
  const trn_surface_layer *layers;
  size_t layer_count;
  trn_array weights; /* U8, TRN_WEIGHED_LAYERS a sample of the grid; optional */
} trn_surface;

/* Holds the layers to a descriptor's rules. Every function that takes a surface does this first. */
trn_status trn_surface_check(trn_context *context, const trn_surface *surface, const trn_grid *grid);

/* In linear light: a checked layer's own colour, else the one that goes with its name, else grey. */
void trn_surface_layer_color(const trn_surface_layer *layer, double color[3]);

/* Each layer's share of the ground at a position in samples: what the painter gives the corners of the
 * triangle there, blended as a renderer does. They sum to 1, or are all 0 in a hole. */
trn_status trn_surface_shares(trn_context *context, const trn_surface *surface, const trn_field *field,
                              const double at[2], double *shares);

#endif
