/** The mouse, fingers and keys on the planet's canvas. */
import { Vector2 } from "three";
import { inView, wheelZoom } from "../ui/pointer.js";
import type { PlanetView } from "./view.js";

/** Pixels that a press may wander and still be a click. */
const CLICK_SLOP = 5;
/** Shares of the view's height by which a key drags the ground. */
const PAN_KEYS = new Map([
  ["ArrowLeft", new Vector2(0.1, 0)],
  ["ArrowRight", new Vector2(-0.1, 0)],
  ["ArrowUp", new Vector2(0, 0.1)],
  ["ArrowDown", new Vector2(0, -0.1)],
]);
const ZOOM_KEYS = new Map([
  ["+", 0.5],
  ["=", 0.5],
  ["-", 2],
]);

function listenToPointers(canvas: HTMLCanvasElement, view: PlanetView): void {
  const { orbit, pointer, viewport } = view;
  const pressed = new Map<number, Vector2>();
  let wandered = 0;
  canvas.addEventListener("pointerdown", ({ pointerId, x, y }) => {
    canvas.setPointerCapture(pointerId);
    wandered = pressed.size > 0 ? Infinity : 0;
    pressed.set(pointerId, new Vector2(x, y));
  });
  canvas.addEventListener("pointermove", (event) => {
    pointer.value = inView(canvas, event);
    const [before, now] = [pressed.get(event.pointerId), new Vector2(event.x, event.y)];
    if (!before) return;
    pressed.set(event.pointerId, now);
    wandered += now.distanceTo(before);
    const by = now
      .clone()
      .sub(before)
      .divideScalar(canvas.clientHeight * pressed.size);
    const other = [...pressed.values()].find((each) => each !== now);
    if (other) orbit.zoom(Math.max(before.distanceTo(other), 1) / Math.max(now.distanceTo(other), 1));
    if (event.shiftKey || event.buttons === 2) orbit.lean(by.y);
    else orbit.pan(by);
    viewport.redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && event.button === 0 && wandered <= CLICK_SLOP)
      view.digThrough(inView(canvas, event));
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => pressed.delete(pointerId));
  canvas.addEventListener("pointerleave", () => (pointer.value = undefined));
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
  });
}

export function listen(canvas: HTMLCanvasElement, view: PlanetView): void {
  const { orbit, viewport } = view;
  listenToPointers(canvas, view);
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    // There are 25 halvings between orbit and the ground.
    orbit.zoom(wheelZoom(event) ** 2, inView(canvas, event));
    viewport.redraw();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [by, factor] = [PAN_KEYS.get(event.key), ZOOM_KEYS.get(event.key)];
    if (by && event.shiftKey) orbit.lean(-by.y);
    else if (by) orbit.pan(by);
    else if (factor) orbit.zoom(factor);
    else if (event.key === "Enter") view.digThrough(new Vector2());
    else return;
    event.preventDefault();
    viewport.redraw();
  });
}
