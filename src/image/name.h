/* What a file's name says. A name is a terminated path or URL. */
#ifndef TERRANE_IMAGE_NAME_H
#define TERRANE_IMAGE_NAME_H

#include "base/core.h"
#include "terrane/image.h"

/* `extension` is in lower case, with its dot. */
bool trn_name_ends_in(const char *name, const char *extension);

/* The south-west corner in a name such as N42E001.hgt, as longitude and latitude. */
bool trn_name_hgt_corner(const char *name, double corner[2]);

/* Where the pixels lie, if the name ends in a map tile's z/x/y. */
bool trn_name_map_tile(const char *name, const int32_t resolution[2], trn_georeference *where);

/* The steps across a map tile's square. A tile of 2^n pixels may have a border of its neighbours' round it;
 * one of 2^n + 1 shares its edges. */
int32_t trn_map_tile_cells(int32_t side);

#endif
