/** How deep each of a terrain's sheets is tiled. */
import type { Footprint, HeightSource } from "../source/heights.js";
import type { FormatSettings } from "./format.js";
import { isGlobe } from "./globe-options.js";
import { densitiesOf, zoomWith, type Area } from "./zooms.js";

export type DepthOf = (sheet: Footprint) => number;

/** A grid that is at least this share as dense as the finest goes as deep as that one. */
const NEARLY_AS_DENSE = 2 / 3;
/** MapLibre looks no further up than this for a tile to stand in for a missing one. */
const MOST_OVERZOOM = 10;

/** A coarser sheet ends at the zoom that it would have alone, or as far past that as the finest does. */
export function ownDepths(source: HeightSource, { tileJson, tileFormat }: FormatSettings): DepthOf {
  const { minzoom, maxzoom, tileSize } = tileJson;
  const densities = densitiesOf(source, { tileFormat });
  const finest = Math.max(...densities.values());
  const extra = Math.max(maxzoom - zoomWith(finest / tileSize), 0);
  const shallowest = Math.max(minzoom, isGlobe({ tileFormat }) ? 0 : maxzoom - MOST_OVERZOOM);
  return ({ placement }) => {
    const density = densities.get(placement) ?? finest;
    if (density >= NEARLY_AS_DENSE * finest) return maxzoom;
    return Math.min(Math.max(zoomWith(density / tileSize) + extra, shallowest), maxzoom);
  };
}

/** All that sheets can give heights to. A void between them has no detail, so it goes only as deep as the next coarser sheets. */
export function areasOf(sheets: readonly Footprint[], depthOf: DepthOf): Area[] {
  const depths = [...new Set(sheets.map(depthOf))].sort((a, b) => b - a);
  return sheets.flatMap((sheet): Area[] => {
    const depth = depthOf(sheet);
    const next = depths.find((each) => each < depth);
    if (next === undefined) return [[sheet.box, depth]];
    return [
      [sheet.blended, depth],
      [sheet.box, next],
    ];
  });
}
