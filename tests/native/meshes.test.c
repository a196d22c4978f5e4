/* Every chunk of awkward grids with holes meshes, at every level, to finite vertices and indices in range. */
#include "support/check.h"
#include "support/inputs.h"
#include "terrane/mesher.h"

static void check_floats(trn_array array, size_t length) {
  const float *values = trn_native_elements(array);
  CHECK(array.length == length);
  for (size_t i = 0; i < length; i++) CHECK(isfinite(values[i]));
}

static void check_indices(trn_array indices, size_t vertices) {
  const uint16_t *narrow = trn_native_elements(indices);
  const uint32_t *wide = trn_native_elements(indices);
  CHECK(indices.type == (vertices > UINT16_MAX ? TRN_U32 : TRN_U16));
  for (size_t i = 0; i < indices.length; i++)
    CHECK((indices.type == TRN_U16 ? narrow[i] : wide[i]) < vertices);
}

static void check_mesh(const trn_mesh *mesh, const trn_chunk_style *style) {
  size_t vertices = mesh->positions.length / 3;
  check_floats(mesh->positions, 3 * vertices);
  check_floats(mesh->normals, 3 * vertices);
  check_floats(mesh->uvs, style->uvs ? 2 * vertices : 0);
  check_floats(mesh->colors, style->colors.handle ? 3 * vertices : 0);
  check_floats(mesh->morph, style->morph ? vertices : 0);
  check_indices(mesh->indices, vertices);
}

static void check_chunk(const trn_field *field, trn_chunk chunk, int32_t level) {
  trn_context context = trn_native_context();
  trn_chunk_style style = {
      level, {1, 0, 2, 3}, random_below(2) ? 4 : 0, .uvs = random_below(2), .morph = random_below(2)};
  if (random_below(2))
    style.colors = new_array(&context, random_below(2) ? TRN_U8 : TRN_F32, 3 * field->heights.length);
  trn_mesh mesh = {0};
  double error;
  CHECK_OK(&context, trn_chunk_mesh(&context, field, chunk, &style, &mesh));
  check_mesh(&mesh, &style);
  CHECK(mesh.indices.length > 0 || field->holes.handle);
  CHECK_OK(&context, trn_chunk_lod_error(&context, field, chunk, level, &error));
  CHECK(error >= 0 && error <= (level == 0 ? 0 : field->grid.height * 1.0001));
  trn_context_clear(&context);
}

static void check_lent(const trn_vertices *arrays, size_t count, const trn_mesher_style *style) {
  const float *parts[] = {arrays->positions, arrays->normals, arrays->heights, arrays->colors};
  const size_t widths[] = {style->compact ? 0 : 3, style->compact ? 0 : 3, style->compact,
                           style->colors.handle ? 3 + (size_t)style->alpha : 0};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    CHECK((parts[i] != NULL) == (widths[i] > 0));
    if (parts[i]) check_floats(trn_native_array(TRN_F32, parts[i], widths[i] * count), widths[i] * count);
  }
  for (size_t i = 0; style->compact && i < 2 * count; i++) CHECK(arrays->packed_normals[i] != INT8_MIN);
}

/* The same for a mesher, on the chunks that have ground. */
static void check_mesher(trn_context *context, trn_field field, int32_t chunk_res) {
  trn_ground *ground;
  trn_mesher *mesher;
  trn_selected_chunk *selected;
  size_t count;
  field.chunk_res = chunk_res;
  CHECK_OK(context, trn_ground_create(context, &field, &ground));
  CHECK_OK(context, trn_mesher_create(context, ground, &field, &mesher));
  trn_camera camera = {{{0, 0, 0}, 60, 0, random_between(0, 3)}, {1, 1, 1}};
  CHECK_OK(context, trn_mesher_select(context, mesher, &camera, random_below(2), &selected, &count));
  CHECK(count > 0 || field.holes.handle);
  trn_array colors = new_array(context, TRN_U8, 3 * field.heights.length);
  for (const trn_selected_chunk *own = selected; own < selected + count; own++) {
    CHECK(own->level >= 0 && own->level <= trn_mesher_levels(mesher) - 1);
    uint32_t bits = random_below(256);
    trn_mesher_style style = {(int32_t)(bits >> 6), bits & 1, bits & 2, bits & 4, bits & 8,
                              .alpha = bits & 16};
    if (bits & 32) style.colors = colors;
    trn_lent_mesh mesh;
    trn_array indices;
    CHECK_OK(context, trn_mesher_build(context, mesher, own->group, &style, &mesh));
    check_lent(&mesh.own, mesh.count, &style);
    if (style.targets) check_lent(&mesh.targets, mesh.count, &style);
    CHECK_OK(context, trn_mesher_indices(context, mesher, own->group, style.level, style.skirts, &indices));
    check_indices(indices, mesh.count);
  }
  trn_mesher_destroy(context, mesher);
  trn_ground_destroy(context, ground);
}

static void check_grid(int32_t columns, int32_t rows, int32_t chunk_res, double holes) {
  trn_context context = trn_native_context();
  trn_field field = make_field(&context, columns, rows, WHITE_NOISE, holes);
  int32_t counts[2];
  CHECK_OK(&context, trn_chunk_counts(&context, field.grid.resolution, chunk_res, counts));
  for (int32_t level = 0; level < 4; level++) {
    trying("%d x %d in chunks of %d, level %d, holes %g", columns, rows, chunk_res, level, holes);
    trn_array depths = {0};
    CHECK_OK(&context, trn_chunk_skirt_edges(&context, &field, chunk_res, level, 4, &depths));
    check_floats(depths, (size_t)4 * (size_t)counts[TRN_X] * (size_t)counts[TRN_Z]);
    for (int32_t i = 0; i < counts[TRN_X] * counts[TRN_Z]; i++)
      check_chunk(&field, (trn_chunk){i % counts[TRN_X], i / counts[TRN_X], chunk_res}, level);
  }
  check_mesher(&context, field, chunk_res);
  trn_context_clear(&context);
}

int main(void) {
  static const int32_t chunk_sizes[] = {2, 3, 6, 9, 17, 129};
  static const double holes[] = {0, 0, 0.05, 0.5, 1};
  for (int32_t columns = 2; columns <= 22; columns++) {
    for (size_t i = 0; i < COUNT_OF(chunk_sizes); i++)
      check_grid(columns, 2 + (int32_t)random_below(i < 2 ? 3 : 20), chunk_sizes[i],
                 holes[random_below(COUNT_OF(holes))]);
  }
  check_grid(259, 257, 257, 0);
  check_grid(258, 257, 257, 0.001);
}
