/** Arithmetic on rects of samples, which include both ends. Nothing here checks its arguments. */
import type { Rect } from "./types.js";

/** A rect with no samples. */
export const EMPTY_RECT: Readonly<Rect> = /* @__PURE__ */ Object.freeze({ x0: 0, z0: 0, x1: -1, z1: -1 });

export const hasSamples = ({ x0, z0, x1, z1 }: Rect): boolean => x0 <= x1 && z0 <= z1;
export const hasCells = ({ x0, z0, x1, z1 }: Rect): boolean => x0 < x1 && z0 < z1;

export const widthOf = ({ x0, x1 }: Rect): number => x1 - x0 + 1;
export const rowsOf = ({ z0, z1 }: Rect): number => z1 - z0 + 1;
/** In samples. */
export const areaOf = (rect: Rect): number => (hasSamples(rect) ? widthOf(rect) * rowsOf(rect) : 0);

export const contains = (outer: Rect, inner: Rect): boolean =>
  outer.x0 <= inner.x0 && outer.z0 <= inner.z0 && outer.x1 >= inner.x1 && outer.z1 >= inner.z1;

export const overlapOf = (a: Rect, b: Rect): Rect => ({
  x0: Math.max(a.x0, b.x0),
  z0: Math.max(a.z0, b.z0),
  x1: Math.min(a.x1, b.x1),
  z1: Math.min(a.z1, b.z1),
});

/** The box round both, as a new object. An empty rect adds nothing. */
export function unionOf(a: Rect, b: Rect): Rect {
  if (!hasSamples(a) || !hasSamples(b)) return { ...(hasSamples(a) ? a : b) };
  return {
    x0: Math.min(a.x0, b.x0),
    z0: Math.min(a.z0, b.z0),
    x1: Math.max(a.x1, b.x1),
    z1: Math.max(a.z1, b.z1),
  };
}

export const shifted = ({ x0, z0, x1, z1 }: Rect, x: number, z: number): Rect => ({
  x0: x0 + x,
  z0: z0 + z,
  x1: x1 + x,
  z1: z1 + z,
});

/** An empty rect stays empty. */
export function widened(rect: Rect, by: number): Rect {
  return hasSamples(rect) ? { x0: rect.x0 - by, z0: rect.z0 - by, x1: rect.x1 + by, z1: rect.z1 + by } : rect;
}
