#include "model/soup.h"

#include "mesh/build.h"

void trn_facet_box_widen(trn_facet_box *box, trn_facets facets) {
  for (size_t i = 0; i < 3 * facets.count; i++) {
    for (int axis = 0; axis < 3; axis++) {
      box->low[axis] = trn_lesser(facets.corners[i].position[axis], box->low[axis]);
      box->high[axis] = trn_greater(facets.corners[i].position[axis], box->high[axis]);
    }
  }
}

double trn_facet_box_size(const trn_facet_box *box) {
  double size = 0;
  for (int axis = 0; axis < 3; axis++) size = trn_greater(box->high[axis] - box->low[axis], size);
  return size;
}

double trn_facet_measure(const trn_facet_corner corners[3], double normal[3]) {
  double u[3], v[3];
  for (int i = 0; i < 3; i++) {
    u[i] = (double)corners[1].position[i] - corners[0].position[i];
    v[i] = (double)corners[2].position[i] - corners[0].position[i];
  }
  for (int i = 0; i < 3; i++) normal[i] = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
  double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  for (int i = 0; i < 3; i++) normal[i] = length > 0 ? normal[i] / length : i == 1;
  return length / 2;
}

double trn_facets_area(trn_facets facets) {
  double area = 0, normal[3];
  for (size_t i = 0; i < facets.count; i++) area += trn_facet_measure(facets.corners + 3 * i, normal);
  return area;
}

static uint32_t hash_of(const trn_facet_corner *corner, size_t bytes) {
  uint32_t words[sizeof *corner / 4], hash = 0;
  memcpy(words, corner, sizeof words);
  for (size_t i = 0; i < bytes / 4; i++) {
    hash = (hash ^ words[i]) * 0x9e3779b1U;
    hash ^= hash >> 15;
  }
  hash *= 0x85ebca6bU;
  return hash ^ hash >> 13;
}

trn_status trn_facets_weld(trn_context *context, trn_facets facets, size_t bytes, uint32_t **numbers,
                           size_t *distinct) {
  size_t count = 3 * facets.count, slots = (size_t)4 << trn_floor_log2((uint32_t)count + 1);
  TRN_TRY(TRN_SCRATCH(context, *numbers, count));
  trn_mark mark = context->scratch;
  uint32_t *firsts; /* 1 plus the index of a corner, or 0 */
  TRN_TRY(TRN_SCRATCH_ZERO(context, firsts, slots));
  *distinct = 0;
  for (size_t i = 0; i < count; i++) {
    size_t slot = hash_of(&facets.corners[i], bytes) & (slots - 1);
    while (firsts[slot] && memcmp(&facets.corners[firsts[slot] - 1], &facets.corners[i], bytes) != 0)
      slot = (slot + 1) & (slots - 1);
    (*numbers)[i] = firsts[slot] ? (*numbers)[firsts[slot] - 1] : (uint32_t)(*distinct)++;
    if (!firsts[slot]) firsts[slot] = (uint32_t)i + 1;
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_facets_mesh(trn_context *context, trn_facets facets, bool uvs, bool colors, trn_mesh *mesh) {
  trn_mark mark = context->scratch;
  size_t count = 3 * facets.count, vertices;
  uint32_t *numbers;
  float *values;
  uint16_t *narrow;
  TRN_TRY(trn_facets_weld(context, facets, sizeof(trn_facet_corner), &numbers, &vertices));
  TRN_TRY(TRN_SCRATCH(context, values, 3 * vertices));
  *mesh = (trn_mesh){0};
  const struct {
    trn_array *array;
    size_t offset, width;
  } attributes[] = {{&mesh->positions, offsetof(trn_facet_corner, position), 3},
                    {&mesh->normals, offsetof(trn_facet_corner, normal), 3},
                    {uvs ? &mesh->uvs : NULL, offsetof(trn_facet_corner, uv), 2},
                    {colors ? &mesh->colors : NULL, offsetof(trn_facet_corner, color), 3}};
  for (int k = 0; k < 4; k++) {
    size_t width = attributes[k].width;
    if (!attributes[k].array) continue;
    for (size_t i = 0; i < count; i++)
      memcpy(values + width * numbers[i], (char *)&facets.corners[i] + attributes[k].offset,
             width * sizeof(float));
    TRN_TRY(trn_array_store(context, TRN_F32, values, width * vertices, attributes[k].array));
  }
  trn_type type = trn_index_type(vertices);
  TRN_TRY(TRN_SCRATCH(context, narrow, type == TRN_U16 ? count : 0));
  for (size_t i = 0; type == TRN_U16 && i < count; i++) narrow[i] = (uint16_t)numbers[i];
  TRN_TRY(trn_array_store(context, type, type == TRN_U16 ? (void *)narrow : numbers, count, &mesh->indices));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
