/* nature.js does the same. */
#include "terrane/nature.h"
#include "support/check.h"
#include "support/hashes.h"
#include "terrane/noise.h"
#include "terrane/woods.h"

static const trn_text SEED = {"5", 1};

static void print_material(trn_context *context, const char *name, trn_ground_material material) {
  trn_drawn_images made;
  CHECK_OK(context, trn_ground_material_draw(context, material, 1, 0x807060, 32, &made));
  print_hash(name, (trn_array[]){made.color, made.normal, made.roughness, made.height}, 4);
}

static void print_plant(trn_context *context, const char *name, trn_plant_kind kind) {
  trn_plant_level levels[TRN_PLANT_LEVELS];
  CHECK_OK(context, trn_plant_grow(context, kind, trn_seed_from_text(SEED), levels));
  const trn_mesh *mesh = &levels[0].mesh;
  print_hash(name,
             (trn_array[]){mesh->positions, mesh->normals, mesh->colors, mesh->uvs, mesh->indices,
                           levels[2].mesh.positions},
             6);
}

static void print_woods(trn_context *context) {
  enum { SIDE = 40 };
  float heights[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) heights[i] = (float)(i % SIDE * (i % 7 + 50)) / 4096;
  trn_field field = {{.resolution = {SIDE, SIDE}, .size = {300, 300}, .height = 40},
                     trn_native_array(TRN_F32, heights, COUNT_OF(heights))};
  trn_surface_layer layers[] = {{.name = {"grass", 5}, .tiling = 8},
                                {.name = {"floor", 5}, .tiling = 8, .paint_only = true}};
  trn_surface surface = {layers, 2};
  trn_woods woods = {
      trn_seed_from_text(SEED), 7, 150, 0.5, 2, 1, 1, {{3, 18, 0.3, 0.8, 0.1, 0.01, 0, 0.7, 1.3, 0.5, 1, 1}}};
  trn_array records[TRN_MOST_DWELLERS];
  CHECK_OK(context, trn_woods_grow(context, &woods, &field, &surface, records));
  CHECK(records[0].length > 1000);
  print_hash("woods", (trn_array[]){surface.weights, records[0]}, 2);
}

int main(void) {
  trn_context context = trn_native_context();
  print_material(&context, "mud", TRN_OF_MUD);
  print_material(&context, "sand", TRN_OF_SAND);
  print_material(&context, "cliff", TRN_OF_CLIFF);
  print_material(&context, "forest-floor", TRN_OF_FOREST_FLOOR);
  print_plant(&context, "palm", TRN_PALM);
  print_plant(&context, "bush", TRN_BUSH);
  print_plant(&context, "stones", TRN_STONES);
  trn_drawn_images solid, foliage;
  CHECK_OK(&context, trn_plant_draw(&context, TRN_FLOWERS, &solid, &foliage));
  print_hash("flowers", &foliage.color, 1);
  print_woods(&context);
  trn_context_clear(&context);
}
