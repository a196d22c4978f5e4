import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, memoryStore, openWorld } from "terrane";
import { evictAll } from "../support/evictions.js";
import { island, storeOf } from "../support/island.js";
import { settle } from "../support/open-worlds.js";
import { seeded } from "../support/random.js";
import { attempt, commonEdits, Host, work } from "../support/sessions.js";

const SEEDS = Number(process.env.TERRANE_SEEDS ?? 2);
const base = await storeOf(island({ columns: 161, rows: 141, step: [1, 1], origin: [0, 0], trees: 200 }));

const editorOn = async (from) => createEditor(await openWorld(from, { store: memoryStore(), workers: 0 }));
const visit = (world, x, z) => settle(world, { x, z, radius: 25, draws: false });

async function filesOf({ world }) {
  const store = memoryStore();
  await world.save(store);
  return store.files;
}

async function assertSame(editor, other, message) {
  const [files, expected] = [await filesOf(editor), await filesOf(other)];
  if (Buffer.compare(files.get("manifest.bin"), expected.get("manifest.bin")) !== 0)
    assert.deepEqual(await editor.world.read(), await other.world.read(), message);
  assert.deepEqual(files, expected, message);
}

function close(editors) {
  for (const editor of editors) (editor.dispose(), editor.world.dispose());
}

/** Each edit is made near a new place, which the world goes to first. */
function editsOf(editor, random) {
  const [x, z] = [random.pick([5, 64, 128, 150]), random.pick([64, 128])];
  const place = () => ({
    x: x + random.between(-9, 9),
    z: z + random.between(-9, 9),
    radius: random.between(3, 12),
    jump: true,
  });
  const rect = (x0 = x - random.integer(0, 5), z0 = z - random.integer(0, 5)) => ({
    x0,
    z0,
    x1: x0 + 5,
    z1: z0 + 4,
  });
  const edits = commonEdits(editor, random, place, rect);
  const rare = [() => editor.addTiles([x - 10, z + 10, x - 9, z + 11]), () => editor.world.save()];
  // A held brush stays where the stroke was, which may have left memory.
  return [...edits.filter((edit) => !String(edit).includes("hold")), ...rare].map((edit) => async () => {
    await visit(editor.world, x, z);
    await edit();
    if (random() < 0.5) await evictAll(editor.world);
  });
}

test("editors of a world with strokes, undos, delays, evictions and a late joiner end with the same files", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [random, host, listener] = [seeded(seed), new Host(), await editorOn(base)];
    for (let i = 0; i < 3; i++) host.join(await editorOn(base));
    await work(host, random, 100, (editor) => editsOf(editor, random));
    const [early, snapshot] = [host.ordered.length, memoryStore()];
    for (const patch of host.ordered) listener.applyPatch(patch);
    await listener.world.save(snapshot);
    host.join(await editorOn(snapshot));
    await work(host, random, 200, (editor) => editsOf(editor, random));
    host.settle();
    for (const patch of host.ordered.slice(early)) listener.applyPatch(patch);
    const editors = host.members.map(({ editor }) => editor);
    for (const editor of editors) await assertSame(editor, listener, `seed ${seed}`);
    close([listener, ...editors]);
  }
});

test("random edits with evictions and reloads equal the same edits in memory", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const editors = [await editorOn(base), await editorOn(base)];
    await editors[1].world.load([-100, -100, 300, 300], { keep: true });
    for (const editor of editors) {
      const random = seeded(seed);
      for (let turn = 0; turn < 80; turn++) {
        await attempt(random.pick(editsOf(editor, random)));
        if (seed % 2 && turn % 9 === 8) editor.takePatch();
      }
    }
    await assertSame(editors[0], editors[1], `seed ${seed}`);
    for (const editor of editors) while (editor.undo());
    const fresh = await editorOn(base);
    for (const { world } of editors)
      assert.deepEqual(await world.read(), await fresh.world.read(), `seed ${seed}`);
    close([fresh, ...editors]);
  }
});

test("an undo that was sent before an earlier patch was heard is mended, once its leaves have been in memory", async () => {
  const editors = [await editorOn(base), await editorOn(base), await editorOn(base)];
  const [own, other, alone] = editors;
  for (const editor of editors) {
    await visit(editor.world, 64, 64);
    editor.apply({ tool: editor === own ? "raise" : "lower", x: 64, z: 64, radius: 9 });
  }
  const patches = [other.takePatch(), own.takePatch()];
  own.undo();
  patches.push(own.takePatch());
  await evictAll(own.world);
  for (const patch of patches) for (const editor of [own, other]) editor.applyPatch(patch);
  await assertSame(own, other);
  const amend = own.takePatch();
  for (const editor of [own, other]) {
    editor.applyPatch(amend);
    await assertSame(editor, alone);
  }
  close(editors);
});
