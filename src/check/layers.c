/* Surface layers that no heights could make show. What the tiles hold today does not count. */
#include "check/sheet.h"

/* The least and the greatest height, then slope. */
typedef struct reach {
  double bounds[4];
} reach;

/* Where a band paints fully, or with `fades` at all, within what the ground can be. */
static reach reach_of(const trn_auto_band *band, const trn_gauge *gauge, bool fades) {
  reach own = {{gauge->base, gauge->base + gauge->height, 0, 1}};
  if (!band) return own;
  const double stated[] = {band->height_min, band->height_max, band->slope_min, band->slope_max};
  for (int i = 0; i < 4; i++) {
    double fade = fades ? trn_band_fade(i >= 2, stated[i]) : 0;
    own.bounds[i] =
        i % 2 ? trn_lesser(stated[i] + fade, own.bounds[i]) : trn_greater(stated[i] - fade, own.bounds[i]);
  }
  return own;
}

static bool holds(reach outer, reach inner) {
  for (int i = 0; i < 4; i += 2) {
    if (outer.bounds[i] > inner.bounds[i] || outer.bounds[i + 1] < inner.bounds[i + 1]) return false;
  }
  return true;
}

trn_status trn_check_layers(const trn_checker *checker, const trn_surface *surface, const trn_gauge *gauge,
                            trn_splats splats) {
  const trn_surface_layer *layers = surface->layers;
  size_t count = surface->layer_count;
  TRN_TRY(trn_surface_check(checker->context, &(trn_surface){layers, count}, NULL));
  /* The base, if no layer is without a band. */
  size_t first = 0;
  while (first < count && layers[first].paint_only) first++;
  bool has_plain = false;
  for (size_t i = 0; i < count; i++) has_plain |= !layers[i].band.stated && !layers[i].paint_only;
  for (size_t i = 0; i < count; i++) {
    const trn_auto_band *band = &layers[i].band;
    /* Paint wins over every band. */
    if (layers[i].paint_only || splats == TRN_OF_ANY_LAYER ||
        (splats != TRN_NOWHERE && i < TRN_WEIGHED_LAYERS))
      continue;
    bool is_base = !band->stated || (!has_plain && i == first);
    reach own = reach_of(is_base ? NULL : band, gauge, true);
    /* Every band goes over the base, and only a later one over another band. */
    size_t cover = band->stated ? i + 1 : 0;
    while (cover < count &&
           !(layers[cover].band.stated && holds(reach_of(&layers[cover].band, gauge, false), own)))
      cover++;
    if (splats == TRN_EVERYWHERE) {
      TRN_REPORT(checker, LAYER_NEVER_PAINTS, (double)i, TRN_NO_CHANNEL);
    } else if (own.bounds[0] > own.bounds[1]) {
      TRN_REPORT(checker, LAYER_NEVER_PAINTS, (double)i,
                 own.bounds[0] > gauge->base ? TRN_ABOVE_RANGE : TRN_BELOW_RANGE);
    } else if (cover < count) {
      TRN_REPORT(checker, LAYER_NEVER_PAINTS, (double)i, TRN_COVERED, (double)cover);
    }
  }
  return TRN_OK;
}
