/** The heights that map tiles are made from: those of sheets, a heightfield, a descriptor or a pyramid. */
import type { Drawn } from "../../glue/codecs/samples.js";
import type { Pair } from "../../glue/pyramid/geography.js";
import type { MapTile } from "../../glue/pyramid/types.js";
import type { Reading } from "../open/sheet/types.js";
import type { Pool } from "../workers/pool.js";
import type { Box, Placement, Placing, TerrainExtent } from "./placement.js";
import type { OpenSourceOptions } from "./types.js";
import type { Canvas } from "./warps.js";

export type { Box, Canvas, Drawn, Reading };

/** Those of a map tiler's options that say what its heights are. */
export interface HeightOptions extends Placing, OpenSourceOptions {
  fill?: number;
  maxChunks?: number;
}

/** What a pyramid hands on to the one that is made from it, unless the options say otherwise. */
export interface Inherited {
  name?: string;
  attribution?: string;
  tileSize?: number;
  /** The metres to which the heights were rounded that the map tiles of a zoom are drawn from. */
  stepUnder?: (z: number, size: number) => number | undefined;
}

/** A sheet, or all of a terrain that has none. Its boxes are on the map's square, whose edges stand for the poles. */
export interface Footprint {
  /** Its path, or its URL without password or query. Empty for a terrain in memory. */
  name: string;
  /** Changes when its file does. Undefined where that cannot be told, as of a descriptor or a pyramid. */
  version: string | undefined;
  /** The same on every machine. Changes with the extent of the grid that the sheet is part of, on which the last bits of a height depend. */
  layout: string;
  /**
   * What else the last bits of such a canvas depend on, the same on every machine. Only for pixels that are much larger than the
   * sheet's cells does it change with the extent of the grid that the sheet is part of.
   */
  layoutFor(canvas: Canvas): string;
  /** The length of its file, or 0. */
  bytes: number;
  /** From its first samples to its last. */
  ground: Box;
  /** Holds all that it can change, by voids and by blending too, but for the three pixels that a filter reaches. */
  box: Box;
  /** Holds its ground and the blend round that. */
  blended: Box;
  /** That of its grid. */
  placement: Placement;
}

/** Its extent and its placement are those of its finest grid. */
export interface HeightSource extends TerrainExtent {
  readonly placement: Placement;
  /** Round all of its ground. */
  readonly box: Box;
  /** In the order in which they win. A canvas depends only on those whose boxes it touches. */
  readonly footprints: readonly Footprint[];
  /** The world x and z of its first sample. */
  readonly origin: Pair;
  /** The lowest and the highest metres, where they are known. */
  readonly range: number[];
  /** Workers that it has started, and will stop. */
  readonly pool?: Pool;
  /** The most cells that a map tile may span. */
  readonly widestTile: number;
  readonly inherited?: Inherited;
  /**
   * The same canvas always gives the same bits, in arrays that are the caller's. Enclosed voids are spanned unless there is a
   * fill. Undefined if no ground comes near the canvas, as in a sea of no data.
   */
  draw(canvas: Canvas, reading: Reading): Promise<Drawn | undefined>;
  /** Where the terrain may be sparse: stored tiles, of any one zoom, that hold all that it has for the map tiles of a zoom. */
  tilesUnder?(z: number, size: number): MapTile[] | undefined;
  /** Forgets what it has made of the heights. Returns whether a change stays within its own rect. */
  refresh(): boolean;
  dispose(): void;
}
