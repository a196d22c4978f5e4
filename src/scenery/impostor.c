/* Each view is rasterised at twice its size into a buffer of triangles and barycentric coordinates, and only
 * what stays visible is shaded. */
#include "terrane/impostor.h"

#include "asset/layer.h"
#include "base/portable_math.h"

enum { RGBA = 4, ALPHA = 3, OVERSAMPLING = 2, LIGHT_STEPS = 4095, SMALLEST_VIEW = 4 };

typedef struct material {
  const trn_impostor_part *part;
  trn_mipmaps texture; /* of no levels if there is none */
  int32_t passing;     /* the least alpha that is drawn */
} material;

/* A triangle in the view that is being drawn. */
typedef struct face {
  const material *material;
  const trn_texels *texels; /* the level that suits its size; NULL if it has no texture */
  bool is_back;
} face;

typedef struct sample {
  float depth, second, third; /* towards the camera; the shares of the triangle's last two corners */
  uint32_t triangle;
} sample;

typedef struct baker {
  trn_shape mesh;
  face *faces;
  float *projected; /* x and y in samples, and depth, for each vertex */
  sample *samples;
  int32_t width, height; /* of a view, in samples */
  float to_light[UINT8_MAX + 1];
  uint8_t to_srgb[LIGHT_STEPS + 1];
  size_t covered, foliage; /* samples so far */
} baker;

static void fill_tables(baker *work) {
  for (int i = 0; i <= UINT8_MAX; i++) work->to_light[i] = (float)trn_srgb_to_linear((uint8_t)i);
  for (int i = 0, code = 0; i <= LIGHT_STEPS; i++) {
    float light = (float)i / LIGHT_STEPS;
    while (code < UINT8_MAX && 2 * light > work->to_light[code] + work->to_light[code + 1]) code++;
    work->to_srgb[i] = (uint8_t)code;
  }
}

static void project(baker *work, const trn_plant_shape *shape, int32_t column, int32_t row) {
  double east, south, rise, level;
  trn_sine_cosine((double)column / TRN_IMPOSTOR_COLUMNS, &east, &south);
  trn_sine_cosine(row / (4.0 * (TRN_IMPOSTOR_ROWS - 1)), &rise, &level);
  double high = trn_lesser(shape->half_height * level + shape->radius * rise, shape->sphere);
  double across = 0.5 / (TRN_IMPOSTOR_MARGIN * shape->radius), down = 0.5 / (TRN_IMPOSTOR_MARGIN * high);
  for (size_t i = 0; i < work->mesh.vertices; i++) {
    const float *at = work->mesh.positions + 3 * i;
    double y = at[1] - shape->middle, forward = at[0] * east + at[2] * south;
    work->projected[3 * i] = (float)((0.5 + (at[0] * south - at[2] * east) * across) * work->width);
    work->projected[3 * i + 1] = (float)((0.5 - (y * level - forward * rise) * down) * work->height);
    work->projected[3 * i + 2] = (float)(forward * level + y * rise);
  }
}

TRN_INLINE float blend(const float *values, size_t width, const uint32_t corners[3], float second,
                       float third) {
  float first = values[width * corners[0]];
  return first + (values[width * corners[1]] - first) * second + (values[width * corners[2]] - first) * third;
}

/* The texture repeats. */
TRN_INLINE const uint8_t *texel_at(const trn_texels *texels, float u, float v) {
  u -= floorf(u);
  v -= floorf(v);
  int32_t x = u < 1 ? (int32_t)(u * (float)texels->width) : 0,
          y = v < 1 ? (int32_t)(v * (float)texels->height) : 0;
  return texels->rgba + RGBA * ((size_t)trn_min(y, texels->height - 1) * (size_t)texels->width +
                                (size_t)trn_min(x, texels->width - 1));
}

/* The level that has about one texel for each sample. `area` is twice the triangle's, in samples. */
static const trn_texels *level_for(const baker *work, const material *own, const uint32_t corners[3],
                                   float area) {
  if (own->texture.count == 0) return NULL;
  const float *uvs = work->mesh.uvs, *a = uvs + 2 * (size_t)corners[0], *b = uvs + 2 * (size_t)corners[1],
              *c = uvs + 2 * (size_t)corners[2];
  float share = fabsf((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]));
  const trn_texels *level = own->texture.levels, *last = level + own->texture.count - 1;
  while (level < last && share * (float)level->width * (float)level->height > 2 * area) level++;
  return level;
}

/* Narrows [from, to) to where `at_zero + slope x` is not negative. */
TRN_INLINE void clip_span(float at_zero, float slope, float *from, float *to) {
  if (slope == 0) {
    if (at_zero < 0) *to = *from;
    return;
  }
  float edge = -at_zero / slope;
  if (slope > 0 && edge > *from) *from = edge;
  if (slope < 0 && edge < *to) *to = edge;
}

TRN_KERNEL void draw_triangle(baker *work, uint32_t triangle) {
  const uint32_t *corners = work->mesh.indices + 3 * (size_t)triangle;
  const float *a = work->projected + 3 * (size_t)corners[0], *b = work->projected + 3 * (size_t)corners[1],
              *c = work->projected + 3 * (size_t)corners[2];
  face *own = &work->faces[triangle];
  /* y runs down, so a front has a negative area. */
  float area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
  own->is_back = area > 0;
  if (!(fabsf(area) > 1e-6F) || (own->is_back && !own->material->part->is_double_sided)) return;
  const trn_texels *texels = own->texels = level_for(work, own->material, corners, fabsf(area));
  int32_t passing = texels ? own->material->passing : 0;
  float second_x = (c[1] - a[1]) / area, second_y = (a[0] - c[0]) / area;
  float third_x = (a[1] - b[1]) / area, third_y = (b[0] - a[0]) / area;
  int32_t top = (int32_t)trn_greater(trn_lesser(trn_lesser(a[1], b[1]), c[1]), 0);
  int32_t bottom = (int32_t)trn_lesser(trn_greater(trn_greater(a[1], b[1]), c[1]), work->height - 1);
  for (int32_t y = top; y <= bottom; y++) {
    float down = (float)y + 0.5F - a[1], left = 0.5F - a[0], from = 0, to = (float)work->width;
    float second_0 = second_x * left + second_y * down, third_0 = third_x * left + third_y * down;
    clip_span(second_0, second_x, &from, &to);
    clip_span(third_0, third_x, &from, &to);
    clip_span(1 - second_0 - third_0, -second_x - third_x, &from, &to);
    if (!(from < to)) continue;
    sample *row = work->samples + (size_t)y * (size_t)work->width;
    for (int32_t x = (int32_t)ceilf(from), end = (int32_t)ceilf(to); x < end; x++) {
      float second = second_0 + second_x * (float)x, third = third_0 + third_x * (float)x;
      float depth = a[2] + (b[2] - a[2]) * second + (c[2] - a[2]) * third;
      if (depth <= row[x].depth) continue;
      if (passing > 0 && texel_at(texels, blend(work->mesh.uvs, 2, corners, second, third),
                                  blend(work->mesh.uvs + 1, 2, corners, second, third))[ALPHA] < passing)
        continue;
      row[x] = (sample){depth, second, third, triangle};
    }
  }
}

TRN_INLINE void add_sample(baker *work, sample at, float light[3], float normal[3]) {
  const trn_shape *mesh = &work->mesh;
  const uint32_t *corners = mesh->indices + 3 * (size_t)at.triangle;
  const face *own = &work->faces[at.triangle];
  const trn_impostor_part *part = own->material->part;
  const uint8_t *texel = !own->texels
                             ? NULL
                             : texel_at(own->texels, blend(mesh->uvs, 2, corners, at.second, at.third),
                                        blend(mesh->uvs + 1, 2, corners, at.second, at.third));
  float side = own->is_back && !part->is_foliage ? -1 : 1;
  for (size_t i = 0; i < 3; i++) {
    float tint = mesh->colors ? blend(mesh->colors + i, 3, corners, at.second, at.third) : 1;
    light[i] += (float)part->color[i] * tint * (texel ? work->to_light[texel[i]] : 1);
    normal[i] += side * blend(mesh->normals + i, 3, corners, at.second, at.third);
  }
  work->covered++;
  work->foliage += part->is_foliage;
}

/* Shades one row of a view's pixels. */
TRN_KERNEL void shade_row(baker *work, int32_t y, uint8_t *color, uint8_t *normal) {
  const sample *samples = work->samples + (size_t)OVERSAMPLING * (size_t)y * (size_t)work->width;
  for (int32_t x = 0; x < work->width; x += OVERSAMPLING, color += RGBA, normal += RGBA) {
    float light[3] = {0}, way[3] = {0};
    int32_t count = 0;
    for (int32_t i = 0; i < OVERSAMPLING * OVERSAMPLING; i++) {
      sample at = samples[i / OVERSAMPLING * work->width + x + i % OVERSAMPLING];
      if (at.depth == -INFINITY) continue;
      add_sample(work, at, light, way);
      count++;
    }
    if (count == 0) continue;
    float length = sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    for (size_t i = 0; i < 3; i++) {
      double mean = trn_lesser(trn_greater(light[i] / (float)count, 0), 1);
      color[i] = work->to_srgb[(int32_t)(mean * LIGHT_STEPS + 0.5)];
      normal[i] = (uint8_t)(128 + 127.49 * trn_lesser(trn_greater(length > 0 ? way[i] / length : 0, -1), 1));
    }
    /* Half of the samples are just too few or just enough, by turns, so that the cut keeps their coverage. */
    int32_t alpha = UINT8_MAX * count / (OVERSAMPLING * OVERSAMPLING);
    color[ALPHA] = normal[ALPHA] =
        (uint8_t)(alpha == UINT8_MAX / 2 ? alpha + (x / OVERSAMPLING + y) % 2 : alpha);
  }
}

static trn_status load_materials(trn_context *context, baker *work, const trn_impostor_part *parts,
                                 size_t count) {
  size_t triangles = work->mesh.index_count / 3, done = 0;
  material *materials;
  TRN_TRY(TRN_SCRATCH_ZERO(context, materials, count));
  TRN_TRY(TRN_SCRATCH(context, work->faces, triangles));
  for (size_t i = 0; i < count && parts[i].triangles <= triangles - done; i++) {
    materials[i] =
        (material){&parts[i], .passing = (int32_t)ceil(trn_lesser(parts[i].cutoff, 1) * UINT8_MAX)};
    if (parts[i].texture.rgba && work->mesh.uvs)
      TRN_TRY(trn_mipmaps_make(context, parts[i].texture, parts[i].cutoff, true, &materials[i].texture));
    for (size_t k = 0; k < parts[i].triangles; k++) work->faces[done++] = (face){&materials[i]};
  }
  if (done == triangles) return TRN_OK;
  return TRN_REFUSE(context, TRN_LENGTH_MISMATCH, "parts", "must have the %zu triangles of their mesh.",
                    triangles);
}

/* Smaller levels would run the views together. */
static trn_status finish_atlas(trn_context *context, trn_texels atlas, bool is_srgb, trn_mipmaps *mipmaps) {
  TRN_TRY(trn_mipmaps_make(context, atlas, 0.5, is_srgb, mipmaps));
  int32_t shorter = trn_min(atlas.width / TRN_IMPOSTOR_COLUMNS, atlas.height / TRN_IMPOSTOR_ROWS);
  mipmaps->count = 1 + trn_floor_log2((uint32_t)(shorter / SMALLEST_VIEW));
  return TRN_OK;
}

trn_status trn_impostor_bake(trn_context *context, const trn_mesh *mesh, const trn_impostor_part *parts,
                             size_t part_count, int32_t resolution, trn_impostor *impostor) {
  if (resolution < 16 || resolution > 512 || (resolution & (resolution - 1))) {
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "resolution",
                      "must be a power of two from 16 to 512, but is %d.", resolution);
  }
  trn_plant_shape *shape = &impostor->shape;
  baker *work;
  TRN_TRY(trn_plant_measure(context, mesh, 1, shape));
  shape->radius = trn_greater(shape->radius, 1e-6);
  shape->half_height = trn_greater(shape->half_height, 1e-6);
  shape->sphere = trn_greater(shape->sphere, 1e-6);
  TRN_TRY(TRN_SCRATCH_ZERO(context, work, 1));
  TRN_TRY(trn_shape_load(context, mesh, "proto", &work->mesh));
  TRN_TRY(load_materials(context, work, parts, part_count));
  fill_tables(work);

  int32_t width = shape->radius < 0.6 * shape->half_height ? resolution / 2 : resolution;
  trn_texels color = {TRN_IMPOSTOR_COLUMNS * width, TRN_IMPOSTOR_ROWS * resolution}, normal = color;
  size_t pitch = RGBA * (size_t)color.width;
  work->width = OVERSAMPLING * width;
  work->height = OVERSAMPLING * resolution;
  size_t sample_count = (size_t)work->width * (size_t)work->height;
  TRN_TRY(TRN_SCRATCH(context, work->projected, 3 * work->mesh.vertices));
  TRN_TRY(TRN_SCRATCH(context, work->samples, sample_count));
  TRN_TRY(TRN_SCRATCH_ZERO(context, color.rgba, pitch * (size_t)color.height));
  TRN_TRY(TRN_SCRATCH_ZERO(context, normal.rgba, pitch * (size_t)color.height));
  for (int32_t view = 0; view < TRN_IMPOSTOR_COLUMNS * TRN_IMPOSTOR_ROWS; view++) {
    int32_t column = view % TRN_IMPOSTOR_COLUMNS, row = view / TRN_IMPOSTOR_COLUMNS;
    project(work, shape, column, row);
    for (size_t i = 0; i < sample_count; i++) work->samples[i].depth = -INFINITY;
    for (uint32_t triangle = 0; triangle < work->mesh.index_count / 3; triangle++)
      draw_triangle(work, triangle);
    for (int32_t y = 0; y < resolution; y++) {
      size_t at = pitch * (size_t)(row * resolution + y) + RGBA * (size_t)(column * width);
      shade_row(work, y, color.rgba + at, normal.rgba + at);
    }
  }
  impostor->foliage = work->covered > 0 ? (double)work->foliage / (double)work->covered : 0;
  TRN_TRY(finish_atlas(context, color, true, &impostor->color));
  return finish_atlas(context, normal, false, &impostor->normal);
}
