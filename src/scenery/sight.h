/* A camera as a grove's groups and cells are tested against it: in floats, and relative to the eye. */
#ifndef TERRANE_SCENERY_SIGHT_H
#define TERRANE_SCENERY_SIGHT_H

#include "base/simd.h"
#include "terrane/camera.h"

enum { TRN_PLANES = 6 };

/* Planes with unit normals that point inwards, padded to two vectors with ones that everything is inside. */
typedef struct trn_frustum {
  float x[8], y[8], z[8], offset[8];
  uint32_t cutting; /* a bit for each plane that `trn_sight_narrow` has left to test */
} trn_frustum;

typedef struct trn_sight {
  double eye[3];
  float fixed_distance; /* of everything, in an orthographic view; otherwise 0 */
  trn_frustum *frusta;  /* at least one */
  size_t frustum_count;
} trn_sight;

trn_status trn_sight_of(trn_context *context, const trn_camera *camera, trn_sight *sight);

/* The distances to a box's nearest and farthest points. The vectors' last lanes are ignored. */
TRN_INLINE void trn_sight_span(const trn_sight *sight, v128 centre, v128 half, float *nearest,
                               float *farthest) {
  v128 before = v_max_f32(v_sub_f32(v_abs_f32(centre), half), v_zero()),
       beyond = v_add_f32(v_abs_f32(centre), half);
  before = v_mul_f32(before, before);
  beyond = v_mul_f32(beyond, beyond);
  v128 xy = v_zip_low32(before, beyond), z = v_zip_high32(before, beyond);
  v128 both = v_sqrt_f32(v_add_f32(v_add_f32(xy, v_zip_high64(xy, xy)), z));
  if (sight->fixed_distance > 0) both = v_f32(sight->fixed_distance);
  *nearest = V_LANE_F32(both, 0);
  *farthest = V_LANE_F32(both, 1);
}

typedef enum trn_overlap { TRN_OUTSIDE, TRN_ACROSS, TRN_INSIDE } trn_overlap;

/* Outside only if all within `reach` of the box is, and inside only if the box is. */
TRN_INLINE trn_overlap trn_sight_overlap(const trn_sight *sight, const float centre[3], const float half[3],
                                         float reach) {
  trn_overlap overlap = TRN_OUTSIDE;
  for (const trn_frustum *own = sight->frusta; own < sight->frusta + sight->frustum_count; own++) {
    v128 outside = v_zero(), across = v_zero();
    for (int i = 0; i < 8; i += 4) {
      v128 x = v_load(own->x + i), y = v_load(own->y + i), z = v_load(own->z + i);
      v128 depth = v_add_f32(v_add_f32(v_mul_f32(x, v_f32(centre[0])), v_mul_f32(y, v_f32(centre[1]))),
                             v_add_f32(v_mul_f32(z, v_f32(centre[2])), v_load(own->offset + i)));
      v128 extent = v_add_f32(
          v_add_f32(v_mul_f32(v_abs_f32(x), v_f32(half[0])), v_mul_f32(v_abs_f32(y), v_f32(half[1]))),
          v_mul_f32(v_abs_f32(z), v_f32(half[2])));
      outside = v_or(outside, v_less_f32(v_add_f32(depth, extent), v_f32(-reach)));
      across = v_or(across, v_less_f32(depth, extent));
    }
    if (!v_any(across)) return TRN_INSIDE;
    if (!v_any(outside)) overlap = TRN_ACROSS;
  }
  return overlap;
}

/* Marks the planes that a box is not wholly inside. */
TRN_INLINE void trn_sight_narrow(const trn_sight *sight, const float centre[3], const float half[3]) {
  for (trn_frustum *own = sight->frusta; own < sight->frusta + sight->frustum_count; own++) {
    own->cutting = 0;
    for (int i = 0; i < TRN_PLANES; i++) {
      float depth = own->x[i] * centre[0] + own->y[i] * centre[1] + own->z[i] * centre[2] + own->offset[i];
      float extent = fabsf(own->x[i]) * half[0] + fabsf(own->y[i]) * half[1] + fabsf(own->z[i]) * half[2];
      own->cutting |= (uint32_t)(depth < extent) << i;
    }
  }
}

#endif
