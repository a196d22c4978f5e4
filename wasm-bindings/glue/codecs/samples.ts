/** Windows onto grids of any size, and drawing them on a canvas. See terrane/samples.h and terrane/warp.h. */
import type { Pair } from "../pyramid/geography.js";
import type { Job, Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import type { Heightfield, Rect } from "../runtime/types.js";
import { fieldArgs, placeArgs, readField, readRect, rectArgs } from "../runtime/values.js";
import { call, module } from "./module.js";

/** Metres, row by row, with NaN for no data. A job uses up the array that it is given. */
export interface Samples {
  rect: Rect;
  metres: Float32Array;
}

/** Samples whose holes have been dealt with. */
export interface Settled extends Samples {
  /** False if all of them are holes, whatever height those were given. */
  hasGround: boolean;
}

/** A sheet's share of a window, whose sample i lies at `start + i * step` among those of `from`, or at `end` if that is less. */
export interface SheetPart {
  from: Samples;
  share: Rect;
  start: Pair;
  step: Pair;
  end: Pair;
}

export interface HoleRule {
  /** All the samples that there are. */
  whole: Rect;
  /** Samples across the widest void that is spanned; 0 for none. */
  widest: Pair;
  /** The metres of any other hole that lies on a sheet. */
  fill: number;
  /** Those within the window. */
  sheets: Rect[];
  /** Holes that are known to be part of no void. */
  outside: Rect[];
}

/** A part of a canvas, and a square control grid that says where its pixels lie on a grid. */
export interface Warp {
  /** In pixels from the canvas's north-west corner. */
  extent: [left: number, top: number, right: number, bottom: number];
  /** Row by row, each control point's x and z in samples. */
  places: Float64Array;
}

export interface WarpSource {
  samples: Samples;
  /** The grid's samples from one of the window's to the next. */
  step: Pair;
  /** The grid's. */
  cells: Pair;
  /** How far the ground's edge is carried on. */
  apron: [pixels: number, cells: number];
}

/** The pixels of a canvas, row by row from the north-west. */
export interface Drawn {
  /** At each pixel's centre, unrounded. NaN where there is none, which is where a map tile holds the fill. */
  metres: Float32Array<ArrayBuffer>;
  /**
   * 255 where the centre lies on the terrain, be that ground, a spanned void, or a sea of no data, whose height is the fill.
   * Otherwise 0, even in the apron: the pixel and a half past the terrain's edge, which have that edge's height.
   */
  coverage: Uint8Array<ArrayBuffer>;
}

const samplesArgs = ({ rect, metres }: Samples): Argument[] => [...rectArgs(rect), metres];
const rectsArgs = (rects: Rect[]): Argument[] => [rects.length, ...rects.flatMap(rectArgs)];
const warpArgs = ({ extent, places }: Warp): Argument[] => [...extent, Math.sqrt(places.length / 2), places];

function job<T>(
  name: Parameters<typeof call>[0],
  args: Argument[],
  read: (results: Results) => T,
): Job<T, string> {
  const spent = args.filter((each) => each instanceof Float32Array || each instanceof Uint8Array);
  return { module, name, args, spent, read };
}

const giving =
  (rect: Rect) =>
  (results: Results): Samples => ({ rect, metres: results.array() });

/** It reads the field where that is, so it is for this thread only. */
export function fieldSamplesJob(
  field: Heightfield,
  rect: Rect,
  fill: number,
): Job<Settled, string> & { here: true } {
  const args = [...fieldArgs(field), ...rectArgs(rect), fill];
  const read = (results: Results): Settled => ({ rect, metres: results.array(), hasGround: results.flag() });
  return { module, name: "samples_of_field", args, read, here: true };
}

/** Its range is that of the samples. */
export function toFieldJob(
  samples: Samples,
  size: Pair,
  place: Pick<Heightfield, "origin" | "geo">,
): Job<Heightfield, string> {
  const { x0, z0, x1, z1 } = samples.rect;
  const args = [...samplesArgs(samples), x1 - x0 + 1, z1 - z0 + 1, ...size, ...placeArgs(place)];
  return job("samples_to_field", args, readField);
}

/** @param last The last sample of the level that `from` is of. */
export const halveJob = (
  from: Samples,
  halved: [boolean, boolean],
  last: Pair,
  rect: Rect,
): Job<Samples, string> =>
  job("samples_halve", [...samplesArgs(from), ...halved, ...last, ...rectArgs(rect)], giving(rect));

/** The earlier part wins. With `blend` levels, it is blended into those that differ from it. */
export function joinJob(parts: SheetPart[], rect: Rect, blend = 0): Job<Samples, string> {
  const each = parts.flatMap(({ from, share, start, step, end }) => [
    ...samplesArgs(from),
    ...rectArgs(share),
    ...start,
    ...step,
    ...end,
  ]);
  return job("samples_join", [parts.length, ...each, ...rectArgs(rect), blend], giving(rect));
}

export const blendJob = (
  over: Samples,
  under: Float32Array,
  levels: Pair,
  sheets: Rect[],
  rect: Rect,
): Job<Samples, string> =>
  job(
    "samples_blend",
    [...samplesArgs(over), under, ...levels, ...rectsArgs(sheets), ...rectArgs(rect)],
    giving(rect),
  );

export const hasHoles = (samples: Samples): boolean =>
  call("samples_have_holes", samplesArgs(samples)).flag();

/** Gives undefined if only a wider window shows whether some hole is a void. */
export function settleJob(
  from: Samples,
  { whole, widest, fill, sheets, outside }: HoleRule,
  rect: Rect,
): Job<(Settled & { hasVoids: boolean }) | undefined, string> {
  const args = [
    ...samplesArgs(from),
    ...rectArgs(whole),
    ...widest,
    fill,
    ...rectsArgs(sheets),
    ...rectsArgs(outside),
    ...rectArgs(rect),
  ];
  return job("samples_settle", args, (results) => {
    const metres = results.array<Float32Array | null>();
    return metres ? { rect, metres, hasGround: results.flag(), hasVoids: results.flag() } : undefined;
  });
}

/** The samples that a warp would read of an endless grid, and the least step between the samples to draw it from. */
export function measureWarp(warp: Warp): { window: Rect; step: Pair } {
  const results = call("warp_measure", warpArgs(warp));
  return { window: readRect(results), step: results.pair() };
}

/** Draws beneath `drawn`, which is used up. Gives the result, and whether any pixel was set. */
export function drawWarpJob(
  warp: Warp,
  { samples, step, cells, apron }: WarpSource,
  resolution: Pair,
  drawn: Drawn | undefined,
): Job<[Drawn, boolean], string> {
  const source = [...samplesArgs(samples), ...step, ...cells, ...apron];
  const args = [...warpArgs(warp), ...source, ...resolution, drawn?.metres ?? null, drawn?.coverage ?? null];
  return job("warp_draw", args, (results) => [
    { metres: results.array(), coverage: results.array() },
    results.flag(),
  ]);
}
