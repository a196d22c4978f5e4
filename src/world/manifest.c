/* The manifest: a world's grid, and the hashes of its roots and of what its tiles share. It has the moves of
 * instances too, since a game changes those as often as its tiles, and the shared file may be large. */
#include "asset/moves.h"
#include "pack/sections.h"
#include "world/files.h"

static const trn_container_kind MANIFEST = {"\x89TRW\r\n\x1a\n", "manifest"};

enum { WORLD, ROOTS, LAYERS, MOVES, KIND_COUNT };
static const trn_section_kind KINDS[KIND_COUNT] = {
    {"WRLD", "none"}, {"ROOT", "none"}, {"LIDS", "none"}, {"MOVE", "none"}};

enum { HAS_ORIGIN = 1, HAS_GEO = 2 };

typedef struct world_record {
  uint64_t id, shared;
  trn_world_lattice lattice;
  int32_t cells[2], fineness[2], chunk_res;
  uint32_t flags, maps;
  double size[2], base, height, origin[2], bounds[4];
} world_record;
_Static_assert(sizeof(world_record) == 144, "the struct is the layout in the file");

trn_status trn_world_grid_check(trn_context *context, const trn_world_grid *grid) {
  TRN_TRY(trn_world_lattice_check(context, &grid->lattice));
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    if (grid->cells[axis] < 1 || grid->cells[axis] > TRN_WORLD_REACH) {
      return TRN_REFUSE(context, grid->cells[axis] < 1 ? TRN_INVALID_ARGUMENT : TRN_LIMIT_EXCEEDED,
                        "resolution", "must be from 2 to %d, but is %.0f.", TRN_WORLD_REACH + 1,
                        grid->cells[axis] + 1.0);
    }
    /* So every code of a position is a whole float64. */
    if (grid->fineness[axis] < 1 || grid->fineness[axis] > 256.0 * grid->cells[axis])
      return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "The lattice of instances is empty or too fine.");
  }
  trn_grid corners = {{2, 2}, {grid->size[TRN_X], grid->size[TRN_Z]}, grid->base, grid->height};
  TRN_TRY(trn_grid_check(context, &corners));
  TRN_TRY(trn_chunk_res_check(context, grid->chunk_res));
  trn_place place = grid->place;
  place.has_origin = true;
  return trn_place_check(context, &place);
}

static void begin(trn_writer *writer, int kind) {
  trn_section_begin(writer, KINDS[kind].tag, KINDS[kind].codec, TRN_SECTION_REQUIRED);
}

trn_status trn_manifest_encode(trn_context *context, const trn_manifest *manifest, trn_array *file) {
  const trn_world_grid *grid = &manifest->grid;
  const trn_place *place = &grid->place;
  TRN_TRY(trn_world_grid_check(context, grid));
  TRN_TRY(trn_moves_check(context, manifest->instance_moves));
  world_record record = {manifest->id,
                         manifest->shared,
                         grid->lattice,
                         {grid->cells[TRN_X], grid->cells[TRN_Z]},
                         {grid->fineness[TRN_X], grid->fineness[TRN_Z]},
                         grid->chunk_res,
                         (place->has_origin ? HAS_ORIGIN : 0) | (place->has_geo ? HAS_GEO : 0),
                         manifest->maps,
                         {grid->size[TRN_X], grid->size[TRN_Z]},
                         grid->base,
                         grid->height,
                         {place->origin[TRN_X], place->origin[TRN_Z]}};
  if (place->has_geo) memcpy(record.bounds, place->bounds, sizeof record.bounds);
  trn_writer writer = trn_writer_start_as(context, &MANIFEST);
  begin(&writer, WORLD);
  trn_put(&writer, &record, sizeof record);
  trn_put_sized(&writer, place->has_geo ? place->crs.bytes : "", place->has_geo ? place->crs.length : 0);
  TRN_TRY(trn_section_end(&writer));

  begin(&writer, ROOTS);
  trn_put_u32(&writer, (size_t)manifest->top);
  trn_put_entries(&writer, &grid->lattice, manifest->roots);
  TRN_TRY(trn_section_end(&writer));

  uint32_t *ids;
  TRN_TRY(trn_array_load(context, manifest->layer_ids, &ids));
  begin(&writer, LAYERS);
  trn_put(&writer, ids, manifest->layer_ids.length * sizeof *ids);
  TRN_TRY(trn_section_end(&writer));

  if (manifest->instance_moves.length > 0) {
    begin(&writer, MOVES);
    trn_put_bytes(&writer, manifest->instance_moves);
    TRN_TRY(trn_section_end(&writer));
  }
  return trn_writer_finish(&writer, file);
}

static trn_status take_world(trn_section *section, trn_manifest *manifest) {
  world_record record;
  TRN_TRY(trn_take(section, &record, sizeof record));
  if (record.flags > (HAS_ORIGIN | HAS_GEO)) return trn_section_refuse(section, "has unknown flags");
  *manifest = (trn_manifest){{record.lattice,
                              {record.cells[TRN_X], record.cells[TRN_Z]},
                              {record.fineness[TRN_X], record.fineness[TRN_Z]},
                              record.chunk_res,
                              {record.size[TRN_X], record.size[TRN_Z]},
                              record.base,
                              record.height,
                              {record.flags & HAS_ORIGIN, record.flags & HAS_GEO}},
                             record.id,
                             record.shared,
                             record.maps};
  trn_place *place = &manifest->grid.place;
  memcpy(place->origin, record.origin, sizeof record.origin);
  memcpy(place->bounds, record.bounds, sizeof record.bounds);
  TRN_TRY(trn_take_text(section, &place->crs));
  return trn_world_grid_check(section->context, &manifest->grid);
}

static trn_status take_roots(trn_section *section, trn_manifest *manifest) {
  const trn_world_lattice *lattice = &manifest->grid.lattice;
  TRN_TRY(trn_take(section, &manifest->top, sizeof manifest->top));
  TRN_TRY(trn_tile_place_check(section->context, lattice, &(trn_world_tile){.level = manifest->top}));
  return trn_take_entries(section, lattice, manifest->top, -1, -1, manifest->roots);
}

static trn_status take_layer_ids(trn_section *section, trn_manifest *manifest) {
  uint32_t ids[1 + TRN_MAX_LAYERS];
  size_t count = trn_min_size(section->header.length / sizeof *ids, 1 + TRN_MAX_LAYERS);
  if (count == 0) return trn_section_refuse(section, "is empty");
  TRN_TRY(trn_take(section, ids, count * sizeof *ids));
  return trn_array_store(section->context, TRN_U32, ids, count, &manifest->layer_ids);
}

static trn_status take_moves(trn_section *section, trn_manifest *manifest) {
  if (section->header.length == 0) return trn_section_refuse(section, "is empty");
  TRN_TRY(trn_take_bytes(section, section->header.length, &manifest->instance_moves));
  return trn_moves_check(section->context, manifest->instance_moves);
}

static trn_status decode(trn_context *context, trn_array file, trn_manifest *manifest) {
  static trn_status (*const takers[KIND_COUNT])(trn_section *, trn_manifest *) = {take_world, take_roots,
                                                                                  take_layer_ids, take_moves};
  trn_section *found[KIND_COUNT];
  TRN_TRY(trn_world_sections(context, &MANIFEST, file, KINDS, KIND_COUNT, found));
  for (int kind = 0; kind < KIND_COUNT; kind++) {
    if (!found[kind] && kind == MOVES) continue;
    if (!found[kind])
      return TRN_FAIL(context, TRN_WORLD_CORRUPT, "The manifest has no %s section.", KINDS[kind].tag);
    TRN_TRY(takers[kind](found[kind], manifest));
    TRN_TRY(trn_section_expect_end(found[kind]));
  }
  return TRN_OK;
}

trn_status trn_manifest_decode(trn_context *context, trn_array file, trn_manifest *manifest) {
  trn_status status = decode(context, file, manifest);
  return status == TRN_UNKNOWN_FORMAT ? status : trn_blame_world(context, status);
}
