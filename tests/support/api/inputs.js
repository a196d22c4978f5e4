/** Small, sound arguments with every optional part. Each call gives a fresh copy. */
import { chunkMesh, packTerrain, writeHeightmap } from "terrane";
import { fullAsset, PLACE } from "../assets.js";
import { roughField } from "../fields.js";
import { seeded } from "../random.js";
import { MEMORY_URL, memoryFetch, THREE_LAYERS, tileSet } from "../tile-sets.js";

/** Like `structuredClone`, and many times quicker. */
export function copyOf(value) {
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return value.slice();
  if (Array.isArray(value)) return value.map(copyOf);
  const copy = {};
  for (const key in value) copy[key] = copyOf(value[key]);
  return copy;
}

export function copies(make) {
  let original;
  return () => copyOf((original ??= make()));
}

export const SAMPLES = 81;
export const ignore = () => undefined;

export const field = copies(() => ({ ...roughField(seeded(1), 9, 9, 0.03), ...PLACE, chunkRes: 5 }));
export const grid = () => ({ resolution: 9, resolutionZ: 9, size: 8, sizeZ: 16, height: 5, base: -1 });
export const rect = () => ({ x0: 1, z0: 1, x1: 3, z1: 2 });
export const matrix = () => [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1];
export const instance = () => [1, 2, 1, 1.5, 0.3, 1, 0.5, 1, 0.1, -0.1];

export const asset = copies(() => {
  const full = fullAsset(seeded(2), 9, 9, 20);
  return { ...full, origin: [-3, -4], layers: full.layers.slice(0, 2) };
});
export const surface = () => asset().surface;
export const proto = () => asset().layers[1].proto;
export const colors = () => new Uint8Array(3 * SAMPLES).fill(90);
export const mesh = copies(() => chunkMesh(field(), 0, 0, 5, 0, 0, colors(), { uvs: true, morph: true }));

export const png = copies(() => writeHeightmap(field()));
export const packed = copies(() => packTerrain(asset()));

export const importOptions = () => ({ name: "a", min: -90, max: 900, size: [8, 9], onNote: ignore });

const tiles = tileSet({ gridSize: [2, 1], layers: THREE_LAYERS, weightsAt: () => [9, 90, 156, 0] });
const files = Object.fromEntries(
  ["terrain.json", "h_0_0.png", "h_1_0.png", "s_0_0.png", "s_1_0.png"].map((name) => [
    name,
    tiles.file(name),
  ]),
);

/** The location of a tiled terrain in memory, and options that reach it. */
export function tiled(options) {
  const fetch = memoryFetch({ file: (name) => files[name] ?? null });
  return [MEMORY_URL, { fetch, signal: new AbortController().signal, workers: 0, ...options }];
}
