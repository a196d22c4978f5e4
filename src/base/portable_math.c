#include "base/portable_math.h"

#include "base/core.h"

void trn_sine_cosine(double turns, double *sine, double *cosine) {
  /* 1 / (n (n + 1)): the ratios between terms of the Taylor series, for the cosine at odd n and the sine at
   * even. */
  static const double ratios[] = {1.0 / 2,   1.0 / 6,   1.0 / 12,  1.0 / 20,  1.0 / 30,  1.0 / 42,
                                  1.0 / 56,  1.0 / 72,  1.0 / 90,  1.0 / 110, 1.0 / 132, 1.0 / 156,
                                  1.0 / 182, 1.0 / 210, 1.0 / 240, 1.0 / 272};
  double quarters = 4 * (turns - floor(turns)), nearest = floor(quarters + 0.5);
  double angle = (quarters - nearest) * (TRN_TURN / 4), square = angle * angle, s = 1, c = 1;
  for (int n = 14; n >= 0; n -= 2) {
    c = 1 - square * ratios[n] * c;
    s = 1 - square * ratios[n + 1] * s;
  }
  s *= angle;
  const double by_quadrant[] = {s, c, 0 - s, 0 - c};
  *sine = by_quadrant[(int)nearest % 4];
  *cosine = by_quadrant[((int)nearest + 1) % 4];
}

/* x + x square / 3 + x square^2 / 5 + ...: with x^2 the inverse of tanh, and with -x^2 of tan. For |x| up to
 * 0.2. */
static double odd_series(double x, double square) {
  double sum = 0;
  for (int n = 23; n > 0; n -= 2) sum = 1.0 / n + square * sum;
  return x * sum;
}

double trn_arc_tangent(double y, double x) {
  double across = fabs(x), up = fabs(y);
  if (up == 0) return x < 0 ? 0.5 : 0;
  double tangent = trn_lesser(across, up) / trn_greater(across, up);
  for (int halvings = 0; halvings < 2; halvings++) tangent /= 1 + sqrt(1 + tangent * tangent);
  double turns = odd_series(tangent, -tangent * tangent) * (4 / TRN_TURN);
  if (up > across) turns = 0.25 - turns;
  return copysign(x < 0 ? 0.5 - turns : turns, y);
}

/* ln 2 in two parts, of which the first has few enough bits that its multiples are exact. */
static const double LN2_HIGH = 0x1.62e42fee00000p-1, LN2_LOW = 0x1.a39ef35793c76p-33;
enum { EXPONENT_BIAS = 1023, FRACTION_BITS = 52 };

static double power_of_two(int32_t exponent) {
  uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}

double trn_exponential(double x) {
  x = trn_lesser(trn_greater(x, -700), 700);
  double doublings = floor(x / LN2_HIGH + 0.5), rest = x - doublings * LN2_HIGH - doublings * LN2_LOW,
         sum = 1;
  for (int n = 14; n > 0; n--) sum = 1 + sum * rest / n;
  return sum * power_of_two((int32_t)doublings);
}

double trn_logarithm(double x) {
  /* Leaves a factor from 0.75 to 1.5. */
  double raised = x / 0.75;
  uint64_t bits;
  memcpy(&bits, &raised, sizeof bits);
  int32_t doublings = (int32_t)(bits >> FRACTION_BITS) - EXPONENT_BIAS;
  double factor = x / power_of_two(doublings), ratio = (factor - 1) / (factor + 1);
  return doublings * LN2_HIGH + (2 * odd_series(ratio, ratio * ratio) + doublings * LN2_LOW);
}

/* The power 2.4 is the square times its fifth root, which Newton's method finds. */
double trn_srgb_to_linear(uint8_t code) {
  double value = code / 255.0;
  if (value <= 0.04045) return value / 12.92;
  double base = (value + 0.055) / 1.055, square = base * base, root = 0.35 + 0.65 * base;
  for (int i = 0; i < 5; i++) root -= (root - square / (root * root * root * root)) * 0.2;
  return square * root;
}
