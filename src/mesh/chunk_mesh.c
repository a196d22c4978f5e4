/* Gathers what a chunk's mesh needs, and has it built. */
#include "mesh/build.h"

static trn_status depth_check(trn_context *context, const char *name, double depth) {
  if (depth >= 0 && depth <= 1e30) return TRN_OK;
  return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, name, "must be from 0 to 1e30 metres, but is %g.", depth);
}

static trn_status choose_skirts(trn_context *context, const trn_chunk_style *style, trn_mesh_recipe *recipe) {
  int32_t levels = style->skirt_levels;
  if (levels != 0) TRN_TRY(trn_levels_check(context, levels));
  const trn_grid *grid = &recipe->view->grid;
  double margin = style->skirt_margin;
  if (isnan(margin))
    margin = TRN_SKIRT_MARGIN * trn_greater(trn_grid_step(grid, TRN_X), trn_grid_step(grid, TRN_Z)) *
             (1 << style->level);
  TRN_TRY(depth_check(context, "skirtMargin", margin));
  for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++) {
    double depth = style->skirts[edge];
    if (levels != 0) {
      depth = trn_edge_crack(recipe->view, recipe->lattice.rect, edge, style->level, levels);
      /* While it morphs, the edge lies anywhere between its own level and the next. */
      if (style->morph && style->level + 1 < levels) {
        depth = trn_greater(
            trn_edge_crack(recipe->view, recipe->lattice.rect, edge, style->level + 1, levels), depth);
      }
      if (trn_edge_is_shared(grid, recipe->lattice.rect, edge)) depth += margin;
    } else {
      TRN_TRY(depth_check(context, "skirtDepth", depth));
    }
    recipe->skirts[edge] = (float)depth;
  }
  return TRN_OK;
}

static trn_status plan_colors(trn_context *context, trn_array colors, trn_mesh_recipe *recipe) {
  const trn_grid *grid = &recipe->view->grid;
  TRN_TRY(trn_array_expect(context, "colours", colors, trn_grid_samples(grid), 3, "sample"));
  void *window;
  TRN_TRY(
      trn_scratch(context, 3 * trn_rect_samples(recipe->lattice.rect), trn_type_size(colors.type), &window));
  context->host.read(context, colors, trn_rect_span(recipe->lattice.rect, grid->resolution, 3), window);
  for (size_t i = 0; colors.type == TRN_F32 && i < 3 * trn_rect_samples(recipe->lattice.rect); i++) {
    float value = ((const float *)window)[i];
    if (!isfinite(value))
      return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "colours", "must be finite, but the chunk has %g.",
                        value);
  }
  recipe->colors = window;
  recipe->color_type = colors.type;
  return TRN_OK;
}

trn_status trn_plan_morph(trn_context *context, int32_t next_level, trn_mesh_recipe *recipe) {
  const trn_lattice *own = &recipe->lattice;
  trn_lattice next;
  double *surface;
  float *target;
  TRN_TRY(trn_lattice_make(context, recipe->view, own->rect, next_level, &next));
  TRN_TRY(TRN_SCRATCH(context, surface, trn_rect_width(own->rect)));
  TRN_TRY(TRN_SCRATCH(context, target, trn_recipe_vertices(recipe)));
  recipe->morph = target;
  for (int32_t row = 0; row <= own->rows; row++) {
    trn_lattice_surface(&next, recipe->view, trn_lattice_z(own, row), surface);
    for (int32_t column = 0; column <= own->columns; column++) {
      *target++ = (float)surface[trn_lattice_x(own, column) - own->rect.x0];
    }
  }
  return TRN_OK;
}

/* No triangle uses a hole's vertex. At the height of the lowest real one, it widens nobody's bounding box. */
static void park_holes(const trn_view *view, const trn_lattice *lattice) {
  double lowest = INFINITY;
  for (int32_t row = 0; row <= lattice->rows; row++) {
    for (int32_t column = 0; column <= lattice->columns; column++) {
      size_t i = trn_view_index(view, trn_lattice_x(lattice, column), trn_lattice_z(lattice, row));
      if (!view->holes[i]) lowest = trn_lesser(view->heights[i], lowest);
    }
  }
  for (size_t i = 0; i < trn_rect_samples(view->rect); i++) {
    if (view->holes[i]) view->heights[i] = lowest < INFINITY ? (float)lowest : 0;
  }
}

trn_status trn_plan_paint(trn_context *context, const trn_chunk_style *style, trn_painter *painter,
                          trn_mesh_recipe *recipe) {
  if (style->colors.handle) TRN_TRY(plan_colors(context, style->colors, recipe));
  if (!style->surface) return TRN_OK;
  recipe->painter = painter;
  return trn_painter_make(context, style->surface, &recipe->view->grid, recipe->lattice.rect, painter);
}

trn_status trn_plan_level(trn_context *context, const trn_chunk_style *style, trn_mesh_recipe *recipe) {
  TRN_TRY(trn_level_check(context, style->level));
  TRN_TRY(trn_lattice_make(context, recipe->view, recipe->lattice.rect, style->level, &recipe->lattice));
  if (recipe->view->holes) park_holes(recipe->view, &recipe->lattice);
  return choose_skirts(context, style, recipe);
}

static trn_status build_level(trn_context *context, trn_mesh_recipe recipe, const trn_chunk_style *style,
                              trn_mesh *mesh) {
  trn_mark mark = context->scratch;
  TRN_TRY(trn_plan_level(context, style, &recipe));
  if (style->morph) TRN_TRY(trn_plan_morph(context, style->level + 1, &recipe));
  TRN_TRY(trn_build_vertices(context, &recipe, mesh));
  if (style->omits_indices)
    mesh->indices = (trn_array){0};
  else
    TRN_TRY(trn_build_indices(context, &recipe, &mesh->indices));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_view_meshes(trn_context *context, const trn_view *view, trn_rect rect,
                           const trn_chunk_style *style, size_t count, trn_mesh *meshes) {
  trn_mesh_recipe recipe = {.view = view, .lattice.rect = rect, .uvs = style->uvs};
  trn_painter painter;
  TRN_TRY(trn_plan_paint(context, style, &painter, &recipe));
  trn_chunk_style own = *style;
  for (size_t i = 0; i < count; i++, own.level++) TRN_TRY(build_level(context, recipe, &own, &meshes[i]));
  return TRN_OK;
}

trn_status trn_chunk_meshes(trn_context *context, const trn_field *field, trn_chunk chunk,
                            const trn_chunk_style *style, size_t count, trn_mesh *meshes) {
  trn_mark mark = context->scratch;
  trn_view view;
  trn_rect rect;
  TRN_TRY(trn_field_check(context, field));
  TRN_TRY(trn_chunk_rect(context, field->grid.resolution, chunk, &rect));
  TRN_TRY(trn_view_load(context, field, trn_rect_grow(rect, field->grid.resolution, 1), &view));
  TRN_TRY(trn_view_meshes(context, &view, rect, style, count, meshes));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_chunk_mesh(trn_context *context, const trn_field *field, trn_chunk chunk,
                          const trn_chunk_style *style, trn_mesh *mesh) {
  return trn_chunk_meshes(context, field, chunk, style, 1, mesh);
}
