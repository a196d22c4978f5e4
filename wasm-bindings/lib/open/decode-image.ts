/** A texture's file as pixels. */
import { decodeRgba, rgbaOf } from "../../glue/image/rgba.js";
import { toBytes } from "../../glue/runtime/checks.js";
import type { Bytes, RgbaImage } from "../../glue/runtime/types.js";
import { init } from "../io/loader.js";
import { decodePicture } from "./decode-picture.js";

/**
 * The pixels of a PNG, JPEG or WebP file, as they are stored: no colour profile is applied, and transparent pixels keep
 * their colours. It calls `init()` if that has not been done.
 */
export async function decodeImage(bytes: Bytes): Promise<RgbaImage> {
  const file = toBytes(bytes, "bytes");
  await init();
  const image = decodeRgba(file);
  if (image) return image;
  const { width, rows, channels, samples } = await decodePicture(file);
  return rgbaOf(width, rows, channels, samples as Uint8Array);
}
