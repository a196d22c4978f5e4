/* The recipes of what is solid in a plant. */
#ifndef TERRANE_NATURE_MATERIALS_H
#define TERRANE_NATURE_MATERIALS_H

#include "nature/recipe.h"

extern const trn_recipe TRN_FURROWED_BARK, TRN_SCALY_BARK, TRN_BIRCH_BARK, TRN_PALM_BARK, TRN_WEATHERED_STONE;

#endif
