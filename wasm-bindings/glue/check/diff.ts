/** Compares two terrains, and reads one at the samples of another. See terrane/diff.h. */
import type { PackedInstances, TerrainAsset } from "../asset/types.js";
import { assetArgs, instancesArgs } from "../asset/values.js";
import { TRN_ASPECTS } from "../generated/lists.js";
import type { ReliefImage } from "../image/preview.js";
import type { Results } from "../runtime/call.js";
import type { Argument } from "../runtime/host.js";
import type { Heightfield, Rect } from "../runtime/types.js";
import { fieldArgs, readRect } from "../runtime/values.js";
import { call } from "./module.js";

export type Aspect = (typeof TRN_ASPECTS)[number];
export type Terrain = Heightfield & Partial<TerrainAsset>;

/** A square control grid over one grid, row by row: each point's x and z in the samples of another. */
export type Overlay = Float64Array;

const overlayArgs = (places: Overlay): Argument[] => [Math.sqrt(places.length / 2), places];

/** Metres, and NaN where the field has none. */
export const drape = (
  field: Heightfield,
  resolution: readonly [number, number],
  overlay: Overlay,
): Float32Array => call("drape", [...fieldArgs(field), ...resolution, ...overlayArgs(overlay)]).array();

/** As `trn_region`. */
export interface Region {
  rect: Rect;
  count: number;
  added: number;
  removed: number;
  least: number;
  most: number;
  sample: [x: number, z: number];
}

/** As `trn_comparison`. */
export interface Comparison {
  base: Terrain;
  other: Terrain;
  isBaseSecond: boolean;
  toOther: Overlay;
  toBase: Overlay;
  tolerance: number;
  biomes: Uint16Array | null;
  layers: [base: PackedInstances | undefined, other: PackedInstances | undefined][];
  picture: { size: [number, number]; relief: ReliefImage } | undefined;
}

/** As `trn_difference`. */
export interface Difference {
  samples: [compared: number, onlyBase: number, onlyOther: number];
  heights: Record<"least" | "most" | "mean" | "rms" | "cut" | "fill", number>;
  changes: { aspect: Aspect; regionCount: number; all: Region; regions: Region[] }[];
  layers: [added: number, removed: number, changed: number][];
  picture: Uint8Array<ArrayBuffer> | null;
}

const NO_INSTANCES = { count: 0, pos: new Uint16Array(), attr: new Uint8Array() };

function readRegion(results: Results): Region {
  const [rect, [count, added, removed], [least, most]] = [
    readRect(results),
    results.vector(),
    results.pair(),
  ];
  return { rect, count, added, removed, least, most, sample: results.pair() };
}

const terrainArgs = (terrain: Terrain): Argument[] =>
  assetArgs({ ...terrain, layers: [] }, [Uint8Array], instancesArgs);

function pictureArgs(picture: Comparison["picture"]): Argument[] {
  const { width = 0, height = 0, pixels } = picture?.relief ?? {};
  return [...(picture?.size ?? [0, 0]), width, height, pixels ? new Uint8Array(pixels.buffer) : null];
}

const contentsArgs = (biomes: Comparison["biomes"], layers: Comparison["layers"]): Argument[] => [
  biomes,
  layers.length,
  ...layers.flat().flatMap((layer) => instancesArgs(layer ?? NO_INSTANCES, "layer")),
];

function readDifference(results: Results, layers: Comparison["layers"]): Difference {
  const [samples, [least, most, mean], [rms, cut, fill]] = [
    results.vector(),
    results.vector(),
    results.vector(),
  ];
  return {
    samples,
    heights: { least, most, mean, rms, cut, fill },
    changes: TRN_ASPECTS.map((aspect) => ({
      aspect,
      regionCount: results.number(),
      all: readRegion(results),
      regions: results.list(readRegion),
    })),
    picture: results.array(),
    layers: layers.map(() => results.vector()),
  };
}

export function compare({ base, other, layers, picture, ...rest }: Comparison): Difference {
  const results = call("diff", [
    ...[base, other].flatMap(terrainArgs),
    rest.isBaseSecond,
    ...overlayArgs(rest.toOther),
    ...overlayArgs(rest.toBase),
    rest.tolerance,
    ...contentsArgs(rest.biomes, layers),
    ...pictureArgs(picture),
  ]);
  return readDifference(results, layers);
}

/** What is the same for all the windows of a comparison. */
export interface Whole extends Pick<Comparison, "picture"> {
  resolution: [number, number];
}

/** As `trn_diff_window`. */
export interface Window
  extends
    Pick<Comparison, "base" | "other" | "isBaseSecond" | "toOther" | "tolerance">,
    Partial<Pick<Comparison, "biomes" | "layers">> {
  corner: [x: number, z: number];
  rounding: number;
}

/** @returns The tally for the next window, and what differs in this one's layers. */
export function addWindow(
  { resolution, picture }: Whole,
  tally: Uint8Array | null,
  window: Window,
): { tally: Uint8Array; layers: Difference["layers"] } {
  const {
    base,
    other,
    isBaseSecond,
    toOther,
    tolerance,
    corner,
    rounding,
    biomes = null,
    layers = [],
  } = window;
  const results = call("diff_add_window", [
    ...[base, other].flatMap(terrainArgs),
    ...[isBaseSecond, ...overlayArgs(toOther), tolerance, ...(picture?.size ?? [0, 0])],
    ...[...resolution, ...corner, rounding, tally],
    ...contentsArgs(biomes, layers),
  ]);
  return { tally: results.array(), layers: layers.map(() => results.vector()) };
}

export const finishWindows = ({ resolution, picture }: Whole, tally: Uint8Array | null): Difference =>
  readDifference(call("diff_finish", [...pictureArgs(picture), ...resolution, tally]), []);

export const countBeyond = (field: Heightfield, overlay: Overlay, resolution: [number, number]): number =>
  call("diff_count_beyond", [...fieldArgs(field), ...overlayArgs(overlay), ...resolution]).number();
