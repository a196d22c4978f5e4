/* Builds a chunk's vertices in a mesher's own memory. */
#include "mesh/build.h"
#include "mesh/mesher.h"

/* Hands out the parts of a mesher's storage. While `start` is NULL it only adds up their lengths. */
typedef struct layout {
  float *start;
  size_t vertices;
  uint64_t length;
} layout;

static float *take(layout *parts, bool is_wanted, size_t width) {
  if (!is_wanted) return NULL;
  float *part = parts->start ? parts->start + parts->length : NULL;
  parts->length += (uint64_t)trn_round_up(parts->vertices + TRN_SPARE_VERTICES, 4) * width;
  return part;
}

/* Paint and targets are worked out from whole vertices, so a compact mesh may need those too. */
static void lay_out(layout *parts, const trn_mesh_recipe *recipe, const trn_mesher_style *style,
                    bool is_target, trn_vertices *arrays) {
  bool is_whole = !style->compact || style->targets || recipe->painter;
  arrays->positions = take(parts, is_target ? !style->compact : is_whole, 3);
  arrays->normals = take(parts, is_whole, 3);
  arrays->uvs = take(parts, style->uvs && !is_target, 2);
  arrays->colors = take(parts, recipe->colors || recipe->painter, style->alpha ? 4 : 3);
  arrays->weights = take(parts, recipe->painter && recipe->painter->weighs, TRN_WEIGHED_LAYERS);
  arrays->heights = take(parts, style->compact || is_target, 1);
  arrays->packed_normals = (int8_t *)take(parts, style->compact, 1);
}

static trn_status find_room(trn_context *context, trn_mesher *mesher, const trn_mesh_recipe *recipe,
                            const trn_mesher_style *style, trn_lent_mesh *mesh) {
  for (layout parts = {NULL, mesh->count};; parts = (layout){mesher->lent, mesh->count}) {
    lay_out(&parts, recipe, style, false, &mesh->own);
    if (style->targets) lay_out(&parts, recipe, style, true, &mesh->targets);
    if (parts.start) return TRN_OK;
    if (parts.length <= mesher->lent_length) continue;
    size_t length = parts.length < SIZE_MAX ? (size_t)parts.length : SIZE_MAX;
    float *larger;
    TRN_TRY(trn_allocate(context, length, sizeof(float), &larger));
    trn_release(context, mesher->lent);
    mesher->lent = larger;
    mesher->lent_length = length;
  }
}

/* In place, from the last colour to the first. */
TRN_KERNEL void add_alpha(float *colors, size_t count) {
  for (size_t i = count; i-- > 0;) {
    float rgba[4] = {colors[3 * i], colors[3 * i + 1], colors[3 * i + 2], 1};
    memcpy(colors + 4 * i, rgba, sizeof rgba);
  }
}

/* Leaves only the arrays that the style asks for. */
static void finish(const trn_mesher_style *style, size_t count, trn_vertices *arrays) {
  if (style->alpha && arrays->colors) add_alpha(arrays->colors, count);
  if (style->compact)
    arrays->positions = arrays->normals = NULL;
  else
    arrays->heights = NULL;
}

/* Meshing writes under the holes, where a ground must keep its zeros. */
static trn_status copy_view(trn_context *context, trn_view *view) {
  trn_view shared = *view;
  view->stride = trn_rect_width(view->rect);
  TRN_TRY(TRN_SCRATCH(context, view->heights, trn_rect_samples(view->rect)));
  TRN_TRY(TRN_SCRATCH(context, view->holes, trn_rect_samples(view->rect)));
  for (size_t row = 0; row < trn_rect_rows(view->rect); row++) {
    memcpy(view->heights + row * view->stride, shared.heights + row * shared.stride,
           view->stride * sizeof(float));
    memcpy(view->holes + row * view->stride, shared.holes + row * shared.stride, view->stride);
  }
  return TRN_OK;
}

trn_status trn_mesher_build(trn_context *context, trn_mesher *mesher, trn_chunk_group group,
                            const trn_mesher_style *style, trn_lent_mesh *mesh) {
  trn_mark mark = context->scratch;
  trn_rect rect;
  TRN_TRY(trn_mesher_find(context, mesher, group, &rect));
  TRN_TRY(trn_level_check(context, style->level));
  trn_view view = trn_mesher_view(mesher, trn_rect_grow(rect, mesher->grid.resolution, 1));
  if (view.holes) TRN_TRY(copy_view(context, &view));
  trn_chunk_style measured = {
      style->level,        .skirt_levels = style->skirts ? trn_max(mesher->levels, style->level + 1) : 0,
      .skirt_margin = NAN, .colors = style->colors,
      .morph = true,       .surface = style->surface};
  trn_mesh_recipe recipe = {&view, .lattice.rect = rect, .has_all_skirts = style->skirts, .uvs = style->uvs};
  trn_painter painter;
  TRN_TRY(trn_plan_paint(context, &measured, &painter, &recipe));
  TRN_TRY(trn_plan_level(context, &measured, &recipe));
  if (style->targets) TRN_TRY(trn_plan_morph(context, style->level + 1, &recipe));

  *mesh = (trn_lent_mesh){trn_recipe_vertices(&recipe)};
  TRN_TRY(find_room(context, mesher, &recipe, style, mesh));
  TRN_TRY(trn_fill_vertices(context, &recipe, &mesh->own, mesh->targets.heights, &mesh->bounds));
  if (style->targets) TRN_TRY(trn_fill_targets(context, &recipe, &mesh->own, &mesh->targets));
  finish(style, mesh->count, &mesh->own);
  finish(style, mesh->count, &mesh->targets);
  const double middle[2] = {(rect.x0 + rect.x1) / 2.0, (rect.z0 + rect.z1) / 2.0};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    mesh->origin[axis] = mesher->centre[axis] + trn_grid_to_local(&mesher->grid, axis, middle[axis]);
    mesh->step[axis] = trn_grid_step(&mesher->grid, axis) * recipe.lattice.step;
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_mesher_indices(trn_context *context, trn_mesher *mesher, trn_chunk_group group, int32_t level,
                              bool skirts, trn_array *indices) {
  trn_mark mark = context->scratch;
  trn_rect rect;
  TRN_TRY(trn_mesher_find(context, mesher, group, &rect));
  TRN_TRY(trn_level_check(context, level));
  trn_view view = trn_mesher_view(mesher, rect);
  trn_mesh_recipe recipe = {&view, .has_all_skirts = skirts};
  TRN_TRY(trn_lattice_make(context, &view, rect, level, &recipe.lattice));
  *indices = (trn_array){0};
  TRN_TRY(trn_build_indices(context, &recipe, indices));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
