#include "field/resample.h"

#include "field/tent.h"

typedef struct shrinker {
  trn_array from, holes;
  size_t channels, width;
  trn_tent *tents[2];
  float *values;
  uint8_t *bytes;
  double *sums, *shares; /* down each source column: of the values, and of the weights that had data */
} shrinker;

static double step_of(const trn_axis_map *map) {
  return fabs(map->numerator / map->denominator);
}

static double largest_step(const trn_axis_map map[2]) {
  return trn_greater(step_of(&map[TRN_X]), step_of(&map[TRN_Z]));
}

static void add_row(trn_context *context, const shrinker *s, size_t z, double weight) {
  size_t length = s->width * s->channels;
  bool bytes = s->from.type == TRN_U8;
  trn_array_read(context, s->from, z * length, length, bytes ? (void *)s->bytes : s->values);
  for (size_t i = 0; bytes && i < length; i++) s->values[i] = s->bytes[i];
  if (s->holes.handle) {
    trn_array_read(context, s->holes, z * length, length, s->bytes);
    for (size_t i = 0; i < length; i++) {
      if (s->bytes[i])
        s->values[i] = 0;
      else
        s->shares[i] += weight;
    }
  }
  for (size_t i = 0; i < length; i++) s->sums[i] += s->values[i] * weight;
}

/* With `holes` there is one channel. `to_holes`, if it names an array, is marked where half has no data. */
static trn_status shrink(trn_context *context, shrinker s, const int32_t resolution[2],
                         const trn_axis_map map[2], trn_array to_holes, trn_array *to) {
  trn_mark mark = context->scratch;
  s.width = (size_t)resolution[TRN_X];
  size_t length = s.width * s.channels, count = (size_t)map[TRN_X].count * s.channels;
  size_t room = length > count ? length : count;
  for (int axis = 0; axis < 2; axis++)
    TRN_TRY(trn_tents_make(context, &map[axis], resolution[axis], &s.tents[axis]));
  TRN_TRY(TRN_SCRATCH(context, s.values, room));
  TRN_TRY(TRN_SCRATCH(context, s.bytes, room));
  TRN_TRY(TRN_SCRATCH(context, s.sums, length + s.width));
  s.shares = s.sums + length;
  TRN_TRY(trn_array_create(context, s.from.type, count * (size_t)map[TRN_Z].count, to));
  bool bytes = s.from.type == TRN_U8;
  for (size_t z = 0; z < (size_t)map[TRN_Z].count; z++) {
    const trn_tent *down = &s.tents[TRN_Z][z];
    memset(s.sums, 0, (length + s.width) * sizeof *s.sums);
    for (int32_t k = 0; k < down->count; k++)
      add_row(context, &s, (size_t)down->first + (size_t)k, down->weights[k]);
    for (size_t i = 0; i < count; i++) {
      const trn_tent *across = &s.tents[TRN_X][i / s.channels];
      double share = s.holes.handle ? trn_tent_weigh(across, s.shares, 1) : 1;
      double value = share > 0 ? trn_tent_weigh(across, s.sums + i % s.channels, s.channels) / share : 0;
      s.values[i] = (float)value;
      s.bytes[i] = bytes ? (uint8_t)floor(value + 0.5) : share <= 0.5;
    }
    trn_array_write(context, *to, z * count, count, bytes ? (void *)s.bytes : s.values);
    if (to_holes.handle) trn_array_write(context, to_holes, z * count, count, s.bytes);
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_resample(trn_context *context, trn_array from, const int32_t resolution[2], size_t channels,
                        const trn_axis_map map[2], trn_array *to) {
  if (largest_step(map) <= 1)
    return trn_stretch(context, from, resolution, channels, TRN_STRETCH_BILINEAR, map, to);
  return shrink(context, (shrinker){from, .channels = channels}, resolution, map, (trn_array){0}, to);
}

trn_status trn_resample_field(trn_context *context, const trn_field *from, const trn_axis_map map[2],
                              trn_field *to) {
  const int32_t *resolution = from->grid.resolution;
  for (int axis = 0; axis < 2; axis++) to->grid.resolution[axis] = map[axis].count;
  to->heights = to->holes = (trn_array){0};
  double step = largest_step(map);
  if (from->holes.handle) {
    TRN_TRY(step < 2 ? trn_stretch(context, from->holes, resolution, 1, TRN_STRETCH_ANY, map, &to->holes)
                     : trn_array_create(context, TRN_U8, trn_grid_samples(&to->grid), &to->holes));
  }
  if (step <= 1) return trn_resample(context, from->heights, resolution, 1, map, &to->heights);
  return shrink(context, (shrinker){from->heights, from->holes, 1}, resolution, map,
                step < 2 ? (trn_array){0} : to->holes, &to->heights);
}
