/* A manifest or a tile that decodes can be packed again, and from then on never drifts. Such a tile can also
 * be summarised, carried into a parent and made an asset's. */
#include "terrane/world.h"
#include "support/mutators.h"

enum { CELLS = 64, SIDE = CELLS + 1, SAMPLES = SIDE * SIDE, ADDRESS_AT = 28 };
static const trn_world_grid GRID = {
    {CELLS, 65535, -TRN_WORLD_CODES, TRN_WORLD_CODES - 1}, {CELLS, CELLS}, {1, 1}, 9, {64, 64}, 0, 100};

static void try_manifest(trn_context *context, trn_array file) {
  trn_manifest manifest;
  trn_array first, second;
  if (succeeds(context, trn_manifest_decode(context, file, &manifest)) &&
      FITS(context, trn_manifest_encode(context, &manifest, &first)) &&
      FITS(context, trn_manifest_decode(context, first, &manifest)) &&
      FITS(context, trn_manifest_encode(context, &manifest, &second)))
    CHECK(same_arrays(first, second));
}

static void try_uses(trn_context *context, const trn_world_tile *tile, const trn_tile_entry children[4]) {
  static float heights[SAMPLES];
  static uint8_t seams[2 * SIDE];
  trn_tile_entry entry;
  if (!FITS(context, trn_world_tile_summarize(context, &GRID.lattice, tile, children, &entry))) return;
  trn_tile_change all = {UINT32_MAX, {0, 0, CELLS, CELLS}};
  trn_world_tile parent = {tile->level + 1,
                           tile->x >> 1,
                           tile->z >> 1,
                           all.rect,
                           {trn_native_array(TRN_F32, heights, SAMPLES)},
                           trn_native_array(TRN_U8, seams, sizeof seams)};
  (void)succeeds(context, trn_world_tile_mend(context, &GRID.lattice, tile, entry.rect, &all, &parent));
  const trn_array *maps = tile->maps;
  trn_world_window window = {all.rect,
                             {SIDE, SIDE},
                             maps[TRN_TILE_HEIGHTS],
                             maps[TRN_TILE_HOLES],
                             maps[TRN_TILE_WATER],
                             maps[TRN_TILE_BIOME],
                             tile->layers,
                             .layer_count = tile->layer_count,
                             .sea_level = -1};
  if (FITS(context, TRN_SCRATCH(context, window.layers, window.layer_count)))
    FITS(context, trn_world_window_finish(context, &GRID, &window));
}

static bool encodes(trn_context *context, const trn_world_tile *tile, const trn_tile_entry children[4],
                    trn_array earlier, trn_array *file) {
  trn_tile_change one_row = {UINT32_MAX, {0, 20, 0, 20}};
  return FITS(context, trn_world_tile_encode(context, &GRID.lattice, tile, children, earlier, one_row, file));
}

void try_file(trn_context *context, trn_array file) {
  try_manifest(context, file);
  int32_t address[3];
  if (file.length < ADDRESS_AT + sizeof address) return;
  trn_array_read(context, file, ADDRESS_AT, sizeof address, address);
  trn_world_tile tile = {address[0], address[1], address[2]};
  trn_tile_entry children[4];
  trn_array first, second;
  if (!succeeds(context, trn_world_tile_decode(context, &GRID.lattice, file, true, &tile, children))) return;
  /* Packing costs many times what unpacking does, so only one file in four goes on. */
  if (file.length % 4 == 0 && encodes(context, &tile, children, file, &first) &&
      FITS(context, trn_world_tile_decode(context, &GRID.lattice, first, true, &tile, children)) &&
      encodes(context, &tile, children, first, &second))
    CHECK(same_arrays(first, second));
  try_uses(context, &tile, children);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  return mutate_container(bytes, length, room, dice);
}
