/* Paints vertices with a surface. A vertex's paint depends on nothing but its own height, normal and splat
 * weights, so meshes that agree on those agree on it. */
#ifndef TERRANE_MESH_PAINT_H
#define TERRANE_MESH_PAINT_H

#include "field/view.h"
#include "terrane/surface.h"

typedef struct trn_painter {
  const uint32_t *splats;       /* the weights of each sample of the rect; NULL if there are none to heed */
  const uint32_t *splat_layers; /* their layers; NULL if those are the first four throughout */
  bool weighs;                  /* whether there are layers to give weights for */
  float base, height;
  size_t layer_count;
  uint32_t channels;  /* a mask of the splat channels that have a layer */
  float (*colors)[3]; /* of each layer, and black up to the fourth */
  uint8_t *base_layers;
  size_t base_count;
  float base_weights[TRN_WEIGHED_LAYERS], base_color[3]; /* where the splats say nothing */
  struct trn_coat *coats;                                /* the layers with a band, topmost first */
  size_t coat_count;
} trn_painter;

/* Checks the surface, and reads the splats of a rect into working memory. */
trn_status trn_painter_make(trn_context *context, const trn_surface *surface, const trn_grid *grid,
                            trn_rect rect, trn_painter *painter);

/* Vertices to paint. Every array needs room for `count` rounded up to 4, and one value more. */
typedef struct trn_canvas {
  size_t count;
  const float *heights;   /* normalised */
  const float *normals;   /* 3 a vertex */
  const uint32_t *splats; /* if the painter has any */
  const float *tints;     /* 3 a vertex, which multiply the colours; optional */
  float *colors;
  float *weights;               /* if the painter weighs */
  const uint32_t *splat_layers; /* if the painter has any */
} trn_canvas;

void trn_paint(const trn_painter *painter, const trn_canvas *canvas);

#endif
