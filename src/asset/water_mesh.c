/* Finds the wet samples of a chunk, and covers them with few triangles that meet edge to edge.
 *
 * The inner samples are halved until each part has one level, which gives stout rectangles: slivers turn over
 * when a GPU rounds their corners, and show as specks. A rectangle has a vertex wherever another piece has a
 * corner on its sides. The squares along the chunk's border make four mitred strips, which have an outer
 * vertex only where the level changes. The next chunk has the same samples there, and so the same vertices.
 */
#include "terrane/water.h"

#include "mesh/build.h"

static const double DRY = -INFINITY;

/* The level of each sample of a chunk, or DRY. */
typedef struct pool {
  const trn_grid *grid;
  trn_rect rect;
  int32_t columns, rows;
  double *levels;
  bool *joints; /* for each corner of a square: whether any piece has a vertex there */
} pool;

/* Without `positions`, vertices and indices are only counted. */
typedef struct triangles {
  uint32_t vertex_count, index_count;
  float *positions, *uvs;
  uint32_t *indices;
} triangles;

/* The ground at a corner of the grid's cells, which is the sample's own beyond the edge and in a hole. */
TRN_INLINE double ground_or(const trn_view *view, int32_t x, int32_t z, double own) {
  bool outside = x < view->rect.x0 || x > view->rect.x1 || z < view->rect.z0 || z > view->rect.z1;
  return outside || trn_view_is_hole(view, x, z) ? own : trn_view_height(view, x, z);
}

/* The triangles are lowest at the sample, or half way along one of the edges that meet its square. */
TRN_INLINE bool dips_below(const trn_view *view, int32_t x, int32_t z, double level) {
  double own = trn_view_height(view, x, z);
  if (own < level) return true;
  double west = ground_or(view, x - 1, z, own), east = ground_or(view, x + 1, z, own);
  double north = ground_or(view, x, z - 1, own), south = ground_or(view, x, z + 1, own);
  double diagonal = trn_lesser(ground_or(view, x + 1, z - 1, own), ground_or(view, x - 1, z + 1, own));
  double neighbour = trn_lesser(trn_lesser(trn_lesser(west, east), trn_lesser(north, south)), diagonal);
  return trn_lesser(own + neighbour, trn_lesser(west + north, east + south)) < 2 * level;
}

TRN_KERNEL void flood_row(const trn_view *view, const pool *water, int32_t row, const float *own,
                          double sea) {
  for (int32_t column = 0; column < water->columns; column++) {
    int32_t x = water->rect.x0 + column, z = water->rect.z0 + row;
    double level = trn_water_level(own ? own[column] : -1, sea);
    bool wet = level > -INFINITY && !trn_view_is_hole(view, x, z) && dips_below(view, x, z, level);
    water->levels[row * water->columns + column] = wet ? level : DRY;
  }
}

static trn_status load_levels(trn_context *context, const trn_asset *asset, trn_rect rect, float **levels) {
  const trn_grid *grid = &asset->field.grid;
  size_t width = trn_rect_width(rect);
  TRN_TRY(trn_array_expect(context, "water", asset->water, trn_grid_samples(grid), 1, "sample"));
  TRN_TRY(TRN_SCRATCH(context, *levels, trn_rect_samples(rect)));
  context->host.read(context, asset->water, trn_rect_span(rect, grid->resolution, 1), *levels);
  for (size_t i = 0; i < trn_rect_samples(rect); i++) {
    if (isfinite((*levels)[i])) continue;
    return TRN_REFUSE(context, TRN_VALUE_OUT_OF_RANGE, "water",
                      "must be -1 where dry and otherwise a level, but sample (%zu, %zu) is %g.",
                      (size_t)rect.x0 + i % width, (size_t)rect.z0 + i / width, (*levels)[i]);
  }
  return TRN_OK;
}

static trn_status flood(trn_context *context, const trn_asset *asset, trn_rect rect, pool *water) {
  const trn_field *field = &asset->field;
  trn_view view;
  float *own = NULL;
  *water = (pool){&field->grid, rect, (int32_t)trn_rect_width(rect), (int32_t)trn_rect_rows(rect)};
  if (asset->water.handle) TRN_TRY(load_levels(context, asset, rect, &own));
  TRN_TRY(trn_view_load(context, field, trn_rect_grow(rect, field->grid.resolution, 1), &view));
  TRN_TRY(TRN_SCRATCH(context, water->levels, trn_rect_samples(rect)));
  TRN_TRY(TRN_SCRATCH_ZERO(context, water->joints, (size_t)(water->columns + 1) * (size_t)(water->rows + 1)));
  for (int32_t row = 0; row < water->rows; row++)
    flood_row(&view, water, row, own ? own + (ptrdiff_t)row * water->columns : NULL, asset->sea_level);
  return TRN_OK;
}

/* The north-west corner of a sample's square; or a step from one corner to the next. */
typedef struct corner {
  int32_t column, row;
} corner;

/* Round a rectangle, clockwise from above. */
static const corner WAYS[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

TRN_INLINE corner moved(corner from, corner way, int32_t steps) {
  return (corner){from.column + steps * way.column, from.row + steps * way.row};
}

TRN_INLINE bool *joint_at(const pool *water, corner at) {
  return water->joints + (ptrdiff_t)at.row * (water->columns + 1) + at.column;
}

TRN_INLINE double level_at(const pool *water, int32_t column, int32_t row) {
  bool inside = column >= 0 && row >= 0 && column < water->columns && row < water->rows;
  return inside ? water->levels[row * water->columns + column] : DRY;
}

/* `column` and `row` count corners. The squares along the border end at it. */
static void put_vertex(const pool *water, double column, double row, double level, triangles *out) {
  const trn_grid *grid = water->grid;
  size_t index = out->vertex_count++;
  if (!out->positions) return;
  double x = trn_lesser(trn_greater(column - 0.5, 0), water->columns - 1);
  double z = trn_lesser(trn_greater(row - 0.5, 0), water->rows - 1);
  float *position = out->positions + 3 * index, *uv = out->uvs + 2 * index;
  position[0] = (float)((x - (water->columns - 1) / 2.0) * trn_grid_step(grid, TRN_X));
  position[1] = (float)(grid->base + level * grid->height);
  position[2] = (float)((z - (water->rows - 1) / 2.0) * trn_grid_step(grid, TRN_Z));
  uv[0] = (float)((water->rect.x0 + x) / (grid->resolution[TRN_X] - 1));
  uv[1] = (float)((water->rect.z0 + z) / (grid->resolution[TRN_Z] - 1));
}

static void put_corner(const pool *water, corner at, double level, triangles *out) {
  *joint_at(water, at) = true;
  put_vertex(water, at.column, at.row, level, out);
}

/* A corner, and the joints among the next `length - 1`. */
static void put_side(const pool *water, corner from, corner way, int32_t length, double level,
                     triangles *out) {
  for (int32_t i = 0; i < length; i++) {
    corner at = moved(from, way, i);
    if (i == 0 || *joint_at(water, at)) put_corner(water, at, level, out);
  }
}

static void put_triangle(uint32_t a, uint32_t b, uint32_t c, triangles *out) {
  if (out->positions) memcpy(out->indices + out->index_count, (uint32_t[]){a, b, c}, 3 * sizeof a);
  out->index_count += 3;
}

/* Fills the space between two parallel lines of vertices: those from `first`, and those from `second` to the
 * last. Seen from the front, the second line is to the right of the first. */
static void join_lines(uint32_t first, uint32_t second, triangles *out) {
  uint32_t last = out->vertex_count - 1;
  for (uint32_t a = first, b = second; a + 1 < second || b < last;) {
    /* The line that has the smaller share of its vertices behind it goes on. */
    if (b == last || (a + 1 < second && (2 * (a - first) + 1) * (last - second) <=
                                            (2 * (b - second) + 1) * (second - 1 - first))) {
      put_triangle(a, b, a + 1, out);
      a++;
    } else {
      put_triangle(a, b, b + 1, out);
      b++;
    }
  }
}

/* One side of the border. Its corner squares are cut along their diagonals. */
static void put_strip(const pool *water, int side, triangles *out) {
  corner way = WAYS[side], inwards = WAYS[(side + 1) % 4];
  corner outer = {side == 1 || side == 2 ? water->columns : 0, side >= 2 ? water->rows : 0};
  corner inner = moved(outer, inwards, 1), far = moved(inner, way, 1);
  corner square = {trn_min(outer.column, far.column), trn_min(outer.row, far.row)};
  const double *levels = water->levels + (ptrdiff_t)square.row * water->columns + square.column;
  ptrdiff_t stride = (ptrdiff_t)way.row * water->columns + way.column;
  int32_t length = way.column ? water->columns : water->rows;
  for (int32_t from = 0, to; from < length; from = to) {
    double level = levels[from * stride];
    for (to = from + 1; to < length && levels[to * stride] == level;) to++;
    if (level == DRY) continue;
    uint32_t first = out->vertex_count;
    int32_t start = trn_max(from, 1), end = trn_min(to, length - 1);
    put_corner(water, moved(outer, way, from), level, out);
    put_corner(water, moved(outer, way, to), level, out);
    put_side(water, moved(inner, way, start), way, end - start, level, out);
    put_corner(water, moved(inner, way, end), level, out);
    join_lines(first, first + 2, out);
  }
}

/* `part` counts samples from the chunk's first. */
static void put_sheet(const pool *water, trn_rect part, double level, triangles *out) {
  uint32_t first = out->vertex_count;
  corner at = {part.x0, part.z0};
  for (int side = 0; side < 4; side++) {
    int32_t length = (int32_t)(side % 2 ? trn_rect_rows(part) : trn_rect_width(part));
    put_side(water, at, WAYS[side], length, level, out);
    at = moved(at, WAYS[side], length);
  }
  uint32_t count = out->vertex_count - first;
  if (count == 4) {
    put_triangle(first, first + 3, first + 1, out);
    put_triangle(first + 1, first + 3, first + 2, out);
    return;
  }
  put_vertex(water, (part.x0 + part.x1 + 1) / 2.0, (part.z0 + part.z1 + 1) / 2.0, level, out);
  for (uint32_t i = 0; i < count; i++) put_triangle(first + count, first + (i + 1) % count, first + i, out);
}

TRN_KERNEL bool is_level(const pool *water, trn_rect part) {
  double level = level_at(water, part.x0, part.z0);
  for (int32_t row = part.z0; row <= part.z1; row++) {
    const double *levels = water->levels + (ptrdiff_t)row * water->columns;
    for (int32_t column = part.x0; column <= part.x1; column++) {
      if (levels[column] != level) return false;
    }
  }
  return true;
}

static void put_sheets(const pool *water, triangles *out) {
  /* One waits for each halving, and a side of TRN_MAX_SIDE takes 14. */
  trn_rect parts[32] = {{1, 1, water->columns - 2, water->rows - 2}};
  for (size_t count = !trn_rect_is_empty(parts[0]); count > 0;) {
    trn_rect part = parts[--count], rest = part;
    if (is_level(water, part)) {
      double level = level_at(water, part.x0, part.z0);
      if (level != DRY) put_sheet(water, part, level, out);
      continue;
    }
    if (trn_rect_width(part) > trn_rect_rows(part)) {
      part.x1 = (part.x0 + part.x1) / 2;
      rest.x0 = part.x1 + 1;
    } else {
      part.z1 = (part.z0 + part.z1) / 2;
      rest.z0 = part.z1 + 1;
    }
    parts[count++] = rest;
    parts[count++] = part;
  }
}

/* A wall's upright edge, with a vertex at each level that the water round it has. */
static void put_upright(const pool *water, corner at, double from, double to, triangles *out) {
  put_corner(water, at, from, out);
  while (from != to) {
    double next = to;
    for (int i = 0; i < 4; i++) {
      double level = level_at(water, at.column - i % 2, at.row - i / 2);
      if (level > trn_lesser(from, next) && level < trn_greater(from, next)) next = level;
    }
    put_corner(water, at, from = next, out);
  }
}

/* From the level on the right of the way from `start` to `end`, to that on its left. It faces the lower one.
 */
static void put_wall(const pool *water, corner start, corner end, double from, double to, triangles *out) {
  uint32_t first = out->vertex_count;
  put_upright(water, start, from, to, out);
  uint32_t second = out->vertex_count;
  put_upright(water, end, from, to, out);
  join_lines(first, second, out);
}

TRN_KERNEL void put_walls(const pool *water, int32_t row, triangles *out) {
  for (int32_t x = 0; x < water->columns; x++) {
    int32_t i = row * water->columns + x;
    double level = water->levels[i];
    if (level == DRY) continue;
    double west = x > 0 ? water->levels[i - 1] : DRY,
           north = row > 0 ? water->levels[i - water->columns] : DRY;
    corner at = {x, row};
    if (west != DRY && west != level) put_wall(water, at, (corner){x, row + 1}, west, level, out);
    if (north != DRY && north != level) put_wall(water, (corner){x + 1, row}, at, north, level, out);
  }
}

static void put_water(const pool *water, triangles *out) {
  out->vertex_count = out->index_count = 0;
  if (is_level(water, (trn_rect){0, 0, water->columns - 1, water->rows - 1})) {
    if (water->levels[0] == DRY) return;
    for (int32_t i = 0; i < 4; i++)
      put_corner(water, (corner){i % 2 * water->columns, i / 2 * water->rows}, water->levels[0], out);
    join_lines(0, 2, out);
    return;
  }
  put_sheets(water, out);
  for (int32_t row = 0; row < water->rows; row++) put_walls(water, row, out);
  for (int side = 0; side < 4; side++) put_strip(water, side, out);
}

/* Stores the indices in the narrowest type that holds them, which overwrites `made->indices`. */
static trn_status store_indices(trn_context *context, const triangles *made, trn_array *array) {
  trn_type type = trn_index_type(made->vertex_count);
  for (size_t i = 0; type == TRN_U16 && i < made->index_count; i++) {
    uint16_t index = (uint16_t)made->indices[i];
    memcpy((uint8_t *)made->indices + i * sizeof index, &index, sizeof index);
  }
  return trn_array_store(context, type, made->indices, made->index_count, array);
}

static trn_status store(trn_context *context, const triangles *made, trn_mesh *mesh) {
  size_t vertices = made->vertex_count;
  float *normals;
  TRN_TRY(TRN_SCRATCH(context, normals, 3 * vertices));
  for (size_t i = 0; i < 3 * vertices; i++) {
    size_t axis = i % 3;
    normals[i] = axis == 1 ? 1 : 0;
    mesh->min[axis] = trn_lesser(made->positions[i], i < 3 ? INFINITY : mesh->min[axis]);
    mesh->max[axis] = trn_greater(made->positions[i], i < 3 ? -INFINITY : mesh->max[axis]);
  }
  mesh->colors = mesh->morph = mesh->weights = (trn_array){0};
  TRN_TRY(trn_array_store(context, TRN_F32, made->positions, 3 * vertices, &mesh->positions));
  TRN_TRY(trn_array_store(context, TRN_F32, normals, 3 * vertices, &mesh->normals));
  TRN_TRY(trn_array_store(context, TRN_F32, made->uvs, 2 * vertices, &mesh->uvs));
  return store_indices(context, made, &mesh->indices);
}

trn_status trn_chunk_water_mesh(trn_context *context, const trn_asset *asset, int32_t chunk_x,
                                int32_t chunk_z, trn_mesh *mesh) {
  const trn_field *field = &asset->field;
  trn_rect rect;
  pool water;
  triangles made = {0};
  TRN_TRY(trn_field_check(context, field));
  TRN_TRY(trn_chunk_rect(context, field->grid.resolution,
                         (trn_chunk){chunk_x, chunk_z, trn_field_chunk_res(field)}, &rect));
  if (asset->water.handle || asset->sea_level != -1) {
    TRN_TRY(flood(context, asset, rect, &water));
    /* This pass finds the joints, the next counts with all of them known, and the last writes. */
    put_water(&water, &made);
  }
  if (made.vertex_count == 0) {
    *mesh = (trn_mesh){0};
    return TRN_OK;
  }
  put_water(&water, &made);
  TRN_TRY(trn_scratch(context, made.vertex_count, 3 * sizeof *made.positions, &made.positions));
  TRN_TRY(trn_scratch(context, made.vertex_count, 2 * sizeof *made.uvs, &made.uvs));
  TRN_TRY(TRN_SCRATCH(context, made.indices, made.index_count));
  put_water(&water, &made);
  return store(context, &made, mesh);
}
