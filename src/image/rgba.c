#include "terrane/rgba.h"

#include "field/view.h"
#include "image/signature.h"
#include "image/webp.h"

trn_status trn_rgba_check(trn_context *context, const trn_rgba *image, const char *name) {
  int32_t width = image->resolution[TRN_X], height = image->resolution[TRN_Z];
  if (trn_min(width, height) < 1 || trn_max(width, height) > TRN_MOST_IMAGE_SIDE) {
    return TRN_REFUSE(context, trn_min(width, height) < 1 ? TRN_INVALID_ARGUMENT : TRN_LIMIT_EXCEEDED, name,
                      "must have from 1 to %d pixels a side, but has %d x %d.", TRN_MOST_IMAGE_SIDE, width,
                      height);
  }
  return trn_array_expect(context, name, image->pixels, (size_t)width * (size_t)height, 4, "pixel");
}

trn_status trn_texture_format(trn_context *context, trn_array file, const char *name, trn_format *format) {
  trn_signature found = trn_signature_of(context, file);
  *format = found.format;
  if (file.length >= TRN_TEXTURE_SIGNATURE_BYTES &&
      (*format == TRN_FORMAT_PNG || *format == TRN_FORMAT_JPEG || *format == TRN_FORMAT_WEBP))
    return TRN_OK;
  const char *kind = file.length < TRN_TEXTURE_SIGNATURE_BYTES ? "too short for one"
                     : found.description                       ? found.description
                                                               : "none of those";
  /* The rest of a description is about heights. */
  const char *end = strstr(kind, ". ");
  return TRN_REFUSE(context, TRN_UNKNOWN_FORMAT, name, "must be a PNG, JPEG or WebP file, but is %.*s.",
                    (int)(end ? (size_t)(end - kind) : strlen(kind)), kind);
}

static trn_status create(trn_context *context, int32_t width, int32_t rows, trn_rgba *image) {
  *image = (trn_rgba){{width, rows}};
  return trn_array_create(context, TRN_U8, 4 * (size_t)width * (size_t)rows, &image->pixels);
}

/* From grey or RGB. */
TRN_KERNEL void widen(const uint8_t *from, size_t channels, size_t count, uint8_t *to) {
  size_t step = channels / 3;
  for (size_t x = 0; x < count; x++, from += channels, to += 4)
    memcpy(to, (uint8_t[]){from[0], from[step], from[2 * step], UINT8_MAX}, 4);
}

static trn_status convert_row(trn_context *context, const trn_png *png, const uint8_t *row, uint8_t *to) {
  size_t width = (size_t)png->width;
  bool is_plain = png->depth == 8 && !png->has_key && !(png->color_type & TRN_PNG_INDEXED);
  if (is_plain && png->channels == 4) {
    memcpy(to, row, 4 * width);
  } else if (is_plain && png->channels != 2) {
    widen(row, (size_t)png->channels, width, to);
  } else {
    for (size_t x = 0; x < width; x++) {
      uint16_t rgba[4];
      TRN_TRY(trn_png_checked_pixel(context, png, row, x, rgba));
      for (size_t k = 0; k < 4; k++) to[4 * x + k] = (uint8_t)((rgba[k] + 128) / 257);
    }
  }
  return TRN_OK;
}

static trn_status decode_png(trn_context *context, trn_array file, trn_rgba *image) {
  trn_png png;
  uint8_t *row;
  TRN_TRY(trn_png_open(context, file, &png));
  TRN_TRY(trn_png_start(context, &png));
  size_t length = 4 * (size_t)png.width;
  TRN_TRY(TRN_SCRATCH(context, row, length));
  TRN_TRY(create(context, png.width, png.height, image));
  for (size_t start = 0; start < image->pixels.length; start += length) {
    TRN_TRY(convert_row(context, &png, trn_png_next_row(&png), row));
    trn_array_write(context, image->pixels, start, length, row);
  }
  return TRN_OK;
}

TRN_KERNEL void swap_red_and_blue(uint32_t *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    values[i] = (values[i] & 0xff00ff00) | (values[i] >> 16 & 0xff) | (values[i] & 0xff) << 16;
}

trn_status trn_rgba_decode(trn_context *context, trn_array file, trn_rgba *image) {
  if (trn_signature_of(context, file).format != TRN_FORMAT_WEBP) return decode_png(context, file, image);
  trn_pixels pixels;
  bool is_lossy;
  TRN_TRY(trn_pixels_of_webp(context, file, &pixels, &is_lossy));
  *image = (trn_rgba){{pixels.resolution[TRN_X], pixels.resolution[TRN_Z]}};
  size_t count = (size_t)pixels.resolution[TRN_X] * (size_t)pixels.resolution[TRN_Z];
  swap_red_and_blue(pixels.values, count);
  return trn_array_store(context, TRN_U8, pixels.values, 4 * count, &image->pixels);
}

trn_status trn_rgba_of_picture(trn_context *context, const trn_picture *picture, trn_rgba *image) {
  size_t width = (size_t)picture->resolution[TRN_X], channels = (size_t)picture->channels;
  uint8_t *from, *to;
  TRN_TRY(TRN_SCRATCH(context, from, channels * width));
  TRN_TRY(TRN_SCRATCH(context, to, 4 * width));
  TRN_TRY(create(context, picture->resolution[TRN_X], picture->resolution[TRN_Z], image));
  for (size_t z = 0; z < (size_t)picture->resolution[TRN_Z]; z++) {
    trn_array_read(context, picture->samples, z * channels * width, channels * width, from);
    widen(from, channels, width, to);
    trn_array_write(context, image->pixels, z * 4 * width, 4 * width, to);
  }
  return TRN_OK;
}

trn_status trn_rgba_encode(trn_context *context, const trn_rgba *image, trn_array *file) {
  int32_t width = image->resolution[TRN_X], rows = image->resolution[TRN_Z];
  if (width < 1 || rows < 1)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, width < 1 ? "image.width" : "image.height",
                      "must be at least 1, but is %d.", width < 1 ? width : rows);
  TRN_TRY(trn_limits_check(context, (uint32_t)width, (uint32_t)rows));
  TRN_TRY(trn_array_expect(context, "image.data", image->pixels, (size_t)width * (size_t)rows, 4, "pixel"));
  return trn_png_write_texture(context, image->resolution, image->pixels, file);
}
