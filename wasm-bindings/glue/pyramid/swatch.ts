/** Regular grids of a pyramid's surface. exports/quadtree/pyramid.c is the other half. */
import type { Argument } from "../runtime/host.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs } from "../runtime/values.js";
import type { Pair } from "./geography.js";
import { MapTileSamples, type TileBlock } from "./map-tile.js";
import { call } from "./module.js";

export interface Swatch {
  resolution: Pair;
  /** Bits for the neighbouring tiles that it would have read. */
  lacked: number;
  /** Metres. `low` is the greater if all is a hole. */
  low: number;
  high: number;
  heights: Float32Array;
}

/** Samples a block's middle tile from `start` on and `step` apart, both in shares of that tile. */
export function takeSwatch(block: TileBlock, resolution: Pair, start: Pair, step: number): Swatch {
  const results = call("swatch_take", [...MapTileSamples.blockArgs(block), ...resolution, ...start, step]);
  const [lacked, low, high] = results.vector();
  return { resolution, lacked, low, high, heights: results.array() };
}

function swatchArgs({ resolution, low, high, heights }: Swatch): Argument[] {
  return [...resolution, low, high, heights];
}

/** Each piece goes over those before it, with its first sample at `at`. */
export function toField(
  [resolution, resolutionZ]: Pair,
  step: number,
  pieces: readonly { swatch: Swatch; at: Pair }[],
): Heightfield {
  const drawn = pieces.filter(({ swatch }) => swatch.low <= swatch.high);
  const low = drawn.reduce((least, { swatch }) => Math.min(least, swatch.low), Infinity);
  const high = drawn.reduce((most, { swatch }) => Math.max(most, swatch.high), -Infinity);
  const holes = new Uint8Array(resolution * resolutionZ).fill(1);
  const field: Heightfield = {
    resolution,
    size: step * (resolution - 1),
    ...(resolution !== resolutionZ && { resolutionZ, sizeZ: step * (resolutionZ - 1) }),
    base: drawn.length > 0 ? low : 0,
    height: high - low >= 1e-6 ? high - low : 1,
    heights: new Float32Array(holes.length),
    holes,
  };
  for (const { swatch, at } of drawn)
    call("swatch_paste", [...swatchArgs(swatch), ...at, ...fieldArgs(field)]);
  if (!holes.includes(1)) delete field.holes;
  return field;
}
