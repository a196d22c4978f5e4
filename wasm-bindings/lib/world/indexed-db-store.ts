import { text } from "../../glue/runtime/checks.js";
import { MANIFEST_KEY } from "../open/world/keys.js";
import type { WorldStore } from "../open/world/types.js";

const FILES = "files";

/** A store in a browser's IndexedDB: the database of this name, which `indexedDB.deleteDatabase(name)` removes. */
export function indexedDbStore(name: string): WorldStore {
  text(name, "name");
  let connection: Promise<IDBDatabase> | undefined;
  const connect = (): Promise<IDBDatabase> =>
    new Promise((resolve, reject) => {
      if (!("indexedDB" in globalThis))
        throw new Error("there is no IndexedDB here. In Node, give a folder's path");
      const request = indexedDB.open(name, 1);
      request.onupgradeneeded = () => request.result.createObjectStore(FILES);
      request.onerror = () => {
        connection = undefined;
        reject(request.error ?? new Error("it could not be opened"));
      };
      request.onsuccess = () => {
        // An open connection would keep the database from being deleted.
        request.result.onversionchange = request.result.onclose = () => {
          request.result.close();
          connection = undefined;
        };
        resolve(request.result);
      };
    });

  async function transact<T>(
    mode: IDBTransactionMode,
    ask: (files: IDBObjectStore) => IDBRequest<T>,
    durability: IDBTransactionDurability = "relaxed",
  ): Promise<T> {
    const transaction = (await (connection ??= connect())).transaction(FILES, mode, { durability });
    const request = ask(transaction.objectStore(FILES));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => {
        resolve(request.result);
      };
      transaction.onabort = () => {
        reject(transaction.error ?? new Error("the transaction was aborted"));
      };
    });
  }

  // A page that is not served securely has no locks.
  const locks = (globalThis as { navigator?: Partial<Navigator> }).navigator?.locks;
  return {
    name: `the IndexedDB database ${JSON.stringify(name)}`,
    read: (key) => transact("readonly", (files) => files.get(key) as IDBRequest<Uint8Array | undefined>),
    // A view would be stored with all of its buffer. A database logs its commits in order, so only the last need wait for the disk.
    write: (key, bytes) =>
      transact(
        "readwrite",
        (files) => files.put(new Uint8Array(bytes), key),
        key === MANIFEST_KEY ? "strict" : "relaxed",
      ),
    remove: (key) => transact("readwrite", (files) => files.delete(key)),
    list: async () => (await transact("readonly", (files) => files.getAllKeys())) as string[],
    ...(locks && {
      exclusive: <T>(save: () => Promise<T>) => locks.request(`terrane world ${name}`, save) as Promise<T>,
    }),
  };
}
