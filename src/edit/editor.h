/* The editor's state, and the one way in which maps are changed. */
#ifndef TERRANE_EDIT_EDITOR_H
#define TERRANE_EDIT_EDITOR_H

#include "mesh/weights.h"
#include "terrane/edit.h"

typedef struct trn_stroke {
  bool begun;
  double start[2];
  double level; /* metres: the first ground that it met, or NaN */
  double at[4]; /* x, z, radius and pressure */
  double ahead; /* metres to the next dab */
  uint32_t dabs;
} trn_stroke;

struct trn_editor {
  trn_stroke stroke;
  trn_changes changes;
  double sweep_level;
  float range[2]; /* of the heights that are being worked on */
  bool windowed;  /* so nothing is kept */
  float *halo;    /* the last rows of a sweep's last band, as they were before it */
  struct trn_kept_tile *tiles;
  uint8_t *kept[TRN_MAPS + TRN_MAX_LAYERS]; /* for each map with any: which of its tiles are among `tiles` */
};

static inline bool trn_is_world(const trn_edit_target *target) {
  return target->frame.steps > 0;
}

/* The target's frame; for an asset, the one that stands for its grid. */
trn_frame trn_frame_of(const trn_edit_target *target);
/* Readies the editor for work on a target. */
void trn_editor_enter(trn_editor *editor, const trn_edit_target *target);

/* Metres between samples. */
static inline double trn_frame_step(const trn_frame *frame, trn_axis axis) {
  return frame->size[axis] / frame->cells[axis];
}

static inline double trn_frame_code(const trn_frame *frame, double height) {
  return floor(height * frame->steps + 0.5);
}

static inline trn_rect trn_rect_moved(trn_rect rect, const int32_t by[2], int32_t sign) {
  return (trn_rect){rect.x0 + sign * by[0], rect.z0 + sign * by[1], rect.x1 + sign * by[0],
                    rect.z1 + sign * by[1]};
}

static inline trn_rect trn_rect_widened(trn_rect rect, int32_t by) {
  return (trn_rect){rect.x0 - by, rect.z0 - by, rect.x1 + by, rect.z1 + by};
}

/* The box round both. An empty rect adds nothing. */
trn_rect trn_rect_united(trn_rect a, trn_rect b);

/* A map as a grid of samples. A layer's `pos` is one row. The samples of TRN_WEIGHT_LAYERS are
 * `trn_weights`, and its `array` is the weights. */
typedef struct trn_map {
  int32_t id, resolution[2];
  trn_array array;
  size_t channels, sample_bytes;
  trn_array weight_layers;
} trn_map;

/* Fails unless the asset has the map, at the right length. */
trn_status trn_map_of(trn_context *context, const trn_asset *asset, int32_t id, trn_map *map);
const char *trn_map_name(int32_t id);
/* The map that holds all of an asset's paint. */
static inline int32_t trn_paint_map_id(const trn_asset *asset) {
  return asset->surface && asset->surface->weight_layers.handle ? TRN_WEIGHT_LAYERS : TRN_WEIGHTS;
}
/* Copy a rect, and allocate nothing. The rows of `from` lie `stride` samples apart. */
void trn_map_read(trn_context *context, const trn_map *map, trn_rect rect, void *to);
void trn_map_write(trn_context *context, const trn_map *map, trn_rect rect, const void *from, size_t stride);
/* Copies a rect into working memory. */
trn_status trn_map_load(trn_context *context, const trn_map *map, trn_rect rect, void *values_out);
/* Writes what differs of a rect, after keeping the tiles there. */
trn_status trn_map_store(trn_context *context, trn_editor *editor, const trn_map *map, trn_rect rect,
                         const void *values);
/* The same for paint, which it spoils. It fails if that needs a `weight_layers` which the asset lacks. */
trn_status trn_weights_store(trn_context *context, trn_editor *editor, const trn_asset *asset, trn_rect rect,
                             trn_weights *paint);

/* Adds to what `trn_editor_changes` will report. */
void trn_editor_report(trn_editor *editor, int32_t map, trn_rect rect);
/* A height held within the range, with a report of how far beyond it was. */
float trn_editor_clip(trn_editor *editor, const trn_grid *grid, float height);

#endif
