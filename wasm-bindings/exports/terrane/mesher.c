#include "camera_values.h"
#include "surface_values.h"

#include "terrane/mesher.h"

CALL(mesher_create) {
  const trn_ground *ground = take_pointer();
  trn_field field;
  trn_mesher *mesher;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(trn_mesher_create(context, ground, &field, &mesher));
  give_pointer(mesher);
  give_number(trn_mesher_levels(mesher));
  return TRN_OK;
}

CALL(mesher_destroy) {
  trn_mesher_destroy(context, take_pointer());
  return TRN_OK;
}

CALL(mesher_invalidate) {
  trn_mesher *mesher = take_pointer();
  trn_rect rect = take_rect();
  trn_mesher_invalidate(mesher, rect, take_number());
  return TRN_OK;
}

static trn_chunk_group take_group(void) {
  trn_chunk_group group;
  take_resolution(group.chunk);
  group.side = take_int();
  return group;
}

static trn_status give_shape(trn_context *context, trn_mesher *mesher, trn_chunk_group group, int32_t level) {
  trn_chunk_shape shape;
  TRN_TRY(trn_mesher_shape(context, mesher, group, level, &shape));
  give_numbers((double[]){shape.vertices[TRN_X], shape.vertices[TRN_Z], shape.holes, shape.revision}, 4);
  return TRN_OK;
}

CALL(mesher_shape) {
  trn_mesher *mesher = take_pointer();
  trn_chunk_group group = take_group();
  return give_shape(context, mesher, group, take_int());
}

CALL(mesher_indices) {
  trn_mesher *mesher = take_pointer();
  trn_chunk_group group = take_group();
  int32_t level = take_int();
  trn_array indices;
  TRN_TRY(trn_mesher_indices(context, mesher, group, level, take_bool(), &indices));
  give_array(indices);
  return TRN_OK;
}

/* A mesh has either its positions and normals, or their compact forms. */
static void give_vertices(const trn_vertices *arrays) {
  give_pointer(arrays->positions ? arrays->positions : arrays->heights);
  give_pointer(arrays->normals ? (const void *)arrays->normals : arrays->packed_normals);
  give_pointer(arrays->uvs);
  give_pointer(arrays->colors);
  give_pointer(arrays->weights);
}

CALL(mesher_build) {
  trn_mesher *mesher = take_pointer();
  trn_chunk_group group = take_group();
  trn_mesher_style style = {take_int()};
  style.skirts = take_bool();
  style.compact = take_bool();
  style.uvs = take_bool();
  style.targets = take_bool();
  style.alpha = take_bool();
  style.colors = take_array();
  TRN_TRY(take_surface(context, &style.surface));
  trn_lent_mesh mesh;
  TRN_TRY(trn_mesher_build(context, mesher, group, &style, &mesh));
  TRN_TRY(give_shape(context, mesher, group, style.level));
  give_number((double)mesh.count);
  give_numbers(mesh.origin, 2);
  give_numbers(mesh.step, 2);
  give_numbers(mesh.bounds.min, 3);
  give_numbers(mesh.bounds.max, 3);
  give_vertices(&mesh.own);
  if (style.targets) give_vertices(&mesh.targets);
  return TRN_OK;
}

CALL(mesher_select) {
  trn_mesher *mesher = take_pointer();
  trn_camera camera;
  trn_selected_chunk *selected;
  size_t count;
  TRN_TRY(take_camera(context, &camera));
  TRN_TRY(trn_mesher_select(context, mesher, &camera, take_bool(), &selected, &count));
  give_number((double)count);
  for (const trn_selected_chunk *own = selected; own < selected + count; own++) {
    const int32_t *chunk = own->group.chunk;
    give_numbers((double[]){chunk[TRN_X], chunk[TRN_Z], own->level, own->map_level, own->group.side}, 5);
  }
  return TRN_OK;
}

CALL(camera_shares) {
  trn_camera camera;
  TRN_TRY(take_camera(context, &camera));
  trn_array boxes = take_array(), shares;
  TRN_TRY(trn_camera_shares(context, &camera, boxes, take_number(), &shares));
  give_array(shares);
  return TRN_OK;
}
