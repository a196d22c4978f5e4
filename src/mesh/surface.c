/* What makes a surface valid, and its layers' colours. */
#include "terrane/surface.h"

#include "base/core.h"
#include "base/portable_math.h"

enum { NO_COLOR = -1, GREY = 0x808080 };

static int32_t parse_color(trn_text text) {
  if (text.length != 7 || text.bytes[0] != '#') return NO_COLOR;
  int32_t code = 0;
  for (size_t i = 1; i < text.length; i++) {
    int32_t digit = text.bytes[i] - '0', letter = (text.bytes[i] | ('a' - 'A')) - 'a';
    if (digit >= 0 && digit <= 9) {
      code = 16 * code + digit;
    } else if (letter >= 0 && letter < 6) {
      code = 16 * code + 10 + letter;
    } else {
      return NO_COLOR;
    }
  }
  return code;
}

static int32_t color_of_name(trn_text name) {
  static const struct {
    char name[8];
    int32_t code;
  } known[] = {{"grass", 0x4a7a3a}, {"rock", 0x6a6a66}, {"snow", 0xe8ecf2},
               {"dirt", 0x6b4f33},  {"sand", 0xc8b88a}, {"water", 0x2a4a6a}};
  for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
    if (name.length == strlen(known[i].name) && memcmp(name.bytes, known[i].name, name.length) == 0)
      return known[i].code;
  }
  return GREY;
}

void trn_surface_layer_color(const trn_surface_layer *layer, double color[3]) {
  int32_t code = layer->color.length > 0 ? parse_color(layer->color) : color_of_name(layer->name);
  for (int i = 0; i < 3; i++) color[i] = trn_srgb_to_linear((uint8_t)(code >> (16 - 8 * i)));
}

/* What the layer must have and does not, or NULL. */
static const char *fault_of(const trn_surface_layer *layer) {
  const trn_auto_band *band = &layer->band;
  if (layer->name.length == 0) return "a name";
  if (layer->color.length > 0 && parse_color(layer->color) == NO_COLOR)
    return "a color of the form \"#rrggbb\", or none";
  if (!(layer->tiling > 0 && isfinite(layer->tiling))) return "a tiling above 0";
  if (!(layer->size >= 0 && isfinite(layer->size))) return "a size above 0, or none";
  if (!band->stated) return NULL;
  if (layer->paint_only) return "either auto or paintOnly, but not both";
  if (isinf(band->height_min) || isinf(band->height_max)) return "finite heights in auto";
  if (band->height_min > band->height_max) return "auto.heightMin at most auto.heightMax";
  if (band->slope_min < 0 || band->slope_min > 1 || band->slope_max < 0 || band->slope_max > 1)
    return "slopes from 0 (flat) to 1 (vertical). A slope is 1 - cos(angle), not degrees";
  return band->slope_min > band->slope_max ? "auto.slopeMin at most auto.slopeMax" : NULL;
}

trn_status trn_surface_check(trn_context *context, const trn_surface *surface, const trn_grid *grid) {
  if (surface->layer_count > TRN_MAX_SURFACE_LAYERS) {
    return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "A surface may have %d layers, but this one has %zu.",
                    TRN_MAX_SURFACE_LAYERS, surface->layer_count);
  }
  for (size_t i = 0; i < surface->layer_count; i++) {
    const char *fault = fault_of(&surface->layers[i]);
    if (fault) return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "surface.layers[%zu] must have %s.", i, fault);
  }
  if (!surface->weights.handle) {
    if (!surface->weight_layers.handle) return TRN_OK;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "surface.weightLayers", "must come with weights.");
  }
  size_t samples = trn_grid_samples(grid);
  TRN_TRY(
      trn_array_expect(context, "surface.weights", surface->weights, samples, TRN_WEIGHED_LAYERS, "sample"));
  if (!surface->weight_layers.handle) return TRN_OK;
  return trn_array_expect(context, "surface.weightLayers", surface->weight_layers, samples,
                          TRN_WEIGHED_LAYERS, "sample");
}
