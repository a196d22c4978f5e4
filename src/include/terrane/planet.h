/* The field that shapes a planet or a star: a function of a point in space, sampled on the unit sphere.
 *
 * +Y is north. Longitude 0 is at +Z and 90 degrees east at +X. A profile gives the same bits on every machine
 * and in every release. */
#ifndef TERRANE_PLANET_H
#define TERRANE_PLANET_H

#include "terrane/noise.h"

enum { TRN_MAX_PROFILE_OCTAVES = 24 };

typedef struct trn_noise_profile {
  uint32_t seed;           /* `trn_seed_from_text` of the body's name */
  int32_t octaves;         /* 1 to TRN_MAX_PROFILE_OCTAVES */
  double scale;            /* the frequency of the first octave: above 0, up to 10,000 */
  double persistence;      /* the ratio between the octaves' amplitudes: above 0, up to 1 */
  double lacunarity;       /* the ratio between their frequencies: above 0, up to 16 */
  double power;            /* above 0, up to 64 */
  double ridge;            /* 0..1: the mix towards 1 - 2 |n| */
  double continent_amount; /* 0..1 */
  double continent_scale;  /* 1..3 */
  double relief_flatness;  /* 0..1; it moves a body's bands, and leaves the field alone */
} trn_noise_profile;

trn_noise_profile trn_noise_profile_defaults(void);

/* TRN_INVALID_ARGUMENT for a value outside its range. The functions below need a profile that has passed. */
trn_status trn_noise_profile_check(trn_context *context, const trn_noise_profile *profile);

/* The field before the power at `count` (x, y, z) triples. It is within ±(1 + continent_amount). A value
 * depends on its own point alone. */
void trn_noise_profile_field(const trn_noise_profile *profile, const float *points, size_t count,
                             float *values);

/* sign(value) |value|^power. It never decreases as `value` grows. */
float trn_noise_profile_reshape(const trn_noise_profile *profile, float value);

/* Checks the profile, and gives the reshaped field at each F32 triple of `points`. `values` is F32, and may
 * come in naming storage to reuse. TRN_LENGTH_MISMATCH for a partial triple. A point that is not finite gives
 * NaN. */
trn_status trn_noise_profile_sample(trn_context *context, const trn_noise_profile *profile, trn_array points,
                                    trn_array *values);

#endif
