/* HGHT and WATR with every bit kept. Heights are their nearest codes, and then what those miss, which is
 * nothing wherever the ground has not been edited since it was read. */
#include "field/codes.h"
#include "field/view.h"
#include "pack/plane.h"
#include "pack/records.h"
#include "pack/sections.h"

/* NaN gives 0. */
static uint16_t nearest_code(float height) {
  return (uint16_t)trn_lesser(trn_greater(trn_code_of(height), 0), TRN_TOP_CODE);
}

static uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static trn_status load_codes(trn_context *context, void *owner, trn_rect rect, uint16_t *codes) {
  const trn_field *field = owner;
  trn_mark mark = context->scratch;
  float *heights;
  TRN_TRY(TRN_SCRATCH(context, heights, trn_rect_samples(rect)));
  context->host.read(context, field->heights, trn_rect_span(rect, field->grid.resolution, 1), heights);
  for (size_t i = 0; i < trn_rect_samples(rect); i++) codes[i] = nearest_code(heights[i]);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_put_exact_heights(trn_writer *writer, const trn_asset *asset, size_t index) {
  (void)index;
  trn_context *context = writer->sink.context;
  trn_field field = asset->field;
  float *heights;
  uint32_t *misses;
  TRN_TRY(trn_put_plane(writer, field.grid.resolution, load_codes, &field));
  TRN_TRY(TRN_SCRATCH(context, heights, TRN_PIECE_RECORDS));
  TRN_TRY(TRN_SCRATCH(context, misses, TRN_PIECE_RECORDS));
  for (size_t done = 0; done < field.heights.length; done += TRN_PIECE_RECORDS) {
    size_t now = trn_min_size(field.heights.length - done, TRN_PIECE_RECORDS);
    trn_array_read(context, field.heights, done, now, heights);
    for (size_t i = 0; i < now; i++) {
      uint32_t miss = bits_of(heights[i]) - bits_of((float)nearest_code(heights[i]) / TRN_TOP_CODE);
      misses[i] = miss << 1 ^ (0 - (miss >> 31));
    }
    TRN_TRY(trn_put_records(writer, misses, now, sizeof *misses));
  }
  return TRN_OK;
}

trn_status trn_take_exact_heights(trn_section *section, trn_asset *asset) {
  trn_context *context = section->context;
  uint32_t *bits, *misses;
  TRN_TRY(trn_take_heights(section, asset));
  TRN_TRY(TRN_SCRATCH(context, bits, TRN_PIECE_RECORDS));
  TRN_TRY(TRN_SCRATCH(context, misses, TRN_PIECE_RECORDS));
  trn_array heights = asset->field.heights;
  for (size_t done = 0; done < heights.length; done += TRN_PIECE_RECORDS) {
    size_t now = trn_min_size(heights.length - done, TRN_PIECE_RECORDS);
    TRN_TRY(trn_take_records(section, misses, now, sizeof *misses));
    trn_array_read(context, heights, done, now, bits);
    for (size_t i = 0; i < now; i++) bits[i] += misses[i] >> 1 ^ (0 - (misses[i] & 1));
    trn_array_write(context, heights, done, now, bits);
  }
  return TRN_OK;
}

trn_status trn_put_exact_water(trn_writer *writer, const trn_asset *asset, size_t index) {
  (void)index;
  trn_put(writer, &asset->sea_level, sizeof asset->sea_level);
  return asset->water.handle ? trn_put_array(writer, asset->water, 1) : TRN_OK;
}

trn_status trn_take_exact_water(trn_section *section, trn_asset *asset) {
  TRN_TRY(trn_take(section, &asset->sea_level, sizeof asset->sea_level));
  if (section->at == section->end) return TRN_OK;
  return trn_take_array(section, TRN_F32, trn_grid_samples(&asset->field.grid), 1, &asset->water);
}
