/* The steps that work on every pixel, and the running of a recipe. */
#include "nature/recipe.h"

typedef struct spread {
  float mean, deviation;
} spread;

static spread spread_of_heights(const trn_drawing *on) {
  double sum = 0, squares = 0, count = (double)trn_drawing_pixels(on);
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    sum += on->height[i];
    squares += (double)on->height[i] * on->height[i];
  }
  return (spread){(float)(sum / count), (float)sqrt(trn_greater(squares - sum * sum / count, 1e-12) / count)};
}

static void wash(trn_drawing *on, const trn_recipe_step *step) {
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  spread heights = step->hollows ? spread_of_heights(on) : (spread){0, 1};
  const float *tones = trn_step_noise(on, 0, step),
              *patches = step->fade ? trn_step_noise(on, 1, step) : tones;
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    float cover =
        trn_step_patch(step, patches[i] + step->hollows * (heights.mean - on->height[i]) / heights.deviation);
    trn_pigment paint = trn_gradient_at(&ramp, 0.5F + 0.25F * tones[i]);
    on->paint[i] = trn_pigment_mix(on->paint[i], paint, cover * (1 - step->sheer));
    on->height[i] += cover * step->relief;
  }
}

static void mottle(trn_drawing *on, const trn_recipe_step *step) {
  const float *noise = trn_step_noise(on, 0, step);
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    float value = step->fade ? trn_step_patch(step, noise[i]) : noise[i];
    on->paint[i] = trn_pigment_shade(on->paint[i], trn_most(1 + step->shade * value, 0.2F));
    on->height[i] += step->relief * value;
  }
}

static void warp(trn_drawing *on, const trn_recipe_step *step, trn_pigment *paint) {
  const float *right = trn_step_noise(on, 0, step), *down = trn_step_noise(on, 1, step);
  float *height = on->planes[2], reach = step->relief / on->pixel;
  for (int32_t y = 0; y < on->size[1]; y++) {
    for (int32_t x = 0; x < on->size[0]; x++) {
      size_t at = trn_drawing_index(on, x, y);
      float u = (float)x + reach * right[at], v = (float)y + reach * down[at];
      int32_t x0 = (int32_t)floorf(u), y0 = (int32_t)floorf(v);
      size_t a = trn_drawing_index(on, x0, y0), b = trn_drawing_index(on, x0 + 1, y0);
      size_t c = trn_drawing_index(on, x0, y0 + 1), d = trn_drawing_index(on, x0 + 1, y0 + 1);
      u -= (float)x0;
      v -= (float)y0;
      paint[at] = trn_pigment_mix(trn_pigment_mix(on->paint[a], on->paint[b], u),
                                  trn_pigment_mix(on->paint[c], on->paint[d], u), v);
      height[at] = trn_between(trn_between(on->height[a], on->height[b], u),
                               trn_between(on->height[c], on->height[d], u), v);
    }
  }
  memcpy(on->paint, paint, trn_drawing_pixels(on) * sizeof *paint);
  memcpy(on->height, height, trn_drawing_pixels(on) * sizeof *height);
}

/* From -1 to 1, with a long side to the wind and a short one in its lee. */
TRN_INLINE float ripple_at(float phase) {
  phase -= floorf(phase);
  return trn_signed(trn_ease(phase < 0.65F ? phase / 0.65F : (1 - phase) / 0.35F));
}

/* Two trains of waves, one a little shorter, fork wherever one gives way to the other. */
static void ripples(trn_drawing *on, const trn_recipe_step *step) {
  const float *drift = trn_step_noise(on, 0, step), *choice = trn_step_noise(on, 1, step);
  float waves = floorf(step->density * trn_drawing_width(on) + 0.5F), each = 1 / (float)on->size[0];
  for (int32_t y = 0; y < on->size[1]; y++) {
    for (int32_t x = 0; x < on->size[0]; x++) {
      size_t at = trn_drawing_index(on, x, y);
      float u = ((float)x + 0.5F) * each, v = ((float)y + 0.5F) * each,
            phase = waves * v + step->bend * drift[at];
      float wave =
          trn_between(ripple_at(phase + 2 * u), ripple_at(phase + 3 * (u + v)), trn_ease(choice[at] + 0.5F));
      wave *= trn_saturate(0.75F + 0.25F * drift[at]);
      on->height[at] += step->relief * wave;
      on->paint[at] = trn_pigment_shade(on->paint[at], 1 + step->shade * wave);
    }
  }
}

static void strata(trn_drawing *on, const trn_recipe_step *step) {
  const float *drift = trn_step_noise(on, 0, step);
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  int32_t beds = trn_max((int32_t)(step->density * trn_drawing_width(on)), 1);
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    size_t row = i / (size_t)on->size[0];
    float depth = ((float)row + 0.5F) / (float)on->size[1] * (float)beds + step->bend * drift[i];
    int32_t bed = (int32_t)floorf(depth) + 64 * beds;
    float rest = depth - floorf(depth), top = 0.9F * trn_unit_of(on->random + (uint32_t)(bed % beds));
    uint32_t own = trn_scramble(on->random + (uint32_t)((bed - (rest < top)) % beds));
    float parting = trn_saturate(1 - 8 * fabsf(rest - top));
    on->height[i] += step->relief * (trn_unit_of(own) - parting * 0.5F);
    on->paint[i] =
        trn_pigment_mix(on->paint[i], trn_gradient_at(&ramp, trn_unit_of(own + 1)), 1 - step->sheer);
  }
}

/* The plates are a Voronoi diagram of a point in each square. */
typedef struct plate {
  float x, y, tone, tilt[2];
} plate;

static void plates_round(const trn_drawing *on, const trn_recipe_step *step, const int32_t counts[2],
                         int32_t column, int32_t row, plate plates[9]) {
  for (int32_t i = 0; i < 9; i++) {
    int32_t x = column + i % 3 - 1, y = row + i / 3 - 1;
    trn_dice dice = trn_roll_at(on->random, (x + counts[0]) % counts[0], (y + counts[1]) % counts[1]);
    float play = step->is_spaced ? 0.28F : 0.48F;
    plates[i] = (plate){(float)x + 0.5F + play * trn_signed(dice.of[0]),
                        (float)y + 0.5F + play * trn_signed(dice.of[1]),
                        dice.of[2],
                        {trn_signed(dice.of[3]), trn_signed(dice.of[4])}};
  }
}

/* Gives the plate that holds a point, and the distance to its edge. */
TRN_INLINE const plate *plate_at(const plate plates[9], float x, float y, float *edge) {
  float squares[9];
  int own = 0;
  for (int i = 0; i < 9; i++) {
    squares[i] = (plates[i].x - x) * (plates[i].x - x) + (plates[i].y - y) * (plates[i].y - y);
    if (squares[i] < squares[own]) own = i;
  }
  /* A soft least of the distances to its sides rounds its corners. */
  float sum = 0;
  for (int i = 0; i < 9; i++) {
    float dx = plates[i].x - plates[own].x, dy = plates[i].y - plates[own].y, gap = squares[i] - squares[own];
    sum += 4 * (dx * dx + dy * dy) / (gap * gap + 1e-12F);
  }
  *edge = 1 / sqrtf(sum);
  return &plates[own];
}

static void cracks(trn_drawing *on, const trn_recipe_step *step) {
  const float *noise = trn_step_noise(on, 0, step);
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  float aspect = step->aspect ? step->aspect : 1, metres = trn_drawing_width(on);
  const int32_t counts[2] = {trn_max((int32_t)(metres * sqrtf(step->density * aspect)), 2),
                             trn_max((int32_t)(metres * sqrtf(step->density / aspect)), 2)};
  float side = metres / (float)counts[0], gap = step->size[0] / side, bevel = step->size[1] / side;
  plate plates[9] = {0};
  for (int32_t y = 0; y < on->size[1]; y++) {
    float v = ((float)y + 0.5F) / (float)on->size[1] * (float)counts[1];
    for (int32_t x = 0, column = -1; x < on->size[0]; x++) {
      float u = ((float)x + 0.5F) / (float)on->size[0] * (float)counts[0], edge;
      if ((int32_t)u != column) plates_round(on, step, counts, column = (int32_t)u, (int32_t)v, plates);
      const plate *own = plate_at(plates, u, v, &edge);
      size_t at = trn_drawing_index(on, x, y);
      float open = trn_step_patch(step, noise[at]), inside = trn_saturate((edge - open * gap / 2) / bevel);
      float tilt = own->tilt[0] * (u - own->x) + own->tilt[1] * (v - own->y) + own->tone - 0.5F;
      on->height[at] += step->relief * (step->bend * tilt - open * (1 - inside) * (1 - inside));
      on->paint[at] = trn_pigment_mix(on->paint[at], trn_gradient_at(&ramp, own->tone), 1 - step->sheer);
      float dark = open * trn_saturate((open * gap / 2 - edge) * side / on->pixel + 0.5F);
      on->paint[at] = trn_pigment_shade(on->paint[at], 1 - step->shade * dark);
    }
  }
}

static void flood(trn_drawing *on, const trn_recipe_step *step) {
  const float *noise = trn_step_noise(on, 0, step);
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  spread heights = spread_of_heights(on);
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    float level = heights.mean + step->level * heights.deviation + step->relief * noise[i];
    float cover = trn_ease((level - on->height[i]) / (step->fade * heights.deviation) + 0.5F);
    on->paint[i] = trn_pigment_mix(on->paint[i], trn_gradient_at(&ramp, 0.5F + 0.25F * noise[i]),
                                   cover * (1 - step->sheer));
    on->height[i] = trn_most(on->height[i], level);
  }
}

static trn_status take_step(trn_context *context, trn_drawing *on, const trn_recipe_step *step) {
  static void (*const STEPS[])(trn_drawing *, const trn_recipe_step *) = {[TRN_WASH] = wash,
                                                                          [TRN_MOTTLE] = mottle,
                                                                          [TRN_RIPPLES] = ripples,
                                                                          [TRN_STRATA] = strata,
                                                                          [TRN_CRACKS] = cracks,
                                                                          [TRN_FLOOD] = flood,
                                                                          [TRN_STONES_STREWN] = trn_strew,
                                                                          [TRN_STROKES_STREWN] = trn_strew};
  if (step->kind != TRN_WARP) {
    STEPS[step->kind](on, step);
    return TRN_OK;
  }
  trn_mark mark = context->scratch;
  trn_pigment *paint;
  TRN_TRY(TRN_SCRATCH(context, paint, trn_drawing_pixels(on)));
  warp(on, step, paint);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_recipe_draw(trn_context *context, const trn_recipe *recipe, float metres, uint32_t color,
                           int32_t side, bool is_saved, trn_drawn_images *images) {
  trn_mark mark = context->scratch;
  trn_drawing on = {{side, side}, metres / (float)side};
  TRN_TRY(trn_drawing_start(context, &on));
  for (const trn_recipe_step *step = recipe->steps; step->kind; step++) {
    on.random = trn_scramble(recipe->steps[0].colors[0] + (uint32_t)(step - recipe->steps));
    TRN_TRY(take_step(context, &on, step));
  }
  TRN_TRY(trn_drawing_finish(context, &on, (trn_finish){recipe->occlusion, recipe->bump, color, is_saved},
                             images));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
