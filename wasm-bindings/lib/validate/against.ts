/** Compares a file, or a descriptor's tiles, with the terrain that they were made from. */
import { drape } from "../../glue/check/diff.js";
import { checkSource } from "../../glue/check/terrain.js";
import type { CheckedTile } from "../../glue/check/tiles.js";
import type { Verdict } from "../../glue/check/verdicts.js";
import type { Descriptor } from "../../glue/descriptor/types.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import type { Heightfield, Rect } from "../../glue/runtime/types.js";
import {
  alignmentOf,
  evenly,
  layingOf,
  overlay,
  pointIn,
  resolutionOf,
  shareOf,
  sizeOf,
  type Footprint,
  type Grid,
  type Laying,
  type Sized,
} from "./diff/align.js";
import { inRangeOf, rangeOf, windowedOf, type AnyInput, type Input } from "./diff/input.js";
import { drapeByWindows } from "./diff/windows.js";
import type { Log } from "./log.js";
import type { Run } from "./run.js";
import type { Index, TileSet } from "./tile-set.js";

const TOP_CODE = 65535;

export function logApart(log: Log): void {
  log.add("source_mismatch", "It lies elsewhere than its source, so no height was compared.", {
    advice: "Check {against}, and where each says that it lies.",
  });
}

function verdictsOn(
  { options: { tolerance = 0 } }: Run,
  field: Heightfield,
  expected: Float32Array,
): Verdict[] {
  return checkSource(field, expected, tolerance + field.height / TOP_CODE);
}

/** The source's metres at a field's samples. */
async function draped(
  { signal }: Run,
  source: AnyInput,
  field: Heightfield,
  laying: Laying,
): Promise<Float32Array> {
  if ("source" in source) return drapeByWindows(await windowedOf(source, field, signal), field, laying);
  return drape(inRangeOf(source, field), resolutionOf(field), overlay(laying, field, source.terrain));
}

export async function compareFile(run: Run, log: Log, own: Input, source: AnyInput): Promise<Verdict[]> {
  const field = inRangeOf(own, rangeOf(source) ?? own.terrain);
  const expected = await draped(
    run,
    source,
    field,
    await layingOf(alignmentOf(own, source), field, source.terrain),
  );
  if (expected.every(Number.isNaN)) logApart(log);
  return verdictsOn(run, field, expected);
}

/** Gives the comparison of any part of a terrain that is not in memory as a whole, by its samples among that one's. */
export async function partComparer(
  run: Run,
  whole: Grid,
  source: AnyInput,
): Promise<(part: Heightfield, rect: Rect) => Promise<Verdict[] | undefined>> {
  const laying = await layingOf(
    alignmentOf({ terrain: whole, hasSize: true }, source),
    whole,
    source.terrain,
  );
  const [columns, rows] = resolutionOf(whole);
  return async (part, { x0, z0, x1, z1 }) => {
    const own: Footprint = [
      [x0 / (columns - 1), z0 / (rows - 1)],
      [(x1 - x0) / (columns - 1), (z1 - z0) / (rows - 1)],
    ];
    const expected = await draped(run, source, part, {
      ...laying,
      mapping: (share) => laying.mapping(pointIn(own, share)),
    });
    return expected.every(Number.isNaN) ? undefined : verdictsOn(run, part, expected);
  };
}

/** Where the source lies in a descriptor's world. One that does not say starts at the grid's corner. */
function footprintIn({ origin, chunkSize, gridSize }: Descriptor, { terrain, hasSize }: Sized): Footprint {
  const along = (axis: 0 | 1): number => {
    const [extent, centred] = [chunkSize * gridSize[axis], -2 * origin[axis]];
    if (hasSize) return sizeOf(terrain)[axis];
    // The tiler centres such a terrain, and pads its last tiles.
    return centred > extent - chunkSize && centred < extent ? centred : extent;
  };
  const [size, own]: [Pair, Pair | undefined] = [[along(0), along(1)], terrain.origin];
  const overlaps =
    own &&
    ([0, 1] as const).every(
      (axis) =>
        own[axis] < origin[axis] + chunkSize * gridSize[axis] && origin[axis] < own[axis] + size[axis],
    );
  return [overlaps ? own : origin, size];
}

export async function compareTile(
  { run, descriptor, isWhole }: TileSet,
  { x, z }: Index,
  { size, heights }: CheckedTile,
): Promise<Verdict[]> {
  if (!run.source || !heights) return [];
  const {
    origin,
    chunkSize,
    gridSize,
    height: { min, max },
  } = descriptor;
  const field = { resolution: size[0], resolutionZ: size[1], size: 1, base: min, height: max - min, heights };
  const [columns, rows] = isWhole ? gridSize : [1, 1];
  const tile: Footprint = [
    [origin[0] + x * chunkSize, origin[1] + z * chunkSize],
    [columns * chunkSize, rows * chunkSize],
  ];
  const source = footprintIn(descriptor, run.source);
  const laying = evenly((share) => shareOf(source, pointIn(tile, share)));
  return verdictsOn(run, field, await draped(run, run.source, field, laying));
}
