/* Puts batches of points on the ground, keeps those that the rules allow, and gives them their looks. */
#include "scenery/cover_clumps.h"

#include "field/view.h"
#include "noise/sloped.h"
#include "terrane/water.h"

/* Adding it to a float within ±2^22 leaves the nearest whole number in the low bits. */
static const float ROUNDER = 0x1.8p23F;

trn_cover_rules trn_cover_defaults(void) {
  return (trn_cover_rules){.density = NAN,
                           .height_min = -INFINITY,
                           .height_max = INFINITY,
                           .slope_max = 1,
                           .variation = 0.1,
                           .clump_size = 6,
                           .scale = {0.8, 1.2},
                           .color = {1, 1, 1},
                           .on_dry = true};
}

static trn_status check_rules(trn_context *context, const trn_cover_rules *rules, double share) {
  const struct {
    const char *name;
    double value, low, high;
  } ranges[] = {
      {"density", rules->density, 0, 1024},
      {"heightMax", rules->height_max, rules->height_min, INFINITY},
      {"slopeMin", rules->slope_min, 0, 1},
      {"slopeMax", rules->slope_max, rules->slope_min, 1},
      {"variation", rules->variation, 0, 1},
      {"align", rules->align, 0, 1},
      {"offset", rules->offset, -1e13, 1e13},
      {"clumping", rules->clumping, 0, 1},
      {"clumpSize", rules->clump_size, 0.5, 1000},
      {"scale", rules->scale[0], 0, 7.97},
      {"scale", rules->scale[1], rules->scale[0], 7.97},
      {"color", rules->color[0], 0, 2},
      {"color", rules->color[1], 0, 2},
      {"color", rules->color[2], 0, 2},
      {"share", share, 0, 1},
  };
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
    if (ranges[i].value >= ranges[i].low && ranges[i].value <= ranges[i].high) continue;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, ranges[i].name, "must be from %g to %g, but is %g.",
                      ranges[i].low, ranges[i].high, ranges[i].value);
  }
  return TRN_OK;
}

/* ---- The samples under the box ---- */

typedef struct sample {
  float height;  /* normalised; NaN in a hole */
  float fitness; /* as `trn_mix_fitness` */
} sample;

typedef struct plot {
  const trn_cover_ground *ground;
  const trn_cover_rules *rules;
  trn_rect rect;
  sample *samples;
  /* The level of each sample's water, or NaN where its biome is not wanted; NULL if all have `sea`. */
  float *levels, sea;
} plot;

static trn_status load_map(trn_context *context, const plot *on, const char *name, trn_array map,
                           void *values_out) {
  const trn_grid *grid = &on->ground->asset->field.grid;
  void *values = NULL;
  if (map.handle) {
    TRN_TRY(trn_array_expect(context, name, map, trn_grid_samples(grid), 1, "sample"));
    TRN_TRY(trn_scratch(context, trn_rect_samples(on->rect), trn_type_size(map.type), &values));
    context->host.read(context, map, trn_rect_span(on->rect, grid->resolution, 1), values);
  }
  memcpy(values_out, &values, sizeof values);
  return TRN_OK;
}

static float level_of(const plot *on, double own) {
  double level = trn_water_level(own, on->ground->asset->sea_level);
  return level >= 0 || on->ground->is_world ? (float)trn_lesser(trn_greater(level, -1e30), 1e30) : -INFINITY;
}

static trn_status load_levels(trn_context *context, plot *on) {
  const trn_asset *asset = on->ground->asset;
  const trn_cover_rules *rules = on->rules;
  size_t count = trn_rect_samples(on->rect);
  uint8_t *biome = NULL, *wanted = NULL;
  float *water;
  on->sea = level_of(on, -1);
  TRN_TRY(load_map(context, on, "water", asset->water, &water));
  if (rules->biomes.handle) {
    TRN_TRY(trn_array_expect(context, "biomes", rules->biomes, TRN_MAX_BIOMES, 1, "biome"));
    TRN_TRY(trn_array_load(context, rules->biomes, &wanted));
    TRN_TRY(load_map(context, on, "biome", asset->biome, &biome));
  }
  if (!water && !wanted) return TRN_OK;
  TRN_TRY(TRN_SCRATCH(context, on->levels, count));
  for (size_t i = 0; i < count; i++)
    on->levels[i] = wanted && !wanted[biome ? biome[i] : 0] ? NAN : water ? level_of(on, water[i]) : on->sea;
  return TRN_OK;
}

static trn_status load_samples(trn_context *context, plot *on) {
  const trn_asset *asset = on->ground->asset;
  size_t count = trn_rect_samples(on->rect);
  trn_view view;
  TRN_TRY(TRN_SCRATCH(context, on->samples, count));
  TRN_TRY(trn_view_load(context, &asset->field, on->rect, &view));
  sample *to = on->samples;
  for (int32_t z = on->rect.z0; z <= on->rect.z1; z++) {
    for (int32_t x = on->rect.x0; x <= on->rect.x1; x++)
      *to++ = (sample){trn_view_is_hole(&view, x, z) ? NAN : trn_view_height(&view, x, z), 1};
  }
  if (!on->rules->roles.handle) return TRN_OK;
  uint8_t *roles;
  trn_mix *mixes;
  TRN_TRY(trn_array_expect(context, "roles", on->rules->roles, TRN_MAX_SURFACE_LAYERS, 1, "layer"));
  TRN_TRY(trn_array_load(context, on->rules->roles, &roles));
  TRN_TRY(TRN_SCRATCH_ZERO(context, mixes, count));
  if (asset->surface) TRN_TRY(trn_surface_mixes(context, asset->surface, &asset->field, on->rect, mixes));
  for (size_t i = 0; i < count; i++) {
    bool repeats = i > 0 && memcmp(&mixes[i], &mixes[i - 1], sizeof *mixes) == 0;
    on->samples[i].fitness = repeats ? on->samples[i - 1].fitness : trn_mix_fitness(mixes[i], roles);
  }
  return TRN_OK;
}

/* ---- A batch ---- */

/* The ground under four points. */
typedef struct footing {
  uint32_t cell[4]; /* the index of the sample at its north-west */
  v128 across[2];   /* 0 to 1 in that cell */
  v128 height, slope[2];
  v128 looks[2]; /* the first four bytes of the attributes, and the others */
} footing;

TRN_KERNEL void find_cells(const plot *on, const trn_cover_batches *batches, footing *feet) {
  v128 last[2] = {v_f32((float)(on->rect.x1 - on->rect.x0 - 1)),
                  v_f32((float)(on->rect.z1 - on->rect.z0 - 1))};
  v128 samples[2] = {v_f32((float)(1 / (TRN_COVER_CODES * on->ground->step[TRN_X]))),
                     v_f32((float)(1 / (TRN_COVER_CODES * on->ground->step[TRN_Z])))};
  v128 width = v_f32((float)trn_rect_width(on->rect)), whole = v_f32(0x1p23F);
  for (const trn_cover_points *from = batches->points, *end = from + batches->length; from < end;
       from++, feet++) {
    v128 cell[2];
    for (int axis = 0; axis < 2; axis++) {
      v128 along = v_add_f32(from->fraction[axis], v_mul_f32(from->within[axis], samples[axis]));
      cell[axis] =
          v_min_f32(last[axis], v_max_f32(v_zero(), v_add_f32(v_floor_f32(along), from->whole[axis])));
      feet->across[axis] = v_sub_f32(along, v_sub_f32(cell[axis], from->whole[axis]));
    }
    v128 index = v_add_f32(v_mul_f32(cell[TRN_Z], width), cell[TRN_X]);
    v_store(feet->cell, v_xor(v_add_f32(index, whole), whole));
  }
}

/* Of two samples that lie side by side in each of four cells: both heights, and then both fitnesses. */
TRN_INLINE void load_pairs(const sample *row, const uint32_t cell[4], v128 heights[2], v128 fitnesses[2]) {
  v128 a = v_load(row + cell[0]), b = v_load(row + cell[1]), c = v_load(row + cell[2]),
       d = v_load(row + cell[3]);
  v128 west[2] = {v_zip_low32(a, b), v_zip_low32(c, d)}, east[2] = {v_zip_high32(a, b), v_zip_high32(c, d)};
  heights[0] = v_zip_low64(west[0], west[1]);
  heights[1] = v_zip_low64(east[0], east[1]);
  fitnesses[0] = v_zip_high64(west[0], west[1]);
  fitnesses[1] = v_zip_high64(east[0], east[1]);
}

/* A value on the triangles. The corner that a triangle lacks has no part in it, and so may be NaN. */
TRN_INLINE v128 blend(const v128 north[2], const v128 south[2], v128 far, const v128 from_corner[2],
                      v128 slope[2]) {
  slope[TRN_X] = v_select(far, v_sub_f32(south[1], south[0]), v_sub_f32(north[1], north[0]));
  slope[TRN_Z] = v_select(far, v_sub_f32(south[1], north[1]), v_sub_f32(south[0], north[0]));
  return v_add_f32(v_select(far, south[1], north[0]),
                   v_products_f32(slope[TRN_X], from_corner[TRN_X], slope[TRN_Z], from_corner[TRN_Z]));
}

TRN_KERNEL void find_ground(const plot *on, const trn_cover_batches *batches, footing *feet) {
  const sample *north = on->samples, *south = north + trn_rect_width(on->rect);
  v128 one = v_f32(1);
  for (trn_cover_points *to = batches->points, *end = to + batches->length; to < end; to++, feet++) {
    v128 heights[2][2], fitnesses[2][2], unused[2];
    v128 far = v_less_f32(one, v_add_f32(feet->across[TRN_X], feet->across[TRN_Z])), corner = v_and(far, one);
    const v128 from_corner[2] = {v_sub_f32(feet->across[TRN_X], corner),
                                 v_sub_f32(feet->across[TRN_Z], corner)};
    load_pairs(north, feet->cell, heights[0], fitnesses[0]);
    load_pairs(south, feet->cell, heights[1], fitnesses[1]);
    feet->height = blend(heights[0], heights[1], far, from_corner, feet->slope);
    to->fitness = blend(fitnesses[0], fitnesses[1], far, from_corner, unused);
  }
}

/* Water and biomes go by the nearest sample, as a query's answers do. */
TRN_KERNEL void mind_water(const plot *on, const trn_cover_batches *batches, const footing *feet) {
  v128 level = v_f32(on->sea), half = v_f32(0.5F), width = v_u32((uint32_t)trn_rect_width(on->rect));
  v128 dry = v_u32(0 - (uint32_t)on->rules->on_dry), wet = v_u32(0 - (uint32_t)on->rules->on_wet);
  const float *levels = on->levels;
  for (trn_cover_points *to = batches->points, *end = to + batches->length; to < end; to++, feet++) {
    if (levels) {
      v128 at = v_sub32(v_load(feet->cell), v_at_most_f32(half, feet->across[TRN_X]));
      at = v_add32(at, v_and(v_at_most_f32(half, feet->across[TRN_Z]), width));
      level = v_gather32(levels + V_LANE_U32(at, 0), levels + V_LANE_U32(at, 1), levels + V_LANE_U32(at, 2),
                         levels + V_LANE_U32(at, 3));
    }
    to->wanted = v_and(to->wanted, v_or(v_and(dry, v_at_most_f32(level, feet->height)),
                                        v_and(wet, v_less_f32(feet->height, level))));
  }
}

/* The square of the gradient of a slope. */
static float steepness_of(double slope) {
  return slope < 1 ? (float)(1 / ((1 - slope) * (1 - slope)) - 1) : INFINITY;
}

static float narrowed(double value) {
  return (float)trn_lesser(trn_greater(value, -1e38), 1e38);
}

/* Also turns heights into metres, and slopes into gradients. */
TRN_KERNEL void mind_bounds(const plot *on, const trn_cover_batches *batches, footing *feet) {
  const trn_cover_rules *rules = on->rules;
  const trn_grid *grid = &on->ground->asset->field.grid;
  v128 base = v_f32((float)grid->base), height = v_f32((float)grid->height);
  v128 east = v_f32(narrowed(grid->height / on->ground->step[TRN_X]));
  v128 south = v_f32(narrowed(grid->height / on->ground->step[TRN_Z]));
  v128 lowest = v_f32(narrowed(rules->height_min)), highest = v_f32(narrowed(rules->height_max));
  v128 gentlest = v_f32(steepness_of(rules->slope_min)), steepest = v_f32(steepness_of(rules->slope_max));
  for (trn_cover_points *to = batches->points, *end = to + batches->length; to < end; to++, feet++) {
    v128 y = feet->height = v_add_f32(base, v_mul_f32(feet->height, height));
    v128 x = feet->slope[TRN_X] = v_mul_f32(feet->slope[TRN_X], east);
    v128 z = feet->slope[TRN_Z] = v_mul_f32(feet->slope[TRN_Z], south);
    v128 steepness = v_products_f32(x, x, z, z);
    to->wanted = v_and(v_and(to->wanted, v_and(v_at_most_f32(lowest, y), v_at_most_f32(y, highest))),
                       v_and(v_at_most_f32(gentlest, steepness), v_at_most_f32(steepness, steepest)));
  }
}

/* Byte `index` of each word, from 0 to 255. */
TRN_INLINE v128 byte_of(v128 words, int index) {
  return v_i32_to_f32(v_right_u32(v_left32(words, 24 - 8 * index), 24));
}

TRN_INLINE v128 to_byte(v128 value, int index) {
  return v_right_u32(v_left32(v_add_f32(value, v_f32(ROUNDER)), 24), 24 - 8 * index);
}

TRN_KERNEL void dress(const trn_cover_rules *rules, const trn_cover_batches *batches, footing *feet) {
  v128 least = v_f32((float)(32 * rules->scale[0]));
  v128 spread = v_f32((float)(32 * (rules->scale[1] - rules->scale[0]) / 255));
  v128 darkest = v_f32((float)(127.5 * (1 - rules->variation))), shades = v_f32((float)rules->variation);
  v128 red = v_f32((float)rules->color[0]), green = v_f32((float)rules->color[1]);
  v128 blue = v_f32((float)rules->color[2]), most = v_f32(255), yaws = v_u32(0xFF00);
  for (trn_cover_points *to = batches->points, *end = to + batches->length; to < end; to++, feet++) {
    v128 random = to->random, fitness = to->fitness;
    to->wanted = v_and(to->wanted, v_less_f32(byte_of(random, 0), v_affine_f32(fitness, 256, -0.5F)));
    /* Where it thins out, cover is smaller too. */
    v128 scale = v_add_f32(least, v_mul_f32(v_mul_f32(byte_of(random, 2), fitness), spread));
    v128 shade = v_add_f32(darkest, v_mul_f32(byte_of(random, 3), shades));
    feet->looks[0] = v_or(v_or(to_byte(scale, 0), v_and(random, yaws)),
                          v_or(to_byte(v_min_f32(v_mul_f32(shade, red), most), 2),
                               to_byte(v_min_f32(v_mul_f32(shade, green), most), 3)));
    feet->looks[1] = to_byte(v_min_f32(v_mul_f32(shade, blue), most), 0);
  }
}

TRN_KERNEL void tilt(float align, size_t length, footing *feet) {
  v128 one = v_f32(1), upright = v_f32(128), lean = v_f32(-127);
  for (footing *end = feet + length; feet < end; feet++) {
    v128 x = v_scale_f32(feet->slope[TRN_X], align), z = v_scale_f32(feet->slope[TRN_Z], align);
    v128 unit = v_div_f32(lean, v_sqrt_f32(v_add_f32(one, v_products_f32(x, x, z, z))));
    feet->looks[1] = v_or(feet->looks[1], v_or(to_byte(v_add_f32(upright, v_mul_f32(x, unit)), 1),
                                               to_byte(v_add_f32(upright, v_mul_f32(z, unit)), 2)));
  }
}

/* Appends those that are wanted, and returns the new count. It may write one more. */
TRN_KERNEL size_t keep(const trn_cover_batches *batches, const footing *feet, float offset, float *places,
                       uint8_t *attr, size_t count) {
  v128 metres = v_f32(1.0F / TRN_COVER_CODES), lift = v_f32(offset);
  for (const trn_cover_points *from = batches->points, *end = from + batches->length; from < end;
       from++, feet++) {
    uint32_t wanted = v_signs32(from->wanted);
    v128 x = v_mul_f32(from->at[TRN_X], metres), z = v_mul_f32(from->at[TRN_Z], metres);
    v128 y = v_add_f32(feet->height, lift);
    for (int half = 0; half < 2; half++) {
      v128 xy = half ? v_zip_high32(x, y) : v_zip_low32(x, y);
      v128 rest = half ? v_zip_high32(z, from->rank) : v_zip_low32(z, from->rank);
      v128 looks =
          half ? v_zip_high32(feet->looks[0], feet->looks[1]) : v_zip_low32(feet->looks[0], feet->looks[1]);
      v_store(places + TRN_PLACE_STRIDE * count, v_zip_low64(xy, rest));
      v_store64(attr + TRN_ATTR_STRIDE * count, looks);
      count += wanted >> 2 * half & 1;
      v_store(places + TRN_PLACE_STRIDE * count, v_zip_high64(xy, rest));
      v_store64(attr + TRN_ATTR_STRIDE * count, v_zip_high64(looks, looks));
      count += wanted >> (2 * half + 1) & 1;
    }
  }
  return count;
}

/* ---- The whole ---- */

/* Cuts the box to the ground, and finds the samples under it. The rect is empty if no ground is left. */
static trn_status lay_out(trn_context *context, const double metres[4], trn_cover_box *box, plot *on) {
  const trn_cover_ground *ground = on->ground;
  const int32_t *resolution = ground->asset->field.grid.resolution;
  int32_t low[2], high[2];
  on->rect = (trn_rect){0, 0, -1, -1};
  for (int axis = 0; axis < 2; axis++) {
    double codes = ground->step[axis] * TRN_COVER_CODES, first = ground->first[axis];
    double from = (metres[axis] - ground->corner[axis]) * TRN_COVER_CODES;
    double to = (metres[axis + 2] - ground->corner[axis]) * TRN_COVER_CODES;
    box->low[axis] = ceil(trn_greater(from, first * codes));
    box->high[axis] = ceil(trn_lesser(to, (first + resolution[axis] - 1) * codes));
    if (!(box->low[axis] < box->high[axis])) return TRN_OK;
    low[axis] =
        (int32_t)trn_lesser(trn_greater(floor(box->low[axis] / codes) - first, 0), resolution[axis] - 2);
    high[axis] = (int32_t)trn_lesser(floor((box->high[axis] - 1) / codes) + 1 - first, resolution[axis] - 1);
    high[axis] = trn_max(high[axis], low[axis] + 1);
  }
  /* Rounding may put a point into the next cell. */
  on->rect = trn_rect_grow((trn_rect){low[TRN_X], low[TRN_Z], high[TRN_X], high[TRN_Z]}, resolution, 1);
  double side = trn_greater(box->high[TRN_X] - box->low[TRN_X], box->high[TRN_Z] - box->low[TRN_Z]);
  double farthest = trn_greater(fabs(box->low[TRN_X]), fabs(box->low[TRN_Z]));
  if (side <= TRN_MAX_COVER_SIDE * TRN_COVER_CODES && trn_rect_samples(on->rect) <= TRN_MAX_COVER_COUNT &&
      farthest < 0x1p52)
    return TRN_OK;
  return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, "box",
                    "may have %d m of ground along a side, and %d samples, but has %g m and %zu.",
                    TRN_MAX_COVER_SIDE, TRN_MAX_COVER_COUNT, side / TRN_COVER_CODES,
                    trn_rect_samples(on->rect));
}

static trn_status store(trn_context *context, const float *places, const uint8_t *attr,
                        trn_placed_set *cover) {
  TRN_TRY(trn_array_store(context, TRN_F32, places, TRN_PLACE_STRIDE * cover->count, &cover->places));
  return trn_array_store(context, TRN_U8, attr, TRN_ATTR_STRIDE * cover->count, &cover->attr);
}

trn_status trn_cover_make(trn_context *context, const trn_cover_ground *ground, const trn_cover_rules *rules,
                          const double box[4], double share, trn_placed_set *cover) {
  TRN_TRY(trn_field_check(context, &ground->asset->field));
  TRN_TRY(check_rules(context, rules, share));
  plot on = {ground, rules};
  trn_cover_box codes;
  TRN_TRY(lay_out(context, box, &codes, &on));
  *cover = (trn_placed_set){0, {box[TRN_X], box[TRN_Z]}, cover->places, cover->attr};
  if (trn_rect_is_empty(on.rect)) return store(context, NULL, NULL, cover);
  for (int axis = 0; axis < 2; axis++)
    cover->origin[axis] = ground->corner[axis] + codes.low[axis] / TRN_COVER_CODES;
  const double first[2] = {(double)ground->first[TRN_X] + on.rect.x0,
                           (double)ground->first[TRN_Z] + on.rect.z0};
  trn_cover_batches batches;
  trn_clumps clumps = {0};
  footing *feet;
  float *places;
  uint8_t *attr;
  TRN_TRY(trn_cover_batches_begin(context, rules, codes, share, ground->step, first, &batches));
  if (rules->clumping > 0) TRN_TRY(trn_clumps_make(context, rules, codes, &clumps));
  TRN_TRY(load_samples(context, &on));
  TRN_TRY(load_levels(context, &on));
  TRN_TRY(TRN_SCRATCH(context, feet, batches.length));
  TRN_TRY(TRN_SCRATCH(context, places, TRN_PLACE_STRIDE * (batches.most + 1)));
  TRN_TRY(TRN_SCRATCH(context, attr, TRN_ATTR_STRIDE * (batches.most + 1)));
  while (trn_cover_batches_next(&batches)) {
    find_cells(&on, &batches, feet);
    find_ground(&on, &batches, feet);
    mind_water(&on, &batches, feet);
    mind_bounds(&on, &batches, feet);
    if (rules->clumping > 0) trn_clumps_thin(&clumps, &batches);
    dress(rules, &batches, feet);
    tilt((float)rules->align, batches.length, feet);
    cover->count = keep(&batches, feet, (float)rules->offset, places, attr, cover->count);
  }
  return store(context, places, attr, cover);
}
