#include "nature/drawing.h"

trn_pigment trn_pigment_of(uint32_t color, float last) {
  float red = (float)(color >> 16 & 255) / 255, green = (float)(color >> 8 & 255) / 255,
        blue = (float)(color & 255) / 255;
  return v_make_f32(red * red, green * green, blue * blue, last);
}

trn_gradient trn_gradient_of(const uint32_t colors[3], float last) {
  return (trn_gradient){
      {trn_pigment_of(colors[0], last), trn_pigment_of(colors[1], last), trn_pigment_of(colors[2], last)}};
}

trn_status trn_drawing_start(trn_context *context, trn_drawing *on) {
  size_t pixels = trn_drawing_pixels(on);
  TRN_TRY(TRN_SCRATCH_ZERO(context, on->paint, pixels));
  TRN_TRY(TRN_SCRATCH_ZERO(context, on->height, pixels));
  for (int i = 0; i < 3; i++) TRN_TRY(TRN_SCRATCH(context, on->planes[i], pixels));
  return TRN_OK;
}

/* Noise is made from coarse to fine. Each round doubles the grid by cutting corners, which tends to a
 * quadratic spline (Chaikin, 1974), and adds an octave. So all the octaves cost little more than the last. */

TRN_INLINE v128 cut_corner(v128 near, v128 far) {
  return v_add_f32(v_mul_f32(near, v_f32(0.75F)), v_mul_f32(far, v_f32(0.25F)));
}

TRN_KERNEL void double_row(const float *row, int32_t width, float *to) {
  for (int32_t x = 0; x < width; x++, to += 2) {
    to[0] = 0.75F * row[x] + 0.25F * row[(x - 1) & (width - 1)];
    to[1] = 0.75F * row[x] + 0.25F * row[(x + 1) & (width - 1)];
  }
}

TRN_KERNEL void blend_rows(const float *near, const float *far, size_t width, float *to) {
  for (size_t x = 0; x < width; x += 4) v_store(to + x, cut_corner(v_load(near + x), v_load(far + x)));
}

TRN_KERNEL void add_octave(float *values, size_t count, uint32_t seed, float strength) {
  for (size_t i = 0; i < count; i++) values[i] += strength * (trn_unit_of(seed + (uint32_t)i) - 0.5F);
}

const float *trn_drawing_noise(trn_drawing *on, int plane, const int32_t cells[2], float gain) {
  float *values = on->planes[plane], *wide = on->planes[2], strength = 6.3F * sqrtf(1 - gain * gain);
  uint32_t seed = trn_scramble(on->random += 0x9E3779B9);
  int32_t grid[2];
  for (int axis = 0; axis < 2; axis++) {
    grid[axis] = trn_min(cells[axis], on->size[axis]);
    /* A pixel holds the mean of any cells that are smaller. */
    strength *= sqrtf((float)grid[axis] / (float)cells[axis]);
  }
  memset(values, 0, sizeof *values * (size_t)grid[0] * (size_t)grid[1]);
  for (;;) {
    size_t width = (size_t)grid[0], rows = (size_t)grid[1];
    bool is_last = grid[0] == on->size[0] && grid[1] == on->size[1];
    /* The last octave is never smoothed, which would have halved it. */
    add_octave(values, width * rows, seed = trn_scramble(seed), is_last ? 0.6F * strength : strength);
    if (is_last) return values;
    strength *= gain;
    if (grid[0] == on->size[0])
      memcpy(wide, values, sizeof *values * width * rows);
    else {
      for (size_t y = 0; y < rows; y++) double_row(values + y * width, grid[0], wide + 2 * y * width);
      width = (size_t)(grid[0] *= 2);
    }
    if (grid[1] == on->size[1])
      memcpy(values, wide, sizeof *values * width * rows);
    else {
      for (size_t y = 0; y < 2 * rows; y++) {
        size_t far = (y / 2 + (y % 2 ? 1 : rows - 1)) % rows;
        blend_rows(wide + y / 2 * width, wide + far * width, width, values + y * width);
      }
      grid[1] *= 2;
    }
  }
}

/* The means of runs of 2 `reach` + 1 along a row, written down a column. */
TRN_KERNEL void blur_row(const float *row, int32_t width, int32_t reach, size_t stride, float *to) {
  float sum = 0, each = 1 / (float)(2 * reach + 1);
  for (int32_t x = -reach; x <= reach; x++) sum += row[x & (width - 1)];
  for (int32_t x = 0; x < width; x++, to += stride) {
    *to = sum * each;
    sum += row[(x + reach + 1) & (width - 1)] - row[(x - reach) & (width - 1)];
  }
}

/* Adds to plane 2 how steeply the surroundings rise over each pixel, out to `reach` pixels. */
static void add_depth(trn_drawing *on, int32_t reach) {
  size_t width = (size_t)on->size[0], rows = (size_t)on->size[1];
  float *turned = on->planes[0], *mean = on->planes[1], each = 1 / (((float)reach + 0.5F) * on->pixel);
  for (size_t y = 0; y < rows; y++) blur_row(on->height + y * width, on->size[0], reach, rows, turned + y);
  for (size_t x = 0; x < width; x++) blur_row(turned + x * rows, on->size[1], reach, width, mean + x);
  for (size_t i = 0; i < width * rows; i += 4) {
    v128 slope = v_mul_f32(v_sub_f32(v_load(mean + i), v_load(on->height + i)), v_f32(each));
    slope = v_min_f32(v_max_f32(slope, v_f32(-0.1F)), v_f32(1));
    v_store(on->planes[2] + i, v_add_f32(v_load(on->planes[2] + i), slope));
  }
}

static void shade_hollows(trn_drawing *on, float occlusion) {
  size_t pixels = trn_drawing_pixels(on);
  memset(on->planes[2], 0, pixels * sizeof(float));
  for (int32_t parts = 256; parts >= 16; parts /= 4) add_depth(on, on->size[0] / parts);
  for (size_t i = 0; i < pixels; i++) {
    float depth = occlusion * on->planes[2][i];
    on->paint[i] = trn_pigment_shade(on->paint[i], depth > 0 ? 1 / (1 + depth + depth * depth) : 1 - depth);
  }
}

static trn_pigment mean_paint(const trn_drawing *on) {
  trn_pigment all = v_zero();
  for (int32_t y = 0; y < on->size[1]; y++) {
    trn_pigment row = v_zero();
    for (int32_t x = 0; x < on->size[0]; x++) row = v_add_f32(row, on->paint[trn_drawing_index(on, x, y)]);
    all = v_add_f32(all, row);
  }
  return v_div_f32(all, v_f32((float)trn_drawing_pixels(on)));
}

TRN_INLINE uint32_t to_pixel(v128 values) {
  v128 codes = v_mul_f32(v_min_f32(v_max_f32(values, v_zero()), v_f32(1)), v_f32(255));
  /* Adding 2^23 rounds each to a whole number in its lowest bits. */
  codes = v_and(v_add_f32(codes, v_f32(0x1p23F)), v_u32(255));
  return V_LANE_U32(codes, 0) | V_LANE_U32(codes, 1) << 8 | V_LANE_U32(codes, 2) << 16 |
         V_LANE_U32(codes, 3) << 24;
}

static const uint32_t OPAQUE = 0xFF000000;

TRN_KERNEL void normal_row(const trn_drawing *on, int32_t y, float bump, uint32_t *to) {
  const float *height = on->height;
  float each = bump / (2 * on->pixel);
  for (int32_t x = 0; x < on->size[0]; x++) {
    float right = each * (height[trn_drawing_index(on, x - 1, y)] - height[trn_drawing_index(on, x + 1, y)]);
    float up = each * (height[trn_drawing_index(on, x, y + 1)] - height[trn_drawing_index(on, x, y - 1)]);
    /* The step from one thing down to another is no wall, so slopes level off at about 55 degrees. */
    float square = right * right + up * up, out = sqrtf(1 + 0.5F * square);
    v128 normal = v_mul_f32(v_make_f32(right, up, out, 0), v_f32(0.5F / sqrtf(square + out * out)));
    to[x] = to_pixel(v_add_f32(normal, v_f32(0.5F))) | OPAQUE;
  }
}

/* Stores the pixels that are in plane 0. Five or six bits a channel look the same, and make a much smaller
 * file. */
static trn_status store(trn_context *context, const trn_drawing *on, int bits, trn_array *image) {
  uint32_t *pixels = (uint32_t *)on->planes[0], lost = (255U >> bits) * 0x010101,
           half = (128U >> bits) * 0x010101;
  for (size_t i = 0; lost && i < trn_drawing_pixels(on); i++) pixels[i] = (pixels[i] & ~lost) | half;
  return trn_array_store(context, TRN_U8, on->planes[0], 4 * trn_drawing_pixels(on), image);
}

trn_status trn_drawing_finish(trn_context *context, trn_drawing *on, trn_finish finish,
                              trn_drawn_images *images) {
  size_t count = trn_drawing_pixels(on);
  uint32_t *pixels = (uint32_t *)on->planes[0];
  *images = (trn_drawn_images){{on->size[0], on->size[1]}};
  shade_hollows(on, finish.occlusion);
  v128 gain = v_div_f32(trn_pigment_of(finish.color, 1), mean_paint(on));
  for (size_t i = 0; i < count; i++) pixels[i] = to_pixel(v_sqrt_f32(v_mul_f32(on->paint[i], gain))) | OPAQUE;
  TRN_TRY(store(context, on, finish.is_saved ? 6 : 8, &images->color));
  for (int32_t y = 0; y < on->size[1]; y++)
    normal_row(on, y, finish.bump, pixels + trn_drawing_index(on, 0, y));
  if (finish.is_saved) return store(context, on, 5, &images->normal);
  TRN_TRY(store(context, on, 8, &images->normal));
  for (size_t i = 0; i < count; i++) pixels[i] = to_pixel(v_f32(V_LANE_F32(on->paint[i], 3))) | OPAQUE;
  TRN_TRY(store(context, on, 8, &images->roughness));
  float low = INFINITY, high = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    low = trn_least(low, on->height[i]);
    high = trn_most(high, on->height[i]);
  }
  for (size_t i = 0; i < count; i++)
    pixels[i] = to_pixel(v_f32((on->height[i] - low) / (high - low))) | OPAQUE;
  return store(context, on, 8, &images->height);
}

trn_status trn_cut_out_finish(trn_context *context, trn_drawing *on, trn_drawn_images *images) {
  uint32_t *pixels = (uint32_t *)on->planes[0];
  *images = (trn_drawn_images){{on->size[0], on->size[1]}};
  /* Clear pixels take the mean colour, since filtering mixes them into every edge. */
  trn_pigment mean = mean_paint(on);
  for (size_t i = 0; i < trn_drawing_pixels(on); i++) {
    float alpha = V_LANE_F32(on->paint[i], 3);
    trn_pigment paint = alpha > 0.1F ? on->paint[i] : mean;
    uint32_t color = to_pixel(v_sqrt_f32(v_div_f32(paint, v_f32(V_LANE_F32(paint, 3)))));
    pixels[i] = (color & ~OPAQUE) | (alpha > 0.1F ? (to_pixel(v_f32(alpha)) & 0xF0000000) / 16 * 17 : 0);
  }
  return store(context, on, 6, &images->color);
}
