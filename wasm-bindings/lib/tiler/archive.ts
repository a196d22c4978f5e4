/** Writes PMTiles version 3: the header and the root directory, the tiles, the metadata, and the leaf directories. */
import { gzip } from "../../glue/pyramid/gzip.js";
import { callback, object, knownOptions, refusal, refuse } from "../../glue/runtime/checks.js";
import { BuiltPyramid } from "./run/built.js";
import { digestOf } from "./run/records.js";
import type { MapTiler } from "./tiler.js";
import type { DemTileJson } from "./types.js";

/** A reader asks for this much first, and must find the whole root directory there. */
const HEAD_BYTES = 16384;
const HEADER_BYTES = 127;
const FEWEST_LEAF_ENTRIES = 4096;
/** So many fit the root even if they do not compress. */
const MOST_LEAVES = 1200;
/** A root is tried by itself up to this many entries. */
const MOST_ROOT_ENTRIES = 2 ** 15;
/** Equal tiles share their bytes unless this many others, all different, lie between them. */
const REMEMBERED_TILES = 2 ** 16;
const [NO_COMPRESSION, GZIP] = [1, 2];
const TILE_TYPES = { png: 2, webp: 4 };

type Bytes = Uint8Array<ArrayBuffer>;

interface Item {
  id: number;
  length: number;
  digest: string | number;
}

interface Entry {
  id: number;
  /** Tiles in a row that share these bytes; 0 for a leaf directory. */
  run: number;
  offset: number;
  length: number;
}

function directory(entries: Entry[]): Uint8Array<ArrayBuffer> {
  const bytes: number[] = [];
  const put = (value: number): void => {
    for (; value >= 128; value = Math.floor(value / 128)) bytes.push(128 + (value % 128));
    bytes.push(value);
  };
  put(entries.length);
  for (const [i, { id }] of entries.entries()) put(id - (entries[i - 1]?.id ?? 0));
  for (const { run } of entries) put(run);
  for (const { length } of entries) put(length);
  for (const [i, { offset }] of entries.entries()) {
    const before = entries[i - 1];
    put(before && offset === before.offset + before.length ? 0 : offset + 1);
  }
  return gzip(Uint8Array.from(bytes));
}

/** Lays tiles out one after another. The same tiles give the same entries, so they can be listed again instead of kept. */
async function* entriesOf<T extends Item>(
  items: AsyncIterable<T> | Iterable<T>,
  onItem?: (item: T, isNew: boolean) => Promise<void>,
): AsyncGenerator<Entry> {
  let [recent, older] = [new Map<Item["digest"], number>(), new Map<Item["digest"], number>()];
  let end = 0;
  let last: Entry | undefined;
  for await (const item of items) {
    const { id, length, digest } = item;
    const offset = recent.get(digest) ?? older.get(digest) ?? end;
    await onItem?.(item, offset === end);
    if (offset === end) end += length;
    if (recent.set(digest, offset).size === REMEMBERED_TILES)
      [recent, older] = [new Map<Item["digest"], number>(), recent];
    if (last?.offset === offset && last.id + last.run === id) {
      last.run++;
      continue;
    }
    if (last) yield last;
    last = { id, run: 1, offset, length };
  }
  if (last) yield last;
}

/** One level of leaves is enough for any count of tiles, since they grow with it. Returns the root. */
async function writeLeaves(
  entries: AsyncIterable<Entry>,
  count: number,
  append: (leaf: Bytes) => Promise<void>,
): Promise<Bytes> {
  const each = Math.max(FEWEST_LEAF_ENTRIES, Math.ceil(count / MOST_LEAVES));
  const [pointers, waiting]: [Entry[], Entry[]] = [[], []];
  let [offset, left] = [0, count];
  for await (const entry of entries) {
    left--;
    if (waiting.push(entry) < each && left > 0) continue;
    const id = waiting[0]?.id ?? 0;
    const leaf = directory(waiting.splice(0));
    pointers.push({ id, run: 0, offset, length: leaf.length });
    offset += leaf.length;
    await append(leaf);
  }
  return directory(pointers);
}

interface ArchiveOptions {
  header: Pick<DemTileJson, "minzoom" | "maxzoom" | "bounds" | "center">;
  /** The number of the tiles' format in the header. */
  type: number;
  metadata: object;
  onProgress?: (done: number, total: number) => void;
}

/** @param numbers The offset and the length of each section, and then the three counts of tiles. */
function head(root: Uint8Array, numbers: number[], { header, type }: ArchiveOptions): Bytes {
  const { minzoom, maxzoom, bounds, center } = header;
  const bytes = new Uint8Array(HEAD_BYTES);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode("PMTiles\x03"));
  for (const [i, value] of numbers.entries()) view.setBigUint64(8 + 8 * i, BigInt(value), true);
  const isClustered = 1;
  bytes.set([isClustered, GZIP, NO_COMPRESSION, type, minzoom, maxzoom], 96);
  for (const [i, degrees] of bounds.entries()) view.setInt32(102 + 4 * i, Math.round(degrees * 1e7), true);
  bytes[118] = center[2];
  for (const i of [0, 1] as const) view.setInt32(119 + 4 * i, Math.round(center[i] * 1e7), true);
  bytes.set(root, HEADER_BYTES);
  return bytes;
}

interface Contents {
  count: number;
  /** In order, with their files. */
  files: AsyncIterable<Item & { read(): Promise<Bytes> | Bytes }>;
  /** The same again, once those have all been taken. */
  again(): AsyncIterable<Item> | Iterable<Item>;
}

type IdOf = (z: number, x: number, y: number) => number;

function builtContents(pyramid: BuiltPyramid, idOf: IdOf): Contents {
  async function* list(): Contents["files"] {
    for await (const each of pyramid.tiles())
      yield { ...each, id: idOf(each.tile.z, each.tile.x, each.tile.y) };
  }
  return { count: pyramid.count, files: list(), again: list };
}

type Tiler = Pick<MapTiler, "tileJson" | "tiles" | "pngs"> & Partial<Pick<MapTiler, "files" | "tileFormat">>;

function tilerContents(tiler: Tiler, idOf: IdOf): Contents {
  const tiles = tiler
    .tiles()
    .map((tile) => ({ ...tile, id: idOf(tile.z, tile.x, tile.y) }))
    .sort((a, b) => a.id - b.id);
  const items: Item[] = [];
  async function* make(): Contents["files"] {
    for await (const [{ z, x, y }, file] of tiler.tileFormat === "webp" && tiler.files
      ? tiler.files(tiles)
      : tiler.pngs(tiles)) {
      // A page that is not served securely has no digests. Its archives are as valid, but share nothing.
      const digest = (crypto as Partial<Crypto>).subtle ? await digestOf(file) : items.length;
      const item = { id: idOf(z, x, y), length: file.length, digest };
      items.push(item);
      yield { ...item, read: () => file };
    }
  }
  return { count: tiles.length, files: make(), again: () => items };
}

/** Returns the archive's length. */
export async function writeArchive(
  contents: Contents,
  write: (bytes: Bytes, offset: number) => unknown,
  options: ArchiveOptions,
): Promise<number> {
  const { metadata, onProgress } = options;
  let end = HEAD_BYTES;
  const append = async (bytes: Bytes): Promise<void> => {
    const offset = end;
    end += bytes.length;
    await write(bytes, offset);
  };
  const firstEntries: Entry[] = [];
  let [done, entries, distinct] = [0, 0, 0];
  const laidOut = entriesOf(contents.files, async (item, isNew) => {
    if (isNew) await append(await item.read());
    distinct += Number(isNew);
    done++;
    onProgress?.(done, contents.count);
  });
  for await (const entry of laidOut) if (++entries <= MOST_ROOT_ENTRIES) firstEntries.push(entry);

  const tilesEnd = end;
  await append(gzip(new TextEncoder().encode(JSON.stringify(metadata))));
  const metadataEnd = end;
  let root = directory(firstEntries);
  if (entries > MOST_ROOT_ENTRIES || root.length > HEAD_BYTES - HEADER_BYTES)
    root = await writeLeaves(entriesOf(contents.again()), entries, append);
  const sections = [
    [HEADER_BYTES, root.length],
    [tilesEnd, metadataEnd - tilesEnd],
    [metadataEnd, end - metadataEnd],
    [HEAD_BYTES, tilesEnd - HEAD_BYTES],
  ];
  await write(head(root, [...sections.flat(), done, entries, distinct], options), 0);
  return end;
}

/**
 * Writes a pyramid as a PMTiles archive, and returns its length. Equal tiles are stored once.
 * @param tiler What `buildPyramid` or `mergeShards` gave; or a tiler, each of whose tiles is then drawn from the terrain.
 * @param write Is given the archive in pieces, and awaited. They come in order, except that the one at offset 0 is last.
 * @param options `onProgress` is called after each tile.
 */
export async function writePmtiles(
  tiler: Pick<MapTiler, "tileJson" | "tiles" | "pngs"> | BuiltPyramid,
  write: (bytes: Uint8Array<ArrayBuffer>, offset: number) => unknown,
  options: { onProgress?: (done: number, total: number) => void } = {},
): Promise<number> {
  const isBuilt = tiler instanceof BuiltPyramid;
  if (!isBuilt && typeof object(tiler, "tiler").pngs !== "function")
    refuse(tiler, "tiler", "a MapTiler or a BuiltPyramid");
  callback(write, "write");
  const { onProgress } = knownOptions(options, ["onProgress"]);
  if (onProgress !== undefined) callback(onProgress, "onProgress");
  const { tileFormat: format = "png" } = tiler as Partial<BuiltPyramid>;
  if (!(format in TILE_TYPES))
    throw refusal("invalid_argument", "tileFormat", `must be png or webp in an archive, but is ${format}.`);
  const { zxyToTileId } = await import("pmtiles");
  const contents = isBuilt ? builtContents(tiler, zxyToTileId) : tilerContents(tiler, zxyToTileId);

  const { name, attribution, encoding, tileSize, precision } = tiler.tileJson;
  const metadata = { name, attribution, type: "baselayer", format, encoding, tileSize, precision };
  const type = TILE_TYPES[format as keyof typeof TILE_TYPES];
  return writeArchive(contents, write, { header: tiler.tileJson, type, metadata, onProgress });
}
