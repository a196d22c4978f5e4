#include "terrane/noise.h"
#include "bridge.h"

/* Each of these has a value for x and one for z. */
#define LANDSCAPE_PAIRS(X)                                                                                   \
  X(int32_t, resolution, "resolution")                                                                       \
  X(double, size, "size")                                                                                    \
  X(double, origin, "origin")                                                                                \
  X(double, island_center, "islandCenter")                                                                   \
  X(double, island_radius, "islandRadius")
#define LANDSCAPE_SETTINGS(X)                                                                                \
  X(int32_t, octaves, "octaves")                                                                             \
  X(double, height, "height")                                                                                \
  X(double, base, "base")                                                                                    \
  X(double, feature_size, "featureSize")                                                                     \
  X(double, roughness, "roughness")                                                                          \
  X(double, ridges, "ridges")                                                                                \
  X(double, erosion, "erosion")                                                                              \
  X(double, warp, "warp")                                                                                    \
  X(double, sea_level, "seaLevel")                                                                           \
  X(double, island, "island")
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot stand in parentheses
#define TAKE_PAIR(type, member, option)                                                                      \
  TAKE_SETTING(type, member[TRN_X], option) TAKE_SETTING(type, member[TRN_Z], option)
// NOLINTEND(bugprone-macro-parentheses)

CALL(generate) {
  trn_landscape settings = trn_landscape_defaults();
  trn_text seed;
  TRN_TRY(take_text(context, &seed));
  settings.seed = trn_seed_from_text(seed);
  settings.has_origin = take_bool();
  LANDSCAPE_PAIRS(TAKE_PAIR)
  LANDSCAPE_SETTINGS(TAKE_SETTING)

  bool is_window = take_bool();
  trn_rect window = is_window ? take_rect() : (trn_rect){0};
  trn_field field;
  TRN_TRY(trn_generate_window(context, &settings, is_window ? &window : NULL, &field));
  give_field(&field);
  give_number(settings.sea_level);
  return TRN_OK;
}
