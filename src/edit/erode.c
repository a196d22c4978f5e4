/* Hydraulic erosion by droplets, four at a time.
 *
 * A droplet runs downhill a sample at a step. It can carry in proportion to the drop; it takes up ground
 * while it has less than that, and lets some go while it has more. What it still holds at its end stays
 * there, so no ground is lost. Heights enter only as differences, so the result does not depend on their
 * scale. */
#include "base/simd.h"
#include "edit/work.h"
#include "noise/sloped.h"

static const float INERTIA = 0.3F; /* the weight of its last heading, against 1 for the fall line */
static const float CAPACITY = 8;   /* its greatest load, in drops of one step */
static const float PICK_UP = 0.1F; /* the share of its spare capacity that it fills in a step */
static const float LET_GO = 0.1F;  /* the share of its excess that it drops in a step */
static const float FADING = 16;    /* the last steps of its life, over which its capacity falls to 0 */

enum { LANES = 4 };

typedef struct droplets {
  float x[LANES], z[LANES]; /* in samples of the view */
  float heading_x[LANES], heading_z[LANES];
  float load[LANES], life[LANES];
} droplets;

typedef struct slope {
  float *heights;
  const float *cover;
  size_t stride;
  float aspect[2]; /* turns a gradient by samples into the fall line, in samples */
} slope;

/* The cell under each droplet. */
typedef struct footing {
  v128 index, u, v;
  v128 height, gradient_x, gradient_z, cover;
} footing;

/* The pairs of floats at four indices, as their firsts and their seconds. */
TRN_INLINE void gather_pairs(const float *values, v128 index, v128 *first, v128 *second) {
  v128 low = v_zip_low64(v_load64(values + V_LANE_U32(index, 0)), v_load64(values + V_LANE_U32(index, 1)));
  v128 high = v_zip_low64(v_load64(values + V_LANE_U32(index, 2)), v_load64(values + V_LANE_U32(index, 3)));
  *first = v_even32(low, high);
  *second = v_odd32(low, high);
}

/* Of whole numbers from 0 to 2^23. */
TRN_INLINE v128 to_integers(v128 whole) {
  return v_xor(v_add_f32(whole, v_f32(0x1p23F)), v_f32(0x1p23F));
}

TRN_INLINE footing stand(const slope *ground, v128 x, v128 z) {
  footing at;
  v128 column = v_floor_f32(x), row = v_floor_f32(z), a, b, d, e;
  at.index = v_add32(v_mul32(to_integers(row), v_u32((uint32_t)ground->stride)), to_integers(column));
  at.u = v_sub_f32(x, column);
  at.v = v_sub_f32(z, row);
  gather_pairs(ground->heights, at.index, &a, &b);
  gather_pairs(ground->heights + ground->stride, at.index, &d, &e);
  v128 north = v_mix_f32(a, b, at.u), south = v_mix_f32(d, e, at.u);
  at.height = v_mix_f32(north, south, at.v);
  at.gradient_x = v_mix_f32(v_sub_f32(b, a), v_sub_f32(e, d), at.v);
  at.gradient_z = v_sub_f32(south, north);
  const float *cover = ground->cover;
  at.cover = v_gather32(cover + V_LANE_U32(at.index, 0), cover + V_LANE_U32(at.index, 1),
                        cover + V_LANE_U32(at.index, 2), cover + V_LANE_U32(at.index, 3));
  return at;
}

/* The shares of four samples in a row, under a tent that is centred `t` past the second. */
TRN_INLINE v128 tent(float t) {
  return v_add_f32(v_make_f32(0.25F, 0.5F, 0.25F, 0),
                   v_scale_f32(v_make_f32(-0.25F, -0.25F, 0.25F, 0.25F), t));
}

/* Spreads `amount` over the 4 x 4 samples round a cell, takes none of them below `floor`, and returns what
 * was added. */
TRN_INLINE float spread(const slope *ground, uint32_t cell, float u, float v, float amount, float floor) {
  v128 across = v_scale_f32(tent(u), amount), sum = v_zero();
  float down[4];
  v_store(down, tent(v));
  size_t at = cell - ground->stride - 1;
  for (int row = 0; row < 4; row++, at += ground->stride) {
    v128 height = v_load(ground->heights + at);
    v128 change =
        v_max_f32(v_scale_f32(across, down[row]), v_min_f32(v_zero(), v_sub_f32(v_f32(floor), height)));
    v128 open = v_and_not(v_less_f32(v_zero(), v_load(ground->cover + at)), v_differ_f32(height, height));
    change = v_and(change, open);
    v_store(ground->heights + at, v_add_f32(height, change));
    sum = v_add_f32(sum, change);
  }
  sum = v_add_f32(sum, v_zip_high64(sum, sum));
  return V_LANE_F32(v_add_f32(sum, v_odd32(sum, sum)), 0);
}

TRN_KERNEL float spread_at(const slope *ground, uint32_t cell, float u, float v, float amount, float floor) {
  return spread(ground, cell, u, v, amount, floor);
}

/* Runs until any of the droplets in `busy` ends, and returns which did. They stay where they last stood. */
TRN_KERNEL uint32_t run(const slope *ground, droplets *all, uint32_t busy) {
  for (;;) {
    v128 x = v_load(all->x), z = v_load(all->z), life = v_load(all->life), load = v_load(all->load);
    footing here = stand(ground, x, z);
    v128 fall_x = v_scale_f32(here.gradient_x, ground->aspect[TRN_X]);
    v128 fall_z = v_scale_f32(here.gradient_z, ground->aspect[TRN_Z]);
    v128 inertia = v_scale_f32(v_sqrt_f32(v_products_f32(fall_x, fall_x, fall_z, fall_z)), INERTIA);
    v128 heading_x = v_sub_f32(v_mul_f32(v_load(all->heading_x), inertia), fall_x);
    v128 heading_z = v_sub_f32(v_mul_f32(v_load(all->heading_z), inertia), fall_z);
    v128 length = v_sqrt_f32(v_products_f32(heading_x, heading_x, heading_z, heading_z));
    v128 alive = v_and(v_less_f32(v_f32(1e-15F), length), v_less_f32(v_zero(), life));
    v128 shrink = v_div_f32(v_f32(1), length);
    heading_x = v_and(v_mul_f32(heading_x, shrink), alive);
    heading_z = v_and(v_mul_f32(heading_z, shrink), alive);
    footing next = stand(ground, v_add_f32(x, heading_x), v_add_f32(z, heading_z));
    alive = v_and_not(v_and(alive, v_less_f32(v_zero(), next.cover)), v_differ_f32(next.height, next.height));

    v128 drop = v_sub_f32(here.height, next.height);
    v128 vigour = v_mul_f32(v_scale_f32(v_min_f32(life, v_f32(FADING)), CAPACITY / FADING), next.cover);
    v128 excess = v_sub_f32(load, v_mul_f32(v_max_f32(drop, v_zero()), vigour));
    v128 rate = v_select(v_less_f32(excess, v_zero()), v_f32(PICK_UP), v_f32(LET_GO));
    float amount[LANES], floor[LANES], u[LANES], v[LANES];
    uint32_t cell[LANES];
    v_store(amount, v_and(v_mul_f32(excess, rate), alive));
    v_store(floor, next.height);
    v_store(u, here.u);
    v_store(v, here.v);
    v_store(cell, here.index);
    v_store(all->x, v_add_f32(x, v_and(heading_x, alive)));
    v_store(all->z, v_add_f32(z, v_and(heading_z, alive)));
    v_store(all->heading_x, heading_x);
    v_store(all->heading_z, heading_z);
    v_store(all->life, v_sub_f32(life, v_f32(1)));
    for (int i = 0; i < LANES; i++) all->load[i] -= spread(ground, cell[i], u[i], v[i], amount[i], floor[i]);
    uint32_t ended = ~v_signs32(alive) & busy;
    if (ended) return ended;
  }
}

/* Where part of its footprint is closed, the rest takes that share too. */
static void unload(const slope *ground, droplets *all, int lane) {
  float x = floorf(all->x[lane]), z = floorf(all->z[lane]), u = all->x[lane] - x, v = all->z[lane] - z;
  float load = all->load[lane];
  uint32_t cell = (uint32_t)z * (uint32_t)ground->stride + (uint32_t)x;
  float placed = load > 0 ? spread_at(ground, cell, u, v, load, 0) : 0;
  if (placed > 0 && placed < load * 0.9999F)
    spread_at(ground, cell, u, v, (load - placed) * (load / placed), 0);
  all->load[lane] = all->life[lane] = 0;
}

void trn_erode(const trn_work *work) {
  float ratio = (float)(trn_grid_step(work->grid, TRN_X) / trn_grid_step(work->grid, TRN_Z));
  ratio *= ratio;
  slope ground = {
      work->result, work->cover, work->view.stride, {ratio > 1 ? 1 / ratio : 1, ratio > 1 ? 1 : ratio}};
  trn_rect rain = work->rain, view = work->view.rect;
  droplets all = {{1, 1, 1, 1}, {1, 1, 1, 1}};
  uint32_t random = work->salt, left = (uint32_t)work->brush.droplets, busy = 0, ended = (1 << LANES) - 1;
  for (;; ended = run(&ground, &all, busy)) {
    for (; ended; ended &= ended - 1) {
      int lane = __builtin_ctz(ended);
      unload(&ground, &all, lane);
      busy &= ~(1U << lane);
      if (left == 0) continue;
      left--;
      busy |= 1U << lane;
      all.x[lane] = (float)(rain.x0 - view.x0 + trn_random(&random) * (double)trn_rect_width(rain));
      all.z[lane] = (float)(rain.z0 - view.z0 + trn_random(&random) * (double)trn_rect_rows(rain));
      all.heading_x[lane] = all.heading_z[lane] = 0;
      all.life[lane] = TRN_DROPLET_LIFE;
    }
    if (!busy) return;
  }
}
