#include "bridge.h"

#include "terrane/rgba.h"

static void give_rgba(const trn_rgba *image) {
  give_numbers((double[]){image->resolution[TRN_X], image->resolution[TRN_Z]}, 2);
  give_array(image->pixels);
}

/* Gives false for a JPEG, whose decoder is in another module. */
CALL(rgba_decode) {
  trn_array file = take_array();
  trn_format format;
  trn_rgba image;
  TRN_TRY(trn_texture_format(context, file, "bytes", &format));
  give_number(format != TRN_FORMAT_JPEG);
  if (format == TRN_FORMAT_JPEG) return TRN_OK;
  TRN_TRY(trn_rgba_decode(context, file, &image));
  give_rgba(&image);
  return TRN_OK;
}

CALL(rgba_of_picture) {
  trn_picture picture = {0};
  trn_rgba image;
  take_resolution(picture.resolution);
  picture.channels = take_int();
  picture.samples = take_array();
  TRN_TRY(trn_rgba_of_picture(context, &picture, &image));
  give_rgba(&image);
  return TRN_OK;
}

CALL(rgba_encode) {
  trn_rgba image;
  trn_array file;
  take_resolution(image.resolution);
  image.pixels = take_array();
  TRN_TRY(trn_rgba_encode(context, &image, &file));
  give_array(file);
  return TRN_OK;
}
