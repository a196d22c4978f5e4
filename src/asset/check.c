/* What makes an asset valid. */

#include "asset/detail.h"
#include "asset/moves.h"
#include "asset/water.h"

/* ---- Prototypes ---- */

static trn_status load_floats(trn_context *context, trn_array array, size_t vertices, size_t each,
                              const char *mesh, const char *member, float **floats) {
  trn_path path = trn_path_join(mesh, member);
  TRN_TRY(trn_array_expect(context, path.text, array, vertices, each, "position"));
  TRN_TRY(trn_array_load(context, array, floats));
  for (size_t i = 0; i < array.length; i++) {
    if (fabsf((*floats)[i]) <= 1e12F) continue;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, trn_element_path(path.text, i).text,
                      "must be a number within 1e12, but is %g.", (*floats)[i]);
  }
  return TRN_OK;
}

static trn_status load_indices(trn_context *context, trn_array indices, const char *name, trn_shape *shape) {
  void *stored;
  TRN_TRY(trn_array_load(context, indices, &stored));
  TRN_TRY(TRN_SCRATCH(context, shape->indices, indices.length));
  for (size_t i = 0; i < indices.length; i++) {
    shape->indices[i] =
        indices.type == TRN_U16 ? ((const uint16_t *)stored)[i] : ((const uint32_t *)stored)[i];
    if (shape->indices[i] < shape->vertices) continue;
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, trn_path_join(name, "indices").text,
                      "must be below its %zu vertices, but indices[%zu] is %u.", shape->vertices, i,
                      shape->indices[i]);
  }
  return TRN_OK;
}

trn_status trn_shape_load(trn_context *context, const trn_mesh *mesh, const char *name, trn_shape *shape) {
  trn_array triples[] = {mesh->positions, mesh->indices};
  for (int i = 0; i < 2; i++) {
    if (triples[i].length > 0 && triples[i].length % 3 == 0) continue;
    return TRN_REFUSE(context, TRN_LENGTH_MISMATCH, trn_path_join(name, i ? "indices" : "positions").text,
                      "must hold one or more threes, but has %zu values.", triples[i].length);
  }
  *shape = (trn_shape){.vertices = mesh->positions.length / 3, .index_count = mesh->indices.length};
  TRN_TRY(load_floats(context, mesh->positions, shape->vertices, 3, name, "positions", &shape->positions));
  TRN_TRY(load_floats(context, mesh->normals, shape->vertices, 3, name, "normals", &shape->normals));
  if (mesh->uvs.handle)
    TRN_TRY(load_floats(context, mesh->uvs, shape->vertices, 2, name, "uvs", &shape->uvs));
  if (mesh->colors.handle)
    TRN_TRY(load_floats(context, mesh->colors, shape->vertices, 3, name, "colors", &shape->colors));
  for (size_t i = 0; shape->colors && i < mesh->colors.length; i++) {
    if (shape->colors[i] >= 0) continue;
    return TRN_REFUSE(context, TRN_VALUE_OUT_OF_RANGE, trn_path_join(name, "colors").text,
                      "must not be negative, but colors[%zu] is %g.", i, shape->colors[i]);
  }
  return load_indices(context, mesh->indices, name, shape);
}

trn_status trn_proto_measure(trn_context *context, trn_mesh *mesh, const char *name) {
  trn_mark mark = context->scratch;
  trn_shape shape;
  TRN_TRY(trn_shape_load(context, mesh, name, &shape));
  for (size_t i = 0; i < 3 * shape.vertices; i++) {
    mesh->min[i % 3] = trn_lesser(shape.positions[i], i < 3 ? INFINITY : mesh->min[i % 3]);
    mesh->max[i % 3] = trn_greater(shape.positions[i], i < 3 ? -INFINITY : mesh->max[i % 3]);
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_layer_measure(trn_context *context, trn_layer *layer) {
  for (size_t i = 0; layer->detail && i < layer->detail->level_count; i++)
    TRN_TRY(trn_proto_measure(context, &layer->detail->levels[i].proto, "proto"));
  return trn_proto_measure(context, &layer->proto, "proto");
}

/* ---- Layers and the whole asset ---- */

trn_status trn_instances_check(trn_context *context, const trn_layer *layer, const char *name) {
  TRN_TRY(
      trn_array_expect(context, trn_path_join(name, "pos").text, layer->pos, layer->count, 3, "instance"));
  return trn_array_expect(context, trn_path_join(name, "attr").text, layer->attr, layer->count,
                          TRN_ATTR_STRIDE, "instance");
}

trn_status trn_collider_check(trn_context *context, const trn_collider *collider, const char *name) {
  const double longest = 1e12;
  if (collider->kind == TRN_NO_COLLIDER) return TRN_OK;
  if (collider->radius > 0 && collider->radius <= longest && collider->height > 0 &&
      collider->height <= longest)
    return TRN_OK;
  trn_set_message(context, trn_path_join(name, "collider").text, "Use null for a layer to walk through.",
                  "must have a radius and a height above 0 and up to %g, but has %g and %g.", longest,
                  collider->radius, collider->height);
  return TRN_INVALID_ARGUMENT;
}

size_t trn_layer_capacity(const trn_layer *layer) {
  size_t vertices = layer->proto.positions.length / 3;
  if (layer->is_cover) return 0;
  return layer->instanced ? TRN_MAX_LAYER_INSTANCES : TRN_MAX_LAYER_VERTICES / (vertices + !vertices);
}

static trn_status check_capacity(trn_context *context, const trn_layer *layer, const char *name) {
  size_t vertices = layer->proto.positions.length / 3;
  if (layer->is_cover && (layer->count > 0 || !layer->instanced)) {
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, name,
                      "is ground cover, which is instanced and stores no instances, but it has %zu.",
                      layer->count);
  }
  if (layer->count <= trn_layer_capacity(layer)) return TRN_OK;
  if (layer->instanced) {
    return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, name, "may have %d instances, but has %zu.",
                      TRN_MAX_LAYER_INSTANCES, layer->count);
  }
  trn_set_message(context, name, "Make it instanced, or use fewer instances, a simpler proto or more layers.",
                  "may bake to %d vertices, but its %zu instances of %zu make %.0f.", TRN_MAX_LAYER_VERTICES,
                  layer->count, vertices, (double)layer->count * (double)vertices);
  return TRN_LIMIT_EXCEEDED;
}

trn_status trn_layer_check(trn_context *context, const trn_layer *layer, const char *name) {
  trn_mark mark = context->scratch;
  trn_shape shape;
  TRN_TRY(trn_shape_load(context, &layer->proto, trn_path_join(name, "proto").text, &shape));
  trn_scratch_rewind(context, mark);
  TRN_TRY(trn_instances_check(context, layer, name));
  TRN_TRY(trn_collider_check(context, &layer->collider, name));
  if (!(layer->fade >= 0 && isfinite(layer->fade))) {
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, trn_path_join(name, "fade").text,
                      "must be 0 or more metres, but is %g.", layer->fade);
  }
  return check_capacity(context, layer, name);
}

static trn_status check_biome(trn_context *context, const trn_asset *asset) {
  size_t samples = trn_grid_samples(&asset->field.grid), width = (size_t)asset->field.grid.resolution[TRN_X];
  uint8_t piece[TRN_PIECE];
  TRN_TRY(trn_array_expect(context, "biome", asset->biome, samples, 1, "sample"));
  for (size_t done = 0; done < samples; done += TRN_PIECE) {
    size_t now = trn_min_size(samples - done, TRN_PIECE);
    trn_array_read(context, asset->biome, done, now, piece);
    for (size_t i = 0; i < now; i++) {
      if (piece[i] < asset->biome_count) continue;
      return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "biome",
                        "must index the %zu biomeNames, but sample (%zu, %zu) holds %d.", asset->biome_count,
                        (done + i) % width, (done + i) / width, piece[i]);
    }
  }
  return TRN_OK;
}

static trn_status check_count(trn_context *context, const char *name, size_t count, int limit) {
  if (count <= (size_t)limit) return TRN_OK;
  return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "An asset may have %d %s, but this one has %zu.", limit, name,
                  count);
}

trn_status trn_asset_check(trn_context *context, const trn_asset *asset) {
  TRN_TRY(trn_field_check(context, &asset->field));
  TRN_TRY(check_count(context, "biomeNames", asset->biome_count, TRN_MAX_BIOMES));
  TRN_TRY(check_count(context, "layers", asset->layer_count, TRN_MAX_LAYERS));
  TRN_TRY(check_count(context, "images", asset->image_count, TRN_MAX_IMAGES));
  if (!isfinite(asset->sea_level))
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "seaLevel", "must be finite, but is %g.",
                      asset->sea_level);
  if (asset->colors.handle) {
    TRN_TRY(trn_array_expect(context, "colors", asset->colors, trn_grid_samples(&asset->field.grid), 3,
                             "sample"));
  }
  if (asset->surface) TRN_TRY(trn_surface_check(context, asset->surface, &asset->field.grid));
  if (asset->biome.handle) TRN_TRY(check_biome(context, asset));
  if (asset->water.handle) TRN_TRY(trn_water_check(context, asset));
  TRN_TRY(trn_moves_check(context, asset->instance_moves));
  for (size_t i = 0; i < asset->layer_count; i++) {
    trn_path path = trn_element_path("layers", i);
    TRN_TRY(trn_layer_check(context, &asset->layers[i], path.text));
    TRN_TRY(trn_detail_check(context, asset, &asset->layers[i], path.text));
  }
  return trn_surface_textures_check(context, asset);
}
