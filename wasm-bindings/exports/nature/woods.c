#include "surface_values.h"

#include "terrane/noise.h"
#include "terrane/woods.h"

CALL(woods_grow) {
  trn_field field;
  const trn_surface *given;
  trn_text seed;
  double values[5];
  TRN_TRY(take_field(context, &field));
  TRN_TRY(take_surface(context, &given));
  TRN_TRY(take_text(context, &seed));
  take_numbers(values, 5);
  trn_woods woods = {trn_seed_from_text(seed), values[0], values[1], values[2], values[3], values[4]};
  for (int32_t count = take_int(); count > 0 && woods.dweller_count < TRN_MOST_DWELLERS; count--) {
    trn_dweller settings = {.height_min = -1e30, .height_max = 1e30, .floor = -1};
    TRN_DWELLER_SETTINGS(TAKE_SETTING)
    woods.dwellers[woods.dweller_count++] = settings;
  }
  trn_surface surface = *given;
  trn_array records[TRN_MOST_DWELLERS];
  TRN_TRY(trn_woods_grow(context, &woods, &field, &surface, records));
  give_array(surface.weights);
  give_array(surface.weight_layers);
  for (size_t i = 0; i < woods.dweller_count; i++) give_array(records[i]);
  return TRN_OK;
}
