#include "edit/droplets.h"

#include "base/simd.h"
#include "noise/sloped.h"

static const float INERTIA = 0.3F;  /* the weight of its last heading, against 1 for the fall line */
static const float CAPACITY = 7;    /* its greatest load, in drops of one step */
static const float PICK_UP = 0.04F; /* the share of its spare capacity that it fills in a step */
static const float LET_GO = 3;      /* how much faster than evenly it sheds its excess */
static const float FADING = 32;     /* the last steps of its life, over which its capacity falls to 0 */

/* The ground under each droplet. */
typedef struct footing {
  v128 height, gradient_x, gradient_z, cover;
} footing;

TRN_INLINE v128 gather(const float *values, const uint32_t index[4]) {
  return v_gather32(values + index[0], values + index[1], values + index[2], values + index[3]);
}

/* Of whole numbers from 0 to 2^23. */
TRN_INLINE v128 to_integers(v128 whole) {
  return v_xor(v_add_f32(whole, v_f32(0x1p23F)), v_f32(0x1p23F));
}

/* A large droplet stands on corners that are farther apart, and so does not feel the finest bumps. */
TRN_KERNEL void stand(const trn_slope *ground, v128 x, v128 z, footing *at) {
  size_t stride = ground->stride, back = ground->size / 2, span = 2 * back + 1;
  v128 column = v_floor_f32(x), row = v_floor_f32(z);
  uint32_t index[4];
  v_store(index, v_add32(v_mul32(to_integers(row), v_u32((uint32_t)stride)), to_integers(column)));
  v128 cover = gather(ground->cover, index);
  v_store(index, v_sub32(v_load(index), v_u32((uint32_t)(back * (stride + 1)))));
  const float *north = ground->heights, *south = north + span * stride;
  v128 a = gather(north, index), b = gather(north + span, index);
  v128 d = gather(south, index), e = gather(south + span, index);
  float scale = 1 / (float)span, offset = (float)back * scale;
  v128 u = v_affine_f32(v_sub_f32(x, column), scale, offset),
       v = v_affine_f32(v_sub_f32(z, row), scale, offset);
  v128 upper = v_mix_f32(a, b, u), lower = v_mix_f32(d, e, u);
  *at = (footing){v_mix_f32(upper, lower, v), v_mix_f32(v_sub_f32(b, a), v_sub_f32(e, d), v),
                  v_sub_f32(lower, upper), cover};
}

__attribute__((noinline)) float trn_droplet_spread(const trn_slope *ground, float x, float z, float depth,
                                                   float floor) {
  size_t size = ground->size, stride = ground->stride, back = 2 * size - 1;
  uint32_t column = (uint32_t)(int32_t)x, row = (uint32_t)(int32_t)z;
  float reach = (float)(2 * size), area = (float)(size * size);
  v128 sum = v_zero(), top = v_f32(reach), bottom = v_f32(floor), one = v_f32(1);
  v128 east = v_sub_f32(v_make_f32(0, 1, 2, 3), v_f32(x - (float)column + (float)back));
  v128 north = v_f32((float)row - z - (float)back), scale = v_f32(depth / (16 * area));
  size_t first = (row - back) * stride + column - back;
#pragma GCC unroll 1
  for (size_t corner = first; corner < first + 4 * size; corner += 4, east = v_add_f32(east, v_f32(4))) {
    v128 across = v_mul_f32(v_sub_f32(top, v_abs_f32(east)), scale), south = north;
#pragma GCC unroll 1
    for (size_t at = corner; at < corner + 4 * size * stride; at += stride, south = v_add_f32(south, one)) {
      v128 height = v_load(ground->heights + at);
      v128 change = v_mul_f32(across, v_sub_f32(top, v_abs_f32(south)));
      change = v_max_f32(change, v_min_f32(v_zero(), v_sub_f32(bottom, height)));
      change = v_and(change, v_less_f32(v_zero(), v_load(ground->cover + at)));
      v_store(ground->heights + at, v_add_f32(height, change));
      sum = v_add_f32(sum, change);
    }
  }
  sum = v_add_f32(sum, v_zip_high64(sum, sum));
  return V_LANE_F32(v_add_f32(sum, v_odd32(sum, sum)), 0) / area;
}

uint32_t trn_droplets_run(const trn_slope *ground, trn_droplets *all, uint32_t busy) {
  footing here, next;
  stand(ground, v_load(all->x), v_load(all->z), &here);
  for (;; here = next) {
    v128 x = v_load(all->x), z = v_load(all->z), life = v_load(all->life);
    v128 fall_x = v_scale_f32(here.gradient_x, ground->aspect[0]);
    v128 fall_z = v_scale_f32(here.gradient_z, ground->aspect[1]);
    v128 inertia = v_scale_f32(v_sqrt_f32(v_products_f32(fall_x, fall_x, fall_z, fall_z)), INERTIA);
    v128 heading_x = v_sub_f32(v_mul_f32(v_load(all->heading_x), inertia), fall_x);
    v128 heading_z = v_sub_f32(v_mul_f32(v_load(all->heading_z), inertia), fall_z);
    v128 length = v_sqrt_f32(v_products_f32(heading_x, heading_x, heading_z, heading_z));
    v128 alive = v_and(v_less_f32(v_f32(1e-15F), length), v_less_f32(v_zero(), life));
    heading_x = v_and(v_div_f32(heading_x, length), alive);
    heading_z = v_and(v_div_f32(heading_z, length), alive);
    v128 next_x = v_add_f32(x, v_scale_f32(heading_x, (float)ground->size));
    v128 next_z = v_add_f32(z, v_scale_f32(heading_z, (float)ground->size));
    stand(ground, next_x, next_z, &next);
    alive = v_and_not(v_and(alive, v_less_f32(v_zero(), next.cover)), v_differ_f32(next.height, next.height));

    v128 drop = v_max_f32(v_sub_f32(here.height, next.height), v_zero());
    v128 vigour = v_mul_f32(v_scale_f32(v_min_f32(life, v_f32(FADING)), CAPACITY / FADING), next.cover);
    v128 excess = v_sub_f32(v_load(all->load), v_mul_f32(drop, vigour));
    v128 shedding = v_div_f32(v_f32(LET_GO), v_add_f32(life, v_f32(LET_GO)));
    float depth[TRN_DROPLET_LANES], floor[TRN_DROPLET_LANES];
    v_store(depth, v_mul_f32(excess, v_select(v_less_f32(excess, v_zero()), v_f32(PICK_UP), shedding)));
    v_store(floor, next.height);
    uint32_t living = v_signs32(alive);
#pragma GCC unroll 1
    for (int i = 0; i < TRN_DROPLET_LANES; i++) {
      if (living >> i & 1)
        all->load[i] -= trn_droplet_spread(ground, all->x[i], all->z[i], depth[i], floor[i]);
    }
    v_store(all->x, v_select(alive, next_x, x));
    v_store(all->z, v_select(alive, next_z, z));
    v_store(all->heading_x, heading_x);
    v_store(all->heading_z, heading_z);
    v_store(all->life, v_and(v_sub_f32(life, v_f32(1)), alive));
    if (busy & ~living) return busy & ~living;
  }
}
