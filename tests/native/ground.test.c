/* Ground maps of any shape and level, and textures of any size, stay within their memory and are sound. */
#include "support/check.h"
#include "support/inputs.h"
#include "terrane/ground_maps.h"
#include "terrane/ground_textures.h"

enum { LAYERS = 7 };

static trn_array bytes_below(trn_context *context, size_t length, uint32_t below) {
  trn_array array = new_array(context, TRN_U8, length);
  for (size_t i = 0; i < length; i++)
    ((uint8_t *)trn_native_elements(array))[i] = (uint8_t)random_below(below);
  return array;
}

static trn_surface_layer layer_of(int index) {
  return (trn_surface_layer){
      .name = {"grass", 5}, .tiling = 8, .band = {index > 4, NAN, NAN, 0.1 * index, NAN}};
}

static void check_maps(int32_t level) {
  trn_context context = trn_native_context();
  int32_t columns = 2 + (int32_t)random_below(40), rows = 2 + (int32_t)random_below(70);
  trn_field field = make_field(&context, columns, rows, WHITE_NOISE, random_below(2) ? 0.2 : 0);
  size_t samples = field.heights.length;
  trn_surface_layer layers[LAYERS];
  for (int i = 0; i < LAYERS; i++) layers[i] = layer_of(i);
  /* The first has no other maps, and lies across the second's corner. */
  trn_ground_piece pieces[] = {{{-1, 3}, {columns, rows}, field.heights},
                               {{0, 0}, {columns, rows}, field.heights, field.holes}};
  if (random_below(2)) pieces[1].colors = bytes_below(&context, 3 * samples, 256);
  if (random_below(2)) pieces[1].weights = bytes_below(&context, 4 * samples, 2);
  if (random_below(2)) pieces[1].weight_layers = bytes_below(&context, 4 * samples, LAYERS + 2);
  trn_surface surface = {layers, random_below(LAYERS + 1)};
  trn_ground_source source = {field.grid, &surface, pieces, 2};
  trn_rect rect = {(int32_t)random_below((uint32_t)columns), 0, columns - 1, rows - 1};
  trn_ground_maps maps;
  CHECK_OK(&context, trn_ground_maps_make(&context, &source, rect, level, &maps));
  CHECK(maps.texels.length == 4 * (size_t)maps.count[TRN_X] * (size_t)maps.count[TRN_Z]);
  const trn_ground_texel *texel = trn_native_elements(maps.texels);
  for (size_t i = 0; i < maps.texels.length / 4; i++, texel++) {
    int total = 0;
    for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) {
      CHECK(texel->weights[k] == 0 || texel->layers[k] < surface.layer_count);
      total += texel->weights[k];
    }
    CHECK((total > 0) == (surface.layer_count > 0));
    CHECK(hypot(texel->normal[0], texel->normal[1]) <= INT16_MAX + 1);
  }
  trn_context_clear(&context);
}

static void check_texture(void) {
  trn_context context = trn_native_context();
  trn_rgba images[TRN_GROUND_IMAGE_KINDS] = {0};
  for (int kind = 0; kind < TRN_GROUND_IMAGE_KINDS; kind++) {
    int32_t width = 1 + (int32_t)random_below(9), height = 1 + (int32_t)random_below(9);
    if (random_below(3))
      images[kind] =
          (trn_rgba){{width, height}, bytes_below(&context, 4 * (size_t)width * (size_t)height, 256)};
  }
  trn_surface_layer layer = layer_of(0);
  trn_ground_texture texture;
  size_t side = 1 + random_below(9);
  CHECK_OK(&context,
           trn_ground_texture_pack(&context, &layer, images, random_below(2), (int32_t)side, &texture));
  CHECK(texture.color.length == 4 * side * side && texture.relief.length == texture.color.length);
  CHECK(texture.mean_color[1] >= 0 && texture.mean_color[1] <= 1 && texture.mean_roughness <= 1);
  trn_context_clear(&context);
}

int main(void) {
  for (int32_t round = 0; round < 60; round++) {
    check_maps(round % 6);
    check_texture();
  }
}
