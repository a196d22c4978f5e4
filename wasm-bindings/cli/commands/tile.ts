import { join } from "node:path";
import { parseDescriptor, tileTerrain, type Descriptor, type TileSet } from "terrane";
import { UsageError, type Arguments, type Command, type Flag } from "../command.js";
import { Guard } from "../guard.js";
import { IMPORT_FLAGS } from "../import-flags.js";
import { findInputs, loadTerrain, nameOf, openInputs, type Loaded } from "../load.js";
import { formatBytes, printLines, printNote, warn } from "../output.js";
import { startProgress } from "../progress.js";
import { prepareRegrid, REGRID_FLAGS } from "../regrid.js";
import { openWindowed } from "../windowed.js";
import { blamingFlags } from "../wording.js";
import { DESCRIPTOR, writeTileFolder, type TileFiles } from "../tile-folder.js";
import { PYRAMID_FLAGS, wantsPyramid } from "../tile-flags.js";
import { checkFolderName } from "../tile-output.js";
import { writePyramid } from "../tile-pyramid.js";
import { nameWorldsForTiles } from "../world-notes.js";
import { isWorldName } from "../world-output.js";

const TILE_FLAGS: Record<string, Flag> = {
  "tile-resolution": {
    value: "N",
    help: "samples along a tile's side, 2 to 1025 (default: chunkRes, or 129)",
  },
  fit: { value: "pad|resample", help: "what to do where tiles do not divide the grid (default: pad)" },
  name: { value: "TEXT", help: "the tile set's name (default: IN's)" },
  fill: { value: "M", help: "metres to put in holes (default: filled from their neighbours)" },
  collision: { help: "set collision.enabled in the descriptor" },
  jobs: { value: "N", help: "threads that make a pyramid's tiles (default: one for each core)" },
  force: { help: "replace the other kind of set, and files in the way that this command did not write" },
};

const TO_PYRAMID = "Give an OUT that ends in .pmtiles, or --encoding for a folder.";

/** A run with fewer files and fewer samples than these is over in a moment. */
const LONG_RUN = { files: 1000, samples: 4e6 };

function filesOf(set: TileSet): TileFiles {
  const { descriptor } = set;
  const files = [...set].filter(({ path }) => path !== DESCRIPTOR);
  return {
    tiles: () => files.map((file) => ({ path: file.path, read: () => file.bytes() })),
    indexName: DESCRIPTOR,
    index: (prefix) => ({
      ...descriptor,
      tiles: Object.fromEntries(Object.entries(descriptor.tiles).map(([key, url]) => [key, prefix + url])),
    }),
  };
}

/** A descriptor is cut from one heightfield. `old` is the one that the input is, if any. */
async function loadWhole(input: string, args: Arguments): Promise<Loaded & { old?: Descriptor }> {
  const found = await findInputs([input], args);
  const windowed = await openWindowed(found, args);
  if (windowed && windowed.info.sheets > 1 && !args.has("crop")) {
    windowed.close();
    throw new UsageError(`Sheets make a pyramid. ${TO_PYRAMID}`);
  }
  if (windowed) return windowed.load();
  const source = await openInputs(found, args);
  const loaded = await loadTerrain(source, args);
  return source.found.kind === "descriptor" ? { ...loaded, old: parseDescriptor(source.bytes) } : loaded;
}

export const tile: Command = {
  summary: `Cut a terrain or many sheets into a web map's pyramid, or into OUT/${DESCRIPTOR} and its PNG16 tiles`,
  operands: ["IN...", "OUT"],
  flags: { ...TILE_FLAGS, ...PYRAMID_FLAGS, ...IMPORT_FLAGS, ...REGRID_FLAGS },
  async run(args) {
    const [inputs, folder] = [args.operands.slice(0, -1), args.operands.at(-1) ?? ""];
    const guard = new Guard(inputs);
    guard.check([folder]);
    if (isWorldName(folder))
      throw new UsageError(
        `${folder} is the name of a world, which terrane convert writes. Use that, or name another OUT.`,
      );
    checkFolderName(folder);
    if (wantsPyramid(args)) return writePyramid(inputs, folder, args, guard);
    if (inputs.length > 1) throw new UsageError(`Several inputs make a pyramid. ${TO_PYRAMID}`);
    const input = args.operand(0);
    if (args.workers() > 0) warn("note: A descriptor's tiles are made on one thread, whatever --jobs is.");
    prepareRegrid(args);
    const settings = {
      tileResolution: args.number("tile-resolution"),
      fit: args.choice("fit", ["pad", "resample"]),
      fill: args.number("fill"),
    };
    const { asset, notes, old } = await loadWhole(input, args);
    const regrid = prepareRegrid(args);
    const kept = {
      name: args.text("name") ?? old?.name ?? nameOf(input),
      collision: args.has("collision") || old?.collision.enabled,
      metersPerUnit: old?.metersPerUnit,
    };
    notes.forEach(printNote);
    const terrain = regrid(asset);
    const set = blamingFlags(() => tileTerrain(terrain, { ...settings, ...kept, onNote: printNote }));
    nameWorldsForTiles(terrain);

    const { gridSize, tileResolution, chunkSize, tiles } = set.descriptor;
    const long = set.count >= LONG_RUN.files || set.count * tileResolution ** 2 >= LONG_RUN.samples;
    const progress = long ? startProgress("Tiling", set.count, "files") : undefined;
    const bytes = await writeTileFolder(folder, filesOf(set), {
      guard,
      force: args.has("force"),
      onFile: progress?.advance,
    }).finally(progress?.end);
    const each = `${tileResolution} x ${tileResolution} samples and ${Number(chunkSize.toPrecision(6))} m a side`;
    printLines([
      `Wrote ${join(folder, DESCRIPTOR)}: ${gridSize.join(" x ")} tiles of ${each}${tiles.splatUrl ? ", with splat tiles" : ""}, ${formatBytes(bytes)}`,
    ]);
  },
};
