/* Adam7. An interlaced file is seven small images, each filtered alone, whose pixels interleave. */
#include "image/png.h"

typedef struct lattice {
  uint8_t x, y, step_x, step_y;
} lattice;

static const lattice LATTICES[TRN_PNG_PASSES] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

void trn_png_pass(const trn_png *png, int index, trn_png *pass) {
  lattice place = LATTICES[index];
  *pass = *png;
  pass->width = trn_divide_up(png->width - place.x, place.step_x);
  pass->height = pass->width > 0 ? trn_divide_up(png->height - place.y, place.step_y) : 0;
  pass->row_bytes = (size_t)trn_divide_up(pass->width * png->channels * png->depth, 8);
}

void trn_png_interleave(const trn_png *png, int index, trn_png *pass, uint8_t *image) {
  lattice place = LATTICES[index];
  size_t bits = (size_t)png->channels * (size_t)png->depth, bytes = bits / 8;
  for (size_t y = place.y; pass->next_row < pass->height; y += place.step_y) {
    const uint8_t *from = trn_png_next_row(pass);
    uint8_t *to = image + y * png->row_bytes;
    for (size_t i = 0, x = place.x; i < (size_t)pass->width; i++, x += place.step_x) {
      for (size_t byte = 0; byte < bytes; byte++) to[x * bytes + byte] = from[i * bytes + byte];
      if (bytes > 0) continue;
      unsigned pixel = from[i * bits / 8] >> (8 - bits - i * bits % 8) & ((1U << bits) - 1);
      to[x * bits / 8] |= (uint8_t)(pixel << (8 - bits - x * bits % 8));
    }
  }
}
