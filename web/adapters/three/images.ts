/** The files of textures as pixels, at a size that can be kept and drawn. */
import { cutoutMipmaps, decodeImage, TerraneError, type RgbaImage } from "terrane";

export interface ImageUse {
  /** A larger image is halved until it fits. */
  mostSide: number;
  isColor: boolean;
  /** Of a colour that is cut out. */
  cutoff?: number;
}

let latest: Promise<unknown> = Promise.resolve();

/** An image, and its mipmaps if it is cut out. Files take turns, so that only one is ever in memory at its full size. */
export function decodeLevels(
  file: Uint8Array,
  { mostSide, isColor, cutoff = 0 }: ImageUse,
): Promise<RgbaImage[]> {
  const fits = ({ width, height }: RgbaImage): boolean => Math.max(width, height) <= mostSide;
  const decoding = latest.then(async () => {
    const image = await decodeImage(file);
    if (cutoff === 0 && fits(image)) return [image];
    const levels = cutoutMipmaps(image, cutoff, { colorSpace: isColor ? "srgb" : "linear" }).filter(fits);
    return cutoff > 0 ? levels : levels.slice(0, 1);
  });
  latest = decoding.then(
    () => undefined,
    () => undefined,
  );
  return decoding;
}

/** Says which layer a fault of the library's is in. */
export function inLayer(error: unknown, { name }: { name: string }, what: string): unknown {
  if (!(error instanceof TerraneError)) return error;
  const reason = `The layer ${JSON.stringify(name)} cannot use its ${what}: ${error.message}`;
  return new TerraneError(error.code, reason, { cause: error });
}
