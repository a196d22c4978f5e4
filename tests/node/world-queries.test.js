import assert from "node:assert/strict";
import { test } from "node:test";
import { chunkMesh, TerrainQuery } from "terrane";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { boundsOf, HOLE, island, LAYERS, placeOn, storeOf } from "../support/island.js";
import { settle, watched, worldFor } from "../support/open-worlds.js";
import { seeded } from "../support/random.js";

const asset = island();
const [store, query] = [await storeOf(asset), new TerrainQuery(asset)];
const sampleAt = (x, z) => placeOn(asset, [x / 380, z / 380]);

function agree(actual, expected, tolerance, label) {
  if (expected === null) assert.equal(actual, null, label);
  else near(actual, expected, tolerance, label);
}

test("an asset's surfaceAt is its mesh's weights, blended across the triangle, with the later layers apart", () => {
  const { weights } = chunkMesh(asset, 0, 0, 381, 0, 0, null, { surface: asset.surface });
  const random = seeded(1);
  const seen = new Set();
  for (let i = 0; i < 1500; i++) {
    const [x, z, u, v] = [random.integer(0, 379), random.integer(0, 379), random(), random()];
    const shares = query.surfaceAt(...sampleAt(x + u, z + v));
    if (query.heightAt(...sampleAt(x + u, z + v)) === null) {
      assert.deepEqual(shares, []);
      continue;
    }
    const parts = u + v <= 1 ? [1 - u - v, u, v, 0] : [0, 1 - v, 1 - u, u + v - 1];
    const cornerOf = (corner, layer) => weights[4 * ((z + (corner >> 1)) * 381 + x + (corner & 1)) + layer];
    const first = [0, 1, 2, 3].map((layer) =>
      parts.reduce((sum, part, k) => sum + part * cornerOf(k, layer), 0),
    );
    const expected = [...first, 1 - first.reduce((a, b) => a + b)];
    const actual = LAYERS.map(({ name }) => shares.find((share) => share.name === name)?.weight ?? 0);
    near(actual, expected, 1e-4, `at ${x}, ${z}`);
    assert.ok(shares.every(({ weight }, k) => weight > 0 && weight <= (shares[k - 1]?.weight ?? 1)));
    seen.add(shares[0].name);
  }
  assert.equal(seen.size, LAYERS.length);
});

test("once loaded, a world answers as its asset does, on the borders of tiles and beyond its edges too", async (t) => {
  const world = await worldFor(t, store);
  await world.load(boundsOf(asset));
  const random = seeded(2);
  const along = () =>
    random.pick([
      random.between(-3, 383),
      random.between(0, 380),
      64 * random.integer(0, 5) + random.between(-1, 1),
    ]);
  for (let i = 0; i < 4000; i++) {
    const [x, z] = sampleAt(along(), along());
    for (const name of ["heightAt", "normalAt", "waterAt"])
      agree(world[name](x, z), query[name](x, z), 1e-9, name);
    assert.equal(world.biomeAt(x, z), query.biomeAt(x, z));
    const [actual, expected] = [world, query].map((each) => each.surfaceAt(x, z).map(({ weight }) => weight));
    near(actual, expected, 1e-6, "surfaceAt");
  }
  for (const x of [0, 64, 192, 320, 380])
    for (const z of [0, 64, 128, 380]) {
      agree(world.heightAt(...sampleAt(x, z)), query.heightAt(...sampleAt(x, z)), 1e-9, `at ${x}, ${z}`);
      assert.equal(world.levelAt(...sampleAt(x, z)), 0);
    }
  assert.deepEqual(
    [world.heightAt(...placeOn(asset, HOLE)), world.levelAt(...placeOn(asset, HOLE))],
    [null, 0],
  );
  for (const outside of [sampleAt(382, 9), sampleAt(-1, 9), sampleAt(500, 9), [1e300, 0]])
    assert.equal(world.levelAt(...outside), null);
  for (let i = 0; i < 1500; i++) {
    const [x, z] = sampleAt(random.between(-200, 580), random.between(-200, 580));
    const [toX, toZ] = sampleAt(along(), along());
    const y = random.between(-20, 150);
    const ray =
      i % 5
        ? [
            [x, y, z],
            [toX - x, random.between(0, 60) - y, toZ - z],
          ]
        : [
            [toX, y, toZ],
            [0, i % 2 ? 3 : -3, 0],
          ];
    const reach = random.pick([Infinity, 300]);
    const [actual, expected] = [world, query].map((each) => each.raycast(...ray, reach));
    const flat = (hit) => hit && [...hit.point, ...hit.normal, hit.distance];
    agree(flat(actual), flat(expected), 1e-6, "a ray");
  }
});

test("coarse answers come at once, say that they are coarse, and rays agree with them across levels", async (t) => {
  const world = await worldFor(t, store);
  const [x, z] = sampleAt(96, 200);
  assert.equal(world.levelAt(x, z), 3);
  near(world.heightAt(x, z), query.heightAt(x, z), 1e-9, "a sample that every level has");
  await settle(world, { x, z, radius: 10, draws: false });
  assert.deepEqual(
    [96, 40, 180, 350].map((column) => world.levelAt(...sampleAt(column, 220))),
    [0, 1, 2, 3],
  );
  const random = seeded(3);
  for (let i = 0; i < 1500; i++) {
    // Each is aimed at the ground close to where two levels meet, and grazes it.
    const [toX, toZ] = sampleAt(
      random.pick([64, 128, 256]) + random.between(-1, 1),
      random.between(193, 230),
    );
    const target = [toX, world.heightAt(toX, toZ) - 0.01, toZ];
    const side = random.pick([-3, 3]);
    const origin = [toX + side, world.heightAt(toX + side, toZ) + 0.3, toZ];
    const hit = world.raycast(
      origin,
      target.map((each, axis) => each - origin[axis]),
    );
    assert.ok(hit.distance <= Math.hypot(side, target[1] - origin[1]), "it passed under the ground");
    const sides = [-1e-4, 1e-4].map((by) => world.heightAt(hit.point[0] + by, hit.point[2]));
    assert.ok(hit.point[1] > Math.min(...sides) - 1e-3 && hit.point[1] < Math.max(...sides) + 1e-3);
  }
});

test("a server has full detail round each player, and makes no mesh", async (t) => {
  const world = await worldFor(t, store);
  world.on("load", () => assert.fail("a patch was drawn"));
  const players = [sampleAt(30, 30), sampleAt(350, 290)].map(([x, z]) => ({
    x,
    z,
    radius: 20,
    draws: false,
  }));
  await settle(world, players);
  assert.deepEqual(
    world.leaves.map(({ x, z }) => [x, z]),
    [
      [0, 0],
      [5, 4],
    ],
  );
  for (const { x, z } of players)
    near(world.heightAt(x + 19.3, z - 19.6), query.heightAt(x + 19.3, z - 19.6), 1e-9);
  assert.deepEqual([world.resident, world.stats.triangles, world.stats.leaves], [[], 0, 2]);

  let events = 0;
  for (const type of ["leafLoad", "leafEvict"]) world.on(type, () => events++);
  for (let i = 0; i < 6; i++)
    await settle(world, [{ ...players[0], x: sampleAt(i % 2 ? 42 : 46, 0)[0] }, players[1]]);
  assert.equal(events, 1, "pacing along a border loads the next leaf once");
  await settle(world, []);
  assert.deepEqual(world.leaves, []);
});

test("the latest load stays, earlier ones make room, and one that cannot fit is refused before any read", async (t) => {
  const source = watched(store);
  const world = await worldFor(t, source, { maxResidentBytes: 2.4e6 });
  const spot = (x, z) => [...sampleAt(x, z), ...sampleAt(x, z)];
  const before = source.keys.length;
  await rejectsCode(world.load(boundsOf(asset)), "limit_exceeded", /cannot be loaded/);
  await rejectsCode(world.load([-1e15, -1e15, 1e15, 1e15]), "limit_exceeded");
  assert.equal(source.keys.length, before);

  await world.load(spot(0, 0), { keep: true });
  for (let i = 0; i < 36; i++) {
    const [x, z] = [10 + 64 * (i % 6), 10 + 64 * Math.floor(i / 6)];
    await world.load(spot(x, z));
    await world.idle();
    assert.deepEqual([world.levelAt(...sampleAt(x, z)), world.levelAt(...sampleAt(1, 1))], [0, 0]);
    assert.ok(world.stats.bytes <= 2.4e6, `${world.stats.bytes} bytes`);
  }
  assert.ok(world.levelAt(...sampleAt(200, 10)) > 0);
  world.unload([...sampleAt(0, 0), ...sampleAt(80, 80)]);
  assert.ok(world.leaves.length > 0 && world.leaves.every(({ x, z }) => x + z > 0));
  world.unload();
  assert.deepEqual(world.leaves, []);
  await world.load([1e6, 1e6, 2e6, 2e6]);
});

test("a load ends with a coded error if its rect is bad, or it is aborted, or the world is disposed of", async (t) => {
  const world = await worldFor(t, store);
  await rejectsCode(world.load([5, 0, 0, 5]), "invalid_argument", /least first/);
  throwsCode(() => world.update([{ x: 0, z: 0 }, { x: 0 }]), "invalid_argument", /viewers\[1\]\.z/);
  const controller = new AbortController();
  const abandoned = world.load(boundsOf(asset), { signal: controller.signal });
  controller.abort();
  await rejectsCode(abandoned, "aborted");
  await world.idle();
  assert.deepEqual(world.leaves, []);
  const unfinished = world.load(boundsOf(asset));
  world.dispose();
  await rejectsCode(unfinished, "disposed");
  await rejectsCode(worldFor(t, store, { maxResidentBytes: 1000 }), "limit_exceeded", /horizon/);
});
