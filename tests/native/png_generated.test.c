/* The tuned PNG path equals libspng on every mix of filters, pixel size and awkward shape. */
#include "support/check.h"
#include "support/inputs.h"
#include "support/pngs.h"

static void check_shape(png_kind kind, size_t width, size_t height, uint32_t filters) {
  trn_context context = trn_native_context();
  trying("type %d, depth %d, %zu x %zu, filters %#x", kind.color_type, kind.depth, width, height, filters);
  check_against_libspng(&context, random_png(&context, kind, width, height, filters));
  trn_context_clear(&context);
}

static void check_interlaced(png_kind kind, size_t width, size_t height) {
  trn_context context = trn_native_context();
  trying("interlaced, type %d, depth %d, %zu x %zu", kind.color_type, kind.depth, width, height);
  check_against_libspng(&context, random_interlaced_png(&context, kind, width, height));
  trn_context_clear(&context);
}

int main(void) {
  static const png_kind kinds[] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1}, {0, 8, 1},  {0, 16, 1}, {4, 8, 2},
                                   {2, 8, 3}, {4, 16, 2}, {6, 8, 4}, {2, 16, 3}, {6, 16, 4}};
  static const size_t heights[] = {1, 2, 15, 16, 17, 32, 33, 49};
  for (const png_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
    for (uint32_t filters = 1; filters <= FIVE_FILTERS; filters++)
      check_shape(*kind, 1 + random_below(40), 35, filters);
    for (size_t width = 1; width <= 34; width++)
      check_shape(*kind, width, heights[random_below(COUNT_OF(heights))], FIVE_FILTERS);
    for (size_t i = 0; i < COUNT_OF(heights); i++) check_shape(*kind, 1, heights[i], FIVE_FILTERS);
    check_shape(*kind, 1025, 18, FIVE_FILTERS);
    for (size_t i = 0; i < 81; i++) check_interlaced(*kind, 1 + i % 9, 1 + i / 9);
    check_interlaced(*kind, 37, 131);
  }
}
