/** Which zooms and tiles a terrain's pyramid has. */
import { ancestorOf, labelOf } from "../../glue/pyramid/address.js";
import { toDegrees } from "../../glue/pyramid/geography.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import { refusal, refuse } from "../../glue/runtime/checks.js";
import type { HeightSource } from "../source/heights.js";
import type { Box, Placement, Spot } from "../source/placement.js";
import { shared, SLIVER, spansOf, spanUnder, type Region, type Span } from "./cover.js";
import type { FormatSettings, TileFormat } from "./format.js";
import { GLOBE_TILE_SIZE, globeDensity, isGlobe } from "./globe-options.js";
import { precisionOf } from "./rgb-format.js";
import type { DemTileJson, MapTilerOptions } from "./types.js";

export const TILE_SIZES = [64, 128, 256, 512, 1024];
const DEEPEST_ZOOM = 24;
/** Towards a pole, or a projection's limits, cells may shrink without end. They ask for at most one more zoom than the middle. */
const MOST_DENSER = 2;
export const COARSEST_PRECISION = 1000;

type Zooms = readonly [min: number, max: number];

export function checkZoom(zoom: number, name: string): void {
  if (!Number.isInteger(zoom) || zoom < 0 || zoom > DEEPEST_ZOOM)
    refuse(zoom, name, `a whole number from 0 to ${DEEPEST_ZOOM}`);
}

/** The first zoom with at least so many tiles a side, give or take a rounding. */
export function zoomWith(tiles: number): number {
  return Math.min(Math.max(Math.ceil(Math.log2(tiles) - 0.02) || 0, 0), DEEPEST_ZOOM);
}

const densityOf = (spot: Spot, options: MapTilerOptions): number =>
  isGlobe(options) ? globeDensity(spot) : Math.max(...spot.density);

/** For each of a terrain's grids, where its cells are smallest on the map. That changes with the latitude. */
export function densitiesOf(source: HeightSource, options: MapTilerOptions): Map<Placement, number> {
  const densest = (placement: Placement): number => {
    const middle = densityOf(placement, options);
    const rim = placement.rim.map((spot) => densityOf(spot, options)).filter(Number.isFinite);
    return Math.min(Math.max(middle, ...rim), MOST_DENSER * middle);
  };
  const grids = new Set(source.footprints.map(({ placement }) => placement));
  return new Map([...grids].map((placement) => [placement, densest(placement)]));
}

function zoomsOf(
  placement: Placement,
  source: HeightSource,
  tileSize: number,
  options: MapTilerOptions,
): Zooms {
  const density = Math.max(...densitiesOf(source, options).values());
  const lowest = zoomWith(densityOf(placement, options) / source.widestTile);
  const minZoom = isGlobe(options) ? lowest : (options.minZoom ?? lowest);
  const { maxZoom = Math.max(zoomWith(density / tileSize), minZoom) } = options;
  if (Math.min(minZoom, maxZoom) < lowest) {
    const [name, zoom] = minZoom < lowest ? ["minZoom", minZoom] : ["maxZoom", maxZoom];
    const reason = "below which one tile needs too many of the terrain's files";
    throw refusal("out_of_range", name, `must be at least ${lowest}, ${reason}, but is ${zoom}.`);
  }
  if (minZoom > maxZoom) refuse(minZoom, "minZoom", `at most the highest zoom, ${maxZoom}`);
  // Only the deepest zoom of a globe is drawn from the terrain.
  return [isGlobe(options) ? 0 : minZoom, maxZoom];
}

function tileJsonOf(placement: Placement, source: HeightSource, options: MapTilerOptions): DemTileJson {
  const { inherited = {} } = source;
  const { name = inherited.name, attribution = inherited.attribution, encoding } = options;
  const usual = isGlobe(options) ? GLOBE_TILE_SIZE : TILE_SIZES.find((size) => size === inherited.tileSize);
  const tileSize = options.tileSize ?? usual ?? 512;
  const [minzoom, maxzoom] = zoomsOf(placement, source, tileSize, options);
  const [left, top, right, bottom] = source.box;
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
    tiles: [`{z}/{x}/{y}.${isGlobe(options) ? "terrain" : (options.tileFormat ?? "png")}`],
    scheme: "xyz",
    encoding: encoding === "terrarium" ? encoding : "mapbox",
    tileSize,
    minzoom,
    maxzoom,
    bounds: [rounded(west), rounded(south), rounded(east), rounded(north)],
    center: [rounded(lon), rounded(lat), Math.min(Math.max(whole, minzoom), maxzoom)],
  };
}

/** Heights that were rounded before stay so. A second rounding adds to that, unless its steps lie on the first one's. */
function statedPrecision(
  { inherited }: HeightSource,
  own: number[] | undefined,
  tileJson: DemTileJson,
): number[] | undefined {
  const stepUnder = inherited?.stepUnder;
  if (!stepUnder) return own;
  return (own ?? precisionOf(0, tileJson)).map((step, z) => {
    const before = stepUnder(z, tileJson.tileSize) ?? 0;
    const isKept = Math.abs(before / step - Math.round(before / step)) < 1e-6;
    return Math.min(isKept ? Math.max(before, step) : before + step, COARSEST_PRECISION);
  });
}

export function settingsOf(source: HeightSource, options: MapTilerOptions): FormatSettings {
  const { tileFormat = "png", fill = 0, heightOffset, maxError } = options;
  const tileJson = tileJsonOf(source.placement, source, options);
  if (isGlobe(options)) return { tileFormat, tileJson, fill, heightOffset, maxError };
  const precision = options.precision === undefined ? undefined : precisionOf(options.precision, tileJson);
  const stated = statedPrecision(source, precision, tileJson);
  if (stated) tileJson.precision = stated;
  return { tileFormat, tileJson, fill, precision };
}

/** Some ground, and the deepest zoom that it gets. */
export type Area = [box: Box, depth: number];

/**
 * The tiles that some areas touch, within a terrain's bounds.
 * @param followsStored Whether a sparse pyramid keeps to the tiles that it has at each zoom.
 */
export function regionsOf(
  areas: Area[],
  source: HeightSource,
  format: TileFormat,
  { minzoom, maxzoom, tileSize }: DemTileJson,
  followsStored: boolean,
): Region[] {
  const spansIn = (box: Box, depth = maxzoom): Span[] =>
    spansOf(format.place(box, depth), maxzoom, format.roots);
  const bounds = spansIn(source.box);
  const within = (spans: Span[], first: number, last: number, limits = bounds): Region[] =>
    spans.flatMap((span) => limits.flatMap((all) => shared(span, all))).map((span) => [...span, first, last]);
  if (!followsStored)
    return areas.flatMap(([box, depth]) =>
      within(spansIn(box, depth), minzoom, depth, spansIn(source.box, depth)),
    );
  // Zooms that are drawn from the same stored tiles share their regions.
  const runs: { stored: MapTile[] | undefined; first: number; last: number }[] = [];
  for (let z = minzoom; z <= maxzoom; z++) {
    const [stored, run] = [source.tilesUnder?.(z, tileSize), runs.at(-1)];
    if (run && run.stored === stored) run.last = z;
    else runs.push({ stored, first: z, last: z });
  }
  return runs.flatMap(({ stored, first, last }) => {
    const squares = stored?.map((tile) => (tile.z > last ? ancestorOf(tile, last) : tile));
    const distinct = squares && [...new Map(squares.map((tile) => [labelOf(tile), tile])).values()];
    return within(distinct?.map((tile) => spanUnder(tile, maxzoom)) ?? bounds, first, last);
  });
}
