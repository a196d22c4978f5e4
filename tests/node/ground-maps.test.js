import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, createMesher, loadHeightfield, makeTerrainAsset } from "terrane";
import { near, throwsCode } from "../support/assert.js";
import { makeField, normalOf, roughField } from "../support/fields.js";
import { island, placeOn, storeOf } from "../support/island.js";
import { settle, watched, worldFor } from "../support/open-worlds.js";
import { linearOf, paintOf, randomSurface, randomWideSurface, sharesOf, sum } from "../support/paint.js";
import { seeded } from "../support/random.js";
import { MEMORY_URL, memoryFetch, openSet, THREE_LAYERS, tileSet } from "../support/tile-sets.js";

function mesherFor(context, terrain) {
  const mesher = createMesher(terrain);
  context.after(() => mesher.dispose());
  return mesher;
}

/** A texel as docs/guides/ground.md says to read it. */
function texelOf({ data, columns }, column, row) {
  const [layers, weights, normal, tint] = data.subarray(4 * (row * columns + column));
  const bytesOf = (word) => [0, 8, 16, 24].map((shift) => (word >>> shift) & 255);
  const shares = new Map();
  for (const [slot, weight] of bytesOf(weights).entries())
    if (weight > 0) shares.set(bytesOf(layers)[slot], weight / sum(bytesOf(weights)));
  return {
    shares,
    normal: [(normal << 16) >> 16, normal >> 16].map((code) => code / 32767),
    tint: [0, 10, 20].map((shift) => (((tint >>> shift) & 1023) / 512) ** 2),
    isHole: tint >>> 30 === 1,
  };
}

/** Each with the sample that it lies on. */
function* texelsOf(maps) {
  for (let row = 0; row < maps.rows; row++)
    for (let column = 0; column < maps.columns; column++)
      yield [
        texelOf(maps, column, row),
        ...[column, row].map((i, axis) => maps.sample[axis] + i * 2 ** maps.level),
      ];
}

/** The words of some maps that lie on the samples of others. */
function partOf(whole, { sample, level, columns, rows }) {
  const [x, z] = sample.map((at, axis) => (at - whole.sample[axis]) / 2 ** level);
  const rowOf = (_, row) => [
    ...whole.data.subarray(4 * ((z + row) * whole.columns + x)).subarray(0, 4 * columns),
  ];
  return Uint32Array.from(Array.from({ length: rows }, rowOf).flat());
}

const isGround = (field, x, z) =>
  x >= 0 &&
  z >= 0 &&
  x < field.resolution &&
  z < field.resolutionZ &&
  !field.holes?.[z * field.resolution + x];
const tintOf = ({ colors, resolution }, x, z) =>
  [0, 1, 2].map(
    (k) => (colors?.[3 * (z * resolution + x) + k] ?? 1) / (colors instanceof Uint8Array ? 127.5 : 1),
  );

function randomColors(random, { heights: { length } }) {
  const values = { length: 3 * length };
  const kinds = [
    () => null,
    () => Uint8Array.from(values, () => random.integer(0, 255)),
    () => Float32Array.from(values, () => 2 * random()),
  ];
  return random.pick(kinds)();
}

test("a texel of level 0 has its sample's heaviest four layers, its normal, and its colour", (context) => {
  const random = seeded(21);
  let restored = 0;
  for (let round = 0; round < 30; round++) {
    const field = roughField(random, random.integer(2, 13), random.integer(2, 40), round % 2 ? 0.15 : 0);
    const surface = randomWideSurface(random, field, random.pick([1, 3, 7, 32]));
    // The base is then a mix of all of them.
    if (round % 3 === 0) surface.layers = surface.layers.map(({ name }) => ({ name }));
    for (const layer of surface.layers)
      layer.color = `#${[0, 1, 2].map(() => random.integer(130, 220).toString(16)).join("")}`;
    const terrain = { ...field, surface, colors: randomColors(random, field) };
    for (const [texel, x, z] of texelsOf(mesherFor(context, terrain).maps(0, 0, 0))) {
      assert.equal(texel.isHole, !isGround(field, x, z));
      if (texel.isHole) continue;
      const [normal, shares] = [normalOf(field, x, z), sharesOf(field, surface, x, z)];
      near(texel.normal, [normal[0], normal[2]], 1e-4);
      const heaviest = shares.toSorted((a, b) => b - a).slice(0, 4);
      for (const [layer, share] of texel.shares) near(share, shares[layer] / sum(heaviest), 0.012);
      const shown = [0, 1, 2].map((k) =>
        sum([...texel.shares].map(([layer, share]) => share * linearOf(surface.layers[layer].color)[k])),
      );
      const expected = paintOf(field, surface, x, z).color.map(
        (value, k) => value * tintOf(terrain, x, z)[k],
      );
      near(
        shown.map((value, k) => value * texel.tint[k]),
        expected,
        0.012,
      );
      restored += Number(sum(heaviest) < 0.8);
    }
  }
  assert.ok(restored > 20, `${restored} samples had much beyond their heaviest four`);
});

test("a surface without layers puts its shading by height in the tint", (context) => {
  const mesher = mesherFor(
    context,
    makeField(9, 2, (x) => x / 8, { surface: { layers: [] } }),
  );
  const maps = mesher.maps(0, 0, 0);
  mesher.withMesh(0, 0, 0, { colors: "rgb", skirts: false }, ({ colors }) => {
    near(
      [...texelsOf(maps)].flatMap(([{ tint }]) => tint),
      colors,
      0.003,
    );
  });
});

test("a coarser texel is the mean of the ground within half a texel of it", (context) => {
  const random = seeded(22);
  for (let round = 0; round < 24; round++) {
    const field = roughField(random, random.integer(9, 22), random.integer(9, 45), round % 2 ? 0.3 : 0);
    const [surface, level] = [randomSurface(random, field, random.integer(1, 4)), 1 + (round % 3)];
    const terrain = { ...field, surface, colors: randomColors(random, field) };
    // No more than five samples are looked at along each side.
    const [half, stride] = [2 ** (level - 1), level === 3 ? 2 : 1];
    for (const [texel, x, z] of texelsOf(mesherFor(context, terrain).maps(0, 0, level))) {
      const parts = [];
      for (let south = -half; south <= half; south += stride)
        for (let east = -half; east <= half; east += stride)
          if (isGround(field, x + east, z + south))
            parts.push([
              x + east,
              z + south,
              (Math.abs(east) < half ? 2 : 1) * (Math.abs(south) < half ? 2 : 1),
            ]);
      assert.equal(texel.isHole, parts.length === 0);
      if (texel.isHole) continue;
      const meanOf = (valuesAt) =>
        valuesAt(...parts[0]).map(
          (_, k) =>
            sum(parts.map(([u, v, part]) => part * valuesAt(u, v)[k])) / sum(parts.map((each) => each[2])),
        );
      near(
        texel.normal,
        meanOf((u, v) => normalOf(field, u, v).toSpliced(1, 1)),
        1e-4,
      );
      near(
        texel.tint,
        meanOf((u, v) => tintOf(terrain, u, v)),
        0.008,
      );
      near(
        surface.layers.map((_, layer) => texel.shares.get(layer) ?? 0),
        meanOf((u, v) => sharesOf(field, surface, u, v)),
        0.015,
      );
    }
  }
});

test("the maps of any chunks are parts of one image, and lie where their meshes do", (context) => {
  const random = seeded(23);
  const field = roughField(random, 301, 150, 0.02);
  const terrain = {
    ...field,
    surface: randomWideSurface(random, field, 9),
    colors: randomColors(random, field),
  };
  const [whole, chunked] = [301, 46].map((chunkRes) => mesherFor(context, { ...terrain, chunkRes }));
  const spacing = [field.size / 300, field.sizeZ / 149];
  for (const level of [0, 1, 2, 4]) {
    const image = whole.maps(0, 0, level);
    for (const [cx, cz] of [
      [0, 0],
      [1, 2],
      [6, 3],
    ]) {
      const maps = chunked.maps(cx, cz, level);
      assert.deepEqual(maps.data, partOf(image, maps));
      chunked.withMesh(cx, cz, 0, {}, ({ origin, bounds: { min, max } }) => {
        for (const [axis, size, count] of [
          [0, field.size, maps.columns],
          [1, field.sizeZ, maps.rows],
        ]) {
          const [corner, step] = [maps.corner[axis], maps.step[axis]];
          near(
            [origin[axis] + corner + size / 2, step],
            [maps.sample[axis] * spacing[axis], 2 ** level * spacing[axis]],
            1e-9,
          );
          const margins = [min[2 * axis] - corner, corner + (count - 1) * step - max[2 * axis]];
          assert.ok(
            margins.every((margin) => margin > -1e-3 && margin < step),
            `margins ${margins}`,
          );
        }
      });
    }
  }
  throwsCode(() => whole.maps(1, 0, 0), "out_of_range", /chunk/);
  throwsCode(() => whole.maps(0, 0, 15), "out_of_range", /^level must be from 0 to 14/);
});

test("a texel spans from 0.75 to 1.5 times pixelError, where level ground has far fewer vertices", (context) => {
  const mesher = mesherFor(
    context,
    makeField(129, 129, () => 0),
  );
  for (const metresAPixel of [0.2, 0.7, 1.5, 3, 6]) {
    const [{ level, mapLevel }] = mesher.select({
      x: 0,
      y: 9,
      z: 0,
      span: 100 * metresAPixel,
      viewHeight: 100,
    });
    const pixels = 2 ** mapLevel / metresAPixel;
    assert.ok(pixels > 1.5 && (pixels <= 3 || mapLevel === 0), `${pixels} pixels`);
    assert.ok(level > mapLevel || metresAPixel < 0.5);
  }
});

test("a tile's maps are those of the whole terrain, across its borders", async (context) => {
  const weightsAt = (x, z) => [(x * 7) % 5 ? 0 : 200, (z * 3) % 4 ? 0 : 90, 0, 0];
  const set = tileSet({ layers: THREE_LAYERS, weightsAt, gridSize: [3, 3] });
  const { stream } = await openSet(context, set, { loadRadius: 9 });
  stream.update({ x: 0, z: 0 });
  await stream.idle();
  const terrain = await loadHeightfield(MEMORY_URL, { fetch: memoryFetch(set) });
  assert.ok(terrain.surface.weights && stream.resident.length === 9);
  const mesher = mesherFor(context, terrain);
  for (const tile of stream.resident)
    for (const level of [0, 2])
      assert.deepEqual(stream.maps(tile, level), mesher.maps(tile.x, tile.z, level));
  const [tile] = stream.resident;
  const cell = tile.heightfield.size / (tile.heightfield.resolution - 1);
  const levels = [0.6, 0.7, 99].map((cells) =>
    stream.mapLevel(tile, { x: 0, y: 0, z: 0, span: 100 * cells * cell, viewHeight: 100 }),
  );
  // The coarsest has 4 x 4 cells.
  assert.deepEqual(levels, [0, 1, 1]);
  throwsCode(() => stream.maps({ ...tile }, 0), "invalid_argument", /tile/);
});

/** Level ground of 512 m, with a road along z that is one sample wide. */
function plain(hasRoad = true) {
  const weights = new Uint8Array(4 * 513 * 513).map((_, i) =>
    i % 4 === 1 && (i >> 2) % 513 === 301 ? 255 : 0,
  );
  const layers = [{ name: "grass" }, { name: "road", paintOnly: true }];
  return makeTerrainAsset(
    makeField(513, 513, () => 0.5, { origin: [0, 0], surface: { layers, ...(hasRoad && { weights }) } }),
  );
}

/** From here a sample spans 3.3 pixels, so patches of level 1 will do. */
const ABOVE = { x: 256, y: 9, z: 256, span: 300, viewHeight: 1000, radius: 0 };

test("a world that keeps maps loads finer tiles for them, and draws no more triangles", async (context) => {
  const store = await storeOf(plain());
  const [without, keeping] = await Promise.all([0, 1].map(() => worldFor(context, store)));
  keeping.keepsMaps = true;
  for (const world of [without, keeping]) await settle(world, ABOVE);
  const roadOf = (world) =>
    world.resident.flatMap((patch) =>
      [...texelsOf(world.maps(patch))].filter(([{ shares }]) => shares.has(1)).map(([, x]) => x),
    );
  assert.deepEqual([new Set(roadOf(keeping)), roadOf(without)], [new Set([301]), []]);
  assert.ok(roadOf(keeping).length >= 513 && keeping.resident.every(({ level }) => level === 1));
  assert.equal(keeping.stats.triangles, without.stats.triangles);
  const mapBytes = sum(keeping.resident.map((patch) => keeping.maps(patch).data.byteLength));
  assert.ok(keeping.stats.bytes > without.stats.bytes + mapBytes);

  const heard = new Set();
  keeping.on("maps", (patch) => heard.add(patch));
  keeping.keepsMaps = false;
  await keeping.idle();
  assert.deepEqual([roadOf(keeping), heard.size], [[], 0]);
  const maxResidentBytes = 14e6;
  const tight = Object.assign(await worldFor(context, store, { maxResidentBytes }), { keepsMaps: true });
  await settle(tight, ABOVE);
  assert.deepEqual(new Set(tight.resident.map((patch) => tight.maps(patch).level)), new Set([0, 1]));
  assert.ok(tight.stats.bytes <= maxResidentBytes && tight.stats.triangles === without.stats.triangles);
});

test("level ground without paint loads nothing for its maps", async (context) => {
  const store = await storeOf(plain(false));
  const keys = [];
  for (const keepsMaps of [false, true]) {
    const own = watched(store);
    await settle(Object.assign(await worldFor(context, own), { keepsMaps }), ABOVE);
    keys.push(own.keys.sort());
  }
  assert.deepEqual(keys[1], keys[0]);
});

test("a world's maps are its asset's at their level, and an edit makes only those that it touches again", async (context) => {
  const asset = island({ columns: 257, rows: 193, trees: 0 });
  const world = Object.assign(await worldFor(context, await storeOf(asset)), { keepsMaps: true });
  const [x, z] = placeOn(asset, [0.25, 1 / 3]);
  await settle(world, { x, y: 90, z, viewHeight: 1e5 });
  const check = async () => {
    const mesher = mesherFor(context, { ...(await world.read()), chunkRes: 65 });
    assert.equal(world.resident.length, 12);
    for (const patch of world.resident) {
      const [maps, expected] = [world.maps(patch), mesher.maps(patch.x, patch.z, 0)];
      const ground = (each) => [...texelsOf(each)].map(([texel]) => (texel.isHole ? null : texel));
      assert.deepEqual({ ...maps, data: ground(maps) }, { ...expected, data: ground(expected) });
    }
  };
  const [editor, heard] = [createEditor(world), []];
  context.after(() => editor.dispose());
  world.on("maps", (patch) => heard.push(`${patch.x} ${patch.z}`));
  editor.apply({ tool: "raise", x, z, radius: 6, strength: 5 });
  editor.apply({ tool: "weights", layer: 2, x: x + 3, z, radius: 4, strength: 1 });
  editor.end();
  await world.idle();
  assert.deepEqual(heard.sort(), ["0 0", "0 1", "1 0", "1 1"]);
  await check();
  throwsCode(() => world.maps({ ...world.resident[0] }), "invalid_argument", /patch/);
});

test("a patch that is coarser than a world's top tiles has maps that are filtered from them", async (context) => {
  const asset = island({ columns: 257, rows: 257, trees: 0, holes: null });
  const world = Object.assign(await worldFor(context, await storeOf(asset, {})), { keepsMaps: true });
  const mesher = mesherFor(context, { ...(await world.read()), chunkRes: 257 });
  await settle(world, { x: 0, y: 1e5, z: 0, radius: 0 });
  assert.deepEqual(
    world.resident.map((patch) => world.maps(patch)),
    [mesher.maps(0, 0, 2)],
  );
});
