#include "world_values.h"

CALL(world_hash) {
  uint64_t hash;
  TRN_TRY(trn_world_hash(context, take_array(), &hash));
  give_hash(hash);
  return TRN_OK;
}

CALL(manifest_encode) {
  trn_manifest manifest;
  trn_array file;
  TRN_TRY(take_world_grid(context, &manifest.grid));
  manifest.id = take_hash();
  manifest.shared = take_hash();
  manifest.maps = (uint32_t)take_int();
  manifest.top = take_int();
  take_entries(manifest.roots);
  manifest.layer_ids = take_array();
  manifest.instance_moves = take_array();
  TRN_TRY(trn_manifest_encode(context, &manifest, &file));
  give_array(file);
  return TRN_OK;
}

CALL(manifest_decode) {
  trn_manifest manifest;
  TRN_TRY(trn_manifest_decode(context, take_array(), &manifest));
  give_world_grid(&manifest.grid);
  give_hash(manifest.id);
  give_hash(manifest.shared);
  give_number(manifest.maps);
  give_number(manifest.top);
  for (int i = 0; i < 4; i++) give_entry(&manifest.roots[i]);
  give_array(manifest.layer_ids);
  give_array(manifest.instance_moves);
  return TRN_OK;
}

CALL(world_tile_encode) {
  trn_world_lattice lattice = take_world_lattice();
  trn_world_tile tile;
  trn_tile_entry children[4];
  TRN_TRY(take_world_tile(context, &tile));
  take_entries(children);
  trn_array earlier = take_array(), file;
  trn_tile_change change = take_tile_change();
  uint64_t hash;
  TRN_TRY(trn_world_tile_encode(context, &lattice, &tile, children, earlier, change, &file));
  TRN_TRY(trn_world_hash(context, file, &hash));
  give_array(file);
  give_hash(hash);
  return TRN_OK;
}

CALL(world_tile_decode) {
  trn_world_lattice lattice = take_world_lattice();
  trn_world_tile tile = {take_int()};
  trn_tile_entry children[4];
  tile.x = take_int();
  tile.z = take_int();
  bool whole = take_bool();
  TRN_TRY(trn_world_tile_decode(context, &lattice, take_array(), whole, &tile, children));
  for (int i = 0; i < 4; i++) give_entry(&children[i]);
  if (whole) give_world_tile(&tile);
  return TRN_OK;
}

CALL(world_tile_summarize) {
  trn_world_lattice lattice = take_world_lattice();
  trn_world_tile tile;
  trn_tile_entry children[4], entry;
  TRN_TRY(take_world_tile(context, &tile));
  take_entries(children);
  TRN_TRY(trn_world_tile_summarize(context, &lattice, &tile, children, &entry));
  give_entry(&entry);
  return TRN_OK;
}

CALL(world_tile_mend) {
  trn_world_lattice lattice = take_world_lattice();
  trn_world_tile child, parent;
  TRN_TRY(take_world_tile(context, &child));
  TRN_TRY(take_world_tile(context, &parent));
  trn_rect ground = take_rect();
  trn_tile_change change = take_tile_change();
  TRN_TRY(trn_world_tile_mend(context, &lattice, &child, ground, &change, &parent));
  give_world_tile(&parent);
  give_number(change.parts);
  give_rect(change.rect);
  return TRN_OK;
}
