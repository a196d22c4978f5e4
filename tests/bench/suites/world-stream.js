import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { decode } from "fast-png";
import { meshTileJob } from "../../../dist/glue/grid/tiles.js";
import { finish, perform } from "../../../dist/glue/runtime/call.js";
import { decodeTileJob } from "../../../dist/glue/world/files.js";
import { WorldPlanner } from "../../../dist/glue/world/planner.js";
import { tileKey } from "../../../dist/lib/open/world/keys.js";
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

/** Only the calls that a stream makes for a leaf: it decodes it, and samples and meshes its 16 patches. */
async function leafByCalls(store, surface) {
  const tiles = await WorldTiles.open(store);
  const [{ grid }, leaf] = [tiles, { level: 0, x: 0, z: 0 }];
  await tiles.load(leaf);
  const file = store.files.get(tileKey(leaf, tiles.summary(leaf).hash));
  tiles.dispose();
  const planner = new WorldPlanner(grid, 0);
  planner.allow([leaf], Infinity, 0, 0);
  planner.look([{ x: 0, y: 0, z: 0, fov: 0, span: 1, errorShare: 1e-9 }]);
  const sample = (tile, { square, tile: address }) => {
    const below = { quarters: square.z < 2 ? 15 : 0, error: 0, low: -1e9, high: 1e9 };
    runNow(planner.sampleJob(square, { tile, rect: planner.rectOf(square, address) }, Array(4), below));
  };
  const plan = () => runNow(planner.planJob([{ address: planner.tileOf(leaf), isLoaded: true }])).due;
  const decoded = () => runNow(decodeTileJob(grid, leaf, file)).tile;
  let patches;
  for (let level = 0; level < 3; level++) {
    const due = plan();
    patches = Array.from({ length: due.length }, (_, i) => due.at(i));
    for (const patch of patches) sample(decoded(), patch);
  }
  let [heights, mesh] = [null];
  return () => {
    const tile = decoded();
    for (const patch of patches) {
      sample(tile, patch);
      const { window } = planner.windowOf(patch.square, heights);
      const { uvs, indices, ...into } = mesh ?? {};
      [heights, mesh] = [
        window.heights,
        runNow(meshTileJob(window, surface, into, mesh && { uvs, indices })),
      ];
    }
  };
}

/** Without trees and sea, which the peer does not make. */
async function* meshRows() {
  const store = memoryStore();
  await writeWorld(recipeOf(1), store, { surface: DRESSING.surface, sea: null });
  const world = await openWorld(store);
  const files = await pngTiles(world);
  const { height, surface } = world.info;
  const { painted, reusing } = tileLoops({ chunkSize: SIDE - 1, height: { max: height } }, surface.layers);
  const kept = painted(decode(files[0]).data);
  await checkPeer(world, kept);
  world.dispose();

  const times = await raceByCpu(
    {
      bare: await leafByCalls(store),
      reusing: () => reusing(decode(files[0]).data),
      painted: await leafByCalls(store, surface),
      repainted: () => painted(decode(files[0]).data, kept),
    },
    { rounds: 9, turnMilliseconds: 120 },
  );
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
    times.reusing,
    targets,
  );
  yield row("the same, painted with three layers", times.painted, times.repainted);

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
