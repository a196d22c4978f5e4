/* The layers that weights are for, in a .terrane file and in a world's tile. */
#ifndef TERRANE_PACK_WEIGHT_LAYERS_H
#define TERRANE_PACK_WEIGHT_LAYERS_H

#include "pack/container.h"
#include "terrane/field.h"

/* One piece, for a band of rows. Both buffers have TRN_WEIGHED_LAYERS bytes for each of its samples. */
trn_status trn_put_weight_layers(trn_writer *writer, trn_rect band, const uint8_t *weights,
                                 const uint8_t *layers);
trn_status trn_take_weight_layers(trn_section *section, trn_rect band, const uint8_t *weights,
                                  uint8_t *layers);

#endif
