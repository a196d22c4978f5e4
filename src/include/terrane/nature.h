/* The built-in ground materials and plants. All are drawn or grown from tables, with no stored picture, and
 * have the same bits on every machine. */
#ifndef TERRANE_NATURE_H
#define TERRANE_NATURE_H

#include "terrane/lists.h"
#include "terrane/mesh.h"

#define TRN_GROUND_MATERIALS(X)                                                                              \
  X(TRN_OF_GRASS, "grass")                                                                                   \
  X(TRN_OF_DRY_GRASS, "dry-grass")                                                                           \
  X(TRN_OF_FOREST_FLOOR, "forest-floor")                                                                     \
  X(TRN_OF_NEEDLES, "needles")                                                                               \
  X(TRN_OF_MOSS, "moss")                                                                                     \
  X(TRN_OF_DIRT, "dirt")                                                                                     \
  X(TRN_OF_MUD, "mud")                                                                                       \
  X(TRN_OF_CRACKED_EARTH, "cracked-earth")                                                                   \
  X(TRN_OF_SAND, "sand")                                                                                     \
  X(TRN_OF_GRAVEL, "gravel")                                                                                 \
  X(TRN_OF_PEBBLES, "pebbles")                                                                               \
  X(TRN_OF_SCREE, "scree")                                                                                   \
  X(TRN_OF_ROCK, "rock")                                                                                     \
  X(TRN_OF_CLIFF, "cliff")                                                                                   \
  X(TRN_OF_SNOW, "snow")                                                                                     \
  X(TRN_OF_ROAD, "road")                                                                                     \
  X(TRN_OF_COBBLES, "cobbles")                                                                               \
  X(TRN_OF_ASPHALT, "asphalt")
typedef enum trn_ground_material { TRN_GROUND_MATERIALS(TRN_ENUMERATOR) } trn_ground_material;

#define TRN_PLANTS(X)                                                                                        \
  X(TRN_OAK, "oak")                                                                                          \
  X(TRN_BIRCH, "birch")                                                                                      \
  X(TRN_SPRUCE, "spruce")                                                                                    \
  X(TRN_PINE, "pine")                                                                                        \
  X(TRN_PALM, "palm")                                                                                        \
  X(TRN_BUSH, "bush")                                                                                        \
  X(TRN_SAGEBRUSH, "sagebrush")                                                                              \
  X(TRN_BOULDER, "boulder")                                                                                  \
  X(TRN_GRASS, "grass")                                                                                      \
  X(TRN_DRY_GRASS, "dry-grass")                                                                              \
  X(TRN_FLOWERS, "flowers")                                                                                  \
  X(TRN_FERN, "fern")                                                                                        \
  X(TRN_STONES, "stones")
typedef enum trn_plant_kind { TRN_PLANTS(TRN_ENUMERATOR) } trn_plant_kind;

enum { TRN_LEAST_MATERIAL_SIDE = 16, TRN_MOST_MATERIAL_SIDE = 2048, TRN_PLANT_LEVELS = 3 };

/* Images of one size: U8, red, green, blue and alpha, from the top row. One that is not made has no handle.
 */
typedef struct trn_drawn_images {
  int32_t size[2];
  trn_array color;             /* sRGB, with straight alpha */
  trn_array normal;            /* red to the right, and green up the image */
  trn_array roughness, height; /* grey; the heights span all the codes */
} trn_drawn_images;

/* A square that repeats without a seam. It is `metres` wide, from 0.5 to 64, and its mean colour is `color`,
 * which is sRGB as 0xRRGGBB. `side` is a power of two, and decides only how finely the square is sampled. */
trn_status trn_ground_material_draw(trn_context *context, trn_ground_material material, double metres,
                                    uint32_t color, int32_t side, trn_drawn_images *images);

/* In metres. It stands on y = 0, and reaches below that so as to stand on a slope too. */
typedef struct trn_plant_level {
  trn_mesh mesh;          /* with uvs, whose v runs down the images, and with occlusion in its colours */
  size_t solid_triangles; /* the first so many are bark or stone, and the rest are foliage */
} trn_plant_level;

/* Each seed gives another of its kind. Level 0 is the finest. */
trn_status trn_plant_grow(trn_context *context, trn_plant_kind kind, uint32_t seed,
                          trn_plant_level levels[TRN_PLANT_LEVELS]);
/* The images that all of a kind share: a colour and normals for what is solid, and a colour for the foliage,
 * to be cut out at an alpha of a half. */
trn_status trn_plant_draw(trn_context *context, trn_plant_kind kind, trn_drawn_images *solid,
                          trn_drawn_images *foliage);

#endif
