import assert from "node:assert/strict";
import { test } from "node:test";
import { makeTerrainAsset } from "terrane";
import { TerrainObject } from "terrane/three";
import { ArrayCamera, Box3, DoubleSide, FrontSide, Matrix4, MeshBasicMaterial, Vector3 } from "three";
import { near } from "../support/assert.js";
import { makeField } from "../support/fields.js";
import {
  builtMeshes,
  hills,
  levelOf,
  overhead,
  perspective,
  record,
  shownMeshes,
  tile,
} from "../support/three-scenes.js";

function levelsFor(terrain, camera, height) {
  terrain.update(camera, height);
  return shownMeshes(terrain, "ground").map(levelOf);
}

/** The greatest distance in pixels between a sample on screen and the drawn surface under it, by three.js's arithmetic. */
function worstError(terrain, camera, height) {
  const field = terrain.asset;
  let worst = 0;
  for (const mesh of shownMeshes(terrain, "ground")) {
    const step = 2 ** Math.floor(levelOf(mesh));
    const width = 32 / step + 1;
    const vertex = (column, row) => mesh.getVertexPosition(row * width + column, new Vector3());
    const first = vertex(0, 0)
      .add(mesh.position)
      .addScalar(field.size / 2);
    for (let i = 0; i < 32 * 32; i++) {
      const [x, z] = [i % 32, i >> 5];
      const [column, row, u, v] = [
        Math.floor(x / step),
        Math.floor(z / step),
        (x / step) % 1,
        (z / step) % 1,
      ];
      const [corner, east, south] = u + v <= 1 ? [0, u, v] : [1, 1 - v, 1 - u];
      const drawn = vertex(column + corner, row + corner)
        .multiplyScalar(1 - east - south)
        .addScaledVector(vertex(column + 1, row), east)
        .addScaledVector(vertex(column, row + 1), south);
      const real = drawn
        .clone()
        .setY(field.heights[(first.z + z) * field.resolution + first.x + x] * field.height);
      const [a, b] = [drawn, real].map((point) => mesh.localToWorld(point).project(camera));
      if (Math.max(Math.abs(b.x), Math.abs(b.y), Math.abs(b.z)) < 1)
        worst = Math.max(worst, (Math.hypot(a.x - b.x, a.y - b.y) * height) / 2);
    }
  }
  return worst;
}

test("the error on screen stays within pixelError, and comes near it, however the object is placed", () => {
  const slanted = overhead(300);
  slanted.position.set(0, 300, 900);
  slanted.lookAt(0, 0, 0);
  for (const [camera, height, pixelError, scale] of [
    [perspective([0, 60, 260], [0, 0, 0], 30), 200, 2, [1, 1, 1]],
    [perspective([500, 90, 0], [0, 0, 0], 20), 300, 4, [1, 3, 0.5]],
    [perspective([0, 0.9, 6], [0, 0, 0], 30), 400, 3, [0.01, 0.02, 0.01]],
    [slanted, 250, 1, [1, 2, 1]],
  ]) {
    const terrain = new TerrainObject(hills(257), { pixelError });
    terrain.scale.set(...scale);
    terrain.rotation.y = 0.7;
    terrain.position.y = -10 * scale[1];
    assert.ok(Math.max(...levelsFor(terrain, camera, height)) >= 1);
    const error = worstError(terrain, camera, height);
    assert.ok(error <= pixelError && error > pixelError / 4, `${error} pixels of ${pixelError}`);
  }
});

test("levels follow the viewport, the lens and pixelError alike", () => {
  const terrain = new TerrainObject(hills(33));
  const levelFor = (zoom, height, pixelError) => {
    const camera = Object.assign(perspective([0, 10, 400]), { zoom });
    camera.updateProjectionMatrix();
    return levelsFor(Object.assign(terrain, { pixelError }), camera, height)[0];
  };
  const finer = levelFor(1, 800, 2);
  near([levelFor(2, 400, 2), levelFor(1, 400, 1)], [finer, finer], 1e-9);
  assert.ok(levelFor(1, 400, 2) > finer);
});

test("moving away passes through every level without a step", () => {
  const terrain = new TerrainObject(hills(33));
  const levels = Array.from(
    { length: 1200 },
    (_, i) => levelsFor(terrain, perspective([0, 10, 20 * 1.005 ** i]), 500)[0],
  );
  assert.deepEqual([levels[0], levels.at(-1)], [0, 3]);
  for (const [i, level] of levels.slice(1).entries())
    assert.ok(level >= levels[i] && level - levels[i] < 0.03);
});

test("flat ground keeps its vertices near the camera, and a hole keeps them for longer", () => {
  const [flat, holed] = [0, NaN].map((middle) =>
    makeField(33, 33, (x, z) => (x === 9 && z === 9 ? middle : 0)),
  );
  const levelOn = (field, pixels) => levelsFor(new TerrainObject(field), overhead(32), 32 * pixels)[0];
  assert.deepEqual(
    [levelOn(flat, 8), levelOn(flat, 1), levelOn(holed, 1), levelOn(holed, 0.1)],
    [0, 3, 0, 3],
  );
});

test("only what is in view is built, and what has left it is freed", () => {
  const terrain = new TerrainObject(hills(257, { seaLevel: 0.9 }));
  assert.equal(builtMeshes(terrain).length, 0);
  terrain.update(overhead(30, 16, -48));
  const first = builtMeshes(terrain);
  assert.deepEqual(
    first.map((mesh) => [mesh.name, ...mesh.position]),
    [
      ["ground", 16, 0, -48],
      ["water", 16, 0, -48],
    ],
  );

  let freed = 0;
  for (const { geometry } of first) geometry.addEventListener("dispose", () => freed++);
  terrain.update(overhead(30));
  assert.deepEqual([shownMeshes(terrain).length, builtMeshes(terrain).length, freed], [8, 10, 0]);
  for (let i = 0; i < 200; i++) terrain.update(overhead(30));
  assert.deepEqual([builtMeshes(terrain).length, freed], [8, 2]);
  terrain.update(overhead(30, 16, -48));
  assert.equal(shownMeshes(terrain).length, 2);
});

test("chunks at one level share an index buffer, which only the last of them that was drawn lets a renderer delete", () => {
  const terrain = new TerrainObject(hills(129));
  terrain.update(overhead(130), 4000);
  const geometries = builtMeshes(terrain).map(({ geometry }) => geometry);
  assert.deepEqual([geometries.length, new Set(geometries.map(({ index }) => index)).size], [16, 1]);
  const deleted = [];
  for (const geometry of geometries.slice(0, 3))
    geometry.addEventListener("dispose", () => deleted.push(geometry.index !== null));
  terrain.dispose();
  assert.deepEqual(deleted, [false, false, true]);
});

test("a camera that holds NaN shows nothing, and does not throw", () => {
  assert.deepEqual(levelsFor(new TerrainObject(hills(33)), perspective([NaN, 9, 9])), []);
});

test("shadow casters, several cameras and frustumCulled widen what is kept; a zero scale shows nothing", () => {
  const countWith = (settings, camera = overhead(30, 16, 16)) =>
    levelsFor(Object.assign(new TerrainObject(hills(129)), settings), camera).length;
  const eyes = [overhead(30, 16, 16), overhead(30, -48, 16)];
  for (const eye of eyes) eye.updateMatrixWorld();
  const counts = [{}, { castShadow: true }, { frustumCulled: false }].map((settings) => countWith(settings));
  assert.deepEqual([...counts, countWith({}, new ArrayCamera(eyes))], [1, 16, 16, 2]);
  const flattened = new TerrainObject(hills(33));
  flattened.scale.y = 0;
  assert.deepEqual(levelsFor(flattened, overhead(30)), []);
});

test("origin places a rectangular terrain with uneven chunks, and the bounds hold all vertices", () => {
  const field = makeField(50, 20, (x, z) => (x * z) / 931, {
    origin: [1000, -300],
    size: 98,
    height: 5,
    base: 7,
    chunkRes: 17,
  });
  const terrain = Object.assign(new TerrainObject(field), { frustumCulled: false });
  terrain.position.x = 10;
  terrain.update(overhead(200));
  const { min, max } = new Box3().setFromObject(terrain, true);
  near([min.x, min.z, ...max], [1010, -300, 1108, 12, -281], 1e-4);
  for (const mesh of builtMeshes(terrain)) {
    const { boundingBox, attributes } = mesh.geometry;
    const box = boundingBox.clone().expandByScalar(1e-5);
    for (let i = 0; i < attributes.position.count; i++)
      assert.ok(box.containsPoint(mesh.getVertexPosition(i, new Vector3())));
  }
});

const layered = (...layers) =>
  makeTerrainAsset({ ...makeField(65, 33, () => 0, { chunkRes: 33, height: 40 }), layers });

test("instances stand where their records say, and are kept while they lean into view", () => {
  const instances = [record(-1, 30, 5, 7, [2, 0, 1]), record(20, 0, 0)].flat();
  const terrain = new TerrainObject(layered({ name: "wide", proto: tile(), instances }));
  terrain.update(overhead(1, 2, 5));
  const mesh = shownMeshes(terrain, "wide").find((each) => each.position.x < 0);
  const matrix = new Matrix4();
  mesh.getMatrixAt(0, matrix);
  near(
    [...new Vector3(0.5, 0.5, 0).applyMatrix4(matrix.premultiply(mesh.matrixWorld))],
    [2.5, 33.5, 5],
    1e-3,
  );
  near(mesh.instanceColor.array, [2, 0, 1], 0.005);
  assert.equal(mesh.count, 1);
});

test("a fading layer keeps all nearby, a quarter at fade, and a sixteenth from twice as far", () => {
  const instances = Array.from({ length: 160 }, (_, i) => record(-16, 0, i / 100)).flat();
  const terrain = new TerrainObject(
    layered(
      { name: "grass", proto: tile(), instances, fade: 50 },
      { name: "trees", proto: tile(), instances },
    ),
  );
  for (const scale of [1, 0.1]) {
    terrain.scale.setScalar(scale);
    const countsAt = (distance) => {
      terrain.update(perspective([-16 * scale, (0.5 + distance) * scale, 0], [-16 * scale, 0, 0]));
      return ["grass", "trees"].map((name) => shownMeshes(terrain, name)[0].count);
    };
    assert.deepEqual([24, 50.05, 101, 5000].map(countsAt), [
      [160, 160],
      [40, 160],
      [10, 160],
      [10, 160],
    ]);
  }
});

test("layers get their own flags and materials, and every mesh the object's", () => {
  const instances = record(5, 0, 5);
  const [own, asked] = [new MeshBasicMaterial(), []];
  const asset = layered(
    { name: "leaves", proto: tile([1, 1, 0]), instances, doubleSided: true, castShadow: false },
    { name: "posts", proto: tile(), instances },
    { name: "custom", proto: tile(), instances },
  );
  const layerMaterial = (layer, index) => (asked.push([layer.name, index]) === 3 ? own : undefined);
  const terrain = new TerrainObject(asset, { layerMaterial });
  terrain.update(overhead(100));
  Object.assign(terrain, { castShadow: true, receiveShadow: true, renderOrder: 3, material: own });
  terrain.update(overhead(100));
  terrain.layers.set(2);
  const [leaves, posts, custom, ground] = ["leaves", "posts", "custom", "ground"].map(
    (name) => shownMeshes(terrain, name)[0],
  );
  const traits = ({ castShadow, material }) => [castShadow, material.side, material.vertexColors];
  assert.deepEqual([leaves, posts].map(traits), [
    [false, DoubleSide, true],
    [true, FrontSide, false],
  ]);
  assert.ok(custom.material === own && ground.material === own);
  assert.deepEqual(asked, [
    ["leaves", 0],
    ["posts", 1],
    ["custom", 2],
  ]);
  for (const mesh of builtMeshes(terrain))
    assert.deepEqual([mesh.receiveShadow, mesh.renderOrder, mesh.layers.mask], [true, 3, 4]);
});
