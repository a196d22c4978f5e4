/* A user's model as a scattered layer: binary glTF 2.0, or glTF whose data is all within it.
 *
 * The default scene is flattened into one prototype with a part for each material. Nodes whose names have
 * "LOD" and a digit become its levels; without such names, levels are made by simplifying. */
#ifndef TERRANE_MODEL_H
#define TERRANE_MODEL_H

#include "terrane/asset.h"

enum { TRN_MAX_MODEL_TRIANGLES = 1000000, TRN_MAX_MODEL_NODES = 16384 };

/* These functions of meshoptimizer, which is C++ and so is not linked by the core. */
typedef int trn_buffer_decoder(void *to, size_t count, size_t size, const unsigned char *from, size_t length);
typedef void trn_buffer_filter(void *buffer, size_t count, size_t stride);
typedef struct trn_meshoptimizer {
  trn_buffer_decoder *decoders[3]; /* decodeVertexBuffer, decodeIndexBuffer and decodeIndexSequence */
  trn_buffer_filter *filters[3];   /* decodeFilterOct, decodeFilterQuat and decodeFilterExp */
  /* simplifyWithAttributes */
  size_t (*simplify)(unsigned *to, const unsigned *indices, size_t index_count, const float *positions,
                     size_t vertex_count, size_t stride, const float *attributes, size_t attribute_stride,
                     const float *weights, size_t attribute_count, const unsigned char *locks,
                     size_t target_count, float target_error, unsigned options, float *error);
} trn_meshoptimizer;

typedef struct trn_model_options {
  double height;         /* metres from its foot to its top; NaN for the file's own size */
  int32_t max_triangles; /* a larger model is simplified to this, with the note `model_simplified` */
  bool levels;           /* whether to give it any */
  bool keep_origin;      /* otherwise an origin that is not at its foot is moved there */
  /* Without it, compressed buffers are refused, and only foliage is simplified. */
  const trn_meshoptimizer *library;
} trn_model_options;

/* Sets the asset's `layers` to one instanced layer with no name and no instances, and sets its `images`. The
 * note `model_changed` tells of each feature that a layer cannot have. Fails with TRN_UNKNOWN_FORMAT, a
 * TRN_MODEL_ status or TRN_LIMIT_EXCEEDED. */
trn_status trn_model_read(trn_context *context, trn_array file, const trn_model_options *options,
                          trn_asset *asset);

#endif
