/* Endless zoom: a planet's ground at every scale, as a stack of maps that follows a view.
 *
 * Each level has one lattice, on a cube that is blown up into the sphere. Level 0 has 248 cells round the
 * equator and holds the profile's field. Each further level halves the cells: a sample is a fixed
 * interpolation of the level before, plus one octave of its own. So a sample depends only on the settings,
 * and has the same bits on every machine and in every release.
 *
 * Heights are metres above the sea. Directions are in the axes of planet.h, and angles are degrees. */
#ifndef TERRANE_ZOOM_H
#define TERRANE_ZOOM_H

#include "terrane/planet.h"

enum {
  TRN_ZOOM_SIDE = 256, /* samples along a map's side */
  TRN_ZOOM_DEEPEST = 32,
};

typedef struct trn_zoom trn_zoom;

/* NaN asks for the default that a comment names. */
typedef struct trn_zoom_settings {
  trn_noise_profile profile;
  double circumference;   /* metres: 1 to 1e10 */
  double relief;          /* about the highest peak, in metres; default: circumference / 200, up to 8,000 */
  double liquid_coverage; /* 0..1: the share of the surface that is under the sea */
  int32_t max_maps;       /* at least 2 */
} trn_zoom_settings;

/* A square of ground, `edge` metres wide. */
typedef struct trn_zoom_view {
  double lon, lat, edge;
} trn_zoom_view;

/* A window onto a lattice. Its first sample is (x, z) cells from the centre of a face of the cube. Where it
 * overhangs that face, it folds over the cube's edges. */
typedef struct trn_zoom_frame {
  int32_t level, face;
  double x, z;
} trn_zoom_frame;

typedef struct trn_zoom_map {
  trn_zoom_frame frame;
  double id;        /* no two maps of a zoom have the same */
  double weight;    /* 0..1; those of one level add up to how far that level is blended in */
  double edge;      /* circumference / 2^level */
  double center[3]; /* the direction of the view for which it was made */
  double reach;     /* the straight distance from there, in radii, at which it has faded out */
  double base;
  trn_array heights; /* F32, metres above `base`. None if the update before listed this id too. */
} trn_zoom_map;

/* A face's axes: along a row, down a column, and outwards. */
extern const double TRN_ZOOM_FACES[6][3][3];

/* Cells from the centre of a face to its edge. */
double trn_zoom_half_face(int32_t level);

/* TRN_INVALID_ARGUMENT for a setting outside its range. Fills in the defaults of `settings`. Until the first
 * update, the zoom is that of the whole planet and there are no maps. */
trn_status trn_zoom_create(trn_context *context, trn_zoom_settings *settings, trn_zoom **zoom);
void trn_zoom_destroy(trn_context *context, trn_zoom *zoom);

/* Moves the view, and lists the finest `max_maps` of its maps, coarsest first, in working memory. After a
 * failure the view is as it was. TRN_LIMIT_EXCEEDED for an edge below that of the deepest level. */
trn_status trn_zoom_update(trn_context *context, trn_zoom *zoom, trn_zoom_view view, trn_zoom_map **maps,
                           int32_t *count);

/* The height at a place, with the detail of the view's edge. Nothing else about the views so far matters. */
trn_status trn_zoom_height(trn_context *context, const trn_zoom *zoom, double lon, double lat,
                           double *height);

/* The height that the view's maps show together, each by its weight and faded towards its border. */
trn_status trn_zoom_blended_height(trn_context *context, const trn_zoom *zoom, double lon, double lat,
                                   double *height);

/* A view as a heightfield, in the azimuthal equidistant projection about its centre, with north at the least
 * z. Its detail is that of an edge of 256 of its cells, by their longer side. */
trn_status trn_zoom_field(trn_context *context, const trn_zoom *zoom, trn_zoom_view view,
                          const int32_t resolution[2], trn_field *field);

/* F64: a unit vector for each sample of a map. TRN_OUT_OF_RANGE for a frame that no map could have. */
trn_status trn_zoom_directions(trn_context *context, trn_zoom_frame frame, trn_array *directions);

/* F32, four for each sample of a map: the gradient of the ground, a vector that points uphill and is as long
 * as the slope; and how rugged the ground is, from 0 on plains to 1 in high mountains. */
trn_status trn_zoom_slopes(trn_context *context, const trn_zoom *zoom, trn_zoom_frame frame,
                           trn_array *slopes);

#endif
