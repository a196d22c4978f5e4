import { refuse } from "../../glue/runtime/checks.js";
import type { WorldStore } from "../open/world/types.js";

/** A store that keeps a world's files in a map, by their keys. */
export function memoryStore(
  files: Map<string, Uint8Array> = new Map(),
): WorldStore & { files: Map<string, Uint8Array> } {
  if (!(files instanceof Map)) refuse(files, "files", "a Map");
  return {
    files,
    read: (key) => files.get(key),
    write: (key, bytes) => files.set(key, bytes),
    remove: (key) => files.delete(key),
    list: () => [...files.keys()],
  };
}
