/** One tile of a grid, from its file to its mesh, and tiles joined into one heightfield. See terrane/tile.h. */
import type { Surface } from "../mesh/surface-types.js";
import { surfaceArgs } from "../mesh/surface-values.js";
import { call, type Job, type Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import type { BuiltMesh, Grid, Heightfield, MeshData } from "../runtime/types.js";
import { fieldArgs, gridArgs, meshArgs, readField, readMesh } from "../runtime/values.js";

export type TileKind = "height" | "splat";

export interface TileImage {
  size: [width: number, height: number];
  /** One normalised height a sample, or four weights. */
  samples: Float32Array | Uint8Array;
}

/** @param resolution The samples a side to stretch it to. 0 keeps the image's own. */
export function decodeTileJob(file: Uint8Array, kind: TileKind, resolution: number): Job<TileImage> {
  return {
    name: "tile_decode",
    args: [file, kind === "splat", resolution],
    spent: [file],
    read: (results) => ({ size: results.pair(), samples: results.array() }),
  };
}

/** The samples of the tile at `index`, of an image that is stretched over a grid of `tiles`. */
export function cutTileJob(
  { size, samples }: TileImage,
  index: readonly [x: number, z: number],
  tiles: readonly [columns: number, rows: number],
  resolution: number,
): Job<TileImage["samples"]> {
  return {
    name: "tile_cut",
    args: [...size, samples, ...index, ...tiles, resolution],
    read: (results) => results.array(),
  };
}

/** All that the mesh of a grid's tile, or of a pyramid's patch, is made from. Either planner gives these. */
export interface TileWindow {
  grid: Grid;
  level: number;
  mayHaveHoles: boolean;
  /** Metres, in N, S, W, E order. */
  skirts: number[];
  /** The tile's normalised heights, and one ring round them. */
  heights: Float32Array;
  /** Of a world's patch: three for each sample without the ring. */
  colors?: Uint8Array | null;
}

export function readWindow(results: Results): TileWindow {
  return {
    grid: {
      resolution: results.number(),
      size: results.number(),
      sizeZ: results.number(),
      base: results.number(),
      height: results.number(),
    },
    level: results.number(),
    mayHaveHoles: results.flag(),
    skirts: [...results.pair(), ...results.pair()],
    heights: results.array(),
  };
}

function windowArgs({ grid, level, mayHaveHoles, skirts, heights }: TileWindow): Argument[] {
  return [...gridArgs(grid), level, mayHaveHoles, ...skirts, heights];
}

/** Brings a mesh up to date in place, with a window that differs from its own only in the ring. For this thread. */
export function reshadeTileJob(
  window: TileWindow,
  surface: Surface | undefined,
  mesh: MeshData,
): Job<undefined> {
  return {
    name: "tile_reshade",
    args: [...windowArgs(window), ...surfaceArgs(surface), ...meshArgs(mesh, "mesh")],
    read: () => undefined,
  };
}

/**
 * @param into Storage to reuse.
 * @param common What the mesh is known to have in common with others, and so is given instead of built.
 */
export function meshTileJob(
  window: TileWindow,
  surface?: Surface,
  into: Partial<MeshData> = {},
  common: Partial<Pick<MeshData, "uvs" | "indices">> = {},
): Job<BuiltMesh> {
  const omitted = ["uvs" in common, "indices" in common];
  return {
    name: "tile_mesh",
    args: [
      ...windowArgs(window),
      ...omitted,
      window.colors ?? null,
      ...surfaceArgs(surface),
      ...meshArgs(into, "into"),
    ],
    spent: Object.values(into).filter((part) => ArrayBuffer.isView(part)),
    read: (results) => Object.assign(readMesh(results), common),
  };
}

/** The same on this thread, in new arrays. */
export function meshTile(window: TileWindow, surface: Surface | undefined): BuiltMesh {
  const { name, args, read } = meshTileJob(window, surface);
  return read(call(name, args));
}

/** A heightfield of whole tiles, in which a tile is a hole until it is added. */
export class Mosaic {
  readonly field: Heightfield;
  readonly weights: Uint8Array | null;

  constructor(tile: Grid, columns: number, rows: number, hasWeights: boolean) {
    const results = call("mosaic_create", [...gridArgs(tile), columns, rows, hasWeights]);
    this.field = readField(results);
    this.weights = results.array();
  }

  /** Tiles must come row by row. Returns the most metres by which it differs from earlier tiles on their borders. */
  add(column: number, row: number, heights: Float32Array, splat: Uint8Array | null = null): number {
    return call("mosaic_add", [...fieldArgs(this.field), this.weights, column, row, heights, splat]).number();
  }
}
