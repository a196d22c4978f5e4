import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createMapTiler, generateHeightfield, writePmtiles } from "terrane";
import { validate } from "terrane/validate";
import { rejectsCode } from "../support/assert.js";
import { dataPath, needsData } from "../support/data.js";
import { makeField } from "../support/fields.js";
import { colorOf, degreesAt } from "../support/map-tiles.js";
import {
  blended,
  downs,
  mapTile,
  mapWorld,
  NE,
  painter,
  pyramidOf,
  rgbPng,
  ROOT,
  SE,
  SW,
} from "../support/map-worlds.js";
import { writePng } from "../support/png-writer.js";
import { codesIn, LFS_POINTER, onDisk, only, under } from "../support/worlds.js";

const BOUNDS = [...degreesAt(ROOT, 1, 0, 1), ...degreesAt(ROOT, 1, 1, 0)];
const STATED = { bounds: BOUNDS, minzoom: 14, maxzoom: 16 };
const raised = (u, v) => downs(u, v) + 30;

/** The codes, and how many tiles were read. */
async function outcome(input, options) {
  let tiles = 0;
  const result = await validate(input, { ...options, onTerrain: (terrain) => (tiles += terrain.tiles) });
  return [codesIn(result), tiles];
}

function server(files) {
  const asked = [];
  const fetch = async (url) => {
    const path = new URL(url).pathname.slice(1);
    asked.push(path);
    return new Response(files[path] ?? null, { status: files[path] ? 200 : 404 });
  };
  return { fetch, asked };
}

async function archiveOf(field, settings) {
  const tiler = await createMapTiler(field, settings);
  const pieces = [];
  const bytes = new Uint8Array(await writePmtiles(tiler, (...piece) => pieces.push(piece)));
  for (const [piece, offset] of pieces) bytes.set(piece, offset);
  tiler.dispose();
  return bytes;
}

for (const size of [64, 65, 66, 68]) {
  test(`tiles of ${size} pixels are sound, and one that is 30 m too high is found on every side`, async (context) => {
    const settings = { size, encoding: size % 4 ? "terrarium" : undefined };
    assert.deepEqual(await outcome(onDisk(context, mapWorld(settings))), [[], 5]);
    const files = { [NE]: mapTile(NE, { ...settings, metresAt: raised }) };
    const { issues } = await validate(onDisk(context, mapWorld({ ...settings, files })));
    assert.deepEqual(
      issues.map(({ code, zoom, tile }) => [code, `${zoom}/${tile.join("/")}.png`]),
      [
        ["parent_mismatch", NE],
        ["tile_step", NE],
        ["tile_step", SE],
      ],
    );
    for (const { message } of issues) assert.match(message, /(9\d|100)% .* up to (29|30|31)(\.\d+)? m/);
  });
}

test("PNG16 tiles are compared in metres if they have a range, and else in codes", async (context) => {
  const grey = (path, metresAt) => {
    const colorAt = painter(path, {
      encoding: "terrarium",
      metresAt: (u, v) => 10 * (metresAt(u, v) - 3000),
    });
    return writePng({ width: 64, height: 64, pixelOf: (i, j) => 256 * colorAt(i, j)[0] + colorAt(i, j)[1] });
  };
  const folder = onDisk(context, { [SW]: grey(SW, downs), [SE]: grey(SE, raised) });
  const stepOf = async (pyramid) => only(await validate(folder, { pyramid }), "tile_step")[0].message;
  assert.match(await stepOf({}), /up to 30\d(\.\d+)? codes/);
  assert.match(await stepOf({ encoding: "png16", min: 0, max: 6553.5 }), /up to 30\.\d+ m/);
});

test("resampled channels are found in either encoding, and at green's carries alone", async (context) => {
  const plain = (u, v) => 500 + (downs(u, v) - 3100) / 2;
  for (const [settings, carry] of [
    [{}, 6553.6],
    [{ encoding: "terrarium" }, 256],
    [{ metresAt: plain }, 25.6],
  ]) {
    const result = await validate(onDisk(context, { [NE]: blended(NE, { ...settings, size: 128 }) }));
    assert.match(only(result, "channel_spikes")[0]?.message, new RegExp(`every ${carry} m`));
  }
});

test("knolls and hollows that lie along the contour of a carry are not resampled channels", async (context) => {
  // Green carries at 880 m.
  const ground = (x, z) => 880 + 0.3 * (x - 31.5) + 9 * Math.sin(z / 2) * Math.exp(-((x - 32) ** 2) / 3.5);
  const tile = rgbPng(64, (x, z) => colorOf(ground(x, z), "terrain-rgb"));
  assert.deepEqual(only(await validate(onDisk(context, { [NE]: tile })), "channel_spikes"), []);
});

test("nor are the banks of a model in steps of 50 m, one of which lies on a carry", async (context) => {
  // Green carries at 700.8 m.
  const ground = (x, z) => 700 + 30 * Math.sin(x ** 2 / 150) * Math.sin(z / 1.3) + 40 * Math.sin(z / 20);
  const terraces = makeField(129, 129, (x, z) => Math.round(ground(x, z) / 50) / 20, {
    size: 8000,
    sizeZ: 8000,
    height: 1000,
  });
  const files = await pyramidOf(terraces, { center: [0.04, -0.04], tileSize: 128, minZoom: 12, maxZoom: 12 });
  assert.deepEqual(only(await validate(onDisk(context, files)), "channel_spikes"), []);
});

test("what Terrane writes is sound, as an archive on disk, as bytes and on a server", async (context) => {
  const island = generateHeightfield({ seed: 3, resolution: 129, size: 6000, height: 1500 });
  const bytes = await archiveOf(island, { center: [11.4, 47.3], tileSize: 64, minZoom: 9 });
  const folder = onDisk(context, { "a.pmtiles": bytes, "b.bin": bytes });
  const [codes, tiles] = await outcome(bytes);
  assert.ok(tiles > 15);
  assert.deepEqual(codes, []);
  for (const input of [
    join(folder, "a.pmtiles"),
    join(folder, "b.bin"),
    folder,
    "http://127.0.0.1/a.pmtiles",
  ])
    assert.deepEqual(await outcome(input, { fetch: server({ "a.pmtiles": bytes }).fetch }), [[], tiles]);

  writeFileSync(join(folder, "a.pmtiles"), bytes.subarray(0, -200));
  assert.deepEqual(await outcome(folder), [["pyramid_invalid"], 0]);
  writeFileSync(join(folder, "a.pmtiles"), LFS_POINTER);
  assert.deepEqual(await outcome(folder), [["lfs_pointer"], 0]);
});

test("shards and threads together find what one run does", async (context) => {
  const files = { [SW]: mapTile(SW, { metresAt: raised }), "16/34842/22977.png": "damaged" };
  const folder = onDisk(context, mapWorld({ depth: 2, files }));
  const { issues } = await validate(folder);
  assert.equal(issues.length, 8);
  assert.deepEqual((await validate(folder, { workers: 1 })).issues, issues);
  const shards = await Promise.all([1, 2, 3, 4].map((index) => validate(folder, { shard: [index, 4] })));
  const sorted = (findings) => findings.map(({ message }) => message).sort();
  assert.deepEqual(sorted(shards.flatMap((shard) => shard.issues)), sorted(issues));
});

test("a server is asked only for the children of the tiles that it has", async () => {
  const stated = { ...STATED, maxzoom: undefined };
  const files = mapWorld({ stated, files: { [SW]: null, [NE]: mapTile(NE, { metresAt: raised }) } });
  const { fetch, asked } = server(files);
  const expected = [["parent_mismatch", "tile_step"], 4];
  assert.deepEqual(await outcome("http://127.0.0.1/tiles.json", { fetch }), expected);
  assert.equal(asked.filter((path) => path.endsWith(".png")).length, 1 + 4 + 3 * 4);
  const template = "http://127.0.0.1/{z}/{x}/{y}.png";
  const pyramid = { encoding: "terrain-rgb", minZoom: 14, bounds: BOUNDS };
  assert.deepEqual(await outcome(template, { fetch, pyramid }), expected);
  assert.deepEqual(await outcome(template, { fetch }), [["tile_missing"], 0]);
});

test("a folder's search finds the pyramids that state an encoding, and passes over pictures", async (context) => {
  const picture = {
    "3/1/2.png": mapTile(NE),
    "tiles.json": '{ "tilejson": "3.0.0", "tiles": ["{z}/{x}/{y}.png"] }',
  };
  const published = mapWorld({ stated: { tiles: ["https://tiles.example/{z}/{x}/{y}.png"] } });
  const folder = onDisk(context, { ...under("dem", published), ...under("photo", picture) });
  assert.deepEqual(await outcome(folder, { fetch: assert.fail }), [[], 5]);
  assert.deepEqual(await outcome(join(folder, "photo")), [["import_guess"], 1]);
  assert.deepEqual(await outcome(join(folder, "dem/tiles.json"), { fetch: assert.fail }), [
    ["network_forbidden"],
    0,
  ]);
});

test("TileJSON leads out of its folder only where that is allowed", async (context) => {
  const tileJson = JSON.stringify({ tilejson: "3.0.0", tiles: ["../{z}/{x}/{y}.png"], encoding: "mapbox" });
  const path = join(onDisk(context, mapWorld({ files: { "site/dem.json": tileJson } })), "site");
  assert.deepEqual(await outcome(path), [["outside_folder"], 0]);
  assert.deepEqual(await outcome(path, { allowOutside: true }), [[], 5]);
});

test("a wrong scheme is named, and the options choose the tiles", async (context) => {
  const flipped = await validate(onDisk(context, mapWorld({ stated: { ...STATED, scheme: "tms" } })));
  assert.match(only(flipped, "wrong_scheme")[0].message, /5 tiles.*not in the scheme "tms"/);
  const folder = onDisk(context, mapWorld({ stated: STATED, depth: 2 }));
  const bounds = [...degreesAt(ROOT, 1, 0.1, 0.2), ...degreesAt(ROOT, 1, 0.4, 0.1)];
  assert.deepEqual(await outcome(folder, { pyramid: { minZoom: 15, bounds } }), [[], 3]);
  await rejectsCode(validate(folder, { pyramid: null }), "invalid_argument", /pyramid/);
  await rejectsCode(validate(folder, { pyramid: { zoom: 3 } }), "invalid_argument", /zoom/);
});

test("real pyramids have no errors, and no false warnings", needsData, async () => {
  for (const [name, tiles] of [
    ["terrarium/south-germany", 10],
    ["pmtiles/bad_schandau_z10-11.pmtiles", 2],
  ])
    assert.deepEqual(await outcome(dataPath(name), { ignore: ["import_guess"] }), [[], tiles]);
  const innsbruck = await validate(dataPath("terrain-rgb/innsbruck"), { pyramid: { encoding: "terrarium" } });
  assert.deepEqual(codesIn(innsbruck), ["wrong_encoding"]);
});
