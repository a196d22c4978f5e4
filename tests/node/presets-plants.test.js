import assert from "node:assert/strict";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  generateHeightfield,
  makeTerrainAsset,
  openWorld,
  packTerrain,
  TerrainQuery,
  unpackInstance,
  unpackTerrain,
} from "terrane";
import { LANDSCAPE_NAMES, landscapeOf, makeLandscape, makePlant, PLANTS } from "terrane/presets";
import { validate } from "terrane/validate";
import { near, rejectsCode } from "../support/assert.js";
import { worldInMemory } from "../support/world-files.js";
import { faultsIn } from "../support/worlds.js";

const plants = Object.keys(PLANTS).map((name) => [name, makePlant(name)]);
const TREES = ["oak", "birch", "spruce", "pine"];
const vector = (values, i) => values.subarray(3 * i, 3 * i + 3);
const verticesOf = ({ proto }) => proto.positions.length / 3;

test("every plant is a layer that an asset takes and saves", () => {
  const layers = plants.map(([, layer]) => ({ ...layer, instances: [] }));
  const asset = unpackTerrain(
    packTerrain(makeTerrainAsset({ ...generateHeightfield({ resolution: 5 }), layers })),
  );
  for (const [i, [name, layer]] of plants.entries()) {
    assert.deepEqual(asset.layers[i].parts, layer.parts, name);
    assert.equal("cover" in asset.layers[i], PLANTS[name].isCover, name);
  }
});

test("a tree has about 2,000 vertices and roots in the ground, and its levels keep its outline with far fewer", () => {
  for (const name of TREES) {
    const tree = makePlant(name, { seed: `another ${name}` });
    const { min, max } = tree.proto.bounds;
    assert.ok(verticesOf(tree) > 1500 && verticesOf(tree) < 2600, `${name}: ${verticesOf(tree)}`);
    assert.ok(min[1] < -0.4 && max[1] > 12 && max[1] < 24, name);
    for (const [i, level] of tree.levels.entries()) {
      assert.ok(verticesOf(level) < verticesOf(tree) / [2, 4][i], name);
      near(level.proto.bounds.max[1], max[1], 0.1 * max[1], name);
    }
  }
});

test("a seed gives the same plant each time, and another seed another shape with the same textures", () => {
  const [first, again, other] = [7, "7", 8].map((seed) => makePlant("bush", { seed }));
  assert.deepEqual(again, first);
  assert.notDeepEqual(other.proto.positions, first.proto.positions);
  assert.deepEqual(other.parts[1].material, first.parts[1].material);
  again.parts[1].material.textures.color.fill(0);
  assert.deepEqual(makePlant("bush", { seed: 7 }), first);
});

test("bark and stone are wound to face outwards, as their normals do", () => {
  for (const [name, layer] of plants) {
    for (const { proto, parts } of [layer, ...(layer.levels ?? [])]) {
      if (parts[0].material.alphaCutoff) continue;
      let outward = 0;
      for (let i = 0; i < parts[0].triangles; i++) {
        const [a, b, c] = [...vector(proto.indices, i)].map((corner) => vector(proto.positions, corner));
        const [u, v] = [b, c].map((corner) => corner.map((value, k) => value - a[k]));
        const normal = vector(proto.normals, proto.indices[3 * i]);
        const along = (k) => normal[k] * (u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]);
        outward += along(0) + along(1) + along(2) > 0;
      }
      assert.ok(outward >= 0.98 * parts[0].triangles, `${name}: ${outward} of ${parts[0].triangles}`);
    }
  }
});

test("foliage fills a fair part of its picture, and is not cut off at the sides or the top", () => {
  for (const [name, { parts }] of plants.filter(([, { wind }]) => wind)) {
    const { width, height, data } = PNG.sync.read(Buffer.from(parts.at(-1).material.textures.color));
    let [covered, onEdge] = [0, 0];
    for (let i = 0; i < width * height; i++) {
      if (data[4 * i + 3] < 128) continue;
      covered++;
      onEdge += i < width || (i + 1) % width < 2;
    }
    assert.ok(covered > 0.08 * width * height && covered < 0.7 * width * height, `${name}: ${covered}`);
    assert.equal(onEdge, 0, name);
  }
});

/** An island's slopes, at an eighth of its size. */
const ISLE = {
  seed: 8,
  resolution: 129,
  size: 1024,
  height: 206,
  featureSize: 288,
  octaves: 5,
  plants: true,
};
const isle = makeLandscape("island", ISLE);
const recordsOf = (asset, layer) =>
  Array.from({ length: layer.count }, (_, i) => unpackInstance(asset, layer, i));

test("an island's trees stand on the ground in woods, over their floor, and never on sand, rock or snow", () => {
  const query = new TerrainQuery(isle);
  const shareOf = (x, z, names) =>
    query.surfaceAt(x, z).reduce((sum, { name, weight }) => sum + weight * names.includes(name), 0);
  const trees = isle.layers.slice(0, 4).flatMap((layer) => recordsOf(isle, layer));
  assert.ok(isle.layers.every(({ count, cover }) => cover || count > 5));
  for (const [x, y, z] of trees) {
    near(y, query.heightAt(x, z), 0.02);
    assert.ok(y > 0 && shareOf(x, z, ["sand", "rock", "cliff", "snow", "scree"]) < 0.5, `at ${x}, ${z}`);
  }
  const inWoods = trees.filter(([x, , z]) => shareOf(x, z, ["forest floor", "needles"]) > 0.4);
  assert.ok(inWoods.length > 0.75 * trees.length, `${inWoods.length} of ${trees.length}`);
  let [wooded, open] = [0, 0];
  for (let i = 0; i < 3600; i++) {
    const [x, z] = [(i % 60) * 17 - 510, Math.floor(i / 60) * 17 - 510];
    wooded += shareOf(x, z, ["forest floor", "needles"]) > 0.5;
    open += shareOf(x, z, ["grass"]) > 0.9;
  }
  assert.ok(wooded > open / 3 && open > wooded / 3, `${wooded} wooded, and ${open} open`);
  query.dispose();
});

test("each landscape grows every plant that it lists, and its cover names layers that it has", async () => {
  for (const name of LANDSCAPE_NAMES) {
    const { size, height, featureSize } = landscapeOf(name).shape;
    const share = Math.min(1, 1024 / size);
    const asset = makeLandscape(name, {
      resolution: 65,
      size: size * share,
      height: height * share,
      featureSize: featureSize * share,
      plants: true,
    });
    const names = asset.surface.layers.map((layer) => layer.name);
    for (const { name: plant, count, cover } of asset.layers)
      assert.ok(
        cover ? cover.where.on.some((each) => names.includes(each)) : count > 0 || name === "site",
        `${name}: ${plant}`,
      );
  }
  assert.deepEqual(faultsIn(await validate(packTerrain(isle))), []);
});

async function read(store) {
  const world = await openWorld(store);
  const asset = await world.read();
  world.dispose();
  return asset;
}

test("a world that is grown tile by tile has the asset's paint and plants", async () => {
  const world = await read(await worldInMemory(landscapeOf("island", ISLE), { tileCells: 64 }));
  assert.deepEqual(world.surface, isle.surface);
  for (const [i, layer] of isle.layers.entries()) {
    assert.equal(world.layers[i].count, layer.count, layer.name);
    const others = recordsOf(world, world.layers[i]);
    for (const [x, y, z, ...rest] of recordsOf(isle, layer)) {
      const twin = others.find((other) => Math.abs(other[0] - x) < 0.02 && Math.abs(other[2] - z) < 0.02);
      near(twin[1], y, 0.005);
      assert.deepEqual([...twin.subarray(3)], rest);
    }
  }
});

test("a recipe's own vegetation is kept once however the tiles overlap, and is checked", async () => {
  const flat = landscapeOf("flat", { resolution: 129, size: 128 });
  const recipe = (grow) => ({ ...flat, vegetation: { layers: [makePlant("boulder")], grow } });
  const record = (x, y, z) => [x, y, z, 1, 0, 1, 1, 1, 0, 0];
  // One at the world's centre, where four tiles meet.
  const central = ({ origin, size, sizeZ }) => ({
    instances: [record(-origin[0] - size / 2, 100, -origin[1] - sizeZ / 2)],
  });
  const write = (grow, options) => worldInMemory(recipe(grow), { tileCells: 64, ...options });
  const asset = await read(await write(central));
  assert.equal(asset.layers[0].count, 1);
  near(
    Math.hypot(...unpackInstance(asset, asset.layers[0], 0).filter((_, k) => k === 0 || k === 2)),
    0,
    0.002,
  );
  assert.equal((await read(await write(central, { sea: 101 }))).layers[0].count, 0);
  await rejectsCode(
    write(() => ({ instances: [record(500, 100, 0)] })),
    "out_of_range",
    /off the terrain/,
  );
  await rejectsCode(
    write(() => ({ instances: [], weights: new Uint8Array(4) })),
    "length_mismatch",
    /weights/,
  );
  await rejectsCode(
    write(() => ({ instances: [[], []] })),
    "invalid_argument",
    /no more than/,
  );
});
