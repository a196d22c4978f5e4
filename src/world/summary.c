/* A tile's bounds and errors.
 *
 * Until a leaf has shrunk to one cell, its ancestors' triangles over it are made of its own samples. So a
 * leaf measures their true errors itself, and they need only take the greatest of their children's. */
#include "base/simd.h"
#include "world/maps.h"

/* Codes above the lowest, with NaN for holes: a comparison then passes over whatever a hole has a share in.
 */
typedef struct relief {
  float *heights;
  size_t cells, side;
} relief;

TRN_KERNEL void find_extremes(const float *heights, size_t count, double *min, double *max) {
  v128 low = v_f32(INFINITY), high = v_f32(-INFINITY);
  for (size_t i = 0; i < count; i += 4) {
    v128 four = v_load(heights + (i + 4 > count ? count - 4 : i));
    low = v_min_f32(low, four);
    high = v_max_f32(high, four);
  }
  float lows[4], highs[4];
  v_store(lows, low);
  v_store(highs, high);
  *min = trn_lesser(trn_lesser(lows[0], lows[1]), trn_lesser(lows[2], lows[3]));
  *max = trn_greater(trn_greater(highs[0], highs[1]), trn_greater(highs[2], highs[3]));
}

static trn_status load_relief(trn_context *context, const trn_world_lattice *lattice,
                              const trn_world_tile *tile, relief *ground, trn_tile_entry *entry) {
  size_t count = trn_tile_samples(lattice);
  float *heights;
  TRN_TRY(trn_tile_map_load(context, lattice, tile, TRN_TILE_HEIGHTS, trn_tile_whole(lattice), &heights));
  trn_world_lattice unbiased = *lattice;
  unbiased.bias = 0;
  trn_heights_to_lattice(&unbiased, heights, count, heights);
  for (size_t i = 0; i < count; i += 4) v_store(heights + i, v_i32_to_f32(v_load(heights + i)));
  if (tile->maps[TRN_TILE_HOLES].handle) {
    uint8_t *holes;
    TRN_TRY(trn_array_load(context, tile->maps[TRN_TILE_HOLES], &holes));
    entry->has_holes = trn_any_nonzero(holes, count);
    for (size_t i = 0; entry->has_holes && i < count; i++) heights[i] = holes[i] ? NAN : heights[i];
  }
  find_extremes(heights, count, &entry->min, &entry->max);
  v128 least = v_f32((float)entry->min);
  for (size_t i = 0; i < count; i += 4) v_store(heights + i, v_sub_f32(v_load(heights + i), least));
  *ground = (relief){heights, (size_t)lattice->tile_cells, trn_tile_side(lattice)};
  return TRN_OK;
}

static float greatest_lane(v128 values) {
  float lanes[4];
  v_store(lanes, values);
  return (float)trn_greater(trn_greater(lanes[0], lanes[1]), trn_greater(lanes[2], lanes[3]));
}

TRN_INLINE v128 off_the_middle(v128 worst, v128 value, v128 a, v128 b) {
  return v_max_f32(worst, v_abs_f32(v_sub_f32(value, v_mul_f32(v_add_f32(a, b), v_f32(0.5F)))));
}

/* With every second sample, each of the others lies at the middle of an edge or of a diagonal. */
TRN_KERNEL float error_of_halving(const relief *ground) {
  v128 worst = v_zero();
  for (size_t z = 0; z < ground->cells; z += 2) {
    const float *top = ground->heights + z * ground->side;
    for (size_t x = 0; x < ground->cells; x += 8) {
      v128 left[3], middle[3], right[3];
      for (size_t row = 0; row < 3; row++) {
        const float *at = top + row * ground->side + x;
        left[row] = v_even32(v_load(at), v_load(at + 4));
        middle[row] = v_odd32(v_load(at), v_load(at + 4));
        right[row] = v_odd32(v_load(at + 1), v_load(at + 5));
      }
      worst = off_the_middle(worst, middle[0], left[0], right[0]);
      worst = off_the_middle(worst, middle[2], left[2], right[2]);
      worst = off_the_middle(worst, left[1], left[0], left[2]);
      worst = off_the_middle(worst, right[1], right[0], right[2]);
      worst = off_the_middle(worst, middle[1], right[0], left[2]);
    }
  }
  return greatest_lane(worst);
}

/* Error 1, from what each quarter misses already and what halving it adds. */
static void halve_quarters(const relief *ground, trn_tile_entry *entry) {
  size_t half = ground->cells / 2;
  for (size_t i = 0; i < 4; i++) {
    relief quarter = {ground->heights + i / 2 * half * ground->side + i % 2 * half, half, ground->side};
    double error = entry->quarter_errors[i] + ceil((double)error_of_halving(&quarter));
    entry->quarter_errors[i] = (uint32_t)trn_lesser(error, UINT32_MAX);
    if (entry->quarter_errors[i] > entry->errors[1]) entry->errors[1] = entry->quarter_errors[i];
  }
}

/* Of one coarse cell, whose side is a multiple of 4 samples. */
TRN_INLINE v128 error_of_cell(const float *corner, size_t side, size_t step, v128 worst) {
  float a = corner[0], b = corner[step], d = corner[step * side], e = corner[step * side + step];
  float each = 1 / (float)step;
  v128 first = v_make_f32(0, each, 2 * each, 3 * each), north = v_f32(b - a), south = v_f32(e - d);
  for (size_t z = 0; z <= step; z++, corner += side) {
    float v = (float)z * each, east = b + (e - b) * v;
    v128 u = first, diagonal = v_f32(1 - v), west = v_f32(a + (d - a) * v), beyond = v_f32(east - (e - d));
    for (size_t x = 0; x < step; x += 4, u = v_add_f32(u, v_f32(4 * each))) {
      v128 drawn = v_select(v_at_most_f32(u, diagonal), v_add_f32(west, v_mul_f32(north, u)),
                            v_add_f32(beyond, v_mul_f32(south, u)));
      worst = v_max_f32(worst, v_abs_f32(v_sub_f32(v_load(corner + x), drawn)));
    }
    worst = v_max_f32(worst, v_f32(fabsf(corner[step] - east)));
  }
  return worst;
}

TRN_KERNEL float error_of_step(const relief *ground, size_t step) {
  v128 worst = v_zero();
  for (size_t z = 0; z < ground->cells; z += step) {
    for (size_t x = 0; x < ground->cells; x += step)
      worst = error_of_cell(ground->heights + z * ground->side + x, ground->side, step, worst);
  }
  return greatest_lane(worst);
}

static trn_status summarize_leaf(trn_context *context, const trn_world_lattice *lattice,
                                 const trn_world_tile *tile, trn_tile_entry *entry) {
  relief ground;
  int32_t x = tile->x * lattice->tile_cells, z = tile->z * lattice->tile_cells;
  entry->rect = (trn_rect){x + tile->rect.x0, z + tile->rect.z0, x + tile->rect.x1, z + tile->rect.z1};
  for (size_t i = 0; i < tile->layer_count; i++) entry->instances += (double)tile->layers[i].order.length;
  TRN_TRY(load_relief(context, lattice, tile, &ground, entry));
  if (!(entry->min < entry->max)) return TRN_OK;
  halve_quarters(&ground, entry);
  for (size_t level = 2; (size_t)1 << level <= ground.cells; level++)
    entry->errors[level] = (uint32_t)ceilf(error_of_step(&ground, (size_t)1 << level));
  return TRN_OK;
}

static void include(trn_tile_entry *entry, const trn_tile_entry *child) {
  trn_rect a = entry->rect, b = child->rect;
  entry->rect =
      (trn_rect){trn_min(a.x0, b.x0), trn_min(a.z0, b.z0), trn_max(a.x1, b.x1), trn_max(a.z1, b.z1)};
  entry->min = trn_lesser(entry->min, child->min);
  entry->max = trn_greater(entry->max, child->max);
  entry->has_holes |= child->has_holes;
  entry->instances += child->instances;
  for (int k = 0; k + 1 < TRN_TILE_ERRORS; k++) {
    if (child->errors[k + 1] > entry->errors[k]) entry->errors[k] = child->errors[k + 1];
  }
}

trn_status trn_world_tile_summarize(trn_context *context, const trn_world_lattice *lattice,
                                    const trn_world_tile *tile, const trn_tile_entry children[4],
                                    trn_tile_entry *entry) {
  TRN_TRY(trn_world_tile_check(context, lattice, tile));
  *entry = (trn_tile_entry){.exists = true,
                            .rect = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN},
                            .min = INFINITY,
                            .max = -INFINITY};
  if (tile->level == 0) return summarize_leaf(context, lattice, tile, entry);
  bool is_exact = tile->level < trn_floor_log2((uint32_t)lattice->tile_cells);
  for (int i = 0; i < 4; i++) {
    if (!children[i].exists) continue;
    include(entry, &children[i]);
    entry->quarter_errors[i] = children[i].errors[is_exact ? 2 : 1];
  }
  if (is_exact) return TRN_OK;
  relief ground;
  TRN_TRY(load_relief(context, lattice, tile, &ground, &(trn_tile_entry){0}));
  halve_quarters(&ground, entry);
  return TRN_OK;
}
