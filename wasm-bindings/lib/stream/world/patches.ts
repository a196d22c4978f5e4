/** What the planner is told of the ground under a world's patch, and all that is drawn of one. */
import { chunkWaterMesh } from "../../../glue/asset/water.js";
import type { TileWindow } from "../../../glue/grid/tiles.js";
import type { Heightfield, Rect } from "../../../glue/runtime/types.js";
import { cutMap, instancesIn, patchCellsOf, type Below, type TilePart } from "../../../glue/world/planner.js";
import type { WorldTiles } from "../../world/tiles.js";
import { centreOf } from "../engine.js";
import type { PatchRecipe } from "../quadtree.js";
import { childrenOf, layersOn, overlap, samplesOf, type KnownMaps } from "./places.js";
import type { WorldPatch } from "./types.js";

const BLANK_COLOR = 128;

/** What a patch takes besides its water and instances: its mesh with skirts, and what that is made from. */
export function patchBytesOf({ grid, shared }: WorldTiles, maps: KnownMaps): number {
  const side = patchCellsOf(grid) + 1;
  const [isTinted, isWeighed] = [maps.has("colors"), Boolean(shared.surface?.layers.length)];
  const vertex = 24 + (isTinted || shared.surface ? 12 : 0) + (isWeighed ? 16 : 0);
  // Heights are in the planner, in the window and in the heightfield. Only a mesh with holes has indices of its own.
  const sample = 3 * 4 + (isTinted ? 3 : 0) + (isWeighed ? 4 : 0) + (maps.has("holes") ? 1 + 12 : 0);
  return side * (side + 4) * (vertex + sample);
}

export function belowOf(tiles: WorldTiles, { tile, rect }: TilePart): Below {
  const { base, height, steps } = tiles.grid;
  const whole = samplesOf(tiles.grid, tile, rect);
  const half = (whole.x1 - whole.x0) / 2;
  const level = Math.log2((2 * half) / patchCellsOf(tiles.grid));
  const below = { quarters: 0, error: 0, low: Infinity, high: -Infinity };
  for (const address of tile.level > 0 ? childrenOf(tile) : [tile]) {
    const summary = tiles.summary(address);
    if (!summary || summary.min > summary.max || !overlap(summary.rect, whole)) continue;
    below.error = Math.max(
      below.error,
      ((summary.errors[level - address.level] ?? Infinity) / steps) * height,
    );
    below.low = Math.min(below.low, base + (summary.min / steps) * height);
    below.high = Math.max(below.high, base + (summary.max / steps) * height);
    for (let i = 0; i < 4 && level > 0; i++) {
      const [x0, z0] = [whole.x0 + (i & 1) * half, whole.z0 + (i >> 1) * half];
      if (overlap(summary.rect, { x0, z0, x1: x0 + half, z1: z0 + half })) below.quarters |= 1 << i;
    }
  }
  return below;
}

export function recipeOf(
  tiles: WorldTiles,
  maps: KnownMaps,
  part: TilePart,
  { window, heightfield }: { window: TileWindow; heightfield: Heightfield },
): PatchRecipe<WorldPatch> {
  const { grid, shared } = tiles;
  const { tile, rect } = part;
  const cut = <T extends Uint8Array | Float32Array>(map: T | null): T | undefined =>
    map ? cutMap(grid, map, rect) : undefined;
  // All meshes of a world have the same attributes, so that one material draws them.
  window.colors = cut(tile.colors);
  if (tiles.maps.has("colors") || (maps.has("colors") && !shared.surface))
    window.colors ??= new Uint8Array(3 * heightfield.heights.length).fill(BLANK_COLOR);
  const surface = shared.surface && { layers: shared.surface.layers, weights: cut(tile.weights) };
  const { seaLevel } = shared;
  const lowest = (tiles.summary(tile)?.min ?? -Infinity) / grid.steps;
  const mayBeWet = tile.water !== null || (seaLevel >= 0 && seaLevel > lowest);
  const water = mayBeWet ? chunkWaterMesh({ ...heightfield, water: cut(tile.water), seaLevel }, 0, 0) : null;
  const instances = layersOn(tile, shared).flatMap(([placed, layer, index]) => {
    const found = instancesIn(grid, part, placed, layer);
    return found ? [{ ...found, layer, index }] : [];
  });
  const { x0, z0, x1 } = samplesOf(grid, tile, rect);
  const place = { level: Math.log2((x1 - x0) / patchCellsOf(grid)), x: x0 / (x1 - x0), z: z0 / (x1 - x0) };
  return {
    window,
    surface,
    fields: { ...place, origin: centreOf(heightfield), heightfield, water, instances },
  };
}
