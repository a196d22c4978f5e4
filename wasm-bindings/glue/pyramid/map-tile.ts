/** A pyramid's tiles in the core's memory, and the heights at points on them. See terrane/pyramid.h. */
import { importArgs, type ReadHeightmapOptions } from "../image/options.js";
import type { Job } from "../runtime/call.js";
import type { Heightfield } from "../runtime/types.js";
import { fieldArgs, readField } from "../runtime/values.js";
import { call } from "./module.js";
import type { MapTile } from "./types.js";

export function decodeMapTileJob(
  file: Uint8Array,
  options: Pick<ReadHeightmapOptions, "format" | "min" | "max" | "nodata" | "rgbBase" | "rgbInterval">,
): Job<Heightfield> {
  const args = [...importArgs({ ...options, size: 1 }), file];
  return { name: "heightmap_read", args, spent: [file], read: readField };
}

/** What is known of a tile besides its heights. */
export interface TileShape {
  /** Samples along its side. */
  readonly side: number;
  /** Steps between samples across its square. */
  readonly cells: number;
  /** Its lowest and highest metres. */
  readonly low: number;
  readonly high: number;
}

/** A tile and the eight round it, row by row. All but the middle one may be absent. */
export type TileBlock = readonly (MapTileSamples | undefined)[];

/** A copy of a tile's heights. Its owner frees it. */
export class MapTileSamples {
  readonly shape: TileShape;
  readonly #pointer: number;

  constructor(field: Heightfield) {
    const { resolution: side, base: low = 0, height } = field;
    const [pointer, cells] = call("map_tile_create", fieldArgs(field)).pair();
    this.#pointer = pointer;
    this.shape = { side, cells, low, high: low + height };
  }

  static blockArgs(block: TileBlock): number[] {
    return block.map((tile) => (tile ? tile.#pointer : 0));
  }

  free(): void {
    call("map_tile_destroy", [this.#pointer]);
  }
}

/** Points that follow each other in one tile. */
export interface PointRun {
  address: MapTile;
  first: number;
  count: number;
}

/** @param degrees A longitude and a latitude for each point. */
export function runAt(degrees: Float64Array, first: number, zoom: number): PointRun {
  const [count, x, y] = call("map_run", [degrees, first, 2 ** zoom]).vector();
  return { address: { z: zoom, x, y }, first, count };
}

/**
 * Sets a run's `heights`, and returns a bit for each tile that the block lacked.
 * @param middle The block's middle tile: that of the run, or an ancestor.
 */
export function readRun(
  block: TileBlock,
  middle: MapTile,
  degrees: Float64Array,
  { first, count }: PointRun,
  heights: Float64Array,
): number {
  const tile = [2 ** middle.z, middle.x, middle.y];
  const args = [...MapTileSamples.blockArgs(block), ...tile, degrees, first, count, heights];
  return call("map_heights", args).number();
}
