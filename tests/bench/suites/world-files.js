import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeManifest, decodeTileJob, runNow } from "../../../dist/glue/world/files.js";
import { addressIn } from "../../../dist/lib/open/world/keys.js";
import { WorldTiles } from "../../../dist/lib/world/tiles.js";
import { seeded } from "../../support/random.js";
import { splitSections } from "../../support/terrane-container.js";
import { TILE_SIGNATURE } from "../../support/world-reader.js";
import { cached } from "../harness/cache.js";
import { median } from "../harness/measure.js";
import { atMost, duration, mebibytes } from "../harness/report.js";
import { benchWorld, benchWorldCopy, KILOMETRES, writeBenchWorld } from "../harness/world.js";
import { writePng, writerVersion } from "../peers/png-writer.js";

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
  return { manifest, trees: roots[3].instances, tiles, leaves, unpack };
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

/** Raises 33 x 33 samples and the trees of their leaf's first rows, somewhere in the middle square kilometre, and saves. */
async function saver(kilometres) {
  const [folder, remove] = await benchWorldCopy(kilometres);
  const [tiles, random, first] = [await WorldTiles.open(folder), seeded(1), 512 * (kilometres - 1)];
  const spent = { clock: [], CPU: [] };
  async function save() {
    const [x0, z0] = [0, 1].map(() => first + 256 * random.integer(0, 3) + random.integer(1, 222));
    const leaf = await tiles.load({ level: 0, x: x0 >> 8, z: z0 >> 8 });
    const rect = { x0: x0 & 255, z0: z0 & 255, x1: (x0 & 255) + 32, z1: (z0 & 255) + 32 };
    for (let z = rect.z0; z <= rect.z1; z++)
      for (let i = 257 * z + rect.x0; i <= 257 * z + rect.x1; i++)
        leaf.heights[i] = Math.round(leaf.heights[i] * 65535 + 9) / 65535;
    for (const { pos } of leaf.layers) for (let i = 1; i < Math.min(pos.length, 15); i += 3) pos[i] += 9;
    const [start, used] = [performance.now(), process.cpuUsage()];
    tiles.change(leaf, { rect, maps: ["heights"] });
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

async function writeRow() {
  const { maxRSS, cpu } = await writeBenchWorld();
  return {
    label: "generating and writing it with one worker: peak MiB",
    cells: { Terrane: `${duration(cpu)} of CPU` },
    ratio: maxRSS / 1024,
    must: atMost(512),
    aim: atMost(256),
  };
}

export async function* rows() {
  yield await writeRow();
  const files = filesOf(await benchWorld());
  yield* sizeRows(files);
  yield* saveRows();
}
