/** Makes an asset of the maps and the instances that have been gathered from a world's tiles. */
import type { TerrainAsset } from "../../../glue/asset/types.js";
import { surfaceOf } from "../../../glue/mesh/surface-values.js";
import { rowsOf, widthOf } from "../../../glue/runtime/rects.js";
import type { Heightfield, Rect } from "../../../glue/runtime/types.js";
import { finishWindow } from "../../../glue/world/assets.js";
import { coarsened, spacing } from "../../../glue/world/grid.js";
import { blankMap, blankMaps, joinInstances } from "../../../glue/world/maps.js";
import type { TileInstances, WorldGrid, WorldMaps, WorldShared } from "../../../glue/world/types.js";

export type Shape = Omit<Heightfield, "heights" | "height"> & { resolutionZ: number; sizeZ: number };

export interface Gathered {
  /** Among the samples of its level. */
  rect: Rect;
  level: number;
  /** They become the asset's own. */
  maps: WorldMaps;
  /** Of any layers, in any number of parts. */
  instances: readonly TileInstances[];
}

/** Maps that have no ground until tiles are copied into them. */
export const allHoles = (rect: Rect): WorldMaps => ({
  ...blankMaps(rect),
  holes: blankMap("holes", rect).fill(1),
});

/** The terrain that the world was made from gets its own numbers back, with no rounding. */
function placeOf(
  grid: WorldGrid,
  { x0, z0, x1, z1 }: Rect,
): Pick<Heightfield, "size" | "sizeZ" | "origin" | "geo"> {
  const { cells, size, origin, geo } = grid;
  const steps = spacing(grid);
  const metres = (count: number, axis: 0 | 1): number =>
    count === cells[axis] ? size[axis] : count * steps[axis];
  const place: ReturnType<typeof placeOf> = { size: metres(x1 - x0, 0), sizeZ: metres(z1 - z0, 1) };
  const isHome = x0 === 0 && z0 === 0 && x1 === cells[0] && z1 === cells[1];
  if (grid.hasOrigin || !isHome) place.origin = [origin[0] + metres(x0, 0), origin[1] + metres(z0, 1)];
  if (!geo) return place;
  const [west, south, east, north] = geo.bounds;
  const mix = (from: number, to: number, share: number): number =>
    share === 1 ? to : from + (to - from) * share;
  const [across, down] = [
    (x: number) => mix(west, east, x / cells[0]),
    (z: number) => mix(north, south, z / cells[1]),
  ];
  return { ...place, geo: { bounds: [across(x0), down(z1), across(x1), down(z0)], crs: geo.crs } };
}

/** The size and the place of a rect of a level's samples. */
export function shapeOf(grid: WorldGrid, rect: Rect, level: number): Shape {
  const place = placeOf(grid, coarsened(rect, -level));
  const [resolution, resolutionZ] = [widthOf(rect), rowsOf(rect)];
  return { resolution, resolutionZ, ...place, sizeZ: place.sizeZ ?? place.size };
}

/** Its range is the world's home range, widened to hold its ground. It has no soil and no extra sections. */
export function assetOf(
  grid: WorldGrid,
  shared: WorldShared,
  { rect, level, maps, instances }: Gathered,
): TerrainAsset {
  const { biomeNames, seaLevel, surface, layerIds } = shared;
  const shape = shapeOf(grid, rect, level);
  const joined = layerIds.map((id, i) =>
    joinInstances(
      id,
      instances.filter(({ layer }) => layer === id && !shared.layers[i]?.cover),
    ),
  );
  const { range, biomeCount, layers } = finishWindow(
    grid,
    coarsened(rect, -level),
    [shape.resolution, shape.resolutionZ],
    maps,
    joined,
    seaLevel,
  );
  const [[low, high], { holes, weights, weightLayers, ...others }] = [range, maps];
  const isHomeRange = low === 0 && high === grid.steps;
  return {
    ...shape,
    base: isHomeRange ? grid.base : grid.base + (low / grid.steps) * grid.height,
    height: ((high - low) / grid.steps) * grid.height,
    ...others,
    ...(holes && { holes }),
    chunkRes: grid.chunkRes,
    seaLevel: isHomeRange || seaLevel === -1 ? seaLevel : (seaLevel * grid.steps - low) / (high - low),
    // Two editors' patches can leave a biome painted whose name was removed.
    biomeNames: Array.from(
      { length: Math.max(biomeCount, biomeNames.length) },
      (_, i) => biomeNames[i] ?? `biome ${i}`,
    ),
    layers: shared.layers.map((layer, i) => ({ ...layer, ...layers[i] })),
    ...(surface && { surface: surfaceOf(surface.layers, { weights, weightLayers }) }),
  };
}
