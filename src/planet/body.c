/* From settings to a body. */
#include "planet/bands.h"
#include "planet/hex_sphere.h"
#include "planet/ranges.h"
#include "planet/ranking.h"
#include "planet/vectors.h"

trn_body_settings trn_body_defaults(void) {
  return (trn_body_settings){trn_noise_profile_defaults(), .radius = 1, .core_radius = NAN,
                             .subdivisions = 32, .band_count = 16};
}

static trn_status check_settings(trn_context *context, const trn_body_settings *settings) {
  TRN_TRY(trn_check_between(context, "radius", settings->radius, 1e-6, 1e12));
  TRN_TRY(trn_check_positive(context, "coreRadius", settings->core_radius, settings->radius));
  TRN_TRY(trn_check_count(context, "subdivisions", settings->subdivisions, 1, TRN_MAX_SUBDIVISIONS));
  TRN_TRY(trn_check_count(context, "bandCount", settings->band_count, 1, TRN_MAX_BANDS));
  TRN_TRY(trn_check_between(context, "liquidCoverage", settings->liquid_coverage, 0, 1));
  return trn_noise_profile_check(context, &settings->profile);
}

static trn_status shape(trn_context *context, trn_body *body) {
  uint32_t count = body->tile_count, *order;
  uint64_t band_count = (uint64_t)body->settings.band_count;
  float *values;
  TRN_TRY(TRN_SCRATCH(context, values, count));
  trn_place_centers(body);
  trn_noise_profile_field(&body->settings.profile, body->centers, count, values);
  TRN_TRY(trn_rank(context, values, count, body->ranks, &order));
  for (uint32_t tile = 0; tile < count; tile++) body->bands[tile] = trn_first_band(body, body->ranks[tile]);
  for (uint64_t band = 0; band < band_count; band++)
    body->edges[band] = values[order[((band + 1) * count - 1) / band_count]];
  body->low = values[order[0]];
  body->high = values[order[count - 1]];
  uint32_t submerged = body->submerged_count = (uint32_t)round(body->settings.liquid_coverage * count);
  body->shore = submerged > 0 ? values[order[submerged - 1]] : -INFINITY;
  body->sea_radius = trn_body_band_radius(body, submerged > 0 ? trn_first_band(body, submerged - 1) : 0);
  return TRN_OK;
}

trn_status trn_body_create(trn_context *context, const trn_body_settings *settings, trn_body **body) {
  trn_body made = {*settings};
  if (isnan(settings->core_radius)) made.settings.core_radius = 0.9 * settings->radius;
  TRN_TRY(check_settings(context, &made.settings));
  made.tile_count = (uint32_t)(10 * settings->subdivisions * settings->subdivisions + 2);

  /* One block holds the body and its arrays, the widest elements first. */
  size_t count = made.tile_count, edges = (size_t)settings->band_count;
  trn_body *block;
  TRN_TRY(trn_allocate(
      context, 1, sizeof made + (4 * count + edges) * sizeof(float) + count * sizeof *made.bands, &block));
  made.centers = (float *)(block + 1);
  made.edges = made.centers + 3 * count;
  made.ranks = (uint32_t *)(made.edges + edges);
  made.bands = (uint16_t *)(made.ranks + count);
  *block = made;
  trn_mark mark = context->scratch;
  trn_status status = shape(context, block);
  trn_scratch_rewind(context, mark);
  if (status == TRN_OK)
    *body = block;
  else
    trn_release(context, block);
  return status;
}

void trn_body_destroy(trn_context *context, trn_body *body) {
  trn_release(context, body);
}

trn_status trn_body_copy_tiles(trn_context *context, const trn_body *body, trn_body_tiles *tiles) {
  size_t count = body->tile_count;
  uint8_t *submerged;
  *tiles = (trn_body_tiles){0};
  TRN_TRY(TRN_SCRATCH(context, submerged, count));
  for (uint32_t tile = 0; tile < count; tile++) submerged[tile] = trn_is_submerged(body, tile);
  TRN_TRY(trn_array_store(context, TRN_F32, body->centers, 3 * count, &tiles->centers));
  TRN_TRY(trn_array_store(context, TRN_U16, body->bands, count, &tiles->bands));
  return trn_array_store(context, TRN_U8, submerged, count, &tiles->submerged);
}

float trn_body_noise_at(const trn_body *body, const double direction[3]) {
  double unit[3];
  trn_direction(direction, unit);
  /* A float32 unit vector stays as it is, so a tile's centre gives exactly the value that ranked it. */
  const double *point = fabs(trn_dot(direction, direction) - 1) < 0x1p-22 ? direction : unit;
  float value;
  trn_noise_profile_field(&body->settings.profile,
                          (float[]){(float)point[0], (float)point[1], (float)point[2]}, 1, &value);
  return trn_noise_profile_reshape(&body->settings.profile, value);
}
