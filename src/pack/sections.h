/* The payload of each section that this release knows. A `put` is called once for each section of its kind.
 */
#ifndef TERRANE_PACK_SECTIONS_H
#define TERRANE_PACK_SECTIONS_H

#include "pack/container.h"
#include "terrane/asset.h"

typedef trn_status trn_section_put(trn_writer *writer, const trn_asset *asset, size_t index);
typedef trn_status trn_section_take(trn_section *section, trn_asset *asset);

trn_section_put trn_put_grid, trn_put_heights, trn_put_holes, trn_put_colors, trn_put_biome, trn_put_water,
    trn_put_surface, trn_put_soil, trn_put_moves, trn_put_layer;
trn_section_take trn_take_grid, trn_take_heights, trn_take_holes, trn_take_colors, trn_take_biome,
    trn_take_water, trn_take_surface, trn_take_soil, trn_take_moves, trn_take_layer;
trn_section_put trn_put_images, trn_put_surface_textures, trn_put_details;
trn_section_take trn_take_images, trn_take_surface_textures, trn_take_details;
/* Whether any layer needs a MODL section. */
bool trn_has_details(const trn_asset *asset);
/* The codec "exac", which keeps every float. */
trn_section_put trn_put_exact_heights, trn_put_exact_water;
trn_section_take trn_take_exact_heights, trn_take_exact_water;

/* Whether SURF needs the codec "many". */
bool trn_surface_is_extended(const trn_surface *surface);

/* A U8 array of 3 or 4 channels a sample, as a plane for each. Three are a colour's, and are coded as such.
 */
trn_status trn_put_pixels(trn_writer *writer, const trn_grid *grid, trn_array pixels, size_t channels);
trn_status trn_take_pixels(trn_section *section, const trn_grid *grid, size_t channels, trn_array *pixels);

/* A u32 length and that many bytes of UTF-8, in working memory. */
static inline trn_status trn_take_text(trn_section *section, trn_text *text) {
  trn_cursor bytes;
  TRN_TRY(trn_take_sized(section, 0, &bytes));
  *text = (trn_text){(const char *)bytes.at, bytes.left};
  return TRN_OK;
}

#endif
