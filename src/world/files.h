/* What a manifest and a tile's file have in common, and the payloads of a tile's sections. */
#ifndef TERRANE_WORLD_FILES_H
#define TERRANE_WORLD_FILES_H

#include "pack/container.h"
#include "world/maps.h"

typedef struct trn_section_kind {
  const char *tag, *codec;
} trn_section_kind;

/* Sets `found[i]` to the file's section of `kinds[i]`, or NULL. The first kind must be there. Optional
 * sections of other kinds are passed over. */
trn_status trn_world_sections(trn_context *context, const trn_container_kind *container, trn_array file,
                              const trn_section_kind *kinds, size_t count, trn_section **found);
trn_status trn_section_expect_end(const trn_section *section);
/* Gives any failure to read a file the status that it has in a world. */
trn_status trn_blame_world(trn_context *context, trn_status status);

/* The four tiles of `level` from (x, z) on. */
void trn_put_entries(trn_writer *writer, const trn_world_lattice *lattice, const trn_tile_entry entries[4]);
trn_status trn_take_entries(trn_section *section, const trn_world_lattice *lattice, int32_t level, int32_t x,
                            int32_t z, trn_tile_entry entries[4]);

/* bands.c. `earlier` is optional, and gives the bands that `changed` does not touch. */
trn_status trn_tile_map_is_blank(trn_context *context, const trn_world_lattice *lattice,
                                 const trn_world_tile *tile, int map, bool *is_blank);
trn_status trn_put_map(trn_writer *writer, const trn_world_lattice *lattice, const trn_world_tile *tile,
                       int map, trn_section *earlier, trn_rect changed);
trn_status trn_take_map(trn_section *section, const trn_world_lattice *lattice, trn_world_tile *tile,
                        int map);

/* section_instances.c */
trn_status trn_put_tile_layers(trn_writer *writer, const trn_world_lattice *lattice,
                               const trn_world_tile *tile);
trn_status trn_take_tile_layers(trn_section *section, const trn_world_lattice *lattice, trn_world_tile *tile);

#endif
