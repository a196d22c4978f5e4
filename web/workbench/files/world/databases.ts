/** The IndexedDB databases that hold worlds' files: one for each work's edits, and one for each world beneath. */
import { indexedDbStore, type WorldStore } from "terrane";

const PREFIX = "terrane-world-";

/** A database by its name, and the size of its files. */
export interface Stored {
  database: string;
  bytes: number;
}

export function newDatabase(): Stored {
  const words = Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) => word.toString(36));
  return { database: PREFIX + words.join(""), bytes: 0 };
}

/**
 * Keeps `stored.bytes` up to date. A new database is left alone until it is written to, so that a world can be viewed where storage
 * is turned off.
 */
export function storeOf(stored: Stored, isNew = false): WorldStore {
  const store = indexedDbStore(stored.database);
  let exists = !isNew;
  const replace = async (key: string, length: number, work: () => unknown): Promise<void> => {
    exists = true;
    const before = await store.read(key);
    await work();
    stored.bytes += length - (before?.length ?? 0);
  };
  return {
    ...store,
    read: (key) => (exists ? store.read(key) : undefined),
    write: (key, bytes) => replace(key, bytes.length, () => store.write(key, bytes)),
    remove: (key) => replace(key, 0, () => store.remove(key)),
  };
}

/** Copies every file, between two saves of any tab that is writing there. */
export async function copyDatabase(from: Stored, to: Stored, signal: AbortSignal): Promise<void> {
  const [source, target] = [indexedDbStore(from.database), storeOf(to)];
  const copy = async (): Promise<void> => {
    for (const key of (await source.list?.()) ?? []) {
      signal.throwIfAborted();
      const bytes = await source.read(key);
      if (bytes) await target.write(key, bytes);
    }
  };
  await (source.exclusive?.(copy) ?? copy());
}

/** Keeps all tabs from removing a database, until the result is called or this tab ends. Only secure pages have locks. */
export function useDatabase({ database }: Stored): Promise<() => void> {
  return new Promise((resolve) => {
    const hold = (): Promise<void> =>
      new Promise((release) => {
        resolve(release);
      });
    // Where storage is turned off, so are locks.
    void (isSecureContext ? navigator.locks.request(database, { mode: "shared" }, hold).catch(hold) : hold());
  });
}

/**
 * Removes the databases that no tab uses and no work names, such as that of a world whose making was cancelled.
 * @param givenUp Without locks, only these can be known to be out of use.
 */
export async function removeUnused(
  isNamed: (database: string) => Promise<boolean>,
  givenUp: string[],
): Promise<void> {
  const remove = async (database: string): Promise<void> => {
    if (await isNamed(database)) return;
    await new Promise((resolve) => {
      const request = indexedDB.deleteDatabase(database);
      request.onsuccess = request.onerror = request.onblocked = resolve;
    });
  };
  if (!isSecureContext) {
    for (const database of givenUp) await remove(database);
    return;
  }
  for (const { name = "" } of await indexedDB.databases())
    if (name.startsWith(PREFIX))
      await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && remove(name));
}
