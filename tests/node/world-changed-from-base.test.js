import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, memoryStore, openWorld, writeWorld } from "terrane";

/** Four tiles a side, of 64 m each, from 0, 0. */
async function openOnTop(context, [base, store] = [memoryStore(), memoryStore()]) {
  const heights = new Float32Array(257 ** 2).fill(0.5);
  if (base.files.size === 0)
    await writeWorld({ resolution: 257, size: 256, height: 100, origin: [0, 0], heights }, base, {
      tileCells: 64,
    });
  const world = await openWorld(base, { store });
  context.after(() => world.dispose());
  await world.load([0, 0, 256, 256]);
  return { world, editor: createEditor(world), stores: [base, store] };
}

const placesOf = async (world) => (await world.changedFromBase()).map(({ x, z }) => `${x} ${z}`);

test("the leaves that differ from the base are listed before a save, after it and after opening again", async (context) => {
  const { world, editor, stores } = await openOnTop(context);
  assert.deepEqual(await world.changedFromBase(), []);
  editor.apply({ tool: "raise", x: 224, z: 32, radius: 8 });
  assert.deepEqual(await world.changedFromBase(), [{ x: 3, z: 0, bounds: [192, 0, 256, 64] }]);
  await world.save();
  editor.apply({ tool: "raise", x: 128, z: 160, radius: 8 });
  await world.save();
  assert.deepEqual(world.changed, []);
  assert.deepEqual(await placesOf((await openOnTop(context, stores)).world), ["3 0", "1 2", "2 2"]);
  editor.undo();
  assert.deepEqual(await placesOf(world), ["3 0"]);
});

test("new tiles differ from the base, even where they add levels above it", async (context) => {
  const { world, editor } = await openOnTop(context);
  const { levels } = world.info;
  await editor.addTiles([-630, 10, -620, 20]);
  assert.ok(world.info.levels > levels);
  assert.deepEqual(await placesOf(world), ["-10 0"]);
  await assert.rejects(world.changedFromBase({ signal: AbortSignal.abort() }), { code: "aborted" });
});
