/* Telling stored instances apart: their ids, and finding them in an area, along a ray or at a point.
 *
 * An instance's id is the identity that it first had, so it takes no room until the instance is moved. A
 * terrain's `instance_moves` then say where it is now. They are a U8 array of `trn_move`, sorted by the bytes
 * of their ids. A move stays listed when its instance goes, so one that comes back has its id again.
 *
 * Positions are metres: local ones on an asset, and the world's on a world. Lists are working memory. */
#ifndef TERRANE_INSTANCES_H
#define TERRANE_INSTANCES_H

#include "terrane/asset.h"
#include "terrane/query.h"

enum { TRN_MAX_MOVES = 1 << 22 };

/* What tells a layer's instances apart. Those that are the same in all of it count as one. */
typedef struct trn_identity {
  double x, z; /* 0 to 65535 across an asset, or across a world's first terrain */
  uint8_t attr[TRN_ATTR_STRIDE];
} trn_identity;

typedef struct trn_instance_id {
  uint32_t layer;      /* a hash of its layer's name */
  uint32_t generation; /* how many had this first identity before it, and were moved away */
  trn_identity first;
} trn_instance_id;

typedef struct trn_move {
  trn_instance_id id;
  trn_identity now; /* its x is infinite once it has been removed by its id */
} trn_move;

/* The moves with one listed as given, or else without the one of that id. With none left there is no array.
 * TRN_LIMIT_EXCEEDED past TRN_MAX_MOVES. */
trn_status trn_moves_put(trn_context *context, trn_array moves, const trn_instance_id *id,
                         const trn_move *move, trn_array *fresh);
/* The identity that an instance has if it exists, with an infinite x if it is known not to. */
trn_status trn_moves_locate(trn_context *context, trn_array moves, const trn_instance_id *id,
                            trn_identity *now);

/* One layer's instances on an asset, or on a tile of a world. A tile's `pos` is F64, and it has no runs. */
typedef struct trn_stand {
  trn_layer layer;
  trn_array runs;
  uint32_t label;   /* as in an id */
  bool is_measured; /* whether the bounds of `layer.proto` are set */
} trn_stand;

typedef struct trn_stands {
  const trn_field *field; /* NULL for a world */
  /* Along x, y and z, a position is `low + code / top * extent`. */
  double low[3], extent[3], top[3];
  trn_array moves;
  const trn_stand *each;
  size_t count;
} trn_stands;

typedef struct trn_found {
  size_t stand;
  trn_identity identity;
  trn_instance_id id;
  double record[TRN_INSTANCE_STRIDE];
} trn_found;

/* Those whose feet are in a box of x0, z0, x1 and z1, edges included, and within `radius` of its centre. They
 * come by stand, and then by z and x. */
trn_status trn_stands_find(trn_context *context, const trn_stands *stands, const double box[4], double radius,
                           trn_found **found, size_t *count);

typedef struct trn_strike {
  bool struck;
  trn_found instance;
  double distance;
  double normal[3]; /* of unit length, towards the ray's origin */
  size_t triangle;  /* of the prototype */
} trn_strike;

/* The nearest hit on the triangles of the instances' prototypes, from either side. `direction` must be finite
 * and not zero, and distances count its length as 1. */
trn_status trn_stands_raycast(trn_context *context, const trn_stands *stands, const double origin[3],
                              const double direction[3], double max_distance, trn_strike *strike);
/* The same for a ray in the world space of a query, in which the stands' asset is terrain `index`. */
trn_status trn_query_strike(trn_context *context, const trn_query *query, size_t index,
                            const trn_stands *stands, const double origin[3], const double direction[3],
                            double max_distance, trn_strike *strike);

/* Of the collision proxies that hold a point or come `within` so many metres of it, the one whose surface is
 * nearest. Only `struck` and `instance` are set. */
trn_status trn_stands_touch(trn_context *context, const trn_stands *stands, const double point[3],
                            double within, trn_strike *strike);

#endif
