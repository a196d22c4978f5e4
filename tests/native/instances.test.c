/* An instance that is moved about is found where it was put, by an area, a ray and a point, with its id. */
#include "support/check.h"
#include "support/inputs.h"
#include "terrane/placing.h"

enum { MOVES = 60 };

static void apply(trn_context *context, trn_site *site, const trn_placing *placing) {
  trn_asset *asset = &site->target.asset;
  trn_resolution resolution;
  CHECK_OK(context,
           trn_placing_resolve(context, &(trn_frame){0}, asset->instance_moves, placing, &resolution));
  for (int i = 0; i < 2; i++) {
    trn_delta effect, delta = {.items = i ? resolution.comes : resolution.goes,
                               .base = asset->field.grid.base,
                               .height = asset->field.grid.height};
    site->target.splices[0] = (trn_array){0};
    CHECK_OK(context, trn_delta_apply(context, site, &delta, &effect));
  }
  const trn_move *move = resolution.after.handle ? trn_native_elements(resolution.after) : NULL;
  CHECK_OK(context,
           trn_moves_put(context, asset->instance_moves, &placing->id, move, &asset->instance_moves));
}

static void check_found(trn_context *context, const trn_edit_target *target, const trn_instance_id *id,
                        double x, double z) {
  const trn_grid *grid = &target->asset.field.grid;
  const trn_stand stand = {target->asset.layers[0], target->runs[0], id->layer};
  const trn_stands stands = {&target->asset.field,
                             {-grid->size[TRN_X] / 2, grid->base, -grid->size[TRN_Z] / 2},
                             {grid->size[TRN_X], grid->height, grid->size[TRN_Z]},
                             {65535, 65535, 65535},
                             target->asset.instance_moves,
                             &stand,
                             1};
  trn_found *found;
  trn_strike strikes[2];
  size_t count;
  CHECK_OK(context,
           trn_stands_find(context, &stands, (double[]){x - 1, z - 1, x + 1, z + 1}, 0.1, &found, &count));
  CHECK(count == 1 && found->id.first.x == id->first.x);
  const double chest[3] = {x, found->record[1] + 1, z};
  CHECK_OK(context, trn_stands_touch(context, &stands, chest, 0, &strikes[0]));
  CHECK_OK(context, trn_stands_raycast(context, &stands, (double[]){x, chest[1], z + 1e3},
                                       (double[]){0, 0, -1}, INFINITY, &strikes[1]));
  for (int i = 0; i < 2; i++) CHECK(strikes[i].struck && strikes[i].instance.id.first.x == id->first.x);
  CHECK(fabs(strikes[1].distance - 1e3) < 0.1);
}

int main(void) {
  static const float positions[] = {-1, 0, 0, 1, 0, 0, 0, 4, 0}, normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1};
  static const uint16_t indices[] = {0, 1, 2};
  trn_context context = trn_native_context();
  trn_layer layer = {.proto = {trn_native_array(TRN_F32, positions, 9), trn_native_array(TRN_F32, normals, 9),
                               trn_native_array(TRN_U16, indices, 3)},
                     .pos = {.type = TRN_U16},
                     .collider = {TRN_CYLINDER, 0.5, 3}};
  trn_array runs = {0}, splices = {0};
  trn_site site = {{{make_field(&context, 41, 33, HILLS, 0), .layers = &layer, .layer_count = 1},
                    &runs,
                    &splices,
                    .labels = (uint32_t[]){7}},
                   {0, 0, 40, 32}};
  trn_field *field = &site.target.asset.field;
  field->chunk_res = 9;
  field->grid = (trn_grid){{41, 33}, {80, 96}, -5, 30};
  CHECK_OK(&context, trn_layer_runs(&context, field, &layer, &runs));
  trn_placing placing = {{7}};
  for (int i = 0; i < MOVES; i++) {
    double x = i % 7 == 6 ? 40 : random_between(-40, 40), z = i % 5 == 4 ? -48 : random_between(-48, 48);
    const trn_instance_fields fields = {x, z, NAN, NAN, NAN, NAN, 0, {NAN, NAN, NAN}, {NAN, NAN}};
    int32_t cell[2];
    trying("move %d", i);
    if (i > 0) CHECK_OK(&context, trn_placing_take(&context, &site.target, 0, &placing));
    CHECK_OK(&context, trn_placing_put(&context, &site.target, 0, &fields, &placing, cell));
    apply(&context, &site, &placing);
    CHECK(layer.count == 1 && site.target.asset.instance_moves.length == (i > 0) * sizeof(trn_move));
    check_found(&context, &site.target, &placing.id, x, z);
  }
  trn_context_clear(&context);
}
