/** Reads a command's input: a terrain in any format, from a path or a URL. */
import { existsSync, statSync } from "node:fs";
import { basename, extname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  findSource,
  findTerrain,
  makeTerrainAsset,
  readTerrain,
  redactUrl,
  TerraneError,
  type FoundSource,
  type FoundTerrain,
  type Note,
  type ReadTerrainOptions,
  type TerrainAsset,
} from "terrane";
import { UsageError, type Arguments } from "./command.js";
import { ioError, readFile } from "./files.js";
import { importOptions } from "./import-flags.js";
import { printNote } from "./output.js";
import { startProgress } from "./progress.js";
import { pyramidOptions, readingOptions } from "./pyramid-flags.js";
import { inputFlag, isAboutValue, reworded, worded } from "./wording.js";
import { refuseImportFlags, takeCrop, withCropAdvice } from "./world-input.js";

export interface Loaded {
  asset: TerrainAsset;
  notes: Note[];
}

/** A terrain's file, read but not yet decoded. */
export interface Input {
  /** As messages show it. */
  path: string;
  found: FoundTerrain;
  /** A pyramid and a world have none. */
  bytes: Uint8Array;
}

/** Which zoom of a pyramid or level of a world is read, where no flag names one. Of a world, only what --crop names is read, unless that comes later. */
export type ZoomChoice = Pick<ReadTerrainOptions, "maxResolution" | "zoom"> & { isCroppedLater?: boolean };

/** A run with fewer tiles than this is over in a moment. */
const MANY_TILES = { descriptor: 1000, pyramid: 100 };

const isUrl = (input: string): boolean => /^(https?|pmtiles|file):\/\//i.test(input);

export const isRemote = (input: string): boolean => /^(pmtiles:\/\/)?https?:\/\//i.test(input);

/** The library would take a file such as "dem:v2.png" for a URL. */
export const locationOf = (input: string): string | URL => (isUrl(input) ? input : pathToFileURL(input));

/** A title for what is made from an input. It is published, so a URL's password and query have no part in it. */
export function nameOf(input: string): string {
  // A template or a glob is named after its folder.
  const path = (isUrl(input) ? redactUrl(input).replace(/\?.*/s, "") : input).replace(
    /(?<=.)\/[^/]*(\{(z|x|-?y|quadkey|prefix)\}|\*).*/s,
    "",
  );
  const own = path.replace(/\.gz$|(?<=\.world)\.pmtiles$|[/\\]manifest\.bin$/i, "");
  return basename(own, extname(own));
}

/** A file that cannot be read is named itself, and not by the folder, the list or the VRT that it is in. */
function unreadable(input: string, cause: NodeJS.ErrnoException): TerraneError {
  const { path = input } = cause;
  return ioError("read", resolve(path) === resolve(input) ? input : relative(".", path), cause);
}

/** An error in reading an input, as the command reports it. */
export function explained(
  error: unknown,
  { path, found }: Pick<Input, "path"> & Partial<Input>,
  args: Arguments,
): unknown {
  if (!(error instanceof TerraneError)) return error;
  if (error.issues) {
    const issues = error.issues.map((issue) => ({
      ...issue,
      message: `${path}:${issue.line ?? 1}:${issue.column ?? 1}: ${issue.message}`,
    }));
    return new TerraneError(error.code, `${path} is not a valid descriptor.`, { issues });
  }
  const { option = "", file, cause } = error;
  if (!found && cause instanceof Error && "errno" in cause)
    return unreadable(path, cause as NodeJS.ErrnoException);
  // These three are worked out from several flags.
  const isOfFlag = ["sizeZ", "base", "height"].includes(option)
    ? Object.keys(importOptions(args)).length > 0
    : args.has(inputFlag(option) ?? "");
  if (isOfFlag && isAboutValue(error)) return new UsageError(reworded(error, inputFlag));
  const isOwn = file === (found?.name ?? redactUrl(locationOf(path)));
  // A world's errors name the very file that is at fault.
  if (found?.kind === "world" && file) return error;
  const message = (isOwn ? reworded : worded)(error, inputFlag);
  return new TerraneError(error.code, message, { file: found || isOwn ? path : undefined });
}

export function explaining<T>(input: Input, args: Arguments, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw explained(error, input, args);
  }
}

/** The library reads only regular files, since a pipe may never end. Whoever names one to a command wants it read. */
function isPipeAt(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

/** A command's inputs, of which only the first bytes have been read. */
export interface Inputs extends FoundSource {
  given: readonly string[];
  /** As messages show them. */
  path: string;
}

const shownOf = (input: string): string => (isUrl(input) ? redactUrl(input) : input);

export async function findInputs(given: readonly string[], args: Arguments): Promise<Inputs> {
  const { format, width } = importOptions(args);
  const [first = "", ...others] = given;
  const path = others.length > 0 ? `${shownOf(first)} and ${others.length} more` : shownOf(first);
  try {
    if (others.length > 0 || isUrl(first) || !isPipeAt(first))
      return { ...(await findSource(given.map(locationOf), { format, width })), given, path };
    const terrain = await findTerrain(readFile(first), { format, width, name: first });
    return { terrain, hasWindows: false, open: () => Promise.resolve(undefined), given, path };
  } catch (error) {
    throw explained(error, { path }, args);
  }
}

/** As one terrain. Several files are the tiles of one build, or a terrain with the files that describe it. */
export async function openInputs(
  { given, terrain }: Pick<Inputs, "given" | "terrain">,
  args: Arguments,
): Promise<Input> {
  const { format, width } = importOptions(args);
  const [first = ""] = given;
  const isList = given.length > 1;
  try {
    const isPipe = !terrain && !isList && !isUrl(first) && isPipeAt(first);
    const found =
      terrain ??
      (await (isPipe
        ? findTerrain(readFile(first), { format, width, name: first })
        : findTerrain(isList ? given.map(locationOf) : locationOf(first), { format, width })));
    if (isList && !found.name.includes("{x}"))
      printNote({
        code: "inputs_left_out",
        message: `The inputs are not the tiles of one build, so only ${found.name} is read.`,
      });
    const isTiled = found.kind === "pyramid" || found.kind === "world";
    const isInside =
      !isUrl(first) && !found.zip && !isTiled && existsSync(first) && statSync(first).isDirectory();
    return {
      path: isList ? found.name : isInside ? join(first, basename(found.name)) : shownOf(first),
      found,
      bytes: isTiled ? new Uint8Array() : await found.bytes(),
    };
  } catch (error) {
    throw explained(error, { path: isList ? "one of the inputs" : shownOf(first) }, args);
  }
}

export const openInput = (given: string, args: Arguments): Promise<Input> =>
  openInputs({ given: [given], terrain: undefined }, args);

/** All that were given, so that the library refuses those that are not for the input. */
async function optionsOf(
  { found }: Input,
  args: Arguments,
  { isCroppedLater, ...choice }: ZoomChoice,
): Promise<ReadTerrainOptions> {
  if (found.kind === "world") {
    refuseImportFlags(args);
    return { maxResolution: choice.maxResolution, ...(!isCroppedLater && (await takeCrop(found, args))) };
  }
  const region = args.rect("region");
  if (found.kind !== "pyramid") {
    const { scheme, bounds, maxZoom } = pyramidOptions(args);
    return { ...importOptions(args), region, scheme, bounds, maxZoom };
  }
  const { minZoom, maxZoom, ...given } = readingOptions(args);
  // With one zoom named, the lower ones still stand in for its missing tiles.
  const zooms = minZoom === maxZoom ? { zoom: maxZoom } : { minZoom, maxZoom };
  return { ...given, ...zooms, ...choice, region };
}

export async function loadTerrain(
  source: string | Input,
  args: Arguments,
  choice: ZoomChoice = {},
): Promise<Loaded> {
  const input = typeof source === "string" ? await openInput(source, args) : source;
  const many = MANY_TILES[input.found.kind === "pyramid" ? "pyramid" : "descriptor"];
  const notes: Note[] = [];
  let progress: ReturnType<typeof startProgress> | undefined;
  try {
    const terrain = await readTerrain(input.found, {
      ...(await optionsOf(input, args, choice)),
      onNote: (note) => notes.push({ code: note.code, message: worded(note, inputFlag) }),
      onProgress(_, total) {
        if (total >= many) (progress ??= startProgress("Stitching", total, "tiles")).advance();
      },
    });
    const asset = "layers" in terrain ? terrain : makeTerrainAsset(terrain);
    return { asset, notes };
  } catch (error) {
    throw explained(withCropAdvice(error), input, args);
  } finally {
    progress?.end();
  }
}
