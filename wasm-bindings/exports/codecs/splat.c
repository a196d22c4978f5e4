#include "surface_values.h"

#include "terrane/splat.h"

static trn_bitmap take_bitmap(void) {
  trn_bitmap image;
  take_resolution(image.resolution);
  image.channels = take_int();
  image.pixels = take_array();
  return image;
}

static void give_bitmap(const trn_bitmap *image) {
  give_numbers((double[]){image->resolution[TRN_X], image->resolution[TRN_Z], image->channels}, 3);
  give_array(image->pixels);
}

CALL(splat_bake) {
  trn_field field;
  const trn_surface *surface;
  trn_bitmap *images;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(take_surface(context, &surface));
  int32_t channels = take_int();
  TRN_TRY(trn_scratch(context, TRN_MAX_SURFACE_LAYERS, sizeof *images, &images));
  TRN_TRY(trn_splat_bake(context, &field, surface, channels, images));
  size_t count = (surface->layer_count - 1) / (size_t)channels + 1;
  give_number((double)count);
  for (size_t i = 0; i < count; i++) give_bitmap(&images[i]);
  return TRN_OK;
}

CALL(bitmap_cut) {
  trn_bitmap from = take_bitmap(), cut;
  trn_window window[2];
  for (int axis = 0; axis < 2; axis++) {
    window[axis].first = take_number();
    window[axis].last = take_number();
    window[axis].count = take_int();
  }
  TRN_TRY(trn_bitmap_cut(context, &from, window, take_bool(), &cut));
  give_bitmap(&cut);
  return TRN_OK;
}

CALL(bitmap_write) {
  trn_bitmap image = take_bitmap();
  trn_array file;
  TRN_TRY(trn_bitmap_write(context, &image, &file));
  give_array(file);
  return TRN_OK;
}

CALL(control_map) {
  trn_field field;
  trn_bitmap *images;
  trn_array words;
  TRN_TRY(take_field(context, &field));
  size_t count = (size_t)take_int();
  TRN_TRY(trn_scratch(context, count, sizeof *images, &images));
  for (size_t i = 0; i < count; i++) images[i] = take_bitmap();
  TRN_TRY(trn_control_map(context, &field, images, count, &words));
  give_array(words);
  return TRN_OK;
}

CALL(bitmap_read_png) {
  trn_bitmap image;
  TRN_TRY(trn_bitmap_read_png(context, take_array(), &image));
  give_bitmap(&image);
  return TRN_OK;
}

CALL(bitmap_of_samples) {
  trn_bitmap image = take_bitmap();
  TRN_TRY(trn_bitmap_of_samples(context, image.pixels, &image));
  give_bitmap(&image);
  return TRN_OK;
}

CALL(mask_read) {
  trn_bitmap image = take_bitmap();
  int32_t resolution[2];
  trn_array values;
  take_resolution(resolution);
  trn_mask_channel channel = (trn_mask_channel)take_or(TRN_ANY_CHANNEL);
  TRN_TRY(trn_mask_read(context, &image, channel, take_bool(), resolution, &values));
  give_array(values);
  return TRN_OK;
}

CALL(splat_split) {
  trn_bitmap image = take_bitmap();
  int32_t resolution[2];
  trn_array planes[4];
  size_t count, used;
  take_resolution(resolution);
  TRN_TRY(trn_splat_split(context, &image, take_bool(), resolution, planes, &count, &used));
  give_numbers((double[]){(double)used, (double)count}, 2);
  for (size_t i = 0; i < count; i++) give_array(planes[i]);
  return TRN_OK;
}

CALL(splat_join) {
  trn_field field;
  const trn_surface *surface;
  trn_array *planes;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(take_surface(context, &surface));
  size_t count = (size_t)take_int();
  TRN_TRY(trn_scratch(context, count, sizeof *planes, &planes));
  for (size_t i = 0; i < count; i++) planes[i] = take_array();
  trn_surface painted = *surface;
  TRN_TRY(trn_splat_join(context, &field, planes, count, &painted));
  give_array(painted.weights);
  give_array(painted.weight_layers);
  return TRN_OK;
}
