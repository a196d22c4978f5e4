/* One dab, or one part of a sweep: what every tool is given. */
#ifndef TERRANE_EDIT_WORK_H
#define TERRANE_EDIT_WORK_H

#include "edit/editor.h"
#include "noise/scramble.h"

/* The brush's own axes. Along `u` it may be drawn out, as a ramp is. */
typedef struct trn_outline {
  double center[2];  /* in samples */
  double u[2], v[2]; /* radii to a sample along x and z */
  double stretch;    /* radii from the centre to that of either end */
} trn_outline;

typedef struct trn_work {
  trn_context *context;
  trn_editor *editor;
  trn_edit_target *target;
  const trn_grid *grid;
  trn_brush brush; /* with its defaults filled in */
  trn_frame frame;
  /* While a call only plans: the samples that it would read, of the world. */
  trn_rect *plan;
  bool sweeping;
  trn_outline outline;  /* of a sweep: its area, from -1 to 1 */
  trn_rect area;        /* all that the dab or the sweep may change */
  trn_rect rect;        /* what this part of it may */
  trn_rect rain;        /* where TRN_ERODE's droplets fall */
  int32_t droplet_size; /* of them, in a sweep */
  int32_t margin;       /* samples that the tool looks beyond `rect` */
  uint32_t salt;        /* the seed, and different for each dab or part */
  double amount;        /* strength times pressure: metres, or a share of at most 1 */

  /* `rect` and its margin, even where that is off the grid. Heights are NaN there and in holes. */
  trn_view view;
  trn_view ground; /* the part of that which is on the grid, for slopes */
  float *cover;    /* laid out as the view: 0 to 1, the brush's effect on each sample */
  bool even;       /* whether that is 1 all over `rect` */
  float *result;   /* likewise: a copy of the heights to sculpt, where NaN means no change */
  trn_view image;
  double image_scale[2]; /* its samples to a radius */
  /* For the rules, over `ruled`; NULL if they need none. */
  trn_rect ruled;
  uint8_t *biome, *biomes;
  float *water, *fitness;
} trn_work;

/* Checks the brush and the target, and fills in what depends on neither a stroke nor a sweep. */
trn_status trn_work_begin(trn_context *context, trn_editor *editor, trn_edit_target *target,
                          const trn_brush *brush, trn_work *work);
/* Fills in the defaults that go by the width of the brush or the area, in metres. */
void trn_work_scale(trn_work *work, double noise_size, double reach);
/* The ground in metres at local (x, z), or NaN in a hole. */
trn_status trn_work_level(const trn_work *work, double x, double z, double *level);
/* Local metres as a position among the world's samples. */
static inline double trn_work_sample(const trn_work *work, trn_axis axis, double metres) {
  return metres / trn_frame_step(&work->frame, axis) + work->frame.cells[axis] / 2;
}
/* Adds to the plan what the tool reads for `rect`. */
void trn_work_plan(const trn_work *work);
/* Makes a window that has no arrays stand for the whole world. */
void trn_target_widen(trn_edit_target *target);
/* Loads the view; and then runs the tool on it. */
trn_status trn_work_load(trn_work *work);
trn_status trn_work_run(trn_work *work);

static inline void trn_default(double *setting, double otherwise) {
  if (isnan(*setting)) *setting = otherwise;
}

static inline size_t trn_work_samples(const trn_work *work) {
  return trn_rect_samples(work->view.rect);
}

/* Metres as a normalised height. */
static inline double trn_work_height(const trn_work *work, double metres) {
  return (metres - work->grid->base) / work->grid->height;
}

/* The next of a sequence of numbers from 0 to just under 1. */
double trn_random(uint32_t *state);
/* The start of a sequence that belongs to a place. */
uint32_t trn_random_at(uint32_t seed, uint32_t x, uint32_t z);

/* cover.c. Positions are in samples. */
trn_status trn_cover_prepare(trn_work *work);
void trn_cover_fill(trn_work *work);
/* The brush's effect at any point of `rect`. `height` and `slope` are the ground's there. */
double trn_cover_at(const trn_work *work, double x, double z, double height, const double slope[2]);
/* NaN off the image, and in its holes. */
double trn_image_at(const trn_work *work, double x, double z);

/* outline.c: the outline's effect on `count` points from (x, z) eastwards, a sample apart. */
void trn_outline_row(const trn_work *work, double x, double z, size_t count, float *cover);

/* The tools that change something other than the heights. */
trn_status trn_paint_map(const trn_work *work);
trn_status trn_fill_holes(const trn_work *work);
trn_status trn_scatter(const trn_work *work);
trn_status trn_erase(const trn_work *work);

/* The samples along an axis over which TRN_SMOOTH averages. */
int32_t trn_smooth_reach(const trn_work *work, trn_axis axis);

/* How many of the brush's droplets have a size: 4, 2 or 1. */
double trn_droplets_of_size(const trn_work *work, int32_t size);

#endif
