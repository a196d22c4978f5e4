/** docs/reference/world-format.md is enough to read what the library writes, and what it promises of parents holds. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStore, openWorld } from "terrane";
import { rejectsCode } from "../support/assert.js";
import { codeOfHeight, fieldOfCodes, RELIEFS } from "../support/codes.js";
import { makeField } from "../support/fields.js";
import { seeded } from "../support/random.js";
import { joinSections, splitSections } from "../support/terrane-container.js";
import { copyOf, storedAsset, worldInMemory } from "../support/world-files.js";
import { MANIFEST_SIGNATURE, readWorld, TILE_SIGNATURE, tileKey, xxh64 } from "../support/world-reader.js";

const SIDE = 65;

/** Calls `visit` with each sample's index in the tile, and its index in a grid that starts at (0, 0), or -1 beyond that. */
function forEachSample({ level, x, z }, [columns, rows], visit) {
  for (let i = 0; i < SIDE ** 2; i++) {
    const [across, down] = [(64 * x + (i % SIDE)) << level, (64 * z + Math.floor(i / SIDE)) << level];
    visit(i, across < columns && down < rows ? down * columns + across : -1);
  }
}

test("a plain reader finds every map of an asset on every level, and the store has no other files", async () => {
  const [asset, met] = [storedAsset(300, 70), new Set()];
  const { files } = await worldInMemory(asset);
  const world = readWorld(files, met);
  assert.deepEqual(world.keys.sort(), [...files.keys()].sort());
  assert.deepEqual(
    [world.size, world.origin, world.geo, world.base, world.layerIds],
    [[asset.size, asset.sizeZ], asset.origin, asset.geo, asset.base, [0, 1, 2]],
  );
  assert.deepEqual([world.common.biomeNames, world.common.soil], [asset.biomeNames, asset.soil]);
  const { heights, holes, colors, biome, water, surface } = asset;
  for (const tile of world.tiles) {
    const [found, expected] = [[], []];
    forEachSample(tile, [300, 70], (i, at) => {
      found.push(tile.holes[i]);
      expected.push(at < 0 ? 1 + Math.sign(tile.level) : holes[at]);
      if (at < 0) return;
      found.push(
        tile.heights[i],
        tile.biome[i],
        tile.water[i],
        ...tile.colors.slice(3 * i, 3 * i + 3),
        ...tile.weights.slice(4 * i, 4 * i + 4),
      );
      expected.push(codeOfHeight(heights[at]), biome[at], water[at] < 0 ? null : codeOfHeight(water[at]));
      expected.push(...colors.subarray(3 * at, 3 * at + 3), ...surface.weights.subarray(4 * at, 4 * at + 4));
    });
    assert.deepEqual(found, expected);
  }
  for (const way of ["1 bands", "4 bands", "16 bands"]) assert.ok(met.has(way), way);
});

test("a plain reader finds heights that span more than 16 bits, or only every so many codes", async () => {
  const met = new Set();
  for (const codeOf of [(x, z) => 40_000 * x - 9 * z * z - 2e6, (x, z) => 257 * ((x * z) % 200)]) {
    const [tile] = readWorld(
      (await worldInMemory(makeField(SIDE, SIDE, (x, z) => codeOf(x, z) / 65535))).files,
      met,
    ).tiles;
    assert.deepEqual(
      tile.heights,
      Array.from({ length: SIDE ** 2 }, (_, i) => codeOf(i % SIDE, Math.floor(i / SIDE))),
    );
  }
  assert.ok(met.has("2 planes") && met.has("stride"));
});

test("leaves have each instance once, and a parent has those of lowest rank of each child, by its area", async () => {
  const asset = storedAsset(200, 129, 5000);
  const world = readWorld((await worldInMemory(asset)).files);
  const pinesOf = ({ instances }) => instances.filter(({ id }) => id === 0);
  const pines = world.tiles
    .filter(({ level }) => level === 0)
    .flatMap(pinesOf)
    .sort((a, b) => a.order - b.order);
  const [k, kz] = world.fineness;
  assert.deepEqual(
    pines.flatMap(({ x, y, z }) => [x / k, y, z / kz]),
    [...asset.layers[0].pos],
  );
  assert.deepEqual(
    pines.flatMap(({ attr }) => attr),
    [...asset.layers[0].attr],
  );
  assert.equal(world.roots[0].instances, 5002);
  const mix = (bits) => {
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  };
  const rankOf = ({ x, z }) => mix(BigInt.asUintN(64, mix(BigInt(x)) + BigInt(z)));
  for (const parent of world.tiles) {
    for (const entry of parent.children) {
      const [x0, z0, x1, z1] = entry.rect;
      const ranked = pinesOf(world.tiles.find((tile) => tile.entry === entry)).map((pine) => [
        rankOf(pine),
        pine.order,
      ]);
      const lowest = ranked
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .slice(0, Math.ceil((512 * (x1 - x0) * (z1 - z0)) / (64 << entry.level) ** 2))
        .map(([, order]) => order);
      const kept = pinesOf(parent).filter(({ quarter }) => quarter === (entry.x % 2) + 2 * (entry.z % 2));
      assert.deepEqual(
        kept.map(({ order }) => order),
        lowest.sort((a, b) => a - b),
      );
    }
  }
});

test("an entry has the true bounds of its leaves, and the true error of its triangles or a bound on it", async () => {
  for (const [columns, rows] of [
    [257, 257],
    [4225, 129],
  ]) {
    const field = fieldOfCodes(columns, rows, RELIEFS.hills(seeded(1)));
    const codes = Int32Array.from(field.heights, codeOfHeight);
    const store = await worldInMemory(field);
    const [lastX, lastZ] = [columns, rows].map((side) => side - 1);
    /** Of the triangles of a level, over a rect of samples. */
    const errorOf = (level, [x0, z0, x1, z1]) => {
      const step = 2 ** level;
      let error = 0;
      for (let z = z0; z <= z1; z++) {
        for (let x = x0; x <= x1; x++) {
          const [left, top] = [
            Math.min(x - (x % step), lastX - step),
            Math.min(z - (z % step), lastZ - step),
          ];
          const [u, v, at] = [(x - left) / step, (z - top) / step, top * columns + left];
          const [a, b] = [codes[at], codes[at + step]];
          const [d, e] = [codes[at + step * columns], codes[at + step * columns + step]];
          const drawn =
            u + v <= 1 ? a + (b - a) * u + (d - a) * v : e + (d - e) * (1 - u) + (b - e) * (1 - v);
          error = Math.max(error, Math.abs(codes[z * columns + x] - drawn));
        }
      }
      return error;
    };
    const expectError = (stated, level, rect) => {
      const error = errorOf(level, rect);
      const isRight = stated >= error - 0.01 && (level > 6 || stated <= error + 1.01);
      assert.ok(isRight, `${stated} for ${error} on level ${level}`);
    };
    for (const { entry } of readWorld(store.files).tiles) {
      const { level, rect, bounds, errors, quarterErrors } = entry;
      const [x0, z0, x1, z1] = rect;
      let [min, max] = [Infinity, -Infinity];
      for (let z = z0; z <= z1; z++)
        for (const code of codes.subarray(z * columns + x0, z * columns + x1 + 1))
          [min, max] = [Math.min(min, code), Math.max(max, code)];
      assert.deepEqual(bounds, [min, max]);
      expectError(errors[0], level, rect);
      assert.equal(errors[1], Math.max(...quarterErrors));
      const half = 32 * 2 ** level;
      for (const [i, stated] of level < 7 ? quarterErrors.entries() : []) {
        const [x, z] = [x0 + (i % 2) * half, z0 + (i >> 1) * half];
        if (x < x1 && z < z1)
          expectError(stated, level + 1, [x, z, Math.min(x + half, x1), Math.min(z + half, z1)]);
      }
    }
  }
});

/** The world of one leaf after `change` has had its way with that leaf's sections, with fresh checksums and hashes. */
function withLeaf(store, change) {
  const [entry] = readWorld(store.files).roots;
  const sections = splitSections(store.files.get(tileKey(entry)), TILE_SIGNATURE);
  const file = joinSections(sections, { ...change(sections), signature: TILE_SIGNATURE });
  const manifest = splitSections(store.files.get("manifest.bin"), MANIFEST_SIGNATURE);
  manifest[1].payload.writeBigUInt64LE(BigInt(`0x${xxh64(file)}`), 8);
  const files = new Map(store.files).set(tileKey({ ...entry, hash: xxh64(file) }), file);
  return memoryStore(files.set("manifest.bin", joinSections(manifest, { signature: MANIFEST_SIGNATURE })));
}

test("an unknown section is passed over if it is optional, and a later version, section or codec is refused", async () => {
  const store = await worldInMemory(storedAsset(9, 9));
  const adding = (flags) => (sections) =>
    void sections.push({ tag: "FLOW", codec: "none", flags, payload: Buffer.of(1) });
  const world = await openWorld(withLeaf(store, adding(0)));
  assert.deepEqual(await world.read(), storedAsset(9, 9));
  world.dispose();
  for (const change of [adding(1), () => ({ version: 2 }), (sections) => void (sections[1].codec = "next")])
    await rejectsCode(openWorld(withLeaf(store, change)), "world_unsupported", /Update Terrane/);
});

test("a file that is missing, cut short or changed in any byte is named as damaged", async () => {
  const [store, random] = [await worldInMemory(storedAsset(9, 9)), seeded(1)];
  for (const [key, file] of store.files) {
    const flipped = (at) => file.with(at, file[at] ^ 4);
    const versions = [
      file.subarray(0, -1),
      ...Array.from({ length: 20 }, () => flipped(random.integer(12, file.length - 1))),
    ];
    for (const bytes of key === "manifest.bin" ? versions : [undefined, ...versions]) {
      const damaged = copyOf(store);
      damaged.files.set(key, bytes);
      await rejectsCode(openWorld(damaged), "world_corrupt", new RegExp(`^${key}: `));
    }
  }
  await rejectsCode(openWorld(memoryStore()), "not_found", /manifest\.bin/);
  await rejectsCode(
    openWorld(withLeaf(store, (sections) => void sections[1].payload.writeInt32LE(2 ** 23, 8))),
    "world_corrupt",
    /off the lattice/,
  );
});
