/* Rain. A few large droplets fall first and cut the main valleys; smaller ones then branch off them. */
#include "edit/droplets.h"
#include "edit/work.h"

double trn_droplets_of_size(const trn_work *work, int32_t size) {
  size_t side = trn_min_size(trn_rect_width(work->area), trn_rect_rows(work->area));
  double all = floor(work->brush.droplets);
  /* A droplet falls only where there is room for its valley. */
  double large = side >= 96 ? floor(all / 32) : 0, middling = side >= 48 ? floor(all * 5 / 32) : 0;
  return size == TRN_LARGEST_DROPLET ? large : size == 2 ? middling : all - large - middling;
}

/* Where a part of its footprint is closed, the rest takes that share too. */
static void unload(const trn_slope *ground, float x, float z, float load) {
  float placed = load > 0 ? trn_droplet_spread(ground, x, z, load, 0) : 0;
  if (placed > 0 && placed < load * 0.9999F)
    trn_droplet_spread(ground, x, z, (load - placed) * (load / placed), 0);
}

static void shower(const trn_work *work, int32_t size, uint32_t count) {
  float ratio = (float)(trn_grid_step(work->grid, TRN_X) / trn_grid_step(work->grid, TRN_Z));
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
      unload(&ground, all.x[lane], all.z[lane], all.load[lane]);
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

void trn_erode(const trn_work *work) {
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
