/* MODL: what the scattered layers have besides a plain prototype and its instances. */
#include "pack/prototypes.h"
#include "pack/sections.h"

enum { INSTANCED = 1, COVER = 2, HAS_DETAIL = 4, ALL_FLAGS = 7 };

/* A bit for each number that is stated, and then those. NaN has many forms, so it is never written. */
static void put_stated(trn_writer *writer, const double *values, int count) {
  size_t mask = 0;
  for (int i = 0; i < count; i++) mask |= (size_t)!isnan(values[i]) << i;
  trn_put_u32(writer, mask);
  for (int i = 0; i < count; i++) {
    if (mask >> i & 1) trn_put(writer, &values[i], sizeof(double));
  }
}

static trn_status take_below(trn_section *section, uint32_t limit, uint32_t *value) {
  TRN_TRY(trn_take(section, value, sizeof *value));
  return *value < limit ? TRN_OK
                        : trn_section_refuse(section, "has unknown flags, or a count that is too high");
}

static trn_status take_stated(trn_section *section, double *values, int count) {
  uint32_t mask;
  TRN_TRY(take_below(section, 1U << count, &mask));
  for (int i = 0; i < count; i++) {
    values[i] = NAN;
    if (mask >> i & 1) TRN_TRY(trn_take(section, &values[i], sizeof(double)));
  }
  return TRN_OK;
}

static void put_parts(trn_writer *writer, trn_prototype_parts parts) {
  trn_put_u32(writer, parts.count);
  for (size_t i = 0; i < parts.count; i++) {
    const trn_prototype_part *part = &parts.items[i];
    trn_put_u32(writer, part->triangles);
    trn_put_sized(writer, part->name.bytes, part->name.length);
    put_stated(writer, part->factors, TRN_MATERIAL_FACTOR_COUNT);
    trn_put(writer, &part->textures, sizeof part->textures);
  }
}

static trn_status take_parts(trn_section *section, trn_prototype_parts *parts) {
  uint32_t count, triangles;
  TRN_TRY(take_below(section, TRN_MAX_PARTS + 1, &count));
  TRN_TRY(TRN_SCRATCH(section->context, parts->items, count));
  parts->count = count;
  for (trn_prototype_part *part = parts->items; part < parts->items + count; part++) {
    TRN_TRY(trn_take(section, &triangles, sizeof triangles));
    part->triangles = triangles;
    TRN_TRY(trn_take_text(section, &part->name));
    TRN_TRY(take_stated(section, part->factors, TRN_MATERIAL_FACTOR_COUNT));
    TRN_TRY(trn_take(section, &part->textures, sizeof part->textures));
  }
  return TRN_OK;
}

static trn_status put_detail(trn_writer *writer, const trn_layer_detail *detail) {
  put_stated(writer, detail->settings, TRN_DRAWING_SETTING_COUNT);
  trn_put_sized(writer, detail->cover.bytes, detail->cover.length);
  put_parts(writer, detail->parts);
  trn_put_u32(writer, detail->level_count);
  for (size_t i = 0; i < detail->level_count; i++) {
    const trn_prototype_level *level = &detail->levels[i];
    trn_prototype_form form = trn_prototype_form_of(&level->proto);
    trn_put(writer, &level->distance, sizeof level->distance);
    trn_put(writer, &form, sizeof form);
    TRN_TRY(trn_put_prototype(writer, level->proto));
    put_parts(writer, level->parts);
  }
  return TRN_OK;
}

static trn_status take_detail(trn_section *section, trn_layer_detail *detail) {
  uint32_t count;
  TRN_TRY(take_stated(section, detail->settings, TRN_DRAWING_SETTING_COUNT));
  TRN_TRY(trn_take_text(section, &detail->cover));
  TRN_TRY(take_parts(section, &detail->parts));
  TRN_TRY(take_below(section, TRN_MAX_PROTOTYPE_LEVELS + 1, &count));
  TRN_TRY(TRN_SCRATCH_ZERO(section->context, detail->levels, count));
  detail->level_count = count;
  for (trn_prototype_level *level = detail->levels; level < detail->levels + count; level++) {
    trn_prototype_form form;
    TRN_TRY(trn_take(section, &level->distance, sizeof level->distance));
    TRN_TRY(trn_take(section, &form, sizeof form));
    TRN_TRY(trn_take_prototype(section, form, &level->proto));
    TRN_TRY(take_parts(section, &level->parts));
  }
  return TRN_OK;
}

static size_t flags_of(const trn_layer *layer) {
  return (layer->instanced ? INSTANCED : 0) | (layer->is_cover ? COVER : 0) |
         (layer->detail ? HAS_DETAIL : 0);
}

bool trn_has_details(const trn_asset *asset) {
  for (size_t i = 0; i < asset->layer_count; i++) {
    if (flags_of(&asset->layers[i])) return true;
  }
  return false;
}

trn_status trn_put_details(trn_writer *writer, const trn_asset *asset, size_t index) {
  (void)index;
  for (size_t i = 0; i < asset->layer_count; i++) {
    trn_put_u32(writer, flags_of(&asset->layers[i]));
    if (asset->layers[i].detail) TRN_TRY(put_detail(writer, asset->layers[i].detail));
  }
  return TRN_OK;
}

trn_status trn_take_details(trn_section *section, trn_asset *asset) {
  for (trn_layer *layer = asset->layers; layer < asset->layers + asset->layer_count; layer++) {
    uint32_t flags;
    TRN_TRY(take_below(section, ALL_FLAGS + 1, &flags));
    layer->instanced = flags & INSTANCED;
    layer->is_cover = flags & COVER;
    if (flags & HAS_DETAIL) {
      TRN_TRY(TRN_SCRATCH(section->context, layer->detail, 1));
      TRN_TRY(take_detail(section, layer->detail));
    }
    if (layer->is_cover != (layer->detail && layer->detail->cover.length > 0))
      return trn_section_refuse(section, "has ground cover without rules, or rules for another layer");
  }
  return TRN_OK;
}
