/* What a scattered layer may have besides one plain mesh: parts with materials of their own, levels of
 * detail, and the settings by which it is drawn. A number that is not stated is NaN. */
#ifndef TERRANE_PROTOTYPE_H
#define TERRANE_PROTOTYPE_H

#include "terrane/lists.h"
#include "terrane/mesh.h"

enum { TRN_MAX_PARTS = 256, TRN_MAX_PROTOTYPE_LEVELS = 8 };

#define TRN_TEXTURE_SLOTS(X)                                                                                 \
  X(TRN_COLOR_TEXTURE, "color")                                                                              \
  X(TRN_NORMAL_TEXTURE, "normal")                                                                            \
  X(TRN_ROUGHNESS_TEXTURE, "roughness")                                                                      \
  X(TRN_HEIGHT_TEXTURE, "height")
typedef enum trn_texture_slot { TRN_TEXTURE_SLOTS(TRN_ENUMERATOR) TRN_TEXTURE_SLOT_COUNT } trn_texture_slot;

/* Each is 1 plus an index into its asset's `images`, or 0 for none. Only the ground has a height. */
typedef struct trn_texture_set {
  uint32_t images[TRN_TEXTURE_SLOT_COUNT];
} trn_texture_set;

/* All lie from 0 to 1. The colour is in linear light, and is stated whole or not at all. */
#define TRN_MATERIAL_FACTORS(X)                                                                              \
  X(TRN_MATERIAL_RED, "color")                                                                               \
  X(TRN_MATERIAL_GREEN, "color")                                                                             \
  X(TRN_MATERIAL_BLUE, "color")                                                                              \
  X(TRN_MATERIAL_ROUGHNESS, "roughness")                                                                     \
  X(TRN_MATERIAL_METALNESS, "metalness")                                                                     \
  X(TRN_MATERIAL_ALPHA_CUTOFF, "alphaCutoff")                                                                \
  X(TRN_MATERIAL_FLUTTER, "flutter")                                                                         \
  X(TRN_MATERIAL_DOUBLE_SIDED, "doubleSided")
typedef enum trn_material_factor {
  TRN_MATERIAL_FACTORS(TRN_ENUMERATOR) TRN_MATERIAL_FACTOR_COUNT
} trn_material_factor;

/* The next so many triangles of a mesh, and their material, which follows glTF's conventions. */
typedef struct trn_prototype_part {
  size_t triangles;
  trn_text name;
  double factors[TRN_MATERIAL_FACTOR_COUNT];
  trn_texture_set textures;
} trn_prototype_part;

/* There are none, or they cover their mesh. */
typedef struct trn_prototype_parts {
  trn_prototype_part *items;
  size_t count;
} trn_prototype_parts;

typedef struct trn_prototype_level {
  trn_mesh proto;
  trn_prototype_parts parts;
  double distance; /* metres from which it is drawn, at a scale of 1 */
} trn_prototype_level;

#define TRN_DRAWING_SETTINGS(X)                                                                              \
  X(TRN_DRAWING_IMPOSTOR_DISTANCE, "impostorDistance")                                                       \
  X(TRN_DRAWING_CULL_DISTANCE, "cullDistance")                                                               \
  X(TRN_DRAWING_WIND, "wind")
typedef enum trn_drawing_setting {
  TRN_DRAWING_SETTINGS(TRN_ENUMERATOR) TRN_DRAWING_SETTING_COUNT
} trn_drawing_setting;

typedef struct trn_layer_detail {
  trn_prototype_parts parts;   /* of the layer's own prototype */
  trn_prototype_level *levels; /* ever coarser, after that */
  size_t level_count;
  double settings[TRN_DRAWING_SETTING_COUNT]; /* metres; a distance may be infinite */
  trn_text cover;                             /* of ground cover: its rules as JSON, which are only kept */
} trn_layer_detail;

#endif
