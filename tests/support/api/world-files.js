/** The rows of writing a world. */
import { memoryStore } from "terrane";
import { asset, field, ignore } from "./inputs.js";

function dressing() {
  const { name, proto, collider } = asset().layers[0];
  const rules = {
    spacing: 3,
    heightMin: -9,
    heightMax: 99,
    slopeMin: 0,
    slopeMax: 1,
    scale: [1, 2],
    variation: 0.1,
    seed: 2,
  };
  return { surface: { layers: [{ name: "grass" }] }, sea: 1, scatter: [{ name, proto, collider, ...rules }] };
}

function ownStore() {
  const { read, write, remove } = memoryStore();
  return { read, write, remove };
}

export const WORLD_FILES = {
  // Only the library calls a store's methods.
  memoryStore: { args: () => [new Map()], use: ({ files }) => files.size },
  indexedDbStore: { args: () => ["a"], use: ({ name }) => name },
  writeWorld: [
    () => [field(), ownStore(), { tileCells: 64, precision: 1, workers: 0, onProgress: ignore }],
    () => [asset(), ownStore(), { tileCells: 64 }],
    () => [{ resolution: 5, size: 9, height: 9, seed: 1 }, ownStore(), { tileCells: 64, ...dressing() }],
  ].map((args) => ({ args, isCostly: true })),
};
