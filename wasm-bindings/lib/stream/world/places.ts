/** Where a world's tiles lie, and what they hold. */
import type { TerrainLayer } from "../../../glue/asset/types.js";
import type { Heightfield, Rect } from "../../../glue/runtime/types.js";
import { childOf, spacing } from "../../../glue/world/grid.js";
import { patchCellsOf } from "../../../glue/world/planner.js";
import type {
  TileAddress,
  TileInstances,
  WorldGrid,
  WorldMapName,
  WorldShared,
  WorldTile,
} from "../../../glue/world/types.js";
import type { WorldTiles } from "../../world/tiles.js";
import type { WorldInfo } from "./types.js";

/** Row by row. */
export const childrenOf = (address: TileAddress): TileAddress[] =>
  [0, 1, 2, 3].map((quarter) => childOf(address, quarter));

/** Whether two rects share any area. */
export const overlap = (a: Rect, b: Rect): boolean =>
  a.x0 < b.x1 && a.z0 < b.z1 && a.x1 > b.x0 && a.z1 > b.z0;

/** The maps that a world is known to have: those of its manifest, and those that edits have given to the tiles seen so far. */
export type KnownMaps = ReadonlySet<WorldMapName>;

/** A rect of a tile's samples, by default all, in the world's. */
export function samplesOf(
  { tileCells }: WorldGrid,
  { level, x, z }: TileAddress,
  { x0, z0, x1, z1 }: Rect = { x0: 0, z0: 0, x1: tileCells, z1: tileCells },
): Rect {
  const at = (index: number, sample: number): number => (index * tileCells + sample) * 2 ** level;
  return { x0: at(x, x0), z0: at(z, z0), x1: at(x, x1), z1: at(z, z1) };
}

/** A rect of the world's samples in metres. */
export function metresOf(
  grid: WorldGrid,
  { x0, z0, x1, z1 }: Rect,
): [x0: number, z0: number, x1: number, z1: number] {
  const { origin, size, cells } = grid;
  const at = (axis: 0 | 1, sample: number): number => origin[axis] + (sample * size[axis]) / cells[axis];
  return [at(0, x0), at(1, z0), at(0, x1), at(1, z1)];
}

/** A tile's ground as a heightfield, on its own arrays. */
export function fieldOf(grid: WorldGrid, tile: WorldTile): Heightfield {
  const [size, sizeZ] = spacing(grid).map((step) => step * grid.tileCells * 2 ** tile.level) as [
    number,
    number,
  ];
  const [west, north] = metresOf(grid, samplesOf(grid, tile));
  const { base, height } = grid;
  const [resolution, chunkRes] = [grid.tileCells + 1, patchCellsOf(grid) + 1];
  const { heights, holes } = tile;
  return {
    resolution,
    size,
    sizeZ,
    base,
    height,
    heights,
    holes: holes ?? undefined,
    chunkRes,
    origin: [west, north],
  };
}

/** A tile keeps the instances of layers that have been removed or have become ground cover, and those are left out. */
export function layersOn(
  tile: WorldTile,
  { layers, layerIds }: WorldShared,
): [instances: TileInstances, layer: TerrainLayer, index: number][] {
  return layers.flatMap((layer, index): ReturnType<typeof layersOn> => {
    const instances = tile.layers.find((each) => each.layer === layerIds[index]);
    return instances && !layer.cover ? [[instances, layer, index]] : [];
  });
}

export function infoOf({ grid, shared, extent, top }: WorldTiles, maps: KnownMaps): WorldInfo {
  const { origin, base, height, tileCells, chunkRes } = grid;
  const { seaLevel, biomeNames, layers, surface } = shared;
  return {
    bounds: metresOf(grid, extent),
    origin: [...origin],
    spacing: spacing(grid),
    ...{ base, height, tileCells, chunkRes, levels: top + 1, seaLevel, biomeNames, layers },
    ...(surface && { surface }),
    patchCells: patchCellsOf(grid),
    hasColors: maps.has("colors"),
  };
}
