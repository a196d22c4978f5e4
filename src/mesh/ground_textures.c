#include "terrane/ground_textures.h"

#include "base/portable_math.h"
#include "base/simd.h"

enum { RGBA = 4, GREEN = 1, ALPHA = 3, CODES = UINT8_MAX + 1, ROOTS = 4096 };

/* Heights get this mean and this standard deviation, in codes. Those that vary by less than LEAST_SPREAD are
 * taken to be level, and are not stretched as far. */
static const double MIDDLE_HEIGHT = 127.5, HEIGHT_SPREAD = 48, LEAST_SPREAD = 8;

/* Between bytes and the values that may be averaged. */
typedef struct coding {
  float values[CODES];
  uint8_t codes[ROOTS]; /* by the square root of a value, which keeps dark codes apart */
} coding;

static void make_coding(bool is_srgb, coding *own) {
  for (int code = 0; code < CODES; code++)
    own->values[code] = (float)(is_srgb ? trn_srgb_to_linear((uint8_t)code) : code / (double)UINT8_MAX);
  for (int root = 0, code = 0; root < ROOTS; root++) {
    float value = (float)(root * root) / (float)((ROOTS - 1) * (ROOTS - 1));
    while (code < UINT8_MAX && own->values[code] + own->values[code + 1] < 2 * value) code++;
    own->codes[root] = (uint8_t)code;
  }
}

static uint8_t code_of(const coding *own, float value) {
  return own->codes[trn_min((int32_t)(sqrtf(value) * (ROOTS - 1) + 0.5F), ROOTS - 1)];
}

/* What one texel covers of an axis, in pixels, and at least one. That is a mean where the image shrinks, and
 * bilinear where it grows. It is a whole image further on, so that it never begins below 0. */
typedef struct reach {
  double from, to;
} reach;

static reach reach_of(int32_t texel, int32_t side, int32_t pixels) {
  double ratio = pixels / (double)side, middle = (texel + 0.5) * ratio + pixels,
         half = trn_greater(ratio, 1) / 2;
  return (reach){middle - half, middle + half};
}

static float part_of(reach own, int32_t pixel) {
  return (float)((trn_lesser(pixel + 1, own.to) - trn_greater(pixel, own.from)) / (own.to - own.from));
}

TRN_KERNEL void add_row(const uint8_t *pixels, size_t count, const float *values, float part, float *sums) {
  for (size_t i = 0; i < RGBA * count; i += RGBA) {
    v128 pixel = v_make_f32(values[pixels[i]], values[pixels[i + 1]], values[pixels[i + 2]], 0);
    v_store(sums + i, v_add_f32(v_load(sums + i), v_mul_f32(pixel, v_f32(part))));
  }
}

TRN_KERNEL void put_row(const float *sums, int32_t width, int32_t side, const coding *to, uint8_t *texels) {
  for (int32_t x = 0; x < side; x++, texels += RGBA) {
    reach own = reach_of(x, side, width);
    v128 sum = v_zero();
    for (int32_t i = (int32_t)own.from; i < own.to; i++)
      sum = v_add_f32(sum, v_mul_f32(v_load(sums + RGBA * (size_t)(i % width)), v_f32(part_of(own, i))));
    float mean[RGBA];
    v_store(mean, sum);
    for (int k = 0; k < ALPHA; k++) texels[k] = code_of(to, mean[k]);
  }
}

/* Leaves alpha undefined. It reads the image a row at a time, as that may be far larger than the result. */
static trn_status resize(trn_context *context, trn_rgba image, const coding *from, const coding *to,
                         int32_t side, uint8_t *texels) {
  int32_t width = image.resolution[TRN_X], height = image.resolution[TRN_Z];
  size_t length = RGBA * (size_t)width;
  if (width == side && height == side && from == to) {
    trn_array_read(context, image.pixels, 0, image.pixels.length, texels);
    return TRN_OK;
  }
  uint8_t *pixels;
  float *sums;
  TRN_TRY(TRN_SCRATCH(context, pixels, length));
  TRN_TRY(TRN_SCRATCH(context, sums, length));
  for (int32_t y = 0; y < side; y++, texels += RGBA * (size_t)side) {
    reach own = reach_of(y, side, height);
    memset(sums, 0, length * sizeof *sums);
    for (int32_t i = (int32_t)own.from; i < own.to; i++) {
      trn_array_read(context, image.pixels, (size_t)(i % height) * length, length, pixels);
      add_row(pixels, (size_t)width, from->values, part_of(own, i), sums);
    }
    put_row(sums, width, side, to, texels);
  }
  return TRN_OK;
}

/* Of one channel, which begins at `codes`. */
TRN_KERNEL double mean_of(const uint8_t *codes, size_t count, const float values[CODES], double *deviation) {
  uint32_t counts[CODES] = {0};
  for (size_t i = 0; i < count; i++) counts[codes[RGBA * i]]++;
  double sum = 0, squares = 0;
  for (int code = 0; code < CODES; code++) {
    sum += counts[code] * (double)values[code];
    squares += counts[code] * (double)values[code] * values[code];
  }
  double mean = sum / (double)count;
  if (deviation) *deviation = sqrt(trn_greater(squares / (double)count - mean * mean, 0));
  return mean;
}

TRN_KERNEL void put_heights(const uint8_t *heights, size_t count, const coding *plain, uint8_t *texels) {
  double deviation, mean = UINT8_MAX * mean_of(heights, count, plain->values, &deviation);
  double gain = HEIGHT_SPREAD / trn_greater(UINT8_MAX * deviation, LEAST_SPREAD);
  uint8_t levels[CODES];
  for (int code = 0; code < CODES; code++)
    levels[code] = (uint8_t)trn_lesser(trn_greater(MIDDLE_HEIGHT + (code - mean) * gain + 0.5, 0), UINT8_MAX);
  for (size_t i = 0; i < RGBA * count; i += RGBA) texels[i + ALPHA] = levels[heights[i]];
}

static void fill(uint8_t *texels, size_t count, const uint8_t texel[RGBA]) {
  for (size_t i = 0; i < count; i++) memcpy(texels + RGBA * i, texel, RGBA);
}

static trn_status check(trn_context *context, const trn_surface_layer *layer, const trn_rgba *images,
                        int32_t side) {
  static const char names[TRN_GROUND_IMAGE_KINDS][17] = {"images.color", "images.normal", "images.roughness",
                                                         "images.height"};
  TRN_TRY(trn_surface_check(context, &(trn_surface){layer, 1}, &(trn_grid){{2, 2}}));
  if (side < 1 || side > TRN_MOST_TEXTURE_SIDE) {
    return TRN_REFUSE(context, side < 1 ? TRN_OUT_OF_RANGE : TRN_LIMIT_EXCEEDED, "resolution",
                      "must be from 1 to %d, but is %d.", TRN_MOST_TEXTURE_SIDE, side);
  }
  for (int kind = 0; kind < TRN_GROUND_IMAGE_KINDS; kind++)
    if (images[kind].pixels.handle) TRN_TRY(trn_rgba_check(context, &images[kind], names[kind]));
  return TRN_OK;
}

trn_status trn_ground_texture_pack(trn_context *context, const trn_surface_layer *layer,
                                   const trn_rgba images[TRN_GROUND_IMAGE_KINDS], bool is_linear,
                                   int32_t side, trn_ground_texture *texture) {
  TRN_TRY(check(context, layer, images, side));
  size_t count = (size_t)side * (size_t)side;
  coding srgb, plain;
  uint8_t *texels, *extra;
  TRN_TRY(TRN_SCRATCH(context, texels, RGBA * count));
  TRN_TRY(TRN_SCRATCH(context, extra, RGBA * count));
  make_coding(true, &srgb);
  make_coding(false, &plain);
  *texture = (trn_ground_texture){.mean_roughness = 1};

  double *mean = texture->mean_color;
  if (images[TRN_COLOR_IMAGE].pixels.handle) {
    TRN_TRY(resize(context, images[TRN_COLOR_IMAGE], is_linear ? &plain : &srgb, &srgb, side, texels));
    for (int k = 0; k < ALPHA; k++) mean[k] = mean_of(texels + k, count, srgb.values, NULL);
  } else {
    uint8_t color[RGBA] = {0};
    trn_surface_layer_color(layer, mean);
    for (int k = 0; k < ALPHA; k++) color[k] = code_of(&srgb, (float)mean[k]);
    fill(texels, count, color);
  }
  bool has_heights = images[TRN_HEIGHT_IMAGE].pixels.handle;
  if (has_heights) TRN_TRY(resize(context, images[TRN_HEIGHT_IMAGE], &plain, &plain, side, extra));
  put_heights(has_heights ? extra : texels + GREEN, count, &plain, texels);
  TRN_TRY(trn_array_store(context, TRN_U8, texels, RGBA * count, &texture->color));

  if (images[TRN_NORMAL_IMAGE].pixels.handle) {
    TRN_TRY(resize(context, images[TRN_NORMAL_IMAGE], &plain, &plain, side, texels));
  } else {
    fill(texels, count, (uint8_t[]){128, 128, UINT8_MAX, 0});
  }
  if (images[TRN_ROUGHNESS_IMAGE].pixels.handle) {
    TRN_TRY(resize(context, images[TRN_ROUGHNESS_IMAGE], &plain, &plain, side, extra));
    texture->mean_roughness = mean_of(extra + GREEN, count, plain.values, NULL);
  } else {
    memset(extra, UINT8_MAX, RGBA * count);
  }
  for (size_t i = 0; i < RGBA * count; i += RGBA) texels[i + ALPHA] = extra[i + GREEN];
  return trn_array_store(context, TRN_U8, texels, RGBA * count, &texture->relief);
}
