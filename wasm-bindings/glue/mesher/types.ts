import type { ChunkIndex } from "../mesh/chunks.js";
import type { Surface } from "../mesh/surface-types.js";
import type { Viewpoint } from "../mesh/viewer.js";
import type { Bounds, Heightfield } from "../runtime/types.js";

/** A heightfield, with those parts of an asset that a mesher reads if they are there. */
export interface MeshedTerrain extends Heightfield {
  /** Three a sample: an asset's bytes, or floats. */
  colors?: Uint8Array | Float32Array | null;
  surface?: Surface | null;
}

/** Names a group of chunks in place of one. */
export interface ChunkGroupOptions {
  /** Chunks along the side of a square that begins at the given chunk, from 1 to 4. Default: 1. */
  group?: number | undefined;
}

/** Options of a mesher's `select`. */
export interface MesherSelectOptions {
  /** Joins the far chunks of a large terrain into groups, for fewer draw calls. Default: false. */
  groups?: boolean;
}

/** Options of a mesher's `withMesh`. Of these, only `skirts` and `group` change what `indices` gives. */
export interface LentMeshOptions extends ChunkGroupOptions {
  /** Lends a `CompactMesh`. Default: false. */
  compact?: boolean;
  /** Walls on all four edges, which hide the cracks between levels. Default: true. */
  skirts?: boolean;
  /** Adds `uvs`, which run from 0 to 1 across the whole terrain. */
  uvs?: boolean;
  /** Adds `colors` with three or four values a vertex, and `weights`, as far as the terrain's `colors` and `surface` give them. */
  colors?: "rgb" | "rgba";
  /** Adds `targets`. */
  targets?: boolean;
}

/** What is painted on the vertices of a lent mesh. */
export interface LentPaint {
  /** Linear multipliers from 0 to 2. With `"rgba"`, each vertex's fourth is 1. */
  colors?: Float32Array;
  /** Four a vertex: the shares of a surface's first four layers. */
  weights?: Float32Array;
}

/** Vertices of 24 bytes. */
export interface WholeVertices extends LentPaint {
  /** Three a vertex. */
  positions: Float32Array;
  /** Three a vertex. */
  normals: Float32Array;
}

/** Vertices of 6 bytes. Their x and z follow from their numbers. */
export interface CompactVertices extends LentPaint {
  /** One a vertex: its y. */
  heights: Float32Array;
  /** Two a vertex. With u and v as those over 127, the normal points along `((u + v) / 2, 1 - max(|u|, |v|), (u - v) / 2)`. */
  normals: Int8Array;
}

/** What a lent mesh has besides its vertices. All of it but `uvs` may be kept. */
export interface LentChunk {
  /** What the mesher's `indices` gives. */
  indices: Uint16Array | Uint32Array;
  /** Two a vertex. */
  uvs?: Float32Array;
  /** The x and z that the vertices are relative to. The terrain lies at its own `origin`, or else is centred. */
  origin: [x: number, z: number];
  /** The box that holds the vertices, relative to `origin`. */
  bounds: Bounds;
  /** Vertices along x. They come row by row, followed by the feet of the north, south, west and east skirts. */
  columns: number;
  /** Vertices along z. */
  rows: number;
  /** Metres between columns and between rows. The last ones may be closer, as they lie on `bounds.max`. */
  step: [x: number, z: number];
}

/** A chunk's mesh. Its vertices are views that last only for the callback of `withMesh`. */
export interface LentMesh extends LentChunk, WholeVertices {
  /** What the next coarser level shows at each vertex. */
  targets?: WholeVertices;
}

/** The same triangles on compact vertices. */
export interface CompactMesh extends LentChunk, CompactVertices {
  /** What the next coarser level shows at each vertex. */
  targets?: CompactVertices;
}

/** A viewpoint in the terrain's space, where it lies at its `origin` or else is centred. */
export interface MesherCamera extends Viewpoint {
  /** Pixels by which the drawn ground may stray from the true one. Default: 2. */
  pixelError?: number;
  /** A column-major 4x4 from the terrain's space to clip space, or one after another for each eye. Without it, nothing is culled. */
  viewProjection?: ArrayLike<number>;
  /** The world lengths of the terrain's x, y and z axes, if it is drawn scaled. */
  scale?: ArrayLike<number>;
}

/** A chunk to draw. */
export interface SelectedChunk extends ChunkIndex {
  /** The level of detail to draw it at. */
  level: number;
  /** How far to blend that level's vertices into their targets, from 0 to below 1. */
  morph: number;
  /** The level of its ground maps. It follows the screen alone, however level the ground is. */
  mapLevel: number;
  /** If `groups` were asked for: 1, 2 or 4, to pass on as the option of this name. */
  group?: number;
}
