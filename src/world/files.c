#include "world/files.h"

#include "base/blame.h"

trn_status trn_world_sections(trn_context *context, const trn_container_kind *container, trn_array file,
                              const trn_section_kind *kinds, size_t count, trn_section **found) {
  trn_section *sections;
  size_t total;
  TRN_TRY(trn_sections_read_as(context, container, file, &sections, &total));
  for (size_t i = 0; i < count; i++) found[i] = NULL;
  for (trn_section *section = sections; section < sections + total; section++) {
    const trn_section_header *header = &section->header;
    size_t own = 0;
    while (own < count && memcmp(header->tag, kinds[own].tag, 4) != 0) own++;
    if (own == count ? header->flags & TRN_SECTION_REQUIRED
                     : memcmp(header->codec, kinds[own].codec, 4) != 0) {
      return TRN_ADVISE(context, TRN_WORLD_UNSUPPORTED, "Update Terrane.",
                        "The %s needs a %.4s section with the codec %.4s, which this release does not know.",
                        container->name, header->tag, header->codec);
    }
    if (own == count) continue;
    if (found[own]) return trn_section_refuse(section, "occurs twice");
    found[own] = section;
  }
  return found[0] ? TRN_OK
                  : TRN_FAIL(context, TRN_WORLD_CORRUPT, "The %s has no %s section.", container->name,
                             kinds[0].tag);
}

trn_status trn_section_expect_end(const trn_section *section) {
  return section->at == section->end ? TRN_OK : trn_section_refuse(section, "is longer than its content");
}

trn_status trn_blame_world(trn_context *context, trn_status status) {
  switch (status) {
  case TRN_OK:
  case TRN_OUT_OF_MEMORY:
  case TRN_WORLD_UNSUPPORTED:
    return status;
  case TRN_TERRANE_UNSUPPORTED:
    return TRN_WORLD_UNSUPPORTED;
  default:
    return trn_blame_file(context, TRN_WORLD_CORRUPT, "The world is damaged.");
  }
}

enum { HAS_HOLES = 1, HAS_GROUND = 2 };

typedef struct entry_record {
  uint64_t hash, instances;
  trn_rect rect;
  int32_t min, max;
  uint32_t flags, errors[TRN_TILE_ERRORS], quarter_errors[4];
} entry_record;
_Static_assert(sizeof(entry_record) == 96, "the struct is the layout in the file");

void trn_put_entries(trn_writer *writer, const trn_world_lattice *lattice, const trn_tile_entry entries[4]) {
  uint32_t present = 0;
  for (int i = 0; i < 4; i++) present |= (uint32_t)entries[i].exists << i;
  trn_put_u32(writer, present);
  for (const trn_tile_entry *entry = entries; entry < entries + 4; entry++) {
    if (!entry->exists) continue;
    entry_record record = {entry->hash, (uint64_t)entry->instances, entry->rect, .flags = entry->has_holes};
    if (entry->min <= entry->max) {
      record.flags |= HAS_GROUND;
      record.min = (int32_t)entry->min + lattice->bias;
      record.max = (int32_t)entry->max + lattice->bias;
    }
    memcpy(record.errors, entry->errors, sizeof record.errors);
    memcpy(record.quarter_errors, entry->quarter_errors, sizeof record.quarter_errors);
    trn_put(writer, &record, sizeof record);
  }
}

static bool lies_in(int32_t from, int32_t to, int64_t tile, int64_t cells) {
  return from <= to && from >= tile * cells && to <= (tile + 1) * cells;
}

trn_status trn_take_entries(trn_section *section, const trn_world_lattice *lattice, int32_t level, int32_t x,
                            int32_t z, trn_tile_entry entries[4]) {
  uint32_t present;
  TRN_TRY(trn_take(section, &present, sizeof present));
  if (present == 0 || present > 15) return trn_section_refuse(section, "must list from one to four tiles");
  int64_t cells = (int64_t)lattice->tile_cells << level;
  for (int i = 0; i < 4; i++) {
    entries[i] = (trn_tile_entry){0};
    if (!(present >> i & 1)) continue;
    entry_record record;
    TRN_TRY(trn_take(section, &record, sizeof record));
    trn_rect rect = record.rect;
    double min = (double)record.min - lattice->bias, max = (double)record.max - lattice->bias;
    bool has_ground = record.flags & HAS_GROUND;
    if (record.flags > (HAS_HOLES | HAS_GROUND) || record.instances >> 53 != 0 ||
        !lies_in(rect.x0, rect.x1, x + i % 2, cells) || !lies_in(rect.z0, rect.z1, z + i / 2, cells) ||
        (has_ground && (min < lattice->lowest || min > max || max > lattice->highest)))
      return trn_section_refuse(section, "lists a tile with unknown flags or impossible bounds");
    entries[i] = (trn_tile_entry){.exists = true,
                                  .has_holes = record.flags & HAS_HOLES,
                                  .hash = record.hash,
                                  .rect = rect,
                                  .min = has_ground ? min : INFINITY,
                                  .max = has_ground ? max : -INFINITY,
                                  .instances = (double)record.instances};
    memcpy(entries[i].errors, record.errors, sizeof record.errors);
    memcpy(entries[i].quarter_errors, record.quarter_errors, sizeof record.quarter_errors);
  }
  return TRN_OK;
}
