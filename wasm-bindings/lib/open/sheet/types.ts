/** One raster of a source, of which any window can be read. */
import type { ReadHeightmapOptions } from "../../../glue/image/options.js";
import type { Geo, Rect } from "../../../glue/runtime/types.js";
import type { Pool } from "../../workers/pool.js";
import type { TileSourceOptions } from "../supply.js";

/** The samples along x and z. */
export interface Level {
  resolution: number;
  resolutionZ: number;
}

export interface Reading {
  pool: Pool;
  signal: AbortSignal;
}

/** It holds no samples and no open file. Its heights and its place are those that `readTerrain` gives for its file. */
export interface Sheet extends Readonly<Level> {
  /** Its path, or its URL without password or query. */
  readonly name: string;
  /** Changes when its file, a sidecar, or what a VRT says of it does. */
  readonly version: string;
  /** The length of its file. */
  readonly bytes: number;
  /** Metres from the first sample to the last. */
  readonly size: number;
  readonly sizeZ: number;
  /** Its bounds run from the first sample to the last. */
  readonly geo?: Geo;
  readonly origin?: [x: number, z: number];
  /** Where its samples are shares of a range, or it was read whole: the metres at both ends of that. */
  readonly range?: [min: number, max: number];
  /** Level 0 is the sheet itself, and the rest are ever smaller overviews. The pixels of each have the same outer edges. */
  readonly levels: readonly Level[];
  /** If it is stored by rows: the samples along one that are read together, however few are asked for. */
  readonly stripWidth?: number;
  /**
   * Metres, with NaN for no data, row by row from the north. The array is the caller's.
   * @param rect Within the level.
   */
  read(level: number, rect: Rect, reading: Reading): Promise<Float32Array>;
}

/** Each sheet takes those of the options that are for its format. */
export interface SheetOptions extends ReadHeightmapOptions, Pick<TileSourceOptions, "fetch" | "signal"> {
  band?: number;
  /** Called with each file that is opened, on disk or on a server. */
  onOpen?: (url: URL) => void;
  /** The most bytes of decoded samples that all the sheets keep together. Default: 128 MiB. */
  cacheBytes?: number;
}
