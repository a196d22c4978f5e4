/* What covers the ground: layers such as grass and rock, and how much of each sample they have.
 *
 * The base is the mean of the layers that have no band, or else the first layer. Each layer with a band is
 * mixed over it, in order. A layer that is only for paint takes no part in either. A sample's weights,
 * renormalised over the layers that exist, take the place of all that, unless they are all 0. A vertex's
 * colour is the sum of the layers' colours in linear light, each times its share. */
#ifndef TERRANE_SURFACE_H
#define TERRANE_SURFACE_H

#include "terrane/field.h"

enum {
  TRN_WEIGHED_LAYERS = 4, /* that a sample keeps; a mesh has weights for the first so many */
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
  bool paint_only;
  double size; /* metres that one repeat of its textures spans; 0 if `tiling` applies */
} trn_surface_layer;

/* With no layers it is shaded by height, over the grid's range, and its meshes have no weights. */
typedef struct trn_surface {
  const trn_surface_layer *layers;
  size_t layer_count;
  trn_array weights; /* U8, TRN_WEIGHED_LAYERS a sample of the grid; optional */
  /* U8: the layer that each weight is for. Without it, they are for layers 0 to 3. Any order is read. What
   * the core makes has one form: layer i takes slot i % 4, lower layers first; those that find theirs taken
   * fill the free slots in order; and a slot with no weight names itself. */
  trn_array weight_layers;
} trn_surface;

/* Holds the layers to a descriptor's rules. Every function that takes a surface does this first. */
trn_status trn_surface_check(trn_context *context, const trn_surface *surface, const trn_grid *grid);

/* In linear light: a checked layer's own colour, else the one that goes with its name, else grey. */
void trn_surface_layer_color(const trn_surface_layer *layer, double color[3]);

/* Each layer's share of the ground at a position in samples: what the painter gives the corners of the
 * triangle there, blended as a renderer does. They sum to 1, or are all 0 in a hole. */
trn_status trn_surface_shares(trn_context *context, const trn_surface *surface, const trn_field *field,
                              const double at[2], double *shares);

/* A sample's heaviest layers, heaviest first, and of equals the earlier. Their shares sum to 255. A place
 * that is left over has the first one's layer and a share of 0. */
typedef struct trn_mix {
  uint8_t layers[TRN_WEIGHED_LAYERS], shares[TRN_WEIGHED_LAYERS];
} trn_mix;

/* The mix of each sample of a rect, row by row: of the base, the bands and the paint together. It depends
 * only on the sample and its four neighbours. A hole's means nothing, and with no layers all is 0. It leaves
 * no working memory behind. TRN_OUT_OF_RANGE if the rect leaves the grid. */
trn_status trn_surface_mixes(trn_context *context, const trn_surface *surface, const trn_field *field,
                             trn_rect rect, trn_mix *mixes);

/* What the rules `on` and `notOn` make of a layer. Rules are one of these for each of the
 * TRN_MAX_SURFACE_LAYERS, as bytes. Without `on`, every layer that `notOn` leaves is TRN_ON. */
typedef enum trn_layer_role {
  TRN_UNNAMED,
  TRN_ON,
  TRN_NOT_ON,
  TRN_UNHEEDED, /* the ground is judged as if this layer's share were not there */
} trn_layer_role;

/* How well a sample suits such rules, from -1 to 1. Blend it over the triangle; where it is then above 0, it
 * multiplies a density or an effect. It is the share of the TRN_ON layers, less what another layer outweighs
 * them by; and it falls to 0 where the TRN_NOT_ON layers have half of the ground. */
float trn_mix_fitness(trn_mix mix, const uint8_t *roles);

#endif
