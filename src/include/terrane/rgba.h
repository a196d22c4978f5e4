/* Textures: image files, and their pixels as a GPU takes them. A file is a U8 array.
 *
 * Pixels are read as they are stored: gamma, colour profiles and EXIF orientation change none of them. */
#ifndef TERRANE_RGBA_H
#define TERRANE_RGBA_H

#include "terrane/image.h"
#include "terrane/picture.h"

typedef struct trn_rgba {
  int32_t resolution[2];
  trn_array pixels; /* U8: red, green, blue and straight alpha, from the top row down */
} trn_rgba;

enum { TRN_MOST_IMAGE_SIDE = 16384 };

/* Refuses an image that a GPU cannot take, or whose pixels do not fill it. `name` is the option at fault. */
trn_status trn_rgba_check(trn_context *context, const trn_rgba *image, const char *name);

/* TRN_FORMAT_PNG, TRN_FORMAT_JPEG or TRN_FORMAT_WEBP, by the file's first TRN_TEXTURE_SIGNATURE_BYTES.
 * Otherwise TRN_UNKNOWN_FORMAT, with `name` as the option at fault. */
trn_status trn_texture_format(trn_context *context, trn_array file, const char *name, trn_format *format);
enum { TRN_TEXTURE_SIGNATURE_BYTES = 12 };

/* A PNG of any kind, with 16 bits rounded to 8, or a WebP. */
trn_status trn_rgba_decode(trn_context *context, trn_array file, trn_rgba *image);
/* From what `trn_picture_decode` gives for a JPEG: U8 samples, grey or RGB. */
trn_status trn_rgba_of_picture(trn_context *context, const trn_picture *picture, trn_rgba *image);

/* As a PNG. */
trn_status trn_rgba_encode(trn_context *context, const trn_rgba *image, trn_array *file);

#endif
