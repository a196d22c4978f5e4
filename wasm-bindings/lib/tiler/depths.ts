/** How deep each of a terrain's sheets is tiled. */
import type { Footprint, HeightSource } from "../source/heights.js";
import type { FormatSettings, TileFormat } from "./format.js";
import { isGlobe } from "./globe-options.js";
import type { MapTilerOptions } from "./types.js";
import { densityOf, zoomWith, type Area } from "./zooms.js";

type DepthOf = (sheet: Footprint) => number;

/** A grid that is at least this share as dense as the finest goes as deep as that one. */
const NEARLY_AS_DENSE = 2 / 3;
/** MapLibre looks no further up than this for a tile to stand in for a missing one. */
const MOST_OVERZOOM = 10;
/** Every viewer can show a pyramid of one depth. Coarser sheets may cover so many tiles, or times the others' area, for that. */
const CHEAP = { tiles: 1000, times: 3 };

/** A coarser sheet ends at the zoom that it would have alone, or as far past that as the finest does. */
function ownDepths(source: HeightSource, { tileJson, tileFormat }: FormatSettings): DepthOf {
  const { minzoom, maxzoom, tileSize } = tileJson;
  const finest = densityOf(source.placement, { tileFormat });
  const extra = Math.max(maxzoom - zoomWith(finest / tileSize), 0);
  const shallowest = Math.max(minzoom, isGlobe({ tileFormat }) ? 0 : maxzoom - MOST_OVERZOOM);
  return ({ placement }) => {
    const density = densityOf(placement, { tileFormat });
    if (density >= NEARLY_AS_DENSE * finest) return maxzoom;
    return Math.min(Math.max(zoomWith(density / tileSize) + extra, shallowest), maxzoom);
  };
}

export function depthsOf(
  source: HeightSource,
  settings: FormatSettings,
  format: TileFormat,
  coarseSheets: MapTilerOptions["coarseSheets"] = "auto",
): DepthOf {
  const [depthOf, { maxzoom }] = [ownDepths(source, settings), settings.tileJson];
  const tiles = { fine: 0, coarse: 0 };
  for (const sheet of source.footprints) {
    const [left, top, right, bottom] = format.place(sheet.ground, maxzoom);
    tiles[depthOf(sheet) === maxzoom ? "fine" : "coarse"] += (right - left) * (bottom - top) * 4 ** maxzoom;
  }
  const isCheap = tiles.coarse <= Math.max(CHEAP.tiles, CHEAP.times * tiles.fine);
  return coarseSheets === "deep" || (coarseSheets === "auto" && isCheap) ? () => maxzoom : depthOf;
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
