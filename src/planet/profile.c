/* From a profile to the values of its field. */
#include "terrane/planet.h"

#include "base/portable_math.h"
#include "noise/solid.h"
#include "planet/ranges.h"

enum { RELIEF_STREAM, CONTINENT_STREAM };

/* At a continent scale of 1. It gives some five continents. */
static const double CELLS_TO_A_RADIUS = 1.2;

trn_noise_profile trn_noise_profile_defaults(void) {
  return (trn_noise_profile){
      .octaves = 1, .scale = 1.4, .persistence = 0.5, .lacunarity = 2, .power = 1, .continent_scale = 1};
}

trn_status trn_noise_profile_check(trn_context *context, const trn_noise_profile *profile) {
  TRN_TRY(trn_check_positive(context, "noiseScale", profile->scale, 1e4));
  TRN_TRY(trn_check_between(context, "noiseOctaves", profile->octaves, 1, TRN_MAX_PROFILE_OCTAVES));
  TRN_TRY(trn_check_positive(context, "noisePersistence", profile->persistence, 1));
  TRN_TRY(trn_check_positive(context, "noiseLacunarity", profile->lacunarity, 16));
  TRN_TRY(trn_check_positive(context, "noisePower", profile->power, 64));
  TRN_TRY(trn_check_between(context, "noiseRidge", profile->ridge, 0, 1));
  TRN_TRY(trn_check_between(context, "continentAmount", profile->continent_amount, 0, 1));
  TRN_TRY(trn_check_between(context, "continentScale", profile->continent_scale, 1, 3));
  return trn_check_between(context, "reliefFlatness", profile->relief_flatness, 0, 1);
}

/* Moves the batch's points, one axis at a time and ever more finely, so that the cells' borders wind like
 * coasts. None of that depends on the relief's settings, so a name always has the same continents. */
static void add_continents(const trn_noise_profile *profile, trn_batch *batch, float *sums) {
  trn_solid_layer cells = trn_solid_first(profile->seed, CONTINENT_STREAM,
                                          CELLS_TO_A_RADIUS * profile->continent_scale),
                  bend = cells;
  for (int turn = 0; turn < 6; turn++) {
    trn_solid_advance(&bend, 1.5);
    trn_simplex_add(batch, &bend, (float)(0.2 / bend.frequency), batch->coordinates[turn % 3]);
  }
  trn_cellular_add(batch, &cells, (float)profile->continent_amount, sums);
}

void trn_noise_profile_field(const trn_noise_profile *profile, const float *points, size_t count,
                             float *values) {
  trn_solid_layer relief = trn_solid_first(profile->seed, RELIEF_STREAM, profile->scale);
  float ridge = (float)profile->ridge, sums[TRN_BATCH];
  trn_batch batch;
  for (size_t done = 0; done < count; done += TRN_BATCH) {
    trn_batch_load(&batch, points + 3 * done, count - done);
    trn_solid_fbm(&batch, relief, profile->octaves, profile->persistence, profile->lacunarity, sums);
    if (ridge > 0) {
      for (size_t i = 0; i < batch.count; i++)
        sums[i] = (1 - ridge) * sums[i] + ridge * (1 - 2 * fabsf(sums[i]));
    }
    if (profile->continent_amount > 0) add_continents(profile, &batch, sums);
    memcpy(values + done, sums, batch.count * sizeof *values);
  }
}

float trn_noise_profile_reshape(const trn_noise_profile *profile, float value) {
  if (profile->power == 1 || value == 0 || !isfinite(value)) return value;
  return copysignf((float)trn_exponential(profile->power * trn_logarithm(fabsf(value))), value);
}

trn_status trn_noise_profile_sample(trn_context *context, const trn_noise_profile *profile, trn_array points,
                                    trn_array *values) {
  enum { PIECE = TRN_PIECE / 8 };
  size_t count = points.length / 3;
  float *triples, *piece;
  TRN_TRY(trn_noise_profile_check(context, profile));
  TRN_TRY(trn_array_expect(context, "points", points, (points.length + 2) / 3, 3, "point"));
  TRN_TRY(TRN_SCRATCH(context, triples, 3 * (size_t)PIECE));
  TRN_TRY(TRN_SCRATCH(context, piece, PIECE));
  TRN_TRY(trn_array_create(context, TRN_F32, count, values));
  for (size_t done = 0; done < count; done += PIECE) {
    size_t now = trn_min_size(count - done, PIECE);
    trn_array_read(context, points, 3 * done, 3 * now, triples);
    trn_noise_profile_field(profile, triples, now, piece);
    if (profile->power != 1) {
      for (size_t i = 0; i < now; i++) piece[i] = trn_noise_profile_reshape(profile, piece[i]);
    }
    trn_array_write(context, *values, done, now, piece);
  }
  return TRN_OK;
}
