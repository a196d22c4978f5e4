/* An asset's surface and layers as the nodes of a glTF document. */
#include "terrane/glb.h"

#include "asset/merge.h"
#include "gltf/glb_document.h"

/* The least that a file spends on a vertex, for its position and normal, and on an index. */
enum { VERTEX_BYTES = 24, INDEX_BYTES = 4 };

static trn_status add_surface(trn_gltf *gltf, const trn_asset *asset, const trn_glb_style *style) {
  const trn_field *field = &asset->field;
  const int32_t *resolution = field->grid.resolution;
  trn_gltf_node node = {.name = {"surface", sizeof "surface" - 1}};
  if (style->adaptive) {
    trn_adaptive_style own = style->surface;
    own.colors = asset->colors;
    own.surface = asset->surface;
    TRN_TRY(trn_adaptive_mesh(gltf->context, field, trn_rect_whole(resolution), &own, &node.mesh));
  } else {
    double indices = field->holes.handle ? 0 : 6.0 * (resolution[TRN_X] - 1) * (resolution[TRN_Z] - 1);
    TRN_TRY(trn_gltf_check_room(gltf, VERTEX_BYTES * (double)trn_grid_samples(&field->grid) +
                                          INDEX_BYTES * indices));
    trn_chunk whole = {0, 0, trn_max(resolution[TRN_X], resolution[TRN_Z])};
    trn_chunk_style own = {.colors = asset->colors, .uvs = style->surface.uvs, .surface = asset->surface};
    TRN_TRY(trn_chunk_mesh(gltf->context, field, whole, &own, &node.mesh));
  }
  return node.mesh.indices.length > 0 ? trn_gltf_add(gltf, &node) : TRN_OK;
}

/* glTF takes only unit normals. One that has no direction becomes +Y. */
static void normalize_normals(trn_shape *shape) {
  for (float *stored = shape->normals; stored < shape->normals + 3 * shape->vertices; stored += 3) {
    double normal[3] = {stored[0], stored[1], stored[2]};
    if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) normal[1] = 1;
    trn_normalize(normal);
    for (int i = 0; i < 3; i++) stored[i] = (float)normal[i];
  }
}

static trn_status merge(trn_context *context, const trn_shape *shape, const trn_selected *copies,
                        trn_mesh *mesh) {
  static const double unmoved[TRN_INSTANCE_STRIDE] = {[TRN_SCALE] = 1, [TRN_TINT] = 1, 1, 1};
  size_t count = copies ? copies->count : 1;
  trn_merge_size size = {0};
  trn_merger merger;
  trn_merge_count(&size, shape, count);
  TRN_TRY(trn_merge_start(context, size, copies || shape->colors, shape->uvs != NULL, mesh, &merger));
  for (size_t i = 0; i < count; i++) {
    trn_pose pose = copies ? trn_selected_pose(copies, i) : trn_pose_of(unmoved);
    trn_merge_add(&merger, shape, &pose);
  }
  trn_merge_finish(&merger);
  return TRN_OK;
}

static trn_status list_instances(trn_context *context, const trn_selected *copies,
                                 trn_array arrays[TRN_INSTANCE_ARRAYS]) {
  static const size_t widths[TRN_INSTANCE_ARRAYS] = {3, 4, 3, 3};
  float *values[TRN_INSTANCE_ARRAYS];
  for (int k = 0; k < TRN_INSTANCE_ARRAYS; k++)
    TRN_TRY(TRN_SCRATCH(context, values[k], widths[k] * copies->count));
  for (size_t i = 0; i < copies->count; i++) {
    trn_pose pose = trn_selected_pose(copies, i);
    const double *sources[] = {pose.position, pose.quaternion, (double[]){pose.scale, pose.scale, pose.scale},
                               pose.tint};
    for (int k = 0; k < TRN_INSTANCE_ARRAYS; k++) {
      for (size_t j = 0; j < widths[k]; j++) values[k][i * widths[k] + j] = (float)sources[k][j];
    }
  }
  for (int k = 0; k < TRN_INSTANCE_ARRAYS; k++) {
    TRN_TRY(trn_array_store(context, TRN_F32, values[k], widths[k] * copies->count, &arrays[k]));
  }
  return TRN_OK;
}

static trn_status add_layer(trn_gltf *gltf, const trn_grid *grid, const trn_layer *layer, bool baked) {
  trn_context *context = gltf->context;
  trn_mark mark = context->scratch;
  trn_gltf_node node = {.name = layer->name, .double_sided = layer->double_sided};
  if (layer->detail) node.parts = layer->detail->parts;
  trn_selected copies = {.grid = *grid, .all.count = layer->count, .stride = 1, .count = layer->count};
  trn_shape shape;
  TRN_TRY(trn_shape_load(context, &layer->proto, "proto", &shape));
  TRN_TRY(
      trn_gltf_check_room(gltf, baked ? VERTEX_BYTES * (double)shape.vertices * (double)layer->count : 0));
  TRN_TRY(trn_array_load(context, layer->pos, &copies.all.pos));
  TRN_TRY(trn_array_load(context, layer->attr, &copies.all.attr));
  normalize_normals(&shape);
  TRN_TRY(merge(context, &shape, baked ? &copies : NULL, &node.mesh));
  if (!baked) TRN_TRY(list_instances(context, &copies, node.instances));
  trn_scratch_rewind(context, mark);
  return trn_gltf_add(gltf, &node);
}

trn_status trn_glb_write(trn_context *context, const trn_asset *asset, const trn_glb_style *style,
                         trn_array *file) {
  trn_gltf gltf;
  trn_array json;
  TRN_TRY(trn_asset_check(context, asset));
  TRN_TRY(trn_gltf_start(context, asset, &gltf));
  TRN_TRY(add_surface(&gltf, asset, style));
  for (size_t i = 0; style->layers != TRN_GLB_NO_LAYERS && i < asset->layer_count; i++) {
    const trn_layer *layer = &asset->layers[i];
    if (layer->count == 0) continue;
    TRN_TRY(add_layer(&gltf, &asset->field.grid, layer, style->layers == TRN_GLB_BAKED && !layer->instanced));
  }
  TRN_TRY(trn_gltf_describe(&gltf, &asset->field, &json));
  return trn_glb_assemble(&gltf, json, file);
}

trn_status trn_glb_write_mesh(trn_context *context, trn_text name, const trn_mesh *mesh, trn_array *file) {
  trn_gltf gltf;
  trn_array json;
  TRN_TRY(trn_gltf_start(context, &(trn_asset){0}, &gltf));
  TRN_TRY(trn_gltf_add(&gltf, &(trn_gltf_node){name, *mesh}));
  TRN_TRY(trn_gltf_describe(&gltf, &(trn_field){0}, &json));
  return trn_glb_assemble(&gltf, json, file);
}
