/* Collision proxies. Both kinds are prisms; the six-sided one has a vertex in the middle of each cap. */
#include "asset/merge.h"

int32_t trn_collider_triangles(trn_collider_kind kind) {
  return kind == TRN_CYLINDER ? 24 : kind == TRN_BOX ? 12 : 0;
}

static void put_vertex(trn_shape *shape, const trn_collider *collider, double x, bool top, double z) {
  double position[3] = {x * collider->radius, top ? collider->height : 0, z * collider->radius},
         normal[3] = {x, top ? 1 : -1, z};
  trn_normalize(normal);
  for (size_t i = 0; i < 3; i++) {
    shape->positions[3 * shape->vertices + i] = (float)position[i];
    shape->normals[3 * shape->vertices + i] = (float)normal[i];
  }
  shape->vertices++;
}

static void put_triangle(trn_shape *shape, uint32_t a, uint32_t b, uint32_t c) {
  memcpy(shape->indices + shape->index_count, (uint32_t[]){a, b, c}, 3 * sizeof a);
  shape->index_count += 3;
}

static trn_status make_prism(trn_context *context, const trn_collider *collider, trn_shape *shape) {
  /* Corners as x and z, counter-clockwise from above. */
  const double root = 0.8660254037844386;
  const double hexagon[6][2] = {{1, 0}, {0.5, -root}, {-0.5, -root}, {-1, 0}, {-0.5, root}, {0.5, root}};
  const double square[4][2] = {{1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
  bool round = collider->kind == TRN_CYLINDER;
  uint32_t sides = round ? 6 : 4, hub = round ? 2 * sides : 0;
  *shape = (trn_shape){0};
  TRN_TRY(TRN_SCRATCH_ZERO(context, shape->positions, (size_t)3 * 14));
  TRN_TRY(TRN_SCRATCH_ZERO(context, shape->normals, (size_t)3 * 14));
  TRN_TRY(TRN_SCRATCH_ZERO(context, shape->indices, (size_t)3 * 24));
  /* Each bottom vertex is followed by the one above it. */
  for (uint32_t side = 0; side < sides; side++) {
    const double *corner = round ? hexagon[side] : square[side];
    uint32_t own = 2 * side, next = 2 * ((side + 1) % sides);
    put_vertex(shape, collider, corner[0], false, corner[1]);
    put_vertex(shape, collider, corner[0], true, corner[1]);
    put_triangle(shape, own, next, next + 1);
    put_triangle(shape, own, next + 1, own + 1);
    if (own == hub || next == hub) continue;
    put_triangle(shape, hub, next, own);
    put_triangle(shape, hub + 1, own + 1, next + 1);
  }
  for (int top = 0; round && top < 2; top++) put_vertex(shape, collider, 0, top, 0);
  return TRN_OK;
}

trn_status trn_selected_colliders(trn_context *context, const trn_collider *colliders,
                                  const trn_selected *selected, size_t count, trn_mesh *mesh) {
  trn_shape *shapes;
  trn_merge_size size = {0};
  TRN_TRY(TRN_SCRATCH(context, shapes, count));
  for (size_t i = 0; i < count; i++) {
    if (colliders[i].kind == TRN_NO_COLLIDER) continue;
    TRN_TRY(make_prism(context, &colliders[i], &shapes[i]));
    trn_merge_count(&size, &shapes[i], selected[i].count);
  }
  trn_merger merger;
  TRN_TRY(trn_merge_start(context, size, false, false, mesh, &merger));
  for (size_t i = 0; i < count; i++) {
    for (size_t n = 0; n < selected[i].count; n++) {
      trn_pose pose = trn_selected_pose(&selected[i], n);
      trn_merge_add(&merger, &shapes[i], &pose);
    }
  }
  trn_merge_finish(&merger);
  return TRN_OK;
}

trn_status trn_bake_colliders(trn_context *context, const trn_selection *selections, size_t count,
                              trn_mesh *mesh) {
  trn_collider *colliders;
  trn_selected *selected;
  TRN_TRY(TRN_SCRATCH(context, colliders, count));
  TRN_TRY(TRN_SCRATCH_ZERO(context, selected, count));
  for (size_t i = 0; i < count; i++) {
    colliders[i] = selections[i].layer->collider;
    if (colliders[i].kind == TRN_NO_COLLIDER) continue;
    TRN_TRY(trn_collider_check(context, &colliders[i], trn_element_path("layers", i).text));
    TRN_TRY(trn_select(context, &selections[i], &selected[i]));
  }
  return trn_selected_colliders(context, colliders, selected, count, mesh);
}
