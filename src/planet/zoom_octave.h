/* The kernels that make one row of a level. Each works on whole vectors, past the row's end. */
#ifndef TERRANE_PLANET_ZOOM_OCTAVE_H
#define TERRANE_PLANET_ZOOM_OCTAVE_H

#include "base/core.h"

/* What a level adds on one face. Lengths are metres. */
typedef struct trn_zoom_octave {
  uint32_t seed;
  double lattice[3][3]; /* from a direction in the face's axes to the noise's lattice coordinates */
  float turn[3][3];     /* from the face's axes to the noise's */
  float slope_scale;    /* `trn_zoom_slope_scale` */
  float wavelength;
  float plain, mountain; /* the amplitude where the ruggedness is 0, and what a ruggedness of 1 adds */
  float gullies;         /* 0..1: from lumps to gullies that run downhill */
  float sharpness;       /* how much crests and beds are pinched */
  float contrast;        /* how much more rugged the octave's highs become than its lows */
} trn_zoom_octave;

typedef struct trn_zoom_row {
  ptrdiff_t count;
  const double *tangents; /* of each column */
  const float *rates;
  double tangent; /* of the row */
  float rate;
  const double *smooth[3]; /* the interpolated parent: the row before, this one and the next */
  const float *inherited;  /* its ruggedness */
  double *heights;
  float *ruggedness;
} trn_zoom_row;

/* The points midway between those at `from` and the ones `step` further on: the six-point scheme of
 * Deslauriers and Dubuc, whose limit has a continuous curvature. */
void trn_zoom_midpoints(const double *from, ptrdiff_t step, ptrdiff_t count, double *to);

/* `work` has room for TRN_ZOOM_WORK floats a sample. */
enum { TRN_ZOOM_WORK = 21 };
void trn_zoom_add_octave(const trn_zoom_octave *octave, const trn_zoom_row *row, float *work);

#endif
