/** The zooms and bounds of a pyramid that states none, told from its listing and from a few of its tiles. */
import { ancestorOf, labelOf } from "../../../glue/pyramid/address.js";
import { toBounds, type MapRect } from "../../../glue/pyramid/geography.js";
import type { GeoBounds, MapTile } from "../../../glue/pyramid/types.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import { ALL_LAND, landIn, type Land } from "./land.js";
import { DEEPEST_ZOOM, type Stated, type Store } from "./store.js";
import { TileRuns } from "./tile-runs.js";
import type { PyramidInfo } from "./types.js";

type Lister = NonNullable<Store["list"]>;

/** Tiles across a pyramid, at which they show its longitudes well. */
const ENOUGH_COLUMNS = 32;
/** The most tiles of one zoom, or along one side of it, that are decoded. */
const MOST_DECODED = 16;
/** Above it, ground that crosses the date line lies at both sides of one tile, or of two neighbours. */
const LOWEST_DECODED_ZOOM = 2;
/** Pixels by which a tiler's filter may spread the ground. */
const BLUR = 4;

async function tilesAt(list: Lister, zoom: number, signal: AbortSignal, most = Infinity): Promise<TileRuns> {
  const tiles = new TileRuns(zoom);
  for await (const tile of list(signal, zoom)) {
    tiles.add(tile);
    if (tiles.count === most) break;
  }
  return tiles;
}

/** It leaves out the widest gap between columns, which may not be the date line. */
function extentOf({ zoom, columns, north, south }: TileRuns): MapRect {
  const side = 2 ** zoom;
  let [west, east] = [columns[0] as number, columns.at(-1) as number];
  for (const [i, x] of columns.entries()) {
    const before = (columns[i - 1] ?? Infinity) + side;
    if (before - x < east - west) [west, east] = [x, before];
  }
  return [west / side, north / side, (east + 1) / side, south / side];
}

/**
 * TileJSON and archives can state no bounds that cross the date line, and so state all longitudes. This narrows those to
 * the tiles that there are, if they do cross it. It stops at the first zoom that is fine enough, so it lists few tiles.
 */
export async function acrossDateLine(
  list: Lister,
  { minZoom, maxZoom = DEEPEST_ZOOM, bounds }: PyramidInfo,
  signal: AbortSignal,
): Promise<GeoBounds> {
  let [west, , east] = bounds;
  if (east - west < 360 || bounds[3] - bounds[1] > 90) return bounds;
  for (let zoom = minZoom; zoom <= maxZoom; zoom++) {
    const tiles = await tilesAt(list, zoom, signal);
    if (tiles.count > 0) [west, , east] = toBounds(extentOf(tiles));
    const degrees = east > west ? east - west : east - west + 360;
    if ((degrees / 360) * 2 ** zoom >= ENOUGH_COLUMNS) break;
  }
  return west > east ? [west, bounds[1], east, bounds[3]] : bounds;
}

type LandReader = (tile: MapTile) => Promise<Land | undefined>;

/** The lowest level that has ground with no deeper tile under it; failing that, the deepest. */
async function baseOf(levels: readonly TileRuns[], landOf: LandReader): Promise<TileRuns> {
  for (const [i, level] of levels.entries()) {
    const refined = new TileRuns(level.zoom);
    for (const tile of levels[i + 1] ?? []) refined.add(ancestorOf(tile, level.zoom));
    if (refined.count === 0) break;
    const leaves = level.first(MOST_DECODED + 1, (tile) => !refined.has(tile));
    if (leaves.length > MOST_DECODED) return level;
    for (const leaf of leaves) if (await landOf(leaf)) return level;
  }
  return levels.at(-1) as TileRuns;
}

/** A part of a tile in map points, on the turn round the world that is nearest to `near`. */
function placed({ z, x, y }: MapTile, [left, top, right, bottom]: MapRect, near: MapRect): MapRect {
  const side = 2 ** z;
  const column = x + side * Math.round((near[0] + near[2]) / 2 - (x + 0.5) / side);
  return [(column + left) / side, (y + top) / side, (column + right) / side, (y + bottom) / side];
}

/** `rect`, with each side moved out to that of `other` if that lies more than `margin` beyond it. */
function widened(rect: MapRect, other: MapRect, margin: number): MapRect {
  return rect.map((edge, i) => {
    const beyond = other[i] as number;
    return (i < 2 ? edge - beyond : beyond - edge) > margin ? beyond : edge;
  }) as MapRect;
}

const sidesMoved = (from: MapRect, to: MapRect): number => from.filter((edge, i) => edge !== to[i]).length;

async function withLandOf(tiles: TileRuns, start: MapRect, landOf: LandReader): Promise<MapRect> {
  let rect = start;
  for (const tile of tiles) {
    const reachesOut = sidesMoved(rect, widened(rect, placed(tile, [0, 0, 1, 1], start), 0)) > 0;
    const land = reachesOut ? await landOf(tile) : undefined;
    if (land) rect = widened(rect, placed(tile, land.rect, start), (BLUR * land.pixel) / 2 ** tiles.zoom);
  }
  return rect;
}

/** A level's box, without the fill that the tiles along its sides have round their ground. */
async function withoutFill(tiles: TileRuns, box: MapRect, landOf: LandReader): Promise<MapRect> {
  const rect: MapRect = [...box];
  for (const [i, edge] of box.entries()) {
    const outermost = tiles.first(MOST_DECODED + 1, (tile) => placed(tile, [0, 0, 1, 1], box)[i] === edge);
    let margin = Infinity;
    for (const tile of outermost.length <= MOST_DECODED ? outermost : []) {
      const land = margin > 0 ? await landOf(tile) : undefined;
      if (land) margin = Math.min(margin, i < 2 ? (land.rect[i] as number) : 1 - (land.rect[i] as number));
    }
    if (margin < Infinity) rect[i] = edge + (i < 2 ? margin : -margin) / 2 ** tiles.zoom;
  }
  return rect;
}

/**
 * The box of the base level, and the ground that lower zooms have beyond it. That counts only if the lowest of them shows
 * where it ends: in a download of one place from a map of the world, they are full of other places.
 */
async function groundOf(levels: readonly TileRuns[], landOf: LandReader): Promise<MapRect> {
  const base = await baseOf(levels, landOf);
  const extent = extentOf(base);
  let box = await withoutFill(base, extent, landOf);
  // What looks like fill may have ground under it at a deeper zoom.
  for (const level of levels.filter(({ zoom }) => zoom > base.zoom))
    box = await withLandOf(level, box, landOf);
  const lower = levels.filter(
    ({ zoom, count }) => zoom < base.zoom && zoom >= LOWEST_DECODED_ZOOM && count <= MOST_DECODED,
  );
  const [lowest] = lower;
  if (!lowest) return box;
  const reach = await withLandOf(lowest, box, landOf);
  const covered = [...lowest].reduce((all, tile) => widened(all, placed(tile, [0, 0, 1, 1], box), 0), reach);
  // One side of the ground may lie on a tile's edge by chance, as at the equator.
  if (sidesMoved(reach, covered) < 3) return box;
  let rect = box;
  for (const level of lower.reverse()) rect = await withLandOf(level, rect, landOf);
  return rect;
}

/**
 * The zooms of the tiles that there are, from `minZoom` to `maxZoom`, and their bounds unless those are known.
 * @param read Without it, every tile counts as all ground.
 */
export async function survey(
  list: Lister,
  read: Store["read"] | undefined,
  known: Stated,
  signal: AbortSignal,
): Promise<Stated> {
  const levels: TileRuns[] = [];
  for (let zoom = known.minZoom ?? 0; zoom <= (known.maxZoom ?? DEEPEST_ZOOM); zoom++) {
    // Where the bounds are known, one tile says all that is needed of its zoom.
    const tiles = await tilesAt(list, zoom, signal, known.bounds ? 1 : Infinity);
    if (tiles.count > 0) levels.push(tiles);
  }
  const [lowest, deepest] = [levels[0], levels.at(-1)];
  if (!lowest || !deepest) return {};
  const zooms = { minZoom: lowest.zoom, maxZoom: deepest.zoom };
  if (known.bounds) return zooms;
  const readLand: LandReader = async (tile) => {
    const bytes = await read?.(tile, signal).catch((error: unknown) => {
      if (!(error instanceof TerraneError) || error.code === "aborted") throw error;
      return null;
    });
    return bytes ? landIn(bytes, known) : ALL_LAND;
  };
  const lands = new Map<string, Land | undefined>();
  const landOf: LandReader = async (tile) => {
    const label = labelOf(tile);
    if (!lands.has(label)) lands.set(label, await readLand(tile));
    return lands.get(label);
  };
  const coverage = toBounds(extentOf(lowest));
  return { ...zooms, bounds: toBounds(await groundOf(levels, landOf)), coverage };
}
