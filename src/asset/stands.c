#include "asset/stands.h"

#include "asset/order.h"

/* Side `i` of a box as a code, with one to spare for rounding. */
static double side_of(const trn_stands *stands, const double box[4], size_t i) {
  size_t along = i % 2 ? TRN_AT_Z : TRN_AT_X;
  return (box[i] - stands->low[along]) / stands->extent[along] * stands->top[along] + (i < 2 ? -1 : 1);
}

void trn_search_turn_to(trn_search *search, size_t stand, const double bounds[4]) {
  for (size_t i = 0; i < 4; i++) search->bounds[i] = side_of(search->stands, bounds, i);
  search->stand = stand;
  search->visited = (trn_rect){0, 0, -1, -1};
}

TRN_INLINE trn_status visit(trn_search *search, const double codes[3], const uint8_t *attr) {
  const trn_stands *stands = search->stands;
  const double *bounds = search->bounds;
  double foot[3], x = codes[TRN_AT_X], z = codes[TRN_AT_Z];
  if ((x < bounds[0]) | (z < bounds[1]) | (x > bounds[2]) | (z > bounds[3])) return TRN_OK;
  for (int i = 0; i < 3; i++) foot[i] = stands->low[i] + codes[i] / stands->top[i] * stands->extent[i];
  return search->visit(search, foot, codes, attr);
}

static trn_status visit_tile(trn_search *search, const trn_layer *layer) {
  double *pos;
  uint8_t *attr;
  if (!trn_rect_is_empty(search->visited)) return TRN_OK;
  search->visited = (trn_rect){0};
  TRN_TRY(trn_instances_check(search->context, layer, "layer"));
  TRN_TRY(trn_array_load(search->context, layer->pos, &pos));
  TRN_TRY(trn_array_load(search->context, layer->attr, &attr));
  for (size_t i = 0; i < layer->count; i++) TRN_TRY(visit(search, pos + 3 * i, attr + TRN_ATTR_STRIDE * i));
  return TRN_OK;
}

static trn_status visit_chunk(trn_search *search, const trn_stand *stand, int32_t x, int32_t z) {
  const trn_field *field = search->stands->field;
  trn_instances all;
  TRN_TRY(trn_layer_select(search->context, field, &stand->layer, stand->runs,
                           (trn_chunk){x, z, trn_field_chunk_res(field)}, &all));
  for (size_t i = 0; i < all.count; i++) {
    const uint16_t *pos = all.pos + 3 * i;
    TRN_TRY(visit(search, (double[]){pos[0], pos[1], pos[2]}, all.attr + TRN_ATTR_STRIDE * i));
  }
  return TRN_OK;
}

trn_status trn_search_box(trn_search *search, const double box[4]) {
  const trn_stands *stands = search->stands;
  const trn_stand *stand = &stands->each[search->stand];
  if (!stands->field) return visit_tile(search, &stand->layer);
  trn_chunk_grid chunks;
  int32_t ends[4];
  TRN_TRY(trn_chunk_grid_of(search->context, stands->field, &stand->layer, &chunks));
  for (size_t i = 0; i < 4; i++) {
    double code = side_of(stands, box, i);
    ends[i] =
        (int32_t)trn_chunk_along(&chunks, i % 2, (uint32_t)trn_lesser(trn_greater(code, 0), TRN_TOP_CODE));
  }
  trn_rect before = search->visited;
  search->visited = (trn_rect){ends[0], ends[1], ends[2], ends[3]};
  for (int32_t z = ends[1]; z <= ends[3]; z++) {
    for (int32_t x = ends[0]; x <= ends[2]; x++) {
      if (x < before.x0 || x > before.x1 || z < before.z0 || z > before.z1)
        TRN_TRY(visit_chunk(search, stand, x, z));
    }
  }
  return TRN_OK;
}

static double fineness_of(const trn_stands *stands, size_t along) {
  return stands->top[along] / TRN_TOP_CODE;
}

trn_found trn_search_found(const trn_search *search, const double foot[3], const double codes[3],
                           const uint8_t attr[TRN_ATTR_STRIDE]) {
  /* Adding 0 turns -0 into 0. */
  trn_found found = {search->stand,
                     {codes[TRN_AT_X] / fineness_of(search->stands, TRN_AT_X) + 0.0,
                      codes[TRN_AT_Z] / fineness_of(search->stands, TRN_AT_Z) + 0.0}};
  memcpy(found.identity.attr, attr, TRN_ATTR_STRIDE);
  trn_instance_decode(&(trn_grid){0}, (uint16_t[3]){0}, attr, found.record);
  memcpy(found.record, foot, 3 * sizeof *foot);
  return found;
}

trn_status trn_search_moves(const trn_search *search, trn_moves *moves) {
  const trn_stands *stands = search->stands;
  return trn_moves_load(search->context, stands->moves,
                        (double[]){fineness_of(stands, TRN_AT_X), fineness_of(stands, TRN_AT_Z)}, moves);
}

/* ---- Those in an area ---- */

typedef struct listing {
  trn_search search;
  const double *box;
  double radius;
  trn_found *found;
  size_t count, room;
} listing;

static trn_status list(trn_search *search, const double foot[3], const double codes[3],
                       const uint8_t attr[TRN_ATTR_STRIDE]) {
  listing *own = (listing *)search;
  const double *box = own->box;
  double x = foot[TRN_AT_X], z = foot[TRN_AT_Z];
  if (x < box[0] || z < box[1] || x > box[2] || z > box[3]) return TRN_OK;
  x -= box[0] / 2 + box[2] / 2;
  z -= box[1] / 2 + box[3] / 2;
  if (x * x + z * z > own->radius * own->radius) return TRN_OK;
  if (own->count == own->room) {
    const trn_found *old = own->found;
    TRN_TRY(TRN_SCRATCH(search->context, own->found, own->room *= 2));
    memcpy(own->found, old, own->count * sizeof *old);
  }
  own->found[own->count++] = trn_search_found(search, foot, codes, attr);
  return TRN_OK;
}

trn_status trn_stands_find(trn_context *context, const trn_stands *stands, const double box[4], double radius,
                           trn_found **found, size_t *count) {
  listing own = {{context, stands, .visit = list}, box, radius, .room = 16};
  trn_moves moves;
  TRN_TRY(trn_search_moves(&own.search, &moves));
  TRN_TRY(TRN_SCRATCH(context, own.found, own.room));
  for (size_t i = 0; i < stands->count; i++) {
    size_t first = own.count;
    trn_search_turn_to(&own.search, i, box);
    TRN_TRY(trn_search_box(&own.search, box));
    own.count = first + trn_moves_name(&moves, stands->each[i].label, own.found + first, own.count - first);
  }
  *found = own.found;
  *count = own.count;
  return TRN_OK;
}
