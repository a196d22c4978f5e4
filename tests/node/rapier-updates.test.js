import assert from "node:assert/strict";
import { test } from "node:test";
import { makeTerrainAsset, memoryUsage } from "terrane";
import { createTerrainColliders } from "terrane/rapier";
import { near, throwsCode } from "../support/assert.js";
import { makeField, samplesOf, wholeRect } from "../support/fields.js";
import { randomProto, recordOf, wholeAsset } from "../support/layers.js";
import { addBody, heightIn, RAPIER, step, terrainWorld, worldFor } from "../support/physics.js";
import { seeded } from "../support/random.js";
import { scaling, TRANSFORMS, translation } from "../support/vectors.js";

/** 3 x 3 chunks of 8 m, level at y = 5. */
const plain = () => makeField(25, 25, () => 0.5, { chunkRes: 9, height: 10, holes: new Uint8Array(625) });
/** Round local (-8, -8), inside the first chunk. */
const PATCH = { x0: 2, z0: 2, x1: 6, z1: 6 };

function fill(values, rect, value) {
  for (const [x, z] of samplesOf(rect)) values[25 * z + x] = value;
  return rect;
}

function putToSleep(world, ...positions) {
  const bodies = positions.map((position) => addBody(world, position));
  step(world, 300);
  assert.ok(bodies.every((body) => body.isSleeping()));
  return bodies;
}

test("a sleeping ball follows the ground down, and one far away sleeps on", (context) => {
  const field = plain();
  const { world, physics } = terrainWorld(context, field);
  const [ball, far] = putToSleep(world, [-8, 5.5, -8], [8, 5.5, 8]);
  physics.update(fill(field.heights, PATCH, 0.3));
  step(world, 2);
  assert.ok(far.isSleeping());
  step(world, 100);
  near(ball.translation().y, 3.5, 0.01);
});

test("ground that rises into a ball asleep on something else wakes it", (context) => {
  const field = plain();
  const { world, physics } = terrainWorld(context, field, { matrix: translation(100, 0, 0) });
  world.createCollider(RAPIER.ColliderDesc.cuboid(1, 0.1, 1).setTranslation(92, 7.9, -8));
  const [ball] = putToSleep(world, [92, 8.5, -8]);
  physics.update(fill(field.heights, PATCH, 0.83));
  step(world, 100);
  near(ball.translation().y, 8.8, 0.02);
});

test("holes open and close, and the collider keeps its handle and its settings", (context) => {
  const field = plain();
  const configured = [];
  const { world, physics } = terrainWorld(context, field, { configure: (_, part) => configured.push(part) });
  const before = physics.colliders;
  const [ball] = putToSleep(world, [-8, 5.5, -8]);
  physics.update(fill(field.holes, PATCH, 1));
  step(world, 100);
  assert.ok(ball.translation().y < 0);
  physics.update(fill(field.holes, PATCH, 0));
  world.step();
  near(heightIn(world, -8.2, -8.1), 5, 1e-4);
  assert.ok(physics.colliders.every((collider, i) => collider === before[i]));
  assert.equal(configured.length, 9);
});

test("a chunk's collider goes with its last triangle, and comes back", (context) => {
  const field = plain();
  const { world, physics } = terrainWorld(context, field);
  const chunk = { x0: 0, z0: 0, x1: 8, z1: 8 };
  const countAfter = (hole) => {
    physics.update(fill(field.holes, chunk, hole));
    return [physics.colliders.length, world.colliders.len()];
  };
  assert.deepEqual(
    [countAfter(1), countAfter(0)],
    [
      [8, 8],
      [9, 9],
    ],
  );
});

test("a proxy follows its instance into another chunk", (context) => {
  const collider = { kind: "box", radius: 1, height: 2 };
  const layers = [
    { name: "rock", proto: randomProto(seeded(1)), instances: recordOf({ x: -8, y: 5, z: -8 }), collider },
  ];
  const asset = makeTerrainAsset({ ...plain(), layers });
  const { world, physics } = terrainWorld(context, asset);
  asset.layers[0].pos[0] = 32768;
  physics.update({ x0: 4, z0: 4, x1: 12, z1: 4 });
  world.step();
  near([heightIn(world, -8.2, -8.1), heightIn(world, 0.2, -8.1)], [5, 7], 1e-3);
  assert.equal(physics.colliders.length, 10);
});

test("without a rect, an update follows a new size, origin and chunkRes", (context) => {
  const field = plain();
  const { world, physics } = terrainWorld(context, field);
  Object.assign(field, { size: 48, base: 1, origin: [100, 0], chunkRes: 13 });
  physics.update();
  world.step();
  assert.equal(world.colliders.len(), 4);
  near([heightIn(world, 100.2, 0.1), heightIn(world, 147.8, 23.9)], [6, 6], 1e-4);
  assert.equal(heightIn(world, 0.2, 0.1), null);
});

test("an update that fails changes nothing", (context) => {
  const field = plain();
  const { world, physics } = terrainWorld(context, field);
  field.heights.fill(0.1).fill(NaN, -1);
  throwsCode(() => physics.update(wholeRect(field)), "invalid_height", /\(24, 24\)/);
  world.step();
  near(heightIn(world, -8.2, -8.1), 5, 1e-4);
});

test("an update is not upset by a body or a collider that its user has just removed", (context) => {
  const { world, physics } = terrainWorld(context, plain());
  world.removeRigidBody(...putToSleep(world, [-8, 5.5, -8]));
  world.removeCollider(physics.colliders[0], true);
  physics.update(PATCH);
  world.step();
  near(heightIn(world, -8.2, -8.1), 5, 1e-4);
});

test("dispose removes only its own colliders, drops what lay on them, and may be repeated", (context) => {
  const { liveBytes } = memoryUsage();
  const { world, physics } = terrainWorld(context, plain());
  const [ball] = putToSleep(world, [1, 5.5, 1]);
  physics[Symbol.dispose]();
  physics.dispose();
  step(world, 100);
  assert.ok(ball.translation().y < 0);
  assert.deepEqual([world.colliders.len(), physics.colliders, memoryUsage().liveBytes], [1, [], liveBytes]);
  throwsCode(() => physics.update(), "disposed");
});

test("once the world is freed, dispose is safe and update is a coded error", (context) => {
  const { world, physics } = terrainWorld(context, plain());
  world.free();
  throwsCode(() => physics.update(), "disposed", /freed/);
  physics.dispose();
  assert.deepEqual(physics.colliders, []);
});

test("what cannot be placed or understood is refused, and leaves no collider behind", (context) => {
  const world = worldFor(context);
  const create = (options, terrain = plain()) => createTerrainColliders(RAPIER, world, terrain, options);
  for (const [body, code, message] of [
    [() => create({ matrix: TRANSFORMS.sheared }), "invalid_matrix", /cannot shear/],
    [() => create({ matrix: TRANSFORMS.mirrored }), "invalid_matrix", /not mirror/],
    [() => create({ matrix: scaling(1, 0, 1) }), "invalid_matrix", /invertible/],
    [() => create({ matrix: TRANSFORMS.unmoved.with(3, 5) }), "invalid_matrix", /column-major/],
    [() => create({ matrix: scaling(1, 2, 1) }, wholeAsset(seeded(1))), "invalid_matrix", /proxies: false/],
    [() => create({ matrix: translation(NaN, 0, 0) }), "invalid_argument", /^matrix\[12\]/],
    [() => create({ anchor: [1, 2] }), "invalid_argument", /^anchor/],
    [() => create({ shape: "voxels" }), "invalid_argument", /^shape/],
    [() => create({ friction: 1 }), "invalid_argument", /no option "friction".*configure/],
    [() => create({}, null), "invalid_argument", /^terrain/],
    [() => create({}, { ...plain(), size: "24" }), "invalid_argument", /^size/],
    [() => create({}, { ...plain(), origin: [0] }), "invalid_argument", /^origin/],
    [() => createTerrainColliders(world, RAPIER, plain()), "invalid_argument", /^rapier/],
    [() => createTerrainColliders(RAPIER, plain()), "invalid_argument", /^world/],
  ]) {
    throwsCode(body, code, message);
  }
  assert.throws(() => create({ configure: (_, { cz }) => assert.ok(cz < 2) }), assert.AssertionError);
  assert.equal(world.colliders.len(), 0);
});
