import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, packTerrain, unpackTerrain } from "terrane";
import { wooded } from "../support/editing.js";
import { seeded } from "../support/random.js";
import { attempt, commonEdits, Host, work } from "../support/sessions.js";

const SEEDS = Number(process.env.TERRANE_SEEDS ?? 6);
const exact = (asset) => packTerrain(asset, { exact: true });
const assertSame = (asset, other, message) => {
  if (Buffer.compare(exact(asset), exact(other)) !== 0)
    assert.deepEqual(unpackTerrain(exact(asset)), unpackTerrain(exact(other)), message);
  assert.deepEqual(exact(asset), exact(other), message);
};

function editsOf(editor, random, regrids = true) {
  const { asset } = editor;
  const place = () => ({
    x: random.between(-30, 30),
    z: random.between(-20, 20),
    radius: random.between(3, 12),
  });
  const rect = (x0 = random.integer(0, 30), z0 = random.integer(0, 40)) => ({
    x0,
    z0,
    x1: x0 + 5,
    z1: z0 + 4,
  });
  const speckles = (length) => Uint8Array.from({ length }, () => random() < 0.03);
  const rare = [
    () => editor.setRange({ base: asset.base - 1, height: asset.height + 3 }),
    () => editor.set({ holes: random() < 0.3 ? null : speckles(asset.heights.length) }),
    () => editor.set({ heights: asset.heights.map((height, i) => (i % 97 ? height : height / 2)) }),
    () => editor.set({ colors: null, water: null, instanceMoves: null }),
    () => editor.set({ biome: null, biomeNames: ["bare"] }),
    () => editor.set({ layers: asset.layers.map((layer) => ({ ...layer })).reverse() }),
    () => editor.set({ surface: random() < 0.3 ? null : { layers: [{ name: "sand" }, { name: "clay" }] } }),
    () =>
      editor.set({ extraSections: [{ tag: "note", codec: "none", gridBound: false, bytes: speckles(9) }] }),
    () =>
      regrids &&
      editor.regrid(random() < 0.5 ? { resolution: [random.integer(40, 70), 49] } : { flipX: true }),
    () => regrids && editor.set({ origin: [random.integer(-5, 5), -0], height: asset.height + 1 }),
  ];
  return [...commonEdits(editor, random, place, rect), () => random.pick(rare)()];
}

test("editors with strokes, undos, delays and a late joiner end with the bytes of a copy that only listened", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [random, host, listener] = [seeded(seed), new Host(), createEditor(wooded())];
    for (let i = 0; i < 3; i++) host.join(createEditor(wooded()));
    // Only by the id can a joiner know the terrain in a patch from before a change of grid.
    const options = seed % 2 ? { terrainId: listener.terrainId } : {};
    await work(host, random, 150, (editor) => editsOf(editor, random, seed % 2));
    const early = host.ordered.length;
    for (const patch of host.ordered) listener.applyPatch(patch);
    host.join(createEditor(unpackTerrain(exact(listener.asset)), options));
    await work(host, random, 250, (editor) => editsOf(editor, random, seed % 2));
    host.settle();
    for (const patch of host.ordered.slice(early)) listener.applyPatch(patch);
    assert.ok(host.ordered.length > 10);
    for (const { editor } of host.members) {
      assertSame(editor.asset, listener.asset, `seed ${seed}`);
      editor.dispose();
    }
    listener.dispose();
  }
});

test("taking patches changes nothing that an editor does, and another copy follows it step by step", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [alone, sender, receiver] = [0, 1, 2].map(() => createEditor(wooded()));
    const randoms = [seeded(seed), seeded(seed), seeded(-seed)];
    for (let turn = 0; turn < 80; turn++) {
      for (const [i, editor] of [alone, sender].entries())
        await attempt(randoms[i].pick(editsOf(editor, randoms[i])));
      const message = `seed ${seed}, turn ${turn}`;
      // The first patch is taken when there is a history to convert.
      if (turn < 15 || randoms[2]() < 0.5) continue;
      const patch = sender.takePatch();
      if (patch) receiver.applyPatch(patch);
      if (patch && seed % 2) sender.applyPatch(patch);
      assertSame(sender.asset, alone.asset, message);
    }
    for (const editor of [alone, sender]) editor.end();
    for (let more = true; more; more = alone.undo() && sender.undo()) {
      const patch = sender.takePatch();
      if (patch) receiver.applyPatch(patch);
      assertSame(receiver.asset, alone.asset, `seed ${seed}`);
    }
    assertSame(sender.asset, wooded(), `seed ${seed}`);
    for (const editor of [alone, sender, receiver]) editor.dispose();
  }
});

test("two editors that swap patches in turn need no echo", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [random, editors] = [seeded(seed), [createEditor(wooded()), createEditor(wooded())]];
    for (let round = 0; round < 10; round++) {
      for (const editor of [...editors, ...editors]) await attempt(random.pick(editsOf(editor, random)));
      for (const [i, editor] of editors.entries()) {
        editor.end();
        const patch = editor.takePatch();
        if (patch) editors[1 - i].applyPatch(patch);
      }
      assertSame(editors[0].asset, editors[1].asset, `seed ${seed}, round ${round}`);
    }
    for (const editor of editors) editor.dispose();
  }
});
