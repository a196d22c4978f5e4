/**
 * Changing a store from one world to another, all or nothing. Files that are named by their hashes are written first, and harm
 * nothing. Then the manifest is replaced. Only after that is anything removed.
 */
import { aborted } from "../../glue/runtime/abort.js";
import { areEqual } from "../../glue/runtime/arrays.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { hashOf } from "../../glue/world/files.js";
import { BASE_KEY, isHashedKey, MANIFEST_KEY, SAVING_KEY, sharedKey, tileKey } from "../open/world/keys.js";
import type { Shelf } from "../open/world/shelf.js";
import { changedElsewhere, forEachFile, Snapshot } from "../open/world/snapshot.js";
import type { SaveWorldOptions } from "./types.js";

const NOTHING = new Uint8Array();

async function publish(shelf: Shelf, manifest: Uint8Array): Promise<void> {
  await shelf.write(MANIFEST_KEY, manifest);
  await shelf.flush();
}

/** The world is whole whether or not this succeeds. If it does not, the mark stays, and the next save tries again. */
async function tidy(shelf: Shelf, litter: () => Promise<Iterable<string>> | Iterable<string>): Promise<void> {
  try {
    await forEachFile(await litter(), undefined, (key) => shelf.remove(key));
    if (shelf.isListable) await shelf.remove(SAVING_KEY);
  } catch (error) {
    if (!(error instanceof TerraneError)) throw error;
  }
}

const allBut = (keys: Iterable<string>, kept: Set<string>): string[] =>
  [...keys].filter((key) => isHashedKey(key) && !kept.has(key));

/** What a save changes. */
export interface Revision {
  snapshot: Snapshot;
  files: Map<string, Uint8Array>;
  /** Of files that are no longer named. */
  obsolete: string[];
}

/** The saves of one open world. */
export class Saves {
  readonly #shelf: Shelf;
  /** The last manifest that was saved, and those of failed saves since, any of which may have been written all the same. */
  #manifests: Uint8Array[];
  /** What those failed saves may have written. */
  readonly #litter = new Set<string>();

  constructor(shelf: Shelf, manifest: Uint8Array) {
    this.#shelf = shelf;
    this.#manifests = [manifest];
  }

  readonly isOwn = (manifest: Uint8Array | undefined): boolean =>
    this.#manifests.some((each) => areEqual(each, manifest));

  async #expectOwn(signal: AbortSignal | undefined): Promise<void> {
    if (!this.isOwn(await this.#shelf.read(MANIFEST_KEY, signal))) throw changedElsewhere(this.#shelf);
  }

  async commit(
    { snapshot, files, obsolete }: Revision,
    { signal, onProgress }: SaveWorldOptions,
  ): Promise<void> {
    const shelf = this.#shelf;
    const isMarked = async (): Promise<boolean> =>
      shelf.isListable && (await shelf.read(SAVING_KEY, signal)) !== undefined;
    const isSaved = this.#manifests.length === 1 && this.#litter.size === 0 && this.isOwn(snapshot.bytes);
    if (isSaved && !(await isMarked())) return;
    await shelf.exclusive(async () => {
      const [, mark] = await Promise.all([this.#expectOwn(signal), isMarked()]);
      if (shelf.isListable) await shelf.write(SAVING_KEY, NOTHING);
      let done = 0;
      await forEachFile(files, signal, async ([key, bytes]) => {
        this.#litter.add(key);
        await shelf.write(key, bytes);
        onProgress?.(++done, files.size);
      });
      await shelf.flush();
      await this.#expectOwn(signal);
      if (signal?.aborted) throw aborted(signal);
      this.#manifests.push(snapshot.bytes);
      await publish(shelf, snapshot.bytes);
      this.#manifests = [snapshot.bytes];
      const litter = [...obsolete, ...allBut(this.#litter, new Set(files.keys()))];
      this.#litter.clear();
      await tidy(shelf, async () => (mark ? allBut(await shelf.list(), await snapshot.keys()) : litter));
    });
  }
}

/** The keys of the world in a store: none if there is none, and undefined if it cannot be read. */
async function keysIn(shelf: Shelf, signal: AbortSignal | undefined): Promise<Set<string> | undefined> {
  try {
    return await (await Snapshot.open(shelf, signal)).keys(signal);
  } catch (error) {
    const { code } = error as TerraneError;
    if (code === "not_found") return new Set();
    if (code === "world_corrupt" || code === "world_unsupported") return undefined;
    if (code !== "unknown_format") throw error;
    throw new TerraneError(
      "invalid_argument",
      `The destination, ${shelf.name}, has a ${MANIFEST_KEY} that is no world's. Remove it, or choose another.`,
    );
  }
}

export type PutFile = (
  key: string,
  hash: string,
  bytes: () => Promise<Uint8Array> | Uint8Array,
) => Promise<void>;

/** Replaces whatever world is in a store. `fill` puts every file of the new one, and gives its manifest. */
export function replaceWorld(
  shelf: Shelf,
  signal: AbortSignal | undefined,
  fill: (put: PutFile) => Promise<Uint8Array>,
): Promise<void> {
  return shelf.exclusive(async () => {
    const old = await keysIn(shelf, signal);
    const keys = new Set<string>();
    const present = async (): Promise<string[]> =>
      shelf.isListable ? [...(await shelf.list())] : [...(old ?? []), ...keys];
    if (shelf.isListable) await shelf.write(SAVING_KEY, NOTHING);
    let manifest;
    try {
      manifest = await fill(async (key, hash, bytes) => {
        keys.add(key);
        const there = old?.has(key) && (await shelf.read(key));
        if (!there || hashOf(there) !== hash) await shelf.write(key, await bytes());
      });
      await shelf.flush();
      if (signal?.aborted) throw aborted(signal);
    } catch (error) {
      if (old) await tidy(shelf, async () => allBut(await present(), old));
      throw error;
    }
    await publish(shelf, manifest);
    await tidy(shelf, async () => [
      ...allBut(await present(), keys),
      ...((await shelf.read(BASE_KEY)) ? [BASE_KEY] : []),
    ]);
  });
}

/** Writes those files that the store's world does not have already. */
export function copyWorld(
  snapshot: Snapshot,
  shelf: Shelf,
  { signal, onProgress }: SaveWorldOptions,
): Promise<void> {
  return replaceWorld(shelf, signal, async (put) => {
    const { shared } = snapshot.manifest;
    const tiles = await snapshot.tiles(signal);
    let done = 0;
    await put(sharedKey(shared), shared, () => snapshot.sharedFile(signal));
    await forEachFile(tiles, signal, async (tile, own) => {
      await put(tileKey(tile, tile.hash), tile.hash, () => snapshot.tileFile(tile, own));
      onProgress?.(++done, tiles.length);
    });
    return snapshot.bytes;
  });
}
