/** Textures' files and their pixels. See terrane/rgba.h. */
import { call } from "../runtime/call.js";
import type { RgbaImage } from "../runtime/types.js";
import { readRgba, rgbaArgs } from "../runtime/values.js";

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
  return call("rgba_encode", rgbaArgs(image, "image")).array();
}
