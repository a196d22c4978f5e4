import { unionOf } from "../runtime/rects.js";
import type { EditChange } from "./types.js";

/** Both changes as one that shares nothing with them.  */
export function sum(a: EditChange | null, b: EditChange | null): EditChange | null {
  const [first, second] = [a ?? b, b ?? a];
  if (!first || !second) return null;
  const total: EditChange = {
    rect: unionOf(first.rect, second.rect),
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
