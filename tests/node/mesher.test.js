import assert from "node:assert/strict";
import { test } from "node:test";
import {
  chunkLodError,
  chunkLodLevel,
  chunkMesh,
  chunkMorphTargets,
  chunkOrigin,
  createEditor,
  createMesher,
  memoryUsage,
  writeRect,
} from "terrane";
import { Box3, Frustum, Matrix4, Vector3 } from "three";
import { near, throwsCode } from "../support/assert.js";
import { makeField, normalOf, pointOf, roughField, samplesOf } from "../support/fields.js";
import { queryFor } from "../support/queries.js";
import { seeded } from "../support/random.js";
import { fullAsset, hills, perspective } from "../support/three-scenes.js";
import { THREE_LAYERS } from "../support/tile-sets.js";

function mesherFor(context, terrain) {
  const mesher = createMesher(terrain);
  context.after(() => mesher.dispose());
  return mesher;
}

const copyOf = (value) =>
  ArrayBuffer.isView(value)
    ? value.slice()
    : value.constructor === Object
      ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyOf(each)]))
      : value;

function meshOf(mesher, cx, cz, level, options = {}) {
  let copy;
  mesher.withMesh(cx, cz, level, options, (mesh) => (copy = copyOf(mesh)));
  return copy;
}

/** Awkward terrains, each with every chunk at a few levels. */
function* cases(context, seed) {
  const random = seeded(seed);
  for (let round = 0; round < 16; round++) {
    const [columns, rows] = [random.integer(2, 40), random.integer(2, 24)];
    const terrain = {
      ...roughField(random, columns, rows, random.pick([0, 0, 0.02])),
      chunkRes: random.pick([4, 12, 19]),
    };
    if (round % 2)
      terrain.surface = {
        layers: THREE_LAYERS,
        weights: new Uint8Array(4 * columns * rows).map(() => 200 * random()),
      };
    if (round % 3) terrain.colors = new Uint8Array(3 * columns * rows).map(() => 255 * random());
    const [mesher, cells] = [mesherFor(context, terrain), terrain.chunkRes - 1];
    const last = { x1: Math.ceil((columns - 1) / cells) - 1, z1: Math.ceil((rows - 1) / cells) - 1 };
    for (const [cx, cz] of samplesOf({ x0: 0, z0: 0, ...last }))
      yield { terrain, mesher, cx, cz, level: random.pick([0, 0, 1, 2]) };
  }
}

test("a lent mesh and its targets have the bytes that chunkMesh and chunkMorphTargets give", (context) => {
  for (const { terrain, mesher, cx, cz, level } of cases(context, 1)) {
    const { chunkRes, colors, surface } = terrain;
    const lent = meshOf(mesher, cx, cz, level, { skirts: false, uvs: true, colors: "rgb", targets: true });
    const expected = chunkMesh(terrain, cx, cz, chunkRes, level, 0, colors, {
      uvs: true,
      morph: true,
      surface,
    });
    for (const key of ["positions", "normals", "indices", "uvs", "colors", "weights", "bounds"])
      assert.deepEqual(lent[key], expected[key], key);
    assert.deepEqual(lent.targets, chunkMorphTargets(terrain, cx, cz, chunkRes, level, expected));
    assert.deepEqual(lent.origin, chunkOrigin(terrain, cx, cz, chunkRes));

    const opaque = (rgb) =>
      rgb && Float32Array.from([...rgb].flatMap((value, i) => (i % 3 === 2 ? [value, 1] : value)));
    const rgba = meshOf(mesher, cx, cz, level, { skirts: false, colors: "rgba", targets: true });
    assert.deepEqual([rgba.colors, rgba.targets.colors], [lent.colors, lent.targets.colors].map(opaque));
  }
});

test("skirts are as deep as measured ones, and on the terrain's own edges have no depth", (context) => {
  const terrain = hills(97);
  const mesher = mesherFor(context, terrain);
  assert.deepEqual([mesher.levels, mesher.chunkRes], [4, 33]);
  for (const level of [0, 2, 5]) {
    const options = { morph: true, skirtMargin: "auto", levels: Math.max(4, level + 1) };
    const { positions, indices } = chunkMesh(terrain, 1, 1, 33, level, "auto", null, options);
    const inner = meshOf(mesher, 1, 1, level);
    assert.deepEqual([inner.positions, inner.indices], [positions, indices]);
  }
  const corner = meshOf(mesher, 0, 0, 0).positions;
  const [north, south] = [33, 34].map((row) => corner.subarray(3 * 33 * row, 3 * 33 * (row + 1)));
  assert.deepEqual(north, corner.subarray(0, 3 * 33));
  assert.ok(south[1] < corner[3 * 33 * 32 + 1] - 0.5);
});

/** As docs/guides/mesher.md has a shader do it. */
function expand({ columns, rows, step, bounds }, { heights, normals }) {
  return Array.from(heights, (y, vertex) => {
    const [foot, side] = [vertex - columns * rows, vertex - columns * (rows + 2)];
    let place = [Math.floor(side / rows) * (columns - 1), side % rows];
    if (side < 0) place = [foot % columns, Math.floor(foot / columns) * (rows - 1)];
    if (foot < 0) place = [vertex % columns, Math.floor(vertex / columns)];
    const [x, z] = [0, 1].map((i) => Math.min(bounds.min[2 * i] + place[i] * step[i], bounds.max[2 * i]));
    const [u, v] = [normals[2 * vertex] / 127, normals[2 * vertex + 1] / 127];
    return {
      position: [x, y, z],
      normal: new Vector3((u + v) / 2, 1 - Math.max(Math.abs(u), Math.abs(v)), (u - v) / 2),
    };
  });
}

test("compact vertices are the whole ones in 6 bytes, with normals within two thirds of a degree", (context) => {
  for (const { mesher, cx, cz, level } of cases(context, 2)) {
    const options = { colors: "rgb", targets: true };
    const [whole, compact] = [false, true].map((each) =>
      meshOf(mesher, cx, cz, level, { ...options, compact: each }),
    );
    assert.equal(compact.heights.byteLength + compact.normals.byteLength, 2 * whole.positions.length);
    for (const [own, expected] of [
      [compact, whole],
      [compact.targets, whole.targets],
    ]) {
      for (const [i, { position, normal }] of expand(compact, own).entries()) {
        near(position, expected.positions.subarray(3 * i, 3 * i + 3), 1e-5);
        assert.equal(position[1], expected.positions[3 * i + 1]);
        assert.ok(normal.angleTo(new Vector3().fromArray(expected.normals, 3 * i)) < (0.67 * Math.PI) / 180);
      }
      assert.deepEqual(
        [own.colors, own.weights, own.positions],
        [expected.colors, expected.weights, undefined],
      );
    }
    const bare = meshOf(mesher, cx, cz, level, { compact: true });
    for (const key of ["heights", "normals"]) assert.deepEqual(bare[key], compact[key]);
    for (const key of ["indices", "bounds"]) assert.deepEqual(bare[key], whole[key]);
  }
});

test("chunks of one shape share one array of indices, and one with holes has its own until they change", (context) => {
  const terrain = hills(105, { holes: new Uint8Array(105 * 105) });
  const mesher = mesherFor(context, terrain);
  const all = () => samplesOf({ x0: 0, z0: 0, x1: 3, z1: 3 }).map(([cx, cz]) => mesher.indices(cx, cz, 0));
  const first = all();
  assert.equal(new Set(first).size, 4);
  mesher.withMesh(2, 1, 0, { compact: true }, ({ indices }) => assert.equal(indices, first[0]));
  assert.equal(mesher.indices(0, 0, 0, { skirts: false }).length, 6 * 32 * 32);

  const dig = (x) => writeRect(terrain.holes, 105, { x0: x, z0: 5, x1: x, z1: 5 }, Uint8Array.of(1));
  dig(5);
  const holed = mesher.indices(0, 0, 0);
  assert.deepEqual([first[0].length - holed.length, new Set(all()).size], [3 * 6, 5]);
  writeRect(terrain.heights, 105, { x0: 9, z0: 9, x1: 9, z1: 9 }, Float32Array.of(1));
  assert.equal(mesher.indices(0, 0, 0), holed);
  dig(20);
  assert.equal(first[0].length - mesher.indices(0, 0, 0).length, 3 * 12);

  const expected = structuredClone(first[0], { transfer: [first[0].buffer] });
  assert.deepEqual(mesher.indices(1, 1, 0), expected);
});

test("meshing round a hole leaves the shared copy of the heights as queries and other chunks need it", (context) => {
  const terrain = makeField(17, 9, (x, z) => (x === 8 && z === 4 ? NaN : 0.5 + x / 40), { chunkRes: 9 });
  const [query, mesher] = [queryFor(context, terrain), mesherFor(context, terrain)];
  const answers = () =>
    samplesOf({ x0: -16, z0: -8, x1: 16, z1: 8 }).map(([x, z]) => query.heightAt(x / 2, z / 2));
  const [before, west] = [answers(), meshOf(mesher, 0, 0, 0)];
  meshOf(mesher, 1, 0, 0);
  assert.deepEqual([answers(), meshOf(mesher, 0, 0, 0)], [before, west]);
});

test("it follows an editor, scalars, replaced arrays and refresh, and revises only the chunks that may differ", (context) => {
  const asset = fullAsset();
  const [query, mesher, editor] = [queryFor(context, asset), mesherFor(context, asset), createEditor(asset)];
  context.after(() => editor.dispose());
  const chunks = samplesOf({ x0: 0, z0: 0, x1: 3, z1: 3 });
  const camera = { x: 0, y: 400, z: 0, viewHeight: 300 };
  const stateOf = (own) => [
    own.select(camera),
    chunks.map(([cx, cz]) => meshOf(own, cx, cz, 1, { colors: "rgb" })),
  ];
  const revisions = () => chunks.map(([cx, cz]) => mesher.revision(cx, cz));
  const at = { x: 0, z: -48, radius: 5 };
  for (const [change, revised] of [
    [() => editor.apply({ ...at, tool: "raise", strength: 9 }), 2],
    // The query is the first to copy the change.
    [() => (editor.undo(), query.heightAt(0, 0)), 2],
    [() => editor.apply({ ...at, tool: "color", color: [0, 1, 0] }), 2],
    // The chunk to the west reads this sample for its normals.
    [() => writeRect(asset.heights, 129, { x0: 33, z0: 8, x1: 33, z1: 8 }, Float32Array.of(1)), 2],
    [() => (asset.height = 50), 16],
    [() => (asset.colors = null), 16],
    [() => (asset.heights = asset.heights.toReversed()), 16],
    [() => (asset.heights.reverse(), mesher.refresh()), 16],
  ]) {
    const [before, old] = [stateOf(mesher), revisions()];
    change();
    assert.equal(revisions().filter((revision, i) => revision > old[i]).length, revised, String(change));
    assert.notDeepEqual(stateOf(mesher), before);
    assert.deepEqual(stateOf(mesher), stateOf(mesherFor(context, structuredClone(asset))));
  }
});

test("inside the callback nothing can move or overwrite the mesh, and what needs no memory still works", (context) => {
  const terrain = hills(65);
  const [query, mesher, other] = [
    queryFor(context, terrain),
    mesherFor(context, terrain),
    mesherFor(context, hills(33)),
  ];
  const [expected, large] = [meshOf(mesher, 1, 1, 2), makeField(1025, 1025, () => 0)];
  const { heapBytes } = memoryUsage();
  mesher.withMesh(1, 1, 2, {}, ({ positions, normals, indices }) => {
    for (const work of [
      () => createMesher(large),
      () => chunkMesh(terrain, 0, 0, 33, 0),
      () => mesher.withMesh(0, 0, 2, {}, assert.fail),
      () => mesher.withMesh(0, 0, 0, { targets: true }, assert.fail),
      () => other.withMesh(0, 0, 0, {}, assert.fail),
      () => mesher.refresh(),
    ])
      throwsCode(work, "mesh_lent", /before or after the callback/);
    assert.equal(mesher.indices(1, 1, 2), indices);
    near(query.heightAt(0, 0), pointOf(terrain, 32, 32)[1], 1e-9);
    assert.deepEqual(chunkOrigin(terrain, 1, 1, 33), [16, 16]);
    assert.deepEqual([positions, normals], [expected.positions, expected.normals]);
  });
  assert.equal(memoryUsage().heapBytes, heapBytes);
  // Now the memory does grow.
  mesherFor(context, large);
  assert.ok(memoryUsage().heapBytes > heapBytes);
  near(meshOf(mesher, 1, 1, 2).normals.subarray(0, 3), normalOf(terrain, 32, 32), 1e-6);
});

test("a callback may throw, or dispose of the mesher, and its mesh is refused afterwards", () => {
  const { liveBytes } = memoryUsage();
  const mesher = createMesher(hills(33));
  const [expected, fault] = [meshOf(mesher, 0, 0, 0), new RangeError("the user's own")];
  let kept;
  const fail = (mesh) => {
    kept = mesh;
    throw fault;
  };
  assert.throws(
    () => mesher.withMesh(0, 0, 0, { targets: true }, fail),
    (error) => error === fault,
  );
  for (const read of [() => kept.positions[0], () => kept.targets.normals.slice()])
    throwsCode(read, "disposed", /callback/);
  assert.deepEqual([kept.indices, kept.bounds], [expected.indices, expected.bounds]);
  mesher.withMesh(0, 0, 0, {}, (mesh) => {
    mesher.dispose();
    throwsCode(() => mesher.indices(0, 0, 0), "disposed");
    assert.deepEqual(copyOf(mesh), expected);
  });
  assert.equal(memoryUsage().liveBytes, liveBytes);
});

test("select keeps the chunks that three.js's frustum meets, at the levels that their errors allow", (context) => {
  const random = seeded(4);
  const terrain = hills(129, { origin: [1000, -500], holes: new Uint8Array(129 * 129) });
  // The first chunk has no ground, and the second a hole.
  for (const [x, z] of samplesOf({ x0: 0, z0: 0, x1: 32, z1: 32 })) terrain.holes[z * 129 + x] = 1;
  const mesher = mesherFor(context, terrain);
  const chunks = samplesOf({ x0: 0, z0: 0, x1: 3, z1: 3 })
    .slice(1)
    .map(([cx, cz]) => {
      const samples = samplesOf({ x0: 32 * cx, z0: 32 * cz, x1: 32 * cx + 32, z1: 32 * cz + 32 });
      const ground = samples.filter(([x, z]) => !terrain.holes[z * 129 + x]);
      const ys = ground.map(([x, z]) => pointOf(terrain, x, z)[1]);
      const [west, north] = [1000 + 32 * cx, -500 + 32 * cz];
      const box = new Box3().setFromArray([
        west,
        Math.min(...ys),
        north,
        west + 32,
        Math.max(...ys),
        north + 32,
      ]);
      const errors = [1, 2, 3].map((level) => chunkLodError(terrain, cx, cz, 33, level));
      return { cx, cz, box, errors, hasHoles: ground.length < samples.length };
    });
  const [counts, levels] = [new Set(), new Set()];
  for (let round = 0; round < 60; round++) {
    const somewhere = (reach) => [
      1064 + random.between(-reach, reach),
      random.between(0, reach),
      -436 + random.between(-reach, reach),
    ];
    const camera = perspective(somewhere(random.pick([40, 400])), somewhere(60), random.between(10, 70));
    camera.updateMatrixWorld();
    const matrix = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    const frustum = new Frustum().setFromProjectionMatrix(matrix);
    const lens = { ...camera.position, fov: camera.fov, viewHeight: 400, pixelError: 3 };
    const selected = mesher.select({ ...lens, viewProjection: matrix.elements });
    const seen = chunks.filter(({ box }) => frustum.intersectsBox(box));
    assert.deepEqual(
      selected.map(({ cx, cz }) => [cx, cz]),
      seen.map(({ cx, cz }) => [cx, cz]),
    );
    for (const [i, { box, errors, hasHoles }] of seen.entries()) {
      const tolerance =
        (3 / 400) * 2 * Math.tan((camera.fov * Math.PI) / 360) * box.distanceToPoint(camera.position);
      near(
        selected[i].level + selected[i].morph,
        chunkLodLevel(errors, tolerance, { cellSize: 1, hasHoles }),
        1e-9,
      );
      levels.add(selected[i].level);
    }
    assert.equal(mesher.select(lens).length, 15);
    const boxes = Float64Array.from(chunks.flatMap(({ box }) => [...box.min, ...box.max]));
    const shares = mesher.selectBoxes({ ...lens, viewProjection: matrix.elements }, boxes);
    assert.deepEqual(
      [...shares],
      chunks.map((chunk) => Number(seen.includes(chunk))),
    );
    counts.add(seen.length);
  }
  assert.ok(counts.size > 8 && levels.size === 4);
});

test("a fading box keeps all nearby, a quarter at fade, and a sixteenth from twice as far", (context) => {
  const boxes = Float64Array.from([10, 100, 200, 900].flatMap((x) => [x, 0, 0, x + 5, 5, 5]));
  const shares = mesherFor(context, hills(33)).selectBoxes({ x: 0, y: 1, z: 1 }, boxes, 100);
  assert.deepEqual([...shares], [1, 1 / 4, 1 / 16, 1 / 16]);
});

test("a bad height is named, and once it is mended the mesher goes on", (context) => {
  const terrain = hills(33);
  const [mesher, at] = [mesherFor(context, terrain), { x0: 3, z0: 4, x1: 3, z1: 4 }];
  writeRect(terrain.heights, 33, at, Float32Array.of(NaN));
  throwsCode(() => meshOf(mesher, 0, 0, 0), "invalid_height", /\(3, 4\)/);
  writeRect(terrain.heights, 33, at, Float32Array.of(0.5));
  assert.equal(meshOf(mesher, 0, 0, 0, { compact: true }).heights[4 * 33 + 3], 10);
  throwsCode(() => meshOf(mesher, 1, 0, 0), "out_of_range", /chunk/);
  throwsCode(() => mesher.indices(0, 0, 16), "out_of_range", /level/);
  throwsCode(
    () => mesher.select({ x: 0, y: 0, z: 0, viewProjection: [1] }),
    "invalid_argument",
    /viewProjection/,
  );
});
