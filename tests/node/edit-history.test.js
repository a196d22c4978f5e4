import assert from "node:assert/strict";
import { test } from "node:test";
import { bakeLayerChunk, createEditor, memoryUsage, packTerrain, TerrainQuery } from "terrane";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { changedSamples, EVERY_TOOL, flat, hills, TREE, wooded } from "../support/editing.js";
import { seeded } from "../support/random.js";

const dab = { tool: "raise", x: 0, z: 0, radius: 6 };

for (const tool of EVERY_TOOL) {
  test(`${tool.tool} is undone, redone and cancelled bit for bit, and reports where it worked`, async () => {
    const asset = wooded();
    const before = structuredClone(asset);
    const editor = createEditor(asset);
    const stroke = () => {
      editor.begin();
      for (const x of [-20, -5, 12]) editor.apply({ ...tool, x, z: x / 4, radius: 9 });
    };
    stroke();
    const change = editor.end();
    const after = structuredClone(asset);
    assert.notDeepEqual(after, before);
    const { x0, z0, x1, z1 } = change.rect;
    for (const [x, z] of changedSamples(before, after)) assert.ok(x >= x0 && x <= x1 && z >= z0 && z <= z1);
    packTerrain(asset);
    assert.equal(editor.undoLabel, tool.tool);
    assert.deepEqual(editor.undo().rect, change.rect);
    assert.deepEqual(asset, before);
    stroke();
    editor.cancel();
    assert.deepEqual(asset, before);
    if (tool.tool !== "ramp") {
      const stop = new AbortController();
      const running = editor.applyAll(tool, { signal: stop.signal, onProgress: () => stop.abort() });
      await rejectsCode(running, "aborted");
      assert.deepEqual(asset, before);
    }
    editor.redo();
    assert.deepEqual(asset, after);
    editor.dispose();
  });
}

test("any sequence of edits can be walked back and forth through the very same states", async () => {
  for (const seed of [1, 2, 3]) {
    const random = seeded(seed);
    const asset = wooded();
    const editor = createEditor(asset);
    const brush = () =>
      editor.apply({ ...random.pick(EVERY_TOOL), x: 60 * random() - 30, z: 40 * random() - 20, radius: 14 });
    const strip = (z = random.integer(0, 46)) => ({ x0: 5, z0: z, x1: 34, z1: z + 2 });
    const speckles = (length) => Uint8Array.from({ length }, () => random() < 0.05);
    const edits = [
      ...Array(8).fill(brush),
      () => editor.applyAll(random.pick(EVERY_TOOL.filter(({ tool }) => tool !== "ramp"))),
      () => editor.updateLayer(0, { fade: 100 * random() }),
      () => editor.set({ layers: asset.layers.map((layer) => ({ ...layer })) }),
      () => editor.set({ surface: { ...asset.surface } }),
      () => editor.addLayer({ name: "more", proto: TREE, instances: [1, 5, 1, 1, 0, 1, 1, 1, 0, 0] }),
      () => asset.layers.length > 1 && editor.removeLayer(1),
      () => editor.setRange({ base: asset.base - 1, height: asset.height + 3 }),
      () => editor.regrid({ resolution: [random.integer(40, 70), 49] }),
      () => editor.write({ rect: { x0: 3, z0: 3, x1: 3, z1: 3 }, heights: Float32Array.of(random()) }),
      () =>
        editor.write({ rect: strip(), heights: new Float32Array(90).fill(random()), holes: speckles(90) }),
      () => editor.set({ holes: speckles(asset.heights.length) }),
      () => editor.write({ soil: Uint8Array.of(random.integer(0, 255)) }),
    ];
    const states = [structuredClone(asset)];
    for (let step = 0; step < 25; step++) {
      editor.begin(`step ${step}`);
      for (let i = random.integer(1, 4); i > 0; i--) await random.pick(edits)();
      editor.end();
      if (editor.undoLabel === `step ${step}`) states.push(structuredClone(asset));
    }
    assert.ok(states.length > 20);
    for (let round = 0; round < 2; round++) {
      for (const state of states.slice(0, -1).reverse()) assert.deepEqual(editor.undo() && asset, state);
      assert.equal(editor.undo(), null);
      for (const state of states.slice(1)) assert.deepEqual(editor.redo() && asset, state);
      assert.equal(editor.redo(), null);
    }
    editor.dispose();
  }
});

test("a stroke of many dabs on a dense layer is undone and redone exactly, and each chunk still finds its instances", async () => {
  const editor = createEditor(wooded());
  const [asset, random, planting] = [
    editor.asset,
    seeded(9),
    { tool: "scatter", layer: 0, where: { ground: "any" } },
  ];
  const state = () => structuredClone(asset.layers[0]);
  // A copy of a layer is searched afresh for each chunk's instances.
  const bakes = (layer) => Array.from({ length: 12 }, (_, i) => bakeLayerChunk(asset, layer, i % 4, i >> 2));
  await editor.applyAll({ ...planting, gap: 0.4 });
  assert.ok(asset.layers[0].count > 10_000);
  for (const tool of [{ tool: "erase" }, { ...planting, gap: 0.5 }, { tool: "hole" }]) {
    const before = state();
    editor.begin();
    for (let dab = 0; dab < 12; dab++)
      editor.apply({
        ...tool,
        x: random.between(-32, 32),
        z: random.between(-24, 24),
        radius: 7,
        strength: 1,
        jump: true,
      });
    editor.end();
    const after = state();
    assert.ok(Math.abs(after.count - before.count) > 200, tool.tool);
    assert.deepEqual(bakes(asset.layers[0]), bakes(after));
    editor.undo();
    assert.deepEqual(state(), before);
    editor.redo();
    assert.deepEqual(state(), after);
  }
  editor.dispose();
});

test("100 small strokes on a 4097² terrain hold kilobytes each, and undo restores every bit", () => {
  const random = seeded(15);
  const asset = flat(4097);
  for (let i = 0; i < asset.heights.length; i++) asset.heights[i] = 0.25 + (i % 1009) / 4001;
  const before = Buffer.from(asset.heights.slice().buffer);
  const live = memoryUsage().liveBytes;
  const editor = createEditor(asset);
  for (let i = 0; i < 100; i++) {
    const [x, z] = [4000 * random() - 2000, 4000 * random() - 2000];
    editor.begin();
    editor.apply({ tool: "raise", x, z, radius: 8 });
    editor.apply({ tool: "raise", x: x + 16, z: z + 12, radius: 8 });
    editor.end();
  }
  // A stroke covers a capsule of 521 samples, at 4 bytes each.
  near(editor.historyBytes / 100, 2400, 400);
  assert.ok(memoryUsage().liveBytes - live < 16384);
  assert.ok(!before.equals(Buffer.from(asset.heights.buffer)));
  for (let i = 0; i < 100; i++) assert.ok(editor.undo());
  assert.ok(before.equals(Buffer.from(asset.heights.buffer)));
  editor.dispose();
  assert.equal(memoryUsage().liveBytes, live);
});

test("the oldest steps are forgotten to keep within the budget", () => {
  const asset = flat(65);
  const editor = createEditor(asset, { maxHistoryBytes: 4000 });
  const states = [];
  for (let i = 0; i < 20; i++) {
    states.push(asset.heights.slice());
    editor.apply(dab);
    assert.ok(editor.historyBytes <= 4000);
  }
  let kept = 0;
  for (; editor.undo(); kept++) assert.deepEqual(asset.heights, states.pop());
  assert.ok(kept >= 3 && kept < 10, `${kept} steps`);
});

test("a step that is too large for the history says so, to its caller and to listeners", async () => {
  const editor = createEditor(flat(65), { maxHistoryBytes: 4000 });
  const wide = { ...dab, radius: 30 };
  let heard;
  editor.subscribe((change) => (heard = change));
  for (const step of [
    () => editor.apply(wide),
    () => editor.applyAll({ tool: "raise" }),
    () => editor.setRange({ height: 200 }),
    () => editor.write({ heights: hills(65).heights }),
    () => (editor.begin(), editor.apply(wide), editor.end()),
  ]) {
    assert.equal("undoable" in editor.apply(dab), false);
    assert.deepEqual([(await step()).undoable, heard.undoable], [false, false]);
    assert.deepEqual([editor.canUndo, editor.canRedo, editor.historyBytes], [false, false, 0]);
  }
  editor.dispose();
});

test("a map that painting made costs the history nothing, and an edit without effect makes none", () => {
  const asset = flat(513);
  const editor = createEditor(asset);
  assert.equal(editor.apply({ tool: "biome", biome: "moor", x: 9999, z: 0, radius: 4 }), null);
  assert.equal(editor.apply({ ...dab, tool: "dry" }), null);
  assert.equal(editor.apply({ ...dab, tool: "smooth" }), null);
  assert.deepEqual([asset, editor.canUndo], [flat(513), false]);
  editor.apply({ ...dab, tool: "color", color: [2, 0, 0] });
  editor.undo();
  assert.ok(editor.historyBytes < 2000);
});

test("listeners hear each change with its cause, once the history is whole", async () => {
  const editor = createEditor(flat(65));
  const heard = [];
  const leave = editor.subscribe(({ changed }, cause) => heard.push(`${cause} ${changed} ${editor.canRedo}`));
  editor.apply(dab);
  editor.begin();
  editor.apply(dab);
  editor.undo();
  editor.redo();
  editor.begin();
  editor.apply({ ...dab, tool: "hole" });
  editor.cancel();
  await editor.applyAll({ tool: "lower" });
  leave();
  editor.undo();
  assert.deepEqual(heard, [
    ...["edit heights false", "stroke heights false", "end heights true", "undo heights true"],
    ...["redo heights false", "stroke holes false", "cancel holes false"],
    ...["stroke heights false", "end heights false"],
  ]);
});

test("queries follow a stroke, its undo, and a change of range", () => {
  const asset = flat(65);
  const [editor, query] = [createEditor(asset), new TerrainQuery(asset)];
  assert.equal(query.heightAt(0, 0), 50);
  editor.begin();
  editor.apply({ ...dab, strength: 25 });
  assert.equal(query.heightAt(0, 0), 75);
  editor.apply({ ...dab, tool: "hole" });
  assert.equal(query.heightAt(0, 0), null);
  editor.apply({ ...dab, tool: "fill" });
  editor.setRange({ height: 200 });
  assert.equal(query.heightAt(0, 0), 75);
  editor.undo();
  assert.equal(query.heightAt(0, 0), 50);
  query.dispose();
});

test("applyAll reports progress, refuses other edits meanwhile, and is taken back by cancel and dispose", async () => {
  const asset = hills(257);
  const before = structuredClone(asset);
  const editor = createEditor(asset);
  for (const stop of ["cancel", "dispose"]) {
    const running = editor.applyAll({ tool: "erode", droplets: 1e8 });
    assert.ok(editor.busy);
    assert.notDeepEqual(asset.heights.subarray(0, 5000), before.heights.subarray(0, 5000));
    throwsCode(() => editor.apply(dab), "editor_busy");
    throwsCode(() => editor.undo(), "editor_busy");
    await rejectsCode(editor.applyAll({ tool: "raise" }), "editor_busy");
    editor[stop]();
    assert.deepEqual(asset, before);
    await rejectsCode(running, "aborted");
  }
  throwsCode(() => editor.apply(dab), "disposed");
  for (const rect of [undefined, { x0: 0, z0: 0, x1: -1, z1: -1 }]) {
    const calls = [];
    const onProgress = (...call) => calls.push(call);
    await createEditor(asset).applyAll({ tool: "thermal" }, { rect, onProgress });
    const [last] = calls.at(-1);
    for (const [index, [done, total]] of calls.entries())
      assert.ok(Number.isInteger(done) && done > (calls[index - 1]?.[0] ?? 0) && total === last, `${calls}`);
  }
});

test("an applyAll that fails within a stroke takes back only its own work", async () => {
  const asset = flat(65);
  const editor = createEditor(asset);
  editor.begin();
  editor.apply(dab);
  const raised = structuredClone(asset);
  const onProgress = () => assert.fail("the user's own fault");
  await assert.rejects(editor.applyAll({ tool: "hole" }, { onProgress }), /own fault/);
  assert.deepEqual(asset, raised);
  editor.undo();
  assert.deepEqual(asset, flat(65));
});
