/** What the planner is told of the ground under a world's patch, and all that is drawn of one. */
import { surfaceOf } from "../../../glue/mesh/surface-values.js";
import { chunkWaterMesh } from "../../../glue/asset/water.js";
import type { BuiltMesh, Grid, Heightfield, Rect } from "../../../glue/runtime/types.js";
import { blankMap } from "../../../glue/world/maps.js";
import {
  cutMap,
  instancesIn,
  patchCellsOf,
  type Below,
  type PatchSamples,
  type TilePart,
} from "../../../glue/world/planner.js";
import type { TileSummary, WorldGrid } from "../../../glue/world/types.js";
import type { WorldTiles } from "../../world/tiles.js";
import type { PatchRecipe } from "../quadtree.js";
import { childrenOf, layersOn, metresOf, overlap, samplesOf, type KnownMaps } from "./places.js";
import type { PatchInstances, WorldPatch } from "./types.js";

/** What a patch takes besides its water and instances: its mesh with skirts, and what that is made from. */
export function patchBytesOf({ grid, shared }: WorldTiles, maps: KnownMaps): number {
  const side = patchCellsOf(grid) + 1;
  const [isTinted, isWeighed] = [maps.has("colors"), Boolean(shared.surface?.layers.length)];
  const vertex = 24 + (isTinted || shared.surface ? 12 : 0) + (isWeighed ? 16 : 0);
  // Heights are in the planner, in the window, and perhaps in the heightfield. Only a mesh with holes has indices of its own.
  const sample = 3 * 4 + (isTinted ? 3 : 0) + (isWeighed ? 4 : 0) + (maps.has("holes") ? 1 + 12 : 0);
  return side * (side + 4) * (vertex + sample);
}

/** The codes by which a patch on the samples `whole`, of a level `above` a tile's, misses the leaves of that tile. */
function errorOn(summary: TileSummary, own: Rect, whole: Rect, above: number): number {
  const half = (own.x1 - own.x0) / 2;
  if (above !== 1 || whole.x1 - whole.x0 > half) return summary.errors[above] ?? Infinity;
  return summary.quarterErrors[Number(whole.x0 > own.x0) + 2 * Number(whole.z0 > own.z0)] as number;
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
    const error = errorOn(summary, samplesOf(tiles.grid, address), whole, level - address.level);
    below.error = Math.max(below.error, (error / steps) * height);
    below.low = Math.min(below.low, base + (summary.min / steps) * height);
    below.high = Math.max(below.high, base + (summary.max / steps) * height);
    for (let i = 0; i < 4 && level > 0; i++) {
      const [x0, z0] = [whole.x0 + (i & 1) * half, whole.z0 + (i >> 1) * half];
      if (overlap(summary.rect, { x0, z0, x1: x0 + half, z1: z0 + half })) below.quarters |= 1 << i;
    }
  }
  return below;
}

const GROUND = Symbol("ground");

/** A patch but for its mesh. Few users read `heightfield`, so it is cut from the tile only when one does. */
class PatchFields implements Omit<WorldPatch, "mesh"> {
  readonly level: number;
  readonly x: number;
  readonly z: number;
  readonly origin: [x: number, z: number];
  water: BuiltMesh | null = null;
  readonly instances: PatchInstances[] = [];
  /** Not private, because a patch that gets a new mesh takes on the fields of another. */
  readonly [GROUND]: () => Heightfield;

  constructor(grid: WorldGrid, part: TilePart, shape: Grid) {
    const samples = samplesOf(grid, part.tile, part.rect);
    const side = samples.x1 - samples.x0;
    const [west, north, east, south] = metresOf(grid, samples);
    this.level = Math.log2(side / patchCellsOf(grid));
    this.x = samples.x0 / side;
    this.z = samples.z0 / side;
    this.origin = [(west + east) / 2, (north + south) / 2];
    let field: Heightfield | undefined;
    this[GROUND] = () =>
      (field ??= {
        ...shape,
        heights: cutMap(grid, part, "heights"),
        holes: cutMap(grid, part, "holes") ?? undefined,
        chunkRes: shape.resolution,
        origin: [west, north],
      });
  }

  get heightfield(): Heightfield {
    return this[GROUND]();
  }
}

/** Most patches are wholly above the sea or wholly under it, and need no look at their samples. */
function waterOf(
  patch: PatchFields,
  { window, range: [low, high] }: PatchSamples,
  water: Float32Array | null,
  seaLevel: number,
): BuiltMesh | null {
  const { grid, mayHaveHoles } = window;
  const sea = seaLevel === -1 ? -Infinity : (grid.base ?? 0) + seaLevel * grid.height;
  if (!water && sea <= low) return null;
  if (water || mayHaveHoles || sea <= high)
    return chunkWaterMesh({ ...patch.heightfield, water, seaLevel }, 0, 0);
  return chunkWaterMesh(
    { ...grid, resolution: 2, heights: new Float32Array(4).fill(seaLevel - 1), seaLevel },
    0,
    0,
  );
}

export function recipeOf(
  tiles: WorldTiles,
  maps: KnownMaps,
  part: TilePart,
  samples: PatchSamples,
): PatchRecipe<WorldPatch> {
  const { grid, shared } = tiles;
  const { window } = samples;
  window.colors = cutMap(grid, part, "colors");
  // All meshes of a world have the same attributes, so that one material draws them.
  if (tiles.maps.has("colors") || (maps.has("colors") && !shared.surface))
    window.colors ??= blankMap("colors", {
      x0: 0,
      z0: 0,
      x1: window.grid.resolution - 1,
      z1: window.grid.resolution - 1,
    });
  const weights = shared.surface && cutMap(grid, part, "weights");
  const surface =
    shared.surface &&
    surfaceOf(shared.surface.layers, {
      weights,
      weightLayers: weights && cutMap(grid, part, "weightLayers"),
    });
  const fields = new PatchFields(grid, part, window.grid);
  fields.water = waterOf(fields, samples, cutMap(grid, part, "water"), shared.seaLevel);
  for (const [placed, layer, index] of layersOn(part.tile, shared)) {
    const found = !layer.instanced && instancesIn(grid, part, placed, layer);
    if (found) fields.instances.push(Object.assign(found, { layer, index }));
  }
  return { window, surface, fields };
}
