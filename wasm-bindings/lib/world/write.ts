import type { Heightfield } from "../../glue/runtime/types.js";
import type { WorldLocation } from "../open/world/locations.js";
import type { TerrainSource } from "../source/source.js";
import type { SaveWorldOptions, WorldDestination, WorldRecipe, WriteWorldOptions } from "./types.js";

/**
 * Writes a world, a tile at a time. Any world at the destination is replaced all or nothing. It calls `init()` if that has not
 * been done.
 * @param terrain A heightfield or an asset; a source; a recipe; or a world to copy, either open or as its location or its store.
 */
export async function writeWorld(
  terrain:
    | Heightfield
    | TerrainSource
    | WorldRecipe
    | WorldLocation
    | { save(destination: WorldDestination, options: SaveWorldOptions): Promise<void> },
  destination: WorldDestination,
  options: WriteWorldOptions = {},
): Promise<void> {
  await (await import("./writing.js")).write(terrain, destination, options);
}
