/** From what a caller names to where a world's files are. */
import { isBytes, toBytes } from "../../../glue/runtime/checks.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Bytes } from "../../../glue/runtime/types.js";
import { tileUrl } from "../../io/access.js";
import { asFolder } from "../../io/files.js";
import type { FileMap } from "../../io/held.js";
import { fetchRange, RangedFile } from "../../io/ranged-file.js";
import { show } from "../../io/request.js";
import { system } from "../../io/system.js";
import { checkedMap, fileMapOf } from "../find.js";
import { isAbsent } from "../neighbours.js";
import { ARCHIVE_START } from "../pyramid/archive.js";
import { urlOf } from "../pyramid/find.js";
import type { Supply } from "../supply.js";
import { archivedStore } from "./archive.js";
import { loadDisk } from "./disk.js";
import { isManifestPath, MANIFEST_KEY } from "./keys.js";
import { asIoError, checkStore, isStore, Shelf, type ReadOnlyStore } from "./shelf.js";
import type { WorldStore } from "./types.js";

/** A folder, its manifest or an archive, as a URL or a path; an archive's bytes or `File`; a dropped folder's files; or a store. */
export type WorldLocation = string | URL | Bytes | Blob | readonly File[] | FileMap | WorldStore;

export const isArchiveName = (name: string): boolean => /\.pmtiles$/i.test(name);

/** With links followed, so that one folder has one name. */
export async function folderAt(url: URL): Promise<WorldStore | undefined> {
  const path = system?.paths.pathOf(system.disk.follow(url)?.url ?? url);
  return system && loadDisk && path !== undefined
    ? (await loadDisk()).folderStore(system.paths.normal(path))
    : undefined;
}

function servedStore(folder: URL, { fetcher, life }: Supply): ReadOnlyStore {
  return {
    name: show(folder),
    async read(key, signal = life) {
      try {
        // Only the manifest ever changes under its name.
        return (
          await fetcher.fetch(tileUrl(key, folder), signal, undefined, { reload: key === MANIFEST_KEY })
        ).bytes;
      } catch (error) {
        const isRefusal = key === MANIFEST_KEY && (error as TerraneError).code !== "not_found";
        if (isRefusal || !isAbsent(error)) throw error;
        return undefined;
      }
    },
  };
}

async function archiveAt(url: URL, supply: Supply): Promise<ReadOnlyStore> {
  const start = await fetchRange(supply.fetcher, url, ARCHIVE_START, supply.life);
  const file = new RangedFile(supply.fetcher, url, start);
  file.onWhole = () => {
    const message = `The server of ${show(url)} ignores range requests, so the whole archive was downloaded.`;
    supply.onNote?.({ code: "ranges_ignored", message });
  };
  if (start.bytes.length > ARCHIVE_START.length) file.onWhole();
  return archivedStore(file.read.bind(file), show(url), supply.life);
}

/** An archive that has been replaced is opened again. Its tiles that are still the same then go on being read, as a folder's do. */
async function followedArchiveAt(url: URL, supply: Supply): Promise<ReadOnlyStore> {
  let archive = await archiveAt(url, supply);
  let reopening: Promise<void> | undefined;
  async function reopen(): Promise<void> {
    supply.fetcher.bypassCaches();
    archive = await archiveAt(url, supply).finally(() => (reopening = undefined));
  }
  return {
    name: archive.name,
    async read(key, signal) {
      const tried = archive;
      try {
        return await tried.read(key, signal);
      } catch (error) {
        if ((error as TerraneError).code !== "world_changed") throw error;
        if (archive === tried) await (reopening ??= reopen());
        return archive.read(key, signal);
      }
    },
  };
}

const bytesOf = (blob: Blob): Promise<Uint8Array> =>
  asIoError("read the file", async () => new Uint8Array(await blob.arrayBuffer()));

async function heldStore(files: FileMap, life: AbortSignal): Promise<ReadOnlyStore> {
  const blobAt = async (path: string): Promise<Blob | undefined> => {
    const file = files.get(path);
    return typeof file === "function" ? file() : file;
  };
  const paths = [...files.keys()];
  const [manifest, ...others] = paths.filter(isManifestPath);
  if (others.length > 0)
    throw new TerraneError("ambiguous_input", "The files hold several worlds. Open one at a time.");
  const only = manifest === undefined && paths.length === 1 && (await blobAt(paths[0] as string));
  if (only)
    return archivedStore(
      ({ offset, length }) => bytesOf(only.slice(offset, offset + length)),
      paths[0] as string,
      life,
    );
  const folder = manifest?.slice(0, -MANIFEST_KEY.length) ?? "";
  return {
    name: folder || "the files",
    async read(key) {
      const blob = await blobAt(folder + key);
      return blob && bytesOf(blob);
    },
  };
}

async function storeAt(location: WorldLocation, supply: Supply): Promise<ReadOnlyStore> {
  if (isStore(location)) return checkStore(location, "store");
  if (isBytes(location)) {
    const bytes = toBytes(location, "The location");
    return archivedStore(
      ({ offset, length }) => Promise.resolve(bytes.slice(offset, offset + length)),
      "the file",
      supply.life,
    );
  }
  if (location instanceof Map) return heldStore(checkedMap(location as FileMap), supply.life);
  if (location instanceof Blob || Array.isArray(location))
    return heldStore(fileMapOf(location as Blob | File[]), supply.life);
  const url = new URL(urlOf(location as string | URL));
  if (isManifestPath(url.pathname)) url.pathname = url.pathname.slice(0, -MANIFEST_KEY.length);
  const kind = supply.fetcher.filesAt(url).follow(url)?.kind;
  if (kind ? kind !== "folder" : isArchiveName(url.pathname)) return followedArchiveAt(url, supply);
  const folder = await folderAt(url);
  if (folder || /(\/|\.world)$/.test(url.pathname)) return folder ?? servedStore(asFolder(url), supply);
  // A server's name that tells nothing is a folder's, unless an archive answers to it.
  return followedArchiveAt(url, supply).catch((error: unknown) => {
    if (!isAbsent(error) && (error as TerraneError).code !== "unknown_format") throw error;
    return servedStore(asFolder(url), supply);
  });
}

export const shelfAt = async (location: WorldLocation, supply: Supply): Promise<Shelf> =>
  new Shelf(await storeAt(location, supply));
