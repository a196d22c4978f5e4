/* A body's field as images. */
#include "base/portable_math.h"
#include "field/codes.h"
#include "planet/ranges.h"
#include "planet/vectors.h"
#include "terrane/body.h"

enum { MAX_MAP_WIDTH = 16384 };

/* For each face and axis: ±1 for the face's own direction, ±2 for along a row and ±3 for down the rows. */
static const int8_t FACE_AXES[TRN_CUBE_FACES][3] = {{1, -3, -2}, {-1, -3, 2}, {2, 1, 3},
                                                    {2, -1, -3}, {2, -3, 1},  {-2, -3, -1}};

static void find_texels(int32_t face, int32_t row, int32_t size, float *points) {
  for (int32_t column = 0; column < size; column++) {
    double local[3] = {1, (2 * column + 1.0) / size - 1, (2 * row + 1.0) / size - 1};
    double scale = 1 / sqrt(trn_dot(local, local));
    for (const int8_t *axis = FACE_AXES[face]; axis < FACE_AXES[face] + 3; axis++)
      *points++ = (float)(*axis > 0 ? local[*axis - 1] * scale : local[-*axis - 1] * -scale);
  }
}

/* From the field before the power, which has the same shore and is smooth across it. */
static uint8_t mask_of(const trn_body *body, float value) {
  /* No peak between the centres rises out of a sea that covers every tile. */
  if (body->submerged_count == body->tile_count && value > body->shore) return 128;
  /* It saturates a quarter of the field's range from the shore. */
  double steps = trn_lesser(512.0 * fabsf(value - body->shore) / (body->high - body->low), 127);
  return (uint8_t)(value <= body->shore ? 128 + (int)steps : 127 - (int)steps);
}

trn_status trn_body_cube(trn_context *context, const trn_body *body, int32_t size, trn_type type,
                         trn_array faces[TRN_CUBE_FACES]) {
  const trn_noise_profile *profile = &body->settings.profile;
  size_t width = (size_t)size;
  float *points;
  TRN_TRY(trn_check_count(context, "size", size, 1, TRN_MAX_CUBE_SIZE));
  TRN_TRY(TRN_SCRATCH(context, points, 4 * width));
  float *values = points + 3 * width;
  for (int32_t face = 0; face < TRN_CUBE_FACES; face++) {
    faces[face] = (trn_array){0};
    TRN_TRY(trn_array_create(context, type, width * width, &faces[face]));
    for (int32_t row = 0; row < size; row++) {
      find_texels(face, row, size, points);
      trn_noise_profile_field(profile, points, width, values);
      /* The row goes out from where its points were. */
      for (size_t i = 0; i < width; i++) {
        if (type == TRN_U8)
          ((uint8_t *)points)[i] = mask_of(body, values[i]);
        else
          points[i] = trn_noise_profile_reshape(profile, values[i]);
      }
      trn_array_write(context, faces[face], (size_t)row * width, width, points);
    }
  }
  return TRN_OK;
}

trn_status trn_body_map(trn_context *context, const trn_body *body, int32_t width, trn_image16 *image,
                        double range[2]) {
  const trn_noise_profile *profile = &body->settings.profile;
  TRN_TRY(trn_check_count(context, "width", width, 2, MAX_MAP_WIDTH));
  *image = (trn_image16){width, width / 2};
  size_t columns = (size_t)width, count = columns * (size_t)image->height;
  double(*east)[2];
  float *points, *values;
  uint16_t *codes;
  TRN_TRY(TRN_SCRATCH(context, east, columns));
  TRN_TRY(TRN_SCRATCH(context, points, 3 * columns));
  TRN_TRY(TRN_SCRATCH(context, values, count));
  TRN_TRY(TRN_SCRATCH(context, codes, count));
  for (int32_t x = 0; x < width; x++) trn_sine_cosine((x + 0.5) / width - 0.5, &east[x][0], &east[x][1]);
  for (int32_t row = 0; row < image->height; row++) {
    double across, up;
    trn_sine_cosine((row + 0.5) / image->height / 2, &across, &up);
    for (size_t x = 0; x < columns; x++) {
      points[3 * x] = (float)(across * east[x][0]);
      points[3 * x + 1] = (float)up;
      points[3 * x + 2] = (float)(across * east[x][1]);
    }
    trn_noise_profile_field(profile, points, columns, values + (size_t)row * columns);
  }
  double low = INFINITY, high = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    values[i] = trn_noise_profile_reshape(profile, values[i]);
    low = trn_lesser(values[i], low);
    high = trn_greater(values[i], high);
  }
  for (size_t i = 0; i < count; i++)
    codes[i] = high > low ? (uint16_t)trn_code_of((values[i] - low) / (high - low)) : 0;
  range[0] = low;
  range[1] = high;
  return trn_array_store(context, TRN_U16, codes, count, &image->samples);
}
