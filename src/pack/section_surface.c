/* SURF: the layers that cover the ground, and their weights. The codec "many" is "pred" with what release
 * 0.1.0 would misread: two more flags of a layer, and the layers that the weights are for. */
#include "field/view.h"
#include "pack/sections.h"
#include "pack/weight_layers.h"

enum { BOUNDS = 4, HAS_BAND = 1 << BOUNDS, PAINT_ONLY = 2 * HAS_BAND, HAS_SIZE = 4 * HAS_BAND };
/* A piece of `weight_layers` has as many whole rows as fit in this many samples. */
enum { PIECE_SAMPLES = 1 << 18 };

/* As it lies in the file, before the layer's texts. A bound that is not stated is 0, as NaN has many forms.
 */
typedef struct __attribute__((packed)) layer_record {
  uint32_t flags; /* a bit for each bound that is stated, and the three above */
  double tiling, bounds[BOUNDS];
} layer_record;

static void put_layer(trn_writer *writer, const trn_surface_layer *layer) {
  const trn_auto_band *band = &layer->band;
  const double bounds[BOUNDS] = {band->height_min, band->height_max, band->slope_min, band->slope_max};
  const trn_text texts[] = {layer->name, layer->material_ref, layer->color};
  layer_record record = {(band->stated ? HAS_BAND : 0) | (layer->paint_only ? PAINT_ONLY : 0) |
                             (layer->size > 0 ? HAS_SIZE : 0),
                         layer->tiling};
  for (int i = 0; band->stated && i < BOUNDS; i++) {
    if (isnan(bounds[i])) continue;
    record.flags |= 1U << i;
    record.bounds[i] = bounds[i];
  }
  trn_put(writer, &record, sizeof record);
  if (layer->size > 0) trn_put(writer, &layer->size, sizeof layer->size);
  for (int i = 0; i < 3; i++) trn_put_sized(writer, texts[i].bytes, texts[i].length);
}

static bool is_extended(const trn_section *section) {
  return memcmp(section->header.codec, "many", 4) == 0;
}

static trn_status take_layer(trn_section *section, trn_surface_layer *layer) {
  layer_record record;
  double bounds[BOUNDS];
  TRN_TRY(trn_take(section, &record, sizeof record));
  *layer = (trn_surface_layer){.paint_only = record.flags & PAINT_ONLY};
  bool has_size = record.flags & HAS_SIZE;
  if (is_extended(section)) record.flags &= ~(uint32_t)(PAINT_ONLY | HAS_SIZE);
  if (record.flags != 0 && record.flags / HAS_BAND != 1)
    return trn_section_refuse(section, "has a layer with unknown flags");
  for (int i = 0; i < BOUNDS; i++) {
    if (isnan(record.bounds[i])) return trn_section_refuse(section, "has a bound that is not a number");
    bounds[i] = record.flags >> i & 1 ? record.bounds[i] : NAN;
  }
  layer->tiling = record.tiling;
  layer->band = (trn_auto_band){record.flags != 0, bounds[0], bounds[1], bounds[2], bounds[3]};
  if (has_size) TRN_TRY(trn_take(section, &layer->size, sizeof layer->size));
  TRN_TRY(trn_take_text(section, &layer->name));
  TRN_TRY(trn_take_text(section, &layer->material_ref));
  return trn_take_text(section, &layer->color);
}

/* Writes the weights' layers if there is a `writer`, and otherwise reads them. */
static trn_status code_weight_layers(trn_context *context, trn_writer *writer, trn_section *section,
                                     const trn_grid *grid, const trn_surface *surface) {
  int32_t width = grid->resolution[TRN_X], rows = PIECE_SAMPLES / width;
  trn_mark mark = context->scratch;
  for (int32_t z = 0; z < grid->resolution[TRN_Z]; z += rows) {
    trn_rect band = trn_rect_grow((trn_rect){0, z, width - 1, z + rows - 1}, grid->resolution, 0);
    size_t start = TRN_WEIGHED_LAYERS * (size_t)z * (size_t)width,
           length = TRN_WEIGHED_LAYERS * trn_rect_samples(band);
    uint8_t *weights;
    TRN_TRY(TRN_SCRATCH(context, weights, 2 * length));
    uint8_t *layers = weights + length;
    trn_array_read(context, surface->weights, start, length, weights);
    if (writer) {
      trn_array_read(context, surface->weight_layers, start, length, layers);
      TRN_TRY(trn_put_weight_layers(writer, band, weights, layers));
    } else {
      TRN_TRY(trn_take_weight_layers(section, band, weights, layers));
      trn_array_write(context, surface->weight_layers, start, length, layers);
    }
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}

bool trn_surface_is_extended(const trn_surface *surface) {
  bool extended = surface->weight_layers.handle;
  for (size_t i = 0; i < surface->layer_count; i++)
    extended |= surface->layers[i].paint_only || surface->layers[i].size > 0;
  return extended;
}

trn_status trn_put_surface(trn_writer *writer, const trn_asset *asset, size_t index) {
  (void)index;
  const trn_surface *surface = asset->surface;
  trn_put_u32(writer, surface->layer_count);
  for (size_t i = 0; i < surface->layer_count; i++) put_layer(writer, &surface->layers[i]);
  if (!surface->weights.handle) return TRN_OK;
  TRN_TRY(trn_put_pixels(writer, &asset->field.grid, surface->weights, TRN_WEIGHED_LAYERS));
  if (!surface->weight_layers.handle) return TRN_OK;
  return code_weight_layers(writer->sink.context, writer, NULL, &asset->field.grid, surface);
}

trn_status trn_take_surface(trn_section *section, trn_asset *asset) {
  uint32_t count;
  trn_surface *surface;
  trn_surface_layer *layers;
  TRN_TRY(trn_take(section, &count, sizeof count));
  if (count > TRN_MAX_SURFACE_LAYERS) return trn_section_refuse(section, "has more than 256 layers");
  TRN_TRY(TRN_SCRATCH(section->context, surface, 1));
  TRN_TRY(TRN_SCRATCH(section->context, layers, count));
  *surface = (trn_surface){layers, count};
  asset->surface = surface;
  for (size_t i = 0; i < count; i++) TRN_TRY(take_layer(section, &layers[i]));
  if (section->at == section->end) return TRN_OK;
  TRN_TRY(trn_take_pixels(section, &asset->field.grid, TRN_WEIGHED_LAYERS, &surface->weights));
  if (section->at == section->end || !is_extended(section)) return TRN_OK;
  TRN_TRY(trn_array_create(section->context, TRN_U8, surface->weights.length, &surface->weight_layers));
  return code_weight_layers(section->context, NULL, section, &asset->field.grid, surface);
}
