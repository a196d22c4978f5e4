/* What a mesher knows of its chunks. */
#include "mesh/mesher.h"

#include "field/footprint.h"
#include "mesh/lattice.h"

/* Cells along a side of the coarsest level. Below this, a draw call costs more than its triangles. */
enum { FEWEST_CELLS = 4 };

static trn_status furnish(trn_context *context, trn_mesher *mesher) {
  const int32_t *resolution = mesher->grid.resolution;
  TRN_TRY(trn_chunk_counts(context, resolution, mesher->chunk_res, mesher->counts));
  int32_t cells = trn_min(mesher->chunk_res, trn_max(resolution[TRN_X], resolution[TRN_Z])) - 1;
  mesher->levels = trn_floor_log2((uint32_t)(cells / FEWEST_CELLS) | 1) + 1;
  size_t chunks = (size_t)mesher->counts[TRN_X] * (size_t)mesher->counts[TRN_Z];
  TRN_TRY(trn_allocate(context, chunks, sizeof *mesher->surveys, &mesher->surveys));
  memset(mesher->surveys, 0, chunks * sizeof *mesher->surveys);
  return trn_allocate(context, chunks, (size_t)mesher->levels * sizeof(double), &mesher->errors);
}

trn_status trn_mesher_create(trn_context *context, const trn_ground *ground, const trn_field *field,
                             trn_mesher **mesher) {
  TRN_TRY(trn_field_check(context, field));
  if (memcmp(ground->view.grid.resolution, field->grid.resolution, sizeof field->grid.resolution) != 0)
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "The field must have the ground's resolution.");
  trn_mesher *made;
  TRN_TRY(trn_allocate(context, 1, sizeof *made, &made));
  *made = (trn_mesher){ground, field->grid,
                       .chunk_res = field->chunk_res ? field->chunk_res : TRN_DEFAULT_CHUNK_RES};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
    made->centre[axis] = trn_field_origin(field, axis) + field->grid.size[axis] / 2;
  trn_status status = furnish(context, made);
  if (status != TRN_OK) trn_mesher_destroy(context, made);
  *mesher = status == TRN_OK ? made : NULL;
  return status;
}

void trn_mesher_destroy(trn_context *context, trn_mesher *mesher) {
  if (!mesher) return;
  void *parts[] = {mesher->surveys, mesher->errors, mesher->lent, mesher};
  for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) trn_release(context, parts[i]);
}

int32_t trn_mesher_levels(const trn_mesher *mesher) {
  return mesher->levels;
}

/* Normals read one sample beyond a chunk. */
void trn_mesher_invalidate(trn_mesher *mesher, trn_rect rect, double revision) {
  trn_rect chunks =
      trn_chunks_holding(trn_rect_grow(rect, mesher->grid.resolution, 1), mesher->chunk_res, mesher->counts);
  for (int32_t z = chunks.z0; z <= chunks.z1; z++) {
    for (int32_t x = chunks.x0; x <= chunks.x1; x++)
      mesher->surveys[z * mesher->counts[TRN_X] + x] = (trn_chunk_survey){revision};
  }
}

trn_view trn_mesher_view(const trn_mesher *mesher, trn_rect rect) {
  const trn_view *whole = &mesher->ground->view;
  size_t start = trn_view_index(whole, rect.x0, rect.z0);
  trn_view view = {mesher->grid, rect, whole->stride, whole->heights + start};
  for (size_t row = 0; whole->holes && !view.holes && row < trn_rect_rows(rect); row++) {
    if (trn_any_nonzero(whole->holes + start + row * whole->stride, trn_rect_width(rect)))
      view.holes = whole->holes + start;
  }
  return view;
}

static const uint64_t FNV_PRIME = 0x100000001b3U;

/* FNV-1a, cut to what a float64 holds, and never 0. */
TRN_KERNEL double hash_holes(const trn_view *view) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t row = 0; row < trn_rect_rows(view->rect); row++) {
    const uint8_t *holes = view->holes + row * view->stride;
    for (size_t i = 0; i < trn_rect_width(view->rect); i++) hash = (hash ^ (holes[i] != 0)) * FNV_PRIME;
  }
  return (double)(hash >> 12) + 1;
}

static trn_rect rect_of(const trn_mesher *mesher, int32_t x, int32_t z, int32_t side) {
  int32_t cells = mesher->chunk_res - 1;
  return (trn_rect){x * cells, z * cells, trn_min((x + side) * cells, mesher->grid.resolution[TRN_X] - 1),
                    trn_min((z + side) * cells, mesher->grid.resolution[TRN_Z] - 1)};
}

trn_status trn_mesher_find(trn_context *context, const trn_mesher *mesher, trn_chunk_group group,
                           trn_rect *rect) {
  trn_chunk first = {group.chunk[TRN_X], group.chunk[TRN_Z], mesher->chunk_res};
  TRN_TRY(trn_chunk_rect(context, mesher->grid.resolution, first, rect));
  if (group.side < 1 || group.side > TRN_MOST_GROUP_SIDE) {
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "group", "must be from 1 to %d, but is %d.",
                      TRN_MOST_GROUP_SIDE, group.side);
  }
  *rect = rect_of(mesher, first.x, first.z, group.side);
  return TRN_OK;
}

trn_chunk_survey *trn_mesher_survey(trn_mesher *mesher, int32_t x, int32_t z, trn_rect *rect) {
  trn_chunk_survey *own = &mesher->surveys[z * mesher->counts[TRN_X] + x];
  *rect = rect_of(mesher, x, z, 1);
  if (own->has_hash) return own;
  trn_view view = trn_mesher_view(mesher, *rect);
  own->holes = view.holes ? hash_holes(&view) : 0;
  own->has_hash = true;
  return own;
}

trn_status trn_mesher_shape(trn_context *context, trn_mesher *mesher, trn_chunk_group group, int32_t level,
                            trn_chunk_shape *shape) {
  trn_rect rect;
  TRN_TRY(trn_mesher_find(context, mesher, group, &rect));
  TRN_TRY(trn_level_check(context, level));
  *shape = (trn_chunk_shape){
      {trn_divide_up(rect.x1 - rect.x0, 1 << level) + 1, trn_divide_up(rect.z1 - rect.z0, 1 << level) + 1}};
  uint64_t hash = 0;
  for (int32_t i = 0; i < group.side * group.side; i++) {
    int32_t x = group.chunk[TRN_X] + i % group.side, z = group.chunk[TRN_Z] + i / group.side;
    if (x >= mesher->counts[TRN_X] || z >= mesher->counts[TRN_Z]) continue;
    const trn_chunk_survey *survey = trn_mesher_survey(mesher, x, z, &rect);
    hash = (hash ^ (uint64_t)survey->holes) * FNV_PRIME;
    shape->revision = trn_greater(survey->revision, shape->revision);
  }
  shape->holes = hash ? (double)(hash >> 12) + 1 : 0;
  return TRN_OK;
}
