/* Trees, and all else that has stems or leaves. One skeleton of limbs and cards is grown, and each level of
 * detail is a mesh of it. */
#include "nature/growth.h"

enum { MOST_SEGMENTS = 10, MOST_LIMBS = 768 };

/* A limb of wood, or the middle line of a card. */
typedef struct limb {
  vec points[MOST_SEGMENTS + 1];
  int32_t segments, order;
  float length, vigour; /* the second is its length over its order's */
  float radii[2];
  vec middle, side; /* of a card */
  float tone;
} limb;

typedef struct skeleton {
  const trn_habit *habit;
  uint32_t random;
  limb wood[MOST_LIMBS], cards[MOST_LIMBS];
  int32_t wood_count, card_count;

  float shelter[2]; /* the least and the most that a card has */
} skeleton;

static vec point_on(const limb *own, float at) {
  int32_t segment = trn_clamp((int32_t)(at * (float)own->segments), 0, own->segments - 1);
  return vec_mix(own->points[segment], own->points[segment + 1], at * (float)own->segments - (float)segment);
}

static vec direction_on(const limb *own, float at) {
  float half = 0.5F / (float)own->segments;
  return vec_unit(vec_add(point_on(own, at + half), point_on(own, at - half), -1));
}

/* A unit vector square to `axis`, so many turns round it. */
static vec round_about(vec axis, float turns) {
  vec first = vec_unit(vec_cross(axis, fabsf(axis.y) < 0.9F ? VEC_UP : (vec){1, 0, 0}));
  trn_heading to = trn_heading_of(turns);
  return vec_add(vec_scaled(first, to.x), vec_cross(axis, first), to.y);
}

static limb extend(skeleton *tree, const trn_order *order, vec from, vec direction, float vigour) {
  limb own = {{from}, order->segments, .length = order->length * vigour, .vigour = vigour};
  float share = 1 / (float)own.segments;
  for (int32_t i = 0; i < own.segments; i++) {
    own.points[i + 1] = vec_add(own.points[i], direction, own.length * share);
    trn_dice dice = trn_roll(&tree->random);
    direction.y += share * trn_between(order->rise[0], order->rise[1], (float)(i + 1) * share);
    direction = vec_unit(vec_add(direction, vec_rolled(dice.of), order->wander));
  }
  return own;
}

static void add_card(skeleton *tree, limb card) {
  trn_dice dice = trn_roll(&tree->random);
  vec direction = direction_on(&card, 0.5F);
  vec facing = vec_mix(VEC_UP, vec_rolled(dice.of), tree->habit->roll);
  card.side = vec_scaled(vec_unit(vec_cross(direction, facing)), card.length * tree->habit->cards.girth / 2);
  card.tone = trn_signed(dice.of[3]);
  if (tree->card_count == MOST_LIMBS) return;
  card.middle = point_on(&card, 0.6F);
  tree->cards[tree->card_count++] = card;
}

/* Grows the limbs of one order on a parent, or on the ground if there is none. */
// NOLINTNEXTLINE(misc-no-recursion): there are three orders, and the cards
static void branch(skeleton *tree, const limb *parent, int32_t depth) {
  const trn_habit *habit = tree->habit;
  bool is_wood = depth < TRN_ORDERS && habit->wood[depth].count > 0;
  const trn_order *order = is_wood ? &habit->wood[depth] : &habit->cards;
  float vigour = parent ? parent->vigour : 1, start = trn_roll(&tree->random).of[0];
  int32_t count = trn_max((int32_t)(order->count * vigour + 0.5F), 1);
  for (int32_t i = 0; i < count; i++) {
    trn_dice dice = trn_roll(&tree->random);
    float place = ((float)i + dice.of[0]) / (float)count, at = trn_between(order->from, 1, place);
    vec axis = parent ? direction_on(parent, at) : VEC_UP;
    vec out = round_about(axis, start + TRN_GOLDEN_TURN * (float)i + 0.1F * dice.of[1]);
    trn_heading lean =
        trn_heading_of(trn_between(order->angle[0], order->angle[1], place) * (0.85F + 0.3F * dice.of[2]));
    vec from = parent ? point_on(parent, at) : vec_add((vec){0}, out, habit->stool * dice.of[3]);
    float own_vigour =
        trn_curve_at(order->profile, place) * (1 + (count > 1 ? 0.22F : 0.08F) * trn_signed(dice.of[4]));
    vec direction =
        vec_add(vec_add(vec_scaled(axis, lean.x), out, lean.y), VEC_UP, is_wood ? 0 : -habit->weeping);
    limb own = extend(tree, order, from, vec_unit(direction),
                      own_vigour * (is_wood ? vigour : trn_between(vigour, 1, 0.7F)));
    if (!is_wood) {
      add_card(tree, own);
      continue;
    }
    own.order = depth;
    own.radii[0] = order->girth * (parent ? trn_between(parent->radii[0], parent->radii[1], at) : 1);
    own.radii[1] = own.radii[0] * (parent ? 0.2F : 1 - habit->taper);
    if (tree->wood_count < MOST_LIMBS) tree->wood[tree->wood_count++] = own;
    branch(tree, &own, depth + 1);
    if (habit->cards.sides == 1 || !parent)
      add_card(tree, extend(tree, &habit->cards, point_on(&own, 0.97F), direction_on(&own, 1),
                            trn_curve_at(habit->cards.profile, 1)));
  }
}

/* How much foliage stands round a point, and most of all over it; and the way out of that foliage. */
typedef struct shelter {
  float amount;
  vec out;
} shelter;

static shelter shelter_at(const skeleton *tree, vec at) {
  shelter all = {0};
  float softness = 0.16F * tree->habit->cards.length * tree->habit->cards.length;
  for (int32_t i = 0; i < tree->card_count; i++) {
    vec away = vec_add(at, tree->cards[i].middle, -1);
    float near = 1 / (vec_dot(away, away) + softness), amount = tree->cards[i].vigour * near;
    away = vec_scaled(away, sqrtf(near));
    all.amount += amount * (1 - 0.8F * away.y);
    all.out = vec_add(all.out, away, amount);
  }
  all.out = vec_scaled(all.out, 1 / all.amount);
  return all;
}

static float light_of(const skeleton *tree, shelter own) {
  float share = (own.amount - tree->shelter[0]) / (tree->shelter[1] - tree->shelter[0]);
  return 1 - tree->habit->gloom * trn_saturate(share);
}

/* Puts next the card that is farthest from those before it, so that any first few are spread over the crown.
 */
static void spread_cards(skeleton *tree) {
  float gaps[MOST_LIMBS];
  for (int32_t i = 0; i < tree->card_count; i++) gaps[i] = INFINITY;
  for (int32_t done = 1; done < tree->card_count; done++) {
    int32_t next = done;
    for (int32_t i = done; i < tree->card_count; i++) {
      vec apart = vec_add(tree->cards[i].middle, tree->cards[done - 1].middle, -1);
      gaps[i] = trn_least(gaps[i], vec_dot(apart, apart) / (tree->cards[i].length * tree->cards[i].length));
      if (gaps[i] > gaps[next]) next = i;
    }
    limb chosen = tree->cards[next];
    tree->cards[next] = tree->cards[done];
    tree->cards[done] = chosen;
    gaps[next] = gaps[done];
  }
}

/* Fewer cards are made larger, so that the crown stays as full. */
typedef struct thinning {
  float share, growth;
} thinning;

/* What each level keeps: shares of the segments and the sides, the limbs that have a share of the trunk's
 * girth, and some of the cards, if they are flat and if they are folded. */
static const struct {
  float segments, sides, least_girth;
  thinning cards[2];
} LEVELS[TRN_PLANT_LEVELS] = {{1, 1, 0, {{1, 1}, {1, 1}}},
                              {0.5F, 0.55F, 0.14F, {{0.46F, 1.45F}, {0.58F, 1.55F}}},
                              {0.3F, 0.3F, 0.36F, {{0.24F, 1.95F}, {0.42F, 2.1F}}}};

static int32_t fewer(int32_t count, float share, int32_t least) {
  return trn_max((int32_t)((float)count * share + 0.5F), least);
}

static void add_tube(trn_model_maker *model, const skeleton *tree, const limb *own, int level) {
  const trn_habit *habit = tree->habit;
  int32_t sides = fewer(habit->wood[own->order].sides, LEVELS[level].sides, 3);
  int32_t segments = fewer(own->segments, LEVELS[level].segments, 1);
  /* A trunk has two more rings: one under the ground, and one where its roots have drawn in. */
  int32_t roots = own->order == 0 && habit->flare > 0 ? 2 : 0;
  float girth = (float)TRN_TURN * own->radii[0],
        wraps = trn_most(floorf(girth / habit->bark_width + 0.5F), 1);
  vec across = round_about(direction_on(own, 0), 0);
  for (int32_t ring = 0; ring <= segments + roots; ring++) {
    float at = ring > roots ? (float)(ring - roots) / (float)segments
               : roots      ? 0.6F * (float)(ring - 1) / own->length
                            : 0;
    vec center = point_on(own, at), direction = direction_on(own, at);
    across = vec_unit(vec_add(across, direction, -vec_dot(across, direction)));
    float radius = trn_between(own->radii[0], own->radii[1], at),
          flare = ring < roots ? habit->flare * (float)(3 - 2 * ring) : 0;
    float up = at * own->length / habit->bark_width;
    float thinness = trn_saturate(1 - radius / habit->wood[0].girth);
    vec tint = vec_mix((vec){1, 1, 1}, habit->thin_tint, thinness * thinness);
    tint = vec_scaled(tint, trn_between(light_of(tree, shelter_at(tree, center)), 1, 0.3F) *
                                (flare > 0 ? 0.75F : 1));
    for (int32_t i = 0; i <= sides; i++) {
      trn_heading to = trn_heading_of((float)i / (float)sides);
      vec out = vec_add(vec_scaled(across, to.x), vec_cross(direction, across), to.y);
      float root = flare * (0.3F + trn_unit_of(tree->random + (uint32_t)(i % sides)));
      trn_model_add(model, (trn_model_vertex){vec_add(center, out, radius * (1 + root)),
                                              vec_add(out, VEC_UP, root),
                                              tint,
                                              {wraps * (float)i / (float)sides + habit->twist * up, -up}});
    }
  }
  trn_model_join(model, sides + 1, segments + roots + 1);
}

static void add_sheet(trn_model_maker *model, const skeleton *tree, const limb *card, int level,
                      float growth) {
  const trn_habit *habit = tree->habit;
  int32_t sides = habit->cards.sides;
  int32_t segments = fewer(card->segments, LEVELS[level].segments, 1);
  /* A card grows back into the crown, and a frond only sideways, so the outline stays. */
  float longer = sides == 1 && tree->wood_count > 0 ? growth : 1;
  vec anchor =
      vec_add(point_on(card, 0.7F), vec_unit(shelter_at(tree, card->middle).out), 0.4F * card->length);
  for (int32_t row = 0; row <= segments; row++) {
    float at = (float)row / (float)segments;
    vec middle = vec_mix(anchor, point_on(card, at), longer),
        face = vec_cross(card->side, direction_on(card, at));
    for (int32_t i = 0; i <= sides; i++) {
      float across = trn_signed((float)i / (float)sides);
      vec position = vec_add(vec_add(middle, card->side, across * growth), face,
                             -2 * habit->fold * fabsf(across) * growth);
      shelter own = shelter_at(tree, vec_mix(position, middle, 1 - 1 / growth));
      vec normal = vec_add(vec_add(vec_unit(own.out), VEC_UP, habit->skyward), vec_unit(face),
                           vec_dot(face, own.out) > 0 ? 0.3F : -0.3F);
      float light = light_of(tree, own) * (1 + 0.1F * card->tone);
      /* Leaves in the sun are yellower. */
      vec color = {light * (0.86F + 0.2F * light + 0.05F * card->tone), light,
                   light * (1.2F - 0.25F * light)};
      trn_model_add(model,
                    (trn_model_vertex){
                        position, normal, color, {0.5F + (card->tone < 0 ? -0.5F : 0.5F) * across, 1 - at}});
    }
  }
  trn_model_join(model, sides + 1, segments + 1);
}

static trn_status make_level(trn_context *context, const skeleton *tree, int level, trn_model_maker *model,
                             trn_plant_level *made) {
  model->vertex_count = model->index_count = 0;
  for (const limb *own = tree->wood; own < tree->wood + tree->wood_count; own++) {
    if (own->radii[0] >= LEVELS[level].least_girth * tree->habit->wood[0].girth)
      add_tube(model, tree, own, level);
  }
  made->solid_triangles = model->index_count / 3;
  /* Of few cards, each is part of the outline. */
  thinning kept = LEVELS[tree->card_count > 40 ? level : 0].cards[tree->habit->cards.sides - 1];
  for (int32_t i = 0; i < fewer(tree->card_count, kept.share, 1); i++)
    add_sheet(model, tree, &tree->cards[i], level, kept.growth);
  return trn_model_store(context, model, &made->mesh);
}

trn_status trn_tree_grow(trn_context *context, const trn_habit *habit, uint32_t seed,
                         trn_plant_level levels[TRN_PLANT_LEVELS]) {
  skeleton *tree;
  trn_model_maker *model;
  TRN_TRY(TRN_SCRATCH_ZERO(context, tree, 1));
  TRN_TRY(TRN_SCRATCH(context, model, 1));
  tree->habit = habit;
  tree->random = trn_scramble(seed);
  branch(tree, NULL, 0);
  spread_cards(tree);
  tree->shelter[0] = INFINITY;
  for (int32_t i = 0; i < 3 * tree->card_count; i++) {
    float amount = shelter_at(tree, point_on(&tree->cards[i / 3], (float)(i % 3) / 2)).amount;
    tree->shelter[0] = trn_least(tree->shelter[0], amount);
    tree->shelter[1] = trn_most(tree->shelter[1], amount);
  }
  for (int level = 0; level < TRN_PLANT_LEVELS; level++)
    TRN_TRY(make_level(context, tree, level, model, &levels[level]));
  return TRN_OK;
}
