/** The files on disk, in Node. */
import {
  closeSync,
  fstatSync,
  openSync,
  read as readInto,
  realpathSync,
  statSync,
  type Dirent,
  type Stats,
} from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { TerraneError } from "../../glue/runtime/error.js";
import {
  byName,
  type ByteRange,
  type Download,
  type Entry,
  type Files,
  type RequestOptions,
} from "./files.js";
import { show, tooLong } from "./request.js";

function unreadable(file: URL, cause: unknown): TerraneError {
  if (cause instanceof TerraneError) return cause;
  const { code, message } = cause as NodeJS.ErrnoException;
  return code === "ENOENT" || code === "ENOTDIR"
    ? new TerraneError("not_found", `There is no file at ${show(file)}.`, { cause })
    : new TerraneError("io_error", `Could not read ${show(file)}: ${message}.`, { cause });
}

/** Only the read itself goes to another thread: for the other calls, the way there and back costs more than they do. */
async function readRange(file: URL, { offset, length }: ByteRange): Promise<Download> {
  const handle = openSync(file, "r");
  try {
    const { buffer, bytesRead } = await promisify(readInto)(
      handle,
      new Uint8Array(length),
      0,
      length,
      offset,
    );
    // Of the open file and after the read, so that neither a rename nor a write can come in between.
    const { size, mtimeMs } = fstatSync(handle);
    return {
      bytes: buffer.subarray(0, bytesRead),
      url: file,
      partial: true,
      version: { tag: String(mtimeMs), size },
    };
  } finally {
    closeSync(handle);
  }
}

async function read(
  file: URL,
  _: AbortSignal,
  { mostBytes = Infinity, range }: RequestOptions,
): Promise<Download> {
  try {
    const entry = statSync(file);
    // Reading a pipe or a device may never end.
    if (!entry.isFile()) throw new Error(`it is ${entry.isDirectory() ? "a folder" : "not a regular file"}`);
    if (range) return await readRange(file, range);
    if (entry.size > mostBytes) throw tooLong(show(file), mostBytes);
    return { bytes: await readFile(file), url: file };
  } catch (cause) {
    throw unreadable(file, cause);
  }
}

function kindOf(entry: Dirent | Stats): Entry["kind"] {
  return entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other";
}

async function list(folder: URL): Promise<Entry[]> {
  try {
    const entries = await readdir(folder, { withFileTypes: true });
    return entries.map((entry) => ({ name: entry.name, kind: kindOf(entry) })).sort(byName);
  } catch (cause) {
    const error = unreadable(folder, cause);
    if (error.code === "not_found") return [];
    throw error;
  }
}

function follow(url: URL): ReturnType<Files["follow"]> {
  try {
    const real = realpathSync.native(url);
    return { url: pathToFileURL(real), kind: kindOf(statSync(real)) };
  } catch {
    return undefined;
  }
}

export const nodeDisk: Files = { listable: true, read, list, follow };
