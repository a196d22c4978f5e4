/* An instance as a transform. */
#ifndef TERRANE_ASSET_POSE_H
#define TERRANE_ASSET_POSE_H

#include "asset/layer.h"
#include "terrane/bake.h"

typedef struct trn_pose {
  double position[3], scale, tint[3];
  double quaternion[4]; /* x, y, z, w */
  double axes[3][3];    /* where the rotation takes +X, +Y and +Z */
} trn_pose;

/* The record must be finite. A tilt longer than 1 lays the instance flat in that direction. */
trn_pose trn_pose_of(const double record[TRN_INSTANCE_STRIDE]);

/* TRN_INVALID_ARGUMENT unless every number is usable and the scale is not negative. */
trn_status trn_record_check(trn_context *context, const double record[TRN_INSTANCE_STRIDE], size_t index);

/* A selection's instances, ready to be posed. */
typedef struct trn_selected {
  trn_grid grid;
  double origin[2];
  trn_instances all; /* of the chunk */
  size_t stride, count;
  const double *positions; /* if not NULL, 3 an instance, relative to the origin, in place of `all.pos` */
} trn_selected;

trn_status trn_select(trn_context *context, const trn_selection *selection, trn_selected *selected);
/* Relative to the chunk's origin. `index` is below `count`. */
trn_pose trn_selected_pose(const trn_selected *selected, size_t index);

/* `trn_chunk_instancing` and `trn_bake_colliders` for instances that have been selected. */
trn_status trn_selected_instancing(trn_context *context, trn_mesh proto, const trn_selected *selected,
                                   trn_instancing *instancing);
trn_status trn_selected_colliders(trn_context *context, const trn_collider *colliders,
                                  const trn_selected *selected, size_t count, trn_mesh *mesh);

#endif
