/** globe.c does the same. It calls the jobs themselves, since placing a terrain takes the engine's own logarithms. */
const CELLS = 32;

/** Ridges in steps of 1/8 m, by a sample's place on the whole globe. */
const metresAt = (x, z) => (Math.abs(((7 * x + 3 * z) % 90) - 45) * 160 + ((x * z) % 97)) / 8 - 300;

/** The first has no ground. */
function piecesOf({ x, y }) {
  const firsts = [0, 3, CELLS, CELLS + 3];
  return Array.from({ length: 9 }, (_, i) => {
    const [left, right, top, bottom] = [i % 3, Math.floor(i / 3)].flatMap((k) => firsts.slice(k, k + 2));
    const width = right - left;
    const sample = (_, k) =>
      metresAt(x * CELLS + left + (k % width), y * CELLS + top + Math.floor(k / width));
    return i === 0 ? undefined : Float32Array.from({ length: width * (bottom - top) }, sample);
  });
}

export async function* results({ library }) {
  const { globeLeafJob, globeParentJob } = await import(new URL("glue/codecs/globe.js", library));
  const { finish, perform } = await import(new URL("glue/runtime/call.js", library));
  const run = (job) => finish(job, perform(job.name, job.args, job.module));
  const settings = { cells: CELLS, fill: 0, heightOffset: 47.5, wantsFile: true, wantsPart: true };
  for (const [name, tile, maxError] of [
    ["alps", { z: 11, x: 2177, y: 486 }, 4],
    ["pole", { z: 1, x: 3, y: 0 }, 900],
  ]) {
    const { file, part } = run(globeLeafJob(piecesOf(tile), { ...settings, tile, maxError }, false));
    yield [`${name}-leaf`, file];
    const above = {
      ...settings,
      tile: { z: tile.z - 1, x: tile.x >> 1, y: tile.y >> 1 },
      maxError: 2 * maxError,
    };
    yield [`${name}-parent`, run(globeParentJob([undefined, part, undefined, undefined], above)).file];
  }
}
