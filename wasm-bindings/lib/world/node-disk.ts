/** Worlds on disk, in Node. A file and its name are made durable before the manifest that leads to it is. */
import * as fs from "node:fs";
import { mkdir, open, readdir, readFile, realpath, rename, rm, rmdir, unlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { WorldDisk, WritePiece } from "../open/world/disk.js";
import { isHashedKey, SAVING_KEY } from "../open/world/keys.js";
import type { WorldStore } from "../open/world/types.js";
import { codeOf, withLock } from "./node-lock.js";

const UNFINISHED = ".part";

/** That of node:fs/promises makes a FileHandle for each file, which costs more than writing a tile does. */
const writeFile = promisify(fs.writeFile);

function ifMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
}

async function syncFolder(path: string): Promise<void> {
  // Windows cannot, and does not need to.
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder
    .sync()
    .catch((error: unknown) => {
      // Nor can some network file systems.
      if (codeOf(error) !== "EINVAL" && codeOf(error) !== "ENOTSUP") throw error;
    })
    .finally(() => folder.close());
}

class FolderStore implements WorldStore {
  readonly name: string;
  readonly #isDurable: boolean;
  /** Folders whose entries have changed since the last flush. */
  readonly #unsynced = new Set<string>();
  #mayHaveEmptyFolders = false;

  constructor(path: string, isDurable: boolean) {
    this.name = path;
    this.#isDurable = isDurable;
  }

  read(key: string): Promise<Uint8Array | undefined> {
    return readFile(join(this.name, key)).catch(ifMissing);
  }

  async #makeFolder(path: string): Promise<void> {
    const first = await mkdir(path, { recursive: true });
    for (let made = path; first && made.length >= first.length; made = dirname(made))
      this.#unsynced.add(dirname(made));
  }

  async #create(path: string, bytes: Uint8Array, flag: "w" | "wx"): Promise<void> {
    const put = (): Promise<void> => writeFile(path, bytes, { flag, flush: this.#isDurable });
    await put().catch(async (error: unknown) => {
      if (codeOf(error) !== "ENOENT") throw error;
      await this.#makeFolder(dirname(path));
      await put();
    });
  }

  async #replace(path: string, bytes: Uint8Array): Promise<void> {
    try {
      await this.#create(path + UNFINISHED, bytes, "w");
      await rename(path + UNFINISHED, path);
    } catch (error) {
      await unlink(path + UNFINISHED).catch(() => undefined);
      throw error;
    }
  }

  /** No manifest names a hashed file before it is whole, so a new one can be written in place. */
  async write(key: string, bytes: Uint8Array): Promise<void> {
    const path = join(this.name, key);
    // Only whether it is there matters.
    if (key === SAVING_KEY) return writeFile(path, bytes);
    if (isHashedKey(key)) {
      await this.#create(path, bytes, "wx").catch((error: unknown) => {
        if (codeOf(error) !== "EEXIST") throw error;
        return this.#replace(path, bytes);
      });
    } else {
      await this.#replace(path, bytes);
    }
    this.#unsynced.add(dirname(path));
  }

  remove(key: string): Promise<void> {
    return unlink(join(this.name, key)).catch(ifMissing);
  }

  async flush(): Promise<void> {
    const folders = [...this.#unsynced];
    if (this.#isDurable) await Promise.all(folders.map(syncFolder));
    for (const folder of folders) this.#unsynced.delete(folder);
  }

  async #namesIn(folder: string): Promise<string[]> {
    return ((await readdir(join(this.name, folder)).catch(ifMissing)) ?? []).map((name) => folder + name);
  }

  /** It is called only within a save, so an unfinished file is a killed one's, and is removed. */
  async list(): Promise<string[]> {
    this.#mayHaveEmptyFolders = true;
    const keys: string[] = [];
    for (const folder of ["", ...(await this.#namesIn("tiles/")).map((name) => `${name}/`)]) {
      for (const key of await this.#namesIn(folder)) {
        if (key.endsWith(UNFINISHED) && isHashedKey(key.slice(0, -UNFINISHED.length))) await this.remove(key);
        else keys.push(key);
      }
    }
    return keys;
  }

  async exclusive<T>(save: () => Promise<T>): Promise<T> {
    const isNew = await mkdir(this.name, { recursive: true });
    if (isNew) this.#unsynced.add(dirname(this.name));
    try {
      return await withLock(join(this.name, "saving.lock"), async () => {
        try {
          return await save();
        } finally {
          if (this.#mayHaveEmptyFolders) await this.#removeEmptyFolders();
        }
      });
    } catch (error) {
      if (isNew) await rmdir(this.name).catch(() => undefined);
      throw error;
    }
  }

  async #removeEmptyFolders(): Promise<void> {
    this.#mayHaveEmptyFolders = false;
    const folders = (await this.#namesIn("tiles/")).filter((name) => /^tiles\/-?\d+_-?\d+$/.test(name));
    for (const folder of [...folders, "tiles"]) await rmdir(join(this.name, folder)).catch(() => undefined);
  }
}

async function replaceFile(
  given: string,
  fill: (write: WritePiece, spare: WorldStore) => Promise<void>,
): Promise<void> {
  const path = (await realpath(given).catch(ifMissing)) ?? given;
  await mkdir(dirname(path), { recursive: true });
  // The name is always the same, so the next run removes what a killed one left.
  const work = `${path}.terrane${UNFINISHED}`;
  await withLock(`${path}.terrane.lock`, async () => {
    await rm(work, { recursive: true, force: true });
    await mkdir(work);
    try {
      const file = await open(join(work, "archive"), "w");
      const write: WritePiece = async (bytes, offset) => {
        for (let done = 0; done < bytes.length;)
          done += (await file.write(bytes, done, bytes.length - done, offset + done)).bytesWritten;
      };
      await fill(write, new FolderStore(join(work, "tiles"), false))
        .then(() => file.sync())
        .finally(() => file.close());
      await rename(join(work, "archive"), path);
      await syncFolder(dirname(path));
    } finally {
      await rm(work, { recursive: true, force: true });
    }
  });
}

export const nodeWorldDisk: WorldDisk = { folderStore: (path) => new FolderStore(path, true), replaceFile };
