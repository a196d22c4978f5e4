/* The weights show where each patch of paint lies, so its layer needs saying only where the patch begins.
 * Each byte is stored less a guess, and nearly all are then 0. */
#include "pack/weight_layers.h"

#include "mesh/weights.h"
#include "pack/records.h"

enum { SLOTS = TRN_WEIGHED_LAYERS };

/* A slot with no weight names itself. Any other names what it does in the sample to the north, if it has a
 * weight there, and otherwise what it last named with a weight. `from` and `to` may be the same in reading.
 */
TRN_KERNEL void predict(trn_rect band, const uint8_t *weights, const uint8_t *from, bool reading,
                        uint8_t *to) {
  size_t pitch = SLOTS * trn_rect_width(band), length = SLOTS * trn_rect_samples(band);
  const uint8_t *layers = reading ? to : from;
  uint8_t last[SLOTS] = {0, 1, 2, 3};
  for (size_t i = 0; i < length; i++) {
    uint8_t slot = i % SLOTS;
    uint8_t guess = !weights[i] ? slot : i >= pitch && weights[i - pitch] ? layers[i - pitch] : last[slot];
    to[i] = (uint8_t)(reading ? from[i] + guess : from[i] - guess);
    if (weights[i]) last[slot] = layers[i];
  }
}

trn_status trn_put_weight_layers(trn_writer *writer, trn_rect band, const uint8_t *weights,
                                 const uint8_t *layers) {
  uint8_t *misses;
  TRN_TRY(TRN_SCRATCH(writer->sink.context, misses, SLOTS * trn_rect_samples(band)));
  predict(band, weights, layers, false, misses);
  return trn_put_records(writer, misses, trn_rect_samples(band), SLOTS);
}

trn_status trn_take_weight_layers(trn_section *section, trn_rect band, const uint8_t *weights,
                                  uint8_t *layers) {
  TRN_TRY(trn_take_records(section, layers, trn_rect_samples(band), SLOTS));
  predict(band, weights, layers, true, layers);
  return TRN_OK;
}
