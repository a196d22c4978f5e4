/* The things that a drawing is made of. Each is shaded in its own frame, with soft edges. */
#include "nature/drawing.h"

/* The share of its greatest width that an outline has, from its foot at 0 to its tip at 1. */
TRN_INLINE float width_at(trn_outline_kind outline, float along) {
  float blade = trn_most((along - 0.12F) / 0.88F, 0), lobe = 4.5F * blade;
  switch (outline) {
  case TRN_BLADE:
    return trn_least(1, 2.2F * (1 - along));
  case TRN_STEM:
    return 1 - 0.5F * along;
  case TRN_LEAF:
    return trn_most(2.6F * sqrtf(blade) * (1 - blade), 0.06F * (1 - along));
  case TRN_LOBED_LEAF:
    lobe -= floorf(lobe);
    return trn_most(2.6F * sqrtf(1 - blade) * blade * (0.6F + 1.6F * lobe * (1 - lobe)), 0.06F * (1 - along));
  default:
    return 2 * sqrtf(along * (1 - along));
  }
}

/* Narrows `span` to the x at which `rate` x + `start` is from `low` to `high`. */
static void narrow(float span[2], float rate, float start, float low, float high) {
  if (fabsf(rate) < 1e-4F) return;
  float a = (low - start) / rate, b = (high - start) / rate;
  span[0] = trn_most(span[0], trn_least(a, b));
  span[1] = trn_least(span[1], trn_most(a, b));
}

TRN_KERNEL void stroke_row(trn_drawing *on, const trn_mark_stroke *stroke, int32_t y, int32_t x0,
                           int32_t x1) {
  float length = stroke->length / on->pixel, half = stroke->width / on->pixel / 2;
  float left = 0.5F - stroke->from[0] / on->pixel, dy = (float)y + 0.5F - stroke->from[1] / on->pixel;
  bool is_leaf = stroke->outline == TRN_LEAF || stroke->outline == TRN_LOBED_LEAF;
  for (int32_t x = x0; x <= x1; x++) {
    float dx = (float)x + left, along = (dx * stroke->heading.x + dy * stroke->heading.y) / length;
    float across = dy * stroke->heading.x - dx * stroke->heading.y - stroke->bend * length * along * along;
    float off = fabsf(across);
    if (off > half + 0.5F || along < 0 || along > 1) continue;
    float reach = half * width_at(stroke->outline, along);
    float cover = trn_least(trn_least(reach - off + 0.5F, 2 * reach), 1);
    float height = trn_between(stroke->heights[0], stroke->heights[1], along * (2 - along)) +
                   stroke->fold * 2 * off * on->pixel;
    size_t at = trn_drawing_index(on, x, y);
    if (cover <= 0) continue;
    if (height < on->height[at]) {
      /* It shows through the soft edge of what lies over it. */
      float clear = on->is_cut_out ? cover * (1 - V_LANE_F32(on->paint[at], 3)) : 0;
      on->paint[at] = v_add_f32(on->paint[at], v_mul_f32(stroke->paints[0], v_f32(clear)));
      continue;
    }
    trn_pigment paint = trn_pigment_mix(stroke->paints[0], stroke->paints[1], along);
    /* A leaf has a pale midrib, and one half of it catches more light. */
    if (is_leaf)
      paint = trn_pigment_shade(paint, 1 + 0.35F * trn_saturate(1 - off) + (across > 0 ? 0.1F : -0.1F));
    on->paint[at] = trn_pigment_mix(on->paint[at], paint, cover);
    on->height[at] = trn_between(on->height[at], height, cover);
  }
}

void trn_draw_stroke(trn_drawing *on, const trn_mark_stroke *stroke) {
  trn_heading to = stroke->heading;
  float length = stroke->length / on->pixel, margin = stroke->width / on->pixel / 2 + 0.5F;
  float x = stroke->from[0] / on->pixel - 0.5F, y = stroke->from[1] / on->pixel - 0.5F;
  float low = trn_least(stroke->bend * length, 0) - margin,
        high = trn_most(stroke->bend * length, 0) + margin;
  float top = y + trn_least(to.y * length, 0) + trn_least(to.x * low, to.x * high);
  float bottom = y + trn_most(to.y * length, 0) + trn_most(to.x * low, to.x * high);
  if (on->is_cut_out) {
    top = trn_most(top, 0);
    bottom = trn_least(bottom, (float)on->size[1] - 1);
  }
  for (int32_t row = (int32_t)ceilf(top); row <= (int32_t)floorf(bottom); row++) {
    float span[2] = {on->is_cut_out ? -x : -INFINITY, on->is_cut_out ? (float)on->size[0] - 1 - x : INFINITY};
    narrow(span, to.x, ((float)row - y) * to.y, 0, length);
    narrow(span, -to.y, ((float)row - y) * to.x, low, high);
    stroke_row(on, stroke, row, (int32_t)ceilf(x + span[0]), (int32_t)floorf(x + span[1]));
  }
}

/* A broken stone is what lies under all of its planes, in a frame in which it fills the unit circle. The
 * first eight are its sides, and the rest its top. */
enum { SIDES = 8, PLANES = 12 };
typedef struct facets {
  float x[PLANES], y[PLANES], level[PLANES];
} facets;

static facets facets_of(uint32_t *random) {
  facets all;
  for (int i = 0; i < PLANES; i++) {
    trn_dice dice = trn_roll(random);
    bool is_side = i < SIDES;
    trn_heading out = trn_heading_of(((float)i + dice.of[0]) / (float)(is_side ? SIDES : PLANES - SIDES));
    float slope = is_side ? 1.6F + 5 * dice.of[1] * dice.of[1] : 0.1F + 0.6F * dice.of[1];
    all.x[i] = -slope * out.x;
    all.y[i] = -slope * out.y;
    all.level[i] = is_side ? slope * (0.6F + 0.4F * dice.of[2]) : 0.8F + 0.35F * dice.of[2];
  }
  return all;
}

TRN_INLINE float broken_height(const facets *all, float x, float y) {
  v128 least = v_f32(INFINITY);
  for (int i = 0; i < PLANES; i += 4) {
    v128 rise = v_add_f32(v_mul_f32(v_load(all->x + i), v_f32(x)), v_mul_f32(v_load(all->y + i), v_f32(y)));
    least = v_min_f32(least, v_add_f32(rise, v_load(all->level + i)));
  }
  return v_least_f32(least);
}

/* The square of the height of a dome whose outline is drawn towards an egg and a triangle. */
TRN_INLINE float worn_square(const float lumps[3], float x, float y) {
  float square = x * x + y * y;
  float lump = lumps[0] * x * y * y + lumps[1] * x * (x * x - 3 * y * y) + lumps[2] * y * (y * y - 3 * x * x);
  return square > 1.6F ? -1 : 1 - square - lump;
}

TRN_KERNEL void stone_row(trn_drawing *on, const trn_mark_stone *stone, const facets *all,
                          const float lumps[3], int32_t y, int32_t x0, int32_t x1) {
  float dy = ((float)y + 0.5F) * on->pixel - stone->center[1], sharpness = stone->radii[1] / on->pixel / 2;
  for (int32_t x = x0; x <= x1; x++) {
    float dx = ((float)x + 0.5F) * on->pixel - stone->center[0];
    float along = (dx * stone->heading.x + dy * stone->heading.y) / stone->radii[0];
    float across = (dy * stone->heading.x - dx * stone->heading.y) / stone->radii[1];
    float rise = stone->is_broken ? broken_height(all, along, across) : worn_square(lumps, along, across);
    if (rise <= 0) continue;
    float height = stone->foot + stone->height * (stone->is_broken ? rise : sqrtf(rise));
    size_t at = trn_drawing_index(on, x, y);
    if (height <= on->height[at]) continue;
    float cover = trn_least(trn_least(rise * sharpness, 4 * (height - on->height[at]) / on->pixel), 1);
    on->paint[at] = trn_pigment_mix(on->paint[at], stone->paint, cover);
    on->height[at] = trn_between(on->height[at], height, cover);
  }
}

void trn_draw_stone(trn_drawing *on, const trn_mark_stone *stone) {
  uint32_t random = stone->seed;
  trn_dice dice = trn_roll(&random);
  const float lumps[3] = {0.6F * dice.of[0], 0.13F * trn_signed(dice.of[1]), 0.13F * trn_signed(dice.of[2])};
  facets all = stone->is_broken ? facets_of(&random) : (facets){0};
  int32_t box[2][2];
  for (int axis = 0; axis < 2; axis++) {
    float a = stone->radii[axis] * stone->heading.x, b = stone->radii[1 - axis] * stone->heading.y;
    float reach = 1.25F * sqrtf(a * a + b * b);
    box[axis][0] = (int32_t)floorf((stone->center[axis] - reach) / on->pixel);
    box[axis][1] = (int32_t)floorf((stone->center[axis] + reach) / on->pixel);
  }
  for (int32_t y = box[1][0]; y <= box[1][1]; y++) stone_row(on, stone, &all, lumps, y, box[0][0], box[0][1]);
}
