import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, openWorld, packTerrain, unpackTerrain } from "terrane";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { hills, TREE } from "../support/editing.js";
import { evictAll } from "../support/evictions.js";
import { boundsOf, island, placeOn, storeOf } from "../support/island.js";
import { settle, watched, worldFor } from "../support/open-worlds.js";

const small = (options) => island({ columns: 161, rows: 141, trees: 300, ...options });
const TOOLS = [
  ...[
    "raise",
    "lower",
    "smooth",
    "flatten",
    "ramp",
    "terrace",
    "noise",
    "erode",
    "thermal",
    "dry",
    "hole",
    "fill",
  ].map((tool) => ({ tool })),
  { tool: "erase", strength: 0.5 },
  { tool: "stamp", image: hills(9, 7), strength: 3 },
  { tool: "color", color: [2, 1, 0], strength: 0.3 },
  { tool: "biome", biome: "moor" },
  { tool: "weights", layer: "sand", strength: 0.3 },
  { tool: "water", level: 55 },
  { tool: "scatter", layer: "trees", gap: 2.5, align: 0.5, where: { slopeMax: 0.3 } },
  { tool: "raise", where: { slopeMin: 0.1, biomes: ["west"], ground: "dry" } },
];
/** Across the corner of four tiles, the hole and the lake, and off the edge. */
const WAY = [
  [0.55, 0.3],
  [0.41, 0.44],
  [0.33, 0.7],
  [0.3, 0.7],
  [-0.02, 0.98],
];

/** The asset with its heights on the lattice. */
const rounded = (asset) => unpackTerrain(packTerrain(asset));

/** An instance stands on the ground as it was rounded, so its height may be a code off. */
function assertAlike(read, asset, message) {
  const expected = rounded(asset);
  for (const [i, { pos }] of expected.layers.entries()) {
    const own = read.layers[i].pos;
    for (let at = 1; at < pos.length && pos.length === own.length; at += 3)
      if (Math.abs(own[at] - pos[at]) <= 1) pos[at] = own[at];
  }
  for (const key of Object.keys(expected)) assert.deepEqual(read[key], expected[key], `${message}: ${key}`);
}

async function loaded(context, asset, options) {
  const world = await worldFor(context, await storeOf(asset), options);
  await world.load(boundsOf(asset));
  const editor = createEditor(world);
  context.after(() => editor.dispose());
  return [world, editor];
}

test("a stroke across tiles gives what it gives on the asset, and is undone and redone to the bit", async (context) => {
  const before = rounded(small());
  const [world, editor] = await loaded(context, before);
  for (const tool of TOOLS) {
    const own = createEditor(structuredClone(before));
    const { size, sizeZ } = before;
    for (const each of [editor, own]) each.begin();
    for (const [u, v] of WAY) {
      const [x, z] = placeOn(before, [u, v]);
      editor.apply({ ...tool, x, z, radius: 13, pressure: 0.3 });
      own.apply({ ...tool, x: (u - 0.5) * size, z: (v - 0.5) * sizeZ, radius: 13, pressure: 0.3 });
    }
    for (const each of [editor, own]) each.hold(0.1);
    const [change, expected] = [editor.end(), own.end()];
    assert.deepEqual(change.changed.toSorted(), expected.changed.toSorted(), tool.tool);
    const after = await world.read();
    assertAlike(after, own.asset, tool.tool);
    editor.undo();
    assert.deepEqual(await world.read(), before, tool.tool);
    editor.redo();
    assert.deepEqual(await world.read(), after, tool.tool);
    editor.undo();
    own.dispose();
  }
});

test("applyAll loads as it goes within the budget, and gives the asset's result", async (context) => {
  const before = rounded(small());
  const world = await worldFor(context, await storeOf(before), { maxResidentBytes: 7e5 });
  const editor = createEditor(world);
  const rect = { x0: 30, z0: 20, x1: 150, z1: 128 };
  const cases = TOOLS.filter(({ tool }) => tool !== "ramp").map((tool, i) => [tool, i % 2 ? { rect } : {}]);
  for (const [tool, options] of [...cases, [{ tool: "smooth" }, { passes: 3 }]]) {
    const own = createEditor(structuredClone(before));
    await own.applyAll(tool, options);
    let last;
    await editor.applyAll(tool, { ...options, onProgress: (done, total) => (last = done / total) });
    assert.equal(last, 1);
    assertAlike(await world.read(), own.asset, tool.tool);
    editor.undo();
    assert.deepEqual(await world.read(), before, tool.tool);
    own.dispose();
  }
  editor.dispose();
});

test("an applyAll over many windows has no seams, and an abort takes all of it back", async (context) => {
  const before = rounded(
    island({ columns: 1301, rows: 901, colors: null, water: null, biome: null, surface: null }),
  );
  const world = await worldFor(context, await storeOf(before, {}), { maxResidentBytes: 2e6 });
  const [editor, own] = [createEditor(world), createEditor(structuredClone(before))];
  const stop = new AbortController();
  const onProgress = (done, total) => done > 0.85 * total && stop.abort();
  await rejectsCode(editor.applyAll({ tool: "hole" }, { signal: stop.signal, onProgress }), "aborted");
  for (const tool of [
    { tool: "smooth", reach: 6 },
    { tool: "scatter", layer: 0, gap: 12 },
  ])
    for (const each of [editor, own]) await each.applyAll(tool);
  assertAlike(await world.read(), own.asset, "two sweeps");
  assert.ok(editor.historyBytes < 3 * before.heights.length);
  for (const each of [editor, own]) each.dispose();
});

test("a patch that comes during erosion outlasts its abort, and the open stroke keeps none of the erosion", async (context) => {
  const asset = rounded(small({ origin: [0, 0], step: [1, 1] }));
  const [[world, editor], [other, digger]] = [await loaded(context, asset), await loaded(context, asset)];
  const at = (x) => ({ tool: "lower", x, z: 64, radius: 9, jump: true });
  editor.begin();
  editor.apply(at(20));
  digger.apply(at(64));
  const stop = new AbortController();
  const onProgress = () => (editor.applyPatch(digger.takePatch()), stop.abort());
  await rejectsCode(editor.applyAll({ tool: "erode" }, { signal: stop.signal, onProgress }), "aborted");
  editor.apply(at(100));
  editor.end();
  for (const x of [20, 100]) digger.apply(at(x));
  assert.deepEqual(await world.read(), await other.read());
});

test("an edit that reaches ground which is not loaded fails whole, and its stroke goes on", async (context) => {
  const asset = rounded(island({ origin: [0, 0], step: [1, 1] }));
  const [world, [other, reference]] = [
    await worldFor(context, await storeOf(asset)),
    await loaded(context, asset),
  ];
  const editor = createEditor(world);
  const at = (x) => ({ tool: "raise", x, z: 96, radius: 5 });
  throwsCode(() => editor.apply(at(96)), "not_loaded", /tile \(1, 1\)/);
  await world.load([90, 90, 100, 100]);
  for (const each of [editor, reference]) (each.begin(), each.apply(at(96)));
  throwsCode(() => editor.apply(at(300)), "not_loaded");
  throwsCode(
    () => editor.write({ rect: { x0: 100, z0: 96, x1: 299, z1: 96 }, heights: new Float32Array(200) }),
    "not_loaded",
  );
  for (const each of [editor, reference]) (each.apply(at(110)), each.end());
  assert.deepEqual(await world.read(), await other.read());
  editor.dispose();
});

test("queries see a dab at once, a save keeps it, and undo reaches it after it has left memory", async (context) => {
  const asset = rounded(small());
  const store = watched(await storeOf(asset));
  const world = await worldFor(context, store);
  const [editor, [x, z]] = [createEditor(world), placeOn(asset, [0.4, 64 / 140])];
  await settle(world, { x, z, draws: false });
  const height = world.heightAt(x, z);
  // Far above the range that the asset had.
  editor.apply({ tool: "raise", x, z, radius: 9, strength: 200 });
  near(world.heightAt(x, z), height + 200, 0.002);
  await world.save();
  await evictAll(world);
  const reads = store.keys.length;
  assert.deepEqual(editor.undo().changed, ["heights", "layers"]);
  assert.equal(store.keys.length, reads);
  const saved = await worldFor(context, store);
  await saved.load([x, z, x, z]);
  near(saved.heightAt(x, z), height + 200, 0.002);
  assert.deepEqual(await world.read(), asset);
  editor.dispose();
});

test("a long history is small, goes into a small patch, and is undone to the bit", async (context) => {
  const asset = rounded(small({ origin: [0, 0], step: [1, 1] }));
  const [[world, editor], [other, follower]] = [await loaded(context, asset), await loaded(context, asset)];
  for (let i = 0; i < 200; i++) editor.apply({ tool: "raise", x: 64, z: 100, radius: 20, strength: 0.1 });
  // The brush covers 1,250 samples.
  assert.ok(editor.historyBytes < 200 * 3 * 1250, `${editor.historyBytes}`);
  const patch = editor.takePatch();
  assert.ok(patch.length < 2 * 1250);
  follower.applyPatch(patch);
  assert.deepEqual(await other.read(), await world.read());
  await evictAll(world);
  while (editor.undo());
  assert.deepEqual(await world.read(), asset);
});

test("a pit below the world's base holds water, in saves and patches too", async (context) => {
  const asset = rounded(small({ origin: [0, 0], step: [1, 1], seaLevel: -1 }));
  const [[world, editor], [other, follower]] = [await loaded(context, asset), await loaded(context, asset)];
  const place = { x: 64, z: 30, radius: 9 };
  editor.apply({ tool: "flatten", level: -200, ...place });
  // The range is 80 m from -4 m, so -84 m is the normalised level -1, which means dry ground on an asset.
  for (const level of [-84, -4.001, -30]) {
    editor.apply({ tool: "water", level, ...place });
    follower.applyPatch(editor.takePatch());
    await other.save();
    await evictAll(other);
    await other.load([60, 30, 70, 30]);
    for (const each of [world, other]) near(each.waterAt(64, 30), level, 0.001);
  }
  assert.equal(editor.apply({ tool: "raise", ...place, radius: 2, where: { ground: "dry" } }), null);
  for (const step of [1, 2]) assert.ok(editor.undo(), `step ${step}`);
  follower.applyPatch(editor.takePatch());
  near(other.waterAt(64, 30), -84, 0.001);
  assert.deepEqual(await other.read(), await world.read());
});

test("the other methods give what they give on the asset, or refuse", async (context) => {
  const before = rounded(small());
  const [[world, editor], own] = [await loaded(context, before), createEditor(structuredClone(before))];
  const rect = { x0: 60, z0: 60, x1: 69, z1: 65 };
  const rock = (x, z) => [x, 30, z, 1, 2, 1, 1, 1, 0, 0];
  editor.addLayer({
    name: "rocks",
    proto: TREE,
    instances: [
      [0.75, 0.25],
      [1, 1],
      [0, 0],
    ].flatMap((at) => rock(...placeOn(before, at))),
  });
  own.addLayer({
    name: "rocks",
    proto: TREE,
    instances: [rock(40, -43.75), rock(80, 87.5), rock(-80, -87.5)].flat(),
  });
  const edits = [
    [
      "write",
      {
        rect,
        heights: new Float32Array(60).fill(0.2),
        water: new Float32Array(60).fill(0.3),
        holes: new Uint8Array(60).fill(1, 55),
      },
    ],
    ["write", { soil: Uint8Array.of(1, 2, 3) }],
    ["set", { seaLevel: 0.25, biomeNames: ["a", "b", "c"], surface: undefined }],
    ["updateLayer", "trees", { name: "pines", fade: 40 }],
    ["removeLayer", "rocks"],
    ["addLayer", { name: "rocks", proto: TREE }],
  ];
  assertAlike(await world.read(), own.asset, "addLayer");
  for (const [method, ...args] of edits) {
    for (const each of [editor, own]) each[method](...args);
    assertAlike(await world.read(), own.asset, method);
  }
  throwsCode(() => editor.setRange({ height: 9 }), "invalid_argument", /fixed/);
  throwsCode(() => editor.regrid({ flipX: true }), "invalid_argument", /addTiles/);
  throwsCode(() => editor.set({ size: 9 }), "invalid_argument", /seaLevel/);
  throwsCode(() => editor.set({ biomeNames: ["a"] }), "invalid_argument", /fewer/);
  throwsCode(
    () => editor.addLayer({ name: "far", proto: TREE, instances: rock(1e5, 0) }),
    "out_of_range",
    /number 0/,
  );
  await rejectsCode(
    editor.applyAll({ tool: "raise" }, { rect: { ...rect, x1: 999 } }),
    "out_of_range",
    /x 0\.\.160/,
  );
  while (editor.undo());
  assert.deepEqual(await world.read(), before);
});

test("a world grows in any direction with no step at the old edge, in patches too, and undo takes that back", async (context) => {
  const asset = rounded(small({ origin: [0, 0], step: [1, 1] }));
  const [[world, editor], [other, follower]] = [await loaded(context, asset), await loaded(context, asset)];
  const bounds = [-100, -60, 190, 150];
  await editor.addTiles(bounds);
  assert.deepEqual(world.info.bounds, [-128, -64, 192, 192]);
  await world.load(bounds);
  for (const [x, z, dx] of [
    [0, 70, -1],
    [160, 70, 1],
  ])
    near(world.heightAt(x + dx, z), world.heightAt(x, z), 0.5);
  const home = await world.read({ rect: { x0: 0, z0: 0, x1: 160, z1: 140 } });
  assert.deepEqual([home.heights, home.holes, home.colors], [asset.heights, asset.holes, asset.colors]);
  editor.begin();
  for (const tool of [
    { tool: "raise", strength: 20 },
    { tool: "scatter", layer: 0, gap: 3 },
    { tool: "erode" },
  ])
    editor.apply({ ...tool, x: -5, z: -3, radius: 30 });
  editor.end();
  const grown = await world.read();
  assert.ok(grown.layers[0].count > asset.layers[0].count + 20);
  follower.applyPatch(editor.takePatch());
  assert.deepEqual(await other.read(), grown);
  for (const [way, expected] of [
    ["undo", asset],
    ["redo", grown],
  ]) {
    for (const step of [1, 2]) assert.ok(editor[way](), `${way} ${step}`);
    follower.applyPatch(editor.takePatch());
    for (const each of [world, other]) assert.deepEqual(await each.read(), expected, way);
  }
  await editor.addTiles([1000, 1000, 1001, 1001], { level: 12 });
  await world.load([1000, 1000, 1001, 1001]);
  near(world.heightAt(1000, 1000), 12, 0.001);
  assert.equal(await editor.addTiles([10, 10, 20, 20]), null);
  await rejectsCode(editor.addTiles([0, 0, 1e6, 1e6]), "limit_exceeded", /4096/);
});

test("undo leaves tiles and layers that another editor has built on", async (context) => {
  const asset = rounded(small({ origin: [0, 0], step: [1, 1] }));
  const [[world, editor], [other, builder]] = [await loaded(context, asset), await loaded(context, asset)];
  await editor.addTiles([-30, 10, -20, 20], { level: 30 });
  editor.addLayer({ name: "huts", proto: TREE });
  builder.applyPatch(editor.takePatch());
  await other.load([-40, 20, -20, 40]);
  builder.apply({ tool: "scatter", layer: "huts", x: -30, z: 30, radius: 9, gap: 3 });
  editor.applyPatch(builder.takePatch());
  while (editor.undo());
  assert.deepEqual(await world.read(), await other.read());
});

test("a patch for another world or for an asset is refused, and an editor outlives its world", async (context) => {
  const asset = small();
  const [, editor] = await loaded(context, asset);
  const other = await openWorld(await storeOf(small({ seaLevel: 0.5 })));
  const [stranger, own, [x, z]] = [createEditor(other), createEditor(asset), placeOn(asset, [0.2, 0.2])];
  editor.apply({ tool: "raise", x, z, radius: 8 });
  own.apply({ tool: "raise", x: 0, z: 0, radius: 8 });
  const patch = editor.takePatch();
  // Its 150 samples are codes that lie close together.
  assert.ok(patch.length < 350);
  throwsCode(() => stranger.applyPatch(patch), "patch_mismatch", /another terrain/);
  throwsCode(() => own.applyPatch(patch), "patch_mismatch", /a world/);
  throwsCode(() => stranger.applyPatch(own.takePatch()), "patch_mismatch", /an asset/);
  other.dispose();
  throwsCode(() => stranger.apply({ tool: "raise", x, z, radius: 8 }), "disposed");
  for (const each of [stranger, own]) each.dispose();
});
