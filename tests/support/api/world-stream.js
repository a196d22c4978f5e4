/** The row of an open world. */
import { memoryStore, writeWorld } from "terrane";
import { firstTile, none, point, ray, settled, STREAM } from "./handles.js";
import { asset, ignore } from "./inputs.js";

const written = memoryStore();
await writeWorld(asset(), written, { tileCells: 64 });

/** A store of its own each time, which is not plain data whose parts could be spoilt. */
function store() {
  const own = memoryStore();
  for (const [key, bytes] of written.files) own.write(key, bytes);
  return Object.setPrototypeOf({ ...own }, null);
}

const rect = () => [-1e4, -1e4, 1e4, 1e4];

export const OPEN_WORLD = {
  isCostly: true,
  args: () => [store(), { maxResidentBytes: 1e8, pixelError: 4, onNote: ignore }],
  use: (world) => settled(world, { x: 1, y: 0, z: 1 }),
  members: {
    ...STREAM,
    update: [
      () => [{ x: 2, y: 9, z: 1, fov: 50, viewHeight: 99 }],
      () => [[{ x: 2, z: 1, radius: 5, draws: false }]],
    ],
    load: () => [rect(), { keep: true }],
    unload: () => [rect()],
    raycast: () => [...ray(), { instances: ["pines"] }],
    keepsMaps: () => [true],
    maps: (world) => [firstTile(world)],
    levelAt: point,
    biomeAt: point,
    waterAt: point,
    surfaceAt: point,
    read: () => [{ rect: rect() }],
    changedFromBase: none,
    save: none,
  },
};
