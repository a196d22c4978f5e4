/* The values that both planners' shims share. glue/grid/store.ts and glue/grid/tiles.ts are the other half.
 */
#ifndef TERRANE_EXPORTS_TILE_VALUES_H
#define TERRANE_EXPORTS_TILE_VALUES_H

#include "terrane/pyramid.h"
#include "terrane/store.h"
#include "terrane/tile.h"

trn_square take_square(void);
trn_map_block take_block(void);

void give_square(trn_square square);
void give_window(const trn_tile_window *window);

#endif
