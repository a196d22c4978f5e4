/** What becomes of holes in map tiles: voids are spanned, and all others hold the fill. */
import { call } from "../runtime/call.js";
import { core } from "../runtime/core.js";
import type { Heightfield, Rect } from "../runtime/types.js";
import { fieldArgs, rectArgs } from "../runtime/values.js";

/** Samples across the widest void that is spanned. */
export const widestVoid = (): number => core().exports.widest_void();

export interface Spanned {
  /** Its holes are those that lie outside the terrain. It is the same object if there were no voids. */
  field: Heightfield;
  /** Counts of samples. */
  voids: number;
  outside: number;
}

const ENDLESS = { x0: -1, z0: -1, x1: 2 ** 30, z1: 2 ** 30 };

/** @param whole The terrain's samples, counted from the field's first. By default it goes on beyond every side. */
export function spanVoids(field: Heightfield, whole: Rect = ENDLESS): Spanned {
  const results = call("field_span_voids", [...fieldArgs(field), ...rectArgs(whole)]);
  const [voids, outside] = results.pair();
  if (voids === 0) return { field, voids, outside };
  const [heights, holes] = [results.array<Float32Array>(), results.array<Uint8Array>()];
  return { field: { ...field, heights, holes }, voids, outside };
}
