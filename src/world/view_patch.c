/* Takes a patch's samples from its tile. They are the tile's own, so patches that meet agree to the bit. */
#include "terrane/world_view.h"

#include "base/simd.h"
#include "field/view.h"
#include "pyramid/patch.h"

/* Where the tiles beyond each edge are in the planner's block. */
static const int32_t BLOCK_BITS[4] = {1, 7, 3, 5};

/* Rows are `bytes` long, which is a vector or more. */
TRN_KERNEL void copy_rows(const uint8_t *from, size_t from_pitch, size_t bytes, size_t rows, uint8_t *to,
                          size_t to_pitch) {
  for (; rows > 0; rows--, from += from_pitch, to += to_pitch) {
    size_t i = 0;
    for (; i + 64 <= bytes; i += 64) {
      for (size_t k = 0; k < 64; k += 16) v_store(to + i + k, v_load(from + i + k));
    }
    for (; i + 16 < bytes; i += 16) v_store(to + i, v_load(from + i));
    v_store(to + bytes - 16, v_load(from + bytes - 16));
  }
}

/* Copies `count` samples along x and z of `size` bytes each, to rows that are `to_stride` samples apart. */
static trn_status read_samples(trn_context *context, trn_array map, const trn_patch_place *place,
                               const int32_t count[2], void *to, size_t to_stride) {
  enum { ROWS_A_READ = 17 };
  size_t side = (size_t)place->tile_cells + 1, channels = map.length / (side * side),
         stride = (size_t)place->stride;
  size_t columns = (size_t)count[TRN_X], rows = (size_t)count[TRN_Z], width = (columns - 1) * stride + 1;
  TRN_TRY(trn_array_expect(context, "A tile's map", map, side * side, channels ? channels : 1, "sample"));
  size_t start = (size_t)place->first[TRN_Z] * side + (size_t)place->first[TRN_X];
  size_t size = channels * trn_type_size(map.type);
  uint8_t *wide;
  /* The host takes longer to begin a row than to copy all that lies between two. */
  if (width == columns && columns * size >= sizeof(v128)) {
    TRN_TRY(trn_scratch(context, ROWS_A_READ * side, size, &wide));
    for (size_t z = 0; z < rows; z += ROWS_A_READ) {
      size_t now = trn_min_size(rows - z, ROWS_A_READ);
      trn_array_read(context, map, (start + z * side) * channels, ((now - 1) * side + columns) * channels,
                     wide);
      copy_rows(wide, side * size, columns * size, now, (uint8_t *)to + z * to_stride * size,
                to_stride * size);
    }
    return TRN_OK;
  }
  trn_span span = {start * channels, width * channels, rows, stride * side * channels, width * channels};
  TRN_TRY(trn_scratch(context, width * rows, size, &wide));
  context->host.read(context, map, span, wide);
  for (size_t z = 0; z < rows; z++) {
    for (size_t x = 0; x < columns; x++) {
      uint8_t *sample = (uint8_t *)to + (z * to_stride + x) * size;
      const uint8_t *from = wide + (z * width + x * stride) * size;
      /* A copy of a constant size is a load and a store, and not a call. */
      if (size == sizeof(float))
        memcpy(sample, from, sizeof(float));
      else
        for (size_t i = 0; i < size; i++) sample[i] = from[i];
    }
  }
  return TRN_OK;
}

TRN_KERNEL bool is_dry(const float *levels, size_t count) {
  v128 dry = v_f32(-1), differing = v_xor(v_load(levels + count - 4), dry);
  for (size_t i = 0; i + 4 <= count; i += 4) differing = v_or(differing, v_xor(v_load(levels + i), dry));
  return !v_any(differing);
}

trn_status trn_world_cut(trn_context *context, trn_array map, const trn_patch_place *place, bool omits_blank,
                         trn_array *part) {
  size_t tile_side = (size_t)place->tile_cells + 1, side = (size_t)place->side;
  size_t length = side * side * (map.length / (tile_side * tile_side));
  void *values;
  TRN_TRY(trn_scratch(context, length, trn_type_size(map.type), &values));
  TRN_TRY(read_samples(context, map, place, (int32_t[]){place->side, place->side}, values, side));
  if (omits_blank && (map.type == TRN_F32 ? is_dry(values, length) : !trn_any_nonzero(values, length))) {
    *part = (trn_array){0};
    return TRN_OK;
  }
  return trn_array_store(context, map.type, values, length, part);
}

/* With NaN in its holes. */
static trn_status read_ground(trn_context *context, const trn_tile_ground *tile, const trn_patch_place *place,
                              const int32_t count[2], float *to, trn_patch *patch) {
  size_t columns = (size_t)count[TRN_X], samples = columns * (size_t)count[TRN_Z],
         side = (size_t)patch->cells + 3;
  TRN_TRY(read_samples(context, tile->heights, place, count, to, side));
  if (!tile->holes.handle) return TRN_OK;
  uint8_t *holes;
  TRN_TRY(TRN_SCRATCH(context, holes, samples));
  TRN_TRY(read_samples(context, tile->holes, place, count, holes, columns));
  if (!trn_any_nonzero(holes, samples)) return TRN_OK;
  patch->has_holes = true;
  for (size_t i = 0; i < samples; i++)
    if (holes[i]) to[i / columns * side + i % columns] = NAN;
  return TRN_OK;
}

/* The ring beyond an edge of the tile. Without a neighbour the slope runs on, which gives the normals of a
 * terrain's edge. */
static trn_status read_ring(trn_context *context, const trn_patch_source *source, trn_patch_place place,
                            trn_edge edge, uint32_t usable, trn_patch *patch) {
  trn_axis across = edge <= TRN_SOUTH ? TRN_Z : TRN_X;
  ptrdiff_t side = patch->cells + 3, along = across == TRN_Z ? 1 : side, step = across == TRN_Z ? side : 1;
  ptrdiff_t inwards = edge & 1 ? -step : step;
  float *ring = patch->heights + along + (edge & 1 ? (side - 1) * step : 0);
  uint32_t bit = 1U << BLOCK_BITS[edge];
  *(usable & bit ? &patch->read : &patch->lacked) |= bit;
  if (usable & bit && source->neighbors[edge].heights.handle) {
    int32_t count[2] = {place.side, place.side};
    count[across] = 1;
    place.first[across] = edge & 1 ? place.stride : place.tile_cells - place.stride;
    return read_ground(context, &source->neighbors[edge], &place, count, ring, patch);
  }
  for (int32_t i = 0; i < place.side; i++, ring += along) *ring = 2 * ring[inwards] - ring[2 * inwards];
  return TRN_OK;
}

static trn_status read_heights(trn_context *context, const trn_patch_source *source,
                               const trn_patch_place *place, uint32_t usable, trn_patch *patch) {
  /* As much of the ring as lies in the tile comes with the rest. */
  bool is_inside[4];
  trn_patch_place wider = *place;
  int32_t count[2];
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    bool *ends = is_inside + (axis == TRN_X ? TRN_WEST : TRN_NORTH);
    ends[0] = place->first[axis] > 0;
    ends[1] = place->first[axis] + patch->cells * place->stride < place->tile_cells;
    wider.first[axis] -= ends[0] ? place->stride : 0;
    count[axis] = place->side + ends[0] + ends[1];
  }
  size_t side = (size_t)patch->cells + 3;
  float *heights = patch->heights,
        *start = heights + (is_inside[TRN_NORTH] ? 0 : side) + !is_inside[TRN_WEST];
  TRN_TRY(read_ground(context, &source->own, &wider, count, start, patch));
  for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++)
    if (!is_inside[edge]) TRN_TRY(read_ring(context, source, *place, edge, usable, patch));
  /* No normal reads the ring's corners. */
  heights[0] = heights[side - 1] = heights[side * (side - 1)] = heights[side * side - 1] = heights[side + 1];
  return TRN_OK;
}

TRN_KERNEL void bound_whole(const trn_patch *patch, float range[2]) {
  size_t cells = (size_t)patch->cells, side = cells + 3;
  v128 low = v_f32(INFINITY), high = v_f32(-INFINITY);
  for (const float *row = patch->heights + side + 1; row < patch->heights + side * (side - 1); row += side) {
    for (size_t x = 0; x <= cells; x += 4) {
      v128 values = v_load(row + trn_min_size(x, cells - 3));
      low = v_min_f32(low, values);
      high = v_max_f32(high, values);
    }
  }
  range[0] = v_least_f32(low);
  range[1] = v_greatest_f32(high);
}

/* Of the triangles that are left, so the range is empty if there are none. */
TRN_KERNEL void bound_holed(const trn_patch *patch, float range[2]) {
  size_t cells = (size_t)patch->cells, side = cells + 3;
  double low = INFINITY, high = -INFINITY;
  for (size_t z = 1; z <= cells; z++) {
    for (const float *a = patch->heights + z * side + 1, *end = a + cells; a < end; a++) {
      if (isnan(a[1] + a[side]) || (isnan(a[0]) && isnan(a[side + 1]))) continue;
      low = trn_lesser(a[0], trn_lesser(a[1], trn_lesser(a[side], trn_lesser(a[side + 1], low))));
      high = trn_greater(a[0], trn_greater(a[1], trn_greater(a[side], trn_greater(a[side + 1], high))));
    }
  }
  range[0] = (float)low;
  range[1] = (float)high;
}

static void measure(const trn_patch_source *source, trn_patch *patch) {
  float range[2];
  (patch->has_holes ? bound_holed : bound_whole)(patch, range);
  patch->low = source->base + range[0] * source->height;
  patch->high = source->base + range[1] * source->height;
  bool is_whole = patch->low <= patch->high && !(patch->has_holes && source->quarters);
  patch->own_low = is_whole ? trn_greater(patch->low - source->error, source->low) : source->low;
  patch->own_high = is_whole ? trn_lesser(patch->high + source->error, source->high) : source->high;
}

/* libc's memcmp goes a byte at a time. */
TRN_KERNEL bool have_same_bits(const float *a, const float *b, size_t count) {
  v128 differing = v_xor(v_load(a + count - 4), v_load(b + count - 4));
  for (size_t i = 0; i + 4 <= count; i += 4) {
    if (v_any(differing)) return false;
    differing = v_xor(v_load(a + i), v_load(b + i));
  }
  return !v_any(differing);
}

trn_status trn_world_sample(trn_context *context, trn_quadtree *tree, trn_square square,
                            const trn_patch_source *source, bool *shows) {
  trn_due_square due;
  *shows = false;
  if (trn_quadtree_due(context, tree, square, &due) != TRN_OK) return TRN_OK;
  int32_t cells = trn_min(source->tile_cells, TRN_PATCH_CELLS), across = 1 << (square.level - due.tile.level);
  trn_patch_place place = {source->tile_cells, .stride = source->tile_cells / across / cells, cells + 1};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
    place.first[axis] = (int32_t)(square.index[axis] - due.tile.index[axis] * across) * cells * place.stride;
  trn_patch patch = {.zoom = due.tile.level,
                     .cells = cells,
                     .base = source->base,
                     .span = source->height,
                     .quarters = source->quarters,
                     .extra_bytes = source->instance_bytes,
                     .digest = source->digest,
                     .error = source->error};
  size_t samples = (size_t)(cells + 3) * (size_t)(cells + 3);
  TRN_TRY(trn_allocate(context, samples, sizeof *patch.heights, &patch.heights));
  trn_status status = read_heights(context, source, &place, due.usable, &patch);
  if (status != TRN_OK) {
    trn_release(context, patch.heights);
    return status;
  }
  measure(source, &patch);
  const trn_patch *before = due.before;
  bool is_same = before->heights && have_same_bits(before->heights, patch.heights, samples);
  *shows = trn_quadtree_put(context, tree, square, patch,
                            is_same && !due.is_repainted && before->digest == patch.digest);
  return TRN_OK;
}
