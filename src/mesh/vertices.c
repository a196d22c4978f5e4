/* A chunk's vertices, a run at a time: a row of the lattice, or the foot of a skirt. They go to the host in
 * batches that fit the first-level cache, or else stay where they are built. */
#include "mesh/build.h"

#include "base/simd.h"

enum { BATCH = 2048 };
typedef enum attribute { POSITIONS, NORMALS, UVS, COLORS, MORPH, WEIGHTS, ATTRIBUTES } attribute;
static const size_t WIDTHS[ATTRIBUTES] = {3, 3, 2, 3, 1, TRN_WEIGHED_LAYERS};

/* `count` lattice vertices from (column, row), along x or along z. */
typedef struct run {
  int32_t column, row, count;
  bool along_x;
  float drop;
} run;

typedef struct builder {
  const trn_mesh_recipe *recipe;
  float *metres[2], *uv[2];   /* by axis, for each column and each row */
  float *heights, *slopes[2]; /* of a run that had to be gathered */
  float *zeros;
  uint8_t *color_bytes;
  float *tints;
  uint32_t *splats, *splat_layers;
  float normal_scale[3];
  float height, base;
  float width_per_depth, flatness; /* a cell's x over its z, and its x over the range of heights */
  float low[4], high[4];           /* of y, by lane */
  trn_array *arrays[ATTRIBUTES];   /* where the batches go */
  float *batch[ATTRIBUTES];        /* NULL where not wanted, as are the next two */
  float *compact_heights;
  int8_t *packed_normals;
  size_t batched, sent;
  bool whole;
} builder;

static int32_t run_x(const builder *b, run line, int32_t i) {
  return trn_lattice_x(&b->recipe->lattice, line.column + (line.along_x ? i : 0));
}

static int32_t run_z(const builder *b, run line, int32_t i) {
  return trn_lattice_z(&b->recipe->lattice, line.row + (line.along_x ? 0 : i));
}

TRN_INLINE void gather_one(builder *b, run line, int32_t i) {
  const trn_view *view = b->recipe->view;
  int32_t x = run_x(b, line, i), z = run_z(b, line, i);
  const float *own = view->heights + trn_view_index(view, x, z);
  b->heights[i] = *own;
  if (!view->holes && x > view->rect.x0 && x < view->rect.x1 && z > view->rect.z0 && z < view->rect.z1) {
    b->slopes[TRN_X][i] = (own[1] - own[-1]) * 0.5F;
    b->slopes[TRN_Z][i] = (own[view->stride] - *(own - view->stride)) * 0.5F;
    return;
  }
  double slope[2];
  trn_view_slope(view, x, z, slope);
  b->slopes[TRN_X][i] = (float)slope[TRN_X];
  b->slopes[TRN_Z][i] = (float)slope[TRN_Z];
}

/* A run's heights and their neighbours. Its slope along x is (east - west) * per_x, and likewise along z. */
typedef struct stencil {
  const float *own, *west, *east, *north, *south;
  float per_x, per_z;
} stencil;

TRN_INLINE stencil stencil_of_row(const builder *b, run line) {
  const trn_view *view = b->recipe->view;
  int32_t z = run_z(b, line, 0), x = b->recipe->lattice.rect.x0;
  int32_t north = trn_max(z - 1, view->rect.z0), south = trn_min(z + 1, view->rect.z1);
  const float *own = view->heights + trn_view_index(view, x, z);
  return (stencil){own,
                   own - 1,
                   own + 1,
                   view->heights + trn_view_index(view, x, north),
                   view->heights + trn_view_index(view, x, south),
                   0.5F,
                   south - north == 2 ? 0.5F : 1};
}

TRN_INLINE v128 load_spaced(const float *from, int32_t step) {
  if (step == 1) return v_load(from);
  if (step == 2) return v_even32(v_load(from), v_load(from + 4));
  return v_make_f32(from[0], from[step], from[(ptrdiff_t)2 * step], from[(ptrdiff_t)3 * step]);
}

/* Fours from the second vertex on, short of the last: those have both neighbours along x. Returns where it
 * stopped. */
TRN_INLINE int32_t gather_inside(builder *b, run line, int32_t step) {
  if (line.count < 6) return 1;
  stencil row = stencil_of_row(b, line);
  float *heights = b->heights, *slopes_x = b->slopes[TRN_X], *slopes_z = b->slopes[TRN_Z];
  v128 per_x = v_f32(row.per_x), per_z = v_f32(row.per_z);
  /* The last four overlap those before. */
  for (int32_t next = 1; next < line.count - 1; next += 4) {
    int32_t i = trn_min(next, line.count - 5);
    ptrdiff_t at = (ptrdiff_t)i * step;
    v_store(heights + i, load_spaced(row.own + at, step));
    v_store(slopes_x + i,
            v_mul_f32(v_sub_f32(load_spaced(row.east + at, step), load_spaced(row.west + at, step)), per_x));
    v_store(
        slopes_z + i,
        v_mul_f32(v_sub_f32(load_spaced(row.south + at, step), load_spaced(row.north + at, step)), per_z));
  }
  return line.count - 1;
}

TRN_KERNEL stencil gather(builder *b, run line) {
  int32_t step = b->recipe->lattice.step, next = 1;
  if (line.along_x && !b->recipe->view->holes) {
    next = step == 1   ? gather_inside(b, line, 1)
           : step == 2 ? gather_inside(b, line, 2)
                       : gather_inside(b, line, step);
  }
  gather_one(b, line, 0);
  for (int32_t i = next; i < line.count; i++) gather_one(b, line, i);
  return (stencil){b->heights, b->zeros, b->slopes[TRN_X], b->zeros, b->slopes[TRN_Z], 1, 1};
}

TRN_INLINE v128 to_metres(const builder *b, v128 heights, float drop) {
  return v_sub_f32(v_add_f32(v_mul_f32(heights, v_f32(b->height)), v_f32(b->base)), v_f32(drop));
}

/* Hides a pointer's history from the compiler. It would otherwise turn a loop's pointers into sums with one
 * counter, and WebAssembly can fold a constant offset only into a plain address. */
#define STEP_POINTER(pointer, by)                                                                            \
  do {                                                                                                       \
    (pointer) += (by);                                                                                       \
    __asm__("" : "+r"(pointer));                                                                             \
  } while (0)

/* Four vertices' heights, and by how much the ground falls past them to the east and to the south. */
typedef struct relief {
  v128 heights, fall_x, fall_z;
} relief;

TRN_INLINE relief relief_of(const stencil *row, int32_t i) {
  return (relief){v_load(row->own + i), v_sub_f32(v_load(row->west + i), v_load(row->east + i)),
                  v_sub_f32(v_load(row->north + i), v_load(row->south + i))};
}

/* One vertex four times, so that no spare lane changes a bound. */
TRN_INLINE relief relief_of_one(const stencil *row, int32_t i) {
  return (relief){v_f32(row->own[i]), v_f32(row->west[i] - row->east[i]),
                  v_f32(row->north[i] - row->south[i])};
}

TRN_INLINE relief relief_in_place(const float *north, const float *west, const float *south) {
  return (relief){v_load(west + 1), v_sub_f32(v_load(west), v_load(west + 2)),
                  v_sub_f32(v_load(north), v_load(south))};
}

/* From normalised heights to y, and the range of that so far. */
typedef struct leveller {
  v128 height, base, low, high;
} leveller;

TRN_INLINE leveller start_levelling(const builder *b) {
  return (leveller){v_f32(b->height), v_f32(b->base), v_load(b->low), v_load(b->high)};
}

TRN_INLINE v128 level_four(leveller *with, v128 heights, float drop) {
  v128 y = v_sub_f32(v_add_f32(v_mul_f32(heights, with->height), with->base), v_f32(drop));
  with->low = v_min_f32(with->low, y);
  with->high = v_max_f32(with->high, y);
  return y;
}

TRN_INLINE void end_levelling(builder *b, const leveller *with) {
  v_store(b->low, with->low);
  v_store(b->high, with->high);
}

/* The part of a run's normals that does not vary along it. */
typedef struct normal_scales {
  v128 x, y, z, y_squared, one;
} normal_scales;

TRN_INLINE normal_scales scales_of(const builder *b, const stencil *row) {
  v128 up = v_f32(b->normal_scale[1]);
  return (normal_scales){v_f32(b->normal_scale[0] * row->per_x), up, v_f32(b->normal_scale[2] * row->per_z),
                         v_mul_f32(up, up), v_or(v_f32(1), v_hidden_zero())};
}

TRN_INLINE void put_normals(const normal_scales *scale, relief ground, float *out) {
  v128 x = v_mul_f32(ground.fall_x, scale->x), z = v_mul_f32(ground.fall_z, scale->z);
  v128 unit = v_div_f32(scale->one,
                        v_sqrt_f32(v_add_f32(v_add_f32(v_mul_f32(x, x), v_mul_f32(z, z)), scale->y_squared)));
  v_store_triples(out, v_mul_f32(x, unit), v_mul_f32(scale->y, unit), v_mul_f32(z, unit));
}

/* The vertices of a run from `first` to before `end`, which go `at` vertices into the batch. The last four
 * overlap those before. Positions and normals are in one loop, so that the stores of the one hide the
 * division of the other. */
TRN_KERNEL void put_surface(builder *b, const run *line, const stencil *row, int32_t first, int32_t end,
                            size_t at) {
  normal_scales scale = scales_of(b, row);
  leveller levels = start_levelling(b);
  bool along_x = line->along_x;
  v128 fixed = v_f32(along_x ? b->metres[TRN_Z][line->row] : b->metres[TRN_X][line->column]);
  const float *varying = b->metres[along_x ? TRN_X : TRN_Z];
  float *positions = b->batch[POSITIONS] + 3 * at, *normals = b->batch[NORMALS] + 3 * at, drop = line->drop;
  stencil own = *row;
  for (int32_t next = first; next < end && end - first >= 4; next += 4) {
    ptrdiff_t i = trn_min(next, end - 4);
    relief ground = relief_of(&own, (int32_t)i);
    put_normals(&scale, ground, normals + 3 * i);
    v128 y = level_four(&levels, ground.heights, drop), along = v_load(varying + i);
    if (along_x)
      v_store_triples(positions + 3 * i, along, y, fixed);
    else
      v_store_triples(positions + 3 * i, fixed, y, along);
  }
  for (ptrdiff_t i = first; i < end && end - first < 4; i++) {
    float four[12];
    relief ground = relief_of_one(&own, (int32_t)i);
    put_normals(&scale, ground, four);
    memcpy(normals + 3 * i, four, 3 * sizeof *four);
    v128 along = v_f32(varying[i]);
    v_store_triples(four, along_x ? along : fixed, level_four(&levels, ground.heights, drop),
                    along_x ? fixed : along);
    memcpy(positions + 3 * i, four, 3 * sizeof *four);
  }
  end_levelling(b, &levels);
}

/* Rows that are read where they lie: `count` of each one's vertices, from `first` on. */
typedef struct block {
  run line;      /* the first */
  stencil row;   /* that one's */
  int32_t lines; /* all with the same `per_z` */
  int32_t first, count;
} block;

/* For a `count` of 4 or more. */
TRN_KERNEL void put_surface_block(builder *b, const block *rows) {
  normal_scales scale = scales_of(b, &rows->row);
  leveller levels = start_levelling(b);
  for (int32_t k = 0; k < rows->lines; k++) {
    size_t from = (size_t)k * b->recipe->view->stride + (size_t)rows->first;
    size_t to = 3 * (b->batched + (size_t)(k * rows->line.count + rows->first));
    const float *north = rows->row.north + from, *west = rows->row.west + from,
                *south = rows->row.south + from;
    const float *x = b->metres[TRN_X] + rows->first, *last = x + rows->count - 4;
    float *positions = b->batch[POSITIONS] + to, *normals = b->batch[NORMALS] + to;
    v128 z = v_f32(b->metres[TRN_Z][rows->line.row + k]);
    for (;;) {
      relief ground = relief_in_place(north, west, south);
      put_normals(&scale, ground, normals);
      v_store_triples(positions, v_load(x), level_four(&levels, ground.heights, 0), z);
      if (x == last) break;
      ptrdiff_t by = last - x < 4 ? last - x : 4;
      STEP_POINTER(north, by);
      STEP_POINTER(west, by);
      STEP_POINTER(south, by);
      STEP_POINTER(x, by);
      STEP_POINTER(positions, 3 * by);
      STEP_POINTER(normals, 3 * by);
    }
  }
  end_levelling(b, &levels);
}

/* The constants of packing normals, which V8 would otherwise make again in each turn of a loop. */
typedef struct packer {
  v128 magnitude, most, rounder;
} packer;

TRN_INLINE packer make_packer(void) {
  v128 zero = v_hidden_zero();
  return (packer){v_or(v_u32(0x7fffffff), zero), v_or(v_f32(127), zero), v_or(v_f32(0x1.8p23F), zero)};
}

/* Four pairs of int16. The upper half of an octahedron, turned to fill the square (Cigolle and others, "A
 * survey of efficient representations for independent unit vectors", 2014). Adding 1.5 x 2^23 leaves the
 * nearest whole number in a float's low bits. */
TRN_INLINE v128 pack_four(packer with, v128 x, v128 y, v128 z) {
  v128 scale =
      v_div_f32(with.most, v_add_f32(v_add_f32(v_and(x, with.magnitude), y), v_and(z, with.magnitude)));
  v128 sum = v_add_f32(v_mul_f32(v_add_f32(x, z), scale), with.rounder);
  v128 difference = v_add_f32(v_mul_f32(v_sub_f32(x, z), scale), with.rounder);
  return v_blend16(sum, v_left32(difference, 16));
}

void trn_pack_normals(const float *normals, size_t count, int8_t *packed) {
  packer with = make_packer();
  for (size_t i = 0; i < count; i += 4, normals += 12) {
    v128 parts[3];
    for (size_t k = 0; k < 3; k++)
      parts[k] = v_gather32(normals + k, normals + k + 3, normals + k + 6, normals + k + 9);
    v128 pairs = pack_four(with, parts[0], parts[1], parts[2]);
    v_store64(packed + 2 * i, v_i16_to_i8(pairs, pairs));
  }
}

/* A packed normal has no length, so it is scaled such that its x is the fall itself. */
TRN_INLINE float compact_up(const builder *b, const stencil *row) {
  return b->flatness / row->per_x;
}

TRN_INLINE float compact_scale_z(const builder *b, const stencil *row) {
  return b->width_per_depth * (row->per_z / row->per_x);
}

/* As `put_surface`. */
TRN_KERNEL void put_compact(builder *b, const run *line, const stencil *row, int32_t first, int32_t end,
                            size_t at) {
  packer with = make_packer();
  leveller levels = start_levelling(b);
  v128 up = v_f32(compact_up(b, row)), scale_z = v_f32(compact_scale_z(b, row));
  float *heights = b->compact_heights + at, drop = line->drop;
  int8_t *packed = b->packed_normals + 2 * at;
  stencil own = *row;
  for (int32_t next = first; next < end && end - first >= 4; next += 4) {
    ptrdiff_t i = trn_min(next, end - 4);
    relief ground = relief_of(&own, (int32_t)i);
    v_store(heights + i, level_four(&levels, ground.heights, drop));
    v128 pairs = pack_four(with, ground.fall_x, up, v_mul_f32(ground.fall_z, scale_z));
    v_store64(packed + 2 * i, v_i16_to_i8(pairs, pairs));
  }
  for (ptrdiff_t i = first; i < end && end - first < 4; i++) {
    relief ground = relief_of_one(&own, (int32_t)i);
    heights[i] = V_LANE_F32(level_four(&levels, ground.heights, drop), 0);
    v128 pairs = pack_four(with, ground.fall_x, up, v_mul_f32(ground.fall_z, scale_z));
    uint16_t pair = V_LANE_U16(v_i16_to_i8(pairs, pairs), 0);
    memcpy(packed + 2 * i, &pair, sizeof pair);
  }
  end_levelling(b, &levels);
}

typedef struct compactor {
  packer with;
  leveller levels;
  v128 up, scale_z;
} compactor;

/* Stores four heights, and returns their normals' pairs. */
TRN_INLINE v128 compact_four(compactor *c, relief ground, bool is_scaled, float *heights) {
  v_store(heights, level_four(&c->levels, ground.heights, 0));
  return pack_four(c->with, ground.fall_x, c->up,
                   is_scaled ? v_mul_f32(ground.fall_z, c->scale_z) : ground.fall_z);
}

TRN_INLINE void compact_rows(builder *b, const block *rows, bool is_scaled) {
  compactor c = {make_packer(), start_levelling(b), v_f32(compact_up(b, &rows->row)),
                 v_f32(compact_scale_z(b, &rows->row))};
  for (int32_t k = 0; k < rows->lines; k++) {
    size_t from = (size_t)k * b->recipe->view->stride + (size_t)rows->first;
    size_t to = b->batched + (size_t)(k * rows->line.count + rows->first);
    const float *north = rows->row.north + from, *west = rows->row.west + from,
                *south = rows->row.south + from;
    float *heights = b->compact_heights + to, *end = heights + rows->count;
    int8_t *packed = b->packed_normals + 2 * to;
    for (const float *sixteens = end - rows->count % 16; heights < sixteens;) {
#pragma GCC unroll 2
      for (ptrdiff_t i = 0; i < 16; i += 8) {
        v128 first =
            compact_four(&c, relief_in_place(north + i, west + i, south + i), is_scaled, heights + i);
        v128 second = compact_four(&c, relief_in_place(north + i + 4, west + i + 4, south + i + 4), is_scaled,
                                   heights + i + 4);
        v_store(packed + 2 * i, v_i16_to_i8(first, second));
      }
      STEP_POINTER(north, 16);
      STEP_POINTER(west, 16);
      STEP_POINTER(south, 16);
      STEP_POINTER(heights, 16);
      STEP_POINTER(packed, 32);
    }
    for (ptrdiff_t next = 0, left = end - heights; next < left; next += 4) {
      ptrdiff_t i = next < left - 4 ? next : left - 4;
      v128 pairs = compact_four(&c, relief_in_place(north + i, west + i, south + i), is_scaled, heights + i);
      v_store64(packed + 2 * i, v_i16_to_i8(pairs, pairs));
    }
  }
  end_levelling(b, &c.levels);
}

/* As `put_surface_block`. Square cells spare a product. */
TRN_KERNEL void put_compact_block(builder *b, const block *rows) {
  if (compact_scale_z(b, &rows->row) == 1)
    compact_rows(b, rows, false);
  else
    compact_rows(b, rows, true);
}

static void put_span(builder *b, run line, stencil row, int32_t first, int32_t end, size_t at) {
  if (b->batch[POSITIONS]) put_surface(b, &line, &row, first, end, at);
  if (b->packed_normals) put_compact(b, &line, &row, first, end, at);
}

/* The positions and normals of full-resolution rows without holes. At the view's edge, a vertex stands in for
 * the neighbour that it lacks. */
static void put_rows_in_place(builder *b, run line, int32_t lines) {
  const trn_view *view = b->recipe->view;
  const trn_rect *rect = &b->recipe->lattice.rect;
  int32_t first = view->rect.x0 == rect->x0, end = line.count - (view->rect.x1 == rect->x1);
  block rows = {line, stencil_of_row(b, line), lines, first, end - first};
  if (b->batch[POSITIONS]) put_surface_block(b, &rows);
  if (b->packed_normals) put_compact_block(b, &rows);
  for (size_t at = b->batched; rows.count < line.count && lines-- > 0; line.row++, at += (size_t)line.count) {
    stencil row = stencil_of_row(b, line);
    if (first > 0)
      put_span(b, line, (stencil){row.own, row.own, row.east, row.north, row.south, 1, row.per_z}, 0, 1, at);
    if (end < line.count)
      put_span(b, line, (stencil){row.own, row.west, row.own, row.north, row.south, 1, row.per_z}, end,
               line.count, at);
  }
}

TRN_KERNEL void put_uvs(const builder *b, run line, float *out) {
  for (int32_t i = 0; i < line.count; i += 4, out += 8) {
    v128 u = line.along_x ? v_load(b->uv[TRN_X] + i) : v_f32(b->uv[TRN_X][line.column]);
    v128 v = line.along_x ? v_f32(b->uv[TRN_Z][line.row]) : v_load(b->uv[TRN_Z] + i);
    v_store(out, v_zip_low32(u, v));
    v_store(out + 4, v_zip_high32(u, v));
  }
}

/* Rounds as dividing by 127.5 does: the first product is exact, and the second carries the rest. */
TRN_INLINE v128 four_colors(v128 codes) {
  v128 whole = v_i32_to_f32(codes);
  return v_add_f32(v_mul_f32(whole, v_f32(0x1p-7F)), v_mul_f32(whole, v_f32((float)(0x1p-7 / 255))));
}

void trn_colors_to_floats(const uint8_t *bytes, size_t count, float *floats) {
  for (const uint8_t *end = bytes + count; bytes < end; bytes += 16, floats += 16) {
    v128 low = v_zip_low8(v_load(bytes), v_zero()), high = v_zip_high8(v_load(bytes), v_zero());
    v_store(floats, four_colors(v_zip_low16(low, v_zero())));
    v_store(floats + 4, four_colors(v_zip_high16(low, v_zero())));
    v_store(floats + 8, four_colors(v_zip_low16(high, v_zero())));
    v_store(floats + 12, four_colors(v_zip_high16(high, v_zero())));
  }
}

static size_t sample_index(const builder *b, run line, int32_t i) {
  trn_rect rect = b->recipe->lattice.rect;
  return (size_t)(run_z(b, line, i) - rect.z0) * trn_rect_width(rect) + (size_t)(run_x(b, line, i) - rect.x0);
}

/* Every `size`-byte colour from `first` to before `last`, and then that one. Each copy runs a little over. */
TRN_INLINE void pick_colors(const uint8_t *first, const uint8_t *last, size_t step, size_t size,
                            uint8_t *out) {
  for (; first < last; first += step, out += size) memcpy(out, first, size / 3 * 4);
  memcpy(out, last, size / 3 * 4);
}

TRN_KERNEL void put_colors(const builder *b, run line, float *out) {
  const trn_mesh_recipe *recipe = b->recipe;
  size_t first = 3 * sample_index(b, line, 0), last = 3 * sample_index(b, line, line.count - 1),
         step = 3 * sample_index(b, line, 1) - first;
  const uint8_t *colors = recipe->colors;
  if (recipe->color_type == TRN_F32) {
    pick_colors(colors + 4 * first, colors + 4 * last, 4 * step, 12, (uint8_t *)out);
    return;
  }
  if (step != 3) pick_colors(colors + first, colors + last, step, 3, b->color_bytes);
  trn_colors_to_floats(step == 3 ? colors + first : b->color_bytes, 3 * (size_t)line.count, out);
}

static void gather_words(const builder *b, run line, const uint32_t *from, uint32_t *to) {
  size_t first = sample_index(b, line, 0), step = sample_index(b, line, 1) - first,
         last = (size_t)line.count - 1;
  for (size_t i = 0; i < last; i++) to[i] = from[first + i * step];
  to[last] = from[sample_index(b, line, line.count - 1)];
}

TRN_KERNEL void put_paint(const builder *b, run line, const float *heights) {
  const trn_painter *painter = b->recipe->painter;
  trn_canvas canvas = {.count = (size_t)line.count,
                       .heights = heights,
                       .normals = b->batch[NORMALS] + 3 * b->batched,
                       .splats = b->splats,
                       .splat_layers = b->splat_layers,
                       .tints = b->recipe->colors ? b->tints : NULL,
                       .colors = b->batch[COLORS] + 3 * b->batched,
                       .weights = painter->weighs ? b->batch[WEIGHTS] + WIDTHS[WEIGHTS] * b->batched : NULL};
  if (painter->splats) gather_words(b, line, painter->splats, b->splats);
  if (painter->splat_layers) gather_words(b, line, painter->splat_layers, b->splat_layers);
  trn_paint(painter, &canvas);
}

TRN_KERNEL void put_morph(const builder *b, run line, float *out) {
  int32_t width = b->recipe->lattice.columns + 1;
  const float *targets = b->recipe->morph + (ptrdiff_t)line.row * width + line.column;
  for (int32_t i = 0; i < line.count; i++) out[i] = targets[line.along_x ? i : i * width];
  for (int32_t i = 0; i < line.count; i += 4) v_store(out + i, to_metres(b, v_load(out + i), line.drop));
}

static void send_batch(trn_context *context, builder *b) {
  for (attribute kind = POSITIONS; kind < ATTRIBUTES; kind++) {
    if (!b->arrays[kind]) continue;
    trn_array_write(context, *b->arrays[kind], b->sent * WIDTHS[kind], b->batched * WIDTHS[kind],
                    b->batch[kind]);
  }
  b->sent += b->batched;
  b->batched = 0;
}

/* All that a run has besides its positions and normals, given its normalised heights. */
static void put_rest(builder *b, run line, const float *heights) {
  if (b->batch[UVS]) put_uvs(b, line, b->batch[UVS] + 2 * b->batched);
  if (b->recipe->colors)
    put_colors(b, line, b->recipe->painter ? b->tints : b->batch[COLORS] + 3 * b->batched);
  if (b->recipe->painter) put_paint(b, line, heights);
  if (b->batch[MORPH]) put_morph(b, line, b->batch[MORPH] + b->batched);
  b->batched += (size_t)line.count;
}

static void put_run(builder *b, run line) {
  stencil row = gather(b, line);
  put_span(b, line, row, 0, line.count, b->batched);
  put_rest(b, line, row.own);
}

/* Puts one or more rows of the lattice from `row` on, until the batch is full, and returns how many. */
static int32_t put_rows(builder *b, int32_t row) {
  const trn_mesh_recipe *recipe = b->recipe;
  const trn_view *view = recipe->view;
  const trn_lattice *lattice = &recipe->lattice;
  run line = {0, row, lattice->columns + 1, true, 0};
  if (lattice->step > 1 || view->holes || line.count < 6) {
    put_run(b, line);
    return 1;
  }
  /* The view's first and last rows have one neighbour, and so go alone. */
  int32_t z = lattice->rect.z0 + row, inner = trn_min(lattice->rect.z1, view->rect.z1 - 1) + 1 - z;
  int32_t room = trn_divide_up(BATCH - (b->whole ? 0 : (int32_t)b->batched), line.count);
  int32_t lines = z == view->rect.z0 ? 1 : trn_clamp(inner, 1, room);
  put_rows_in_place(b, line, lines);
  if (!b->batch[UVS] && !b->batch[COLORS] && !b->batch[MORPH]) {
    b->batched += (size_t)lines * (size_t)line.count;
    return lines;
  }
  for (int32_t k = 0; k < lines; k++, line.row++)
    put_rest(b, line, view->heights + trn_view_index(view, lattice->rect.x0, z + k));
  return lines;
}

static void fill_tables(builder *b) {
  const trn_lattice *lattice = &b->recipe->lattice;
  const trn_grid *grid = &b->recipe->view->grid;
  double centre[2] = {(lattice->rect.x0 + lattice->rect.x1) / 2.0,
                      (lattice->rect.z0 + lattice->rect.z1) / 2.0};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double step = trn_grid_step(grid, axis);
    int32_t last = axis == TRN_X ? lattice->columns : lattice->rows;
    /* Compact vertices need only the ends, for their bounds. */
    for (int32_t i = 0; i <= last; i += b->batch[POSITIONS] || b->recipe->uvs ? 1 : last) {
      int32_t sample = axis == TRN_X ? trn_lattice_x(lattice, i) : trn_lattice_z(lattice, i);
      b->metres[axis][i] = (float)((sample - centre[axis]) * step);
      if (b->recipe->uvs) b->uv[axis][i] = (float)sample / (float)(grid->resolution[axis] - 1);
    }
  }
  trn_normal_scale(grid, b->normal_scale);
  b->height = (float)grid->height;
  b->base = (float)grid->base;
  b->width_per_depth = (float)(trn_grid_step(grid, TRN_X) / trn_grid_step(grid, TRN_Z));
  b->flatness = (float)(trn_grid_step(grid, TRN_X) / grid->height);
}

/* The vertices of the longest run, and room for what the kernels spoil beyond it. */
static size_t longest_run(const trn_mesh_recipe *recipe) {
  return (size_t)trn_max(recipe->lattice.columns, recipe->lattice.rows) + TRN_SPARE_VERTICES;
}

static trn_status prepare(trn_context *context, builder *b) {
  const trn_mesh_recipe *recipe = b->recipe;
  size_t longest = longest_run(recipe);
  float **lines[] = {&b->metres[0], &b->metres[1], &b->uv[0],     &b->uv[1],
                     &b->zeros,     &b->heights,   &b->slopes[0], &b->slopes[1]};
  float *memory;
  TRN_TRY(TRN_SCRATCH_ZERO(context, memory, 8 * longest));
  for (size_t i = 0; i < 8; i++) *lines[i] = memory + i * longest;
  TRN_TRY(TRN_SCRATCH_ZERO(context, b->color_bytes, 3 * longest));
  if (recipe->painter) {
    TRN_TRY(TRN_SCRATCH_ZERO(context, b->tints, 3 * longest));
    TRN_TRY(TRN_SCRATCH_ZERO(context, b->splats, 2 * longest));
    b->splat_layers = b->splats + longest;
  }
  fill_tables(b);
  v_store(b->low, v_f32(INFINITY));
  v_store(b->high, v_f32(-INFINITY));
  return TRN_OK;
}

static trn_status prepare_batches(trn_context *context, builder *b, trn_mesh *mesh) {
  const trn_mesh_recipe *recipe = b->recipe;
  trn_array *arrays[ATTRIBUTES] = {&mesh->positions, &mesh->normals, &mesh->uvs,
                                   &mesh->colors,    &mesh->morph,   &mesh->weights};
  bool wanted[ATTRIBUTES] = {true,
                             true,
                             recipe->uvs,
                             recipe->colors || recipe->painter,
                             recipe->morph != NULL,
                             recipe->painter && recipe->painter->weighs};
  for (attribute kind = POSITIONS; kind < ATTRIBUTES; kind++) {
    if (!wanted[kind]) {
      *arrays[kind] = (trn_array){0};
      continue;
    }
    b->arrays[kind] = arrays[kind];
    TRN_TRY(
        TRN_SCRATCH(context, b->batch[kind],
                    ((b->whole ? trn_recipe_vertices(recipe) : BATCH) + longest_run(recipe)) * WIDTHS[kind]));
    if (!b->whole)
      TRN_TRY(trn_array_create(context, TRN_F32, trn_recipe_vertices(recipe) * WIDTHS[kind], arrays[kind]));
  }
  return TRN_OK;
}

static run run_along(const trn_lattice *lattice, trn_edge edge, float drop) {
  bool along_x = trn_edge_runs_along_x(edge);
  return (run){edge == TRN_EAST ? lattice->columns : 0, edge == TRN_SOUTH ? lattice->rows : 0,
               (along_x ? lattice->columns : lattice->rows) + 1, along_x, drop};
}

static trn_status put_runs(trn_context *context, builder *b, double min[3], double max[3]) {
  const trn_mesh_recipe *recipe = b->recipe;
  int32_t columns = recipe->lattice.columns, rows = recipe->lattice.rows;
  TRN_TRY(prepare(context, b));
  for (int32_t row = 0; row <= rows;) {
    row += put_rows(b, row);
    if (!b->whole && b->batched >= BATCH) send_batch(context, b);
  }
  for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++) {
    if (trn_skirt_vertices(recipe, edge) > 0)
      put_run(b, run_along(&recipe->lattice, edge, recipe->skirts[edge]));
    if (!b->whole && b->batched >= BATCH) send_batch(context, b);
  }
  memcpy(min, (double[]){b->metres[TRN_X][0], v_least_f32(v_load(b->low)), b->metres[TRN_Z][0]},
         3 * sizeof *min);
  memcpy(max, (double[]){b->metres[TRN_X][columns], v_greatest_f32(v_load(b->high)), b->metres[TRN_Z][rows]},
         3 * sizeof *max);
  return TRN_OK;
}

// NOLINTBEGIN(readability-non-const-parameter): the builder writes through `morph`
trn_status trn_fill_vertices(trn_context *context, const trn_mesh_recipe *recipe, const trn_vertices *arrays,
                             float *morph, trn_box *bounds) {
  builder b = {
      .recipe = recipe,
      .batch = {arrays->positions, arrays->normals, arrays->uvs, arrays->colors, morph, arrays->weights},
      .compact_heights = arrays->heights,
      .packed_normals = arrays->packed_normals,
      .whole = true};
  return put_runs(context, &b, bounds->min, bounds->max);
}
// NOLINTEND(readability-non-const-parameter)

trn_status trn_build_vertices(trn_context *context, const trn_mesh_recipe *recipe, trn_mesh *mesh) {
  builder b = {.recipe = recipe, .whole = trn_goes_whole(recipe, mesh->positions)};
  TRN_TRY(prepare_batches(context, &b, mesh));
  TRN_TRY(put_runs(context, &b, mesh->min, mesh->max));
  if (!b.whole) send_batch(context, &b);
  for (attribute kind = POSITIONS; b.whole && kind < ATTRIBUTES; kind++) {
    if (b.arrays[kind])
      TRN_TRY(trn_array_store(context, TRN_F32, b.batch[kind], b.batched * WIDTHS[kind], b.arrays[kind]));
  }
  return TRN_OK;
}

trn_status trn_rebuild_border(trn_context *context, const trn_mesh_recipe *recipe, const trn_mesh *mesh) {
  builder b = {.recipe = recipe};
  bool weighs = recipe->painter && recipe->painter->weighs;
  const trn_array *shading[ATTRIBUTES] = {[NORMALS] = &mesh->normals,
                                          [COLORS] = recipe->painter ? &mesh->colors : NULL,
                                          [WEIGHTS] = weighs ? &mesh->weights : NULL};
  for (attribute kind = POSITIONS; kind < ATTRIBUTES; kind++) {
    if (shading[kind])
      TRN_TRY(trn_array_expect(context, "mesh", *shading[kind], trn_recipe_vertices(recipe), WIDTHS[kind],
                               "vertex"));
    if (shading[kind] || kind == POSITIONS)
      TRN_TRY(TRN_SCRATCH(context, b.batch[kind], longest_run(recipe) * WIDTHS[kind]));
  }
  TRN_TRY(prepare(context, &b));
  size_t columns = (size_t)recipe->lattice.columns + 1, foot = columns * ((size_t)recipe->lattice.rows + 1);
  for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++) {
    run line = run_along(&recipe->lattice, edge, 0);
    size_t first = (size_t)line.row * columns + (size_t)line.column,
           feet = (size_t)trn_skirt_vertices(recipe, edge);
    b.batched = 0;
    put_run(&b, line);
    for (attribute kind = POSITIONS; kind < ATTRIBUTES; kind++) {
      if (!shading[kind]) continue;
      size_t width = WIDTHS[kind];
      trn_span span = {first * width, width, (size_t)line.count, line.along_x ? width : columns * width,
                       width};
      context->host.write(context, *shading[kind], span, b.batch[kind]);
      trn_array_write(context, *shading[kind], foot * width, feet * width, b.batch[kind]);
    }
    foot += feet;
  }
  return TRN_OK;
}
