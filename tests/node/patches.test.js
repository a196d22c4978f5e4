import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import {
  createEditor,
  generateHeightfield,
  unpackInstance,
  packTerrain,
  TerraneError,
  terrainEditsSince,
  TerrainQuery,
  unpackTerrain,
} from "terrane";
import { near, throwsCode } from "../support/assert.js";
import { changedSamples, EVERY_TOOL, flat, hills, metresAt, TREE, wooded } from "../support/editing.js";
import { seeded } from "../support/random.js";

const exact = (asset) => packTerrain(asset, { exact: true });
const dab = (x, strength = 5, radius = 8) => ({ tool: "raise", x, z: 0, radius, strength });
const editors = (make, count = 2) => Array.from({ length: count }, () => createEditor(make()));
/** What one editor alone makes of a terrain. */
function made(asset, ...brushes) {
  const editor = createEditor(asset);
  for (const brush of brushes) editor.apply(brush);
  editor.dispose();
  return asset;
}
/** Gives each editor's next patch to all, in this order. */
function broadcast(authors, all = authors) {
  for (const patch of authors.map((editor) => editor.takePatch()))
    for (const editor of all) editor.applyPatch(patch);
}
function resealed(bytes) {
  new DataView(bytes.buffer).setUint32(bytes.length - 4, crc32(bytes.subarray(0, -4)), true);
  return bytes;
}

test("a remote dab in the middle of a stroke digs no trench, and is no part of the step", () => {
  const [own, other] = editors(() => flat(257));
  own.begin();
  own.apply(dab(-50));
  other.apply(dab(50));
  own.applyPatch(other.takePatch());
  own.apply(dab(-50));
  own.end();
  assert.deepEqual(own.asset, made(flat(257), dab(-50), dab(50)));
  own.undo();
  assert.deepEqual([own.asset, own.canUndo], [other.asset, false]);
});

test("undo and cancel leave another editor's work, and take back the rest", () => {
  const [own, other] = editors(() => flat(65));
  own.apply(dab(0));
  broadcast([own], [own, other]);
  other.apply(dab(6));
  broadcast([other], [own, other]);
  const both = structuredClone(own.asset);
  own.begin();
  own.apply(dab(-20));
  other.apply(dab(-20, 3));
  broadcast([other], [own, other]);
  own.cancel();
  assert.deepEqual(own.asset, other.asset);
  own.undo();
  assert.deepEqual(
    [-4, 0, 6].map((x) => metresAt(own.asset, x, 0)),
    [50, metresAt(both, 0, 0), metresAt(both, 6, 0)],
  );
  broadcast([own], [own, other]);
  assert.deepEqual(own.asset, other.asset);
});

test("editors that undo in the reverse order leave the terrain as it was", () => {
  const [first, second] = editors(wooded);
  for (const editor of [first, second]) {
    editor.begin();
    for (const tool of EVERY_TOOL) editor.apply({ ...tool, x: editor === first ? 0 : 5, z: 3, radius: 9 });
    editor.end();
    broadcast([editor], [first, second]);
  }
  for (const editor of [second, first]) {
    editor.undo();
    broadcast([editor], [first, second]);
  }
  assert.deepEqual([first.asset, second.asset], [wooded(), wooded()]);
});

test("a late joiner from an exact snapshot erodes to the same bits", () => {
  const first = createEditor(hills(65));
  first.apply({ tool: "noise", x: 0, z: 0, radius: 30 });
  const late = createEditor(unpackTerrain(exact(first.asset)));
  for (const editor of [first, late]) editor.apply({ tool: "erode", x: 0, z: 0, radius: 30 });
  assert.deepEqual(late.asset.heights, first.asset.heights);
});

test("an exact snapshot keeps every float, and costs little where the ground is as it was read", () => {
  const asset = wooded();
  asset.heights.set([-0, 1.5, -0.25, 1e-30]);
  asset.heights[22 * 65 + 27] = NaN;
  asset.water.set([0.123456, -7]);
  const back = unpackTerrain(exact(asset));
  assert.deepEqual([back.heights, back.water], [asset.heights, asset.water]);
  const plain = packTerrain(hills(257));
  assert.ok(exact(unpackTerrain(plain)).length < plain.length + 1000);
  assert.deepEqual([hills(257)].map(packTerrain), [plain]);
});

test("an echo leaves later steps alone, and its step can still be undone", () => {
  const editor = createEditor(flat(65));
  editor.apply(dab(0));
  const patch = editor.takePatch();
  editor.apply(dab(2));
  assert.equal(editor.applyPatch(patch), null);
  assert.deepEqual(editor.asset, made(flat(65), dab(0), dab(2)));
  editor.undo();
  editor.undo();
  assert.deepEqual(editor.asset, flat(65));
  assert.notEqual(editor.takePatch(), null);
  assert.equal(editor.takePatch(), null);
});

test("where another's patch was ordered first, undo gives back its values", () => {
  const [own, other] = editors(() => flat(65));
  own.apply(dab(0));
  other.apply(dab(3, 9));
  broadcast([other, own]);
  assert.equal(metresAt(other.asset, 0, 0), metresAt(made(flat(65), dab(0)), 0, 0));
  own.undo();
  assert.deepEqual(own.asset, made(flat(65), dab(3, 9)));
});

test("an undo that was sent before an earlier patch was heard is followed by that patch's values", () => {
  const paint = (color, x) => ({ tool: "color", color, x, z: 0, radius: x ? 3 : 9 });
  for (const [mine, theirs] of [
    [dab(0), dab(3, 9)],
    [paint([2, 0, 0], 0), paint([0, 2, 0], 1)],
    [
      { ...dab(0), tool: "hole" },
      { ...dab(3), tool: "hole" },
    ],
  ]) {
    for (const ways of [["undo"], ["undo", "redo", "undo"]]) {
      const all = editors(() => flat(65));
      const [own, other] = all;
      other.apply(theirs);
      own.apply(mine);
      const patches = [
        other.takePatch(),
        own.takePatch(),
        ...ways.map((way) => (own[way](), own.takePatch())),
      ];
      for (const patch of patches) for (const editor of all) editor.applyPatch(patch);
      assert.deepEqual(exact(own.asset), exact(other.asset));
      broadcast([own], all);
      for (const { asset } of all) assert.deepEqual(exact(asset), exact(made(flat(65), theirs)), mine.tool);
      assert.equal(own.takePatch(), null);
    }
  }
});

test("a write that lifts some instances and takes others with its holes is sent, and undone", () => {
  const [own, other] = editors(wooded);
  const holes = wooded().holes.fill(1, 0, 65 * 9);
  own.write({ heights: wooded().heights.map((height) => height + 0.01), holes });
  broadcast([own], [own, other]);
  assert.ok(other.asset.layers[0].count < 180);
  assert.deepEqual(exact(other.asset), exact(own.asset));
  own.undo();
  broadcast([own], [own, other]);
  assert.deepEqual(exact(other.asset), exact(wooded()));
});

test("a step that was undone before any patch had it harms no one's work", () => {
  const [own, other] = editors(() => flat(65));
  own.apply(dab(20));
  broadcast([own], [own, other]);
  own.apply(dab(0));
  own.undo();
  other.apply(dab(3, 9));
  broadcast([other], [own, other]);
  broadcast([own], [own, other]);
  for (const { asset } of [own, other]) assert.deepEqual(asset, made(flat(65), dab(20), dab(3, 9)));
});

test("a patch that comes during applyAll outlasts its cancelling", async () => {
  const [own, other] = editors(() => hills(513));
  other.apply(dab(0));
  const stop = new AbortController();
  const onProgress = () => (own.applyPatch(other.takePatch()), stop.abort());
  await assert.rejects(own.applyAll({ tool: "thermal" }, { signal: stop.signal, onProgress }), {
    code: "aborted",
  });
  assert.deepEqual([own.asset, own.takePatch()], [other.asset, null]);
});

test("trees stand on the ground that wins, and not over a hole", () => {
  for (const order of [
    [0, 1, 2],
    [2, 1, 0],
  ]) {
    const all = editors(
      () => ({
        ...flat(65),
        layers: [{ ...wooded().layers[0], count: 0, pos: new Uint16Array(), attr: new Uint8Array() }],
      }),
      3,
    );
    all[0].apply({ tool: "scatter", layer: "trees", x: 0, z: 0, radius: 20, gap: 2 });
    all[1].apply(dab(0, 20, 15));
    all[2].apply({ tool: "hole", x: 5, z: 5, radius: 5 });
    broadcast(order.map((i) => all[i]));
    for (const { asset } of all) {
      const query = new TerrainQuery(asset);
      assert.ok(asset.layers[0].count > 50);
      for (let i = 0; i < asset.layers[0].count; i++) {
        const [x, y, z] = unpackInstance(asset, asset.layers[0], i);
        near(y, query.heightAt(x, z), 0.002);
      }
      query.dispose();
    }
  }
});

test("biomes that two editors name at once both keep their names", () => {
  const all = editors(() => flat(65));
  for (const [i, biome] of ["fen", "moor"].entries())
    all[i].apply({ tool: "biome", biome, x: 20 * i, z: 0, radius: 4 });
  broadcast(all);
  for (const { asset } of all)
    assert.deepEqual(
      [32, 52].map((x) => asset.biomeNames[asset.biome[32 * 65 + x]]),
      ["fen", "moor"],
    );
});

test("a dab that crosses a change of range keeps its metres, and can be undone", () => {
  const [own, other] = editors(() => flat(65));
  other.setRange({ base: -100, height: 400 });
  own.apply(dab(0));
  broadcast([other, own]);
  for (const { asset } of [own, other]) near(metresAt(asset, 0, 0), 55, 1e-4);
  own.undo();
  assert.deepEqual([metresAt(own.asset, 0, 0), own.asset.height], [50, 400]);
});

test("a scatter that crosses the renaming of its layer lands there, and can be undone; one that crosses its removal is dropped", () => {
  const [own, other] = editors(wooded);
  const scatter = { tool: "scatter", layer: "trees", x: 10, z: 0, radius: 9, gap: 1 };
  const { count } = made(wooded(), scatter).layers[0];
  other.updateLayer("trees", { name: "pines" });
  own.apply(scatter);
  broadcast([other, own]);
  const counts = () =>
    [own, other].map(({ asset }) => asset.layers.map((layer) => `${layer.name} ${layer.count}`).join());
  assert.deepEqual(counts(), Array(2).fill(`pines ${count}`));
  own.undo();
  broadcast([own], [own, other]);
  assert.deepEqual(counts(), Array(2).fill("pines 200"));
  other.removeLayer("pines");
  other.addLayer({ name: "rocks", proto: { ...TREE, positions: TREE.positions.map((value) => value / 2) } });
  own.redo();
  broadcast([other, own]);
  assert.deepEqual(counts(), Array(2).fill("rocks 0"));
});

test("ending a stroke and taking its patch leave the asset with the arrays that it had", () => {
  const editor = createEditor(wooded());
  const arrays = ({ colors, layers: [{ pos, attr }] } = editor.asset) => [colors, pos, attr];
  for (let round = 0; round < 2; round++) {
    editor.begin();
    for (const tool of EVERY_TOOL) editor.apply({ ...tool, x: 9 * round, z: 0, radius: 9 });
    const before = arrays();
    editor.end();
    editor.takePatch();
    assert.ok(arrays().every((array, i) => array === before[i]));
  }
});

test("a held brush keeps to its layer when another editor removes an earlier one", () => {
  const [own, other] = editors(wooded);
  own.addLayer({ name: "rocks", proto: TREE });
  own.addLayer({ name: "ferns", proto: TREE });
  broadcast([own], [own, other]);
  own.begin();
  own.apply({ tool: "scatter", layer: 1, x: 10, z: 0, radius: 9, gap: 2 });
  other.removeLayer("trees");
  own.applyPatch(other.takePatch());
  own.hold(1);
  assert.deepEqual(
    own.asset.layers.map(({ name, count }) => [name, count > 0]),
    [
      ["rocks", true],
      ["ferns", false],
    ],
  );
});

test("listeners, queries and renderers hear of a patch", () => {
  const [own, other] = editors(wooded);
  const [query, { revision }, heard] = [new TerrainQuery(own.asset), terrainEditsSince(own.asset), []];
  query.raycast([10, 200, 0], [0, -1, 0]);
  own.subscribe((change, cause) => heard.push([change, cause]));
  other.apply(dab(10, 25));
  const change = own.applyPatch(other.takePatch());
  assert.deepEqual([heard, change.changed], [[[change, "patch"]], ["heights", "layers"]]);
  assert.deepEqual(terrainEditsSince(own.asset, revision).rects, [change.rect]);
  const { x0, z0, x1, z1 } = change.rect;
  for (const [x, z] of changedSamples(wooded(), own.asset))
    assert.ok(x >= x0 && x <= x1 && z >= z0 && z <= z1);
  near(query.heightAt(10, 0), metresAt(other.asset, 10, 0), 1e-4);
  query.dispose();
});

test("a patch is about as large as what changed, however often it changed", async () => {
  const editor = createEditor(hills(1025));
  editor.addLayer({ name: "trees", proto: TREE });
  await editor.applyAll({ tool: "scatter", layer: 0, gap: 4 });
  editor.takePatch();
  const sizeOf = (edit) => (edit(), editor.takePatch().length);
  // A brush of radius 8 covers 193 samples.
  assert.ok(sizeOf(() => editor.apply(dab(0))) < 300 + 4 * 193);
  assert.ok(sizeOf(() => Array.from({ length: 100 }, () => editor.apply(dab(0, 0.01)))) < 400 + 4 * 193);
  assert.ok(sizeOf(() => editor.undo()) < 300 + 8 * 193);
  const { count } = editor.asset.layers[0];
  const erased = sizeOf(() => editor.apply({ tool: "erase", x: 0, z: 0, radius: 40 }));
  assert.ok(erased < 200 + 14 * (count - editor.asset.layers[0].count));
  for (const edit of [
    () => editor.set({ seaLevel: 0.2 }),
    () => editor.updateLayer(0, { fade: 9 }),
    () => editor.removeLayer(0),
    () => editor.setRange({ height: 200 }),
  ])
    assert.ok(sizeOf(edit) < 700, String(edit));
});

test("work that outgrows what an editor keeps for it is sent as a snapshot", () => {
  const [own, other] = [createEditor(hills(65), { maxHistoryBytes: 0 }), createEditor(hills(65))];
  for (let i = 0; i < 400; i++) own.apply({ tool: "noise", x: 0, z: 0, radius: 20, seed: i, strength: 0.1 });
  own.begin();
  const finished = exact(own.asset);
  own.apply(dab(0));
  const patch = own.takePatch();
  assert.ok(patch.length < finished.length + 300);
  other.applyPatch(patch);
  assert.deepEqual(exact(other.asset), finished);
  own.end();
  broadcast([own], [own, other]);
  assert.deepEqual(exact(other.asset), exact(own.asset));
});

test("an editor that hears many patches before it takes one still ends as the others do", () => {
  const [own, other] = editors(() => hills(65));
  for (let i = 0; i < 300; i++) {
    own.apply(dab(i % 7, 0.01));
    if (i % 50 < 49 && i < 290) continue;
    other.apply(dab(3, 0.1));
    broadcast([other], [own, other]);
  }
  broadcast([own], [own, other]);
  assert.deepEqual(own.asset, other.asset);
});

test("a patch for another terrain is refused, even if that has the same size", () => {
  const island = (seed, options) => generateHeightfield({ seed, resolution: 65, ...options });
  const editor = createEditor(island(1));
  editor.apply({ ...dab(0), radius: 100 });
  const patch = editor.takePatch();
  const { size, height } = editor.asset;
  const others = [
    ...Array.from({ length: 20 }, (_, i) => island(i + 2)),
    ...[
      island(1, { resolution: 129 }),
      { ...island(1), size: 2 * size },
      { ...island(1), height: 2 * height },
      { ...flat(65), size, height },
    ],
  ];
  for (const other of others) {
    const before = structuredClone(other);
    throwsCode(() => createEditor(other).applyPatch(patch), "patch_mismatch");
    assert.deepEqual(other, before);
  }
});

test("a joiner accepts a patch from before a tool went over all of the ground", async () => {
  const [own, other] = editors(() => hills(65));
  other.apply(dab(0));
  await own.applyAll({ tool: "noise" });
  const late = createEditor(unpackTerrain(exact(own.asset)));
  broadcast([own], [own, other]);
  broadcast([other], [own, other, late]);
  assert.deepEqual(exact(late.asset), exact(other.asset));
});

test("a joiner that has the terrain's id accepts a patch from before all of the ground was replaced", async () => {
  for (const replace of [
    (own) => own.applyAll({ tool: "flatten" }),
    (own) => own.regrid({ resolution: 33 }),
  ]) {
    const [own, other] = editors(() => hills(65));
    other.apply(dab(0));
    await replace(own);
    broadcast([own], [own, other]);
    const late = createEditor(unpackTerrain(exact(own.asset)), { terrainId: own.terrainId });
    broadcast([other], [own, other, late]);
    late.apply(dab(9));
    broadcast([late], [own, other, late]);
    assert.deepEqual(exact(late.asset), exact(other.asset));
    const stranger = createEditor(hills(129));
    stranger.apply(dab(0));
    throwsCode(() => late.applyPatch(stranger.takePatch()), "patch_mismatch");
  }
  throwsCode(() => createEditor(hills(65), { terrainId: "island" }), "invalid_argument");
});

test("a damaged patch is refused and changes nothing, and one with a mended checksum leaves a valid terrain", () => {
  const [own, other] = editors(wooded);
  for (const tool of EVERY_TOOL) own.apply({ ...tool, x: -8, z: 0, radius: 3 });
  own.undo();
  own.addLayer({ name: "rocks", proto: TREE });
  own.write({ soil: Uint8Array.of(1, 2) });
  own.set({ seaLevel: 0.1 });
  own.setRange({ height: 150 });
  const [patch, random] = [own.takePatch(), seeded(3)];
  for (let at = 0; at < patch.length; at += 7) {
    throwsCode(() => other.applyPatch(patch.subarray(0, at)), "patch_corrupt");
    throwsCode(() => other.applyPatch(patch.with(at, patch[at] ^ 4)), "patch_corrupt");
  }
  throwsCode(() => other.applyPatch(resealed(patch.with(4, 2))), "patch_unsupported", /version 2/);
  assert.deepEqual(other.asset, wooded());
  const pristine = wooded();
  for (let round = 0; round < 250; round++) {
    const editor = createEditor(structuredClone(pristine));
    try {
      editor.applyPatch(resealed(patch.with(random.integer(0, patch.length - 5), random.integer(0, 255))));
      exact(editor.asset);
    } catch (error) {
      assert.ok(error instanceof TerraneError && error.code.startsWith("patch_"), error);
      assert.deepEqual(editor.asset, pristine);
    }
    editor.dispose();
  }
});
