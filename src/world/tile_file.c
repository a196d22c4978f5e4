/* Which sections a tile becomes, and which tile a file's sections make. */
#include "world/files.h"

static const trn_container_kind TILE = {"\x89TRT\r\n\x1a\n", "tile"};

/* In the order in which they are written. The maps and the instances follow the parts of a change. */
enum { PLACE, CHILDREN, FIRST_PART, INSTANCES = FIRST_PART + TRN_TILE_MAPS, KIND_COUNT };
static const trn_section_kind KINDS[KIND_COUNT] = {
    {"TILE", "none"}, {"KIDS", "none"}, {"HGHT", "wide"}, {"HOLE", "defl"}, {"COLR", "pred"},
    {"BIOM", "defl"}, {"WATR", "defl"}, {"WGHT", "pred"}, {"WLYR", "many"}, {"INST", "cols"},
};

typedef struct place_record {
  int32_t level, x, z;
  trn_rect rect;
} place_record;

typedef struct encoding {
  trn_writer writer;
  const trn_world_lattice *lattice;
  const trn_world_tile *tile;
  trn_section *earlier[KIND_COUNT];
  trn_tile_change change;
} encoding;

static void begin(trn_writer *writer, int kind) {
  trn_section_begin(writer, KINDS[kind].tag, KINDS[kind].codec, TRN_SECTION_REQUIRED);
}

static trn_status copy_section(trn_writer *writer, int kind, trn_section *earlier) {
  uint8_t *payload;
  TRN_TRY(TRN_SCRATCH(earlier->context, payload, earlier->header.length));
  TRN_TRY(trn_take(earlier, payload, earlier->header.length));
  begin(writer, kind);
  trn_put(writer, payload, earlier->header.length);
  return trn_section_end(writer);
}

static trn_status put_part(encoding *work, int kind) {
  trn_writer *writer = &work->writer;
  trn_section *earlier = work->earlier[kind];
  int part = kind - FIRST_PART;
  if (!(work->change.parts >> part & 1)) return earlier ? copy_section(writer, kind, earlier) : TRN_OK;
  bool is_blank = true;
  if (kind == INSTANCES) {
    for (size_t i = 0; i < work->tile->layer_count; i++) is_blank &= work->tile->layers[i].order.length == 0;
  } else {
    TRN_TRY(trn_tile_map_is_blank(writer->sink.context, work->lattice, work->tile, part, &is_blank));
  }
  if (is_blank) return TRN_OK;
  begin(writer, kind);
  TRN_TRY(kind == INSTANCES
              ? trn_put_tile_layers(writer, work->lattice, work->tile)
              : trn_put_map(writer, work->lattice, work->tile, part, earlier, work->change.rect));
  return trn_section_end(writer);
}

trn_status trn_world_tile_encode(trn_context *context, const trn_world_lattice *lattice,
                                 const trn_world_tile *tile, const trn_tile_entry children[4],
                                 trn_array earlier, trn_tile_change change, trn_array *file) {
  TRN_TRY(trn_world_tile_check(context, lattice, tile));
  encoding work = {trn_writer_start_as(context, &TILE), lattice, tile, .change = change};
  if (earlier.handle) {
    TRN_TRY(trn_world_sections(context, &TILE, earlier, KINDS, KIND_COUNT, work.earlier));
    /* It will be about as long, so this saves growing it step by step. */
    TRN_TRY(work.writer.sink.status);
    TRN_TRY(trn_array_resize(context, earlier.length + earlier.length / 16, &work.writer.sink.bytes));
  } else {
    work.change.parts = UINT32_MAX;
  }
  /* WLYR holds the weights too, so a change of either may move them from one section to the other. */
  const uint32_t paint = 1U << TRN_TILE_WEIGHTS | 1U << TRN_TILE_WEIGHT_LAYERS;
  if (work.change.parts & paint) work.change.parts |= paint;
  begin(&work.writer, PLACE);
  trn_put(&work.writer, &(place_record){tile->level, tile->x, tile->z, tile->rect}, sizeof(place_record));
  TRN_TRY(trn_section_end(&work.writer));
  if (tile->level > 0) {
    uint8_t *seams;
    TRN_TRY(trn_array_load(context, tile->seams, &seams));
    begin(&work.writer, CHILDREN);
    trn_put_entries(&work.writer, lattice, children);
    trn_put(&work.writer, seams, tile->seams.length);
    TRN_TRY(trn_section_end(&work.writer));
  }
  trn_mark mark = context->scratch;
  for (int kind = FIRST_PART; kind < KIND_COUNT; kind++) {
    TRN_TRY(put_part(&work, kind));
    trn_scratch_rewind(context, mark);
  }
  return trn_writer_finish(&work.writer, file);
}

static trn_status take_place(trn_section *section, const trn_world_lattice *lattice, trn_world_tile *tile) {
  place_record record;
  TRN_TRY(trn_take(section, &record, sizeof record));
  if (record.level != tile->level || record.x != tile->x || record.z != tile->z)
    return trn_section_refuse(section, "has another tile's address");
  *tile = (trn_world_tile){record.level, record.x, record.z, record.rect};
  return trn_tile_place_check(section->context, lattice, tile);
}

static trn_status take_children(trn_section *section, const trn_world_lattice *lattice, trn_world_tile *tile,
                                trn_tile_entry children[4]) {
  uint8_t seams[2 * (TRN_MOST_TILE_CELLS + 1)];
  if (tile->level == 0) return trn_section_refuse(section, "gives children to a leaf");
  TRN_TRY(trn_take_entries(section, lattice, tile->level - 1, 2 * tile->x, 2 * tile->z, children));
  TRN_TRY(trn_take(section, seams, 2 * trn_tile_side(lattice)));
  return trn_array_store(section->context, TRN_U8, seams, 2 * trn_tile_side(lattice), &tile->seams);
}

static trn_status decode(trn_context *context, const trn_world_lattice *lattice, trn_array file, bool whole,
                         trn_world_tile *tile, trn_tile_entry children[4]) {
  trn_section *found[KIND_COUNT];
  TRN_TRY(trn_world_sections(context, &TILE, file, KINDS, KIND_COUNT, found));
  if (!found[FIRST_PART + TRN_TILE_HEIGHTS] || (tile->level > 0 && !found[CHILDREN]))
    return TRN_FAIL(context, TRN_WORLD_CORRUPT, "The tile lacks its heights or its children.");
  for (int kind = 0; kind < (whole ? KIND_COUNT : FIRST_PART); kind++) {
    trn_section *section = found[kind];
    if (!section) continue;
    TRN_TRY(kind == PLACE       ? take_place(section, lattice, tile)
            : kind == CHILDREN  ? take_children(section, lattice, tile, children)
            : kind == INSTANCES ? trn_take_tile_layers(section, lattice, tile)
                                : trn_take_map(section, lattice, tile, kind - FIRST_PART));
    TRN_TRY(trn_section_expect_end(section));
  }
  return TRN_OK;
}

trn_status trn_world_tile_decode(trn_context *context, const trn_world_lattice *lattice, trn_array file,
                                 bool whole, trn_world_tile *tile, trn_tile_entry children[4]) {
  TRN_TRY(trn_world_lattice_check(context, lattice));
  for (int i = 0; i < 4; i++) children[i] = (trn_tile_entry){0};
  return trn_blame_world(context, decode(context, lattice, file, whole, tile, children));
}
