/** `terrane tile` for web maps: a pyramid in a folder with its TileJSON, or in a PMTiles archive. */
import { basename, extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMapTiler, TerraneError, writePmtiles, type MapTiler, type MapTilerOptions } from "terrane";
import { flagName, UsageError, type Arguments, type Flag } from "./command.js";
import { ioError, isSameFile, Replacement } from "./files.js";
import { loadTerrain, openInput, type Input } from "./load.js";
import { formatBytes, printLines, printNote } from "./output.js";
import { startProgress } from "./progress.js";
import { prepareRegrid, REGRID_FLAGS } from "./regrid.js";
import { deferringSignals } from "./signals.js";
import { writeTileFolder } from "./tile-folder.js";

const TILEJSON = "tiles.json";
const ENCODINGS = ["terrain-rgb", "terrarium"] as const;
/** A run with fewer pixels than this is over in a moment. */
const MANY_PIXELS = 2 ** 23;

export const PYRAMID_FLAGS: Record<string, Flag> = {
  encoding: {
    value: ENCODINGS.join("|"),
    help: "write a pyramid, as this flag and the next seven do, and a DIR that ends in .pmtiles",
  },
  bounds: { value: "W,S,E,N", help: "where IN's outermost samples lie: degrees, or the units of --crs" },
  center: { value: "LON,LAT", help: "put IN's middle there, at its true size" },
  "tile-size": { value: "N", help: "pixels along a tile's side (default: 512)" },
  "min-zoom": { value: "Z", help: "the first zoom (default: 0)" },
  "max-zoom": { value: "Z", help: "the last zoom (default: the first that keeps all detail)" },
  attribution: { value: "HTML", help: "the credit that a map shows" },
  jobs: { value: "N", help: "threads that compress tiles (default: 1)" },
};

const isArchive = (path: string): boolean => /\.pmtiles$/i.test(path);

export function wantsPyramid(args: Arguments): boolean {
  return isArchive(args.operand(1)) || Object.keys(PYRAMID_FLAGS).some((name) => args.has(name));
}

function settingsOf(args: Arguments): MapTilerOptions {
  const needless = ["tile-resolution", "fit", "collision"].find((name) => args.has(name));
  if (needless) throw new UsageError(`--${needless} is for a descriptor's tiles, and not for a pyramid.`);
  const jobs = args.number("jobs") ?? 1;
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > 64)
    throw new UsageError(`--jobs must be a whole number from 1 to 64, but is ${jobs}.`);
  return {
    encoding: args.choice("encoding", ENCODINGS),
    bounds: args.numbers("bounds", "W,S,E,N") as MapTilerOptions["bounds"],
    center: args.numbers("center", "LON,LAT") as MapTilerOptions["center"],
    crs: args.text("crs"),
    tileSize: args.number("tile-size"),
    minZoom: args.number("min-zoom"),
    maxZoom: args.number("max-zoom"),
    fill: args.number("fill"),
    name: args.text("name") ?? basename(args.operand(0), extname(args.operand(0))),
    attribution: args.text("attribution"),
    workers: jobs > 1 ? jobs : 0,
    onNote: printNote,
  };
}

/** The library's messages name its options. */
function explained(error: unknown): unknown {
  if (!(error instanceof TerraneError)) return error;
  const message = error.message.replace(
    /(?<=^|Set |Set bounds or |without |without bounds or |unless )(bounds|center|crs|encoding|tileSize|m..Zoom)\b/g,
    (option) => `--${flagName(option)}`,
  );
  const isOfCall = message.startsWith("--") || message.includes("Set --bounds");
  return isOfCall ? new UsageError(message) : new TerraneError(error.code, message);
}

async function openTiler(source: Input, args: Arguments, settings: MapTilerOptions): Promise<MapTiler> {
  const regrid = prepareRegrid(args);
  // Only these importers have a use for it.
  if (!["tiff", "asc"].includes(source.format) || settings.bounds) args.forget("crs");
  const loaded = await loadTerrain(source, args).catch((error: unknown) => {
    const isWhole = !["region", ...Object.keys(REGRID_FLAGS)].some((name) => args.has(name));
    const isTooLarge = error instanceof TerraneError && error.code === "limit_exceeded";
    if (source.format === "descriptor" && isWhole && isTooLarge) return undefined;
    throw error;
  });
  // Placing a terrain makes its own size moot.
  const isMoot = (code: string): boolean => code === "size_guessed" && settings.bounds !== undefined;
  loaded?.notes.filter(({ code }) => !isMoot(code)).forEach(printNote);
  const terrain = loaded ? regrid(loaded.asset) : pathToFileURL(source.path);
  return createMapTiler(terrain, settings).catch((error: unknown) => {
    throw explained(error);
  });
}

function writeArchive(path: string, tiler: MapTiler, onFile?: () => void): Promise<number> {
  return deferringSignals(async (pause) => {
    let file: Replacement | undefined;
    try {
      file = new Replacement(path);
      const write = (bytes: Uint8Array, offset: number): Promise<void> => {
        file?.write(bytes, offset);
        return pause();
      };
      const length = await writePmtiles(tiler, write, { onProgress: onFile });
      file.commit();
      return length;
    } catch (cause) {
      file?.discard();
      throw cause instanceof TerraneError ? cause : ioError("write", path, cause);
    }
  });
}

function writeFolder(folder: string, tiler: MapTiler, force: boolean, onFile?: () => void): Promise<number> {
  const { tileJson } = tiler;
  const files = {
    paths: tiler.tiles().map(({ z, x, y }) => `${z}/${x}/${y}.png`),
    contents: (async function* () {
      for await (const [, png] of tiler.pngs()) yield png;
    })(),
    indexName: TILEJSON,
    index: (prefix: string) => ({ ...tileJson, tiles: tileJson.tiles.map((url) => prefix + url) }),
  };
  return writeTileFolder(folder, files, { force, onFile });
}

export async function writePyramid(args: Arguments): Promise<void> {
  const [input, output] = [args.operand(0), args.operand(1)];
  const settings = settingsOf(args);
  if (isSameFile(input, output)) throw new UsageError("DIR must be another place than IN.");
  const tiler = await openTiler(await openInput(input, args), args, settings);
  const { tileSize, minzoom, maxzoom, encoding } = tiler.tileJson;
  const [files, unit] = isArchive(output) ? [tiler.count, "tiles"] : [tiler.count + 1, "files"];
  const progress = files * tileSize ** 2 >= MANY_PIXELS ? startProgress("Tiling", files, unit) : undefined;
  try {
    const bytes = await (isArchive(output)
      ? writeArchive(output, tiler, progress?.advance)
      : writeFolder(output, tiler, args.has("force"), progress?.advance));
    progress?.end();
    const kind = `${encoding === "mapbox" ? "Terrain-RGB" : "Terrarium"} tile${tiler.count === 1 ? "" : "s"}`;
    printLines([
      `Wrote ${isArchive(output) ? output : join(output, TILEJSON)}: ${tiler.count} ${kind} of ${tileSize} pixels at zooms ${minzoom} to ${maxzoom}, ${formatBytes(bytes)}`,
    ]);
  } catch (error) {
    progress?.end();
    throw explained(error);
  } finally {
    tiler.dispose();
  }
}
