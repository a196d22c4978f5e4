/* Multigrid by aggregation: a coarse cell corrects 2 x 2 finer ones alike, and its equation is the sum of
 * theirs, so holes may have any shape. W-cycles with an enlarged correction make up for the blocky
 * interpolation (Braess, "Towards algebraic multigrid for elliptic problems of second order", 1995). The work
 * is linear in the samples, however wide a hole is.
 *
 * Relaxing takes the two colours of a chessboard in turn. Each row is stored as its even columns and then its
 * odd ones, so a colour fills whole vectors. The passes over a level follow each other a row apart, so that
 * it is read from memory only once. */
#include "field/membrane.h"

#include "base/simd.h"

enum { MOST_LEVELS = 16, MOST_CYCLES = 40 };
/* Below 2, every cycle lowers the error. */
static const float ENLARGED = 1.8F, SETTLED = 1e-6F;

/* There is an empty row above and below, and empty cells round each half of a row. */
typedef struct level {
  int32_t width, rows;
  ptrdiff_t count,
      half; /* the cells that a pass takes in half a row, and the cells from there to the next half */
  float *values;
  uint8_t *holes; /* all ones for a hole. Only the first level, whose values are the heights, has these. */
  /* The others solve: own * value - the neighbours' values times their links = load. A cell without holes has
   * no `own`. */
  float *loads, *owns, *easts, *souths;
} level;

static ptrdiff_t index_of(const level *at, int32_t x, int32_t z) {
  return (2 * z + (x & 1)) * at->half + (x - (x & 1)) / 2;
}

/* Half a row: where it starts, and how far it is from any of its cells to each neighbour. */
typedef struct half_row {
  ptrdiff_t start, end, west, east, north, south;
} half_row;

static half_row half_of(const level *at, int32_t z, int32_t color) {
  int32_t x = (z + color) & 1;
  ptrdiff_t start = index_of(at, x, z), west = index_of(at, x - 1, z) - start, row = 2 * at->half;
  if (!at->holes) return (half_row){start, start + at->count, west, west + 1, -row, row};
  /* Beyond the edge, a sample is its own neighbour. */
  at->values[index_of(at, -1, z)] = at->values[index_of(at, 0, z)];
  at->values[index_of(at, at->width, z)] = at->values[index_of(at, at->width - 1, z)];
  return (half_row){start, start + at->count, west, west + 1, z > 0 ? -row : 0, z < at->rows - 1 ? row : 0};
}

TRN_INLINE v128 holes_at(const uint8_t *holes) {
  v128 pairs = v_zip_low8(v_load32(holes), v_load32(holes));
  return v_zip_low16(pairs, pairs);
}

/* What four cells lack of meeting their equations. Heights are subtracted first, which is exact. */
TRN_INLINE v128 excess(const level *at, const half_row *row, ptrdiff_t i, bool is_first) {
  const float *value = at->values + i;
  v128 own = v_load(value), west = v_load(value + row->west), east = v_load(value + row->east);
  v128 north = v_load(value + row->north), south = v_load(value + row->south);
  if (is_first) {
    v128 along = v_add_f32(v_sub_f32(west, own), v_sub_f32(east, own));
    return v_and(v_add_f32(along, v_add_f32(v_sub_f32(north, own), v_sub_f32(south, own))),
                 holes_at(at->holes + i));
  }
  v128 along =
      v_add_f32(v_mul_f32(v_load(at->easts + i + row->west), west), v_mul_f32(v_load(at->easts + i), east));
  v128 down = v_add_f32(v_mul_f32(v_load(at->souths + i + row->north), north),
                        v_mul_f32(v_load(at->souths + i), south));
  return v_add_f32(v_sub_f32(v_load(at->loads + i), v_mul_f32(v_load(at->owns + i), own)),
                   v_add_f32(along, down));
}

/* Of eight cells. */
TRN_INLINE bool has_holes(const level *at, ptrdiff_t i, bool is_first) {
  return v_any(is_first ? v_load64(at->holes + i) : v_or(v_load(at->owns + i), v_load(at->owns + i + 4)));
}

TRN_INLINE void add_to(float *values, v128 change) {
  v_store(values, v_add_f32(v_load(values), change));
}

typedef enum work { RELAX, GATHER, CORRECT } work;

/* Returns the largest change of a height. */
TRN_INLINE float work_on(const level *fine, int32_t z, int32_t color, work what, bool is_first) {
  const level at = *fine;
  const half_row row = half_of(fine, z, color);
  /* The parents of eight cells are four in each half of their row. */
  float *parents =
      what == RELAX ? NULL : (what == GATHER ? fine[1].loads : fine[1].values) + index_of(fine + 1, 0, z / 2);
  ptrdiff_t other = what == RELAX ? 0 : fine[1].half;
  v128 largest = v_zero();
  for (ptrdiff_t i = row.start, parent = 0; i < row.end; i += 8, parent += 4) {
    if (!has_holes(&at, i, is_first)) continue;
    v128 change[2];
    for (ptrdiff_t k = 0; k < 2; k++) {
      if (what == CORRECT) {
        v128 even = v_load(parents + parent), odd = v_load(parents + parent + other);
        change[k] = v_mul_f32(k ? v_zip_high32(even, odd) : v_zip_low32(even, odd), v_f32(ENLARGED));
        if (is_first) change[k] = v_and(change[k], holes_at(at.holes + i + 4 * k));
      } else {
        change[k] = excess(&at, &row, i + 4 * k, is_first);
      }
      if (what == RELAX)
        change[k] = is_first ? v_mul_f32(change[k], v_f32(0.25F))
                             : v_div_f32(change[k], v_max_f32(v_load(at.owns + i + 4 * k), v_f32(1)));
      if (what != GATHER) add_to(at.values + i + 4 * k, change[k]);
      if (what != GATHER && is_first) largest = v_max_u32(largest, v_abs_f32(change[k]));
    }
    if (what != GATHER) continue;
    add_to(parents + parent, v_even32(change[0], change[1]));
    add_to(parents + parent + other, v_odd32(change[0], change[1]));
  }
  return v_greatest_f32(largest);
}

TRN_KERNEL float relax(const level *at, int32_t z, int32_t color) {
  return at->holes ? work_on(at, z, color, RELAX, true) : work_on(at, z, color, RELAX, false);
}

/* The odd colour has just been relaxed, and has no excess but for rounding. That matters only in the heights.
 */
TRN_KERNEL void gather(const level *at, int32_t z) {
  if (z % 2 == 0) {
    memset(at[1].loads + index_of(at + 1, 0, z / 2), 0, 2 * (size_t)at[1].half * sizeof(float));
    memset(at[1].values + index_of(at + 1, 0, z / 2), 0, 2 * (size_t)at[1].half * sizeof(float));
  }
  if (!at->holes) work_on(at, z, 0, GATHER, false);
  for (int32_t color = 0; at->holes && color < 2; color++) work_on(at, z, color, GATHER, true);
}

/* The odd colour is relaxed next, which overwrites it. Only at the edge of the heights does some of a value
 * stay. */
TRN_KERNEL float correct(const level *at, int32_t z) {
  float largest = at->holes ? 0 : work_on(at, z, 0, CORRECT, false);
  for (int32_t color = 0; at->holes && color < 2; color++)
    largest = (float)trn_greater(work_on(at, z, color, CORRECT, true), largest);
  return largest;
}

/* A level's passes between two visits to the next are some of these, in this order. */
typedef enum pass { CORRECTING, ODD_AFTER, EVEN, ODD_BEFORE, GATHERING } pass;

/* Returns the largest change of a height. */
static double sweep(const level *at, pass first, pass last) {
  double largest = 0;
  for (int32_t front = 0; front < at->rows + (int32_t)(last - first); front++) {
    for (pass each = first; each <= last; each++) {
      int32_t z = front - (int32_t)(each - first);
      if (z < 0 || z >= at->rows) continue;
      if (each == GATHERING)
        gather(at, z);
      else
        largest = trn_greater(each == CORRECTING ? correct(at, z) : relax(at, z, each != EVEN), largest);
    }
  }
  return largest;
}

static bool is_last(const level *at) {
  return at->width == 1 && at->rows == 1;
}

/* Finds the values for the loads, roughly, from zeros. */
// NOLINTNEXTLINE(misc-no-recursion): once for each level
static void solve(const level *at) {
  sweep(at, EVEN, is_last(at) ? EVEN : GATHERING);
  for (int cycle = 0; cycle < 2 && !is_last(at); cycle++) {
    solve(at + 1);
    sweep(at, CORRECTING, cycle == 0 ? GATHERING : EVEN);
  }
}

static trn_status make_level(trn_context *context, int32_t width, int32_t rows, bool is_first, level *made) {
  size_t count = trn_round_up(((size_t)width + 1) / 2, 8), half = count + 4,
         cells = 2 * half * ((size_t)rows + 2);
  *made = (level){width, rows, (ptrdiff_t)count, (ptrdiff_t)half};
  float **planes[] = {&made->values, &made->loads, &made->owns, &made->easts, &made->souths};
  for (size_t i = 0; i < (is_first ? 1 : sizeof planes / sizeof *planes); i++) {
    TRN_TRY(TRN_SCRATCH_ZERO(context, *planes[i], cells));
    *planes[i] += 2 * half;
  }
  return is_first ? TRN_SCRATCH_ZERO(context, made->holes, cells) : TRN_OK;
}

/* Links within a parent cancel. */
TRN_INLINE void add_to_parent(const level *coarse, int32_t x, int32_t z, float own, float east, float south) {
  ptrdiff_t parent = index_of(coarse, x / 2, z / 2);
  coarse->owns[parent] += own - 2 * ((x & 1 ? 0 : east) + (z & 1 ? 0 : south));
  if (x & 1) coarse->easts[parent] += east;
  if (z & 1) coarse->souths[parent] += south;
}

/* Holes start at the height `start`. */
TRN_KERNEL void take_row(const trn_view *view, const level *first, int32_t z, float start) {
  int32_t width = first->width;
  const float *heights = view->heights + (ptrdiff_t)z * width;
  const uint8_t *holes = view->holes + (ptrdiff_t)z * width;
  for (int32_t x = 0; x < width; x++) {
    ptrdiff_t i = index_of(first, x, z);
    first->values[i] = holes[x] ? start : heights[x];
    if (!holes[x]) continue;
    first->holes[i] = UINT8_MAX;
    bool east = x < width - 1, south = z < first->rows - 1;
    add_to_parent(first + 1, x, z, (float)((x > 0) + (z > 0) + east + south), (float)(east && holes[x + 1]),
                  (float)(south && holes[x + width]));
  }
}

TRN_KERNEL void coarsen_row(const level *fine, int32_t z) {
  for (int32_t x = 0; x < fine->width; x++) {
    ptrdiff_t i = index_of(fine, x, z);
    if (fine->owns[i] != 0) add_to_parent(fine + 1, x, z, fine->owns[i], fine->easts[i], fine->souths[i]);
  }
}

TRN_KERNEL void give_row(const trn_view *view, const level *first, int32_t z, const float range[2]) {
  float *heights = view->heights + (ptrdiff_t)z * first->width;
  const uint8_t *holes = view->holes + (ptrdiff_t)z * first->width;
  for (int32_t x = 0; x < first->width; x++) {
    float height = first->values[index_of(first, x, z)];
    if (holes[x]) heights[x] = height < range[0] ? range[0] : height > range[1] ? range[1] : height;
  }
}

TRN_KERNEL void find_range(const trn_view *view, float range[2]) {
  float low = INFINITY, high = -INFINITY;
  for (size_t i = 0, samples = trn_rect_samples(view->rect); i < samples; i++) {
    if (view->holes[i]) continue;
    if (view->heights[i] < low) low = view->heights[i];
    if (view->heights[i] > high) high = view->heights[i];
  }
  range[0] = low;
  range[1] = high;
}

trn_status trn_membrane_span(trn_context *context, const trn_view *view) {
  trn_mark mark = context->scratch;
  level levels[MOST_LEVELS], *first = levels, *last = levels;
  TRN_TRY(make_level(context, (int32_t)view->stride, (int32_t)trn_rect_rows(view->rect), true, first));
  for (; !is_last(last); last++)
    TRN_TRY(make_level(context, (last->width + 1) / 2, (last->rows + 1) / 2, false, last + 1));
  float range[2];
  find_range(view, range);
  for (int32_t z = 0; z < first->rows; z++) take_row(view, first, z, (range[0] + range[1]) / 2);
  for (const level *fine = first + 1; fine < last; fine++) {
    for (int32_t z = 0; z < fine->rows; z++) coarsen_row(fine, z);
  }
  sweep(first, EVEN, GATHERING);
  double change = INFINITY;
  for (int cycles = 0; cycles < MOST_CYCLES && change > SETTLED; cycles++) {
    solve(first + 1);
    change = sweep(first, CORRECTING, GATHERING);
  }
  for (int32_t z = 0; z < first->rows; z++) give_row(view, first, z, range);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
