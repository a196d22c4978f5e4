/** What a folder of tiles shows of itself. */
import { system } from "../runtime/system.js";
import { toBounds } from "./geography.js";
import { DEEPEST_ZOOM, type Stated, type Store } from "./store.js";
import type { GeoBounds, PyramidInfo } from "./types.js";

/** In the order in which they are tried. The last is what MBTiles is unpacked with. */
export const METADATA_FILES = ["tiles.json", "tilejson.json", "metadata.json"];
/** gdal2tiles writes it beside TMS tiles. */
export const TMS_FILE = "tilemapresource.xml";
/** Tiles across a pyramid, at which they show its longitudes well. */
const ENOUGH_COLUMNS = 32;

/** What follows y in the names of a folder's z/x/y files, such as ".png"; undefined if it has none. */
export async function tileSuffix(folder: URL, depth = 0): Promise<string | undefined> {
  for (const name of (await system?.list(folder)) ?? []) {
    const suffix =
      depth === 2
        ? /^\d+((@\dx)?(\.(png|pngraw|webp|jpe?g))?)$/i.exec(name)?.[1]
        : /^\d+$/.test(name)
          ? await tileSuffix(new URL(`${name}/`, folder), depth + 1)
          : undefined;
    if (suffix !== undefined) return suffix;
  }
  return undefined;
}

/** Undefined if the zoom has no tiles. It leaves out the widest gap between columns, which may not be the date line. */
async function extentOf(
  list: NonNullable<Store["list"]>,
  zoom: number,
  signal: AbortSignal,
): Promise<GeoBounds | undefined> {
  const side = 2 ** zoom;
  const found = new Set<number>();
  let [north, south] = [side, 0];
  for await (const { x, y } of list(signal, zoom)) {
    found.add(x);
    [north, south] = [Math.min(north, y), Math.max(south, y + 1)];
  }
  const columns = [...found].sort((a, b) => a - b);
  if (columns.length === 0) return undefined;
  let [west, east] = [columns[0] as number, columns.at(-1) as number];
  for (const [i, x] of columns.entries()) {
    const before = (columns[i - 1] ?? Infinity) + side;
    if (before - x < east - west) [west, east] = [x, before];
  }
  return toBounds([west / side, north / side, (east + 1) / side, south / side]);
}

/**
 * TileJSON and archives can state no bounds that cross the date line, and so state all longitudes. This narrows those to
 * the tiles that there are, if they do cross it. It stops at the first zoom that is fine enough, so it lists few tiles.
 */
export async function acrossDateLine(
  list: NonNullable<Store["list"]>,
  { minZoom, maxZoom = DEEPEST_ZOOM, bounds }: PyramidInfo,
  signal: AbortSignal,
): Promise<GeoBounds> {
  let [west, , east] = bounds;
  if (east - west < 360 || bounds[3] - bounds[1] > 90) return bounds;
  for (let zoom = minZoom; zoom <= maxZoom; zoom++) {
    [west, , east] = (await extentOf(list, zoom, signal)) ?? [west, 0, east];
    const degrees = east > west ? east - west : east - west + 360;
    if ((degrees / 360) * 2 ** zoom >= ENOUGH_COLUMNS) break;
  }
  return west > east ? [west, bounds[1], east, bounds[3]] : bounds;
}

/** The zooms and bounds of the tiles that there are, from `minZoom` to `maxZoom`. */
export async function survey(
  list: NonNullable<Store["list"]>,
  { minZoom = 0, maxZoom = DEEPEST_ZOOM }: Stated,
  signal: AbortSignal,
): Promise<Stated> {
  let bounds, coverage;
  while (minZoom <= maxZoom && !(coverage = await extentOf(list, minZoom, signal))) minZoom++;
  while (minZoom <= maxZoom && !(bounds = await extentOf(list, maxZoom, signal))) maxZoom--;
  return bounds ? { minZoom, maxZoom, bounds, coverage } : {};
}
