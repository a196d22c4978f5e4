/* Stones. Each is a cube that is blown up to the inside of some planes, with its edges worn round. */
#include "nature/growth.h"

enum { PLANES = 22 };

typedef struct stone {
  vec planes[PLANES]; /* each one's normal over its distance */
  vec center, radii, color;
} stone;

static stone stone_of(const trn_heap *heap, int32_t index, uint32_t *random) {
  trn_dice dice = trn_roll(random);
  trn_heading way = trn_heading_of(TRN_GOLDEN_TURN * (float)index + 0.2F * dice.of[0]);
  float radius = heap->radius / (1 + (float)index * (0.6F + 0.8F * dice.of[1])),
        tone = 0.8F + 0.35F * dice.of[2];
  float away = index ? heap->spread * (0.8F + 0.4F * dice.of[3]) : 0;
  stone own = {
      .center = {way.x * away, 0.25F * radius, way.y * away},
      .radii = {radius * (1 + 0.3F * dice.of[4]), radius * (0.65F + 0.2F * dice.of[5]), radius * 0.9F},
      .color = {tone, tone, tone}};
  for (int i = 0; i < PLANES; i++) {
    dice = trn_roll(random);
    float y = 1 - (2 * (float)i + 1) / PLANES, level = sqrtf(1 - y * y);
    way = trn_heading_of(TRN_GOLDEN_TURN * (float)i);
    vec normal = vec_unit(vec_add((vec){way.x * level, y, way.y * level}, vec_rolled(dice.of), 0.3F));
    own.planes[i] = vec_scaled(normal, 1 / (0.78F + 0.34F * dice.of[3]));
  }
  return own;
}

static vec surface_towards(const stone *own, vec way) {
  float sum = 0;
  for (int i = 0; i < PLANES; i++) {
    float power = trn_most(vec_dot(own->planes[i], vec_unit(way)), 0);
    for (int k = 0; k < 5; k++) power *= power;
    sum += power;
  }
  for (int k = 0; k < 5; k++) sum = sqrtf(sum);
  way = vec_scaled(vec_unit(way), 1 / sum);
  return vec_add(own->center, (vec){way.x * own->radii.x, way.y * own->radii.y, way.z * own->radii.z}, 1);
}

static vec normal_towards(const stone *own, vec way, float step) {
  vec right = vec_unit(vec_cross((vec){0.01F, 1, 0.02F}, way)), up = vec_unit(vec_cross(way, right)),
      spans[2];
  for (int i = 0; i < 2; i++) {
    vec aside = i ? up : right;
    spans[i] = vec_add(surface_towards(own, vec_add(way, aside, step)),
                       surface_towards(own, vec_add(way, aside, -step)), -1);
  }
  return vec_unit(vec_cross(spans[0], spans[1]));
}

static void add_stone(trn_model_maker *model, const trn_heap *heap, const stone *own, int32_t cells) {
  /* Each face's outward and upward ways. The one beneath is in the ground, but may show on a slope. */
  static const vec FACES[6][2] = {{{0, 0, 1}, {0, 1, 0}},  {{1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {0, 1, 0}},
                                  {{-1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {0, 0, -1}}, {{0, -1, 0}, {0, 0, 1}}};
  float span = 0.8F * own->radii.x / heap->picture_width;
  for (int face = 0; face < 6; face++) {
    vec right = vec_cross(FACES[face][1], FACES[face][0]);
    for (int32_t i = 0; i < (cells + 1) * (cells + 1); i++) {
      int32_t column = i % (cells + 1), row = i / (cells + 1);
      float u = (float)(2 * column - cells) / (float)cells, v = (float)(2 * row - cells) / (float)cells;
      vec way = vec_add(vec_add(FACES[face][0], right, u), FACES[face][1], v), at = surface_towards(own, way);
      /* It is darker and greener towards the ground. */
      float light = trn_ease(0.2F + 1.3F * at.y / own->radii.y);
      vec color = vec_mix((vec){0.42F, 0.46F, 0.34F}, own->color, light);
      trn_model_add(model, (trn_model_vertex){at,
                                              normal_towards(own, way, 0.7F / (float)cells),
                                              color,
                                              {span * (u + 2 * (float)face), -span * v}});
    }
    trn_model_join(model, cells + 1, cells + 1);
  }
}

trn_status trn_heap_grow(trn_context *context, const trn_heap *heap, uint32_t seed,
                         trn_plant_level levels[TRN_PLANT_LEVELS]) {
  trn_model_maker *model;
  TRN_TRY(TRN_SCRATCH(context, model, 1));
  for (int level = 0; level < TRN_PLANT_LEVELS; level++) {
    uint32_t random = trn_scramble(seed);
    model->vertex_count = model->index_count = 0;
    for (int32_t i = 0; i < heap->count; i++) {
      stone own = stone_of(heap, i, &random);
      add_stone(model, heap, &own, trn_max(heap->cells[level] / (i ? 2 : 1), 2));
    }
    levels[level].solid_triangles = model->index_count / 3;
    TRN_TRY(trn_model_store(context, model, &levels[level].mesh));
  }
  return TRN_OK;
}
