/** `decodeImage` and `encodeImage`, against other libraries. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import { decodeImage, encodeImage } from "terrane";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { noisePng } from "../support/models.js";
import { CHANNELS, GREY, GREY_ALPHA, INDEXED, RGB, RGBA, writePng } from "../support/png-writer.js";
import { seeded } from "../support/random.js";
import { makeWebp } from "../support/webp.js";

const pixelsOf = (file) => {
  const { width, height, data } = PNG.sync.read(Buffer.from(file));
  return { width, height, data: new Uint8Array(data) };
};

test("every kind of PNG gives the pixels that pngjs does", async () => {
  const random = seeded(1);
  const depths = { [GREY]: [1, 4, 8, 16], [INDEXED]: [2, 8] };
  for (const type of [GREY, GREY_ALPHA, INDEXED, RGB, RGBA]) {
    for (const depth of depths[type] ?? [8, 16]) {
      const pixelOf = () => Array.from({ length: CHANNELS[type] }, () => random.integer(0, 2 ** depth - 1));
      const palette = Array.from({ length: 3 << Math.min(depth, 8) }, () => random.integer(0, 255));
      const chunks =
        type === INDEXED
          ? [
              ["PLTE", palette],
              ["tRNS", [0, 77]],
            ]
          : [];
      for (const [width, height, interlaced] of [
        [1, 1],
        [37, 35],
        [9, 5, true],
      ]) {
        const file = writePng({ width, height, type, depth, pixelOf, chunks, interlaced });
        assert.deepEqual(await decodeImage(file), pixelsOf(file), `type ${type} of ${depth} bits`);
      }
    }
  }
});

test("a WebP keeps the colours of its transparent pixels", async () => {
  const colorOf = (x, y) => [40 * x, 90 * y, 7, 100 * y];
  const data = Uint8Array.from(
    { length: 4 * 15 },
    (_, i) => colorOf((i >> 2) % 5, Math.floor(i / 20))[i % 4],
  );
  assert.deepEqual(await decodeImage(await makeWebp(5, 3, colorOf)), { width: 5, height: 3, data });
});

test("a JPEG gives its colours", async () => {
  // Made by GDAL: 16 x 8 pixels, whose left half is (200, 30, 60) and whose right half is (10, 90, 250).
  const file = Buffer.from(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAIBAQEBAQIBAQECAgICAgQDAgICAgUEBAMEBgUGBgYFBgYGBwkIBgcJBwYGCAsICQoKCgoKBggLDAsKDAkKCgr/2wBDAQICAgICAgUDAwUKBwYHCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgr/wAARCAAIABADASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAj/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFQEBAQAAAAAAAAAAAAAAAAAABgj/xAAZEQACAwEAAAAAAAAAAAAAAAAACEWExEb/2gAMAwEAAhEDEQA/AJPAU8ns3W0Dx9+cuZT/2Q==",
    "base64",
  );
  const { width, height, data } = await decodeImage(file);
  assert.deepEqual([width, height], [16, 8]);
  near([...data.subarray(0, 4), ...data.subarray(-4)], [200, 30, 60, 255, 10, 90, 250, 255], 2);
});

test("pngjs reads back what encodeImage wrote, from either kind of array", () => {
  const image = pixelsOf(noisePng(1, 33));
  assert.deepEqual(pixelsOf(encodeImage(image)), image);
  assert.deepEqual(encodeImage({ ...image, data: Uint8ClampedArray.from(image.data) }), encodeImage(image));
  throwsCode(() => encodeImage({ ...image, height: 32 }), "length_mismatch", /^image\.data /);
});

test("another kind of file is named", async () => {
  await rejectsCode(decodeImage(Buffer.from("DDS |0123456789")), "unknown_format", /but is a DDS texture\.$/);
  await rejectsCode(decodeImage(noisePng(1).subarray(0, 40)), "png_truncated");
});
