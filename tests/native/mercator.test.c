/* The portable functions, and Web Mercator on top of them, agree with libm. */
#include "terrane/mercator.h"

#include "base/portable_math.h"
#include "support/check.h"

static void check_functions(double x) {
  trying("%.17g", x);
  CHECK(fabs(trn_exponential(x) / exp(x) - 1) < 1e-15);
  CHECK(fabs(trn_logarithm(exp(x)) - log(exp(x))) <= 1e-15 * fabs(x));
  for (int side = -2; side <= 2; side++)
    CHECK(fabs(trn_arc_tangent(x, side) - atan2(x, side) / TRN_TURN) < 1e-15);
}

static void check_latitude(double latitude) {
  trying("latitude %.17g", latitude);
  double map[2], back[2], angle = latitude * (TRN_TURN / 360);
  trn_degrees_to_map((double[]){190, latitude}, map);
  CHECK(fabs(map[1] - (0.5 - asinh(tan(angle)) / TRN_TURN)) < 2e-15);
  trn_map_to_degrees(map, back);
  CHECK(fabs(back[0] - 190) < 1e-13 && fabs(back[1] - latitude) < 1e-12);
  CHECK(fabs(trn_mercator_scale(map[1]) - cos(angle)) < 2e-15);
}

int main(void) {
  for (int i = -1000; i <= 1000; i++) {
    check_functions(i * 0.00317);
    check_functions(i * 0.683);
    check_latitude(i * 0.08505);
  }
}
