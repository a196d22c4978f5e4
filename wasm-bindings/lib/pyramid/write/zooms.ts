/** Which zooms and tiles a terrain's pyramid has. */
import { TerraneError } from "../../error.js";
import { refuse } from "../../runtime/checks.js";
import type { Ground } from "./ground.js";
import type { Box, Placement } from "./placement.js";
import type { MapTile } from "../types.js";
import type { DemTileJson, MapTilerOptions } from "./types.js";
import { toDegrees } from "../geography.js";

const DEEPEST_ZOOM = 24;
/** Of a tile's side. Bounds that end on a tile's edge, but for rounding, do not take in the next one. */
const SLIVER = 1e-6;

type Zooms = readonly [min: number, max: number];

export function checkZoom(zoom: number, name: string): void {
  if (!Number.isInteger(zoom) || zoom < 0 || zoom > DEEPEST_ZOOM)
    refuse(zoom, name, `a whole number from 0 to ${DEEPEST_ZOOM}`);
}

/** The first zoom with at least so many tiles a side, give or take a rounding. */
function zoomWith(tiles: number): number {
  return Math.min(Math.max(Math.ceil(Math.log2(tiles) - 0.02) || 0, 0), DEEPEST_ZOOM);
}

function zoomsOf(placement: Placement, ground: Ground, tileSize: number, options: MapTilerOptions): Zooms {
  const density = Math.max(...placement.density);
  const lowest = zoomWith(density / ground.widestTile);
  const { minZoom = lowest, maxZoom = Math.max(zoomWith(density / tileSize), minZoom) } = options;
  if (Math.min(minZoom, maxZoom) < lowest) {
    const [name, zoom] = minZoom < lowest ? ["minZoom", minZoom] : ["maxZoom", maxZoom];
    const reason = "below which one tile needs too many of the descriptor's chunks";
    throw new TerraneError("out_of_range", `${name} must be at least ${lowest}, ${reason}, but is ${zoom}.`);
  }
  if (minZoom > maxZoom) refuse(minZoom, "minZoom", `at most the highest zoom, ${maxZoom}`);
  return [minZoom, maxZoom];
}

export function tileJsonOf(placement: Placement, ground: Ground, options: MapTilerOptions): DemTileJson {
  const { name, attribution, encoding, tileSize = 512 } = options;
  const [minzoom, maxzoom] = zoomsOf(placement, ground, tileSize, options);
  const [left, top, right, bottom] = placement.box;
  const turn = Math.floor(left + SLIVER ** 2);
  const crosses = right - turn > 1 + SLIVER ** 2;
  const rounded = (degrees: number): number => Math.round(degrees * 1e9) / 1e9 + 0;
  const [west, north] = toDegrees(crosses ? 0 : left - turn, top);
  const [east, south] = toDegrees(crosses ? 1 : right - turn, bottom);
  const [lon, lat] = toDegrees(((left + right) / 2 + 1) % 1, (top + bottom) / 2);
  const whole = zoomWith(1 / Math.max(right - left, bottom - top));
  return {
    tilejson: "3.0.0",
    ...(name !== undefined && { name }),
    ...(attribution !== undefined && { attribution }),
    tiles: ["{z}/{x}/{y}.png"],
    scheme: "xyz",
    encoding: encoding === "terrarium" ? encoding : "mapbox",
    tileSize,
    minzoom,
    maxzoom,
    bounds: [rounded(west), rounded(south), rounded(east), rounded(north)],
    center: [rounded(lon), rounded(lat), Math.min(Math.max(whole, minzoom), maxzoom)],
  };
}

/** The first tile and how many there are, between two lines of the square. */
function span(from: number, to: number, z: number): [first: number, count: number] {
  const first = Math.floor(from * 2 ** z + SLIVER);
  return [first, Math.min(Math.max(Math.ceil(to * 2 ** z - SLIVER) - first, 1), 2 ** z)];
}

export function countTiles([left, top, right, bottom]: Box, [min, max]: Zooms): number {
  let count = 0;
  for (let z = min; z <= max; z++) count += span(left, right, z)[1] * span(top, bottom, z)[1];
  return count;
}

export function tilesIn([left, top, right, bottom]: Box, [min, max]: Zooms): MapTile[] {
  const tiles: MapTile[] = [];
  for (let z = min; z <= max; z++) {
    const [[x, columns], [y, rows]] = [span(left, right, z), span(top, bottom, z)];
    for (let i = 0; i < columns * rows; i++)
      tiles.push({ z, x: (x + (i % columns) + 2 ** z) % 2 ** z, y: y + Math.floor(i / columns) });
  }
  return tiles;
}
