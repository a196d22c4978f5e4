/** Paths and threads in Node. */
import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker, type Transferable } from "node:worker_threads";
import { nodeDisk } from "./node-disk.js";
import { SCHEME } from "./redact.js";
import type { Paths, System, Thread } from "./system.js";

const paths: Paths = {
  pathOf(url) {
    try {
      return url.protocol === "file:" ? fileURLToPath(url) : undefined;
    } catch {
      return undefined;
    }
  },
  locate: (name) => (SCHEME.test(name) ? new URL(name) : pathToFileURL(name)),
  urlOf: (path) => pathToFileURL(path),
  normal: (path) => resolve(path),
  join: (folder, name) => (folder.endsWith(sep) ? folder : folder + sep) + name,
  parent: dirname,
  namesTo(folder, path) {
    const way = relative(folder, path);
    const names = way === "" ? [] : way.split(sep);
    return names[0] === ".." || isAbsolute(way) ? undefined : names;
  },
  show: (path) => relative(".", path).replaceAll(sep, "/") || ".",
};

async function glob(pattern: string): Promise<URL[]> {
  const { default: picomatch } = await import("picomatch");
  const names = pattern.split(sep);
  const first = names.findIndex((name) => /[*?[{]/.test(name));
  const found: URL[] = [];
  async function search(folder: string, [name = "", ...rest]: string[]): Promise<void> {
    const isAnyDepth = name === "**" && rest.length > 0;
    // Parentheses and a first "!" occur in names, so they stand for themselves.
    const fits = picomatch(name.replace(/[()|]/g, "\\$&") || "*", { nonegate: true, noextglob: true });
    if (isAnyDepth) await search(folder, rest);
    for (const entry of await nodeDisk.list(pathToFileURL(folder))) {
      const path = paths.join(folder, entry.name);
      if (!fits(entry.name) || (isAnyDepth && entry.kind !== "folder")) continue;
      if (rest.length > 0) await search(path, isAnyDepth ? [name, ...rest] : rest);
      else if (entry.kind !== "folder") found.push(pathToFileURL(path));
    }
  }
  await search(names.slice(0, first).join(sep) + sep, names.slice(first));
  return found;
}

function startThread<Sent, Received>(): Thread<Sent, Received> {
  // The program's own flags, such as --input-type, may not suit a worker.
  const worker = new Worker(new URL("../entries/worker-node.js", import.meta.url), { execArgv: [] });
  return {
    post: (message, transfer) => {
      worker.postMessage(message, transfer as Transferable[]);
    },
    listen: (onMessage, onError) => {
      worker.on("message", onMessage).on("error", onError);
      worker.on("exit", (status) => {
        onError(`it exited with status ${status}`);
      });
    },
    setBusy: (busy) => {
      if (busy) worker.ref();
      else worker.unref();
    },
    stop: () => void worker.terminate(),
  };
}

export const nodeSystem: System = {
  disk: nodeDisk,
  paths,
  glob,
  readSync: (file) => readFileSync(file),
  // Few programs need these modules, which take a while to load.
  sha256: (content) => process.getBuiltinModule("node:crypto").createHash("sha256").update(content).digest(),
  gzip: (bytes) => process.getBuiltinModule("node:zlib").gzipSync(bytes, { level: 1 }),
  gunzip: (bytes) => new Uint8Array(process.getBuiltinModule("node:zlib").gunzipSync(bytes)),
  startThread,
};
