/* Loose triangles, in which form a model is gathered, moved and simplified. */
#ifndef TERRANE_MODEL_SOUP_H
#define TERRANE_MODEL_SOUP_H

#include "base/core.h"
#include "terrane/prototype.h"

/* No value is -0 or NaN, so equal corners have equal bytes. */
typedef struct trn_facet_corner {
  float position[3], uv[2], color[3], normal[3];
} trn_facet_corner;

/* Three corners a triangle, in working memory. */
typedef struct trn_facets {
  trn_facet_corner *corners;
  size_t count; /* of triangles */
} trn_facets;

typedef struct trn_soup {
  trn_facets all;               /* those of each part in turn */
  size_t counts[TRN_MAX_PARTS]; /* by part */
} trn_soup;

typedef struct trn_facet_box {
  double low[3], high[3];
} trn_facet_box;

#define TRN_NO_BOX ((trn_facet_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
void trn_facet_box_widen(trn_facet_box *box, trn_facets facets);
/* Its longest side. */
double trn_facet_box_size(const trn_facet_box *box);

/* Returns a triangle's area, and gives its unit normal, which is +Y if it has no area. */
double trn_facet_measure(const trn_facet_corner corners[3], double normal[3]);
double trn_facets_area(trn_facets facets);

/* Numbers the corners that differ in their first `bytes`, in the order in which they first occur. */
trn_status trn_facets_weld(trn_context *context, trn_facets facets, size_t bytes, uint32_t **numbers,
                           size_t *distinct);

/* As new arrays with shared vertices, without bounds. */
trn_status trn_facets_mesh(trn_context *context, trn_facets facets, bool uvs, bool colors, trn_mesh *mesh);

#endif
