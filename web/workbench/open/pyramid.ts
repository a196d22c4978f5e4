/** Tells pyramids from other terrains, and describes a folder of tiles that has been dropped. */
import { detectFormat, type PyramidOptions, type ReadHeightmapOptions } from "terrane";
import type { LocalFiles } from "./local-files.js";
import { unescaped, type Source } from "./source.js";

const TILE = /^(.*\/|)(\d{1,2})\/(\d+)\/(\d+)((?:@\dx)?\.(?:png|webp))$/i;
/** Bytes in which TileJSON names its tiles. */
const HEAD = 65536;

/** Without reading it: an archive may be larger than memory, and a template is no file. */
export function isNamedAsPyramid({ name, url }: Source): boolean {
  return /\.pmtiles$/i.test(name) || /\{(z|x|-?y)\}/.test(unescaped(url));
}

export function startsAsPyramid(bytes: ArrayBuffer): boolean {
  const format = detectFormat(bytes.slice(0, HEAD));
  return format === "tilejson" || format === "pmtiles";
}

/** Of the import options, those that a pyramid has a use for. */
export function pyramidOptions(given: ReadHeightmapOptions & PyramidOptions): PyramidOptions {
  const { format, scheme, min, max, nodata, minZoom, maxZoom, bounds } = given;
  const named = format === "terrain-rgb" || format === "terrarium" ? format : undefined;
  const encoding = given.encoding ?? (format === "png" ? "png16" : named);
  return { encoding, scheme, min, max, nodata, minZoom, maxZoom, bounds };
}

function toDegrees(x: number, y: number, side: number): number[] {
  return [(360 * x) / side - 180, (Math.atan(Math.sinh(Math.PI * (1 - (2 * y) / side))) * 180) / Math.PI];
}

function parsed(text: string): { scheme?: unknown } | null {
  try {
    return JSON.parse(text) as object | null;
  } catch {
    return null;
  }
}

/**
 * Gives a folder of z/x/y files TileJSON that leads to them, and its path; undefined if it is no such folder. Any that it
 * has keeps its other keys, as it may name the server that the tiles are meant for.
 */
export async function describeTiles(files: LocalFiles): Promise<string | undefined> {
  const matches = [...files.keys()].map((path) => TILE.exec(path)).filter((match) => match !== null);
  const [, folder = "", , , , suffix = ""] = matches[0] ?? [];
  const tiles = matches
    .filter((match) => match[1] === folder && match[5] === suffix)
    .map(([, , z, x, y]) => ({ z: Number(z), x: Number(x), y: Number(y) }));
  if (tiles.length < 2) return undefined;
  const path = `${folder}tiles.json`;
  const own = files.has(path) ? path : `${folder}metadata.json`;
  const stated = parsed((await (await files.get(own)?.())?.text()) ?? "{}");
  // The library reads more encodings, and names what is wrong.
  if (!stated) return own;
  const scheme = stated.scheme ?? (files.has(`${folder}tilemapresource.xml`) ? "tms" : "xyz");
  const rangeOf = (values: number[]): [number, number] => [
    values.reduce((a, b) => Math.min(a, b)),
    values.reduce((a, b) => Math.max(a, b)),
  ];
  const [minzoom, maxzoom] = rangeOf(tiles.map(({ z }) => z));
  const [deepest, side] = [tiles.filter(({ z }) => z === maxzoom), 2 ** maxzoom];
  const [west, east] = rangeOf(deepest.map(({ x }) => x));
  const [north, south] = rangeOf(deepest.map(({ y }) => (scheme === "tms" ? side - 1 - y : y)));
  const bounds = [...toDegrees(west, south + 1, side), ...toDegrees(east + 1, north, side)];
  const name = folder.split("/").at(-2);
  const tileJson = JSON.stringify({
    ...{ tilejson: "3.0.0", name, scheme, minzoom, maxzoom, bounds },
    ...stated,
    tiles: [`{z}/{x}/{y}${suffix}`],
  });
  files.set(path, () => Promise.resolve(new File([tileJson], "tiles.json")));
  return path;
}
