/* What the parts of the asset module share about layers and their instances. */
#ifndef TERRANE_ASSET_LAYER_H
#define TERRANE_ASSET_LAYER_H

#include "base/blame.h"
#include "field/view.h"
#include "terrane/asset.h"

/* The fields of an instance's record. */
enum { TRN_AT_X, TRN_AT_Y, TRN_AT_Z, TRN_SCALE, TRN_YAW, TRN_TINT, TRN_TILT_X = TRN_TINT + 3, TRN_TILT_Z };

/* Checks that the lengths of `pos` and `attr` fit `count`. */
trn_status trn_instances_check(trn_context *context, const trn_layer *layer, const char *name);
trn_status trn_collider_check(trn_context *context, const trn_collider *collider, const char *name);
trn_status trn_layer_check(trn_context *context, const trn_layer *layer, const char *name);

/* A mesh in working memory. */
typedef struct trn_shape {
  size_t vertices, index_count;
  float *positions, *normals, *uvs, *colors; /* the last two may be NULL */
  uint32_t *indices;
} trn_shape;

/* Checks a prototype as it loads it: its lengths, its indices, and that it is finite. */
trn_status trn_shape_load(trn_context *context, const trn_mesh *mesh, const char *name, trn_shape *shape);
/* Sets the bounds of a prototype. */
trn_status trn_proto_measure(trn_context *context, trn_mesh *mesh, const char *name);
/* The same for each level of a layer. */
trn_status trn_layer_measure(trn_context *context, trn_layer *layer);

/* TRN_LENGTH_MISMATCH unless the array holds whole records. */
trn_status trn_records_count(trn_context *context, trn_array records, const char *name, size_t *count);
/* Reads F32 or F64 elements as float64. */
void trn_read_doubles(trn_context *context, trn_array array, size_t start, size_t count, double *to);

void trn_instance_decode(const trn_grid *grid, const uint16_t pos[3], const uint8_t attr[TRN_ATTR_STRIDE],
                         double record[TRN_INSTANCE_STRIDE]);

/* Sorts a checked layer, and gives it measured copies of its prototypes. */
trn_status trn_layer_finish(trn_context *context, const trn_field *field, trn_layer *layer);

/* Replaces an asset's images with copies. */
trn_status trn_images_own(trn_context *context, trn_asset *asset);

/* Packed instances in working memory. */
typedef struct trn_instances {
  size_t count;
  uint16_t *pos;
  uint8_t *attr;
} trn_instances;

/* The instances of one chunk, in order. With `runs` that costs the chunk's run; without, the whole layer. */
trn_status trn_layer_select(trn_context *context, const trn_field *field, const trn_layer *layer,
                            trn_array runs, trn_chunk chunk, trn_instances *instances);

#endif
