/** All that differs between the formats of a pyramid's tiles. */
import type { MapTile } from "../../glue/pyramid/types.js";
import type { Box, Canvas, Drawn } from "../source/heights.js";
import type { Pool } from "../workers/pool.js";
import type { DemTileJson, MapTilerOptions } from "./types.js";

/** All that a format is made from. It is plain JSON, because shares are joined without the terrain. */
export interface FormatSettings {
  tileFormat: NonNullable<MapTilerOptions["tileFormat"]>;
  /** Tiles may depend on its `tileSize`, `encoding` and zooms, and only the index on the rest. */
  tileJson: DemTileJson;
  /** The metres to which it rounds heights, for each zoom from 0. */
  precision?: number[];
  /** Metres where there is no ground. */
  fill: number;
  /** Metres that are added to every height of a quantized mesh. */
  heightOffset?: number;
  /** The bound of its deepest zoom, in metres. */
  maxError?: number;
}

/** What is wanted of a tile, and where to make it. */
export interface Order {
  tile: MapTile;
  /** False if an earlier run has made the file, or the tile lies below the lowest zoom. */
  wantsFile: boolean;
  /** False if no parent will be made from it. */
  wantsPart: boolean;
  /** For a tile that is asked for by name: it is made even if it has no ground. */
  mayBeEmpty?: boolean;
  pool: Pool;
  signal: AbortSignal;
}

/** Each is there if it was wanted. */
export interface Made {
  file?: Uint8Array<ArrayBuffer>;
  /** What the tile's parent needs of it, unrounded. It is stored as it is, and only the format reads it. */
  part?: Uint8Array<ArrayBuffer>;
}

/** Rows of tiles count from the north, whatever their paths say. Zoom z has 2^z rows, and `roots` times as many columns. */
export interface TileFormat {
  /** Tiles at zoom 0, from west to east. */
  readonly roots: 1 | 2;
  /** Whether `parent` is asked for every root, even one with no ground under it. */
  readonly needsRoots: boolean;
  /** The share of its side by which a drawn tile reads beyond its edges. */
  readonly reach: number;
  /**
   * A box of Web Mercator's square, measured in root tiles from the north-west corner of the first.
   * @param zoom That at which the ground in it is drawn.
   */
  place(box: Box, zoom: number): Box;
  /** A tile that is drawn from the terrain. Undefined if it has no ground, and so is left out. */
  leaf(order: Order, draw: (canvas: Canvas) => Promise<Drawn | undefined>): Promise<Made | undefined>;
  /** A tile that is made from its four children's parts, row by row. They may be moved to a worker. */
  parent(order: Order, parts: Made["part"][]): Promise<Made | undefined>;
  /** In a folder, with `/` between names. */
  pathOf(tile: MapTile): string;
  /** The file that names a folder's tiles. */
  readonly indexName: "tiles.json" | "layer.json";
  /**
   * Its content.
   * @param prefix What stands before each tile's path.
   * @param tiles Those that were made: zoom by zoom, and within each root along a Hilbert curve. There may be millions.
   */
  index(prefix: string, tiles: AsyncIterable<MapTile>): Promise<object>;
}
