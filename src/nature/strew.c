/* The steps that strew stones and strokes. */
#include "nature/step.h"

/* Which ground the stones of a step have taken. It has a grid of its own, so that they lie alike at every
 * size of drawing. */
enum { PLOTS = 256 };
typedef struct claims {
  uint8_t taken[PLOTS][PLOTS / 8];
} claims;

static bool claim(claims *all, const trn_mark_stone *stone, float plot) {
  int32_t reach = (int32_t)(stone->radii[0] / plot) + 1;
  for (int pass = 0; pass < 2; pass++) {
    for (int32_t i = 0; i < (2 * reach + 1) * (2 * reach + 1); i++) {
      int32_t dx = i % (2 * reach + 1) - reach, dy = i / (2 * reach + 1) - reach;
      float along = ((float)dx * stone->heading.x + (float)dy * stone->heading.y) * plot / stone->radii[0];
      float across = ((float)dy * stone->heading.x - (float)dx * stone->heading.y) * plot / stone->radii[1];
      if (along * along + across * across > 0.66F) continue;
      int32_t x = ((int32_t)(stone->center[0] / plot) + dx) & (PLOTS - 1);
      uint8_t *byte = &all->taken[((int32_t)(stone->center[1] / plot) + dy) & (PLOTS - 1)][x / 8];
      if (pass == 0 && *byte >> x % 8 & 1) return false;
      if (pass == 1) *byte |= (uint8_t)(1 << x % 8);
    }
  }
  return true;
}

/* What both kinds of thing are given. */
typedef struct thing {
  float at[2], size, ground, tone;
  trn_dice dice;
} thing;

static trn_heading heading_of(const trn_recipe_step *step, float unit) {
  return trn_heading_of(step->spread ? step->aim + step->spread * trn_signed(unit) : unit);
}

static void lay_stone(trn_drawing *on, const trn_recipe_step *step, const trn_gradient *ramp, const thing *it,
                      claims *all) {
  const float *dice = it->dice.of;
  float height = step->relief * it->size * (0.7F + 0.6F * dice[0]);
  trn_mark_stone stone = {
      {it->at[0], it->at[1]},
      {it->size / 2, it->size / 2 * trn_least(step->aspect * (0.75F + 0.5F * dice[1]), 1)},
      heading_of(step, dice[2]),
      it->ground - height * step->sunk * 2 * dice[3],
      height,
      step->is_broken,
      trn_pigment_shade(trn_gradient_at(ramp, it->tone), 1 + step->shade * trn_signed(dice[4])),
      (uint32_t)(dice[5] * 0x1p24F)};
  if (!step->is_spaced || claim(all, &stone, trn_drawing_width(on) / PLOTS)) trn_draw_stone(on, &stone);
}

static void lay_tuft(trn_drawing *on, const trn_recipe_step *step, const trn_gradient *ramp,
                     const thing *it) {
  for (int32_t i = 0; i < trn_max(step->tuft, 1); i++) {
    trn_dice dice = trn_roll(&on->random);
    float length = it->size * (step->tuft ? 0.5F + 0.7F * dice.of[0] : 1),
          lift = step->relief * length * dice.of[1];
    float astray = step->tuft ? 0.25F * it->size : 0;
    trn_pigment paint = trn_gradient_at(ramp, it->tone + 0.2F * trn_signed(dice.of[2]));
    paint = trn_pigment_shade(paint, 1 + step->shade * trn_signed(dice.of[3]));
    /* What grows rises from the dark, and what has fallen lies on top. */
    trn_draw_stroke(
        on, &(trn_mark_stroke){
                step->outline,
                {it->at[0] + astray * trn_signed(dice.of[4]), it->at[1] + astray * trn_signed(dice.of[5])},
                heading_of(step, step->spread ? dice.of[6] : it->dice.of[0] + 0.7F * dice.of[6]),
                length,
                length * step->aspect * (0.7F + 0.6F * dice.of[7]),
                step->bend * trn_signed(dice.of[8]),
                {it->ground + (step->tuft ? 0 : step->relief * length * dice.of[9]), it->ground + lift},
                step->outline == TRN_STEM ? -0.4F : 0.25F * trn_signed(dice.of[10]),
                {trn_pigment_shade(paint, step->tuft ? 0.55F : 0.9F), paint}});
  }
}

void trn_strew(trn_drawing *on, const trn_recipe_step *step) {
  const float *patches = trn_step_noise(on, 0, step), *tones = trn_step_noise(on, 1, step);
  const float *ground = memcpy(on->planes[2], on->height, trn_drawing_pixels(on) * sizeof(float));
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  claims all = {0};
  float metres = trn_drawing_width(on);
  int32_t count = (int32_t)(step->density * metres * metres);
  uint32_t seed = on->random;
  for (int32_t i = 0; i < count; i++) {
    on->random = trn_scramble(seed + (uint32_t)i);
    trn_dice dice = trn_roll(&on->random);
    size_t at = trn_drawing_index(on, (int32_t)(dice.of[0] * (float)on->size[0]),
                                  (int32_t)(dice.of[1] * (float)on->size[1]));
    if (dice.of[2] >= trn_step_patch(step, patches[at])) continue;
    /* Each size covers about as much ground as any other. */
    float late = ((float)i + 0.5F) / (float)count, ratio = step->size[1] / step->size[0];
    thing it = {{dice.of[0] * metres, dice.of[1] * metres},
                step->size[1] / sqrtf(1 + late * (ratio * ratio - 1)),
                ground[at],
                0.5F + 0.4F * trn_signed(dice.of[3]) + 0.12F * tones[at],
                trn_roll(&on->random)};
    if (step->kind == TRN_STONES_STREWN)
      lay_stone(on, step, &ramp, &it, &all);
    else
      lay_tuft(on, step, &ramp, &it);
  }
}
