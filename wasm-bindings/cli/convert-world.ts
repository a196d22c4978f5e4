/** `terrane convert` to a world. What needs no change on the way goes a window at a time, and so may be of any size. */
import { describeWorld, openSource, TerraneError, type FoundTerrain, type TerrainSource } from "terrane";
import { UsageError, type Arguments } from "./command.js";
import type { Guard } from "./guard.js";
import { IMPORT_FLAGS } from "./import-flags.js";
import { explained, findInputs, loadTerrain, openInputs, type Input } from "./load.js";
import type { Masking } from "./masks.js";
import { printNote } from "./output.js";
import { pyramidOptions, readingOptions } from "./pyramid-flags.js";
import { isRecipe, readRecipe } from "./recipe.js";
import { prepareRegrid, REGRID_FLAGS } from "./regrid.js";
import { openWindowed } from "./windowed.js";
import { inputFlag, worded } from "./wording.js";
import { refuseImportFlags } from "./world-input.js";
import type { WorldOutput } from "./world-output.js";

const SURVEYED: readonly string[] = ["tiff", "asc", "hgt", "bil", "xyz", "dted"];

async function writeRecipe(
  path: string,
  output: WorldOutput,
  args: Arguments,
  isChanged: boolean,
): Promise<void> {
  if (isChanged || Object.keys(IMPORT_FLAGS).some((flag) => args.has(flag)))
    throw new UsageError(
      "A recipe takes only the flags of a world. Change the recipe, or convert the world that it makes.",
    );
  await output.checkWayIsClear();
  try {
    const { terrain, options } = readRecipe(path);
    await output.write(terrain, options);
  } catch (error) {
    const isOfRecipe = error instanceof TerraneError && !["io_error", "aborted"].includes(error.code);
    throw isOfRecipe ? new TerraneError(error.code, error.message, { file: path }) : error;
  }
}

async function writeSource(
  source: TerrainSource,
  path: string,
  output: WorldOutput,
  args: Arguments,
): Promise<void> {
  try {
    await output.write(source, {}, source.info.resolution * source.info.resolutionZ);
  } catch (error) {
    throw error instanceof TerraneError && error.file ? explained(error, { path }, args) : error;
  } finally {
    source.dispose();
  }
}

/** A pyramid's deepest zoom, or all of a descriptor's heights. */
function openTiles(input: Input, args: Arguments): Promise<TerrainSource> {
  const { url, fetch, kind } = input.found;
  const { minZoom, ...reading } = kind === "pyramid" ? readingOptions(args) : pyramidOptions(args);
  return openSource(url as URL, {
    fetch,
    // With one zoom named, the lower ones still stand in for its missing tiles.
    pyramid: { ...reading, minZoom: minZoom === reading.maxZoom ? undefined : minZoom },
    onNote(note) {
      printNote({ code: note.code, message: worded(note, inputFlag) });
    },
  }).catch((error: unknown) => {
    throw explained(error, input, args);
  });
}

/** Its files stay as they are, and so does its id. */
async function copy(world: FoundTerrain, output: WorldOutput): Promise<void> {
  await output.write(world.url ?? new Blob([(await world.bytes()) as BlobPart]), { fetch: world.fetch }, 0);
}

export async function convertToWorld(
  inputs: string[],
  output: WorldOutput,
  { args, guard, masks }: { args: Arguments; guard: Guard; masks: Masking },
): Promise<void> {
  prepareRegrid(args);
  // A mask covers the whole terrain, and so comes before any crop.
  const isCroppedLater = masks.files.length > 0;
  const isChanged =
    isCroppedLater || output.fillsHoles || Object.keys(REGRID_FLAGS).some((flag) => args.has(flag));
  const [first = ""] = inputs;
  if (inputs.length === 1 && isRecipe(first)) return writeRecipe(first, output, args, isChanged);

  const found = await findInputs(inputs, args);
  const { terrain, path } = found;
  const explain = (error: unknown): never => {
    throw explained(error, { path, found: terrain }, args);
  };
  const world = terrain?.kind === "world" ? terrain : undefined;
  await output.checkWayIsClear(world && (await describeWorld(world).catch(explain)));
  if (world && !isChanged && Object.keys(output.options).length === 0) {
    refuseImportFlags(args);
    return copy(world, output);
  }

  const windowed = await openWindowed(found, args);
  let loaded;
  if (windowed) {
    try {
      output.guardWith(guard.including(windowed.source.files));
    } catch (error) {
      windowed.close();
      throw error;
    }
    if (!isChanged) {
      await writeSource(windowed.source, path, output, args).finally(() => {
        windowed.notes.forEach(printNote);
      });
      return;
    }
    loaded = await windowed.load({ isCroppedLater });
  } else {
    const input = await openInputs(found, args);
    const mayBeLarge = !isChanged && !args.has("region") && input.found.url !== undefined;
    const byWindows = async (): Promise<void> =>
      writeSource(await openTiles(input, args), path, output, args);
    if (mayBeLarge && input.found.kind === "pyramid") return byWindows();
    loaded = await loadTerrain(input, args, { isCroppedLater }).catch((error: unknown) => {
      const isTooLarge = error instanceof TerraneError && error.code === "limit_exceeded";
      if (!(mayBeLarge && isTooLarge && input.found.kind === "descriptor")) throw error;
    });
    if (!loaded) {
      const message = "The descriptor is too large for one grid, so only its heights are converted.";
      printNote({ code: "parts_left_out", message });
      return byWindows();
    }
    // Surveyed heights are metres, which 16 bits over their range would round.
    const isSurveyed = loaded.asset.geo && SURVEYED.includes(await input.found.format());
    if (isSurveyed && !isChanged && !args.has("min") && !args.has("max")) {
      loaded.notes.forEach(printNote);
      return writeSource(await openSource(loaded.asset, { workers: 0 }), path, output, args);
    }
  }
  loaded.notes.forEach(printNote);
  await output.writeAsset(prepareRegrid(args)(await masks.apply(loaded.asset)));
}
