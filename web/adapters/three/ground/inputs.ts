/** What both of the ground's shaders read. */
import type { Texture, Vector4 } from "three";

/**
 * WebGPURenderer builds a shader for each geometry that has morph targets. So the nodes morph by an attribute of this name instead,
 * which holds the targets' positions, and by the mesh's `userData.morph`.
 */
export const TARGET_ATTRIBUTE = "morphPosition";

/** How much the shader does: the maps' tint and normal; also the layers' colours; or also their textures. */
export type GroundVariant = "tint" | "colors" | "textures";

export interface GroundInputs {
  groundMaps: { value: Texture };
  groundLayers: { value: Texture };
  groundColors: { value: Texture };
  groundReliefs: { value: Texture };
  /** The maps' `corner` and `step`. */
  groundPlace: { value: Vector4 };
  /** Their `columns` and `rows`, which are 0 for a mesh without maps, and the metres between samples. */
  groundGrid: { value: Vector4 };
  /** Their `sample`: the low 16 bits of x and z, and then the next 16. */
  groundStart: { value: Vector4 };
}
