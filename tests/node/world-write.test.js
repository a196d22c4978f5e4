import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bytesToHeader } from "pmtiles";
import {
  TerrainQuery,
  generateHeightfield,
  memoryStore,
  openSource,
  openWorld,
  packTerrain,
  regridTerrain,
  unpackInstance,
  unpackTerrain,
  writeWorld,
} from "terrane";
import { landscapeOf, makeLandscape } from "terrane/presets";
import { near, rejectsCode } from "../support/assert.js";
import { codesOf, fieldOfCodes, RELIEFS } from "../support/codes.js";
import { temporaryFolder } from "../support/command.js";
import { makeField } from "../support/fields.js";
import { gridOf } from "../support/imports.js";
import { randomProto } from "../support/layers.js";
import { seeded } from "../support/random.js";
import { writeTiff } from "../support/tiff-writer.js";
import { copyOf, filesIn, SMALL_TILES, storedAsset, worldInMemory } from "../support/world-files.js";

async function read(location, options) {
  const world = await openWorld(location);
  return world.read(options).finally(() => world.dispose());
}

const metresAt = ({ base, height, heights, resolution }, x, z) => base + height * heights[z * resolution + x];
const RECIPE = { seed: 3, resolution: [201, 131], size: [777.7, 500], origin: [0.1, -33.3], octaves: 2 };

test("an asset of any shape comes back whole", async () => {
  for (const [columns, rows] of [
    [2, 2],
    [65, 65],
    [66, 130],
    [700, 3],
  ]) {
    const asset = storedAsset(columns, rows);
    assert.deepEqual(await read(await worldInMemory(asset)), asset);
  }
});

test("a heightfield comes back as its .terrane file would, whatever its relief", async () => {
  for (const relief of Object.values(RELIEFS)) {
    const field = fieldOfCodes(140, 70, relief(seeded(1)));
    assert.deepEqual(await read(await worldInMemory(field)), unpackTerrain(packTerrain(field)));
  }
});

test("a finer lattice still holds the asset's codes and instances", async () => {
  const asset = storedAsset(70, 70);
  assert.deepEqual(await read(await worldInMemory(asset, { precision: 0.001 })), asset);
  const field = makeField(70, 3, (x) => x / 71, { height: 800 });
  const fine = await read(await worldInMemory(field, { precision: 0.001 }));
  near(fine.heights, field.heights, 0.0005 / 800 + 1e-7);
});

test("heights beyond the range keep their metres, in a wider range", async () => {
  const field = makeField(70, 70, (x, z) => (x - z) / 8, { base: 5, height: 100, seaLevel: 0.5 });
  const back = await read(await worldInMemory(field));
  for (const [x, z] of [
    [0, 69],
    [69, 0],
    [30, 31],
  ])
    near(metresAt(back, x, z), metresAt(field, x, z), 0.002);
  near(back.base + back.seaLevel * back.height, 55, 1e-9);
  assert.ok(packTerrain(back).length > 0);
});

test("a window is the same crop of the asset, in samples or in metres", async () => {
  const [asset, rect] = [storedAsset(150, 140), { x0: 60, z0: 64, x1: 131, z1: 100 }];
  const store = await worldInMemory(asset);
  const [window, crop] = [
    await read(store, { rect }),
    regridTerrain({ ...asset, soil: undefined, extraSections: undefined }, { crop: rect }),
  ];
  for (const key of ["heights", "holes", "colors", "biome", "water", "surface"])
    assert.deepEqual(window[key], crop[key], key);
  near(
    [window.size, ...window.origin, ...window.geo.bounds],
    [crop.size, ...crop.origin, ...crop.geo.bounds],
    1e-7,
  );
  const places = ({ layers: [{ pos }] }) => [...pos].sort((a, b) => a - b);
  near(places(window), places(crop), 1);
  const [x, z] = window.origin;
  assert.deepEqual(await read(store, { rect: [x, z, x + window.size, z + window.sizeZ] }), window);
  await rejectsCode(read(store, { rect: { ...rect, x1: 150 } }), "out_of_range", /\(149, 139\)/);
});

test("a level has every fourth sample", async () => {
  const asset = storedAsset(270, 67);
  const coarse = await read(await worldInMemory(asset), { level: 2 });
  assert.deepEqual([coarse.resolution, coarse.resolutionZ], [68, 17]);
  assert.deepEqual(
    coarse.heights,
    gridOf(Float32Array, 68, 17, (x, z) => asset.heights[4 * z * 270 + 4 * x]),
  );
});

test("a recipe gives what the generator gives whole, with the same bytes on workers", async () => {
  const [store, whole] = [await worldInMemory(RECIPE), generateHeightfield(RECIPE)];
  assert.deepEqual(await read(store), unpackTerrain(packTerrain(whole)));
  assert.deepEqual((await worldInMemory(RECIPE, { workers: 1 })).files, store.files);
  const hills = landscapeOf("hills");
  const landscape = await worldInMemory({ ...hills, shape: { ...hills.shape, resolution: 70 } });
  assert.deepEqual(
    await read(landscape),
    unpackTerrain(packTerrain(makeLandscape("hills", { resolution: 70 }))),
  );
});

test("scattered layers stand on dry ground that suits them, whatever the tiles' size", async () => {
  const trees = { name: "trees", proto: randomProto(seeded(1)), spacing: 9, heightMax: 30, slopeMax: 0.1 };
  const options = { scatter: [trees, { ...trees, name: "rocks" }], surface: { layers: [{ name: "grass" }] } };
  const asset = await read(await worldInMemory(RECIPE, options));
  assert.deepEqual(await read(await worldInMemory(RECIPE, { ...options, tileCells: 256 })), asset);
  assert.notDeepEqual(asset.layers[0].pos, asset.layers[1].pos);
  assert.ok(asset.layers[0].count > 300);
  const query = new TerrainQuery({ ...asset, origin: undefined });
  for (let i = 0; i < asset.layers[0].count; i++) {
    const [x, y, z] = unpackInstance(asset, asset.layers[0], i);
    near(y, query.heightAt(x, z), 0.01);
    assert.ok(y > -0.01 && y < 30.01);
  }
  query.dispose();
  const level = await read(
    await worldInMemory(
      makeField(201, 101, () => 0),
      { scatter: [{ ...trees, spacing: 4 }] },
    ),
  );
  assert.equal(level.layers[0].count, 50 * 25);
});

test("a source keeps its metres and its place, its voids become holes, and tiles without data are left out", async () => {
  const heightOf = (x, z) => (x > 125 && z > 60 ? -9999 : -400 + 30 * x + Math.sin(z) / 3);
  const place = {
    pixelScale: [1, 1, 0],
    tiepoint: [0, 0, 0, 5e5, 5e6, 0],
    keys: { model: 1, projected: 32632 },
  };
  const source = await openSource(
    writeTiff(gridOf(Float32Array, 200, 100, heightOf), { width: 200, nodata: "-9999", ...place }),
  );
  const store = await worldInMemory(source, { sea: -500 });
  const back = await read(store);
  assert.deepEqual([back.geo, back.size], [source.info.geo, source.info.size]);
  source.dispose();
  near(back.base + back.seaLevel * back.height, -500, 1e-9);
  for (let i = 0; i < back.heights.length; i++) {
    const [x, z] = [i % 200, Math.floor(i / 200)];
    assert.equal(back.holes[i] !== 0, heightOf(x, z) === -9999);
    if (!back.holes[i]) near(metresAt(back, x, z), heightOf(x, z), 1 / 256 + 1e-3);
  }
  assert.equal([...store.files.keys()].filter((key) => /\/0_\d_\d_/.test(key)).length, 6);
});

test("a source in strips is read a row of leaves at a time, and gives the files that any other order would", async () => {
  const heightOf = (x, z) => ((x >> 7) % 3 === z >> 7 ? -9999 : x / 8 + Math.sin(z));
  const heights = gridOf(Float32Array, 1100, 260, heightOf);
  const place = {
    pixelScale: [1, 1, 0],
    tiepoint: [0, 0, 0, 5e5, 5e6, 0],
    keys: { model: 1, projected: 32632 },
  };
  const written = [];
  // One compressed block of 1100 x 260 is read as a strip is, and one of 1100 x 280 is not.
  for (const rows of [260, 280]) {
    const samples = new Float32Array(1100 * rows).fill(-9999);
    samples.set(heights.subarray(0, 1100 * 250));
    const source = await openSource(
      writeTiff(samples, { width: 1100, nodata: "-9999", deflate: true, ...place }),
    );
    const { files } = await worldInMemory(source);
    source.dispose();
    written.push([...files.keys()].filter((key) => key.startsWith("tiles/")));
  }
  const rowsOf = (keys) => keys.flatMap((key) => /\/0_\d+_(\d+)_/.exec(key)?.[1] ?? []);
  assert.deepEqual(rowsOf(written[0]), rowsOf(written[0]).sort());
  assert.notDeepEqual(rowsOf(written[1]), rowsOf(written[1]).sort());
  assert.deepEqual(written[0].sort(), written[1].sort());
});

test("folders, archives, stores and copies of them all hold the same world", async (context) => {
  const [asset, folder] = [storedAsset(140, 70), temporaryFolder(context)];
  const [store, path, archive] = [
    await worldInMemory(asset),
    join(folder, "new/a b#1.world"),
    join(folder, "a.world.pmtiles"),
  ];
  await writeWorld(asset, path, SMALL_TILES);
  await writeWorld(asset, archive, SMALL_TILES);
  assert.deepEqual(filesIn(path), store.files);
  assert.deepEqual(readdirSync(folder), ["a.world.pmtiles", "new"]);
  const bytes = new Uint8Array(readFileSync(archive));
  assert.equal(bytesToHeader(bytes.buffer).numAddressedTiles, store.files.size);
  const dropped = new Map(Array.from(store.files, ([key, file]) => [`a.world/${key}`, new Blob([file])]));
  for (const location of [archive, join(path, "manifest.bin"), new Blob([bytes]), bytes, dropped, store]) {
    const copy = memoryStore();
    await writeWorld(location, copy);
    assert.deepEqual(copy.files, store.files);
  }
  const pieces = new Uint8Array(bytes.length);
  await writeWorld(store, (piece, offset) => pieces.set(piece, offset));
  assert.deepEqual(pieces, bytes);
});

test("a world that is replaced leaves none of its files, and other files stay", async (context) => {
  const [path, field] = [temporaryFolder(context), makeField(3, 3, () => 0.5)];
  await writeWorld(storedAsset(140, 70), path, SMALL_TILES);
  writeFileSync(join(path, "tiles/notes.txt"), "");
  await writeWorld(field, path, SMALL_TILES);
  assert.deepEqual(
    filesIn(path),
    (await worldInMemory(field)).files.set("tiles/notes.txt", new Uint8Array()),
  );
});

test("a write that is aborted or fails leaves the destination as it was", async (context) => {
  const folder = temporaryFolder(context);
  const before = await worldInMemory(RECIPE);
  const [store, bare] = [copyOf(before), { ...copyOf(before), list: undefined }];
  const [old, archive] = [join(folder, "old.world"), join(folder, "old.world.pmtiles")];
  for (const path of [old, archive]) await writeWorld(before, path);
  const files = filesIn(folder);
  const broken = makeField(200, 70, (x) => (x === 199 ? Infinity : 0.5));
  for (const destination of [store, bare, old, archive, join(folder, "new.world")]) {
    const controller = new AbortController();
    const options = {
      ...SMALL_TILES,
      signal: controller.signal,
      onProgress: (done) => done > 3 && controller.abort(),
    };
    await rejectsCode(writeWorld({ ...RECIPE, seed: 4 }, destination, options), "aborted");
    await rejectsCode(writeWorld(broken, destination, SMALL_TILES), "invalid_height", /\(199, /);
  }
  assert.deepEqual([store.files, bare.files, filesIn(folder)], [before.files, before.files, files]);
  assert.ok(!existsSync(join(folder, "new.world")));
});

test("progress counts every tile once", async () => {
  const calls = [];
  const field = fieldOfCodes(130, 65, (x) => x);
  const store = await worldInMemory(field, { onProgress: (...counts) => calls.push(counts) });
  assert.deepEqual(
    calls,
    [1, 2, 3, 4, 5, 6].map((done) => [done, 3 + 2 + 1]),
  );
  assert.deepEqual(codesOf(await read(store)), codesOf(field));
});

test("what cannot be written is refused with its cause", async (context) => {
  const [folder, field, store] = [temporaryFolder(context), makeField(3, 3, () => 0.5), memoryStore()];
  mkdirSync(join(folder, "other"));
  writeFileSync(join(folder, "other/manifest.bin"), "another program's file");
  writeFileSync(join(folder, "a.terrane"), packTerrain(field));
  await rejectsCode(writeWorld(field, join(folder, "other")), "invalid_argument", /no world's/);
  await rejectsCode(writeWorld(field, join(folder, "a.terrane")), "io_error", /a\.terrane/);
  await rejectsCode(writeWorld(field, "http://127.0.0.1/a.world"), "invalid_argument", /store, or a path/);
  await rejectsCode(writeWorld(join(folder, "a.terrane"), store), "unknown_format", /openSource/);
  await rejectsCode(writeWorld(field, store, { precision: 1e-9 }), "out_of_range", /^precision/);
  await rejectsCode(writeWorld(field, store, { sea: 9 }), "out_of_range", /^sea/);
  await rejectsCode(writeWorld({ resolution: 2 ** 30 }, store), "limit_exceeded", /^resolution/);
  await rejectsCode(writeWorld({ ...field, heights: new Float32Array(8) }, store), "length_mismatch");
  await rejectsCode(
    writeWorld(
      makeField(3, 3, () => 500),
      store,
    ),
    "value_out_of_range",
    /24 bits/,
  );
  const scatter = [{ name: "a", proto: randomProto(seeded(1)), spacing: 1e-4 }];
  await rejectsCode(writeWorld(field, store, { scatter }), "limit_exceeded", /^spacing/);
  assert.equal(store.files.size, 0);
});
