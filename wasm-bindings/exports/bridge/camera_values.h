/* A camera as it crosses. glue/mesher/camera.ts is the other half. */
#ifndef TERRANE_EXPORTS_CAMERA_VALUES_H
#define TERRANE_EXPORTS_CAMERA_VALUES_H

#include "bridge.h"

#include "terrane/camera.h"

static inline trn_status take_camera(trn_context *context, trn_camera *camera) {
  take_numbers(camera->viewer.position, 3);
  camera->viewer.fov = take_number();
  camera->viewer.span = take_number();
  camera->viewer.error_share = take_number();
  take_numbers(camera->scale, 3);
  camera->matrix_count = (size_t)take_int();
  double *matrices;
  TRN_TRY(trn_scratch(context, camera->matrix_count, 16 * sizeof *matrices, &matrices));
  take_numbers(matrices, 16 * camera->matrix_count);
  camera->matrices = matrices;
  return TRN_OK;
}

#endif
