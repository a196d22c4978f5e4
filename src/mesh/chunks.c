/* Where chunks lie. */
#include "mesh/lattice.h"

int32_t trn_default_chunk_res(const int32_t resolution[2]) {
  const int32_t cells = TRN_DEFAULT_CHUNK_RES - 1;
  bool tiles = (resolution[TRN_X] - 1) % cells == 0 && (resolution[TRN_Z] - 1) % cells == 0;
  return tiles ? TRN_DEFAULT_CHUNK_RES : trn_max(resolution[TRN_X], resolution[TRN_Z]);
}

int32_t trn_field_chunk_res(const trn_field *field) {
  return field->chunk_res ? field->chunk_res : trn_default_chunk_res(field->grid.resolution);
}

trn_status trn_chunk_counts(trn_context *context, const int32_t resolution[2], int32_t chunk_res,
                            int32_t counts[2]) {
  TRN_TRY(trn_resolution_check(context, resolution));
  TRN_TRY(trn_chunk_res_check(context, chunk_res));
  for (int axis = 0; axis < 2; axis++) counts[axis] = trn_divide_up(resolution[axis] - 1, chunk_res - 1);
  return TRN_OK;
}

trn_status trn_chunk_rect(trn_context *context, const int32_t resolution[2], trn_chunk chunk,
                          trn_rect *rect) {
  int32_t counts[2];
  TRN_TRY(trn_chunk_counts(context, resolution, chunk.res, counts));
  if (!trn_rect_is_valid((trn_rect){chunk.x, chunk.z, chunk.x, chunk.z}, counts)) {
    return TRN_FAIL(context, TRN_OUT_OF_RANGE,
                    "With chunkRes %d the chunk must be within (0..%d, 0..%d), but is (%d, %d).", chunk.res,
                    counts[TRN_X] - 1, counts[TRN_Z] - 1, chunk.x, chunk.z);
  }
  int32_t cells = chunk.res - 1;
  *rect = (trn_rect){chunk.x * cells, chunk.z * cells, trn_min((chunk.x + 1) * cells, resolution[TRN_X] - 1),
                     trn_min((chunk.z + 1) * cells, resolution[TRN_Z] - 1)};
  return TRN_OK;
}

trn_status trn_chunk_origin(trn_context *context, const trn_grid *grid, trn_chunk chunk, double origin[2]) {
  trn_rect rect;
  TRN_TRY(trn_grid_check(context, grid));
  TRN_TRY(trn_chunk_rect(context, grid->resolution, chunk, &rect));
  origin[TRN_X] = trn_grid_to_local(grid, TRN_X, (rect.x0 + rect.x1) / 2.0);
  origin[TRN_Z] = trn_grid_to_local(grid, TRN_Z, (rect.z0 + rect.z1) / 2.0);
  return TRN_OK;
}

trn_status trn_chunk_size(trn_context *context, const trn_grid *grid, int32_t chunk_res, double size[2]) {
  trn_rect first;
  TRN_TRY(trn_grid_check(context, grid));
  TRN_TRY(trn_chunk_rect(context, grid->resolution, (trn_chunk){0, 0, chunk_res}, &first));
  size[TRN_X] = first.x1 * trn_grid_step(grid, TRN_X);
  size[TRN_Z] = first.z1 * trn_grid_step(grid, TRN_Z);
  return TRN_OK;
}

trn_status trn_chunk_at(trn_context *context, const trn_grid *grid, int32_t chunk_res, double x, double z,
                        trn_chunk *chunk) {
  TRN_TRY(trn_grid_check(context, grid));
  TRN_TRY(trn_chunk_res_check(context, chunk_res));
  trn_cell_point cell =
      trn_cell_point_at(grid, trn_local_to_grid(grid, TRN_X, x), trn_local_to_grid(grid, TRN_Z, z));
  *chunk = (trn_chunk){cell.x / (chunk_res - 1), cell.z / (chunk_res - 1), chunk_res};
  return TRN_OK;
}

trn_rect trn_chunks_holding(trn_rect rect, int32_t chunk_res, const int32_t counts[2]) {
  if (trn_rect_is_empty(rect)) return rect;
  int32_t cells = chunk_res - 1;
  return (trn_rect){trn_max(rect.x0 - 1, 0) / cells, trn_max(rect.z0 - 1, 0) / cells,
                    trn_min(rect.x1 / cells, counts[TRN_X] - 1), trn_min(rect.z1 / cells, counts[TRN_Z] - 1)};
}

trn_status trn_chunks_touching(trn_context *context, const int32_t resolution[2], int32_t chunk_res,
                               trn_rect rect, trn_rect *chunks) {
  int32_t counts[2];
  TRN_TRY(trn_chunk_counts(context, resolution, chunk_res, counts));
  *chunks = trn_chunks_holding(trn_rect_grow(rect, resolution, 0), chunk_res, counts);
  return TRN_OK;
}
