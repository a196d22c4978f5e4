#include "terrane/mipmaps.h"

#include "base/core.h"
#include "terrane/rgba.h"

enum { RGBA = 4, ALPHA = 3 };
_Static_assert(TRN_MOST_IMAGE_SIDE >> TRN_MOST_MIPMAPS == 0,
               "The largest image must have room for its levels.");

static size_t area_of(trn_texels image) {
  return (size_t)image.width * (size_t)image.height;
}

static uint8_t *texel_at(trn_texels image, int32_t x, int32_t y) {
  return image.rgba + RGBA * ((size_t)y * (size_t)image.width + (size_t)x);
}

trn_status trn_texels_load(trn_context *context, int32_t width, int32_t height, trn_array rgba,
                           const char *name, trn_texels *texels) {
  TRN_TRY(trn_rgba_check(context, &(trn_rgba){{width, height}, rgba}, name));
  *texels = (trn_texels){width, height};
  return trn_array_load(context, rgba, &texels->rgba);
}

/* Colours are weighted by alpha. Their squares stand for light, which is near enough to sRGB for a mean. */
TRN_KERNEL void halve_row(trn_texels from, trn_texels to, int32_t y, bool is_cut_out, bool is_srgb) {
  int32_t bottom = y == to.height - 1 ? from.height : 2 * y + 2;
  for (int32_t x = 0; x < to.width; x++) {
    int32_t right = x == to.width - 1 ? from.width : 2 * x + 2;
    uint32_t sums[RGBA] = {0}, count = (uint32_t)((bottom - 2 * y) * (right - 2 * x));
    for (int32_t row = 2 * y; row < bottom; row++) {
      for (int32_t column = 2 * x; column < right; column++) {
        const uint8_t *texel = texel_at(from, column, row);
        uint32_t alpha = is_cut_out ? texel[ALPHA] : UINT8_MAX;
        for (int i = 0; i < ALPHA; i++) sums[i] += alpha * texel[i] * (is_srgb ? texel[i] : 1U);
        sums[ALPHA] += alpha;
      }
    }
    uint8_t *texel = texel_at(to, x, y);
    for (int i = 0; i < ALPHA; i++) {
      float mean = sums[ALPHA] > 0 ? (float)sums[i] / (float)sums[ALPHA] : 0;
      texel[i] = (uint8_t)((is_srgb ? sqrtf(mean) : mean) + 0.5F);
    }
    /* Rounded up, so that a texel is clear only if it has no colour. */
    texel[ALPHA] = (uint8_t)((sums[ALPHA] + count - 1) / count);
  }
}

TRN_KERNEL void fill_clear_texels(trn_texels image, trn_texels coarser) {
  for (int32_t y = 0; y < image.height; y++) {
    for (int32_t x = 0; x < image.width; x++) {
      uint8_t *texel = texel_at(image, x, y);
      if (texel[ALPHA] > 0) continue;
      memcpy(texel, texel_at(coarser, trn_min(x / 2, coarser.width - 1), trn_min(y / 2, coarser.height - 1)),
             ALPHA);
    }
  }
}

/* How many texels have each alpha or more. */
TRN_KERNEL void count_alphas(trn_texels image, size_t at_least[UINT8_MAX + 1]) {
  memset(at_least, 0, (UINT8_MAX + 1) * sizeof *at_least);
  for (size_t i = 0; i < area_of(image); i++) at_least[image.rgba[RGBA * i + ALPHA]]++;
  for (int alpha = UINT8_MAX; alpha-- > 0;) at_least[alpha] += at_least[alpha + 1];
}

/* Scales alpha so that the fewest texels pass that make up the coverage. */
static void keep_coverage(trn_texels image, double coverage, int32_t passing) {
  size_t at_least[UINT8_MAX + 1];
  count_alphas(image, at_least);
  int32_t lowest = UINT8_MAX;
  while (lowest > 1 && (double)at_least[lowest] < coverage * (double)area_of(image)) lowest--;
  if (at_least[lowest] == at_least[passing]) return;
  for (uint8_t *alpha = image.rgba + ALPHA; alpha < image.rgba + RGBA * area_of(image); alpha += RGBA)
    *alpha = (uint8_t)trn_min(*alpha * passing / lowest, UINT8_MAX);
}

trn_status trn_mipmaps_make(trn_context *context, trn_texels image, double cutoff, bool is_srgb,
                            trn_mipmaps *mipmaps) {
  if (!(cutoff >= 0 && cutoff <= 1))
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "cutoff", "must be from 0 to 1, but is %g.", cutoff);
  *mipmaps = (trn_mipmaps){{image}, 1};
  trn_texels *levels = mipmaps->levels;
  for (trn_texels finer = image; area_of(finer) > 1; finer = levels[mipmaps->count++]) {
    trn_texels *level = &levels[mipmaps->count];
    *level = (trn_texels){trn_max(finer.width / 2, 1), trn_max(finer.height / 2, 1)};
    TRN_TRY(trn_scratch(context, area_of(*level), RGBA, &level->rgba));
    for (int32_t y = 0; y < level->height; y++) halve_row(finer, *level, y, cutoff > 0, is_srgb);
  }
  if (cutoff == 0) return TRN_OK;

  for (int32_t i = mipmaps->count - 1; i > 0; i--) fill_clear_texels(levels[i - 1], levels[i]);
  size_t at_least[UINT8_MAX + 1];
  int32_t passing = (int32_t)ceil(cutoff * UINT8_MAX);
  count_alphas(image, at_least);
  for (int32_t i = 1; i < mipmaps->count; i++)
    keep_coverage(levels[i], (double)at_least[passing] / (double)area_of(image), passing);
  return TRN_OK;
}
