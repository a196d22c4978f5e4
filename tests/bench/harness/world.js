/** The generated worlds of the benchmarks: a metre between samples, and about 4,000 trees a square kilometre. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { cacheDir } from "../../../wasm-bindings/toolchain/paths.js";
import { progress } from "../../../wasm-bindings/toolchain/shell.js";
import { memoryStore, writeWorld } from "../../support/terrane.js";

/** The side of the large world. TERRANE_BENCH_SHARE=0.0625 makes it 4 km. */
export const KILOMETRES = Math.max(
  1,
  Math.round(16 * Math.sqrt(Number(process.env.TERRANE_BENCH_SHARE ?? 1))),
);

const TREE = {
  positions: Float32Array.of(0, 12, 0, 3, 0, 0, -1.5, 0, -2.6, -1.5, 0, 2.6),
  normals: Float32Array.of(0, 1, 0, 1, 0, 0, -0.5, 0, -0.866, -0.5, 0, 0.866),
  indices: Uint16Array.of(0, 1, 2, 0, 2, 3, 0, 3, 1),
};

/** All sizes are the same landscape, centred on (0, 0). */
export const recipeOf = (kilometres) => ({
  seed: 1,
  resolution: 1024 * kilometres + 1,
  size: 1024 * kilometres,
  island: 0,
  featureSize: 3400,
  height: 1600,
  octaves: 9,
});

export const DRESSING = {
  surface: {
    layers: [
      { name: "grass" },
      { name: "rock", auto: { slopeMin: 0.3 } },
      { name: "snow", auto: { heightMin: 700 } },
    ],
  },
  scatter: [
    { name: "trees", proto: TREE, spacing: 14, collider: { kind: "cylinder", radius: 0.3, height: 10 } },
  ],
};

/** A world is written once for each state of the format. */
async function cachedPath(kilometres) {
  const sample = memoryStore();
  await writeWorld({ ...recipeOf(1), resolution: 513 }, sample, { ...DRESSING, tileCells: 64 });
  const version = createHash("sha256").update(sample.files.get("manifest.bin")).digest("hex").slice(0, 16);
  return join(cacheDir, "bench-worlds", `${version}-${kilometres}km.world`);
}

/**
 * Writes a world in a process of its own, and gives that process's peak KiB and its milliseconds. The folder is new, since a
 * writer passes over files that are there already.
 */
export async function writeBenchWorld(kilometres = KILOMETRES) {
  const path = await cachedPath(kilometres);
  mkdirSync(dirname(path), { recursive: true });
  const folder = mkdtempSync(`${path}-`);
  const program = `
    import { writeWorld } from ${JSON.stringify(import.meta.resolve("../../support/terrane.js"))};
    import { DRESSING, recipeOf } from ${JSON.stringify(import.meta.url)};
    await writeWorld(recipeOf(${kilometres}), ${JSON.stringify(folder)}, { ...DRESSING, workers: 1 });
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    console.log(JSON.stringify({ maxRSS, cpu: (userCPUTime + systemCPUTime) / 1000 }));`;
  progress(`Making a world of ${kilometres} km`);
  try {
    const report = execFileSync(process.execPath, ["--input-type=module", "-e", program]);
    if (!existsSync(path)) renameSync(folder, path);
    return JSON.parse(report);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The folder of a world, which must not be changed. */
export async function benchWorld(kilometres = KILOMETRES) {
  const path = await cachedPath(kilometres);
  if (!existsSync(path)) await writeBenchWorld(kilometres);
  return path;
}

/** A copy that may be saved to, and a function that removes it. */
export async function benchWorldCopy(kilometres = KILOMETRES) {
  const folder = mkdtempSync(join(tmpdir(), "terrane-bench-"));
  cpSync(await benchWorld(kilometres), folder, { recursive: true });
  return [folder, () => rmSync(folder, { recursive: true })];
}
