/** The heightfield: its grid, samples between its vertices, and rects of it. */
import { markChanged } from "./query/grounds.js";
import { ARRAY_TYPES, type CoreArray } from "./runtime/arrays.js";
import { call } from "./runtime/call.js";
import { array, finite, integer, object, optionalArray } from "./runtime/checks.js";
import { EMPTY_RECT } from "./runtime/rects.js";
import type { Axis, Grid, Heightfield, Rect, Resolution, Vec3 } from "./runtime/types.js";
import { axisArg, fieldArgs, gridArgs, readRect, rectArgs, resolutionArgs } from "./runtime/values.js";

export { EMPTY_RECT };

/** Whether a rect has no samples. */
export function isEmptyRect(rect: Rect): boolean {
  const [x0, z0, x1, z1] = rectArgs(rect);
  return x1 < x0 || z1 < z0;
}

/** A rect grown by `by` samples on every side and cut to the grid. An empty rect stays empty. */
export function growRect(rect: Rect, resolution: Resolution, by = 1): Rect {
  return readRect(call("rect_grow", [...rectArgs(rect), ...resolutionArgs(resolution), integer(by, "by")]));
}

/** Whether a rect has whole-number edges and at least one sample, and lies on the grid. */
export function isValidRect(rect: Rect, resolution: Resolution): boolean {
  const { x0, z0, x1, z1 } = object(rect, "rect");
  const whole = [x0, z0, x1, z1].every((edge) => Number.isInteger(edge) && edge === (edge | 0));
  return call("rect_is_valid", [
    ...(whole ? [x0, z0, x1, z1] : rectArgs(EMPTY_RECT)),
    ...resolutionArgs(resolution),
  ]).flag();
}

/** Metres between samples. */
export function gridStep(hf: Grid, axis: Axis = "x"): number {
  return call("grid_step", [...gridArgs(hf), axisArg(axis)]).number();
}

/** A position in samples as local metres. */
export function gridToLocal(hf: Grid, gx: number, gz: number): [x: number, z: number] {
  return call("grid_to_local", [...gridArgs(hf), finite(gx, "gx"), finite(gz, "gz")]).pair();
}

/**
 * The normalised height at local (x, z): bilinear, and held level beyond the edge. Null where a hole has a share in it.
 * For many points, or for the height of the drawn triangles, use a `TerrainQuery`.
 */
export function sampleHeight(hf: Heightfield & { holes?: undefined }, x: number, z: number): number;
export function sampleHeight(hf: Heightfield, x: number, z: number): number | null;
export function sampleHeight(hf: Heightfield, x: number, z: number): number | null {
  const height = call("sample_height", [...fieldArgs(hf), finite(x, "x"), finite(z, "z")]).number();
  return Number.isNaN(height) ? null : height;
}

/** The smooth unit normal at local (x, z), blended from the four nearest samples. Null where `sampleHeight` is. */
export function sampleNormal(hf: Heightfield & { holes?: undefined }, x: number, z: number): Vec3;
export function sampleNormal(hf: Heightfield, x: number, z: number): Vec3 | null;
export function sampleNormal(hf: Heightfield, x: number, z: number): Vec3 | null {
  const normal = call("sample_normal", [...fieldArgs(hf), finite(x, "x"), finite(z, "z")]).vector();
  return Number.isNaN(normal[1]) ? null : normal;
}

/** The unit normal at a sample, as meshes have it: central differences, or one-sided beside the edge or a hole. */
export function heightNormal(hf: Heightfield, gx: number, gz: number): Vec3 {
  return call("height_normal", [...fieldArgs(hf), integer(gx, "gx"), integer(gz, "gz")]).vector();
}

/**
 * Copies a rect, row by row, out of `heights` or any other array that has one value a sample.
 * @param into Its storage is reused if it has room.
 */
export function sliceRect<T extends CoreArray>(heights: T, resolution: Resolution, rect: Rect, into?: T): T {
  const arrays = [array(heights, "heights", ...ARRAY_TYPES), optionalArray(into, "slice", ...ARRAY_TYPES)];
  return call("rect_slice", [...arrays, ...resolutionArgs(resolution), ...rectArgs(rect)]).array();
}

/** Copies a slice back into a rect. Queries over that array, as heights or as holes, see it in their next answer. */
export function writeRect<T extends CoreArray>(
  heights: T,
  resolution: Resolution,
  rect: Rect,
  slice: T,
): void {
  const arrays = [array(heights, "heights", ...ARRAY_TYPES), array(slice, "slice", ...ARRAY_TYPES)];
  const shape = resolutionArgs(resolution);
  call("rect_write", [...arrays, ...shape, ...rectArgs(rect)]);
  markChanged(heights, shape[0], rect);
}

/** What `measureHeightfield` finds. The heights are metres, and null if every sample is a hole. */
export interface HeightfieldStats {
  min: number | null;
  max: number | null;
  mean: number | null;
  /** The number of samples that are holes. */
  holes: number;
}

/** The lowest, highest and mean height of the samples that are not holes. */
export function measureHeightfield(hf: Heightfield): HeightfieldStats {
  const results = call("field_measure", fieldArgs(hf));
  const [min = null, max = null, mean = null] = results.vector().filter(Number.isFinite);
  return { min, max, mean, holes: results.number() };
}
