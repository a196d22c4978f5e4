#include "terrane/tile.h"

#include "field/codes.h"
#include "field/stretch.h"
#include "image/png.h"
#include "mesh/build.h"

static size_t channels_of(trn_tile_kind kind) {
  return kind == TRN_SPLAT_TILE ? 4 : 1;
}

static trn_status check_heights(trn_context *context, const trn_png *png, int32_t resolution) {
  if (png->color_type & TRN_PNG_COLOR) {
    return TRN_FAIL(
        context, TRN_PNG_NOT_GREY,
        "A height tile must be a 16-bit grey PNG, but this one is stored as %s. `terrane convert` "
        "rewrites it.",
        png->color_type & TRN_PNG_INDEXED ? "a palette" : "RGB");
  }
  if (png->width < 2 || png->height < 2) {
    return TRN_FAIL(context, TRN_TILE_TOO_SMALL,
                    "A height tile must have at least 2 x 2 samples, but this one has %d x %d. Is it a "
                    "placeholder?",
                    png->width, png->height);
  }
  if (png->depth < 16)
    trn_note(context, "low_precision", NULL, "The tile has only %d bits a sample, not 16.", png->depth);
  if (resolution != 0 && (png->width != resolution || png->height != resolution)) {
    trn_note(context, "tile_stretched", NULL,
             "The tile has %d x %d samples where tileResolution is %d, so it was stretched over its chunk.",
             png->width, png->height, resolution);
  }
  return TRN_OK;
}

/* An image without alpha leaves the fourth layer out, where an opaque alpha would paint it everywhere. */
static trn_status read_weights(trn_context *context, trn_png *png, uint8_t *weights) {
  const uint8_t *row = trn_png_next_row(png);
  if (png->channels == 4 && png->depth == 8) {
    memcpy(weights, row, png->row_bytes);
    return TRN_OK;
  }
  bool has_alpha = png->color_type & TRN_PNG_ALPHA || png->has_key;
  for (size_t i = 0; i < png->palette_size; i++) has_alpha |= png->palette[i][3] != UINT8_MAX;
  for (size_t x = 0; x < (size_t)png->width; x++, weights += 4) {
    uint16_t rgba[4];
    if (!trn_png_pixel(png, row, x, rgba))
      return TRN_FAIL(context, TRN_PNG_CORRUPT,
                      "A pixel of the PNG is not among the colours of its palette.");
    for (int i = 0; i < 4; i++) weights[i] = (uint8_t)((rgba[i] + 128) / 257);
    if (!has_alpha) weights[3] = 0;
  }
  return TRN_OK;
}

/* Either kind has four bytes a sample. One that fits a band goes to the host in one piece. */
static trn_status read_samples(trn_context *context, trn_png *png, trn_tile_image *image) {
  size_t width = (size_t)png->width, channels = channels_of(image->kind);
  size_t length = width * (size_t)png->height * channels;
  trn_type type = image->kind == TRN_SPLAT_TILE ? TRN_U8 : TRN_F32;
  trn_rect band = trn_rect_band(image->size, 0);
  bool whole = band.z1 == png->height - 1;
  uint16_t *codes;
  float *samples;
  TRN_TRY(TRN_SCRATCH(context, codes, width));
  TRN_TRY(TRN_SCRATCH(context, samples, trn_rect_samples(band)));
  if (!whole) TRN_TRY(trn_array_create(context, type, length, &image->samples));
  while (png->next_row < png->height) {
    band = trn_rect_band(image->size, png->next_row);
    for (float *row = samples; row < samples + trn_rect_samples(band); row += width) {
      if (image->kind == TRN_SPLAT_TILE) {
        TRN_TRY(read_weights(context, png, (uint8_t *)row));
      } else {
        trn_png_first_channel(png, trn_png_next_row(png), codes);
        trn_codes_to_heights(codes, width, row);
      }
    }
    if (!whole)
      context->host.write(context, image->samples, trn_rect_span(band, image->size, channels), samples);
  }
  return whole ? trn_array_store(context, type, samples, length, &image->samples) : TRN_OK;
}

trn_status trn_tile_decode(trn_context *context, trn_array file, int32_t resolution, trn_tile_image *image) {
  trn_png png;
  TRN_TRY(trn_png_open(context, file, &png));
  if (image->kind == TRN_HEIGHT_TILE) TRN_TRY(check_heights(context, &png, resolution));
  TRN_TRY(trn_png_start(context, &png));
  *image = (trn_tile_image){image->kind, {png.width, png.height}};
  TRN_TRY(read_samples(context, &png, image));
  if (resolution == 0 || (png.width == resolution && png.height == resolution)) return TRN_OK;
  trn_tile_image stretched = {image->kind, {resolution, resolution}};
  TRN_TRY(trn_tile_cut(context, image, resolution, (double[]){0, 0}, (double[]){1, 1}, &stretched.samples));
  *image = stretched;
  return TRN_OK;
}

trn_status trn_tile_cut(trn_context *context, const trn_tile_image *image, int32_t resolution,
                        const double index[2], const double tiles[2], trn_array *samples) {
  trn_axis_map map[2];
  double cells = resolution - 1;
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
    map[axis] = (trn_axis_map){index[axis] * cells, image->size[axis] - 1, tiles[axis] * cells, resolution};
  return trn_stretch(context, image->samples, image->size, channels_of(image->kind), TRN_STRETCH_BILINEAR,
                     map, samples);
}

static trn_status find_holes(trn_context *context, trn_view *view, size_t count) {
  uint8_t *holes;
  TRN_TRY(TRN_SCRATCH(context, holes, count));
  for (size_t i = 0; i < count; i++) {
    holes[i] = isnan(view->heights[i]) != 0;
    if (!holes[i]) continue;
    view->heights[i] = 0;
    view->holes = holes;
  }
  return TRN_OK;
}

static trn_status load_window(trn_context *context, const trn_tile_window *window, trn_view *view) {
  TRN_TRY(trn_grid_check(context, &window->grid));
  trn_rect ring = {-1, -1, window->grid.resolution[TRN_X], window->grid.resolution[TRN_Z]};
  *view = (trn_view){window->grid, ring, trn_rect_width(ring)};
  TRN_TRY(trn_array_expect(context, "window", window->heights, trn_rect_samples(ring), 1, "sample"));
  TRN_TRY(trn_array_load(context, window->heights, &view->heights));
  return window->may_have_holes ? find_holes(context, view, window->heights.length) : TRN_OK;
}

static trn_chunk_style style_of(const trn_tile_window *window, const trn_surface *surface) {
  trn_chunk_style style = {.level = window->level,
                           .colors = window->colors,
                           .uvs = !window->omits_uvs,
                           .omits_indices = window->omits_indices,
                           .surface = surface};
  memcpy(style.skirts, window->skirts, sizeof style.skirts);
  return style;
}

trn_status trn_tile_mesh(trn_context *context, const trn_tile_window *window, const trn_surface *surface,
                         trn_mesh *mesh) {
  trn_view view;
  trn_chunk_style style = style_of(window, surface);
  TRN_TRY(load_window(context, window, &view));
  return trn_view_meshes(context, &view, trn_rect_whole(window->grid.resolution), &style, 1, mesh);
}

trn_status trn_tile_reshade(trn_context *context, const trn_tile_window *window, const trn_surface *surface,
                            const trn_mesh *mesh) {
  trn_view view;
  trn_painter painter;
  trn_chunk_style style = style_of(window, surface);
  trn_mesh_recipe recipe = {.view = &view, .lattice.rect = trn_rect_whole(window->grid.resolution)};
  TRN_TRY(load_window(context, window, &view));
  TRN_TRY(trn_plan_paint(context, &style, &painter, &recipe));
  TRN_TRY(trn_plan_level(context, &style, &recipe));
  return trn_rebuild_border(context, &recipe, mesh);
}
