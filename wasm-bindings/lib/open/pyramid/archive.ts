/** A PMTiles archive, read in ranges. The `pmtiles` package is imported only when one is opened. */
import type * as Package from "pmtiles";
import { archiveKind } from "../../../glue/image/read.js";
import { labelOf } from "../../../glue/pyramid/address.js";
import { areBounds, normalBounds } from "../../../glue/pyramid/geography.js";
import type { GeoBounds, MapTile } from "../../../glue/pyramid/types.js";
import { aborted } from "../../../glue/runtime/abort.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { ByteRange } from "../../io/files.js";
import type { RangeReader } from "../../io/ranged-file.js";
import { tooLong } from "../../io/request.js";
import { inflateGzip } from "../../io/zip.js";
import type { Supply } from "../supply.js";
import { isTerrainPackage, parseMetadata, refuseTerrainPackage, statedIn } from "./metadata.js";
import { NoHeights, DEEPEST_ZOOM, MOST_TILE_BYTES, type Stated, type Store } from "./store.js";

/** Its `life` ends the requests that belong to no one tile. */
export type Host = Pick<Supply, "life" | "onNote">;

/** The header and the root directory lie within these. */
export const ARCHIVE_START: ByteRange = { offset: 0, length: 16384 };
const SIGNATURE = "PMTiles";
const HEADER_BYTES = 127;
const DEEPEST_DIRECTORY = 3;
/** By their numbers in the header. */
const COMPRESSIONS = ["none", "none", "gzip", "Brotli", "Zstandard"];
const OTHER_TILES: Partial<Record<number, string>> = { 1: "vector", 3: "JPEG", 5: "AVIF", 6: "vector" };

function bufferOf(bytes: Uint8Array): ArrayBuffer {
  return (
    bytes.length === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer
  ) as ArrayBuffer;
}

/** Unlike the package's own, this stops at a limit. */
async function decompress(data: ArrayBuffer, compression: number): Promise<ArrayBuffer> {
  const name = COMPRESSIONS[compression] ?? "an unknown method";
  if (name === "none") return data;
  if (name !== "gzip") throw new Error(`it is compressed with ${name}, and only gzip is supported`);
  return bufferOf(await inflateGzip(data, "A part of an archive", MOST_TILE_BYTES));
}

export class Archive {
  readonly #package: typeof Package;
  readonly #tiles: Package.PMTiles;
  readonly #name: string;

  constructor(library: typeof Package, read: RangeReader, name: string, life: AbortSignal) {
    this.#package = library;
    this.#name = name;
    const source: Package.Source = {
      getKey: () => name,
      async getBytes(offset, length, signal = life) {
        if (length > MOST_TILE_BYTES) throw tooLong(`A part of ${name}`, MOST_TILE_BYTES);
        if (length === 0) return { data: new ArrayBuffer(0) };
        const bytes = await read({ offset, length }, signal);
        if (bytes.length < (offset === 0 ? HEADER_BYTES : length))
          throw new Error(`it ends before byte ${offset + (offset === 0 ? HEADER_BYTES : length)}`);
        return { data: bufferOf(bytes) };
      },
    };
    const directory: Package.DecompressFunc = async (data, compression) => {
      const buf = new Uint8Array(await decompress(data, compression));
      // The package makes as many entries as are declared. Each takes four bytes or more.
      if (library.readVarint({ buf, pos: 0 }) > buf.length / 4) throw new Error("a directory is cut short");
      return buf.buffer;
    };
    // The default cache would remember a request that failed.
    this.#tiles = new library.PMTiles(
      source,
      new library.ResolvedValueCache(100, true, directory),
      decompress,
    );
  }

  async #coded<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
    try {
      return await work;
    } catch (cause) {
      if (signal.aborted) throw aborted(signal);
      if (cause instanceof TerraneError) throw cause;
      const reason = (cause as Error).message || "a compressed part is damaged";
      throw new TerraneError("pyramid_invalid", `The archive ${this.#name} cannot be read: ${reason}.`, {
        cause,
      });
    }
  }

  async stated(overridden: Stated, { life: signal, onNote }: Host): Promise<Stated> {
    const header = await this.#coded(this.#tiles.getHeader(), signal);
    const other = OTHER_TILES[header.tileType];
    if (other) throw new NoHeights(`Expected PNG or WebP tiles, but ${this.#name} holds ${other} tiles.`);
    const text = await this.#coded(this.#metadata(header, signal), signal);
    const metadata = text.length > 0 ? parseMetadata(text, `The metadata of ${this.#name}`) : {};
    if (isTerrainPackage(metadata) && (overridden.min === undefined || overridden.max === undefined))
      refuseTerrainPackage(this.#name, "Open it with");
    const { minZoom, maxZoom, centerLon, centerLat } = header;
    const bounds: GeoBounds = [header.minLon, header.minLat, header.maxLon, header.maxLat];
    // The header has the last word. An archive made from MBTiles may still say "tms".
    const own: Stated = { scheme: "xyz", minZoom, maxZoom: Math.min(maxZoom, DEEPEST_ZOOM) };
    // Writers that know no bounds leave zeros.
    if (areBounds(bounds) && bounds.some(Boolean)) own.bounds = normalBounds(bounds);
    if (centerLon !== 0 || centerLat !== 0) own.center = [centerLon, centerLat];
    return { ...statedIn(metadata, this.#name, { ...overridden, ...own }, onNote), ...own };
  }

  async #metadata(header: Package.Header, signal: AbortSignal): Promise<Uint8Array> {
    const { jsonMetadataOffset: offset, jsonMetadataLength: length } = header;
    const { data } = await this.#tiles.source.getBytes(offset, length, signal);
    return new Uint8Array(length > 0 ? await decompress(data, header.internalCompression) : data);
  }

  async read({ z, x, y }: MapTile, signal: AbortSignal): Promise<Uint8Array | null> {
    const tile = await this.#coded(this.#tiles.getZxy(z, x, y, signal), signal);
    return tile ? new Uint8Array(tile.data) : null;
  }

  async *list(signal: AbortSignal, zoom?: number): AsyncGenerator<MapTile> {
    const header = await this.#coded(this.#tiles.getHeader(), signal);
    const { source, cache } = this.#tiles;
    const { tileIdToZxy } = this.#package;
    const firstId = (z: number): number => Number((4n ** BigInt(z) - 1n) / 3n);
    const end = firstId((zoom ?? DEEPEST_ZOOM) + 1);
    // Ids only rise, so a directory that leads back to itself repeats nothing.
    let id = firstId(zoom ?? 0);
    const directoryAt = (offset: number, length: number): Promise<Package.Entry[]> =>
      this.#coded(cache.getDirectory(source, offset, length, header, signal), signal);
    async function* walk(entries: Package.Entry[], depth: number): AsyncGenerator<MapTile> {
      for (const [i, { tileId, offset, length, runLength }] of entries.entries()) {
        if (tileId >= end) return;
        if (runLength > 0) {
          for (id = Math.max(id, tileId); id < Math.min(tileId + runLength, end); id++) {
            const [z, x, y] = tileIdToZxy(id);
            yield { z, x, y };
          }
        } else if (depth < DEEPEST_DIRECTORY && (entries[i + 1]?.tileId ?? Infinity) > id) {
          yield* walk(await directoryAt(header.leafDirectoryOffset + offset, length), depth + 1);
        }
      }
    }
    yield* walk(await directoryAt(header.rootDirectoryOffset, header.rootDirectoryLength), 0);
  }
}

export async function archiveStore(
  read: RangeReader,
  { url, name }: { url: string; name: string },
  overridden: Stated,
  host: Host,
): Promise<Store> {
  const { life } = host;
  if (overridden.scheme === "tms")
    throw new TerraneError(
      "invalid_argument",
      'A PMTiles archive is always in the scheme "xyz", so leave scheme out.',
    );
  const bytes = await read(ARCHIVE_START, life);
  const version = bytes[SIGNATURE.length];
  const isArchive = archiveKind(bytes) === "pmtiles";
  if (!isArchive || (version ?? 3) !== 3) {
    const found = isArchive ? `is of version ${String(version)}` : "does not start as one";
    throw new TerraneError(
      "unknown_format",
      `Expected a PMTiles archive of version 3, but ${name} ${found}.`,
    );
  }
  const archive = new Archive(await import("pmtiles"), read, name, life);
  return {
    kind: "pmtiles",
    url,
    stated: await archive.stated(overridden, host),
    nameOf: (address) => `${name}/${labelOf(address)}`,
    read: (address, signal) => archive.read(address, signal),
    list: (signal, zoom) => archive.list(signal, zoom),
  };
}
