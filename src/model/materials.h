/* A document's materials as the parts of a prototype. */
#ifndef TERRANE_MODEL_MATERIALS_H
#define TERRANE_MODEL_MATERIALS_H

#include "model/document.h"

/* How a part's vertices find their place in its textures. */
typedef struct trn_mapping {
  bool is_textured, repeats;
  int32_t set;         /* the n of TEXCOORD_n */
  double matrix[2][3]; /* from u, v and 1 */
} trn_mapping;

typedef struct trn_materials {
  size_t count;
  const cgltf_material *sources[TRN_MAX_PARTS]; /* NULL for primitives that have none */
  trn_prototype_part parts[TRN_MAX_PARTS];      /* without their triangles */
  trn_mapping mappings[TRN_MAX_PARTS];
  size_t image_count;
  const cgltf_image *image_sources[3 * TRN_MAX_PARTS];
  trn_array images[3 * TRN_MAX_PARTS];
} trn_materials;

/* The index of a material's part, which is added if it is new. `materials` starts as zeros. */
trn_status trn_materials_find(trn_document *document, cgltf_material *material, trn_materials *materials,
                              size_t *index);

#endif
