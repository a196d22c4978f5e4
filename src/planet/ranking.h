/* Puts values in order, in time linear in their number. */
#ifndef TERRANE_PLANET_RANKING_H
#define TERRANE_PLANET_RANKING_H

#include "base/core.h"

/* Each value's rank, from 0 for the least; equal values rank by index. None may be NaN. `ranks` must not
 * overlap `values`. `*order` gets the indices by rank, in working memory. */
trn_status trn_rank(trn_context *context, const float *values, uint32_t count, uint32_t *ranks,
                    uint32_t **order);

#endif
