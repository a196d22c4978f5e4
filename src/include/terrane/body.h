/* A planet or a star as a sphere of tiles, each at one of a number of heights, or bands.
 *
 * The tiles are the Voronoi cells of the vertices of an icosahedron that is cut f times along each edge.
 * There are 10f² + 2 of them, twelve with five sides and the rest with six. Tile 0 is the north pole and the
 * last is the south. They are ranked by the profile's field before the power, ties by index, and the ranks
 * are dealt out evenly to the bands. */
#ifndef TERRANE_BODY_H
#define TERRANE_BODY_H

#include "terrane/image.h"
#include "terrane/mesh.h"
#include "terrane/planet.h"

enum {
  TRN_MAX_SUBDIVISIONS = 1024,
  TRN_MAX_BANDS = 1 << 16,
  TRN_MAX_BODY_VERTICES = 1 << 25,
  TRN_MAX_CUBE_SIZE = 4096,
  TRN_MAX_SIDES = 6,
  TRN_CUBE_FACES = 6,
};

typedef struct trn_body_settings {
  trn_noise_profile profile;
  double radius;      /* of the top band: 1e-6 to 1e12 */
  double core_radius; /* of band 0: above 0, up to `radius`; NaN for 0.9 of it */
  int32_t subdivisions, band_count;
  double liquid_coverage; /* 0..1: the share of the tiles, from the lowest, that are submerged */
  bool flat_surface;      /* every band lies at `radius`, as on a star */
} trn_body_settings;

/* For reading only. */
typedef struct trn_body {
  trn_body_settings settings;
  uint32_t tile_count, submerged_count;
  float low, high;   /* the least and the greatest field at a tile's centre, before the power */
  float shore;       /* the same at the highest submerged tile; -infinity if there is none */
  double sea_radius; /* that of the band which that tile began with; or of band 0 */
  float *centers;    /* unit vectors */
  uint32_t *ranks;
  float *edges; /* for each band before flattening, the field at its highest tile, before the power */
  uint16_t *bands;
} trn_body;

trn_body_settings trn_body_defaults(void);

/* TRN_INVALID_ARGUMENT for a setting outside its range, and TRN_LIMIT_EXCEEDED for too many subdivisions or
 * bands. */
trn_status trn_body_create(trn_context *context, const trn_body_settings *settings, trn_body **body);
void trn_body_destroy(trn_context *context, trn_body *body);

/* F32, 3 a tile; U16; and U8. */
typedef struct trn_body_tiles {
  trn_array centers, bands, submerged;
} trn_body_tiles;

trn_status trn_body_copy_tiles(trn_context *context, const trn_body *body, trn_body_tiles *tiles);

/* TRN_OUT_OF_RANGE unless there is such a tile, or band. The functions that cannot fail need one. */
trn_status trn_body_check_tile(trn_context *context, const trn_body *body, int32_t tile);
trn_status trn_body_check_band(trn_context *context, const trn_body *body, int32_t band);

/* Both go counter-clockwise from outside, and return the number of sides. Corner i, a unit vector, lies
 * between neighbours i and i + 1, and has the same bits for each of its three tiles. */
int32_t trn_body_neighbors(const trn_body *body, uint32_t tile, uint32_t neighbors[TRN_MAX_SIDES]);
int32_t trn_body_corners(const trn_body *body, uint32_t tile, double corners[TRN_MAX_SIDES][3]);

/* A direction is finite, not zero, and of any length. The tile is that with the nearest centre. */
uint32_t trn_body_tile_at(const trn_body *body, const double direction[3]);
float trn_body_noise_at(const trn_body *body, const double direction[3]);

/* `band` may have a fraction. */
double trn_body_band_radius(const trn_body *body, double band);

/* Lowers a tile by `bands`, but not below band 0. Whether it is submerged does not change. */
trn_status trn_body_dig(trn_context *context, trn_body *body, int32_t tile, int32_t bands);

/* The first prism that a ray meets, or -1. With `sea`, submerged ones reach up to the sea's radius. */
int32_t trn_body_pick(const trn_body *body, const double origin[3], const double direction[3], bool sea);

/* Sea runs from the deepest tile to the shore, land from there to the highest, and rock, which is for walls
 * and dug tiles, from band 0 to the top. */
typedef enum trn_ramp { TRN_SEA_RAMP, TRN_LAND_RAMP, TRN_ROCK_RAMP, TRN_RAMPS } trn_ramp;

typedef struct trn_body_style {
  bool smooth;                /* a vertex at each tile's centre, instead of prisms */
  bool sea;                   /* submerged tiles rise to the sea's radius */
  int32_t first, end;         /* the prisms to make; a smooth mesh always has every tile */
  trn_array ramps[TRN_RAMPS]; /* F32: evenly spaced linear colours, at least one each */
} trn_body_style;

/* With colours and uvs: u is the place on the sea's ramp, 0 to 0.5, or on the land's, 0.5 to 1; v is 0 at a
 * tile's centre and 1 on its rim and walls. A wall belongs to the higher of its two tiles. */
trn_status trn_body_mesh(trn_context *context, const trn_body *body, const trn_body_style *style,
                         trn_mesh *mesh);

/* Faces of size x size texels in OpenGL's order (+X, -X, +Y, -Y, +Z, -Z) and orientation. As TRN_F32 they
 * hold the field. As TRN_U8 they are the ocean mask: 128 or more at sea, and graded either side of the shore,
 * so that filtering puts the coast between texels. */
trn_status trn_body_cube(trn_context *context, const trn_body *body, int32_t size, trn_type type,
                         trn_array faces[TRN_CUBE_FACES]);

/* The field at the centres of width x width / 2 pixels, from 180 degrees west and from the north. `range`
 * gets the values of codes 0 and 65535. */
trn_status trn_body_map(trn_context *context, const trn_body *body, int32_t width, trn_image16 *image,
                        double range[2]);

#endif
