import type { TerrainLayerInput } from "../../glue/asset/types.js";
import type { Surface, SurfaceRules } from "../../glue/mesh/surface-types.js";
import type { GenerateOptions } from "../../glue/noise.js";
import type { TileSourceOptions } from "../open/supply.js";
import type { WorldStore } from "../open/world/types.js";
import type { WorldVegetation } from "./vegetation.js";

/**
 * A store; in Node, the path of a folder, or of an archive if it ends in `.pmtiles`; or a function that is given an archive in
 * pieces, as for `writePmtiles`.
 */
export type WorldDestination =
  string | URL | WorldStore | ((bytes: Uint8Array<ArrayBuffer>, offset: number) => unknown);

/** Options of a world's `save`. */
export interface SaveWorldOptions {
  /** Aborts it with the code `aborted`, and leaves the destination as it was. */
  signal?: AbortSignal;
  /** Called after each tile. */
  onProgress?: (done: number, total: number) => void;
}

/** A layer that `writeWorld` scatters: one instance at a random place in each square, where the ground is dry and suits it. */
export interface WorldScatter extends SurfaceRules, Omit<TerrainLayerInput, "instances"> {
  /** The side of the squares, in metres. Ground cover takes neither it nor the rules below. */
  spacing?: number;
  /** Metres. Default: no limit. */
  heightMin?: number;
  /** Metres. Default: no limit. */
  heightMax?: number;
  /** A slope is `1 - normal.y`. Default: 0. */
  slopeMin?: number;
  /** Default: 1. */
  slopeMax?: number;
  /** One scale, or the least and the greatest. Default: `[0.8, 1.2]`. */
  scale?: number | readonly [min: number, max: number];
  /** How much their brightness varies, from 0 to 1. Default: 0.15. */
  variation?: number;
  /** Default: 1. */
  seed?: number | string;
}

/** A generated world: the options of `generateHeightfield` with any `resolution`, or a landscape of `terrane/presets`. */
export type WorldRecipe =
  | GenerateOptions
  | {
      shape: GenerateOptions;
      hasSea: boolean;
      flat?: boolean;
      layers(above: (share: number) => number): Surface["layers"];
      vegetation?: WorldVegetation;
    };

/** Options of `writeWorld`. */
export interface WriteWorldOptions extends SaveWorldOptions, TileSourceOptions {
  /** The most metres between two heights. Default: an asset's or a recipe's `height / 65535`, and 2 to 16 mm for a source. */
  precision?: number;
  /** Cells along a tile's side: 64, 128 or 256. Default: 256. */
  tileCells?: number;
  /** The layers that cover the ground, in place of the terrain's own. */
  surface?: Pick<Surface, "layers">;
  /** The y of the sea in metres, in place of the terrain's own; null for no sea. */
  sea?: number | null;
  /** Layers to add. */
  scatter?: readonly WorldScatter[];
}
