/** Decides whether a location is read as one terrain, or a window at a time. */
import { checkResolution } from "../../glue/image/decoded.js";
import { flag, knownOptions, list, refuse } from "../../glue/runtime/checks.js";
import type { TerraneError } from "../../glue/runtime/error.js";
import { isHeld } from "../io/files.js";
import { checkHints, reachOf, search, type FindTerrainOptions } from "../open/find.js";
import type { FormatName } from "../open/formats.js";
import type { Found, FoundTerrain, Reach } from "../open/found.js";
import { urlOf } from "../open/pyramid/find.js";
import { filesAt } from "../open/sheet/open.js";
import { isVrt } from "../open/sheet/vrt.js";
import { checkSettings, openSource, SOURCE_SETTINGS, type TerrainSource } from "./source.js";
import type { OpenSourceOptions, SourceInfo } from "./types.js";

/** What `findSource` gives. */
export interface FoundSource {
  /** What `readTerrain` would read there. Undefined where only `openSource` will do. */
  readonly terrain: FoundTerrain | undefined;
  /** Whether a part of it can be read without the rest. A descriptor and a pyramid have readers of their own, and do not count. A world does. */
  readonly hasWindows: boolean;
  /**
   * Opens it as `openSource` does. It gives undefined for a `terrain` that is better read whole, with all that it holds besides
   * heights. With `isCropped`, only a part will be read.
   */
  open(options?: OpenSourceOptions & { isCropped?: boolean }): Promise<TerrainSource | undefined>;
}

/** A crop of a local file is taken from its whole up to this many samples, or bytes. */
const [SMALL_SAMPLES, SMALL_BYTES] = [1 << 25, 1 << 27];
/** No longer file fits in a heightfield. */
const MOST_WHOLE_BYTES = 1 << 29;
const BY_OFFSET: readonly FormatName[] = ["bil", "raw"];
/** The formats whose files say where they lie. */
const PLACED = ["tiff", "asc", "bil", "xyz", "hgt", "dted"];

/** "either" leaves it to what the headers say, and "crop" to whether only a part is wanted. */
type Verdict = "whole" | "crop" | "either" | "windows";

export function fitsInField({
  resolution,
  resolutionZ,
}: Pick<SourceInfo, "resolution" | "resolutionZ">): boolean {
  try {
    checkResolution(resolution, resolutionZ);
    return true;
  } catch (error) {
    if ((error as TerraneError).code !== "limit_exceeded") throw error;
    return false;
  }
}

const isOnServer = (url: URL | undefined, { fetcher }: Reach): boolean =>
  url !== undefined && !isHeld(url) && !fetcher.filesAt(url).listable;

/** A VRT, or a zip within a zip. */
const listsSheets = ({ file, zip, name }: Found): boolean =>
  isVrt(file.start) || (zip !== undefined && /\.zip$/i.test(name));

const isPlaced = async (found: Found): Promise<boolean> =>
  found.kind === "heightmap" &&
  !["image", "picture"].includes((found.build?.first ?? found).readAs) &&
  PLACED.includes(await found.format());

async function judgeOne(found: Found, isListed: boolean): Promise<Verdict> {
  const { readAs, file, zip, url, reach, build } = found;
  if (listsSheets(found)) return "windows";
  if (found.kind === "world") return "either";
  if (build ?? isListed) return (await isPlaced(found)) ? "either" : "whole";
  if (zip) return "whole";
  const isRemote = isOnServer(url, reach);
  if (readAs === "tiff") return isRemote ? "windows" : "either";
  if (!BY_OFFSET.includes(readAs) || (isRemote && file.isWhole)) return "whole";
  return file.length > SMALL_BYTES ? "either" : isRemote ? "crop" : "whole";
}

async function judge(urls: URL[], reach: Reach, hints: FindTerrainOptions): Promise<[Verdict, Found?]> {
  const [first] = urls as [URL];
  const look = (at: URL | URL[]): Promise<Found> => search(at, reach, hints, { peeks: true });
  // A server that ignores ranges would send these once for a look, and again to be read.
  if (urls.some((url) => isOnServer(url, reach) && /\.(tiff?|vrt)$/i.test(url.pathname))) return ["windows"];
  const sheetsAt = (url: URL): Promise<URL[]> => filesAt(url, { reach, options: {} });
  let found: Found;
  try {
    found = await look(urls.length > 1 ? urls : first);
  } catch (error) {
    const { code } = error as TerraneError;
    if (code === "aborted") throw error;
    // That is the code for several terrains. `openSource` names any sheet that is at fault.
    if (urls.length > 1 || code === "invalid_argument") return ["windows"];
    const [sheet] = await sheetsAt(first).catch((other: unknown) => {
      throw (other as TerraneError).code === "not_found" ? error : other;
    });
    if (sheet === first) throw error;
    return ["windows"];
  }
  const isGlob =
    found.kind === "heightmap" && !reach.fetcher.isFolder(first) && (await sheetsAt(first))[0] !== first;
  const verdict = await judgeOne(found, urls.length > 1 || isGlob);
  if (verdict !== "whole" || urls.length === 1) return [verdict, verdict === "windows" ? undefined : found];
  // Beside a sheet, a tile set or a picture is one sheet more.
  for (const url of urls) {
    const other = await look(url).catch(() => undefined);
    if (other && (listsSheets(other) || other.kind === "world" || (await isPlaced(other))))
      return ["windows"];
  }
  return [verdict, found];
}

function isBetterWhole(info: SourceInfo, isCropped: boolean, isRemote: boolean): boolean {
  if (info.sheets > 1 || !fitsInField(info)) return false;
  return !isCropped || (!isRemote && info.resolution * info.resolutionZ <= SMALL_SAMPLES);
}

/**
 * Tells from the first bytes of its files whether a location is one terrain, or is read a window at a time: as sheets are, a file
 * that is too large for a heightfield, and any TIFF on a server. It calls `init()` if that has not been done.
 */
export async function findSource(
  location: string | URL | readonly (string | URL)[],
  options: Omit<FindTerrainOptions, "name"> = {},
): Promise<FoundSource> {
  const reach = reachOf(knownOptions(options, ["fetch", "signal", "format", "width"]));
  checkHints(options);
  const urls = list<string | URL>([location].flat(), "The location").map(urlOf);
  if (urls.length === 0) refuse(location, "The location", "at least one URL or path");
  const [verdict, terrain] = await judge(urls, reach, options);
  const { fetch, signal, format, width } = options;
  return {
    terrain,
    hasWindows: verdict !== "whole",
    async open(given = {}) {
      const { isCropped = false, ...own } = knownOptions(given, [...SOURCE_SETTINGS, "isCropped"]);
      flag(isCropped, "isCropped");
      checkSettings(own);
      if (verdict === "whole" || (verdict === "crop" && !isCropped)) return undefined;
      const heightmap = { format, width, ...own.heightmap };
      const settings = { fetch, signal, ...own, heightmap };
      if (!terrain) return openSource(urls, settings);
      const isWorld = terrain.kind === "world";
      // One in a zip has been unpacked already.
      const opening = isWorld
        ? openSource(terrain.url as URL, { ...settings, fetch: terrain.fetch })
        : openSource(urls, settings);
      const source = await opening.catch((error: unknown) => {
        // The reader of whole terrains knows more of what is wrong with one file.
        if (urls.length > 1 || isWorld || terrain.build || terrain.file.length > MOST_WHOLE_BYTES)
          throw error;
      });
      // `readTerrain` can read a part of a world, with all that is on it.
      const isPart = isCropped && !isWorld;
      if (source && !isBetterWhole(source.info, isPart, isOnServer(terrain.url, reach))) return source;
      source?.dispose();
      return undefined;
    },
  };
}
