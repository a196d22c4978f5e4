/* Each layer's weight is predicted from that layer's in the samples round it, whichever slots it has there.
 * So a layer is named only where its paint begins, and the bytes follow the paint and not the number of
 * layers. Planes of slots would break wherever two layers meet, and take twice the room. */
#include "pack/paint.h"

#include "base/deflate.h"
#include "base/simd.h"
#include "mesh/weights.h"
#include "pack/records.h"

enum { SLOTS = TRN_WEIGHED_LAYERS, MOST_VALUES = 4 * SLOTS };

/* A sample's kind. WHOLE weights sum to 255, so one of them goes without saying. Each of WHOLE and UNEVEN has
 * the number of new layers added to it. VERBATIM is for paint that is not in the usual form. */
enum { UNPAINTED, WHOLE, UNEVEN = WHOLE + SLOTS + 1, VERBATIM = UNEVEN + SLOTS + 1 };

/* The layers of the samples to the west and the north, and the weights that they are expected to have. */
typedef struct forecast {
  int count, heaviest;
  uint8_t layers[2 * SLOTS], weights[2 * SLOTS];
} forecast;

TRN_INLINE trn_weights painted_or(trn_weights paint, trn_weights otherwise) {
  return (uint32_t)paint ? paint : otherwise;
}

/* A layer's weight in each of four samples, as lanes. */
TRN_INLINE v128 weights_in(v128 weights, v128 layers, uint8_t layer) {
  return v_right_u32(v_mul32(v_and(weights, v_equal8(layers, v_u8(layer))), v_u32(0x01010101)), 24);
}

TRN_INLINE bool has_layer(const forecast *ahead, uint8_t layer) {
  int at = 0;
  while (at < ahead->count && ahead->layers[at] != layer) at++;
  return at < ahead->count;
}

/* `at` is sample x of a row, and `above` that of the row before, if there is one. */
TRN_INLINE void predict(const trn_weights *at, const trn_weights *above, size_t x, size_t width,
                        forecast *ahead) {
  trn_weights near[4] = {x > 0 ? at[-1] : 0, above ? above[0] : 0};
  near[0] = painted_or(near[0], near[1]);
  near[1] = painted_or(near[1], near[0]);
  near[2] = painted_or(above && x > 0 ? above[-1] : 0, near[1]);
  near[3] = painted_or(above && x + 1 < width ? above[1] : 0, near[1]);
  v128 weights = v_even32(v_load(near), v_load(near + 2));
  v128 layers = v_xor(v_odd32(v_load(near), v_load(near + 2)), v_u32(TRN_FIRST_LAYERS));
  ahead->count = ahead->heaviest = 0;
  for (int i = 0; i < (near[0] == near[1] ? SLOTS : 2 * SLOTS); i++) {
    uint8_t layer = trn_slot_layer(near[i / SLOTS], i % SLOTS);
    if (!trn_slot_weight(near[i / SLOTS], i % SLOTS) || has_layer(ahead, layer)) continue;
    v128 found = weights_in(weights, layers, layer);
    int32_t twice = (int32_t)(2 * V_LANE_U32(found, 0) + V_LANE_U32(found, 3) - V_LANE_U32(found, 2));
    uint8_t weight = (uint8_t)(trn_clamp(twice + 1, 0, 2 * UINT8_MAX) / 2);
    ahead->layers[ahead->count] = layer;
    ahead->weights[ahead->count] = weight;
    if (weight > ahead->weights[ahead->heaviest]) ahead->heaviest = ahead->count;
    ahead->count++;
  }
}

/* ---- Writing ---- */

/* Returns its kind, and moves `*values` on. */
TRN_INLINE uint8_t put_sample(trn_weights paint, const forecast *ahead, uint8_t **values) {
  uint8_t *next = *values, kind = WHOLE;
  int32_t total = 0;
  for (int k = 0; k < SLOTS; k++) {
    total += trn_slot_weight(paint, k);
    if (!trn_slot_weight(paint, k) || has_layer(ahead, trn_slot_layer(paint, k))) continue;
    *next++ = trn_slot_layer(paint, k);
    *next++ = trn_slot_weight(paint, k);
    kind++;
  }
  v128 weights = v_u32((uint32_t)paint), layers = v_u32((uint32_t)(paint >> 32) ^ TRN_FIRST_LAYERS);
  for (int i = 0; i < ahead->count; i++) {
    if (i == ahead->heaviest && total == UINT8_MAX) continue;
    *next++ = (uint8_t)(V_LANE_U32(weights_in(weights, layers, ahead->layers[i]), 0) - ahead->weights[i]);
  }
  *values = next;
  return total == UINT8_MAX ? kind : (uint8_t)(kind + UNEVEN - WHOLE);
}

TRN_KERNEL uint8_t *put_row(const trn_weights *row, const trn_weights *above, size_t width, uint8_t *kinds,
                            uint8_t *values) {
  forecast ahead;
  for (size_t x = 0; x < width; x++) {
    if (row[x] == 0) {
      kinds[x] = UNPAINTED;
    } else if (row[x] != trn_weights_canonical(row[x])) {
      kinds[x] = VERBATIM;
      memcpy(values, row + x, sizeof *row);
      values += sizeof *row;
    } else {
      predict(row + x, above ? above + x : NULL, x, width, &ahead);
      kinds[x] = put_sample(row[x], &ahead, &values);
    }
  }
  return values;
}

/* As `trn_put_records` would, of single bytes. */
static trn_status put_stream(trn_writer *writer, const uint8_t *bytes, size_t length) {
  uint8_t *packed;
  TRN_TRY(trn_deflate_runs(writer->sink.context, bytes, length, &packed, &length));
  trn_put_sized(writer, packed, length);
  return writer->sink.status;
}

trn_status trn_put_paint(trn_writer *writer, const trn_surface *surface, const int32_t resolution[2],
                         trn_rect band) {
  trn_context *context = writer->sink.context;
  trn_mark mark = context->scratch;
  size_t count = trn_rect_samples(band), width = trn_rect_width(band);
  trn_weights *paint;
  uint8_t *kinds;
  TRN_TRY(TRN_SCRATCH(context, paint, count));
  TRN_TRY(TRN_SCRATCH(context, kinds, (1 + MOST_VALUES) * count));
  trn_weights_read(context, surface, resolution, band, paint);
  uint8_t *values = kinds + count, *end = values;
  for (size_t at = 0; at < count; at += width)
    end = put_row(paint + at, at > 0 ? paint + at - width : NULL, width, kinds + at, end);
  TRN_TRY(put_stream(writer, kinds, count));
  trn_put_u32(writer, (size_t)(end - values));
  TRN_TRY(put_stream(writer, values, (size_t)(end - values)));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

/* ---- Reading ---- */

/* Returns the values after the sample's, or NULL if they give it more than four layers. */
TRN_INLINE const uint8_t *take_sample(uint8_t kind, const forecast *ahead, const uint8_t *values,
                                      trn_weights *paint) {
  uint8_t layers[3 * SLOTS], weights[3 * SLOTS] = {0}, rest = UINT8_MAX;
  int count = 0;
  for (; count < kind - (kind < UNEVEN ? WHOLE : UNEVEN); count++) {
    layers[count] = *values++;
    rest -= weights[count] = *values++;
  }
  for (int i = 0; i < ahead->count; i++) {
    if (i == ahead->heaviest && kind < UNEVEN) continue;
    layers[count] = ahead->layers[i];
    rest -= weights[count] = (uint8_t)(ahead->weights[i] + *values++);
    count += weights[count] > 0;
  }
  if (ahead->count > 0 && kind < UNEVEN) {
    layers[count] = ahead->layers[ahead->heaviest];
    weights[count] = rest;
    count += rest > 0;
  }
  *paint = trn_weights_arrange(layers, weights);
  return count <= SLOTS ? values : NULL;
}

/* Likewise; and NULL if it goes past `end`, which it does by MOST_VALUES at most. */
TRN_KERNEL const uint8_t *take_row(const uint8_t *kinds, const uint8_t *values, const uint8_t *end,
                                   const trn_weights *above, size_t width, trn_weights *row) {
  forecast ahead;
  for (size_t x = 0; x < width; x++) {
    if (kinds[x] == UNPAINTED) {
      row[x] = 0;
    } else if (kinds[x] == VERBATIM) {
      memcpy(row + x, values, sizeof *row);
      values += sizeof *row;
    } else if (kinds[x] < VERBATIM) {
      predict(row + x, above ? above + x : NULL, x, width, &ahead);
      values = take_sample(kinds[x], &ahead, values, row + x);
    }
    if (kinds[x] > VERBATIM || !values || values > end) return NULL;
  }
  return values;
}

trn_status trn_take_paint(trn_section *section, const trn_surface *surface, const int32_t resolution[2],
                          trn_rect band) {
  trn_context *context = section->context;
  trn_mark mark = context->scratch;
  size_t count = trn_rect_samples(band), width = trn_rect_width(band);
  trn_weights *paint;
  uint8_t *kinds, *values;
  uint32_t length;
  TRN_TRY(TRN_SCRATCH(context, paint, count));
  TRN_TRY(TRN_SCRATCH(context, kinds, count));
  TRN_TRY(trn_take_records(section, kinds, count, 1));
  TRN_TRY(trn_take(section, &length, sizeof length));
  if (length > MOST_VALUES * count) return trn_section_refuse(section, "has more paint than its samples can");
  TRN_TRY(TRN_SCRATCH(context, values, length + MOST_VALUES));
  TRN_TRY(trn_take_records(section, values, length, 1));
  const uint8_t *next = values, *end = values + length;
  for (size_t at = 0; next && at < count; at += width)
    next = take_row(kinds + at, next, end, at > 0 ? paint + at - width : NULL, width, paint + at);
  if (next != end) return trn_section_refuse(section, "has paint that breaks the rules of the format");
  trn_weights_write(context, surface, resolution, band, paint, width);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
