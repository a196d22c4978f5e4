/* Functions that give the same bits on every machine, as libm's do not. */
#ifndef TERRANE_BASE_PORTABLE_MATH_H
#define TERRANE_BASE_PORTABLE_MATH_H

#include <stdint.h>

/* Radians. */
#define TRN_TURN 6.283185307179586

/* Of an angle in whole turns, to within 1e-15. Exact at every quarter turn. */
void trn_sine_cosine(double turns, double *sine, double *cosine);

/* The angle of the point (x, y) in whole turns, from -0.5 to 0.5, to within 1e-15. At the origin, 0. */
double trn_arc_tangent(double y, double x);

/* e^x, to within a relative 1e-15. `x` is held within ±700. */
double trn_exponential(double x);
/* The natural logarithm of a finite number of at least 1e-300, to within a relative 1e-15. */
double trn_logarithm(double x);

/* The light, from 0 to 1, of a byte in sRGB (IEC 61966-2-1). */
double trn_srgb_to_linear(uint8_t code);

#endif
