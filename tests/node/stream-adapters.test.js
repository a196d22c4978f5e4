import assert from "node:assert/strict";
import { test } from "node:test";
import { createStreamColliders } from "terrane/rapier";
import { StreamObject } from "terrane/three";
import { MeshBasicMaterial, PerspectiveCamera, Raycaster, Vector3 } from "three";
import { near, throwsCode } from "../support/assert.js";
import { addBody, castRay, heightIn, RAPIER, step, worldFor } from "../support/physics.js";
import { seeded } from "../support/random.js";
import { keysOf, openSet, settle, tileSet } from "../support/tile-sets.js";
import { product, scaling, transform, translation, turn } from "../support/vectors.js";

const strip = (fields) =>
  tileSet({
    gridSize: [12, 1],
    height: { min: 0, max: 10 },
    streaming: { loadRadius: 1, unloadRadius: 1 },
    lod: { levels: 2, distanceBands: [10] },
    ...fields,
  });

test("with collision.enabled, the resident tiles are colliders on the queried surface", async (context) => {
  const [{ stream }, world, random] = [
    await openSet(context, strip({ collision: { enabled: true } })),
    worldFor(context),
    seeded(6),
  ];
  await settle(stream, 24, 8);
  const physics = createStreamColliders(RAPIER, world, stream, {
    configure: (desc, { x }) => desc.setFriction(x),
  });
  for (const [camera, tiles] of [
    [24, ["0,0", "1,0", "2,0"]],
    [56, ["2,0", "3,0", "4,0"]],
  ]) {
    await settle(stream, camera, 8);
    world.step();
    assert.deepEqual(keysOf(physics.colliders.map(physics.tileOf)).sort(), tiles);
    assert.equal(world.colliders.len(), 3);
    for (let i = 0; i < 100; i++) {
      const [x, z] = [random.between(0, 96), random.between(0, 16)];
      if (stream.heightAt(x, z) === null) assert.equal(heightIn(world, x, z), null);
      else near(heightIn(world, x, z), stream.heightAt(x, z), 1e-3);
    }
  }
  assert.equal(castRay(world, [70, 100, 5], [0, -1, 0]).collider.friction(), 4);
  stream.dispose();
  assert.equal(world.colliders.len(), 0);
});

test("a ball rests on a tile far from the origin, round an anchor", async (context) => {
  const set = strip({ origin: [2e7, 0], codeAt: () => 13107 });
  const [{ stream }, world] = [await openSet(context, set), worldFor(context)];
  const physics = createStreamColliders(RAPIER, world, stream, { enabled: true, anchor: [2e7, 0, 0] });
  await settle(stream, 2e7 + 24, 8);
  const ball = addBody(world, [16, 4, 8]);
  step(world, 200);
  near(ball.translation().y, 2.5, 0.01);
  physics.dispose();
  await settle(stream, 2e7 + 100, 8);
  assert.equal(world.colliders.len(), 1);
});

test("a matrix moves a stream's world as a whole, with each tile in its own place", async (context) => {
  const [{ stream }, world] = [await openSet(context, strip({ origin: [100, 40] })), worldFor(context)];
  const matrix = product(translation(5, 3, -7), turn(1), scaling(2, 2, 2));
  createStreamColliders(RAPIER, world, stream, { enabled: true, matrix });
  await settle(stream, 124, 48);
  world.step();
  for (const x of [103.3, 120.7, 141.2]) {
    const [east, up, south] = transform(matrix, [x, stream.heightAt(x, 45.6), 45.6]);
    near(heightIn(world, east, south), up, 1e-3, `at ${x}`);
  }
});

test("a stream that lies far out is refused without an anchor, but not one that only reaches far", async (context) => {
  const open = async (fields) => (await openSet(context, strip(fields))).stream;
  const [far, long, world] = [
    await open({ origin: [5e5, -5e6] }),
    await open({ gridSize: [1e5, 1] }),
    worldFor(context),
  ];
  throwsCode(
    () => createStreamColliders(RAPIER, world, far, { enabled: true }),
    "invalid_argument",
    /anchor/,
  );
  const physics = createStreamColliders(RAPIER, world, long, { enabled: true });
  await settle(long, 200_008, 8);
  assert.equal(physics.colliders.length, 3);
});

test("without collision.enabled there are no colliders, and wrong arguments are refused", async (context) => {
  const [{ stream }, world] = [await openSet(context, strip()), worldFor(context)];
  const physics = createStreamColliders(RAPIER, world, stream);
  await settle(stream, 24, 8);
  assert.deepEqual([physics.colliders, world.colliders.len()], [[], 0]);
  for (const [given, options] of [
    [{}, {}],
    [stream, { enabled: 1 }],
    [stream, { groundRes: 9 }],
    [stream, { anchor: [1] }],
  ])
    throwsCode(() => createStreamColliders(RAPIER, world, given, options), "invalid_argument");
});

/** What a renderer does before it draws. */
async function frame(object, camera, x) {
  camera.position.set(x, 30, 8);
  object.update(camera);
  await object.stream.idle();
  object.updateMatrixWorld();
  return object.children.map(({ userData }) => userData.tile.x).sort();
}

test("a StreamObject follows the camera in its own space, and shows each tile's latest mesh", async (context) => {
  const { stream } = await openSet(context, strip());
  const [object, camera] = [new StreamObject(stream), new PerspectiveCamera()];
  object.position.x = 1000;
  assert.deepEqual(await frame(object, camera, 1024), [0, 1, 2]);
  let freed = 0;
  object.children
    .find(({ userData }) => userData.tile.x === 0)
    .geometry.addEventListener("dispose", () => freed++);
  object.material = new MeshBasicMaterial();
  object.castShadow = true;
  assert.deepEqual([await frame(object, camera, 1040), freed], [[1, 2, 3], 1]);
  for (const {
    userData: { tile },
    geometry,
    matrixWorld,
    material,
    castShadow,
  } of object.children) {
    assert.ok(
      geometry.attributes.position.array === tile.mesh.positions &&
        material === object.material &&
        castShadow,
    );
    near(new Vector3().setFromMatrixPosition(matrixWorld).toArray(), [1008 + 16 * tile.x, 0, 8], 0);
  }
  const hits = new Raycaster(new Vector3(1033, 50, 3), new Vector3(0, -1, 0)).intersectObject(object);
  assert.deepEqual(
    hits.map((hit) => hit.object),
    [object],
  );
  near(hits[0].point.y, stream.heightAt(33, 3), 1e-9);
});

test("a StreamObject's tiles share index buffers, never hold arrays that were taken back, and show a listener's changes", async (context) => {
  const { stream } = await openSet(context, strip({ lod: { levels: 1 } }), { workers: 1 });
  const [object, camera] = [new StreamObject(stream), new PerspectiveCamera()];
  await frame(object, camera, 56);
  assert.equal(new Set(object.children.map(({ geometry }) => geometry.index)).size, 1);
  // No frame is drawn meanwhile.
  for (const x of [72, 56, 72]) await settle(stream, x, 8);
  for (const { geometry, userData } of object.children)
    assert.equal(geometry.attributes.position.array, stream.borrowMesh(userData.tile).positions);
  for (const type of ["load", "mesh"]) stream.on(type, ({ mesh }) => mesh.uvs.fill(7));
  await frame(object, camera, 150);
  assert.ok(object.children.every(({ geometry }) => geometry.attributes.uv.array[0] === 7));
});

test("a StreamObject can be drawn again after dispose, cloned, tied to one camera, and outlive its stream", async (context) => {
  const { stream } = await openSet(context, strip());
  const [object, camera] = [new StreamObject(stream), new PerspectiveCamera()];
  await frame(object, camera, 24);
  object.dispose();
  assert.equal(object.children.length, 0);
  assert.deepEqual(await frame(object, camera, 40), [1, 2, 3]);
  object.camera = camera;
  const clone = object.clone();
  assert.deepEqual(await frame(clone, new PerspectiveCamera(), 150), [1, 2, 3]);
  stream.dispose();
  object.update(camera);
  assert.deepEqual([object.children, clone.children], [[], []]);
  throwsCode(() => new StreamObject({}), "invalid_argument", /openTerrain/);
});
