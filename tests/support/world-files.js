/** Small worlds, and ways to look at their files. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { memoryStore, packTerrain, unpackTerrain, writeWorld } from "terrane";
import { hasSamples, overlapOf, shifted } from "../../dist/glue/runtime/rects.js";
import { leavesOver } from "../../dist/glue/world/grid.js";
import { copyMaps, groundOf, windowOf } from "../../dist/glue/world/maps.js";
import { fullAsset } from "./assets.js";
import { seeded } from "./random.js";

export const SMALL_TILES = { tileCells: 64 };

/** With every map, and instances all over it and on its edges, as a file would give it back. */
export function storedAsset(columns, rows, instances = 300) {
  const random = seeded(columns);
  const asset = fullAsset(random, columns, rows, instances);
  const anywhere = () => (random() < 0.05 ? random.pick([0, 65535]) : random.integer(0, 65535));
  for (const layer of asset.layers) layer.pos = layer.pos.map(anywhere);
  return unpackTerrain(packTerrain(asset));
}

export async function worldInMemory(terrain, options) {
  const store = memoryStore();
  await writeWorld(terrain, store, { ...SMALL_TILES, ...options });
  return store;
}

export const copyOf = ({ files }) => memoryStore(new Map(files));

/** By key, as a memory store has them. */
export function filesIn(folder) {
  const keys = readdirSync(folder, { recursive: true }).filter((key) => statSync(join(folder, key)).isFile());
  return new Map(keys.map((key) => [key, new Uint8Array(readFileSync(join(folder, key)))]));
}

/** Calls `before(method, key)` ahead of each write and removal, and awaits it. */
export function watched(store, before) {
  const watch = (method) => async (key, bytes) => {
    await before(method, key);
    return store[method](key, bytes);
  };
  return { ...store, write: watch("write"), remove: watch("remove") };
}

/** Writes maps over a rect of a `WorldTiles`' samples, in every leaf that has them. Those must be loaded. */
export function spread(tiles, rect, maps) {
  for (const address of leavesOver(tiles.grid, rect).filter((each) => tiles.has(each) !== false)) {
    const [leaf, names] = [tiles.get(address), Object.keys(maps)];
    const [window, share] = [windowOf(tiles.grid, leaf), overlapOf(groundOf(tiles.grid, leaf), rect)];
    if (!hasSamples(share)) continue;
    copyMaps({ rect, maps }, window, share, names);
    tiles.change(leaf, { rect: shifted(share, -window.rect.x0, -window.rect.z0), maps: names });
  }
}

/** Sets one sample of a `WorldTiles` to a code, in every leaf that has it. */
export async function setHeight(tiles, x, z, code) {
  const { tileCells, steps } = tiles.grid;
  const leaves = [0, 1, 2, 3].map((i) => ({
    level: 0,
    x: Math.floor((x - (i % 2)) / tileCells),
    z: Math.floor((z - (i >> 1)) / tileCells),
  }));
  const pins = leaves.map((leaf) => tiles.pin(leaf));
  await Promise.all(leaves.map((leaf) => tiles.load(leaf)));
  spread(tiles, { x0: x, z0: z, x1: x, z1: z }, { heights: Float32Array.of(code / steps) });
  for (const unpin of pins) unpin();
}
