import type { TerrainAsset } from "../../../glue/asset/types.js";
import type { Heightfield, Rect } from "../../../glue/runtime/types.js";
import type { TerrainLocation } from "../../open/find.js";
import type { FoundTerrain } from "../../open/found.js";
import type { PyramidOptions } from "../../open/pyramid/types.js";
import type { ReadHeightmapOptions } from "../../../glue/image/options.js";
import type { TileSourceOptions } from "../../open/supply.js";
import type { TerrainSource } from "../../source/source.js";

/** A terrain, a source, or anything that `readTerrain` or `openSource` reads. */
export type DiffInput = Heightfield | TerrainAsset | TerrainLocation | FoundTerrain | TerrainSource;

/** Options of `diffTerrains`. */
export interface DiffOptions extends TileSourceOptions {
  /** Metres by which heights, water and the heights of instances may differ. Default: 0. */
  tolerance?: number;
  /** `"samples"` stretches one terrain over the other, wherever they say that they lie. Default: `"place"`. */
  align?: "place" | "samples";
  /** Asks for a map of the differences, with so many pixels along its longer side. `true` is 1024. */
  picture?: boolean | number;
  /** What is known about either input that is a heightmap. */
  heightmap?: Omit<ReadHeightmapOptions, "onNote"> & {
    band?: number;
    overlap?: number;
    scheme?: "xyz" | "tms";
  };
  /** What is known about either input that is a pyramid, and the part of it to read. */
  pyramid?: Omit<PyramidOptions, keyof TileSourceOptions | "nodata" | "maxConcurrentLoads">;
}

/** Changes that lie near each other, or all the changes of one kind. */
export interface DiffRegion {
  /** Samples, or instances. */
  count: number;
  /** Of holes, water and instances: how many of those only B has. */
  added: number;
  /** How many of those only A has. */
  removed: number;
  /** Of heights and water levels: the greatest fall from A to B, in metres. It is 0 or less. */
  least: number;
  /** The greatest rise. It is 0 or more. */
  most: number;
  /** The samples that hold them. */
  rect: Rect;
  /** Where the change is greatest, or else one place of it. */
  sample: [x: number, z: number];
  /** That sample in world metres. A terrain with no origin is centred on 0. */
  position: [x: number, z: number];
  /** That sample in the terrain's coordinate system, if it has one. */
  coordinates?: [east: number, north: number];
}

/** All the changes of one kind. */
export interface DiffChanges extends DiffRegion {
  /** How many regions they make. */
  regionCount: number;
  /** Up to 16 of those, from the one with the most changes down. */
  regions: DiffRegion[];
}

/** A value that has no place, and that differs. */
export interface DiffProperty {
  /** Such as `seaLevel` or `layers.pines.fade`. */
  name: string;
  /** Null where the terrain has none. Bulk data is described in words. */
  a: unknown;
  b: unknown;
  /** False for what only says how the terrain is stored, such as its range. */
  significant: boolean;
}

/** What `diffTerrains` found. Differences are B less A. */
export interface TerrainDiff {
  /** Whether nothing differs beyond the tolerance. */
  same: boolean;
  /** Metres. */
  tolerance: number;
  /** By what the two were laid over each other: their coordinate systems, their world metres, or their corner samples. */
  alignment: "geo" | "world" | "samples";
  /** Whose samples were compared, and name the places. It is the finer of the two. */
  grid: "a" | "b";
  /** How many have ground in both; and how many of each terrain's own lie beyond the other's edge. */
  samples: { compared: number; onlyA: number; onlyB: number };
  /** Over all the samples that were compared, whatever the tolerance: metres, and m³ of cut and fill. */
  heights: { least: number; most: number; mean: number; rms: number; cut: number; fill: number };
  /** Only the kinds that have any. */
  changes: Partial<
    Record<"heights" | "holes" | "water" | "colors" | "weights" | "biome" | "instances", DiffChanges>
  >;
  /** The layers whose instances differ. One that is `changed` stands at the same x and z. */
  layers: { name: string; added: number; removed: number; changed: number }[];
  /** What else differs. */
  properties: DiffProperty[];
  /** A PNG, with the option `picture`. */
  picture?: Uint8Array<ArrayBuffer>;
}
