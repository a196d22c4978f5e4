/* The terrain asset: a field with its colours, surface, biomes, water and scattered layers. It is all that is
 * ever saved. */
#ifndef TERRANE_ASSET_H
#define TERRANE_ASSET_H

#include "terrane/lists.h"
#include "terrane/mesh.h"
#include "terrane/prototype.h"

enum {
  /* An instance as floats: local x, y, z in metres; scale; yaw in radians; r, g, b; the tilted up-vector's x
     and z. */
  TRN_INSTANCE_STRIDE = 10,
  /* Its packed attributes: scale in 32nds; yaw in 256ths of a turn; r, g, b at 2/255; tilt x, z as 128 + 127
     n; flags. */
  TRN_ATTR_STRIDE = 8,
  TRN_MAX_LAYER_VERTICES = 12000000, /* of a layer that is baked */
  TRN_MAX_LAYER_INSTANCES = 1 << 25,
  TRN_MAX_IMAGES = 4096,
  TRN_MAX_BIOMES = 256,
  TRN_MAX_LAYERS = 1024,
};

#define TRN_COLLIDER_KINDS(X)                                                                                \
  X(TRN_NO_COLLIDER, NULL)                                                                                   \
  X(TRN_CYLINDER, "cylinder")                                                                                \
  X(TRN_BOX, "box")
typedef enum trn_collider_kind { TRN_COLLIDER_KINDS(TRN_ENUMERATOR) } trn_collider_kind;

/* In the prototype's units. It stands on y = 0; a box reaches `radius` along x and z. */
typedef struct trn_collider {
  trn_collider_kind kind;
  double radius, height;
} trn_collider;

typedef struct trn_layer {
  trn_text name;
  trn_mesh proto;
  size_t count;
  trn_array pos;  /* U16, 3 an instance: 0..65535 across the footprint in x and z, and across the height range
                     in y */
  trn_array attr; /* U8, TRN_ATTR_STRIDE an instance */
  bool cast_shadow, double_sided;
  trn_collider collider;
  double fade;              /* metres from which a quarter of it is drawn; 0 for never */
  bool instanced;           /* it is never baked */
  bool is_cover;            /* it is instanced, and its instances are made from rules and not stored */
  trn_layer_detail *detail; /* optional */
} trn_layer;

/* The most instances that a layer may store. */
size_t trn_layer_capacity(const trn_layer *layer);

/* A section of a .terrane file that this release does not know. */
typedef struct trn_extra_section {
  trn_text tag, codec;
  bool grid_bound;
  trn_array bytes;
} trn_extra_section;

typedef struct trn_asset {
  trn_field field;
  trn_array colors;           /* U8, 3 a sample, at 2/255; optional */
  trn_array biome;            /* U8, an index into `biome_names` a sample; optional */
  trn_array water;            /* F32, a normalised level a sample, negative where dry; optional */
  double sea_level;           /* normalised; negative for no sea */
  const trn_surface *surface; /* optional */
  trn_array soil;             /* U8, what `trn_soil_save` gave; optional */
  trn_text *biome_names;
  trn_layer *layers;
  trn_extra_section *extras;
  size_t biome_count, layer_count, extra_count;
  trn_texture_set *surface_textures; /* one for each layer of the surface; optional */
  trn_array *images;                 /* U8: the PNG, JPEG and WebP files that textures name */
  size_t image_count;
  trn_array instance_moves; /* U8, as terrane/instances.h has them; optional */
} trn_asset;

/* Checks all but the values of heights, which are checked where they are read. A message names the field at
 * fault. */
trn_status trn_asset_check(trn_context *context, const trn_asset *asset);

/* Turns what a generator made into an asset whose arrays are all new. On the way in, `colors` may be F32, and
 * each layer's `pos` holds its instances as F32 or F64 records, in place of `count`, `pos` and `attr`. */
trn_status trn_asset_make(trn_context *context, trn_asset *asset);

/* F32 or F64 multipliers from 0 to 2 as bytes, and bytes as F32. TRN_VALUE_OUT_OF_RANGE, never a clamp. */
trn_status trn_colors_pack(trn_context *context, trn_array floats, trn_array *bytes);
trn_status trn_colors_unpack(trn_context *context, trn_array bytes, trn_array *floats);

/* Sets a layer's `count`, `pos` and `attr` from F32 or F64 records, in their order. `name` is for messages.
 * TRN_OUT_OF_RANGE for an instance off the terrain, TRN_VALUE_OUT_OF_RANGE for a value that has no code. */
trn_status trn_instances_pack(trn_context *context, const trn_grid *grid, trn_array records, const char *name,
                              trn_layer *layer);
trn_status trn_instance_unpack(trn_context *context, const trn_grid *grid, const trn_layer *layer,
                               int32_t index, double record[TRN_INSTANCE_STRIDE]);

/* Replaces a layer's `pos` and `attr` with new arrays, stably sorted by chunk, unless they are in
 * order. */
trn_status trn_layer_sort(trn_context *context, const trn_field *field, trn_layer *layer);

/* Where each chunk's instances lie in a layer, as an opaque U32 array. Assets and files keep instances stably
 * sorted by chunk, row by row, and a run then holds no others. Runs are right for any order. */
trn_status trn_layer_runs(trn_context *context, const trn_field *field, const trn_layer *layer,
                          trn_array *runs);
/* Brings runs up to date after instances were moved in place out of a rect of samples. It reads the runs of
 * the rect's chunks, and the whole layer only if an instance has changed chunks. */
trn_status trn_layer_runs_mend(trn_context *context, const trn_field *field, const trn_layer *layer,
                               trn_array runs, trn_rect samples);
/* U32 instances in each chunk, row by row. */
trn_status trn_layer_chunk_counts(trn_context *context, const trn_field *field, const trn_layer *layer,
                                  trn_array *counts);

#endif
