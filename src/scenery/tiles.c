/* The instances of a world's tiles. A parent has only a sample of its children's. Each is given stand-ins for
 * those that it stands for, spread as far as its neighbours in the sample, on ground that is like the ground
 * under the sample. */
#include "scenery/grove.h"

#include "base/portable_math.h"
#include "field/view.h"
#include "world/instances.h"

/* What such a family still lacks is made up for by widening. */
enum { LARGEST_FAMILY = 16, NEIGHBORS = 4, TRIES = 4, YAW_BYTE = 1 };
/* The search for neighbours is quadratic. A tile of ours never has more of a sample. */
enum { LARGEST_SAMPLE = TRN_SAMPLED_INSTANCES };

typedef struct habitat {
  trn_view view;
  const float *water;
  double sea_level;
  double from[2], to[2];            /* the quarter, in metres from the tile's middle */
  double lowest, highest, steepest; /* normalised, of the ground under the sample */
  bool has_dry, has_wet;
} habitat;

typedef struct footing {
  double height, steepness;
  bool is_dry;
} footing;

static footing footing_at(const habitat *home, double x, double z) {
  const trn_grid *grid = &home->view.grid;
  trn_cell_point point =
      trn_cell_point_at(grid, (x / grid->size[TRN_X] + 0.5) * (grid->resolution[TRN_X] - 1),
                        (z / grid->size[TRN_Z] + 0.5) * (grid->resolution[TRN_Z] - 1));
  double slope[2], height = trn_view_bilinear(&home->view, point);
  trn_view_smooth_slope(&home->view, point, slope);
  size_t nearest = trn_view_index(&home->view, point.x + (point.u > 0.5), point.z + (point.v > 0.5));
  bool is_in_lake = home->water && home->water[nearest] != -1 && home->water[nearest] > height;
  bool is_in_sea = home->sea_level != -1 && home->sea_level > height;
  return (footing){height, slope[0] * slope[0] + slope[1] * slope[1], !is_in_lake && !is_in_sea};
}

static void survey(habitat *home, const trn_places *sample) {
  home->lowest = INFINITY;
  home->highest = -INFINITY;
  size_t dry = 0;
  for (size_t i = 0; i < sample->count; i++) {
    const float *place = sample->places + TRN_PLACE_STRIDE * i;
    footing own = footing_at(home, place[0], place[2]);
    home->lowest = trn_lesser(own.height, home->lowest);
    home->highest = trn_greater(own.height, home->highest);
    home->steepest = trn_greater(own.steepness, home->steepest);
    dry += own.is_dry;
  }
  /* A few on a shore are wet only on this coarse ground. */
  home->has_dry = 8 * dry >= sample->count;
  home->has_wet = 8 * (sample->count - dry) >= sample->count;
}

/* To the farthest of an instance's nearest few, or `limit` if that is less. */
TRN_KERNEL float spread_of(const trn_places *sample, size_t index, float limit) {
  const float *own = sample->places + TRN_PLACE_STRIDE * index;
  float nearest[NEIGHBORS + 1];
  for (int k = 0; k <= NEIGHBORS; k++) nearest[k] = limit * limit;
  for (size_t i = 0; i < sample->count; i++) {
    const float *other = sample->places + TRN_PLACE_STRIDE * i;
    float squared = (other[0] - own[0]) * (other[0] - own[0]) + (other[2] - own[2]) * (other[2] - own[2]);
    if (!(squared < nearest[NEIGHBORS])) continue;
    int k = NEIGHBORS;
    for (; k > 0 && nearest[k - 1] > squared; k--) nearest[k] = nearest[k - 1];
    nearest[k] = squared;
  }
  return sqrtf(nearest[NEIGHBORS]);
}

static double next_fraction(uint64_t *state) {
  return (double)(trn_mix64(++*state) >> 40) / (1 << 24);
}

/* What would fall beyond the edge is turned back, as the next quarter's own would be. */
static double reflected(const habitat *home, trn_axis axis, double at) {
  double from = home->from[axis], to = home->to[axis];
  return at > to ? 2 * to - at : at < from ? 2 * from - at : at;
}

static bool find_place(const habitat *home, const float *near, double spread, uint64_t *state, float *place) {
  const trn_grid *grid = &home->view.grid;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    double sine, cosine, away = spread * sqrt(next_fraction(state));
    trn_sine_cosine(next_fraction(state), &sine, &cosine);
    double x = reflected(home, TRN_X, near[0] + away * cosine);
    double z = reflected(home, TRN_Z, near[2] + away * sine);
    footing own = footing_at(home, x, z);
    if (!(own.height >= home->lowest && own.height <= home->highest)) continue;
    if (own.steepness > home->steepest || !(own.is_dry ? home->has_dry : home->has_wet)) continue;
    place[0] = (float)x;
    place[1] = (float)(grid->base + own.height * grid->height);
    place[2] = (float)z;
    return true;
  }
  return false;
}

/* Their ranks go on from where the sample's end, so that thinning takes them first. */
static void add_family(const habitat *home, const trn_places *sample, size_t index, double share,
                       trn_places *all) {
  const float *real = sample->places + TRN_PLACE_STRIDE * index;
  uint8_t attr[TRN_ATTR_STRIDE];
  memcpy(attr, sample->attr + TRN_ATTR_STRIDE * index, sizeof attr);
  double doublings = -trn_logarithm(trn_lesser(share * LARGEST_FAMILY, 1)) / trn_logarithm(2);
  attr[TRN_WEIGHT_BYTE] = (uint8_t)trn_lesser(TRN_WEIGHT_STEPS * doublings + 0.5, UINT8_MAX);
  const double *size = home->view.grid.size;
  float spread = spread_of(sample, index, (float)trn_lesser(size[TRN_X], size[TRN_Z]) / 16);
  uint64_t state = trn_mix64((uint64_t)(real[TRN_RANK] * (1 << 24)));
  for (int member = 0; member < LARGEST_FAMILY && real[TRN_RANK] + member * share <= 1; member++) {
    float *place = all->places + TRN_PLACE_STRIDE * all->count;
    if (member == 0)
      memcpy(place, real, 3 * sizeof *place);
    else if (!find_place(home, real, spread, &state, place))
      continue;
    place[TRN_RANK] = (float)(real[TRN_RANK] + member * share);
    memcpy(all->attr + TRN_ATTR_STRIDE * all->count++, attr, sizeof attr);
    attr[YAW_BYTE] = (uint8_t)(256 * next_fraction(&state));
  }
}

/* Ranks are even, so the highest in a sample is the share that the sample is. Where so many ranks could all
 * be that low by chance, once in a million times or more, there are no others. */
static double share_of(const trn_places *sample) {
  double highest = 0;
  for (size_t i = 0; i < sample->count; i++)
    highest = trn_greater(sample->places[TRN_PLACE_STRIDE * i + TRN_RANK], highest);
  if (sample->count == 0 || sample->count > LARGEST_SAMPLE) return 1;
  return (double)sample->count * trn_logarithm(highest) < trn_logarithm(1e-6) ? highest : 1;
}

/* Relative to the tile's middle. */
static trn_status place_tile(trn_context *context, const trn_planted_tile *tile, int32_t quarter,
                             trn_places *placed) {
  const trn_tile_layer *layer = &tile->layer;
  const trn_grid *grid = &tile->field.grid;
  size_t total = layer->attr.length / TRN_ATTR_STRIDE;
  double *codes;
  uint8_t *quarters = NULL;
  *placed = (trn_places){0};
  for (int axis = 0; axis < 2; axis++)
    placed->origin[axis] = tile->field.place.origin[axis] + grid->size[axis] / 2;
  TRN_TRY(trn_array_expect(context, "pos", layer->pos, total, 3, "instance"));
  TRN_TRY(trn_array_load(context, layer->pos, &codes));
  TRN_TRY(trn_array_load(context, layer->attr, &placed->attr));
  TRN_TRY(TRN_SCRATCH(context, placed->places, TRN_PLACE_STRIDE * total));
  if (layer->quarters.handle) {
    TRN_TRY(trn_array_expect(context, "quarters", layer->quarters, total, 1, "instance"));
    TRN_TRY(trn_array_load(context, layer->quarters, &quarters));
  }
  for (size_t i = 0; i < total; i++, codes += 3) {
    if (quarters && quarters[i] != quarter) continue;
    float *place = placed->places + TRN_PLACE_STRIDE * placed->count;
    uint8_t *attr = placed->attr + TRN_ATTR_STRIDE * placed->count++;
    for (size_t axis = 0; axis < 2; axis++)
      place[2 * axis] =
          (float)(tile->zero[axis] - placed->origin[axis] + codes[2 * axis] * tile->metres[axis]);
    place[1] = (float)(grid->base + codes[TRN_POS_Y] / tile->steps * grid->height);
    place[TRN_RANK] =
        trn_rank_as_share(trn_position_rank((int64_t)codes[TRN_POS_X], (int64_t)codes[TRN_POS_Z]));
    memmove(attr, placed->attr + TRN_ATTR_STRIDE * i, TRN_ATTR_STRIDE);
    attr[TRN_WEIGHT_BYTE] = 0;
  }
  return TRN_OK;
}

static trn_status load_habitat(trn_context *context, const trn_planted_tile *tile, int32_t quarter,
                               habitat *home) {
  const trn_grid *grid = &tile->field.grid;
  trn_rect whole = {0, 0, grid->resolution[TRN_X] - 1, grid->resolution[TRN_Z] - 1};
  *home = (habitat){.sea_level = tile->sea_level};
  for (int axis = 0; axis < 2; axis++) {
    home->from[axis] = quarter >> axis & 1 ? 0 : -grid->size[axis] / 2;
    home->to[axis] = home->from[axis] + grid->size[axis] / 2;
  }
  TRN_TRY(trn_view_load(context, &tile->field, whole, &home->view));
  if (!tile->water.handle) return TRN_OK;
  TRN_TRY(trn_array_expect(context, "water", tile->water, trn_rect_samples(whole), 1, "sample"));
  return trn_array_load(context, tile->water, &home->water);
}

trn_status trn_grove_put_tile(trn_context *context, trn_grove *grove, size_t slot,
                              const trn_planted_tile *tile, int32_t quarter) {
  trn_places sample;
  TRN_TRY(trn_field_check(context, &tile->field));
  TRN_TRY(place_tile(context, tile, quarter, &sample));
  double share = tile->layer.quarters.handle ? share_of(&sample) : 1;
  if (share == 1) return trn_grove_put_places(context, grove, slot, &sample);

  habitat home;
  TRN_TRY(load_habitat(context, tile, quarter, &home));
  survey(&home, &sample);
  trn_places all = {0, {sample.origin[TRN_X], sample.origin[TRN_Z]}};
  TRN_TRY(TRN_SCRATCH(context, all.places, TRN_PLACE_STRIDE * sample.count * LARGEST_FAMILY));
  TRN_TRY(TRN_SCRATCH(context, all.attr, TRN_ATTR_STRIDE * sample.count * LARGEST_FAMILY));
  for (size_t i = 0; i < sample.count; i++) add_family(&home, &sample, i, share, &all);
  return trn_grove_put_places(context, grove, slot, &all);
}
