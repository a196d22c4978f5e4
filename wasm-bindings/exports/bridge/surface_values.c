#include "surface_values.h"

static trn_status take_surface_layer(trn_context *context, trn_surface_layer *layer) {
  TRN_TRY(take_text(context, &layer->name));
  TRN_TRY(take_text(context, &layer->material_ref));
  TRN_TRY(take_text(context, &layer->color));
  double values[8];
  take_numbers(values, 8);
  layer->tiling = values[0];
  layer->band = (trn_auto_band){values[1] != 0, values[2], values[3], values[4], values[5]};
  layer->paint_only = values[6] != 0;
  layer->size = values[7];
  return TRN_OK;
}

trn_status take_surface(trn_context *context, const trn_surface **surface) {
  *surface = NULL;
  if (!take_bool()) return TRN_OK;
  size_t count = (size_t)take_int();
  trn_surface *taken;
  trn_surface_layer *layers;
  TRN_TRY(trn_scratch(context, 1, sizeof *taken, &taken));
  TRN_TRY(trn_scratch(context, count, sizeof *layers, &layers));
  for (size_t i = 0; i < count; i++) TRN_TRY(take_surface_layer(context, &layers[i]));
  *taken = (trn_surface){layers, count, take_array()};
  taken->weight_layers = take_array();
  *surface = taken;
  return TRN_OK;
}

void give_surface_layer(const trn_surface_layer *layer) {
  const trn_auto_band *band = &layer->band;
  give_text(layer->name);
  give_text(layer->material_ref);
  give_text(layer->color);
  give_numbers((double[]){layer->tiling, band->stated}, 2);
  if (band->stated)
    give_numbers((double[]){band->height_min, band->height_max, band->slope_min, band->slope_max}, 4);
  give_numbers((double[]){layer->paint_only, layer->size}, 2);
}

void give_surface(const trn_surface *surface) {
  give_number(surface != NULL);
  if (!surface) return;
  give_number((double)surface->layer_count);
  for (size_t i = 0; i < surface->layer_count; i++) give_surface_layer(&surface->layers[i]);
  give_array(surface->weights);
  give_array(surface->weight_layers);
}
