#include "noise/simplex.h"

#include "noise/scramble.h"

/* The height of a triangle whose edges are 1. A corner's influence reaches exactly this far. */
static const float ALTITUDE = 0.8660254F;
static const uint32_t COLUMN_STEP = 0x9E3779B1, ROW_STEP = 0x85EBCA77;

trn_octave trn_octave_first(uint32_t seed, uint32_t stream, float frequency) {
  return (trn_octave){trn_scramble(seed + stream * ROW_STEP), frequency, {0.96F, 0.28F}};
}

void trn_octave_advance(trn_octave *octave) {
  float cosine = octave->turn[0], sine = octave->turn[1];
  *octave = (trn_octave){trn_scramble(octave->seed + COLUMN_STEP),
                         octave->frequency * 2.02F,
                         {cosine * 0.8F - sine * 0.6F, sine * 0.8F + cosine * 0.6F}};
}

/* A corner of the triangle round each point. */
typedef struct corner {
  v128 x, z;     /* from the corner to the point, in lattice edges along the world's axes */
  v128 nearness; /* ALTITUDE² less the squared distance; not below 0 */
  v128 bits;     /* random, and the corner's own */
} corner;

/* Splits a * x + b * z + shift into a whole part, modulo 2^32, and a fraction. */
TRN_INLINE v128 split(const trn_points *points, double a, double b, double shift, v128 *fraction) {
  v128 wholes[2], fractions[2];
  for (int half = 0; half < 2; half++) {
    v128 along = v_add_f64(v_mul_f64(points->x[half], v_f64(a)), v_mul_f64(points->z[half], v_f64(b)));
    along = v_add_f64(along, v_f64(shift));
    v128 whole = v_floor_f64(along);
    fractions[half] = v_f64_to_low_f32(v_sub_f64(along, whole));
    /* The sum holds the integer in its low bits. */
    wholes[half] = v_add_f64(whole, v_f64(0x1.8p52));
  }
  *fraction = v_zip_low64(fractions[0], fractions[1]);
  return v_even32(wholes[0], wholes[1]);
}

TRN_INLINE corner make_corner(v128 x, v128 z, v128 key) {
  key = v_mul32(v_xor(key, v_right_u32(key, 16)), v_u32(0x21F0AAAD));
  key = v_mul32(v_xor(key, v_right_u32(key, 15)), v_u32(0x735A2D97));
  v128 nearness = v_sub_f32(v_f32(ALTITUDE * ALTITUDE), v_products_f32(x, x, z, z));
  return (corner){x, z, v_max_f32(nearness, v_zero()), key};
}

TRN_KERNEL void find_corners(const trn_points *points, const trn_octave *octave, corner corners[3]) {
  /* The lattice's axes, 120 degrees apart. A cell is two triangles that share its short diagonal. */
  float ux = octave->turn[0], uz = octave->turn[1];
  float vx = -0.5F * ux - ALTITUDE * uz, vz = ALTITUDE * ux - 0.5F * uz;
  double scale = octave->frequency / ALTITUDE;
  v128 u, v;
  v128 column = split(points, vz * scale, -vx * scale, (octave->seed & 0xFFFF) * 0x1p-16, &u);
  v128 row = split(points, -uz * scale, ux * scale, (octave->seed >> 16) * 0x1p-16, &v);
  v128 key = v_add32(v_mul32(column, v_u32(COLUMN_STEP)), v_mul32(row, v_u32(ROW_STEP)));
  key = v_add32(key, v_u32(octave->seed));
  v128 x = v_products_f32(u, v_f32(ux), v, v_f32(vx)), z = v_products_f32(u, v_f32(uz), v, v_f32(vz));
  v128 u_first = v_less_f32(v, u);
  corners[0] = make_corner(x, z, key);
  corners[1] = make_corner(v_sub_f32(x, v_select(u_first, v_f32(ux), v_f32(vx))),
                           v_sub_f32(z, v_select(u_first, v_f32(uz), v_f32(vz))),
                           v_add32(key, v_select(u_first, v_u32(COLUMN_STEP), v_u32(ROW_STEP))));
  corners[2] = make_corner(v_sub_f32(x, v_f32(ux + vx)), v_sub_f32(z, v_f32(uz + vz)),
                           v_add32(key, v_u32(COLUMN_STEP + ROW_STEP)));
}

/* Two numbers within ±1 from a corner's bits. */
TRN_INLINE void random_pair(v128 bits, v128 *x, v128 *z) {
  *x = v_scale_f32(v_i32_to_f32(bits), 0x1p-31F);
  *z = v_scale_f32(v_i32_to_f32(v_left32(bits, 12)), 0x1p-31F);
}

TRN_INLINE trn_sloped simplex(const trn_points *points, const trn_octave *octave) {
  corner corners[3];
  find_corners(points, octave, corners);
  trn_sloped sum = {v_zero(), v_zero(), v_zero()};
#pragma GCC unroll 1
  for (const corner *at = corners; at < corners + 3; at++) {
    v128 x, z;
    random_pair(at->bits, &x, &z);
    v128 ramp = v_products_f32(x, at->x, z, at->z);
    v128 cube = v_mul_f32(v_mul_f32(at->nearness, at->nearness), at->nearness);
    v128 weight = v_mul_f32(cube, at->nearness), fall = v_scale_f32(v_mul_f32(cube, ramp), -8);
    sum.value = v_add_f32(sum.value, v_mul_f32(weight, ramp));
    sum.dx = v_add_f32(sum.dx, v_products_f32(weight, x, fall, at->x));
    sum.dz = v_add_f32(sum.dz, v_products_f32(weight, z, fall, at->z));
  }
  /* The sum is greatest, just under 1 / 11.3, midway along an edge whose two gradients point there. */
  return sloped_chain(sum, v_scale_f32(sum.value, 11.3F), v_f32(11.3F * octave->frequency));
}

trn_sloped trn_fbm(const trn_points *points, trn_octave *octave, int32_t count, float gain) {
  trn_sloped sum = {v_zero(), v_zero(), v_zero()};
  float amplitude = 1;
  for (int32_t layer = 0; layer < count; layer++) {
    sum = sloped_add(sum, simplex(points, octave), amplitude);
    amplitude *= gain;
    trn_octave_advance(octave);
  }
  return sum;
}

trn_wave trn_stripes(const trn_points *points, const trn_octave *octave, v128 x, v128 z) {
  corner corners[3];
  find_corners(points, octave, corners);
  v128 cosine = v_zero(), sine = v_zero();
#pragma GCC unroll 1
  for (const corner *at = corners; at < corners + 3; at++) {
    v128 shift_x, shift_z;
    random_pair(at->bits, &shift_x, &shift_z);
    v128 phase = v_products_f32(v_add_f32(at->x, v_scale_f32(shift_x, 0.4F)), x,
                                v_add_f32(at->z, v_scale_f32(shift_z, 0.4F)), z);
    v128 weight = v_mul_f32(at->nearness, at->nearness);
    cosine = v_add_f32(cosine, v_mul_f32(weight, v_rough_sine_f32(v_add_f32(phase, v_f32(0.25F)))));
    sine = v_add_f32(sine, v_mul_f32(weight, v_rough_sine_f32(phase)));
  }
  v128 length = v_soft_length_f32(cosine, sine, 0.2F);
  return (trn_wave){v_div_f32(cosine, length), v_div_f32(sine, length)};
}
