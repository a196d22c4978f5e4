/* The recipes of the ground materials, and of bark and stone. Lengths are metres. */
#include "nature/materials.h"

// clang-format off
#define STONES TRN_STONES_STREWN
#define STROKES TRN_STROKES_STREWN
#define SOIL {0x2e2318, 0x453524, 0x584630}
#define GREYS {0x6a6864, 0x8c877e, 0xa89a86}
#define TWIGS {0x33281e, 0x54432f, 0x7a6c58}
#define STRAW {0x857044, 0xab975e, 0xc8b884}
#define GREENS {0x3c5c22, 0x587a2c, 0x7c9440}
#define GRAIN(lift, tone) {TRN_MOTTLE, .cells = {256}, .gain = 0.8F, .relief = (lift), .shade = (tone)}

static const trn_recipe RECIPES[] = {
  [TRN_OF_GRASS] = {0.45F, 0.3F, TRN_STEPS(
    {TRN_WASH, {0x2c2a16, 0x33381a, 0x46402a}, 1, {16}},
    {TRN_MOTTLE, .cells = {8}, .relief = 0.008F},
    {STROKES, STRAW, 0.9F, .density = 900, .size = {0.06F, 0.16F}, .aspect = 0.03F, .relief = 0.06F, .bend = 0.2F, .shade = 0.4F},
    {STROKES, GREENS, 1, {8}, .density = 900, .size = {0.045F, 0.1F}, .aspect = 0.075F, .relief = 0.4F, .bend = 0.35F, .shade = 0.25F, .tuft = 9},
    {STROKES, {0x42642c, 0x527634, 0x6a8a42}, 0.9F, {8}, .level = 1.1F, .fade = 0.8F, .density = 2500, .size = {0.012F, 0.02F}, .aspect = 0.95F, .relief = 0.4F, .shade = 0.2F, .outline = TRN_DISC},
    {STROKES, {0x4a6c28, 0x6a8a36, 0x94a250}, 0.95F, {8}, .fade = 2, .density = 110, .size = {0.09F, 0.19F}, .aspect = 0.045F, .relief = 0.25F, .bend = 0.4F, .shade = 0.2F, .tuft = 12},
    {STROKES, STRAW, 0.9F, {8}, .level = 0.5F, .fade = 2, .density = 160, .size = {0.06F, 0.16F}, .aspect = 0.025F, .relief = 0.08F, .bend = 0.3F, .shade = 0.2F})},
  [TRN_OF_DRY_GRASS] = {0.45F, 0.35F, TRN_STEPS(
    {TRN_WASH, {0x54442c, 0x6c583a, 0x80694a}, 1, {16}, 0.8F},
    {TRN_MOTTLE, .cells = {8}, .relief = 0.008F},
    {STONES, GREYS, 0.9F, .density = 120, .size = {0.01F, 0.04F}, .aspect = 0.8F, .relief = 0.3F, .is_broken = true},
    {STROKES, STRAW, 0.9F, {8}, .level = -0.8F, .fade = 2, .density = 2200, .size = {0.05F, 0.16F}, .aspect = 0.035F, .relief = 0.08F, .bend = 0.25F, .shade = 0.35F},
    {STROKES, {0x5c6430, 0x767a3c, 0x94904c}, 0.85F, {8}, .fade = 2, .density = 260, .size = {0.04F, 0.1F}, .aspect = 0.06F, .relief = 0.4F, .bend = 0.3F, .shade = 0.2F, .tuft = 9},
    {STROKES, STRAW, 0.95F, {8}, .fade = 2, .density = 130, .size = {0.09F, 0.22F}, .aspect = 0.032F, .relief = 0.25F, .bend = 0.4F, .shade = 0.2F, .tuft = 18})},
  [TRN_OF_FOREST_FLOOR] = {0.9F, 0.7F, TRN_STEPS(
    {TRN_WASH, SOIL, 1, {16}, 0.8F},
    {TRN_MOTTLE, .cells = {8}, .relief = 0.01F},
    {STROKES, {0x3e3020, 0x56442a, 0x6a5636}, 1, .density = 1300, .size = {0.035F, 0.09F}, .aspect = 0.55F, .relief = 0.1F, .bend = 0.15F, .shade = 0.3F, .outline = TRN_LEAF},
    {STROKES, {0x384c1c, 0x506626, 0x6c7c30}, 0.95F, {4}, 0.75F, .level = 0.4F, .fade = 0.9F, .density = 2600, .size = {0.012F, 0.026F}, .aspect = 0.25F, .relief = 0.6F, .shade = 0.3F, .tuft = 6},
    {STROKES, TWIGS, 0.9F, .density = 22, .size = {0.12F, 0.5F}, .aspect = 0.035F, .relief = 0.05F, .bend = 0.15F, .outline = TRN_STEM},
    {STROKES, {0x523a22, 0x74542e, 0x8e7448}, 0.95F, {8}, .fade = 3, .density = 330, .size = {0.07F, 0.13F}, .aspect = 0.58F, .relief = 0.14F, .bend = 0.15F, .shade = 0.3F, .outline = TRN_LOBED_LEAF},
    {STROKES, {0x644426, 0x86683a, 0x80803c}, 0.9F, .density = 70, .size = {0.05F, 0.09F}, .aspect = 0.6F, .relief = 0.2F, .bend = 0.15F, .shade = 0.25F, .outline = TRN_LEAF},
    {STROKES, GREENS, 0.6F, {8}, .level = 0.6F, .fade = 1.5F, .density = 22, .size = {0.035F, 0.07F}, .aspect = 0.5F, .relief = 0.5F, .shade = 0.2F, .outline = TRN_LEAF, .tuft = 6},
    GRAIN(0.0003F, 0.1F))},
  [TRN_OF_NEEDLES] = {0.8F, 0.55F, TRN_STEPS(
    {TRN_WASH, {0x2a2016, 0x3e2e1e, 0x503c26}, 1, {16}, 0.8F},
    {TRN_MOTTLE, .cells = {8}, .relief = 0.012F},
    {STROKES, {0x4a3624, 0x6c4e30, 0x8a6c48}, 1, {8}, .density = 9000, .size = {0.04F, 0.075F}, .aspect = 0.055F, .relief = 0.12F, .bend = 0.1F, .shade = 0.35F},
    {STROKES, {0x2c4018, 0x485e20, 0x66782c}, 0.95F, {4}, 0.75F, .level = 0.55F, .fade = 0.8F, .density = 3500, .size = {0.012F, 0.026F}, .aspect = 0.25F, .relief = 0.7F, .shade = 0.3F, .tuft = 6},
    {STROKES, TWIGS, 0.9F, .density = 30, .size = {0.07F, 0.5F}, .aspect = 0.024F, .relief = 0.04F, .bend = 0.15F, .outline = TRN_STEM},
    {STONES, {0x3c2a1c, 0x523a26, 0x6a5038}, 0.85F, .density = 7, .size = {0.05F, 0.09F}, .aspect = 0.45F, .relief = 0.3F},
    {STROKES, {0x7a5430, 0x966c3c, 0xa88a58}, 0.95F, {8}, .fade = 3, .density = 1400, .size = {0.045F, 0.075F}, .aspect = 0.045F, .relief = 0.1F, .bend = 0.1F, .shade = 0.2F},
    GRAIN(0.0004F, 0.1F))},
  [TRN_OF_MOSS] = {0.6F, 0.7F, TRN_STEPS(
    {TRN_WASH, {0x2c3612, 0x384418, 0x48441e}, 1, {16}},
    {TRN_MOTTLE, .cells = {8}, .gain = 0.5F, .relief = 0.012F},
    {STONES, {0x344416, 0x40541a, 0x506020}, 1, .density = 420, .size = {0.05F, 0.2F}, .aspect = 0.85F, .relief = 0.11F, .sunk = 0.2F},
    {TRN_WARP, .cells = {16}, .relief = 0.012F},
    {STROKES, {0x3c541c, 0x587424, 0x849034}, 0.95F, {8}, .density = 7000, .size = {0.011F, 0.022F}, .aspect = 0.26F, .relief = 0.3F, .shade = 0.25F, .tuft = 6},
    {TRN_WASH, {0x5c4e28, 0x6c6828, 0x80882e}, 1, {8}, 0.75F, .level = 0.8F, .fade = 2, .sheer = 0.55F},
    {STROKES, {0x54402a, 0x7a5a34, 0x96784a}, 0.85F, .density = 110, .size = {0.04F, 0.12F}, .aspect = 0.035F, .relief = 0.1F, .bend = 0.1F})},
  [TRN_OF_DIRT] = {0.9F, 0.9F, TRN_STEPS(
    {TRN_WASH, {0x624c36, 0x725a40, 0x82694c}, 0.95F, {4}, 0.8F},
    {TRN_MOTTLE, .cells = {8}, .gain = 0.62F, .relief = 0.008F, .shade = 0.05F},
    {STONES, {0x644e38, 0x765e44, 0x866e50}, 0.95F, {8}, .fade = 2.5F, .density = 2600, .size = {0.014F, 0.08F}, .aspect = 0.8F, .relief = 0.3F, .sunk = 0.3F},
    {TRN_WARP, .cells = {64}, .gain = 0.7F, .relief = 0.003F},
    {STONES, {0x686054, 0x887a66, 0xa09078}, 0.8F, {8}, .fade = 3, .density = 260, .size = {0.016F, 0.085F}, .aspect = 0.72F, .relief = 0.3F, .shade = 0.2F, .sunk = 0.3F, .is_broken = true},
    {STROKES, {0x4a3a28, 0x806c48, 0xa08e62}, 0.9F, .density = 26, .size = {0.03F, 0.14F}, .aspect = 0.035F, .relief = 0.05F, .bend = 0.3F},
    GRAIN(0.0005F, 0.09F))},
  [TRN_OF_MUD] = {0.8F, 1, TRN_STEPS(
    {TRN_WASH, {0x463624, 0x54422e, 0x625038}, 0.6F, {4}, 0.75F},
    {TRN_MOTTLE, .cells = {8}, .gain = 0.5F, .relief = 0.014F},
    {STONES, {0x483826, 0x564430, 0x645038}, 0.65F, {8}, .fade = 2, .density = 420, .size = {0.025F, 0.2F}, .aspect = 0.6F, .relief = 0.14F, .sunk = 0.3F},
    {TRN_WARP, .cells = {16}, .relief = 0.016F},
    {STONES, {0x544c40, 0x6a5e4e, 0x7c705c}, 0.55F, .density = 40, .size = {0.012F, 0.05F}, .aspect = 0.7F, .relief = 0.3F, .sunk = 0.3F},
    {STROKES, {0x4a3e26, 0x6c5e38, 0x84784a}, 0.7F, .density = 20, .size = {0.05F, 0.16F}, .aspect = 0.03F, .relief = 0.04F, .bend = 0.3F},
    GRAIN(0.0004F, 0.06F),
    {TRN_FLOOD, {0x382c1e, 0x3c3022, 0x403424}, 0.3F, .level = -0.75F, .fade = 0.7F, .sheer = 0.15F})},
  [TRN_OF_CRACKED_EARTH] = {0.7F, 0.9F, TRN_STEPS(
    {TRN_WASH, {0xa88660, 0xb8966c, 0xc4a67e}, 0.95F, {4}, 0.75F},
    {TRN_CRACKS, {0xa88660, 0xb8966c, 0xc8aa82}, 0.95F, {8}, .level = -1.2F, .fade = 3, .density = 17, .size = {0.014F, 0.012F}, .relief = 0.012F, .bend = 0.25F, .shade = 0.55F, .sheer = 0.7F},
    {TRN_CRACKS, .cells = {16}, .level = 0.2F, .fade = 2, .density = 90, .size = {0.004F, 0.006F}, .relief = 0.003F, .bend = 0.2F, .shade = 0.4F, .sheer = 1},
    {TRN_WARP, .cells = {16}, .gain = 0.62F, .relief = 0.011F},
    {TRN_MOTTLE, .cells = {16}, .relief = 0.002F, .shade = 0.04F},
    {STONES, {0x86705a, 0xa48c6c, 0xc0a888}, 0.9F, {8}, .fade = 2, .density = 160, .size = {0.008F, 0.04F}, .aspect = 0.75F, .relief = 0.3F, .is_broken = true},
    GRAIN(0.0003F, 0.05F))},
  [TRN_OF_SAND] = {0.5F, 1, TRN_STEPS(
    {TRN_WASH, {0xc6b28a, 0xd0be96, 0xd8c8a2}, 0.9F, {4}, 0.7F},
    {TRN_MOTTLE, .cells = {4}, .gain = 0.45F, .relief = 0.012F},
    {TRN_RIPPLES, .cells = {8}, .gain = 0.35F, .density = 7, .relief = 0.0042F, .bend = 0.42F, .shade = 0.035F},
    {STONES, {0x8c8270, 0xb8aa90, 0xece4d4}, 0.7F, .level = 0.8F, .fade = 2, .density = 150, .size = {0.006F, 0.028F}, .aspect = 0.7F, .relief = 0.22F},
    GRAIN(0.00025F, 0.06F))},
  [TRN_OF_GRAVEL] = {0.8F, 0.7F, TRN_STEPS(
    {TRN_WASH, {0x50483c, 0x645a4c, 0x766c5c}, 1, {16}, 0.8F},
    {TRN_MOTTLE, .cells = {8}, .relief = 0.005F},
    {STONES, GREYS, 0.85F, .density = 9000, .size = {0.016F, 0.032F}, .aspect = 0.75F, .relief = 0.35F, .shade = 0.3F, .is_broken = true},
    {STONES, GREYS, 0.8F, {8}, .level = -1.5F, .fade = 3, .density = 3000, .size = {0.032F, 0.07F}, .aspect = 0.72F, .relief = 0.33F, .shade = 0.35F, .is_broken = true, .is_spaced = true},
    GRAIN(0.0003F, 0.07F))},
  [TRN_OF_PEBBLES] = {0.9F, 0.9F, TRN_STEPS(
    {TRN_WASH, {0x5c5242, 0x706450, 0x847860}, 0.9F, {16}, 0.8F},
    {STONES, {0x5c5e60, 0x88847c, 0xa8967c}, 0.65F, .density = 2400, .size = {0.018F, 0.05F}, .aspect = 0.75F, .relief = 0.25F, .shade = 0.35F},
    {STONES, {0x666869, 0x908c84, 0xb4a28a}, 0.6F, .density = 900, .size = {0.05F, 0.13F}, .aspect = 0.72F, .relief = 0.26F, .shade = 0.4F, .is_spaced = true},
    {STONES, {0x707274, 0x9a968e, 0xbcac98}, 0.6F, .density = 32, .size = {0.08F, 0.2F}, .aspect = 0.72F, .relief = 0.28F, .shade = 0.35F, .is_spaced = true},
    {TRN_MOTTLE, .cells = {32}, .gain = 0.85F, .relief = 0.0003F, .shade = 0.11F})},
  [TRN_OF_SCREE] = {0.9F, 0.9F, TRN_STEPS(
    {TRN_WASH, {0x4c4840, 0x605a50, 0x746c60}, 1, {16}, 0.8F},
    {TRN_MOTTLE, .cells = {4}, .relief = 0.02F},
    {STONES, {0x706e6a, 0x88847c, 0x9c9282}, 0.9F, .density = 1300, .size = {0.045F, 0.11F}, .aspect = 0.65F, .relief = 0.28F, .shade = 0.25F, .is_broken = true},
    {STONES, {0x72706e, 0x8c8880, 0xa09684}, 0.85F, .level = -1, .fade = 2.5F, .density = 260, .size = {0.13F, 0.36F}, .aspect = 0.62F, .relief = 0.26F, .shade = 0.25F, .is_broken = true, .is_spaced = true},
    {STONES, {0x767472, 0x908c84, 0xa09888}, 0.85F, .density = 2.5F, .size = {0.28F, 0.65F}, .aspect = 0.68F, .relief = 0.26F, .shade = 0.15F, .is_broken = true, .is_spaced = true},
    {TRN_WARP, .cells = {32}, .relief = 0.004F},
    {TRN_MOTTLE, .cells = {32}, .gain = 0.8F, .relief = 0.0016F, .shade = 0.12F})},
  [TRN_OF_ROCK] = {0.9F, 1, TRN_STEPS(
    {TRN_WASH, {0x605c56, 0x706a62, 0x80786c}, 0.85F},
    {STONES, {0x706e6c, 0x7e7a74, 0x8c8478}, 0.85F, .density = 5, .size = {0.9F, 3}, .aspect = 0.55F, .aim = 0.07F, .spread = 0.07F, .relief = 0.11F, .shade = 0.08F, .sunk = 0.15F, .is_broken = true},
    {TRN_CRACKS, .cells = {8}, .level = 0.6F, .fade = 1.6F, .density = 2.5F, .aspect = 0.5F, .size = {0.014F, 0.03F}, .relief = 0.025F, .bend = 1.2F, .shade = 0.5F, .sheer = 1},
    {TRN_CRACKS, .cells = {16}, .level = 1.4F, .fade = 1.5F, .density = 26, .aspect = 0.5F, .size = {0.006F, 0.012F}, .relief = 0.008F, .bend = 1.3F, .shade = 0.3F, .sheer = 1},
    {TRN_WARP, .cells = {8}, .gain = 0.6F, .relief = 0.04F},
    {TRN_MOTTLE, .cells = {16}, .gain = 0.68F, .relief = 0.006F, .shade = 0.1F},
    {TRN_WASH, {0x6a6050, 0x7c705c, 0x54524a}, 0.9F, {8}, 0.8F, .level = 1, .fade = 2, .hollows = 0.4F, .sheer = 0.5F},
    {TRN_WASH, {0x8a9078, 0xa0a290, 0xb0aea0}, 0.95F, {32}, 0.8F, .level = 1.5F, .fade = 0.4F, .hollows = -0.4F, .sheer = 0.4F},
    GRAIN(0.0008F, 0.1F))},
  [TRN_OF_CLIFF] = {0.9F, 1, TRN_STEPS(
    {TRN_WASH, {0x666058, 0x706860, 0x7c7468}, 0.9F},
    {STONES, {0x74726e, 0x807a72, 0x8c8478}, 0.9F, .density = 0.4F, .size = {3, 7}, .aspect = 0.55F, .aim = 0.25F, .spread = 0.03F, .relief = 0.11F, .shade = 0.08F, .sunk = 0.15F, .is_broken = true},
    {STONES, {0x74726e, 0x827c72, 0x908676}, 0.9F, .density = 1.6F, .size = {0.9F, 3.2F}, .aspect = 0.4F, .spread = 0.015F, .relief = 0.1F, .shade = 0.1F, .sunk = 0.35F, .is_broken = true},
    {TRN_CRACKS, .cells = {8}, .level = 1, .fade = 2, .density = 0.5F, .aspect = 1.8F, .size = {0.03F, 0.07F}, .relief = 0.08F, .bend = 1.6F, .shade = 0.45F, .sheer = 1},
    {TRN_STRATA, {0x66625e, 0x847e74, 0x9a8e7c}, 0.9F, {4, 8}, 0.45F, .density = 1.5F, .relief = 0.06F, .bend = 0.25F, .sheer = 0.7F},
    {TRN_CRACKS, .cells = {16}, .level = 1.5F, .fade = 1.5F, .density = 9, .aspect = 0.4F, .size = {0.012F, 0.025F}, .relief = 0.02F, .bend = 1.6F, .shade = 0.3F, .sheer = 1},
    {TRN_WARP, .cells = {16}, .gain = 0.6F, .relief = 0.04F},
    {TRN_MOTTLE, .cells = {32}, .gain = 0.72F, .relief = 0.009F, .shade = 0.11F},
    {TRN_WASH, {0x484642, 0x58544c, 0x7a6a52}, 0.8F, {16, 4}, 0.65F, .level = 0.9F, .fade = 2.5F, .sheer = 0.55F},
    GRAIN(0.0016F, 0.1F))},
  [TRN_OF_SNOW] = {0.25F, 1, TRN_STEPS(
    {TRN_WASH, {0xe6ebf2, 0xeceff4, 0xf0f2f5}, 0.65F},
    {TRN_MOTTLE, .cells = {8}, .gain = 0.38F, .relief = 0.02F},
    {TRN_MOTTLE, .cells = {4, 8}, .gain = 0.45F, .level = 0.4F, .fade = 0.6F, .relief = 0.008F},
    {TRN_RIPPLES, .cells = {8}, .gain = 0.5F, .density = 3.5F, .relief = 0.003F, .bend = 0.7F},
    {TRN_MOTTLE, .cells = {64}, .gain = 0.8F, .relief = 0.0009F, .shade = 0.012F})},
  [TRN_OF_ROAD] = {0.9F, 0.9F, TRN_STEPS(
    {TRN_WASH, {0x8a785e, 0x98866a, 0xa6967a}, 0.95F, {4}, 0.75F},
    {TRN_MOTTLE, .cells = {4}, .gain = 0.55F, .relief = 0.007F},
    {STONES, {0x787268, 0x968c7a, 0xb0a48e}, 0.85F, .density = 520, .size = {0.022F, 0.12F}, .aspect = 0.72F, .relief = 0.16F, .shade = 0.2F, .sunk = 0.5F, .is_broken = true, .is_spaced = true},
    {TRN_WASH, {0x907e62, 0x9e8c70, 0xaa9a7e}, 0.95F, {8}, 0.75F, .fade = 2.5F, .hollows = 0.6F, .sheer = 0.15F},
    {STONES, {0x706a62, 0x988e7e, 0xbcb09a}, 0.85F, {8}, .level = 0.2F, .fade = 2.5F, .density = 2200, .size = {0.009F, 0.035F}, .aspect = 0.75F, .relief = 0.3F, .shade = 0.2F, .is_broken = true},
    GRAIN(0.0004F, 0.07F))},
  [TRN_OF_COBBLES] = {0.7F, 0.9F, TRN_STEPS(
    {TRN_CRACKS, {0x6c6c6c, 0x827e78, 0x948a7c}, 0.65F, .density = 42, .aspect = 0.75F, .size = {0.008F, 0.035F}, .relief = 0.026F, .bend = 0.3F, .is_spaced = true},
    {TRN_WARP, .cells = {16}, .gain = 0.5F, .relief = 0.005F},
    {TRN_MOTTLE, .cells = {32}, .gain = 0.78F, .relief = 0.0011F, .shade = 0.12F},
    {TRN_FLOOD, {0x40442a, 0x544a38, 0x6c604a}, 1, {8}, 0.85F, .level = -1, .fade = 0.5F, .relief = 0.0025F},
    GRAIN(0.0003F, 0.08F))},
  [TRN_OF_ASPHALT] = {0.6F, 0.7F, TRN_STEPS(
    {TRN_WASH, {0x3c3c3e, 0x444446, 0x4c4c4c}, 0.85F, {4}, 0.8F},
    {TRN_CRACKS, .cells = {4}, .level = 1, .fade = 1.2F, .density = 4, .size = {0.006F, 0.006F}, .relief = 0.005F, .shade = 0.6F, .sheer = 1},
    {TRN_WARP, .cells = {16}, .gain = 0.55F, .relief = 0.012F},
    {STONES, {0x424244, 0x565656, 0x747068}, 0.75F, .density = 12000, .size = {0.007F, 0.016F}, .aspect = 0.8F, .relief = 0.2F, .shade = 0.25F},
    {TRN_MOTTLE, .cells = {4}, .gain = 0.7F, .shade = 0.06F},
    GRAIN(0.0003F, 0.1F))},
};

const trn_recipe TRN_FURROWED_BARK = {0.9F, 0.9F, TRN_STEPS(
  {TRN_CRACKS, {0x54483a, 0x685c4c, 0x787060}, 0.9F, .density = 70, .aspect = 6, .size = {0.004F, 0.026F}, .relief = 0.016F, .bend = 0.3F, .shade = 0.4F},
  {TRN_WARP, .cells = {8, 16}, .relief = 0.009F},
  {TRN_MOTTLE, .cells = {64, 32}, .gain = 0.7F, .relief = 0.0014F, .shade = 0.14F},
  {TRN_WASH, {0x566038, 0x6c7858, 0x889078}, 0.95F, {4}, 0.8F, .level = 0.9F, .fade = 1.5F, .hollows = -0.4F, .sheer = 0.45F})};

const trn_recipe TRN_SCALY_BARK = {0.8F, 0.9F, TRN_STEPS(
  {TRN_CRACKS, {0x604a3c, 0x7a5c46, 0x82705e}, 0.9F, .density = 110, .aspect = 3, .size = {0.005F, 0.012F}, .relief = 0.009F, .bend = 0.5F, .shade = 0.55F},
  {TRN_CRACKS, {0x604a3c, 0x82624a, 0x887868}, 0.9F, .density = 900, .aspect = 1.5F, .size = {0, 0.004F}, .relief = 0.001F, .bend = 2, .sheer = 0.6F},
  {TRN_WARP, .cells = {16}, .relief = 0.006F},
  {TRN_MOTTLE, .cells = {32}, .gain = 0.7F, .relief = 0.0006F, .shade = 0.1F})};

const trn_recipe TRN_BIRCH_BARK = {0.5F, 0.7F, TRN_STEPS(
  {TRN_WASH, {0xb8b4a8, 0xd8d4ca, 0xe4e2da}, 0.7F, {4, 16}, 0.7F},
  {STROKES, {0x3c3630, 0x645a50, 0x948a7c}, 0.8F, .density = 260, .size = {0.03F, 0.14F}, .aspect = 0.07F, .spread = 0.008F, .relief = 0.01F, .outline = TRN_DISC},
  {TRN_WASH, {0x24221e, 0x38342e, 0x504a42}, 0.95F, {8, 32}, 0.6F, .level = 1.3F, .fade = 0.35F, .relief = -0.003F},
  {TRN_MOTTLE, .cells = {16, 64}, .relief = 0.0005F, .shade = 0.05F})};

const trn_recipe TRN_PALM_BARK = {0.8F, 0.9F, TRN_STEPS(
  {TRN_STRATA, {0x746856, 0x887a66, 0x988c78}, 0.9F, {4}, 0.4F, .density = 13, .relief = 0.009F, .bend = 0.12F},
  {TRN_MOTTLE, .cells = {128, 16}, .relief = 0.0009F, .shade = 0.13F},
  {TRN_MOTTLE, .cells = {4}, .gain = 0.7F, .shade = 0.1F})};

const trn_recipe TRN_WEATHERED_STONE = {0.8F, 1, TRN_STEPS(
  {TRN_WASH, {0x706e6a, 0x7e7a72, 0x8c8478}, 0.85F, {4}, 0.75F},
  {TRN_CRACKS, .cells = {4}, .level = 1.1F, .fade = 1.5F, .density = 9, .aspect = 0.5F, .size = {0.006F, 0.015F}, .relief = 0.01F, .bend = 1.6F, .shade = 0.35F, .sheer = 1},
  {TRN_WARP, .cells = {8}, .relief = 0.025F},
  {TRN_MOTTLE, .cells = {16}, .gain = 0.7F, .relief = 0.004F, .shade = 0.1F},
  {TRN_WASH, {0x8a9078, 0xa0a290, 0xb4b2a4}, 0.95F, {16}, 0.75F, .level = 1.2F, .fade = 0.4F, .sheer = 0.45F},
  GRAIN(0.0006F, 0.14F))};
// clang-format on

trn_status trn_ground_material_draw(trn_context *context, trn_ground_material material, double metres,
                                    uint32_t color, int32_t side, trn_drawn_images *images) {
  if ((size_t)material >= sizeof RECIPES / sizeof *RECIPES)
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "There is no ground material %d.", (int)material);
  if (!(metres >= 0.5 && metres <= 64))
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "size", "must be from 0.5 to 64 m, but is %g.", metres);
  if (side < TRN_LEAST_MATERIAL_SIDE || side > TRN_MOST_MATERIAL_SIDE || (side & (side - 1))) {
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "resolution",
                      "must be a power of two from %d to %d, but is %d.", TRN_LEAST_MATERIAL_SIDE,
                      TRN_MOST_MATERIAL_SIDE, side);
  }
  return trn_recipe_draw(context, &RECIPES[material], (float)metres, color, side, false, images);
}
