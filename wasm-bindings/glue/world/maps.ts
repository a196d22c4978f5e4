/** Making a world's maps, and copying rects between them. */
import { TRN_WORLD_MAPS } from "../generated/lists.js";
import { TerraneError } from "../runtime/error.js";
import { areaOf, hasSamples, overlapOf, shifted } from "../runtime/rects.js";
import type { Rect } from "../runtime/types.js";
import { tileRect, wholeTile } from "./grid.js";
import type { TileAddress, TileInstances, WorldGrid, WorldMapName, WorldMaps, WorldTile } from "./types.js";

export const WORLD_MAPS: readonly WorldMapName[] = TRN_WORLD_MAPS;

/** Each one's type, its values a sample, and its blank value. That of `weightLayers` is a whole sample: the first four layers. */
export const MAP_SHAPES = {
  heights: [Float32Array, 1, 0],
  holes: [Uint8Array, 1, 0],
  colors: [Uint8Array, 3, 128],
  biome: [Uint8Array, 1, 0],
  water: [Float32Array, 1, -1],
  weights: [Uint8Array, 4, 0],
  weightLayers: [Uint8Array, 4, 0x03020100],
} as const;

/** In a parent's holes. */
const NO_LEAF = 2;

type AnyMap = Float32Array | Uint8Array;

/** Maps, and the samples that they hold. */
export interface MapWindow {
  rect: Rect;
  maps: Partial<Record<WorldMapName, AnyMap | null>>;
}

function fillBlank(name: WorldMapName, map: AnyMap, start: number, length: number): void {
  const blank = MAP_SHAPES[name][2];
  if (name === "weightLayers") new Uint32Array(map.buffer, map.byteOffset + start, length / 4).fill(blank);
  else map.fill(blank, start, start + length);
}

export function blankMap<Name extends WorldMapName>(name: Name, rect: Rect): NonNullable<WorldMaps[Name]> {
  const [type, channels, blank] = MAP_SHAPES[name];
  try {
    const map: AnyMap = new type(areaOf(rect) * channels);
    if (blank) fillBlank(name, map, 0, map.length);
    return map as NonNullable<WorldMaps[Name]>;
  } catch (cause) {
    throw new TerraneError("out_of_memory", `Out of memory: could not allocate ${name}.`, { cause });
  }
}

export function blankMaps(rect: Rect): WorldMaps {
  return {
    heights: blankMap("heights", rect),
    holes: null,
    colors: null,
    biome: null,
    water: null,
    weights: null,
    weightLayers: null,
  };
}

/** A tile's maps among the samples of its level. */
export const windowOf = (grid: WorldGrid, tile: WorldTile): MapWindow => ({
  rect: tileRect(grid, tile),
  maps: tile,
});

/** Those of a tile's samples that are in the world, among the samples of its level. */
export const groundOf = ({ tileCells }: WorldGrid, { rect, x, z }: WorldTile): Rect =>
  shifted(rect, x * tileCells, z * tileCells);

/** Copies a rect that both windows hold. A map that only `from` has is made in `to`, and one that only `to` has is blanked. */
export function copyMaps(
  from: MapWindow,
  to: MapWindow,
  rect: Rect,
  names: readonly WorldMapName[] = WORLD_MAPS,
): void {
  if (!hasSamples(rect)) return;
  for (const name of names) {
    const [source, [, channels]] = [from.maps[name], MAP_SHAPES[name]];
    const target = source ? (to.maps[name] ??= blankMap(name, to.rect)) : to.maps[name];
    if (!target) continue;
    const length = (rect.x1 - rect.x0 + 1) * channels;
    const startIn = ({ x0, z0, x1 }: Rect, z: number): number =>
      ((z - z0) * (x1 - x0 + 1) + rect.x0 - x0) * channels;
    for (let z = rect.z0; z <= rect.z1; z++) {
      const [start, at] = [startIn(from.rect, z), startIn(to.rect, z)];
      if (source) target.set(source.subarray(start, start + length), at);
      else fillBlank(name, target, at, length);
    }
  }
}

/** Copies what a tile has of a window of its level. A border sample that it lacks may be a neighbour's, and is left alone. */
export function copyGround(grid: WorldGrid, tile: WorldTile, to: MapWindow, names = WORLD_MAPS): void {
  const from = windowOf(grid, tile);
  const copy = (rect: Rect): void => {
    copyMaps(from, to, overlapOf(groundOf(grid, { ...tile, rect }), to.rect), names);
  };
  const [{ holes }, last] = [tile, grid.tileCells];
  const isSparse = tile.level > 0 && holes?.includes(NO_LEAF);
  copy(isSparse ? { x0: 1, z0: 1, x1: last - 1, z1: last - 1 } : tile.rect);
  for (let i = 0; isSparse && i <= last; i++) {
    for (const [x, z] of [
      [i, 0],
      [i, last],
      [0, i],
      [last, i],
    ] as const)
      if (holes?.[z * (last + 1) + x] !== NO_LEAF) copy({ x0: x, z0: z, x1: x, z1: z });
  }
}

/** A level leaf, of which `rect` is in the world; or a parent that has no children yet. */
export function blankTile(grid: WorldGrid, { level, x, z }: TileAddress, rect = wholeTile(grid)): WorldTile {
  const whole = wholeTile(grid);
  const tile: WorldTile = { level, x, z, rect, ...blankMaps(whole), layers: [], seams: null };
  if (level > 0) {
    tile.holes = blankMap("holes", whole).fill(NO_LEAF);
    tile.seams = new Uint8Array(2 * (grid.tileCells + 1));
  } else if (areaOf(rect) < areaOf(whole)) {
    tile.holes = blankMap("holes", whole).fill(1);
    copyMaps({ rect, maps: {} }, { rect: whole, maps: tile }, rect, ["holes"]);
  }
  return tile;
}

export function blankInstances(layer: number, count = 0): TileInstances {
  return {
    layer,
    order: new Uint32Array(count),
    pos: new Float64Array(3 * count),
    attr: new Uint8Array(8 * count),
    quarters: null,
  };
}

export function sliceInstances(
  { layer, order, pos, attr }: TileInstances,
  from: number,
  to: number,
): TileInstances {
  return {
    layer,
    order: order.slice(from, to),
    pos: pos.slice(3 * from, 3 * to),
    attr: attr.slice(8 * from, 8 * to),
    quarters: null,
  };
}

export function joinInstances(layer: number, parts: readonly TileInstances[]): TileInstances {
  const all = blankInstances(
    layer,
    parts.reduce((sum, { order }) => sum + order.length, 0),
  );
  let at = 0;
  for (const { order, pos, attr } of parts) {
    all.order.set(order, at);
    all.pos.set(pos, 3 * at);
    all.attr.set(attr, 8 * at);
    at += order.length;
  }
  return all;
}

export function arraysOf(tile: WorldTile): ArrayBufferView[] {
  const ofLayers = tile.layers.flatMap(({ order, pos, attr, quarters }) => [order, pos, attr, quarters]);
  return [...WORLD_MAPS.map((name) => tile[name]), tile.seams, ...ofLayers].filter((each) => each !== null);
}

export const tileBytes = (tile: WorldTile): number =>
  arraysOf(tile).reduce((sum, { byteLength }) => sum + byteLength, 0);
