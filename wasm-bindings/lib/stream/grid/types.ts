import type { TerraneError } from "../../../glue/runtime/error.js";
import type { BuiltMesh, Heightfield } from "../../../glue/runtime/types.js";
import type { TileSourceOptions } from "../../open/supply.js";

/** Options of `openTerrain`. */
export interface StreamOptions extends TileSourceOptions {
  /** In chunks, in place of the descriptor's. Its `unloadRadius` is raised to this if it is less. */
  loadRadius?: number;
  /** The most that tiles' samples and meshes may take. Far tiles are left out to keep to it. Default: 1 GiB. */
  maxResidentBytes?: number;
  /**
   * Takes back the arrays of a tile's `mesh` too, once it is replaced or evicted and the listeners have run. They are
   * then overwritten or transferred. A mesh that was only borrowed, as by a `StreamObject`, needs no option. Default: false.
   */
  reuseMeshes?: boolean;
}

/** A tile that is in memory. It stays the same object until it is evicted. */
export interface ResidentTile {
  /** Its column in the grid. */
  readonly x: number;
  /** Its row in the grid. */
  readonly z: number;
  /** Of `mesh`. */
  readonly level: number;
  /** Its centre in world metres. The mesh's vertices are relative to (x, 0, z). */
  readonly origin: readonly [x: number, z: number];
  /** With `colors`, `uvs` from 0 to 1 across the tile, and `weights` if there are layers. A new mesh is a new object. */
  readonly mesh: BuiltMesh;
  /** At full resolution, placed by its own `origin`. The stream keeps a copy, so edits do not reach it. */
  readonly heightfield: Heightfield;
}

/** A file of a tile that could not be used. */
export interface TileFailure {
  readonly x: number;
  readonly z: number;
  /** Without its heights a tile is a hole. Without its splat tile it is painted as if it had none. */
  readonly kind: "height" | "splat";
  /** There is no such file; or it cannot be read as a tile; or the request and its retries failed. */
  readonly status: "missing" | "invalid" | "unreachable";
  /** Or its path, for a local file. */
  readonly url: string;
  readonly error: TerraneError;
}

/** What each event's listeners are given. */
export interface StreamEvents {
  /** The tile has its first mesh. */
  load: ResidentTile;
  /** The tile has gone; also sent for each tile when the stream is disposed of. */
  evict: ResidentTile;
  /** The tile has a new mesh: at another level, or because a neighbour came or went. */
  mesh: ResidentTile;
  /** Follows `mesh` when the level has changed. */
  lod: ResidentTile;
  error: TileFailure;
}

/** A stream's load at one moment. */
export interface StreamStats {
  resident: number;
  /** Tiles that were asked for and have no mesh yet. */
  loading: number;
  triangles: number;
  /** What counts against `maxResidentBytes`. */
  bytes: number;
  /** Those that are running. */
  workers: number;
}
