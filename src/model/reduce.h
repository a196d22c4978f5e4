/* A model with fewer triangles. */
#ifndef TERRANE_MODEL_REDUCE_H
#define TERRANE_MODEL_REDUCE_H

#include "model/foliage.h"
#include "terrane/model.h"

/* Thins each part's leaves and simplifies its surfaces, in place. A part that has any area keeps some
 * triangles. */
trn_status trn_soup_reduce(trn_context *context, const trn_meshoptimizer *library,
                           const trn_prototype_part *parts, const trn_reduction *reduction, trn_soup *soup);

#endif
