/** A camera as it crosses. exports/bridge/camera_values.h is the other half. */
import { viewerOf } from "../mesh/viewer.js";
import { numbers, object, positive, refuse } from "../runtime/checks.js";
import type { MesherCamera } from "./types.js";

const MOST_EYES = 64;

function matricesOf(viewProjection: ArrayLike<number> | undefined): number[] {
  if (viewProjection === undefined) return [];
  const { length } = object(viewProjection, "camera.viewProjection");
  if (!(length > 0 && length % 16 === 0 && length <= 16 * MOST_EYES))
    refuse(viewProjection, "camera.viewProjection", `16 numbers for each of 1 to ${MOST_EYES} eyes`);
  return numbers(viewProjection, "camera.viewProjection", length);
}

/** @param pixels In place of the camera's `pixelError`. */
export function cameraArgs(camera: MesherCamera, pixels?: number): number[] {
  const { pixelError = 2, scale = [1, 1, 1], viewProjection } = object(camera, "camera");
  const { x, y, z, fov, span, errorShare } = viewerOf(
    camera,
    pixels ?? positive(pixelError, "camera.pixelError"),
  );
  const lengths = numbers(scale, "camera.scale", 3).map((each) => positive(each, "camera.scale"));
  const matrices = matricesOf(viewProjection);
  return [x, y, z, fov, span, errorShare, ...lengths, matrices.length / 16, ...matrices];
}
