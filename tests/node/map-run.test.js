/** Whole runs in the library, and the formats and the rounding of their tiles. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import decodeWebp, { init as initWebp } from "@jsquash/webp/decode.js";
import { TileType } from "pmtiles";
import { buildPyramid, createMapTiler, openPyramid, writePmtiles } from "terrane";
import { validate } from "terrane/validate";
import { near, rejectsCode } from "../support/assert.js";
import { temporaryFolder } from "../support/command.js";
import { makeField } from "../support/fields.js";
import {
  decodeTile,
  degreesAt,
  fieldOfShares,
  metresOf,
  pixelsOf,
  ramp,
  tileAt,
} from "../support/map-tiles.js";
import { TEMPLATE, tileFetch } from "../support/pyramids.js";
import { seeded } from "../support/random.js";
import { archiveIn } from "../support/survey.js";

const ALPS = [11, 47, 11.5, 47.25];
const slope = fieldOfShares(129, ramp);

async function open(context, terrain, settings) {
  const tiler = await createMapTiler(terrain, {
    tileSize: 64,
    encoding: "terrarium",
    bounds: ALPS,
    ...settings,
  });
  context.after(() => tiler.dispose());
  return tiler;
}

async function filesOf(pyramid) {
  const files = new Map();
  for await (const { path, read } of pyramid.tiles()) files.set(path, await read());
  return files;
}

async function bytesOf(pyramid) {
  const pieces = [];
  const bytes = new Uint8Array(await writePmtiles(pyramid, (piece, offset) => pieces.push([piece, offset])));
  for (const [piece, offset] of pieces) bytes.set(piece, offset);
  return bytes;
}

const pathOf = ({ z, x, y }) => `${z}/${x}/${y}.png`;

test("a whole run has the tiler's tiles, and a ramp is that ramp at every zoom", async (context) => {
  const tiler = await open(context, slope);
  const files = await filesOf(await buildPyramid(tiler));
  assert.deepEqual([...files.keys()].sort(), tiler.tiles().map(pathOf).sort());
  for (const tile of tiler.tiles()) {
    const pixel = 360 / 64 / 2 ** tile.z;
    for (const { height, degrees } of pixelsOf(tile, decodeTile(files.get(pathOf(tile)), "terrarium"))) {
      const [east, south] = [(degrees[0] - 11) / 0.5, (47.25 - degrees[1]) / 0.25];
      const inside = Math.min(0.5 * east, 0.5 * (1 - east), 0.25 * south, 0.25 * (1 - south)) / pixel;
      if (inside > 1) near(height, ramp(east, south), 0.4, `at ${degrees}, zoom ${tile.z}`);
      if (inside < -2) assert.equal(height, 0);
    }
  }
});

test("a lower zoom is the mean of unrounded heights, however coarse the deeper one's steps", async (context) => {
  const tile = { z: 6, x: 34, y: 22 };
  const bounds = [...degreesAt(tile, 1, 0, 1), ...degreesAt(tile, 1, 1, 0)];
  const random = seeded(3);
  const rough = makeField(200, 200, random, { height: 30 });
  const build = async (precision) =>
    filesOf(await buildPyramid(await open(context, rough, { bounds, maxZoom: 7, precision })));
  const [exact, rounded] = [await build(undefined), await build(8)];
  const child = decodeTile(exact.get("7/68/44.png"), "terrarium");
  const parent = decodeTile(rounded.get("6/34/22.png"), "terrarium");
  for (let i = 0; i < 32 * 32; i++) {
    const [x, y] = [i % 32, i >> 5];
    const mean = [0, 1, 64, 65].reduce((sum, step) => sum + child[128 * y + 2 * x + step], 0) / 4;
    near(parent[64 * y + x], mean, 4 + 1 / 256);
    assert.equal(parent[64 * y + x] % 8, 0);
  }
});

test("read back, a whole run keeps a terrain's heights right up to its edges, at every zoom", async (context) => {
  const plateau = makeField(33, 33, () => 1, { base: 2000, height: 1 });
  const tiler = await open(context, plateau, {
    crs: "EPSG:25832",
    bounds: [7e5, 52e5, 74e4, 523e4],
    maxZoom: 11,
  });
  const files = await filesOf(await buildPyramid(tiler));
  const fetch = tileFetch({
    answer: (_, [z, x, y]) =>
      new Response(files.get(pathOf({ z, x, y })) ?? null, {
        status: files.has(pathOf({ z, x, y })) ? 200 : 404,
      }),
  });
  const pyramid = await openPyramid(TEMPLATE, { fetch, maxZoom: 11, encoding: "terrarium" });
  context.after(() => pyramid.dispose());
  const half = plateau.size / 2;
  const rim = [-half, -half / 3, half].flatMap((x) =>
    [-half, half / 3, half].map((z) => tiler.toLonLat(x, z)),
  );
  for (let zoom = 2; zoom <= 11; zoom++)
    near(await pyramid.elevations(rim, { zoom }), Array(9).fill(2001), 1e-3, `zoom ${zoom}`);
});

test("a tile made on demand is the whole run's at the deepest zoom, and within the stated tolerance above it", async (context) => {
  const waves = fieldOfShares(
    257,
    (x, z) => 2000 + 900 * Math.sin(40 * x) * Math.cos(23 * z) + 200 * Math.sin(150 * x * z),
  );
  const tiler = await open(context, waves);
  const files = await filesOf(await buildPyramid(tiler));
  const { maxzoom } = tiler.tileJson;
  const middle = (z) => tileAt(z, 11.2, 47.1);
  assert.deepEqual(files.get(pathOf(middle(maxzoom))), await tiler.png(middle(maxzoom)));
  for (let z = maxzoom - 3; z < maxzoom; z++) {
    const [whole, asked] = [files.get(pathOf(middle(z))), await tiler.png(middle(z))].map((png) =>
      decodeTile(png, "terrarium"),
    );
    for (let i = 65; i < 63 * 64 - 1; i++) {
      const round = [-65, -64, -63, -1, 0, 1, 63, 64, 65].map((step) => whole[i + step]);
      if (i % 64 === 0 || i % 64 === 63 || round.includes(0)) continue;
      near(asked[i], whole[i], (Math.max(...round) - Math.min(...round)) / 2 + 1 / 256, `zoom ${z}`);
    }
  }
});

test("a WebP holds the pixels of the PNG, and an archive says which it has", async (context) => {
  const wasm = createRequire(import.meta.url).resolve("@jsquash/webp/codec/dec/webp_dec.wasm");
  await initWebp(await WebAssembly.compile(readFileSync(wasm)));
  globalThis.ImageData ??= class {
    constructor(data) {
      this.data = data;
    }
  };
  const tiler = await open(context, slope, { tileFormat: "webp", minZoom: 10, workers: 1 });
  const tile = tileAt(11, 11.2, 47.1);
  assert.deepEqual(tiler.tileJson.tiles, ["{z}/{x}/{y}.webp"]);
  const file = await tiler.file(tile);
  assert.equal(Buffer.from(file).toString("latin1", 8, 16), "WEBPVP8L");
  assert.deepEqual(
    metresOf((await decodeWebp(file.buffer)).data, "terrarium"),
    decodeTile(await tiler.png(tile), "terrarium"),
  );
  for (const pyramid of [tiler, await buildPyramid(tiler)]) {
    const archive = archiveIn(await bytesOf(pyramid));
    assert.deepEqual(
      [(await archive.getHeader()).tileType, (await archive.getMetadata()).format],
      [TileType.Webp, "webp"],
    );
    assert.deepEqual(new Uint8Array((await archive.getZxy(11, tile.x, tile.y)).data), file);
  }
});

test("heights are rounded to the recorded step, which is a multiple of the encoding's and no larger than was asked", async (context) => {
  for (const [settings, zoom, step] of [
    [{ precision: 0.5 }, 11, 0.5],
    [{ precision: 0.1 }, 11, 25 / 256],
    [{ precision: 0.3, encoding: "terrain-rgb" }, 11, 0.3],
    [{ precision: 0.001, encoding: "terrain-rgb" }, 11, 0.1],
    [{ precision: "auto", tileSize: 512 }, 8, 1],
    [{ precision: "auto", tileSize: 512, maxZoom: 16 }, 16, 1 / 32],
    [{ precision: "auto", maxZoom: 16 }, 16, 1 / 4],
    [{ precision: "auto", maxZoom: 24 }, 24, 1 / 256],
  ]) {
    const [tile, { encoding = "terrarium" }] = [tileAt(zoom, 11.2, 47.1), settings];
    const [rounded, exact] = [
      await open(context, slope, settings),
      await open(context, slope, { ...settings, precision: undefined }),
    ];
    assert.equal(rounded.tileJson.precision[zoom], step);
    const metres = metresOf(await rounded.pixels(tile), encoding);
    near(
      metres,
      metresOf(await exact.pixels(tile), encoding),
      step / 2 + (encoding === "terrarium" ? 1 / 512 : 0.051),
    );
    near(
      metres,
      metres.map((height) => Math.round(height / step) * step),
      1e-6,
    );
  }
  for (const precision of [0, -1, 5000, "fine"])
    await rejectsCode(createMapTiler(slope, { bounds: ALPS, precision }), "invalid_argument", /precision/);
});

function mapStore() {
  const files = new Map();
  return {
    read: (name, offset = 0, length = Infinity) => files.get(name)?.subarray(offset, offset + length),
    append: (name, bytes) => files.set(name, Buffer.concat([files.get(name) ?? Buffer.alloc(0), bytes])),
    remove: (name) => files.delete(name),
  };
}

test("an aborted run goes on from its store, and a terrain that has changed is made again", async (context) => {
  const field = fieldOfShares(129, ramp);
  const [tiler, store, stop] = [
    await open(context, field, { maxZoom: 13 }),
    mapStore(),
    new AbortController(),
  ];
  const onProgress = (done, total) => done > total / 2 && stop.abort();
  await rejectsCode(buildPyramid(tiler, { store, onProgress, signal: stop.signal }), "aborted");
  const [resumed, fresh] = [await buildPyramid(tiler, { store }), await buildPyramid(tiler)];
  assert.ok(resumed.made > 0 && resumed.made < 0.8 * fresh.count, `${resumed.made} of ${fresh.count}`);
  assert.deepEqual(await bytesOf(resumed), await bytesOf(fresh));
  assert.equal((await buildPyramid(tiler, { store })).made, 0);
  field.heights[5000] += 0.1;
  tiler.refresh();
  assert.deepEqual(
    await bytesOf(await buildPyramid(tiler, { store })),
    await bytesOf(await buildPyramid(tiler)),
  );
});

test("of a pyramid, which cannot tell when it changes, a store is used only with the same version", async (context) => {
  const fetch = tileFetch({ side: 64, heightOf: (x, y) => 900 * x * y });
  const tiler = await open(context, TEMPLATE, {
    bounds: undefined,
    fetch,
    pyramid: { encoding: "terrarium", maxZoom: 1 },
  });
  const [store, made] = [mapStore(), []];
  for (const version of ["a", "a", "b", undefined, undefined])
    made.push((await buildPyramid(tiler, { store, version })).made);
  assert.deepEqual(made, [5, 0, 5, 5, 5]);
});

test("a run of too many tiles is refused at once", async (context) => {
  await rejectsCode(
    buildPyramid(await open(context, slope, { maxZoom: 24 })),
    "limit_exceeded",
    /268435456 tiles.*maxZoom/,
  );
});

test("a pyramid that is tiled again states the rounding that its heights have had", async (context) => {
  const first = await buildPyramid(await open(context, slope, { maxZoom: 9, precision: 8 }));
  const path = join(temporaryFolder(context), "a.pmtiles");
  writeFileSync(path, await bytesOf(first));
  const again = (settings) => open(context, path, { bounds: undefined, ...settings });
  const copy = await buildPyramid(await again());
  assert.deepEqual(copy.tileJson.precision, Array(10).fill(8));
  writeFileSync(`${path}.pmtiles`, await bytesOf(copy));
  assert.deepEqual((await validate(`${path}.pmtiles`, { workers: 0 })).issues, []);
  const stated = async (settings) => (await again(settings)).tileJson.precision.at(-1);
  assert.deepEqual(
    [
      await stated({ precision: 2 }),
      await stated({ precision: 3 }),
      await stated({ encoding: "terrain-rgb" }),
    ],
    [8, 11, 8],
  );
  // Only the statement is inherited, so heights between the source's pixels are not rounded.
  const deeper = await (await again({ maxZoom: 10 })).png(tileAt(10, 11.25, 47.1));
  assert.ok(
    [...pixelsOf(tileAt(10, 11.25, 47.1), decodeTile(deeper, "terrarium"))].some(({ height }) => height % 8),
  );
});
