/* Thinning a plant's leaves.
 *
 * A simplifier removes small, loose pieces first, and so strips a tree bare. Instead some leaves are kept,
 * evenly through the crown, and are enlarged until they have the area that all of them had. See Cook,
 * Halstead, Planck and Ryu, "Stochastic simplification of aggregate detail", 2007. */
#ifndef TERRANE_MODEL_FOLIAGE_H
#define TERRANE_MODEL_FOLIAGE_H

#include "model/soup.h"

/* How far to go. Lengths are metres. */
typedef struct trn_reduction {
  double size;   /* of the whole model */
  double error;  /* by which surfaces may move, and leaves grow at each end */
  double growth; /* the factor by which leaves may grow whatever the error */
} trn_reduction;

/* Splits one part into its thinned leaves and the rest, as working memory. `leaf_size` is that of a typical
 * one. */
trn_status trn_foliage_thin(trn_context *context, trn_facets part, bool is_cut_out,
                            const trn_reduction *reduction, trn_facets *leaves, double *leaf_size,
                            trn_facets *rest);

#endif
