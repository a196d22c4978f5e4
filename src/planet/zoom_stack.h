/* The state of a zoom. */
#ifndef TERRANE_PLANET_ZOOM_STACK_H
#define TERRANE_PLANET_ZOOM_STACK_H

#include "planet/zoom_sheet.h"

/* A map of the view. One that `max_maps` leaves no room for keeps its place and weight, and has no samples.
 */
typedef struct trn_zoom_slot {
  trn_zoom_map map;
  bool listed;      /* by the latest update */
  trn_sheet *sheet; /* saves work, and changes no result; may be NULL */
} trn_zoom_slot;

struct trn_zoom {
  trn_zoom_world world;
  int32_t max_maps, count;
  double edge, last_id;
  trn_zoom_slot *slots; /* by level, and the older first */
};

/* How far a level is blended in, at a view's edge. */
double trn_zoom_level_weight(const trn_zoom *zoom, int32_t level, double edge);

/* Checks a place, and gives the directions east, south and up there. */
trn_status trn_zoom_axes(trn_context *context, double lon, double lat, double axes[3][3]);
trn_status trn_zoom_check_edge(trn_context *context, const trn_zoom *zoom, double edge);

/* Between unit vectors, in a straight line. */
double trn_zoom_chord(const double a[3], const double b[3]);

/* Makes the sheet under a map, and the map's `base` and `heights`. */
trn_status trn_zoom_slot_fill(trn_context *context, const trn_zoom *zoom, trn_zoom_slot *slot);

#endif
