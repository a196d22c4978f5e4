import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { decode } from "fast-png";
import { finish, perform } from "../../../dist/glue/runtime/call.js";
import { decodeTileJob, hashOf } from "../../../dist/glue/world/files.js";
import { WorldPlanner } from "../../../dist/glue/world/planner.js";
import { tileKey } from "../../../dist/lib/open/world/keys.js";
import { Meshes } from "../../../dist/lib/stream/meshes.js";
import { belowOf, recipeOf as patchRecipeOf } from "../../../dist/lib/stream/world/patches.js";
import { WorldTiles } from "../../../dist/lib/world/tiles.js";
import { createEditor, memoryStore, memoryUsage, openWorld, writeWorld } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { mapValues, race } from "../harness/measure.js";
import { atLeast, atMost, duration, kilobytes, mebibytes } from "../harness/report.js";
import { benchWorld, DRESSING, KILOMETRES, recipeOf } from "../harness/world.js";
import { writePng } from "../peers/png-writer.js";
import { tileLoops } from "../peers/tile-loops.js?side=257";

export const title = `streaming a world of ${KILOMETRES} km`;

const LONG_TURNS = { rounds: 5, turnMilliseconds: 400 };
const SIDE = 257;
/** Of the world of 1 km. */
const LEAVES = 16;
/** So many pixels that all is drawn in full detail. */
const SEES_ALL = { x: 0, z: 0, viewHeight: 1e6, radius: 0 };

const runNow = (job) => finish(job, perform(job.name, job.args, job.module));

/** By CPU time, which counts the collector's threads and not the pool's pauses between tasks. */
function raceByCpu(contenders, options) {
  const timed = (run) => ({
    async time() {
      const start = process.cpuUsage();
      await run();
      const { user, system } = process.cpuUsage(start);
      return (user + system) / 1000;
    },
  });
  return race(mapValues(contenders, timed), options);
}

/** The same heights as 16-bit PNGs: every tile of every level, the leaves first. */
async function pngTiles(world) {
  const files = [];
  for (let level = 0; level < world.info.levels; level++) {
    const { heights, resolution } = await world.read({ level });
    const across = (resolution - 1) / (SIDE - 1);
    for (let tile = 0; tile < across * across; tile++) {
      const corner = (SIDE - 1) * (Math.floor(tile / across) * resolution + (tile % across));
      const at = (i) => corner + Math.floor(i / SIDE) * resolution + (i % SIDE);
      const samples = new Uint16Array(SIDE * SIDE).map((_, i) => Math.round(65535 * heights[at(i)]));
      files.push(await writePng({ width: SIDE, height: SIDE, samples }));
    }
  }
  return files;
}

/** The peer's arrays must be those of the stream's first patch. */
async function checkPeer(world, mesh) {
  world.update(SEES_ALL);
  await world.idle();
  const ours = world.resident[0].mesh;
  const row = (values, side) => values.subarray(3 * (side + 1), 3 * (side + 64));
  const heightsOf = ({ positions }, side, by) =>
    row(positions, side)
      .filter((_, i) => i % 3 === 1)
      .map((y) => y + by);
  agree("heights", heightsOf(mesh, SIDE, world.info.base), heightsOf(ours, 65, 0), 1e-3);
  agree("normals", row(mesh.normals, SIDE), row(ours.normals, 65), 1e-3);
}

/**
 * The calls that a stream makes for each leaf of a world in turn: it checks and decodes the file, and samples and meshes its 16
 * patches, with their skirts, in the arrays of those before.
 */
async function leavesByCalls(store) {
  const tiles = await WorldTiles.open(store);
  const leaves = Array.from({ length: LEAVES }, (_, i) => ({ level: 0, x: i % 4, z: i >> 2 }));
  for (const leaf of leaves) await tiles.load(leaf);
  const files = leaves.map((leaf) => store.files.get(tileKey(leaf, tiles.summary(leaf).hash)));
  const [planner, meshes] = [new WorldPlanner(tiles.grid, 0), new Meshes(2 ** 30, false)];
  planner.allow([leaves[0]], Infinity, 0, 0, { areKept: false, showPaint: false });
  planner.look([{ x: 0, y: 0, z: 0, fov: 0, span: 1, errorShare: 1e-9 }]);
  const partOf = (tile, patch) => ({ tile, rect: planner.rectOf(patch.square, patch.tile) });
  const sample = (tile, patch) => {
    const part = partOf(tile, patch);
    runNow(planner.sampleJob(patch.square, part, Array(4), belowOf(tiles, part)));
  };
  let patches;
  for (let level = 0; level < 3; level++) {
    const { due } = runNow(planner.planJob([{ address: planner.tileOf(leaves[0]), isLoaded: true }]));
    patches = Array.from({ length: due.length }, (_, i) => due.at(i));
    for (const patch of patches) sample(tiles.get(leaves[0]), patch);
  }
  const retire = (mesh) => {
    if (!(mesh.triangles > 2 * 64 * 64))
      throw new Error("A patch has no mesh, or no skirts.", { cause: mesh });
    mesh.dropSource();
    meshes.retire(mesh);
  };
  return () => {
    for (const [i, file] of files.entries()) {
      hashOf(file);
      const { tile } = runNow(decodeTileJob(tiles.grid, leaves[i], file));
      for (const patch of patches) sample(tile, patch);
      runNow(planner.drawnJob());
      for (const patch of patches) {
        const samples = planner.windowOf(patch.square, meshes.spareWindow());
        const { window, surface } = patchRecipeOf(tiles, tiles.maps, partOf(tile, patch), samples);
        const task = meshes.task(window, surface, retire);
        task.settle(perform(task.name, task.args, task.module));
        meshes.reclaim();
      }
    }
  };
}

async function smallWorld(options) {
  const store = memoryStore();
  await writeWorld(recipeOf(1), store, { ...options, sea: null });
  return store;
}

/** The peer makes no trees and no sea. */
async function* meshRows() {
  const store = await smallWorld({ surface: DRESSING.surface });
  const world = await openWorld(store);
  const files = await pngTiles(world);
  const { height, surface } = world.info;
  const { painted, refilled } = tileLoops({ chunkSize: SIDE - 1, height: { max: height } }, surface.layers);
  const kept = painted(decode(files[0]).data);
  await checkPeer(world, kept);
  world.dispose();

  const leaves = files.slice(0, LEAVES);
  const all = await raceByCpu(
    {
      bare: await leavesByCalls(await smallWorld()),
      refilled: () => leaves.forEach((file) => refilled(decode(file).data)),
      painted: await leavesByCalls(store),
      wooded: await leavesByCalls(await smallWorld(DRESSING)),
      repainted: () => leaves.forEach((file) => painted(decode(file).data, kept)),
    },
    { rounds: 9, turnMilliseconds: 120 },
  );
  const times = mapValues(all, (time) => time / LEAVES);
  const row = (label, ours, theirs, targets) => ({
    label,
    cells: { Terrane: duration(ours), peer: duration(theirs) },
    ratio: theirs / ours,
    ...targets,
  });
  const targets = { must: atLeast(6), aim: atLeast(10) };
  yield row(
    "from a tile's bytes to meshes in reused arrays; fast-png and the tuned loop over ours",
    times.bare,
    times.refilled,
    targets,
  );
  yield row("the same, painted with three layers", times.painted, times.repainted);
  yield row("and with its trees, which the peer does not make", times.wooded, times.repainted);

  const firstView = async () => {
    const own = await openWorld(store);
    own.update(SEES_ALL);
    await own.idle();
    own.dispose();
  };
  const whole = await raceByCpu(
    { firstView, theirs: () => files.map((file) => painted(decode(file).data)) },
    LONG_TURNS,
  );
  const label =
    "a whole stream's first view in new arrays, with planning, checksums, skirts and mended borders";
  yield row(label, whole.firstView / files.length, whole.theirs / files.length);
}

async function* horizonRows(path) {
  const world = await openWorld(path);
  const [west, north, east, south] = world.info.bounds;
  let bytes;
  world.on("load", () => {
    const area = world.resident.reduce(
      (sum, { heightfield: { size, sizeZ = size } }) => sum + size * sizeZ,
      0,
    );
    if (area >= (east - west) * (south - north)) bytes ??= world.stats.fetchedBytes;
  });
  world.update({ x: 0, y: world.heightAt(0, 0) + 30, z: 0 });
  await world.idle();
  const { fetchedBytes, resident, triangles } = world.stats;
  yield {
    label: "KB fetched before the whole horizon is first drawn",
    cells: {
      Terrane: kilobytes(bytes),
      "at rest": `${kilobytes(fetchedBytes)}, ${resident} patches, ${triangles} triangles`,
    },
    ratio: bytes / 1000,
    must: atMost(1000),
    aim: atMost(300),
  };
  world.dispose();
}

/** All that typed arrays and WebAssembly really hold, by the engine's count and not the world's. */
function heldBytes() {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  collect();
  collect();
  return process.memoryUsage().arrayBuffers + memoryUsage().liveBytes;
}

async function* flightRows(path) {
  const [budget, steps] = [128 * 2 ** 20, Math.round((10_000 * KILOMETRES) / 16)];
  const before = heldBytes();
  const world = await openWorld(path, { maxResidentBytes: budget, store: memoryStore() });
  const editor = createEditor(world, { maxHistoryBytes: 2 ** 20 });
  const reach = 0.45 * 1024 * KILOMETRES;
  let [counted, held] = [0, 0];
  const start = performance.now();
  for (let step = 0; step < steps; step++) {
    const turn = (2 * Math.PI * step) / steps;
    const [x, z] = [reach * Math.sin(turn), reach * Math.sin(2 * turn)];
    world.update({ x, y: world.heightAt(x, z) + 40, z });
    await world.idle();
    if (step % 25 === 0) {
      editor.apply({ tool: "lower", x, z, radius: 12 });
      editor.end();
      editor.takePatch();
    }
    counted = Math.max(counted, world.stats.bytes);
    if (step % 250 === 125) held = Math.max(held, heldBytes() - before);
  }
  const each = duration((performance.now() - start) / steps);
  yield {
    label: `peak memory in a flight of ${steps} steps with unsaved edits, over its budget of 128 MiB`,
    cells: { Terrane: `${mebibytes(held)} held, ${mebibytes(counted)} counted`, "a step": each },
    ratio: Math.max(held, counted) / budget,
    must: atMost(1),
  };
  editor.dispose();
  world.dispose();
}

export async function* rows() {
  yield* meshRows();
  const path = await benchWorld();
  yield* horizonRows(path);
  yield* flightRows(path);
}
