/** The validator on worlds: each fault is planted, and must be told once, where it is. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { findTerrain, memoryStore, writeWorld } from "terrane";
import { validate } from "terrane/validate";
import { blankTile } from "../../dist/glue/world/maps.js";
import { WorldTiles } from "../../dist/lib/world/tiles.js";
import { temporaryFolder } from "../support/command.js";
import { dropped, forged, keyOf, worldOnDisk } from "../support/forged-worlds.js";
import { island, storeOf } from "../support/island.js";
import { copyOf, setHeight } from "../support/world-files.js";
import { LFS_POINTER } from "../support/worlds.js";

// 4 x 3 leaves, 2 x 2 parents and a root.
const asset = island({ columns: 231, rows: 181, trees: 200 });
const store = await storeOf(asset);
const SIDE = 65;
// The island has these as an asset too.
const QUIET = { ignore: ["layer_never_paints", "water_in_air"] };

const check = async (files, options) => validate(await findTerrain(dropped(files)), { ...QUIET, ...options });
const placesOf = ({ issues }) =>
  issues.map(({ code, level, tile }) => [code, level, ...(tile ?? [])].join(" "));
const without = (key) => new Map([...store.files].filter(([each]) => each !== key));

test("a sound world has no finding, and all of its tiles are read", async (context) => {
  const seen = [];
  const folder = worldOnDisk(context, store.files);
  await writeWorld(store, join(dirname(folder), "any.pmtiles"));
  const result = await validate(dirname(folder), {
    ...QUIET,
    overview: true,
    onTerrain: (each) => seen.push(each),
  });
  assert.deepEqual(result.issues, []);
  assert.deepEqual(
    seen.map(({ tiles, overview }) => [tiles, overview.origin]),
    Array(2).fill([17, asset.origin]),
  );
});

test("a world that has been edited and has grown every way is sound, and its gaps count only if that is asked", async () => {
  const edited = copyOf(store);
  const tiles = await WorldTiles.open(edited);
  await setHeight(tiles, 64, 64, 30000);
  for (const [x, z] of [
    [-2, -2],
    [-3, 0],
    [7, 1],
  ]) {
    await tiles.load({ level: 0, x, z });
    tiles.put(blankTile(tiles.grid, { level: 0, x, z }));
  }
  await tiles.save();
  assert.equal((await check(edited.files)).counts.error, 0);
  const gaps = placesOf(await check(edited.files, { requireCoverage: true, maxRepeats: 99 }));
  assert.ok(gaps.includes("coverage_gap 0 -1 -1"), String(gaps));
});

test("a missing tile is named, and nothing else is blamed", async () => {
  assert.deepEqual(placesOf(await check(without(keyOf(store.files, [0, 2, 1])))), ["tile_missing 0 2 1"]);
  assert.deepEqual(placesOf(await check(without(keyOf(store.files, [1, 1, 0])))), ["tile_missing 1 1 0"]);
});

test("a tile with a changed bit, a short one, another's bytes and a pointer are each refused", async () => {
  const key = keyOf(store.files, [0, 1, 2]);
  const bytes = store.files.get(key);
  for (const [content, code] of [
    [bytes.with(200, bytes[200] ^ 1), "tile_corrupt"],
    [bytes.subarray(0, -1), "tile_corrupt"],
    [store.files.get(keyOf(store.files, [0, 0, 0])), "tile_corrupt"],
    [Buffer.from(LFS_POINTER), "lfs_pointer"],
  ])
    assert.deepEqual(placesOf(await check(new Map(store.files).set(key, content))), [`${code} 0 1 2`]);
});

test("a damaged manifest, shared file or archive is a finding", async (context) => {
  const shared = [...store.files.keys()].find((key) => key.startsWith("shared"));
  const manifest = store.files.get("manifest.bin");
  for (const [files, code] of [
    [without(shared), "world_invalid"],
    [new Map(store.files).set("manifest.bin", manifest.with(60, manifest[60] ^ 1)), "world_invalid"],
    [new Map(store.files).set("manifest.bin", Buffer.from(LFS_POINTER)), "lfs_pointer"],
    [without("manifest.bin"), "file_unreadable"],
  ])
    assert.deepEqual(placesOf(await validate(worldOnDisk(context, files))), [`${code} `]);
  const archive = join(temporaryFolder(context), "a.world.pmtiles");
  await writeWorld(store, archive);
  writeFileSync(archive, readFileSync(archive).subarray(0, -5000));
  assert.deepEqual(placesOf(await validate(archive)), ["world_invalid "]);
});

for (const [name, channels, word] of [
  ["heights", 1, "heights"],
  ["holes", 1, "holes"],
  ["colors", 3, "colours"],
  ["biome", 1, "biomes"],
  ["water", 1, "water"],
  ["weights", 4, "weights"],
]) {
  test(`a border sample whose ${word} differ is found at its place`, async () => {
    const at = (7 * SIDE + 64) * channels;
    const change = (tile) => {
      tile[name] ??=
        name === "water" ? new Float32Array(SIDE ** 2).fill(-1) : new Uint8Array(channels * SIDE ** 2);
      if (name === "heights") tile.heights[at] += 1 / 65535;
      else tile[name][at] = name === "water" ? 0 : tile[name][at] ^ 1;
    };
    const { issues } = await check(forged(store, [0, 1, 0], { change }), {
      ignore: [...QUIET.ignore, "instances_over_hole"],
    });
    assert.deepEqual(
      issues.map(({ code, tile, sample, position }) => [code, tile, sample, position]),
      [["border_mismatch", [2, 0], [0, 7], [-100 + 128, 40 + 7 * 1.25]]],
    );
    assert.match(
      issues[0].message,
      new RegExp(`from tile \\(1, 0\\) in the ${word} of 1 sample of its western`),
    );
  });
}

test("a border between rows of parents is compared too", async () => {
  const change = ({ heights }) => (heights[64 * SIDE + 9] += 1 / 65535);
  assert.deepEqual(placesOf(await check(forged(store, [0, 2, 1], { change }))), ["border_mismatch 0 2 2"]);
});

test("a parent that is stale in any part is found", async () => {
  for (const [word, change] of Object.entries({
    heights: ({ heights }) => (heights[10 * SIDE + 10] += 1 / 65535),
    colours: ({ colors }) => colors[3 * (10 * SIDE + 10)]++,
    instances: ({ layers }) => layers[0].attr[0]++,
  })) {
    const result = await check(forged(store, [0, 1, 1], { change, mends: false }));
    assert.deepEqual(placesOf(result), ["level_mismatch 1 0 0"]);
    assert.match(result.issues[0].message, new RegExp(`in its ${word},`));
  }
});

test("each false fact about a tile is found at that tile", async () => {
  for (const [word, entry] of Object.entries({
    heights: (own) => own.min++,
    errors: (own) => own.errors[1]--,
    holes: (own) => (own.hasHoles = !own.hasHoles),
    instances: (own) => own.instances++,
    samples: (own) => own.rect.x1--,
  })) {
    for (const address of [
      [0, 2, 1],
      [2, 0, 0],
    ]) {
      const result = await check(forged(store, address, { entry, mends: false }));
      assert.deepEqual(placesOf(result), [`summary_mismatch ${address.join(" ")}`], word);
      assert.match(result.issues[0].message, new RegExp(`gives the ${word} of`));
    }
  }
});

test("stray files are named, and other files beside the manifest are left alone", async (context) => {
  const strays = [
    "shared_0123456789abcdef.bin",
    "tiles/0_0/0_1_1_0123456789abcdef.bin",
    "tiles/0_0/copy.bin",
  ];
  const files = new Map([
    ...store.files,
    ...[...strays, "README.md", "tiles/.DS_Store"].map((key) => [key, "x"]),
  ]);
  const { valid, issues } = await validate(worldOnDisk(context, files), QUIET);
  assert.ok(valid);
  assert.deepEqual(
    issues.map(({ code, file }) => [code, file.replace(/.*island\.world\//, "")]),
    strays.map((key) => ["stray_tile", key]),
  );
});

test("the rules for heights and instances run on each leaf", async () => {
  const spiked = await check(
    forged(store, [0, 3, 2], { change: ({ heights }) => (heights[21 * SIDE + 11] += 2) }),
  );
  assert.deepEqual(
    spiked.issues.map(({ code, position }) => [code, position]),
    [["spike", [-100 + 192 + 11, 40 + (128 + 21) * 1.25]]],
  );
  const lifted = forged(store, [0, 2, 1], { change: ({ layers }) => (layers[0].pos[1] += 20000) });
  assert.deepEqual(placesOf(await check(lifted)), ["instances_off_ground 0 2 1"]);
  const high = await check(store.files, { expectRange: [-4, 60] });
  assert.ok(high.issues.length > 0 && high.issues.every(({ code }) => code === "unexpected_heights"));
});

test("a leaf that differs from the source is found", async () => {
  assert.deepEqual((await check(store.files, { against: asset })).issues, []);
  const heights = asset.heights.with(150 * 231 + 200, 0.5);
  const { issues } = await check(store.files, { against: { ...asset, heights } });
  assert.deepEqual(
    issues.map(({ code, tile, sample }) => [code, tile, sample]),
    [["source_mismatch", [3, 2], [8, 22]]],
  );
});

test("a folder that holds only edits is named as one", async (context) => {
  const edits = memoryStore();
  const base = await findTerrain(dropped(store.files));
  const tiles = await WorldTiles.open(base.url, { fetch: base.fetch, store: edits });
  await setHeight(tiles, 5, 5, 100);
  await tiles.save();
  const { issues } = await validate(worldOnDisk(context, edits.files));
  assert.equal(issues.length, 1);
  assert.match(issues[0].message, /only the edits of another world/);
});
