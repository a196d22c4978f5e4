#include "bridge.h"

#include "terrane/nature.h"
#include "terrane/noise.h"

static void give_drawn(const trn_drawn_images *images) {
  for (int axis = 0; axis < 2; axis++) give_number(images->size[axis]);
  trn_array all[] = {images->color, images->normal, images->roughness, images->height};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++) give_array(all[i]);
}

CALL(ground_material_draw) {
  double values[3];
  trn_drawn_images images;
  take_numbers(values, 3);
  TRN_TRY(trn_ground_material_draw(context, (trn_ground_material)values[0], values[1], (uint32_t)values[2],
                                   take_int(), &images));
  give_drawn(&images);
  return TRN_OK;
}

CALL(plant_draw) {
  trn_drawn_images solid, foliage;
  TRN_TRY(trn_plant_draw(context, (trn_plant_kind)take_int(), &solid, &foliage));
  give_drawn(&solid);
  give_drawn(&foliage);
  return TRN_OK;
}

CALL(plant_grow) {
  trn_text seed;
  trn_plant_level levels[TRN_PLANT_LEVELS];
  TRN_TRY(take_text(context, &seed));
  TRN_TRY(trn_plant_grow(context, (trn_plant_kind)take_int(), trn_seed_from_text(seed), levels));
  give_number(TRN_PLANT_LEVELS);
  for (int i = 0; i < TRN_PLANT_LEVELS; i++) {
    give_mesh(&levels[i].mesh);
    give_number((double)levels[i].solid_triangles);
  }
  return TRN_OK;
}
