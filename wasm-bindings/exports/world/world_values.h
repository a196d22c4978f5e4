/* A world's values as they cross. glue/world/values.ts is the other half. */
#ifndef TERRANE_EXPORTS_WORLD_VALUES_H
#define TERRANE_EXPORTS_WORLD_VALUES_H

#include "bridge.h"
#include "terrane/world.h"

uint64_t take_hash(void);
trn_world_lattice take_world_lattice(void);
trn_status take_world_grid(trn_context *context, trn_world_grid *grid);
void take_entries(trn_tile_entry entries[4]);
trn_status take_tile_layers(trn_context *context, trn_tile_layer **layers, size_t *count);
trn_status take_world_tile(trn_context *context, trn_world_tile *tile);
trn_tile_change take_tile_change(void);

void give_hash(uint64_t hash);
void give_world_grid(const trn_world_grid *grid);
void give_entry(const trn_tile_entry *entry);
void give_tile_layer(const trn_tile_layer *layer);
void give_world_tile(const trn_world_tile *tile);

#endif
