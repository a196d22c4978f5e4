/** The maps that a shader reads of the ground. See terrane/ground_maps.h. */
import { call, type Job } from "../runtime/call.js";
import { array, integer, optionalArray } from "../runtime/checks.js";
import { core } from "../runtime/core.js";
import type { Argument } from "../runtime/host.js";
import type { Grid, Heightfield, Rect } from "../runtime/types.js";
import { gridArgs, rectArgs } from "../runtime/values.js";
import type { Surface } from "./surface-types.js";
import { surfaceArgs, type Paint } from "./surface-values.js";
import type { Viewer } from "./viewer.js";

/** The layers, the normal and the tint of the ground under one mesh, as an image. docs/guides/ground.md says how to read it. */
export interface GroundMaps {
  /** Texels along x. */
  columns: number;
  /** Texels along z. */
  rows: number;
  /** Four words a texel, row by row from the north, for an RGBA32UI texture. */
  data: Uint32Array;
  /** Texels lie `2 ** level` of the terrain's samples apart. */
  level: number;
  /** The terrain's sample under the first texel. */
  sample: [x: number, z: number];
  /** Where that is, in metres from the mesh's origin. */
  corner: [x: number, z: number];
  /** Metres between texels. */
  step: [x: number, z: number];
}

/** A grid of samples, whose first lies at `at` among those of its source. */
export interface GroundPiece extends Pick<Heightfield, "resolution" | "resolutionZ" | "heights">, Paint {
  at: readonly [x: number, z: number];
  holes?: Uint8Array | null;
  colors?: Uint8Array | Float32Array | null;
}

export interface GroundSource {
  /** Gives the metres between the pieces' samples, and the range of their heights. */
  grid: Grid;
  layers: Surface["layers"] | undefined;
  pieces: readonly GroundPiece[];
  /** The pieces have every `2 ** level`-th of the terrain's samples, counted from its sample `start`. */
  level: number;
  start: readonly [x: number, z: number];
}

const pieceArgs = (piece: GroundPiece): Argument[] => [
  ...piece.at,
  piece.resolution,
  piece.resolutionZ ?? piece.resolution,
  array(piece.heights, "heights", Float32Array),
  optionalArray(piece.holes, "holes", Uint8Array),
  optionalArray(piece.colors, "colors", Uint8Array, Float32Array),
  optionalArray(piece.weights, "surface.weights", Uint8Array),
  optionalArray(piece.weightLayers, "surface.weightLayers", Uint8Array),
];

/**
 * @param rect The source's samples under the mesh, whose origin is their middle.
 * @param level Counted from the source's.
 */
export function groundMapsJob(source: GroundSource, rect: Rect, level: number): Job<GroundMaps> {
  const { grid, layers, pieces, start } = source;
  const { resolution, resolutionZ = resolution, size, sizeZ = size } = grid;
  const [across, down] = [size / (resolution - 1), sizeZ / (resolutionZ - 1)];
  return {
    name: "ground_maps",
    args: [
      ...gridArgs(grid),
      ...surfaceArgs(layers && { layers }),
      pieces.length,
      ...pieces.flatMap(pieceArgs),
      ...rectArgs(rect),
      integer(level, "level"),
    ],
    read(results) {
      const [x, z] = results.pair();
      return {
        columns: results.number(),
        rows: results.number(),
        data: results.array(),
        level: source.level + level,
        sample: [start[0] + x * 2 ** source.level, start[1] + z * 2 ** source.level],
        corner: [(x - (rect.x0 + rect.x1) / 2) * across, (z - (rect.z0 + rect.z1) / 2) * down],
        step: [across * 2 ** level, down * 2 ** level],
      };
    },
  };
}

/** The same, here and now. */
export function groundMaps(source: GroundSource, rect: Rect, level: number): GroundMaps {
  const { name, args, read } = groundMapsJob(source, rect, level);
  return read(call(name, args));
}

/** The level of a square tile's maps for a viewer. The coarsest has about 4 x 4 cells. */
export function tileMapLevel(tile: Heightfield, { x, y, z, fov, span, errorShare }: Viewer): number {
  const { origin: [west, north] = [0, 0], resolution, size, base = 0, height } = tile;
  const levels = Math.max(Math.floor(Math.log2(resolution - 1)) - 1, 1);
  const viewer = [x - west, y, z - north, fov, span, errorShare] as const;
  return core().exports.ground_maps_level(...viewer, size, base, base + height, resolution - 1, levels);
}
