#include "asset_values.h"
#include "tile_values.h"

#include "terrane/world_view.h"

CALL(world_quadtree_create) {
  trn_plane_settings settings;
  take_numbers(settings.origin, 2);
  take_numbers(settings.size, 2);
  settings.max_zoom = take_int();
  settings.tile_cells = take_int();
  trn_quadtree *tree;
  TRN_TRY(trn_quadtree_create_plane(context, &settings, &tree));
  give_pointer(tree);
  return TRN_OK;
}

CALL(quadtree_deepen) {
  trn_quadtree *tree = take_pointer();
  trn_quadtree_deepen(context, tree, take_int());
  return TRN_OK;
}

CALL(quadtree_allow) {
  trn_quadtree *tree = take_pointer();
  uint32_t roots = (uint32_t)take_int();
  trn_quadtree_allowance allowance = {take_number()};
  allowance.tile_bytes = take_number();
  allowance.patch_bytes = take_number();
  allowance.has_maps = take_bool();
  allowance.is_painted = take_bool();
  trn_quadtree_allow(context, tree, roots, allowance);
  return TRN_OK;
}

DIRECT(void, quadtree_touch)
(trn_quadtree *tree, int32_t zoom, double west, double north, double east, double south,
 int32_t is_repainted) {
  trn_quadtree_touch(tree, zoom, (double[]){west, north, east, south}, is_repainted);
}

DIRECT(int32_t, quadtree_map_detail)(const trn_quadtree *tree, int32_t level, double x, double z) {
  return trn_quadtree_map_detail(tree, (trn_square){level, {x, z}});
}

static trn_tile_ground take_ground(void) {
  trn_tile_ground ground = {take_array()};
  ground.holes = take_array();
  return ground;
}

static trn_instance_area take_area(void) {
  trn_instance_area area;
  take_numbers(area.from, 2);
  take_numbers(area.to, 2);
  take_numbers(area.centre, 2);
  take_numbers(area.metres, 2);
  area.base = take_number();
  area.height = take_number();
  area.steps = take_number();
  return area;
}

static trn_placed_instances take_placed(void) {
  trn_placed_instances layer = {take_array()};
  layer.attr = take_array();
  return layer;
}

CALL(world_sample) {
  trn_quadtree *tree = take_pointer();
  trn_square square = take_square();
  trn_patch_source source = {take_int()};
  source.own = take_ground();
  for (int edge = 0; edge < 4; edge++) source.neighbors[edge] = take_ground();
  source.quarters = (uint32_t)take_int();
  source.error = take_number();
  source.low = take_number();
  source.high = take_number();
  double bytes_an_instance = take_number();
  trn_instance_area area = take_area();
  size_t instances = 0;
  for (int32_t layers = take_int(); layers > 0; layers--) {
    trn_placed_instances layer = take_placed();
    TRN_TRY(trn_world_tally(context, &area, &layer, &instances, &source.digest));
  }
  source.base = area.base;
  source.height = area.height;
  source.instance_bytes = (double)instances * bytes_an_instance;
  bool shows;
  TRN_TRY(trn_world_sample(context, tree, square, &source, &shows));
  give_number(shows);
  return TRN_OK;
}

CALL(world_window) {
  trn_quadtree *tree = take_pointer();
  trn_square square = take_square();
  trn_tile_window window = {.heights = take_array()};
  double range[2];
  TRN_TRY(trn_quadtree_window(context, tree, square, &window, NULL));
  trn_quadtree_range(tree, square, range);
  give_window(&window);
  give_numbers(range, 2);
  return TRN_OK;
}

CALL(world_cut) {
  trn_patch_place place = {take_int()};
  take_resolution(place.first);
  place.stride = take_int();
  place.side = take_int();
  bool omits_blank = take_bool();
  trn_array part = {0};
  TRN_TRY(trn_world_cut(context, take_array(), &place, omits_blank, &part));
  give_array(part);
  return TRN_OK;
}

CALL(world_instancing) {
  trn_instance_area area = take_area();
  trn_placed_instances layer = take_placed();
  trn_mesh proto = take_mesh();
  trn_instancing instancing = {0};
  TRN_TRY(trn_world_instancing(context, &area, &layer, &proto, &instancing));
  give_number((double)instancing.count);
  give_array(instancing.matrices);
  give_array(instancing.colors);
  give_numbers(instancing.min, 3);
  give_numbers(instancing.max, 3);
  return TRN_OK;
}

CALL(world_colliders) {
  trn_instance_area area = take_area();
  size_t count = (size_t)take_int();
  trn_placed_instances *layers;
  trn_collider *colliders;
  TRN_TRY(trn_scratch(context, count, sizeof *layers, &layers));
  TRN_TRY(trn_scratch(context, count, sizeof *colliders, &colliders));
  for (size_t i = 0; i < count; i++) {
    layers[i] = take_placed();
    colliders[i] = take_collider();
  }
  trn_mesh mesh;
  TRN_TRY(trn_world_colliders(context, &area, layers, colliders, count, &mesh));
  give_number(mesh.positions.handle != 0);
  if (mesh.positions.handle) give_mesh(&mesh);
  return TRN_OK;
}
