/* A surface layer's images, of any sizes, as one slice of each of the two texture arrays that a shader reads.
 * They repeat, so they are filtered round their edges. Rows run from the top down. */
#ifndef TERRANE_GROUND_TEXTURES_H
#define TERRANE_GROUND_TEXTURES_H

#include "terrane/rgba.h"
#include "terrane/surface.h"

enum { TRN_MOST_TEXTURE_SIDE = 4096 };

typedef enum trn_ground_image_kind {
  TRN_COLOR_IMAGE,
  TRN_NORMAL_IMAGE,    /* red to the right and green up the image, as in glTF */
  TRN_ROUGHNESS_IMAGE, /* green is read */
  TRN_HEIGHT_IMAGE,    /* red is read */
  TRN_GROUND_IMAGE_KINDS,
} trn_ground_image_kind;

typedef struct trn_ground_texture {
  /* U8, four a texel: the colour in sRGB, or else the layer's own; and the height, or else the colour's
   * green. Heights are given one mean and one contrast, so that no layer wins a blend by its image's levels.
   */
  trn_array color;
  /* U8, four a texel: the normal, or else straight out; and the roughness, or else 1. */
  trn_array relief;
  double mean_color[3], mean_roughness; /* in linear light, and from 0 to 1 */
} trn_ground_texture;

/* As new arrays of `side` x `side` texels. An image that the layer lacks has no `pixels`. With `is_linear`,
 * the colour image is in linear light and not sRGB. */
trn_status trn_ground_texture_pack(trn_context *context, const trn_surface_layer *layer,
                                   const trn_rgba images[TRN_GROUND_IMAGE_KINDS], bool is_linear,
                                   int32_t side, trn_ground_texture *texture);

#endif
