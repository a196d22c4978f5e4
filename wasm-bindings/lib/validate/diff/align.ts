/** Lays one terrain over another. */
import type { Overlay } from "../../../glue/check/diff.js";
import { idsOf } from "../../../glue/crs/read.js";
import type { Pair } from "../../../glue/pyramid/geography.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Geo, Heightfield } from "../../../glue/runtime/types.js";
import { projectionOf, type Projection } from "../../source/projection.js";
import type { TerrainDiff } from "./types.js";

/** Between two systems, a control point lies at every so many samples, up to a limit. */
const [SAMPLES_A_CELL, MOST_CELLS] = [16, 192];

/** A terrain's samples and its place, without its heights. */
export type Grid = Pick<Heightfield, "resolution" | "resolutionZ" | "size" | "sizeZ" | "geo" | "origin">;

/** A grid, and whether its size is stated or only guessed. */
export interface Sized {
  terrain: Grid;
  hasSize: boolean;
}

export const resolutionOf = ({ resolution, resolutionZ = resolution }: Grid): Pair => [
  resolution,
  resolutionZ,
];
export const sizeOf = ({ size, sizeZ = size }: Grid): Pair => [size, sizeZ];
export const originOf = ({ origin, size, sizeZ = size }: Grid): Pair => origin ?? [-size / 2, -sizeZ / 2];

/** Within what text and float32 keep. */
export const agree = (one: readonly number[], other: readonly number[]): boolean =>
  one.every((value, i) => Math.abs(value - (other[i] ?? NaN)) <= 1e-6 * Math.abs(value));

/** From shares of one terrain's footprint to shares of another's. */
export type Mapping = (share: Pair) => Pair;

/** How one terrain lies on another. */
export interface Laying {
  mapping: Mapping;
  /** The cells along a control grid that follows the mapping over so many samples. */
  cellsFor: (samples: number) => number;
}

export const evenly = (mapping: Mapping): Laying => ({ mapping, cellsFor: () => 1 });

/** A footprint in the units of its system: its first sample, and the way to its last. */
export type Footprint = [corner: Pair, span: Pair];

export const pointIn = ([[x, z], [width, depth]]: Footprint, [u, v]: Pair): Pair => [
  x + u * width,
  z + v * depth,
];
export const shareOf = ([[x, z], [width, depth]]: Footprint, point: Pair): Pair => [
  (point[0] - x) / width,
  (point[1] - z) / depth,
];

export const worldFootprint = (field: Grid): Footprint => [originOf(field), sizeOf(field)];

export function geoFootprint({ bounds: [west, south, east, north] }: Geo): Footprint {
  // As in GeoJSON, such bounds cross the antimeridian.
  return [
    [west, north],
    [east < west ? east + 360 - west : east - west, south - north],
  ];
}

export function overlayOf(mapping: Mapping, onto: Grid, cells = 1): Overlay {
  const samples: Footprint = [[0, 0], resolutionOf(onto).map((count) => count - 1) as Pair];
  const places = new Float64Array(2 * (cells + 1) ** 2);
  for (let i = 0; 2 * i < places.length; i++)
    places.set(
      pointIn(samples, mapping([(i % (cells + 1)) / cells, Math.floor(i / (cells + 1)) / cells])),
      2 * i,
    );
  return places;
}

async function projectionFor(geo: Geo): Promise<Projection> {
  try {
    return await projectionOf(geo.crs, pointIn(geoFootprint(geo), [0.5, 0.5]));
  } catch (error) {
    if (!(error instanceof TerraneError)) throw error;
    const advice = "To stretch one terrain over the other instead, set {align} to samples.";
    throw new TerraneError(error.code, error.reason ?? error.message, { advice, cause: error });
  }
}

async function geoLaying(from: Grid & { geo: Geo }, onto: Grid & { geo: Geo }): Promise<Laying> {
  const [own, other] = [geoFootprint(from.geo), geoFootprint(onto.geo)];
  const isNear = Math.abs(own[0][0] - other[0][0]) < 180;
  // Longitudes that are further apart may be the same meridians.
  const [system, otherSystem] = [from, onto].map(({ geo }) => idsOf(geo.crs)?.[0] ?? geo.crs);
  if (system === otherSystem && (isNear || system !== 4326))
    return evenly((share) => shareOf(other, pointIn(own, share)));
  const [source, target] = [await projectionFor(from.geo), await projectionFor(onto.geo)];
  const [middle] = target.toMap(...pointIn(other, [0.5, 0.5]));
  const turns = Math.round(source.toMap(...pointIn(own, [0.5, 0.5]))[0] - middle);
  const mapping: Mapping = (share) => {
    const [u, v] = source.toMap(...pointIn(own, share));
    return shareOf(other, target.fromMap(u - (source.isEndless ? turns : Math.round(u - middle)), v));
  };
  return { mapping, cellsFor: (samples) => Math.min(Math.ceil(samples / SAMPLES_A_CELL) + 8, MOST_CELLS) };
}

export function alignmentOf(a: Sized, b: Sized): TerrainDiff["alignment"] {
  const [one, other] = [a.terrain, b.terrain];
  if (one.geo && other.geo) return "geo";
  if (!a.hasSize || !b.hasSize) return "samples";
  if (one.origin && other.origin && String(one.origin) !== String(other.origin)) return "world";
  // A terrain that was only given another size, or only resampled, is still the same ground.
  return agree(resolutionOf(one), resolutionOf(other)) || agree(sizeOf(one), sizeOf(other))
    ? "samples"
    : "world";
}

export async function layingOf(alignment: TerrainDiff["alignment"], from: Grid, onto: Grid): Promise<Laying> {
  if (alignment === "geo" && from.geo && onto.geo)
    return geoLaying({ ...from, geo: from.geo }, { ...onto, geo: onto.geo });
  if (alignment === "samples") return evenly((share) => share);
  return evenly((share) => shareOf(worldFootprint(onto), pointIn(worldFootprint(from), share)));
}

/** Where the samples of `from` lie among those of `onto`. */
export const overlay = ({ mapping, cellsFor }: Laying, from: Grid, onto: Grid): Overlay =>
  overlayOf(mapping, onto, cellsFor(Math.max(...resolutionOf(from))));
