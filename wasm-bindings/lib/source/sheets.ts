/** Anything as sheets: rasters, and also heightfields, descriptors, pyramids and worlds. */
import { measureHeightfield } from "../../glue/field.js";
import { EQUATOR, middleOf, toMapRect, type Pair } from "../../glue/pyramid/geography.js";
import { LocalMercator } from "../../glue/pyramid/local-mercator.js";
import { isBytes, knownOptions } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { overlapOf, shifted } from "../../glue/runtime/rects.js";
import type { Geo, Heightfield, Rect } from "../../glue/runtime/types.js";
import { reachOf, search, type TerrainLocation } from "../open/find.js";
import { HEIGHTMAP_OPTIONS } from "../open/formats.js";
import type { Found } from "../open/found.js";
import { TileSource } from "../open/grid/source.js";
import { deepestZoom, openCache, type Opened } from "../open/pyramid/lookup.js";
import { Lattice } from "../open/pyramid/stitch.js";
import { tilesAt, type ReadTerrainOptions } from "../open/read.js";
import { openSheets } from "../open/sheet/open.js";
import type { Reading } from "../open/sheet/types.js";
import type { Pool } from "../workers/pool.js";
import { ChunkHeights } from "./chunks.js";
import type { SourceSheet } from "./lattice.js";
import { bothAxes, grown, wholeOf } from "./rects.js";
import { KEPT_TILES } from "./retile.js";
import { rasterOf, type Stitched } from "./stitched.js";
import type { OpenSourceOptions } from "./types.js";
import { WindowReader } from "./window.js";
import { blank } from "./windows.js";
import { openStored, worldSheet } from "./world-sheet.js";

export interface Sheets {
  /** In the order in which they were given. One whose `version` is empty cannot tell when it changes. */
  list: SourceSheet[];
  /** Those that were opened for them, on disk or on a server. */
  files: URL[];
  /** Workers that a descriptor, a pyramid or a world has started, and will stop. */
  pool?: Pool;
  dispose(): void;
}

export function isLocation(given: Heightfield | TerrainLocation): given is TerrainLocation {
  return (
    typeof given === "string" ||
    isBytes(given) ||
    [URL, Blob, Map].some((kind) => given instanceof kind) ||
    Array.isArray(given)
  );
}

async function metresOf(stitched: Stitched | undefined, rect: Rect, reading: Reading): Promise<Float32Array> {
  const window = stitched && shifted(rect, -stitched.corner[0], -stitched.corner[1]);
  return ((window && (await rasterOf(stitched.field, NaN).take(0, window, reading))) ?? blank(rect)).metres;
}

function sheetOf(
  name: string,
  cells: Pair,
  size: Pair,
  rest: Pick<SourceSheet, "read"> & Partial<SourceSheet>,
): SourceSheet {
  const level = { resolution: cells[0] + 1, resolutionZ: cells[1] + 1 };
  return { name, version: "", bytes: 0, ...level, size: size[0], sizeZ: size[1], levels: [level], ...rest };
}

function fieldSheet(field: Heightfield): SourceSheet {
  // This refuses what is no heightfield.
  measureHeightfield(field);
  const { size, sizeZ = size, geo, origin } = field;
  const read: SourceSheet["read"] = (_, rect, reading) => metresOf({ field, corner: [0, 0] }, rect, reading);
  return sheetOf("", rasterOf(field, NaN).cells, [size, sizeZ], { geo, origin, read });
}

async function descriptorSheets(found: Found, options: OpenSourceOptions): Promise<Sheets> {
  // A window is small, however many chunks it takes.
  const chunks = new ChunkHeights(found.name, await TileSource.open(tilesAt(found), options), {
    maxChunks: Infinity,
  });
  const { cells, size, origin, pool } = chunks;
  // One line of samples may lie on the border between two chunks.
  const stitch = (rect: Rect, signal: AbortSignal): Promise<Stitched | undefined> =>
    chunks.stitch(grown(rect, [Number(rect.x0 === rect.x1), Number(rect.z0 === rect.z1)]), signal);
  const read: SourceSheet["read"] = async (_, rect, reading) =>
    metresOf(await stitch(rect, reading.signal), rect, reading);
  return {
    list: [sheetOf(found.name, cells, size, { origin, read })],
    files: [tilesAt(found)],
    pool,
    dispose: chunks.dispose.bind(chunks),
  };
}

/** Its grid is the one that `loadPyramid` gives for its deepest zoom, and the lower zooms are its overviews. */
async function pyramidSheet(opened: Opened, signal: AbortSignal): Promise<SourceSheet> {
  const { cache, first: shape } = opened;
  const { info, name } = cache.pyramid;
  cache.budget.tiles = KEPT_TILES;
  const deepest = await deepestZoom(cache, info.center, signal);
  const zooms = Array.from(
    { length: deepest - info.minZoom + 1 },
    (_, i) => new Lattice(toMapRect(info.bounds), deepest - i, shape),
  );
  const { first, size, phase, rect, steps } = zooms[0] as Lattice;
  const levels = zooms.map((zoom, i) => ({
    resolution: zoom.size[0],
    resolutionZ: zoom.size[1],
    first: bothAxes((axis) => (zoom.first[axis] + phase) * 2 ** i - phase - first[axis]),
    pitch: bothAxes(() => 2 ** i),
  }));
  const reader = new WindowReader(opened);
  const read: SourceSheet["read"] = async (level, wanted, reading) => {
    const { zoom, first: start, size: samples } = zooms[level] as Lattice;
    // A heightfield has two samples a side.
    const round = grown(wanted, [Number(wanted.x0 === wanted.x1), Number(wanted.z0 === wanted.z1)]);
    const window = overlapOf(round, wholeOf([samples[0] - 1, samples[1] - 1]));
    const field = await reader.read(zoom, shifted(window, ...start), reading.signal);
    return metresOf(field && { field, corner: [window.x0, window.z0] }, wanted, reading);
  };
  const [west, north, east, south] = rect;
  const frame = new LocalMercator(rect, middleOf(info.bounds));
  const bounds = [west - 0.5, 0.5 - south, east - 0.5, 0.5 - north].map(
    (share) => share * EQUATOR,
  ) as Geo["bounds"];
  const cells = bothAxes((axis) => size[axis] - 1);
  const metres = bothAxes((axis) => (frame.metres / steps) * cells[axis]);
  return sheetOf(name, cells, metres, {
    levels,
    read,
    origin: frame.fromMap(west, north),
    geo: { crs: "EPSG:3857", bounds },
  });
}

async function tiledSheets(found: Found, options: OpenSourceOptions, signal: AbortSignal): Promise<Sheets> {
  const { onNote, workers, createWorker } = options;
  const reaching = { fetch: found.fetch, onNote, workers, createWorker, signal };
  if (found.kind === "descriptor") return descriptorSheets(found, reaching);
  if (found.kind === "world") {
    const world = await openStored(found, reaching);
    const files = found.url ? [found.url] : [];
    return { list: [worldSheet(world)], files, pool: world.supply.pool, dispose: world.dispose.bind(world) };
  }
  const opened = await openCache(tilesAt(found), { ...options.pyramid, ...reaching });
  const dispose = opened.cache.dispose.bind(opened.cache);
  try {
    return {
      list: [await pyramidSheet(opened, signal)],
      files: [tilesAt(found)],
      pool: opened.cache.pyramid.supply.pool,
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

/** The descriptor, the pyramid or the world at a location, if there is one. Whoever opens anything else there will say what is wrong with it. */
async function findTiled(
  location: TerrainLocation,
  { fetch, heightmap = {} }: OpenSourceOptions,
  signal: AbortSignal,
): Promise<Found | undefined> {
  const found = await search(location, reachOf({ fetch, signal }), heightmap).catch((error: unknown) => {
    if (
      !(error instanceof TerraneError) ||
      !["not_found", "unknown_format", "ambiguous_input", "invalid_argument"].includes(error.code)
    )
      throw error;
  });
  return found && ["descriptor", "pyramid", "world"].includes(found.kind) ? found : undefined;
}

/** Only a name that may be a descriptor's, a pyramid's, a world's or a folder's, is worth a look. */
const mayBeTiled = (item: unknown): item is string | URL =>
  (typeof item === "string" || item instanceof URL) &&
  /(\.(json|pmtiles|mbtiles|world\/?)|manifest\.bin)($|\?)|\{z\}|%7Bz%7D|(^|[/\\])[^./\\]*$/i.test(
    String(item),
  );

/** The rasters at a location. In a list, each descriptor, pyramid or world is a sheet too. */
export async function openRasters(
  location: TerrainLocation,
  options: OpenSourceOptions,
  signal: AbortSignal,
): Promise<Sheets> {
  const { heightmap = {}, fetch, onNote } = options;
  knownOptions<ReadTerrainOptions>(heightmap, HEIGHTMAP_OPTIONS);
  const files: URL[] = [];
  const rasters = (some: TerrainLocation): Promise<SourceSheet[]> =>
    openSheets(some, { ...heightmap, fetch, onNote, signal, onOpen: (url) => files.push(url) });
  const opened: Sheets[] = [];
  const dispose = (): void => {
    for (const each of opened) each.dispose();
  };
  if (!Array.isArray(location)) return { list: await rasters(location), files, dispose };
  const items = location as readonly (string | URL)[];
  try {
    let [list, next] = [[] as SourceSheet[], 0];
    for (const [i, item] of items.entries()) {
      const found = mayBeTiled(item) && (await findTiled(item, options, signal));
      if (!found) continue;
      const tiled = await tiledSheets(found, { ...options, workers: 0 }, signal);
      opened.push(tiled);
      files.push(...tiled.files);
      list = list.concat(next < i ? await rasters(items.slice(next, i)) : [], tiled.list);
      next = i + 1;
    }
    return {
      list: next > 0 && next === items.length ? list : list.concat(await rasters(items.slice(next))),
      files,
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

/** A descriptor or a pyramid that stands alone, or else sheets. A world is one sheet. */
export async function openLocation(
  given: TerrainLocation,
  options: OpenSourceOptions,
  signal: AbortSignal,
  onRasters?: () => void,
): Promise<Found | Sheets> {
  const [only, ...others] = Array.isArray(given) ? (given as unknown[]) : [];
  const location = others.length === 0 && (typeof only === "string" || only instanceof URL) ? only : given;
  // To look at any other file on a server would download it whole.
  const isLikely = mayBeTiled(location);
  const likely = isLikely ? await findTiled(location, options, signal) : undefined;
  const opened = (found: Found): Found | Promise<Sheets> =>
    found.kind === "world" ? tiledSheets(found, options, signal) : found;
  if (likely) return opened(likely);
  onRasters?.();
  return openRasters(location, options, signal).catch(async (error: unknown) => {
    const found =
      !isLikely &&
      (error as TerraneError).code === "unknown_format" &&
      (await findTiled(location, options, signal));
    if (!found) throw error;
    return opened(found);
  });
}

export async function sheetsOf(
  given: Heightfield | TerrainLocation,
  options: OpenSourceOptions,
  signal: AbortSignal,
): Promise<Sheets> {
  if (!isLocation(given)) return { list: [fieldSheet(given)], files: [], dispose: () => undefined };
  const opened = await openLocation(given, options, signal);
  return "list" in opened ? opened : tiledSheets(opened, options, signal);
}
