#include "model/scene.h"

enum { MOST_DEPTH = 256, MOST_ATTRIBUTES = 64, EVERY_LEVEL = 10, OFF_SCENE = 11 };

/* The scene is gone through twice for each level: to count each part's triangles, and then to write them. */
typedef struct gatherer {
  trn_document *document;
  trn_model_scene *scene;
  trn_soup *soup;
  size_t next[TRN_MAX_PARTS]; /* the index of each part's next triangle */
  double work;                /* triangles, and at least one for each primitive */
} gatherer;

/* The digit in a name such as "Oak_LOD2", or EVERY_LEVEL. */
static uint8_t level_in(const char *name) {
  for (const char *at = name; at && *at; at++) {
    bool is_word = strncmp(at, "LOD", 3) == 0 || ((at == name || strchr("_-. ", at[-1])) &&
                                                  (*at | ' ') == 'l' && strncmp(at + 1, "od", 2) == 0);
    if (!is_word) continue;
    const char *digit = at + 3 + (at[3] == '_');
    if (digit[0] == '0' && digit[1] >= '0' && digit[1] <= '9') digit++;
    if (*digit >= '0' && *digit <= '9') return (uint8_t)(*digit - '0');
  }
  return EVERY_LEVEL;
}

static size_t triangles_of(const cgltf_primitive *primitive) {
  size_t count = (primitive->indices ? primitive->indices : primitive->attributes[0].data)->count;
  if (primitive->type < cgltf_primitive_type_triangles) return 0;
  return primitive->type == cgltf_primitive_type_triangles ? count / 3 : count < 3 ? 0 : count - 2;
}

/* For each node with a mesh in the scene, the level that it or its nearest ancestor is named as. */
static trn_status find_levels(trn_document *document, uint8_t **levels) {
  const cgltf_data *data = document->data;
  const cgltf_scene *scene = data->scene ? data->scene : data->scenes_count > 0 ? data->scenes : NULL;
  bool *is_listed;
  uint8_t *named;
  TRN_TRY(TRN_SCRATCH(document->context, *levels, data->nodes_count));
  TRN_TRY(TRN_SCRATCH(document->context, named, data->nodes_count));
  TRN_TRY(TRN_SCRATCH_ZERO(document->context, is_listed, data->nodes_count));
  for (size_t i = 0; scene && i < scene->nodes_count; i++) is_listed[scene->nodes[i] - data->nodes] = true;
  for (size_t i = 0; i < data->nodes_count; i++) named[i] = level_in(data->nodes[i].name);
  for (size_t i = 0; i < data->nodes_count; i++) {
    const cgltf_node *root = &data->nodes[i];
    uint8_t level = named[i];
    for (int depth = 0; root->parent; depth++) {
      if (depth == MOST_DEPTH)
        return TRN_FAIL(document->context, TRN_LIMIT_EXCEEDED, "A model's nodes may be nested %d deep.",
                        MOST_DEPTH);
      root = root->parent;
      if (level == EVERY_LEVEL) level = named[root - data->nodes];
    }
    (*levels)[i] = data->nodes[i].mesh && (!scene || is_listed[root - data->nodes]) ? level : OFF_SCENE;
  }
  return TRN_OK;
}

/* The values of an attribute, with how many each vertex has. NULL if there is none. */
typedef struct attribute {
  const float *values;
  size_t stride;
} attribute;

static const cgltf_accessor *accessor_of(const cgltf_primitive *primitive, cgltf_attribute_type type,
                                         int32_t set) {
  for (size_t i = 0; i < primitive->attributes_count; i++) {
    const cgltf_attribute *each = &primitive->attributes[i];
    if (each->type == type && each->index == set) return each->data;
  }
  return NULL;
}

static trn_status load(trn_document *document, const cgltf_accessor *accessor, size_t width,
                       attribute *found) {
  *found = (attribute){NULL, accessor ? cgltf_num_components(accessor->type) : 0};
  return accessor ? trn_document_floats(document, accessor, width, &found->values) : TRN_OK;
}

/* A placed primitive. */
typedef struct source {
  attribute positions, normals, uvs, colors, indices;
  const trn_mapping *mapping;
  double matrix[4][3]; /* by column */
  double turn[3][3];   /* for normals: the matrix's inverse transposed, times a positive number */
  bool is_mirrored;
} source;

static void place(const double matrix[4][3], source *from) {
  double determinant = 0;
  memcpy(from->matrix, matrix, sizeof from->matrix);
  for (int column = 0; column < 3; column++) {
    const double *a = matrix[(column + 1) % 3], *b = matrix[(column + 2) % 3];
    for (int i = 0; i < 3; i++)
      from->turn[column][i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  }
  for (int i = 0; i < 3; i++) determinant += matrix[0][i] * from->turn[0][i];
  from->is_mirrored = determinant < 0;
  for (int i = 0; from->is_mirrored && i < 9; i++) from->turn[i / 3][i % 3] *= -1;
}

static double row_times(const double columns[][3], int row, const float *vector) {
  return columns[0][row] * vector[0] + columns[1][row] * vector[1] + columns[2][row] * vector[2];
}

/* Whether its values are all usable. A normal that is missing or has no direction is left as zeros. */
static bool make_corner(const source *from, size_t vertex, trn_facet_corner *corner) {
  double values[sizeof *corner / sizeof(float)] = {[5] = 1, 1, 1}, *normal = values + 8, length = 0;
  for (int i = 0; i < 3; i++) {
    values[i] = row_times(from->matrix, i, from->positions.values + vertex * from->positions.stride) +
                from->matrix[3][i];
    if (from->colors.values)
      values[5 + i] = trn_greater(from->colors.values[vertex * from->colors.stride + (size_t)i], 0);
    if (from->normals.values)
      normal[i] = row_times(from->turn, i, from->normals.values + vertex * from->normals.stride);
    length += normal[i] * normal[i];
  }
  for (int i = 0; i < 3; i++) normal[i] = length > 0 && isfinite(length) ? normal[i] / sqrt(length) : 0;
  for (int i = 0; from->uvs.values && i < 2; i++) {
    const double *row = from->mapping->matrix[i];
    const float *uv = from->uvs.values + vertex * from->uvs.stride;
    values[3 + i] = row[0] * uv[0] + row[1] * uv[1] + row[2];
  }
  float stored[sizeof values / sizeof values[0]];
  for (size_t i = 0; i < sizeof values / sizeof values[0]; i++) {
    if (!(fabs(values[i]) <= 1e11)) return false;
    stored[i] = (float)values[i] + 0.0F;
  }
  memcpy(corner, stored, sizeof *corner);
  return true;
}

/* Where a triangle's corner stands in its primitive's list. */
static size_t place_of(cgltf_primitive_type type, size_t triangle, size_t corner) {
  if (type == cgltf_primitive_type_triangles) return 3 * triangle + corner;
  if (type == cgltf_primitive_type_triangle_fan) return corner == 2 ? 0 : triangle + 1 + corner;
  return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
}

static trn_status write_triangle(trn_document *document, const cgltf_primitive *primitive, const source *from,
                                 size_t triangle, trn_facet_corner corners[3]) {
  for (size_t k = 0; k < 3; k++) {
    size_t at = place_of(primitive->type, triangle, from->is_mirrored && k > 0 ? 3 - k : k);
    double vertex = from->indices.values ? from->indices.values[at] : (double)at;
    if (vertex >= (double)primitive->attributes[0].data->count)
      return TRN_MODEL_REFUSE(document, "a triangle has a vertex that its mesh lacks");
    if (!make_corner(from, (size_t)vertex, &corners[k]))
      return TRN_MODEL_REFUSE(document, "a vertex is not a number, or lies beyond 1e11");
    bool is_outside = fabsf(corners[k].uv[0] - 0.5F) > 0.51F || fabsf(corners[k].uv[1] - 0.5F) > 0.51F;
    trn_document_flag(document, TRN_WRAPPING_CHANGED, is_outside && !from->mapping->repeats);
  }
  /* glTF asks for flat shading where there are no normals. */
  double flat[3];
  trn_facet_measure(corners, flat);
  for (trn_facet_corner *corner = corners; corner < corners + 3; corner++) {
    if (corner->normal[0] != 0 || corner->normal[1] != 0 || corner->normal[2] != 0) continue;
    for (int i = 0; i < 3; i++) corner->normal[i] = (float)flat[i] + 0.0F;
  }
  return TRN_OK;
}

/* They are searched for each copy of a mesh. */
static trn_status check_attributes(const trn_document *document, size_t count) {
  if (count <= MOST_ATTRIBUTES) return TRN_OK;
  return TRN_FAIL(document->context, TRN_LIMIT_EXCEEDED,
                  "A model's mesh may have %d attributes, but one has %zu.", MOST_ATTRIBUTES, count);
}

static trn_status add_primitive(gatherer *to, const cgltf_primitive *primitive, const double matrix[4][3]) {
  trn_document *document = to->document;
  TRN_TRY(check_attributes(document, primitive->attributes_count));
  const cgltf_accessor *positions = accessor_of(primitive, cgltf_attribute_type_position, 0);
  size_t count = positions ? triangles_of(primitive) : 0, part;
  trn_document_flag(document, TRN_LINES_CHANGED, primitive->type < cgltf_primitive_type_triangles);
  trn_document_flag(document, TRN_MOTION_CHANGED, primitive->targets_count > 0);
  if (!to->soup->all.corners) to->work += trn_greater((double)count, 1);
  if (to->work > TRN_MAX_MODEL_TRIANGLES) {
    return TRN_ADVISE(document->context, TRN_LIMIT_EXCEEDED, "Simplify it before you export it.",
                      "A model may have %d triangles, but this one has at least %.0f.",
                      TRN_MAX_MODEL_TRIANGLES, to->work);
  }
  if (count == 0) return TRN_OK;
  TRN_TRY(trn_materials_find(document, primitive->material, &to->scene->materials, &part));
  if (!to->soup->all.corners) {
    to->soup->counts[part] += count;
    return TRN_OK;
  }
  source from = {.mapping = &to->scene->materials.mappings[part]};
  const cgltf_accessor *uvs = accessor_of(primitive, cgltf_attribute_type_texcoord, from.mapping->set);
  place(matrix, &from);
  TRN_TRY(load(document, positions, 3, &from.positions));
  TRN_TRY(load(document, accessor_of(primitive, cgltf_attribute_type_normal, 0), 3, &from.normals));
  TRN_TRY(load(document, accessor_of(primitive, cgltf_attribute_type_color, 0), 3, &from.colors));
  TRN_TRY(load(document, from.mapping->is_textured ? uvs : NULL, 2, &from.uvs));
  TRN_TRY(load(document, primitive->indices, 1, &from.indices));
  to->scene->has_colors |= from.colors.values != NULL;
  for (size_t i = 0; i < count; i++)
    TRN_TRY(write_triangle(document, primitive, &from, i, to->soup->all.corners + 3 * to->next[part]++));
  return TRN_OK;
}

/* The matrix of one of a node's instances of EXT_mesh_gpu_instancing, within the node. */
static trn_status instance_matrix(trn_document *document, const cgltf_mesh_gpu_instancing *instancing,
                                  size_t index, float matrix[16]) {
  cgltf_node copy = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
  static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
  float *const members[] = {copy.translation, copy.rotation, copy.scale};
  for (size_t i = 0; i < 3 * instancing->attributes_count; i++) {
    const cgltf_attribute *each = &instancing->attributes[i / 3];
    size_t width = i % 3 == 1 ? 4 : 3;
    attribute found;
    if (strcmp(each->name, names[i % 3]) != 0) continue;
    TRN_TRY(load(document, each->data, width, &found));
    if (found.values) memcpy(members[i % 3], found.values + index * found.stride, width * sizeof(float));
  }
  cgltf_node_transform_local(&copy, matrix);
  return TRN_OK;
}

static trn_status add_node(gatherer *to, const cgltf_node *node) {
  /* A skinned mesh is taken in the pose in which it was bound, on which its node has no bearing. */
  float outer[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}, inner[16];
  if (!node->skin) cgltf_node_transform_world(node, outer);
  TRN_TRY(check_attributes(to->document, node->mesh_gpu_instancing.attributes_count));
  size_t copies = node->has_mesh_gpu_instancing ? node->mesh_gpu_instancing.attributes[0].data->count : 1;
  for (size_t copy = 0; copy < copies && node->mesh->primitives_count > 0; copy++) {
    double matrix[4][3] = {{0}};
    TRN_TRY(instance_matrix(to->document, &node->mesh_gpu_instancing, copy, inner));
    for (int i = 0; i < 12; i++) {
      for (int k = 0; k < 4; k++) matrix[i / 3][i % 3] += (double)outer[4 * k + i % 3] * inner[i / 3 * 4 + k];
    }
    for (size_t i = 0; i < node->mesh->primitives_count; i++)
      TRN_TRY(add_primitive(to, &node->mesh->primitives[i], matrix));
  }
  return TRN_OK;
}

static trn_status add_nodes(gatherer *to, const uint8_t *levels, uint8_t level) {
  const cgltf_data *data = to->document->data;
  for (size_t i = 0; i < data->nodes_count; i++) {
    if (levels[i] == level || levels[i] == EVERY_LEVEL) TRN_TRY(add_node(to, &data->nodes[i]));
  }
  return TRN_OK;
}

static trn_status add_level(gatherer *to, const uint8_t *levels, uint8_t level) {
  trn_soup *soup = to->soup = &to->scene->levels[to->scene->level_count];
  TRN_TRY(add_nodes(to, levels, level));
  for (size_t part = 0; part < TRN_MAX_PARTS; soup->all.count += soup->counts[part++])
    to->next[part] = soup->all.count;
  if (soup->all.count == 0) return TRN_OK;
  to->scene->level_count++;
  TRN_TRY(TRN_SCRATCH(to->document->context, soup->all.corners, 3 * soup->all.count));
  return add_nodes(to, levels, level);
}

trn_status trn_model_gather(trn_document *document, size_t most_levels, trn_model_scene *scene) {
  const cgltf_data *data = document->data;
  gatherer to = {document, scene};
  uint8_t *levels;
  bool is_used[OFF_SCENE + 1] = {false};
  TRN_TRY(find_levels(document, &levels));
  for (size_t i = 0; i < data->nodes_count; i++) is_used[levels[i]] = true;
  for (int level = 0; level < EVERY_LEVEL && scene->level_count < most_levels; level++) {
    if (is_used[level]) TRN_TRY(add_level(&to, levels, (uint8_t)level));
  }
  if (scene->level_count == 0) TRN_TRY(add_level(&to, levels, EVERY_LEVEL));
  trn_document_flag(document, TRN_MOTION_CHANGED, data->animations_count + data->skins_count > 0);
  if (scene->level_count > 0) return TRN_OK;
  return TRN_FAIL(document->context, TRN_MODEL_UNSUPPORTED,
                  "Expected a model with triangles, but its scene has none.");
}
