/**
 * A field or a layer travels in a carrier: a .terrane file of 2 x 2 samples, whose bytes are the same on every copy. It has
 * a stand-in for each image, so an operation brings only the images that are new.
 */
import { imagesIn, isSameImage, standInOf, withImages, type Textured } from "../asset/images.js";
import type { TerrainAsset, TerrainLayer } from "../asset/types.js";
import { packTerrain, unpackTerrain } from "../pack/container.js";
import { areEqual } from "../runtime/arrays.js";

export function carrier(fields: Partial<TerrainAsset>): Uint8Array {
  const grid = { resolution: 2, size: 1, height: 1, heights: new Float32Array(4) };
  return packTerrain({ ...grid, ...withImages(fields, standInOf) });
}

/** Those that an operation must bring, to replace `old` with `fresh`. */
export function newImages(fresh: Textured, old: Textured = {}): Uint8Array[] {
  const known = imagesIn(old);
  return imagesIn(fresh).filter((image) => !known.some((each) => isSameImage(each, image)));
}

const imageFor = (standIn: Uint8Array, images: readonly Uint8Array[]): Uint8Array | undefined =>
  images.find((image) => areEqual(standInOf(image), standIn));

/** Those of some images that a carrier names. */
export function namedImages(bytes: Uint8Array, images: readonly Uint8Array[]): Uint8Array[] {
  if (images.length === 0) return [];
  return imagesIn(unpackTerrain(bytes)).flatMap((standIn) => imageFor(standIn, images) ?? []);
}

/**
 * What a carrier held, with the terrain's images, or else the operation's, for its stand-ins. Another editor may have
 * replaced one meanwhile. A surface layer then keeps the texture that it has now, and a scattered layer gives null.
 */
export function delivered<T extends Textured>(
  carried: T,
  terrain: Textured,
  brought: readonly Uint8Array[] = [],
): T | null {
  const [images, lost] = [[...imagesIn(terrain), ...brought], [] as Uint8Array[]];
  const fields = withImages(carried, (standIn, slot, surfaceLayer) => {
    const image = imageFor(standIn, images);
    if (!image && surfaceLayer === undefined) lost.push(standIn);
    return image ?? terrain.surface?.layers.find(({ name }) => name === surfaceLayer)?.textures?.[slot];
  });
  return lost.length > 0 ? null : fields;
}

/** The same for a scattered layer. If an image has gone, it has the carrier's settings and the model of `old`. */
export function deliveredLayer(
  carried: TerrainLayer,
  old: TerrainLayer | undefined,
  terrain: Textured,
  brought?: readonly Uint8Array[],
): TerrainLayer | undefined {
  const whole = delivered({ layers: [carried] }, terrain, brought)?.layers[0];
  if (whole || !old) return whole;
  const fields = Object.entries({ ...carried, proto: old.proto, parts: old.parts, levels: old.levels });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as unknown as TerrainLayer;
}
