/** The textures and materials of prototypes' parts. */
import { type PlantMaterial, type RgbaImage } from "terrane";
import {
  DataTexture,
  DoubleSide,
  FrontSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  MeshStandardMaterial,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
} from "three";
import { decodeLevels } from "../images.js";
import { remembered } from "./ready.js";

/** What WebGPU promises in its compatibility mode. A GPU draws nothing of a texture that is too large for it. */
const MOST_SIDE = 4096;

/** @param levels With only one, the GPU makes the others. */
export function textureOf(levels: RgbaImage[], isColor: boolean): Texture {
  const { data, width, height } = levels[0] as RgbaImage;
  return Object.assign(new DataTexture(data, width, height), {
    ...(levels.length > 1 ? { mipmaps: levels } : { generateMipmaps: true }),
    colorSpace: isColor ? SRGBColorSpace : NoColorSpace,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    needsUpdate: true,
  });
}

/** By file, and then by use. They outlast a layer, since an edit of one makes a new layer on the same files. */
const known = new WeakMap<Uint8Array, Map<number | "data", Promise<Texture>>>();

/** @param use The cutoff of a colour, or "data". */
function load(file: Uint8Array, use: number | "data"): Promise<Texture> {
  const uses = known.get(file) ?? new Map<number | "data", Promise<Texture>>();
  const isColor = use !== "data";
  const loading =
    uses.get(use) ??
    remembered(
      decodeLevels(file, { mostSide: MOST_SIDE, isColor, cutoff: isColor ? use : 0 }).then((levels) =>
        Object.assign(textureOf(levels, isColor), { wrapS: RepeatWrapping, wrapT: RepeatWrapping }),
      ),
    );
  known.set(file, uses.set(use, loading));
  return loading;
}

const users = new WeakMap<Texture, number>();

/** Frees a shared texture on the GPU when the last material that holds it is disposed of. */
export function holdFor(material: MeshStandardMaterial, texture: Texture): Texture {
  users.set(texture, (users.get(texture) ?? 0) + 1);
  const release = (): void => {
    material.removeEventListener("dispose", release);
    users.set(texture, (users.get(texture) as number) - 1);
    if (users.get(texture) === 0) texture.dispose();
  };
  material.addEventListener("dispose", release);
  return texture;
}

export function plainMaterialOf(part: PlantMaterial, vertexColors: boolean): MeshStandardMaterial {
  const { name = "", roughness, metalness, alphaCutoff, doubleSided } = part;
  const side = doubleSided ? DoubleSide : FrontSide;
  const material = new MeshStandardMaterial({
    name,
    roughness,
    metalness,
    vertexColors,
    side,
    // WebGPURenderer drops an alpha that equals it.
    alphaTest: Math.min(alphaCutoff, 0.999),
  });
  material.color.fromArray(part.color);
  return material;
}

/** A part's colour, normal and roughness textures, as far as it has them. */
export function loadTextures({
  textures = {},
  alphaCutoff,
}: PlantMaterial): (Promise<Texture> | undefined)[] {
  const { color, normal, roughness } = textures;
  return [
    color && load(color, alphaCutoff),
    normal && load(normal, "data"),
    roughness && load(roughness, "data"),
  ];
}

export function setTextures(
  material: MeshStandardMaterial,
  [color, normal, roughness]: (Texture | undefined)[],
): void {
  if (color) material.map = holdFor(material, color);
  if (normal) material.normalMap = holdFor(material, normal);
  if (roughness) material.roughnessMap = material.metalnessMap = holdFor(material, roughness);
  // As in glTF, v runs down the image.
  material.normalScale.setY(-1);
  material.needsUpdate = true;
}
