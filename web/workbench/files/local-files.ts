/** Files and folders that are dropped or picked. */
import type { Wanted } from "./source.js";

/** By path, with "/" between folders. A file is asked for only when it is read. */
type LocalFiles = Map<string, () => Promise<File>>;

export function pickedFiles(files: ArrayLike<File>): LocalFiles {
  return new Map(
    Array.from(files, (file) => [file.webkitRelativePath || file.name, () => Promise.resolve(file)]),
  );
}

async function collect(entry: FileSystemEntry, files: LocalFiles): Promise<void> {
  if (entry.isFile) {
    const file = entry as FileSystemFileEntry;
    files.set(entry.fullPath.slice(1), () => new Promise(file.file.bind(file)));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // Entries come a hundred or so at a time.
  for (;;) {
    const batch = await new Promise(reader.readEntries.bind(reader));
    if (batch.length === 0) return;
    for (const each of batch) await collect(each, files);
  }
}

/** Must be called while the drop event lasts. */
export async function droppedFiles(transfer: DataTransfer): Promise<LocalFiles> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter(
    (entry) => entry !== null,
  );
  if (entries.length === 0) return pickedFiles(transfer.files);
  const files: LocalFiles = new Map();
  for (const entry of entries) await collect(entry, files);
  return files;
}

export function wantedFiles(files: LocalFiles): Wanted {
  const [top = "", ...others] = new Set([...files.keys()].map((path) => path.split("/")[0]));
  return { name: others.length === 0 ? top : "the files", location: files };
}

/** A location that can be sent to a worker. */
export async function portable(location: Wanted["location"]): Promise<string | Map<string, Blob>> {
  if (typeof location === "string") return location;
  const files = new Map<string, Blob>();
  for (const [path, file] of location) files.set(path, typeof file === "function" ? await file() : file);
  return files;
}
