/** Opens a world's tiles and starts its engine. This file brings in all of a world's code, so it is imported on first use. */
import { loadQuadtree } from "../../../glue/pyramid/module.js";
import { aborted } from "../../../glue/runtime/abort.js";
import { init } from "../../io/loader.js";
import { Supply } from "../../open/supply.js";
import type { WorldLocation } from "../../open/world/locations.js";
import { WorldTiles } from "../../world/tiles.js";
import { WorldEngine } from "./engine.js";
import { CONCURRENT_LOADS } from "./requests.js";
import type { WorldOptions } from "./types.js";

export async function openEngine(
  location: WorldLocation,
  options: WorldOptions,
  maxBytes: number,
  signal: AbortSignal,
): Promise<WorldEngine> {
  await Promise.all([init(), loadQuadtree()]);
  const supply = new Supply(options, CONCURRENT_LOADS);
  let tiles: WorldTiles | undefined;
  try {
    await supply.startWorkers(options, signal);
    tiles = await WorldTiles.open(location, { supply, store: options.store, maxBytes, signal });
    if (signal.aborted) throw aborted(signal);
    return new WorldEngine(tiles, supply, maxBytes);
  } catch (error) {
    tiles?.dispose();
    supply.dispose();
    throw error;
  }
}
