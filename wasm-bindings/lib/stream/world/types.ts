import type { ChunkInstances } from "../../../glue/asset/bake.js";
import type { TerrainAsset, TerrainLayer } from "../../../glue/asset/types.js";
import type { Viewpoint } from "../../../glue/mesh/viewer.js";
import type { BuiltMesh, Heightfield, Rect } from "../../../glue/runtime/types.js";
import type { TileSourceOptions } from "../../open/supply.js";
import type { WorldStore } from "../../open/world/types.js";
import type { ResidentTile, StreamStats, TileFailure } from "../grid/types.js";

/** West, north, east and south, in world metres. */
export type WorldRect = readonly [x0: number, z0: number, x1: number, z1: number];

/** Options of `openWorld`. */
export interface WorldOptions extends TileSourceOptions {
  /** The most that tiles, meshes and unsaved changes may take. Detail is left out to keep to it. Default: 1 GiB. */
  maxResidentBytes?: number;
  /** Pixels by which the drawn ground may stray from the true one. Default: 3. */
  pixelError?: number;
  /** Takes the changes that are saved, so that the world itself is only read. In Node it may be a folder's path. */
  store?: WorldStore | string | URL;
}

/** A camera or a player, in world metres. Which way it looks does not count, so turning it loads nothing. */
export interface WorldViewer extends Omit<Viewpoint, "y"> {
  /** Up. Without it, the viewer is taken to be on the ground. */
  y?: number;
  /** Metres along x and z within which the world is held in full detail. Default: 128 samples. */
  radius?: number;
  /** False for a player whose view is not drawn here, as on a server. It gets only its `radius`. Default: true. */
  draws?: boolean;
}

/** Options of `World.load`. */
export interface WorldLoadOptions {
  /** Holds it until `unload`. Otherwise it may be let go, once there is a later load, to make room. Default: false. */
  keep?: boolean;
  /** Aborts the load, with the code `aborted`. */
  signal?: AbortSignal;
}

/** What all of a world's tiles have in common. The layers have no instances, and the surface has no weights. */
export interface WorldInfo extends Pick<
  TerrainAsset,
  "chunkRes" | "seaLevel" | "biomeNames" | "layers" | "surface"
> {
  /** The box round its tiles. */
  bounds: WorldRect;
  /** Where its sample (0, 0) lies. */
  origin: readonly [x: number, z: number];
  /** Metres between samples at full detail. */
  spacing: readonly [x: number, z: number];
  /** The range that `seaLevel` and all heights are normalised to. Edits may go beyond it. */
  base: number;
  height: number;
  /** Cells along a tile's side. */
  tileCells: number;
  /** Cells along a patch's side. */
  patchCells: number;
  /** How many levels of tiles it has. */
  levels: number;
  /** Whether it has `colors`, which tint the surface. */
  hasColors: boolean;
}

/** One layer's instances on a patch, relative to its `origin`. */
export interface PatchInstances extends ChunkInstances {
  layer: TerrainLayer;
  /** Of the layer, in `info.layers`. */
  index: number;
}

/** A square of ground that is drawn, with all that is on it. It stays the same object until it is evicted. */
export interface WorldPatch extends Pick<ResidentTile, "origin"> {
  /** 0 is full detail, and each level above has half as many samples along a metre. */
  readonly level: number;
  /** Its column and row among the patches of its level, which have `info.patchCells` cells a side, counted from the world's sample (0, 0). */
  readonly x: number;
  readonly z: number;
  /** With `uvs` from 0 to 1 across the patch, and `colors` and `weights` as an asset's chunk would have them. */
  readonly mesh: BuiltMesh;
  /** The samples of `mesh`, placed by its own `origin`. */
  readonly heightfield: Heightfield;
  /** The sea and the lakes, like `chunkWaterMesh`; null if it is dry. */
  readonly water: BuiltMesh | null;
  /** Of each layer that has any here, unless it is `instanced`. A coarse patch has a lasting sample of them. */
  readonly instances: readonly PatchInstances[];
}

/** A tile that is held in full detail, for a viewer's `radius` or a `load`. It is what a physics engine needs. */
export interface WorldLeaf {
  /** Its column and row, counted from the world's sample (0, 0). */
  readonly x: number;
  readonly z: number;
  /** Its ground, placed by its own `origin`, with holes beyond the world's edge. It follows edits; do not write to it. */
  readonly heightfield: Heightfield;
  /** As `chunkColliderMesh`: the proxies of the instances on one of the heightfield's chunks. */
  colliderMesh(cx: number, cz: number): BuiltMesh | null;
}

/** What an edit has done to a leaf. */
export interface LeafChange {
  readonly leaf: WorldLeaf;
  /** In the samples of its `heightfield`. */
  readonly rect: Rect;
  /** Whether heights or holes have changed, and whether instances have. */
  readonly ground: boolean;
  readonly instances: boolean;
}

/** A tile that could not be used. The level above it is drawn and answers in its place. */
export interface WorldFailure extends Pick<TileFailure, "x" | "z" | "error"> {
  readonly level: number;
  /** Its file is missing or damaged, or the world has been replaced; or the request and its retries failed. */
  readonly status: "invalid" | "unreachable";
}

/** What each event's listeners are given. */
export interface WorldEvents {
  /** The patch is to be drawn. */
  load: WorldPatch;
  /** The patch has gone; also sent for each when the world is disposed of. */
  evict: WorldPatch;
  /** The patch has a new mesh, water and instances, because of an edit or a neighbour. */
  mesh: WorldPatch;
  /** With `keepsMaps`: the patch has new ground maps, because of an edit, a finer tile or the viewers' distance. */
  maps: WorldPatch;
  /** The leaf is now held in full detail. */
  leafLoad: WorldLeaf;
  /** It no longer is; also sent for each when the world is disposed of. */
  leafEvict: WorldLeaf;
  /** An edit has changed a leaf that is held. */
  leafChange: LeafChange;
  /** A tile could not be used. */
  error: WorldFailure;
}

/** A world's load at one moment. */
export interface WorldStats extends StreamStats {
  /** How many leaves are held in full detail. */
  leaves: number;
  /** The part of `bytes` that is changed tiles which have left memory, and which only `save` frees. */
  unsavedBytes: number;
  /** All that has been read from its files. */
  fetchedBytes: number;
}
