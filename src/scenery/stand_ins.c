/* A world's coarse tile has only a sample of its instances. Each is given stand-ins for those that it stands
 * for, spread as far as its neighbours in the sample, on ground that is like the ground under the sample. */
#include "scenery/grove.h"

#include "base/portable_math.h"
#include "field/view.h"
#include "world/instances.h"

/* What is still missing after so many doublings is made up for by widening. */
enum { MOST_DOUBLINGS = 4, NEIGHBORS = 4, TRIES = 4, YAW_BYTE = 1 };
/* The search for neighbours is quadratic. A tile of ours never has more of a sample. */
enum { LARGEST_SAMPLE = 4 * TRN_SAMPLED_INSTANCES };

typedef struct habitat {
  trn_view view;
  const float *water;
  double sea_level;
  double lowest, highest, steepest; /* normalised, of the ground under the sample */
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
  for (size_t i = 0; i < sample->count; i++) {
    const float *place = sample->places + TRN_PLACE_STRIDE * i;
    footing own = footing_at(home, place[0], place[2]);
    home->lowest = trn_lesser(own.height, home->lowest);
    home->highest = trn_greater(own.height, home->highest);
    home->steepest = trn_greater(own.steepness, home->steepest);
  }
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

/* What would fall beyond the edge is turned back, as the next patch's own would be. */
static double reflected(double at, double size) {
  return at > size / 2 ? size - at : at < -size / 2 ? -size - at : at;
}

static bool find_place(const habitat *home, const float *near, double spread, uint64_t *state, float *place) {
  const trn_grid *grid = &home->view.grid;
  bool is_dry = footing_at(home, near[0], near[2]).is_dry;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    double sine, cosine, away = spread * sqrt(next_fraction(state));
    trn_sine_cosine(next_fraction(state), &sine, &cosine);
    double x = reflected(near[0] + away * cosine, grid->size[TRN_X]);
    double z = reflected(near[2] + away * sine, grid->size[TRN_Z]);
    footing own = footing_at(home, x, z);
    if (!(own.height >= home->lowest && own.height <= home->highest)) continue;
    if (own.steepness > home->steepest || own.is_dry != is_dry) continue;
    place[0] = (float)x;
    place[1] = (float)(grid->base + own.height * grid->height);
    place[2] = (float)z;
    return true;
  }
  return false;
}

/* Their ranks go on from where the sample's end, so that thinning takes them first. */
static void add_family(const habitat *home, const trn_places *sample, size_t index, trn_places *all) {
  const float *real = sample->places + TRN_PLACE_STRIDE * index;
  uint8_t attr[TRN_ATTR_STRIDE];
  memcpy(attr, sample->attr + TRN_ATTR_STRIDE * index, sizeof attr);
  int32_t weight = attr[TRN_WEIGHT_BYTE];
  double share = trn_exponential(-weight * trn_logarithm(2) / TRN_WEIGHT_STEPS);
  attr[TRN_WEIGHT_BYTE] = (uint8_t)trn_max(weight - MOST_DOUBLINGS * TRN_WEIGHT_STEPS, 0);
  const double *size = home->view.grid.size;
  float spread = weight > 0 ? spread_of(sample, index, (float)trn_lesser(size[TRN_X], size[TRN_Z]) / 4) : 0;
  uint64_t state = trn_mix64((uint64_t)(real[TRN_RANK] * (1 << 24)));
  for (int member = 0; member < 1 << MOST_DOUBLINGS && real[TRN_RANK] + member * share <= 1; member++) {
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

trn_status trn_grove_put_sample(trn_context *context, trn_grove *grove, size_t slot,
                                const trn_placed_set *set, const trn_sampled_ground *ground) {
  trn_places sample;
  TRN_TRY(trn_places_load(context, set, &sample));
  bool is_whole = true;
  for (size_t i = 0; i < sample.count; i++) is_whole &= !sample.attr[TRN_ATTR_STRIDE * i + TRN_WEIGHT_BYTE];
  if (is_whole || sample.count > LARGEST_SAMPLE) return trn_grove_put_places(context, grove, slot, &sample);

  const int32_t *resolution = ground->field.grid.resolution;
  trn_rect whole = {0, 0, resolution[TRN_X] - 1, resolution[TRN_Z] - 1};
  habitat home = {.sea_level = ground->sea_level};
  TRN_TRY(trn_field_check(context, &ground->field));
  TRN_TRY(trn_view_load(context, &ground->field, whole, &home.view));
  if (ground->water.handle) {
    TRN_TRY(trn_array_expect(context, "water", ground->water, trn_rect_samples(whole), 1, "sample"));
    TRN_TRY(trn_array_load(context, ground->water, &home.water));
  }
  survey(&home, &sample);
  trn_places all = {0, {sample.origin[TRN_X], sample.origin[TRN_Z]}};
  TRN_TRY(TRN_SCRATCH(context, all.places, (TRN_PLACE_STRIDE * sample.count) << MOST_DOUBLINGS));
  TRN_TRY(TRN_SCRATCH(context, all.attr, (TRN_ATTR_STRIDE * sample.count) << MOST_DOUBLINGS));
  for (size_t i = 0; i < sample.count; i++) add_family(&home, &sample, i, &all);
  return trn_grove_put_places(context, grove, slot, &all);
}
