/** What the ground is painted with at a point. */
import type { Surface } from "../mesh/surface-types.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import { call } from "../runtime/call.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs } from "../runtime/values.js";

/** One of a surface's layers, and how much of the ground it covers at a point. */
export interface SurfaceShare {
  name: string;
  /** Above 0. Those at one point sum to 1. */
  weight: number;
}

/** Heaviest first. `x` and `z` count the field's samples. */
export function sharesAt(field: Heightfield, surface: Surface, x: number, z: number): SurfaceShare[] {
  const results = call("surface_shares", [...fieldArgs(field), ...surfaceArgs(surface), x, z]);
  return surface.layers
    .map(({ name }) => ({ name, weight: results.number() }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}
