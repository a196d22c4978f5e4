/* A map of the changes, over pale relief. docs/guides/diff.md gives its colours. */
#include "check/diff/ledger.h"
#include "image/png.h"

typedef uint8_t color[3];

static const color RAISED[] = {{253, 190, 130}, {165, 0, 38}}, LOWERED[] = {{160, 205, 240}, {30, 50, 150}};
static const color PAPER = {255, 255, 255}, FRAME = {20, 20, 20};

/* From the lowest up. All but the last two are stripes, under which a change of height still shows. */
static const struct {
  uint32_t marks;
  color color;
  int32_t stripe; /* which third of the diagonals; -1 for all */
} INKS[] = {
    {1 << TRN_OF_COLORS | 1 << TRN_OF_WEIGHTS | 1 << TRN_OF_BIOME, {240, 190, 0}, 0},
    {1 << TRN_OF_WATER, {0, 190, 190}, 1},
    {TRN_UNSHARED_GROUND, {120, 120, 120}, 2},
    {1 << TRN_OF_HOLES, {200, 0, 200}, -1},
    {1 << TRN_OF_INSTANCES, {0, 130, 40}, -1},
};

/* Pixels. A region narrower than SMALL is framed, GAP away from it, so that it is seen. */
enum { STRIPE = 3, SMALL = 12, GAP = 5 };
/* Pixels by which an instance is widened on each side. */
enum { DOT = 1 };

typedef struct canvas {
  const trn_comparison *comparison;
  const trn_ledger *ledger;
  const uint8_t *relief;
  double reach; /* the metres of the deepest colour */
  trn_rect frames[TRN_ASPECT_COUNT * TRN_LISTED_REGIONS];
  size_t frame_count;
  bool has_instances;
} canvas;

/* The index in a grid of `counts` of what lies under a pixel. */
static int32_t index_under(const canvas *own, const int32_t counts[2], int32_t x, int32_t y) {
  const int32_t *size = own->comparison->picture_size;
  return (2 * y + 1) * counts[TRN_Z] / (2 * size[TRN_Z]) * counts[TRN_X] +
         (2 * x + 1) * counts[TRN_X] / (2 * size[TRN_X]);
}

static bool is_by_instance(const canvas *own, int32_t x, int32_t y) {
  const int32_t *size = own->comparison->picture_size;
  for (int32_t j = trn_max(y - DOT, 0); j <= trn_min(y + DOT, size[TRN_Z] - 1); j++) {
    for (int32_t i = trn_max(x - DOT, 0); i <= trn_min(x + DOT, size[TRN_X] - 1); i++) {
      if (own->ledger->spots[index_under(own, own->ledger->spot_counts, i, j)].marks & 1 << TRN_OF_INSTANCES)
        return true;
    }
  }
  return false;
}

static void paint(const canvas *own, int32_t x, int32_t y, uint8_t *pixel) {
  const uint8_t *ground = own->relief + 4 * (size_t)index_under(own, own->comparison->relief_size, x, y);
  trn_spot spot = own->ledger->spots[index_under(own, own->ledger->spot_counts, x, y)];
  if (own->has_instances && is_by_instance(own, x, y)) spot.marks |= 1 << TRN_OF_INSTANCES;
  double light = ground[3] ? (ground[0] + 2 * ground[1] + ground[2]) / (4.0 * UINT8_MAX) : 1;
  for (int i = 0; i < 3; i++) pixel[i] = ground[3] ? (uint8_t)(130 + 120 * light) : PAPER[i];
  if (spot.marks & 1 << TRN_OF_HEIGHTS) {
    const color *ramp = spot.metres > 0 ? RAISED : LOWERED;
    /* The root leaves small changes their own shades beside a large one. */
    double share = sqrt(trn_lesser(fabsf(spot.metres) / own->reach, 1));
    for (int i = 0; i < 3; i++)
      pixel[i] = (uint8_t)((ramp[0][i] + share * (ramp[1][i] - ramp[0][i])) * (0.8 + 0.2 * light));
  }
  for (size_t i = 0; i < sizeof INKS / sizeof *INKS; i++) {
    bool is_alone = !(spot.marks & ~INKS[i].marks) && INKS[i].stripe < 2;
    if (spot.marks & INKS[i].marks &&
        (is_alone || INKS[i].stripe < 0 || (x + y) / STRIPE % 3 == INKS[i].stripe))
      memcpy(pixel, INKS[i].color, sizeof(color));
  }
}

static trn_status paint_rows(trn_context *context __attribute__((unused)), const void *source, trn_rect rows,
                             void *pixels) {
  const canvas *own = source;
  uint8_t *row = pixels;
  for (int32_t y = rows.z0; y <= rows.z1; y++, row += 3 * trn_rect_width(rows)) {
    for (int32_t x = 0; x <= rows.x1; x++) paint(own, x, y, row + 3 * (size_t)x);
    for (const trn_rect *frame = own->frames; frame < own->frames + own->frame_count; frame++) {
      for (int32_t x = trn_max(frame->x0, 0);
           y >= frame->z0 && y <= frame->z1 && x <= trn_min(frame->x1, rows.x1); x++) {
        if (y == frame->z0 || y == frame->z1 || x == frame->x0 || x == frame->x1)
          memcpy(row + 3 * (size_t)x, FRAME, sizeof FRAME);
      }
    }
  }
  return TRN_OK;
}

static int32_t pixel_of(const canvas *own, trn_axis axis, int64_t sample) {
  return (int32_t)(sample * own->comparison->picture_size[axis] / own->ledger->resolution[axis]);
}

static void frame_if_small(canvas *own, trn_rect rect) {
  trn_rect pixels = {pixel_of(own, TRN_X, rect.x0), pixel_of(own, TRN_Z, rect.z0),
                     pixel_of(own, TRN_X, rect.x1 + 1), pixel_of(own, TRN_Z, rect.z1 + 1)};
  if (trn_max(pixels.x1 - pixels.x0, pixels.z1 - pixels.z0) < SMALL)
    own->frames[own->frame_count++] =
        (trn_rect){pixels.x0 - GAP, pixels.z0 - GAP, pixels.x1 + GAP - 1, pixels.z1 + GAP - 1};
}

trn_status trn_diff_draw(trn_context *context, const trn_comparison *comparison, const trn_ledger *ledger,
                         trn_difference *difference) {
  const trn_region *heights = &difference->changes[TRN_OF_HEIGHTS].all;
  const int32_t *size = comparison->relief_size;
  canvas own = {comparison, ledger, .reach = trn_greater(-heights->least, heights->most),
                .has_instances = difference->changes[TRN_OF_INSTANCES].region_count > 0};
  if (size[TRN_X] < 1 || size[TRN_Z] < 1 || trn_max(size[TRN_X], size[TRN_Z]) > TRN_MAX_SIDE)
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "The relief must have 1 to %d pixels a side.",
                    TRN_MAX_SIDE);
  TRN_TRY(trn_array_expect(context, "relief", comparison->relief, (size_t)size[TRN_X] * (size_t)size[TRN_Z],
                           4, "pixel"));
  TRN_TRY(trn_array_load(context, comparison->relief, (void *)&own.relief));
  for (const trn_changes *changes = difference->changes; changes < difference->changes + TRN_ASPECT_COUNT;
       changes++) {
    /* Among many, frames would single out no more than the rest. */
    for (int32_t i = 0; changes->region_count <= TRN_LISTED_REGIONS && i < changes->region_count; i++)
      frame_if_small(&own, changes->regions[i].rect);
  }
  return trn_png_write_rgb(context, comparison->picture_size, paint_rows, &own, &difference->picture);
}
