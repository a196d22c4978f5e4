/** Textures' files and their pixels. See terrane/rgba.h. */
import { call, type Results } from "../runtime/call.js";
import { array, integer, object, toBytes } from "../runtime/checks.js";
import type { RgbaImage } from "../runtime/types.js";

const readRgba = (results: Results): RgbaImage => ({
  width: results.number(),
  height: results.number(),
  data: results.array(),
});

/** Null for a JPEG, whose decoder is in another module. */
export function decodeRgba(bytes: Uint8Array): RgbaImage | null {
  const results = call("rgba_decode", [bytes]);
  return results.flag() ? readRgba(results) : null;
}

/** From grey or RGB bytes. */
export const rgbaOf = (width: number, height: number, channels: number, samples: Uint8Array): RgbaImage =>
  readRgba(call("rgba_of_picture", [width, height, channels, samples]));

/** An image as a PNG file, which keeps every byte. Its `data` may also be the `Uint8ClampedArray` of an `ImageData`. */
export function encodeImage(
  image: Omit<RgbaImage, "data"> & { data: Uint8Array | Uint8ClampedArray },
): Uint8Array<ArrayBuffer> {
  const { width, height, data } = object(image, "image");
  const bytes = data instanceof Uint8ClampedArray ? toBytes(data, "data") : array(data, "data", Uint8Array);
  return call("rgba_encode", [integer(width, "width"), integer(height, "height"), bytes]).array();
}
