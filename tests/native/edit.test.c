/* Whichever allocation fails, every tool can be taken back. */
#include <stdlib.h>

#include "support/check.h"
#include "support/editing.h"
#include "support/inputs.h"

/* The allocation that takes this to 0 fails. */
static size_t countdown;

static void *allocate(trn_context *context, size_t bytes) {
  (void)context;
  return countdown > 0 && --countdown == 0 ? NULL : malloc(bytes);
}

static size_t fail_tool(trn_context *context, trn_editor *editor, trn_tool tool, bool sweeping) {
  trn_context owner = trn_native_context();
  trn_edit_target target = {make_asset(&owner, 40, 35)};
  trn_asset *asset = &target.asset;
  trn_array *runs, record;
  CHECK_OK(&owner, TRN_SCRATCH_ZERO(&owner, runs, asset->layer_count));
  for (size_t i = 0; i < asset->layer_count; i++)
    CHECK_OK(&owner, trn_layer_runs(&owner, &asset->field, &asset->layers[i], &runs[i]));
  const trn_layer layer = asset->layers[0];
  const trn_array maps[] = {asset->field.heights, asset->field.holes,      asset->colors, asset->biome,
                            asset->water,         asset->surface->weights, layer.pos};
  trn_array before[COUNT_OF(maps)];
  for (size_t i = 0; i < COUNT_OF(maps); i++) CHECK_OK(&owner, trn_array_clone(&owner, maps[i], &before[i]));

  const trn_grid *grid = &asset->field.grid;
  trn_brush brush = trn_brush_defaults(tool);
  brush.x = brush.z = grid->size[TRN_X] / 5, brush.radius = grid->size[TRN_X], brush.gap = brush.radius / 9;
  brush.from_x = brush.from_z = 0, brush.level = brush.from_level = grid->base + grid->height * 0.9;
  brush.droplets = 20, brush.talus_degrees = 0, brush.slope_max = 1, brush.ground = TRN_ANY_GROUND;
  if (tool == TRN_PAINT_BIOME) brush.index = 1;
  if (tool == TRN_STAMP) brush.image = make_field(&owner, 7, 5, HILLS, 0.1);
  for (size_t doomed = 1;; doomed++) {
    trying("tool %d, sweeping %d, allocation %zu", tool, sweeping, doomed);
    trn_array own_runs[TRN_MAX_LAYERS], splices[TRN_MAX_LAYERS] = {0};
    target.runs = memcpy(own_runs, runs, asset->layer_count * sizeof *runs);
    target.splices = splices;
    countdown = doomed;
    trn_status status = (sweeping ? sweep : dab)(context, editor, &target, &brush);
    if (status == TRN_OK) status = trn_editor_seal(context, editor, asset, &record);
    bool changed = trn_editor_changes(editor).maps != 0, reached = countdown == 0;
    countdown = 0;
    if (reached) {
      CHECK(status == TRN_OUT_OF_MEMORY);
      CHECK_OK(context, trn_editor_revert(context, editor, asset));
    } else {
      CHECK_OK(context, status);
      CHECK(changed);
      CHECK_OK(context, trn_record_swap(context, asset, record));
    }
    for (size_t i = 0; i < COUNT_OF(maps); i++) CHECK(same_arrays(maps[i], before[i]));
    asset->layers[0] = layer;
    trn_context_clear(context);
    if (reached) continue;
    trn_context_clear(&owner);
    return doomed - 1;
  }
}

int main(void) {
  trn_context context = trn_native_context();
  context.host.allocate = allocate;
  trn_editor *editor;
  CHECK_OK(&context, trn_editor_create(&context, &editor));
  for (trn_tool tool = TRN_RAISE; tool <= TRN_ERASE; tool++) {
    CHECK(fail_tool(&context, editor, tool, false) >= 3);
    if (tool == TRN_SMOOTH || tool >= TRN_ERODE) CHECK(fail_tool(&context, editor, tool, true) >= 3);
  }
  trn_editor_destroy(&context, editor);
}
