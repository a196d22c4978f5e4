import assert from "node:assert/strict";
import { test } from "node:test";
import { adaptiveMesh, chunkMesh, chunkWaterMesh, parseDescriptor } from "terrane";
import { near, throwsCode } from "../support/assert.js";
import { isHole, makeField, roughField } from "../support/fields.js";
import { chunksOf, itemOf, latticeOf } from "../support/meshes.js";
import { linearOf, paintOf, randomSurface, randomWideSurface } from "../support/paint.js";
import { seeded } from "../support/random.js";

const paint = (field, surface, rest) => chunkMesh(field, 0, 0, 999, 0, 0, null, { surface, ...rest });
const level = (y) => makeField(2, 2, () => 0, { base: y });
const named = (...names) => names.map((name) => ({ name }));
const splats = (pixel) => Uint8Array.from([pixel, pixel, pixel, pixel].flat());
const weightsOf = (field, surface) => itemOf(paint(field, surface).weights, 0, 4);

test("colours and weights follow the rules at every level, times the colours given", () => {
  const random = seeded(26);
  for (let turn = 0; turn < 60; turn++) {
    const [columns, rows, chunkRes] = turn % 10 ? [random.integer(2, 24), 13, 11] : [333, 3, 400];
    const field = roughField(random, columns, rows, turn % 3 ? 0 : 0.1);
    const surface = (turn % 4 === 1 || turn === 20 ? randomWideSurface : randomSurface)(random, field);
    const tints = turn % 2 ? null : Uint8Array.from({ length: 3 * columns * rows }, () => 256 * random());
    for (const { cx, cz, rect } of chunksOf(field, chunkRes)) {
      const lod = random.integer(0, 3);
      const mesh = chunkMesh(field, cx, cz, chunkRes, lod, 0, tints, { surface });
      latticeOf(rect, lod).forEach(([x, z], i) => {
        if (isHole(field, x, z)) return;
        const { color, weights } = paintOf(field, surface, x, z);
        const tinted = color.map((part, k) => part * (tints ? tints[3 * (z * columns + x) + k] / 127.5 : 1));
        near(itemOf(mesh.colors, i), tinted, 2e-5, `turn ${turn}: the colour of ${x}, ${z}`);
        near(itemOf(mesh.weights, i, 4), weights, 2e-5, `turn ${turn}: the weights of ${x}, ${z}`);
      });
    }
  }
});

test("a sample has the same paint, bit for bit, in every chunk, level and skirt", () => {
  const random = seeded(27);
  for (let turn = 0; turn < 10; turn++) {
    const field = { ...roughField(random, 25, 17), size: 24, sizeZ: 16 };
    const surface = (turn % 2 ? randomWideSurface : randomSurface)(random, field);
    const whole = paint(field, surface);
    for (const { cx, cz, rect } of chunksOf(field, 9)) {
      const mesh = chunkMesh(field, cx, cz, 9, turn % 3, 50, null, { surface, into: paint(field, surface) });
      for (let i = 0; i < mesh.positions.length / 3; i++) {
        const [x, , z] = itemOf(mesh.positions, i);
        const sample = (rect.z0 + 4 + z) * 25 + rect.x0 + 4 + x;
        assert.deepEqual(itemOf(mesh.colors, i), itemOf(whole.colors, sample));
        assert.deepEqual(itemOf(mesh.weights, i, 4), itemOf(whole.weights, sample, 4));
      }
    }
  }
});

test("a layer with heightMin -50 paints above -50 m, and fades out over the 6 m below", () => {
  const layers = [{ name: "water" }, { name: "sand", auto: { heightMin: -50 } }];
  const sand = [-500, -56, -53, -50, -49, 0, 9000].map((y) => weightsOf(level(y), { layers })[1]);
  assert.deepEqual(sand, [0, 0, 0.5, 1, 1, 1, 1]);
});

test("bounds of 0 count, and those past float32 neither paint nor spoil", () => {
  const share = (auto, y) => weightsOf(level(y), { layers: [{ name: "a" }, { name: "b", auto }] })[1];
  assert.deepEqual([share({ heightMin: 0 }, -1), share({ heightMax: 0 }, 1)], [0, 0]);
  assert.deepEqual([share({ slopeMin: 0, slopeMax: 0 }, 5), share({}, 5)], [1, 1]);
  assert.deepEqual(
    [share({ heightMin: 1e300 }, 5), share({ heightMin: -1e300, heightMax: 1e300 }, 5)],
    [0, 1],
  );
});

test("every sRGB code becomes its linear value, and an unknown name is grey", () => {
  const colorOf = (layer) => itemOf(paint(level(0), { layers: [layer] }).colors, 0);
  for (let code = 0; code < 256; code++) {
    const hex = code.toString(16).padStart(2, "0");
    const color = `#${hex}${hex.toUpperCase()}00`;
    assert.deepEqual(colorOf({ name: "snow", color }), linearOf(color).map(Math.fround));
  }
  for (const name of ["constructor", "__proto__", "<script>", "grass\0", "gras"])
    near(colorOf({ name }), linearOf("#808080"), 1e-7);
});

test("splats replace the base and the bands, but not where they give no layer any weight", () => {
  const layers = named("grass", "dirt");
  assert.deepEqual(weightsOf(level(0), { layers, weights: splats([10, 30, 200, 255]) }), [0.25, 0.75, 0, 0]);
  assert.deepEqual(weightsOf(level(0), { layers, weights: splats([0, 0, 0, 255]) }), [0.5, 0.5, 0, 0]);
  const snowy = {
    layers: [...layers, { name: "snow", auto: { heightMin: 10 } }],
    weights: splats([0, 9, 0, 0]),
  };
  assert.deepEqual(weightsOf(level(9), snowy), [0, 1, 0, 0]);
  assert.deepEqual(weightsOf(level(9), { ...snowy, weights: splats([0, 0, 0, 0]) }), [0.25, 0.25, 0.5, 0]);
});

test("a road shows under a fifth layer's snow, and a layer for paint only shows nowhere else", () => {
  const snow = { name: "snow", auto: { heightMin: 10 } };
  const layers = [
    { name: "grass" },
    ...named("road", "b", "c").map((layer) => ({ ...layer, paintOnly: true })),
    snow,
  ];
  assert.deepEqual(weightsOf(level(99), { layers, weights: splats([0, 255, 0, 0]) }), [0, 1, 0, 0]);
  assert.deepEqual(weightsOf(level(99), { layers }), [0, 0, 0, 0]);
  assert.deepEqual(weightsOf(level(0), { layers }), [1, 0, 0, 0]);
  // With no plain layer, the base is the first that has a band; and with none of those either, the first.
  assert.deepEqual(weightsOf(level(0), { layers: layers.slice(1) }), [0, 0, 0, 1]);
  assert.deepEqual(weightsOf(level(0), { layers: layers.slice(1, 4) }), [1, 0, 0, 0]);
});

test("with no layers the ground grows lighter with its place in the range, and has no weights", () => {
  const ramp = (rest) =>
    paint(
      makeField(21, 2, (x) => x / 20, rest),
      { layers: [] },
    );
  const { colors, weights } = ramp({});
  assert.equal(weights, undefined);
  for (let i = 3; i < 3 * 21; i++) assert.ok(colors[i] > colors[i - 3] && colors[i] < 1);
  assert.deepEqual(ramp({ base: -4000, height: 9000 }).colors, colors);
});

test("a descriptor's layers paint as they are, and a mesh that is not painted drops old weights", () => {
  const text = `{"format": "molen/terrain@2", "name": "n", "height": {"min": 0, "max": 1},
    "tiles": {"heightUrl": "h.png"}, "layers": [{"name": "rock", "materialRef": "m"}]}`;
  const into = paint(level(0), { layers: parseDescriptor(text).layers });
  near(itemOf(into.colors, 3), linearOf("#6a6a66"), 1e-7);
  assert.equal(paint(level(0), { layers: named("a") }, { into }).weights.buffer, into.weights.buffer);
  assert.equal(paint(level(0), null, { into }).weights, undefined);
  assert.equal(adaptiveMesh(level(0), { maxError: 1, into }).weights, undefined);
  const flooded = { ...level(0), chunkRes: 2, water: null, seaLevel: 0.5 };
  assert.equal(chunkWaterMesh(flooded, 0, 0, { into }).weights, undefined);
});

test("a bad surface is refused, with the member at fault", () => {
  const refused = (surface, code, message) => throwsCode(() => paint(level(0), surface), code, message);
  for (const [layer, message] of [
    [{ name: "" }, /layers\[1\] must have a name/],
    [{ name: 5 }, /layers\[1\]\.name must be a string/],
    [{ colour: "#ffffff" }, /no key "colour"/],
    [{ color: "#fff" }, /#rrggbb/],
    [{ color: "#12345g" }, /#rrggbb/],
    [{ color: "" }, /color must be left out/],
    [{ tiling: 0 }, /tiling above 0/],
    [{ size: 0 }, /size must be above 0/],
    [{ paintOnly: 1 }, /paintOnly must be true or false/],
    [{ paintOnly: true, auto: {} }, /either auto or paintOnly/],
    [{ auto: true }, /auto must be an object/],
    [{ auto: { minHeight: 1 } }, /no key "minHeight"/],
    [{ auto: { heightMin: NaN } }, /auto\.heightMin must be a finite/],
    [{ auto: { heightMin: 2, heightMax: 1 } }, /heightMin at most/],
    [{ auto: { slopeMin: 30 } }, /not degrees/],
    [{ auto: { slopeMin: 0.5, slopeMax: 0.4 } }, /slopeMin at most/],
  ])
    refused({ layers: [{ name: "a" }, { name: "b", ...layer }] }, "invalid_argument", message);
  refused(named("grass"), "invalid_argument", /surface must be an object with layers/);
  refused({}, "invalid_argument", /surface\.layers must be an array/);
  refused({ layers: [], weights: new Float32Array(16) }, "invalid_argument", /Uint8Array/);
  refused({ layers: [], weights: new Uint8Array(12) }, "length_mismatch", /surface\.weights must have 16/);
  const weights = new Uint8Array(16);
  refused({ layers: [], weightLayers: weights }, "invalid_argument", /weightLayers must come with weights/);
  refused(
    { layers: [], weights, weightLayers: new Uint8Array(4) },
    "length_mismatch",
    /weightLayers must have 16/,
  );
  refused({ layers: Array(257).fill({ name: "a" }) }, "limit_exceeded", /256 layers/);
});
