/** An image of any format as plain pixels. It needs the codecs module, so import this on demand. */
import { bitmapOfPng, bitmapOfSamples, type Bitmap } from "../../glue/codecs/splat.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { decodePicture, isExr } from "../open/decode-picture.js";

export { joinSplat, maskOf, splitSplat, type Bitmap } from "../../glue/codecs/splat.js";

export async function decodeBitmap(bytes: Uint8Array, name: string): Promise<Bitmap> {
  const start = String.fromCharCode(...bytes.subarray(0, 4));
  if (start === "\x89PNG") return bitmapOfPng(bytes);
  if (/^(II[*+]\0|MM\0[*+])/.test(start))
    return bitmapOfSamples(await (await import("./tiff.js")).decodeTiff(bytes));
  try {
    return bitmapOfSamples(await decodePicture(bytes));
  } catch (cause) {
    // What has no signature was tried as a TGA.
    if (
      isExr(bytes) ||
      /^(\xff\xd8|BM|P[25])/.test(start) ||
      /\.tga$/i.test(name) ||
      (cause as TerraneError).code === "out_of_memory"
    )
      throw cause;
    const expected = "Expected a PNG, TIFF, EXR, TGA, BMP, JPEG or PGM image";
    throw new TerraneError("unknown_format", `${expected}, but the file is none of those.`, { cause });
  }
}
