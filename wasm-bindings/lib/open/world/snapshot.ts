/** One state of a world: a manifest, and the files that it names, each checked against its hash. */
import { areEqual } from "../../../glue/runtime/arrays.js";
import { amended, TerraneError } from "../../../glue/runtime/error.js";
import { childrenIn, decodeManifest, decodeShared, hashOf } from "../../../glue/world/files.js";
import { childOf, rootOf } from "../../../glue/world/grid.js";
import type { TileAddress, TileEntry, WorldManifest, WorldShared } from "../../../glue/world/types.js";
import { Lanes } from "../../workers/lanes.js";
import { BASE_KEY, MANIFEST_KEY, sharedKey, tileKey } from "./keys.js";
import type { Shelf } from "./shelf.js";

export type ListedTile = TileAddress & TileEntry;
/** Gives the file of a key, which has that hash. */
export type FileReader = (key: string, hash: string, signal?: AbortSignal) => Promise<Uint8Array>;

/** Files that are read or written at a time. */
export const FILES_AT_ONCE = 16;

/** Rejects with the first failure, but only once nothing is under way. */
export function forEachFile<T>(
  items: Iterable<T>,
  signal: AbortSignal | undefined,
  work: (item: T, signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  return Lanes.run(FILES_AT_ONCE, [signal], async (lanes) => {
    for (const item of items) await lanes.begin((own) => work(item, own));
  });
}

export function changedElsewhere({ name }: Shelf): TerraneError {
  return new TerraneError(
    "world_changed",
    `The world in ${name} has been saved or replaced by another since it was opened.`,
    {
      advice: "Open it again.",
    },
  );
}

/** Has an error name the file of a key. */
export const about = <T>(error: T, { name }: Shelf, key: string): T | TerraneError =>
  ["world_corrupt", "world_unsupported", "unknown_format"].includes((error as TerraneError).code) &&
  !(error as TerraneError).file
    ? amended(error, {
        file: name.includes(" ") && !/[/\\]/.test(name) ? key : `${name.replace(/\/$/, "")}/${key}`,
      })
    : error;

/** @param isKnown Whether a manifest is one that the files were listed by. */
export function checkedReader(
  shelf: Shelf,
  isKnown: (manifest: Uint8Array | undefined) => boolean,
): FileReader {
  return async (key, hash, signal) => {
    const bytes = await shelf.read(key, signal);
    if (bytes && hashOf(bytes) === hash) return bytes;
    if (!isKnown(await shelf.read(MANIFEST_KEY, signal))) throw changedElsewhere(shelf);
    if (!bytes && shelf.isWritable && (await shelf.read(BASE_KEY, signal))) {
      throw new TerraneError("world_corrupt", `There are only the edits of another world in ${shelf.name}.`, {
        advice: "Open that world, with this one as its {store}.",
      });
    }
    const fault = bytes ? "does not have the hash in its name" : "is missing";
    throw about(new TerraneError("world_corrupt", `The world is damaged. This file ${fault}.`), shelf, key);
  };
}

export class Snapshot {
  readonly manifest: WorldManifest;
  /** The manifest's. */
  readonly bytes: Uint8Array;
  readonly read: FileReader;

  constructor(bytes: Uint8Array, read: FileReader) {
    this.manifest = decodeManifest(bytes);
    this.bytes = bytes;
    this.read = read;
  }

  static async open(shelf: Shelf, signal?: AbortSignal): Promise<Snapshot> {
    const bytes = await shelf.read(MANIFEST_KEY, signal);
    if (!bytes)
      throw new TerraneError("not_found", `There is no world in ${shelf.name}: it has no ${MANIFEST_KEY}.`);
    try {
      return new Snapshot(
        bytes,
        checkedReader(shelf, (found) => areEqual(found, bytes)),
      );
    } catch (error) {
      throw about(error, shelf, MANIFEST_KEY);
    }
  }

  tileFile(tile: ListedTile, signal?: AbortSignal): Promise<Uint8Array> {
    return this.read(tileKey(tile, tile.hash), tile.hash, signal);
  }

  sharedFile(signal?: AbortSignal): Promise<Uint8Array> {
    return this.read(sharedKey(this.manifest.shared), this.manifest.shared, signal);
  }

  async shared(signal?: AbortSignal): Promise<WorldShared> {
    return decodeShared(await this.sharedFile(signal), this.manifest);
  }

  get roots(): ListedTile[] {
    const { top, roots } = this.manifest;
    return roots.flatMap((root, quarter) => (root ? { ...root, ...rootOf(top, quarter) } : []));
  }

  /** It reads the parent's file, but decodes none of its samples. */
  async childrenOf(parent: ListedTile, signal?: AbortSignal): Promise<ListedTile[]> {
    const children = childrenIn(this.manifest.grid, parent, await this.tileFile(parent, signal));
    return children.flatMap((child, quarter) => (child ? { ...child, ...childOf(parent, quarter) } : []));
  }

  /** Lists tiles from the roots down to the level `lowest`, by reading their parents. None below an unwanted one is listed. */
  async tiles(
    signal?: AbortSignal,
    isWanted: (tile: ListedTile) => boolean = () => true,
    lowest = 0,
  ): Promise<ListedTile[]> {
    const levels = [this.roots.filter(isWanted)];
    for (let level = this.manifest.top; level > lowest; level--) {
      const below: ListedTile[] = [];
      await forEachFile(levels.at(-1) ?? [], signal, async (parent, own) => {
        below.push(...(await this.childrenOf(parent, own)).filter(isWanted));
      });
      levels.push(below);
    }
    return levels.flat();
  }

  /** Of all its files but the manifest. */
  async keys(signal?: AbortSignal): Promise<Set<string>> {
    const keys = (await this.tiles(signal)).map((tile) => tileKey(tile, tile.hash));
    return new Set(keys).add(sharedKey(this.manifest.shared));
  }
}
