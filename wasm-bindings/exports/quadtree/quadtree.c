#include "bridge.h"
#include "tile_values.h"

#include "terrane/quadtree.h"

CALL(quadtree_create) {
  trn_quadtree_settings settings;
  take_numbers(settings.rect, 4);
  take_numbers(settings.origin, 2);
  settings.metres = take_number();
  settings.min_zoom = take_int();
  settings.max_zoom = take_int();
  settings.tile_side = take_int();
  settings.low = take_number();
  settings.high = take_number();
  settings.max_tiles = take_int();
  settings.max_bytes = take_number();
  trn_quadtree *tree;
  TRN_TRY(trn_quadtree_create(context, &settings, &tree));
  give_pointer(tree);
  return TRN_OK;
}

CALL(quadtree_destroy) {
  trn_quadtree_destroy(context, take_pointer());
  return TRN_OK;
}

CALL(quadtree_reset) {
  trn_quadtree_reset(context, take_pointer());
  return TRN_OK;
}

CALL(quadtree_look) {
  trn_quadtree *tree = take_pointer();
  size_t count = (size_t)take_int();
  trn_viewer *viewers;
  TRN_TRY(trn_scratch(context, count, sizeof *viewers, &viewers));
  for (trn_viewer *each = viewers; each < viewers + count; each++) {
    take_numbers(each->position, 3);
    each->fov = take_number();
    each->span = take_number();
    each->error_share = take_number();
  }
  bool needs_plan;
  TRN_TRY(trn_quadtree_look_all(context, tree, viewers, count, &needs_plan));
  give_number(needs_plan);
  return TRN_OK;
}

DIRECT(bool, quadtree_look_one)
(trn_quadtree *tree, double x, double y, double z, double fov, double span, double error_share) {
  return trn_quadtree_look(tree, &(trn_viewer){{x, y, z}, fov, span, error_share});
}

/* As one array, since there may be thousands. `PatchList` in the glue is the other half. */
static trn_status give_patches(trn_context *context, const trn_planned_patch *patches, size_t count) {
  enum { NUMBERS = 7 };
  double *numbers;
  TRN_TRY(trn_scratch(context, count, NUMBERS * sizeof *numbers, &numbers));
  for (size_t i = 0; i < count; i++) {
    const trn_square *square = &patches[i].square, *tile = &patches[i].tile;
    double *own = numbers + NUMBERS * i;
    own[0] = patches[i].revision;
    own[1] = square->level;
    own[2] = square->index[TRN_X];
    own[3] = square->index[TRN_Z];
    own[4] = tile->level;
    own[5] = tile->index[TRN_X];
    own[6] = tile->index[TRN_Z];
  }
  trn_array list = take_array();
  TRN_TRY(trn_array_store(context, TRN_F64, numbers, NUMBERS * count, &list));
  give_array(list);
  return TRN_OK;
}

CALL(quadtree_refine) {
  trn_quadtree *tree = take_pointer();
  size_t count = (size_t)take_int();
  trn_settled_tile *tiles;
  TRN_TRY(trn_scratch(context, count, sizeof *tiles, &tiles));
  for (size_t i = 0; i < count; i++) {
    tiles[i].tile = take_square();
    int32_t state = take_int();
    tiles[i].is_loaded = state & 1;
    tiles[i].is_held = state & 2;
    tiles[i].is_awaited = state & 4;
  }
  trn_quadtree_plan plan;
  TRN_TRY(trn_quadtree_refine(context, tree, tiles, count, &plan));
  give_number((double)plan.wanted_count);
  for (size_t i = 0; i < plan.wanted_count; i++) give_square(plan.wanted[i]);
  give_number(plan.patch_bytes);
  return give_patches(context, plan.due, plan.due_count);
}

CALL(quadtree_drawn) {
  trn_planned_patch *patches;
  size_t count;
  TRN_TRY(trn_quadtree_drawn(context, take_pointer(), &patches, &count));
  return give_patches(context, patches, count);
}

CALL(quadtree_sample) {
  trn_quadtree *tree = take_pointer();
  trn_square square = take_square();
  trn_map_block block = take_block();
  return trn_quadtree_sample(context, tree, square, &block);
}

CALL(quadtree_window) {
  trn_quadtree *tree = take_pointer();
  trn_square square = take_square();
  trn_tile_window window = {.heights = take_array()};
  trn_field field;
  TRN_TRY(trn_quadtree_window(context, tree, square, &window, &field));
  give_window(&window);
  give_field(&field);
  return TRN_OK;
}

CALL(quadtree_fail) {
  trn_quadtree *tree = take_pointer();
  trn_quadtree_fail(context, tree, take_square());
  return TRN_OK;
}

DIRECT(void, quadtree_retry)(trn_quadtree *tree) {
  trn_quadtree_retry(tree);
}
