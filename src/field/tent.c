#include "field/tent.h"

/* The tent is laid over bilinear samples a whole step apart, which keeps it centred between two samples. */
trn_tent trn_tent_at(double position, double step, int32_t resolution, double *weights) {
  double share = position - floor(position);
  double radius = trn_lesser(step, floor(trn_lesser(position, resolution - 1 - position)) + 1);
  int32_t reach = (int32_t)ceil(radius) - 1;
  double total = (2 * reach + 1) * radius - reach * (reach + 1.0);
  weights[0] = 0;
  for (int32_t k = 0; k <= 2 * reach; k++) {
    double weight = (radius - fabs((double)k - reach)) / total;
    weights[k] += weight * (1 - share);
    weights[k + 1] = weight * share;
  }
  return (trn_tent){(int32_t)position - reach, 2 * reach + 1 + (share > 0), weights};
}

trn_status trn_tents_make(trn_context *context, const trn_axis_map *map, int32_t resolution,
                          trn_tent **tents) {
  double step = trn_greater(fabs(map->numerator / map->denominator), 1), *weights;
  size_t room = 2 * (size_t)step + 2;
  TRN_TRY(TRN_SCRATCH(context, *tents, (size_t)map->count));
  TRN_TRY(TRN_SCRATCH(context, weights, (size_t)map->count * room));
  for (int32_t i = 0; i < map->count; i++, weights += room)
    (*tents)[i] = trn_tent_at(trn_axis_position(map, resolution, i), step, resolution, weights);
  return TRN_OK;
}

double trn_tent_weigh(const trn_tent *tent, const double *values, size_t stride) {
  double sum = 0;
  values += (size_t)tent->first * stride;
  for (int32_t k = 0; k < tent->count; k++, values += stride) sum += *values * tent->weights[k];
  return sum;
}
