/** Compares and drapes terrains a window at a time, where one of them is a source. */
import {
  addWindow,
  countBeyond,
  drape,
  finishWindows,
  type Comparison,
  type Difference,
} from "../../../glue/check/diff.js";
import type { Pair } from "../../../glue/pyramid/geography.js";
import { rowsOf, widthOf } from "../../../glue/runtime/rects.js";
import type { Heightfield, Rect } from "../../../glue/runtime/types.js";
import { copyShared } from "../../open/cells.js";
import { bothAxes, rectOf, spanOf, stretchesOf, wholeOf } from "../../source/rects.js";
import { overlayOf, resolutionOf, sizeOf, type Grid, type Laying } from "./align.js";

/** A terrain of any size. */
export interface Windowed {
  grid: Grid;
  /** The metres by which its heights were rounded before a window was taken of them. */
  rounding: number;
  read(rect: Rect, step?: number): Promise<Heightfield>;
}

/** Samples along the side of a window. */
const SIDE = 2048;
/** Samples round those that are interpolated, so that a window's edge is never taken for the terrain's. */
const MARGIN = 2;

const lastOf = (grid: Grid): Pair => bothAxes((axis) => resolutionOf(grid)[axis] - 1);

function* windowsOf(grid: Grid, side = SIDE): Generator<Rect> {
  const [across, down] = bothAxes((axis) => stretchesOf([0, lastOf(grid)[axis]], side));
  for (const z of down) for (const x of across) yield rectOf(x, z);
}

/** Where the samples of a window of `from` lie among all those of `onto`. */
function placesOf({ mapping, cellsFor }: Laying, from: Grid, rect: Rect, onto: Grid): Float64Array {
  const last = lastOf(from);
  const within = (share: Pair): Pair =>
    bothAxes((axis) => {
      const [first, end] = spanOf(rect, axis);
      return (first + share[axis] * (end - first)) / last[axis];
    });
  return overlayOf((share) => mapping(within(share)), onto, cellsFor(Math.max(widthOf(rect), rowsOf(rect))));
}

/** The samples of a grid round some places. There are at least 2 x 2, even if all the places lie elsewhere. */
function rectRound(places: Float64Array, grid: Grid): Rect {
  const spans = bothAxes((axis): Pair => {
    const along = places.filter((place, i) => i % 2 === axis && Number.isFinite(place)).sort();
    const last = lastOf(grid)[axis];
    const first = Math.min(Math.max(Math.floor(along[0] ?? 0) - MARGIN, 0), last - 1);
    return [first, Math.max(Math.min(Math.ceil(along.at(-1) ?? 0) + MARGIN, last), first + 1)];
  });
  return rectOf(...spans);
}

const within = (places: Float64Array, { x0, z0 }: Rect): Float64Array =>
  places.map((place, i) => place - (i % 2 ? z0 : x0));

/** A source's metres at the samples of a grid that fits in memory, and NaN where it has none. */
export async function drapeByWindows(source: Windowed, grid: Grid, laying: Laying): Promise<Float32Array> {
  const whole = wholeOf(lastOf(grid));
  const metres = new Float32Array(widthOf(whole) * rowsOf(whole));
  const reach = rectRound(placesOf(laying, grid, whole, source.grid), source.grid);
  const finer = Math.max(widthOf(reach), rowsOf(reach)) / Math.min(widthOf(whole), rowsOf(whole));
  for (const rect of windowsOf(grid, Math.max(Math.floor(SIDE / Math.max(finer, 1)), 4))) {
    const places = placesOf(laying, grid, rect, source.grid);
    const round = rectRound(places, source.grid);
    const part = drape(await source.read(round), [widthOf(rect), rowsOf(rect)], within(places, round));
    copyShared(part, rect, metres, whole);
  }
  return metres;
}

export interface WindowedComparison extends Pick<Comparison, "isBaseSecond" | "tolerance" | "picture"> {
  base: Windowed;
  other: Windowed;
  toOther: Laying;
  toBase: Laying;
}

export async function compareByWindows(comparison: WindowedComparison): Promise<Difference> {
  const { base, other, toOther, toBase, picture, ...rest } = comparison;
  const [resolution, last, size] = [resolutionOf(base.grid), lastOf(base.grid), sizeOf(base.grid)];
  const whole = { resolution, picture };
  let tally: Uint8Array | null = null;
  for (const rect of windowsOf(base.grid)) {
    const places = placesOf(toOther, base.grid, rect, other.grid);
    const round = rectRound(places, other.grid);
    const [own, theirs] = [await base.read(rect), await other.read(round)];
    const [width, depth] = bothAxes((axis) => (size[axis] * (resolutionOf(own)[axis] - 1)) / last[axis]);
    tally = addWindow(whole, tally, {
      ...rest,
      base: { ...own, size: width, sizeZ: depth },
      other: theirs,
      corner: [rect.x0, rect.z0],
      toOther: within(places, round),
      rounding: base.rounding + other.rounding,
    }).tally;
  }
  const found = finishWindows(whole, tally);
  for (const rect of windowsOf(other.grid)) {
    const places = placesOf(toBase, other.grid, rect, base.grid);
    if (!places.every((place, i) => place > -0.5 && place < last[i % 2 ? 1 : 0] + 0.5))
      found.samples[2] += countBeyond(await other.read(rect), places, resolution);
  }
  return found;
}
