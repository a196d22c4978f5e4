/* The twin of world.js. */
#include "terrane/world.h"
#include "support/check.h"
#include "support/hashes.h"
#include "terrane/noise.h"

enum { COLUMNS = 100, CELLS = 64, SIDE = CELLS + 1, SAMPLES = SIDE * SIDE };

typedef struct leaf_maps {
  float heights[SAMPLES], water[SAMPLES];
  uint8_t holes[SAMPLES], colors[3 * SAMPLES];
} leaf_maps;

static trn_world_tile leaf_of(int32_t leaf, leaf_maps *maps) {
  for (int at = 0; at < SAMPLES; at++) {
    int column = leaf * CELLS + at % SIDE, i = at / SIDE * COLUMNS + column, x = column - 40,
        z = at / SIDE - 30;
    bool is_beyond = maps->holes[at] = column >= COLUMNS;
    maps->heights[at] = is_beyond ? 0 : (float)(9000 - 3 * x * x - z * z + i * 7 % 31) / 4096;
    maps->water[at] = column < 9 ? 0.75F : -1;
    for (int part = 0; part < 3; part++)
      maps->colors[3 * at + part] = (uint8_t)(is_beyond ? 128 : (3 * i + part) * (3 * i + part) % 61);
  }
  return (trn_world_tile){
      .x = leaf,
      .rect = {0, 0, leaf ? COLUMNS - SIDE : CELLS, CELLS},
      .maps = {[TRN_TILE_HEIGHTS] = trn_native_array(TRN_F32, maps->heights, SAMPLES),
               [TRN_TILE_HOLES] = trn_native_array(TRN_U8, maps->holes, SAMPLES),
               [TRN_TILE_COLORS] = trn_native_array(TRN_U8, maps->colors, sizeof maps->colors),
               [TRN_TILE_WATER] = trn_native_array(TRN_F32, maps->water, SAMPLES)}};
}

int main(void) {
  static leaf_maps maps[2];
  static float heights[SAMPLES];
  static uint8_t holes[SAMPLES], seams[2 * SIDE];
  memset(holes, 2, sizeof holes);
  trn_context context = trn_native_context();
  const trn_world_grid grid = {
      {CELLS, 65535, -TRN_WORLD_CODES, TRN_WORLD_CODES - 1}, {99, 64}, {2, 1}, 129, {99, 64}, 0, 20};
  const trn_world_lattice *lattice = &grid.lattice;
  trn_world_tile parent = {
      .level = 1,
      .rect = {0, 0, CELLS, CELLS},
      .maps = {trn_native_array(TRN_F32, heights, SAMPLES), trn_native_array(TRN_U8, holes, SAMPLES)},
      .seams = trn_native_array(TRN_U8, seams, sizeof seams)};
  trn_planting planting = trn_planting_defaults();
  planting.spacing = 2;
  planting.seed = trn_seed_from_text((trn_text){"0:1", 3});
  trn_tile_entry children[4] = {{0}};
  trn_array file;
  for (int32_t i = 0; i < 2; i++) {
    trn_world_tile leaf = leaf_of(i, &maps[i]);
    trn_tile_layer trees = {0};
    trn_tile_change all = {UINT32_MAX, parent.rect};
    CHECK_OK(&context, trn_leaf_settle(&context, lattice, 1, false, &leaf));
    CHECK_OK(&context, trn_leaf_plant(&context, &grid, &leaf, -1, &planting, &trees));
    leaf.layers = &trees;
    leaf.layer_count = 1;
    CHECK_OK(&context, trn_world_tile_summarize(&context, lattice, &leaf, NULL, &children[i]));
    CHECK_OK(&context, trn_world_tile_encode(&context, lattice, &leaf, NULL, (trn_array){0}, all, &file));
    CHECK_OK(&context, trn_world_hash(&context, file, &children[i].hash));
    CHECK_OK(&context, trn_world_tile_mend(&context, lattice, &leaf, children[i].rect, &all, &parent));
    print_hash(i ? "tile-0_1_0" : "tile-0_0_0", &file, 1);
  }
  CHECK_OK(&context, trn_world_tile_encode(&context, lattice, &parent, children, (trn_array){0},
                                           (trn_tile_change){0}, &file));
  print_hash("tile-1_0_0", &file, 1);
  trn_context_clear(&context);
}
