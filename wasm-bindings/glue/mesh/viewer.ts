/** A viewpoint as the core takes it. See terrane/camera.h. */
import { finite, object, refusal, refuse } from "../runtime/checks.js";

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

export function positive(value: unknown, name: string): number {
  return finite(value, name) > 0 ? (value as number) : refuse(value, name, "above 0");
}

function checkFov(fov: number): number {
  if (positive(fov, "camera.fov") < 180) return fov;
  throw refusal("out_of_range", "camera.fov", `must be under 180 degrees, but is ${fov}.`);
}

export function viewerOf(
  camera: Record<"x" | "y" | "z", number> & Partial<Record<"fov" | "span" | "viewHeight", number>>,
  pixelError: number,
): Viewer {
  const { x, y, z, fov = 60, span, viewHeight = 1080 } = object(camera, "camera");
  const errorShare = pixelError / positive(viewHeight, "camera.viewHeight");
  return {
    x: finite(x, "camera.x"),
    y: finite(y, "camera.y"),
    z: finite(z, "camera.z"),
    fov: span === undefined ? checkFov(fov) : 0,
    span: span === undefined ? 0 : positive(span, "camera.span"),
    errorShare,
  };
}
