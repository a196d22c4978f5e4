#include "surface_values.h"

#include "terrane/ground_maps.h"
#include "terrane/ground_textures.h"

CALL(ground_maps) {
  trn_ground_source source = {take_grid()};
  TRN_TRY(take_surface(context, &source.surface));
  source.piece_count = (size_t)take_int();
  trn_ground_piece *pieces;
  TRN_TRY(trn_scratch(context, source.piece_count, sizeof *pieces, &pieces));
  for (trn_ground_piece *own = pieces; own < pieces + source.piece_count; own++) {
    take_resolution(own->first);
    take_resolution(own->resolution);
    own->heights = take_array();
    own->holes = take_array();
    own->colors = take_array();
    own->weights = take_array();
    own->weight_layers = take_array();
  }
  source.pieces = pieces;
  trn_rect rect = take_rect();
  trn_ground_maps maps;
  TRN_TRY(trn_ground_maps_make(context, &source, rect, take_int(), &maps));
  give_numbers((double[]){maps.first[TRN_X], maps.first[TRN_Z], maps.count[TRN_X], maps.count[TRN_Z]}, 4);
  give_array(maps.texels);
  return TRN_OK;
}

/* For a square tile, whose north-west corner is at (0, 0). */
DIRECT(int32_t, ground_maps_level)
(double x, double y, double z, double fov, double span, double error_share, double size, double low,
 double high, int32_t cells, int32_t levels) {
  const trn_camera camera = {{{x, y, z}, fov, span, error_share}, {1, 1, 1}};
  return trn_ground_maps_level(&camera, &(trn_box){{0, low, 0}, {size, high, size}}, size / cells, levels);
}

CALL(ground_texture) {
  const trn_surface *surface;
  TRN_TRY(take_surface(context, &surface));
  trn_rgba images[TRN_GROUND_IMAGE_KINDS];
  for (int kind = 0; kind < TRN_GROUND_IMAGE_KINDS; kind++) {
    take_resolution(images[kind].resolution);
    images[kind].pixels = take_array();
  }
  bool is_linear = take_bool();
  trn_ground_texture texture;
  TRN_TRY(trn_ground_texture_pack(context, surface->layers, images, is_linear, take_int(), &texture));
  give_array(texture.color);
  give_array(texture.relief);
  give_numbers(texture.mean_color, 3);
  give_number(texture.mean_roughness);
  return TRN_OK;
}
