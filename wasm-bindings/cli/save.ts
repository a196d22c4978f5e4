/** Writes a terrain in the format that a file's extension names. */
import { basename, dirname, extname, join } from "node:path";
import {
  OUTPUT_FORMATS,
  redactUrl,
  TerraneError,
  writeTerrain,
  type TerrainAsset,
  type WriteTerrainOptions,
  type WrittenTerrain,
} from "terrane";
import { ENGINES, type EngineName } from "terrane/presets";
import { flagName, UsageError, type Arguments, type Flag } from "./command.js";
import { writeFiles } from "./files.js";
import type { Guard } from "./guard.js";
import { formatBytes, printLines, printNote, table } from "./output.js";
import { placeSideFiles } from "./side-files.js";
import { blamedOnFlags } from "./wording.js";
import { nameWorlds } from "./world-notes.js";
import { WORLD_FLAGS } from "./world-output.js";

const EXTENSIONS = OUTPUT_FORMATS.flatMap(({ extensions }) => extensions);
const PRESETS = Object.keys(ENGINES) as EngineName[];
/** More files than this are counted, and not named. */
const MOST_NAMED = 8;

export const EXPORT_FORMATS = [...EXTENSIONS, ".world", ".world.pmtiles"].join(", ");
export const EXPORT_FLAGS: Record<string, Flag> = {
  "fill-holes": { help: "fill holes from their neighbours (PNG, RAW and EXR always do)" },
  fill: { value: "M", help: "put this height in holes instead" },
  maps: {
    value: "rgba|grey|none",
    help: "heightmaps: also write the layers' weights and the holes as images",
  },
  preset: { value: PRESETS.join("|"), help: "heightmaps: fit that engine, and print what to type in" },
  tiles: { value: "N|XxZ", help: "with a preset for Unity or Unreal: cut the terrain into so many tiles" },
  "byte-order": { value: "little|big", help: ".raw, .r16, .r32: of each sample (default: little)" },
  "max-error": { value: "M", help: ".glb: simplify the surface to within M metres of every sample" },
  method: { value: "fast|fewest", help: ".glb: how to simplify (default: fewest)" },
  "full-borders": { help: ".glb: keep every border sample, so that tiles join" },
  uvs: { help: ".glb: add texture coordinates" },
  layers: { value: "baked|instanced|none", help: ".glb: how to write scattered layers (default: baked)" },
  centered: { help: ".glb: centre the terrain, whatever its origin" },
  "tile-resolution": { value: "N", help: ".zip: samples along a tile's side" },
  fit: { value: "pad|resample", help: ".zip: where tiles do not divide the grid (default: pad)" },
  force: { help: "replace files in the way that this command did not write" },
};

function optionsOf(args: Arguments): WriteTerrainOptions {
  const [preset, maxError] = [args.choice("preset", PRESETS), args.number("max-error")];
  if (maxError === undefined && args.has("method")) throw new UsageError("--method needs --max-error.");
  if (maxError !== undefined && maxError < 0)
    throw new UsageError(`--max-error must be 0 or more, but is ${maxError}.`);
  return {
    ...{ preset, maxError },
    fillHoles: args.has("fill-holes"),
    fill: args.number("fill"),
    maps: args.choice("maps", ["rgba", "grey", "none"]),
    side: preset && args.number("resample"),
    tiles: args.pair("tiles"),
    byteOrder: args.choice("byte-order", ["little", "big"]),
    method: args.choice("method", ["fast", "fewest"]),
    fullBorders: args.has("full-borders") || undefined,
    uvs: args.has("uvs") || undefined,
    layers: args.choice("layers", ["baked", "instanced", "none"]),
    tileResolution: args.number("tile-resolution"),
    fit: args.choice("fit", ["pad", "resample"]),
  };
}

/** The library checks its options before it looks at the signal or the terrain. */
async function checkOptions(name: string, options: WriteTerrainOptions): Promise<void> {
  const nothing = { resolution: 2, size: 1, height: 1, heights: new Float32Array(4) };
  await writeTerrain(nothing, name, { ...options, signal: AbortSignal.abort() }).catch((error: unknown) => {
    if (!(error instanceof TerraneError && error.code === "aborted")) throw blamedOnFlags(error);
  });
}

function readingFlags({ readOptions }: WrittenTerrain): string[] {
  if (!readOptions) return [];
  const flags = Object.entries(readOptions).map(
    ([option, value]) =>
      `--${option === "byteOrder" ? "input-" : ""}${flagName(option)} ${[value].flat().join("x")}`,
  );
  return [`The file does not state all of its size and range. To read it back: ${flags.join(" ")}`];
}

function receipt(written: WrittenTerrain, paths: string[]): string[] {
  const { files, resolution, importer } = written;
  const named = paths.length > MOST_NAMED ? [...paths.slice(0, 1), `${paths.length - 1} more files`] : paths;
  const bytes = files.reduce((sum, file) => sum + (file.role === "sidecar" ? 0 : file.bytes.length), 0);
  return [
    `Wrote ${new Intl.ListFormat("en-GB").format(named)}: ${resolution.join(" x ")} samples, ${formatBytes(bytes)}`,
    ...(importer ? [`${importer.title}:`, ...table(importer.settings, "  ")] : readingFlags(written)),
  ];
}

/** Checks the call at once, so that a wrong one fails before any work is done. */
export async function prepareSave(
  path: string,
  args: Arguments,
  guard: Guard,
): Promise<(asset: TerrainAsset, from?: { isWorld: boolean }) => Promise<void>> {
  const [name, extension] = [basename(path), extname(path).toLowerCase()];
  if (!EXTENSIONS.includes(extension))
    throw new UsageError(`OUT must end in one of ${EXPORT_FORMATS}, but is "${redactUrl(path)}".`);
  if (args.has("centered") && extension !== ".glb")
    throw new UsageError(`--centered does nothing for a ${extension} file.`);
  const stray = Object.keys(WORLD_FLAGS).find((flag) => args.has(flag));
  if (stray) throw new UsageError(`--${stray} does nothing for a ${extension} file.`);
  const options = optionsOf(args);
  await checkOptions(name, options);
  guard.check([path]);
  return async (asset, from) => {
    const placed = args.has("centered") ? { ...asset, origin: undefined } : asset;
    const written = await writeTerrain(placed, name, { ...options, onNote: printNote });
    const lost =
      OUTPUT_FORMATS.find(({ extensions }) => extensions.includes(extension))?.leavesOut(asset, options) ??
      [];
    // The voids of a heightmap are no reason for a world, and have a note of their own.
    if (!from?.isWorld)
      nameWorlds(
        asset,
        lost.filter(
          (part) =>
            part !== "holes" || (extension === ".zip" && !args.has("fill") && !args.has("fill-holes")),
        ),
      );
    const own = written.files
      .filter(({ role }) => role === "terrain")
      .map(({ bytes }) => ({ path, content: bytes }));
    const { outputs, obsolete } = await placeSideFiles(path, written.files, {
      crs: asset.geo?.crs,
      force: args.has("force"),
    });
    await writeFiles(guard, [...outputs, ...own], obsolete);
    const paths = written.files.map((file) => (file.name === name ? path : join(dirname(path), file.name)));
    printLines(receipt(written, paths));
  };
}
