/* An octave is stripes that run down the slope of the level before: phasor noise (Tricard et al., 2019), used
 * as in noise/relief.c. Each level's gullies run down the sides of the last one's, so they branch. The noise
 * fills space and the slopes are true ones, so neither knows of the lattice or of the cube. */
#include "planet/zoom_octave.h"

#include "noise/sloped.h"
#include "noise/solid_cell.h"

void trn_zoom_midpoints(const double *from, ptrdiff_t step, ptrdiff_t count, double *to) {
  static const double weights[] = {150.0 / 256, -25.0 / 256, 3.0 / 256};
  for (ptrdiff_t i = 0; i < count; i += 2) {
    v128 sum = v_zero();
    for (ptrdiff_t k = 0; k < 3; k++) {
      v128 pair = v_add_f64(v_load(from + i - k * step), v_load(from + i + (k + 1) * step));
      sum = v_add_f64(sum, v_mul_f64(pair, v_f64(weights[k])));
    }
    v_store(to + i, sum);
  }
}

/* What the passes hand on, for four samples. */
typedef struct quad {
  v128 within[3], key; /* in the noise's lattice */
  v128 length;         /* of (x, z, 1), the tangents */
  v128 across[3];      /* level, in the noise's axes; turns of the stripes to a unit of it */
  v128 amplitude, pinch, steepness;
  v128 phases[4], nearness[4]; /* of each corner of the tetrahedron */
  v128 cosine, sine;
} quad;
_Static_assert(sizeof(quad) == TRN_ZOOM_WORK * sizeof(v128), "the work space fits the quads");

TRN_INLINE v128 narrow(v128 low, v128 high) {
  return v_zip_low64(v_f64_to_low_f32(low), v_f64_to_low_f32(high));
}

TRN_INLINE v128 load_narrow(const double *from) {
  return narrow(v_load(from), v_load(from + 2));
}

/* Heights narrow only once they are small. */
TRN_INLINE v128 rise(const double *from, const double *to) {
  return narrow(v_sub_f64(v_load(to), v_load(from)), v_sub_f64(v_load(to + 2), v_load(from + 2)));
}

/* In float64, which places a sample within a millionth of a cell at the deepest level. */
TRN_KERNEL void find_cells(const trn_zoom_octave *octave, const trn_zoom_row *row, quad *quads) {
  v128 square = v_f64(row->tangent * row->tangent + 1), steps[3], starts[3];
  for (int axis = 0; axis < 3; axis++) {
    steps[axis] = v_f64(octave->lattice[axis][0]);
    starts[axis] = v_f64(octave->lattice[axis][1] * row->tangent + octave->lattice[axis][2]);
  }
  for (ptrdiff_t i = 0; i < row->count; i += 4, quads++) {
    v128 x[2], lengths[2], inverses[2], key = v_u32(octave->seed);
    for (ptrdiff_t half = 0; half < 2; half++) {
      x[half] = v_load(row->tangents + i + 2 * half);
      lengths[half] = v_sqrt_f64(v_add_f64(v_mul_f64(x[half], x[half]), square));
      inverses[half] = v_div_f64(v_f64(1), lengths[half]);
    }
    for (int axis = 0; axis < 3; axis++) {
      v128 wholes[2], fractions[2];
      for (int half = 0; half < 2; half++) {
        v128 along = v_mul_f64(v_add_f64(v_mul_f64(x[half], steps[axis]), starts[axis]), inverses[half]);
        v128 whole = v_floor_f64(along);
        fractions[half] = v_sub_f64(along, whole);
        /* The sum holds the integer in its low bits. */
        wholes[half] = v_add_f64(whole, v_f64(0x1.8p52));
      }
      quads->within[axis] = narrow(fractions[0], fractions[1]);
      key = v_add32(key, v_mul32(v_even32(wholes[0], wholes[1]), v_u32(TRN_KEY_STEPS[axis])));
    }
    quads->key = key;
    quads->length = narrow(lengths[0], lengths[1]);
  }
}

TRN_KERNEL void find_amplitudes(const trn_zoom_octave *octave, const trn_zoom_row *row, quad *quads) {
  for (ptrdiff_t i = 0; i < row->count; i += 4, quads++) {
    v128 rugged = v_load(row->inherited + i);
    v128 amplitude = v_affine_f32(v_mul_f32(rugged, v_sqrt_f32(rugged)), octave->mountain, octave->plain);
    /* Ground near sea level is gentle, so that valleys end in plains and beaches, and seldom under the sea.
     */
    v128 clearance = v_abs_f32(load_narrow(row->smooth[1] + i));
    quads->amplitude = v_mul_f32(amplitude, v_div_f32(v_add_f32(clearance, v_scale_f32(amplitude, 0.8F)),
                                                      v_add_f32(clearance, v_scale_f32(amplitude, 3))));
  }
}

TRN_KERNEL void read_ground(const trn_zoom_octave *octave, const trn_zoom_row *row, quad *quads) {
  v128 z = v_f32((float)row->tangent);
  for (ptrdiff_t i = 0; i < row->count; i += 4, quads++) {
    const double *before = row->smooth[0] + i, *here = row->smooth[1] + i, *after = row->smooth[2] + i;
    v128 west = rise(here, here - 1), east = rise(here, here + 1);
    v128 north = rise(here, before), south = rise(here, after), x = load_narrow(row->tangents + i);
    v128 scale = v_scale_f32(quads->length, octave->slope_scale);
    v128 per_x = v_mul_f32(scale, v_load(row->rates + i)), per_z = v_scale_f32(scale, row->rate);
    /* The gradient, in the face's axes, is (along, down, -inward). */
    v128 along = v_mul_f32(v_sub_f32(east, west), per_x), down = v_mul_f32(v_sub_f32(south, north), per_z);
    v128 inward = v_products_f32(along, x, down, z);
    v128 square = v_add_f32(v_products_f32(along, along, down, down), v_mul_f32(inward, inward));
    v128 bend = v_products_f32(v_add_f32(east, west), v_mul_f32(per_x, per_x), v_add_f32(south, north),
                               v_mul_f32(per_z, per_z));

    quads->pinch =
        v_div_f32(v_scale_f32(bend, -0.25F * octave->wavelength * octave->wavelength), quads->amplitude);
    quads->steepness = square;

    /* The cross product of the gradient and the direction up. */
    quads->across[0] = v_add_f32(down, v_mul_f32(z, inward));
    quads->across[1] = v_sub_f32(v_zero(), v_add_f32(along, v_mul_f32(x, inward)));
    quads->across[2] = v_sub_f32(v_mul_f32(z, along), v_mul_f32(x, down));
  }
}

/* Takes `steepness` from the slope's square to 0..1, and `across` from the face's axes to the noise's. */
TRN_KERNEL void aim_stripes(const trn_zoom_octave *octave, ptrdiff_t count, quad *quads) {
  float to_slope = 6.3F / octave->wavelength;
  for (ptrdiff_t i = 0; i < count; i += 4, quads++) {
    v128 square = quads->steepness, level[3] = {quads->across[0], quads->across[1], quads->across[2]};
    v128 own_slope = v_scale_f32(quads->amplitude, to_slope);
    v128 per_slope = v_div_f32(
        v_f32(1), v_sqrt_f32(v_add_f32(square, v_scale_f32(v_mul_f32(own_slope, own_slope), 0.12F))));
    quads->steepness = v_mul_f32(square, v_mul_f32(per_slope, per_slope));
    v128 turns = v_div_f32(v_scale_f32(per_slope, octave->gullies), quads->length);
    for (int axis = 0; axis < 3; axis++) {
      const float *turn = octave->turn[axis];
      v128 part = v_add_f32(v_products_f32(level[0], v_f32(turn[0]), level[1], v_f32(turn[1])),
                            v_scale_f32(level[2], turn[2]));
      quads->across[axis] = v_mul_f32(part, turns);
    }
  }
}

/* A sixteenth of the sine of up to half a turn either way, as two parabolas. */
TRN_INLINE v128 parabola(v128 angle, v128 magnitude) {
  return v_mul_f32(angle, v_sub_f32(v_f32(0.5F), magnitude));
}

TRN_KERNEL void find_phases(ptrdiff_t count, quad *quads) {
  for (ptrdiff_t i = 0; i < count; i += 4, quads++) {
    v128 offsets[4][3], keys[4];
    trn_simplex_corners(quads->within, quads->key, offsets, keys);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
      v128 phase = v_scale_f32(trn_solid_random(trn_solid_bits(keys[corner]), 0), 0x1p-32F),
           nearness = v_f32(0.5F);
      for (int axis = 0; axis < 3; axis++) {
        v128 offset = offsets[corner][axis];
        nearness = v_sub_f32(nearness, v_mul_f32(offset, offset));
        phase = v_add_f32(phase, v_mul_f32(offset, quads->across[axis]));
      }
      quads->phases[corner] = phase;
      quads->nearness[corner] = nearness;
    }
  }
}

TRN_KERNEL void sum_waves(ptrdiff_t count, quad *quads) {
  v128 unsigned_bits = v_xor(v_u32(INT32_MAX), v_hidden_zero());
  for (ptrdiff_t i = 0; i < count; i += 4, quads++) {
    v128 cosine = v_zero(), sine = v_zero();
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
      v128 phase = quads->phases[corner], nearness = v_max_f32(quads->nearness[corner], v_zero());
      v128 weight = v_mul_f32(nearness, nearness);
      v128 angle = v_sub_f32(phase, v_floor_f32(v_add_f32(phase, v_f32(0.5F)))),
           magnitude = v_and(angle, unsigned_bits);
      v128 complement = v_sub_f32(v_f32(0.25F), magnitude);
      cosine = v_add_f32(cosine, v_mul_f32(weight, parabola(complement, v_and(complement, unsigned_bits))));
      sine = v_add_f32(sine, v_mul_f32(weight, parabola(angle, magnitude)));
    }
    quads->cosine = cosine;
    quads->sine = sine;
  }
}

TRN_KERNEL void add_waves(const trn_zoom_octave *octave, const trn_zoom_row *row, const quad *quads) {
  for (ptrdiff_t i = 0; i < row->count; i += 4, quads++) {
    /* On crests and in beds, where downhill has no one direction, the stripes give way to more of the same
     * bend. */
    v128 pinch = v_div_f32(quads->pinch, v_soft_length_f32(quads->pinch, v_zero(), 2));
    v128 wave = v_div_f32(quads->cosine, v_soft_length_f32(quads->cosine, quads->sine, 0.08F / 16));
    v128 stripes = v_affine_f32(quads->steepness, 0.6F * octave->gullies, 1 - 0.6F * octave->gullies);
    v128 value = v_add_f32(v_mul_f32(wave, stripes), v_mul_f32(v_scale_f32(pinch, octave->sharpness),
                                                               v_affine_f32(quads->steepness, -1, 1.2F)));
    v128 added = v_mul_f32(value, quads->amplitude);
    for (ptrdiff_t half = 0; half < 4; half += 2) {
      v128 part = v_low_f32_to_f64(half ? v_zip_high64(added, added) : added);
      v_store(row->heights + i + half, v_add_f64(v_load(row->smooth[1] + i + half), part));
    }
    v128 rugged = v_load(row->inherited + i), room = v_mul_f32(rugged, v_sub_f32(v_f32(1), rugged));
    v_store(row->ruggedness + i, v_add_f32(rugged, v_mul_f32(v_scale_f32(value, octave->contrast), room)));
  }
}

/* In short passes: the processor then overlaps the quads of each, whose steps wait for one another. */
void trn_zoom_add_octave(const trn_zoom_octave *octave, const trn_zoom_row *row, float *work) {
  quad *quads = (void *)work;
  find_cells(octave, row, quads);
  find_amplitudes(octave, row, quads);
  read_ground(octave, row, quads);
  aim_stripes(octave, row->count, quads);
  find_phases(row->count, quads);
  sum_waves(row->count, quads);
  add_waves(octave, row, quads);
}
