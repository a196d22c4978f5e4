/** The IndexedDB database that holds work. */
import type { TerrainAsset } from "terrane";
import { removeUnused } from "../../files/world/databases.js";
import {
  bytesOf,
  checkVersion,
  LATEST_VERSION,
  pieceCount,
  putTogether,
  type AssetRecord,
  type WorkRecord,
  type WorldRecord,
} from "./record.js";

const DATABASE = "terrane-workbench";

export interface Stores {
  works: IDBObjectStore;
  /** The pieces of the arrays, whose keys are `[id, path, index]`. */
  pieces: IDBObjectStore;
}

let connection: Promise<IDBDatabase> | undefined;

export function answerOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => {
      resolve(request.result);
    };
    request.onerror = () => {
      reject(request.error ?? new Error("The request failed."));
    };
  });
}

async function connect(): Promise<IDBDatabase> {
  // No version is asked for, so that the database still opens once a later release has raised it.
  const request = indexedDB.open(DATABASE);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("works", { keyPath: "id" });
    request.result.createObjectStore("pieces");
  };
  const database = await answerOf(request);
  database.onclose = database.onversionchange = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

let hasAsked = false;

/** Without this, a browser that is short of room may delete the site's storage unasked. It need not agree. */
export function askToPersist(): void {
  if (!hasAsked && isSecureContext) navigator.storage.persist().catch(() => false);
  hasAsked = true;
}

/** All of the work is done, or none. It may wait only for requests to its stores, or the transaction ends. */
export async function transact<T>(
  mode: IDBTransactionMode,
  work: (stores: Stores) => Promise<T>,
): Promise<T> {
  const database = await (connection ??= connect()).catch((error: unknown) => {
    connection = undefined;
    throw error;
  });
  const transaction = database.transaction(["works", "pieces"], mode, { durability: "strict" });
  const ended = new Promise<Event>((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
  try {
    const result = await work({
      works: transaction.objectStore("works"),
      pieces: transaction.objectStore("pieces"),
    });
    if ((await ended).type === "complete") return result;
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // It has aborted by itself.
    }
    throw transaction.error ?? error;
  }
  throw transaction.error ?? new Error("The browser stopped the transaction.");
}

/** The keys of a work's pieces. An array sorts after every other key. */
export function piecesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

export function recordIn({ works }: Stores, id: string): Promise<WorkRecord | undefined> {
  return answerOf(works.get(id) as IDBRequest<WorkRecord | undefined>);
}

export function recordsIn({ works }: Stores): Promise<WorkRecord[]> {
  return answerOf(works.getAll() as IDBRequest<WorkRecord[]>);
}

/** The latest first, with those that are deleted but can still be restored. */
export async function listWork(): Promise<WorkRecord[]> {
  return (await transact("readonly", recordsIn)).sort((a, b) => b.savedAt - a.savedAt);
}

/** Changes what a record says about its work, if it is still there. That is no new revision of the work. */
export async function amendWork(
  id: string,
  changes: (record: WorkRecord) => Partial<Pick<WorkRecord, "name" | "picture" | "deletedAt">>,
): Promise<void> {
  await transact("readwrite", async (stores) => {
    const record = await recordIn(stores, id);
    if (record) stores.works.put({ ...record, ...changes(record) });
  });
}

export function readWork(
  id: string,
  signal: AbortSignal,
): Promise<{ record: AssetRecord; asset: TerrainAsset } | { record: WorldRecord; asset?: undefined }> {
  return transact("readonly", async (stores) => {
    const record = await recordIn(stores, id);
    if (!record) throw new Error("It is no longer stored in this browser.");
    checkVersion(record);
    if ("world" in record) return { record };
    const { asset, arrays } = putTogether(record);
    for (const [path, array] of arrays) {
      for (let index = 0; index < pieceCount(array, record.pieceBytes); index++) {
        signal.throwIfAborted();
        const place = bytesOf(array).subarray(index * record.pieceBytes, (index + 1) * record.pieceBytes);
        const piece: unknown = await answerOf(stores.pieces.get([id, path, index]));
        if (!(piece instanceof ArrayBuffer) || piece.byteLength !== place.length)
          throw new Error(
            `The stored work is damaged: piece ${index} of its ${path} is missing or cut short.`,
          );
        place.set(new Uint8Array(piece));
      }
    }
    return { record, asset };
  });
}

export async function deleteWork(id: string): Promise<void> {
  const record = await transact("readwrite", async (stores) => {
    const deleted = await recordIn(stores, id);
    stores.pieces.delete(piecesOf(id));
    await answerOf(stores.works.delete(id));
    return deleted;
  });
  if (record && "world" in record) await removeUnusedWorlds(databasesOf(record));
}

function databasesOf(record: WorkRecord): string[] {
  const { base, edits } = "world" in record ? record.world : {};
  return [base, edits].flatMap((each) => (each && "database" in each ? [each.database] : []));
}

/** A later release's work may name databases in a way that this one cannot see, so then none is removed. */
export function removeUnusedWorlds(givenUp: string[] = []): Promise<void> {
  const isNamed = async (database: string): Promise<boolean> =>
    (await listWork()).some(
      (record) => record.version > LATEST_VERSION || databasesOf(record).includes(database),
    );
  return removeUnused(isNamed, givenUp);
}
