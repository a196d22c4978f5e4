/** The textures and materials of prototypes' parts. */
import { cutoutMipmaps, decodeImage, type PlantMaterial, type RgbaImage } from "terrane";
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
  const loading =
    uses.get(use) ??
    decodeImage(file).then((image) => {
      const texture = textureOf(
        use !== "data" && use > 0 ? cutoutMipmaps(image, use) : [image],
        use !== "data",
      );
      return Object.assign(texture, { wrapS: RepeatWrapping, wrapT: RepeatWrapping });
    });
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
    alphaTest: alphaCutoff,
  });
  material.color.fromArray(part.color);
  return material;
}

/** Gives what puts a part's textures on a material; undefined if it has none. */
export function loadTextures({
  textures = {},
  alphaCutoff,
}: PlantMaterial): Promise<(material: MeshStandardMaterial) => void> | undefined {
  const { color, normal, roughness } = textures;
  if (!color && !normal && !roughness) return undefined;
  const loads = [
    color && load(color, alphaCutoff),
    normal && load(normal, "data"),
    roughness && load(roughness, "data"),
  ];
  return Promise.all(loads.map(async (each) => each)).then(([map, normalMap, roughnessMap]) => (material) => {
    if (map) material.map = holdFor(material, map);
    if (normalMap) material.normalMap = holdFor(material, normalMap);
    if (roughnessMap) material.roughnessMap = material.metalnessMap = holdFor(material, roughnessMap);
    // As in glTF, v runs down the image.
    material.normalScale.setY(-1);
    material.needsUpdate = true;
  });
}
