/** The built-in materials and plants. See terrane/nature.h. */
import { TRN_GROUND_MATERIALS, TRN_PLANTS } from "../generated/lists.js";
import type { Results } from "../runtime/call.js";
import type { MeshData, RgbaImage } from "../runtime/types.js";
import { readMesh } from "../runtime/values.js";
import { call } from "./module.js";

/** The name of a built-in ground material. */
export type GroundMaterialName = (typeof TRN_GROUND_MATERIALS)[number];
/** The name of a built-in plant or stone. */
export type PlantName = (typeof TRN_PLANTS)[number];

/** A ground material's images. They are square, of one size, and repeat without a seam. */
export interface GroundMaterialImages {
  /** sRGB. */
  color: RgbaImage;
  /** In tangent space, with green pointing up the image. */
  normal: RgbaImage;
  /** Grey: black is smooth. */
  roughness: RgbaImage;
  /** Grey: white is high. */
  height: RgbaImage;
  /** True for a pattern that lies in rows, which a shader must not shuffle to hide its repeats. */
  regular?: boolean;
}

export type DrawnImages = Partial<Omit<GroundMaterialImages, "regular">>;

function readDrawn(results: Results): DrawnImages {
  const [[width, height], images] = [results.pair(), {} as DrawnImages];
  for (const key of ["color", "normal", "roughness", "height"] as const) {
    const data = results.array<Uint8Array | null>();
    if (data) images[key] = { width, height, data };
  }
  return images;
}

/** @param color As 0xRRGGBB. */
export function drawGroundMaterial(
  name: GroundMaterialName,
  size: number,
  color: number,
  resolution: number,
): GroundMaterialImages {
  const args = [TRN_GROUND_MATERIALS.indexOf(name), size, color, resolution];
  return readDrawn(call("ground_material_draw", args)) as GroundMaterialImages;
}

export function drawPlant(name: PlantName): [solid: DrawnImages, foliage: DrawnImages] {
  const results = call("plant_draw", [TRN_PLANTS.indexOf(name)]);
  return [readDrawn(results), readDrawn(results)];
}

/** One level of a plant. Its first triangles are bark or stone, and the rest are foliage. */
export interface Grown {
  proto: MeshData;
  solidTriangles: number;
}

/** Its levels, from the finest. */
export function growPlant(name: PlantName, seed: string): Grown[] {
  return call("plant_grow", [seed, TRN_PLANTS.indexOf(name)]).list((results) => ({
    proto: readMesh(results),
    solidTriangles: results.number(),
  }));
}
