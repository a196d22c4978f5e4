/** Reads the mouse's events. */
import { Vector2 } from "three";

/** Pixels in each of a wheel's units: pixels, lines and pages. */
const WHEEL_UNITS = [1, 30, 400];

/** From -1 to 1 across the canvas and upwards. */
export function inView(canvas: HTMLCanvasElement, { x, y }: { x: number; y: number }): Vector2 {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return new Vector2((2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height);
}

/** The factor by which a turn of the wheel widens the view. */
export function wheelZoom({ deltaY, deltaMode, ctrlKey }: WheelEvent): number {
  // A pinch on a touchpad comes as small steps with Ctrl.
  const pixels = deltaY * (WHEEL_UNITS[deltaMode] ?? 1) * (ctrlKey ? 5 : 1);
  return Math.exp(Math.min(Math.max(pixels / 600, -1), 1));
}
