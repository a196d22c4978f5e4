import type { PlacedInstances } from "../asset/placed.js";
import type { PartMaterial, TerrainLayer } from "../asset/types.js";
import type { MesherCamera } from "../mesher/types.js";
import type { BuiltMesh, RgbaImage } from "../runtime/types.js";

/** A layer's meshes and materials, without its instances. A layer will do, and so will a layer's input. */
export type LayerModel = Pick<TerrainLayer, "proto"> &
  Partial<Pick<TerrainLayer, "parts" | "levels" | "doubleSided" | "cover">>;

/** A part's material with its defaults filled in. */
export interface PlantMaterial
  extends
    Pick<PartMaterial, "name" | "textures">,
    Required<Pick<PartMaterial, "color" | "roughness" | "metalness" | "doubleSided" | "flutter">> {
  /** 0 if it is opaque. */
  alphaCutoff: number;
  /** Whether it is cut out, flutters or is double-sided cover. Its back then has the normals of its front. */
  isFoliage: boolean;
}

/** A mesh that holds several copies of a shape, one after another, each to be drawn as an instance of its own. */
export interface RepeatedMesh {
  mesh: BuiltMesh;
  copies: number;
}

/** The triangles of one level that share a material. */
export interface PlantPart extends RepeatedMesh {
  material: PlantMaterial;
}

/** Options of `bakeImpostor`. */
export interface ImpostorOptions {
  /** Pixels along the longer side of one view: a power of two from 16 to 512. Default: 128. */
  resolution?: number;
}

/** Options of `cutoutMipmaps`. */
export interface MipmapOptions {
  /** `"linear"` for data, such as normals. Default: `"srgb"`. */
  colorSpace?: "srgb" | "linear";
}

/** Pictures of a prototype in 8 columns round it and 4 rows above it, and squares from -1 to 1 in x and y to draw them on. */
export interface Impostor extends RepeatedMesh {
  /** Mipmaps of sRGB colours, to be cut out at an alpha of a half. */
  color: RgbaImage[];
  /** Mipmaps of normals in the prototype's space, as `127.5 * (n + 1)`. */
  normal: RgbaImage[];
  /** Of the upright cylinder that holds the prototype. */
  radius: number;
  /** The y of the cylinder's middle, on which each view is centred. */
  middle: number;
  halfHeight: number;
  /** The radius about that middle that holds the prototype. */
  sphere: number;
  /** The share of the pictures that is foliage. */
  foliage: number;
}

/** A camera as a mesher takes it. For shadows, keep all else and give the light's `viewProjection`. */
export interface VegetationCamera extends Omit<MesherCamera, "pixelError"> {
  /** Multiplies every distance but the cull distance, from 0.01 to 100. Default: 1. */
  detail?: number;
}

/**
 * The instances to draw with one level. The arrays have room for a multiple of 1,024 instances, so that they can be textures,
 * and the last attribute is an instance's weight.
 */
export interface PlantBatch extends PlacedInstances {
  /** The distance, over an instance's scale, by which it has faded in. */
  from: number;
  /** The same by which it has faded out. It is infinite for the last level. */
  to: number;
  /** Impostors have these, and `count` is then `size` for each page. */
  pages: PlantPages | undefined;
}

/** Names the instances to draw among those in a batch's arrays, which are then a store that all of a layer's results share. */
export interface PlantPages {
  /**
   * Four numbers a page: the index of its first instance, how many it has, and the x and z that their places are relative to,
   * from the batch's `origin`. It has room for a multiple of 1,024 pages.
   */
  table: Float32Array;
  /** The most instances that a page has. */
  size: number;
  /** How many instances the store holds. Those never change; when it is full, it gets new arrays. */
  stored: number;
}

/** What a camera sees of a layer, and the numbers that a shader needs to fade and thin it. Distances are metres. */
export interface VegetationSelection {
  /** For the prototype and each of its levels, and last for its impostor, if it has one. */
  batches: PlantBatch[];
  /** In an orthographic view, the distance that every instance is taken to have. Otherwise 0. */
  fixedDistance: number;
  /** Beyond this, the share that is drawn falls with the square of the distance. */
  thinFrom: number;
  /** Beyond this, instances are widened by their distance over it, to the power `widenPower`. */
  widenFrom: number;
  widenPower: number;
}
