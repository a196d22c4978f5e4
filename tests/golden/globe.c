/* globe.js does the same. */
#include "terrane/globe.h"

#include <stdlib.h>

#include "support/check.h"
#include "support/hashes.h"
#include "support/inputs.h"

enum { CELLS = 32 };

static float metres_at(int32_t x, int32_t z) {
  return (float)(abs((7 * x + 3 * z) % 90 - 45) * 160 + (int)((int64_t)x * z % 97)) / 8 - 300;
}

static trn_array piece_of(trn_context *context, trn_globe_tile tile, int index) {
  const int32_t firsts[] = {0, 3, CELLS, CELLS + 3};
  int32_t left = firsts[index % 3], width = firsts[index % 3 + 1] - left;
  int32_t top = firsts[index / 3], rows = firsts[index / 3 + 1] - top;
  trn_array piece = new_array(context, TRN_F32, (size_t)width * (size_t)rows);
  float *metres = trn_native_elements(piece);
  for (int32_t k = 0; k < width * rows; k++)
    metres[k] = metres_at(tile.x * CELLS + left + k % width, tile.y * CELLS + top + k / width);
  return piece;
}

static void print_tiles(const char *leaf, const char *parent, trn_globe_tile tile) {
  trn_context context = trn_native_context();
  trn_globe_grid grid = {CELLS};
  trn_array pieces[9] = {{0}}, parts[4] = {{0}}, file = {0};
  for (int i = 1; i < 9; i++) pieces[i] = piece_of(&context, tile, i);
  CHECK_OK(&context, trn_globe_grid_gather(&context, pieces, &grid, &(bool){false}));
  CHECK_OK(&context, trn_globe_tile_encode(&context, &grid, &tile, &file));
  print_hash(leaf, &file, 1);
  CHECK_OK(&context, trn_globe_grid_halve(&context, &grid, &parts[1]));
  CHECK_OK(&context, trn_globe_grid_join(&context, parts, &grid));
  trn_globe_tile above = {tile.zoom - 1, tile.x / 2, tile.y / 2, 2 * tile.max_error, tile.height_offset};
  file = (trn_array){0};
  CHECK_OK(&context, trn_globe_tile_encode(&context, &grid, &above, &file));
  print_hash(parent, &file, 1);
  trn_context_clear(&context);
}

int main(void) {
  print_tiles("alps-leaf", "alps-parent", (trn_globe_tile){11, 2177, 486, 4, 47.5});
  print_tiles("pole-leaf", "pole-parent", (trn_globe_tile){1, 3, 0, 900, 47.5});
}
