#include "nature/recipe.h"

static const float *noise_of(trn_drawing *on, int plane, const trn_recipe_step *step) {
  int32_t across = step->cells[0] ? step->cells[0] : 4;
  const int32_t cells[2] = {across, step->cells[1] ? step->cells[1] : across};
  return trn_drawing_noise(on, plane, cells, step->gain ? step->gain : 0.6F);
}

TRN_INLINE float patch_of(const trn_recipe_step *step, float noise) {
  return step->fade ? trn_ease((noise - step->level) / step->fade + 0.5F) : 1;
}

static float metres_across(const trn_drawing *on) {
  return (float)on->size[0] * on->pixel;
}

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
  const float *tones = noise_of(on, 0, step), *patches = step->fade ? noise_of(on, 1, step) : tones;
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    float cover =
        patch_of(step, patches[i] + step->hollows * (heights.mean - on->height[i]) / heights.deviation);
    trn_pigment paint = trn_gradient_at(&ramp, 0.5F + 0.25F * tones[i]);
    on->paint[i] = trn_pigment_mix(on->paint[i], paint, cover * (1 - step->sheer));
    on->height[i] += cover * step->relief;
  }
}

static void mottle(trn_drawing *on, const trn_recipe_step *step) {
  const float *noise = noise_of(on, 0, step);
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    float value = step->fade ? patch_of(step, noise[i]) : noise[i];
    on->paint[i] = trn_pigment_shade(on->paint[i], trn_most(1 + step->shade * value, 0.2F));
    on->height[i] += step->relief * value;
  }
}

static void warp(trn_drawing *on, const trn_recipe_step *step, trn_pigment *paint) {
  const float *right = noise_of(on, 0, step), *down = noise_of(on, 1, step);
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
  const float *drift = noise_of(on, 0, step), *choice = noise_of(on, 1, step);
  float waves = floorf(step->density * metres_across(on) + 0.5F), each = 1 / (float)on->size[0];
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
  const float *drift = noise_of(on, 0, step);
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  int32_t beds = trn_max((int32_t)(step->density * metres_across(on)), 1);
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
  const float *noise = noise_of(on, 0, step);
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  float aspect = step->aspect ? step->aspect : 1, metres = metres_across(on);
  const int32_t counts[2] = {trn_max((int32_t)(metres * sqrtf(step->density * aspect)), 2),
                             trn_max((int32_t)(metres * sqrtf(step->density / aspect)), 2)};
  float side = metres / (float)counts[0], gap = step->size[0] / side, bevel = step->size[1] / side;
  plate plates[9];
  for (int32_t y = 0; y < on->size[1]; y++) {
    float v = ((float)y + 0.5F) / (float)on->size[1] * (float)counts[1];
    for (int32_t x = 0, column = -1; x < on->size[0]; x++) {
      float u = ((float)x + 0.5F) / (float)on->size[0] * (float)counts[0], edge;
      if ((int32_t)u != column) plates_round(on, step, counts, column = (int32_t)u, (int32_t)v, plates);
      const plate *own = plate_at(plates, u, v, &edge);
      size_t at = trn_drawing_index(on, x, y);
      float open = patch_of(step, noise[at]), inside = trn_saturate((edge - open * gap / 2) / bevel);
      float tilt = own->tilt[0] * (u - own->x) + own->tilt[1] * (v - own->y) + own->tone - 0.5F;
      on->height[at] += step->relief * (step->bend * tilt - open * (1 - inside) * (1 - inside));
      on->paint[at] = trn_pigment_mix(on->paint[at], trn_gradient_at(&ramp, own->tone), 1 - step->sheer);
      float dark = open * trn_saturate((open * gap / 2 - edge) * side / on->pixel + 0.5F);
      on->paint[at] = trn_pigment_shade(on->paint[at], 1 - step->shade * dark);
    }
  }
}

static void flood(trn_drawing *on, const trn_recipe_step *step) {
  const float *noise = noise_of(on, 0, step);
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

/* Strewn things. */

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
  if (!step->is_spaced || claim(all, &stone, metres_across(on) / PLOTS)) trn_draw_stone(on, &stone);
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

static void strew(trn_drawing *on, const trn_recipe_step *step) {
  const float *patches = noise_of(on, 0, step), *tones = noise_of(on, 1, step);
  const float *ground = memcpy(on->planes[2], on->height, trn_drawing_pixels(on) * sizeof(float));
  trn_gradient ramp = trn_gradient_of(step->colors, step->roughness);
  claims all = {0};
  float metres = metres_across(on);
  int32_t count = (int32_t)(step->density * metres * metres);
  uint32_t seed = on->random;
  for (int32_t i = 0; i < count; i++) {
    on->random = trn_scramble(seed + (uint32_t)i);
    trn_dice dice = trn_roll(&on->random);
    size_t at = trn_drawing_index(on, (int32_t)(dice.of[0] * (float)on->size[0]),
                                  (int32_t)(dice.of[1] * (float)on->size[1]));
    if (dice.of[2] >= patch_of(step, patches[at])) continue;
    /* Each size covers about as much ground as any other. */
    float late = ((float)i + 0.5F) / (float)count, ratio = step->size[1] / step->size[0];
    thing it = {{dice.of[0] * metres, dice.of[1] * metres},
                step->size[1] / sqrtf(1 + late * (ratio * ratio - 1)),
                step->is_piled ? trn_between(ground[at], on->height[at], 0.7F) : ground[at],
                0.5F + 0.4F * trn_signed(dice.of[3]) + 0.12F * tones[at],
                trn_roll(&on->random)};
    if (step->kind == TRN_STONES_STREWN)
      lay_stone(on, step, &ramp, &it, &all);
    else
      lay_tuft(on, step, &ramp, &it);
  }
}

static trn_status take_step(trn_context *context, trn_drawing *on, const trn_recipe_step *step) {
  static void (*const STEPS[])(trn_drawing *, const trn_recipe_step *) = {
      [TRN_WASH] = wash,           [TRN_MOTTLE] = mottle,       [TRN_RIPPLES] = ripples,
      [TRN_STRATA] = strata,       [TRN_CRACKS] = cracks,       [TRN_FLOOD] = flood,
      [TRN_STONES_STREWN] = strew, [TRN_STROKES_STREWN] = strew};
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
