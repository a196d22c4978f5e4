/* Placing, moving and removing one instance by its id.
 *
 * A placing says where an instance is to be, wherever it is now. Each copy of the terrain looks that up in
 * its own moves, and so takes it from where another editor may just have put it. */
#ifndef TERRANE_PLACING_H
#define TERRANE_PLACING_H

#include "terrane/delta.h"
#include "terrane/instances.h"

typedef struct trn_placing {
  trn_instance_id id;
  trn_array items; /* the instance going, as its author saw it, and then coming; either may be missing */
  bool backward;   /* as in a delta */
  bool forgets;    /* whether it is to have no move listed, if it ends where it first stood or nowhere */
} trn_placing;

/* What a user asks of an instance. Lengths are the metres of a brush. NaN leaves a value as it is. */
#define TRN_INSTANCE_SETTINGS(X)                                                                             \
  X(double, x, "x")                                                                                          \
  X(double, z, "z")                                                                                          \
  X(double, y, "y")                                                                                          \
  X(double, offset, "offset")                                                                                \
  X(double, scale, "scale")                                                                                  \
  X(double, yaw, "yaw")                                                                                      \
  X(double, align, "align")
#define TRN_INSTANCE_MEMBER(type, member, option) type member;

typedef struct trn_instance_fields {
  TRN_INSTANCE_SETTINGS(TRN_INSTANCE_MEMBER)
  double color[3], tilt[2];
} trn_instance_fields;

/* These two take an asset, or a window of a world that holds the cell in question. `layer` is an index. */

/* Sets the `items` of a placing that has its id to those that remove the instance. TRN_OUT_OF_RANGE if it is
 * not there. */
trn_status trn_placing_take(trn_context *context, const trn_edit_target *target, size_t layer,
                            trn_placing *placing);
/* Makes such a placing one that moves the instance, or leaves it no `items` if nothing would change. One that
 * has none gets a new instance, and the rest of its id but for `id.layer`. `cell` becomes the asset's or the
 * world's cell that is to hold it. If another instance is just like it, its tint is changed unseen. */
trn_status trn_placing_put(trn_context *context, const trn_edit_target *target, size_t layer,
                           const trn_instance_fields *fields, trn_placing *placing, int32_t cell[2]);

/* What a placing comes to on one copy. */
typedef struct trn_resolution {
  trn_array goes, comes;   /* the items of two deltas, to be applied in that order; each is optional */
  trn_array before, after; /* U8: the instance's `trn_move`, if it has one */
} trn_resolution;

/* An asset's frame is all zero. */
trn_status trn_placing_resolve(trn_context *context, const trn_frame *frame, trn_array moves,
                               const trn_placing *placing, trn_resolution *resolution);

#endif
