/** The image files of a terrain's textures. Equal ones are stored once, and none is changed in place. */
import type { SurfaceTextures } from "../mesh/surface-types.js";
import { areEqual } from "../runtime/arrays.js";
import { crcOf, hashOf } from "../runtime/hashes.js";
import type { PrototypePart, TerrainAsset, TerrainLayer } from "./types.js";

/** As `TRN_TEXTURE_SIGNATURE_BYTES`. */
const SIGNATURE_BYTES = 12;

const standIns = new WeakMap<Uint8Array, Uint8Array>();

/** 24 bytes that name an image, and that pass for one in a file: its signature, its length, its CRC and its hash. */
export function standInOf(image: Uint8Array): Uint8Array {
  let standIn = standIns.get(image);
  if (!standIn) {
    standIn = new Uint8Array(Uint32Array.of(0, 0, 0, image.length, crcOf(image), hashOf(image)).buffer);
    standIn.set(image.subarray(0, SIGNATURE_BYTES));
    standIns.set(image, standIn);
  }
  return standIn;
}

export const describeImage = (image: Uint8Array): string =>
  `${image.length} bytes with the CRC ${crcOf(image).toString(16).padStart(8, "0")}`;

export const isSameImage = (a: Uint8Array, b: Uint8Array): boolean =>
  a === b || (a.length === b.length && areEqual(standInOf(a), standInOf(b)) && areEqual(a, b));

export type Textured = Partial<Pick<TerrainAsset, "layers" | "surface">>;
type Slot = keyof SurfaceTextures;
/** Gives the image that takes another's place, if any. `surfaceLayer` is the name of the one that has it. */
type Exchange = (image: Uint8Array, slot: Slot, surfaceLayer?: string) => Uint8Array | undefined;

function exchanged<T extends { textures?: SurfaceTextures }>(owner: T, exchange: Exchange, name?: string): T {
  const { textures, ...rest } = owner;
  if (!textures) return owner;
  const entries = (Object.entries(textures) as [Slot, Uint8Array | undefined][])
    .map(([slot, image]) => [slot, image && exchange(image, slot, name)] as const)
    .filter(([, image]) => image);
  return (entries.length > 0 ? { ...rest, textures: Object.fromEntries(entries) } : rest) as T;
}

function partsExchanged<T extends { parts?: PrototypePart[] }>(owner: T, exchange: Exchange): T {
  const parts = owner.parts?.map((part) => ({ ...part, material: exchanged(part.material, exchange) }));
  return parts ? { ...owner, parts } : owner;
}

function layerExchanged(layer: TerrainLayer, exchange: Exchange): TerrainLayer {
  const [own, levels] = [partsExchanged(layer, exchange), layer.levels];
  return levels ? { ...own, levels: levels.map((level) => partsExchanged(level, exchange)) } : own;
}

/** A shallow copy of a valid terrain, or of some of its fields, with other images. */
export function withImages<T extends Textured>(terrain: T, exchange: Exchange): T {
  const { layers, surface } = terrain;
  return {
    ...terrain,
    ...(layers && { layers: layers.map((layer) => layerExchanged(layer, exchange)) }),
    ...(surface && {
      surface: { ...surface, layers: surface.layers.map((layer) => exchanged(layer, exchange, layer.name)) },
    }),
  };
}

/** A shallow copy that has the arrays of `known` for the images that both have. So nothing holds or decodes one twice. */
export function sharingImages<T extends Textured>(terrain: T, known: Textured): T {
  const images = imagesIn(known);
  return withImages(terrain, (copy) => images.find((image) => isSameImage(image, copy)) ?? copy);
}

/** Each array that a valid terrain has as an image, once. */
export function imagesIn(terrain: Textured): Uint8Array[] {
  const images = new Set<Uint8Array>();
  withImages(terrain, (image) => void images.add(image));
  return [...images];
}
