/* A glTF document that grows mesh by mesh. Node i has mesh i, texture i has image i, and each piece of data
 * has a buffer view. */
#ifndef TERRANE_PACK_GLB_DOCUMENT_H
#define TERRANE_PACK_GLB_DOCUMENT_H

#include "base/sink.h"
#include "terrane/asset.h"

/* The JSON's arrays. */
typedef enum trn_gltf_list {
  TRN_NODES,
  TRN_MESHES,
  TRN_MATERIALS,
  TRN_TEXTURES,
  TRN_IMAGES,
  TRN_ACCESSORS,
  TRN_VIEWS,
  TRN_GLTF_LISTS
} trn_gltf_list;

/* The data of one accessor or image. */
typedef struct trn_gltf_data {
  trn_array array;
  float color_scale; /* what colours are to be divided by; 0 for other data */
} trn_gltf_data;

typedef struct trn_gltf {
  trn_context *context;
  trn_sink lists[TRN_GLTF_LISTS];
  size_t counts[TRN_GLTF_LISTS];
  trn_gltf_data *data;     /* one for each buffer view */
  const trn_array *images; /* the asset's */
  size_t *textures;        /* for each of those, 1 plus its index here, or 0 */
  double bytes;            /* of the data, each piece padded to a multiple of 4 */
  bool has_instancing, has_webp;
} trn_gltf;

/* F32 for each instance: 3, 4, 3 and 3. */
typedef enum trn_gltf_instance_array {
  TRN_TRANSLATIONS,
  TRN_ROTATIONS,
  TRN_SCALES,
  TRN_TINTS,
  TRN_INSTANCE_ARRAYS
} trn_gltf_instance_array;

typedef struct trn_gltf_node {
  trn_text name;
  trn_mesh mesh; /* with triangles, unit normals and exact bounds */
  bool double_sided;
  trn_array instances[TRN_INSTANCE_ARRAYS]; /* all or none */
  trn_prototype_parts parts;                /* of each copy of the prototype that the mesh holds */
} trn_gltf_node;

/* Has room for one mesh and the asset's layers. */
trn_status trn_gltf_start(trn_context *context, const trn_asset *asset, trn_gltf *gltf);
/* TRN_LIMIT_EXCEEDED unless the file has room for so many more bytes. */
trn_status trn_gltf_check_room(const trn_gltf *gltf, double bytes);
/* The node's arrays must last until the file is made. */
trn_status trn_gltf_add(trn_gltf *gltf, const trn_gltf_node *node);
/* Puts the nodes under one that is placed as the field is, and gives the JSON, padded to a multiple of 4
 * bytes. */
trn_status trn_gltf_describe(trn_gltf *gltf, const trn_field *field, trn_array *json);

/* The JSON and the data in a GLB container. */
trn_status trn_glb_assemble(const trn_gltf *gltf, trn_array json, trn_array *file);

#endif
