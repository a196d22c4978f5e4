/** Worlds in the command. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  packTerrain,
  readTerrain,
  regridTerrain,
  surfaceMap,
  unpackTerrain,
  writeTerrain,
  writeWorld,
} from "terrane";
import { makeLandscape } from "terrane/presets";
import { WorldTiles } from "../../dist/lib/world/tiles.js";
import { commandFolder, MAIN } from "../support/command.js";
import { island } from "../support/island.js";
import { startView } from "../support/view.js";
import { filesIn, setHeight, SMALL_TILES } from "../support/world-files.js";

const packed = packTerrain(island({ columns: 201, rows: 161, trees: 90 }));
const asset = unpackTerrain(packed);

async function folderWithWorld(context, files = {}) {
  const folder = commandFolder(context, { "a.terrane": packed, ...files });
  await writeWorld(asset, folder.path("a.world"), SMALL_TILES);
  const ok = (...words) => {
    const result = folder.run(...words);
    assert.equal(result.status, 0, result.stderr);
    return result;
  };
  return { ...folder, ok };
}

test("an asset goes to a folder, on to an archive, and back with the same bytes", async (context) => {
  const { ok, read } = await folderWithWorld(context);
  assert.match(
    ok("convert", "a.terrane", "b.world").stdout,
    /^Wrote b\.world: 201 x 161 samples in 1 level, /,
  );
  ok("convert", "b.world", "b.world.pmtiles");
  assert.equal(ok("convert", "b.world.pmtiles", "b.terrane").stderr, "");
  assert.deepEqual(read("b.terrane"), packed);
});

test("--crop takes the same samples of a world as of its asset", async (context) => {
  const { ok, run, read } = await folderWithWorld(context);
  ok("convert", "a.world", "b.terrane", "--crop", "90x70+60+50");
  const [part, expected] = [
    unpackTerrain(read("b.terrane")),
    regridTerrain(asset, { crop: { x0: 60, z0: 50, x1: 149, z1: 119 } }),
  ];
  for (const name of ["heights", "holes", "water", "colors", "biome", "origin"])
    assert.deepEqual(part[name], expected[name], name);
  assert.equal(part.layers[0].count, expected.layers[0].count);
  assert.equal(run("convert", "a.world", "b.png", "--crop", "90x70+160+50").status, 2);
});

test("sheets become a world with their heights and their place", async (context) => {
  const { ok, path } = await folderWithWorld(context);
  const placed = { ...asset, geo: { crs: "EPSG:32632", bounds: [500000, 5200000, 500200, 5200200] } };
  for (const [name, x0, x1] of [
    ["w.tif", 0, 99],
    ["e.tif", 100, 200],
  ]) {
    const { files } = await writeTerrain(regridTerrain(placed, { crop: { x0, z0: 0, x1, z1: 160 } }), name);
    writeFileSync(path(name), files[0].bytes);
  }
  ok("convert", "w.tif", "e.tif", "b.world", "--precision", "0.001");
  const world = await readTerrain(path("b.world"));
  assert.deepEqual([world.geo, world.holes], [placed.geo, asset.holes]);
  const metres = ({ base, height, heights }, i) => base + height * heights[i];
  assert.ok(
    asset.holes.every((isHole, i) => isHole || Math.abs(metres(world, i) - metres(asset, i)) < 0.0006),
  );
});

test("one file of elevations keeps its whole metres", async (context) => {
  const metres = Int16Array.from({ length: 1201 ** 2 }, (_, i) => (i * 7) % 4001);
  const { ok, path } = await folderWithWorld(context, {
    "N46E008.hgt": Buffer.from(metres.slice().buffer).swap16(),
  });
  ok("convert", "N46E008.hgt", "b.world");
  const { base, height, heights } = await readTerrain(path("b.world"));
  assert.ok(metres.every((expected, i) => Math.abs(base + height * heights[i] - expected) < 0.001));
});

test("info describes a world that is too large for a heightfield", async (context) => {
  const { ok, path } = await folderWithWorld(context);
  await writeWorld({ resolution: [16500, 17], size: [16499, 16], octaves: 1 }, path("long.world"));
  const { resolution, step, notes } = JSON.parse(ok("info", "long.world", "--json").stdout);
  assert.deepEqual([resolution, step, notes[0].code], [[16500, 17], [1, 1], "heights_sampled"]);
});

test("generate and a recipe write the landscape that the library makes", async (context) => {
  const proto = {
    positions: [0, 0, 0, 1, 0, 0, 0, 2, 0],
    normals: [0, 0, 1, 0, 0, 1, 0, 0, 1],
    indices: [0, 1, 2],
  };
  const recipe = {
    landscape: "flat",
    resolution: 65,
    size: 100,
    scatter: [{ name: "posts", proto, spacing: 10 }],
  };
  const { ok, run, path } = await folderWithWorld(context, {
    "recipe.json": JSON.stringify(recipe),
    "wrong.json": '{ "seed": 1, "resolutoin": 65 }',
    "unknown.json": '{ "landscape": "Island" }',
  });
  ok("generate", "b.world", "--landscape", "island", "--seed", "4", "--resolution", "300");
  assert.deepEqual(
    packTerrain(await readTerrain(path("b.world"))),
    packTerrain(makeLandscape("island", { seed: "4", resolution: 300 })),
  );
  ok("convert", "recipe.json", "c.world");
  assert.equal((await readTerrain(path("c.world"))).layers[0].count, 100);
  const wrong = run("convert", "wrong.json", "d.world");
  assert.equal(wrong.status, 1);
  assert.match(wrong.stderr, /wrong\.json.*resolutoin/);
  assert.match(run("convert", "unknown.json", "d.world").stderr, /landscape must be one of island.*"Island"/);
});

test("an input, another world, edits and a folder of other files are not written over", async (context) => {
  const { ok, run, path } = await folderWithWorld(context);
  await writeWorld({ resolution: 65 }, path("b.world"));
  mkdirSync(path("c.world"));
  writeFileSync(path("c.world/notes.txt"), "mine");
  const tiles = await WorldTiles.open(path("a.world"));
  await setHeight(tiles, 5, 5, 9);
  await tiles.save();
  const before = filesIn(path("."));
  for (const [words, reason] of [
    [["convert", "a.world/manifest.bin", "a.world", "--crop", "9x9", "--force"], /is the input/],
    [["convert", "a.world", "b.world"], /another world/],
    [["convert", "a.terrane", "a.world"], /has edits/],
    [["generate", "c.world"], /is no world/],
    [["tile", "a.terrane", "d.world.pmtiles"], /terrane convert/],
  ]) {
    const { status, stderr } = run(...words);
    assert.equal(status, 2, stderr);
    assert.match(stderr, reason);
  }
  assert.deepEqual(filesIn(path(".")), before);
  ok("convert", "a.terrane", "a.world", "--force");
  assert.deepEqual(packTerrain(await readTerrain(path("a.world"))), packed);
});

test(
  "an interrupted run leaves the old world and nothing else",
  { skip: process.platform === "win32" },
  async (context) => {
    const { path } = await folderWithWorld(context);
    const before = filesIn(path("."));
    const words = [
      "generate",
      "a.world",
      "--resolution",
      "4097",
      "--tile-cells",
      "64",
      "--octaves",
      "1",
      "--jobs",
      "1",
    ];
    const child = spawn(process.execPath, [MAIN, ...words], { cwd: path(".") });
    assert.match(String(await once(child.stderr, "data")), /^Writing: 10%/);
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "close"), [null, "SIGINT"]);
    assert.deepEqual(filesIn(path(".")), before);
  },
);

test("info, preview, diff and validate take a world", async (context) => {
  const { ok, read } = await folderWithWorld(context);
  const [own, expected] = ["a.world", "a.terrane"].map((name) =>
    JSON.parse(ok("info", name, "--json").stdout),
  );
  for (const key of ["resolution", "size", "origin", "holes", "layers", "biomeNames", "mean"])
    assert.deepEqual(own[key], expected[key], key);
  assert.deepEqual([own.format, own.world.levels, own.world.instances], ["world", 3, 90]);
  ok("preview", "a.world", "a.png");
  assert.deepEqual(PNG.sync.read(Buffer.from(read("a.png"))).data, Buffer.from(surfaceMap(asset).pixels));
  assert.match(ok("diff", "a.world", "a.terrane").stdout, /are the same/);
  assert.match(ok("validate", "a.world").stdout, /1 input and 17 tiles: 0 errors/);
});

test("tile names worlds when it leaves something out, and takes one", async (context) => {
  const { ok, read } = await folderWithWorld(context);
  const advice = /A world would keep the scattered objects, water, biomes and holes/;
  const pyramid = ["--center", "11,47", "--jobs", "1", "--max-zoom", "15", "--min-zoom", "15"];
  assert.match(ok("tile", "a.terrane", "one").stderr, advice);
  assert.match(ok("tile", "a.terrane", "one.pmtiles", ...pyramid).stderr, advice);
  ok("tile", "a.world", "two");
  assert.deepEqual(read("two/terrain.json"), read("one/terrain.json"));
  assert.match(ok("tile", "a.world", "two.pmtiles", ...pyramid).stderr, /Only the world's heights/);
});

test("view serves a world's folder and its archive, and no other file", async (context) => {
  const { path } = await folderWithWorld(context);
  await writeWorld(path("a.world"), path("a.world.pmtiles"));
  writeFileSync(path("a.world/notes.txt"), "mine");
  for (const name of ["a.world", "a.world.pmtiles"]) {
    const { url } = await startView(context, [path(name), "--port", "0"]);
    const page = new URL((await fetch(url, { redirect: "manual" })).headers.get("location"), url);
    const notes = [];
    const served = await readTerrain(new URL(page.searchParams.get("url"), url), {
      onNote: (note) => notes.push(note),
    });
    assert.deepEqual([packTerrain(served), notes], [packed, []]);
    assert.equal((await fetch(`${url}terrain/a.world/notes.txt`)).status, 404);
  }
});
