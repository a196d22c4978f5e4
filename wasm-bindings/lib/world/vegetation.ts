/** What grows on a generated world, a leaf at a time. */
import type { InstanceRecords, TerrainLayerInput } from "../../glue/asset/types.js";
import type { Surface } from "../../glue/mesh/surface-types.js";
import { list, object, refuse } from "../../glue/runtime/checks.js";
import type { Heightfield, Rect } from "../../glue/runtime/types.js";
import { checkAsset, placeOnLeaf } from "../../glue/world/assets.js";
import { spacing } from "../../glue/world/grid.js";
import { copyMaps, groundOf, windowOf } from "../../glue/world/maps.js";
import type { WorldGrid, WorldShared, WorldTile } from "../../glue/world/types.js";

type Generated = Heightfield & { seaLevel: number };

/** Scattered layers, and the way to grow them on any part of a generated terrain. */
export interface WorldVegetation {
  layers: Omit<TerrainLayerInput, "instances">[];
  /**
   * Gives a field's paint, and the instances of each of the first layers in its local metres. A world calls it for each tile
   * with a margin of one sample, and keeps what is on the tile; so it must go by world positions, for tiles to agree.
   */
  grow(field: Generated): Pick<Surface, "weights" | "weightLayers"> & { instances: InstanceRecords[] };
}

/** @param heights Those of `rect`, which is the leaf's ground and its margin. */
export function growOnLeaf(
  vegetation: WorldVegetation,
  { grid, shared }: { grid: WorldGrid; shared: WorldShared },
  leaf: WorldTile,
  rect: Rect,
  { heights, seaLevel }: Pick<Generated, "heights" | "seaLevel">,
): void {
  const [[stepX, stepZ], [width, depth]] = [spacing(grid), [rect.x1 - rect.x0, rect.z1 - rect.z0]];
  const field: Generated = {
    resolution: width + 1,
    resolutionZ: depth + 1,
    size: width * stepX,
    sizeZ: depth * stepZ,
    origin: [grid.origin[0] + rect.x0 * stepX, grid.origin[1] + rect.z0 * stepZ],
    base: grid.base,
    height: grid.height,
    heights,
    seaLevel,
  };
  const { instances, weights, weightLayers } = object(vegetation.grow(field), "What vegetation.grow gives");
  checkAsset({
    ...field,
    surface: { layers: shared.surface?.layers ?? [], weights, weightLayers },
  });
  copyMaps({ rect, maps: { weights, weightLayers } }, windowOf(grid, leaf), groundOf(grid, leaf), [
    "weights",
    "weightLayers",
  ]);
  const all = list(instances, "instances");
  if (all.length > vegetation.layers.length) refuse(all, "instances", "no more than the vegetation's layers");
  leaf.layers = vegetation.layers.map(({ cover }, id) =>
    placeOnLeaf(grid, leaf, rect, shared.seaLevel, id, cover ? [] : (all[id] ?? [])),
  );
}
