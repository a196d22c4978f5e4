/* What the functions on windows share. */
#ifndef TERRANE_PYRAMID_SAMPLES_H
#define TERRANE_PYRAMID_SAMPLES_H

#include "field/view.h"
#include "terrane/samples.h"

/* Where a sample lies in the values of a rect. */
static inline size_t trn_rect_index(trn_rect rect, int32_t x, int32_t z) {
  return (size_t)(z - rect.z0) * trn_rect_width(rect) + (size_t)(x - rect.x0);
}

/* Working memory for a rect's values, all NaN. */
trn_status trn_samples_blank(trn_context *context, trn_rect rect, float **values);
/* Copies a part of a checked window into working memory. TRN_OUT_OF_RANGE unless the window holds it. */
trn_status trn_samples_load(trn_context *context, const trn_samples *samples, trn_rect part, float **values);
trn_status trn_samples_store(trn_context *context, const float *values, trn_samples *samples);
/* A byte for each sample of a rect, in working memory: whether it lies on one of the sheets. */
trn_status trn_sheets_mask(trn_context *context, trn_rect rect, const trn_rect *sheets, size_t count,
                           uint8_t **mask);

/* As trn_samples_blend, in place. `kept` is such a mask, or NULL to keep every sample. */
trn_status trn_blend_values(trn_context *context, trn_rect rect, const int32_t levels[2], const float *under,
                            const uint8_t *kept, float *over);

#endif
