import type { CheckCode } from "../../glue/generated/checks.js";
import type { Bytes, Heightfield, Issue, Problem } from "../../glue/runtime/types.js";
import type { FoundTerrain } from "../open/found.js";
import type { TileSourceOptions } from "../open/supply.js";
import type { DiffInput, DiffOptions } from "./diff/types.js";

/** A URL or a pyramid's URL template; in Node, the path of a file or a folder; a file's bytes; or what `findTerrain` gave. A file may be a zip. */
export type ValidateInput = string | URL | Bytes | FoundTerrain;

/** One thing that the validator found. */
export interface Finding extends Issue, Problem {
  code: CheckCode;
  /** A URL, or a path from the working directory with `/` between folders. */
  file?: string;
  /** In a pyramid, its x and y in the XYZ scheme. In a world, its place in its level. */
  tile?: [x: number, z: number];
  /** Of a pyramid's tile. */
  zoom?: number;
  /** Of a world's tile. The leaves are level 0. */
  level?: number;
  /** Of the tile or the file. */
  sample?: [x: number, z: number];
  /** In world metres. A terrain with no origin is centred on 0. */
  position?: [x: number, z: number];
  /** How many findings are folded into this one. Only where it stands for others. */
  count?: number;
}

/** What `validate` found. */
export interface Validation {
  /** Whether there is no error. */
  valid: boolean;
  /** Of all findings, listed or not. */
  counts: Record<Issue["severity"], number>;
  issues: Finding[];
}

/** A descriptor with its tiles, or any other file, once it has been checked. */
export interface CheckedTerrain {
  file: string | undefined;
  /** How many of its tiles were read. */
  tiles: number;
  /** Before `maxIssues` cuts the list. */
  issues: Finding[];
  /** With the option `overview`, if it has heights: at least a coarse copy of them, in the space of `position`. */
  overview?: Heightfield & { origin: [x: number, z: number] };
}

/** Options of `validate`. */
export interface ValidateOptions extends TileSourceOptions {
  /** Codes that are neither listed nor counted. */
  ignore?: readonly CheckCode[];
  /** The most findings that are listed. Errors go first. Default: 1000. */
  maxIssues?: number;
  /** The most findings of one code that a terrain lists before it folds the rest into one. Default: 20. */
  maxRepeats?: number;
  /** Missing tiles are only counted, as in a sparse world. */
  allowMissing?: boolean;
  /** A local descriptor may name files outside its own folder. */
  allowOutside?: boolean;
  /** A local descriptor may name tiles on the network. */
  allowNetwork?: boolean;
  /** The lowest and the highest metres that any height may have. They replace the Earth's own limits. */
  expectRange?: readonly [min: number, max: number];
  /** A pyramid must have every tile within its stated bounds and zooms, and any other terrain may have no hole. */
  requireCoverage?: boolean;
  /** The terrain that the inputs were made from, whose heights theirs are compared with. It is read with the option `heightmap`. */
  against?: DiffInput;
  /** Metres by which a height may differ from that terrain's, besides its own rounding. Default: 0. */
  tolerance?: number;
  /** Globs of the files in a folder that are checked as heightmaps. */
  include?: readonly string[];
  /** Globs of the paths in a folder that are skipped. */
  exclude?: readonly string[];
  /** Does only this share of the work. The index is from 1. */
  shard?: readonly [index: number, count: number];
  /** What is known about heightmaps, as `readHeightmap` and `readGeoTiff` take it. */
  heightmap?: DiffOptions["heightmap"];
  /** What is known about pyramids. The zooms and the bounds choose the tiles that are checked. */
  pyramid?: DiffOptions["pyramid"];
  onTerrain?: (terrain: CheckedTerrain) => void;
  /** Gives `onTerrain` the heights to draw a map from. */
  overview?: boolean;
}
