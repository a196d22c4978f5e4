/** What `writeTerrain` takes and gives. docs/guides/writing.md is the manual. */
import type { TerrainAsset } from "../../glue/asset/types.js";
import type { GlbOptions } from "../../glue/gltf.js";
import type { TileOptions } from "../../glue/grid/tiler.js";
import type { ReadHeightmapOptions } from "../../glue/image/options.js";
import type { Heightfield } from "../../glue/runtime/types.js";
import type { EngineName, FitEngineOptions } from "../presets/engines.js";

/** Options of `writeTerrain`. One that is not for the format is refused. */
export interface WriteTerrainOptions
  extends
    FitEngineOptions,
    Pick<GlbOptions, "maxError" | "method" | "fullBorders" | "uvs" | "layers">,
    Pick<TileOptions, "tileResolution" | "fit"> {
  /** Fills holes from their neighbours, as a format that cannot hold them always does, and writes no mask of them. */
  fillHoles?: boolean;
  /** Puts this height in holes, in metres. */
  fill?: number;
  /** Of a RAW file. Default: `"little"`. */
  byteOrder?: "little" | "big";
  /** Fits a heightmap to this game engine. `side` and `tiles` need it. */
  preset?: EngineName;
  /**
   * Beside a heightmap, writes its layers' weights as images of four layers or of one, and its holes as a mask. Default:
   * `"none"`; with a preset, the form that the engine takes.
   */
  maps?: "rgba" | "grey" | "none";
  /** Aborts the work, with the code `aborted`. */
  signal?: AbortSignal;
}

/** One of the files that make up a terrain. */
export interface WrittenFile {
  /** The name that was given, or one that is made from it. */
  name: string;
  /** A sidecar describes the file of its name. A map holds weights or holes. */
  role: "terrain" | "tile" | "sidecar" | "map";
  bytes: Uint8Array<ArrayBuffer>;
}

/** What `writeTerrain` gives. */
export interface WrittenTerrain {
  /** The terrain's own file comes first, or else its tiles. */
  files: WrittenFile[];
  /** The samples of the whole terrain, as it was written. */
  resolution: [x: number, z: number];
  /** With a preset: where the engine's settings go, and pairs of a label and what to type in. */
  importer?: { title: string; settings: string[][] };
  /** What the file cannot state, as the options with which `readTerrain` gives the terrain back. */
  readOptions?: Pick<
    ReadHeightmapOptions,
    "width" | "byteOrder" | "sampleType" | "min" | "max" | "heightUnit" | "size"
  >;
}

/** A part of an asset that not every format holds. */
export type TerrainPart =
  | "holes"
  | "surface layers"
  | "ground textures"
  | "painted colours"
  | "biomes"
  | "water"
  | "scattered objects"
  | "ground cover"
  | "colliders"
  | "soil and tunnels"
  | "place on Earth"
  | "extra sections";

/** A format that `writeTerrain` writes. */
export interface OutputFormat {
  /** Such as "GeoTIFF". */
  readonly title: string;
  /** A sentence or two on what it holds. */
  readonly summary: string;
  /** With their dots. The first is the usual one. */
  readonly extensions: readonly string[];
  /** The options of `writeTerrain` that it takes, besides those that all formats do. */
  readonly options: readonly string[];
  /** What a terrain has that would not be written. */
  leavesOut(terrain: Heightfield | TerrainAsset, options?: WriteTerrainOptions): TerrainPart[];
}
