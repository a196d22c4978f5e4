/* A material as a list of steps. */
#ifndef TERRANE_NATURE_RECIPE_H
#define TERRANE_NATURE_RECIPE_H

#include "nature/step.h"

typedef struct trn_recipe {
  float occlusion, bump;
  const trn_recipe_step *steps; /* up to one of no kind */
} trn_recipe;

/* A square that repeats. `color` and `is_saved` are as in `trn_finish`. */
trn_status trn_recipe_draw(trn_context *context, const trn_recipe *recipe, float metres, uint32_t color,
                           int32_t side, bool is_saved, trn_drawn_images *images);

#define TRN_STEPS(...) ((const trn_recipe_step[]){__VA_ARGS__, {0}})

#endif
