import assert from "node:assert/strict";
import { test } from "node:test";
import { coverInstances, createEditor, memoryStore, TerrainQuery } from "terrane";
import { near, throwsCode } from "../support/assert.js";
import { flat, TREE } from "../support/editing.js";
import { evictAll } from "../support/evictions.js";
import { boundsOf, HOLE, island, LAKE, placeOn, storeOf } from "../support/island.js";
import { worldFor } from "../support/open-worlds.js";
import { seeded } from "../support/random.js";

function covered(terrain, cover, name = "grass") {
  const editor = createEditor({ ...terrain });
  editor.addLayer({ name, proto: TREE, cover });
  editor.dispose();
  return editor.asset;
}

function listOf({ count, origin, places, attr }) {
  return Array.from({ length: count }, (_, i) => {
    const [x, y, z, rank] = places.subarray(4 * i, 4 * i + 4);
    return { x: origin[0] + x, y, z: origin[1] + z, rank, attr: [...attr.subarray(8 * i, 8 * i + 8)] };
  });
}

const coverOf = (terrain, box, options) => listOf(coverInstances(terrain, "grass", box, options));
const sorted = (list) => list.toSorted((a, b) => a.x - b.x || a.z - b.z || a.rank - b.rank);
const round = ([x, z], reach) => [x - reach, z - reach, x + reach, z + reach];
const base = island({ columns: 161, rows: 141, trees: 0, layers: [] });

test("cover has its density, and the first few are spread more evenly than chance would", () => {
  const list = coverOf(covered(flat(129), { density: 5 }), [-32, -32, 32, 32]);
  assert.equal(list.length, 5 * 64 * 64);
  assert.ok(list.every(({ rank }, i) => rank > 0 && rank <= 1 && rank >= (list[i - 1]?.rank ?? 0)));
  for (const [count, side] of [
    [32, 32],
    [500, 8],
    [3000, 4],
    [list.length, 2],
  ]) {
    const counts = new Array((64 / side) ** 2).fill(0);
    for (const { x, z } of list.slice(0, count))
      counts[Math.floor((z + 32) / side) * (64 / side) + Math.floor((x + 32) / side)]++;
    const mean = count / counts.length;
    // That of points thrown at random is the mean.
    const variance = counts.reduce((sum, each) => sum + (each - mean) ** 2, 0) / counts.length;
    assert.ok(variance < mean / 5, `${variance} for the first ${count}`);
    near(list[count - 1].rank, count / list.length, 0.001);
  }
  const sparse = coverInstances(covered(flat(1025), { density: 0.001 }), 0, [-512, -512, 512, 512]);
  near(sparse.count, 1024 * 1024 * 0.001, 10);
});

test("cover does not depend on the box, and a share or a lower density is a part of it", () => {
  const rules = { density: 3, clumping: 0.7, align: 1, where: { on: ["grass"] } };
  const [asset, random] = [covered(base, rules), seeded(1)];
  const all = coverOf(asset, [-120, 100, -30, 160]);
  for (let i = 0; i < 12; i++) {
    const [x0, z0] = [random.between(-110, -60), random.between(100, 130)];
    const [x1, z1, share] = [x0 + random.between(0, 30), z0 + random.between(0, 30), i % 2 ? 1 : random()];
    const inside = all.filter(({ x, z, rank }) => x >= x0 && x < x1 && z >= z0 && z < z1 && rank <= share);
    assert.deepEqual(sorted(coverOf(asset, [x0, z0, x1, z1], { share })), sorted(inside));
  }
  const places = (list) => sorted(list).map(({ x, y, z, attr }) => [x, y, z, attr]);
  assert.deepEqual(
    places(coverOf(covered(base, { ...rules, density: 0.75 }), [-120, 100, -30, 160])),
    places(all.filter(({ rank }) => rank <= 0.25)),
  );
  assert.equal(coverInstances(asset, 0, [1e4, 0, 1e5, 1e9]).count, 0);
  const into = coverInstances(asset, 0, [-120, 100, -30, 160]);
  assert.equal(coverInstances(asset, 0, [-70, 110, -60, 120], { into }).places.buffer, into.places.buffer);
});

test("seeds and layers' names give other cover", () => {
  const firstOf = (cover, name) =>
    coverInstances(covered(flat(17), cover, name), 0, [0, 0, 8, 8]).places.join();
  const all = [[{}], [{ seed: 1 }], [{ seed: "a" }], [{}, "ferns"]];
  assert.equal(new Set(all.map(([rules, name]) => firstOf({ density: 1, ...rules }, name))).size, 4);
});

test("cover stands on the drawn triangles, just where a query finds that its rules hold", () => {
  const query = new TerrainQuery(base);
  const everywhere = coverOf(
    covered({ ...base, holes: undefined }, { density: 0.4, where: { ground: "any" } }),
    boundsOf(base),
  );
  const slopeAt = (x, z) => 1 - query.normalAt(x, z)[1];
  const isDry = (x, z) => query.waterAt(x, z) === null;
  const cases = [
    [{}, isDry],
    [{ ground: "wet" }, (x, z) => !isDry(x, z)],
    [{ ground: "any", biomes: ["east", "lost"] }, (x, z) => query.biomeAt(x, z) === "east"],
    [{ heightMin: 20, heightMax: 40 }, (x, z) => isDry(x, z) && Math.abs(query.heightAt(x, z) - 30) <= 10],
    [{ slopeMin: 0.1, slopeMax: 0.3 }, (x, z) => isDry(x, z) && Math.abs(slopeAt(x, z) - 0.2) <= 0.1],
  ];
  for (const [where, holds] of cases) {
    const list = coverOf(covered(base, { density: 0.4, offset: -0.25, align: 1, where }), boundsOf(base));
    const expected = everywhere.filter(({ x, z }) => query.heightAt(x, z) !== null && holds(x, z));
    assert.ok(expected.length > 300 && expected.length < everywhere.length);
    assert.deepEqual(...[list, expected].map((each) => each.map(({ x, z }) => `${x} ${z}`)));
    for (const { x, y, z, attr } of list.slice(0, 500)) {
      const normal = query.normalAt(x, z);
      near(y, query.heightAt(x, z) - 0.25, 1e-4);
      near([attr[5], attr[6]], [128 + 127 * normal[0], 128 + 127 * normal[2]], 0.51);
    }
  }
  query.dispose();
});

test("cover follows the surface's layers by their shares", () => {
  const weights = Uint8Array.from({ length: 4 * 65 * 65 }, (_, i) => {
    const x = ((i >> 2) % 65) - 32;
    return (x < -10 ? [255, 0] : x < 10 ? [153, 102] : [0, 255])[i % 4] ?? 0;
  });
  const ground = { ...flat(65), surface: { layers: [{ name: "turf" }, { name: "road" }], weights } };
  const sharesOf = (where) =>
    [-30, -8, 12].map(
      (x) => coverOf(covered(ground, { density: 4, where }), [x, -32, x + 16, 32]).length / 4096,
    );
  const [pure, mixed, none] = sharesOf({ on: ["turf"] });
  near([pure, mixed, none], [1, 0.6, 0], 0.03);
  assert.equal(none, 0);
  near(sharesOf({ notOn: ["road"] }), [1, 0.2, 0], 0.04);
  near(sharesOf({ notOn: ["lost"] }), [1, 1, 1], 0.01);
  assert.deepEqual(sharesOf({ on: ["lost"] }), [0, 0, 0]);
});

test("cover's looks fill their ranges, and patches leave bare ground of their size", () => {
  const rules = { density: 8, scale: [0.5, 2], color: [1, 0.5, 2], variation: 0.2 };
  const list = coverOf(covered(flat(33), rules), [-16, -16, 16, 16]);
  const rangeOf = (i) => [Math.min, Math.max].map((end) => end(...list.map(({ attr }) => attr[i])));
  const expected = [16, 64, 0, 255, 102, 153, 51, 76.5, 204, 255, 128, 128, 128, 128, 0, 0];
  near([0, 1, 2, 3, 4, 5, 6, 7].flatMap(rangeOf), expected, 0.5);
  for (const clumpSize of [4, 12]) {
    const { count, places } = coverInstances(
      covered(flat(257), { density: 4, clumping: 1, clumpSize }),
      0,
      [-128, -128, 128, 128],
    );
    near(count / (4 * 256 * 256), 0.5, 0.05);
    const counts = new Uint8Array(256 * 256);
    for (let i = 0; i < count; i++) counts[256 * Math.floor(places[4 * i + 2]) + Math.floor(places[4 * i])]++;
    // Along a row, a clump lasts from where it is full to where it is bare.
    let [changes, isFull] = [0, false];
    for (const each of counts)
      if (isFull ? each === 0 : each >= 4) [changes, isFull] = [changes + 1, !isFull];
    near(counts.length / changes / clumpSize, 1.1, 0.4, "a clump's width over clumpSize");
  }
});

test("a world's cover is its asset's, once it is loaded and after an edit", async (context) => {
  const asset = covered(base, {
    density: 2,
    clumping: 0.3,
    align: 0.5,
    where: { on: ["grass", "rock", "snow"] },
  });
  const world = await worldFor(context, await storeOf(asset), { workers: 0, store: memoryStore() });
  const boxes = [HOLE, LAKE, [0, 0], [1, 0.5], [0.8, 0.9], [3, 3]].map((at) =>
    round(placeOn(asset, at), 21.3),
  );
  await evictAll(world);
  assert.equal(coverInstances(world, "grass", boxes[0]), null);
  await world.load(boundsOf(asset));
  const before = coverInstances(asset, 0, boxes[0]);
  for (const box of boxes) assert.deepEqual(coverInstances(world, 0, box), coverInstances(asset, 0, box));
  const [editor, [x, z]] = [createEditor(world), placeOn(asset, HOLE)];
  editor.apply({ tool: "weights", layer: "sand", x, z: z + 10, radius: 6 });
  editor.dispose();
  const after = coverInstances(world, 0, boxes[0]);
  assert.ok(after.count < before.count);
  assert.deepEqual(after, coverInstances(await world.read(), 0, boxes[0]));
});

test("cover is refused for a layer without rules, and for too large a box", () => {
  const asset = covered({ ...flat(9), size: 5000 }, { density: 1000 });
  throwsCode(
    () => coverInstances(island({ columns: 33, rows: 33, trees: 1 }), 0, [0, 0, 1, 1]),
    "invalid_argument",
    /cover rules/,
  );
  throwsCode(() => coverInstances(asset, 0, [1, 0, 0, 1]), "invalid_argument", /least first/);
  throwsCode(() => coverInstances(asset, 0, [0, 0, 1, 1], { share: 2 }), "invalid_argument", /^share/);
  throwsCode(() => coverInstances(asset, 0, [-2000, 0, 2000, 1]), "limit_exceeded", /2048 m/);
  throwsCode(() => coverInstances(asset, 0, [0, 0, 200, 200]), "limit_exceeded", /smaller box/);
});
