/** What the ground is painted with at a point. */
import type { Surface } from "../mesh/surface-types.js";
import { surfaceArgs, type Paint } from "../mesh/surface-values.js";
import { call } from "../runtime/call.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs } from "../runtime/values.js";

/** One of a surface's layers, and how much of the ground it covers at a point. */
export interface SurfaceShare {
  name: string;
  /** Above 0. Those at one point sum to 1. */
  weight: number;
}

/** Heaviest first. `x` and `z` count the field's samples. */
export function sharesAt(field: Heightfield, surface: Surface, x: number, z: number): SurfaceShare[] {
  const results = call("surface_shares", [...fieldArgs(field), ...surfaceArgs(surface), x, z]);
  return surface.layers
    .map(({ name }) => ({ name, weight: results.number() }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}

/** A square of samples that shares its borders with its neighbours. */
export interface PaintedTile extends Paint {
  heights: Float32Array;
  holes?: Uint8Array | null;
}

/** What tiles of one level have in common. `steps` are the metres between samples. */
export interface Tiling extends Pick<Heightfield, "base" | "height"> {
  cells: number;
  steps: readonly [x: number, z: number];
  layers: Surface["layers"];
}

/**
 * The same at a position among a tile's samples. Bands go by the normals of the cell's corners, which may need a neighbour's
 * samples, so it gathers 4 x 4 of them.
 * @param tileAt Gives the tile itself for (0, 0), and its neighbours for -1 and 1.
 */
export function sharesOnTile(
  { cells, steps, base, height, layers }: Tiling,
  tileAt: (across: number, down: number) => PaintedTile | undefined,
  x: number,
  z: number,
): SurfaceShare[] {
  const before = (at: number): number => Math.min(Math.max(Math.floor(at), 0), cells - 1) - 1;
  const beyond = (sample: number): number => (sample < 0 ? -1 : Number(sample > cells));
  const [west, north] = [before(x), before(z)];
  const [heights, holes] = [new Float32Array(16), new Uint8Array(16)];
  const [weights, weightLayers] = [new Uint8Array(64), new Uint8Array(64)];
  for (let i = 0; i < 16; i++) {
    const [column, row] = [west + (i & 3), north + (i >> 2)];
    const tile = tileAt(beyond(column), beyond(row));
    const sample = (row - beyond(row) * cells) * (cells + 1) + column - beyond(column) * cells;
    heights[i] = tile?.heights[sample] ?? 0;
    holes[i] = tile ? (tile.holes?.[sample] ?? 0) : 1;
    for (let slot = 0; slot < 4; slot++) {
      weights[4 * i + slot] = tile?.weights?.[4 * sample + slot] ?? 0;
      weightLayers[4 * i + slot] = tile?.weightLayers?.[4 * sample + slot] ?? slot;
    }
  }
  const field = { resolution: 4, size: 3 * steps[0], sizeZ: 3 * steps[1], base, height, heights, holes };
  return sharesAt(field, { layers, weights, weightLayers }, x - west, z - north);
}
