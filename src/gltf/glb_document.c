#include "gltf/glb_document.h"

#include <stdarg.h>
#include <stdio.h>

#include "terrane/rgba.h"

/* OpenGL's names for them. */
enum {
  UNSIGNED_SHORT = 5123,
  UNSIGNED_INT = 5125,
  FLOAT = 5126,
  ARRAY_BUFFER = 34962,
  ELEMENT_ARRAY_BUFFER = 34963
};
enum { MESH_ARRAYS = 5 };

/* The code nearest to white is a little above it. That is clamped, which is no reason to dim a mesh. */
static const float WHITE = 1.004F;

/* The formats hold only numbers and short words. They write ' for ", which keeps them readable. */
__attribute__((format(printf, 2, 3))) static void print(trn_sink *sink, const char *format, ...) {
  char text[256];
  va_list values;
  va_start(values, format);
  (void)vsnprintf(text, sizeof text, format, values);
  va_end(values);
  size_t length = 0;
  for (; text[length]; length++) {
    if (text[length] == '\'') text[length] = '"';
  }
  trn_sink_append(sink, text, length);
}

static void print_text(trn_sink *sink, trn_text text) {
  print(sink, "'");
  size_t done = 0;
  for (size_t i = 0; i < text.length; i++) {
    uint8_t byte = (uint8_t)text.bytes[i];
    if (byte >= ' ' && byte != '"' && byte != '\\') continue;
    trn_sink_append(sink, text.bytes + done, i - done);
    print(sink, "\\u%04x", byte);
    done = i + 1;
  }
  if (done < text.length) trn_sink_append(sink, text.bytes + done, text.length - done);
  print(sink, "'");
}

static void print_numbers(trn_sink *sink, const char *key, const double *values, int count) {
  print(sink, ",'%s':", key);
  for (int i = 0; i < count; i++) print(sink, "%c%.17g", i == 0 ? '[' : ',', values[i]);
  print(sink, "]");
}

/* Opens an object at the end of a list. */
static trn_sink *add_item(trn_gltf *gltf, trn_gltf_list list) {
  trn_sink *sink = &gltf->lists[list];
  print(sink, gltf->counts[list]++ > 0 ? ",{" : "{");
  return sink;
}

static trn_sink *add_named(trn_gltf *gltf, trn_gltf_list list, trn_text name) {
  trn_sink *sink = add_item(gltf, list);
  print(sink, "'name':");
  print_text(sink, name);
  return sink;
}

trn_status trn_gltf_start(trn_context *context, const trn_asset *asset, trn_gltf *gltf) {
  *gltf = (trn_gltf){.context = context, .images = asset->images};
  size_t most = (1 + asset->layer_count) * (MESH_ARRAYS + TRN_INSTANCE_ARRAYS) + asset->image_count;
  for (size_t i = 0; i < asset->layer_count; i++)
    most += asset->layers[i].detail ? asset->layers[i].detail->parts.count : 0;
  for (int i = 0; i < TRN_GLTF_LISTS; i++) gltf->lists[i].context = context;
  TRN_TRY(TRN_SCRATCH_ZERO(context, gltf->textures, asset->image_count));
  return TRN_SCRATCH_ZERO(context, gltf->data, most);
}

trn_status trn_gltf_check_room(const trn_gltf *gltf, double bytes) {
  if (gltf->bytes + bytes <= INT32_MAX) return TRN_OK;
  return TRN_ADVISE(gltf->context, TRN_LIMIT_EXCEEDED,
                    "Allow a larger {maxError}, or write the {layers} instanced.",
                    "A GLB file must be smaller than 2 GiB, but this one would have at least %.0f bytes.",
                    gltf->bytes + bytes);
}

/* Returns its index. Instances and images have no `target`. */
static size_t add_view(trn_gltf *gltf, trn_array array, int target) {
  double bytes = (double)array.length * (double)trn_type_size(array.type);
  size_t index = gltf->counts[TRN_VIEWS];
  trn_sink *view = add_item(gltf, TRN_VIEWS);
  print(view, "'buffer':0,'byteOffset':%.0f,'byteLength':%.0f", gltf->bytes, bytes);
  if (target) print(view, ",'target':%d", target);
  print(view, "}");
  gltf->data[index].array = array;
  gltf->bytes += 4 * ceil(bytes / 4);
  return index;
}

/* Adds an array of `width` values an item, and returns its index. */
static size_t add_accessor(trn_gltf *gltf, trn_array array, size_t width, int target,
                           const trn_mesh *bounds) {
  static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
  trn_sink *accessor = add_item(gltf, TRN_ACCESSORS);
  print(accessor, "'bufferView':%zu,'componentType':%d,'count':%zu,'type':'%s'",
        add_view(gltf, array, target),
        array.type == TRN_F32   ? FLOAT
        : array.type == TRN_U32 ? UNSIGNED_INT
                                : UNSIGNED_SHORT,
        array.length / width, types[width - 1]);
  if (bounds) {
    print_numbers(accessor, "min", bounds->min, 3);
    print_numbers(accessor, "max", bounds->max, 3);
  }
  print(accessor, "}");
  return gltf->counts[TRN_ACCESSORS] - 1;
}

/* Prints a material's reference to one of the asset's images, if it has one. Each is written once. */
static trn_status print_texture(trn_gltf *gltf, trn_sink *material, const char *key, uint32_t image) {
  if (image == 0) return TRN_OK;
  size_t *place = &gltf->textures[image - 1];
  if (*place == 0) {
    trn_array file = gltf->images[image - 1];
    trn_format format;
    TRN_TRY(trn_texture_format(gltf->context, file, key, &format));
    bool is_webp = format == TRN_FORMAT_WEBP;
    gltf->has_webp |= is_webp;
    print(add_item(gltf, TRN_TEXTURES),
          is_webp ? "'extensions':{'EXT_texture_webp':{'source':%zu}}}" : "'source':%zu}",
          gltf->counts[TRN_IMAGES]);
    print(add_item(gltf, TRN_IMAGES), "'mimeType':'image/%s','bufferView':%zu}",
          is_webp                    ? "webp"
          : format == TRN_FORMAT_PNG ? "png"
                                     : "jpeg",
          add_view(gltf, file, 0));
    *place = gltf->counts[TRN_IMAGES];
  }
  print(material, ",'%s':{'index':%zu}", key, *place - 1);
  return TRN_OK;
}

static trn_status add_material(trn_gltf *gltf, const trn_gltf_node *node, const trn_prototype_part *part,
                               float color_scale) {
  const double *factors = part->factors;
  const uint32_t *images = part->textures.images;
  trn_sink *sink = add_named(gltf, TRN_MATERIALS, part->name.length > 0 ? part->name : node->name);
  /* glTF's default material is a metal. */
  print(sink, ",'pbrMetallicRoughness':{'metallicFactor':%.17g",
        trn_greater(factors[TRN_MATERIAL_METALNESS], 0));
  if (!isnan(factors[TRN_MATERIAL_ROUGHNESS]))
    print(sink, ",'roughnessFactor':%.17g", factors[TRN_MATERIAL_ROUGHNESS]);
  if (!isnan(factors[TRN_MATERIAL_RED]))
    print_numbers(sink, "baseColorFactor", (double[]){factors[0], factors[1], factors[2], 1}, 4);
  TRN_TRY(print_texture(gltf, sink, "baseColorTexture", images[TRN_COLOR_TEXTURE]));
  TRN_TRY(print_texture(gltf, sink, "metallicRoughnessTexture", images[TRN_ROUGHNESS_TEXTURE]));
  print(sink, "}");
  TRN_TRY(print_texture(gltf, sink, "normalTexture", images[TRN_NORMAL_TEXTURE]));
  if (!isnan(factors[TRN_MATERIAL_ALPHA_CUTOFF]))
    print(sink, ",'alphaMode':'MASK','alphaCutoff':%.17g", factors[TRN_MATERIAL_ALPHA_CUTOFF]);
  double sided = factors[TRN_MATERIAL_DOUBLE_SIDED];
  print(sink, ",'doubleSided':%s,'extras':{'colorScale':%.9g}}",
        (isnan(sided) ? node->double_sided : sided > 0) ? "true" : "false", color_scale);
  return TRN_OK;
}

static trn_status measure_color_scale(trn_context *context, trn_array colors, float *scale) {
  trn_mark mark = context->scratch;
  float *piece, brightest = 0;
  TRN_TRY(TRN_SCRATCH(context, piece, TRN_PIECE));
  for (size_t done = 0; done < colors.length; done += TRN_PIECE) {
    size_t now = trn_min_size(colors.length - done, TRN_PIECE);
    trn_array_read(context, colors, done, now, piece);
    for (size_t i = 0; i < now; i++) brightest = piece[i] > brightest ? piece[i] : brightest;
  }
  *scale = brightest > WHITE ? brightest : 1;
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

/* The indices from `start` to `start + count` of each run of `period`. */
static trn_status gather(trn_context *context, trn_array all, size_t period, size_t start, size_t count,
                         trn_array *own) {
  *own = all;
  if (count == period) return TRN_OK;
  *own = (trn_array){0};
  TRN_TRY(trn_array_create(context, all.type, all.length / period * count, own));
  for (size_t copy = 0; copy < all.length / period; copy++)
    TRN_TRY(trn_array_copy(context, all, copy * period + start, *own, copy * count, count));
  return TRN_OK;
}

/* Its primitives share their vertices. */
static trn_status add_mesh(trn_gltf *gltf, const trn_gltf_node *node, float color_scale) {
  const trn_mesh *mesh = &node->mesh;
  size_t first = add_accessor(gltf, mesh->positions, 3, ARRAY_BUFFER, mesh), period = 0, start = 0;
  add_accessor(gltf, mesh->normals, 3, ARRAY_BUFFER, NULL);
  size_t uvs = mesh->uvs.handle ? add_accessor(gltf, mesh->uvs, 2, ARRAY_BUFFER, NULL) : 0;
  if (mesh->colors.handle) gltf->data[gltf->counts[TRN_VIEWS]].color_scale = color_scale;
  size_t colors = mesh->colors.handle ? add_accessor(gltf, mesh->colors, 3, ARRAY_BUFFER, NULL) : 0;

  trn_prototype_part whole = {mesh->indices.length / 3};
  for (int i = 0; i < TRN_MATERIAL_FACTOR_COUNT; i++) whole.factors[i] = NAN;
  trn_prototype_parts parts = node->parts.count > 0 ? node->parts : (trn_prototype_parts){&whole, 1};
  for (size_t i = 0; i < parts.count; i++) period += 3 * parts.items[i].triangles;

  trn_sink *sink = add_named(gltf, TRN_MESHES, node->name);
  for (size_t i = 0; i < parts.count; start += 3 * parts.items[i++].triangles) {
    trn_array indices;
    TRN_TRY(gather(gltf->context, mesh->indices, period, start, 3 * parts.items[i].triangles, &indices));
    print(sink, ",%s{'attributes':{'POSITION':%zu,'NORMAL':%zu", i == 0 ? "'primitives':[" : "", first,
          first + 1);
    if (uvs) print(sink, ",'TEXCOORD_0':%zu", uvs);
    if (colors) print(sink, ",'COLOR_0':%zu", colors);
    print(sink, "},'indices':%zu,'material':%zu}", add_accessor(gltf, indices, 1, ELEMENT_ARRAY_BUFFER, NULL),
          gltf->counts[TRN_MATERIALS]);
    TRN_TRY(add_material(gltf, node, &parts.items[i], color_scale));
  }
  print(sink, "]}");
  return TRN_OK;
}

trn_status trn_gltf_add(trn_gltf *gltf, const trn_gltf_node *node) {
  static const char *const instance_keys[] = {"'TRANSLATION'", ",'ROTATION'", ",'SCALE'", ",'_COLOR_0'"};
  float color_scale;
  TRN_TRY(measure_color_scale(gltf->context, node->mesh.colors, &color_scale));
  TRN_TRY(add_mesh(gltf, node, color_scale));
  if (color_scale > 1) {
    trn_note(gltf->context, "colors_dimmed", NULL,
             "glTF has no colours above 1, so those of \"%.*s\" were divided by %.4g.",
             (int)trn_min_size(node->name.length, 100), node->name.bytes, color_scale);
  }

  trn_sink *sink = add_named(gltf, TRN_NODES, node->name);
  if (node->instances[0].handle) {
    gltf->has_instancing = true;
    print(sink, ",'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{");
    for (int i = 0; i < TRN_INSTANCE_ARRAYS; i++) {
      print(sink, "%s:%zu", instance_keys[i],
            add_accessor(gltf, node->instances[i], i == TRN_ROTATIONS ? 4 : 3, 0, NULL));
    }
    print(sink, "}}}");
  }
  print(sink, ",'mesh':%zu}", gltf->counts[TRN_MESHES] - 1);
  return TRN_OK;
}

static void add_root(trn_gltf *gltf, const trn_field *field) {
  const trn_place *place = &field->place;
  trn_sink *sink = add_item(gltf, TRN_NODES);
  print(sink, "'name':'terrain'");
  for (size_t i = 0; i < gltf->counts[TRN_MESHES]; i++) {
    print(sink, "%s%zu%s", i == 0 ? ",'children':[" : ",", i, i + 1 == gltf->counts[TRN_MESHES] ? "]" : "");
  }
  if (place->has_origin) {
    const double *size = field->grid.size;
    double centre[] = {place->origin[TRN_X] + size[TRN_X] / 2, 0, place->origin[TRN_Z] + size[TRN_Z] / 2};
    print_numbers(sink, "translation", centre, 3);
  }
  if (place->has_geo) {
    print(sink, ",'extras':{'geo':{'crs':");
    print_text(sink, place->crs);
    print_numbers(sink, "bounds", place->bounds, 4);
    print(sink, "}}");
  }
  print(sink, "}");
}

trn_status trn_gltf_describe(trn_gltf *gltf, const trn_field *field, trn_array *json) {
  static const char *const names[] = {"nodes",  "meshes",    "materials",  "textures",
                                      "images", "accessors", "bufferViews"};
  trn_sink sink = {.context = gltf->context};
  add_root(gltf, field);
  print(&sink, "{'asset':{'version':'2.0','generator':'Terrane'},'scene':0,'scenes':[{'nodes':[%zu]}]",
        gltf->counts[TRN_MESHES]);
  /* A reader without them would draw one copy of each prototype in the wrong place, or lack a texture. */
  for (int i = 0; (gltf->has_instancing || gltf->has_webp) && i < 2; i++) {
    print(&sink, ",'extensions%s':[%s%s%s]", i == 0 ? "Used" : "Required",
          gltf->has_instancing ? "'EXT_mesh_gpu_instancing'" : "",
          gltf->has_instancing && gltf->has_webp ? "," : "", gltf->has_webp ? "'EXT_texture_webp'" : "");
  }
  for (int i = 0; i < TRN_GLTF_LISTS; i++) {
    const trn_sink *list = &gltf->lists[i];
    TRN_TRY(list->status);
    /* glTF allows no empty list. */
    if (list->length == 0) continue;
    char *items;
    TRN_TRY(trn_array_load(gltf->context, list->bytes, &items));
    print(&sink, ",'%s':[", names[i]);
    trn_sink_append(&sink, items, list->length);
    print(&sink, "]");
  }
  if (gltf->bytes > 0) print(&sink, ",'buffers':[{'byteLength':%.0f}]", gltf->bytes);
  print(&sink, "}");
  trn_sink_append(&sink, "   ", -sink.length % 4);
  return trn_sink_finish(&sink, json);
}
