/* A terrain's layer weights and holes as images, and images as weights and masks.
 *
 * An image is stretched so that its corner pixels lie on the grid's corner samples. */
#ifndef TERRANE_SPLAT_H
#define TERRANE_SPLAT_H

#include "terrane/image.h"
#include "terrane/lists.h"
#include "terrane/surface.h"

/* Eight bits a channel. */
typedef struct trn_bitmap {
  int32_t resolution[2];
  int32_t channels; /* grey; grey and alpha; red, green and blue; or those and alpha */
  trn_array pixels; /* U8, from the top row down */
} trn_bitmap;

/* ---- Out ---- */

/* Every layer's share of each sample as a mesh shows it, the bands and the paint together. A sample's shares
 * sum to 255. Each of `images` takes the next `channels` layers, which is 1 or 4; the caller gives room for
 * as many as that needs. A hole has the shares of the ground that would span it. */
trn_status trn_splat_bake(trn_context *context, const trn_field *field, const trn_surface *surface,
                          int32_t channels, trn_bitmap *images);

/* Along one axis: the positions in an image of the first and the last of `count` new pixels. Beyond the
 * image, its edge is repeated. */
typedef struct trn_window {
  double first, last;
  int32_t count;
} trn_window;

/* Resamples a part of an image. With `is_mask`, a new pixel is 255 if any that has a share in it is not 0. */
trn_status trn_bitmap_cut(trn_context *context, const trn_bitmap *from, const trn_window window[2],
                          bool is_mask, trn_bitmap *to);

/* A PNG file of one channel or four, as a U8 array. */
trn_status trn_bitmap_write(trn_context *context, const trn_bitmap *image, trn_array *file);

enum { TRN_CONTROL_LAYERS = 32 };

/* The control map of Godot's Terrain3D: each sample's two heaviest layers, their blend, and whether it is a
 * hole. The result is F32, and holds the bits of integers. `images` have four layers each and a pixel for
 * each sample. With none, Terrain3D is left to shade by slope. TRN_LIMIT_EXCEEDED past TRN_CONTROL_LAYERS. */
trn_status trn_control_map(trn_context *context, const trn_field *field, const trn_bitmap *images,
                           size_t count, trn_array *words);

/* ---- In ---- */

trn_status trn_bitmap_read_png(trn_context *context, trn_array file, trn_bitmap *image);

/* Makes a bitmap of samples that another decoder has read, of which the whole range of U8 or U16, or 0 to 1
 * in F32, is from black to white. `image` states the resolution and the channels. NaN is black.
 * TRN_VALUE_OUT_OF_RANGE for floats that are far outside that range. */
trn_status trn_bitmap_of_samples(trn_context *context, trn_array samples, trn_bitmap *image);

#define TRN_MASK_CHANNELS(X)                                                                                 \
  X(TRN_RED, "red")                                                                                          \
  X(TRN_GREEN, "green")                                                                                      \
  X(TRN_BLUE, "blue")                                                                                        \
  X(TRN_ALPHA, "alpha")                                                                                      \
  X(TRN_ANY_CHANNEL, NULL)
typedef enum trn_mask_channel { TRN_MASK_CHANNELS(TRN_ENUMERATOR) } trn_mask_channel;

/* One value from 0 to 1 for each sample of a grid, as an F32 array. TRN_ANY_CHANNEL takes grey times alpha,
 * or the alpha of an image that is all one colour; it is TRN_AMBIGUOUS_INPUT for other colours. A mask whose
 * largest byte is 1, as a GIS makes them, has that for white. */
trn_status trn_mask_read(trn_context *context, const trn_bitmap *image, trn_mask_channel channel, bool invert,
                         const int32_t resolution[2], trn_array *values);

/* Splits an image into one for each layer that it weighs, on a grid: one if it is grey, or else three or
 * four. An alpha that is opaque all over beside other weights is no weight. With `is_one_layer`, that also
 * holds beside black. `*used` counts those up to the last that has any weight. */
trn_status trn_splat_split(trn_context *context, const trn_bitmap *image, bool is_one_layer,
                           const int32_t resolution[2], trn_array planes[4], size_t *count, size_t *used);

/* Gives a surface the new paint that brings it nearest to `planes`, which has a U8 array for each of its
 * first `count` layers. A sample keeps its heaviest four, with a note if that loses any. */
trn_status trn_splat_join(trn_context *context, const trn_field *field, const trn_array *planes, size_t count,
                          trn_surface *surface);

#endif
