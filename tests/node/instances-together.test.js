import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, findInstances, getInstance, memoryStore, openWorld } from "terrane";
import { near } from "../support/assert.js";
import { evictAll } from "../support/evictions.js";
import { island, storeOf } from "../support/island.js";
import { seeded } from "../support/random.js";
import { attempt, Host, work } from "../support/sessions.js";

const SEEDS = Number(process.env.TERRANE_SEEDS ?? 1);
const ALL = [-50, -50, 50, 50];
const asset = () =>
  island({ columns: 101, rows: 101, step: [1, 1], origin: [-50, -50], trees: 12, holes: undefined });
const base = await storeOf(asset());
const [{ id }] = findInstances(asset(), ALL);

const KINDS = {
  "an asset": async () => createEditor(asset()),
  "a world": async () => {
    const world = await openWorld(base, { store: memoryStore(), workers: 0 });
    await world.load(ALL);
    return createEditor(world);
  },
};

/** Sends a world's leaves out of memory, so that what comes next has to wait for them. */
async function evict({ world }) {
  world?.unload();
  if (world) await evictAll(world);
}

async function listOf({ asset: own, world }) {
  await world?.load(ALL);
  return findInstances(own ?? world, ALL).sort((a, b) => a.id.localeCompare(b.id));
}

function close(editors) {
  for (const editor of editors) (editor.dispose(), editor.world?.dispose());
}

const moveTo = (x, z) => (editor) => editor.moveInstance(id, { x, z });
const remove = (editor) => editor.removeInstance(id);
const dab = (tool, more) => (editor) => editor.apply({ tool, x: 0, z: 0, radius: 40, ...more });
const scatter = dab("scatter", { layer: 0, gap: 9 });

for (const [kind, open] of Object.entries(KINDS)) {
  test(`of two edits of one instance of ${kind} at once, the later holds`, async () => {
    for (const [earlier, later, place] of [
      [moveTo(-30, 20), moveTo(25, -9), [25, -9]],
      [moveTo(-30, 20), remove, null],
      [remove, moveTo(25, -9), [25, -9]],
      [remove, remove, null],
      [dab("erase", { radius: 99, falloff: 0 }), moveTo(25, -9), [25, -9]],
    ]) {
      const editors = [await open(), await open(), await open()];
      const patches = [earlier, later].map((edit, i) => (edit(editors[i]), editors[i].takePatch()));
      await evict(editors[2]);
      for (const editor of editors) for (const patch of patches) editor.applyPatch(patch);
      const list = await listOf(editors[2]);
      for (const editor of editors) assert.deepEqual(await listOf(editor), list);
      const own = list.find((each) => each.id === id);
      near(own ? [own.x, own.z] : [], place ?? [], 0.002);
      assert.equal(
        list.length - Number(Boolean(own)),
        earlier === remove || later === remove || list.length > 1 ? 11 : 0,
      );
      close(editors);
    }
  });

  test(`an undo on ${kind} leaves an instance that another editor has moved or removed since`, async () => {
    for (const [mine, theirs] of [
      [moveTo(-30, 20), moveTo(25, -9)],
      [moveTo(-30, 20), remove],
    ]) {
      const [own, other] = [await open(), await open()];
      const relay = (from) => {
        const patch = from.takePatch();
        for (const editor of [own, other]) editor.applyPatch(patch);
      };
      (mine(own), relay(own), theirs(other), relay(other));
      const expected = await listOf(other);
      (own.undo(), relay(own));
      assert.deepEqual([await listOf(own), await listOf(other)], [expected, expected]);
      close([own, other]);
    }
  });

  test(`an undo on ${kind} that was sent before an earlier patch was heard is followed by that patch's instances`, async () => {
    for (const [mine, theirs] of [
      [scatter, scatter],
      [dab("erase"), dab("erase", { x: 9, seed: 1 })],
      [dab("hole"), scatter],
      [moveTo(-30, 20), moveTo(25, -9)],
      [remove, moveTo(25, -9)],
      [moveTo(-30, 20), remove],
      [remove, remove],
      [moveTo(-30, 20), dab("raise")],
    ]) {
      const editors = [await open(), await open(), await open()];
      const [own, other, alone] = editors;
      (theirs(other), theirs(alone), mine(own));
      const patches = [other.takePatch(), own.takePatch(), (own.undo(), own.takePatch())];
      for (const patch of patches) for (const editor of [own, other]) editor.applyPatch(patch);
      const amend = own.takePatch();
      for (const editor of amend ? [own, other] : []) editor.applyPatch(amend);
      for (const editor of [own, other]) assert.deepEqual(await listOf(editor), await listOf(alone));
      assert.equal(own.takePatch(), null);
      close(editors);
    }
  });

  test(`editors of ${kind} that fight over a few instances never make one more, nor lose one that none removed`, async () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      const [random, host] = [seeded(seed), new Host()];
      for (let i = 0; i < 3; i++) host.join(await open());
      const editors = host.members.map(({ editor }) => editor);
      const ids = (await listOf(editors[0])).map((each) => each.id);
      const to = () => ({
        x: 20 * random.integer(-1, 1),
        z: 20 * random.integer(0, 1),
        offset: random.integer(0, 1),
      });
      const editsOf = (editor) =>
        [
          ...Array(4).fill(() => editor.moveInstance(random.pick(ids.slice(0, 4)), to())),
          () => editor.removeInstance(random.pick(ids.slice(0, 2))),
          () => editor.apply({ tool: "raise", x: to().x, z: 10, radius: 15, jump: true }),
          ...["undo", "undo", "redo", "begin", "end", "cancel"].map((name) => () => editor[name]()),
        ].map((edit) => async () => {
          await editor.world?.load(ALL);
          await attempt(edit);
          if (random() < 0.3) await evict(editor);
        });
      await work(host, random, 250, editsOf);
      for (let i = 0; i < 2; i++) host.settle();
      const list = await listOf(editors[0]);
      for (const editor of editors) assert.deepEqual(await listOf(editor), list, `seed ${seed}`);
      const terrain = editors[0].asset ?? editors[0].world;
      const { count } = (editors[0].asset ?? (await terrain.read())).layers[0];
      const left = ids.filter((each, i) => i >= 2 || getInstance(terrain, each));
      assert.deepEqual([list.map((each) => each.id), count], [left, left.length], `seed ${seed}`);
      close(editors);
    }
  });
}
