/** WebP files from an encoder that the product does not contain. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import encode, { init } from "@jsquash/webp/encode.js";

let ready;

/**
 * @param {(x: number, y: number) => number[]} colorOf red, green, blue and optionally alpha
 * @param {{ lossy?: boolean }} options
 */
export async function makeWebp(width, height, colorOf, { lossy = false } = {}) {
  const encoder = createRequire(import.meta.url).resolve("@jsquash/webp/codec/enc/webp_enc_simd.wasm");
  await (ready ??= init(new WebAssembly.Module(readFileSync(encoder))));
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let i = 0; i < width * height; i++) data.set(colorOf(i % width, Math.floor(i / width)), 4 * i);
  const options = lossy ? { quality: 90 } : { lossless: 1, exact: 1, method: 2 };
  return new Uint8Array(await encode({ data, width, height }, options));
}
