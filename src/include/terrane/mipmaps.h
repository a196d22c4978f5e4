/* Mipmaps for textures that are cut out by an alpha test, such as leaves. */
#ifndef TERRANE_MIPMAPS_H
#define TERRANE_MIPMAPS_H

#include "terrane/context.h"

enum { TRN_MOST_MIPMAPS = 15 };

/* Red, green, blue and straight alpha, top row first, in working memory. */
typedef struct trn_texels {
  int32_t width, height;
  uint8_t *rgba;
} trn_texels;

/* Each level has half the width and height of the one before, rounded down, until both are 1. */
typedef struct trn_mipmaps {
  trn_texels levels[TRN_MOST_MIPMAPS];
  int32_t count;
} trn_mipmaps;

/* Checks an image's size, and copies it into working memory. `name` is for messages. */
trn_status trn_texels_load(trn_context *context, int32_t width, int32_t height, trn_array rgba,
                           const char *name, trn_texels *texels);

/* `image` becomes the first level. At every level the same share of the texels has an alpha of at least
 * `cutoff`, from 0 to 1 (Castaño, 2010), and clear texels take on the colours round them, so that filtering
 * draws no fringe. With a cutoff of 0, alpha is ignored. `is_srgb` is false for data, such as normals. */
trn_status trn_mipmaps_make(trn_context *context, trn_texels image, double cutoff, bool is_srgb,
                            trn_mipmaps *mipmaps);

#endif
