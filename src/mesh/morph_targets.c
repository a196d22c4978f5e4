/* The coarser level's vertices are among the finer one's, so the targets are blends of the mesh's own values.
 */
#include "terrane/morph.h"

#include "base/simd.h"
#include "mesh/build.h"

/* Three vertices of the mesh, and the share of each. */
typedef struct blend {
  int32_t vertices[3];
  float shares[3];
} blend;

typedef struct levels {
  const trn_grid *grid;
  trn_lattice fine, coarse;
} levels;

/* Samples from the chunk's first to a vertex. Going by position serves the skirts' vertices too. */
TRN_INLINE int32_t sample_along(const trn_grid *grid, trn_axis axis, int32_t cells, float metres) {
  double nearest = metres / trn_grid_step(grid, axis) + cells / 2.0 + 0.5;
  return (int32_t)trn_lesser(trn_greater(nearest, 0), cells);
}

/* Whether a coarse cell draws the point that lies (x, z) samples from its first corner. */
TRN_INLINE bool blend_in(const levels *both, int32_t column, int32_t row, int32_t x, int32_t z,
                         blend *found) {
  const trn_lattice *fine = &both->fine, *coarse = &both->coarse;
  int32_t width = trn_lattice_x(coarse, column + 1) - trn_lattice_x(coarse, column);
  int32_t depth = trn_lattice_z(coarse, row + 1) - trn_lattice_z(coarse, row);
  int32_t past_diagonal = x * depth + z * width - width * depth;
  uint8_t cut = trn_lattice_cut(coarse, column, row);
  bool near = past_diagonal <= 0 && !(cut & TRN_NEAR_TRIANGLE),
       far = past_diagonal >= 0 && !(cut & TRN_FAR_TRIANGLE);
  if (!near && !far) return false;

  int32_t stride = fine->columns + 1, east = trn_min(2, fine->columns - 2 * column);
  int32_t a = 2 * (row * stride + column), d = a + stride * trn_min(2, fine->rows - 2 * row);
  float u = (float)x / (float)width, v = (float)z / (float)depth;
  *found = near ? (blend){{a, a + east, d}, {1 - u - v, u, v}}
                : (blend){{d + east, a + east, d}, {u + v - 1, 1 - v, 1 - u}};
  return true;
}

TRN_INLINE blend blend_at(const levels *both, int32_t vertex, const float position[3]) {
  const trn_lattice *coarse = &both->coarse;
  int32_t x = sample_along(both->grid, TRN_X, coarse->rect.x1 - coarse->rect.x0, position[0]);
  int32_t z = sample_along(both->grid, TRN_Z, coarse->rect.z1 - coarse->rect.z0, position[2]);
  int32_t step = coarse->step;
  blend found;
  /* A vertex on the line between cells belongs to each, and a hole may have cut only some. */
  for (int32_t row = trn_min(z / step, coarse->rows - 1); row >= 0 && z <= (row + 1) * step; row--) {
    for (int32_t column = trn_min(x / step, coarse->columns - 1); column >= 0 && x <= (column + 1) * step;
         column--) {
      if (blend_in(both, column, row, x - column * step, z - row * step, &found)) return found;
    }
  }
  return (blend){{vertex, vertex, vertex}, {1, 0, 0}};
}

/* A row of the fine lattice where no cell is cut. */
TRN_KERNEL void blend_row(const levels *both, int32_t row, blend *blends) {
  trn_lattice fine = both->fine, coarse = both->coarse;
  levels uncut = {both->grid, fine, coarse};
  uncut.coarse.cut = NULL;
  int32_t coarse_row = trn_min(row / 2, coarse.rows - 1), column = 0;
  int32_t z = trn_lattice_z(&fine, row) - trn_lattice_z(&coarse, coarse_row);
  for (; column <= fine.columns; column++) {
    int32_t cell = trn_min(column / 2, coarse.columns - 1);
    /* Whole cells have the blends of the cell before, two vertices on. */
    if (column >= 2 && cell < coarse.columns - 1) {
      blends[column] = blends[column - 2];
      for (int i = 0; i < 3; i++) blends[column].vertices[i] += 2;
    } else {
      blend_in(&uncut, cell, coarse_row, trn_lattice_x(&fine, column) - trn_lattice_x(&coarse, cell), z,
               &blends[column]);
    }
  }
}

TRN_KERNEL void find_blends(const levels *both, const float *positions, size_t count, blend *blends) {
  size_t i = 0;
  for (int32_t row = 0; !both->coarse.cut && row <= both->fine.rows;
       row++, i += (size_t)both->fine.columns + 1)
    blend_row(both, row, blends + i);
  for (; i < count; i++) blends[i] = blend_at(both, (int32_t)i, positions + 3 * i);
}

/* Each vector runs over a value of three, into the next or the slack. */
TRN_KERNEL void apply_blends(const blend *blends, size_t count, size_t width, const float *values,
                             float *blended) {
  for (const blend *own = blends; own < blends + count; own++, blended += width) {
    v128 parts[3];
    for (int i = 0; i < 3; i++)
      parts[i] = v_mul_f32(v_f32(own->shares[i]), v_load(values + width * (size_t)own->vertices[i]));
    v_store(blended, v_add_f32(v_add_f32(parts[0], parts[1]), parts[2]));
  }
}

trn_status trn_fill_targets(trn_context *context, const trn_mesh_recipe *recipe, const trn_vertices *own,
                            const trn_vertices *targets) {
  const trn_lattice *fine = &recipe->lattice;
  levels both = {&recipe->view->grid, *fine};
  size_t count = trn_recipe_vertices(recipe);
  blend *blends;
  TRN_TRY(trn_lattice_make(context, recipe->view, fine->rect, trn_floor_log2((uint32_t)fine->step) + 1,
                           &both.coarse));
  TRN_TRY(TRN_SCRATCH(context, blends, count));
  find_blends(&both, own->positions, count, blends);
  if (targets->positions) {
    memcpy(targets->positions, own->positions, 3 * count * sizeof(float));
    for (size_t i = 0; i < count; i++) targets->positions[3 * i + 1] = targets->heights[i];
  }
  apply_blends(blends, count, 3, own->normals, targets->normals);
  if (targets->packed_normals) trn_pack_normals(targets->normals, count, targets->packed_normals);
  if (targets->colors) apply_blends(blends, count, 3, own->colors, targets->colors);
  if (targets->weights) apply_blends(blends, count, TRN_WEIGHED_LAYERS, own->weights, targets->weights);
  return TRN_OK;
}

static trn_status blend_array(trn_context *context, const blend *blends, size_t count, size_t width,
                              const char *name, trn_array array, trn_array *target) {
  float *values, *blended;
  TRN_TRY(trn_array_expect(context, name, array, count, width, "vertex"));
  TRN_TRY(trn_array_load(context, array, &values));
  TRN_TRY(TRN_SCRATCH(context, blended, width * count));
  apply_blends(blends, count, width, values, blended);
  return trn_array_store(context, TRN_F32, blended, width * count, target);
}

static trn_status make_levels(trn_context *context, const trn_field *field, trn_chunk chunk, int32_t level,
                              levels *both) {
  trn_rect rect;
  trn_view view;
  both->grid = &field->grid;
  TRN_TRY(trn_field_check(context, field));
  TRN_TRY(trn_chunk_rect(context, field->grid.resolution, chunk, &rect));
  TRN_TRY(trn_level_check(context, level));
  TRN_TRY(trn_view_load(context, field, rect, &view));
  TRN_TRY(trn_lattice_make(context, &view, rect, level, &both->fine));
  return trn_lattice_make(context, &view, rect, level + 1, &both->coarse);
}

trn_status trn_chunk_morph_targets(trn_context *context, const trn_field *field, trn_chunk chunk,
                                   int32_t level, const trn_mesh *mesh, trn_mesh *targets) {
  levels both;
  TRN_TRY(make_levels(context, field, chunk, level, &both));
  size_t count = mesh->morph.length, columns = (size_t)both.fine.columns + 1,
         rows = (size_t)both.fine.rows + 1;
  size_t bare = columns * rows, skirted = bare + 2 * (columns + rows);
  if (count < bare || count > skirted) {
    return TRN_REFUSE(context, TRN_LENGTH_MISMATCH, "mesh.morph",
                      "must have %zu to %zu values for this chunk at level %d, but has %zu.", bare, skirted,
                      level, count);
  }
  float *positions, *heights;
  blend *blends;
  TRN_TRY(trn_array_expect(context, "mesh.positions", mesh->positions, count, 3, "vertex"));
  TRN_TRY(trn_array_load(context, mesh->positions, &positions));
  TRN_TRY(trn_array_load(context, mesh->morph, &heights));
  TRN_TRY(TRN_SCRATCH(context, blends, count));
  find_blends(&both, positions, count, blends);
  for (size_t i = 0; i < count; i++) positions[3 * i + 1] = heights[i];
  TRN_TRY(trn_array_store(context, TRN_F32, positions, 3 * count, &targets->positions));
  TRN_TRY(blend_array(context, blends, count, 3, "mesh.normals", mesh->normals, &targets->normals));
  if (mesh->colors.handle)
    TRN_TRY(blend_array(context, blends, count, 3, "mesh.colors", mesh->colors, &targets->colors));
  else
    targets->colors = (trn_array){0};
  if (mesh->weights.handle)
    return blend_array(context, blends, count, TRN_WEIGHED_LAYERS, "mesh.weights", mesh->weights,
                       &targets->weights);
  targets->weights = (trn_array){0};
  return TRN_OK;
}
