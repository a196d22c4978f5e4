/* The twin of cover.js. */
#include "terrane/cover.h"

#include <math.h>

#include "support/check.h"
#include "support/hashes.h"
#include "terrane/noise.h"

enum { COLUMNS = 61, ROWS = 45, SAMPLES = COLUMNS * ROWS };

static void print_cover(const char *name, const trn_cover_ground *ground, const trn_cover_rules *rules) {
  trn_context context = trn_native_context();
  trn_placed_set cover = {0};
  CHECK_OK(&context, trn_cover_make(&context, ground, rules, (double[]){-30.3, -40, 21, 17.7}, 1, &cover));
  print_hash(name, (trn_array[]){cover.places, cover.attr}, 2);
  trn_context_clear(&context);
}

int main(void) {
  static float heights[SAMPLES];
  static const uint8_t roles[TRN_MAX_SURFACE_LAYERS] = {TRN_ON};
  for (int i = 0; i < SAMPLES; i++) {
    int x = i % COLUMNS - 30, z = i / COLUMNS - 20;
    heights[i] = (float)(1600 - x * x - z * z + i * 7 % 31) / 2048;
  }
  const trn_surface_layer layers[] = {{{"grass", 5}, .tiling = 8},
                                      {{"rock", 4}, .tiling = 8, .band = {true, NAN, NAN, 0.12, NAN}}};
  const trn_surface surface = {layers, 2};
  const trn_asset asset = {{{{COLUMNS, ROWS}, {75, 61}, 0, 20}, trn_native_array(TRN_F32, heights, SAMPLES)},
                           .sea_level = 0.4,
                           .surface = &surface};
  const trn_cover_ground ground = {&asset, {-37.5, -30.5}, {75.0 / (COLUMNS - 1), 61.0 / (ROWS - 1)}};
  trn_cover_rules rules = trn_cover_defaults();
  rules.density = 3;
  rules.seed = trn_seed_from_text((trn_text){"0 plain", 7});
  print_cover("cover-plain", &ground, &rules);
  rules.density = 7.5;
  rules.clumping = 0.8;
  rules.align = 0.6;
  rules.slope_max = 0.2;
  rules.roles = trn_native_array(TRN_U8, roles, sizeof roles);
  rules.seed = trn_seed_from_text((trn_text){"0 ruled", 7});
  print_cover("cover-ruled", &ground, &rules);
}
