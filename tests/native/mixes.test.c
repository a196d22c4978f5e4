/* A sample's mix is the heaviest four of its shares, in order, and is the same in any window. */
#include "support/check.h"
#include "support/inputs.h"

enum { COLUMNS = 141, ROWS = 9, SAMPLES = COLUMNS * ROWS };

static trn_surface random_surface(trn_context *context, const trn_grid *grid, size_t count) {
  trn_surface_layer *layers;
  CHECK_OK(context, TRN_SCRATCH(context, layers, count));
  for (size_t i = 0; i < count; i++) {
    double low = grid->base + random_between(0, 1) * grid->height;
    trn_auto_band band = {true, low, low + grid->height / 5, random_below(2) ? NAN : random_between(0, 0.9),
                          NAN};
    size_t kind = random_below(4);
    layers[i] = (trn_surface_layer){
        {"a", 1}, .tiling = 8, .band = kind > 1 ? band : (trn_auto_band){0}, .paint_only = kind == 0};
  }
  trn_surface surface = {layers, count, new_array(context, TRN_U8, (size_t)4 * SAMPLES),
                         new_array(context, TRN_U8, (size_t)4 * SAMPLES)};
  uint8_t *weights = trn_native_elements(surface.weights),
          *named = trn_native_elements(surface.weight_layers);
  for (size_t i = 0; i < (size_t)4 * SAMPLES / 2; i++) {
    weights[i] = (uint8_t)(random_below(3) ? 0 : random_below(256));
    named[i] = (uint8_t)random_below(count + 1);
  }
  return surface;
}

static void check_mix(trn_mix mix, double *shares, size_t count) {
  double kept = 0;
  int total = 0;
  for (int k = 0; k < TRN_WEIGHED_LAYERS; k++) {
    CHECK(mix.layers[k] < count && (k == 0 || mix.shares[k] <= mix.shares[k - 1]));
    total += mix.shares[k];
    if (mix.shares[k] == 0)
      CHECK(mix.layers[k] == mix.layers[0]);
    else
      kept += shares[mix.layers[k]];
  }
  CHECK(total == UINT8_MAX);
  double lightest = 1;
  for (int k = 0; k < TRN_WEIGHED_LAYERS && mix.shares[k] > 0; k++) {
    CHECK(fabs(mix.shares[k] - UINT8_MAX * shares[mix.layers[k]] / kept) <= 2.5);
    lightest = shares[mix.layers[k]];
    shares[mix.layers[k]] = 0;
  }
  for (size_t i = 0; i < count; i++) CHECK(shares[i] <= (mix.shares[3] ? lightest + 1e-4 : 0.004));
}

int main(void) {
  static const size_t counts[] = {1, 3, 6, 32, TRN_MAX_SURFACE_LAYERS};
  static trn_mix whole[SAMPLES], part[SAMPLES];
  for (size_t turn = 0; turn < COUNT_OF(counts); turn++) {
    trying("%zu layers", counts[turn]);
    trn_context owner = trn_native_context(), context = trn_native_context();
    trn_field field = make_field(&owner, COLUMNS, ROWS, HILLS, turn % 2 ? 0.004 : 0);
    trn_surface surface = random_surface(&owner, &field.grid, counts[turn]);
    const uint8_t *holes = field.holes.handle ? trn_native_elements(field.holes) : NULL;
    CHECK_OK(&context,
             trn_surface_mixes(&context, &surface, &field, trn_rect_whole(field.grid.resolution), whole));
    CHECK(context.scratch == NULL);
    for (size_t i = turn; i < SAMPLES; i += 5) {
      double shares[TRN_MAX_SURFACE_LAYERS];
      size_t row = i / COLUMNS;
      CHECK_OK(&context, trn_surface_shares(&context, &surface, &field,
                                            (double[]){(double)(i % COLUMNS), (double)row}, shares));
      if (!holes || !holes[i]) check_mix(whole[i], shares, counts[turn]);
      trn_context_clear(&context);
    }
    for (int cut = 0; cut < 8; cut++) {
      trn_rect rect = {(int32_t)random_below(COLUMNS), (int32_t)random_below(ROWS)};
      rect.x1 = rect.x0 + (int32_t)random_below((size_t)(COLUMNS - rect.x0));
      rect.z1 = rect.z0 + (int32_t)random_below((size_t)(ROWS - rect.z0));
      size_t width = (size_t)(rect.x1 - rect.x0) + 1;
      CHECK_OK(&context, trn_surface_mixes(&context, &surface, &field, rect, part));
      for (int32_t z = rect.z0; z <= rect.z1; z++)
        CHECK(memcmp(part + (size_t)(z - rect.z0) * width, &whole[z * COLUMNS + rect.x0],
                     width * sizeof *part) == 0);
    }
    CHECK(trn_surface_mixes(&context, &surface, &field, (trn_rect){0, 0, COLUMNS, 0}, part) ==
          TRN_OUT_OF_RANGE);
    trn_context_clear(&context);
    trn_context_clear(&owner);
  }
  return 0;
}
