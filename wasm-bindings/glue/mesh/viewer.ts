/** A viewpoint as the core takes it. See terrane/camera.h. */
import { finite, object, positive, refusal } from "../runtime/checks.js";

/** Where a camera is, and how much it sees. */
export interface Viewpoint {
  /** East. */
  x: number;
  /** Up. */
  y: number;
  /** South. */
  z: number;
  /** Degrees from the bottom of the view to its top. Default: 60. */
  fov?: number;
  /** For an orthographic camera, in place of `fov`: world metres from the bottom of the view to its top. */
  span?: number;
  /** Pixels from the bottom of the view to its top. Default: 1080. */
  viewHeight?: number;
}

export interface Viewer {
  /** Metres, like `y` and `z`. */
  x: number;
  y: number;
  z: number;
  /** Degrees from the bottom of the view to its top. */
  fov: number;
  /** The same in metres, for an orthographic view; otherwise 0. */
  span: number;
  /** The error that is allowed, as a share of the view's height. */
  errorShare: number;
}

function checkFov(fov: number, name: string): number {
  if (positive(fov, `${name}.fov`) < 180) return fov;
  throw refusal("out_of_range", `${name}.fov`, `must be under 180 degrees, but is ${fov}.`);
}

export function viewerOf(camera: Viewpoint, pixelError: number, name = "camera"): Viewer {
  const { x, y, z, fov = 60, span, viewHeight = 1080 } = object(camera, name);
  const errorShare = pixelError / positive(viewHeight, `${name}.viewHeight`);
  return {
    x: finite(x, `${name}.x`),
    y: finite(y, `${name}.y`),
    z: finite(z, `${name}.z`),
    fov: span === undefined ? checkFov(fov, name) : 0,
    span: span === undefined ? 0 : positive(span, `${name}.span`),
    errorShare,
  };
}
