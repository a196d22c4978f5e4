/** From assets to leaves, and from a window of a world to an asset. */
import type { InstanceRecords, PackedInstances, TerrainAsset } from "../asset/types.js";
import { assetArgs, floatsArg, instancesArgs, readInstances } from "../asset/values.js";
import { TRN_PLANTING_SETTINGS } from "../generated/lists.js";
import { rolesArg, SURFACE_RULES } from "../mesh/surface-rules.js";
import type { Surface, SurfaceRules } from "../mesh/surface-types.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import { finite, seedText } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import type { Heightfield, Rect } from "../runtime/types.js";
import { optionsOf, pairArgs, rectArgs, settingArgs } from "../runtime/values.js";
import type { WorldJob } from "./files.js";
import { arraysOf, blankInstances, sliceInstances } from "./maps.js";
import { call, module } from "./module.js";
import type { TileEntry, TileInstances, WorldGrid, WorldMaps, WorldTile } from "./types.js";
import { readEntry, readTile, readTileLayer, tileArgs, tileLayersArgs, worldGridArgs } from "./values.js";

export function checkWorldGrid(grid: WorldGrid): void {
  call("world_grid_check", worldGridArgs(grid));
}

/** All but the values of its heights. */
export function checkAsset(asset: TerrainAsset | Heightfield): void {
  call("world_asset_check", assetArgs(asset as TerrainAsset, [Uint8Array], instancesArgs));
}

/** Gives the instances of a layer that stand on each leaf, for the asset that the grid was made from. */
export function cutLayer(
  grid: WorldGrid,
  id: number,
  layer: PackedInstances,
): (x: number, z: number) => TileInstances {
  const results = call("world_layer_cut", [...worldGridArgs(grid), id, ...instancesArgs(layer, "layer")]);
  const all = readTileLayer(results);
  let end = 0;
  const ends = results.array<Uint32Array>().map((count) => (end += count));
  const across = Math.ceil(grid.cells[0] / grid.tileCells);
  return (x, z) => sliceInstances(all, ends[z * across + x - 1] ?? 0, ends[z * across + x] ?? 0);
}

/** Those of a window's instances that stand on a leaf, and not under the sea. */
export function placeOnLeaf(
  grid: WorldGrid,
  { x, z }: WorldTile,
  window: Rect,
  seaLevel: number,
  id: number,
  records: InstanceRecords,
): TileInstances {
  const args = [x, z, ...rectArgs(window), seaLevel, id, floatsArg(records, `instances[${id}]`)];
  return readTileLayer(call("world_leaf_place", [...worldGridArgs(grid), ...args]));
}

type PlantingRules = Partial<Record<keyof typeof TRN_PLANTING_SETTINGS | "scale" | "seed", unknown>> &
  SurfaceRules;
export const PLANTING_OPTIONS = [
  ...optionsOf(TRN_PLANTING_SETTINGS),
  "scale",
  "seed",
  ...SURFACE_RULES,
] as const;

/** A layer that is scattered as the leaves are made. */
export interface Planting {
  layer: number;
  args: Argument[];
}

export function plantingOf(
  layer: number,
  rules: PlantingRules,
  surface: Pick<Surface, "layers"> | undefined,
): Planting {
  finite(rules.spacing, "spacing");
  const scale = rules.scale === undefined ? [NaN, NaN] : pairArgs(rules.scale, "scale", finite);
  const roles = rolesArg(surface, rules, "");
  // Layers with one seed and one spacing would stand on each other.
  return {
    layer,
    args: [
      `${layer}:${seedText(rules.seed ?? 1)}`,
      ...settingArgs(TRN_PLANTING_SETTINGS, rules),
      ...scale,
      roles,
      ...surfaceArgs(roles && surface && { layers: surface.layers }),
    ],
  };
}

export interface MadeTile {
  tile: WorldTile;
  entry: TileEntry;
  bytes: Uint8Array;
}

export interface LeafRules {
  /** Whether the heights are metres, with NaN for no data. The grid's base must then be 0. */
  isMetres: boolean;
  seaLevel: number;
  /** Their ids are above those of the leaf's own layers. */
  plantings: Planting[];
}

/** Puts a leaf on the lattice, plants it and packs it. The leaf is used up. */
export function makeLeafJob(
  grid: WorldGrid,
  given: WorldTile,
  { isMetres, seaLevel, plantings }: LeafRules,
): WorldJob<MadeTile> {
  const leaf = {
    ...given,
    layers: [...given.layers, ...plantings.map(({ layer }) => blankInstances(layer))],
  };
  return {
    module,
    name: "world_leaf_make",
    args: [
      ...worldGridArgs(grid),
      ...tileArgs(leaf),
      isMetres,
      seaLevel,
      plantings.length,
      ...plantings.flatMap(({ args }) => args),
    ],
    spent: arraysOf(leaf),
    read: (results) => ({
      tile: readTile(results),
      entry: readEntry(results) as TileEntry,
      bytes: results.array(),
    }),
  };
}

/**
 * Gives a window's instances as an asset has them, and the codes that its range must span. If those are not the home range's,
 * its heights and water are rescaled in place.
 */
export function finishWindow(
  grid: WorldGrid,
  rect: Rect,
  resolution: [number, number],
  { heights, holes, water, biome }: WorldMaps,
  layers: TileInstances[],
  seaLevel = -1,
): { range: [number, number]; biomeCount: number; layers: PackedInstances[] } {
  const results = call("world_window_finish", [
    ...worldGridArgs(grid),
    ...rectArgs(rect),
    ...resolution,
    heights,
    holes,
    water,
    biome,
    seaLevel,
    ...tileLayersArgs(layers),
  ]);
  return { range: results.pair(), biomeCount: results.number(), layers: results.list(readInstances) };
}
