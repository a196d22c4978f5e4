/** A copy of a world, in a store or as an archive. */
import { callback, knownOptions } from "../../glue/runtime/checks.js";
import { checkSignal } from "../open/supply.js";
import { Shelf } from "../open/world/shelf.js";
import type { Snapshot } from "../open/world/snapshot.js";
import { copyWorld } from "./commit.js";
import type { Target } from "./destinations.js";
import type { SaveWorldOptions } from "./types.js";
import { writeWorldArchive } from "./write-archive.js";

export function checkSaveOptions(options: SaveWorldOptions): void {
  const { signal, onProgress } = knownOptions(options, ["signal", "onProgress"]);
  checkSignal(signal);
  if (onProgress !== undefined) callback(onProgress, "onProgress");
}

export function copyTo(snapshot: Snapshot, target: Target, options: SaveWorldOptions): Promise<void> {
  return target instanceof Shelf
    ? copyWorld(snapshot, target, options)
    : target((write) => writeWorldArchive(snapshot, write, options));
}
