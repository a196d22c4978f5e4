/* Paint of any layers, in a .terrane file and in a world's tile. */
#ifndef TERRANE_PACK_PAINT_H
#define TERRANE_PACK_PAINT_H

#include "pack/container.h"
#include "terrane/surface.h"

/* One piece: a band of whole rows of a surface that has both of its arrays. Any bytes come back as they were.
 */
trn_status trn_put_paint(trn_writer *writer, const trn_surface *surface, const int32_t resolution[2],
                         trn_rect band);
trn_status trn_take_paint(trn_section *section, const trn_surface *surface, const int32_t resolution[2],
                          trn_rect band);

#endif
