/* A glTF file, parsed by cgltf, and safe ways to its data. All of it is working memory. */
#ifndef TERRANE_MODEL_DOCUMENT_H
#define TERRANE_MODEL_DOCUMENT_H

#include <cgltf.h>

#include "base/bytes.h"
#include "terrane/model.h"

typedef struct trn_document {
  trn_context *context;
  const trn_meshoptimizer *library;
  cgltf_options options;
  cgltf_data *data;
  float **unpacked;   /* by accessor, once it has been asked for */
  double bytes;       /* unpacked and decompressed so far */
  uint32_t changes;   /* a bit for each `trn_model_change` */
  bool lacked_memory; /* cgltf reports some failed allocations as faults of the file */
} trn_document;

/* What a layer cannot have. */
typedef enum trn_model_change {
  TRN_BLENDING_CHANGED,
  TRN_WRAPPING_CHANGED,
  TRN_PLACING_CHANGED,
  TRN_LIGHTING_CHANGED,
  TRN_MOTION_CHANGED,
  TRN_LINES_CHANGED,
  TRN_MODEL_CHANGES
} trn_model_change;

static inline void trn_document_flag(trn_document *document, trn_model_change change, bool applies) {
  document->changes |= (uint32_t)applies << change;
}

trn_status trn_document_open(trn_context *context, trn_array file, const trn_meshoptimizer *library,
                             trn_document *document);

/* TRN_MODEL_CORRUPT, with a message that ends in `fault`. */
#define TRN_MODEL_REFUSE(document, fault)                                                                    \
  TRN_FAIL((document)->context, TRN_MODEL_CORRUPT, "The model is damaged: %s.", fault)

/* The values of an accessor, which must have at least `width` for each element. Indices are exact. */
trn_status trn_document_floats(trn_document *document, const cgltf_accessor *accessor, size_t width,
                               const float **values);
/* An image's file, as a new U8 array. */
trn_status trn_document_image(trn_document *document, const cgltf_image *image, trn_array *file);

#endif
