import { isEmptyRect } from "../field.js";
import type { Rect } from "../runtime/types.js";
import type { EditChange } from "./types.js";

export function unite(a: Rect, b: Rect): Rect {
  if (isEmptyRect(a)) return { ...b };
  if (isEmptyRect(b)) return { ...a };
  return {
    x0: Math.min(a.x0, b.x0),
    z0: Math.min(a.z0, b.z0),
    x1: Math.max(a.x1, b.x1),
    z1: Math.max(a.z1, b.z1),
  };
}

/** Both changes as one that shares nothing with them.  */
export function sum(a: EditChange | null, b: EditChange | null): EditChange | null {
  const [first, second] = [a ?? b, b ?? a];
  if (!first || !second) return null;
  const total: EditChange = {
    rect: unite(first.rect, second.rect),
    changed: [...new Set([...first.changed, ...second.changed])],
  };
  if (first.clipped ?? second.clipped) {
    const farthest = (end: "below" | "above"): number =>
      Math.max(first.clipped?.[end] ?? 0, second.clipped?.[end] ?? 0);
    total.clipped = { below: farthest("below"), above: farthest("above") };
  }
  if (first.undoable === false || second.undoable === false) total.undoable = false;
  return total;
}

/** The change of taking an edit back or making it again, which runs into no end of the range. */
export function replayed(change: EditChange | null): EditChange | null {
  return change?.changed.length ? { rect: { ...change.rect }, changed: [...change.changed] } : null;
}

export function widened(rect: Rect, by: number): Rect {
  return isEmptyRect(rect)
    ? rect
    : { x0: rect.x0 - by, z0: rect.z0 - by, x1: rect.x1 + by, z1: rect.z1 + by };
}
