/** The way from a `World`, which lib/ makes, to what an editor needs of it. It loads no WebAssembly. */
import type { ResidentTiles } from "./resident.js";

/** A `World`, as far as a function that takes an asset or a world tells the two apart. */
export interface EditableWorld {
  /** Brings the ground in a box into memory. */
  load(bounds: readonly [x0: number, z0: number, x1: number, z1: number]): Promise<unknown>;
}

export interface WorldLink {
  /** The world's `WorldTiles`. Reading it throws once the world is disposed of. */
  readonly tiles: ResidentTiles;
  /** Sends the events of the changes so far. Without this call they go in a microtask. */
  settle(): void;
}

const links = /* @__PURE__ */ new WeakMap<object, WorldLink>();

export function linkWorld(world: object, link: WorldLink): void {
  links.set(world, link);
}

/** Undefined for anything but a `World`. */
export const linkOf = (value: unknown): WorldLink | undefined => links.get(value as object);
