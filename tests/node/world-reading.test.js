/** Worlds through the one way in: findTerrain, readTerrain, sources and the diff. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import {
  createMapTiler,
  describeWorld,
  findSource,
  findTerrain,
  isPyramid,
  measureHeightfield,
  openSource,
  packTerrain,
  readTerrain,
  regridTerrain,
  unpackTerrain,
  writeWorld,
} from "terrane";
import { diffTerrains } from "terrane/validate";
import { blankTile } from "../../dist/glue/world/maps.js";
import { WorldTiles } from "../../dist/lib/world/tiles.js";
import { rejectsCode } from "../support/assert.js";
import { dropped, worldOnDisk } from "../support/forged-worlds.js";
import { island, storeOf } from "../support/island.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import { copyOf, setHeight } from "../support/world-files.js";

const [COLUMNS, ROWS] = [301, 261];
const packed = packTerrain(island({ columns: COLUMNS, rows: ROWS, trees: 200 }));
const asset = unpackTerrain(packed);
const store = await storeOf(asset);
const levelsIn = (keys) =>
  [...new Set(keys.flatMap((key) => /\/(\d+)_-?\d+_-?\d+_/.exec(key)?.[1] ?? []))].sort();

const metresOf = ({ base, height, heights, holes }, i) => (holes?.[i] ? NaN : base + height * heights[i]);

/** Whether a field has every `step`th sample of another, from (x0, z0) on. */
function assertSamples(field, whole, { x0 = 0, z0 = 0, step = 1 }) {
  for (let i = 0; i < field.heights.length; i++) {
    const [x, z] = [x0 + step * (i % field.resolution), z0 + step * Math.floor(i / field.resolution)];
    const [own, expected] = [metresOf(field, i), metresOf(whole, z * whole.resolution + x)];
    if (!(Math.abs(own - expected) < 1e-4)) assert.equal(own, expected, `at ${x}, ${z}`);
  }
}

async function grown() {
  const edited = copyOf(store);
  const tiles = await WorldTiles.open(edited);
  await setHeight(tiles, 64, 128, 70000);
  await tiles.load({ level: 0, x: -2, z: -1 });
  tiles.put(blankTile(tiles.grid, { level: 0, x: -2, z: -1 }));
  await tiles.save();
  return { files: edited.files, whole: await tiles.read() };
}

test("a world is found and read wherever it is, whatever its name", async (context) => {
  const folder = worldOnDisk(context, store.files, "plain");
  const beside = (name) => join(dirname(folder), name);
  await writeWorld(store, beside("a.pmtiles"));
  const archive = readFileSync(beside("a.pmtiles"));
  const zip = zipSync({ "a.world": Object.fromEntries(store.files) }, { level: 0 });
  writeFileSync(beside("a.zip"), zip);
  writeFileSync(beside("download"), archive);
  const { url } = await serveAnswers(context, ({ pathname, search }, request) => {
    const file = pathname.endsWith(".pmtiles")
      ? archive
      : store.files.get(pathname.replace(/^\/[^/]+\//, ""));
    return file && search === "?key=1" ? rangeOf(file, request) : [404];
  });
  for (const location of [
    ...[folder, join(folder, "manifest.bin"), ...["a.pmtiles", "a.zip", "download"].map(beside)],
    ...["a.world", "a.world/", "plain/", "plain/manifest.bin", "a.pmtiles"].map(
      (path) => `${url}/${path}?key=1`,
    ),
    ...[archive, new File([archive], "a.pmtiles"), zip, dropped(store.files)],
  ]) {
    const name = String(location).slice(0, 80);
    const found = await findTerrain(location);
    assert.deepEqual([found.kind, await found.format()], ["world", "world"], name);
    assert.deepEqual(packTerrain(await readTerrain(found)), packed, name);
    const source = await openSource(location, { workers: 0 });
    assertSamples(await source.read({ step: 4 }), asset, { step: 4 });
    source.dispose();
    if (typeof location !== "string") continue;
    const choice = await findSource(location);
    assert.deepEqual([choice.terrain.kind, await choice.open()], ["world", undefined], name);
  }
  assert.equal(await isPyramid(beside("a.pmtiles")), false);
  await rejectsCode(readTerrain(store.files.get("manifest.bin")), "invalid_argument");
  await rejectsCode(readTerrain(folder, { min: 0 }), "invalid_argument");
});

test("readTerrain reads a part, or the lowest level that fits, and no other tiles", async () => {
  const keys = [];
  const files = dropped(store.files, (key) => keys.push(key));
  const coarse = await readTerrain(files, { maxResolution: 100 });
  assert.deepEqual([coarse.resolution, coarse.resolutionZ, levelsIn(keys)], [76, 66, ["2", "3"]]);
  assertSamples(coarse, asset, { step: 4 });
  const crop = { x0: 70, z0: 3, x1: 200, z1: 140 };
  const part = await readTerrain(files, { rect: crop });
  assert.deepEqual(
    (await diffTerrains(part, regridTerrain(asset, { crop }), { tolerance: 0.01 })).changes.heights,
    undefined,
  );
  assert.deepEqual(part.origin, [-100 + 70, 40 + 3 * 1.25]);
});

test("describeWorld gives the true extremes and counts without reading a tile", async () => {
  const keys = [];
  const world = await describeWorld(dropped(store.files, (key) => keys.push(key)));
  const { min, max } = measureHeightfield(asset);
  assert.ok(Math.abs(world.min - min) < 1e-5 && Math.abs(world.max - max) < 1e-5);
  assert.deepEqual(
    [world.rect, world.instances, world.isEdited, levelsIn(keys)],
    [{ x0: 0, z0: 0, x1: 300, z1: 260 }, 200, false, []],
  );
  const later = await describeWorld(dropped((await grown()).files));
  assert.deepEqual([later.id, later.isEdited, later.rect.x0, later.rect.z0], [world.id, true, -128, -64]);
  await rejectsCode(describeWorld(packed), "unknown_format");
});

test("a source reads any window of a grown world, and coarse steps from its upper levels", async () => {
  const [{ files, whole }, keys] = [await grown(), []];
  const source = await openSource(
    dropped(files, (key) => keys.push(key)),
    { workers: 0 },
  );
  assert.deepEqual([source.info.resolution, source.info.origin], [COLUMNS + 128, [-228, -40]]);
  assertSamples(await source.read({ step: 4 }), whole, { step: 4 });
  assert.deepEqual(levelsIn(keys), ["2", "3"]);
  for (const rect of [
    { x0: 0, z0: 0, x1: 428, z1: 324 },
    { x0: 64, z0: 0, x1: 128, z1: 64 },
    { x0: 191, z0: 191, x1: 193, z1: 192 },
  ])
    assertSamples(await source.read({ rect }), whole, rect);
  source.dispose();
});

test("a world with a place on Earth gives the map tiles that its asset does", async () => {
  const geo = { crs: "EPSG:32632", bounds: [600000, 5200000, 600300, 5200325] };
  const field = { ...asset, geo, holes: undefined };
  const [ours, theirs] = await Promise.all(
    [dropped((await storeOf(field)).files), field].map((each) =>
      createMapTiler(each, { workers: 0, minZoom: 16, maxZoom: 16 }),
    ),
  );
  assert.deepEqual(ours.tileJson.bounds, theirs.tileJson.bounds);
  const [tile] = theirs.tiles();
  assert.deepEqual(await ours.png(tile), await theirs.png(tile));
  [ours, theirs].forEach((each) => each.dispose());
});

function changed() {
  const other = unpackTerrain(packed);
  // On the borders of tiles, which two or four of them have.
  for (const [x, z] of [
    [64, 64],
    [128, 70],
    [300, 260],
  ])
    other.heights[z * COLUMNS + x] = 40000 / 65535;
  other.holes[64 * COLUMNS + 100] = 1;
  other.colors[3 * (128 * COLUMNS + 128)]++;
  other.biome[10 * COLUMNS + 64] ^= 1;
  other.water[20 * COLUMNS + 20] = 20000 / 65535;
  other.surface.weights[4 * (30 * COLUMNS + 64) + 2] = 9;
  other.layers[0].attr[0]++;
  other.layers[0].fade = 90;
  return other;
}

const rounded = (value) =>
  JSON.parse(
    JSON.stringify(value, (_, each) => (typeof each === "number" ? Number(each.toPrecision(5)) : each)),
  );

test("two worlds differ exactly as their assets do", async () => {
  const other = changed();
  const expected = await diffTerrains(asset, other);
  assert.equal(Object.keys(expected.changes).length, 7);
  const worlds = [store, await storeOf(other)].map(({ files }) => dropped(files));
  assert.deepEqual(rounded(await diffTerrains(...worlds)), rounded(expected));
  assert.deepEqual(rounded(await diffTerrains(asset, worlds[1])), rounded(expected));
  assert.ok((await diffTerrains(worlds[0], asset)).same);
});

test("the leaves that two worlds share are not read", async () => {
  const plain = await storeOf({ resolution: 513, size: 512, seed: 3 });
  const [edited, keys] = [copyOf(plain), []];
  const tiles = await WorldTiles.open(edited);
  await setHeight(tiles, 200, 330, 65535);
  await tiles.save();
  const result = await diffTerrains(
    ...[plain, edited].map(({ files }) => dropped(files, (key) => keys.push(key))),
  );
  assert.deepEqual(
    [result.samples.compared, result.changes.heights.count, result.changes.heights.sample],
    [513 ** 2, 1, [200, 330]],
  );
  assert.deepEqual(
    keys.flatMap((key) => /\/0_(\d+_\d+)_/.exec(key)?.[1] ?? []),
    ["3_5", "3_5"],
  );
});

test("a tile that only one world has is counted once, sample by sample", async () => {
  const { changes, samples, picture } = await diffTerrains(
    dropped(store.files),
    dropped((await grown()).files),
    { picture: 64 },
  );
  assert.deepEqual(
    [samples.onlyA, samples.onlyB, changes.holes, changes.heights.count],
    [0, 65 ** 2, undefined, 1],
  );
  assert.deepEqual(changes.heights.position, [-100 + 64, 40 + 128 * 1.25]);
  assert.equal(samples.compared, COLUMNS * ROWS - measureHeightfield(asset).holes);
  assert.ok(picture.length > 0);
});
