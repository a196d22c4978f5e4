/* A world's patches have their tiles' own samples and rings, wherever several viewers go, and however the
 * tiles are edited. */
#include "terrane/world_view.h"
#include "support/check.h"
#include "support/inputs.h"

enum { TOP = 3, MOST_TILES = 400 };

typedef struct flight {
  trn_quadtree *tree;
  int32_t cells;
  double lift; /* what edits have added to every height */
  trn_settled_tile tiles[MOST_TILES];
  size_t count;
} flight;

/* A plane, so that a ring is the same whether it is read from a neighbour or runs on. Positions count the
 * leaves' samples. */
static float height_at(const flight *own, double x, double z) {
  return (float)(own->lift + x / 4096 + z / 8192);
}

static trn_tile_ground ground_of(trn_context *context, const flight *own, trn_square tile, int32_t east,
                                 int32_t south) {
  int32_t side = own->cells + 1;
  double step = 1 << (TOP - tile.level);
  trn_tile_ground ground = {new_array(context, TRN_F32, (size_t)side * (size_t)side),
                            new_array(context, TRN_U8, (size_t)side * (size_t)side)};
  float *heights = trn_native_elements(ground.heights);
  for (int32_t i = 0; i < side * side; i++) {
    int32_t column = i % side, row = i / side;
    heights[i] = height_at(own, ((tile.index[TRN_X] + east) * own->cells + column) * step,
                           ((tile.index[TRN_Z] + south) * own->cells + row) * step);
  }
  return ground;
}

static int32_t deepest(const flight *own) {
  return TOP + trn_floor_log2((uint32_t)own->cells / 64);
}

/* Returns whether anything was left to do. */
static bool step(trn_context *context, flight *own) {
  trn_quadtree_plan plan;
  trn_context_clear(context);
  CHECK_OK(context, trn_quadtree_refine(context, own->tree, own->tiles, own->count, &plan));
  CHECK(plan.wanted_count <= MOST_TILES && plan.patch_bytes + (double)plan.wanted_count <= 80);
  bool is_busy = plan.due_count > 0 || plan.wanted_count != own->count;
  own->count = plan.wanted_count;
  for (size_t i = 0; i < own->count; i++) own->tiles[i] = (trn_settled_tile){plan.wanted[i], true};
  for (const trn_planned_patch *due = plan.due; due < plan.due + plan.due_count; due++) {
    trn_patch_source source = {own->cells,
                               0,
                               100,
                               ground_of(context, own, due->tile, 0, 0),
                               .quarters = due->square.level < deepest(own) ? 15 : 0,
                               .low = -100,
                               .high = 100};
    trn_edge edge = (trn_edge)random_below(4);
    source.neighbors[edge] = ground_of(context, own, due->tile, (edge == TRN_EAST) - (edge == TRN_WEST),
                                       (edge == TRN_SOUTH) - (edge == TRN_NORTH));
    CHECK_OK(context, trn_world_sample(context, own->tree, due->square, &source, &(bool){false}));
  }
  return is_busy;
}

static void check_drawn(trn_context *context, flight *own, double roots) {
  trn_planned_patch *drawn;
  size_t count;
  double area = 0;
  CHECK_OK(context, trn_quadtree_drawn(context, own->tree, &drawn, &count));
  for (const trn_planned_patch *patch = drawn; patch < drawn + count; patch++) {
    trn_tile_window window = {0};
    CHECK_OK(context, trn_quadtree_window(context, own->tree, patch->square, &window, NULL));
    const float *heights = trn_native_elements(window.heights);
    double spacing = 1 << (deepest(own) - patch->square.level);
    for (int32_t i = 0; i < 67 * 67; i++) {
      int32_t x = i % 67 - 1, z = i / 67 - 1;
      if ((x < 0 || x > 64) && (z < 0 || z > 64)) continue;
      CHECK(heights[i] == height_at(own, (patch->square.index[TRN_X] * 64 + x) * spacing,
                                    (patch->square.index[TRN_Z] * 64 + z) * spacing));
    }
    area += 1.0 / (1 << 2 * patch->square.level);
  }
  CHECK(area == roots);
}

int main(void) {
  trn_context context = trn_native_context();
  for (int32_t cells = 64; cells <= 256; cells *= 2) {
    double size = cells << TOP;
    flight own = {.cells = cells};
    CHECK_OK(&context, trn_quadtree_create_plane(
                           &context, &(trn_plane_settings){{0, 0}, {size, 2 * size}, TOP, cells}, &own.tree));
    for (int32_t leg = 0; leg < 3; leg++) {
      trying("tiles of %d cells, leg %d", cells, leg);
      uint32_t roots = 1 + random_below(15);
      trn_viewer viewers[3];
      bool needs_plan;
      for (size_t i = 0; i < COUNT_OF(viewers); i++)
        viewers[i] = (trn_viewer){
            {random_between(-size, size), i ? 20 : NAN, random_between(-size, size)}, 60, 0, 0.01};
      trn_quadtree_allow(&context, own.tree, roots, (trn_quadtree_allowance){80, 1, 1});
      CHECK_OK(&context, trn_quadtree_look_all(&context, own.tree, viewers, (size_t)leg + 1, &needs_plan));
      own.lift += 0.25;
      for (int32_t zoom = 0; zoom <= TOP; zoom++)
        trn_quadtree_touch(own.tree, zoom, (double[]){-99, -99, 99, 99}, false);
      int32_t calm = 0;
      for (int32_t steps = 0; calm < 2; steps++) {
        CHECK(needs_plan && steps < 60);
        calm = step(&context, &own) ? 0 : calm + 1;
      }
      check_drawn(&context, &own, __builtin_popcount(roots));
    }
    trn_quadtree_destroy(&context, own.tree);
  }
  trn_context_clear(&context);
  return 0;
}
