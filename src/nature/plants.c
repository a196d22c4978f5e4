/* The table of plants. growth.h and spray.h say what its numbers mean. */
#include "nature/growth.h"
#include "nature/materials.h"
#include "nature/spray.h"

typedef struct species {
  const trn_recipe *solid;
  uint32_t solid_color;
  trn_habit habit;
  trn_spray spray;
  trn_heap heap; /* in place of those two */
} species;

enum { SOLID_SIDE = 256 };

// clang-format off
#define TWIG {0x342a20, 0x463a2c, 0x584a38}
#define TUFT(tall, wide) {.stool = 0.32F, .roll = 0.12F, .gloom = 0.28F, .skyward = 3.5F, \
  .cards = {5, 0, (tall), .angle = {0.03F, 0.075F}, .girth = (wide), .segments = 1, .sides = 1}}

static const species SPECIES[] = {
  [TRN_OAK] = {&TRN_FURROWED_BARK, 0x746a58,
    {{{1, 0, 11, .angle = {0.008F, 0.008F}, .rise = {0.8F, 0.8F}, .wander = 0.2F, .girth = 0.44F, .segments = 7, .sides = 10},
      {11, 0.4F, 5.4F, {0.95F, 1, 0.98F, 0.88F, 0.62F}, {0.185F, 0.11F}, {0.2F, 0.7F}, 0.38F, 0.62F, 4, 5},
      {4, 0.3F, 2.5F, {1.1F, 1.1F, 1, 0.9F, 0.75F}, {0.19F, 0.14F}, {0.1F, 0.4F}, 0.35F, 0.55F, 2, 3}},
     0.85F, 0.4F, 0, 0.9F, {0.7F, 0.7F, 0.66F},
     {7, 0.25F, 2, .angle = {0.24F, 0.18F}, .girth = 1.1F, .segments = 1, .sides = 1}, 0.7F, 0, 0.42F, 0.55F, -0.15F, 0.07F},
    {{512, 512}, 1.45F, .bend = 0.05F, .width = 0.016F, .stem_colors = TWIG,
     .shoots = {{0.1F, 0.04F, 0.62F, 0.2F, 0.018F, 0.14F, {0.95F, 1, 0.85F, 0.62F, 0.3F}}, {0.13F, 0.22F, 0.36F, 0.15F, 0.04F, 0.1F}},
     .leaves = {0.055F, 0.3F, 0.135F, 0.17F, 0.07F, 0.1F}, .bare_orders = 1, TRN_LOBED_LEAF, 0.68F, {0x3a5224, 0x567232, 0x7e9446}}},
  [TRN_BIRCH] = {&TRN_BIRCH_BARK, 0xc4c0b6,
    {{{1, 0, 15, .angle = {0.01F, 0.01F}, .rise = {1, 1}, .wander = 0.07F, .girth = 0.19F, .segments = 8, .sides = 8},
      {22, 0.26F, 3.8F, {0.85F, 1, 0.9F, 0.68F, 0.36F}, {0.14F, 0.08F}, {0.5F, -0.9F}, 0.16F, 0.42F, 3, 3},
      {2.4F, 0.3F, 1.7F, .angle = {0.15F, 0.12F}, .rise = {-0.3F, -1.6F}, .wander = 0.2F, .girth = 0.5F, .segments = 1, .sides = 3}},
     0.92F, 0.3F, 0, 1, {0.3F, 0.25F, 0.22F},
     {7, 0.1F, 1.8F, .angle = {0.24F, 0.18F}, .girth = 0.9F, .segments = 1, .sides = 1}, 0.9F, 0, 0.36F, 0.55F, 1.1F, 0.38F},
    {{512, 512}, 1.3F, .bend = 0.05F, .width = 0.008F, .stem_colors = TWIG,
     .shoots = {{0.085F, 0.02F, 0.6F, 0.19F, 0.018F, 0.28F, {1, 1, 0.85F, 0.62F, 0.3F}}, {0.13F, 0.15F, 0.4F, 0.12F, 0.04F, 0.2F}},
     .leaves = {0.042F, 0.15F, 0.078F, 0.16F, 0.07F, 0.08F}, .bare_orders = 1, TRN_LEAF, 0.76F, {0x48622e, 0x66823a, 0x8ca04e}}},
  [TRN_SPRUCE] = {&TRN_SCALY_BARK, 0x6c6050,
    {{{1, 0, 20, .rise = {1, 1}, .wander = 0.012F, .girth = 0.28F, .segments = 5, .sides = 9}},
     0.97F, 0.35F, 0, 0.7F, {0.8F, 0.8F, 0.8F},
     {160, 0.18F, 4.2F, {0.92F, 0.86F, 0.68F, 0.45F, 0.16F}, {0.32F, 0.22F}, {-0.4F, 1.1F}, 0.07F, 0.6F, 3, 2}, 0.36F, 0.36F, 0.34F, 0.55F},
    {{512, 512}, 1.9F, .bend = 0.03F, .width = 0.016F, .stem_colors = TWIG,
     .shoots = {{0.055F, 0.05F, 0.46F, 0.16F, 0.025F, 0.08F, {0.8F, 1, 0.76F, 0.44F, 0.14F}}, {0.055F, 0.12F, 0.26F, 0.13F, 0.025F, 0.05F, {1, 1, 0.9F, 0.7F, 0.5F}}},
     .leaves = {0.0055F, 0, 0.032F, 0.12F, 0.04F}, .bare_orders = 1, TRN_BLADE, 0.22F, {0x304a2c, 0x466438, 0x688444}}},
  [TRN_PINE] = {&TRN_SCALY_BARK, 0x786452,
    {{{1, 0, 17, .angle = {0.008F, 0.008F}, .rise = {0.8F, 0.8F}, .wander = 0.07F, .girth = 0.3F, .segments = 8, .sides = 9},
      {15, 0.52F, 4, {0.85F, 1.05F, 1, 0.8F, 0.42F}, {0.27F, 0.17F}, {-0.2F, 0.7F}, 0.28F, 0.5F, 3, 4},
      {3.4F, 0.5F, 1.3F, .angle = {0.18F, 0.14F}, .rise = {0.5F, 0.8F}, .wander = 0.25F, .girth = 0.55F, .segments = 1, .sides = 3}},
     0.82F, 0.25F, 0, 0.9F, {1.9F, 1.3F, 0.8F},
     {7, 0.35F, 1.6F, .angle = {0.24F, 0.18F}, .girth = 1.1F, .segments = 1, .sides = 1}, 0.5F, 0, 0.4F, 0.6F, -0.3F},
    {{512, 512}, 1.05F, .bend = 0.05F, .width = 0.016F, .stem_colors = {0x443222, 0x5a422c, 0x6c5236},
     .shoots = {{0.07F, 0.05F, 0.62F, 0.19F, 0.018F, 0.18F, {0.95F, 1, 0.85F, 0.62F, 0.3F}}, {0.085F, 0.22F, 0.36F, 0.14F, 0.03F, 0.15F}},
     .leaves = {0.003F, 0.35F, 0.075F, 0.11F, 0.09F}, .bare_orders = 1, TRN_BLADE, 0.085F, {0x304a30, 0x4a663e, 0x728a50}}},
  [TRN_PALM] = {&TRN_PALM_BARK, 0x867864,
    {{{1, 0, 11, .angle = {0.04F, 0.04F}, .rise = {0.1F, 1.6F}, .wander = 0.02F, .girth = 0.2F, .segments = 9, .sides = 9}},
     0.4F, 0.45F, 0, 1.1F, {0.8F, 0.9F, 0.4F},
     {30, 0.95F, 4.8F, {0.85F, 1, 1, 0.95F, 0.7F}, {0.31F, 0.05F}, {-0.7F, -3}, 0.03F, 0.34F, 7, 2}, 0.25F, 0.28F, 0.45F, 0.7F},
    {{256, 512}, 3.6F, .width = 0.06F, .stem_colors = {0x788434, 0x909840, 0xa0a448},
     .leaves = {0.036F, 0.1F, 1, 0.19F, 0.012F, 0.08F, {0.7F, 1, 1, 0.8F, 0.4F}}, .outline = TRN_BLADE, 0.06F, {0x386022, 0x52802c, 0x88a03c}}},
  [TRN_BUSH] = {&TRN_FURROWED_BARK, 0x62584a,
    {{{8, 0, 1.4F, .angle = {0.18F, 0.01F}, .rise = {0.7F, 0.7F}, .wander = 0.25F, .girth = 0.025F, .segments = 2, .sides = 3}},
     0.7F, 0, 0.15F, 0.9F, {1, 1, 1},
     {12, 0.2F, 0.85F, .angle = {0.26F, 0.18F}, .girth = 1, .segments = 1, .sides = 1}, 0.7F, 0, 0.52F, 0.5F},
    {{256, 256}, 0.62F, .bend = 0.08F, .width = 0.008F, .stem_colors = TWIG,
     .shoots = {{0.058F, 0.04F, 0.62F, 0.2F, 0.02F, 0.15F, {0.95F, 1, 0.85F, 0.62F, 0.3F}}, {0.11F, 0.25F, 0.4F, 0.13F, 0.04F, 0.1F}},
     .leaves = {0.026F, 0.2F, 0.072F, 0.15F, 0.05F, 0.1F}, .bare_orders = 1, TRN_LEAF, 0.6F, {0x344c24, 0x4c682e, 0x708640}}},
  [TRN_SAGEBRUSH] = {&TRN_FURROWED_BARK, 0x62584a,
    {{{7, 0, 0.6F, .angle = {0.2F, 0.03F}, .rise = {0.8F, 0.8F}, .wander = 0.35F, .girth = 0.02F, .segments = 2, .sides = 3}},
     0.6F, 0, 0.08F, 0.9F, {1.3F, 1.3F, 1.3F},
     {7, 0.3F, 0.6F, .angle = {0.15F, 0.1F}, .girth = 0.9F, .segments = 1, .sides = 1}, 0.9F, 0, 0.5F, 0.7F},
    {{256, 256}, 0.42F, .bend = 0.1F, .width = 0.007F, .stem_colors = {0x5c5040, 0x786a54, 0x8c8068},
     .shoots = {{0.045F, 0.12F, 0.62F, 0.13F, 0.03F, 0.25F, {1, 1, 0.9F, 0.7F, 0.4F}}, {0.06F, 0.25F, 0.4F, 0.1F, 0.04F, 0.1F}},
     .leaves = {0.011F, 0.3F, 0.027F, 0.11F, 0.05F}, .bare_orders = 1, TRN_DISC, 0.34F, {0x606c4c, 0x848e68, 0xa8ac84}}},
  [TRN_BOULDER] = {&TRN_WEATHERED_STONE, 0x847f76, .heap = {3, 1.15F, 1.35F, 1.8F, {12, 5, 2}}},
  [TRN_GRASS] = {.habit = TUFT(0.36F, 2.1F),
    {{512, 256}, 0.42F, 120, 0.75F, 0.04F, 0.42F, 0.008F, {0x385226, 0x5c7a38, 0x9ca660}}},
  [TRN_DRY_GRASS] = {.habit = TUFT(0.5F, 1.3F),
    {{512, 256}, 0.5F, 80, 0.3F, 0.085F, 0.34F, 0.0065F, {0x747040, 0x988c58, 0xb8ac7c},
     .leaves = {0.008F, 0.86F, 0.02F, 0.06F, 0.02F}, .outline = TRN_DISC, 0.25F, {0x8c7c4c, 0xa89868, 0xc0b488}}},
  [TRN_FLOWERS] = {.habit = TUFT(0.52F, 0.9F),
    {{256, 256}, 0.5F, 8, 0.22F, 0.035F, 0.14F, 0.006F, {0x4c6a2a, 0x5c7c32, 0x70903e},
     .leaves = {0.05F, 0.05F, 0.085F, 0.11F, 0.03F, -0.2F, {1, 1, 0.7F, 0.4F, 0.1F}}, .outline = TRN_LEAF, 0.22F, {0x446428, 0x587a32, 0x70903e},
     0.9F, 0.021F, {0xe4e2d8, 0xdcbc28, 0xdcd8d4}}},
  [TRN_FERN] = {.habit = {.stool = 0.05F, .roll = 0.1F, .fold = 0.1F, .gloom = 0.45F, .skyward = 1.6F,
     .cards = {11, 0, 1, .angle = {0.14F, 0.06F}, .rise = {-0.8F, -2.6F}, .wander = 0.04F, .girth = 0.42F, .segments = 4, .sides = 1}},
    {{256, 512}, 1, .width = 0.008F, .stem_colors = {0x4c5826, 0x5c702c, 0x6c8034},
     .shoots = {{0.022F, 0.16F, 0.24F, 0.23F, 0.006F, 0.12F, {0.75F, 1, 0.8F, 0.48F, 0.08F}}},
     .leaves = {0.0062F, 0.02F, 0.027F, 0.2F, 0.01F, 0.1F, {1, 1, 0.85F, 0.6F, 0.25F}}, .bare_orders = 1, TRN_DISC, 0.42F, {0x425e2a, 0x5c7a36, 0x809848}}},
  [TRN_STONES] = {&TRN_WEATHERED_STONE, 0x847f76, .heap = {2, 0.11F, 0.3F, 0.7F, {4, 2, 2}}},
};
// clang-format on

static trn_status check_kind(trn_context *context, trn_plant_kind kind) {
  if ((size_t)kind < sizeof SPECIES / sizeof *SPECIES) return TRN_OK;
  return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "There is no plant %d.", (int)kind);
}

trn_status trn_plant_grow(trn_context *context, trn_plant_kind kind, uint32_t seed,
                          trn_plant_level levels[TRN_PLANT_LEVELS]) {
  TRN_TRY(check_kind(context, kind));
  const species *own = &SPECIES[kind];
  return own->heap.count ? trn_heap_grow(context, &own->heap, seed, levels)
                         : trn_tree_grow(context, &own->habit, seed, levels);
}

trn_status trn_plant_draw(trn_context *context, trn_plant_kind kind, trn_drawn_images *solid,
                          trn_drawn_images *foliage) {
  TRN_TRY(check_kind(context, kind));
  const species *own = &SPECIES[kind];
  *solid = *foliage = (trn_drawn_images){0};
  float metres = own->heap.count ? SPECIES[TRN_BOULDER].heap.picture_width : own->habit.bark_width;
  if (own->solid)
    TRN_TRY(trn_recipe_draw(context, own->solid, metres, own->solid_color, SOLID_SIDE, true, solid));
  return own->heap.count ? TRN_OK : trn_spray_draw(context, &own->spray, foliage);
}
