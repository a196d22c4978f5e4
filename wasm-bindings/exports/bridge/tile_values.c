#include "tile_values.h"

#include "bridge.h"

trn_square take_square(void) {
  trn_square square = {take_int()};
  take_numbers(square.index, 2);
  return square;
}

trn_map_block take_block(void) {
  trn_map_block block = {0};
  for (int i = 0; i < 9; i++) block.tiles[i] = take_pointer();
  return block;
}

void give_square(trn_square square) {
  give_number(square.level);
  give_numbers(square.index, 2);
}

void give_window(const trn_tile_window *window) {
  const trn_grid *grid = &window->grid;
  give_numbers((double[]){grid->resolution[TRN_X], grid->size[TRN_X], grid->size[TRN_Z], grid->base,
                          grid->height, window->level, window->may_have_holes},
               7);
  give_numbers(window->skirts, 4);
  give_array(window->heights);
}
