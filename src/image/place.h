/* From the coordinates that a file or its name states to metres on the ground. */
#ifndef TERRANE_IMAGE_PLACE_H
#define TERRANE_IMAGE_PLACE_H

#include "base/core.h"
#include "terrane/image.h"

#define TRN_WGS84 ((trn_text){"EPSG:4326", 9})
#define TRN_WEB_MERCATOR ((trn_text){"EPSG:3857", 9})
/* Of WGS 84 at the equator, and of Web Mercator's sphere, in metres. */
#define TRN_EARTH_RADIUS 6378137.0
#define TRN_ECCENTRICITY_SQUARED 0.0066943799901413165

/* Of a unit of length. */
double trn_unit_metres(trn_unit unit);

/* Sets the size and the place of a field that has its resolution, and settles `where->unit`. Toggles `flip`
 * along an axis where the samples run west or north. `height_unit` is the file's, and guides a guess. */
trn_status trn_place_field(trn_context *context, trn_georeference *where, const trn_import *known,
                           trn_unit height_unit, trn_field *field, bool flip[2]);

#endif
