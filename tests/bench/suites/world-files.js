import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decode } from "fast-png";
import { decodeManifest, decodeTileJob, hashOf, runNow } from "../../../dist/glue/world/files.js";
import { addressIn } from "../../../dist/lib/open/world/keys.js";
import { WorldTiles } from "../../../dist/lib/world/tiles.js";
import { seeded } from "../../support/random.js";
import { chunkMesh, sliceRect } from "../../support/terrane.js";
import { splitSections } from "../../support/terrane-container.js";
import { TILE_SIGNATURE } from "../../support/world-reader.js";
import { agree } from "../harness/agree.js";
import { cached } from "../harness/cache.js";
import { median, race } from "../harness/measure.js";
import { atLeast, atMost, duration, mebibytes } from "../harness/report.js";
import { LAYERS } from "../harness/tiles.js";
import { benchWorld, benchWorldCopy, KILOMETRES } from "../harness/world.js";
import { writePng, writerVersion } from "../peers/png-writer.js";
import { tileLoops } from "../peers/tile-loops.js";

export const title = `the files of a generated world of ${KILOMETRES} km at 1 m, with trees`;

function filesOf(folder) {
  const manifest = readFileSync(join(folder, "manifest.bin"));
  const tiles = readdirSync(folder, { recursive: true })
    .sort()
    .flatMap((key) => {
      const address = addressIn(key);
      return address ? { address, read: () => readFileSync(join(folder, key)) } : [];
    });
  const { grid, roots } = decodeManifest(manifest);
  const unpack = (address, bytes) => runNow(decodeTileJob(grid, address, bytes)).tile;
  const leaves = tiles.filter(({ address }) => address.level === 0);
  return { manifest, grid, trees: roots[3].instances, tiles, leaves, unpack };
}

const codesOf = (heights) => Uint16Array.from(heights, (height) => Math.round(height * 65535));

async function* sizeRows({ manifest, tiles, leaves, unpack, trees }) {
  const sizes = { leaves: 0, heights: 0, all: 0 };
  for (const { address, read } of tiles) {
    const file = read();
    const instances = splitSections(file, TILE_SIGNATURE).find(({ tag }) => tag === "INST");
    const heights = file.length - (instances?.payload.length ?? 0);
    sizes.all += file.length;
    sizes.heights += heights;
    if (address.level === 0) sizes.leaves += heights;
  }
  const pngBytes = await cached("world-png-sizes.json", [manifest, ...writerVersion], async () => {
    const totals = [0, 0];
    for (const { address, read } of tiles) {
      const samples = codesOf(unpack(address, read()).heights);
      totals[Math.min(address.level, 1)] += (await writePng({ width: 257, height: 257, samples })).length;
    }
    return JSON.stringify(totals);
  });
  const [ofLeaves, ofParents] = JSON.parse(pngBytes);
  const row = (label, ours, theirs, targets) => ({
    label,
    cells: { Terrane: mebibytes(ours), PNG: mebibytes(theirs) },
    ratio: ours / theirs,
    ...targets,
  });
  yield row(
    `heights of all levels, over ${leaves.length} PNG tiles at full detail`,
    sizes.heights,
    ofLeaves,
    { must: atMost(0.9), aim: atMost(0.75) },
  );
  yield row("over PNG tiles of all levels", sizes.heights, ofLeaves + ofParents);
  yield row("the leaves alone", sizes.leaves, ofLeaves);
  yield {
    label: `bytes a tree, for ${trees} of them with their samples on every level`,
    ratio: (sizes.all - sizes.heights) / trees,
  };
}

const QUARTERS = [0, 1, 2, 3].map((i) => [i % 2, i >> 1]);

/** The peer's loop is for 129² samples, so it gets each tile as four files. */
async function meshRow({ grid, leaves, unpack }) {
  const random = seeded(1);
  const some = await Promise.all(
    Array.from({ length: 16 }, async () => {
      const { address, read } = random.pick(leaves);
      const codes = codesOf(unpack(address, read()).heights);
      const quarter = ([x, z]) =>
        sliceRect(codes, 257, { x0: 128 * x, z0: 128 * z, x1: 128 * x + 128, z1: 128 * z + 128 });
      const pngs = await Promise.all(
        QUARTERS.map((at) => writePng({ width: 129, height: 129, samples: quarter(at) })),
      );
      return { address, file: read(), pngs };
    }),
  );
  const { reusing } = tileLoops({ chunkSize: 128, height: { max: grid.height } }, LAYERS);
  let into;
  const ours = ({ address, file }) => {
    hashOf(file);
    const field = { resolution: 257, size: 256, height: grid.height, heights: unpack(address, file).heights };
    for (const [x, z] of QUARTERS) into = chunkMesh(field, x, z, 129, 0, 0, null, { into });
    return into;
  };
  const theirs = ({ pngs }) => pngs.map((png) => reusing(decode(png).data)).at(-1);
  const heightsIn = ({ positions }) => positions.filter((_, i) => i % 3 === 1);
  for (const tile of some) agree("heights", heightsIn(theirs(tile)), heightsIn(ours(tile)), 1e-3);
  const times = await race(
    { ours: () => some.forEach(ours), theirs: () => some.forEach(theirs) },
    { rounds: 15 },
  );
  return {
    label: "a leaf's bytes, checked and with its trees, to a mesh: fast-png and the tuned loop over ours",
    cells: { Terrane: duration(times.ours / some.length), PNG: duration(times.theirs / some.length) },
    ratio: times.theirs / times.ours,
    must: atLeast(6),
    aim: atLeast(10),
  };
}

/** Raises 33 x 33 samples and the trees of their leaf's first rows, somewhere in the middle square kilometre, and saves. */
async function saver(kilometres) {
  const [folder, remove] = await benchWorldCopy(kilometres);
  const [tiles, random, first] = [await WorldTiles.open(folder), seeded(1), 512 * (kilometres - 1)];
  const spent = { clock: [], CPU: [] };
  async function save() {
    const [x0, z0] = [0, 1].map(() => first + 256 * random.integer(0, 3) + random.integer(1, 222));
    const leaf = await tiles.load({ level: 0, x: x0 >> 8, z: z0 >> 8 });
    const rect = { x0, z0, x1: x0 + 32, z1: z0 + 32 };
    const heights = tiles
      .gather(rect, ["heights"])
      .heights.map((height) => Math.round(height * 65535 + 9) / 65535);
    for (const { pos } of leaf.layers) for (let i = 1; i < Math.min(pos.length, 15); i += 3) pos[i] += 9;
    const [start, used] = [performance.now(), process.cpuUsage()];
    tiles.spread(rect, { heights });
    tiles.change(leaf, { instances: true });
    await tiles.save();
    const { user, system } = process.cpuUsage(used);
    spent.CPU.push((user + system) / 1000);
    spent.clock.push(performance.now() - start);
  }
  return { save, spent, remove };
}

async function* saveRows() {
  const worlds = [await saver(1), await saver(KILOMETRES)];
  for (let i = 0; i < 200; i++) for (const { save } of worlds) await save();
  for (const { remove } of worlds) remove();
  for (const kind of ["clock", "CPU"]) {
    const [small, large] = worlds.map(({ spent }) => median(spent[kind].slice(50)));
    yield {
      label: `saving one changed leaf to a folder, ${kind}, over the same on 1 km`,
      cells: { Terrane: duration(large), "1 km": duration(small) },
      ratio: large / small,
    };
  }
}

function writeRow() {
  const folder = mkdtempSync(join(tmpdir(), "terrane-bench-"));
  const program = `
    import { writeWorld } from ${JSON.stringify(import.meta.resolve("../../support/terrane.js"))};
    import { DRESSING, recipeOf } from ${JSON.stringify(import.meta.resolve("../harness/world.js"))};
    await writeWorld(recipeOf(${KILOMETRES}), ${JSON.stringify(folder)}, { ...DRESSING, workers: 1 });
    console.log(JSON.stringify({ ...process.resourceUsage(), clock: performance.now() }));`;
  const { stdout, stderr, status } = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
    encoding: "utf8",
  });
  rmSync(folder, { recursive: true });
  if (status !== 0) throw new Error(stderr);
  const { maxRSS, clock } = JSON.parse(stdout);
  return {
    label: "generating and writing it with one worker: peak MiB",
    cells: { Terrane: duration(clock) },
    ratio: maxRSS / 1024,
    must: atMost(512),
    aim: atMost(256),
  };
}

export async function* rows() {
  const files = filesOf(await benchWorld());
  yield* sizeRows(files);
  yield await meshRow(files);
  yield* saveRows();
  yield writeRow();
}
