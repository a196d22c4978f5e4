/** What a map tiler's options mean for a Cesium globe. */
import { toDegrees } from "../../glue/pyramid/geography.js";
import { finite, refusal, refuse } from "../../glue/runtime/checks.js";
import type { Spot } from "../source/placement.js";
import type { MapTilerOptions } from "./types.js";

export const GLOBE_OPTIONS = ["heightOffset", "maxError"] as const;
export const GLOBE_TILE_SIZE = 128;
const TILE_SIZES = [64, 128, 256];
/** Metres. */
const [FINEST_ERROR, FARTHEST] = [0.001, 100_000];

export const isGlobe = ({ tileFormat }: MapTilerOptions): boolean => tileFormat === "quantized-mesh";

export function checkGlobeOptions(options: MapTilerOptions): void {
  const [foreign, reason] = isGlobe(options)
    ? [["encoding", "precision"] as const, "is for tiles that are images, and not for quantized meshes."]
    : [GLOBE_OPTIONS, "is only for the tile format quantized-mesh."];
  for (const name of foreign)
    if (options[name] !== undefined) throw refusal("invalid_argument", name, reason);
  if (!isGlobe(options)) return;
  const { minZoom = 0, tileSize = GLOBE_TILE_SIZE, maxError = FINEST_ERROR } = options;
  if (minZoom !== 0) refuse(minZoom, "minZoom", "0 for a globe, which Cesium draws from its roots");
  if (!TILE_SIZES.includes(tileSize))
    refuse(tileSize, "tileSize", `one of ${TILE_SIZES.join(", ")} for a globe`);
  if (finite(maxError, "maxError") < FINEST_ERROR || maxError > FARTHEST)
    refuse(maxError, "maxError", `from ${FINEST_ERROR} to ${FARTHEST} metres`);
  for (const name of ["heightOffset", "fill"] as const)
    if (Math.abs(finite(options[name] ?? 0, name)) > FARTHEST)
      refuse(options[name], name, `within ${FARTHEST} metres of 0`);
}

/** How many samples a root tile would have along its side, if all were as dense as at a spot. */
export function globeDensity({ density: [x, z], middle }: Spot): number {
  // Web Mercator stretches latitudes, and a globe's tiles do not.
  const [, latitude] = toDegrees(0, Math.min(Math.max(middle[1], 0), 1));
  return Math.max(x, z / Math.cos((latitude * Math.PI) / 180)) / 2;
}
