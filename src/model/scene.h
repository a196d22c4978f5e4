/* The triangles of a document's scene, where its nodes place them. */
#ifndef TERRANE_MODEL_SCENE_H
#define TERRANE_MODEL_SCENE_H

#include "model/materials.h"
#include "model/soup.h"

typedef struct trn_model_scene {
  trn_materials materials;
  bool has_colors;
  /* The finest first. There is one, unless nodes are named as levels. Each has triangles. */
  trn_soup levels[1 + TRN_MAX_PROTOTYPE_LEVELS];
  size_t level_count;
} trn_model_scene;

/* `scene` starts as zeros. */
trn_status trn_model_gather(trn_document *document, size_t most_levels, trn_model_scene *scene);

#endif
