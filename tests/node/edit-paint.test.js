import assert from "node:assert/strict";
import { test } from "node:test";
import { chunkMesh, createEditor, regridTerrain, TerrainQuery, unpackInstance } from "terrane";
import { near } from "../support/assert.js";
import { eachSample, flat, hills, metresAt, shaped, TREE, wooded } from "../support/editing.js";
import { seeded } from "../support/random.js";

const at = { x: 0, z: 0, radius: 5 };
const instancesOf = (asset, layer = asset.layers[0]) =>
  Array.from({ length: layer.count }, (_, i) => unpackInstance(asset, layer, i));

function planted(field) {
  const editor = createEditor(field);
  editor.addLayer({ name: "trees", proto: TREE });
  return editor;
}

test("colour blends towards the paint, and even the lightest touch adds up", async () => {
  const asset = flat(33);
  const editor = createEditor(asset);
  editor.apply({ ...at, tool: "color", color: [2, 0, 1], strength: 0.5, falloff: 0 });
  eachSample(asset, (x, z, i) =>
    near(
      asset.colors.subarray(3 * i, 3 * i + 3),
      Math.hypot(x, z) <= 5 ? [191.5, 64, 128] : [128, 128, 128],
      0.5,
    ),
  );
  editor.undo();
  editor.begin();
  editor.apply({ ...at, tool: "color", color: [0, 1, 1], strength: 0.001, radius: 99 });
  editor.hold(4.95);
  near(
    asset.colors.reduce((sum, value, i) => sum + (i % 3 ? 0 : value), 0) / 33 ** 2,
    128 * 0.999 ** 100,
    0.5,
  );
  await editor.applyAll({ tool: "color", color: [1, 1, 1] });
  assert.ok(asset.colors.every((value) => value === 128));
});

test("weights start from the automatic bands, and go back to them", () => {
  const layers = [{ name: "grass" }, { name: "rock", auto: { heightMin: 55 } }, { name: "sand" }];
  const asset = { ...shaped(33, 33, (x) => 50 + x), surface: { layers } };
  const shares = () => chunkMesh(asset, 0, 0, 33, 0, 0, null, { surface: asset.surface }).weights;
  const [editor, automatic] = [createEditor(asset), shares()];
  editor.apply({ ...at, tool: "weights", layer: "sand", strength: 0.25, radius: 99 });
  near(
    shares(),
    automatic.map((share, i) => 0.75 * share + (i % 4 === 2 ? 0.25 : 0)),
    0.012,
  );
  for (let i = 0; i < 12; i++)
    editor.apply({ ...at, tool: "weights", layer: null, strength: 0.5, radius: 99 });
  assert.ok(asset.surface.weights.every((weight) => weight === 0));
});

test("biomes and water are painted where a query then finds them", () => {
  const asset = shaped(33, 33, (x) => 50 + x);
  const [editor, query] = [createEditor(asset), new TerrainQuery(asset)];
  assert.deepEqual(editor.apply({ ...at, tool: "biome", biome: "moor" }).changed, ["biome", "biomeNames"]);
  editor.apply({ ...at, tool: "water", level: 52.5 });
  editor.apply({ ...at, tool: "dry", x: -5 });
  assert.deepEqual(asset.biomeNames, ["none", "moor"]);
  eachSample(asset, (x, z, i) => {
    assert.equal(asset.biome[i], Number(Math.hypot(x, z) <= 5));
    const wet = Math.hypot(x, z) <= 5 && Math.hypot(x + 5, z) > 5 && x <= 2;
    assert.equal(asset.water[i], wet ? Math.fround(0.525) : -1);
  });
  near(query.waterAt(1, 0), 52.5, 1e-4);
  query.dispose();
});

test("ground that was cut comes back, untouched by sculpting, and a void is spanned", async () => {
  const editor = createEditor(hills(33));
  editor.apply({ ...at, tool: "hole" });
  eachSample(editor.asset, (x, z, i) => assert.equal(editor.asset.holes[i], Number(Math.hypot(x, z) <= 5)));
  assert.equal(editor.apply({ ...at, tool: "raise" }), null);
  editor.apply({ ...at, tool: "fill" });
  assert.deepEqual(editor.asset, { ...hills(33), holes: new Uint8Array(33 * 33) });

  const plane = { ...shaped(33, 33, (x, z) => 50 + x - z), holes: new Uint8Array(33 * 33) };
  eachSample(plane, (x, z, i) => {
    if (Math.hypot(x, z) < 6) [plane.holes[i], plane.heights[i]] = [1, x < 0 ? NaN : 0];
  });
  await createEditor(plane).applyAll({ tool: "fill" });
  eachSample(plane, (x, z, i) => near([metresAt(plane, x, z), plane.holes[i]], [50 + x - z, 0], 0.01));
});

test("scatter keeps its gap across dabs, parts and old instances, and leaves no clearing", async () => {
  const editor = planted(shaped(513, 257, () => 50));
  const tool = { tool: "scatter", layer: "trees", gap: 9 };
  editor.apply({ ...tool, x: 0, z: 0, radius: 60, seed: 5 });
  await editor.applyAll(tool);
  const all = instancesOf(editor.asset);
  const nearest = (x, z, own) =>
    Math.sqrt(
      all.reduce(
        (least, it) => (it === own ? least : Math.min(least, (it[0] - x) ** 2 + (it[2] - z) ** 2)),
        Infinity,
      ),
    );
  for (const it of all) assert.ok(nearest(it[0], it[2], it) >= 9 - 1e-9);
  const random = seeded(1);
  for (let i = 0; i < 500; i++) assert.ok(nearest(random.between(-250, 250), random.between(-125, 125)) < 12);
  const chunks = all.map(
    ([x, , z]) => 4 * Math.floor((z + 128) / 128.0001) + Math.floor((x + 256) / 128.0001),
  );
  assert.deepEqual(chunks, chunks.toSorted());
  await editor.applyAll(tool);
  assert.ok(editor.asset.layers[0].count < 1.01 * all.length);
});

test("strength sets how full scatter gets, and the chance with which erase takes", async () => {
  const editor = planted(flat(257));
  const count = async (tool) => (await editor.applyAll(tool)) && editor.asset.layers[0].count;
  const full = await count({ tool: "scatter", layer: 0, gap: 3 });
  near((await count({ tool: "erase", strength: 0.3 })) / full, 0.7, 0.03);
  editor.apply({ ...at, tool: "erase", radius: 50, falloff: 0 });
  assert.ok(instancesOf(editor.asset).every(([x, , z]) => Math.hypot(x, z) >= 50));
  for (const strength of [0.1, 0.5]) {
    assert.equal(await count({ tool: "erase", layer: "trees" }), 0);
    near((await count({ tool: "scatter", layer: 0, gap: 3, strength })) / full / strength, 1, 0.2);
  }
});

test("scatter obeys its rules at each instance's own spot, and dresses it as asked", async () => {
  const asset = { ...hills(129), seaLevel: 0.45 };
  const [editor, query] = [planted(asset), new TerrainQuery(asset)];
  editor.apply({ tool: "biome", biome: "wood", x: 0, z: 0, radius: 50 });
  editor.apply({ tool: "hole", x: 10, z: 0, radius: 9 });
  const where = { heightMax: 62, biomes: ["wood"] };
  const looks = { scale: [2, 3], yaw: Math.PI / 2, color: [1, 0.4, 0], variation: 0, offset: -0.5 };
  await editor.applyAll({ tool: "scatter", layer: 0, gap: 2, where, ...looks });
  assert.ok(asset.layers[0].count > 300);
  for (const [x, y, z, scale, ...rest] of instancesOf(asset)) {
    near(y, query.heightAt(x, z) - 0.5, 1e-3);
    assert.ok(y >= 44.499 && y <= 61.501 && query.biomeAt(x, z) === "wood" && scale >= 2 && scale <= 3);
    near(rest, [Math.PI / 2, 1, 0.4, 0, 0, 0], 0.005);
  }
  query.dispose();

  const roof = planted(shaped(33, 33, (x) => 50 + Math.max(x, 0)));
  await roof.applyAll({ tool: "scatter", layer: 0, gap: 2, align: 1, where: { slopeMin: 0.2 } });
  assert.ok(roof.asset.layers[0].count > 40);
  for (const it of instancesOf(roof.asset)) near(it.slice(8), [-Math.SQRT1_2, 0], 0.005);
});

test("instances keep their height above the ground through any sculpting, without drift", async () => {
  const asset = wooded();
  delete asset.holes;
  // Out of order, as another program may leave them.
  asset.layers[0].pos.copyWithin(0, 597).set([100, 30000, 100], 597);
  const [editor, query, random] = [createEditor(asset), new TerrainQuery(asset), seeded(8)];
  const clearances = () => instancesOf(asset).map(([x, y, z]) => y - query.heightAt(x, z));
  const before = clearances();
  for (let i = 0; i < 300; i++) {
    const tool = random.pick(["raise", "lower", "noise"]);
    editor.apply({ tool, x: random.between(-32, 32), z: random.between(-24, 24), radius: 12, strength: 0.3 });
  }
  await editor.applyAll({ tool: "erode", strength: 0.2 });
  editor.write({ heights: hills(65, 49).heights.map((height) => height + 0.1) });
  near(clearances(), before, 100 / 65535);
  query.dispose();
});

test("a new range keeps the metres of ground, water, sea and instances; a new grid is regridTerrain's", () => {
  const asset = { ...wooded(), seaLevel: 0.35 };
  const editor = createEditor(asset);
  const metres = () => [
    ...[...asset.heights, ...asset.water.filter((level) => level >= 0), asset.seaLevel].map(
      (h) => asset.base + h * asset.height,
    ),
    ...instancesOf(asset).map(([, y]) => y),
  ];
  const before = metres();
  editor.setRange({ base: 20, height: 60 });
  near(metres(), before, 1e-3);
  const steps = { crop: { x0: 4, z0: 4, x1: 60, z1: 40 }, resolution: 33 };
  const expected = regridTerrain(asset, steps);
  assert.deepEqual(editor.regrid(steps).rect, { x0: 0, z0: 0, x1: 32, z1: 32 });
  assert.deepEqual(asset, expected);
  assert.deepEqual(editor.undo().rect, { x0: 0, z0: 0, x1: 64, z1: 48 });
});

test("write copies a rect of each map, and the history keeps only what differs, of the soil too", () => {
  const random = seeded(2);
  const soil = Uint8Array.from({ length: 1e6 }, () => random.integer(0, 255));
  const asset = { ...flat(257), soil: soil.slice() };
  const editor = createEditor(asset);
  const heights = asset.heights.slice().fill(1.5, 1000, 1002);
  const dug = Uint8Array.from([7, ...soil.subarray(1, 5e5), 1, 2, 3, ...soil.subarray(5e5 + 9, -1), 9]);
  assert.deepEqual(editor.write({ heights, soil: dug }), {
    rect: { x0: 229, z0: 3, x1: 230, z1: 3 },
    changed: ["heights", "soil"],
    clipped: { below: 0, above: 50 },
  });
  assert.ok(editor.historyBytes < 10_000);
  assert.ok(asset.soil !== dug && Buffer.from(dug).equals(asset.soil));
  editor.write({ rect: { x0: 1, z0: 1, x1: 1, z1: 2 }, colors: Uint8Array.of(1, 2, 3, 4, 5, 6), soil: null });
  assert.deepEqual([...asset.colors.subarray(3 * 515 - 1, 3 * 516 + 1)], [128, 4, 5, 6, 128]);
  assert.ok(!("soil" in asset));
  while (editor.undo());
  assert.deepEqual(asset, { ...flat(257), soil });
});
