/* A camera, and what it shows of things that are bounded by boxes. */
#ifndef TERRANE_CAMERA_H
#define TERRANE_CAMERA_H

#include "terrane/context.h"

typedef struct trn_viewer {
  double position[3]; /* metres, in the terrain's space */
  double fov;         /* degrees from the bottom of the view to its top */
  double span;        /* the same in world metres, for an orthographic view; otherwise 0 */
  double error_share; /* the error that is allowed, as a share of the view's height */
} trn_viewer;

/* The metres that span the allowed error at a distance of one metre; 0 if the view is orthographic. */
double trn_viewer_spread(const trn_viewer *viewer);

typedef struct trn_camera {
  trn_viewer viewer;
  double scale[3]; /* the world lengths of the terrain's axes, each above 0 */
  /* Column-major 4 x 4 matrices from the terrain's space to clip space. What any of them shows is in view;
   * with none, everything is. Depth may run from -1 or from 0 to 1, or be reversed. */
  const double *matrices;
  size_t matrix_count;
} trn_camera;

typedef struct trn_box {
  double min[3], max[3];
} trn_box;

/* False only if no point of the box is in view. A box whose `min` exceeds its `max` has no points. */
bool trn_camera_sees(const trn_camera *camera, const trn_box *box);

/* World metres from the camera to the nearest point of a box. */
double trn_camera_distance(const trn_camera *camera, const trn_box *box);

/* The distance, in the terrain's metres, that everything is taken to have in an orthographic view: that from
 * which a view of 60 degrees shows as much. It is 0 for a perspective view. */
double trn_camera_fixed_distance(const trn_camera *camera);

/* For each box of `boxes` (F64, 6 a box), the share of the instances in it to draw, as a new F64 array: 0 out
 * of view, and otherwise 1. With a `fade` above 0 it falls smoothly to a quarter at that many of the
 * terrain's metres, and to a sixteenth at twice as many. */
trn_status trn_camera_shares(trn_context *context, const trn_camera *camera, trn_array boxes, double fade,
                             trn_array *shares);

#endif
