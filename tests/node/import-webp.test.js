import assert from "node:assert/strict";
import { test } from "node:test";
import { detectFormat, memoryUsage, readHeightmap, TerraneError } from "terrane";
import { near, throwsCode } from "../support/assert.js";
import { colorOf, ENCODERS, gridOf, land, metresOf, read, roundedMetres } from "../support/imports.js";
import { makeWebp } from "../support/webp.js";

const metresAt = (x, z) => Math.round(900 + 500 * land(x, z));
const encoded = (encoding, options) =>
  makeWebp(40, 30, (x, z) => colorOf(ENCODERS[encoding](metresAt(x, z))), options);
const codesOf = ({ codes }) => codes;

for (const encoding of Object.keys(ENCODERS)) {
  test(`a lossless WebP gives its ${encoding} heights`, async () => {
    const file = await encoded(encoding);
    assert.equal(detectFormat(file), encoding);
    assert.deepEqual(roundedMetres(readHeightmap(file)), [...gridOf(Float64Array, 40, 30, metresAt)]);
    assert.deepEqual(codesOf(read(file, { format: encoding, size: 100 })), []);
  });
}

test("alpha changes no height, and transparent black is a hole", async () => {
  const pixels = [
    [1, 134, 160, 4],
    [1, 134, 170, 0],
    [0, 0, 0, 0],
    [1, 134, 180],
  ];
  const file = await makeWebp(2, 2, (x, z) => pixels[2 * z + x]);
  assert.deepEqual(roundedMetres(readHeightmap(file)), [0, 1, null, 2]);
});

test("a grey WebP is read as 8-bit codes", async () => {
  const file = await makeWebp(2, 2, (x, z) => [...Array(3).fill(85 * (2 * z + x)), x && !z ? 0 : 255]);
  assert.equal(detectFormat(file), "webp");
  const options = { min: 0, max: 30, size: 1, format: "webp" };
  assert.deepEqual(roundedMetres(readHeightmap(file, options)), [0, null, 20, 30]);
  assert.ok(codesOf(read(file, options)).includes("low_precision"));
});

test("a lossy WebP is read, with a note", async () => {
  const file = await makeWebp(40, 30, (x, z) => Array(3).fill(3 * x + 2 * z), { lossy: true });
  const options = { min: 0, max: 255, size: 1 };
  near(
    [...metresOf(readHeightmap(file, options))],
    [...gridOf(Float64Array, 40, 30, (x, z) => 3 * x + 2 * z)],
    6,
  );
  assert.ok(codesOf(read(file, options)).includes("lossy_image"));
  const colored = await encoded("terrarium", { lossy: true });
  assert.ok(codesOf(read(colored, { format: "terrarium" })).includes("lossy_image"));
});

test("a picture is refused, and the message names the option", async () => {
  const file = await makeWebp(32, 32, (x, z) => [8 * x, 8 * z, 90]);
  throwsCode(() => readHeightmap(file), "ambiguous_input", /picture.*format/);
});

test("every prefix of a WebP is refused as truncated", async () => {
  const file = await encoded("terrarium");
  for (let length = 12; length < file.length; length++)
    throwsCode(() => readHeightmap(file.subarray(0, length)), "webp_truncated", /ends after/);
});

test("a damaged WebP gives a coded error or a field, and leaks nothing", async () => {
  for (const file of [await encoded("terrarium"), await encoded("terrarium", { lossy: true })]) {
    const [before, codes] = [memoryUsage().liveBytes, new Set()];
    // From byte 30, so that the size stays small.
    for (let at = 30; at < Math.min(file.length, 200); at++) {
      try {
        readHeightmap(file.with(at, file[at] ^ 0x5a), { format: "terrarium" });
      } catch (error) {
        assert.ok(error instanceof TerraneError, String(error));
        codes.add(error.code);
      }
    }
    assert.deepEqual([...codes], ["webp_corrupt"]);
    assert.equal(memoryUsage().liveBytes, before);
  }
});

test("a WebP that states too many pixels is refused at once", async () => {
  const file = await encoded("terrarium");
  file.set([0xff, 0xff, 0xff, 0x0f], 21);
  throwsCode(() => readHeightmap(file), "limit_exceeded", /16384/);
});
