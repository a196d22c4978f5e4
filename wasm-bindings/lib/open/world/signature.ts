/** Tells a world from its first bytes, without the code that reads one. */
import { archiveKind } from "../../../glue/image/read.js";
import type { TerraneError } from "../../../glue/runtime/error.js";
import type { Fetcher } from "../../io/fetcher.js";
import { asFolder, type ByteRange } from "../../io/files.js";
import { isHashedKey, MANIFEST_KEY } from "./keys.js";

/** The names that a folder, its manifest and an archive have by custom. They count only where the bytes do not tell. */
export const WORLD_NAME = /\.world([/\\](manifest\.bin)?|\.pmtiles)?$/i;

const SIGNATURE = "\x89TRW\r\n\x1a\n";
/** Of a PMTiles header: its length, and where it states the type of its tiles and the start of their data. */
const [HEADER_BYTES, TILE_TYPE_AT, TILE_DATA_AT] = [127, 99, 56];

export const isManifest = (start: Uint8Array): boolean =>
  String.fromCharCode(...start.subarray(0, SIGNATURE.length)) === SIGNATURE;

type ReadRange = (range: ByteRange) => Promise<Uint8Array>;

/** An archive's first tile is then its manifest. Undefined if it is no PMTiles archive, or too short to tell. */
export async function archiveHoldsWorld(header: Uint8Array, read: ReadRange): Promise<boolean | undefined> {
  if (archiveKind(header) !== "pmtiles" || header.length < HEADER_BYTES) return undefined;
  if (header[TILE_TYPE_AT] !== 0) return false;
  const offset = Number(new DataView(header.buffer, header.byteOffset).getBigUint64(TILE_DATA_AT, true));
  const first = Number.isSafeInteger(offset + SIGNATURE.length)
    ? await read({ offset, length: SIGNATURE.length })
    : undefined;
  return first?.length === SIGNATURE.length ? isManifest(first) : undefined;
}

/** Gives nothing of a file that cannot be read, or whose server would send all of a long one. Its reader will say why. */
export function peeking(url: URL, fetcher: Fetcher, signal: AbortSignal): ReadRange {
  const MOST_BYTES = 16384;
  return async (range) => {
    try {
      const { bytes, partial } = await fetcher.fetch(url, signal, MOST_BYTES, { range });
      return partial ? bytes : bytes.subarray(range.offset, range.offset + range.length);
    } catch (error) {
      if ((error as TerraneError).code === "aborted") throw error;
      return new Uint8Array();
    }
  };
}

export async function isWorldArchive(url: URL, fetcher: Fetcher, signal: AbortSignal): Promise<boolean> {
  const read = peeking(url, fetcher, signal);
  const isOne = await archiveHoldsWorld(await read({ offset: 0, length: HEADER_BYTES }), read);
  return isOne ?? WORLD_NAME.test(url.pathname);
}

export function manifestIn(folder: URL): URL {
  const url = asFolder(folder);
  return Object.assign(url, { pathname: url.pathname + MANIFEST_KEY });
}

/** One whose manifest is damaged or gone still counts, so that the error is about that. */
export async function isWorldFolder(
  folder: URL,
  names: readonly string[],
  fetcher: Fetcher,
  signal: AbortSignal,
): Promise<boolean> {
  const hasShared = names.some(isHashedKey);
  if (hasShared && names.includes("tiles")) return true;
  if (!names.includes(MANIFEST_KEY)) return names.includes("tiles") && WORLD_NAME.test(folder.pathname);
  const start = await peeking(manifestIn(folder), fetcher, signal)({ offset: 0, length: SIGNATURE.length });
  return isManifest(start) || WORLD_NAME.test(folder.pathname);
}
