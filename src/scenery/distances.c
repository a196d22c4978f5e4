/* The distances at which a layer changes level, thins out and ends. */
#include "scenery/grove.h"

/* As multiples of the larger of a plant's height and width. In a view of 60 degrees and 1080 pixels, it then
 * spans about as many pixels as a view in its impostor; a pixel and a half; and for cover, eight. */
static const double IMPOSTOR_SIZES = 8, CULL_SIZES = 600, COVER_CULL_SIZES = 120;
/* Metres. */
static const double COVER_CULL_RANGE[2] = {25, 150};

trn_status trn_plant_complete(trn_context *context, const trn_mesh *meshes, trn_plant *plant) {
  if (plant->mesh_count < 1 || plant->mesh_count > TRN_MOST_PLANT_MESHES) {
    return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "A layer must have from 1 to %d meshes, but has %zu.",
                    TRN_MOST_PLANT_MESHES, plant->mesh_count);
  }
  for (size_t i = 1; i < plant->mesh_count; i++) {
    if (!(plant->starts[i] > plant->starts[i - 1]))
      return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "layer.levels", "must have rising distances above 0.");
  }
  if (plant->impostor_start < 0 || plant->cull <= 0 || plant->fade < 0 || plant->sway < 0)
    return TRN_FAIL(context, TRN_OUT_OF_RANGE,
                    "A layer's distances and its wind must not be negative, nor its cull distance 0.");
  TRN_TRY(trn_plant_measure(context, meshes, plant->mesh_count, &plant->shape));
  double size = 2 * trn_greater(trn_greater(plant->shape.radius, plant->shape.half_height), 1e-3);
  double coarsest = 1.5 * plant->starts[plant->mesh_count - 1];
  if (isnan(plant->impostor_start))
    plant->impostor_start = plant->is_cover ? INFINITY : trn_greater(IMPOSTOR_SIZES * size, coarsest);
  double of_cover =
      trn_lesser(trn_greater(COVER_CULL_SIZES * size, COVER_CULL_RANGE[0]), COVER_CULL_RANGE[1]);
  if (isnan(plant->cull)) plant->cull = trn_greater(plant->is_cover ? of_cover : CULL_SIZES * size, coarsest);
  if (plant->is_cover) plant->cull = trn_lesser(plant->cull, TRN_FARTHEST_COVER);
  return TRN_OK;
}

trn_status trn_choice_distances(trn_context *context, const trn_plant *plant, const trn_camera *camera,
                                double detail, trn_choice *choice) {
  if (!(detail >= 0.01 && detail <= 100))
    return TRN_REFUSE(context, TRN_OUT_OF_RANGE, "camera.detail", "must be from 0.01 to 100, but is %g.",
                      detail);
  bool has_impostors = plant->impostor_start < plant->cull;
  double last = has_impostors ? plant->impostor_start * detail : INFINITY;
  choice->batch_count = plant->mesh_count + has_impostors;
  for (size_t i = 0; i < choice->batch_count; i++) {
    trn_plant_batch *batch = &choice->batches[i];
    batch->from = i < plant->mesh_count ? trn_lesser(plant->starts[i] * detail, last) : last;
    batch->to = INFINITY;
    if (i > 0) batch[-1].to = batch->from;
  }
  trn_viewer lens = camera->viewer;
  if (lens.span > 0) lens = (trn_viewer){.fov = 60, .error_share = lens.error_share};
  double width = trn_greater(plant->shape.width, plant->shape.half_height / 2);
  double tiny = trn_greater(width, 1e-3) / trn_viewer_spread(&lens);
  double fading = plant->fade > 0 ? plant->fade / 2 : plant->is_cover ? plant->cull / 5 : INFINITY;
  choice->fixed_distance = trn_camera_fixed_distance(camera);
  choice->thin_from = detail * trn_lesser(fading, tiny);
  choice->widen_from = plant->is_cover ? choice->thin_from : detail * tiny;
  choice->widen_power = plant->is_cover ? 0.5 : 1;
  return TRN_OK;
}
