/* Scattering a layer over a world that is being written. A leaf never sees its neighbours, so this is a
 * jittered grid, where the editor's brush throws darts. */
#include "mesh/shares.h"
#include "terrane/water.h"
#include "world/instances.h"
#include "world/maps.h"

enum { MOST_SQUARES = 1 << 20 };

trn_planting trn_planting_defaults(void) {
  return (trn_planting){.spacing = NAN,
                        .height_min = -INFINITY,
                        .height_max = INFINITY,
                        .slope_max = 1,
                        .variation = 0.15,
                        .scale = {0.8, 1.2}};
}

static trn_status check_planting(trn_context *context, const trn_planting *planting) {
  const struct {
    const char *name;
    double value, low, high;
  } ranges[] = {
      {"spacing", planting->spacing, 1e-6, 1e12},
      {"heightMax", planting->height_max, planting->height_min, INFINITY},
      {"slopeMin", planting->slope_min, 0, 1},
      {"slopeMax", planting->slope_max, planting->slope_min, 1},
      {"variation", planting->variation, 0, 1},
      {"scale", planting->scale[0], 0, 7.97},
      {"scale", planting->scale[1], planting->scale[0], 7.97},
  };
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
    if (ranges[i].value >= ranges[i].low && ranges[i].value <= ranges[i].high) continue;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, ranges[i].name, "must be between %g and %g, but is %g.",
                      ranges[i].low, ranges[i].high, ranges[i].value);
  }
  return TRN_OK;
}

typedef struct plot {
  const trn_world_grid *grid;
  const trn_planting *planting;
  double sea_level, corner[2]; /* the leaf's first sample */
  const float *heights, *water;
  const uint8_t *holes;
  /* If there are rules that name layers. */
  const uint8_t *roles;
  trn_mix *mixes;
} plot;

/* From 0 to just under 1. */
static double next_random(uint64_t *state) {
  return (double)(trn_mix64(*state += 0x9E3779B97F4A7C15) >> 11) * 0x1p-53;
}

/* Gives the normalised height of the drawn triangle, and whether the planting may stand there. */
static bool suits(const plot *on, const double at[2], double *height) {
  const trn_world_grid *grid = on->grid;
  size_t side = trn_tile_side(&grid->lattice), a = (size_t)at[TRN_Z] * side + (size_t)at[TRN_X], d = a + side;
  if (on->holes[a] || on->holes[a + 1] || on->holes[d] || on->holes[d + 1]) return false;
  double u = at[TRN_X] - floor(at[TRN_X]), v = at[TRN_Z] - floor(at[TRN_Z]);
  const float *heights = on->heights;
  bool is_first = u + v <= 1;
  double east = is_first ? (double)heights[a + 1] - heights[a] : (double)heights[d + 1] - heights[d];
  double south = is_first ? (double)heights[d] - heights[a] : (double)heights[d + 1] - heights[a + 1];
  *height = is_first ? heights[a] + east * u + south * v : heights[d + 1] - east * (1 - u) - south * (1 - v);
  east *= grid->height * grid->cells[TRN_X] / grid->size[TRN_X];
  south *= grid->height * grid->cells[TRN_Z] / grid->size[TRN_Z];
  double y = grid->base + *height * grid->height, slope = 1 - 1 / sqrt(1 + east * east + south * south);
  double level = trn_water_level(on->water[(v < 0.5 ? a : d) + (u >= 0.5)], on->sea_level);
  const trn_planting *planting = on->planting;
  return *height >= level && y >= planting->height_min && y <= planting->height_max &&
         slope >= planting->slope_min && slope <= planting->slope_max;
}

static double fitness_at(const plot *on, const double at[2]) {
  size_t side = trn_tile_side(&on->grid->lattice);
  const trn_mix *cell = on->mixes + (size_t)at[TRN_Z] * side + (size_t)at[TRN_X];
  double parts[4], fitness = 0;
  trn_triangle_parts(at[TRN_X] - floor(at[TRN_X]), at[TRN_Z] - floor(at[TRN_Z]), parts);
  for (size_t corner = 0; corner < 4; corner++)
    fitness += parts[corner] * trn_mix_fitness(cell[corner / 2 * side + corner % 2], on->roles);
  return fitness;
}

static trn_status load_mixes(trn_context *context, const trn_world_tile *leaf, plot *on) {
  const trn_world_grid *grid = on->grid;
  const trn_planting *planting = on->planting;
  int32_t cells = grid->lattice.tile_cells;
  trn_field field = {{{cells + 1, cells + 1}, {0}, grid->base, grid->height},
                     leaf->maps[TRN_TILE_HEIGHTS],
                     leaf->maps[TRN_TILE_HOLES]};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
    field.grid.size[axis] = grid->size[axis] / grid->cells[axis] * cells;
  trn_surface surface = planting->surface ? *planting->surface : (trn_surface){0};
  surface.weights = leaf->maps[TRN_TILE_WEIGHTS];
  surface.weight_layers = leaf->maps[TRN_TILE_WEIGHT_LAYERS];
  TRN_TRY(trn_array_expect(context, "roles", planting->roles, TRN_MAX_SURFACE_LAYERS, 1, "layer"));
  TRN_TRY(trn_array_load(context, planting->roles, (void *)&on->roles));
  TRN_TRY(TRN_SCRATCH(context, on->mixes, trn_tile_samples(&grid->lattice)));
  return trn_surface_mixes(context, &surface, &field, trn_tile_whole(&grid->lattice), on->mixes);
}

static bool plant_square(const plot *on, const int64_t square[2], trn_placed *item) {
  const trn_world_grid *grid = on->grid;
  const trn_planting *planting = on->planting;
  uint64_t random =
      trn_mix64(trn_mix64(planting->seed + ((uint64_t)square[TRN_X] << 32)) + (uint64_t)square[TRN_Z]);
  int64_t codes[2];
  double at[2], height;
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    /* The margin keeps neighbours a fifth of the spacing apart. */
    double metres = ((double)square[axis] + 0.1 + 0.8 * next_random(&random)) * planting->spacing;
    if (metres > grid->size[axis]) return false;
    codes[axis] = (int64_t)(metres / grid->size[axis] * (65535.0 * grid->fineness[axis]));
    at[axis] = trn_position_in_samples(grid, axis, codes[axis]) - on->corner[axis];
    if (at[axis] < 0 || at[axis] >= grid->lattice.tile_cells) return false;
  }
  if (!suits(on, at, &height)) return false;
  double scale = planting->scale[0] + (planting->scale[1] - planting->scale[0]) * next_random(&random);
  uint8_t yaw = (uint8_t)(256 * next_random(&random));
  uint8_t shade = (uint8_t)(127.5 * (1 + planting->variation * (2 * next_random(&random) - 1)) + 0.5);
  *item = (trn_placed){{codes[TRN_X], (int64_t)floor(height * grid->lattice.steps + 0.5), codes[TRN_Z]},
                       {(uint8_t)(32 * scale + 0.5), yaw, shade, shade, shade, 128, 128},
                       UINT32_MAX};
  return !on->roles || next_random(&random) < fitness_at(on, at);
}

trn_status trn_leaf_plant(trn_context *context, const trn_world_grid *grid, const trn_world_tile *leaf,
                          double sea_level, const trn_planting *planting, trn_tile_layer *layer) {
  const trn_world_lattice *lattice = &grid->lattice;
  TRN_TRY(trn_world_grid_check(context, grid));
  TRN_TRY(trn_world_tile_check(context, lattice, leaf));
  TRN_TRY(check_planting(context, planting));
  plot on = {grid,
             planting,
             sea_level,
             {(double)leaf->x * lattice->tile_cells, (double)leaf->z * lattice->tile_cells}};
  double first[2], last[2], squares = 1;
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double each = grid->size[axis] / grid->cells[axis] / planting->spacing;
    first[axis] = floor(on.corner[axis] * each);
    last[axis] = floor(trn_lesser(on.corner[axis] + lattice->tile_cells, grid->cells[axis]) * each);
    squares *= trn_greater(last[axis] - first[axis] + 1, 1);
  }
  if (squares > MOST_SQUARES) {
    return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, "spacing",
                      "may put %d instances on a tile, but %g m would put %.0f.", MOST_SQUARES,
                      planting->spacing, squares);
  }
  trn_mark mark = context->scratch;
  trn_placed_list list = {0};
  TRN_TRY(trn_tile_map_load(context, lattice, leaf, TRN_TILE_HEIGHTS, trn_tile_whole(lattice),
                            (void *)&on.heights));
  TRN_TRY(
      trn_tile_map_load(context, lattice, leaf, TRN_TILE_WATER, trn_tile_whole(lattice), (void *)&on.water));
  TRN_TRY(
      trn_tile_map_load(context, lattice, leaf, TRN_TILE_HOLES, trn_tile_whole(lattice), (void *)&on.holes));
  if (planting->roles.handle) TRN_TRY(load_mixes(context, leaf, &on));
  TRN_TRY(TRN_SCRATCH(context, list.items, (size_t)squares));
  for (int64_t z = (int64_t)first[TRN_Z]; z <= (int64_t)last[TRN_Z]; z++) {
    for (int64_t x = (int64_t)first[TRN_X]; x <= (int64_t)last[TRN_X]; x++)
      list.count += plant_square(&on, (int64_t[]){x, z}, &list.items[list.count]);
  }
  trn_placed_sort(list);
  TRN_TRY(trn_placed_store(context, list, false, layer));
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
