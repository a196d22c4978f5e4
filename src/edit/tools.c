/* The tools that change the heights, and the choice of a tool. Each leaves its heights in `result`. */
#include "base/portable_math.h"
#include "base/simd.h"
#include "edit/droplets.h"
#include "edit/instances.h"
#include "edit/settle.h"
#include "edit/work.h"
#include "noise/simplex.h"
#include "noise/sloped.h"

/* ---- Sculpting ---- */

/* The tools that move each sample by itself. */

static double terraced(const trn_work *work, double height) {
  double steps = (work->grid->base + height * work->grid->height) / work->brush.step, tread = floor(steps);
  double level = work->brush.sharpness;
  double t = trn_lesser(trn_greater((steps - tread - level / 2) / (1 - level), 0), 1);
  return trn_work_height(work, (tread + t * t * (3 - 2 * t)) * work->brush.step);
}

static double ramp_level(const trn_work *work, int32_t x, int32_t z) {
  const trn_outline *outline = &work->outline;
  double along =
      (x - outline->center[TRN_X]) * outline->u[TRN_X] + (z - outline->center[TRN_Z]) * outline->u[TRN_Z];
  double share = outline->stretch > 0 ? trn_lesser(trn_greater(0.5 + along / outline->stretch / 2, 0), 1) : 1;
  return work->brush.from_level + (work->brush.level - work->brush.from_level) * share;
}

/* Where the tool at its full effect would put a sample. NaN leaves it alone. */
static double aim(const trn_work *work, int32_t x, int32_t z, double height) {
  const trn_brush *brush = &work->brush;
  if (brush->tool == TRN_TERRACE) return terraced(work, height);
  if (brush->tool == TRN_RAMP) return trn_work_height(work, ramp_level(work, x, z));
  if (brush->tool == TRN_FLATTEN) return trn_work_height(work, brush->level);
  double rise = work->amount / work->grid->height;
  if (brush->tool != TRN_STAMP) return height + (brush->tool == TRN_RAISE ? rise : -rise);
  rise *= trn_image_at(work, x, z);
  if (brush->blend < TRN_ADD) return trn_work_height(work, brush->level) + rise;
  return height + (brush->blend == TRN_ADD ? rise : -rise);
}

TRN_KERNEL void sculpt_heights(const trn_work *work) {
  trn_rect rect = work->rect;
  trn_blend blend = work->brush.blend;
  double share = work->brush.tool > TRN_STAMP ? work->amount : 1;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    for (int32_t x = rect.x0; x <= rect.x1; x++, at++) {
      if (work->cover[at] == 0) continue;
      double height = work->result[at], move = aim(work, x, z, height) - height;
      if (blend == (move > 0 ? TRN_ONLY_LOWER : TRN_ONLY_RAISE)) continue;
      work->result[at] = (float)(height + move * share * work->cover[at]);
    }
  }
}

/* ---- Noise ---- */

TRN_KERNEL void roughen_heights(const trn_work *work) {
  trn_rect rect = work->rect;
  int32_t octaves = (int32_t)work->brush.octaves;
  const trn_octave first = trn_octave_first(work->brush.seed, 0, 1);
  /* The layers halve in strength, and together stay within ±1. */
  float scale = (float)(work->amount / work->grid->height / (2 - 2.0 / (1 << octaves)));
  double step = trn_frame_step(&work->frame, TRN_X) / work->brush.size;
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    v128 south =
        v_f64((z + work->frame.first[TRN_Z]) * trn_frame_step(&work->frame, TRN_Z) / work->brush.size);
    for (int32_t x = rect.x0; x <= rect.x1; x += 4, at += 4) {
      v128 cover = v_load(work->cover + at);
      if (!v_any(cover)) continue;
      int32_t own = x + work->frame.first[TRN_X];
      const double east[4] = {own * step, (own + 1) * step, (own + 2) * step, (own + 3) * step};
      trn_octave octave = first;
      trn_points points = {{v_load(east), v_load(east + 2)}, {south, south}};
      v128 rise = v_mul_f32(v_scale_f32(trn_fbm(&points, &octave, octaves, 0.5F).value, scale), cover);
      v_store(work->result + at, v_add_f32(v_load(work->result + at), rise));
    }
  }
}

/* ---- Smoothing and sliding ---- */

/* The tools that move each sample towards its neighbours. Their loops run straight through the margins
 * between the rows of `rect`, where the brush has no cover. */

/* A mean under a tent. Samples count only in opposite pairs, so a plane stays that plane beside a hole or the
 * edge. */
TRN_KERNEL void blur(const float *heights, size_t from, size_t to, size_t pitch, int32_t reach, float *out) {
  for (size_t i = from; i < to; i += 4) {
    v128 own = v_load(heights + i), sum = v_zero(), total = v_f32((float)(reach + 1) / 2);
    v128 weight = v_f32((float)reach);
    for (size_t away = pitch; away <= (size_t)reach * pitch; away += pitch) {
      v128 pair =
          v_add_f32(v_sub_f32(v_load(heights + i - away), own), v_sub_f32(v_load(heights + i + away), own));
      v128 missing = v_differ_f32(pair, pair);
      sum = v_add_f32(sum, v_and_not(v_mul_f32(pair, weight), missing));
      total = v_add_f32(total, v_and_not(weight, missing));
      weight = v_sub_f32(weight, v_f32(1));
    }
    v_store(out + i, v_add_f32(own, v_div_f32(sum, v_add_f32(total, total))));
  }
}

static size_t first_of(const trn_work *work) {
  return trn_view_index(&work->view, work->rect.x0, work->rect.z0);
}

TRN_KERNEL trn_status smooth_heights(const trn_work *work) {
  size_t samples = trn_work_samples(work), from = first_of(work), to = samples - from;
  size_t margin = (size_t)work->margin;
  const float *heights = work->view.heights;
  float *along;
  TRN_TRY(TRN_SCRATCH_ZERO(work->context, along, samples));
  blur(heights, margin, samples - margin, 1, trn_smooth_reach(work, TRN_X), along);
  blur(along, from, to, work->view.stride, trn_smooth_reach(work, TRN_Z), work->result);
  for (size_t i = from; i < to; i += 4) {
    v128 share = v_scale_f32(v_load(work->cover + i), (float)work->amount);
    v_store(work->result + i, v_mix_f32(v_load(heights + i), v_load(work->result + i), share));
  }
  return TRN_OK;
}

enum { NEIGHBOURS = 8, SLIDES_A_DAB = 8 };

typedef struct neighbour {
  ptrdiff_t away;
  float talus; /* the greatest difference in height that stands */
} neighbour;

/* What one of two samples gains, the other loses: both work out the same flow. */
TRN_KERNEL void slide(const float *heights, const float *cover, size_t from, size_t to,
                      const neighbour *neighbours, float rate, float *out) {
  for (size_t i = from; i < to; i += 4) {
    v128 own = v_load(heights + i), own_cover = v_load(cover + i), gain = v_zero();
    for (const neighbour *other = neighbours; other->away; other++) {
      v128 rise = v_sub_f32(v_load(heights + i + other->away), own);
      v128 standing = v_min_f32(v_max_f32(rise, v_f32(-other->talus)), v_f32(other->talus));
      v128 flow = v_mul_f32(v_sub_f32(rise, standing), v_min_f32(own_cover, v_load(cover + i + other->away)));
      gain = v_add_f32(gain, v_and_not(flow, v_differ_f32(rise, rise)));
    }
    v_store(out + i, v_add_f32(own, v_scale_f32(gain, rate)));
  }
}

TRN_KERNEL trn_status slide_heights(const trn_work *work) {
  double sine, cosine;
  trn_sine_cosine(work->brush.talus_degrees / 360, &sine, &cosine);
  neighbour neighbours[NEIGHBOURS + 1] = {0};
#pragma GCC unroll 1
  for (int i = 0; i < NEIGHBOURS; i++) {
    int cell = i + (i >= NEIGHBOURS / 2), dx = cell % 3 - 1, dz = cell / 3 - 1;
    double x = dx * trn_frame_step(&work->frame, TRN_X), z = dz * trn_frame_step(&work->frame, TRN_Z);
    neighbours[i] = (neighbour){dz * (ptrdiff_t)work->view.stride + dx,
                                (float)(sqrt(x * x + z * z) * sine / cosine / work->grid->height)};
  }
  size_t samples = trn_work_samples(work), from = first_of(work);
  float *spare, rate = (float)(work->amount / (NEIGHBOURS + 1));
  TRN_TRY(TRN_SCRATCH(work->context, spare, samples));
  for (int32_t left = work->sweeping ? 1 : SLIDES_A_DAB; left > 0; left--) {
    memcpy(spare, work->result, samples * sizeof *spare);
    slide(spare, work->cover, from, samples - from, neighbours, rate, work->result);
  }
  return TRN_OK;
}

/* ---- Erosion ---- */

/* Rain. A few large droplets fall first and cut the main valleys; smaller ones then branch off them. */

double trn_droplets_of_size(const trn_work *work, int32_t size) {
  size_t side = trn_min_size(trn_rect_width(work->area), trn_rect_rows(work->area));
  double all = floor(work->brush.droplets);
  /* A droplet falls only where there is room for its valley. */
  double large = side >= 96 ? floor(all / 32) : 0, middling = side >= 48 ? floor(all * 5 / 32) : 0;
  return size == TRN_LARGEST_DROPLET ? large : size == 2 ? middling : all - large - middling;
}

/* Where a part of its footprint is closed, the rest takes that share too. */
static void unload(const trn_slope *ground, float x, float z, float load, float floor) {
  float placed = load > 0 ? trn_droplet_spread(ground, x, z, load, floor) : 0;
  if (placed > 0 && placed < load * 0.9999F)
    trn_droplet_spread(ground, x, z, (load - placed) * (load / placed), floor);
}

static void shower(const trn_work *work, int32_t size, uint32_t count) {
  float ratio = (float)(trn_frame_step(&work->frame, TRN_X) / trn_frame_step(&work->frame, TRN_Z));
  ratio *= ratio;
  const trn_slope ground = {work->result,
                            work->even ? NULL : work->cover,
                            work->view.stride,
                            {ratio > 1 ? 1 / ratio : 1, ratio > 1 ? 1 : ratio},
                            (uint32_t)size};
  trn_rect rain = work->rain, view = work->view.rect;
  trn_droplets all = {0};
  uint32_t random = trn_scramble(work->salt + (uint32_t)size), busy = 0, fallen = 0;
  for (uint32_t ended = (1 << TRN_DROPLET_LANES) - 1;; ended = trn_droplets_run(&ground, &all, busy)) {
    for (; ended; ended &= ended - 1) {
      int lane = __builtin_ctz(ended);
      unload(&ground, all.x[lane], all.z[lane], all.load[lane], work->editor->range[0]);
      /* A lane with nothing left to do idles on a spot that is safe to read. */
      all.x[lane] = (float)(rain.x0 - view.x0 + trn_random(&random) * (double)trn_rect_width(rain));
      /* The shower crosses from north to south, so the ground that it works on stays in the cache. */
      double south = fallen < count ? (fallen + trn_random(&random)) / count : 0;
      all.z[lane] = (float)(rain.z0 - view.z0 + south * (double)trn_rect_rows(rain));
      all.heading_x[lane] = all.heading_z[lane] = all.load[lane] = 0;
      busy &= ~(1U << lane);
      if (fallen == count) continue;
      fallen++;
      busy |= 1U << lane;
      all.life[lane] = TRN_DROPLET_LIFE;
    }
    if (!busy) return;
  }
}

TRN_KERNEL void erode_heights(const trn_work *work) {
  trn_rect rect = work->rect;
  for (int32_t z = work->view.rect.z0; z <= work->view.rect.z1; z++) {
    size_t at = trn_view_index(&work->view, work->view.rect.x0, z);
    bool inner = work->even && z >= rect.z0 && z <= rect.z1;
    for (size_t x = 0; x < work->view.stride; x++) {
      if (inner && x == (size_t)work->margin) x += trn_rect_width(rect);
      if (work->cover[at + x] == 0) work->result[at + x] = NAN;
    }
  }
  if (work->sweeping) {
    shower(work, work->droplet_size, (uint32_t)work->brush.droplets);
    return;
  }
  for (int32_t size = TRN_LARGEST_DROPLET; size > 0; size /= 2)
    shower(work, size, (uint32_t)trn_droplets_of_size(work, size));
}

/* ---- Running a tool ---- */

static trn_status store_result(const trn_work *work) {
  trn_map map;
  float *heights;
  trn_rect rect = work->rect;
  TRN_TRY(trn_map_of(work->context, &work->target->asset, TRN_HEIGHTS, &map));
  TRN_TRY(trn_map_load(work->context, &map, rect, &heights));
  size_t width = trn_rect_width(rect);
  for (int32_t z = rect.z0; z <= rect.z1; z++) {
    size_t at = trn_view_index(&work->view, rect.x0, z);
    trn_settle(work->editor, work->grid, work->view.heights + at, work->result + at, width,
               heights + (size_t)(z - rect.z0) * width);
  }
  return trn_heights_store(work->context, work->editor, work->target, rect, heights);
}

trn_status trn_work_run(trn_work *work) {
  trn_tool tool = work->brush.tool;
  TRN_TRY(trn_cover_prepare(work));
  if (tool >= TRN_SCATTER) return tool == TRN_SCATTER ? trn_scatter(work) : trn_erase(work);
  TRN_TRY(TRN_SCRATCH_ZERO(work->context, work->cover, trn_work_samples(work)));
  trn_cover_fill(work);
  if (tool >= TRN_PAINT_COLOR) return tool == TRN_FILL_HOLE ? trn_fill_holes(work) : trn_paint_map(work);
  TRN_TRY(TRN_SCRATCH(work->context, work->result, trn_work_samples(work)));
  memcpy(work->result, work->view.heights, trn_work_samples(work) * sizeof(float));
  switch (tool) {
  case TRN_NOISE:
    roughen_heights(work);
    break;
  case TRN_SMOOTH:
    TRN_TRY(smooth_heights(work));
    break;
  case TRN_THERMAL:
    TRN_TRY(slide_heights(work));
    break;
  case TRN_ERODE:
    erode_heights(work);
    break;
  default:
    sculpt_heights(work);
  }
  return store_result(work);
}
