/** A world's values as they cross. exports/world/world_values.c is the other half. */
import type { Results } from "../runtime/call.js";
import { array } from "../runtime/checks.js";
import type { Argument } from "../runtime/host.js";
import { placeArgs, readRect, rectArgs } from "../runtime/values.js";
import { WORLD_MAPS } from "./maps.js";
import type {
  Quarters,
  TileChange,
  TileEntry,
  TileInstances,
  WorldGrid,
  WorldMapName,
  WorldTile,
} from "./types.js";

const ERRORS = 9;
const INSTANCES_PART = 1 << WORLD_MAPS.length;

export const hashArgs = (hash: string): number[] => [
  parseInt(hash.slice(0, 8), 16),
  parseInt(hash.slice(8), 16),
];
export const readHash = (results: Results): string =>
  results
    .pair()
    .map((half) => half.toString(16).padStart(8, "0"))
    .join("");

export const latticeArgs = (grid: WorldGrid): number[] => [
  grid.tileCells,
  grid.steps,
  grid.lowest,
  grid.highest,
  grid.bias,
];

export function worldGridArgs(grid: WorldGrid): Argument[] {
  const { cells, fineness, chunkRes, size, base, height, hasOrigin } = grid;
  return [
    ...latticeArgs(grid),
    ...cells,
    ...fineness,
    chunkRes,
    ...size,
    base,
    height,
    ...placeArgs(grid),
    hasOrigin,
  ];
}

export function readWorldGrid(results: Results): WorldGrid {
  const grid: WorldGrid = {
    tileCells: results.number(),
    steps: results.number(),
    lowest: results.number(),
    highest: results.number(),
    bias: results.number(),
    cells: results.pair(),
    fineness: results.pair(),
    chunkRes: results.number(),
    size: results.pair(),
    base: results.number(),
    height: results.number(),
    origin: results.pair(),
    hasOrigin: results.flag(),
  };
  if (results.flag()) grid.geo = { bounds: [...results.pair(), ...results.pair()], crs: results.text() };
  return grid;
}

export function entriesArgs(entries: Readonly<Quarters<TileEntry>>): Argument[] {
  const args: Argument[] = [];
  for (let i = 0; i < 4; i++) {
    const entry = entries[i];
    args.push(Boolean(entry));
    if (!entry) continue;
    const { hash, rect, min, max, hasHoles, instances, errors, quarterErrors } = entry;
    args.push(
      ...hashArgs(hash),
      ...rectArgs(rect),
      min,
      max,
      hasHoles,
      instances,
      ...errors,
      ...quarterErrors,
    );
  }
  return args;
}

export function readEntry(results: Results): TileEntry | null {
  if (!results.flag()) return null;
  return {
    hash: readHash(results),
    rect: readRect(results),
    min: results.number(),
    max: results.number(),
    hasHoles: results.flag(),
    instances: results.number(),
    errors: Array.from({ length: ERRORS }, () => results.number()),
    quarterErrors: [...results.pair(), ...results.pair()],
  };
}

export const readEntries = (results: Results): Quarters<TileEntry> =>
  [0, 1, 2, 3].map(() => readEntry(results));

export function tileLayersArgs(layers: readonly TileInstances[]): Argument[] {
  const args: Argument[] = [layers.length];
  for (const { layer, order, pos, attr, quarters } of layers)
    args.push(
      layer,
      array(order, "order", Uint32Array),
      array(pos, "pos", Float64Array),
      array(attr, "attr", Uint8Array),
      quarters,
    );
  return args;
}

export function readTileLayer(results: Results): TileInstances {
  return {
    layer: results.number(),
    order: results.array(),
    pos: results.array(),
    attr: results.array(),
    quarters: results.array(),
  };
}

export function tileArgs(tile: WorldTile): Argument[] {
  const { level, x, z, rect, heights, holes, colors, biome, water, weights, weightLayers, seams, layers } =
    tile;
  return [
    level,
    x,
    z,
    ...rectArgs(rect),
    heights,
    holes,
    colors,
    biome,
    water,
    weights,
    weightLayers,
    seams,
    ...tileLayersArgs(layers),
  ];
}

export function readTile(results: Results): WorldTile {
  return {
    level: results.number(),
    x: results.number(),
    z: results.number(),
    rect: readRect(results),
    heights: results.array(),
    holes: results.array(),
    colors: results.array(),
    biome: results.array(),
    water: results.array(),
    weights: results.array(),
    weightLayers: results.array(),
    seams: results.array(),
    layers: results.list(readTileLayer),
  };
}

export const bitsOf = (maps: readonly WorldMapName[]): number =>
  maps.reduce((bits, name) => bits | (1 << WORLD_MAPS.indexOf(name)), 0);
export const mapsOf = (bits: number): WorldMapName[] => WORLD_MAPS.filter((_, i) => bits & (1 << i));

export const changeArgs = ({ maps, instances, rect }: TileChange): number[] => [
  bitsOf(maps) | (instances ? INSTANCES_PART : 0),
  ...rectArgs(rect),
];

export function readChange(results: Results): TileChange {
  const bits = results.number();
  return { maps: mapsOf(bits), instances: (bits & INSTANCES_PART) !== 0, rect: readRect(results) };
}
