import type { SurfaceRules } from "../mesh/surface-types.js";

/** Where a tool may work, or ground cover grow. All that is stated must hold. */
export interface EditRules extends SurfaceRules {
  /** The lowest ground, in metres. */
  heightMin?: number;
  /** The highest ground, in metres. */
  heightMax?: number;
  /** The gentlest slope. As in a surface's bands, it is 1 − normal.y: 0.13 is 30°, 0.29 is 45°. */
  slopeMin?: number;
  /** The steepest slope, likewise. */
  slopeMax?: number;
  /** Names or indices of the biomes to work in. */
  biomes?: readonly (string | number)[];
  /** Whether the ground lies under the sea or other water. Default: `"dry"` for `scatter` and cover, else `"any"`. */
  ground?: "any" | "dry" | "wet";
}
