/* Where a body's tiles are. Nothing is stored but their centres; the rest follows from their numbers. */
#ifndef TERRANE_PLANET_HEX_SPHERE_H
#define TERRANE_PLANET_HEX_SPHERE_H

#include "terrane/body.h"

/* Fills in `body->centers`. */
void trn_place_centers(trn_body *body);
/* Of unit length to float64 precision, which the planes between close centres need. */
void trn_body_center(const trn_body *body, uint32_t tile, double center[3]);

#endif
