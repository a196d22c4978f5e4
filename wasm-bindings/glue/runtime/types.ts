/** The plain data that the library takes and returns. None of it needs freeing, and all of it can be posted to a worker. */

/** Samples along each side, or along `[x, z]`. */
export type Resolution = number | readonly [x: number, z: number];

/** One of the two horizontal axes. */
export type Axis = "x" | "z";

/** A point or a direction: +X is east, +Y up and +Z south. */
export type Vec3 = [x: number, y: number, z: number];

/** The shape of a heightfield without its samples. Lengths are metres. */
export interface Grid {
  /** Samples along x. */
  resolution: number;
  /** From the first sample to the last along x. */
  size: number;
  /** Samples along z. Default: `resolution`. */
  resolutionZ?: number;
  /** From the first sample to the last along z. Default: `size`. */
  sizeZ?: number;
  /** What a normalised height of 1 adds to `base`. */
  height: number;
  /** The y of a normalised height of 0. Default: 0. */
  base?: number;
}

/** Where a terrain lies on Earth. */
export interface Geo {
  /** The coordinate system: a code such as `"EPSG:4326"`, or a proj4 string. */
  crs: string;
  /** The coordinates of the outermost samples, in the units of `crs`. */
  bounds: [west: number, south: number, east: number, north: number];
}

/** A grid of heights, centred on its local origin: `y = base + heights[z * resolution + x] * height`. */
export interface Heightfield extends Grid {
  /** Normalised to 0..1, row by row from the smallest z. */
  heights: Float32Array;
  /** One value a sample, nonzero where there is no data. The height under a hole is ignored. */
  holes?: Uint8Array;
  /** Samples along a chunk's side. */
  chunkRes?: number;
  /** The world position of sample (0, 0). It places a terrain that is given no matrix. */
  origin?: [x: number, z: number];
  /** Where the terrain lies on Earth. */
  geo?: Geo;
}

/** Samples from (x0, z0) to (x1, z1), both included. Empty when `x1 < x0` or `z1 < z0`. */
export interface Rect {
  x0: number;
  z0: number;
  x1: number;
  z1: number;
}

/** An axis-aligned box. */
export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** Indexed triangles, counter-clockwise from outside. */
export interface MeshData {
  /** Three a vertex. */
  positions: Float32Array;
  /** Three a vertex, of unit length. */
  normals: Float32Array;
  /** 16-bit up to 65,535 vertices. */
  indices: Uint16Array | Uint32Array;
  /** Two a vertex. */
  uvs?: Float32Array;
  /** Three a vertex: linear multipliers from 0 to 2. */
  colors?: Float32Array;
  /** Four a vertex: the shares of a surface's first four layers. Any later layers have the rest of 1. */
  weights?: Float32Array;
  /** One a vertex: the y at which it lies on the next coarser level. */
  morph?: Float32Array;
  /** The box that holds the positions. */
  bounds?: Bounds;
}

/** A mesh that the library built, and which therefore has its bounds. */
export type BuiltMesh = MeshData & { bounds: Bounds };

/** A file's contents. */
export type Bytes = ArrayBufferView | ArrayBufferLike;

/** What an error and a note have in common. Programs read the parts, and never the message. */
export interface Problem {
  /** All of the parts, as a sentence or two in the library's own names. */
  message: string;
  /** The option or argument that is at fault. */
  option?: string;
  /** The path or URL of the file that it is about, without any secret of the URL's. */
  file?: string;
  /** The options that could change the outcome. */
  remedies?: string[];
  /** The message without its file, option and advice, where it has any of them. */
  reason?: string;
  /** What to do about it, with each of `remedies` in braces. */
  advice?: string;
}

/** Something that was guessed or changed on the way to a result. */
export interface Note extends Problem {
  /** Stable, in lower_snake_case. */
  code: string;
}

/** For functions that may have something to say besides their result. */
export interface NoteOptions {
  /** Called for each note, before the function returns. */
  onNote?: (note: Note) => void;
}

/** One fault in a document. */
export interface Issue {
  /** Stable, in lower_snake_case. */
  code: string;
  severity: "error" | "warning" | "info";
  message: string;
  /** A JSON pointer to the value at fault, or to where a missing one belongs. */
  pointer?: string;
  /** From 1. Only where the document was given as text. */
  line?: number;
  /** From 1, in UTF-16 units. */
  column?: number;
  /** The key that a misspelt one is nearest to. */
  suggestion?: string;
}

/** `Symbol.dispose` as a type, for consumers whose TypeScript library has it. */
type DisposeKey = SymbolConstructor extends { readonly dispose: infer Key extends symbol } ? Key : never;

/** Holds memory or listeners until it is disposed of, by `dispose()` or by a `using` declaration. */
export interface DisposableHandle extends Record<DisposeKey, () => void> {
  /** Safe to repeat. */
  dispose(): void;
}

/** The pixels of a texture. */
export interface RgbaImage {
  width: number;
  height: number;
  /** Red, green, blue and straight alpha for each pixel, from the top row down. Colours are sRGB. */
  data: Uint8Array;
}
