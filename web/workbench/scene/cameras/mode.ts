/** What gestures do to the camera. */
import type { Vector2, Vector3 } from "three";
import type { Rig } from "./rig.js";

/** Drags are in heights of the view, rightwards and downwards. */
export interface CameraMode {
  name: string;
  /** Its shortcut. */
  key: string;
  /** Whether the eye stays at a person's height. */
  isOnFoot?: boolean;
  /** Called as it takes over. */
  enter?(rig: Rig): void;
  turn(rig: Rig, by: Vector2): void;
  pan(rig: Rig, by: Vector2): void;
  /** @param factor Below 1 for nearer. @param at The pointer, from -1 to 1 across the view and upwards. */
  zoom(rig: Rig, factor: number, at: Vector2): void;
  /** @param by Seconds of travel rightwards, upwards and forwards. */
  move(rig: Rig, by: Vector3): void;
  /** Where tiles are needed. */
  focus(rig: Rig): Vector3;
}

/** Metres that the view spans from top to bottom, a metre from the eye. */
export function viewSpan({ camera }: Rig): number {
  return 2 * Math.tan((camera.fov * Math.PI) / 360);
}
