/** The tiles of an open world that are in memory. */
import { TerraneError } from "../runtime/error.js";
import type { Rect } from "../runtime/types.js";
import { leavesOver, tileOrigin } from "./grid.js";
import type { TileAddress, WorldGrid, WorldShared, WorldTile } from "./types.js";

/** What is read of lib/world/tiles.ts. */
export interface ResidentTiles {
  readonly grid: WorldGrid;
  readonly extent: Rect;
  readonly shared: WorldShared;
  /** Undefined if that is not known until an ancestor is loaded. */
  has(address: TileAddress): boolean | undefined;
  get(address: TileAddress): WorldTile | undefined;
}

/** A leaf under a rect that is not in memory, if there is one. */
export function missingLeaf(tiles: ResidentTiles, rect: Rect): TileAddress | undefined {
  const { grid } = tiles;
  // A row at a time, so that a rect across a whole world is answered at once.
  for (let z = rect.z0; z <= rect.z1; z += grid.tileCells) {
    const row = leavesOver(grid, { ...rect, z0: z, z1: Math.min(z + grid.tileCells, rect.z1) });
    const missing = row.find((address) => tiles.has(address) !== false && !tiles.get(address));
    if (missing) return missing;
  }
  return undefined;
}

/** @param what The subject of the message, such as "The edit". */
export function expectResident(tiles: ResidentTiles, rect: Rect, what: string): void {
  const address = missingLeaf(tiles, rect);
  if (!address) return;
  const [x, z] = tileOrigin(tiles.grid, address);
  throw new TerraneError(
    "not_loaded",
    `${what} reaches the tile (${address.x}, ${address.z}), from x ${x} m and z ${z} m, which is not loaded.`,
    { advice: "Await the world's load() for that ground first." },
  );
}

/** The leaves under a rect that are in memory. */
export const residentLeaves = (tiles: ResidentTiles, rect: Rect): WorldTile[] =>
  leavesOver(tiles.grid, rect).flatMap((address) => tiles.get(address) ?? []);
