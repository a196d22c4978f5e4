import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import proj4 from "proj4";
import { makeTerrainAsset, memoryUsage, packTerrain, tileTerrain, unpackTerrain } from "terrane";
import { diffTerrains } from "terrane/validate";
import { rejectsCode } from "../support/assert.js";
import { fieldOfCodes } from "../support/codes.js";
import { commandFolder } from "../support/command.js";
import { hills, onDisk, png16 } from "../support/worlds.js";

/** A code is a centimetre, and a cell 2 m. */
const GRID = { size: 598, sizeZ: 158, base: 0, height: 655.35 };
const fieldOf = (change = () => 0) => fieldOfCodes(300, 80, (x, z) => hills(x, z) + change(x, z), GRID);
const inRect = (x0, z0, x1, z1) => (x, z) => x >= x0 && x <= x1 && z >= z0 && z <= z1;
const mapOf = (Type, valuesAt) =>
  Type.from(Array.from({ length: 300 * 80 }, (_, i) => valuesAt(i % 300, Math.floor(i / 300))).flat());
const near = (actual, expected, margin = 1e-3) =>
  assert.ok(Math.abs(actual - expected) <= margin, `${actual} is not ${expected}`);

const [mound, pit] = [inRect(250, 10, 259, 14), inRect(20, 60, 21, 61)];
const worked = fieldOf((x, z) => 300 * mound(x, z) - 50 * pit(x, z) + 100 * (x === 257 && z === 12));

test("a terrain is the same as itself in any format", async (context) => {
  const field = fieldOfCodes(65, 65, hills, { size: 128, sizeZ: 128, base: 20, height: 300 });
  const folder = onDisk(
    context,
    Object.fromEntries(
      [...tileTerrain(field, { tileResolution: 33 })].map((file) => [file.path, file.bytes()]),
    ),
  );
  for (const other of [field, packTerrain(field), png16(65, 65, hills), folder]) {
    for (const pair of [
      [field, other],
      [other, field],
    ]) {
      const { same, samples, heights, changes } = await diffTerrains(...pair);
      assert.deepEqual(
        [same, samples, heights.rms, changes],
        [true, { compared: 65 * 65, onlyA: 0, onlyB: 0 }, 0, {}],
      );
    }
  }
});

test("changed heights are measured and placed, region by region", async () => {
  const { same, heights, changes } = await diffTerrains(fieldOf(), worked);
  const expected = {
    least: -0.5,
    most: 4,
    mean: (151 - 2) / 24000,
    rms: Math.sqrt((49 * 9 + 16 + 1) / 24000),
    cut: 2 * 4,
    fill: 151 * 4,
  };
  for (const [key, value] of Object.entries(expected)) near(heights[key], value, 1e-4 * Math.abs(value));
  assert.deepEqual(
    [same, Object.keys(changes), changes.heights.count, changes.heights.regionCount],
    [false, ["heights"], 54, 2],
  );
  const [first, second] = changes.heights.regions;
  assert.deepEqual(
    [first.rect, first.count, first.sample],
    [{ x0: 250, z0: 10, x1: 259, z1: 14 }, 50, [257, 12]],
  );
  assert.deepEqual(first.position.map(Math.fround), [2 * 257 - 299, 2 * 12 - 79]);
  assert.deepEqual([second.rect, second.most], [{ x0: 20, z0: 60, x1: 21, z1: 61 }, 0]);
});

test("the tolerance leaves out what is within it, and a difference of one code counts without one", async () => {
  assert.equal((await diffTerrains(fieldOf(), worked, { tolerance: 3 })).changes.heights.count, 1);
  assert.equal((await diffTerrains(fieldOf(), worked, { tolerance: 4 })).same, true);
  assert.equal(
    (
      await diffTerrains(
        fieldOf(),
        fieldOf((x, z) => x === 299 && z === 79),
      )
    ).changes.heights.count,
    1,
  );
});

test("the finer grid is compared, whichever is first, so no narrow change is missed", async () => {
  const plane = (side, bump) =>
    fieldOfCodes(side, side, (x, z) => (6400 * (x + 2 * z)) / (side - 1) + bump * (x === 5 && z === 7), {
      ...GRID,
      size: 64,
      sizeZ: 64,
    });
  const [up, down] = [
    await diffTerrains(plane(9, 0), plane(65, 100)),
    await diffTerrains(plane(65, 100), plane(9, 0)),
  ];
  assert.deepEqual(
    [up.grid, down.grid, up.changes.heights.count, up.changes.heights.sample],
    ["b", "a", 1, [5, 7]],
  );
  near(up.heights.most, 1);
  near(down.heights.least, -1);
});

test("a crop lies at its origin, and what it leaves out is a difference", async () => {
  const crop = {
    ...fieldOfCodes(100, 50, (x, z) => hills(x + 30, z + 10), { ...GRID, size: 198, sizeZ: 98 }),
    origin: [60 - 299, 20 - 79],
  };
  const { same, alignment, samples, changes } = await diffTerrains(fieldOf(), crop);
  assert.deepEqual(
    [same, alignment, samples, changes],
    [false, "world", { compared: 5000, onlyA: 19000, onlyB: 0 }, {}],
  );
  const moved = { ...crop, origin: [5000, 0] };
  assert.deepEqual((await diffTerrains(crop, moved)).samples, { compared: 0, onlyA: 5000, onlyB: 5000 });
  assert.equal((await diffTerrains(crop, moved, { align: "samples" })).same, true);
});

test("another size is a difference, and another range is not", async () => {
  const { same, properties } = await diffTerrains(fieldOf(), { ...fieldOf(), size: 1000 });
  assert.deepEqual(
    [same, properties],
    [false, [{ name: "size", a: [598, 158], b: [1000, 158], significant: true }]],
  );
  const wider = { ...fieldOf(), height: 2 * 655.35, heights: fieldOf().heights.map((height) => height / 2) };
  const ranged = await diffTerrains(fieldOf(), wider);
  assert.deepEqual([ranged.same, ranged.properties.map(({ name }) => name)], [true, ["range"]]);
});

test("terrains in two coordinate systems are laid over each other on Earth", async () => {
  const utm = proj4("+proj=utm +zone=32 +datum=WGS84");
  const codeAt = (east, north) => 20000 + 4 * (east - 700000) + 3 * (north - 5200000);
  const projected = {
    ...fieldOfCodes(41, 41, (x, z) => codeAt(700000 + 25 * x, 5201000 - 25 * z), {
      ...GRID,
      size: 1000,
      sizeZ: 1000,
    }),
    geo: { crs: "EPSG:32632", bounds: [700000, 5200000, 701000, 5201000] },
  };
  const [lon, lat] = utm.inverse([700500, 5200500]);
  const bounds = [lon - 0.004, lat - 0.003, lon + 0.004, lat + 0.003];
  const at = (x, z) => [bounds[0] + x * 1e-4, bounds[3] - z * 1e-4];
  const degrees = {
    ...fieldOfCodes(
      81,
      61,
      (x, z) => Math.round(codeAt(...utm.forward(at(x, z)))) + 500 * (x === 10 && z === 20),
      { ...GRID, size: 608, sizeZ: 667 },
    ),
    geo: { crs: "EPSG:4326", bounds },
  };
  const { alignment, samples, changes } = await diffTerrains(projected, degrees, { tolerance: 0.02 });
  assert.deepEqual(
    [alignment, samples.compared, samples.onlyB, changes.heights.count],
    ["geo", 81 * 61, 0, 1],
  );
  near(changes.heights.most, 5, 0.02);
  for (const axis of [0, 1]) near(changes.heights.coordinates[axis], at(10, 20)[axis], 1e-9);
  const beyond = (west) => ({ ...degrees, geo: { crs: "EPSG:4326", bounds: [west, 0, west + 1, 1] } });
  assert.equal((await diffTerrains(beyond(190), beyond(-170))).same, true);
});

const proto = {
  positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 6, 0),
  normals: new Float32Array(9).fill(0.5),
  indices: Uint16Array.of(0, 1, 2),
};
const tree = (x, z, scale = 1) => [x, 300, z, scale, 0, 1, 1, 1, 0, 0];
const wood = Array.from({ length: 500 }, (_, i) => tree(280 * Math.sin(i * 1.7), 70 * Math.cos(i * 2.9)));
const assetOf = (parts) =>
  makeTerrainAsset({
    ...fieldOf(),
    colors: mapOf(Uint8Array, () => [99, 99, 99]),
    biome: mapOf(Uint8Array, (x) => +(x > 99)),
    biomeNames: ["moor", "fen"],
    water: mapOf(Float32Array, (x) => (x < 10 ? 0.5 : -1)),
    surface: { layers: [{ name: "grass" }, { name: "rock" }] },
    layers: [{ name: "pines", proto, instances: wood.flat() }],
    ...parts,
  });

test("holes, water, paint and instances are each counted and placed", async () => {
  const b = assetOf({
    holes: mapOf(Uint8Array, inRect(40, 40, 42, 41)),
    water: mapOf(Float32Array, (x, z) => (x < 8 ? 0.5 + 0.01 * (z === 0) : x === 99 && z < 3 ? 0.7 : -1)),
    colors: mapOf(Uint8Array, (x, z) => [99, 99, 99 + mound(x, z)]),
    biome: mapOf(Uint8Array, (x) => +(x < 99)),
    biomeNames: ["fen", "moor"],
    surface: {
      layers: [{ name: "grass" }, { name: "rock", color: "#ff0000" }],
      weights: mapOf(Uint8Array, (x, z) => [0, 9 * pit(x, z), 0, 0]),
    },
    seaLevel: 0.1,
    layers: [
      { name: "rocks", proto, instances: [tree(0, 0), tree(0, 0)].flat() },
      {
        name: "pines",
        proto,
        fade: 50,
        instances: [tree(1, 1), tree(wood[3][0], wood[3][2], 2), ...wood.slice(4).reverse()].flat(),
      },
    ],
  });
  const { changes, layers, properties } = await diffTerrains(assetOf(), b);
  const counts = Object.entries(changes).map(([kind, { count, added, removed }]) => [
    kind,
    count,
    added,
    removed,
  ]);
  // prettier-ignore
  assert.deepEqual(counts, [["holes", 6, 6, 0], ["water", 171, 3, 160], ["colors", 50, 0, 0], ["weights", 4, 0, 0], ["biome", 80, 0, 0], ["instances", 7, 3, 3]]);
  near(changes.water.most, 6.5535);
  assert.deepEqual(changes.biome.rect, { x0: 99, z0: 0, x1: 99, z1: 79 });
  assert.deepEqual(layers, [
    { name: "pines", added: 1, removed: 3, changed: 1 },
    { name: "rocks", added: 2, removed: 0, changed: 0 },
  ]);
  assert.deepEqual(
    properties.map(({ name }) => name),
    ["surface.layers.rock", "seaLevel", "biomeNames", "layers", "layers.pines.fade"],
  );
  assert.deepEqual((await diffTerrains(b, assetOf())).layers[1], {
    name: "pines",
    added: 3,
    removed: 1,
    changed: 1,
  });
});

test("instances beside the samples of a small grid are the same as themselves", async () => {
  const instances = [tree(-0.99994, 0), tree(0.99994, 0.99994)].flat();
  const small = makeTerrainAsset({
    ...fieldOfCodes(2, 2, hills, { ...GRID, size: 2, sizeZ: 2 }),
    layers: [{ name: "pines", proto, instances }],
  });
  assert.equal((await diffTerrains(small, small)).same, true);
});

test("instances are the same in another range, and are not compared with a heightmap", async () => {
  const wider = assetOf({
    height: 2 * 655.35,
    heights: fieldOf().heights.map((height) => height / 2),
    water: mapOf(Float32Array, (x) => (x < 10 ? 0.25 : -1)),
  });
  assert.equal((await diffTerrains(assetOf(), wider)).same, true);
  const notes = [];
  assert.equal(
    (await diffTerrains(assetOf(), fieldOf(), { onNote: ({ code }) => notes.push(code) })).same,
    true,
  );
  assert.deepEqual(notes, ["contents_not_compared"]);
  assert.equal(
    (await diffTerrains(packTerrain(assetOf()), unpackTerrain(packTerrain(assetOf())))).same,
    true,
  );
});

test("the picture is red where B is higher, blue where it is lower, and otherwise grey", async () => {
  const before = memoryUsage().liveBytes;
  for (const pixels of [600, 150]) {
    const { width, height, data } = PNG.sync.read(
      Buffer.from((await diffTerrains(fieldOf(), worked, { picture: pixels })).picture),
    );
    assert.deepEqual([width, height], [pixels, Math.round((pixels * 158) / 598)]);
    const warmth = (x, z) => {
      const at = 4 * (Math.floor((z * height) / 80) * width + Math.floor((x * width) / 300));
      return Math.sign(data[at] - data[at + 2]);
    };
    assert.deepEqual([warmth(254.5, 12.5), warmth(21, 61), warmth(150, 40)], [1, -1, 0]);
  }
  assert.equal(memoryUsage().liveBytes, before);
});

test("a wrong argument rejects, and so does a file that is not there", async (context) => {
  for (const options of [{ tolerance: -1 }, { picture: 5 }, { align: "left" }, { json: true }])
    await rejectsCode(
      diffTerrains(worked, worked, options),
      "invalid_argument",
      new RegExp(Object.keys(options)[0]),
    );
  await rejectsCode(diffTerrains(worked, join(onDisk(context, {}), "absent.png")), "not_found", /absent/);
});

test("the command exits 1 beyond the tolerance, prints the library's result, and never draws over an input", async (context) => {
  const [a, b] = [packTerrain(fieldOf()), packTerrain(worked)];
  const folder = commandFolder(context, { "a.terrane": a, "b.terrane": b, "a.png": png16(300, 80, hills) });
  const { status, stdout } = folder.run("diff", "a.terrane", "b.terrane", "d.png");
  assert.equal(status, 1);
  assert.match(
    stdout,
    /50 samples up by up to 4 m in samples \(250, 10\) to \(259, 14\), most at x 215 m, z -55 m/,
  );
  assert.equal(PNG.sync.read(Buffer.from(folder.read("d.png"))).width, 1024);
  const tolerant = folder.run("diff", "a.terrane", "b.terrane", "--tolerance", "4", "--json");
  assert.deepEqual(
    [tolerant.status, JSON.parse(tolerant.stdout)],
    [0, await diffTerrains(a, b, { tolerance: 4 })],
  );
  assert.equal(folder.run("diff", "a.png", "b.terrane", "a.png").status, 2);
});

test("instances that two terrains have rounded into different ranges have not changed", async () => {
  const proto = {
    positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 2, 0),
    normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1),
    indices: Uint16Array.of(0, 1, 2),
  };
  const within = (height, lift) => {
    const record = (i) => [(i % 20) - 10, 7 + i / 7 + (i < 3 ? lift : 0), i / 20 - 5, 1, 0, 1, 1, 1, 0, 0];
    const instances = Array.from({ length: 200 }, (_, i) => record(i)).flat();
    const ground = { resolution: 2, size: 30, height, heights: new Float32Array(4) };
    return makeTerrainAsset({ ...ground, layers: [{ name: "posts", proto, instances }] });
  };
  const { layers } = await diffTerrains(within(370, 0), within(410, 0.03));
  assert.deepEqual(layers, [{ name: "posts", added: 0, removed: 0, changed: 3 }]);
});
