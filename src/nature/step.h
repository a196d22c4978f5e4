/* One step of a recipe, which works on the whole of a drawing. */
#ifndef TERRANE_NATURE_STEP_H
#define TERRANE_NATURE_STEP_H

#include "nature/drawing.h"

typedef enum trn_recipe_step_kind {
  TRN_WASH = 1, /* paints patches, and lifts them by `relief` */
  TRN_MOTTLE,   /* adds noise to the height by `relief`, and to the brightness by `shade` */
  TRN_WARP,     /* pushes all that is drawn aside, by about `relief` */
  TRN_RIPPLES,  /* `density` waves a metre, which fork */
  TRN_STRATA,   /* `density` level beds a metre, which stand out by up to `relief` */
  TRN_CRACKS,   /* parts the surface into `density` plates a square metre, with gaps and bevels of `size` */
  TRN_FLOOD,    /* paints and levels all that lies `level` deviations above the mean height, or lower */
  TRN_STONES_STREWN,
  TRN_STROKES_STREWN,
} trn_recipe_step_kind;

typedef struct trn_recipe_step {
  trn_recipe_step_kind kind;
  uint32_t colors[3]; /* sRGB; each place or thing takes one from along the ramp */
  float roughness;
  /* Its noise, as in `trn_drawing_noise`. With one number of cells, there are as many each way. */
  int32_t cells[2];
  float gain;
  /* Its patches are where that noise is above `level`, and fade over `fade`; without one they are everywhere.
   */
  float level, fade;
  float hollows; /* how much they favour low ground; if negative, high */
  float relief;  /* metres; for a thing, its height as a share of its size */
  float shade;   /* how much the brightness varies */
  float sheer;   /* how much of what is beneath shows through */

  /* Things, from the largest to the smallest. */
  float density;     /* to a square metre */
  float size[2];     /* the least and the greatest length */
  float aspect;      /* width over length */
  float aim, spread; /* turns from the right; without a spread they lie any way */
  float sunk;        /* the share of a stone's height that is in the ground */
  bool is_broken;
  bool is_spaced; /* stones do not overlap, and plates lie in rows */
  trn_outline_kind outline;
  float bend;   /* of strokes, waves and beds; and the tilt of plates */
  int32_t tuft; /* strokes from each root */
} trn_recipe_step;

static inline const float *trn_step_noise(trn_drawing *on, int plane, const trn_recipe_step *step) {
  int32_t across = step->cells[0] ? step->cells[0] : 4;
  const int32_t cells[2] = {across, step->cells[1] ? step->cells[1] : across};
  return trn_drawing_noise(on, plane, cells, step->gain ? step->gain : 0.6F);
}

TRN_INLINE float trn_step_patch(const trn_recipe_step *step, float noise) {
  return step->fade ? trn_ease((noise - step->level) / step->fade + 0.5F) : 1;
}

void trn_strew(trn_drawing *on, const trn_recipe_step *step);

#endif
