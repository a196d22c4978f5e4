/** Where a world's tiles and samples lie. */
import { shifted, unionOf } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import type { TileAddress, WorldGrid } from "./types.js";

type Pair = [x: number, z: number];

/** No sample is farther from (0, 0) along an axis. */
export const WORLD_REACH = 2 ** 28;

/** The samples of a level that lie in a rect of the level `levels` below. Adding 0 turns -0 into 0. */
export function coarsened({ x0, z0, x1, z1 }: Rect, levels: number): Rect {
  const step = 2 ** levels;
  return {
    x0: Math.ceil(x0 / step) + 0,
    z0: Math.ceil(z0 / step) + 0,
    x1: Math.floor(x1 / step),
    z1: Math.floor(z1 / step),
  };
}

/** Metres between two samples of level 0. */
export const spacing = ({ size, cells }: WorldGrid): Pair => [size[0] / cells[0], size[1] / cells[1]];

/** The samples of the terrain that the world was made from. */
export const homeRect = ({ cells }: WorldGrid): Rect => ({ x0: 0, z0: 0, x1: cells[0], z1: cells[1] });

/** All of a tile's own samples. */
export const wholeTile = ({ tileCells }: WorldGrid): Rect => ({ x0: 0, z0: 0, x1: tileCells, z1: tileCells });

/** A tile's square among the samples of its level. */
export const tileRect = (grid: WorldGrid, { x, z }: TileAddress): Rect =>
  shifted(wholeTile(grid), x * grid.tileCells, z * grid.tileCells);

/** The world position of a tile's first sample. */
export function tileOrigin(grid: WorldGrid, { level, x, z }: TileAddress): Pair {
  const [[stepX, stepZ], cells] = [spacing(grid), grid.tileCells * 2 ** level];
  return [grid.origin[0] + x * cells * stepX, grid.origin[1] + z * cells * stepZ];
}

export const addressKey = ({ level, x, z }: TileAddress): string => `${level}_${x}_${z}`;
export const quarterOf = ({ x, z }: TileAddress): number => (x & 1) + 2 * (z & 1);

export function ancestorOf({ level, x, z }: TileAddress, above: number): TileAddress {
  return { level: above, x: x >> (above - level), z: z >> (above - level) };
}

export function childOf({ level, x, z }: TileAddress, quarter: number): TileAddress {
  return { level: level - 1, x: 2 * x + (quarter & 1), z: 2 * z + (quarter >> 1) };
}

export const rootOf = (top: number, quarter: number): TileAddress => ({
  level: top,
  x: (quarter & 1) - 1,
  z: (quarter >> 1) - 1,
});

/** The lowest level whose four roots hold a rect of samples, and the terrain that the world was made from. */
export function topOver(grid: WorldGrid, rect: Rect): number {
  const { x0, z0, x1, z1 } = unionOf(rect, homeRect(grid));
  let top = 0;
  while (grid.tileCells * 2 ** top < Math.max(-x0, -z0, x1, z1)) top++;
  return top;
}

/** Every leaf that would have a sample of the rect, row by row. One on a border is in two leaves, or four. */
export function leavesOver({ tileCells }: WorldGrid, { x0, z0, x1, z1 }: Rect): TileAddress[] {
  const leaves: TileAddress[] = [];
  if (x0 > x1 || z0 > z1) return leaves;
  for (let z = Math.ceil(z0 / tileCells) - 1; z * tileCells <= z1; z++)
    for (let x = Math.ceil(x0 / tileCells) - 1; x * tileCells <= x1; x++) leaves.push({ level: 0, x, z });
  return leaves;
}

/** The samples that a box of world metres needs: those in it, and those of every cell that it cuts. */
export function samplesUnder(
  grid: WorldGrid,
  [x0, z0, x1, z1]: readonly [number, number, number, number],
): Rect {
  const steps = spacing(grid);
  // A side that is meant to lie on a row of samples may miss it by rounding.
  const along = (metres: number, axis: 0 | 1): number =>
    Math.round(((metres - grid.origin[axis]) / steps[axis]) * 1e6) / 1e6;
  return {
    x0: Math.floor(along(x0, 0)) + 0,
    z0: Math.floor(along(z0, 1)) + 0,
    x1: Math.ceil(along(x1, 0)) + 0,
    z1: Math.ceil(along(z1, 1)) + 0,
  };
}
