#include "terrane/regrid.h"

#include "asset/layer.h"
#include "asset/regrid_layer.h"
#include "field/footprint.h"
#include "field/resample.h"
#include "mesh/weights.h"

/* The source samples that the result's first and last lie on. They may be beyond the grid. */
typedef struct window {
  double low[2], high[2];
} window;

static void move_footprint(const trn_field *from, const window *kept, trn_field *to) {
  for (int axis = 0; axis < 2; axis++) {
    double cells = from->grid.resolution[axis] - 1;
    double before = kept->low[axis] / cells, after = 1 - kept->high[axis] / cells;
    double size = from->grid.size[axis], step = size / cells, span = kept->high[axis] - kept->low[axis];
    to->grid.size[axis] = span == cells ? size : span * step;
    to->place.origin[axis] = trn_field_origin(from, (trn_axis)axis) + kept->low[axis] * step;
    to->place.has_origin |= kept->low[axis] + kept->high[axis] != cells;
    /* Rows run from the north, which is the greater bound. */
    double *bounds = to->place.bounds + axis, extent = bounds[2] - bounds[0];
    bounds[0] += extent * (axis == TRN_X ? before : after);
    bounds[2] -= extent * (axis == TRN_X ? after : before);
  }
}

static trn_status follow(trn_context *context, const trn_field *from, const trn_axis_map map[2],
                         size_t channels, trn_array *values) {
  trn_array old = *values;
  if (!old.handle) return TRN_OK;
  *values = (trn_array){0};
  /* The maps with one channel hold categories and levels, which cannot be blended. */
  return channels == 1 ? trn_stretch(context, old, from->grid.resolution, 1, TRN_STRETCH_NEAREST, map, values)
                       : trn_resample(context, old, from->grid.resolution, channels, map, values);
}

static trn_status move_to(trn_context *context, trn_asset *asset, const window *kept, const bool flip[2],
                          const int32_t resolution[2]) {
  const trn_field from = asset->field;
  trn_axis_map map[2];
  for (int axis = 0; axis < 2; axis++) {
    double span = (kept->high[axis] - kept->low[axis]) * (flip[axis] ? -1 : 1), cells = resolution[axis] - 1;
    map[axis] = (trn_axis_map){(flip[axis] ? kept->high : kept->low)[axis] * cells / span, span, cells,
                               resolution[axis]};
  }
  move_footprint(&from, kept, &asset->field);
  TRN_TRY(trn_resample_field(context, &from, map, &asset->field));
  TRN_TRY(trn_field_check(context, &asset->field));
  TRN_TRY(follow(context, &from, map, 3, &asset->colors));
  TRN_TRY(follow(context, &from, map, 1, &asset->biome));
  TRN_TRY(follow(context, &from, map, 1, &asset->water));
  if (asset->surface) {
    trn_surface *own;
    TRN_TRY(TRN_SCRATCH(context, own, 1));
    *own = *asset->surface;
    asset->surface = own;
    TRN_TRY(trn_weights_resample(context, own, from.grid.resolution, map));
  }
  for (size_t i = 0; i < asset->layer_count; i++)
    TRN_TRY(trn_layer_regrid(context, &from, &asset->field, map, &asset->layers[i]));
  return TRN_OK;
}

static size_t instances_in(const trn_asset *asset) {
  size_t count = 0;
  for (size_t i = 0; i < asset->layer_count; i++) count += asset->layers[i].count;
  return count;
}

static void drop_bound_sections(trn_context *context, trn_asset *asset) {
  if (asset->soil.handle)
    trn_note(context, "section_dropped", NULL, "The soil belongs to the old grid, so it was dropped.");
  asset->soil = (trn_array){0};
  size_t kept = 0;
  for (size_t i = 0; i < asset->extra_count; i++) {
    trn_extra_section extra = asset->extras[i];
    if (!extra.grid_bound)
      asset->extras[kept++] = extra;
    else
      trn_note(context, "section_dropped", NULL,
               "The section \"%.*s\" belongs to the old grid, so it was dropped.",
               (int)trn_min_size(extra.tag.length, 4), extra.tag.bytes);
  }
  asset->extra_count = kept;
}

static trn_status check_steps(trn_context *context, const trn_regrid *regrid, const int32_t resolution[2]) {
  trn_rect crop = regrid->crop;
  if (!trn_rect_is_valid(crop, resolution) || crop.x0 == crop.x1 || crop.z0 == crop.z1) {
    return TRN_REFUSE(
        context, TRN_OUT_OF_RANGE, "crop",
        "must be at least 2 x 2 and lie within x 0..%d and z 0..%d, but covers x %d..%d and z %d..%d.",
        resolution[TRN_X] - 1, resolution[TRN_Z] - 1, crop.x0, crop.x1, crop.z0, crop.z1);
  }
  for (const int32_t *pad = regrid->pad; pad < regrid->pad + 4; pad++) {
    if (*pad >= 0 && *pad <= TRN_MAX_SIDE) continue;
    return TRN_REFUSE(context, *pad < 0 ? TRN_INVALID_ARGUMENT : TRN_LIMIT_EXCEEDED, "pad",
                      "must be from 0 to %d samples, but is %d.", TRN_MAX_SIDE, *pad);
  }
  return TRN_OK;
}

trn_status trn_asset_regrid(trn_context *context, trn_asset *asset, const trn_regrid *regrid) {
  TRN_TRY(trn_asset_check(context, asset));
  const int32_t *pad = regrid->pad, *old = asset->field.grid.resolution;
  TRN_TRY(check_steps(context, regrid, old));
  trn_rect crop = regrid->crop;
  const int32_t cropped[2] = {crop.x1 - crop.x0 + 1, crop.z1 - crop.z0 + 1};
  const int32_t padded[2] = {cropped[TRN_X] + pad[2] + pad[3], cropped[TRN_Z] + pad[0] + pad[1]};
  const int32_t *resolution = regrid->resample ? regrid->resolution : padded;
  TRN_TRY(trn_resolution_check(context, resolution));
  /* This finds a height that is not a number, while it is still where the caller can look it up. */
  TRN_TRY(trn_field_measure(context, &asset->field, &(trn_field_stats){0}));

  bool crops = memcmp(cropped, old, sizeof cropped) != 0, pads = pad[0] || pad[1] || pad[2] || pad[3];
  bool shifts = crops || pads || regrid->flip[TRN_X] || regrid->flip[TRN_Z];
  if (shifts || memcmp(resolution, old, sizeof padded) != 0) drop_bound_sections(context, asset);
  /* Instances whose codes change are others, with ids of their own. */
  TRN_TRY(trn_array_clone(context, shifts ? (trn_array){0} : asset->instance_moves, &asset->instance_moves));
  TRN_TRY(trn_array_clone(context, asset->soil, &asset->soil));
  TRN_TRY(trn_images_own(context, asset));
  for (size_t i = 0; i < asset->extra_count; i++)
    TRN_TRY(trn_array_clone(context, asset->extras[i].bytes, &asset->extras[i].bytes));
  asset->field.chunk_res = trn_field_chunk_res(&asset->field);
  size_t instances = instances_in(asset);
  /* Each move reads the whole of its source, so a crop is finished before an edge is repeated or averaged. */
  window kept = {{crop.x0, crop.z0}, {crop.x1, crop.z1}};
  if (crops && (pads || regrid->resample)) {
    TRN_TRY(move_to(context, asset, &kept, (bool[]){false, false}, cropped));
    kept = (window){{0, 0}, {cropped[TRN_X] - 1, cropped[TRN_Z] - 1}};
  }
  kept = (window){{kept.low[TRN_X] - pad[2], kept.low[TRN_Z] - pad[0]},
                  {kept.high[TRN_X] + pad[3], kept.high[TRN_Z] + pad[1]}};
  TRN_TRY(move_to(context, asset, &kept, regrid->flip, resolution));
  instances -= instances_in(asset);
  if (instances > 0)
    trn_note(context, "instances_dropped", NULL,
             "Instances outside the crop, or over a hole that grew, were dropped: %zu.", instances);
  return TRN_OK;
}
