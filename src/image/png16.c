/* PNG files as plain 16-bit samples. */
#include "field/view.h"
#include "image/png.h"

trn_status trn_png16_decode(trn_context *context, trn_array file, trn_image16 *image) {
  trn_png png;
  TRN_TRY(trn_png_open(context, file, &png));
  if (png.color_type & TRN_PNG_COLOR) {
    return TRN_ADVISE(context, TRN_PNG_NOT_GREY, "If its pixels are grey, readHeightmap reads it.",
                      "Expected a grey PNG, but this one is stored as %s.",
                      png.color_type & TRN_PNG_INDEXED ? "a palette" : "RGB");
  }
  TRN_TRY(trn_png_start(context, &png));
  const int32_t size[2] = {png.width, png.height};
  size_t width = (size_t)png.width;
  uint16_t *samples;
  TRN_TRY(TRN_SCRATCH(context, samples, trn_rect_samples(trn_rect_band(size, 0))));
  *image = (trn_image16){png.width, png.height};
  TRN_TRY(trn_array_create(context, TRN_U16, width * (size_t)png.height, &image->samples));
  while (png.next_row < png.height) {
    trn_rect band = trn_rect_band(size, png.next_row);
    for (size_t row = 0; row < trn_rect_rows(band); row++)
      trn_png_first_channel(&png, trn_png_next_row(&png), samples + row * width);
    context->host.write(context, image->samples, trn_rect_span(band, size, 1), samples);
  }
  return TRN_OK;
}

static trn_status image_rows(trn_context *context, const void *source, trn_rect rows, void *codes) {
  const trn_image16 *image = source;
  context->host.read(context, image->samples,
                     trn_rect_span(rows, (int32_t[]){image->width, image->height}, 1), codes);
  return TRN_OK;
}

trn_status trn_png16_encode(trn_context *context, const trn_image16 *image, trn_array *file) {
  const int32_t size[2] = {image->width, image->height};
  if (image->width < 1 || image->height < 1) {
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "An image must be at least 1 x 1, but is %d x %d.",
                    image->width, image->height);
  }
  TRN_TRY(trn_limits_check(context, (uint32_t)image->width, (uint32_t)image->height));
  TRN_TRY(trn_array_expect(context, "samples", image->samples, trn_rect_samples(trn_rect_whole(size)), 1,
                           "pixel"));
  return trn_png_write(context, size, image_rows, image, (trn_cursor){0}, file);
}
