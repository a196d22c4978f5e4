/** From what a caller names to where a world is written. */
import { refuse } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { show } from "../io/request.js";
import { system } from "../io/system.js";
import { urlOf } from "../open/pyramid/find.js";
import { loadDisk, type WritePiece } from "../open/world/disk.js";
import { folderAt, isArchiveName } from "../open/world/locations.js";
import { asIoError, checkStore, Shelf } from "../open/world/shelf.js";
import type { WorldStore } from "../open/world/types.js";
import { memoryStore } from "./memory-store.js";
import type { WorldDestination } from "./types.js";

/** A store that can be written to, or the way to write an archive. */
export type Target =
  Shelf | ((fill: (write: WritePiece, spare: WorldStore) => Promise<void>) => Promise<void>);

export async function targetOf(destination: WorldDestination, name = "destination"): Promise<Target> {
  if (typeof destination === "function") return (fill) => fill(destination, memoryStore());
  if (typeof destination === "object" && !(destination instanceof URL))
    return new Shelf(checkStore(destination, name));
  if (typeof destination !== "string" && !(destination instanceof URL))
    refuse(destination, name, "a store or a path");
  const url = urlOf(destination);
  const path = system?.paths.pathOf(url);
  if (path === undefined || !loadDisk)
    throw new TerraneError("invalid_argument", `must be a store, or a path in Node, but is ${show(url)}.`, {
      option: name,
    });
  if (!isArchiveName(path)) return new Shelf((await folderAt(url)) as WorldStore);
  const disk = await loadDisk();
  return (fill) => asIoError(`write ${show(url)}`, () => disk.replaceFile(path, fill));
}
