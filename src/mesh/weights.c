#include "mesh/weights.h"

#include "field/resample.h"
#include "field/tent.h"

enum { SLOTS = TRN_WEIGHED_LAYERS };

/* ---- The two arrays, a part at a time ---- */

enum { PART_WIDTH = 256, PART_ROWS = 8, PART = PART_WIDTH * PART_ROWS };

/* Moves on to the next part of a rect. Begin with an empty one. */
static bool next_part(trn_rect rect, trn_rect *part) {
  bool begins = trn_rect_is_empty(*part), wraps = begins || part->x1 == rect.x1;
  int32_t x = wraps ? rect.x0 : part->x1 + 1, z = begins ? rect.z0 : wraps ? part->z1 + 1 : part->z0;
  *part = (trn_rect){x, z, trn_min(x + PART_WIDTH - 1, rect.x1), trn_min(z + PART_ROWS - 1, rect.z1)};
  return !trn_rect_is_empty(*part);
}

static size_t start_of(trn_rect part, trn_rect rect, size_t stride) {
  return (size_t)(part.z0 - rect.z0) * stride + (size_t)(part.x0 - rect.x0);
}

void trn_weights_read(trn_context *context, const trn_surface *surface, const int32_t resolution[2],
                      trn_rect rect, trn_weights *to) {
  uint32_t weights[PART], layers[PART];
  bool weighed = surface->weights.handle, named = surface->weight_layers.handle;
  for (trn_rect part = {0, 0, -1, -1}; next_part(rect, &part);) {
    trn_span span = trn_rect_span(part, resolution, SLOTS);
    if (weighed) context->host.read(context, surface->weights, span, weights);
    if (named) context->host.read(context, surface->weight_layers, span, layers);
    size_t width = trn_rect_width(part), stride = trn_rect_width(rect);
    trn_weights *row = to + start_of(part, rect, stride);
    for (size_t z = 0, i = 0; z < span.rows; z++) {
      for (size_t x = 0; x < width; x++, i++)
        row[z * stride + x] = trn_weights_of(weighed ? weights[i] : 0, named ? layers[i] : TRN_FIRST_LAYERS);
    }
  }
}

void trn_weights_write(trn_context *context, const trn_surface *surface, const int32_t resolution[2],
                       trn_rect rect, const trn_weights *from, size_t stride) {
  uint32_t weights[PART], layers[PART];
  for (trn_rect part = {0, 0, -1, -1}; next_part(rect, &part);) {
    trn_span span = trn_rect_span(part, resolution, SLOTS);
    size_t width = trn_rect_width(part);
    const trn_weights *row = from + start_of(part, rect, stride);
    for (size_t z = 0, i = 0; z < span.rows; z++) {
      for (size_t x = 0; x < width; x++, i++) {
        weights[i] = (uint32_t)row[z * stride + x];
        layers[i] = (uint32_t)(row[z * stride + x] >> 32) ^ TRN_FIRST_LAYERS;
      }
    }
    if (surface->weights.handle) context->host.write(context, surface->weights, span, weights);
    if (surface->weight_layers.handle) context->host.write(context, surface->weight_layers, span, layers);
  }
}

trn_status trn_weights_create(trn_context *context, size_t samples, trn_surface *surface) {
  surface->weights = surface->weight_layers = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_U8, SLOTS * samples, &surface->weights));
  return trn_array_create(context, TRN_U8, SLOTS * samples, &surface->weight_layers);
}

bool trn_names_first_layers(trn_context *context, trn_array weight_layers) {
  uint32_t layers[PART];
  for (size_t done = 0; done < weight_layers.length; done += sizeof layers) {
    size_t now = trn_min_size(weight_layers.length - done, sizeof layers);
    trn_array_read(context, weight_layers, done, now, layers);
    for (size_t i = 0; i < now / SLOTS; i++) {
      if (layers[i] != TRN_FIRST_LAYERS) return false;
    }
  }
  return true;
}

void trn_weights_finish(trn_context *context, trn_surface *surface) {
  if (trn_names_first_layers(context, surface->weight_layers)) surface->weight_layers = (trn_array){0};
}

/* ---- One form for equal paint ----
 *
 * A layer has a slot of its own, and does not take the next free one, so that its weight stays in one channel
 * from sample to sample. That is what the codec of planes predicts. */

trn_weights trn_weights_arrange(const uint8_t layers[SLOTS], const uint8_t weights[SLOTS]) {
  uint32_t sorted[SLOTS], words[2] = {0, TRN_FIRST_LAYERS};
  int count = 0;
  for (int i = 0; i < SLOTS; i++) {
    if (weights[i] == 0) continue;
    uint32_t entry = (uint32_t)layers[i] << 8 | weights[i];
    int at = count++;
    for (; at > 0 && sorted[at - 1] > entry; at--) sorted[at] = sorted[at - 1];
    sorted[at] = entry;
  }
  /* Those that find their slots taken go round again. */
  uint32_t taken = 0;
  for (int turn = 0; turn < 2; turn++) {
    for (int i = 0; i < count; i++) {
      if (sorted[i] == 0) continue;
      uint32_t layer = sorted[i] >> 8, slot = turn == 0 ? layer % SLOTS : (uint32_t)__builtin_ctz(~taken);
      if (taken >> slot & 1) continue;
      taken |= 1U << slot;
      words[0] |= (sorted[i] & 0xff) << 8 * slot;
      words[1] ^= (layer ^ slot) << 8 * slot;
      sorted[i] = 0;
    }
  }
  return trn_weights_of(words[0], words[1]);
}

static void add_paint(trn_tally *tally, trn_weights paint, float share) {
  for (int slot = 0; slot < SLOTS; slot++) {
    uint8_t weight = trn_slot_weight(paint, slot);
    if (weight > 0) trn_tally_add(tally, trn_slot_layer(paint, slot), (float)weight * share);
  }
}

trn_weights trn_tally_take(trn_tally *tally) {
  float sums[SLOTS + 1] = {0};
  uint8_t layers[SLOTS + 1] = {0}, weights[SLOTS];
  for (size_t word = 0; word < TRN_MAX_SURFACE_LAYERS / 64; word++) {
    for (uint64_t *used = &tally->used[word]; *used; *used &= *used - 1) {
      size_t layer = 64 * word + (size_t)__builtin_ctzll(*used), at = SLOTS;
      for (; at > 0 && sums[at - 1] < tally->sums[layer]; at--) {
        sums[at] = sums[at - 1];
        layers[at] = layers[at - 1];
      }
      sums[at] = tally->sums[layer];
      layers[at] = (uint8_t)layer;
    }
  }
  double scale = UINT8_MAX / trn_greater(sums[0], UINT8_MAX);
  for (int i = 0; i < SLOTS; i++) weights[i] = (uint8_t)(sums[i] * scale + 0.5);
  return trn_weights_arrange(layers, weights);
}

trn_weights trn_weights_canonical(trn_weights paint) {
  bool is_at_home = true;
  for (int slot = 0; slot < SLOTS; slot++) {
    uint8_t layer = trn_slot_layer(paint, slot);
    is_at_home &= (trn_slot_weight(paint, slot) ? layer % SLOTS : layer) == slot;
  }
  if (is_at_home) return paint;
  trn_tally tally;
  memset(tally.used, 0, sizeof tally.used);
  add_paint(&tally, paint, 1);
  return trn_tally_take(&tally);
}

/* ---- Whole grids ---- */

trn_status trn_weights_clone(trn_context *context, trn_surface *surface, const int32_t resolution[2]) {
  const trn_surface from = *surface;
  if (!from.weight_layers.handle) return trn_array_clone(context, from.weights, &surface->weights);
  trn_weights paint[PART];
  trn_rect whole = trn_rect_whole(resolution);
  TRN_TRY(trn_weights_create(context, trn_rect_samples(whole), surface));
  for (trn_rect part = {0, 0, -1, -1}; next_part(whole, &part);) {
    trn_weights_read(context, &from, resolution, part, paint);
    for (size_t i = 0; i < trn_rect_samples(part); i++) paint[i] = trn_weights_canonical(paint[i]);
    trn_weights_write(context, surface, resolution, part, paint, trn_rect_width(part));
  }
  trn_weights_finish(context, surface);
  return TRN_OK;
}

TRN_KERNEL void add_row(const trn_weights *row, const trn_tent *tents, size_t count, double share,
                        trn_tally *tallies) {
  for (size_t x = 0; x < count; x++) {
    for (int32_t k = 0; k < tents[x].count; k++) {
      trn_weights paint = row[tents[x].first + k];
      if (paint) add_paint(&tallies[x], paint, (float)(share * tents[x].weights[k]));
    }
  }
}

trn_status trn_weights_resample(trn_context *context, trn_surface *surface, const int32_t resolution[2],
                                const trn_axis_map map[2]) {
  const trn_surface from = *surface;
  if (!from.weights.handle) return TRN_OK;
  surface->weights = (trn_array){0};
  if (!from.weight_layers.handle)
    return trn_resample(context, from.weights, resolution, SLOTS, map, &surface->weights);
  const int32_t counts[2] = {map[TRN_X].count, map[TRN_Z].count};
  size_t width = (size_t)counts[TRN_X];
  trn_mark mark = context->scratch;
  trn_tent *tents[2];
  trn_tally *tallies;
  trn_weights *row;
  for (int axis = 0; axis < 2; axis++)
    TRN_TRY(trn_tents_make(context, &map[axis], resolution[axis], &tents[axis]));
  TRN_TRY(TRN_SCRATCH_ZERO(context, tallies, width));
  TRN_TRY(TRN_SCRATCH(context, row, (size_t)trn_max(resolution[TRN_X], counts[TRN_X])));
  TRN_TRY(trn_weights_create(context, width * (size_t)counts[TRN_Z], surface));
  for (int32_t z = 0; z < counts[TRN_Z]; z++) {
    const trn_tent *down = &tents[TRN_Z][z];
    for (int32_t k = 0; k < down->count; k++) {
      trn_rect line = {0, down->first + k, resolution[TRN_X] - 1, down->first + k};
      trn_weights_read(context, &from, resolution, line, row);
      add_row(row, tents[TRN_X], width, down->weights[k], tallies);
    }
    for (size_t x = 0; x < width; x++) row[x] = trn_tally_take(&tallies[x]);
    trn_weights_write(context, surface, counts, (trn_rect){0, z, counts[TRN_X] - 1, z}, row, width);
  }
  trn_scratch_rewind(context, mark);
  trn_weights_finish(context, surface);
  return TRN_OK;
}
