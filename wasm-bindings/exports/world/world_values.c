#include "world_values.h"

uint64_t take_hash(void) {
  double halves[2];
  take_numbers(halves, 2);
  return (uint64_t)halves[0] << 32 | (uint64_t)halves[1];
}

void give_hash(uint64_t hash) {
  give_numbers((double[]){(uint32_t)(hash >> 32), (uint32_t)hash}, 2);
}

trn_world_lattice take_world_lattice(void) {
  trn_world_lattice lattice = {take_int()};
  lattice.steps = take_int();
  lattice.lowest = take_int();
  lattice.highest = take_int();
  lattice.bias = take_int();
  return lattice;
}

trn_status take_world_grid(trn_context *context, trn_world_grid *grid) {
  grid->lattice = take_world_lattice();
  take_resolution(grid->cells);
  take_resolution(grid->fineness);
  grid->chunk_res = take_int();
  take_numbers(grid->size, 2);
  grid->base = take_number();
  grid->height = take_number();
  TRN_TRY(take_place(context, &grid->place));
  grid->place.has_origin = take_bool();
  return TRN_OK;
}

void give_world_grid(const trn_world_grid *grid) {
  const trn_world_lattice *lattice = &grid->lattice;
  const trn_place *place = &grid->place;
  give_numbers((double[]){lattice->tile_cells, lattice->steps, lattice->lowest, lattice->highest,
                          lattice->bias, grid->cells[TRN_X], grid->cells[TRN_Z], grid->fineness[TRN_X],
                          grid->fineness[TRN_Z], grid->chunk_res, grid->size[TRN_X], grid->size[TRN_Z],
                          grid->base, grid->height, place->origin[TRN_X], place->origin[TRN_Z],
                          place->has_origin, place->has_geo},
               18);
  if (!place->has_geo) return;
  give_numbers(place->bounds, 4);
  give_text(place->crs);
}

void take_entries(trn_tile_entry entries[4]) {
  for (trn_tile_entry *entry = entries; entry < entries + 4; entry++) {
    *entry = (trn_tile_entry){.exists = take_bool()};
    if (!entry->exists) continue;
    entry->hash = take_hash();
    entry->rect = take_rect();
    entry->min = take_number();
    entry->max = take_number();
    entry->has_holes = take_bool();
    entry->instances = take_number();
    for (int k = 0; k < TRN_TILE_ERRORS; k++) entry->errors[k] = (uint32_t)take_number();
    for (int k = 0; k < 4; k++) entry->quarter_errors[k] = (uint32_t)take_number();
  }
}

void give_entry(const trn_tile_entry *entry) {
  give_number(entry->exists);
  if (!entry->exists) return;
  give_hash(entry->hash);
  give_rect(entry->rect);
  give_numbers((double[]){entry->min, entry->max, entry->has_holes, entry->instances}, 4);
  for (int k = 0; k < TRN_TILE_ERRORS; k++) give_number(entry->errors[k]);
  for (int k = 0; k < 4; k++) give_number(entry->quarter_errors[k]);
}

trn_status take_tile_layers(trn_context *context, trn_tile_layer **layers, size_t *count) {
  *count = (size_t)take_int();
  TRN_TRY(trn_scratch(context, *count, sizeof **layers, (void *)layers));
  for (trn_tile_layer *layer = *layers; layer < *layers + *count; layer++) {
    layer->id = (uint32_t)take_number();
    layer->order = take_array();
    layer->pos = take_array();
    layer->attr = take_array();
    layer->quarters = take_array();
  }
  return TRN_OK;
}

void give_tile_layer(const trn_tile_layer *layer) {
  give_number(layer->id);
  give_array(layer->order);
  give_array(layer->pos);
  give_array(layer->attr);
  give_array(layer->quarters);
}

trn_status take_world_tile(trn_context *context, trn_world_tile *tile) {
  tile->level = take_int();
  tile->x = take_int();
  tile->z = take_int();
  tile->rect = take_rect();
  for (int map = 0; map < TRN_TILE_MAPS; map++) tile->maps[map] = take_array();
  tile->seams = take_array();
  return take_tile_layers(context, &tile->layers, &tile->layer_count);
}

void give_world_tile(const trn_world_tile *tile) {
  give_numbers((double[]){tile->level, tile->x, tile->z}, 3);
  give_rect(tile->rect);
  for (int map = 0; map < TRN_TILE_MAPS; map++) give_array(tile->maps[map]);
  give_array(tile->seams);
  give_number((double)tile->layer_count);
  for (size_t i = 0; i < tile->layer_count; i++) give_tile_layer(&tile->layers[i]);
}

trn_tile_change take_tile_change(void) {
  trn_tile_change change = {(uint32_t)take_int()};
  change.rect = take_rect();
  return change;
}
