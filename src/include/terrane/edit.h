/* Editing an asset in place: brushes, strokes, and what it takes to undo them. docs/guides/editing.md
 * describes each tool.
 *
 * An editor copies each small tile of a map before its first change. `trn_editor_seal` boils those copies
 * down to a record, which `trn_record_swap` undoes and redoes. The caller keeps the records, in order.
 *
 * Positions and lengths are local metres. A call that fails may have done a part of its work, which
 * `trn_editor_changes` reports and `trn_editor_revert` takes back like any other. */
#ifndef TERRANE_EDIT_H
#define TERRANE_EDIT_H

#include "terrane/asset.h"
#include "terrane/lists.h"

#define TRN_TOOLS(X)                                                                                         \
  X(TRN_RAISE, "raise")                                                                                      \
  X(TRN_LOWER, "lower")                                                                                      \
  X(TRN_NOISE, "noise")                                                                                      \
  X(TRN_STAMP, "stamp")                                                                                      \
  X(TRN_FLATTEN, "flatten")                                                                                  \
  X(TRN_RAMP, "ramp")                                                                                        \
  X(TRN_TERRACE, "terrace")                                                                                  \
  X(TRN_SMOOTH, "smooth")                                                                                    \
  X(TRN_THERMAL, "thermal")                                                                                  \
  X(TRN_ERODE, "erode")                                                                                      \
  X(TRN_PAINT_COLOR, "color")                                                                                \
  X(TRN_PAINT_WEIGHTS, "weights")                                                                            \
  X(TRN_PAINT_BIOME, "biome")                                                                                \
  X(TRN_PAINT_WATER, "water")                                                                                \
  X(TRN_DRY, "dry")                                                                                          \
  X(TRN_CUT_HOLE, "hole")                                                                                    \
  X(TRN_FILL_HOLE, "fill")                                                                                   \
  X(TRN_SCATTER, "scatter")                                                                                  \
  X(TRN_ERASE, "erase")
typedef enum trn_tool { TRN_TOOLS(TRN_ENUMERATOR) } trn_tool;

/* How ground meets a tool's target. The last two are for stamps only. */
#define TRN_BLENDS(X)                                                                                        \
  X(TRN_REPLACE, "replace")                                                                                  \
  X(TRN_ONLY_RAISE, "max")                                                                                   \
  X(TRN_ONLY_LOWER, "min")                                                                                   \
  X(TRN_ADD, "add")                                                                                          \
  X(TRN_SUBTRACT, "subtract")
typedef enum trn_blend { TRN_BLENDS(TRN_ENUMERATOR) } trn_blend;

#define TRN_WETNESSES(X)                                                                                     \
  X(TRN_ANY_GROUND, "any")                                                                                   \
  X(TRN_DRY_GROUND, "dry")                                                                                   \
  X(TRN_WET_GROUND, "wet")
typedef enum trn_wetness { TRN_WETNESSES(TRN_ENUMERATOR) } trn_wetness;

/* What can be edited in place. Map TRN_MAPS + i is the `pos` of layer i. A sample's weights and their layers
 * are one value: TRN_WEIGHT_LAYERS never changes without TRN_WEIGHTS. */
#define TRN_EDITED_MAPS(X)                                                                                   \
  X(TRN_HEIGHTS, "heights")                                                                                  \
  X(TRN_HOLES, "holes")                                                                                      \
  X(TRN_COLORS, "colors")                                                                                    \
  X(TRN_BIOME, "biome")                                                                                      \
  X(TRN_WATER, "water")                                                                                      \
  X(TRN_WEIGHTS, "weights")                                                                                  \
  X(TRN_WEIGHT_LAYERS, "weightLayers")
enum { TRN_EDITED_MAPS(TRN_ENUMERATOR) TRN_MAPS };

enum {
  TRN_MAX_DABS = 100000, /* in one move of a brush */
  TRN_MAX_PASSES = 10000,
};

/* A brush's numbers: the member, its name for users, and its range. */
// clang-format off
#define TRN_BRUSH_NUMBERS(X) \
  X(x, "x", -1e13, 1e13) X(z, "z", -1e13, 1e13) X(radius, "radius", 1e-9, 1e13) X(pressure, "pressure", 0, 1) \
  X(strength, "strength", 0, 1e13) X(falloff, "falloff", 0, 1) X(spacing, "spacing", 0.01, 1e6) \
  X(rotation, "rotation", -1e6, 1e6) X(reach, "reach", 0, 1e13) X(level, "level", -1e13, 1e13) \
  X(from_level, "fromLevel", -1e13, 1e13) X(step, "step", 1e-9, 1e13) X(sharpness, "sharpness", 0, 1) \
  X(size, "size", 1e-9, 1e13) X(octaves, "octaves", 1, 12) X(droplets, "droplets", 0, 1e9) \
  X(talus_degrees, "talusDegrees", 0, 89) X(gap, "gap", 1e-9, 1e13) X(variation, "variation", 0, 1) \
  X(align, "align", 0, 1) X(offset, "offset", -1e13, 1e13) \
  X(height_min, "heightMin", -1e13, 1e13) X(height_max, "heightMax", -1e13, 1e13) \
  X(slope_min, "slopeMin", 0, 1) X(slope_max, "slopeMax", 0, 1) \
  X(from_x, "from", -1e13, 1e13) X(from_z, "from", -1e13, 1e13) \
  X(red, "color", 0, 2) X(green, "color", 0, 2) X(blue, "color", 0, 2) \
  X(scale_min, "scale", 0, 7.97) X(scale_max, "scale", 0, 7.97) \
  X(yaw_min, "yaw", -1e6, 1e6) X(yaw_max, "yaw", -1e6, 1e6)
// clang-format on

#define TRN_BRUSH_MEMBER(member, name, low, high) double member;
#define TRN_BRUSH_ONE(member, name, low, high) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
enum { TRN_BRUSH_NUMBER_COUNT = 0 TRN_BRUSH_NUMBERS(TRN_BRUSH_ONE) };

typedef struct trn_brush {
  /* NaN asks for the default. A stroke needs `x`, `z` and `radius`, and TRN_SCATTER needs `gap`. */
  union {
    struct {
      TRN_BRUSH_NUMBERS(TRN_BRUSH_MEMBER)
    };
    double numbers[TRN_BRUSH_NUMBER_COUNT];
  };
  trn_tool tool;
  trn_blend blend;
  trn_wetness ground;
  /* The biome, surface layer or scattered layer. -1 is the automatic bands, or every scattered layer. */
  int32_t index;
  uint32_t seed;
  bool square, jump;
  trn_array biomes; /* U8, nonzero for each of the TRN_MAX_BIOMES to work in; optional */
  trn_array roles;  /* U8, a trn_layer_role for each of the TRN_MAX_SURFACE_LAYERS; optional */
  trn_field image;  /* optional but for TRN_STAMP */
} trn_brush;

trn_brush trn_brush_defaults(trn_tool tool);

/* Where a tile or a window lies in a world, and the world's lattices. All zero for an asset. Tools take their
 * coordinates and seeds from it, so they do to a window what they would do to the world's first terrain. */
typedef struct trn_frame {
  double steps, lowest, highest; /* a height is the float32 nearest to code / steps, for these codes */
  double cells[2], size[2];      /* of the first terrain. Local metres are counted from its centre. */
  double fineness[2];            /* codes of an instance's position to each of that terrain's */
  int32_t first[2];              /* the world's sample at the target's (0, 0) */
  trn_rect bounds;               /* of the world, in its samples */
} trn_frame;

/* What is edited. A tool that paints needs its map to be there, and `weight_layers` if its paint may have a
 * layer past the fourth, be that from a band. TRN_SCATTER and TRN_ERASE give a layer a new `pos` and `attr`,
 * and leave the old ones as they were. So does any work that cuts a hole under an instance, which goes with
 * its ground. Such a layer's `runs` and `splices` become new arrays too. */
typedef struct trn_edit_target {
  trn_asset asset;
  trn_array *runs; /* `trn_layer_runs` of each layer */
  /* For each layer, the instances that it has gained, or else those that it has lost, as an opaque U8 array.
   * Start with no array, and again before a layer that has gained may lose, or the other way round. */
  trn_array *splices;
  trn_frame frame;
  /* A window of a world keeps no journal, and has no `runs` or `splices`. Its instances are these items of
   * terrane/delta.h, which become a new array when some come or go. New ones are ordered from `next_order`.
   */
  trn_array items;
  double next_order;
  const uint32_t *labels; /* each layer's, for a window and for terrane/delta.h */
} trn_edit_target;

typedef struct trn_editor trn_editor;

trn_status trn_editor_create(trn_context *context, trn_editor **editor);
void trn_editor_destroy(trn_context *context, trn_editor *editor);

/* The next `trn_editor_stroke` begins a stroke. */
void trn_editor_lift(trn_editor *editor);
/* Moves the stroke towards the brush as far as its next dab, and makes that. Call it again while `*more`. */
trn_status trn_editor_stroke(trn_context *context, trn_editor *editor, trn_edit_target *target,
                             const trn_brush *brush, bool *more);

/* The samples of a world that each dab of a move would read, as F64 records of x0, z0, x1, z1. The target is
 * a window that needs no arrays. Nothing changes. */
trn_status trn_editor_plan_stroke(trn_context *context, const trn_editor *editor, trn_edit_target *target,
                                  const trn_brush *brush, trn_array *rects);

/* A tool used evenly on an area. Begin with `done` at 0, and call until it is `parts`. On a world, the area
 * is in the world's samples, and `done` begins at -1, a part that only reads the level at the centre. */
typedef struct trn_sweep {
  trn_rect area;
  int32_t passes; /* of TRN_SMOOTH and TRN_THERMAL; 0 for the default */
  int32_t done, parts;
} trn_sweep;

trn_status trn_editor_sweep(trn_context *context, trn_editor *editor, trn_edit_target *target,
                            const trn_brush *brush, trn_sweep *sweep);

/* As `trn_editor_plan_stroke`, for a sweep's next part. */
trn_status trn_editor_plan_sweep(trn_context *context, trn_edit_target *target, const trn_brush *brush,
                                 trn_sweep *sweep, trn_rect *rect);

/* Copies in each of `maps` that is there: the values of `rect`, row by row. All are checked first. Weights
 * that come without their layers are for the first four. Instances follow the heights in their old `pos`
 * before holes remove any, so seal or revert with the layers as they were given. */
trn_status trn_editor_write(trn_context *context, trn_editor *editor, trn_edit_target *target, trn_rect rect,
                            const trn_array maps[TRN_MAPS]);

typedef struct trn_changes {
  uint32_t maps;       /* bit i for map i, and bit TRN_MAPS for any instances */
  trn_rect rect;       /* of samples; it means nothing without `maps` */
  double below, above; /* metres by which heights would have left their range */
} trn_changes;

/* What has changed since the last call of this function. */
trn_changes trn_editor_changes(trn_editor *editor);

/* Each deals with all that was changed in place since the last call of either. The record is U8, and has no
 * handle if nothing differs. Reverting allocates nothing. */
trn_status trn_editor_seal(trn_context *context, trn_editor *editor, const trn_asset *asset,
                           trn_array *record);
trn_status trn_editor_revert(trn_context *context, trn_editor *editor, const trn_asset *asset);
/* Exchanges the bytes in a record with the asset's. It allocates nothing. */
trn_status trn_record_swap(trn_context *context, const trn_asset *asset, trn_array record);

/* Adds the instances of one of a target's `splices` to a layer, or takes them out, with a new `pos` and
 * `attr`. */
trn_status trn_instances_splice(trn_context *context, trn_layer *layer, trn_array splice, bool insert);

/* An opaque U8 delta, which turns the `old` bytes into a copy of the `fresh` ones. It is small if they differ
 * in few places. */
trn_status trn_bytes_between(trn_context *context, trn_array old, trn_array fresh, trn_array *delta);
trn_status trn_bytes_apply(trn_context *context, trn_array old, trn_array delta, trn_array *fresh);

/* For an asset whose holes were replaced: removes the instances that had ground in `before`, and have none
 * now. A layer that loses any gets a new `pos` and `attr`. */
trn_status trn_asset_follow_holes(trn_context *context, const trn_field *before, trn_asset *asset);

/* Gives the asset another range, and new heights, water, sea level and `pos` that keep their metres.
 * TRN_VALUE_OUT_OF_RANGE if any would not fit. */
trn_status trn_asset_set_range(trn_context *context, trn_asset *asset, double base, double height);

#endif
