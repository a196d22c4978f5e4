#include "hit.h"
#include "surface_values.h"

#include "terrane/query.h"

CALL(ground_create) {
  trn_field field;
  trn_ground *ground;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(trn_ground_create(context, &field, &ground));
  give_pointer(ground);
  return TRN_OK;
}

CALL(ground_update) {
  trn_ground *ground = take_pointer();
  trn_field field;
  TRN_TRY(take_field(context, &field));
  return trn_ground_update(context, ground, &field, take_rect());
}

CALL(ground_destroy) {
  trn_ground_destroy(context, take_pointer());
  return TRN_OK;
}

CALL(query_create) {
  size_t count = (size_t)take_int();
  trn_query *query;
  TRN_TRY(trn_query_create(context, count, take_bool() ? TRN_BILINEAR : TRN_TRIANGLES, &query));
  give_pointer(query);
  return TRN_OK;
}

CALL(query_destroy) {
  trn_query_destroy(context, take_pointer());
  return TRN_OK;
}

CALL(query_place) {
  trn_query *query = take_pointer();
  size_t index = (size_t)take_int();
  trn_ground *ground = take_pointer();
  trn_field field;
  TRN_TRY(take_field(context, &field));
  double matrix[16];
  bool has_matrix = take_bool();
  if (has_matrix) take_numbers(matrix, 16);
  return trn_query_place(context, query, index, ground, &field, has_matrix ? matrix : NULL);
}

CALL(query_heights) {
  trn_query *query = take_pointer();
  trn_array points = take_array(), heights = take_array();
  TRN_TRY(trn_query_heights(context, query, points, &heights));
  give_array(heights);
  return TRN_OK;
}

CALL(surface_shares) {
  trn_field field;
  const trn_surface *surface;
  double at[2], *shares;
  TRN_TRY(take_field(context, &field));
  TRN_TRY(take_surface(context, &surface));
  take_numbers(at, 2);
  TRN_TRY(trn_scratch(context, surface->layer_count, sizeof *shares, &shares));
  TRN_TRY(trn_surface_shares(context, surface, &field, at, shares));
  give_numbers(shares, surface->layer_count);
  return TRN_OK;
}

DIRECT(double, query_height)(const trn_query *query, double x, double z) {
  return trn_query_height(query, x, z);
}

trn_hit latest_hit;

const double *report_hit(bool found) {
  static double numbers[11];
  if (!found) return NULL;
  for (int i = 0; i < 3; i++) {
    numbers[i] = latest_hit.point[i];
    numbers[3 + i] = latest_hit.normal[i];
  }
  numbers[6] = latest_hit.distance;
  numbers[7] = (double)latest_hit.terrain;
  numbers[8] = (double)latest_hit.sample;
  numbers[9] = latest_hit.at[TRN_X];
  numbers[10] = latest_hit.at[TRN_Z];
  return numbers;
}

DIRECT(const double *, query_surface)(const trn_query *query, double x, double z) {
  return report_hit(trn_query_surface(query, x, z, &latest_hit));
}

DIRECT(const double *, query_raycast)
(const trn_query *query, double x, double y, double z, double dx, double dy, double dz, double reach) {
  return report_hit(
      trn_query_raycast(query, (double[]){x, y, z}, (double[]){dx, dy, dz}, reach, &latest_hit));
}

/* Over the latest latest_hit. */
DIRECT(double, query_water)(const trn_query *query, double water, double sea_level) {
  return trn_query_water(query, &latest_hit, water, sea_level);
}
