/* Random numbers, and the small arithmetic that turns them into shapes. */
#ifndef TERRANE_NATURE_DICE_H
#define TERRANE_NATURE_DICE_H

#include "base/core.h"
#include "base/portable_math.h"
#include "noise/scramble.h"

/* Numbers from 0 to under 1. They come by the handful because C does not order the calls in an expression. */
typedef struct trn_dice {
  float of[12];
} trn_dice;

static inline float trn_unit_of(uint32_t bits) {
  return (float)(trn_scramble(bits) >> 8) * 0x1p-24F;
}

static inline trn_dice trn_roll(uint32_t *state) {
  trn_dice dice;
  for (int i = 0; i < 12; i++) dice.of[i] = trn_unit_of(*state += 0x9E3779B9);
  return dice;
}

/* The dice that belong to a place. */
static inline trn_dice trn_roll_at(uint32_t seed, int32_t x, int32_t y) {
  uint32_t state = trn_scramble(trn_scramble(trn_scramble(seed) + (uint32_t)x) + (uint32_t)y);
  return trn_roll(&state);
}

/* From 0..1 to -1..1. */
static inline float trn_signed(float unit) {
  return 2 * unit - 1;
}
static inline float trn_between(float from, float to, float share) {
  return from + (to - from) * share;
}
static inline float trn_least(float a, float b) {
  return a < b ? a : b;
}
static inline float trn_most(float a, float b) {
  return a > b ? a : b;
}
static inline float trn_saturate(float value) {
  return trn_least(trn_most(value, 0), 1);
}
static inline float trn_ease(float value) {
  value = trn_saturate(value);
  return value * value * (3 - 2 * value);
}

/* Reads a curve that is given by five even steps from 0 to 1. One of all zeros is 1 throughout. */
static inline float trn_curve_at(const float curve[5], float at) {
  int32_t step = trn_clamp((int32_t)(at * 4), 0, 3);
  return curve[2] == 0 ? 1 : trn_between(curve[step], curve[step + 1], at * 4 - (float)step);
}

typedef struct trn_heading {
  float x, y;
} trn_heading;

static inline trn_heading trn_heading_of(float turns) {
  double sine, cosine;
  trn_sine_cosine(turns, &sine, &cosine);
  return (trn_heading){(float)cosine, (float)sine};
}

/* Successive turns by this much never line up. */
#define TRN_GOLDEN_TURN 0.381966F

#endif
