/* A picture with a height for each pixel, on which things are laid and hide one another. Lengths are metres,
 * from the top left corner. */
#ifndef TERRANE_NATURE_DRAWING_H
#define TERRANE_NATURE_DRAWING_H

#include "base/simd.h"
#include "nature/dice.h"
#include "terrane/nature.h"

/* A pigment is red, green and blue, as the squares of their sRGB values, which is near enough to linear
 * light; and then a roughness. On a cut-out the last is alpha instead, and the others are multiplied by it.
 */
typedef v128 trn_pigment __attribute__((aligned(8))); /* as working memory is */

typedef struct trn_drawing {
  int32_t size[2]; /* powers of two */
  float pixel;
  bool is_cut_out; /* otherwise it wraps round */
  trn_pigment *paint;
  float *height;
  float *planes[3]; /* for any step's own use */
  uint32_t random;
} trn_drawing;

static inline size_t trn_drawing_pixels(const trn_drawing *on) {
  return (size_t)on->size[0] * (size_t)on->size[1];
}
static inline float trn_drawing_width(const trn_drawing *on) {
  return (float)on->size[0] * on->pixel;
}
static inline size_t trn_drawing_index(const trn_drawing *on, int32_t x, int32_t y) {
  return (size_t)(y & (on->size[1] - 1)) * (size_t)on->size[0] + (size_t)(x & (on->size[0] - 1));
}

TRN_INLINE trn_pigment trn_pigment_mix(trn_pigment from, trn_pigment to, float share) {
  return v_add_f32(from, v_mul_f32(v_sub_f32(to, from), v_f32(share)));
}
TRN_INLINE trn_pigment trn_pigment_shade(trn_pigment paint, float by) {
  return v_mul_f32(paint, v_make_f32(by, by, by, 1));
}
/* From sRGB as 0xRRGGBB. */
trn_pigment trn_pigment_of(uint32_t color, float last);

/* Three paints, with the mixtures between them. */
typedef struct trn_gradient {
  trn_pigment stops[3];
} trn_gradient;

trn_gradient trn_gradient_of(const uint32_t colors[3], float last);
TRN_INLINE trn_pigment trn_gradient_at(const trn_gradient *ramp, float at) {
  at = 2 * trn_saturate(at);
  return trn_pigment_mix(ramp->stops[at > 1], ramp->stops[1 + (at > 1)], at - (float)(at > 1));
}

/* Gives memory to a drawing that has its size. It starts level, and black or clear. */
trn_status trn_drawing_start(trn_context *context, trn_drawing *on);

/* Fills plane 0 or 1 with noise that wraps round and has a deviation of about 1, and spoils plane 2. The
 * coarsest octave has `cells`, which are powers of two, and each finer one is `gain` times as strong. */
const float *trn_drawing_noise(trn_drawing *on, int plane, const int32_t cells[2], float gain);

/* How a drawing that wraps round becomes images. */
typedef struct trn_finish {
  float occlusion; /* how much its hollows are darkened */
  float bump;      /* multiplies its slopes */
  uint32_t color;  /* the mean that it is brought to */
  bool is_saved;   /* with a plant: so it has only a colour and normals, in fewer bits */
} trn_finish;

/* Both use up the drawing. A cut-out gives only a colour. */
trn_status trn_drawing_finish(trn_context *context, trn_drawing *on, trn_finish finish,
                              trn_drawn_images *images);
trn_status trn_cut_out_finish(trn_context *context, trn_drawing *on, trn_drawn_images *images);

/* marks.c */

typedef enum trn_outline_kind { TRN_BLADE, TRN_STEM, TRN_LEAF, TRN_LOBED_LEAF, TRN_DISC } trn_outline_kind;

/* A blade, needle, twig or leaf. */
typedef struct trn_mark_stroke {
  trn_outline_kind outline;
  float from[2];
  trn_heading heading;
  float length, width;
  float bend;       /* how far its tip lies to the side, in lengths */
  float heights[2]; /* of its foot and its tip */
  float fold;       /* how far its edges lie above its middle, in widths */
  trn_pigment paints[2];
} trn_mark_stroke;

void trn_draw_stroke(trn_drawing *on, const trn_mark_stroke *stroke);

typedef struct trn_mark_stone {
  float center[2], radii[2];
  trn_heading heading;
  float foot, height;
  bool is_broken; /* into facets, and not worn round */
  trn_pigment paint;
  uint32_t seed;
} trn_mark_stone;

void trn_draw_stone(trn_drawing *on, const trn_mark_stone *stone);

#endif
