/* 128-bit vectors. A kernel is written once over these functions; each has a WebAssembly SIMD back end and a
 * scalar one that gives the same bits. Loads and stores need no alignment. */
#ifndef TERRANE_BASE_SIMD_H
#define TERRANE_BASE_SIMD_H

#include "base/core.h"

// clang-format off
#ifdef __wasm_simd128__
#include <wasm_simd128.h>

typedef v128_t v128;
#define V_OP(name, parameters, wasm, lanes, scalar) TRN_INLINE v128 name parameters { return wasm; }
#define V_BACK_END(wasm, scalar) wasm

#else

typedef union v128 {
  uint8_t u8[16]; int8_t i8[16]; uint16_t u16[8]; int16_t i16[8]; uint32_t u32[4]; int32_t i32[4]; uint64_t u64[2];
  float f32[4]; double f64[2];
} v128;
/* Sets lane i of the result's member `lanes` to `scalar`, for each i. */
#define V_OP(name, parameters, wasm, lanes, scalar) \
  static inline v128 name parameters { \
    v128 r; \
    for (size_t i = 0; i < sizeof r / sizeof r.lanes[0]; i++) r.lanes[i] = (__typeof__(r.lanes[0]))(scalar); \
    return r; \
  }
#define V_BACK_END(wasm, scalar) scalar

#endif

#define V_UNARY(name, wasm, lanes, scalar) V_OP(name, (v128 a), wasm(a), lanes, scalar)
#define V_BINARY(name, wasm, lanes, scalar) V_OP(name, (v128 a, v128 b), wasm(a, b), lanes, scalar)
#define V_SHIFT(name, wasm, lanes, scalar) V_OP(name, (v128 a, int n), wasm(a, n), lanes, scalar)
/* Lane i of the result is lane `index` of a followed by b. */
#define V_SHUFFLE(name, wasm, lanes, count, index, ...) \
  V_OP(name, (v128 a, v128 b), wasm(a, b, __VA_ARGS__), lanes, ((index) < (count) ? a : b).lanes[(index) % (count)])

/* Memory. The 32- and 64-bit loads leave the other lanes zero. */
TRN_INLINE v128 v_load(const void *from) { v128 r; memcpy(&r, from, 16); return r; }
TRN_INLINE void v_store(void *to, v128 a) { memcpy(to, &a, 16); }
TRN_INLINE void v_store64(void *to, v128 a) { V_BACK_END(wasm_v128_store64_lane(to, a, 0), memcpy(to, &a, 8)); }
V_OP(v_load32, (const void *p), wasm_v128_load32_zero(p), u8, i < 4 ? ((const uint8_t *)p)[i] : 0)
V_OP(v_load64, (const void *p), wasm_v128_load64_zero(p), u8, i < 8 ? ((const uint8_t *)p)[i] : 0)

V_OP(v_gather32, (const void *a, const void *b, const void *c, const void *d),
     wasm_v128_load32_lane(d, wasm_v128_load32_lane(c, wasm_v128_load32_lane(b, wasm_v128_load32_zero(a), 1), 2), 3),
     u8, ((const uint8_t *)(i < 4 ? a : i < 8 ? b : i < 12 ? c : d))[i % 4])

/* Every lane the same, or each given. */
V_OP(v_zero, (void), wasm_i32x4_splat(0), u32, 0)
V_OP(v_u8, (uint8_t x), wasm_i8x16_splat((int8_t)x), u8, x)
V_OP(v_u16, (uint16_t x), wasm_i16x8_splat((int16_t)x), u16, x)
V_OP(v_u32, (uint32_t x), wasm_i32x4_splat((int32_t)x), u32, x)
V_OP(v_f32, (float x), wasm_f32x4_splat(x), f32, x)
V_OP(v_f64, (double x), wasm_f64x2_splat(x), f64, x)
V_OP(v_make_f32, (float x, float y, float z, float w), wasm_f32x4_make(x, y, z, w), f32, i == 0 ? x : i == 1 ? y : i == 2 ? z : w)

/* `lane` must be a constant. */
#define V_LANE_F32(a, lane) V_BACK_END(wasm_f32x4_extract_lane(a, lane), (a).f32[lane])
#define V_LANE_U16(a, lane) V_BACK_END((uint16_t)wasm_u16x8_extract_lane(a, lane), (a).u16[lane])
#define V_LANE_U32(a, lane) V_BACK_END((uint32_t)wasm_i32x4_extract_lane(a, lane), (a).u32[lane])

/* Bits. A comparison gives a mask: all ones in the lanes where it holds. */
V_BINARY(v_and, wasm_v128_and, u64, a.u64[i] & b.u64[i])
V_BINARY(v_or, wasm_v128_or, u64, a.u64[i] | b.u64[i])
V_BINARY(v_xor, wasm_v128_xor, u64, a.u64[i] ^ b.u64[i])
V_BINARY(v_and_not, wasm_v128_andnot, u64, a.u64[i] & ~b.u64[i])
V_OP(v_select, (v128 mask, v128 a, v128 b), wasm_v128_bitselect(a, b, mask), u64, (a.u64[i] & mask.u64[i]) | (b.u64[i] & ~mask.u64[i]))
/* A zero that the compiler cannot see through. It turns an AND with a mask that it knows into a select or an absolute value,
 * and V8 takes three instructions for either. */
TRN_INLINE v128 v_hidden_zero(void) { V_BACK_END(static const volatile v128 zero = {0}, v128 zero = {0}); return zero; }
TRN_INLINE bool v_any(v128 a) { return V_BACK_END(wasm_v128_any_true(a), (a.u64[0] | a.u64[1]) != 0); }
/* Bit i is the top bit of byte i. */
TRN_INLINE uint32_t v_signs8(v128 a) {
#ifdef __wasm_simd128__
  return wasm_i8x16_bitmask(a);
#else
  const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;
  return (uint32_t)((a.u64[0] & tops) * gather >> 56 | (a.u64[1] & tops) * gather >> 56 << 8);
#endif
}
/* Bit i is the top bit of 32-bit lane i. */
TRN_INLINE uint32_t v_signs32(v128 a) {
  return V_BACK_END(wasm_i32x4_bitmask(a), a.u32[0] >> 31 | a.u32[1] >> 31 << 1 | a.u32[2] >> 31 << 2 | a.u32[3] >> 31 << 3);
}

/* Integers. Sums and products wrap unless they say that they saturate. */
V_BINARY(v_add8, wasm_i8x16_add, u8, a.u8[i] + b.u8[i])
V_BINARY(v_sub8, wasm_i8x16_sub, u8, a.u8[i] - b.u8[i])
V_BINARY(v_sub_saturate_u8, wasm_u8x16_sub_sat, u8, trn_max(a.u8[i] - b.u8[i], 0))
V_BINARY(v_min_u8, wasm_u8x16_min, u8, trn_min(a.u8[i], b.u8[i]))
V_BINARY(v_max_u8, wasm_u8x16_max, u8, trn_max(a.u8[i], b.u8[i]))
V_BINARY(v_mean_up_u8, wasm_u8x16_avgr, u8, (a.u8[i] + b.u8[i] + 1) / 2)
V_BINARY(v_equal8, wasm_i8x16_eq, i8, -(a.u8[i] == b.u8[i]))

V_BINARY(v_add16, wasm_i16x8_add, u16, a.u16[i] + b.u16[i])
V_BINARY(v_mul16, wasm_i16x8_mul, u16, (uint32_t)a.u16[i] * b.u16[i])
V_BINARY(v_sub16, wasm_i16x8_sub, u16, a.u16[i] - b.u16[i])
V_BINARY(v_add_saturate_u16, wasm_u16x8_add_sat, u16, trn_min(a.u16[i] + b.u16[i], UINT16_MAX))
V_BINARY(v_sub_saturate_u16, wasm_u16x8_sub_sat, u16, trn_max(a.u16[i] - b.u16[i], 0))
V_BINARY(v_min_u16, wasm_u16x8_min, u16, trn_min(a.u16[i], b.u16[i]))
V_BINARY(v_max_u16, wasm_u16x8_max, u16, trn_max(a.u16[i], b.u16[i]))
V_SHIFT(v_left16, wasm_i16x8_shl, u16, a.u16[i] << n)
V_SHIFT(v_right_u16, wasm_u16x8_shr, u16, a.u16[i] >> n)
V_SHIFT(v_right_i16, wasm_i16x8_shr, i16, a.i16[i] >> n)

V_BINARY(v_add32, wasm_i32x4_add, u32, a.u32[i] + b.u32[i])
V_BINARY(v_sub32, wasm_i32x4_sub, u32, a.u32[i] - b.u32[i])
V_BINARY(v_mul32, wasm_i32x4_mul, u32, a.u32[i] * b.u32[i])
V_BINARY(v_min_u32, wasm_u32x4_min, u32, a.u32[i] < b.u32[i] ? a.u32[i] : b.u32[i])
V_BINARY(v_max_u32, wasm_u32x4_max, u32, a.u32[i] > b.u32[i] ? a.u32[i] : b.u32[i])
V_BINARY(v_equal32, wasm_i32x4_eq, i32, -(a.u32[i] == b.u32[i]))
V_SHIFT(v_left32, wasm_i32x4_shl, u32, a.u32[i] << n)
V_SHIFT(v_right_u32, wasm_u32x4_shr, u32, a.u32[i] >> n)
V_SHIFT(v_right_i32, wasm_i32x4_shr, i32, a.i32[i] >> n)
/* Each 32-bit lane is the sum of two products of signed 16-bit lanes. */
V_BINARY(v_dot16, wasm_i32x4_dot_i16x8, u32, (int64_t)a.i16[2 * i] * b.i16[2 * i] + (int64_t)a.i16[2 * i + 1] * b.i16[2 * i + 1])

/* Floats, correctly rounded. Where either lane is NaN, min and max give a's. */
V_BINARY(v_add_f32, wasm_f32x4_add, f32, a.f32[i] + b.f32[i])
V_BINARY(v_sub_f32, wasm_f32x4_sub, f32, a.f32[i] - b.f32[i])
V_BINARY(v_mul_f32, wasm_f32x4_mul, f32, a.f32[i] * b.f32[i])
V_BINARY(v_div_f32, wasm_f32x4_div, f32, a.f32[i] / b.f32[i])
V_BINARY(v_min_f32, wasm_f32x4_pmin, f32, b.f32[i] < a.f32[i] ? b.f32[i] : a.f32[i])
V_BINARY(v_max_f32, wasm_f32x4_pmax, f32, a.f32[i] < b.f32[i] ? b.f32[i] : a.f32[i])
V_UNARY(v_abs_f32, wasm_f32x4_abs, f32, fabsf(a.f32[i]))
V_UNARY(v_sqrt_f32, wasm_f32x4_sqrt, f32, sqrtf(a.f32[i]))
V_UNARY(v_floor_f32, wasm_f32x4_floor, f32, floorf(a.f32[i]))
V_BINARY(v_less_f32, wasm_f32x4_lt, i32, -(a.f32[i] < b.f32[i]))
V_BINARY(v_at_most_f32, wasm_f32x4_le, i32, -(a.f32[i] <= b.f32[i]))
V_BINARY(v_differ_f32, wasm_f32x4_ne, i32, -(a.f32[i] != b.f32[i]))

V_BINARY(v_add_f64, wasm_f64x2_add, f64, a.f64[i] + b.f64[i])
V_BINARY(v_sub_f64, wasm_f64x2_sub, f64, a.f64[i] - b.f64[i])
V_BINARY(v_mul_f64, wasm_f64x2_mul, f64, a.f64[i] * b.f64[i])
V_BINARY(v_div_f64, wasm_f64x2_div, f64, a.f64[i] / b.f64[i])
V_UNARY(v_sqrt_f64, wasm_f64x2_sqrt, f64, sqrt(a.f64[i]))
V_BINARY(v_min_f64, wasm_f64x2_pmin, f64, b.f64[i] < a.f64[i] ? b.f64[i] : a.f64[i])
V_BINARY(v_max_f64, wasm_f64x2_pmax, f64, a.f64[i] < b.f64[i] ? b.f64[i] : a.f64[i])
V_UNARY(v_floor_f64, wasm_f64x2_floor, f64, floor(a.f64[i]))
V_BINARY(v_equal_f64, wasm_f64x2_eq, u64, -(int64_t)(a.f64[i] == b.f64[i]))
V_UNARY(v_abs_f64, wasm_f64x2_abs, f64, fabs(a.f64[i]))
V_BINARY(v_at_most_f64, wasm_f64x2_le, u64, -(int64_t)(a.f64[i] <= b.f64[i]))

/* Conversions. Those that widen take the low or the high half of the lanes; those that narrow saturate. */
V_UNARY(v_low_u8_to_16, wasm_u16x8_extend_low_u8x16, u16, a.u8[i])
V_UNARY(v_high_u8_to_16, wasm_u16x8_extend_high_u8x16, u16, a.u8[i + 8])
V_UNARY(v_low_u16_to_32, wasm_u32x4_extend_low_u16x8, u32, a.u16[i])
V_UNARY(v_high_u16_to_32, wasm_u32x4_extend_high_u16x8, u32, a.u16[i + 4])
V_BINARY(v_i32_to_i16, wasm_i16x8_narrow_i32x4, i16, trn_clamp((i < 4 ? a : b).i32[i % 4], INT16_MIN, INT16_MAX))
V_BINARY(v_i32_to_u16, wasm_u16x8_narrow_i32x4, u16, trn_clamp((i < 4 ? a : b).i32[i % 4], 0, UINT16_MAX))
V_BINARY(v_i16_to_i8, wasm_i8x16_narrow_i16x8, i8, trn_clamp((i < 8 ? a : b).i16[i % 8], INT8_MIN, INT8_MAX))
V_UNARY(v_i32_to_f32, wasm_f32x4_convert_i32x4, f32, a.i32[i])
V_UNARY(v_low_i32_to_f64, wasm_f64x2_convert_low_i32x4, f64, a.i32[i])
V_UNARY(v_low_f32_to_f64, wasm_f64x2_promote_low_f32x4, f64, a.f32[i])
V_UNARY(v_f64_to_low_f32, wasm_f32x4_demote_f64x2_zero, f32, i < 2 ? a.f64[i % 2] : 0)

/* Shuffles that are one instruction on x86 and on Arm. A zip interleaves the low or the high halves of a and b. */
V_SHUFFLE(v_zip_low8, wasm_i8x16_shuffle, u8, 16, i / 2 + i % 2 * 16, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
V_SHUFFLE(v_zip_high8, wasm_i8x16_shuffle, u8, 16, 8 + i / 2 + i % 2 * 16, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
V_SHUFFLE(v_zip_low16, wasm_i16x8_shuffle, u16, 8, i / 2 + i % 2 * 8, 0, 8, 1, 9, 2, 10, 3, 11)
V_SHUFFLE(v_zip_high16, wasm_i16x8_shuffle, u16, 8, 4 + i / 2 + i % 2 * 8, 4, 12, 5, 13, 6, 14, 7, 15)
V_SHUFFLE(v_zip_low32, wasm_i32x4_shuffle, u32, 4, i / 2 + i % 2 * 4, 0, 4, 1, 5)
V_SHUFFLE(v_zip_high32, wasm_i32x4_shuffle, u32, 4, 2 + i / 2 + i % 2 * 4, 2, 6, 3, 7)
V_SHUFFLE(v_zip_low64, wasm_i64x2_shuffle, u64, 2, 2 * i, 0, 2)
V_SHUFFLE(v_zip_high64, wasm_i64x2_shuffle, u64, 2, 2 * i + 1, 1, 3)
V_SHUFFLE(v_even32, wasm_i32x4_shuffle, u32, 4, 2 * i, 0, 2, 4, 6)
V_SHUFFLE(v_odd32, wasm_i32x4_shuffle, u32, 4, 2 * i + 1, 1, 3, 5, 7)
/* One instruction on x86 only: the even lanes of a and then the odd lanes of b; and each lane's low half from a and its high half from b. */
V_SHUFFLE(v_even_odd32, wasm_i32x4_shuffle, u32, 4, 2 * i + i / 2, 0, 2, 5, 7)
V_SHUFFLE(v_blend16, wasm_i16x8_shuffle, u16, 8, i + i % 2 * 8, 0, 9, 2, 11, 4, 13, 6, 15)
/* Byte i is byte b[i] of a, or 0 if that is past 15. */
V_BINARY(v_look_up8, wasm_i8x16_swizzle, u8, b.u8[i] < 16 ? a.u8[b.u8[i] % 16] : 0)
/* The last 16 or 32 bits of a, then the start of b. */
V_SHUFFLE(v_slide16, wasm_i16x8_shuffle, u16, 8, i + 7, 7, 8, 9, 10, 11, 12, 13, 14)
V_SHUFFLE(v_slide32, wasm_i16x8_shuffle, u16, 8, i + 6, 6, 7, 8, 9, 10, 11, 12, 13)
/* The last byte of a, then the first fifteen of b. */
V_SHUFFLE(v_slide8, wasm_i8x16_shuffle, u8, 16, i + 15, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30)
// clang-format on

TRN_INLINE float v_least_f32(v128 a) {
  a = v_min_f32(a, v_zip_high64(a, a));
  return V_LANE_F32(v_min_f32(a, v_odd32(a, a)), 0);
}

TRN_INLINE float v_greatest_f32(v128 a) {
  a = v_max_f32(a, v_zip_high64(a, a));
  return V_LANE_F32(v_max_f32(a, v_odd32(a, a)), 0);
}

TRN_INLINE v128 v_swap_bytes16(v128 a) {
  return v_or(v_left16(a, 8), v_right_u16(a, 8));
}

TRN_INLINE uint32_t v_sum32(v128 a) {
  return V_LANE_U32(a, 0) + V_LANE_U32(a, 1) + V_LANE_U32(a, 2) + V_LANE_U32(a, 3);
}

/* Stores four (x, y, z) triples. */
TRN_INLINE void v_store_triples(float *to, v128 x, v128 y, v128 z) {
  v128 xy = v_even32(x, y), yz = v_odd32(y, z), zx = v_even_odd32(z, x);
  v_store(to, v_even32(xy, zx));
  v_store(to + 4, v_even_odd32(yz, xy));
  v_store(to + 8, v_odd32(zx, yz));
}

#endif
