/* One level from the one before: what its octave is like, and the rows that the kernels work on. */
#include "base/simd.h"
#include "noise/solid.h"
#include "planet/zoom_octave.h"
#include "planet/zoom_sheet.h"

enum { OCTAVE_STREAM = 32 };

/* An octave's wavelength, in cells of its level. */
static const double CELLS_TO_A_WAVE = 4.2;

enum { PLAIN, MOUNTAIN, GULLIES, SHARPNESS, CONTRAST, TRAITS };
enum { SCALES = 13 };

/* By wavelength, from 64 times the relief, each a quarter of the one before. The comments are for a relief of
 * 8 km. Amplitudes are in wavelengths. Beyond either end the ground goes on as it is there, except that long
 * waves grow no higher. */
static const float CHARACTER[SCALES][TRAITS] = {
    {0.0002F, 0.0026F, 0.6F, 0.5F, 0.5F}, /* 512 km: massifs and basins */
    {0.0007F, 0.018F, 1, 0.6F, 0.45F},    /* 128 km */
    {0.003F, 0.08F, 1, 0.7F, 0.3F},       /* 32 km: ridges and valleys */
    {0.007F, 0.095F, 1, 0.7F, 0.25F},     /* 8 km */
    {0.006F, 0.055F, 1, 0.7F, 0.25F},     /* 2 km: spurs */
    {0.005F, 0.036F, 1, 0.6F, 0.3F},      /* 500 m */
    {0.005F, 0.03F, 1, 0.6F, 0.4F},       /* 125 m: gullies */
    {0.005F, 0.028F, 0.9F, 0.6F, 0.5F},   /* 31 m */
    {0.006F, 0.028F, 0.7F, 0.6F, 0.6F},   /* 8 m: outcrops */
    {0.009F, 0.03F, 0.3F, 0.7F, 0.6F},    /* 2 m */
    {0.015F, 0.035F, 0, 0.8F, 0.6F},      /* 50 cm: stones and clods */
    {0.02F, 0.035F, 0, 0.8F, 0.6F},       /* 12 cm */
    {0.016F, 0.02F, 0, 0.5F, 0.3F},       /* 3 cm */
};

static trn_zoom_octave octave_of(const trn_zoom_world *world, int32_t level, int32_t face) {
  double wavelength = CELLS_TO_A_WAVE * world->circumference / (8 * trn_zoom_half_face(level));
  double longest = 64 * world->relief, length = trn_lesser(wavelength, longest), traits[TRAITS];
  double place = trn_lesser(trn_logarithm(longest / length) / trn_logarithm(4), SCALES - 1);
  int32_t scale = trn_min((int32_t)place, SCALES - 2);
  for (int i = 0; i < TRAITS; i++)
    traits[i] = CHARACTER[scale][i] + (place - scale) * (CHARACTER[scale + 1][i] - CHARACTER[scale][i]);

  trn_solid_layer layer = trn_solid_first(world->profile.seed, OCTAVE_STREAM, 1);
  for (int32_t i = 0; i < level; i++) trn_solid_advance(&layer, 1);
  trn_zoom_octave octave = {.seed = layer.seed,
                            .slope_scale = (float)trn_zoom_slope_scale(world, level),
                            .wavelength = (float)wavelength,
                            .plain = (float)(traits[PLAIN] * length),
                            .mountain = (float)(traits[MOUNTAIN] * length),
                            .gullies = (float)traits[GULLIES],
                            .sharpness = (float)traits[SHARPNESS],
                            .contrast = (float)traits[CONTRAST]};
  double frequency = world->circumference / TRN_TURN / wavelength;
  for (int i = 0; i < 3; i++) {
    const double *along = TRN_ZOOM_FACES[face][i];
    double parts[3];
    for (int axis = 0; axis < 3; axis++)
      parts[axis] =
          layer.axes[axis][0] * along[0] + layer.axes[axis][1] * along[1] + layer.axes[axis][2] * along[2];
    for (int axis = 0; axis < 3; axis++) {
      octave.turn[axis][i] = (float)parts[axis];
      octave.lattice[axis][i] = frequency * (parts[(axis + 1) % 3] + parts[(axis + 2) % 3]);
    }
  }
  return octave;
}

/* Writes up to three cells too many. */
TRN_KERNEL void interleave(const double *own, const double *between, const float *rugged, ptrdiff_t below,
                           ptrdiff_t count, double *heights, float *ruggedness) {
  for (ptrdiff_t i = 0; i < count; i += 4) {
    for (ptrdiff_t k = i; k < i + 4; k += 2) {
      v_store(heights + 2 * k, v_zip_low64(v_load(own + k), v_load(between + k)));
      v_store(heights + 2 * k + 2, v_zip_high64(v_load(own + k), v_load(between + k)));
    }
    v128 left = v_add_f32(v_load(rugged + i), v_load(rugged + i + below));
    v128 right = v_add_f32(v_load(rugged + i + 1), v_load(rugged + i + 1 + below));
    v128 even = v_mul_f32(left, v_f32(0.5F)), odd = v_mul_f32(v_add_f32(left, right), v_f32(0.25F));
    v_store(ruggedness + 2 * i, v_zip_low32(even, odd));
    v_store(ruggedness + 2 * i + 4, v_zip_high32(even, odd));
  }
}

/* Row `z` of the parent at twice its resolution, from column 2 * `x`, for `count` of the parent's cells. */
static void interpolate_row(const trn_panel *parent, double x, double z, ptrdiff_t count, double *work,
                            double *heights, float *ruggedness) {
  ptrdiff_t index = trn_panel_index(parent, x, floor(z / 2));
  ptrdiff_t below = floor(z / 2) == z / 2 ? 0 : parent->stride;
  const double *row = parent->heights + index;
  double *between = work + count + 8;
  if (below) {
    trn_zoom_midpoints(row - 2, below, count + 5, work);
    row = work + 2;
  }
  trn_zoom_midpoints(row, 1, count, between);
  interleave(row, between, parent->ruggedness + index, below, count, heights, ruggedness);
}

trn_status trn_zoom_refine(trn_context *context, const trn_zoom_world *world, int32_t level, int32_t face,
                           const trn_lattice_rect *rect, const trn_panel *parent, trn_panel *panel) {
  trn_zoom_octave octave = octave_of(world, level, face);
  trn_zoom_row row = {(ptrdiff_t)(rect->high[0] - rect->low[0]) + 1};
  /* Rows of the interpolated parent start at one of its own samples, before the rect. */
  double half = trn_zoom_half_face(level), first = floor((rect->low[0] - 1) / 2), *doubles;
  ptrdiff_t skipped = (ptrdiff_t)(rect->low[0] - 2 * first), room = row.count + 24;
  float *floats;
  TRN_TRY(TRN_SCRATCH_ZERO(context, doubles, 5 * (size_t)room));
  TRN_TRY(TRN_SCRATCH_ZERO(context, floats, (4 + TRN_ZOOM_WORK) * (size_t)room));
  double *tangents = doubles + 3 * room;
  float *rates = floats + 3 * room;
  for (ptrdiff_t i = 0; i < row.count; i++) {
    tangents[i] = trn_lattice_tangent((rect->low[0] + (double)i) / half);
    rates[i] = (float)trn_lattice_rate(tangents[i]);
  }
  row.tangents = tangents;
  row.rates = rates;
  /* The last three rows take turns in three buffers. */
  for (ptrdiff_t turn = 0; turn < (ptrdiff_t)(rect->high[1] - rect->low[1]) + 3; turn++) {
    double z = rect->low[1] - 2 + (double)turn;
    interpolate_row(parent, first, z + 1, (skipped + row.count) / 2 + 1, tangents + room,
                    doubles + turn % 3 * room, floats + turn % 3 * room);
    if (turn < 2) continue;
    for (ptrdiff_t i = 0; i < 3; i++) row.smooth[i] = doubles + (turn + 1 + i) % 3 * room + skipped;
    row.inherited = floats + (turn + 2) % 3 * room + skipped;
    row.tangent = trn_lattice_tangent(z / half);
    row.rate = (float)trn_lattice_rate(row.tangent);
    row.heights = panel->heights + trn_panel_index(panel, rect->low[0], z);
    row.ruggedness = panel->ruggedness + (row.heights - panel->heights);
    trn_zoom_add_octave(&octave, &row, rates + room);
  }
  return TRN_OK;
}
