import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { loadPyramid, memoryUsage, openPyramid, TerrainQuery } from "terrane";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { dataPath, needsData } from "../support/data.js";
import { absent, boundsOf, TEMPLATE, tileFetch, toLonLat } from "../support/pyramids.js";
import { seeded } from "../support/random.js";

const ROOT = [8, 136, 89];
const hills = (x, y) =>
  1000 + 400 * Math.sin(x * 9000) * Math.cos(y * 7000) + 30 * Math.sin((x + y) * 200000);
const SMALL_VIEW = { viewHeight: 200 };

async function open(context, tiles = {}, settings = {}) {
  const fetch = tileFetch({ heightOf: hills, ...tiles });
  const area = { minZoom: 8, maxZoom: 12, bounds: boundsOf(ROOT) };
  const stream = await openPyramid(TEMPLATE, { ...area, fetch, ...settings });
  context.after(() => stream.dispose());
  return { stream, asked: fetch.asked };
}

async function look(stream, x, y, z) {
  stream.update({ x, y, z, ...SMALL_VIEW });
  await stream.idle();
  return stream.resident;
}

/** As a share of the root's. */
const areaOf = (patches) => [...patches].reduce((sum, { square }) => sum + 4 ** (ROOT[0] - square.z), 0);
const deepest = (patches) => Math.max(...patches.map(({ square }) => square.z));
const names = (patches) => patches.map(({ square: { z, x, y } }) => `${z}/${x}/${y}`);

async function until(condition) {
  while (!condition()) await sleep(1);
}

test("it refines round the camera, covers the ground once at every step, and coarsens again", async (t) => {
  const { stream, asked } = await open(t);
  const drawn = new Set();
  stream.on("load", (patch) => {
    drawn.add(patch);
    assert.equal(areaOf(stream.resident), 1);
  });
  stream.on("evict", (patch) => assert.ok(drawn.delete(patch)));
  assert.deepEqual(names(await look(stream, 0, 1e7, 0)), ["8/136/89"]);
  assert.deepEqual(asked, ["8/136/89"]);

  const close = await look(stream, 20000, 1500, 20000);
  assert.deepEqual(new Set(close), drawn);
  assert.equal(deepest(close), 13);
  assert.ok(close[0].square.z <= 10);
  assert.equal(new Set(asked).size, asked.length);
  assert.deepEqual(names(await look(stream, 0, 1e7, 0)), ["8/136/89"]);
  stream.update({ x: 0, y: 1e7, z: 0, span: 18000, ...SMALL_VIEW });
  await stream.idle();
  assert.ok(stream.resident.every(({ square }) => square.z >= 10));
  stream.dispose();
  assert.equal(drawn.size, 0);
});

test("what is drawn strays from the deepest tiles by about pixelError, and near the camera not at all", async (t) => {
  const { stream } = await open(t);
  const eye = [20000, 1500, 20000];
  await look(stream, ...eye);
  const places = Array.from({ length: 300 }, (_, i) => [20000 - 1.037 ** i * 1.2, 20000 - 1.037 ** i * 0.7]);
  const truth = await stream.elevations(places.map((place) => stream.toLonLat(...place)));
  const pixelsAtOneMetre = SMALL_VIEW.viewHeight / (2 * Math.tan(Math.PI / 6));
  for (const [i, [x, z]] of places.entries()) {
    const distance = Math.hypot(x - eye[0], truth[i] - eye[1], z - eye[2]);
    near(stream.heightAt(x, z), truth[i], distance < 1500 ? 1e-3 : (2 * 2 * distance) / pixelsAtOneMetre);
  }
  const hit = stream.raycast(eye, [0.3, -1, 0.2]);
  near(hit.point[1], stream.elevationAt(...stream.toLonLat(hit.point[0], hit.point[2])), 1e-3);
  near(stream.normalAt(hit.point[0], hit.point[2]), hit.normal, 1e-9);
});

/** The top and the bottom of a mesh along one of its sides, at a world position. */
function curtainOf({ origin, mesh: { positions } }, axis, side, size) {
  const columns = Array.from({ length: 65 }, () => []);
  for (let i = 0; i < positions.length; i += 3) {
    if (Math.abs(positions[i + 2 * axis] / size - side / 2) < 1e-4)
      columns[Math.round((positions[i + 2 - 2 * axis] / size + 0.5) * 64)].push(positions[i + 1]);
  }
  // A corner also has the other side's skirt.
  const depth = Math.max(...columns[1]) - Math.min(...columns[1]);
  return (along) => {
    const at = ((along - origin[1 - axis]) / size + 0.5) * 64;
    const cell = Math.min(Math.max(Math.floor(at), 0), 63);
    const [a, b] = [Math.max(...columns[cell]), Math.max(...columns[cell + 1])];
    const top = a + (b - a) * (at - cell);
    return { top, bottom: top - depth };
  };
}

test("skirts close every gap, even between zooms that disagree by hundreds of metres", async (t) => {
  const { stream } = await open(t, { heightOf: (x, y, z) => hills(x, y) + (z % 2) * 300 });
  let widest = 0;
  for (const x of [20000, -9000]) {
    const patches = await look(stream, x, 1800, 20000);
    for (const own of patches) {
      for (const other of patches.filter(({ square }) => square.z <= own.square.z)) {
        const [size, otherSize] = [own.heightfield.size, other.heightfield.size];
        const offsets = [0, 1].map(
          (axis) => (other.origin[axis] - own.origin[axis]) / ((size + otherSize) / 2),
        );
        const axis = offsets.findIndex((offset) => Math.abs(Math.abs(offset) - 1) < 1e-9);
        if (axis < 0 || Math.abs(offsets[1 - axis]) > 0.999) continue;
        const side = Math.sign(offsets[axis]);
        const curtains = [curtainOf(own, axis, side, size), curtainOf(other, axis, -side, otherSize)];
        for (let i = 0; i <= 64; i++) {
          const along = own.origin[1 - axis] + (i / 64 - 0.5) * size;
          const [lower, upper] = curtains.map((at) => at(along)).sort((a, b) => a.top - b.top);
          assert.ok(upper.bottom < lower.top, `a crack between ${names([own, other])}`);
          widest = Math.max(widest, upper.top - lower.top);
        }
      }
    }
  }
  assert.ok(widest > 250);
});

test("neighbours of one level have the same heights and normals on their edge, whichever came first", async (t) => {
  const answer = (name, [, x, y]) => sleep(((x * 7 + y * 3) % 4) * 3);
  const { stream } = await open(t, { answer }, { maxZoom: 9, pixelError: 0.01 });
  const patches = await look(stream, 0, 1500, 0);
  assert.equal(patches.length, 16);
  for (const west of patches) {
    const east = patches.find(({ square: { x, y } }) => x === west.square.x + 1 && y === west.square.y);
    for (let row = 0; east && row <= 64; row++) {
      const [a, b] = [3 * (65 * row + 64), 3 * 65 * row];
      near(west.mesh.positions[a + 1], east.mesh.positions[b + 1], 1e-3);
      near(west.mesh.normals.subarray(a, a + 3), east.mesh.normals.subarray(b, b + 3), 1e-5);
    }
  }
});

test("once idle, the patches have the same bytes whatever order tiles came in, and whatever else is in memory", async (t) => {
  const heightOf = (x, y, z) => hills(x, y) + (z % 2) * 300;
  for (const budget of [{}, { maxResidentTiles: 30 }]) {
    const flights = [];
    for (const seed of [1, 2, 3]) {
      const random = seeded(seed);
      const answer = async () => {
        for (let turns = random.integer(0, 15 * (seed - 1)); turns > 0; turns--) await nextTurn();
      };
      const { stream } = await open(t, { heightOf, answer }, budget);
      // A question brings tiles that the camera does not need, some of them beside those that it does.
      const line = [stream.toLonLat(-20000, 12000), stream.toLonLat(40000, 16000)];
      if (seed === 3) await stream.profile(line, { step: 2000 });
      const views = [];
      for (const x of [20000, 14000]) views.push(structuredClone(await look(stream, x, 1800, 20000)));
      flights.push(views.flat());
      stream.dispose();
    }
    for (const patches of flights.slice(1)) {
      assert.deepEqual(names(patches), names(flights[0]));
      assert.deepEqual(names(patches.filter((patch, i) => !isDeepStrictEqual(patch, flights[0][i]))), []);
    }
  }
});

test("a parent stays until all its children are ready, and a request that is no longer wanted is aborted", async (t) => {
  let held;
  const answer = (name, _, signal) =>
    name === "9/273/179" && new Promise((release) => (held = { release, signal }));
  const { stream } = await open(t, { answer }, { maxZoom: 9 });
  const approach = async () => {
    held = undefined;
    stream.update({ x: 0, y: 2000, z: 0, ...SMALL_VIEW });
    await until(() => held && stream.stats.loading === 1);
    await sleep(20);
  };
  await approach();
  assert.deepEqual(names(stream.resident), ["8/136/89"]);
  await look(stream, 0, 1e7, 0);
  assert.ok(held.signal.aborted);
  held.release();
  await approach();
  held.release();
  await stream.idle();
  assert.ok(stream.resident.every(({ tile }) => tile.z === 9));
});

test("a tile that is missing or broken falls back on its ancestor, until a retry finds it", async (t) => {
  let faults = { "9/272/178": absent, "9/273/178": () => new Response("<html>") };
  const tiles = { heightOf: (x, y, z) => 100 * z, answer: (name) => faults[name]?.() };
  const { stream, asked } = await open(t, tiles, { maxZoom: 10 });
  const heard = [];
  stream.on("error", (failure) => heard.push(failure));
  assert.equal(areaOf(await look(stream, 0, 1500, 0)), 1);
  const found = stream.failed.map(({ tile, status }) => `${tile.z}/${tile.x}/${tile.y} ${status}`);
  assert.deepEqual(found.sort(), ["9/272/178 missing", "9/273/178 invalid"]);
  assert.deepEqual(new Set(heard), new Set(stream.failed));
  assert.ok(!asked.some((name) => /^10\/\d+\/35[67]/.test(name)));
  const heights = () =>
    [
      [-900, -900],
      [900, -900],
      [900, 900],
    ].map((place) => stream.heightAt(...place));
  near(heights(), [800, 800, 1000], 1e-6);
  faults = {};
  stream.retry();
  await stream.idle();
  near(heights(), [1000, 1000, 1000], 1e-6);
  assert.deepEqual(stream.failed, []);
});

test("it keeps to its budgets on a flight, and frees everything", async (t) => {
  const before = memoryUsage().liveBytes;
  let [inFlight, most] = [0, 0];
  const answer = async () => {
    most = Math.max(most, ++inFlight);
    await sleep(1);
    inFlight--;
  };
  for (const budget of [{ maxResidentTiles: 13 }, { maxResidentBytes: 4e6 }]) {
    const { stream } = await open(t, { answer }, { ...budget, maxConcurrentLoads: 2 });
    for (let x = -40000; x <= 40000; x += 20000) {
      const patches = await look(stream, x, 1500, 0);
      assert.equal(areaOf(patches), 1);
      assert.ok(deepest(patches) >= 10);
      assert.ok(stream.stats.bytes <= (budget.maxResidentBytes ?? Infinity));
      assert.ok(memoryUsage().liveBytes - before <= stream.stats.bytes);
    }
    // From afar there is one patch, so all else that is held is tiles.
    assert.equal((await look(stream, 0, 1e7, 0)).length, 1);
    const tileBytes = memoryUsage().liveBytes - before - 80e3;
    assert.ok(tileBytes <= (budget.maxResidentTiles ?? Infinity) * (4 * 64 * 64 + 200));
    stream.update({ x: 0, y: 1500, z: 30000 });
    stream.heightAt(0, 0);
    const question = stream.elevations([stream.toLonLat(0, -30000)]);
    stream.dispose();
    await rejectsCode(question, "aborted");
    await sleep(10);
    assert.equal(memoryUsage().liveBytes, before);
  }
  assert.equal(most, 2);
});

test("a whole world that starts at a deep zoom loads only the tiles nearest the camera", async (t) => {
  const { stream, asked } = await open(t, {}, { bounds: undefined, minZoom: 12, maxResidentTiles: 24 });
  await look(stream, 3e6, 1500, -4e6);
  assert.notEqual(stream.heightAt(3e6, -4e6), null);
  assert.ok(asked.length <= 25);
});

test("from far away or without perspective, such a world also loads the tiles nearest the camera", async (t) => {
  for (const view of [{ y: 1e8 }, { y: 1500, span: 5e4 }]) {
    const { stream } = await open(
      t,
      {},
      { bounds: undefined, minZoom: 18, maxZoom: 18, maxResidentTiles: 8 },
    );
    stream.update({ x: 3e6, z: -4e6, ...view, ...SMALL_VIEW });
    await stream.idle();
    assert.notEqual(stream.heightAt(3e6, -4e6), null);
  }
});

test("at zoom 20, far from the origin, vertices are right to a tenth of a millimetre", async (t) => {
  const tile = [20, 1040000, 650000];
  const heightOf = (x) => 100 + (x * 2 ** 20 - tile[1]) * 8;
  const settings = { minZoom: 20, maxZoom: 20, bounds: boundsOf(tile), center: [0, 0] };
  const { stream } = await open(t, { heightOf, side: 256 }, settings);
  const [x, z] = stream.fromLonLat(...toLonLat((tile[1] + 0.5) / 2 ** 20, (tile[2] + 0.5) / 2 ** 20));
  assert.ok(x > 19e6);
  const patches = await look(stream, x, 105, z);
  assert.equal(deepest(patches), 23);
  const equator = 2 * Math.PI * 6378137;
  for (const { square, origin, mesh } of patches) {
    for (let i = 0; i <= 64; i++) {
      const share = (square.x + i / 64) / 2 ** square.z;
      near(
        [origin[0] + mesh.positions[3 * i], mesh.positions[3 * i + 1]],
        [(share - 0.5) * equator, heightOf(share)],
        1e-4,
      );
    }
  }
});

test("the ground runs on across the date line, and ends at the bounds", async (t) => {
  const heightOf = (x) => ((x + 0.5) % 1) * 4096;
  const { stream } = await open(t, { heightOf }, { minZoom: 0, maxZoom: 5, bounds: [170, -20, -172, -10] });
  await look(stream, 0, 3e5, 0);
  for (const lon of [171, 179.99, 180, -179.99, -173])
    near(stream.heightAt(...stream.fromLonLat(lon, -15)), heightOf((lon + 180) / 360), 0.01);
  assert.equal(stream.heightAt(...stream.fromLonLat(169, -15)), null);
  assert.equal(stream.heightAt(...stream.fromLonLat(175, -9)), null);
  near(stream.toLonLat(...stream.fromLonLat(-175, -12)), [-175, -12], 1e-9);
});

test("no data is a hole in meshes and in answers", async (t) => {
  const heightOf = (x) => (x < 136.5 / 256 ? 0 : 500);
  const { stream } = await open(t, { heightOf }, { nodata: 0, maxZoom: 9 });
  for (const { mesh } of await look(stream, 0, 1500, 0))
    assert.ok(mesh.positions.every(Number.isFinite) && mesh.normals.every(Number.isFinite));
  assert.deepEqual(
    [stream.heightAt(-3000, 0), stream.elevationAt(...stream.toLonLat(-3000, 0))],
    [null, null],
  );
  near(stream.heightAt(3000, 0), 500, 1e-6);
});

test("workers give the same meshes", async (t) => {
  const meshes = async (workers) => {
    const { stream } = await open(t, {}, { workers, maxZoom: 9, pixelError: 0.01 });
    assert.equal(stream.stats.workers, workers);
    return (await look(stream, 0, 1500, 0)).map(({ heightfield, mesh }) => [
      heightfield,
      // The skirts that follow depend on the order in which neighbours came.
      mesh.positions.slice(0, 3 * 65 * 65),
      mesh.normals.slice(0, 3 * 65 * 65),
    ]);
  };
  assert.deepEqual(await meshes(1), await meshes(0));
});

test("while workers make its meshes, the ground is covered once and queries answer on what is drawn", async (t) => {
  const { stream } = await open(t, {}, { workers: 1 });
  const seen = [];
  stream.on("load", ({ origin, mesh }) => {
    seen.push([areaOf(stream.resident), stream.heightAt(...origin) - mesh.positions[3 * (32 * 65 + 32) + 1]]);
  });
  for (const x of [20000, -20000]) await look(stream, x, 1500, 20000);
  assert.ok(seen.length > 20);
  for (const each of seen) near(each, [1, 0], 1e-3);
  stream.update({ x: 0, y: 1e7, z: 0 });
  // The mesh of the root is now with the worker.
  await nextTurn();
  stream.dispose();
});

test("bad arguments are refused by name", async (t) => {
  for (const [settings, code] of [
    [{ pixelError: 0 }, "invalid_argument"],
    [{ maxResidentTiles: 1 }, "out_of_range"],
    [{ maxResidentBytes: 1000 }, "limit_exceeded"],
    [{ center: [47, 120] }, "out_of_range"],
    [{ nodata: "0" }, "invalid_argument"],
    [{ maxzoom: 3 }, "invalid_argument"],
  ])
    await rejectsCode(open(t, {}, settings), code, new RegExp(Object.keys(settings)[0]));
  const abort = new AbortController();
  const { stream } = await open(t, {}, { signal: abort.signal });
  throwsCode(() => stream.update({ x: 0, z: 0 }), "invalid_argument", /camera\.y/);
  throwsCode(() => stream.update({ x: 0, y: 0, z: 0, fov: 180 }), "out_of_range", /camera\.fov/);
  throwsCode(() => stream.elevationAt(NaN, 0), "invalid_argument", /lon/);
  stream.update({ x: 1e308, y: -1e308, z: 1e308 });
  await stream.idle();
  abort.abort();
  throwsCode(() => stream.heightAt(0, 0), "disposed");
  await rejectsCode(
    stream.profile([
      [0, 0],
      [1, 1],
    ]),
    "disposed",
  );
});

test("a sparse real pyramid streams whole, and answers as its stitched field does", needsData, async (t) => {
  const [folder, center] = [dataPath("terrain-rgb/innsbruck"), [11.47, 47.3]];
  const stream = await openPyramid(folder, { center });
  const query = new TerrainQuery(await loadPyramid(folder, { center, bounds: [11.45, 47.29, 11.49, 47.31] }));
  t.after(() => [stream, query].forEach((each) => each.dispose()));
  await look(stream, 0, query.heightAt(0, 0) + 50, 0);
  assert.ok(stream.failed.length > 0 && stream.failed.every(({ status }) => status === "missing"));
  for (let x = -100; x <= 100; x += 7.3) near(stream.heightAt(x, x / 3), query.heightAt(x, x / 3), 1e-3);
});
