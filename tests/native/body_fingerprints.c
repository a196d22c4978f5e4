/* Prints the CRC-32 of each result for one body. The arguments are its name, and then its numbers in the order
 * of golden-bodies.test.js, which is the other half. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "support/check.h"
#include "terrane/body.h"

static void print(const char *name, const trn_array *arrays, size_t count) {
  uLong checksum = 0;
  for (const trn_array *array = arrays; array < arrays + count; array++)
    checksum = crc32(checksum, trn_native_elements(*array), (uInt)(array->length * trn_type_size(array->type)));
  (void)printf("%s %08lx\n", name, checksum);
}

static trn_body_settings read_settings(int count, char **words) {
  trn_body_settings settings = trn_body_defaults();
  trn_noise_profile *profile = &settings.profile;
  int32_t *counts[] = {&settings.subdivisions, &settings.band_count, &profile->octaves};
  double *scalars[] = {&settings.liquid_coverage,  &profile->scale,           &profile->persistence,
                       &profile->lacunarity,       &profile->power,           &profile->ridge,
                       &profile->continent_amount, &profile->continent_scale, &profile->relief_flatness};
  CHECK((size_t)count == 1 + COUNT_OF(counts) + COUNT_OF(scalars));
  profile->seed = trn_seed_from_text((trn_text){words[0], strlen(words[0])});
  for (size_t i = 0; i < COUNT_OF(counts); i++) *counts[i] = (int32_t)strtol(*++words, NULL, 10);
  for (size_t i = 0; i < COUNT_OF(scalars); i++) *scalars[i] = strtod(*++words, NULL);
  return settings;
}

int main(int count, char **words) {
  trn_context context = trn_native_context();
  trn_body_settings settings = read_settings(count - 1, words + 1);
  trn_body *body;
  trn_body_tiles tiles;
  CHECK_OK(&context, trn_body_create(&context, &settings, &body));
  CHECK_OK(&context, trn_body_copy_tiles(&context, body, &tiles));
  print("tiles", (trn_array[]){tiles.centers, tiles.bands, tiles.submerged}, 3);

  trn_array faces[TRN_CUBE_FACES], ramp = trn_native_array(TRN_F32, (float[]){0, 0.25F, 1, 1, 0.5F, 0}, 6);
  trn_image16 image;
  for (int mask = 0; mask < 2; mask++) {
    CHECK_OK(&context, trn_body_cube(&context, body, 11, mask ? TRN_U8 : TRN_F32, faces));
    print(mask ? "mask" : "noise", faces, TRN_CUBE_FACES);
  }
  CHECK_OK(&context, trn_body_map(&context, body, 30, &image, (double[2]){0}));
  print("map", &image.samples, 1);

  CHECK_OK(&context, trn_body_dig(&context, body, 7, 3));
  for (int smooth = 0; smooth < 2; smooth++) {
    trn_body_style style = {smooth, true, 0, (int32_t)body->tile_count, {ramp, ramp, ramp}};
    trn_mesh mesh = {0};
    CHECK_OK(&context, trn_body_mesh(&context, body, &style, &mesh));
    print(smooth ? "smooth" : "prisms", (trn_array[]){mesh.positions, mesh.normals, mesh.colors, mesh.uvs, mesh.indices}, 5);
  }
  trn_body_destroy(&context, body);
  trn_context_clear(&context);
}
