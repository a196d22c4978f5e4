/** Opens what `terrane tile` makes a pyramid of. */
import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import {
  createMapTiler,
  describeWorld,
  openPyramidSource,
  redactUrl,
  TerraneError,
  type FoundTerrain,
  type MapTiler,
  type MapTilerOptions,
  type Note,
} from "terrane";
import { UsageError, type Arguments } from "./command.js";
import { isFile, piecesOf, readStart } from "./files.js";
import { Guard } from "./guard.js";
import { importOptions } from "./import-flags.js";
import {
  explained as explainedInput,
  findInputs,
  isRemote,
  loadTerrain,
  locationOf,
  nameOf,
  openInputs,
  type Input,
  type Inputs,
} from "./load.js";
import { printNote } from "./output.js";
import { pyramidOptions, readingOptions } from "./pyramid-flags.js";
import { prepareRegrid, REGRID_FLAGS } from "./regrid.js";
import { openWindowed } from "./windowed.js";
import { inputFlag, outputFlag, worded } from "./wording.js";
import { refuseImportFlags } from "./world-input.js";
import { nameWorldsForTiles, noteOnlyHeights } from "./world-notes.js";

/** A value that the tiler refuses came from a flag, and so does a lack of any place for the terrain. */
export function explained(error: unknown): unknown {
  if (!(error instanceof TerraneError)) return error;
  const isOfCall = outputFlag(error.option ?? "") !== undefined || error.remedies?.includes("center");
  return isOfCall ? new UsageError(worded(error)) : error;
}

/** The codes of errors in the tiler's own options. Any other is about the pyramid that it reads. */
const TILER_CODES = ["invalid_argument", "out_of_range", "value_out_of_range", "unknown_crs"];
/** Samples along a side of the largest heightfield. */
const WIDEST_FIELD = 16385;

/** A pyramid is read a window at a time, unless its grid is to change. Then its deepest zoom is stitched. */
async function openRetiler(source: Input, args: Arguments, settings: MapTilerOptions): Promise<MapTiler> {
  if (args.has("region")) throw new UsageError("--region is only for a descriptor, and not for a pyramid.");
  args.forget("crs");
  const { minZoom, ...reading } = readingOptions(args);
  // With one zoom named, the lower ones are still read.
  const pyramid = { ...reading, minZoom: minZoom === reading.maxZoom ? undefined : minZoom };
  const [location, { fetch }] = [source.found.url as URL, source.found];
  const explain = (error: unknown): never => {
    const isOwn = error instanceof TerraneError && TILER_CODES.includes(error.code);
    throw isOwn ? explained(error) : explainedInput(error, source, args);
  };
  const stored = await openPyramidSource(location, { ...pyramid, fetch }).catch(explain);
  const { name = nameOf(source.path), attribution, maxZoom } = stored.info;
  stored.dispose();
  const options: MapTilerOptions = {
    ...settings,
    name: settings.name ?? name,
    attribution: settings.attribution ?? attribution,
    fetch,
    onNote(note) {
      printNote({ code: note.code, message: worded(note, inputFlag) });
    },
  };
  if (!Object.keys(REGRID_FLAGS).some((flag) => args.has(flag)))
    return createMapTiler(location, { ...options, pyramid }).catch(explain);
  const regrid = prepareRegrid(args);
  const { asset, notes } = await loadTerrain(source, args, { zoom: maxZoom, maxResolution: WIDEST_FIELD });
  notes.forEach(printNote);
  return createMapTiler(regrid(asset), options).catch(explain);
}

/** Placing a terrain makes its own size moot. */
const isMoot = ({ code }: Note, { bounds }: MapTilerOptions): boolean =>
  code === "size_guessed" && bounds !== undefined;

/** Whether its importer has a use for a coordinate system. */
async function hasCoordinates(found: FoundTerrain): Promise<boolean> {
  if (["tiff", "asc", "xyz", "bil"].includes(await found.format())) return true;
  return (await found.sidecars()).some(({ name }) => /(w|\.wld|\.xml)$/i.test(name));
}

/** It is read a window at a time. */
async function openWorldTiler(source: Input, args: Arguments, settings: MapTilerOptions): Promise<MapTiler> {
  const { found } = source;
  args.forget("crs");
  refuseImportFlags(args);
  const world = await describeWorld(found).catch((error: unknown) => {
    throw explainedInput(error, source, args);
  });
  const options = { ...settings, name: settings.name ?? nameOf(args.operand(0)), fetch: found.fetch };
  const tiler = await createMapTiler(found.url ?? (await found.bytes()), options).catch((error: unknown) => {
    throw explained(error);
  });
  noteOnlyHeights(world);
  return tiler;
}

/** A terrain that is read whole, or else a descriptor, a pyramid or a world. */
async function openWhole(source: Input, args: Arguments, settings: MapTilerOptions): Promise<MapTiler> {
  if (source.found.kind === "pyramid") return openRetiler(source, args, settings);
  if (source.found.kind === "world" && !Object.keys(REGRID_FLAGS).some((flag) => args.has(flag)))
    return openWorldTiler(source, args, settings);
  prepareRegrid(args);
  if (args.has("crs") && (settings.bounds || !(await hasCoordinates(source.found)))) args.forget("crs");
  const loaded = await loadTerrain(source, args).catch((error: unknown) => {
    const isWhole = !["region", ...Object.keys(REGRID_FLAGS)].some((name) => args.has(name));
    const isTooLarge = error instanceof TerraneError && error.code === "limit_exceeded";
    if (source.found.kind === "descriptor" && isWhole && isTooLarge) return undefined;
    throw error;
  });
  loaded?.notes.filter((note) => !isMoot(note, settings)).forEach(printNote);
  const asset = loaded && prepareRegrid(args)(loaded.asset);
  if (asset && source.found.kind !== "heightmap") nameWorldsForTiles(asset);
  const terrain = asset ?? (source.found.url as URL);
  return createMapTiler(terrain, {
    ...settings,
    name: settings.name ?? nameOf(args.operand(0)),
    fetch: source.found.fetch,
  }).catch((error: unknown) => {
    throw explained(error);
  });
}

/** A pattern that the shell has expanded gives what its folder does. */
function titleOf([first = "", ...others]: readonly string[]): string {
  return others.length > 0 && isFile(first) ? basename(dirname(resolve(first))) : nameOf(first);
}

/** Rasters, which are read a window at a time. */
async function openSheets(
  inputs: string[],
  found: FoundTerrain | undefined,
  args: Arguments,
  settings: MapTilerOptions,
): Promise<MapTiler> {
  const [first = ""] = inputs;
  if (args.has("crs") && (settings.bounds || (found && !(await hasCoordinates(found))))) args.forget("crs");
  const isList = inputs.length > 1;
  return createMapTiler(inputs.map(locationOf), {
    ...settings,
    heightmap: importOptions(args),
    pyramid: isList ? pyramidOptions(args) : undefined,
    name: settings.name ?? titleOf(inputs),
    onNote(note) {
      if (!isMoot(note, settings)) printNote({ code: note.code, message: worded(note, inputFlag) });
    },
  }).catch((error: unknown) => {
    const isOfFile =
      error instanceof TerraneError && !(error.file === undefined && TILER_CODES.includes(error.code));
    if (!isOfFile) throw explained(error);
    throw explainedInput(
      error,
      { path: found ? redactUrl(first) : (error.file ?? redactUrl(first)), found },
      args,
    );
  });
}

export interface Opened {
  tiler: MapTiler;
  /** Whether one file of it could change while the others stay. */
  hasManyFiles: boolean;
  /** For a descriptor or a pyramid on disk: a text that changes when any of its files does. */
  version: () => string | undefined;
  /** For a sheet on disk: a text that is the same for every copy of it. */
  identify: (name: string) => string | undefined;
}

function digestOf(pieces: Iterable<Uint8Array | string>): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("base64").slice(0, 24);
}

/** Of the files of tile sets. There may be millions, so none is read, and their order does not count. */
function summaryOf(inputs: string[], withTimes: boolean): string {
  let sum = 0n;
  for (const [file] of new Guard(inputs).files()) {
    if (!isFile(file)) continue;
    const { size, mtimeMs } = statSync(file);
    const facts = withTimes ? `${resolve(file)} ${size} ${mtimeMs}` : String(size);
    sum += createHash("sha256").update(facts).digest().readBigUInt64LE();
  }
  return String(sum);
}

/** An archive's header and root directory, or a descriptor. */
const HEAD_BYTES = 16384;

function identityOf(name: string): string | undefined {
  if (!existsSync(name)) return undefined;
  if (isFile(name) && !/\.(json|pmtiles|mbtiles)$/i.test(name)) return digestOf(piecesOf(name));
  return digestOf([summaryOf([name], false), readStart(name, HEAD_BYTES)]);
}

/** A grid that is to change is held in memory: of sheets, only the part that --crop names. */
async function openRegridded(inputs: Inputs, args: Arguments, settings: MapTilerOptions): Promise<MapTiler> {
  const windowed = await openWindowed(inputs, args);
  if (!windowed) return openWhole(await openInputs(inputs, args), args, settings);
  const { asset, notes } = await windowed.load();
  notes.forEach(printNote);
  const name = settings.name ?? titleOf(inputs.given);
  return createMapTiler(prepareRegrid(args)(asset), { ...settings, name }).catch((error: unknown) => {
    throw explained(error);
  });
}

export async function openTiler(
  inputs: string[],
  args: Arguments,
  settings: MapTilerOptions,
): Promise<Opened> {
  const [first = ""] = inputs;
  const version = (): string | undefined => (inputs.some(isRemote) ? undefined : summaryOf(inputs, true));
  const opened = (tiler: MapTiler, hasManyFiles = false): Opened => ({
    tiler,
    hasManyFiles,
    version,
    identify: identityOf,
  });
  const flags = [
    "region",
    ...Object.keys(REGRID_FLAGS),
    ...(inputs.length > 1 ? [] : ["window", "zoom", "scheme"]),
  ];
  if (flags.some((name) => args.has(name)))
    return opened(await openRegridded(await findInputs(inputs, args), args, settings));
  if (inputs.length > 1) return opened(await openSheets(inputs, undefined, args, settings), true);
  const found = await findInputs(inputs, args);
  const { terrain, hasWindows } = found;
  // What has no windows would be fetched twice as a sheet, and a pipe cannot be read again.
  if (terrain && (terrain.kind !== "heightmap" || (!hasWindows && (isRemote(first) || !terrain.url))))
    return opened(await openWhole(await openInputs(found, args), args, settings));
  const hasManyFiles = !terrain || !(isRemote(first) || isFile(first));
  return opened(await openSheets(inputs, terrain, args, settings), hasManyFiles);
}
