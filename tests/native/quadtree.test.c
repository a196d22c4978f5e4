/* Whatever tiles come, fail or cannot be sampled, a quadtree keeps to its budgets and covers the ground once.
 */
#include "terrane/quadtree.h"
#include "support/check.h"
#include "support/inputs.h"

enum { SIDE = 32, MOST_SETTLED = 400 };

typedef struct flight {
  trn_quadtree_settings settings;
  trn_quadtree *tree;
  trn_map_tile *samples; /* every tile has the same */
  trn_settled_tile settled[MOST_SETTLED];
  size_t count;
  trn_planned_patch *drawn;
  size_t drawn_count;
} flight;

static bool is_settled(const flight *own, trn_square tile) {
  for (const trn_settled_tile *each = own->settled; each < own->settled + own->count; each++) {
    const trn_square *other = &each->tile;
    if (other->level == tile.level && other->index[0] == tile.index[0] && other->index[1] == tile.index[1])
      return true;
  }
  return false;
}

/* Plans, and carries out some of the plan. Returns whether anything was left to do. */
static bool step(trn_context *context, flight *own, double failures, trn_quadtree_plan *plan) {
  trn_context_clear(context);
  CHECK_OK(context, trn_quadtree_refine(context, own->tree, own->settled, own->count, plan));
  CHECK(plan->wanted_count <= (size_t)own->settings.max_tiles);
  CHECK((double)plan->wanted_count * 4 * SIDE * SIDE + plan->patch_bytes <= own->settings.max_bytes);
  CHECK_OK(context, trn_quadtree_drawn(context, own->tree, &own->drawn, &own->drawn_count));
  if (own->drawn_count > 0) {
    trn_tile_window window = {0};
    trn_square square = own->drawn[random_below((uint32_t)own->drawn_count)].square;
    CHECK_OK(context, trn_quadtree_window(context, own->tree, square, &window, &(trn_field){0}));
    CHECK_OK(context, trn_tile_mesh(context, &window, NULL, &(trn_mesh){0}));
  }
  bool is_busy = plan->due_count > 0;
  for (size_t i = 0; i < plan->due_count; i++) {
    trn_map_block block = {0};
    for (size_t at = 0; at < COUNT_OF(block.tiles); at++) block.tiles[at] = own->samples;
    trn_square square = plan->due[i].square;
    if (square.level > 0 && random_between(0, 1) < failures)
      trn_quadtree_fail(context, own->tree, square);
    else
      CHECK_OK(context, trn_quadtree_sample(context, own->tree, square, &block));
  }
  for (const trn_square *tile = plan->wanted; tile < plan->wanted + plan->wanted_count; tile++) {
    if (is_settled(own, *tile)) continue;
    is_busy = true;
    CHECK(own->count < MOST_SETTLED);
    if (random_below(4) > 0)
      own->settled[own->count++] =
          (trn_settled_tile){*tile, tile->level == 0 || random_between(0, 1) >= failures};
  }
  return is_busy;
}

static double area_drawn(const flight *own) {
  double area = 0;
  for (size_t i = 0; i < own->drawn_count; i++) area += ldexp(1, -2 * own->drawn[i].square.level);
  return area;
}

static void fly(trn_context *context, flight *own) {
  trn_quadtree_plan plan;
  CHECK_OK(context, trn_quadtree_create(context, &own->settings, &own->tree));
  for (int move = 0; move < 4; move++) {
    double far = move == 2 ? 1e308 : 500;
    trn_quadtree_look(
        own->tree, &(trn_viewer){{far * random_between(-1, 1), 10, random_between(-500, 500)}, 60, 0, 0.01});
    while (step(context, own, 0.15, &plan)) CHECK(area_drawn(own) == 1 || own->drawn_count == 0);
    CHECK(area_drawn(own) == 1);
    CHECK(move == 2 ? own->drawn_count == 1 : plan.wanted_count > 1);
    if (move == 0) trn_quadtree_retry(own->tree);
    if (move == 1) trn_quadtree_reset(context, own->tree);
  }
  trn_quadtree_destroy(context, own->tree);
}

int main(void) {
  trn_context context = trn_native_context();
  trn_map_tile *samples;
  int32_t cells;
  trn_field field = make_field(&context, SIDE, SIDE, HILLS, 0);
  CHECK_OK(&context, trn_map_tile_create(&context, &field, &samples, &cells));
  for (int round = 0; round < 6; round++) {
    trying("round %d", round);
    flight own = {{{0, 0, 1, 1},
                   {0.5, 0.5},
                   1000,
                   0,
                   6,
                   SIDE,
                   0,
                   20,
                   5 + (int32_t)random_below(20),
                   random_between(2e6, 8e6)},
                  .samples = samples};
    fly(&context, &own);
  }
  trn_map_tile_destroy(&context, samples);
  trn_context_clear(&context);
}
