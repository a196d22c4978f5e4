/* SURF: the layers that cover the ground, and their weights. The codec "many" is "pred" with what release
 * 0.1.0 would misread: two more flags of a layer, and paint of any layers. */
#include "base/deflate.h"
#include "mesh/weights.h"
#include "pack/paint.h"
#include "pack/sections.h"

enum { BOUNDS = 4, HAS_BAND = 1 << BOUNDS, PAINT_ONLY = 2 * HAS_BAND, HAS_SIZE = 4 * HAS_BAND };
/* A piece of paint has as many whole rows as fit in this many samples. */
enum { PIECE_SAMPLES = 1 << 17 };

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

static trn_rect piece_from(const trn_grid *grid, int32_t z) {
  int32_t width = grid->resolution[TRN_X];
  return trn_rect_grow((trn_rect){0, z, width - 1, z + PIECE_SAMPLES / width - 1}, grid->resolution, 0);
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
  const trn_grid *grid = &asset->field.grid;
  uint8_t is_of_any = surface->weight_layers.handle != 0;
  if (trn_surface_is_extended(surface)) trn_put(writer, &is_of_any, 1);
  if (!is_of_any) return trn_put_pixels(writer, grid, surface->weights, TRN_WEIGHED_LAYERS);
  for (int32_t z = 0; z < grid->resolution[TRN_Z]; z = piece_from(grid, z).z1 + 1)
    TRN_TRY(trn_put_paint(writer, surface, grid->resolution, piece_from(grid, z)));
  return TRN_OK;
}

static trn_status take_weights(trn_section *section, const trn_grid *grid, trn_surface *surface) {
  uint8_t is_of_any = 0;
  if (is_extended(section)) TRN_TRY(trn_take(section, &is_of_any, 1));
  if (is_of_any > 1) return trn_section_refuse(section, "has an unknown form of paint");
  if (!is_of_any) return trn_take_pixels(section, grid, TRN_WEIGHED_LAYERS, &surface->weights);
  TRN_TRY(trn_section_can_hold(section, (double)trn_grid_samples(grid), TRN_DEFLATE_EXPANSION));
  TRN_TRY(trn_weights_create(section->context, trn_grid_samples(grid), surface));
  for (int32_t z = 0; z < grid->resolution[TRN_Z]; z = piece_from(grid, z).z1 + 1)
    TRN_TRY(trn_take_paint(section, surface, grid->resolution, piece_from(grid, z)));
  return TRN_OK;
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
  return section->at == section->end ? TRN_OK : take_weights(section, &asset->field.grid, surface);
}
