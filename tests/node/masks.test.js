import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, makeTerrainAsset, readMask, readSplatMaps, writeTerrain } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { fullAsset } from "../support/assets.js";
import { makeField, roughField } from "../support/fields.js";
import { paintArrays, randomSurface, weightsAt } from "../support/paint.js";
import { GREY, GREY_ALPHA, INDEXED, pngOfRows, RGB, RGBA, writePng } from "../support/png-writer.js";
import { readWithPngjs } from "../support/pngjs.js";
import { seeded } from "../support/random.js";
import { writeTiff } from "../support/tiff-writer.js";

const flat = (columns, rows, rest) => makeField(columns, rows, () => 0.5, rest);
const png = (type, rows, rest) => pngOfRows(rows, { depth: 8, type, ...rest });
const SHADES = [
  [0, 51],
  [204, 255],
];
const each = (change) => SHADES.map((row) => row.map(change));
const bytesOf = async (...args) =>
  Array.from((await readMask(...args)).heights, (value) => Math.round(255 * value));

/** Uncompressed, 32 bits a pixel, from the top row down. */
const tga = (rows) =>
  Uint8Array.of(
    0,
    0,
    2,
    ...Array(9).fill(0),
    rows[0].length,
    0,
    rows.length,
    0,
    32,
    0x28,
    ...rows.flat().flatMap(([r, g, b, a]) => [b, g, r, a]),
  );

test("a mask is the same however it was saved", async () => {
  const [exr] = (
    await writeTerrain(
      makeField(2, 2, (x, z) => SHADES[z][x] / 255),
      "a.exr",
    )
  ).files;
  const files = {
    grey: png(GREY, SHADES),
    "16 bits": png(
      GREY,
      each((shade) => 257 * shade),
      { depth: 16 },
    ),
    RGB: png(
      RGB,
      each((shade) => [shade, shade, shade]),
    ),
    "opaque RGBA": png(
      RGBA,
      each((shade) => [shade, shade, shade, 255]),
    ),
    "white on nothing": png(
      GREY_ALPHA,
      each((shade) => [255, shade]),
    ),
    "red on nothing": png(
      RGBA,
      each((shade) => [shade && 200, 0, 0, shade]),
    ),
    palette: png(
      INDEXED,
      [
        [0, 1],
        [2, 3],
      ],
      { chunks: [["PLTE", SHADES.flat().flatMap((shade) => [shade, shade, shade])]] },
    ),
    TGA: new Blob([tga(each((shade) => [shade, shade, shade, 255]))]),
    PGM: Buffer.concat([Buffer.from("P5 2 2 255\n"), Buffer.from(SHADES.flat())]),
    TIFF: writeTiff(Uint8Array.from(SHADES.flat()), { width: 2 }),
    "float TIFF": writeTiff(Float32Array.of(NaN, 0.2, 0.8, 1.01), { width: 2 }),
    EXR: exr.bytes,
  };
  for (const [form, file] of Object.entries(files))
    assert.deepEqual(await bytesOf(file, flat(2, 2)), SHADES.flat(), form);
  assert.deepEqual(await bytesOf(files.grey, flat(2, 2), { invert: true }), [255, 204, 51, 0]);
  assert.deepEqual(
    await bytesOf(writeTiff(Uint8Array.of(0, 1, 1, 0), { width: 2 }), flat(2, 2)),
    [0, 255, 255, 0],
  );
});

test("a mask of any size is stretched from corner to corner, and fine detail is averaged", async () => {
  assert.deepEqual(
    await bytesOf(png(GREY, [[0, 200]]), flat(5, 2)),
    [0, 50, 100, 150, 200, 0, 50, 100, 150, 200],
  );
  const stripes = writePng({ width: 65, height: 65, depth: 8, pixelOf: (x) => 255 * (x % 2) });
  near((await bytesOf(stripes, flat(5, 5))).slice(11, 14), [127.5, 127.5, 127.5], 1);
});

test("an image that is no mask is refused, with its name and the cause", async () => {
  const colors = new File(
    [
      png(
        RGB,
        each((shade) => [shade, 7, 99]),
      ),
    ],
    "map.png",
  );
  await rejectsCode(
    readMask(colors, flat(2, 2)),
    "ambiguous_input",
    /^map\.png: .*has colours\. Set channel/,
  );
  assert.deepEqual(await bytesOf(colors, flat(2, 2), { channel: "red" }), SHADES.flat());
  await rejectsCode(readMask(colors, flat(2, 2), { channel: "alpha" }), "invalid_argument", /has none/);
  await rejectsCode(
    readMask(writeTiff(Float32Array.of(0, 1, 2, 800), { width: 2 }), flat(2, 2)),
    "value_out_of_range",
    /0 to 1/,
  );
  await rejectsCode(
    readMask(Buffer.from("ncols 2\nnrows 2\n1 2 3 4 5 6 7"), flat(2, 2)),
    "unknown_format",
    /Expected a PNG/,
  );
  await rejectsCode(readMask(png(GREY, SHADES).subarray(0, 50), flat(2, 2)), "png_truncated");
  await rejectsCode(readMask("no/such.png", flat(2, 2)), "not_found", /such\.png/);
  await rejectsCode(readSplatMaps(png(GREY, SHADES), flat(2, 2)), "ambiguous_input", /One grey image/);
});

test("a splat map's channels weigh the next layers, and an alpha that is only opaque weighs none", async () => {
  const pixels = [
    [
      [200, 55, 0, 0],
      [0, 0, 0, 255],
    ],
    [
      [1, 2, 3, 4],
      [0, 0, 0, 0],
    ],
  ];
  const [notes, terrain] = [[], flat(2, 2, { surface: { layers: [{ name: "moss" }] } })];
  const { layers, weights } = await readSplatMaps(tga(pixels), terrain, {
    onNote: ({ code }) => notes.push(code),
  });
  assert.deepEqual([[...weights], notes], [pixels.flat(2), ["layers_added"]]);
  assert.deepEqual(
    layers.map(({ name }) => name),
    ["moss", "layer 2", "layer 3", "layer 4"],
  );
  assert.equal(terrain.surface.layers.length, 1);

  const opaque = await readSplatMaps(
    png(
      RGBA,
      each((shade) => [shade, 255 - shade, 0, 255]),
    ),
    flat(2, 2),
  );
  assert.deepEqual([opaque.layers.length, [...opaque.weights.subarray(4, 8)]], [2, [51, 204, 0, 0]]);
  const mixed = await readSplatMaps(
    [
      png(GREY, SHADES),
      png(
        RGB,
        each(() => [1, 2, 30]),
      ),
    ],
    flat(2, 2),
  );
  assert.deepEqual([...mixed.weights.subarray(4, 8)], [51, 1, 2, 30]);
  const last = await readSplatMaps(
    png(
      RGBA,
      each(() => [0, 0, 0, 255]),
    ),
    flat(2, 2),
  );
  assert.deepEqual([...last.weights.subarray(0, 4)], [0, 0, 0, 255]);
});

const mapsOf = async (terrain, maps) => (await writeTerrain(terrain, "a.png", { maps })).files.slice(1);

test("weights and holes that go out come back the same, for any number of layers", async () => {
  const random = seeded(8);
  for (const count of [1, 2, 3, 4, 5, 7, 9]) {
    const field = roughField(random, 17, 12, 0.05);
    const surface = randomSurface(random, field, count);
    for (const maps of ["rgba", "grey"]) {
      const files = await mapsOf({ ...field, surface }, maps);
      const bare = makeTerrainAsset({
        ...field,
        holes: undefined,
        heights: field.heights.map((height) => height || 0),
        surface: { layers: surface.layers },
      });
      const editor = createEditor(bare);
      await editor.applyAll({ tool: "hole", image: await readMask(files.at(-1).bytes, bare) });
      editor.set({
        surface: await readSplatMaps(
          files.slice(0, -1).map(({ bytes }) => bytes),
          bare,
        ),
      });
      editor.dispose();
      assert.deepEqual([bare.holes, bare.surface.layers.length], [field.holes.map(Boolean), count]);
      for (const [i, { bytes }] of (await mapsOf(bare, maps)).entries()) {
        const [found, expected] = [bytes, files[i].bytes].map((png) =>
          readWithPngjs(png).data.filter((_, at) => !field.holes[at >> 2]),
        );
        near(found, expected, count <= 4 ? 0 : 5, `${files[i].name} of ${count} layers`);
      }
    }
  }
});

test("images of one layer each name the layers that they add", async () => {
  const surface = { layers: [{ name: "grass" }, { name: "Schnee", auto: { heightMin: 9 } }] };
  const files = (await mapsOf(flat(3, 3, { surface }), "grey")).map(
    ({ name, bytes }) => new File([bytes], name),
  );
  assert.deepEqual(
    (await readSplatMaps(files, flat(3, 3))).layers.map(({ name }) => name),
    ["grass", "Schnee"],
  );
});

test("images paint layers after the fourth, and a sample keeps its heaviest four, with a note", async () => {
  const images = [
    png(
      RGBA,
      each(() => [9, 0, 0, 0]),
    ),
    png(
      RGBA,
      each((shade) => [shade, 0, 0, 0]),
    ),
  ];
  const { layers, ...paint } = await readSplatMaps(images, flat(2, 2));
  assert.equal(layers.length, 5);
  assert.deepEqual(
    paint,
    paintArrays(4, (i) => [
      [0, 9],
      [4, SHADES.flat()[i]],
    ]),
  );

  const notes = [];
  const crowded = [
    [50, 10, 40, 0],
    [60, 30, 0, 0],
  ].map((pixel) =>
    png(
      RGBA,
      each(() => pixel),
    ),
  );
  const terrain = flat(2, 2, { surface: { layers: [{ name: "grass" }] } });
  const surface = await readSplatMaps(crowded, terrain, { onNote: (note) => notes.push(note) });
  assert.deepEqual(weightsAt(surface, 3), [50, 0, 40, 0, 60, 30]);
  assert.deepEqual(
    surface.layers.map(({ paintOnly }) => paintOnly),
    [undefined, ...Array(5).fill(true)],
  );
  assert.match(notes.find(({ code }) => code === "weights_left_out").message, /5\.3% of the ground/);
});

test("a mask sets a scatter's density, and undo takes it back", async () => {
  const [{ proto }] = fullAsset(seeded(1), 3, 3).layers;
  const asset = makeTerrainAsset(flat(91, 31, { layers: [{ name: "pines", proto, instances: [] }] }));
  const thirds = writePng({
    width: 300,
    height: 7,
    depth: 8,
    pixelOf: (x) => [0, 128, 255][Math.floor(x / 100)],
  });
  const editor = createEditor(asset);
  await editor.applyAll({ tool: "scatter", layer: "pines", gap: 1, image: await readMask(thirds, asset) });
  const [{ pos }] = asset.layers;
  const [none, half, full] = [0, 1, 2].map(
    (third) => pos.filter((x, i) => i % 3 === 0 && Math.abs((3 * x) / 65535 - third - 0.5) < 0.45).length,
  );
  assert.ok(none === 0 && full > 400, `${none} and ${full}`);
  near(half / full, 0.5, 0.08);
  editor.undo();
  assert.equal(asset.layers[0].count, 0);
  editor.dispose();
});
