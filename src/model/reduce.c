#include "model/reduce.h"

/* meshopt_SimplifyErrorAbsolute */
enum { ERROR_IN_METRES = 4, MOST_TRIES = 5, MOST_NORMALS = 12 };
/* Generous bounds on what the simplifier allocates. */
enum { BYTES_A_VERTEX = 320, BYTES_A_CORNER = 48 };

/* A mesh whose vertices are shared whatever their normals, since the simplifier cannot remove a hard edge. */
typedef struct welded {
  trn_facets source;
  uint32_t *indices;
  trn_facet_corner *vertices;
  size_t vertex_count;
  uint32_t *lasts, *earlier; /* chains of the source's corners at each vertex: 1 plus an index, or 0 */
} welded;

static trn_status weld(trn_context *context, trn_facets facets, welded *mesh) {
  mesh->source = facets;
  TRN_TRY(trn_facets_weld(context, facets, offsetof(trn_facet_corner, normal), &mesh->indices,
                          &mesh->vertex_count));
  TRN_TRY(TRN_SCRATCH(context, mesh->vertices, mesh->vertex_count));
  TRN_TRY(TRN_SCRATCH_ZERO(context, mesh->lasts, mesh->vertex_count));
  TRN_TRY(TRN_SCRATCH(context, mesh->earlier, 3 * facets.count));
  for (size_t i = 0; i < 3 * facets.count; i++) {
    uint32_t vertex = mesh->indices[i];
    mesh->vertices[vertex] = facets.corners[i];
    mesh->earlier[i] = mesh->lasts[vertex];
    mesh->lasts[vertex] = (uint32_t)i + 1;
  }
  return TRN_OK;
}

/* Each corner takes that of its vertex's normals which suits the new triangle best. So hard edges stay hard.
 */
static void make_facet(const welded *mesh, const uint32_t indices[3], trn_facet_corner corners[3]) {
  double facing[3];
  for (int k = 0; k < 3; k++) corners[k] = mesh->vertices[indices[k]];
  trn_facet_measure(corners, facing);
  for (int k = 0; k < 3; k++) {
    double best = -INFINITY;
    uint32_t link = mesh->lasts[indices[k]];
    for (int tried = 0; link && tried < MOST_NORMALS; tried++, link = mesh->earlier[link - 1]) {
      const float *normal = mesh->source.corners[link - 1].normal;
      double fit = normal[0] * facing[0] + normal[1] * facing[1] + normal[2] * facing[2];
      if (fit > best) memcpy(corners[k].normal, normal, sizeof corners[k].normal);
      best = trn_greater(fit, best);
    }
  }
}

/* The simplifier aborts if memory runs out, so this makes sure that there is room. */
static trn_status make_room(trn_context *context, const welded *mesh) {
  trn_mark mark = context->scratch;
  void *room;
  TRN_TRY(trn_scratch(context, BYTES_A_VERTEX * mesh->vertex_count + 3 * mesh->source.count * BYTES_A_CORNER,
                      1, &room));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

/* Appends the simplified triangles. What is thinner than the error, as a trunk may be, would vanish, so the
 * error is halved until `least_area` of the area is left. */
static trn_status simplify(trn_context *context, const trn_meshoptimizer *library, trn_facets facets,
                           double error, double least_area, trn_facets *to) {
  static const float weights[] = {0.05F, 0.05F, 0.05F, 0.05F,
                                  0.05F}; /* of uv and colour, beside the mesh's size */
  trn_facets made = {to->corners + 3 * to->count};
  bool is_done = false;
  if (library && facets.count > 0) {
    trn_mark mark = context->scratch;
    welded mesh;
    uint32_t *indices;
    TRN_TRY(weld(context, facets, &mesh));
    TRN_TRY(TRN_SCRATCH(context, indices, 3 * facets.count));
    TRN_TRY(make_room(context, &mesh));
    double wanted = least_area * trn_facets_area(facets);
    for (int tried = 0; tried < MOST_TRIES && !is_done; tried++) {
      made.count = library->simplify(indices, mesh.indices, 3 * facets.count, mesh.vertices->position,
                                     mesh.vertex_count, sizeof(trn_facet_corner), mesh.vertices->uv,
                                     sizeof(trn_facet_corner), weights, 5, NULL, 0,
                                     (float)(error / (1 << tried)), ERROR_IN_METRES, NULL) /
                   3;
      for (size_t i = 0; i < made.count; i++) make_facet(&mesh, indices + 3 * i, made.corners + 3 * i);
      is_done = trn_facets_area(made) >= wanted;
    }
    trn_scratch_rewind(context, mark);
  }
  if (!is_done) memcpy(made.corners, facets.corners, 3 * facets.count * sizeof(trn_facet_corner));
  to->count += is_done ? made.count : facets.count;
  return TRN_OK;
}

trn_status trn_soup_reduce(trn_context *context, const trn_meshoptimizer *library,
                           const trn_prototype_part *parts, const trn_reduction *reduction, trn_soup *soup) {
  /* A cut-out surface loses its picture with its area. */
  const double cut_out_area = 0.92, solid_area = 0.8, leaf_error = 0.08;
  trn_facet_corner *next = soup->all.corners;
  soup->all.count = 0;
  for (size_t i = 0; i < TRN_MAX_PARTS; i++) {
    trn_facets part = {next, soup->counts[i]}, leaves, rest;
    if (part.count == 0) continue;
    next += 3 * part.count;
    trn_mark mark = context->scratch;
    bool is_cut_out = !isnan(parts[i].factors[TRN_MATERIAL_ALPHA_CUTOFF]);
    size_t before = soup->all.count;
    double leaf_size;
    /* These are copies, and no part grows, so the soup can be written over as it is read. */
    TRN_TRY(trn_foliage_thin(context, part, is_cut_out, reduction, &leaves, &leaf_size, &rest));
    TRN_TRY(simplify(context, library, rest, reduction->error, is_cut_out ? cut_out_area : solid_area,
                     &soup->all));
    TRN_TRY(simplify(context, library, leaves, trn_lesser(reduction->error, leaf_error * leaf_size),
                     cut_out_area, &soup->all));
    soup->counts[i] = soup->all.count - before;
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}
