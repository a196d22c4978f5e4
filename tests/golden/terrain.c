/* terrain.js is the other half. */
#include "support/check.h"
#include "support/hashes.h"
#include "support/inputs.h"
#include "terrane/image.h"
#include "terrane/noise.h"
#include "terrane/pack.h"
#include "terrane/query.h"

static trn_field print_files(trn_context *context) {
  trn_landscape landscape = trn_landscape_defaults();
  landscape.seed = trn_seed_from_text((trn_text){"golden", 6});
  memcpy(landscape.resolution, (int32_t[]){151, 97}, sizeof landscape.resolution);
  memcpy(landscape.origin, (double[]){-3e7, 12345.678}, sizeof landscape.origin);
  landscape.has_origin = true;
  trn_field field;
  CHECK_OK(context, trn_generate(context, &landscape, &field));
  print_hash("noise", &field.heights, 1);
  trn_array png, packed;
  CHECK_OK(context, trn_heightmap_write(context, &field, NAN, &png));
  print_hash("encode", &png, 1);
  trn_image16 image;
  CHECK_OK(context, trn_png16_decode(context, png, &image));
  print_hash("decode", &image.samples, 1);
  CHECK_OK(context, trn_heightmap_read(context, png, &(trn_import){NAN, NAN, {NAN, NAN}}, &field));
  print_hash("heights", &field.heights, 1);
  CHECK_OK(context, trn_pack(context, &(trn_asset){field, .sea_level = -1}, &packed));
  print_hash("pack", &packed, 1);
  trn_asset asset;
  CHECK_OK(context, trn_unpack(context, packed, &asset));
  print_hash("unpack", &asset.field.heights, 1);
  return field;
}

static void print_answers(trn_context *context, const trn_field *field) {
  trn_ground *ground;
  trn_query *query;
  CHECK_OK(context, trn_ground_create(context, field, &ground));
  CHECK_OK(context, trn_query_create(context, 1, TRN_TRIANGLES, &query));
  CHECK_OK(context, trn_query_place(context, query, 0, ground, field, NULL));
  trn_array points = new_array(context, TRN_F64, 2000), heights = {0};
  double *point = trn_native_elements(points);
  for (int i = 0; i < 2000; i++) point[i] = (i % 2 ? 12346 : -3e7) + i / 3.0;
  CHECK_OK(context, trn_query_heights(context, query, points, &heights));
  print_hash("query", &heights, 1);
  trn_hit hit;
  CHECK(trn_query_raycast(query, (double[]){-3e7, 900, 12346}, (double[]){1, -2, 0.9}, INFINITY, &hit));
  print_hash("ray",
             (trn_array[]){trn_native_array(TRN_F64, hit.point, 3), trn_native_array(TRN_F64, hit.normal, 3),
                           trn_native_array(TRN_F64, &hit.distance, 1)},
             3);
  trn_query_destroy(context, query);
  trn_ground_destroy(context, ground);
}

int main(void) {
  trn_context context = trn_native_context();
  trn_field field = print_files(&context);
  for (int32_t level = 0; level < TRN_LOD_LEVELS; level++) {
    trn_chunk_style style = {level, .skirt_levels = TRN_LOD_LEVELS, .uvs = true, .morph = true};
    trn_mesh mesh = {0};
    CHECK_OK(&context, trn_chunk_mesh(&context, &field, (trn_chunk){1, 0, 65}, &style, &mesh));
    print_hash("mesh", (trn_array[]){mesh.positions, mesh.normals, mesh.indices, mesh.uvs, mesh.morph}, 5);
  }
  print_answers(&context, &field);
  trn_context_clear(&context);
}
