import assert from "node:assert/strict";
import { test } from "node:test";
import { encodeImage, packGroundTexture } from "terrane";
import { TerrainObject } from "terrane/three";
import { near, throwsCode } from "../support/assert.js";
import { linearOf, sum } from "../support/paint.js";
import { seeded } from "../support/random.js";
import { hills } from "../support/three-scenes.js";

const LAYER = { name: "grass" };
const toLinear = (byte) => linearOf(`#${byte.toString(16).padStart(2, "0")}0000`)[0];
const toSrgb = (linear) => 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
const channelOf = (bytes, channel) => [...bytes].filter((_, i) => i % 4 === channel);
const meanOf = (values) => sum(values) / values.length;

const imageOf = (width, height, byteAt) => ({
  width,
  height,
  data: Uint8Array.from({ length: 4 * width * height }, (_, i) =>
    byteAt((i >> 2) % width, Math.floor((i >> 2) / width), i % 4),
  ),
});

/** The mean of a repeating image under a box round a texel, which is at least a pixel wide, by many points. */
function filtered({ width, height, data }, side, x, y, channel, decode) {
  const POINTS = 240;
  const partsOf = (texel, pixels) => {
    const [parts, ratio] = [Array(pixels).fill(0), pixels / side];
    for (let i = 0; i < POINTS; i++) {
      const at = (texel + 0.5) * ratio + ((i + 0.5) / POINTS - 0.5) * Math.max(ratio, 1);
      parts[(Math.floor(at) + pixels) % pixels] += 1 / POINTS;
    }
    return parts;
  };
  const [across, down] = [partsOf(x, width), partsOf(y, height)];
  return sum(
    down.flatMap((a, row) =>
      across.map((b, column) => a * b * decode(data[4 * (row * width + column) + channel])),
    ),
  );
}

test("images of any sizes are resized round their edges, colours in linear light", () => {
  const random = seeded(8);
  const noise = () => imageOf(random.integer(1, 12), random.integer(1, 12), () => random.integer(30, 255));
  for (let round = 0; round < 12; round++) {
    const [images, resolution] = [
      { color: noise(), normal: noise(), roughness: noise() },
      random.integer(1, 6),
    ];
    const isLinear = round % 2 === 1;
    const { color, relief, meanColor, meanRoughness } = packGroundTexture(LAYER, images, {
      resolution,
      colorSpace: isLinear ? "linear" : "srgb",
    });
    for (let i = 0; i < resolution ** 2; i++) {
      const at = (image, channel, decode = Number) =>
        filtered(image, resolution, i % resolution, Math.floor(i / resolution), channel, decode);
      const colors = [0, 1, 2].map((k) =>
        toSrgb(at(images.color, k, isLinear ? (byte) => byte / 255 : toLinear)),
      );
      near(color.subarray(4 * i, 4 * i + 3), colors, 2);
      near(
        relief.subarray(4 * i, 4 * i + 4),
        [...[0, 1, 2].map((k) => at(images.normal, k)), at(images.roughness, 1)],
        1.5,
      );
    }
    near(
      meanColor,
      [0, 1, 2].map((k) => meanOf(channelOf(color, k).map(toLinear))),
      1e-6,
    );
    near(meanRoughness, meanOf(channelOf(relief, 3)) / 255, 1e-6);
  }
});

test("every code survives, at the same size and at another", () => {
  const ramp = imageOf(256, 1, (x) => x);
  for (const image of [ramp, imageOf(256, 256, (x) => x)]) {
    const { resolution, color, relief } = packGroundTexture(LAYER, { color: image, normal: image });
    assert.equal(resolution, 256);
    for (const bytes of [color, relief])
      assert.deepEqual(channelOf(bytes.subarray(0, 1024), 1), channelOf(ramp.data, 1));
  }
});

test("heights keep their order, and get one mean and one contrast whatever their levels", () => {
  const heightsOf = (images) => channelOf(packGroundTexture(LAYER, images).color.subarray(0, 64), 3);
  const [dim, bright] = [(x) => 10 + 3 * x, (x) => 100 + 9 * x].map((byteAt) => imageOf(16, 16, byteAt));
  const heights = heightsOf({ height: dim });
  near([heightsOf({ height: bright }), heightsOf({ color: bright })], [heights, heights], 1);
  assert.ok(heights.every((height, x) => x === 0 || height > heights[x - 1]));
  near(
    [meanOf(heights), Math.sqrt(meanOf(heights.map((height) => (height - 127.5) ** 2)))],
    [127.5, 48],
    0.5,
  );
});

test("what is missing is the layer's colour, level and matt", () => {
  const { color, relief, meanColor, meanRoughness } = packGroundTexture({ name: "a", color: "#20a0ff" });
  near(
    [color, relief],
    [
      [0x20, 0xa0, 0xff, 127.5],
      [128, 128, 255, 255],
    ],
    0.5,
  );
  assert.equal(meanRoughness, 1);
  near([meanColor, packGroundTexture(LAYER).meanColor], ["#20a0ff", "#4a7a3a"].map(linearOf), 1e-9);
});

test("a bad image is refused by its name", () => {
  const { data } = imageOf(2, 2, () => 0);
  const packing = (images, options) => () => packGroundTexture(LAYER, images, options);
  throwsCode(packing({ normal: { width: 2, height: 3, data } }), "length_mismatch", /images\.normal/);
  throwsCode(
    packing({ height: { width: 20000, height: 1, data } }),
    "limit_exceeded",
    /images\.height .* 16384/,
  );
  throwsCode(
    packing({ color: { width: 2, height: 2, data: new Float32Array(16) } }),
    "invalid_argument",
    /images\.color\.data/,
  );
  throwsCode(packing({}, { resolution: 4097 }), "limit_exceeded", /resolution/);
});

test("prepare waits for a layer's files, and names the layer whose images cannot be used", async () => {
  // Images need no more of a renderer than this.
  const renderer = { isWebGLRenderer: true, render() {} };
  const objectWith = (textures, options) =>
    new TerrainObject(hills(9, { surface: { layers: [LAYER, { name: "road", textures }] } }), options);
  const file = encodeImage(imageOf(4, 4, (x, y) => 16 * (x + y)));
  const [object, events] = [objectWith({ color: file }), []];
  object.addEventListener("change", ({ type }) => events.push(type));
  await object.prepare(renderer);
  assert.deepEqual([events, "GROUND_TEXTURES" in object.material.defines], [["change"], true]);
  await assert.rejects(objectWith({ normal: file.slice(0, 50) }).prepare(renderer), {
    code: "png_truncated",
    message: /layer "road".*normal/,
  });
  const layerTexture = (_, index) =>
    index ? { color: { width: 3, height: 3, data: new Uint8Array(4) } } : undefined;
  await assert.rejects(objectWith(undefined, { layerTexture }).prepare(renderer), {
    code: "length_mismatch",
    message: /layer "road".*images\.color/,
  });
  throwsCode(
    () => objectWith(undefined, { layerTexture: () => ({ normal: "n.png" }) }),
    "invalid_argument",
    /normal that layerTexture gives/,
  );
});
