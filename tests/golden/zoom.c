/* zoom.js does the same. */
#include <stdio.h>

#include "support/check.h"
#include "support/hashes.h"
#include "terrane/zoom.h"

static void print_part(const char *world, const char *part, const trn_array *arrays, size_t count) {
  char name[32];
  (void)snprintf(name, sizeof name, "%s-%s", world, part);
  print_hash(name, arrays, count);
}

static void print_world(const char *name, const char *seed, trn_zoom_settings settings, trn_zoom_view view) {
  trn_context context = trn_native_context();
  trn_zoom *zoom;
  trn_zoom_map *maps;
  int32_t count;
  settings.profile.seed = trn_seed_from_text((trn_text){seed, strlen(seed)});
  CHECK_OK(&context, trn_zoom_create(&context, &settings, &zoom));
  CHECK_OK(&context, trn_zoom_update(&context, zoom, view, &maps, &count));
  trn_zoom_map map = maps[count - 1];
  trn_array samples[3] = {map.heights};
  CHECK_OK(&context, trn_zoom_slopes(&context, zoom, map.frame, &samples[1]));
  CHECK_OK(&context, trn_zoom_directions(&context, map.frame, &samples[2]));
  print_part(name, "map", samples, 3);

  double places[4] = {map.base};
  CHECK_OK(&context, trn_zoom_height(&context, zoom, 0, 90, &places[1]));
  CHECK_OK(&context, trn_zoom_height(&context, zoom, 180, -5, &places[2]));
  CHECK_OK(&context, trn_zoom_blended_height(&context, zoom, view.lon + 0.2, view.lat, &places[3]));
  print_part(name, "places", (trn_array[]){trn_native_array(TRN_F64, places, 4)}, 1);

  trn_field field;
  CHECK_OK(&context, trn_zoom_field(&context, zoom, view, (int32_t[]){20, 20}, &field));
  print_part(name, "field", &field.heights, 1);
  trn_zoom_destroy(&context, zoom);
  trn_context_clear(&context);
}

int main(void) {
  trn_noise_profile earthlike = trn_noise_profile_defaults(), ridged = earthlike;
  earthlike.scale = 1.6;
  earthlike.octaves = 5;
  earthlike.persistence = 0.55;
  earthlike.continent_amount = 0.5;
  earthlike.continent_scale = 1.5;
  print_world("default", "1", (trn_zoom_settings){earthlike, 4e7, NAN, 0.6, 2},
              (trn_zoom_view){21.3, -13.7, 1});
  ridged.octaves = 3;
  ridged.ridge = 0.5;
  print_world("small", "Zoë", (trn_zoom_settings){ridged, 9e4, NAN, 0.3, 2}, (trn_zoom_view){45, 35.26, 150});
}
