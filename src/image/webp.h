/* WebP, decoded by libwebp. */
#ifndef TERRANE_IMAGE_WEBP_H
#define TERRANE_IMAGE_WEBP_H

#include "image/rgb.h"

/* The pixels as they are stored, those that are transparent included. Fails with TRN_WEBP_TRUNCATED,
 * TRN_WEBP_CORRUPT or TRN_LIMIT_EXCEEDED. What a `lossy` image means is for the caller to say. */
trn_status trn_pixels_of_webp(trn_context *context, trn_array file, trn_pixels *pixels, bool *lossy);

void trn_note_lossy(trn_context *context);

/* An RGB encoding if the file decodes as one, and otherwise TRN_FORMAT_WEBP. `name` is terminated. */
trn_status trn_webp_format(trn_context *context, trn_array file, const char *name, trn_format *format);

trn_status trn_webp_read(trn_context *context, trn_array file, const char *name, const trn_import *known,
                         trn_field *field);

#endif
