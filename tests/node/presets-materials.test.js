import assert from "node:assert/strict";
import { test } from "node:test";
import {
  GROUND_MATERIALS,
  groundLayer,
  groundMaterial,
  groundMaterialOf,
  presetTextures,
} from "terrane/presets";
import { near, throwsCode } from "../support/assert.js";

const SIDE = 128;
const drawn = Object.keys(GROUND_MATERIALS).map((name) => [name, groundMaterial(name, { resolution: SIDE })]);

const at = ({ width, data }, x, y, channel = 0) =>
  data[4 * (((y + width) % width) * width + ((x + width) % width)) + channel];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const overPixels = (side, value) =>
  Array.from({ length: side * side }, (_, i) => value(i % side, Math.floor(i / side)));

function correlation(a, b) {
  const [meanA, meanB] = [mean(a), mean(b)];
  const product = (p, meanP, q, meanQ) => mean(p.map((value, i) => (value - meanP) * (q[i] - meanQ)));
  return product(a, meanA, b, meanB) / Math.sqrt(product(a, meanA, a, meanA) * product(b, meanB, b, meanB));
}

/** In linear light, as a mipmap averages. */
function assertMeanColor(image, color, label) {
  const linear = (code) => (code <= 10 ? code / 255 / 12.92 : ((code / 255 + 0.055) / 1.055) ** 2.4);
  for (const channel of [0, 1, 2]) {
    const light = mean(overPixels(image.width, (x, y) => linear(at(image, x, y, channel))));
    near(
      255 * (1.055 * light ** (1 / 2.4) - 0.055),
      parseInt(color.slice(1 + 2 * channel, 3 + 2 * channel), 16),
      2,
      label,
    );
  }
}

test("a material is no rougher across its edges than between other rows and columns", () => {
  for (const [name, images] of drawn) {
    for (const key of ["color", "height"]) {
      const image = images[key];
      const steps = (step) =>
        Array.from({ length: SIDE }, (_, i) =>
          mean(Array.from({ length: SIDE }, (_, k) => Math.abs(step(i, k)))),
        );
      for (const [edge, ...inside] of [
        steps((x, y) => at(image, x, y) - at(image, x - 1, y)),
        steps((y, x) => at(image, x, y) - at(image, x, y - 1)),
      ])
        assert.ok(edge <= 1.25 * Math.max(...inside), `${name}'s ${key}: ${edge} at the edge`);
    }
  }
});

test("a material has its stated mean colour, or the one that is asked for", () => {
  for (const [name, { color }] of drawn) assertMeanColor(color, GROUND_MATERIALS[name].color, name);
  assertMeanColor(groundMaterial("rock", { resolution: 32, color: "#9C6446" }).color, "#9c6446", "red rock");
});

test("normals have unit length, and lean away from higher ground with green up the image", () => {
  for (const [name, { normal, height }] of drawn) {
    const parts = [0, 1, 2].map((channel) =>
      overPixels(SIDE, (x, y) => at(normal, x, y, channel) / 127.5 - 1),
    );
    assert.ok(
      parts[0].every((x, i) => Math.abs(Math.hypot(x, parts[1][i], parts[2][i]) - 1) < 0.01),
      name,
    );
    const fallsRight = overPixels(SIDE, (x, y) => at(height, x - 1, y) - at(height, x + 1, y));
    const fallsUp = overPixels(SIDE, (x, y) => at(height, x, y + 1) - at(height, x, y - 1));
    assert.ok(correlation(parts[0], fallsRight) > 0.9 && correlation(parts[1], fallsUp) > 0.9, name);
  }
});

test("another resolution shows the same things in the same places", () => {
  for (const [name, { height }] of drawn.filter(([each]) =>
    ["pebbles", "rock", "sand", "mud"].includes(each),
  )) {
    const fine = groundMaterial(name, { resolution: 2 * SIDE }).height;
    const halved = overPixels(SIDE, (x, y) =>
      mean([0, 1, 2, 3].map((i) => at(fine, 2 * x + (i % 2), 2 * y + (i >> 1)))),
    );
    assert.ok(
      correlation(
        halved,
        overPixels(SIDE, (x, y) => at(height, x, y)),
      ) > 0.9,
      name,
    );
  }
});

test("a resolution or a colour that cannot be drawn is refused by its name", () => {
  for (const resolution of [8, 100, 4096])
    throwsCode(
      () => groundMaterial("snow", { resolution }),
      "invalid_argument",
      /resolution must be a power of two/,
    );
  throwsCode(
    () => groundMaterial("snow", { color: "white" }),
    "invalid_argument",
    /color must be of the form/,
  );
  throwsCode(() => groundMaterial("toString"), "invalid_argument", /name must be "grass" or/);
});

test("presetTextures serves the built-in material that a layer names, in the layer's colour, and no other", async () => {
  const layer = { ...groundLayer("sand"), color: "#806040" };
  assert.equal(groundMaterialOf(layer), "sand");
  const [images, again] = await Promise.all([presetTextures(layer, 0), presetTextures({ ...layer }, 1)]);
  assert.equal(again, images);
  assert.deepEqual(images, groundMaterial("sand", { color: "#806040" }));
  assert.equal(await presetTextures({ ...layer, textures: { color: new Uint8Array(1) } }), undefined);
  for (const materialRef of [undefined, "sand", "terrane:lava"])
    assert.equal(await presetTextures({ name: "sand", materialRef }), undefined);
});
