/** A world as it lies in memory. See terrane/world.h, and docs/reference/world-format.md for its files. */
import type { TerrainAsset } from "../asset/types.js";
import type { Geo, Rect } from "../runtime/types.js";

type Pair = [x: number, z: number];

/** Level 0 is the leaves. A tile's first sample is the world's sample `(x, z) * tileCells * 2 ** level`. */
export interface TileAddress {
  level: number;
  x: number;
  z: number;
}

/** What is fixed when a world is written. */
export interface WorldGrid {
  /** Cells along a tile's side: a power of two from 16 to 256. A tile has one sample more. */
  tileCells: number;
  /** The cells of the terrain that the world was made from, which starts at sample (0, 0). */
  cells: Pair;
  /** Their metres, so samples lie `size / cells` apart. */
  size: Pair;
  /** The world position of sample (0, 0). */
  origin: Pair;
  /** False if the terrain stated none. `origin` is then `-size / 2`. */
  hasOrigin: boolean;
  chunkRes: number;
  /** Of the samples from (0, 0) to `cells`. */
  geo?: Geo;
  /** The home range: `y = base + h * height` for a normalised height h. */
  base: number;
  height: number;
  /** A height or a water level is the float32 nearest to `code / steps`, for a whole code from `lowest` to `highest`. */
  steps: number;
  lowest: number;
  highest: number;
  /** What the files add to each code. */
  bias: number;
  /** An instance's x or z is `origin + code / (65535 * fineness) * size`, for any whole code. */
  fineness: Pair;
}

/** What a parent, or the manifest, knows of a tile without loading it. */
export interface TileSummary {
  /** The box round the ground in its leaves, in the world's samples. */
  rect: Rect;
  /** The codes of the lowest and the highest ground in its leaves. `min > max` if they have only holes. */
  min: number;
  max: number;
  /** `errors[0]` is the most codes by which its triangles miss a sample of its leaves. `errors[k]` is that of its kth ancestor's. */
  errors: number[];
  /** `errors[1]` of each of its quarters alone. */
  quarterErrors: number[];
  /** Whether a leaf has holes or ends early, so that a coarse level's outline may be off by one of its cells. */
  hasHoles: boolean;
  /** In all of its leaves. */
  instances: number;
}

export interface TileEntry extends TileSummary {
  /** Of its file: 16 hexadecimal digits. */
  hash: string;
}

/** North-west, north-east, south-west and south-east: `(x & 1) + 2 * (z & 1)`. */
export type Quarters<T> = (T | null)[];

/** One layer's instances on a tile. A parent has a lasting sample of its children's. A file sorts them by order, z, x, attr and y. */
export interface TileInstances {
  /** The layer's id. One that the world does not list is kept, and ignored. */
  layer: number;
  /** An instance's place in the layer that it came from, or 0xffffffff. */
  order: Uint32Array;
  /** Three whole codes an instance, counted from the world's sample (0, 0) in x and z, and like heights in y. */
  pos: Float64Array;
  /** `ATTR_STRIDE` an instance. */
  attr: Uint8Array;
  /** In a parent, the child that each is from. */
  quarters: Uint8Array | null;
}

/** As in an asset. A map that is null is blank: 0, but 128 for colours, -1 for water and 0, 1, 2, 3 for `weightLayers`. */
export interface WorldMaps {
  /** Normalised to the home range, so below 0 or above 1 in the headroom. */
  heights: Float32Array;
  holes: Uint8Array | null;
  colors: Uint8Array | null;
  biome: Uint8Array | null;
  /** Exactly -1 where dry. Any other negative level is that of water in the headroom. */
  water: Float32Array | null;
  weights: Uint8Array | null;
  weightLayers: Uint8Array | null;
}

export type WorldMapName = keyof WorldMaps;

/** A decoded tile. Each map has `(tileCells + 1) ** 2` samples, and those that are not in the world are holes. */
export interface WorldTile extends TileAddress, WorldMaps {
  /** Those of its own samples that are in the world. Only a leaf's can be less than all. */
  rect: Rect;
  /** In the order of their layers' ids. */
  layers: TileInstances[];
  /** Of a parent: which children reach each sample of the lines between them. */
  seams: Uint8Array | null;
}

export interface LayerIdentities {
  /** One for each layer, by which tiles name it. */
  layerIds: number[];
  /** How many have ever been removed. It goes into a new layer's id, so that a removed one's instances never come back. */
  removedLayers: number;
}

/** What all tiles have in common. The layers have no instances. */
export type WorldShared = Pick<
  TerrainAsset,
  "biomeNames" | "seaLevel" | "layers" | "surface" | "soil" | "instanceMoves" | "extraSections"
> &
  LayerIdentities;

/** What has changed in a tile. */
export interface TileChange {
  /** Of its own samples. */
  rect: Rect;
  maps: WorldMapName[];
  instances: boolean;
}

export interface WorldManifest extends LayerIdentities, Pick<TerrainAsset, "instanceMoves"> {
  grid: WorldGrid;
  /** A hash of the world as it was first written, which saves keep. */
  id: string;
  /** The maps that the world has even where they are blank. */
  maps: WorldMapName[];
  /** The hash of the file that holds the rest of the `WorldShared`. */
  shared: string;
  /** The level of the roots. */
  top: number;
  /** The tiles (-1, -1), (0, -1), (-1, 0) and (0, 0) of that level. */
  roots: Quarters<TileEntry>;
}
