/* A spray is grown twice from one seed: first to measure it, and then to draw it so that it just fits. */
#include "nature/spray.h"

typedef struct sketch {
  const trn_spray *spray;
  trn_drawing *on; /* NULL while it is measured */
  float reach[2];  /* to either side, and upwards */
  uint32_t random;
} sketch;

/* From its foot, with y upwards. An angle of 0 is up. */
typedef struct shoot {
  float x, y, angle, length, width, bend;
  float depth; /* from 0 at the back to 1 at the front */
} shoot;

static shoot along(shoot stem, float at) {
  trn_heading to = trn_heading_of(stem.angle);
  float ahead = at * stem.length, aside = stem.bend * at * ahead;
  stem.x += to.y * ahead + to.x * aside;
  stem.y += to.x * ahead - to.y * aside;
  stem.angle += 2 * stem.bend * at / (float)TRN_TURN;
  return stem;
}

static void put(sketch *it, shoot line, trn_outline_kind outline, trn_pigment foot, trn_pigment tip) {
  if (!it->on) {
    for (int32_t parts = line.bend ? 3 : 1, i = 1; i <= parts; i++) {
      shoot at = along(line, (float)i / (float)parts);
      it->reach[0] = trn_most(it->reach[0], fabsf(at.x) + line.width / 2);
      it->reach[1] = trn_most(it->reach[1], at.y + line.width / 2);
    }
    return;
  }
  float across = (float)it->on->size[0] * it->on->pixel, down = (float)it->on->size[1] * it->on->pixel;
  float wider = 0.48F * across / it->reach[0], taller = 0.975F * down / it->reach[1];
  trn_heading to = trn_heading_of(line.angle);
  float x = to.y * wider, y = -to.x * taller, stretch = sqrtf(x * x + y * y);
  trn_draw_stroke(it->on, &(trn_mark_stroke){outline,
                                             {across / 2 + line.x * wider, down - line.y * taller},
                                             {x / stretch, y / stretch},
                                             line.length * stretch,
                                             line.width * stretch,
                                             line.bend,
                                             {line.depth + 1, line.depth + 1},
                                             0,
                                             {foot, tip}});
}

/* The `index`th sprout of a stem, of `count`. The last goes straight on. */
static shoot sprout(sketch *it, shoot stem, const trn_sprouts *kind, int32_t index, int32_t count) {
  trn_dice dice = trn_roll(&it->random);
  bool is_last = index == count - 1;
  float place = is_last ? 1 : ((float)index + 0.7F * dice.of[0]) / (float)count, side = index % 2 ? 1 : -1;
  shoot own = along(stem, trn_between(kind->from, 1, place));
  own.angle +=
      side * ((is_last ? 0 : kind->angle * (1 - 0.35F * place)) + kind->play * trn_signed(dice.of[1]));
  own.length = kind->length * trn_curve_at(kind->profile, place) *
               (1 + (0.08F + 2 * kind->play) * trn_signed(dice.of[2]));
  own.bend = -side * kind->bend * (0.3F + 1.4F * dice.of[3]);
  own.depth += 0.3F * trn_signed(dice.of[4]);
  return own;
}

static int32_t count_of(shoot stem, const trn_sprouts *kind) {
  return kind->spacing ? (int32_t)(stem.length * (1 - kind->from) / kind->spacing) + 1 : 0;
}

static void put_leaves(sketch *it, shoot stem) {
  const trn_spray *spray = it->spray;
  trn_gradient ramp = trn_gradient_of(spray->colors, 1);
  for (int32_t i = 0, count = count_of(stem, &spray->leaves); i < count; i++) {
    shoot leaf = sprout(it, stem, &spray->leaves, i, count);
    trn_dice dice = trn_roll(&it->random);
    /* Some are seen from the side. Those behind are in shade, and those at the tip are young. */
    leaf.width = leaf.length * spray->aspect * (1 - 0.5F * dice.of[0] * dice.of[0]);
    float tone = 0.5F * leaf.depth + 0.25F * (float)i / (float)count + 0.3F * dice.of[1];
    trn_pigment paint = trn_gradient_at(&ramp, tone);
    put(it, leaf, spray->outline, trn_pigment_shade(paint, 0.75F), paint);
  }
}

static void put_flower(sketch *it, shoot stem) {
  enum { PETALS = 9 };
  trn_dice dice = trn_roll(&it->random);
  if (dice.of[0] >= it->spray->flowering) return;
  trn_pigment paint = trn_pigment_of(it->spray->petal_colors[(int)(3 * dice.of[1])], 1);
  trn_pigment heart = trn_pigment_of(0xd8a820, 1);
  shoot petal = along(stem, 1);
  float size = it->spray->petal * (0.65F + 0.5F * dice.of[2]), top = petal.angle;
  for (int i = 0; i <= PETALS; i++) {
    petal.angle = top + (float)i / PETALS;
    /* It is seen aslant. */
    petal.length = size * (1 - 0.45F * fabsf(trn_heading_of((float)i / PETALS).x));
    petal.width = 0.55F * size;
    petal.depth = 2;
    if (i < PETALS) put(it, petal, TRN_DISC, trn_pigment_shade(paint, 0.7F), paint);
  }
  put(it, (shoot){petal.x, petal.y - 0.2F * size, 0, 0.45F * size, 0.6F * size, 0, 3}, TRN_DISC, heart,
      heart);
}

// NOLINTNEXTLINE(misc-no-recursion): there are three orders
static void put_stem(sketch *it, shoot stem, int32_t order) {
  const trn_spray *spray = it->spray;
  trn_gradient ramp = trn_gradient_of(spray->stem_colors, 1);
  trn_pigment paint = trn_gradient_at(&ramp, stem.depth);
  put(it, stem, spray->leaves.spacing ? TRN_STEM : TRN_BLADE, trn_pigment_shade(paint, 0.6F), paint);
  if (order >= spray->bare_orders) put_leaves(it, stem);
  if (order == 0) put_flower(it, stem);
  if (order == 2) return;
  for (int32_t i = 0, count = count_of(stem, &spray->shoots[order]); i < count; i++) {
    shoot own = sprout(it, stem, &spray->shoots[order], i, count);
    own.length *= stem.length;
    own.width = 0.55F * stem.width;
    put_stem(it, own, order + 1);
  }
}

static void put_stems(sketch *it) {
  const trn_spray *spray = it->spray;
  it->random = spray->colors[0];
  for (int32_t i = 0, count = trn_max(spray->stems, 1); i < count; i++) {
    trn_dice dice = trn_roll(&it->random);
    float side = trn_signed(((float)i + 0.5F) / (float)count), stray = count > 1 ? 1 : 0;
    shoot stem = {side * spray->foot / 2,
                  0,
                  spray->fan * (0.6F * side + 0.6F * trn_signed(dice.of[0])),
                  spray->length * (1 - stray * (0.6F * dice.of[1] + 0.2F * side * side)),
                  spray->width * (0.7F + 0.6F * dice.of[2]),
                  spray->bend * (0.4F * side + trn_signed(dice.of[3])),
                  trn_between(0.5F, dice.of[4], stray)};
    put_stem(it, stem, 0);
  }
}

trn_status trn_spray_draw(trn_context *context, const trn_spray *spray, trn_drawn_images *images) {
  trn_mark mark = context->scratch;
  trn_drawing on = {
      {spray->size[0], spray->size[1]}, spray->length / (float)spray->size[1], .is_cut_out = true};
  TRN_TRY(trn_drawing_start(context, &on));
  sketch it = {spray};
  put_stems(&it);
  it.on = &on;
  put_stems(&it);
  TRN_TRY(trn_cut_out_finish(context, &on, images));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
