/** Rapier across its range. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { findInstances, makeTerrainAsset } from "terrane";
import { createSoilKernel, createTerrainColliders } from "terrane/rapier";
import { EXAMPLE_SOILS, terrain } from "terrane/soil";
import { near } from "../support/assert.js";
import { flat, TREE } from "../support/editing.js";
import { makeField } from "../support/fields.js";
import { queryFor } from "../support/queries.js";
import { seeded } from "../support/random.js";
import { flatGround } from "../support/soil.js";
import { subtract, unit } from "../support/vectors.js";
import { manifestOf, releasesOf } from "./versions.js";

const vectorOf = ([x, y, z]) => ({ x, y, z });

for (const { version, folder } of releasesOf("@dimforge/rapier3d-compat")) {
  test(`Rapier ${version}`, async (suite) => {
    const { default: rapier } = await import(pathToFileURL(join(folder, manifestOf(folder).module)));
    await rapier.init();
    assert.equal(rapier.version(), version);

    function worldWithBall(context, position, mass = 1) {
      const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
      context.after(() => world.free());
      const ball = world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(...position));
      world.createCollider(rapier.ColliderDesc.ball(0.5).setMass(mass), ball);
      return { world, ball };
    }

    for (const [shape, reach, from] of [
      ["heightfield", 11, "over the terrain"],
      ["trimesh", 60, "all round"],
    ]) {
      await suite.test(`rays from ${from} hit a ${shape} where the query's do`, (context) => {
        const random = seeded(1);
        const field = makeField(31, 23, random, { height: 6 });
        const [{ world }, query] = [worldWithBall(context, [0, -1000, 0]), queryFor(context, field)];
        createTerrainColliders(rapier, world, field, { shape });
        world.step();
        const point = (far, y) => [random.between(-far, far), y, random.between(-far, far)];
        let hits = 0;
        for (let i = 0; i < 500; i++) {
          const origin = point(reach, random.between(6, 9));
          const direction = unit(subtract(point(10, 0), origin));
          const ours = query.raycast(origin, direction);
          const hit = world.castRay(new rapier.Ray(vectorOf(origin), vectorOf(direction)), 1e3, false);
          near(hit?.timeOfImpact ?? -1, ours?.distance ?? -1, 1e-3, `ray ${i}`);
          hits += Number(ours !== null);
        }
        assert.ok(hits > 300, `${hits} hits`);
      });
    }

    await suite.test("a ray and a contact name the instance that they meet", (context) => {
      const instances = [-4, 0, 4].flatMap((x) => [x, 50, 0, 1, 0, 1, 1, 1, 0, 0]);
      const collider = { kind: "box", radius: 1.5, height: 2 };
      const asset = makeTerrainAsset({
        ...flat(17),
        layers: [{ name: "crates", proto: TREE, collider, instances }],
      });
      const { world, ball } = worldWithBall(context, [4.3, 53, 0.2]);
      const [physics, crates] = [
        createTerrainColliders(rapier, world, asset),
        findInstances(asset, [-8, -8, 8, 8]),
      ];
      for (let i = 0; i < 60; i++) world.step();
      const ray = new rapier.Ray(vectorOf([0.3, 51, 7]), vectorOf([0, 0, -1]));
      const hit = world.castRay(ray, 100, true);
      assert.deepEqual(physics.instanceOf(hit.collider, ray.pointAt(hit.timeOfImpact)), crates[1]);
      assert.deepEqual(physics.instanceOf(hit.collider, ball.collider(0)), crates[2]);
    });

    await suite.test("a sleeping ball follows the ground down, and falls through a new hole", (context) => {
      const field = makeField(17, 17, () => 0.5, { chunkRes: 9, height: 6 });
      const { world, ball } = worldWithBall(context, [-4, 4, -4]);
      const physics = createTerrainColliders(rapier, world, field);
      const settled = () => {
        for (let i = 0; i < 300; i++) world.step();
        return ball.translation().y;
      };
      near(settled(), 3.5, 0.01);
      assert.ok(ball.isSleeping());
      field.heights.fill(0.4);
      physics.update();
      near(settled(), 2.9, 0.01);
      field.holes = new Uint8Array(17 * 17).fill(1, 4 * 17 + 3, 4 * 17 + 6);
      physics.update({ x0: 3, z0: 4, x1: 5, z1: 4 });
      assert.ok(settled() < -50);
    });

    await suite.test(
      "a ball sinks into snow as Bekker's law says, and a ray hits its mesh, at a UTM origin",
      (context) => {
        const [mass, { bearing, sinkage }] = [500, EXAMPLE_SOILS.snow];
        const { world, ball } = worldWithBall(context, [4, 6, 4], mass);
        const ground = flatGround(context, 17, 0.5, { snow: 5 }, { tile: 8, origin: [5e5, -5e6] });
        const capability = terrain(ground, createSoilKernel(rapier, world, { anchor: [5e5, 0, -5e6] }));
        for (let i = 0; i < 200; i++) capability.step();
        const depth = (((9.81 * mass) / (Math.PI / 4) - bearing) / sinkage.k) ** (1 / sinkage.n);
        near(ball.translation().y, 5.5 - depth, 1e-3);
        capability.collide("all");
        capability.step();
        near(
          world.castRay(new rapier.Ray(vectorOf([1.2, 9, 1.1]), vectorOf([0, -1, 0])), 9, false).timeOfImpact,
          4,
          1e-4,
        );
      },
    );
  });
}
