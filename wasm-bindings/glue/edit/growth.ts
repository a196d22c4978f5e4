/** New ground for a world, a tile at a time. */
import { fillHoles } from "../asset/regrid.js";
import { finite, numbers, refusal } from "../runtime/checks.js";
import { TerraneError } from "../runtime/error.js";
import { areaOf, overlapOf, shifted } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { leavesOver, samplesUnder, spacing, tileRect, WORLD_REACH } from "../world/grid.js";
import { blankMaps, copyMaps } from "../world/maps.js";
import type { TileAddress } from "../world/types.js";
import { blocksBetween, deltaOf, joined, packed, type Delta } from "./delta.js";
import type { Sweep } from "./draft.js";
import { MAP_NAMES } from "./maps.js";
import { Window } from "./window.js";
import type { WorldDraft } from "./world-draft.js";
import type { WorldGround } from "./world-ground.js";

const MOST_TILES = 4096;

/** Those that a box of metres overlaps, from the world outwards, so that each goes on from ground that is there. */
function tilesUnder({ leaves: { grid }, extent }: WorldGround, bounds: unknown): TileAddress[] {
  const box = numbers(bounds, "bounds", 4) as [number, number, number, number];
  if (box[2] < box[0] || box[3] < box[1])
    throw refusal("invalid_argument", "bounds", "must be [x0, z0, x1, z1], with x0 ≤ x1 and z0 ≤ z1.");
  const rect = samplesUnder(grid, box);
  if (Object.values(rect).some((sample) => Math.abs(sample as number) > WORLD_REACH - grid.tileCells))
    throw refusal("out_of_range", "bounds", `must be within ${WORLD_REACH} samples of the world's origin.`);
  const [x0, z0] = [Math.floor(rect.x0 / grid.tileCells), Math.floor(rect.z0 / grid.tileCells)];
  const [x1, z1] = [
    Math.max(Math.ceil(rect.x1 / grid.tileCells) - 1, x0),
    Math.max(Math.ceil(rect.z1 / grid.tileCells) - 1, z0),
  ];
  const [columns, count] = [x1 - x0 + 1, areaOf({ x0, z0, x1, z1 })];
  if (count > MOST_TILES)
    throw new TerraneError(
      "limit_exceeded",
      `addTiles may cover ${MOST_TILES} tiles at once, but these bounds cover ${count}.`,
    );
  const distance = (address: TileAddress): number => {
    const between = overlapOf(tileRect(grid, address), extent);
    return Math.max(between.x0 - between.x1, -1) + Math.max(between.z0 - between.z1, -1);
  };
  const tiles = Array.from({ length: count }, (_, i) => ({
    level: 0,
    x: x0 + (i % columns),
    z: z0 + Math.floor(i / columns),
  }));
  return tiles.sort((a, b) => distance(a) - distance(b));
}

/** Every map over a tile's new samples, and over the old ones that they meet, so that no copy can be left with a crack. */
function newGround(ground: WorldGround, square: Rect, was: Rect | null, height: number | undefined): Delta {
  const { grid } = ground.leaves;
  const window = new Window(ground, square, { maps: [...MAP_NAMES] }).gather();
  const { heights, holes } = window.maps as { heights: Float32Array; holes: Uint8Array };
  const [size, sizeZ] = spacing(grid).map((step) => step * grid.tileCells) as [number, number];
  if (height === undefined)
    heights.set(
      fillHoles({ resolution: grid.tileCells + 1, size, sizeZ, height: grid.height, heights, holes }).heights,
    );
  else heights.fill(height);
  holes.fill(0);
  window.gather();
  const from = { rect: square, maps: { ...window.maps, heights: window.rounded("heights") } };
  const old = was?.x0 === 0 && was.z0 === 0 ? shifted(was, square.x0, square.z0) : undefined;
  const parts = old
    ? [
        { ...square, x0: old.x1 },
        { ...square, z0: old.z1 },
      ]
    : [square];
  const deltas = parts.map((rect) => {
    const maps = blankMaps(rect);
    copyMaps(from, { rect, maps }, rect);
    return deltaOf({ blocks: blocksBetween(maps, maps, rect, true), items: null }, ground.basis);
  });
  return packed(joined(deltas as [Delta, ...Delta[]]), ground.frame);
}

export function* grow(draft: WorldDraft, bounds: unknown, level: number | undefined): Sweep {
  const { ground } = draft;
  const { leaves } = ground;
  const { grid } = leaves;
  const height = level === undefined ? undefined : (finite(level, "level") - grid.base) / grid.height;
  const [low, high] = [grid.lowest / grid.steps, grid.highest / grid.steps];
  if (height !== undefined && (height < low || height > high))
    throw refusal(
      "value_out_of_range",
      "level",
      `must be from ${grid.base + low * grid.height} to ${grid.base + high * grid.height} m, but is ${level}.`,
    );
  const tiles = tilesUnder(ground, bounds);
  for (const [i, address] of tiles.entries()) {
    const square = tileRect(grid, address);
    const near = leavesOver(grid, square);
    const pins = near.map((each) => leaves.pin(each));
    try {
      yield leaves.load(address);
      const was = leaves.get(address)?.rect ?? null;
      if (!was || areaOf(was) < areaOf(square)) {
        yield Promise.all(near.map((each) => leaves.load(each)));
        draft.apply([
          { kind: "grow", x: address.x, z: address.z, was, delta: newGround(ground, square, was, height) },
        ]);
      }
    } finally {
      for (const release of pins) release();
    }
    yield [i + 1, tiles.length];
  }
}
