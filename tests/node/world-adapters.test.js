import assert from "node:assert/strict";
import { test } from "node:test";
import { createEditor, TerrainQuery, unpackInstance } from "terrane";
import { createStreamColliders } from "terrane/rapier";
import { StreamObject } from "terrane/three";
import { Matrix4, MeshBasicMaterial, PerspectiveCamera, Raycaster, Vector3 } from "three";
import { near } from "../support/assert.js";
import { HOLE, island, placeOn, storeOf } from "../support/island.js";
import { settle, worldFor } from "../support/open-worlds.js";
import { addBody, castRay, heightIn, RAPIER, step, worldFor as physicsFor } from "../support/physics.js";
import { seeded } from "../support/random.js";

const asset = island();
const query = new TerrainQuery(asset);
const middle = placeOn(asset, [0.5, 0.5]);
const trees = Array.from({ length: 600 }, (_, i) => {
  const [x, y, z, scale] = unpackInstance(asset, asset.layers[0], i);
  return { x: x + middle[0], y, z: z + middle[1], scale };
});
const playerAt = (share) => ({
  x: placeOn(asset, share)[0],
  z: placeOn(asset, share)[1],
  radius: 25,
  draws: false,
});

async function server(context, players, terrain = asset, options) {
  const [world, physics] = [await worldFor(context, await storeOf(terrain)), physicsFor(context)];
  const colliders = createStreamColliders(RAPIER, physics, world, options);
  await settle(world, players);
  physics.step();
  return { world, physics, colliders };
}

test("Rapier has the ground, its holes and its trees round each player, and nowhere else", async (t) => {
  const players = [playerAt(HOLE), playerAt([0.4, 0.55]), playerAt([0.98, 0.98])];
  const { world, physics, colliders } = await server(t, players);
  const random = seeded(1);
  const isClear = (x, z) => trees.every((tree) => Math.hypot(tree.x - x, tree.z - z) > 1);
  let holes = 0;
  for (let i = 0; i < 900; i++) {
    const [x, z] = [players[i % 3].x + random.between(-25, 25), players[i % 3].z + random.between(-25, 25)];
    const expected = query.heightAt(x, z);
    if (!isClear(x, z)) continue;
    if (expected === null) assert.equal(heightIn(physics, x, z), null);
    else near(heightIn(physics, x, z), expected, 1e-3);
    holes += Number(expected === null && i % 3 === 0);
  }
  const close = trees.filter(({ x, z }) => Math.hypot(x - players[1].x, z - players[1].z) < 25);
  assert.ok(holes > 5 && close.length > 5);
  for (const { x, y, z, scale } of close)
    assert.ok(heightIn(physics, x + 0.05, z + 0.1) > y + 6 * scale - 1e-3);
  const { collider } = castRay(physics, [close[0].x, 100, close[0].z + 0.1], [0, -1, 0]);
  assert.ok(
    colliders.partOf(collider).kind === "proxies" && world.leaves.includes(colliders.tileOf(collider)),
  );
  assert.equal(heightIn(physics, ...placeOn(asset, [0.05, 0.9])), null);

  await settle(world, players[2]);
  physics.step();
  assert.equal(heightIn(physics, players[1].x, players[1].z), null);
  world.dispose();
  assert.equal(physics.colliders.len(), 0);
});

test("colliders follow each edit as it returns: a ball sinks into a pit and falls through a hole, and felled trees go", async (t) => {
  const player = { ...playerAt([0.34, 0.68]), radius: 80 };
  const { world, physics } = await server(t, player);
  const { x, z } = player;
  const [editor, ball] = [createEditor(world), addBody(physics, [x, 17, z])];
  t.after(() => editor.dispose());
  const stroke = (brush) => (editor.apply(brush), editor.end());
  step(physics, 200);
  near(ball.translation().y, world.heightAt(x, z) + 0.5, 0.02);
  stroke({ tool: "flatten", level: 10, x, z, radius: 10, falloff: 0, strength: 1 });
  step(physics, 200);
  assert.ok(world.heightAt(x, z) < 15);
  near(ball.translation().y, world.heightAt(ball.translation().x, ball.translation().z) + 0.5, 0.05);
  stroke({ tool: "hole", x, z, radius: 12 });
  step(physics, 120);
  assert.ok(ball.translation().y < 0);

  const tree = trees.find((each) => Math.abs(Math.hypot(each.x - x, each.z - z) - 35) < 10);
  const top = heightIn(physics, tree.x, tree.z + 0.1);
  stroke({ tool: "erase", x: tree.x, z: tree.z, radius: 4, strength: 1, falloff: 0 });
  physics.step();
  near(heightIn(physics, tree.x, tree.z + 0.1), world.heightAt(tree.x, tree.z + 0.1), 1e-3);
  editor.undo();
  physics.step();
  assert.equal(heightIn(physics, tree.x, tree.z + 0.1), top);
});

test("with an anchor, colliders 1,000 km out are right to a millimetre", async (t) => {
  const player = playerAt([0.2, 0.2]);
  const far = { ...asset, origin: [asset.origin[0] + 1e6, asset.origin[1]] };
  const { physics } = await server(t, { ...player, x: player.x + 1e6 }, far, {
    anchor: [1e6, 0, 0],
    proxies: false,
  });
  near(heightIn(physics, player.x + 0.3, player.z), query.heightAt(player.x + 0.3, player.z), 1e-3);
});

async function shown(context, terrain, options) {
  const world = await worldFor(context, await storeOf(terrain));
  const [object, camera] = [new StreamObject(world, options), new PerspectiveCamera()];
  camera.position.set(middle[0], 90, middle[1]);
  for (let frame = 0; frame < 2; frame++) {
    object.update(camera);
    await world.idle();
  }
  return { world, object, camera, named: (name) => object.children.filter((child) => child.name === name) };
}

test("a StreamObject has a world's ground, water and trees where the asset has them, with its materials", async (t) => {
  const [waterMaterial, bark] = [new MeshBasicMaterial(), new MeshBasicMaterial()];
  const { world, object, named } = await shown(t, asset, { waterMaterial, layerMaterial: () => bark });
  object.castShadow = true;
  object.updateMatrixWorld();
  assert.equal(named("ground").length, world.resident.length);
  assert.ok(object.material.vertexColors && named("water").length > 5);
  assert.ok(named("water").every(({ material, castShadow }) => material === waterMaterial && !castShadow));
  const drawn = named("trees").flatMap((mesh) => {
    assert.ok(mesh.material === bark && mesh.castShadow);
    const matrixOf = (i) =>
      new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld);
    return Array.from({ length: mesh.count }, (_, i) => new Vector3().setFromMatrixPosition(matrixOf(i)));
  });
  assert.equal(drawn.length, 600);
  for (const { x, y, z } of trees) assert.ok(drawn.some((each) => each.distanceTo({ x, y, z }) < 1e-4));
  const [hit] = new Raycaster(new Vector3(middle[0], 500, middle[1]), new Vector3(0, -1, 0)).intersectObject(
    object,
  );
  near(hit.point.y, query.heightAt(...middle), 1e-9);

  const count = object.children.length;
  object.clear().updateMatrixWorld();
  assert.equal(object.children.length, count);
  world.dispose();
  assert.deepEqual(object.children, []);
  object.dispose();
});

test("a StreamObject thins a layer that fades, and keeps the world loaded for its other viewers", async (t) => {
  const viewers = [playerAt([0.02, 0.02])];
  const { world, object, camera, named } = await shown(t, island({ fade: 300 }), { viewers });
  const count = () => named("trees").reduce((sum, mesh) => sum + mesh.count, 0);
  const all = count();
  assert.ok(all > 400 && world.leaves.some(({ x, z }) => x + z === 0));
  camera.position.y = 700;
  object.update(camera);
  assert.ok(count() < all / 8, `${count()} of ${all}`);
  object.dispose();
});
