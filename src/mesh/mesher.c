/* What a mesher knows of its chunks, and its choice of them for a camera. */
#include "mesh/mesher.h"

#include "base/simd.h"
#include "field/footprint.h"
#include "mesh/lattice.h"
#include "terrane/ground_maps.h"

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

/* FNV-1a, cut to what a float64 holds, and never 0. */
TRN_KERNEL double hash_holes(const trn_view *view) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t row = 0; row < trn_rect_rows(view->rect); row++) {
    const uint8_t *holes = view->holes + row * view->stride;
    for (size_t i = 0; i < trn_rect_width(view->rect); i++) hash = (hash ^ (holes[i] != 0)) * 0x100000001b3U;
  }
  return (double)(hash >> 12) + 1;
}

trn_status trn_mesher_find(trn_context *context, trn_mesher *mesher, const int32_t chunk[2], trn_rect *rect,
                           trn_chunk_survey **survey) {
  TRN_TRY(trn_chunk_rect(context, mesher->grid.resolution,
                         (trn_chunk){chunk[TRN_X], chunk[TRN_Z], mesher->chunk_res}, rect));
  trn_chunk_survey *own = *survey = &mesher->surveys[chunk[TRN_Z] * mesher->counts[TRN_X] + chunk[TRN_X]];
  if (own->has_hash) return TRN_OK;
  trn_view view = trn_mesher_view(mesher, *rect);
  own->holes = view.holes ? hash_holes(&view) : 0;
  own->has_hash = true;
  return TRN_OK;
}

trn_status trn_mesher_shape(trn_context *context, trn_mesher *mesher, const int32_t chunk[2], int32_t level,
                            trn_chunk_shape *shape) {
  trn_rect rect;
  trn_chunk_survey *survey;
  TRN_TRY(trn_mesher_find(context, mesher, chunk, &rect, &survey));
  TRN_TRY(trn_level_check(context, level));
  *shape = (trn_chunk_shape){
      {trn_divide_up(rect.x1 - rect.x0, 1 << level) + 1, trn_divide_up(rect.z1 - rect.z0, 1 << level) + 1},
      survey->holes,
      survey->revision};
  return TRN_OK;
}

TRN_KERNEL void find_range(const trn_view *view, trn_chunk_survey *survey) {
  v128 low = v_f32(INFINITY), high = v_f32(-INFINITY);
  size_t width = trn_rect_width(view->rect);
  for (size_t row = 0; row < trn_rect_rows(view->rect); row++) {
    const float *heights = view->heights + row * view->stride;
    size_t i = 0;
    for (; !view->holes && i + 4 <= width; i += 4) {
      low = v_min_f32(low, v_load(heights + i));
      high = v_max_f32(high, v_load(heights + i));
    }
    for (; i < width; i++) {
      if (view->holes && view->holes[row * view->stride + i]) continue;
      low = v_min_f32(low, v_f32(heights[i]));
      high = v_max_f32(high, v_f32(heights[i]));
    }
  }
  survey->low = v_least_f32(low);
  survey->high = v_greatest_f32(high);
  survey->has_range = true;
}

/* Round the samples. What shows of a skirt lies within it too. */
static trn_box box_of(const trn_mesher *mesher, trn_rect rect, trn_chunk_survey *survey) {
  if (!survey->has_range) {
    trn_view view = trn_mesher_view(mesher, rect);
    find_range(&view, survey);
  }
  const trn_grid *grid = &mesher->grid;
  return (trn_box){{mesher->centre[TRN_X] + trn_grid_to_local(grid, TRN_X, rect.x0),
                    grid->base + survey->low * grid->height,
                    mesher->centre[TRN_Z] + trn_grid_to_local(grid, TRN_Z, rect.z0)},
                   {mesher->centre[TRN_X] + trn_grid_to_local(grid, TRN_X, rect.x1),
                    grid->base + survey->high * grid->height,
                    mesher->centre[TRN_Z] + trn_grid_to_local(grid, TRN_Z, rect.z1)}};
}

/* `cell` and `tolerance` are in the terrain's own metres of height. A level is measured only once the errors
 * that are known no longer rule it out, so sculpting under the camera measures none. */
static trn_status choose_level(trn_context *context, trn_mesher *mesher, trn_rect rect,
                               trn_chunk_survey *survey, double cell, double tolerance, double *level) {
  size_t count = (size_t)mesher->levels - 1;
  double *errors = mesher->errors + (survey - mesher->surveys) * mesher->levels;
  memset(errors + survey->measured, 0, (count - (size_t)survey->measured) * sizeof *errors);
  for (;; survey->measured++) {
    *level = trn_lod_level(errors, count, cell, survey->holes != 0, tolerance);
    if (*level <= survey->measured) return TRN_OK;
    trn_view view = trn_mesher_view(mesher, rect);
    TRN_TRY(trn_view_lod_error(context, &view, survey->measured + 1, &errors[survey->measured]));
  }
}

trn_status trn_mesher_select(trn_context *context, trn_mesher *mesher, const trn_camera *camera,
                             trn_selected_chunk **selected, size_t *count) {
  const trn_viewer *viewer = &camera->viewer;
  const double *scale = camera->scale, spread = trn_viewer_spread(viewer);
  double cell = trn_greater(trn_grid_step(&mesher->grid, TRN_X) * scale[0],
                            trn_grid_step(&mesher->grid, TRN_Z) * scale[2]);
  int32_t columns = mesher->counts[TRN_X], chunks = columns * mesher->counts[TRN_Z];
  TRN_TRY(TRN_SCRATCH(context, *selected, (size_t)chunks));
  *count = 0;
  for (int32_t i = 0; i < chunks; i++) {
    trn_selected_chunk own = {{i % columns, i / columns}};
    trn_rect rect;
    trn_chunk_survey *survey;
    TRN_TRY(trn_mesher_find(context, mesher, own.chunk, &rect, &survey));
    trn_box box = box_of(mesher, rect, survey);
    if (!trn_camera_sees(camera, &box)) continue;
    double tolerance =
        viewer->span > 0 ? viewer->error_share * viewer->span : spread * trn_camera_distance(camera, &box);
    TRN_TRY(choose_level(context, mesher, rect, survey, cell / scale[1], tolerance / scale[1], &own.level));
    own.map_level = trn_ground_maps_level(camera, &box, cell, mesher->levels);
    (*selected)[(*count)++] = own;
  }
  return TRN_OK;
}
