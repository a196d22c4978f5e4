/* Another height range for the same metres. */
#include "edit/instances.h"

typedef struct change {
  trn_context *context;
  const trn_grid *from, *to;
} change;

/* Up to half a code beyond the range is rounding. */
static trn_status convert(const change *range, const char *name, double *height) {
  double metres = range->from->base + *height * range->from->height;
  *height = (metres - range->to->base) / range->to->height;
  double code = trn_code_of(*height);
  *height = trn_lesser(trn_greater(*height, 0), 1);
  if (code >= 0 && code <= TRN_TOP_CODE) return TRN_OK;
  return TRN_FAIL(range->context, TRN_VALUE_OUT_OF_RANGE,
                  "The range must hold %g m, for %s, but is %g to %g m.", metres, name, range->to->base,
                  range->to->base + range->to->height);
}

/* Ground that was cut away is kept if it fits, and is otherwise forgotten. */
static trn_status convert_piece(const change *range, int32_t id, void *values, const uint8_t *holes,
                                size_t count) {
  float *levels = values;
  uint16_t *codes = values;
  for (size_t i = id < TRN_MAPS ? 0 : TRN_AT_Y; i < count; i += id < TRN_MAPS ? 1 : 3) {
    double height = id < TRN_MAPS ? levels[i] : codes[i] / (double)TRN_TOP_CODE;
    bool hole = holes && holes[i];
    if (id == TRN_WATER ? height < 0 : hole && height == 0) continue;
    trn_status status = convert(range, id < TRN_MAPS ? trn_map_name(id) : "an instance", &height);
    if (status != TRN_OK && !hole) return status;
    if (id < TRN_MAPS)
      levels[i] = status == TRN_OK ? (float)height : 0;
    else
      codes[i] = (uint16_t)trn_code_of(height);
  }
  return TRN_OK;
}

/* `holes` has no handle but for heights. */
static trn_status convert_map(const change *range, int32_t id, trn_array holes, trn_array *array) {
  enum { PIECE = 3 * 1024 };
  trn_context *context = range->context;
  trn_array old = *array;
  if (!old.handle) return TRN_OK;
  *array = (trn_array){0};
  TRN_TRY(trn_array_create(context, old.type, old.length, array));
  union {
    float levels[PIECE];
    uint16_t codes[PIECE];
  } values;
  uint8_t mask[PIECE];
  for (size_t done = 0; done < old.length; done += PIECE) {
    size_t now = trn_min_size(old.length - done, PIECE);
    trn_array_read(context, old, done, now, &values);
    if (holes.handle) trn_array_read(context, holes, done, now, mask);
    TRN_TRY(convert_piece(range, id, &values, holes.handle ? mask : NULL, now));
    trn_array_write(context, *array, done, now, &values);
  }
  return TRN_OK;
}

trn_status trn_asset_set_range(trn_context *context, trn_asset *asset, double base, double height) {
  TRN_TRY(trn_asset_check(context, asset));
  const trn_grid old = asset->field.grid;
  const change range = {context, &old, &asset->field.grid};
  const trn_array none = {0};
  asset->field.grid.base = base;
  asset->field.grid.height = height;
  TRN_TRY(trn_grid_check(context, range.to));
  if (asset->sea_level >= 0) {
    /* The sea may stand above the range, but not below it. */
    double level = (old.base + asset->sea_level * old.height - base) / height;
    if (level > 1)
      asset->sea_level = level;
    else
      TRN_TRY(convert(&range, "the sea", &asset->sea_level));
  }
  TRN_TRY(convert_map(&range, TRN_HEIGHTS, asset->field.holes, &asset->field.heights));
  TRN_TRY(convert_map(&range, TRN_WATER, none, &asset->water));
  for (size_t i = 0; i < asset->layer_count; i++)
    TRN_TRY(convert_map(&range, TRN_MAPS, none, &asset->layers[i].pos));
  return TRN_OK;
}
