/* Compares what two terrains hold at each sample, and runs the whole comparison. */
#include "check/diff/ledger.h"
#include "mesh/weights.h"

/* Samples. A grid of pixels ends half a cell beyond its outermost samples, where another of the same ground
 * may have more. */
static const double MARGIN = 0.51;

/* A window onto one terrain. A map that it lacks is NULL. */
typedef struct maps {
  trn_view view;
  float *water;
  uint8_t *colors, *biome;
  trn_weights *paint;
} maps;

typedef struct walk {
  const trn_comparison *comparison;
  trn_mapping to_other, to_base;
  trn_ledger ledger;
  const uint16_t *biomes;
  int32_t sign; /* of the other less the base, in the second less the first */
  double noise; /* metres that float32 may be off */
  double cell;  /* m² */
} walk;

static trn_status load_map(trn_context *context, trn_array array, const trn_view *view, size_t channels,
                           void *pointer_out) {
  if (!array.handle) return TRN_OK;
  void *values;
  TRN_TRY(trn_scratch(context, trn_rect_samples(view->rect), channels * trn_type_size(array.type), &values));
  context->host.read(context, array, trn_rect_span(view->rect, view->grid.resolution, channels), values);
  memcpy(pointer_out, (const void *)&values, sizeof values);
  return TRN_OK;
}

static trn_status load_maps(trn_context *context, const trn_asset *asset, trn_rect rect, maps *own) {
  *own = (maps){0};
  if (trn_rect_is_empty(rect)) return TRN_OK;
  TRN_TRY(trn_view_load(context, &asset->field, rect, &own->view));
  TRN_TRY(load_map(context, asset->water, &own->view, 1, (void *)&own->water));
  TRN_TRY(load_map(context, asset->colors, &own->view, 3, (void *)&own->colors));
  if (asset->surface && asset->surface->weights.handle) {
    TRN_TRY(TRN_SCRATCH(context, own->paint, trn_rect_samples(rect)));
    trn_weights_read(context, asset->surface, asset->field.grid.resolution, rect, own->paint);
  }
  return load_map(context, asset->biome, &own->view, 1, (void *)&own->biome);
}

static size_t index_in(const maps *own, int32_t x, int32_t z) {
  return (size_t)(z - own->view.rect.z0) * trn_rect_width(own->view.rect) + (size_t)(x - own->view.rect.x0);
}

static double metres_of(const maps *own, double normalised) {
  return own->view.grid.base + own->view.grid.height * normalised;
}

static void compare_heights(walk *own, int32_t x, int32_t z, double gap) {
  trn_sums *result = own->ledger.sums;
  if (isnan(gap)) return;
  if (fabs(gap) <= own->noise) gap = 0;
  result->least = result->compared > 0 ? trn_lesser(result->least, gap) : gap;
  result->most = result->compared > 0 ? trn_greater(result->most, gap) : gap;
  result->compared++;
  result->gaps += gap;
  result->squares += gap * gap;
  /* A sample at the edge stands for half a cell. */
  const int32_t *resolution = own->ledger.resolution;
  int32_t column = x + own->ledger.corner[TRN_X], row = z + own->ledger.corner[TRN_Z];
  double share = (column == 0 || column == resolution[TRN_X] - 1 ? 0.5 : 1) *
                 (row == 0 || row == resolution[TRN_Z] - 1 ? 0.5 : 1);
  *(gap > 0 ? &result->fill : &result->cut) += share * own->cell * fabs(gap);
  if (fabs(gap) > own->comparison->tolerance + own->noise)
    trn_ledger_add(&own->ledger, TRN_OF_HEIGHTS, x, z, 0, gap);
}

static void compare_maps(const walk *own, int32_t x, int32_t z, const maps *base, const maps *other,
                         size_t theirs) {
  const trn_ledger *ledger = &own->ledger;
  size_t ours = index_in(base, x, z);
  double levels[] = {base->water ? base->water[ours] : -1, other->water ? other->water[theirs] : -1};
  int32_t presence = (levels[1] >= 0) - (levels[0] >= 0);
  double gap =
      levels[0] >= 0 && levels[1] >= 0 ? metres_of(other, levels[1]) - metres_of(base, levels[0]) : 0;
  if (presence || fabs(gap) > own->comparison->tolerance + own->noise)
    trn_ledger_add(ledger, TRN_OF_WATER, x, z, own->sign * presence, own->sign * gap);
  if (base->colors && other->colors && memcmp(base->colors + 3 * ours, other->colors + 3 * theirs, 3) != 0)
    trn_ledger_add(ledger, TRN_OF_COLORS, x, z, 0, 0);
  trn_weights paint[] = {base->paint ? base->paint[ours] : 0, other->paint ? other->paint[theirs] : 0};
  if (paint[0] != paint[1] && trn_weights_canonical(paint[0]) != trn_weights_canonical(paint[1]))
    trn_ledger_add(ledger, TRN_OF_WEIGHTS, x, z, 0, 0);
  if (own->biomes &&
      (base->biome ? base->biome[ours] : 0) != own->biomes[other->biome ? other->biome[theirs] : 0])
    trn_ledger_add(ledger, TRN_OF_BIOME, x, z, 0, 0);
}

static void compare_sample(walk *own, int32_t x, int32_t z, const double place[2], const maps *base,
                           const maps *other) {
  bool is_hole = trn_view_is_hole(&base->view, x, z);
  if (!trn_mapping_holds(&own->to_other, place, 0)) {
    if (is_hole || trn_mapping_holds(&own->to_other, place, MARGIN)) return;
    own->ledger.sums->only_base++;
    trn_ledger_mark(&own->ledger, x, z, TRN_UNSHARED_GROUND);
    return;
  }
  trn_cell_point point = trn_cell_point_at(&other->view.grid, place[TRN_X], place[TRN_Z]);
  int32_t near_x = point.x + (point.u > 0.5), near_z = point.z + (point.v > 0.5);
  int32_t presence = trn_view_is_hole(&other->view, near_x, near_z) - is_hole;
  if (presence) trn_ledger_add(&own->ledger, TRN_OF_HOLES, x, z, own->sign * presence, 0);
  if (presence || is_hole) return;
  compare_heights(own, x, z,
                  own->sign * (metres_of(other, trn_view_bilinear(&other->view, point)) -
                               metres_of(base, trn_view_height(&base->view, x, z))));
  compare_maps(own, x, z, base, other, index_in(other, near_x, near_z));
}

static trn_status compare_block(trn_context *context, const trn_block_map *block, void *user) {
  walk *own = user;
  maps base, other;
  TRN_TRY(load_maps(context, own->comparison->base, block->rect, &base));
  TRN_TRY(load_maps(context, own->comparison->other, block->window, &other));
  double(*place)[2] = block->places;
  for (int32_t z = block->rect.z0; z <= block->rect.z1; z++) {
    for (int32_t x = block->rect.x0; x <= block->rect.x1; x++)
      compare_sample(own, x, z, *place++, &base, &other);
  }
  return TRN_OK;
}

typedef struct outskirts {
  const trn_field *field;
  trn_mapping mapping;
  double count;
} outskirts;

static trn_status count_beyond(trn_context *context, const trn_block_map *block, void *user) {
  outskirts *own = user;
  uint8_t *holes = NULL;
  TRN_TRY(
      load_map(context, own->field->holes, &(trn_view){own->field->grid, block->rect}, 1, (void *)&holes));
  for (size_t i = 0; i < trn_rect_samples(block->rect); i++)
    own->count += !trn_mapping_holds(&own->mapping, block->places[i], MARGIN) && !(holes && holes[i]);
  return TRN_OK;
}

trn_status trn_diff_count_beyond(trn_context *context, const trn_field *field, const trn_overlay *overlay,
                                 const int32_t resolution[2], double *count) {
  outskirts own = {field};
  TRN_TRY(trn_field_check(context, field));
  TRN_TRY(trn_mapping_load(context, overlay, field->grid.resolution, resolution, &own.mapping));
  TRN_TRY(trn_mapping_visit(context, &own.mapping, count_beyond, &own));
  *count = own.count;
  return TRN_OK;
}

static trn_status open_ledger(trn_context *context, const trn_comparison *comparison,
                              const int32_t resolution[2], trn_array tally, trn_ledger *ledger) {
  if (comparison->picture_size[TRN_X] != 0) TRN_TRY(trn_resolution_check(context, comparison->picture_size));
  if (resolution[TRN_X] < 2 || resolution[TRN_Z] < 2) TRN_TRY(trn_resolution_check(context, resolution));
  TRN_TRY(trn_ledger_start(context, resolution, comparison->picture_size, ledger));
  if (!tally.handle) return TRN_OK;
  TRN_TRY(trn_array_expect(context, "tally", tally, ledger->length, 1, "byte"));
  trn_array_read(context, tally, 0, ledger->length, ledger->sums);
  return TRN_OK;
}

static trn_status close_ledger(trn_context *context, const trn_comparison *comparison,
                               const trn_ledger *ledger, trn_difference *difference) {
  const trn_sums *sums = ledger->sums;
  double count = trn_greater(sums->compared, 1);
  *difference = (trn_difference){sums->compared,
                                 sums->only_base,
                                 0,
                                 sums->least,
                                 sums->most,
                                 sums->gaps / count,
                                 sqrt(sums->squares / count),
                                 sums->cut,
                                 sums->fill};
  TRN_TRY(trn_ledger_close(context, ledger, difference));
  return ledger->spots ? trn_diff_draw(context, comparison, ledger, difference) : TRN_OK;
}

static trn_status start(trn_context *context, const trn_comparison *comparison, walk *own) {
  const trn_grid *base = &comparison->base->field.grid, *other = &comparison->other->field.grid;
  TRN_TRY(trn_asset_check(context, comparison->base));
  TRN_TRY(trn_asset_check(context, comparison->other));
  if (!(comparison->tolerance >= 0))
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "tolerance", "must be 0 or more metres, but is %g.",
                      comparison->tolerance);
  own->cell = trn_grid_step(base, TRN_X) * trn_grid_step(base, TRN_Z);
  own->sign = comparison->is_base_second ? -1 : 1;
  own->noise = 0x1p-23 * (base->height + other->height);
  if (comparison->biomes.handle) {
    TRN_TRY(trn_array_expect(context, "biomes", comparison->biomes, TRN_MAX_BIOMES, 1, "biome"));
    TRN_TRY(trn_array_load(context, comparison->biomes, (void *)&own->biomes));
  }
  return trn_mapping_load(context, &comparison->to_other, base->resolution, other->resolution,
                          &own->to_other);
}

static trn_status compare_layers(trn_context *context, const trn_comparison *comparison,
                                 const trn_mapping *to_base, const trn_ledger *ledger) {
  for (size_t i = 0; i < comparison->layer_count; i++) {
    trn_mark mark = context->scratch;
    TRN_TRY(trn_diff_instances(context, comparison, to_base, ledger, &comparison->layers[i]));
    trn_scratch_rewind(context, mark);
  }
  return TRN_OK;
}

trn_status trn_diff(trn_context *context, const trn_comparison *comparison, trn_difference *difference) {
  walk own = {comparison};
  const trn_field *base = &comparison->base->field, *other = &comparison->other->field;
  *difference = (trn_difference){0};
  TRN_TRY(start(context, comparison, &own));
  TRN_TRY(trn_mapping_load(context, &comparison->to_base, other->grid.resolution, base->grid.resolution,
                           &own.to_base));
  TRN_TRY(open_ledger(context, comparison, base->grid.resolution, (trn_array){0}, &own.ledger));
  TRN_TRY(trn_mapping_visit(context, &own.to_other, compare_block, &own));
  TRN_TRY(compare_layers(context, comparison, &own.to_base, &own.ledger));
  TRN_TRY(close_ledger(context, comparison, &own.ledger, difference));
  return trn_diff_count_beyond(context, other, &comparison->to_base, base->grid.resolution,
                               &difference->only_other);
}

static double farthest_of(const trn_grid *grid) {
  return trn_greater(fabs(grid->base), fabs(grid->base + grid->height));
}

trn_status trn_diff_add_window(trn_context *context, const trn_comparison *comparison,
                               const trn_diff_window *window, trn_array *tally) {
  walk own = {comparison};
  const trn_grid *grid = &comparison->base->field.grid;
  TRN_TRY(start(context, comparison, &own));
  TRN_TRY(open_ledger(context, comparison, window->whole, *tally, &own.ledger));
  for (int axis = 0; axis < 2; axis++) {
    if (window->corner[axis] < 0 || window->corner[axis] > window->whole[axis] - grid->resolution[axis])
      return TRN_FAIL(context, TRN_OUT_OF_RANGE, "A window must lie within its terrain.");
    own.ledger.corner[axis] = window->corner[axis];
  }
  own.noise += window->rounding + 0x1p-23 * (farthest_of(grid) + farthest_of(&comparison->other->field.grid));
  TRN_TRY(trn_mapping_visit(context, &own.to_other, compare_block, &own));
  TRN_TRY(compare_layers(context, comparison, NULL, &own.ledger));
  return trn_array_store(context, TRN_U8, own.ledger.sums, own.ledger.length, tally);
}

trn_status trn_diff_finish(trn_context *context, const trn_comparison *comparison, const int32_t whole[2],
                           trn_array tally, trn_difference *difference) {
  trn_ledger ledger = {0};
  TRN_TRY(open_ledger(context, comparison, whole, tally, &ledger));
  return close_ledger(context, comparison, &ledger, difference);
}
