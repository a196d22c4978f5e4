import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createEditor,
  findInstances,
  instanceTouching,
  layerChunkInstances,
  makeTerrainAsset,
  chunkOrigin,
  TerrainQuery,
} from "terrane";
import { createStreamColliders, createTerrainColliders } from "terrane/rapier";
import { StreamObject, TerrainObject } from "terrane/three";
import * as THREE from "three";
import { near } from "../support/assert.js";
import { hills } from "../support/editing.js";
import { storeOf } from "../support/island.js";
import { worldFor } from "../support/open-worlds.js";
import * as physics from "../support/physics.js";
import { seeded } from "../support/random.js";

const SHAPES = [
  new THREE.TorusKnotGeometry(1.5, 0.5, 12, 4).translate(0, 3, 0),
  new THREE.PlaneGeometry(3, 9),
];
const COLLIDERS = [
  { kind: "cylinder", radius: 1, height: 6 },
  { kind: "box", radius: 1.5, height: 2 },
];

/** Two layers of instances that lean, and reach across the borders of chunks and tiles. */
function grove() {
  const random = seeded(5);
  const record = () => [
    ...[random.between(-48, 48), random.between(50, 70), random.between(-40, 40)],
    ...[
      random.between(0.3, 3),
      random.between(0, 6),
      1,
      1,
      1,
      random.between(-0.6, 0.6),
      random.between(-0.6, 0.6),
    ],
  ];
  const layers = SHAPES.map(({ attributes: { position, normal }, index }, i) => ({
    name: ["knots", "boards"][i],
    proto: { positions: position.array, normals: normal.array, indices: index.array },
    collider: COLLIDERS[i],
    instances: Array.from({ length: 40 }, record).flat(),
  }));
  const asset = makeTerrainAsset({ ...hills(97, 81), origin: [100, -300], chunkRes: 9, layers });
  // The heights become those that a world keeps.
  asset.heights = asset.heights.map((height) => Math.round(height * 65535) / 65535);
  return asset;
}

const CENTRE = new THREE.Matrix4().makeTranslation(148, 0, -260);

/** Each instance as a mesh of three.js, by the matrices that draw it. */
function meshesOf(asset, matrix, shapes = SHAPES) {
  const meshes = [];
  for (let chunk = 0; chunk < 2 * 120; chunk++) {
    const [layerIndex, cx, cz] = [chunk % 2, (chunk >> 1) % 12, Math.floor(chunk / 24)];
    const [{ count = 0, matrices } = {}, [x, z]] = [
      layerChunkInstances(asset, layerIndex, cx, cz) ?? {},
      chunkOrigin(asset, cx, cz, 9),
    ];
    for (let i = 0; i < count; i++) {
      const mesh = new THREE.Mesh(
        shapes[layerIndex],
        new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }),
      );
      mesh.matrixWorld.fromArray(matrices, 16 * i).premultiply(new THREE.Matrix4().makeTranslation(x, 0, z));
      const foot = new THREE.Vector3().setFromMatrixPosition(mesh.matrixWorld);
      [mesh.userData] = findInstances(
        asset,
        { x: foot.x, z: foot.z, radius: 0.001 },
        { layers: [layerIndex] },
      );
      mesh.matrixWorld.premultiply(matrix);
      meshes.push(mesh);
    }
  }
  return meshes;
}

function* raysAt(matrix, count) {
  const random = seeded(2);
  const point = (reach, low, high) =>
    new THREE.Vector3(
      random.between(-reach, reach),
      random.between(low, high),
      random.between(-reach, reach),
    ).applyMatrix4(matrix);
  for (let i = 0; i < count; i++) {
    const origin = point(i % 2 ? 45 : 200, 72, 90);
    yield new THREE.Raycaster(origin, point(45, 55, 75).sub(origin).normalize());
  }
}

function assertHits(cast, meshes, matrix) {
  let struck = 0;
  for (const raycaster of raysAt(matrix, 150)) {
    const [origin, direction] = [raycaster.ray.origin.toArray(), raycaster.ray.direction.toArray()];
    const [ground, [expected]] = [cast(origin, direction), raycaster.intersectObjects(meshes)];
    const hit = cast(origin, direction, Infinity, { instances: true });
    if (!expected || expected.distance > (ground?.distance ?? Infinity)) {
      assert.deepEqual(hit, ground);
      continue;
    }
    struck++;
    assert.deepEqual([hit.instance.id, hit.triangle], [expected.object.userData.id, expected.faceIndex]);
    const normal = expected.face.normal.applyNormalMatrix(
      new THREE.Matrix3().getNormalMatrix(expected.object.matrixWorld),
    );
    normal.multiplyScalar(-Math.sign(normal.dot(raycaster.ray.direction)));
    near(
      [hit.distance, ...hit.point, ...hit.normal],
      [expected.distance, ...expected.point, ...normal],
      2e-3,
    );
    assert.equal(cast(origin, direction, hit.distance - 0.01, { instances: true }), null);
    const other = cast(origin, direction, Infinity, { instances: [1 - hit.instance.layerIndex] });
    assert.notEqual(other?.instance?.layer, hit.instance.layer);
  }
  assert.ok(struck > 25, `${struck} were struck`);
}

test("a query's rays hit the instances that three.js's hit, under any matrix", () => {
  const skewed = new THREE.Matrix4()
    .makeRotationFromEuler(new THREE.Euler(0.3, 1, -0.2))
    .scale(new THREE.Vector3(2, 0.7, -1.2))
    .setPosition(9, -40, 70);
  for (const matrix of [null, skewed]) {
    const asset = grove();
    const query = new TerrainQuery([
      { asset: hills(5), matrix: new THREE.Matrix4().setPosition(9e3, 0, 0).elements },
      { asset, matrix: matrix?.elements },
    ]);
    const cast = (...args) => {
      const hit = query.raycast(...args);
      assert.equal(hit?.entry, hit?.instance && 1);
      return hit;
    };
    assertHits(cast, meshesOf(asset, matrix ?? CENTRE), matrix ?? CENTRE);
    query.dispose();
  }
});

test("a world's rays hit its asset's instances, and follow their moves", async (context) => {
  const asset = grove();
  const world = await worldFor(context, await storeOf(asset), { workers: 0 });
  const meshes = meshesOf(asset, CENTRE);
  await world.load(world.info.bounds);
  assertHits((...args) => world.raycast(...args), meshes, CENTRE);
  const [editor, { id }] = [
    createEditor(world),
    meshes.find(({ userData }) => userData.layer === "boards").userData,
  ];
  editor.moveInstance(id, { x: 164, z: -236, y: 150, yaw: 0, tilt: [0, 0] });
  editor.dispose();
  const hit = world.raycast([164, 150, 900], [0, 0, -5], Infinity, { instances: ["boards"] });
  assert.equal(hit.instance.id, id);
  near([hit.distance, ...hit.normal], [1136, 0, 0, 1], 0.001);
});

test("three.js's Raycaster hits instances only when its params ask for them", async (context) => {
  const asset = grove();
  const world = await worldFor(context, await storeOf(asset), { workers: 0 });
  await world.load(world.info.bounds);
  for (const object of [new TerrainObject(asset), new StreamObject(world)]) {
    object.position.set(5, 6, 7);
    object.scale.setScalar(2);
    object.updateMatrixWorld();
    const matrix = CENTRE.clone().premultiply(object.matrixWorld);
    const meshes = meshesOf(asset, matrix);
    let struck = 0;
    for (const raycaster of raysAt(matrix, 40)) {
      const [[ground], [expected]] = [raycaster.intersectObject(object), raycaster.intersectObjects(meshes)];
      assert.equal(ground?.instance, undefined);
      raycaster.params.Terrane = { instances: true };
      const [hit] = raycaster.intersectObject(object);
      const nearest = expected?.distance < (ground?.distance ?? Infinity) ? expected : ground;
      assert.equal(hit?.instance?.id, nearest?.object.userData.id);
      near(hit?.distance ?? 0, nearest?.distance ?? 0, 2e-3);
      struck += Number(Boolean(hit?.instance));
    }
    assert.ok(struck > 5);
    object.dispose();
  }
});

test("a hit in Rapier names the instance whose proxy it is, on an asset and on a world", async (context) => {
  const proxies = [
    new THREE.CylinderGeometry(1, 1, 6, 6).rotateY(Math.PI / 2).translate(0, 3, 0),
    new THREE.BoxGeometry(3, 2, 3).translate(0, 1, 0),
  ];
  const [asset, anchor] = [grove(), [200, 10, -400]];
  const turned = new THREE.Matrix4().makeRotationY(0.7).scale(new THREE.Vector3(1.5, 1.5, 1.5));
  const world = await worldFor(context, await storeOf(asset), { workers: 0 });
  await world.load(world.info.bounds);
  const streamed = (options) => {
    const own = physics.worldFor(context);
    const made = createStreamColliders(physics.RAPIER, own, world, options);
    own.step();
    return { world: own, physics: made };
  };
  for (const [made, placed] of [
    [physics.terrainWorld(context, asset, { anchor }), CENTRE],
    [physics.terrainWorld(context, asset, { anchor, matrix: turned.elements }), turned],
    [streamed({ anchor }), CENTRE],
    [streamed({ anchor, matrix: turned.elements }), turned.clone().multiply(CENTRE)],
  ]) {
    const matrix = new THREE.Matrix4().setPosition(...anchor.map((each) => -each)).multiply(placed);
    const meshes = meshesOf(asset, matrix, proxies);
    let struck = 0;
    for (const raycaster of raysAt(matrix, 100)) {
      const hit = physics.castRay(
        made.world,
        raycaster.ray.origin.toArray(),
        raycaster.ray.direction.toArray(),
      );
      if (!hit) continue;
      const instance = made.physics.instanceOf(
        hit.collider,
        raycaster.ray.at(hit.timeOfImpact, new THREE.Vector3()),
      );
      const isProxy = made.physics.partOf(hit.collider).kind === "proxies";
      assert.equal(
        instance?.id,
        isProxy ? raycaster.intersectObjects(meshes)[0].object.userData.id : undefined,
      );
      struck += Number(isProxy);
    }
    assert.ok(struck > 12, `${struck} were struck`);
  }
});

test("a contact names the instance that a body lies on, under a matrix", (context) => {
  const editor = createEditor(grove());
  const ids = [0, 3.5].map((x) => editor.placeInstance("boards", { x: x + 0.2, z: 3, y: 90 }));
  editor.dispose();
  const matrix = new THREE.Matrix4()
    .makeRotationY(2)
    .scale(new THREE.Vector3(3, 3, 3))
    .setPosition(7, -200, 1);
  const world = physics.worldFor(context);
  const ballAt = (x, y) =>
    physics.addBody(world, new THREE.Vector3(x, y, 3).applyMatrix4(matrix).toArray()).collider(0);
  // Rapier orders a pair by its handles.
  const balls = [ballAt(1.4, 92.3)];
  const made = createTerrainColliders(physics.RAPIER, world, editor.asset, { matrix: matrix.elements });
  balls.push(ballAt(2.5, 92.3), ballAt(0, 200));
  physics.step(world, 30);
  const named = (ball) => made.colliders.flatMap((collider) => made.instanceOf(collider, ball)?.id ?? []);
  assert.deepEqual(balls.map(named), [[ids[0]], [ids[1]], []]);
});

test("a point touches a collider from within it, or from as far as is allowed", () => {
  const editor = createEditor(grove());
  const id = editor.placeInstance("boards", { x: 0, z: 0, y: 95, scale: 2 });
  editor.dispose();
  const touched = (x, within) => instanceTouching(editor.asset, [x, 97, 0], within)?.id;
  assert.deepEqual(
    [touched(0), touched(3.9), touched(4.1), touched(4.1, 2), touched(3.1, 0)],
    [id, id, undefined, id, undefined],
  );
});
