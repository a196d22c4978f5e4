/** Reads a terrain of any format from any location. */
import type { TerrainAsset } from "../../glue/asset/types.js";
import { importArgs, type BuildOptions, type ReadHeightmapOptions } from "../../glue/image/options.js";
import { isArchive } from "../../glue/image/read.js";
import { unpackTerrain } from "../../glue/pack/container.js";
import { terrainFromJson } from "../../glue/pack/json.js";
import { abortable } from "../../glue/runtime/abort.js";
import { callback, integer, knownOptions } from "../../glue/runtime/checks.js";
import { locating, TerraneError } from "../../glue/runtime/error.js";
import type { Heightfield, Rect } from "../../glue/runtime/types.js";
import { checkPoolOptions } from "../workers/pool.js";
import { reachOf, search, type TerrainLocation } from "./find.js";
import { COMMON_OPTIONS, FORMATS, type Format } from "./formats.js";
import { Found, reached, type FoundTerrain } from "./found.js";
import { loadHeightfield, type StitchOptions } from "./grid/stitch.js";
import { readHeights } from "./heightmap.js";
import { loadPyramid, type PyramidStitchOptions } from "./pyramid/stitch.js";

/**
 * Options of `readTerrain`: those of `readHeightmap`, which override a file and its sidecars, of `loadHeightfield` and of
 * `loadPyramid`. One that is not for the format found is refused.
 */
export interface ReadTerrainOptions
  extends ReadHeightmapOptions, BuildOptions, StitchOptions, PyramidStitchOptions {
  /** TIFF, BIL and the images that are not PNG or WebP: the band that holds the heights, from 1. Needed only where there are several. */
  band?: number;
  /** A world: its samples to read, or `[x0, z0, x1, z1]` in world metres, as for a world's `read`. Default: all of it. */
  rect?: Rect | readonly [x0: number, z0: number, x1: number, z1: number];
  /** A world: the level to read. Default: 0, or the lowest that keeps within `maxResolution`. */
  level?: number;
}

const ALL_OPTIONS = [
  ...new Set([
    ...COMMON_OPTIONS,
    ...Object.values(FORMATS).flatMap(({ options }): readonly string[] => options),
  ]),
];

/** Those of some options that are for a terrain's format. */
export function optionsFor<Options extends object>(
  { options }: Pick<FoundTerrain, "options">,
  given: Options,
): Partial<Options> {
  return Object.fromEntries(
    Object.entries(given).filter(([name]) => options.includes(name)),
  ) as Partial<Options>;
}

function refuseOthers({ readAs, options }: Found, given: ReadTerrainOptions): void {
  const taken = [...options, ...COMMON_OPTIONS];
  const [option] =
    Object.entries(given).find(([name, value]) => value !== undefined && !taken.includes(name)) ?? [];
  if (option === undefined) return;
  const { noun, kind } = FORMATS[readAs];
  const why = ["asset", "descriptor", "world"].includes(kind) ? ", which states its own range and size" : "";
  const [taker, ...others] = Object.values<Format>(FORMATS).filter((format) =>
    format.options.includes(option),
  );
  const reason =
    others.length === 0
      ? `is only for ${String(taker?.noun)}, and not for ${noun}.`
      : `is not for ${noun}${why}.`;
  throw new TerraneError("invalid_argument", reason, { option });
}

/** Where its tiles are looked for. */
export function tilesAt(found: Found): URL {
  if (found.url) return found.url;
  throw new TerraneError(
    "invalid_argument",
    `A ${found.kind}'s tiles lie beside it, so give its URL or path.`,
  );
}

export async function readAsset(found: Found): Promise<TerrainAsset> {
  const bytes = await found.bytes();
  return locating(
    () => (found.readAs === "json" ? terrainFromJson : unpackTerrain)(bytes),
    () => ({ file: found.name }),
  );
}

async function read(found: Found, options: ReadTerrainOptions): Promise<Heightfield | TerrainAsset> {
  refuseOthers(found, options);
  const { name, signal, workers, createWorker, onNote, onProgress } = options;
  const { format = found.hints.format, width = found.hints.width } = options;
  const own = { ...optionsFor(found, { ...options, format, width }), onNote };
  if (found.kind === "asset") return readAsset(found);
  if (found.kind === "world") return (await import("./world/stored.js")).readWorld(found, options);
  if (found.kind === "heightmap")
    return readHeights(found, { ...own, name: found.zip ? undefined : name }, { workers, createWorker });
  const tiled = { ...own, fetch: found.fetch, signal, workers, createWorker, onProgress };
  if (found.kind === "descriptor") return loadHeightfield(tilesAt(found), tiled);
  return loadPyramid(isArchive(found.file.start) ? (found.url ?? found.file.start) : tilesAt(found), tiled);
}

/**
 * Reads an asset, a heightmap of any format with its sidecars, a tiled build, a world, a descriptor's tiles or a pyramid's. It
 * knows every EPSG code, and allows for a projection's scale. It calls `init()` if that has not been done.
 */
export async function readTerrain(
  location: TerrainLocation | FoundTerrain,
  options: ReadTerrainOptions = {},
): Promise<Heightfield | TerrainAsset> {
  const { band, onProgress } = knownOptions(options, ALL_OPTIONS as (keyof ReadTerrainOptions)[]);
  const reach = reachOf(options);
  importArgs(options);
  checkPoolOptions(options);
  if (band !== undefined) integer(band, "band");
  if (onProgress !== undefined) callback(onProgress, "onProgress");
  const found =
    location instanceof Found
      ? reached(location, reach)
      : await search(location as TerrainLocation, reach, options);
  return abortable(read(found, options), reach.signal);
}
