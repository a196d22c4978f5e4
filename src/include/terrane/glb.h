/* An asset as binary glTF 2.0.
 *
 * The scene has one node, "terrain", which `origin` places. Under it are "surface" and a node for each layer
 * that has instances, each with one mesh in local metres. A prototype's parts are primitives with their
 * materials and textures; its coarser levels are not written. glTF has no colours above 1, so a mesh that has
 * some is dimmed evenly until it has none; its material's `extras.colorScale` undoes that, and the note
 * `colors_dimmed` says so. Water, biomes and colliders are not written. */
#ifndef TERRANE_GLB_H
#define TERRANE_GLB_H

#include "terrane/adaptive.h"
#include "terrane/asset.h"
#include "terrane/lists.h"

/* Baked layers are merged into plain meshes, which every reader draws. Instanced ones, and in either form a
 * layer that is itself `instanced`, use EXT_mesh_gpu_instancing, which the file then requires; their tints
 * are _COLOR_0. */
#define TRN_GLB_LAYER_FORMS(X)                                                                               \
  X(TRN_GLB_BAKED, "baked")                                                                                  \
  X(TRN_GLB_INSTANCED, "instanced")                                                                          \
  X(TRN_GLB_NO_LAYERS, "none")
typedef enum trn_glb_layers { TRN_GLB_LAYER_FORMS(TRN_ENUMERATOR) } trn_glb_layers;

typedef struct trn_glb_style {
  bool adaptive;              /* otherwise every sample is a vertex */
  trn_adaptive_style surface; /* `uvs` counts in either case, and `colors` in neither: they are the asset's */
  trn_glb_layers layers;
} trn_glb_style;

/* `file` is U8. TRN_LIMIT_EXCEEDED if it would reach 2 GiB. */
trn_status trn_glb_write(trn_context *context, const trn_asset *asset, const trn_glb_style *style,
                         trn_array *file);

/* The same for one mesh, such as a body's, under a node with this name. It needs triangles, unit normals and
 * exact bounds. */
trn_status trn_glb_write_mesh(trn_context *context, trn_text name, const trn_mesh *mesh, trn_array *file);

#endif
