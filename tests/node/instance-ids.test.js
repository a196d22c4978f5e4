import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createEditor,
  findInstances,
  getInstance,
  locateInstance,
  makeTerrainAsset,
  memoryStore,
  packTerrain,
  regridTerrain,
  terrainEditsSince,
  TerrainQuery,
  unpackInstance,
  unpackTerrain,
} from "terrane";
import { near, throwsCode } from "../support/assert.js";
import { flat, hills, TREE, wooded } from "../support/editing.js";
import { evictAll } from "../support/evictions.js";
import { boundsOf, island, storeOf } from "../support/island.js";
import { detailedAsset } from "../support/models.js";
import { settle, worldFor } from "../support/open-worlds.js";
import { seeded } from "../support/random.js";
import { readManifest } from "../support/world-reader.js";

const ALL = [-1e4, -1e4, 1e4, 1e4];
const exact = (asset) => packTerrain(asset, { exact: true });
const recordOf = ({ x, y, z, scale, yaw, color, tilt }) => [x, y, z, scale, yaw, ...color, ...tilt];
const idsOf = (list) => list.map(({ id }) => id).sort();
const upright = (x, y, z) => [x, y, z, 1, 0, 1, 1, 1, 0, 0];

function editorFor(context, terrain) {
  const editor = createEditor(terrain);
  context.after(() => editor.dispose());
  return editor;
}

const bare = (field, more) =>
  makeTerrainAsset({
    ...field,
    chunkRes: 17,
    layers: [{ name: "trees", proto: TREE, instances: [], ...more }],
  });

test("an area's instances are those whose records lie in it, each with an id that finds it", () => {
  const [asset, random] = [wooded(), seeded(1)];
  asset.layers.push({ ...asset.layers[0], name: "crowns" });
  const records = Array.from({ length: 200 }, (_, i) => [...unpackInstance(asset, asset.layers[0], i)]);
  const all = findInstances(asset, ALL);
  assert.equal(new Set(idsOf(all)).size, 400);
  for (const each of all) assert.deepEqual(getInstance(asset, each.id), each);
  for (let i = 0; i < 30; i++) {
    const [x, z, reach] = [random.between(-40, 40), random.between(-30, 30), random.between(0, 25)];
    for (const [area, holds] of [
      [{ x, z, radius: reach }, (at) => Math.hypot(at[0] - x, at[2] - z) <= reach],
      [[x, z, x + reach, z + 9], (at) => at[0] >= x && at[0] <= x + reach && at[2] >= z && at[2] <= z + 9],
    ]) {
      const found = findInstances(asset, area, { layers: ["crowns"] });
      assert.deepEqual(found.map(recordOf).sort(), records.filter(holds).sort());
      assert.ok(found.every(({ layer, layerIndex }) => layer === "crowns" && layerIndex === 1));
    }
  }
});

test("an instance is placed on the ground, and keeps what a move leaves out", (context) => {
  const editor = editorFor(context, bare(hills(65)));
  const [{ asset }, query] = [editor, new TerrainQuery(editor.asset)];
  const id = editor.placeInstance("trees", { x: 3.3, z: -7.2 });
  const now = () => recordOf(getInstance(asset, id));
  near(now(), upright(3.3, query.heightAt(3.3, -7.2), -7.2), 0.005);
  editor.moveInstance(id, { offset: 2, scale: 2.5, yaw: -Math.PI / 2, color: [0.4, 2, 0], align: 1 });
  const [east, , south] = query.normalAt(3.3, -7.2);
  const looks = [2.5, 1.5 * Math.PI, 0.4, 2, 0, east, south];
  near(now(), [3.3, query.heightAt(3.3, -7.2) + 2, -7.2, ...looks], 0.005);
  const change = editor.moveInstance(id, { x: 32, z: 32 });
  near(now(), [32, query.heightAt(32, 32) + 2, 32, ...looks], 0.005);
  assert.ok(change.changed.includes("layers") && change.rect.x0 <= 35 && change.rect.x1 === 64);
  editor.moveInstance(id, { y: 90, tilt: [0, 0.5] });
  near(now(), [32, 90, 32, ...looks.slice(0, 5), 0, 0.5], 0.005);
  const { x, y, z, scale, yaw, color, tilt } = getInstance(asset, id);
  assert.equal(editor.moveInstance(id, { x, y, z, scale, yaw, color, tilt }), null);
  assert.deepEqual([...unpackInstance(asset, asset.layers[0], 0)], now());
  assert.ok(editor.removeInstance(id));
  assert.deepEqual(
    [editor.removeInstance(id), getInstance(asset, id), asset.layers[0].count],
    [null, null, 0],
  );
  query.dispose();
});

test("ids last through all other work, and undo and redo give back every byte", (context) => {
  for (const seed of [1, 2, 3, 4]) {
    const [random, editor] = [seeded(seed), editorFor(context, wooded())];
    const { asset } = editor;
    if (seed === 4) {
      // A layer that is out of order must come back as it was.
      const { pos } = asset.layers[0];
      for (let i = 0; i < 200; i += 3) pos[3 * i] = 65535 - pos[3 * i];
    }
    const known = new Map(findInstances(asset, ALL).map(({ id, x, z }) => [id, [x, z]]));
    const stateOf = () => [exact(asset), findInstances(asset, ALL)];
    const states = [stateOf()];
    // Few places and looks, so that instances often come where others were.
    const spot = () => ({ x: 10 * random.integer(1, 3), z: 10 * random.integer(1, 2) });
    const brush = () => ({ x: random.between(0, 30), z: random.between(0, 20), radius: 9 });
    let latest = [...known.keys()].slice(0, 5);
    for (let turn = 0; turn < 36; turn++) {
      const [id, to] = [random.pick(latest), spot()];
      const changed = random.pick([
        () => {
          const fresh = editor.placeInstance(0, to);
          assert.ok(!known.has(fresh));
          latest = [...latest.slice(-4), fresh];
          return known.set(fresh, [to.x, to.z]);
        },
        ...Array(2).fill(() => known.has(id) && known.set(id, [to.x, to.z]) && editor.moveInstance(id, to)),
        () => (known.delete(id), editor.removeInstance(id)),
        () => editor.apply({ tool: "noise", ...brush() }),
        () => editor.apply({ tool: "scatter", layer: 0, gap: 3, ...brush() }),
        () => editor.setRange({ height: asset.height + 5 }),
      ])();
      if (changed) states.push(stateOf());
      if (seed === 2 && turn === 18) editor.takePatch();
      if (seed === 3) editor.takePatch();
      const ids = idsOf(states.at(-1)[1]);
      assert.equal(new Set(ids).size, asset.layers[0].count);
      assert.ok([...known.keys()].every((each) => ids.includes(each)));
    }
    for (const copy of [
      asset,
      unpackTerrain(packTerrain(asset)),
      regridTerrain(asset, { resolution: [129, 97] }),
    ])
      for (const [id, place] of known) near((({ x, z }) => [x, z])(getInstance(copy, id)), place, 0.001, id);
    for (const state of states.slice(0, -1).reverse()) assert.deepEqual((editor.undo(), stateOf()), state);
    for (const state of states.slice(1)) assert.deepEqual((editor.redo(), stateOf()), state);
  }
});

test("only moves take room, and a moved instance that is erased and given back has its id", (context) => {
  const editor = editorFor(context, wooded());
  const { asset } = editor;
  const id = editor.placeInstance(0, { x: 20, z: 20 });
  editor.removeInstance(findInstances(asset, ALL)[0].id);
  assert.ok(!("instanceMoves" in asset));
  for (let x = 21; x < 30; x++) editor.moveInstance(id, { x });
  assert.equal(asset.instanceMoves.length, 56);
  editor.apply({ tool: "erase", x: 29, z: 20, radius: 2, falloff: 0 });
  assert.equal(getInstance(asset, id), null);
  editor.undo();
  near(getInstance(asset, id).x, 29, 0.001);
  const damaged = { ...asset, instanceMoves: Uint8Array.of(...asset.instanceMoves, ...asset.instanceMoves) };
  throwsCode(() => packTerrain(damaged), "invalid_argument", /^instanceMoves .* out of order/);
});

test("instances that are the same in all count as one, and undo gives back each", (context) => {
  const editor = editorFor(
    context,
    bare(flat(33), { instances: [upright(1, 50, 1), upright(1, 60, 1)].flat() }),
  );
  const [before, found] = [exact(editor.asset), findInstances(editor.asset, ALL)];
  assert.equal(found.length, 1);
  editor.takePatch();
  editor.moveInstance(found[0].id, { x: 5 });
  assert.equal(editor.asset.layers[0].count, 1);
  editor.takePatch();
  editor.undo();
  assert.deepEqual(exact(editor.asset), before);
});

test("a drag is one step that holds only its last move, and reports each place that it leaves", (context) => {
  const [editor, direct] = [editorFor(context, wooded()), editorFor(context, wooded())];
  const { id } = findInstances(editor.asset, ALL)[0];
  editor.begin("drag");
  for (let x = -20; x <= 30; x += 5) editor.moveInstance(id, { x, z: 20 });
  const { revision } = terrainEditsSince(editor.asset);
  editor.moveInstance(id, { x: -25, z: -20 });
  assert.ok(terrainEditsSince(editor.asset, revision).rects.some(({ x1, z1 }) => x1 >= 62 && z1 >= 44));
  editor.end();
  direct.moveInstance(id, { x: -25, z: -20 });
  assert.deepEqual(findInstances(editor.asset, ALL), findInstances(direct.asset, ALL));
  assert.equal(editor.historyBytes, direct.historyBytes);
  editor.begin();
  editor.moveInstance(id, { x: 0 });
  editor.cancel();
  editor.undo();
  assert.deepEqual(exact(editor.asset), exact(wooded()));
});

test("what cannot be done to an instance is refused, and changes nothing", (context) => {
  const editor = editorFor(context, wooded());
  editor.addLayer({ name: "grass", proto: TREE, cover: { density: 1 } });
  const [gone, id] = [20, 21].map((x) => editor.placeInstance(0, { x, z: 20 }));
  editor.removeInstance(gone);
  const before = exact(editor.asset);
  for (const [work, code, message] of [
    [() => editor.placeInstance("grass", { x: 0, z: 9 }), "invalid_argument", /ground cover/],
    [() => editor.placeInstance(0, { x: 0 }), "invalid_argument", /^z /],
    [() => editor.moveInstance(id, { x: 35 }), "out_of_range", /^x lies 3\S* m off/],
    [() => editor.moveInstance(id, { x: -5, z: -2 }), "out_of_range", /no ground/],
    [() => editor.moveInstance(id, { y: 101 }), "out_of_range", /from 0 to 100 m/],
    [() => editor.moveInstance(id, { y: 1, offset: 1 }), "invalid_argument", /^offset/],
    [() => editor.moveInstance(id, { scale: 9 }), "invalid_argument", /^scale/],
    [() => editor.moveInstance(gone, { x: 1 }), "out_of_range", /^id names no instance/],
    [() => editor.removeInstance(`0${id}`), "invalid_argument", /^id must be/],
  ])
    throwsCode(work, code, message);
  assert.deepEqual(exact(editor.asset), before);
  editor.moveInstance(id, { x: -5, z: -2, y: 70 });
  near(getInstance(editor.asset, id).y, 70, 0.001, "its height over the hole");
});

test("a world has its asset's ids, through moves across tiles, eviction, saving and reading", async (context) => {
  const source = editorFor(
    context,
    island({ columns: 161, rows: 141, step: [1, 1], origin: [500, -70], trees: 90 }),
  );
  const [first, second] = idsOf(findInstances(source.asset, ALL));
  source.moveInstance(first, { x: -70, z: -60 });
  const [base, store] = [await storeOf(source.asset), memoryStore()];
  const world = await worldFor(context, base, { workers: 0, store });
  const editor = editorFor(context, world);
  near(locateInstance(world, first), [510, -60], 0.002);
  for (const work of [
    () => getInstance(world, first),
    () => editor.removeInstance(first),
    () => findInstances(world, ALL),
  ])
    throwsCode(work, "not_loaded");
  await world.load(boundsOf(source.asset));
  assert.deepEqual(idsOf(findInstances(world, ALL)), idsOf(findInstances(source.asset, ALL)));
  const original = await world.read();

  const { info } = world;
  const placed = editor.placeInstance("trees", { x: 564, z: 58, offset: 1 });
  editor.moveInstance(first, { x: 660, z: 70 });
  editor.moveInstance(placed, { x: 628.1234, z: -6 });
  editor.removeInstance(second);
  assert.equal(world.info, info);
  throwsCode(() => editor.moveInstance(first, { z: 71 }), "out_of_range");
  const moved = getInstance(world, placed);
  near([moved.x, moved.y, moved.z], [628.1234, world.heightAt(628.1234, -6) + 1, -6], 0.002);
  const expected = findInstances(world, ALL);
  await world.save();
  const again = await worldFor(context, base, { workers: 0, store });
  await again.load(boundsOf(source.asset));
  assert.deepEqual(findInstances(again, ALL), expected);
  assert.deepEqual(idsOf(findInstances(await world.read(), ALL)), idsOf(expected));

  world.unload();
  await evictAll(world);
  while (editor.undo());
  assert.deepEqual(await world.read(), original);
  await evictAll(world);
  while (editor.redo());
  await settle(world, { x: 580, z: 0, draws: false });
  assert.deepEqual(findInstances(world, ALL), expected);
});

test("a save of a world's moves leaves alone the file that has its textures", async (context) => {
  const [base, store] = [await storeOf(detailedAsset()), memoryStore()];
  const world = await worldFor(context, base, { workers: 0, store });
  const editor = editorFor(context, world);
  await world.load([-32, -32, 32, 32]);
  const [{ id, x, z }] = findInstances(world, ALL);
  editor.moveInstance(id, { x: 9 });
  await world.save();
  assert.deepEqual(
    [...store.files.keys()].filter((key) => key.startsWith("shared")),
    [],
  );
  const { instanceMoves } = await world.read();
  assert.deepEqual([instanceMoves.length, world.hasChanges], [56, false]);
  assert.deepEqual(readManifest(store.files.get("manifest.bin")).instanceMoves, instanceMoves);
  near(locateInstance(await worldFor(context, base, { workers: 0, store }), id), [9, z], 0.002);
  editor.undo();
  await world.save();
  near(locateInstance(await worldFor(context, base, { workers: 0, store }), id), [x, z], 0.002);
});

test("an instance is refused where a world that has grown has no ground", async (context) => {
  const asset = island({ columns: 81, rows: 81, step: [1, 1], origin: [0, 0], trees: 1 });
  const world = await worldFor(context, await storeOf(asset), { workers: 0 });
  const editor = editorFor(context, world);
  await editor.addTiles([130, 1, 131, 2], { level: 5 });
  await world.load([0, 0, 192, 80]);
  const id = editor.placeInstance(0, { x: 150, z: 9 });
  for (const to of [{ x: 100, y: 9 }, { z: 70, y: 9 }, { x: 192 }])
    throwsCode(() => editor.moveInstance(id, to), "out_of_range");
  near(getInstance(world, id).y, 5, 0.002);
});
