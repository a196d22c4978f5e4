/** The flags of `terrane tile` that make a pyramid. */
import { availableParallelism } from "node:os";
import type { MapTilerOptions } from "terrane";
import { UsageError, type Arguments, type Flag } from "./command.js";
import { printNote } from "./output.js";

const ENCODINGS = ["terrain-rgb", "terrarium"] as const;
const TILE_FORMATS = ["png", "webp", "quantized-mesh"] as const;
const COARSE_SHEETS = ["shallow", "deep"] as const;
const MOST_WORKERS = 64;

export const BASE_URL_FLAG: Flag = {
  value: "URL",
  help: "where the folder OUT will be published, for the absolute template in its TileJSON",
};

export const PYRAMID_FLAGS: Record<string, Flag> = {
  encoding: {
    value: ENCODINGS.join("|"),
    help: "write a pyramid, as the flags from here to --shard do, and an OUT that ends in .pmtiles",
  },
  "tile-format": {
    value: TILE_FORMATS.join("|"),
    help: "the tiles' files; WebP is lossless, and meshes are for Cesium (default: png)",
  },
  precision: {
    value: "M|auto",
    help: "round heights to steps of M metres, or of a size that suits each zoom",
  },
  "height-offset": {
    value: "M",
    help: "quantized-mesh: metres to add to every height, to reach the ellipsoid's",
  },
  "max-error": {
    value: "M",
    help: "quantized-mesh: the deepest zoom's error (default: a sixteenth of a cell)",
  },
  bounds: { value: "W,S,E,N", help: "where IN's outermost samples lie: degrees, or the units of --crs" },
  center: { value: "LON,LAT", help: "put IN's middle there, at its true size" },
  "tile-size": {
    value: "N",
    help: "pixels along a tile's side (default: 512, that of a pyramid as IN, or 128 for meshes)",
  },
  "min-zoom": { value: "Z", help: "the first zoom (default: 0)" },
  "max-zoom": { value: "Z", help: "the last zoom (default: the first that keeps all detail)" },
  "coarse-sheets": {
    value: COARSE_SHEETS.join("|"),
    help: "whether coarser sheets go to the last zoom too (default: deep; shallow for quantized-mesh)",
  },
  attribution: { value: "HTML", help: "the credit that a map shows (default: that of a pyramid as IN)" },
  "base-url": BASE_URL_FLAG,
  shard: { value: "I/N", help: "make only the Ith of N shards, in the folder OUT, for terrane merge" },
};

export const isArchive = (path: string): boolean => /\.pmtiles$/i.test(path);

export function wantsPyramid(args: Arguments): boolean {
  return isArchive(args.operands.at(-1) ?? "") || Object.keys(PYRAMID_FLAGS).some((name) => args.has(name));
}

/** The library's option `workers`: from --jobs, or else one for each core. */
export function workersOf(args: Arguments): number {
  const cores = Math.min(availableParallelism(), MOST_WORKERS);
  return args.has("jobs") || cores === 1 ? args.workers() : cores;
}

export function shardOf(args: Arguments): [index: number, count: number] | undefined {
  const text = args.text("shard");
  if (text === undefined) return undefined;
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count)
    throw new UsageError(`--shard must be I/N with I from 1 to N, as in 1/8, but is "${text}".`);
  if (args.has("base-url")) throw new UsageError("--base-url is not for a shard. Give it to terrane merge.");
  return [index, count];
}

export function settingsOf(args: Arguments): MapTilerOptions {
  const needless = ["tile-resolution", "fit", "collision"].find((name) => args.has(name));
  if (needless) throw new UsageError(`--${needless} is for a descriptor's tiles, and not for a pyramid.`);
  return {
    encoding: args.choice("encoding", ENCODINGS),
    tileFormat: args.choice("tile-format", TILE_FORMATS),
    precision: args.text("precision") === "auto" ? "auto" : args.number("precision"),
    heightOffset: args.number("height-offset"),
    maxError: args.number("max-error"),
    bounds: args.numbers("bounds", "W,S,E,N") as MapTilerOptions["bounds"],
    center: args.numbers("center", "LON,LAT") as MapTilerOptions["center"],
    crs: args.text("crs"),
    tileSize: args.number("tile-size"),
    minZoom: args.number("min-zoom"),
    maxZoom: args.number("max-zoom"),
    coarseSheets: args.choice("coarse-sheets", COARSE_SHEETS),
    fill: args.number("fill"),
    name: args.text("name"),
    attribution: args.text("attribution"),
    workers: workersOf(args),
    onNote: printNote,
  };
}
