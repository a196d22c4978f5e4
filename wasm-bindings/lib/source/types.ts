import type { BuildOptions, ReadHeightmapOptions } from "../../glue/image/options.js";
import type { Geo, Rect } from "../../glue/runtime/types.js";
import type { PyramidOptions } from "../open/pyramid/types.js";
import type { TileSourceOptions } from "../open/supply.js";

/** Options of `openSource`. */
export interface OpenSourceOptions extends TileSourceOptions {
  /** Where the outermost samples lie of what has no place on Earth, such as a descriptor: west, south, east and north. */
  bounds?: Readonly<Geo["bounds"]>;
  /** The coordinate system of `bounds`. Default: degrees. */
  crs?: string;
  /** Instead of `bounds`: the longitude and the latitude of its middle. It keeps its size. */
  center?: Readonly<[longitude: number, latitude: number]>;
  /** What heightmaps do not state, as for `readHeightmap`. Each takes those that are for its format. */
  heightmap?: Omit<ReadHeightmapOptions, "onNote"> & BuildOptions & { band?: number };
  /** What a pyramid does not state, and the zooms and the bounds to read of it, as for `loadPyramid`. */
  pyramid?: Pick<
    PyramidOptions,
    | "encoding"
    | "rgbBase"
    | "rgbInterval"
    | "scheme"
    | "min"
    | "max"
    | "nodata"
    | "minZoom"
    | "maxZoom"
    | "bounds"
  >;
}

/** The grid of a source: that of its finest sheets, carried on as far as any others reach. */
export interface SourceInfo {
  /** Samples along x. */
  resolution: number;
  /** Samples along z. */
  resolutionZ: number;
  /** Metres from the first sample to the last along x. */
  size: number;
  /** Metres from the first sample to the last along z. */
  sizeZ: number;
  /** Where it lies on Earth. */
  geo?: Geo;
  /** The world position of sample (0, 0). */
  origin?: [x: number, z: number];
  /** Of one heightmap with no place on Earth: the metres of its lowest and highest codes, if it has codes or is read whole. */
  range?: [min: number, max: number];
  /** How many sheets it has. A descriptor, a pyramid or a world counts as one. */
  sheets: number;
}

/** Options of a source's `read`. */
export interface ReadSourceOptions {
  /** The samples to read. Default: all of them. */
  rect?: Rect;
  /** Takes every so many samples, from the rect's first on; or else from overviews, if the sheets have them. Default: 1. */
  step?: number;
  /** Aborts this read, with the code `aborted`. */
  signal?: AbortSignal;
}
