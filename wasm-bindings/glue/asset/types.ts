import type { Surface } from "../mesh/surface-types.js";
import type { Heightfield, MeshData } from "../runtime/types.js";
import type { CoverRules } from "./cover-rules.js";

/** What one instance collides as, in the prototype's units. It stands on y = 0. */
export interface LayerCollider {
  /** A cylinder is a six-sided prism. */
  kind: "cylinder" | "box";
  /** The distance from the axis to the prism's corners, or to the box's faces. */
  radius: number;
  height: number;
}

/** Instances in 14 bytes each. */
export interface PackedInstances {
  count: number;
  /** Three an instance: 0..65535 across the footprint in x and z, and across the height range in y. */
  pos: Uint16Array;
  /** `ATTR_STRIDE` an instance. */
  attr: Uint8Array;
}

/** What a part of a prototype looks like, by glTF's conventions. It multiplies the vertices' colours and each tint. */
export interface PartMaterial {
  name?: string;
  /** In linear light, from 0 to 1. Default: white. */
  color?: readonly [red: number, green: number, blue: number];
  /** 0 to 1. Default: 1. */
  roughness?: number;
  /** 0 to 1. Default: 0. */
  metalness?: number;
  /** The bytes of PNG, JPEG or WebP files. They repeat, and the prototype's uv (0, 0) is their top left corner. */
  textures?: {
    /** sRGB, with alpha. */
    color?: Uint8Array;
    /** In tangent space, with green pointing up the image. */
    normal?: Uint8Array;
    /** Its green multiplies `roughness`, and its blue `metalness`. */
    roughness?: Uint8Array;
  };
  /** 0 to 1. Where the colour's alpha is below it, the part is cut out, as leaves are. Default: it is opaque. */
  alphaCutoff?: number;
  /** Default: the layer's. */
  doubleSided?: boolean;
  /** 0 to 1: how much it trembles in the wind. Default: 0. */
  flutter?: number;
}

/** The next so many triangles of a prototype, and their material. */
export interface PrototypePart {
  triangles: number;
  material: PartMaterial;
}

/** A coarser form of a prototype. */
export interface PrototypeLevel {
  proto: MeshData;
  /** Default: one part with the default material. */
  parts?: PrototypePart[];
  /** Metres from which it is drawn, for an instance of scale 1. */
  distance: number;
}

/** What a scattered layer may have besides a plain prototype. Each is absent unless it is stated. */
export interface LayerDetail {
  /** It is drawn only by instancing, and so is free of `MAX_LAYER_VERTICES`. Default: whether it has `cover`. */
  instanced?: boolean;
  /** Between them they have all the triangles of `proto`, in order. */
  parts?: PrototypePart[];
  /** Up to 8 after `proto`, each from a greater distance. Only an instanced layer draws them. */
  levels?: PrototypeLevel[];
  /** Metres from which an instance of scale 1 is drawn as an impostor; `Infinity` for never. Default: by its size. */
  impostorDistance?: number;
  /** Metres from which no instance is drawn; `Infinity` for never. Default: by the prototype's size. */
  cullDistance?: number;
  /** Metres by which the top of an instance of scale 1 sways. Default: 0. */
  wind?: number;
  /** Makes it ground cover, which stores no instances. */
  cover?: CoverRules;
}

/** One scattered layer, such as trees or grass. Its instances are stably sorted by chunk, row by row. */
export interface TerrainLayer extends PackedInstances, LayerDetail {
  name: string;
  /** The mesh that each instance is a copy of. */
  proto: MeshData;
  castShadow: boolean;
  doubleSided: boolean;
  /** Null for a layer to walk through. */
  collider: LayerCollider | null;
  /** Metres from which a quarter of the instances are drawn, and from twice as far a sixteenth; 0 never thins. */
  fade: number;
}

/** A section of a .terrane file that this release does not know. It is kept through a load and a save. */
export interface ExtraSection {
  /** Four printable ASCII characters. Tags without a lower-case letter are reserved for Terrane. */
  tag: string;
  /** Four printable ASCII characters. */
  codec: string;
  /** Whether its content depends on the grid, and so is void once that changes. */
  gridBound: boolean;
  bytes: Uint8Array;
}

/** All that is saved of a terrain. Every mesh is derived from it. */
export interface TerrainAsset extends Heightfield {
  chunkRes: number;
  /** Three a sample, at `TERRAIN_COLOR_SCALE`. */
  colors: Uint8Array | null;
  /** One index into `biomeNames` a sample. */
  biome: Uint8Array | null;
  biomeNames: string[];
  /** One normalised water level a sample; -1 where dry. */
  water: Float32Array | null;
  /** Normalised; -1 for no sea. */
  seaLevel: number;
  layers: TerrainLayer[];
  /** What the ground is painted with. `colors` multiply it. */
  surface?: Surface;
  /** What `toBytes()` of a `terrane/soil` terrain gave. Editing `heights` does not change it. */
  soil?: Uint8Array;
  /** Opaque: what keeps the ids of the instances that an editor has moved. */
  instanceMoves?: Uint8Array;
  extraSections?: ExtraSection[];
}

/** Instances as records of `INSTANCE_STRIDE` numbers, one after another. */
export type InstanceRecords = Float32Array | Float64Array | readonly number[];

/** A scattered layer as a generator hands it over. */
export interface TerrainLayerInput extends LayerDetail {
  name: string;
  proto: MeshData;
  /** Ground cover has none. */
  instances: InstanceRecords;
  /** Default: true. */
  castShadow?: boolean;
  /** Default: false. */
  doubleSided?: boolean;
  /** Default: null. */
  collider?: LayerCollider | null;
  /** Default: 0. */
  fade?: number;
}

/** What a generator hands over. The optional parts mean what they do in a `TerrainAsset`. */
export interface TerrainInput extends Heightfield {
  /** Three a sample: multipliers from 0 to 2, or bytes that are packed already. */
  colors?: Float32Array | Uint8Array | null;
  biome?: Uint8Array | null;
  biomeNames?: readonly string[];
  water?: Float32Array | null;
  seaLevel?: number;
  layers?: readonly TerrainLayerInput[];
  surface?: Surface | null;
  soil?: Uint8Array | null;
  instanceMoves?: Uint8Array | null;
  extraSections?: readonly ExtraSection[];
}
