/* The twin of plants.js. */
#include "terrane/impostor.h"

#include "support/check.h"
#include "support/hashes.h"

enum { COUNT = 900 };

static trn_array bytes_of(trn_texels image) {
  return trn_native_array(TRN_U8, image.rgba, 4 * (size_t)image.width * (size_t)image.height);
}

static void print_impostor(trn_context *context, const trn_mesh *proto) {
  static uint8_t data[4 * 12 * 10];
  for (int i = 0; i < 4 * 12 * 10; i++) data[i] = (uint8_t)((i * i * 3 + i) % 251);
  trn_impostor_part part = {10, {1, 0.5, 0.75}, {12, 10, data}, 0.25, true, true};
  trn_impostor baked;
  CHECK_OK(context, trn_impostor_bake(context, proto, &part, 1, 16, &baked));
  const trn_texels *color = baked.color.levels, *normal = baked.normal.levels;
  print_hash("impostor",
             (trn_array[]){bytes_of(color[0]), bytes_of(color[2]), bytes_of(normal[0]), bytes_of(normal[2])},
             4);
}

static void print_choice(trn_context *context, const trn_mesh *proto) {
  static uint16_t pos[3 * COUNT];
  static uint8_t attr[TRN_ATTR_STRIDE * COUNT];
  static float heights[9];
  for (int i = 0; i < 3 * COUNT; i++) pos[i] = (uint16_t)(i * i * 31 + i * 977);
  for (int i = 0; i < TRN_ATTR_STRIDE * COUNT; i++)
    attr[i] = (uint8_t)(i % 8 == 0 ? 16 + i % 37 : 100 + i % 53);
  const trn_field field = {
      {{3, 3}, {400, 400}, 0, 20}, trn_native_array(TRN_F32, heights, 9), .chunk_res = 3};
  const trn_layer layer = {.count = COUNT,
                           .pos = trn_native_array(TRN_U16, pos, COUNT_OF(pos)),
                           .attr = trn_native_array(TRN_U8, attr, COUNT_OF(attr))};
  const double matrix[] = {1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -1, 0, -4, 98, 100};
  const trn_camera camera = {{{0, 2, 100}, 60, 0, 4.0 / 48}, {1, 1, 1}, matrix, 1};
  trn_plant plant = {.mesh_count = 1, .impostor_start = NAN, .cull = NAN};
  trn_grove *grove;
  trn_choice choice = {0};
  CHECK_OK(context, trn_plant_complete(context, proto, &plant));
  CHECK_OK(context, trn_grove_create(context, &plant, &grove));
  CHECK_OK(context, trn_grove_put_chunk(context, grove, 0, &(trn_selection){&field, &layer, .stride = 1}));
  CHECK_OK(context, trn_grove_choose(context, grove, &camera, 1, &choice));
  for (size_t i = 0; i < choice.batch_count; i++) {
    const trn_placed_set *set = &choice.batches[i].set;
    CHECK(set->count > 0 && (i == plant.mesh_count || set->count < COUNT));
    print_hash("chosen", (trn_array[]){set->places, set->attr}, 2);
  }
  print_hash("pages", &choice.pages.table, 1);
  trn_grove_destroy(context, grove);
}

int main(void) {
  static float positions[90], normals[90], uvs[60];
  static uint16_t indices[30];
  for (int i = 0; i < 90; i++) {
    positions[i] = (float)(i * i * 7 % 41) / 8 - (i % 3 == 1 ? 0 : 2.5F);
    normals[i] = i % 3 == i / 3 % 3 ? 1 : 0;
  }
  for (int i = 0; i < 60; i++) uvs[i] = (float)(i * 5 % 13) / 8;
  for (int i = 0; i < 30; i++) indices[i] = (uint16_t)i;
  const trn_mesh proto = {trn_native_array(TRN_F32, positions, 90), trn_native_array(TRN_F32, normals, 90),
                          trn_native_array(TRN_U16, indices, 30), trn_native_array(TRN_F32, uvs, 60)};
  trn_context context = trn_native_context();
  print_impostor(&context, &proto);
  print_choice(&context, &proto);
  trn_context_clear(&context);
}
