#include "pyramid/patch.h"

#include "mesh/build.h"
#include "pyramid/swatch.h"

enum { CELLS = TRN_PATCH_CELLS, SIDE = TRN_PATCH_SIDE, SAMPLES = SIDE * SIDE, INNER = CELLS + 1 };

/* The cells that a skirt adds to its gap, for the pinholes that rounding leaves on screen. */
static const double SKIRT_MARGIN = 1.0 / 8;

/* The ring is kept whenever the edge beside it is. */
static trn_rect samples_within(const double rect[4], trn_square square) {
  /* Degrees are rounded, so an edge of the rect can miss that of a tile by this share of a cell. */
  const double rounding = 1e-3;
  int32_t first[2], last[2];
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    double across = trn_squares_across(square.level);
    double from = floor((rect[axis] * across - square.index[axis]) * CELLS + 1 + rounding);
    double to = ceil((rect[axis + 2] * across - square.index[axis]) * CELLS + 1 - rounding);
    first[axis] = from <= 1 ? 0 : (int32_t)trn_lesser(from, INNER);
    last[axis] = to >= INNER ? SIDE - 1 : (int32_t)trn_greater(to, 1);
  }
  return (trn_rect){first[TRN_X], first[TRN_Z], last[TRN_X], last[TRN_Z]};
}

/* Along one axis: each sample's place and the place halfway to the next, and those from `first` to `last`,
 * which are not the ring's and read no neighbour. */
typedef struct axis_places {
  trn_map_place whole[SIDE], half[SIDE];
  int32_t first, last;
} axis_places;

static void locate_axis(const trn_map_block *block, double start, double step, axis_places *places) {
  places->first = SIDE;
  places->last = 0;
  for (int32_t i = 1; i <= INNER; i++) {
    places->whole[i] = trn_map_locate(block, start + i * step);
    places->half[i] = trn_map_locate(block, start + (i + 0.5) * step);
    if (!places->whole[i].is_own) continue;
    places->first = trn_min(places->first, i);
    places->last = i;
  }
}

TRN_KERNEL double widen_error(const double *middles, const double *from, const double *to, size_t count,
                              double error) {
  for (size_t i = 0; i < count; i++) error = trn_greater(fabs(middles[i] - (from[i] + to[i]) / 2), error);
  return error;
}

/* The error is measured at the middle of each side of each triangle. */
static void measure(trn_map_block *block, const double start[2], double step, const double *metres,
                    trn_patch *patch) {
  axis_places x, z;
  locate_axis(block, start[TRN_X], step, &x);
  locate_axis(block, start[TRN_Z], step, &z);
  double low = INFINITY, high = -INFINITY, middles[CELLS];
  for (int32_t row = z.first; x.first <= x.last && row <= z.last; row++) {
    const double *a = metres + (ptrdiff_t)row * SIDE + x.first;
    size_t cells = (size_t)(x.last - x.first);
    for (size_t i = 0; i <= cells; i++) {
      low = trn_lesser(a[i], low);
      high = trn_greater(a[i], high);
    }
    /* The cells' northern sides, their western ones, and their diagonals. */
    for (int32_t side = 1; row < z.last && side <= 3; side++) {
      int32_t east = side & 1, south = side >> 1;
      trn_map_row(block, (east ? x.half : x.whole) + x.first, cells, (south ? z.half : z.whole)[row],
                  middles);
      patch->error = widen_error(middles, a + east, a + (south ? SIDE : 0), cells, patch->error);
    }
  }
  patch->own_low = low;
  patch->own_high = high;
}

trn_status trn_patch_create(trn_context *context, trn_map_block *block, int32_t zoom, trn_square square,
                            const double rect[4], trn_patch *own) {
  double *metres;
  TRN_TRY(TRN_SCRATCH(context, metres, SAMPLES));
  *own = (trn_patch){.cells = CELLS};
  TRN_TRY(trn_allocate(context, SAMPLES, sizeof *own->heights, &own->heights));
  trn_square tile = trn_square_ancestor(square, zoom);
  double share = 1 / trn_squares_across(square.level - zoom), step = share / CELLS, start[2];
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++)
    start[axis] = square.index[axis] * share - tile.index[axis] - step;
  trn_swatch swatch = {{SIDE, SIDE}};
  trn_swatch_sample(block, start, step, samples_within(rect, square), &swatch, metres, own->heights);
  for (size_t i = 0; i < SAMPLES; i++) own->has_holes |= isnan(own->heights[i]) != 0;
  own->zoom = zoom;
  own->tile_side = trn_map_block_side(block);
  own->low = swatch.low;
  own->high = swatch.high;
  own->base = swatch.low;
  own->span = trn_span_between(swatch.low, swatch.high);
  measure(block, start, step, metres, own);
  own->read = block->read;
  own->lacked = block->lacked;
  return TRN_OK;
}

/* Metres on an edge, `along` cells from its start. */
static double edge_height(const trn_patch *patch, trn_edge edge, double along) {
  ptrdiff_t side = patch->cells + 3, across = edge & 1 ? side - 2 : 1, cell = (ptrdiff_t)along;
  bool along_x = trn_edge_runs_along_x(edge);
  const float *from = patch->heights + (along_x ? across * side + cell + 1 : (cell + 1) * side + across);
  double height = from[0], rest = along - (double)cell;
  if (rest > 0) height += rest * (from[along_x ? 1 : side] - height);
  return patch->base + height * patch->span;
}

/* As a world's patches of one level do. */
static bool share_edge(const trn_patch *patch, trn_edge edge, const trn_patch *neighbor) {
  if (patch->base != neighbor->base || patch->span != neighbor->span) return false;
  ptrdiff_t side = patch->cells + 3, along = trn_edge_runs_along_x(edge) ? 1 : side;
  ptrdiff_t near = side + 1, far = near + patch->cells * (side / along);
  const float *own = patch->heights + (edge & 1 ? far : near),
              *other = neighbor->heights + (edge & 1 ? near : far);
  for (ptrdiff_t i = 0; i <= patch->cells * along; i += along)
    if (own[i] != other[i]) return false;
  return true;
}

void trn_patch_gaps(const trn_patch *patch, trn_edge edge, const trn_patch *neighbor, double from,
                    double share, double gaps[2]) {
  gaps[0] = gaps[1] = 0;
  if (share == 1 && share_edge(patch, edge, neighbor)) return;
  for (int32_t i = 0; i <= patch->cells; i++) {
    double above =
        edge_height(patch, edge, i) - edge_height(neighbor, edge ^ 1, from * patch->cells + i * share);
    gaps[0] = trn_greater(above, gaps[0]);
    gaps[1] = trn_greater(-above, gaps[1]);
  }
}

/* A cell times a power of two, so that most changes of neighbour need no new mesh. */
double trn_patch_skirt(double gap, double cell) {
  double depth = cell;
  while (depth < gap + SKIRT_MARGIN * cell) depth *= 2;
  return depth;
}

static trn_grid grid_of(const trn_patch *patch, const double size[2]) {
  return (trn_grid){
      {patch->cells + 1, patch->cells + 1}, {size[TRN_X], size[TRN_Z]}, patch->base, patch->span};
}

trn_status trn_patch_window(trn_context *context, const trn_patch *patch, const double size[2],
                            trn_tile_window *window) {
  size_t side = (size_t)patch->cells + 3;
  *window =
      (trn_tile_window){grid_of(patch, size), .heights = window->heights, .may_have_holes = patch->has_holes};
  memcpy(window->skirts, patch->skirts, sizeof window->skirts);
  return trn_array_store(context, TRN_F32, patch->heights, side * side, &window->heights);
}

trn_status trn_patch_field(trn_context *context, const trn_patch *patch, const double size[2],
                           trn_field *field) {
  size_t inner = (size_t)patch->cells + 1, side = inner + 2, samples = inner * inner;
  *field = (trn_field){grid_of(patch, size), .chunk_res = (int32_t)inner};
  /* A pyramid's field of flat ground has a range of one metre. */
  if (patch->tile_side && patch->span != patch->high - patch->low) field->grid.height = 1;
  float *heights;
  uint8_t *holes, has_holes = 0;
  TRN_TRY(TRN_SCRATCH(context, heights, samples));
  TRN_TRY(TRN_SCRATCH(context, holes, samples));
  float scale = (float)(patch->span / field->grid.height);
  for (size_t z = 0, i = 0; z < inner; z++) {
    if (!patch->has_holes && scale == 1) {
      memcpy(heights + z * inner, patch->heights + (z + 1) * side + 1, inner * sizeof *heights);
      continue;
    }
    for (size_t x = 0; x < inner; x++, i++) {
      float height = patch->heights[(z + 1) * side + x + 1];
      holes[i] = isnan(height) != 0;
      has_holes |= holes[i];
      heights[i] = holes[i] ? 0 : height * scale;
    }
  }
  if (has_holes) TRN_TRY(trn_array_store(context, TRN_U8, holes, samples, &field->holes));
  return trn_array_store(context, TRN_F32, heights, samples, &field->heights);
}
