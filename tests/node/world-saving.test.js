/** Changing a world's tiles, evicting them, and saving them. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chunkWaterMesh, memoryStore, writeWorld } from "terrane";
import { blankTile } from "../../dist/glue/world/maps.js";
import { WorldTiles } from "../../dist/lib/world/tiles.js";
import { near, rejectsCode, throwsCode } from "../support/assert.js";
import { codeOfHeight, fieldOfCodes, RELIEFS } from "../support/codes.js";
import { temporaryFolder } from "../support/command.js";
import { randomProto } from "../support/layers.js";
import { seeded } from "../support/random.js";
import { rangeOf, serveAnswers } from "../support/servers.js";
import {
  copyOf,
  filesIn,
  setHeight,
  SMALL_TILES,
  spread,
  storedAsset,
  watched,
  worldInMemory,
} from "../support/world-files.js";

const FIELD = fieldOfCodes(300, 130, RELIEFS.hills(seeded(1)));
const BEFORE = await worldInMemory(FIELD);
const leafAt = (x, z) => ({ level: 0, x, z });

const read = async (location, options) => (await WorldTiles.open(location, options)).read();
const codeAt = async (location, x, z, options) =>
  codeOfHeight((await read(location, options)).heights[z * 300 + x]);

/** Five leaves, a new name and their ancestors. */
async function edited(location, options) {
  const tiles = await WorldTiles.open(location, options);
  await setHeight(tiles, 64, 64, 7);
  await setHeight(tiles, 290, 8, 8);
  tiles.setShared({ biomeNames: ["moor"] });
  return tiles;
}

const AFTER = copyOf(BEFORE);
await (await edited(AFTER)).save();

/** All but the manifest, whose id tells how the world began. */
const tilesIn = ({ files }) => new Map([...files].filter(([key]) => key.startsWith("tiles/")));

test("a save writes the changed leaf, those above it and the manifest, and the next writes nothing", async () => {
  const [store, written] = [copyOf(BEFORE), []];
  const tiles = await WorldTiles.open(
    watched(store, (method, key) => method === "write" && written.push(key)),
  );
  await setHeight(tiles, 200, 72, 9);
  assert.deepEqual(tiles.changed, [leafAt(3, 1)]);
  await tiles.save();
  await tiles.save();
  const names = written.map((key) => key.replace(/.*\/|_\w{16}\.bin/g, ""));
  assert.deepEqual(names, ["saving.bin", "0_3_1", "1_1_0", "2_0_0", "3_0_0", "manifest.bin"]);
  assert.deepEqual([tiles.changed, tiles.hasChanges, store.files.size], [[], false, BEFORE.files.size]);
});

test("random edits with evictions, saves and reloads give the tiles that the edited asset does", async () => {
  const [asset, random] = [storedAsset(270, 130, 4000), seeded(2)];
  const store = await worldInMemory(asset);
  const maps = { ...asset, weights: asset.surface.weights };
  const values = {
    heights: () => random.integer(0, 65535) / 65535,
    holes: () => random.integer(0, 1),
    colors: () => random.integer(0, 255),
    biome: () => 1,
    water: () => -1,
    weights: () => 9,
  };
  let tiles = await WorldTiles.open(store, { maxBytes: 0 });
  for (let step = 0; step < 60; step++) {
    const [name, x0, z0] = [
      random.pick(Object.keys(values)),
      random.pick([0, 60, 125, 190, 250]),
      random.integer(0, 110),
    ];
    const [rect, each] = [
      { x0, z0, x1: x0 + random.integer(0, 19), z1: z0 + random.integer(0, 19) },
      maps[name].length / asset.heights.length,
    ];
    const width = each * (rect.x1 - x0 + 1);
    const window = maps[name].constructor.from({ length: width * (rect.z1 - z0 + 1) }, values[name]);
    for (let z = z0; z <= rect.z1; z++)
      maps[name].set(window.subarray((z - z0) * width).subarray(0, width), each * (z * 270 + x0));
    const leaves = [-1, 0, 1, 2].flatMap((i) => [-1, 0, 1].map((j) => leafAt((x0 >> 6) + i, (z0 >> 6) + j)));
    const pins = leaves.map((leaf) => tiles.pin(leaf));
    await Promise.all(leaves.map((leaf) => tiles.load(leaf)));
    spread(tiles, rect, { [name]: window });
    tiles.queue(leafAt(random.integer(0, 3), random.integer(0, 1)), (leaf) => {
      const { order, attr } = leaf.layers.find(({ layer }) => layer === 0) ?? {};
      if (!order) return;
      const i = step % order.length;
      attr[8 * i] = asset.layers[0].attr[8 * order[i]] = step;
      tiles.change(leaf, { instances: true });
    });
    for (const unpin of pins) unpin();
    if (random() < 0.5) tiles.trim();
    if (random() < 0.15) await tiles.save();
    if (!tiles.hasChanges && random() < 0.5) tiles = await WorldTiles.open(store, { maxBytes: 0 });
  }
  assert.deepEqual(await tiles.read(), asset);
  assert.notDeepEqual(asset.layers[0].attr, storedAsset(270, 130, 4000).layers[0].attr);
  await tiles.save();
  assert.deepEqual(tilesIn(store), tilesIn(await worldInMemory(asset)));
  tiles.trim();
  assert.deepEqual([tiles.resident, tiles.unsavedBytes], [tiles.roots, 0]);
});

test("a change that is taken back, or a map that is blank again, leaves the bytes as they were", async () => {
  const store = copyOf(BEFORE);
  const tiles = await WorldTiles.open(store);
  const rect = { x0: 8, z0: 8, x1: 8, z1: 8 };
  for (const [code, grey] of [
    [1, 9],
    [codeOfHeight(FIELD.heights[8 * 300 + 8]), 128],
  ]) {
    await setHeight(tiles, 8, 8, code);
    spread(tiles, rect, { colors: new Uint8Array(3).fill(grey) });
    await tiles.save();
  }
  assert.deepEqual(store.files, BEFORE.files);
});

test("a world grows in any direction, in any order to the same bytes, and shrinks back to those that it had", async () => {
  const scatter = [{ name: "trees", proto: randomProto(seeded(1)), spacing: 2 }];
  const level = await worldInMemory(
    fieldOfCodes(129, 65, () => 0),
    { scatter },
  );
  const addresses = [leafAt(-1, 0), leafAt(2, 0), leafAt(0, 1), leafAt(-70, -3), leafAt(300, 2)];
  const stores = [];
  for (const order of [addresses, addresses.toReversed()]) {
    const store = copyOf(level);
    let tiles = await WorldTiles.open(store, { maxBytes: 0 });
    for (const address of order) {
      tiles.queue(address, () => tiles.put(blankTile(tiles.grid, address)));
      if (order === addresses) await tiles.save();
    }
    await setHeight(tiles, -64, 0, 500);
    await tiles.save();
    stores.push(copyOf(store));
    tiles = await WorldTiles.open(store, { maxBytes: 0 });
    assert.deepEqual(tiles.extent, { x0: -70 * 64, z0: -3 * 64, x1: 301 * 64, z1: 3 * 64 });
    const { heights, holes, origin } = await tiles.read({ rect: { x0: -65, z0: 0, x1: -64, z1: 1 } });
    assert.deepEqual([codeOfHeight(heights[1]), [...holes], origin], [500, [1, 0, 1, 0], [-129, -32]]);
    for (const address of addresses) tiles.queue(address, () => tiles.remove(address));
    await tiles.save();
    assert.deepEqual(store.files, level.files);
  }
  assert.deepEqual(stores[0].files, stores[1].files);
});

test("a coarse read has the border of a leaf whose neighbour is absent, under another parent", async () => {
  const tiles = await WorldTiles.open(await worldInMemory(fieldOfCodes(257, 129, () => 5)));
  for (const address of [leafAt(2, 0), leafAt(1, 1)]) tiles.queue(address, () => tiles.remove(address));
  const { holes } = await tiles.read({ level: 1 });
  assert.deepEqual(
    [16, 48].map((z) => [...holes.subarray(129 * z + 63, 129 * z + 66)].map(Boolean)),
    [
      [false, false, true],
      [true, false, false],
    ],
  );
});

test("water below the world's base is saved, meshed and read in its metres, even a whole range below", async () => {
  const store = await worldInMemory({ ...FIELD, base: 10, height: 100 }, { sea: -140 });
  const tiles = await WorldTiles.open(store);
  await tiles.load(leafAt(0, 0));
  const water = Float32Array.of(-1, -0.2, -1 + 2 ** -24, -1.2);
  spread(tiles, { x0: 0, z0: 0, x1: 3, z1: 0 }, { heights: new Float32Array(4).fill(-1.4), water });
  await tiles.save();
  const leaf = await (await WorldTiles.open(store)).load(leafAt(0, 0));
  assert.deepEqual(leaf.water.subarray(0, 4), water);
  const { positions } = chunkWaterMesh(
    { resolution: 65, size: 64, base: 10, height: 100, heights: leaf.heights, water: leaf.water },
    0,
    0,
  );
  const levels = new Set(positions.filter((_, i) => i % 3 === 1).map(Math.round));
  assert.deepEqual(levels, new Set([-10, -90, -110]));
  const { base, height, ...asset } = await read(store);
  assert.equal(asset.water[0], -1);
  near(
    [...asset.water.subarray(1, 4), asset.seaLevel].map((level) => base + level * height),
    [-10, -90, -110, -140],
    1e-3,
  );
});

test("ground that is not loaded is refused before anything is written", async () => {
  const tiles = await WorldTiles.open(BEFORE);
  await tiles.load(leafAt(0, 0));
  throwsCode(() => tiles.put(blankTile(tiles.grid, leafAt(1, 0))), "not_loaded");
  assert.equal(tiles.hasChanges, false);
});

/** Runs `save` on copies of the store that are cut off at each write and removal in turn, and calls `check` after each. */
async function cutAtEachWrite(save, check, start = BEFORE) {
  for (let allowed = 0, isCut = true; isCut; allowed++) {
    const state = { store: copyOf(start), left: allowed };
    isCut = false;
    const cut = watched(state.store, () => {
      if (state.left-- > 0) return;
      isCut = true;
      throw new Error("The power is off");
    });
    await save(cut, state).catch((error) => assert.equal(error.code, "io_error", error.stack));
    await check(state);
  }
}

const [OLD, NEW] = [await read(BEFORE), await read(AFTER)];

test("a save that is killed at any write leaves the world before or after, and the next save clears up", async () => {
  const outcomes = new Set();
  await cutAtEachWrite(
    async (store) => (await edited(store)).save(),
    async ({ store }) => {
      const tiles = await WorldTiles.open(store);
      const isAfter = tiles.shared.biomeNames.length > 0;
      outcomes.add(isAfter);
      assert.deepEqual(await tiles.read(), isAfter ? NEW : OLD);
      await tiles.save();
      assert.deepEqual(store.files, (isAfter ? AFTER : BEFORE).files);
    },
  );
  assert.equal(outcomes.size, 2);
});

test("so does a world that is being replaced", async () => {
  const field = fieldOfCodes(70, 9, (x) => x);
  const replaced = await worldInMemory(field);
  await cutAtEachWrite(
    (store) => writeWorld(field, store, SMALL_TILES),
    async ({ store }) => {
      const tiles = await WorldTiles.open(store);
      await tiles.save();
      assert.deepEqual(store.files, (tiles.grid.cells[0] === 69 ? replaced : BEFORE).files);
    },
  );
});

test("so does the first save to a store on top", async () => {
  await cutAtEachWrite(
    async (store) => (await edited(BEFORE, { store })).save(),
    async ({ store }) => {
      const asset = await read(BEFORE, { store });
      assert.deepEqual(asset, asset.biomeNames.length > 0 ? NEW : OLD);
    },
    memoryStore(),
  );
});

test("a save that fails at any write loses nothing, and can be tried again after more edits", async () => {
  const expected = copyOf(AFTER);
  const plain = await WorldTiles.open(expected);
  await setHeight(plain, 64, 64, 70);
  await plain.save();
  await cutAtEachWrite(
    async (store, state) => (state.tiles = await edited(store, { maxBytes: 0 })).save(),
    async (state) => {
      state.left = Infinity;
      state.tiles.trim();
      await setHeight(state.tiles, 64, 64, 70);
      await state.tiles.save();
      assert.deepEqual(state.store.files, expected.files);
    },
  );
});

test("a manifest that was written although its store said otherwise is not taken for another's", async () => {
  const store = copyOf(BEFORE);
  let lies = 1;
  const write = (key, bytes) => {
    store.write(key, bytes);
    if (key === "manifest.bin" && lies-- > 0) throw new Error("The answer was lost");
  };
  const tiles = await edited({ ...store, write, list: undefined });
  await rejectsCode(tiles.save(), "io_error", /The answer was lost/);
  await tiles.save();
  assert.deepEqual(store.files, AFTER.files);
});

test("edits that are made during a save are left whole for the next, even one that restores an evicted tile", async () => {
  const store = copyOf(BEFORE);
  let meanwhile = async () => {
    await setHeight(tiles, 290, 8, codeOfHeight(FIELD.heights[8 * 300 + 290]));
    await setHeight(tiles, 128, 64, 11);
    tiles.trim();
  };
  const during = watched(store, (_, key) => key === "manifest.bin" && meanwhile());
  const tiles = await edited(during, { maxBytes: 0 });
  await tiles.save();
  assert.deepEqual(store.files, AFTER.files);
  meanwhile = () => {};
  await tiles.save();
  const expected = FIELD.heights.with(64 * 300 + 64, 7 / 65535).with(64 * 300 + 128, 11 / 65535);
  assert.deepEqual(tilesIn(store), tilesIn(await worldInMemory({ ...FIELD, heights: expected })));
});

test("of two that save to one folder at once, one is refused, and can still save elsewhere", async (context) => {
  const folder = temporaryFolder(context);
  await writeWorld(BEFORE, folder);
  const both = [await WorldTiles.open(folder), await WorldTiles.open(`${folder}/`)];
  for (const [i, tiles] of both.entries()) await setHeight(tiles, 8, 8, i);
  const results = await Promise.allSettled(both.map((tiles) => tiles.save()));
  const loser = results.findIndex(({ status }) => status === "rejected");
  assert.deepEqual([results[loser].reason.code, await codeAt(folder, 8, 8)], ["world_changed", 1 - loser]);
  const elsewhere = memoryStore();
  await both[loser].save(elsewhere);
  assert.equal(await codeAt(elsewhere, 8, 8), loser);
});

test("a process that is killed while it saves to a folder blocks nobody, and its files are removed", async (context) => {
  const folder = temporaryFolder(context);
  await writeWorld(BEFORE, folder);
  const program = `
    import { WorldTiles } from "${import.meta.resolve("../../dist/lib/world/tiles.js")}";
    import { setHeight } from "${import.meta.resolve("../support/world-files.js")}";
    const tiles = await WorldTiles.open(${JSON.stringify(folder)});
    await setHeight(tiles, 64, 64, 1);
    await tiles.save(undefined, { onProgress: () => process.kill(process.pid, "SIGKILL") });`;
  assert.equal(spawnSync(process.execPath, ["--input-type=module", "-e", program]).signal, "SIGKILL");
  assert.ok(filesIn(folder).size > BEFORE.files.size + 2);
  assert.deepEqual(await read(folder), OLD);
  await (await edited(folder)).save();
  assert.deepEqual(filesIn(folder), AFTER.files);
});

test("a save to another place writes a copy, and later only what has changed", async () => {
  const [own, copy, written] = [copyOf(BEFORE), memoryStore(), []];
  const tiles = await WorldTiles.open(own);
  await tiles.save(copy);
  await setHeight(tiles, 200, 72, 9);
  await tiles.save(watched(copy, (method, key) => method === "write" && written.push(key)));
  assert.deepEqual([written.length, own.files, tiles.hasChanges], [4 + 2, BEFORE.files, true]);
  await tiles.save(own);
  assert.deepEqual([own.files, tiles.hasChanges], [copy.files, false]);
});

test("a world on a static host is read-only, and keeps its edits in a store on top until it is republished", async (context) => {
  let { files } = BEFORE;
  const { url } = await serveAnswers(context, ({ pathname, search }) => {
    const file = search === "?key=1" && files.get(pathname.replace("/a.world/", ""));
    return file ? [200, file] : [404];
  });
  const [location, store] = [`${url}/a.world?key=1`, memoryStore()];
  await rejectsCode((await edited(location)).save(), "read_only", /store/);
  await (await edited(location, { store })).save();
  assert.deepEqual(await read(location, { store }), NEW);
  assert.equal(tilesIn(store).size, 5 + 2 + 2 + 1);
  await rejectsCode(read(store), "world_corrupt", /only the edits/);
  await rejectsCode(
    read(location, { store: await worldInMemory(storedAsset(3, 3)) }),
    "invalid_argument",
    /another world/,
  );

  const [reader, kept] = [await WorldTiles.open(location), copyOf(store)];
  ({ files } = AFTER);
  await rejectsCode(reader.load(leafAt(0, 0)), "world_changed");
  await rejectsCode(read(location, { store }), "world_changed", /left as they are/);
  assert.deepEqual(store.files, kept.files);
});

test("an archive is read by ranges, and can be saved over by the world that has it open", async (context) => {
  const path = join(temporaryFolder(context), "a.world.pmtiles");
  await writeWorld(BEFORE, path);
  const bytes = readFileSync(path);
  const { url, asked } = await serveAnswers(context, (_, request) => rangeOf(bytes, request));
  assert.deepEqual(await read(`${url}/a.world.pmtiles`), OLD);
  assert.deepEqual(await read(`${url}/download`), OLD);
  assert.ok(asked.every(({ headers }) => headers.range));
  await rejectsCode(read(bytes.subarray(0, 20_000)), "world_corrupt", /ends before/);

  const tiles = await edited(path);
  await rejectsCode(tiles.save(), "read_only");
  await tiles.save(path);
  assert.deepEqual([await tiles.read(), await read(path)], [NEW, NEW]);
});
