/** What a parent takes from its children. */
import { EMPTY_RECT } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { rectArgs } from "../runtime/values.js";
import { wholeTile } from "./grid.js";
import { WORLD_MAPS } from "./maps.js";
import { call } from "./module.js";
import type { Quarters, TileAddress, TileChange, TileEntry, WorldGrid, WorldTile } from "./types.js";
import { changeArgs, entriesArgs, latticeArgs, readChange, readEntry, readTile, tileArgs } from "./values.js";

export const wholeChange = (grid: WorldGrid): TileChange => ({
  rect: wholeTile(grid),
  maps: [...WORLD_MAPS],
  instances: true,
});

/** A tile's entry, but for its hash. */
export function summarize(grid: WorldGrid, tile: WorldTile, children: Quarters<TileEntry>): TileEntry {
  return readEntry(
    call("world_tile_summarize", [...latticeArgs(grid), ...tileArgs(tile), ...entriesArgs(children)]),
  ) as TileEntry;
}

/**
 * Carries a child's change into its parent, and returns what that changed there.
 * @param ground The `rect` of the child's entry.
 */
export function mend(
  grid: WorldGrid,
  parent: WorldTile,
  child: WorldTile,
  ground: Rect,
  change: TileChange,
): TileChange {
  const results = call("world_tile_mend", [
    ...latticeArgs(grid),
    ...tileArgs(child),
    ...tileArgs(parent),
    ...rectArgs(ground),
    ...changeArgs(change),
  ]);
  const { layers, ...maps } = readTile(results);
  const made = readChange(results);
  Object.assign(parent, maps, made.instances && { layers });
  return made;
}

/** Takes a child that is gone out of its parent. */
export function mendWithout(grid: WorldGrid, parent: WorldTile, { level, x, z }: TileAddress): TileChange {
  const nothing = { ...Object.fromEntries(WORLD_MAPS.map((name) => [name, null])), seams: null, layers: [] };
  return mend(
    grid,
    parent,
    { level, x, z, rect: parent.rect, ...nothing } as unknown as WorldTile,
    EMPTY_RECT,
    wholeChange(grid),
  );
}
