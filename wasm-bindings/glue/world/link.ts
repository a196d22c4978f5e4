/** The way from a `World`, which lib/ makes, to what an editor needs of it. It loads no WebAssembly. */

export interface WorldLink {
  /** The world's `WorldTiles`. Reading it throws once the world is disposed of. */
  readonly tiles: unknown;
  /** Sends the events of the changes so far. Without this call they go in a microtask. */
  settle(): void;
}

const links = /* @__PURE__ */ new WeakMap<object, WorldLink>();

export function linkWorld(world: object, link: WorldLink): void {
  links.set(world, link);
}

/** Undefined for anything but a `World`. */
export const linkOf = (value: unknown): WorldLink | undefined => links.get(value as object);
