/* Which sections an asset becomes, and which asset a file's sections make. */
#include "terrane/pack.h"

#include "asset/layer.h"
#include "base/blame.h"
#include "mesh/weights.h"
#include "pack/sections.h"

typedef enum kind {
  GRID,
  HEIGHTS,
  HOLES,
  COLORS,
  BIOME,
  WATER,
  SURFACE,
  SOIL,
  LAYER,
  IMAGES,
  TEXTURES,
  DETAILS,
  MOVES,
  UNKNOWN
} kind;

typedef struct coding {
  const char *tag, *codec;
  trn_section_put *put;
  trn_section_take *take;
} coding;

/* The known sections, in the order in which they are written. */
static const coding KINDS[UNKNOWN] = {
    {"GRID", "none", trn_put_grid, trn_take_grid},
    {"HGHT", "pred", trn_put_heights, trn_take_heights},
    {"HOLE", "defl", trn_put_holes, trn_take_holes},
    {"COLR", "pred", trn_put_colors, trn_take_colors},
    {"BIOM", "defl", trn_put_biome, trn_take_biome},
    {"WATR", "defl", trn_put_water, trn_take_water},
    {"SURF", "pred", trn_put_surface, trn_take_surface},
    {"SOIL", "defl", trn_put_soil, trn_take_soil},
    {"LAYR", "defl", trn_put_layer, trn_take_layer},
    {"IMAG", "none", trn_put_images, trn_take_images},
    {"STEX", "none", trn_put_surface_textures, trn_take_surface_textures},
    {"MODL", "defl", trn_put_details, trn_take_details},
    {"MOVE", "defl", trn_put_moves, trn_take_moves},
};

/* The second codec of a section that has one: "exac", or that of an extended surface. */
static const coding *coding_of(kind own, bool is_second) {
  static const coding heights = {"HGHT", "exac", trn_put_exact_heights, trn_take_exact_heights};
  static const coding water = {"WATR", "exac", trn_put_exact_water, trn_take_exact_water};
  static const coding surface = {"SURF", "many", trn_put_surface, trn_take_surface};
  if (!is_second) return &KINDS[own];
  return own == HEIGHTS ? &heights : own == WATER ? &water : own == SURFACE ? &surface : &KINDS[own];
}

static const coding *coding_in(kind own, const trn_section_header *header) {
  return coding_of(own, memcmp(header->codec, KINDS[own].codec, 4) != 0);
}

static kind kind_of(const char tag[4]) {
  kind found = GRID;
  while (found < UNKNOWN && memcmp(tag, KINDS[found].tag, 4) != 0) found++;
  return found;
}

static trn_status put_extra(trn_writer *writer, const trn_extra_section *extra, size_t index) {
  trn_context *context = writer->sink.context;
  const char *tag = extra->tag.bytes;
  if (extra->tag.length != 4 || extra->codec.length != 4 || !trn_is_four_letters(tag) ||
      !trn_is_four_letters(extra->codec.bytes)) {
    return TRN_FAIL(
        context, TRN_INVALID_ARGUMENT,
        "The tag and the codec of extraSections[%zu] must each be four printable ASCII characters.", index);
  }
  if (kind_of(tag) != UNKNOWN || memcmp(tag, "END ", 4) == 0) {
    trn_set_message(context, trn_element_path("extraSections", index).text,
                    "Choose one with a lower-case letter.", "has the tag %.4s, which is Terrane's own.", tag);
    return TRN_INVALID_ARGUMENT;
  }
  trn_section_begin(writer, tag, extra->codec.bytes, extra->grid_bound ? TRN_SECTION_GRID_BOUND : 0);
  trn_put_bytes(writer, extra->bytes);
  return trn_section_end(writer);
}

static trn_status pack(trn_context *context, const trn_asset *asset, bool exact, trn_array *file) {
  const size_t counts[UNKNOWN] = {
      [GRID] = 1,
      [HEIGHTS] = 1,
      [HOLES] = asset->field.holes.handle != 0,
      [COLORS] = asset->colors.handle != 0,
      [BIOME] = asset->biome_count > 0,
      [WATER] = asset->water.handle || asset->sea_level != -1,
      [SURFACE] = asset->surface != NULL,
      [SOIL] = asset->soil.handle != 0,
      [LAYER] = asset->layer_count,
      [IMAGES] = asset->image_count > 0,
      [TEXTURES] = asset->surface && asset->surface_textures,
      [DETAILS] = trn_has_details(asset),
      [MOVES] = asset->instance_moves.length > 0,
  };
  trn_writer writer = trn_writer_start(context);
  for (kind each = GRID; each < UNKNOWN; each++) {
    for (size_t i = 0; i < counts[each]; i++) {
      const coding *own = coding_of(each, each == SURFACE ? trn_surface_is_extended(asset->surface) : exact);
      trn_section_begin(&writer, own->tag, own->codec, TRN_SECTION_REQUIRED | TRN_SECTION_GRID_BOUND);
      TRN_TRY(own->put(&writer, asset, i));
      TRN_TRY(trn_section_end(&writer));
    }
  }
  for (size_t i = 0; i < asset->extra_count; i++) TRN_TRY(put_extra(&writer, &asset->extras[i], i));
  return trn_writer_finish(&writer, file);
}

trn_status trn_pack(trn_context *context, const trn_asset *asset, trn_array *file) {
  TRN_TRY(trn_asset_check(context, asset));
  if (!asset->surface) return pack(context, asset, false, file);
  /* An editor may have given it `weight_layers` that its paint did not come to need. */
  trn_asset own = *asset;
  trn_surface surface = *asset->surface;
  trn_weights_finish(context, &surface);
  own.surface = &surface;
  return pack(context, &own, false, file);
}

trn_status trn_pack_exact(trn_context *context, const trn_asset *asset, trn_array *file) {
  TRN_TRY(trn_asset_check(context, asset));
  return pack(context, asset, true, file);
}

/* Whether this release can make a whole asset of the sections. Asked first, so that no work is done in vain.
 */
static trn_status check_sections(trn_context *context, const trn_section *sections, size_t count) {
  bool seen[UNKNOWN + 1] = {false};
  for (const trn_section *section = sections; section < sections + count; section++) {
    const trn_section_header *header = &section->header;
    kind own = kind_of(header->tag);
    if (own == UNKNOWN ? header->flags & TRN_SECTION_REQUIRED
                       : memcmp(header->codec, coding_in(own, header)->codec, 4) != 0) {
      return TRN_ADVISE(
          context, TRN_TERRANE_UNSUPPORTED, "Update Terrane.",
          "The .terrane file needs a %.4s section with the codec %.4s, which this release does not know.",
          header->tag, header->codec);
    }
    if (header->flags > (TRN_SECTION_REQUIRED | TRN_SECTION_GRID_BOUND))
      return trn_section_refuse(section, "has unknown flags");
    if (own != LAYER && own != UNKNOWN && seen[own]) return trn_section_refuse(section, "occurs twice");
    if (own != GRID && own != UNKNOWN && !seen[GRID])
      return trn_section_refuse(section, "comes before the GRID section");
    seen[own] = true;
  }
  return seen[HEIGHTS] ? TRN_OK
                       : TRN_FAIL(context, TRN_TERRANE_CORRUPT,
                                  "A .terrane file must have GRID and HGHT sections, but this one does not.");
}

static trn_status take_extra(trn_section *section, trn_asset *asset) {
  const trn_section_header *header = &section->header;
  trn_extra_section *extra = &asset->extras[asset->extra_count++];
  *extra = (trn_extra_section){{header->tag, 4}, {header->codec, 4}, header->flags & TRN_SECTION_GRID_BOUND};
  return trn_take_bytes(section, header->length, &extra->bytes);
}

/* A fault in what was read is the file's, not the caller's. */
static trn_status check_content(trn_context *context, trn_asset *asset) {
  trn_status status = trn_asset_check(context, asset);
  if (status == TRN_OK || status == TRN_OUT_OF_MEMORY || status == TRN_LIMIT_EXCEEDED) return status;
  return trn_blame_file(context, TRN_TERRANE_CORRUPT, "The .terrane file is inconsistent:");
}

trn_status trn_unpack(trn_context *context, trn_array file, trn_asset *asset) {
  trn_section *sections;
  size_t count;
  TRN_TRY(trn_sections_read(context, file, &sections, &count));
  TRN_TRY(check_sections(context, sections, count));
  *asset = (trn_asset){.sea_level = -1};
  TRN_TRY(TRN_SCRATCH(context, asset->layers, count));
  TRN_TRY(TRN_SCRATCH(context, asset->extras, count));
  for (trn_section *section = sections; section < sections + count; section++) {
    kind own = kind_of(section->header.tag);
    TRN_TRY(own == UNKNOWN ? take_extra(section, asset)
                           : coding_in(own, &section->header)->take(section, asset));
    if (section->at != section->end) return trn_section_refuse(section, "is longer than its content");
  }
  TRN_TRY(check_content(context, asset));
  for (size_t i = 0; i < asset->layer_count; i++) {
    TRN_TRY(trn_layer_measure(context, &asset->layers[i]));
    TRN_TRY(trn_layer_sort(context, &asset->field, &asset->layers[i]));
  }
  return TRN_OK;
}
