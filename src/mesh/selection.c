/* A mesher's choice of chunks and levels for a camera.
 *
 * A group of 2^k x 2^k chunks is drawn as one once all of them allow level k, so it never has more vertices
 * than a chunk at level 0. While the finest of them morphs into level k, the others' levels are pulled
 * towards its own. So they all show the group's surface when it takes their place. */
#include "base/simd.h"
#include "mesh/lattice.h"
#include "mesh/mesher.h"
#include "terrane/ground_maps.h"

enum {
  /* With no more chunks than this, draw calls are too few to be worth a group's extra triangles. */
  FEW_CHUNKS = 64,
  /* Along a group's side. Its maps may have a texel for each. */
  MOST_GROUP_CELLS = 512,
};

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

/* What a chunk needs, or the most that any of a group's does. */
typedef struct need {
  bool is_seen;
  double level;
  int32_t map_level;
} need;

static const need NO_GROUND = {false, INFINITY, INT32_MAX};

/* One of the largest groups. */
typedef struct block {
  trn_chunk_group group;
  need needs[TRN_MOST_GROUP_SIDE][TRN_MOST_GROUP_SIDE]; /* by z and x */
  trn_selected_chunk *next;                             /* where its choice goes */
} block;

/* A group's lattice must be that of its chunks at every level. */
static int32_t largest_side(const trn_mesher *mesher) {
  int32_t cells = mesher->chunk_res - 1, side = TRN_MOST_GROUP_SIDE;
  if (mesher->counts[TRN_X] * mesher->counts[TRN_Z] <= FEW_CHUNKS || cells % (1 << (mesher->levels - 1)))
    return 1;
  while (side > 1 && side * cells > MOST_GROUP_CELLS) side /= 2;
  return side;
}

static bool exists(const trn_mesher *mesher, int32_t x, int32_t z) {
  return x < mesher->counts[TRN_X] && z < mesher->counts[TRN_Z];
}

/* Whether any of the block is in view. */
static bool look_at(trn_mesher *mesher, const trn_camera *camera, block *own) {
  bool is_seen = false;
  for (int32_t i = 0, side = own->group.side; i < side * side; i++) {
    int32_t x = own->group.chunk[TRN_X] + i % side, z = own->group.chunk[TRN_Z] + i / side;
    need *found = &own->needs[i / side][i % side];
    *found = NO_GROUND;
    if (!exists(mesher, x, z)) continue;
    trn_rect rect;
    trn_chunk_survey *survey = trn_mesher_survey(mesher, x, z, &rect);
    trn_box box = box_of(mesher, rect, survey);
    is_seen |= found->is_seen = trn_camera_sees(camera, &box);
  }
  return is_seen;
}

/* Of the chunks that are out of view too, so that turning the camera changes nothing. */
static trn_status find_levels(trn_context *context, trn_mesher *mesher, const trn_camera *camera,
                              block *own) {
  const trn_viewer *viewer = &camera->viewer;
  const double *scale = camera->scale, spread = trn_viewer_spread(viewer);
  double cell = trn_greater(trn_grid_step(&mesher->grid, TRN_X) * scale[0],
                            trn_grid_step(&mesher->grid, TRN_Z) * scale[2]);
  for (int32_t i = 0, side = own->group.side; i < side * side; i++) {
    int32_t x = own->group.chunk[TRN_X] + i % side, z = own->group.chunk[TRN_Z] + i / side;
    if (!exists(mesher, x, z)) continue;
    trn_rect rect;
    trn_chunk_survey *survey = trn_mesher_survey(mesher, x, z, &rect);
    if (survey->low > survey->high) continue;
    trn_box box = box_of(mesher, rect, survey);
    need *found = &own->needs[i / side][i % side];
    double tolerance =
        viewer->span > 0 ? viewer->error_share * viewer->span : spread * trn_camera_distance(camera, &box);
    TRN_TRY(
        choose_level(context, mesher, rect, survey, cell / scale[1], tolerance / scale[1], &found->level));
    found->map_level = trn_ground_maps_level(camera, &box, cell, mesher->levels);
  }
  return TRN_OK;
}

static need need_of(const block *own, trn_chunk_group group) {
  int32_t x = group.chunk[TRN_X] - own->group.chunk[TRN_X], z = group.chunk[TRN_Z] - own->group.chunk[TRN_Z];
  need most = NO_GROUND;
  for (int32_t i = 0; i < group.side * group.side; i++) {
    const need *each = &own->needs[z + i / group.side][x + i % group.side];
    most = (need){most.is_seen || each->is_seen, trn_lesser(most.level, each->level),
                  trn_min(most.map_level, each->map_level)};
  }
  return most;
}

/* Adds a group, or else its quarters. `pull` is how far its level has moved to `outer_level`. */
// NOLINTNEXTLINE(misc-no-recursion): it is at most three deep
static void add_group(block *own, trn_chunk_group group, double outer_level, double pull) {
  need most = need_of(own, group);
  int32_t half = group.side / 2, joins_at = trn_floor_log2((uint32_t)group.side);
  if (!most.is_seen) return;
  if (most.level >= joins_at) {
    *own->next++ =
        (trn_selected_chunk){group, most.level + (outer_level - most.level) * pull, most.map_level};
    return;
  }
  for (int32_t i = 0; i < 4; i++) {
    trn_chunk_group quarter = {{group.chunk[TRN_X] + i % 2 * half, group.chunk[TRN_Z] + i / 2 * half}, half};
    add_group(own, quarter, most.level, trn_greater(most.level - (joins_at - 1), 0));
  }
}

trn_status trn_mesher_select(trn_context *context, trn_mesher *mesher, const trn_camera *camera,
                             bool in_groups, trn_selected_chunk **selected, size_t *count) {
  const int32_t *counts = mesher->counts, side = in_groups ? largest_side(mesher) : 1;
  TRN_TRY(TRN_SCRATCH(context, *selected, (size_t)(counts[TRN_X] * counts[TRN_Z])));
  block own = {.next = *selected};
  for (int32_t z = 0; z < counts[TRN_Z]; z += side) {
    for (int32_t x = 0; x < counts[TRN_X]; x += side) {
      own.group = (trn_chunk_group){{x, z}, side};
      if (!look_at(mesher, camera, &own)) continue;
      TRN_TRY(find_levels(context, mesher, camera, &own));
      add_group(&own, own.group, 0, 0);
    }
  }
  *count = (size_t)(own.next - *selected);
  return TRN_OK;
}
