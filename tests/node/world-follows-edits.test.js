import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, TerrainQuery } from "terrane";
import { near } from "../support/assert.js";
import { boundsOf, island, placeOn, storeOf } from "../support/island.js";
import { drawnBy, nameOf, settle, worldFor } from "../support/open-worlds.js";

const asset = island();
const at = (x, z) => {
  const [east, south] = placeOn(asset, [x / 380, z / 380]);
  return { x: east, z: south };
};
const SEES_ALL = { ...at(190, 190), viewHeight: 1e5, radius: 0 };
/** It draws the far corner two levels up. */
const SEES_LITTLE = { ...at(10, 10), y: 30, viewHeight: 60, radius: 0 };

async function edited(context, viewer, terrain = asset) {
  const store = await storeOf(terrain);
  const world = await worldFor(context, store);
  await world.load(boundsOf(terrain));
  await settle(world, viewer);
  const editor = createEditor(world);
  context.after(() => editor.dispose());
  const remade = [];
  for (const type of ["load", "mesh", "evict"])
    world.on(type, (patch) => remade.push(`${type} ${nameOf(patch)}`));
  return { store, world, editor, remade };
}

/** A file sorts its instances, so their order in memory may differ. Borrowed arrays are reused, so they are copied. */
const settledForm = (world) =>
  structuredClone(drawnBy(world)).map(({ instances, ...rest }) => ({
    ...rest,
    instances: instances.map(({ matrices }) => matrices.toSorted()),
  }));

test("an edit shows at once in queries, and remakes only the patch that it touches", async (t) => {
  const { world, editor, remade } = await edited(t, SEES_ALL);
  const { x, z } = at(160, 160);
  const before = world.heightAt(x, z);
  editor.apply({ tool: "flatten", level: before - 9, x, z, radius: 8, strength: 1 });
  assert.ok(world.heightAt(x, z) < before - 1);
  near(world.raycast([x, 500, z], [0, -1, 0]).point[1], world.heightAt(x, z), 1e-9);
  editor.end();
  await world.idle();
  assert.deepEqual([...new Set(remade)], ["mesh 0/2/2"]);
  const { mesh, heightfield } = world.resident.find((patch) => nameOf(patch) === "0/2/2");
  near(mesh.positions[3 * (32 * 65 + 32) + 1], world.heightAt(x, z), 1e-5);
  near(new TerrainQuery(heightfield).heightAt(x + 0.3, z), world.heightAt(x + 0.3, z), 1e-9);
  editor.undo();
  assert.equal(world.heightAt(x, z), before);
});

for (const [name, viewer] of Object.entries({
  "in full detail": SEES_ALL,
  "at coarse levels": SEES_LITTLE,
})) {
  test(`after every kind of edit, what is drawn ${name} is what a world opened afresh draws`, async (t) => {
    const { store, world, editor } = await edited(t, viewer);
    let previous = settledForm(world);
    for (const brush of [
      { tool: "lower", ...at(256, 256), radius: 30 },
      { tool: "color", color: [2, 0, 0], ...at(192, 270), radius: 20 },
      { tool: "weights", layer: "sand", ...at(250, 192), radius: 20 },
      { tool: "water", level: 60, ...at(270, 270), radius: 15 },
      { tool: "scatter", layer: "trees", gap: 3, ...at(256, 140), radius: 25 },
      { tool: "erase", ...at(192, 192), radius: 50 },
      { tool: "hole", ...at(320, 320), radius: 12 },
    ]) {
      editor.apply(brush);
      editor.end();
      await world.save();
      await world.idle();
      const fresh = await worldFor(t, store);
      await settle(fresh, viewer);
      assert.deepEqual(settledForm(world), settledForm(fresh), brush.tool);
      assert.notDeepEqual(settledForm(world), previous, brush.tool);
      previous = settledForm(world);
    }
  });
}

test("a world that had no colours gets them on every mesh, and a removed layer's instances go", async (t) => {
  const { world, editor } = await edited(
    t,
    SEES_ALL,
    island({ columns: 130, rows: 130, colors: null, surface: null }),
  );
  assert.ok(!world.info.hasColors && world.resident.every(({ mesh }) => !mesh.colors));
  editor.apply({ tool: "color", color: [2, 0, 0], ...at(20, 20), radius: 5 });
  editor.end();
  editor.removeLayer("trees");
  await world.idle();
  assert.ok(
    world.info.hasColors &&
      world.resident.every(({ mesh, instances }) => mesh.colors && instances.length === 0),
  );
});

test("another editor's work shows on the horizon, where its leaf is not in memory", async (t) => {
  const { store, world, editor } = await edited(t, SEES_LITTLE);
  const distant = await worldFor(t, store);
  await settle(distant, SEES_LITTLE);
  const { x, z } = at(320, 320);
  assert.ok(distant.levelAt(x, z) > 0);
  editor.apply({ tool: "flatten", level: 70, x, z, radius: 30, strength: 1 });
  editor.end();
  createEditor(distant).applyPatch(editor.takePatch());
  await Promise.all([world.idle(), distant.idle()]);
  assert.deepEqual(settledForm(distant), settledForm(world));
});

test("new tiles are drawn and held: beside the world, west of its first sample, and 100 km away", async (t) => {
  const { store, world, editor } = await edited(t, SEES_ALL, island({ columns: 130, rows: 130, trees: 50 }));
  const before = settledForm(world);
  const viewers = [SEES_ALL];
  for (const [x, z] of [
    [80, 60],
    [-130, -20],
    [-1e5, 1e5],
  ]) {
    await editor.addTiles([x, z, x + 1, z + 1]);
    viewers.push({ x, z, radius: 1 });
    await settle(world, viewers);
    const covers = ({ origin, level }) =>
      level === 0 && Math.abs(origin[0] - x) <= 32 && Math.abs(origin[1] - z) <= 40;
    assert.ok(
      world.resident.some(covers) &&
        world.leaves.some(({ heightfield: { origin } }) =>
          covers({ origin: [origin[0] + 32, origin[1] + 40], level: 0 }),
        ),
    );
    assert.equal(world.levelAt(x, z), 0);
    near(world.raycast([x, 500, z], [0, -1, 0]).point[1], world.heightAt(x, z), 1e-9);
    await world.save();
    const fresh = await worldFor(t, store);
    await settle(fresh, viewers);
    await world.idle();
    assert.deepEqual(settledForm(world), settledForm(fresh));
    await fresh.load(fresh.info.bounds);
  }
  assert.deepEqual([world.heightAt(-5e4, 5e4), world.levelAt(-5e4, 5e4)], [null, null]);
  while (editor.canUndo) editor.undo();
  await world.save();
  await settle(world, SEES_ALL);
  assert.deepEqual(settledForm(world), before);
});

test("a sea below the world's base fills a pit that is dug down to it, in queries and in meshes", async (t) => {
  const small = island({ columns: 130, rows: 130, trees: 0, water: null });
  const world = await worldFor(t, await storeOf(small, { tileCells: 64, sea: -20 }));
  const { x, z } = at(30, 30);
  await settle(world, { ...SEES_ALL, x, z, radius: 60 });
  assert.ok(world.resident.every(({ water }) => water === null));
  const editor = createEditor(world);
  for (let i = 0; i < 20; i++) {
    editor.apply({ tool: "flatten", level: -40, x, z, radius: 10, strength: 1 });
    editor.end();
  }
  await world.idle();
  near(world.waterAt(x, z), -20, 0.002);
  assert.equal(world.waterAt(x + 20, z), null);
  near(
    world.resident.flatMap(({ water }) => water?.bounds.max[1] ?? []),
    [-20],
    0.002,
  );
});
