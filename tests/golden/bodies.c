/* bodies.js, natively. */
#include "support/check.h"
#include "support/hashes.h"
#include "terrane/body.h"

static void print_body(trn_context *context, const char *name, trn_body_settings settings) {
  settings.profile.seed = trn_seed_from_text((trn_text){name, strlen(name)});
  trn_body *body;
  trn_body_tiles tiles;
  CHECK_OK(context, trn_body_create(context, &settings, &body));
  CHECK_OK(context, trn_body_copy_tiles(context, body, &tiles));
  print_hash("tiles", (trn_array[]){tiles.centers, tiles.bands, tiles.submerged}, 3);

  trn_array faces[TRN_CUBE_FACES], ramp = trn_native_array(TRN_F32, (float[]){0, 0.25F, 1, 1, 0.5F, 0}, 6);
  trn_image16 image;
  for (int mask = 0; mask < 2; mask++) {
    CHECK_OK(context, trn_body_cube(context, body, 11, mask ? TRN_U8 : TRN_F32, faces));
    print_hash(mask ? "mask" : "noise", faces, TRN_CUBE_FACES);
  }
  CHECK_OK(context, trn_body_map(context, body, 30, &image, (double[2]){0}));
  print_hash("map", &image.samples, 1);

  CHECK_OK(context, trn_body_dig(context, body, 7, 3));
  for (int smooth = 0; smooth < 2; smooth++) {
    trn_body_style style = {smooth, true, 0, (int32_t)body->tile_count, {ramp, ramp, ramp}};
    trn_mesh mesh = {0};
    CHECK_OK(context, trn_body_mesh(context, body, &style, &mesh));
    print_hash(smooth ? "smooth" : "prisms",
               (trn_array[]){mesh.positions, mesh.normals, mesh.colors, mesh.uvs, mesh.indices}, 5);
  }
  trn_body_destroy(context, body);
  trn_context_clear(context);
}

int main(void) {
  trn_context context = trn_native_context();
  trn_body_settings settings = trn_body_defaults();
  settings.subdivisions = 4;
  print_body(&context, "", settings);

  settings.subdivisions = 21;
  settings.band_count = 32;
  settings.liquid_coverage = 0.62;
  settings.profile.octaves = 6;
  settings.profile.persistence = 0.55;
  settings.profile.continent_amount = 0.8;
  print_body(&context, "Terra", settings);

  settings.subdivisions = 7;
  settings.band_count = 9;
  settings.liquid_coverage = 0.3;
  settings.profile = (trn_noise_profile){.octaves = 11,
                                         .scale = 3.3,
                                         .persistence = 0.7,
                                         .lacunarity = 2.3,
                                         .power = 1.7,
                                         .ridge = 0.4,
                                         .continent_amount = 0.5,
                                         .continent_scale = 2.6,
                                         .relief_flatness = 0.35};
  print_body(&context, "Zoë 地球", settings);
}
