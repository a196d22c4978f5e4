import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { loadHeightfield, memoryUsage, openTerrain, TerrainQuery } from "terrane";
import { near, rejectsCode } from "../support/assert.js";
import { dataPath, needsData } from "../support/data.js";
import { pngOfRows } from "../support/png-writer.js";
import { seeded } from "../support/random.js";
import { serveTiles } from "../support/tile-server.js";
import {
  hang,
  MEMORY_URL,
  memoryFetch,
  openSet,
  roughCode,
  settle,
  THREE_LAYERS,
  tileSet,
  until,
} from "../support/tile-sets.js";

async function stitch(set, options) {
  const notes = [];
  const field = await loadHeightfield(MEMORY_URL, {
    fetch: memoryFetch(set),
    onNote: (note) => notes.push(note),
    ...options,
  });
  return { field, notes };
}

const codesOf = ({ heights }) => Array.from(heights, (height) => Math.round(height * 65535));

test("2 x 1 tiles of 3 x 3 make exactly 5 x 3", async () => {
  const set = tileSet({
    gridSize: [2, 1],
    tileResolution: 3,
    origin: [7, -9],
    height: { min: -4, max: 6 },
    codeAt: (x, z) => 10 * z + x,
  });
  const { field, notes } = await stitch(set);
  assert.deepEqual(
    [{ ...field, heights: codesOf(field) }, notes],
    [
      {
        resolution: 5,
        resolutionZ: 3,
        size: 32,
        sizeZ: 16,
        base: -4,
        height: 10,
        chunkRes: 3,
        origin: [7, -9],
        heights: [0, 1, 2, 3, 4, 10, 11, 12, 13, 14, 20, 21, 22, 23, 24],
      },
      [],
    ],
  );
});

test("tiles that arrive in any order over HTTP give every code, weight and layer", async (context) => {
  const [random, weightsAt] = [seeded(2), (x, z) => [x, z, x + z, 3]];
  const set = tileSet({
    gridSize: [5, 4],
    layers: THREE_LAYERS,
    weightsAt,
    streaming: { maxConcurrentLoads: 5 },
  });
  const server = await serveTiles(context, set, (name, tries) =>
    name === "h_1_1.png" && !tries ? "drop" : { delay: random.integer(0, 15) },
  );
  const progress = [];
  const field = await loadHeightfield(server.url, {
    onProgress: (done, total) => progress.push(done / total),
  });
  const samples = Array.from({ length: 41 * 33 }, (_, i) => [i % 41, Math.floor(i / 41)]);
  assert.deepEqual(
    codesOf(field),
    samples.map((sample) => roughCode(...sample)),
  );
  assert.deepEqual(
    [...field.surface.weights],
    samples.flatMap((sample) => weightsAt(...sample)),
  );
  assert.deepEqual(
    field.surface.layers,
    THREE_LAYERS.map((layer) => ({ ...layer, tiling: 8 })),
  );
  assert.ok(server.most > 1 && server.most <= 5, `${server.most} at once`);
  assert.deepEqual([progress.length, progress.at(-1)], [20, 1]);
});

test("a stitched terrain answers as its stream does, and a missing tile is a hole in both", async (context) => {
  const set = tileSet({ origin: [5000, -300], files: { "h_1_1.png": null, "h_2_0.png": null } });
  const [{ field, notes }, { stream }, random] = [await stitch(set), await openSet(context, set), seeded(3)];
  await settle(stream, 5024, -276);
  const query = new TerrainQuery(field);
  context.after(() => query.dispose());
  for (let i = 0; i < 300; i++) {
    // Away from the corners of the holes, where one triangle lies wholly on neighbours' borders.
    const [x, z] = [5000 + 16 * random.integer(0, 2) + random.between(2, 14), -300 + random.between(-2, 50)];
    if (stream.heightAt(x, z) === null) assert.equal(query.heightAt(x, z), null);
    else near(query.heightAt(x, z), stream.heightAt(x, z), 1e-9);
  }
  assert.deepEqual(
    notes.map(({ code }) => code),
    ["tile_missing"],
  );
  assert.match(notes[0].message, /h_2_0\.png.*hole.*1 more/);
});

test("borders that differ are noted, and the later tile's is kept", async () => {
  const files = {
    "h_0_0.png": pngOfRows([
      [1, 2],
      [3, 4],
    ]),
    "h_1_0.png": pngOfRows([
      [2, 6],
      [9, 8],
    ]),
  };
  const { field, notes } = await stitch(
    tileSet({ gridSize: [2, 1], tileResolution: 2, height: { min: 0, max: 65535 }, files }),
  );
  assert.deepEqual([codesOf(field), notes[0].code], [[1, 2, 6, 3, 9, 8], "borders_differ"]);
  assert.match(notes[0].message, /\(1, 0\).* 5 m/);
});

test("a region of a vast grid is stitched in its place, and the whole is refused before any request", async () => {
  const set = tileSet({ gridSize: [2 ** 40, 2 ** 40], origin: [1, 2] });
  const fetch = memoryFetch(set);
  await rejectsCode(loadHeightfield(MEMORY_URL, { fetch }), "limit_exceeded", /region/);
  assert.deepEqual(fetch.asked, []);
  const { field } = await stitch(set, { region: { x0: 2 ** 35, z0: 3, x1: 2 ** 35 + 1, z1: 3 } });
  assert.deepEqual(
    [field.origin, field.resolution, codesOf(field)[16]],
    [[1 + 2 ** 39, 50], 17, roughCode(2 ** 38 + 16, 24)],
  );
  await rejectsCode(stitch(set, { region: { x0: 1, z0: 0, x1: 0, z1: 0 } }), "out_of_range");
  await rejectsCode(stitch(set, { region: { x0: 0.5, z0: 0, x1: 1, z1: 0 } }), "invalid_argument");
});

test("a damaged tile or splat tile is an error that names it, and so are no tiles at all", async () => {
  const before = memoryUsage().liveBytes;
  await rejectsCode(stitch(tileSet({ files: { "h_2_1.png": "<html>" } })), "unknown_format", /h_2_1\.png/);
  const splats = { layers: THREE_LAYERS, weightsAt: () => [1, 1, 1, 1] };
  await rejectsCode(
    stitch(tileSet({ ...splats, files: { "s_0_1.png": "" } })),
    "unknown_format",
    /s_0_1\.png/,
  );
  assert.equal(
    (await stitch(tileSet({ ...splats, files: { "s_0_1.png": null } }))).notes[0].code,
    "splat_missing",
  );
  await rejectsCode(
    stitch(tileSet({ tiles: { heightUrl: "elsewhere/{x}/{z}.png" } })),
    "not_found",
    /None of the terrain's 9 tiles/,
  );
  assert.equal(memoryUsage().liveBytes, before);
});

test("with skipDamaged, a damaged tile is what a missing one is, with a note that names it", async () => {
  const [damaged, missing] = await Promise.all(
    ["<html>", null].map((file) => stitch(tileSet({ files: { "h_2_1.png": file } }), { skipDamaged: true })),
  );
  assert.deepEqual(damaged.field, missing.field);
  assert.deepEqual(
    [damaged, missing].map(({ notes }) => notes.map(({ code }) => code)),
    [["tile_damaged"], ["tile_missing"]],
  );
  assert.match(damaged.notes[0].file, /h_2_1\.png$/);
});

test("aborting ends its requests", async () => {
  const [controller, fetch] = [new AbortController(), memoryFetch(tileSet(), (_, signal) => hang(signal))];
  const pending = loadHeightfield(MEMORY_URL, { fetch, signal: controller.signal });
  await until(() => fetch.inFlight === 4);
  controller.abort();
  await rejectsCode(pending, "aborted");
  await until(() => fetch.inFlight === 0);
  assert.equal(fetch.asked.length, 4);
});

test("each real descriptor streams, given tiles", needsData, async (context) => {
  const names = readdirSync(dataPath("descriptors"));
  assert.equal(names.length, 15);
  for (const name of names) {
    const local = await openTerrain(dataPath(`descriptors/${name}`));
    const { origin, chunkSize, height, tiles } = local.descriptor;
    local.dispose();
    const set = {
      file: (asked) =>
        asked === "terrain.json"
          ? JSON.stringify({ ...local.descriptor, tiles: { ...tiles, heightUrl: "h.png" } })
          : pngOfRows([
              [0, 0],
              [0, 0],
            ]),
    };
    const { stream } = await openSet(context, set);
    const [x, z] = origin.map((edge) => edge + chunkSize / 2);
    await settle(stream, x, z);
    assert.deepEqual([stream.failed, stream.heightAt(x, z)], [[], height.min], name);
    stream.dispose();
  }
});
