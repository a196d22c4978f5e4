/* Woods grow a band of rows at a time: first what each sample is like, and its paint; then the sites. */
#include "terrane/woods.h"

#include "asset/layer.h"
#include "mesh/shares.h"
#include "mesh/weights.h"
#include "nature/dice.h"
#include "noise/simplex.h"

enum { BAND_CELLS = 32, MOST_SITES = 1 << 27 };

typedef struct habitat {
  float canopy;  /* from 0 in the open to 1 in a wood */
  float climate; /* its height, and a swell that keeps the kinds' limits from being level */
  float niche;
} habitat;

typedef struct grower {
  trn_context *context;
  const trn_woods *woods;
  const trn_grid *grid;
  double origin[2];
  uint32_t soil; /* the layers on which there may be woods */
  trn_rect band;
  trn_view view;
  trn_mix *mixes;
  habitat *habitats;
  trn_array *records;
  size_t lengths[TRN_MOST_DWELLERS];
} grower;

static bool is_among(uint32_t layers, uint8_t layer) {
  return layer < 31 && layers >> layer & 1;
}

static float share_of(trn_mix mix, uint32_t layers) {
  int32_t sum = 0;
  for (int i = 0; i < TRN_WEIGHED_LAYERS; i++) sum += is_among(layers, mix.layers[i]) ? mix.shares[i] : 0;
  return (float)sum / 255;
}

/* Nothing grows where other layers have half of the ground. */
static float foothold(float share) {
  return trn_ease((share - 0.55F) / 0.35F);
}

static float hardiness(const trn_woods *woods, const trn_dweller *kind, float climate) {
  return trn_ease((float)(trn_lesser(climate - kind->height_min, kind->height_max - climate) / woods->fade) +
                  1);
}

/* How far each kind thrives, from 0 to 1. Those that make woods share what the hardiest of them could have.
 */
static void compete(const trn_woods *woods, habitat own, float vigours[TRN_MOST_DWELLERS]) {
  float sum = 0, most = 0;
  for (size_t i = 0; i < woods->dweller_count; i++) {
    const trn_dweller *kind = &woods->dwellers[i];
    float apart = 3 * (own.niche - (float)kind->niche);
    vigours[i] = hardiness(woods, kind, own.climate);
    if (kind->floor < 0) continue;
    most = trn_most(most, vigours[i]);
    sum += vigours[i] *= 1 / (1 + apart * apart * apart * apart) + 0.05F;
  }
  for (size_t i = 0; sum > 0 && i < woods->dweller_count; i++) {
    if (woods->dwellers[i].floor >= 0) vigours[i] *= most / sum;
  }
}

/* Part of the soil's share goes to the floors of the kinds that grow there. */
static trn_weights paint_of(const grower *it, trn_mix mix, habitat own, float thickness) {
  const trn_woods *woods = it->woods;
  trn_tally tally;
  memset(tally.used, 0, sizeof tally.used);
  float covered = own.canopy * own.canopy * thickness, parts[TRN_MOST_DWELLERS], sum = 0;
  for (int i = 0; i < TRN_WEIGHED_LAYERS; i++)
    trn_tally_add(&tally, mix.layers[i],
                  (float)mix.shares[i] * (is_among(it->soil, mix.layers[i]) ? 1 - covered : 1));
  compete(woods, own, parts);
  for (size_t i = 0; i < woods->dweller_count; i++)
    sum += parts[i] = woods->dwellers[i].floor < 0 ? 0 : parts[i];
  covered *= 255 * share_of(mix, it->soil);
  for (size_t i = 0; i < woods->dweller_count; i++) {
    if (parts[i] > 0) trn_tally_add(&tally, (size_t)woods->dwellers[i].floor, covered * parts[i] / sum);
  }
  return trn_tally_take(&tally);
}

enum { STANDS, SWELL, NICHE, LITTER, NOISES };

/* At four samples from (x, z) eastwards. */
static void read_noises(const grower *it, int32_t x, int32_t z, float values[NOISES][4]) {
  static const struct {
    float frequency, gain;
    int32_t octaves;
  } KINDS[NOISES] = {{1, 0.58F, 5}, {1.5F, 0.5F, 1}, {1.3F, 0.6F, 2}, {17, 0.5F, 1}};
  double east[4];
  for (int i = 0; i < 4; i++) east[i] = it->origin[TRN_X] + (x + i) * trn_grid_step(it->grid, TRN_X);
  v128 south = v_f64(it->origin[TRN_Z] + z * trn_grid_step(it->grid, TRN_Z));
  trn_points points = {{v_load(east), v_load(east + 2)}, {south, south}};
  for (uint32_t i = 0; i < NOISES; i++) {
    trn_octave octave =
        trn_octave_first(it->woods->seed, 64 + i, KINDS[i].frequency / (float)it->woods->stand_size);
    v_store(values[i], trn_fbm(&points, &octave, KINDS[i].octaves, KINDS[i].gain).value);
  }
}

/* Woods keep to slopes more than to level ground, and fray out where their kinds and their soil end. */
static float canopy_of(const grower *it, int32_t x, int32_t z, float soil, float climate, float noise) {
  const trn_woods *woods = it->woods;
  double slope[2], normal[3];
  trn_view_slope(&it->view, x, z, slope);
  trn_slope_normal(it->grid, slope, normal);
  float vigour = 0, steepness = 1 - (float)normal[1];
  for (const trn_dweller *kind = woods->dwellers; kind < woods->dwellers + woods->dweller_count; kind++) {
    if (kind->floor >= 0)
      vigour = trn_most(vigour, hardiness(woods, kind, climate) *
                                    trn_ease(((float)kind->slope_max - steepness) / 0.05F));
  }
  float lead = noise + 1.3F * ((float)woods->share - 0.5F) + 1.5F * (steepness - 0.06F) - 0.7F * (1 - vigour);
  return trn_ease(lead / 0.2F + 0.5F) * trn_saturate(3 * vigour) * soil;
}

static void survey_row(grower *it, int32_t z, trn_weights *paint) {
  size_t first = (size_t)(z - it->band.z0) * trn_rect_width(it->band);
  float noises[NOISES][4];
  for (int32_t x = 0, known = -1; x <= it->band.x1; x++) {
    trn_mix mix = it->mixes[first + (size_t)x];
    habitat *own = &it->habitats[first + (size_t)x];
    *own =
        (habitat){.climate = (float)(it->grid->base + trn_view_height(&it->view, x, z) * it->grid->height)};
    paint[x] = 0;
    float soil = foothold(share_of(mix, it->soil));
    if (soil == 0 || own->climate < it->woods->sea || trn_view_is_hole(&it->view, x, z)) continue;
    if (x / 4 != known) read_noises(it, 4 * (known = x / 4), z, noises);
    own->climate += (float)it->woods->fade * noises[SWELL][x % 4];
    own->niche = noises[NICHE][x % 4];
    own->canopy = canopy_of(it, x, z, soil, own->climate, noises[STANDS][x % 4]);
    /* Grass shows through here and there. Open ground stays unpainted, so that its bands follow sculpting. */
    if (own->canopy > 0.2F)
      paint[x] = paint_of(it, mix, *own, trn_least(0.82F + 0.5F * noises[LITTER][x % 4], 1));
  }
}

typedef struct site {
  double at[2], y, slope[2]; /* in samples; metres; and normalised height a sample */
  double parts[4];
  size_t corners[4];
  habitat habitat;
} site;

/* Whether there is dry ground there. */
static bool find_ground(const grower *it, site *own) {
  trn_cell_point point = trn_cell_point_at(it->grid, own->at[TRN_X], own->at[TRN_Z]);
  double heights[4], height = 0;
  trn_triangle_parts(point.u, point.v, own->parts);
  for (int i = 0; i < 4; i++) {
    int32_t x = point.x + i % 2, z = point.z + i / 2;
    if (trn_view_is_hole(&it->view, x, z)) return false;
    height += own->parts[i] * (heights[i] = trn_view_height(&it->view, x, z));
    own->corners[i] = (size_t)(z - it->band.z0) * trn_rect_width(it->band) + (size_t)x;
    const habitat *corner = &it->habitats[own->corners[i]];
    own->habitat.canopy += (float)own->parts[i] * corner->canopy;
    own->habitat.climate += (float)own->parts[i] * corner->climate;
    own->habitat.niche += (float)own->parts[i] * corner->niche;
  }
  bool is_first = point.u + point.v <= 1;
  own->slope[TRN_X] = is_first ? heights[1] - heights[0] : heights[3] - heights[2];
  own->slope[TRN_Z] = is_first ? heights[2] - heights[0] : heights[3] - heights[1];
  own->y = it->grid->base + trn_lesser(trn_greater(height, 0), 1) * it->grid->height;
  return own->y > it->woods->sea;
}

/* The kind that takes a site, or -1. */
static int32_t winner(const grower *it, const site *own, float luck) {
  const trn_woods *woods = it->woods;
  float canopy = own->habitat.canopy, edge = 4 * canopy * (1 - canopy), chances[TRN_MOST_DWELLERS], most = 0;
  for (size_t i = 0; i < woods->dweller_count; i++) {
    const trn_dweller *kind = &woods->dwellers[i];
    most += chances[i] =
        (float)(kind->within * canopy * canopy + kind->edge * edge + kind->open * (1 - canopy));
  }
  if (luck >= most) return -1;
  double normal[3];
  float vigours[TRN_MOST_DWELLERS];
  trn_slope_normal(it->grid, own->slope, normal);
  compete(woods, own->habitat, vigours);
  for (size_t i = 0; i < woods->dweller_count; i++) {
    const trn_dweller *kind = &woods->dwellers[i];
    if (1 - normal[1] > kind->slope_max) continue;
    float share = 0;
    for (int k = 0; k < 4; k++)
      share += (float)own->parts[k] * share_of(it->mixes[own->corners[k]], (uint32_t)kind->ground);
    luck -= chances[i] * vigours[i] * foothold(share);
    if (luck < 0) return (int32_t)i;
  }
  return -1;
}

static trn_status add_instance(grower *it, int32_t index, const site *own, uint32_t random) {
  const trn_dweller *kind = &it->woods->dwellers[index];
  trn_dice dice = trn_roll(&random);
  /* Trees are stunted towards the top of their range, and young at a wood's edge. */
  double size = kind->floor < 0 ? dice.of[0] * dice.of[0] : dice.of[0] * (0.6 + 0.4 * own->habitat.canopy);
  double stunting =
      0.6 + 0.4 * trn_ease((float)((kind->height_max - own->habitat.climate) / it->woods->fade + 1) / 3);
  double light = 1 + 0.16 * trn_signed(dice.of[1]),
         warmth = (kind->align < 1) * 0.13 * trn_signed(dice.of[2]), up[3];
  trn_slope_normal(it->grid, (double[]){own->slope[TRN_X] * kind->align, own->slope[TRN_Z] * kind->align},
                   up);
  const double record[TRN_INSTANCE_STRIDE] = {trn_grid_to_local(it->grid, TRN_X, own->at[TRN_X]),
                                              own->y,
                                              trn_grid_to_local(it->grid, TRN_Z, own->at[TRN_Z]),
                                              (kind->scale_min + (kind->scale_max - kind->scale_min) * size) *
                                                  stunting,
                                              TRN_TURN * dice.of[3],
                                              light * (1 + warmth),
                                              light,
                                              light * (1 - warmth / 2),
                                              0.96 * up[0] + 0.04 * trn_signed(dice.of[4]),
                                              0.96 * up[2] + 0.04 * trn_signed(dice.of[5])};
  trn_array *records = &it->records[index];
  size_t *length = &it->lengths[index];
  if (*length == records->length) TRN_TRY(trn_array_resize(it->context, 2 * *length, records));
  trn_array_write(it->context, *records, *length, TRN_INSTANCE_STRIDE, record);
  *length += TRN_INSTANCE_STRIDE;
  return TRN_OK;
}

static trn_status plant_band(grower *it) {
  const double spacing = it->woods->spacing, ends[2][2] = {{0, it->band.x1}, {it->band.z0, it->band.z1}};
  double steps[2];
  int64_t squares[2][2];
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    steps[axis] = trn_grid_step(it->grid, axis);
    for (int end = 0; end < 2; end++)
      squares[axis][end] = (int64_t)floor((it->origin[axis] + ends[axis][end] * steps[axis]) / spacing);
  }
  for (int64_t z = squares[TRN_Z][0]; z <= squares[TRN_Z][1]; z++) {
    uint32_t row = trn_scramble(trn_scramble(it->woods->seed) + (uint32_t)z);
    for (int64_t x = squares[TRN_X][0]; x <= squares[TRN_X][1]; x++) {
      uint32_t random = trn_scramble(row + (uint32_t)x);
      site own = {0};
      bool is_here = true;
      for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
        /* The margin keeps two trunks apart. */
        double square = (double)(axis == TRN_X ? x : z) + 0.12 + 0.76 * trn_unit_of(random + axis);
        own.at[axis] = (square * spacing - it->origin[axis]) / steps[axis];
        is_here &= own.at[axis] >= ends[axis][0] && own.at[axis] < ends[axis][1];
      }
      int32_t kind = is_here && find_ground(it, &own) ? winner(it, &own, trn_unit_of(random + 2)) : -1;
      if (kind >= 0) TRN_TRY(add_instance(it, kind, &own, random));
    }
  }
  return TRN_OK;
}

static trn_status grow_band(grower *it, const trn_field *field, const trn_surface *bare,
                            const trn_surface *painted) {
  trn_context *context = it->context;
  trn_rect band = it->band;
  trn_weights *paint;
  TRN_TRY(trn_view_load(context, field, trn_rect_grow(band, it->grid->resolution, 1), &it->view));
  TRN_TRY(TRN_SCRATCH(context, it->mixes, trn_rect_samples(band)));
  TRN_TRY(TRN_SCRATCH(context, it->habitats, trn_rect_samples(band)));
  TRN_TRY(TRN_SCRATCH(context, paint, trn_rect_samples(band)));
  TRN_TRY(trn_view_mixes(context, bare, &it->view, band, it->mixes));
  for (int32_t z = band.z0; z <= band.z1; z++)
    survey_row(it, z, paint + (size_t)(z - band.z0) * trn_rect_width(band));
  trn_weights_write(context, painted, it->grid->resolution, band, paint, trn_rect_width(band));
  return plant_band(it);
}

static trn_status check_woods(const grower *it, const trn_surface *surface) {
  const trn_woods *woods = it->woods;
  bool is_sound = woods->spacing > 0 && woods->stand_size > 0 && woods->fade > 0 &&
                  woods->dweller_count <= TRN_MOST_DWELLERS;
  for (size_t i = 0; is_sound && i < woods->dweller_count; i++) {
    const trn_dweller *kind = &woods->dwellers[i];
    is_sound = kind->floor < 0 || (size_t)kind->floor < surface->layer_count;
  }
  if (!is_sound) {
    return TRN_FAIL(
        it->context, TRN_INVALID_ARGUMENT,
        "Woods need lengths above 0, and up to %d kinds, whose floors are among the surface's layers.",
        TRN_MOST_DWELLERS);
  }
  double sites = (it->grid->size[TRN_X] / woods->spacing + 1) * (it->grid->size[TRN_Z] / woods->spacing + 1);
  if (sites <= MOST_SITES && fabs(it->origin[TRN_X]) + fabs(it->origin[TRN_Z]) < 0x1p31 * woods->spacing)
    return TRN_OK;
  return TRN_FAIL(it->context, TRN_LIMIT_EXCEEDED,
                  "Plants %g m apart may cover %.0f square kilometres, within %.0f km of (0, 0), but this "
                  "terrain goes beyond that.",
                  woods->spacing, MOST_SITES * woods->spacing * woods->spacing / 1e6,
                  0x1p30 * woods->spacing / 1e3);
}

trn_status trn_woods_grow(trn_context *context, const trn_woods *woods, const trn_field *field,
                          trn_surface *surface, trn_array records[TRN_MOST_DWELLERS]) {
  const trn_grid *grid = &field->grid;
  TRN_TRY(trn_field_check(context, field));
  grower it = {context, woods, grid, .records = records};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
    it.origin[axis] = field->place.has_origin ? field->place.origin[axis] : -grid->size[axis] / 2;
  TRN_TRY(check_woods(&it, surface));
  for (size_t i = 0; i < woods->dweller_count; i++) {
    if (woods->dwellers[i].floor >= 0) it.soil |= (uint32_t)woods->dwellers[i].ground;
    records[i] = (trn_array){0};
    TRN_TRY(trn_array_create(context, TRN_F64, (size_t)64 * TRN_INSTANCE_STRIDE, &records[i]));
  }
  trn_surface bare = *surface;
  bare.weights = bare.weight_layers = (trn_array){0};
  TRN_TRY(trn_weights_create(context, trn_grid_samples(grid), surface));
  trn_rect whole = trn_rect_whole(grid->resolution);
  for (int32_t z = 0; z < whole.z1; z += BAND_CELLS) {
    trn_mark mark = context->scratch;
    it.band = (trn_rect){0, z, whole.x1, trn_min(z + BAND_CELLS, whole.z1)};
    TRN_TRY(grow_band(&it, field, &bare, surface));
    trn_scratch_rewind(context, mark);
  }
  trn_weights_finish(context, surface);
  for (size_t i = 0; i < woods->dweller_count; i++)
    TRN_TRY(trn_array_resize(context, it.lengths[i], &records[i]));
  return TRN_OK;
}
