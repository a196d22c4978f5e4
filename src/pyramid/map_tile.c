/* A pyramid's tiles in the core's memory, and the heights between their samples. */
#include "field/view.h"
#include "image/name.h"
#include "pyramid/swatch.h"
#include "terrane/mercator.h"

struct trn_map_tile {
  int32_t side, cells;
  double base, height;
  float heights[]; /* NaN in a hole */
};

enum { MIDDLE = 4 };

trn_status trn_map_tile_create(trn_context *context, const trn_field *field, trn_map_tile **tile,
                               int32_t *cells) {
  TRN_TRY(trn_field_check(context, field));
  int32_t side = field->grid.resolution[TRN_X];
  if (side != field->grid.resolution[TRN_Z]) {
    return TRN_FAIL(context, TRN_PYRAMID_INVALID, "A map tile must be square, but this one is %d x %d.", side,
                    field->grid.resolution[TRN_Z]);
  }
  size_t count = field->heights.length;
  uint8_t *holes = NULL;
  if (field->holes.handle) TRN_TRY(trn_array_load(context, field->holes, &holes));
  TRN_TRY(trn_allocate(context, 1, sizeof **tile + count * sizeof(float), tile));
  *cells = trn_map_tile_cells(side);
  **tile = (trn_map_tile){side, *cells, field->grid.base, field->grid.height};
  trn_array_read(context, field->heights, 0, count, (*tile)->heights);
  for (size_t i = 0; holes && i < count; i++) {
    if (holes[i]) (*tile)->heights[i] = NAN;
  }
  return TRN_OK;
}

void trn_map_tile_destroy(trn_context *context, trn_map_tile *tile) {
  trn_release(context, tile);
}

int32_t trn_map_block_side(const trn_map_block *block) {
  return block->tiles[MIDDLE]->side;
}

/* Metres at a sample of the middle tile's grid, which may lie beyond it. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each axis. */
static double sample_beyond(trn_map_block *block, int32_t x, int32_t y) {
  const trn_map_tile *own = block->tiles[MIDDLE];
  int32_t side = own->side, east = (x >= side) - (x < 0), south = (y >= side) - (y < 0);
  int32_t index = MIDDLE + 3 * south + east;
  const trn_map_tile *tile = block->tiles[index];
  block->read |= (uint32_t)(tile && index != MIDDLE) << index;
  if (tile && tile->side == side)
    return tile->base + tile->height * tile->heights[(y - south * own->cells) * side + x - east * own->cells];
  block->lacked |= (uint32_t)!tile << index;
  if (south) east = 0;
  int32_t last_x = east ? trn_clamp(x, 0, side - 1) : x, last_y = trn_clamp(y, 0, side - 1);
  double last = sample_beyond(block, last_x, last_y),
         rise = last - sample_beyond(block, last_x - east, last_y - south);
  return isnan(rise) ? last : last + rise * (east * (x - last_x) + south * (y - last_y));
}

TRN_INLINE double sample_at(trn_map_block *block, int32_t x, int32_t y, bool is_own) {
  const trn_map_tile *own = block->tiles[MIDDLE];
  if (!is_own && ((uint32_t)x >= (uint32_t)own->side || (uint32_t)y >= (uint32_t)own->side))
    return sample_beyond(block, x, y);
  return own->base + own->height * own->heights[y * own->side + x];
}

/* A place that is on a sample but for rounding is put on it, where a hole next door has no share. */
trn_map_place trn_map_locate(const trn_map_block *block, double share) {
  const trn_map_tile *tile = block->tiles[MIDDLE];
  double samples = share * tile->cells + (tile->side - tile->cells - 1) / 2.0;
  samples = floor(samples * 0x1p24 + 0.5) * 0x1p-24;
  return (trn_map_place){samples - floor(samples), (int32_t)floor(samples),
                         samples >= 0 && samples <= tile->side - 1};
}

/* With `is_own`, every sample that has a share is the middle tile's. */
TRN_INLINE double height_at(trn_map_block *block, const trn_map_place *x, const trn_map_place *y,
                            bool is_own) {
  double u = x->rest, v = y->rest, height = 0;
  int32_t column = x->sample, row = y->sample, far = u + v > 1;
  double near_share = fabs(1 - u - v), east_share = far ? 1 - v : u, south_share = far ? 1 - u : v;
  if (near_share > 0) height += near_share * sample_at(block, column + far, row + far, is_own);
  if (east_share > 0) height += east_share * sample_at(block, column + 1, row, is_own);
  if (south_share > 0) height += south_share * sample_at(block, column, row + 1, is_own);
  return height;
}

double trn_map_height(trn_map_block *block, double x, double y) {
  trn_map_place column = trn_map_locate(block, x), row = trn_map_locate(block, y);
  return height_at(block, &column, &row, false);
}

void trn_map_row(trn_map_block *block, const trn_map_place *columns, size_t count, trn_map_place row,
                 double *metres) {
  for (size_t i = 0; i < count; i++) {
    metres[i] = row.is_own && columns[i].is_own ? height_at(block, &columns[i], &row, true)
                                                : height_at(block, &columns[i], &row, false);
  }
}

/* In tiles, with x wrapped round the world. */
static void read_point(trn_context *context, trn_array points, size_t index, double side, double point[2]) {
  double degrees[2];
  trn_array_read(context, points, 2 * index, 2, degrees);
  trn_degrees_to_map(degrees, point);
  point[0] = (point[0] == 1 ? 1 : point[0] - floor(point[0])) * side;
  point[1] *= side;
}

size_t trn_map_run(trn_context *context, trn_array points, size_t first, double side, double tile[2]) {
  size_t end = first;
  for (; end < points.length / 2; end++) {
    double point[2];
    read_point(context, points, end, side, point);
    for (int axis = 0; axis < 2; axis++) {
      double index = point[axis] == side ? side - 1 : floor(point[axis]);
      if (end == first) tile[axis] = index;
      if (index != tile[axis]) return end - first;
    }
  }
  return end - first;
}

void trn_map_heights(trn_context *context, trn_map_block *block, double side, const double tile[2],
                     trn_array points, size_t first, size_t count, trn_array heights) {
  for (size_t i = first; i < first + count; i++) {
    double point[2];
    read_point(context, points, i, side, point);
    double height = trn_map_height(block, point[0] - tile[0], point[1] - tile[1]);
    trn_array_write(context, heights, i, 1, &height);
  }
}
