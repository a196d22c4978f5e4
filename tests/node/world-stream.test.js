import assert from "node:assert/strict";
import { test } from "node:test";
import { chunkMesh, chunkOrigin, layerChunkInstances, memoryUsage, openWorld, TerrainQuery } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { boundsOf, island, placeOn, storeOf } from "../support/island.js";
import { drawnBy, nameOf, settle, watched, worldFor } from "../support/open-worlds.js";
import { itemOf } from "../support/meshes.js";
import { seeded } from "../support/random.js";

const asset = island();
const stores = { 64: await storeOf(asset), 256: await storeOf(asset, {}) };
const query = new TerrainQuery(asset);
/** So few pixels that this small island has several levels. */
const viewerAt = (share, y = 70) => {
  const [x, z] = placeOn(asset, share);
  return { x, y, z, viewHeight: 150, radius: 0 };
};
const SEES_ALL = { ...viewerAt([0.5, 0.5]), viewHeight: 1e5 };

for (const [cells, store] of Object.entries(stores)) {
  test(`with tiles of ${cells} cells, patches in full detail are the asset's chunks, with its water and instances`, async (t) => {
    const world = await worldFor(t, store);
    await settle(world, SEES_ALL);
    assert.equal(world.resident.length, 36);
    let [trees, wet] = [0, 0];
    for (const { level, x, z, origin, mesh, water, instances } of world.resident) {
      assert.equal(level, 0);
      const expected = chunkMesh(asset, x, z, 65, 0, 0, asset.colors, { surface: asset.surface });
      const centre = chunkOrigin(asset, x, z, 65).map(
        (each, axis) => each + placeOn(asset, [0.5, 0.5])[axis],
      );
      const shift = [origin[0] - centre[0], 0, origin[1] - centre[1]];
      const columns = x < 5 ? 65 : 61;
      const ownOf = (vertex) => Math.floor(vertex / columns) * 65 + (vertex % columns);
      const ground = mesh.indices.filter((_, i) =>
        [0, 1, 2].every((k) => mesh.indices[i - (i % 3) + k] < 65 * 65),
      );
      assert.deepEqual([...ground], Array.from(expected.indices, ownOf));
      for (const vertex of new Set(expected.indices)) {
        const position = itemOf(mesh.positions, ownOf(vertex)).map((each, axis) => each + shift[axis]);
        near(position, itemOf(expected.positions, vertex), 1e-5, "a position");
        for (const [name, width] of Object.entries({ normals: 3, colors: 3, weights: 4 }))
          near(itemOf(mesh[name], ownOf(vertex), width), itemOf(expected[name], vertex, width), 1e-4, name);
      }
      for (let i = 0; water && i < water.indices.length; i += 3) {
        const corners = [0, 1, 2].map((k) => itemOf(water.positions, water.indices[i + k]));
        const [dx, y, dz] = [0, 1, 2].map(
          (axis) => (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3,
        );
        const level = query.waterAt(origin[0] + dx, origin[1] + dz);
        if (level !== null) near(y, level, 1e-5, "the water");
        wet += Number(level !== null);
      }
      const placed = (matrices = [], by = [0, 0, 0]) =>
        Array.from({ length: matrices.length / 16 }, (_, i) =>
          itemOf(matrices, i, 16).map((each, k) => each + (by[k - 12] ?? 0)),
        ).sort((a, b) => Math.round(a[12]) - Math.round(b[12]) || a[14] - b[14] || a[0] - b[0]);
      const own = placed(instances[0]?.matrices, shift);
      near(own.flat(), placed(layerChunkInstances(asset, 0, x, z)?.matrices).flat(), 1e-4, "instances");
      trees += own.length;
    }
    assert.ok(trees === 600 && wet > 100, `${trees} trees, ${wet} wet triangles`);
  });

  test(`with tiles of ${cells} cells, the ground is covered once, and skirts close every gap between levels`, async (t) => {
    const world = await worldFor(t, store);
    await settle(world, viewerAt([0.1, 0.2]));
    assert.ok(new Set(world.resident.map(({ level }) => level)).size > 1);
    const random = seeded(4);
    const covers = ({ origin, heightfield: { size, sizeZ = size } }, x, z, slack = 0) =>
      Math.abs(x - origin[0]) < size / 2 + slack && Math.abs(z - origin[1]) < sizeZ / 2 + slack;
    for (let i = 0; i < 500; i++) {
      const [x, z] = placeOn(asset, [random(), random()]);
      assert.equal(world.resident.filter((patch) => covers(patch, x, z)).length, 1);
    }
    const queries = new Map(world.resident.map((patch) => [patch, new TerrainQuery(patch.heightfield)]));
    let gaps = 0;
    for (const patch of world.resident) {
      const { positions } = patch.mesh;
      const lowest = new Map();
      for (let i = 0; i < positions.length; i += 3) {
        const key = `${positions[i]} ${positions[i + 2]}`;
        lowest.set(key, Math.min(lowest.get(key) ?? Infinity, positions[i + 1]));
      }
      for (let i = 0; i < 65 * 65; i++) {
        if (i % 65 > 0 && i % 65 < 64 && i > 65 && i < 64 * 65) continue;
        const [dx, y, dz] = itemOf(positions, i);
        const [x, z] = [patch.origin[0] + dx, patch.origin[1] + dz];
        const isCorner = [0, 64, 64 * 65, 65 * 65 - 1].includes(i);
        for (const [other, own] of isCorner || queries.get(patch).heightAt(x, z) === null ? [] : queries) {
          const beside = other !== patch && covers(other, x, z, 1e-6) ? own.heightAt(x, z) : null;
          if (beside === null) continue;
          assert.ok(lowest.get(`${dx} ${dz}`) < beside, `a crack at ${x}, ${z}`);
          gaps += Number(y > beside + 0.01);
        }
      }
    }
    assert.ok(gaps > 10, "the test met no gap");
    for (const each of queries.values()) each.dispose();
  });
}

test("a spike has its own patch drawn in more detail, and not the others of its tile", async (t) => {
  for (const [x, z] of [
    [0, 0],
    [3, 2],
    [2, 1],
  ]) {
    const heights = new Float32Array(1025 ** 2);
    // Only the leaves have this sample.
    heights[(256 * z + 101) * 1025 + 256 * x + 101] = 1;
    const world = await worldFor(t, await storeOf({ resolution: 1025, size: 1024, height: 50, heights }, {}));
    // Three pixels are 3 m: less than a cell of level 2, and more than a quarter of one of level 3.
    await settle(world, { x: 0, y: 500, z: 0, span: 1000, viewHeight: 1000, radius: 0 });
    const fine = world.resident.filter(({ level }) => level < 2);
    assert.deepEqual(
      fine.map((patch) => [patch.level, patch.x >> 1, patch.z >> 1]),
      Array(4).fill([1, x, z]),
    );
  }
});

test("the whole horizon is drawn, with trees and sea, before any tile below the top is read", async (t) => {
  const source = watched(stores[64]);
  const world = await worldFor(t, source);
  const opened = source.keys.length;
  let first;
  world.on(
    "load",
    () =>
      (first ??= {
        reads: source.keys.length - opened,
        patches: world.resident.map((patch) => ({ ...patch })),
      }),
  );
  await settle(world, { ...SEES_ALL, radius: 500 });
  assert.deepEqual([first.reads, first.patches.map(nameOf)], [0, ["3/0/0"]]);
  assert.ok(first.patches[0].water && first.patches[0].instances[0].count > 50);
});

test("what is drawn depends on the viewers alone: not on the order of reads, on workers, or on the way there", async (t) => {
  const viewers = [viewerAt([0.1, 0.1], 20), viewerAt([0.95, 0.9], 20)];
  const plain = await worldFor(t, stores[64]);
  await settle(plain, viewers);
  for (const { x, z } of viewers) {
    const under = plain.resident.find(
      ({ origin }) => Math.abs(origin[0] - x) <= 32 && Math.abs(origin[1] - z) <= 40,
    );
    assert.equal(under.level, 0);
  }
  const random = seeded(5);
  const delayed = watched(
    stores[64],
    (_, bytes) => new Promise((done) => setTimeout(done, 6 * random(), bytes)),
  );
  const other = await worldFor(t, delayed, { workers: 1 });
  await settle(other, viewerAt([0.5, 0.5], 1e5));
  await settle(other, viewers);
  assert.deepEqual(drawnBy(other), drawnBy(plain));
  await settle(other, { ...viewers[0], draws: false });
  assert.deepEqual(other.resident, []);
});

test("a viewer without y is on the ground, and has full detail within its radius however high it is", async (t) => {
  const world = await worldFor(t, stores[64]);
  const [x, z] = placeOn(asset, [0.5, 0.5]);
  await settle(world, { x, y: 1e6, z });
  assert.deepEqual([world.resident.length, world.levelAt(x + 127, z)], [1, 0]);
  await settle(world, { x, z, viewHeight: 50 });
  assert.ok(world.resident.some(({ level }) => level === 0));
});

test("100 km from the origin, the meshes are the same bits", async (t) => {
  const [home, far] = [
    await worldFor(t, stores[256]),
    await worldFor(t, await storeOf({ ...asset, origin: [99900, -99960] }, {})),
  ];
  const viewer = viewerAt([0.3, 0.6]);
  await settle(home, viewer);
  await settle(far, { ...viewer, x: viewer.x + 1e5, z: viewer.z - 1e5 });
  assert.deepEqual(drawnBy(far), drawnBy(home));
});

test("a flight stays within its budget, always has a horizon, and frees all that it took", async () => {
  const [budget, before] = [4e6, memoryUsage().liveBytes];
  const world = await openWorld(stores[64], { maxResidentBytes: budget });
  const check = () => world.disposed || assert.ok(world.stats.bytes <= budget, `${world.stats.bytes} bytes`);
  world.on("load", check);
  for (let i = 0; i < 40; i++) {
    const viewer = {
      ...viewerAt([0.5 + 0.45 * Math.sin(i / 4), 0.5 + 0.45 * Math.cos(i / 5)]),
      viewHeight: 1080,
      radius: 10,
    };
    await settle(world, viewer);
    check();
    assert.equal(world.levelAt(viewer.x, viewer.z), 0);
    near(world.heightAt(viewer.x, viewer.z), query.heightAt(viewer.x, viewer.z), 1e-9);
    const area = world.resident.reduce((sum, { level }) => sum + 4 ** level, 0);
    assert.ok(area >= 36 && world.resident.length < 16, `${world.resident.length} patches`);
  }
  world.dispose();
  assert.equal(memoryUsage().liveBytes, before);
});

test("a tile that fails is reported, its parent stands in, a load of it rejects, and retry mends it", async (t) => {
  const keys = watched(stores[64]);
  const sound = await worldFor(t, keys);
  await sound.load([...placeOn(asset, [0, 0]), ...placeOn(asset, [0, 0])]);
  const leaf = keys.keys.at(-1);
  await settle(sound, SEES_ALL);

  for (const [status, spoil] of [
    ["invalid", () => null],
    ["invalid", (bytes) => bytes.slice(0, -1)],
    ["unreachable", () => Promise.reject(new Error("The disk has gone."))],
  ]) {
    let isBroken = true;
    const world = await worldFor(
      t,
      watched(stores[64], (key, bytes) => (isBroken && key === leaf ? spoil(bytes) : bytes)),
    );
    const heard = [];
    world.on("error", (failure) => heard.push(failure));
    await settle(world, SEES_ALL);
    assert.deepEqual(
      world.failed.map((each) => [nameOf(each), each.status]),
      [["0/0/0", status]],
    );
    assert.deepEqual(heard, world.failed);
    assert.equal(world.levelAt(...placeOn(asset, [0.05, 0.05])), 1);
    assert.ok(world.resident.map(nameOf).includes("1/0/0"));
    await rejectsCode(world.load(boundsOf(asset)), heard[0].error.code);
    isBroken = false;
    world.retry();
    await world.idle();
    assert.deepEqual([world.failed, drawnBy(world)], [[], drawnBy(sound)]);
  }
});

test("over HTTP, a request that fails in passing is tried again", async (t) => {
  let refusals = 0;
  const fetch = async (url) => {
    const key = new URL(url).pathname.slice(1);
    if (opened && refusals++ === 0) return new Response(null, { status: 503 });
    return new Response(await stores[256].read(key));
  };
  let opened = false;
  const world = await worldFor(t, "http://127.0.0.1/", { fetch });
  opened = true;
  await settle(world, SEES_ALL);
  assert.deepEqual([world.failed, world.resident.length, refusals], [[], 36, 5]);
});

test("a world that is narrower than its coarse cells is drawn from afar, along all of its length", async (t) => {
  const strip = { resolution: 2049, resolutionZ: 6, size: 2048, sizeZ: 5, height: 10 };
  const world = await worldFor(t, await storeOf({ ...strip, heights: new Float32Array(2049 * 6) }, {}));
  await settle(world, { x: 0, y: 2500, z: 0, radius: 0 });
  const drawn = world.resident.reduce((length, { heightfield }) => length + heightfield.size, 0);
  assert.equal(drawn, 2048);
});
