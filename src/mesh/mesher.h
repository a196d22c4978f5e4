/* The inside of a mesher. */
#ifndef TERRANE_MESH_MESHER_H
#define TERRANE_MESH_MESHER_H

#include "query/ground.h"
#include "terrane/mesher.h"

/* What has been found out about a chunk since it last changed. */
typedef struct trn_chunk_survey {
  double revision;
  bool has_range, has_hash;
  float low, high;  /* normalised, of the samples that are no holes; `low` is the greater if there are none */
  double holes;     /* as in `trn_chunk_shape` */
  int32_t measured; /* how many of its errors are known */
} trn_chunk_survey;

struct trn_mesher {
  const trn_ground *ground;
  trn_grid grid;
  double centre[2]; /* of the field, in the terrain's space */
  int32_t chunk_res, counts[2], levels;
  trn_chunk_survey *surveys; /* row by row */
  double *errors;            /* for each chunk, `levels` places for the metres of levels 1, 2 and so on */
  float *lent;               /* the storage of the latest mesh */
  size_t lent_length;
};

/* A group's samples. */
trn_status trn_mesher_find(trn_context *context, const trn_mesher *mesher, trn_chunk_group group,
                           trn_rect *rect);

/* A chunk's survey, whose `holes` this brings up to date, and its samples. The chunk must exist. */
trn_chunk_survey *trn_mesher_survey(trn_mesher *mesher, int32_t x, int32_t z, trn_rect *rect);

/* A rect of the ground where it lies. It has `holes` only if there are any in the rect. */
trn_view trn_mesher_view(const trn_mesher *mesher, trn_rect rect);

#endif
